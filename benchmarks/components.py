"""Times the hand-written parts beside the library calls they replace, and the solver's methods."""

import argparse
import subprocess

import ours

if __name__ == "__main__":
    argparse.ArgumentParser(prog="benchmarks/run components", description=__doc__).parse_args()
    subprocess.run([ours.program("benchmarks/spectral-components-benchmark")], check=True)
