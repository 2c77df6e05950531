"""Builds the programs that the other benchmarks time, which otherwise build them as needed."""

import argparse

import ours

if __name__ == "__main__":
    argparse.ArgumentParser(prog="benchmarks/run build", description=__doc__).parse_args()
    for target in (ours.DRIVER, ours.COMMAND_LINE_TOOL):
        print(ours.program(target))
