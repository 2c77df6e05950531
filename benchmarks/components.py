"""Times the hand-written parts beside the library calls they replace, and the solver's methods."""

import subprocess

import ours
from tables import command_line, publish

if __name__ == "__main__":
    args = command_line("components", __doc__).parse_args()
    program = ours.program("benchmarks/spectral-components-benchmark")
    publish({"components": subprocess.check_output([program], text=True)}, write=args.write)
