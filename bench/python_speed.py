"""Times the installed package beside the command: `python bench/python_speed.py COMMAND`."""

import itertools
import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Final

import numpy as np
from pondlife import Life, World

SIDE = 4096
FIELDS: Final = ("kind", "energy", "age")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best(work: Callable[[], object], tries: int = 5) -> float:
    return min(seconds(work) for _ in range(tries))


def stepping(command: str, name: str, ticks: int) -> None:
    ours, theirs = [], []
    for _ in range(5):
        line = [command, "run", name, "--seed", "3", "--ticks", str(ticks), "--json"]
        end = json.loads(subprocess.run(line, check=True, capture_output=True).stdout)
        world = World(name, seed=3)
        ours.append(seconds(partial(world.step, ticks, progress=False)))
        theirs.append(end["seconds"])
        assert world.state_hash == end["state_hash"]
    print(f"{name}, {ticks} ticks: {min(ours):.3f} s, {min(ours) / min(theirs):.3f} of the command's time")


def overhead(name: str, make: Callable[[], World | Life], calls: int = 100_000) -> None:
    def singly() -> None:
        step = make().step
        for _ in range(calls):
            step(1)

    each, whole = best(singly) / calls * 1e6, best(lambda: make().step(calls)) / calls * 1e6
    print(f"{name}: step(1) takes {each:.2f} µs, and a step of a long call {whole:.2f} µs")


def arrays() -> None:
    cells = np.random.default_rng(1).random((SIDE, SIDE)) < 0.5
    life, region = Life(cells), (0, 0, SIDE, SIDE)
    assert (life.cells(region) == cells).all()
    jobs: dict[str, Callable[[], object]] = {"Life(array)": partial(Life, cells)}
    jobs["Life.cells"] = partial(life.cells, region)
    for radius in [18, 50]:
        world = World("pond", seed=1, size=(SIDE, SIDE))
        genome = world.genome()
        for x, y in itertools.product(range(64, SIDE, 128), repeat=2):
            world.place(genome, x, y, radius)
        assert (world.grid() == 1).sum() == world.population
        for field in FIELDS:
            jobs[f"World.grid({field!r}), {world.population:,} bots"] = partial(world.grid, field)
    for name, job in jobs.items():
        print(f"{name}, {SIDE}²: {best(job) * 1e3:.1f} ms")


if __name__ == "__main__":
    stepping(sys.argv[1], "pond", 10_000)
    stepping(sys.argv[1], "meadow", 3000)
    overhead("8 × 8 pond", lambda: World(seed=1, size=(8, 8)))
    overhead("blinker", lambda: Life("blinker"))
    arrays()
