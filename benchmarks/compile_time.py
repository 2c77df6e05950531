"""How long the README's program takes to compile at -O2, and what changes that."""

import json
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

import ours
from problem import ROOT
from tables import command_line, publish, table

SECOND_PIPELINE = """
std::vector<int> second_pipeline(const Eigen::MatrixXd& points) {
  using namespace spectral;
  return SpectralClustering<Gaussian, MutualKnnGraph, RandomWalkLaplacian, Discretize>{}
      .fit(points, 3).labels;
}
"""


def compiler_command() -> list[str]:
    """The compiler and the search paths that CMake found."""
    entries = json.loads((ours.configured("O2") / "compile_commands.json").read_text())
    entry = next(e for e in entries if e["file"].endswith("spectral_precompiled_core.cpp"))
    words = shlex.split(entry["command"])
    return [
        word for word in words[: words.index("-o")] if not word.startswith(("-W", "-DSPECTRAL"))
    ]


def children_seconds() -> float:
    """Processor time, which varies less than the clock does."""
    times = os.times()
    return times.children_user + times.children_system


def seconds_to_compile(source: str, *flags: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "program.cpp").write_text(source)
        command = [*compiler_command(), *flags, "-c", "program.cpp"]
        start = children_seconds()
        subprocess.run(command, cwd=folder, check=True)
        return children_seconds() - start


def main() -> None:
    args = command_line("compile_time", __doc__).parse_args()
    program = (ROOT / "examples/quick_start.cpp").read_text()
    once = "-DSPECTRAL_PRECOMPILED"
    seconds = {
        "examples/quick_start.cpp": seconds_to_compile(program),
        "with a second pipeline type": seconds_to_compile(program + SECOND_PIPELINE),
        "with `SPECTRAL_PRECOMPILED`": seconds_to_compile(program, once),
        "the precompiled parts": seconds_to_compile("#include <spectral/instantiate.hpp>", once),
    }
    publish({"compile-time": table(["Source", "Seconds"], seconds.items())}, write=args.write)


if __name__ == "__main__":
    main()
