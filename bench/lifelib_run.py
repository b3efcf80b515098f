"""Times python-lifelib: FILE, the log2 of the generations, and megabytes of memory."""

import sys
import time

import lifelib  # type: ignore[import-not-found]


def main(file: str, power: str, megabytes: str) -> None:
    tree = lifelib.load_rules("b3s23").lifetree(n_layers=1, memory=int(megabytes))
    pattern = tree.load(file)
    start = time.perf_counter()
    population = pattern.advance(2 ** int(power)).population
    print(time.perf_counter() - start, population)


main(*sys.argv[1:])
