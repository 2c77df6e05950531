"""Times the library's approximate neighbour search beside hnswlib's on Fashion-MNIST."""

import subprocess

import catalog
import ours
from tables import command_line, publish

if __name__ == "__main__":
    args = command_line("search", __doc__).parse_args()
    program = ours.program("benchmarks/spectral-search-benchmark")
    folder = catalog.generated("fashion-70000").folder
    publish({"search": subprocess.check_output([program, folder], text=True)}, write=args.write)
