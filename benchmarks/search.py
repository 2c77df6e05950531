"""Times the library's approximate neighbour search beside hnswlib's on Fashion-MNIST."""

import argparse
import subprocess

import catalog
import ours

if __name__ == "__main__":
    argparse.ArgumentParser(prog="benchmarks/run search", description=__doc__).parse_args()
    program = ours.program("benchmarks/spectral-search-benchmark")
    subprocess.run([program, catalog.generated("fashion-70000").folder], check=True)
