"""Named arrays on disk, so that C++ and Python read the very same input."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Arrays = dict[str, Array]

ROOT = Path(__file__).resolve().parent.parent
WORK = Path(os.environ.get("SPECTRAL_BENCHMARK_DIR", ROOT / "build/benchmarks")).resolve()


@dataclass(frozen=True)
class Problem:
    """A folder of raw row-major arrays and their index; problem.hpp reads it too.

    The array "truth" has labels from 1, and 0 for noise, which is clustered but not scored.
    """

    folder: Path

    def write(self, arrays: Mapping[str, Array]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, array in arrays.items():
            array.tofile(self.folder / name)
        index = {name: {"type": a.dtype.name, "shape": a.shape} for name, a in arrays.items()}
        (self.folder / "index.json").write_text(json.dumps(index))

    @property
    def index(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "index.json").read_text()))

    def read(self, name: str) -> Array:
        entry = self.index[name]
        return np.fromfile(self.folder / name, entry["type"]).reshape(entry["shape"])

    def inputs(self) -> Arrays:
        return {name: self.read(name) for name in self.index if name != "truth"}

    @property
    def size(self) -> int:
        return int(self.index["truth"]["shape"][0])

    @property
    def clusters(self) -> int:
        return int(self.read("truth").max())

    def csv(self) -> Path:
        """The points as a text file."""
        path = self.folder / "points.csv"
        if not path.exists() or path.stat().st_mtime < (self.folder / "points").stat().st_mtime:
            np.savetxt(path, self.read("points"), fmt="%.7g", delimiter=",")
        return path
