"""Times each feature at its usual size and at ten times that, from the command and from Python.

Usage, with the package installed: python bench/features.py target/release/pondlife [REGEX]
"""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pondlife
from pondlife import Life, World

COMMAND = Path(sys.argv[1]).absolute()
FOLDER = COMMAND.parents[1] / "features"
RULES = ["B3/S23", "B36/S23", "B0123478/S01234678", "B2/S34H", "B13/S012V", "B3/S2-i34q"]
BOARDS = ["P{0},{0}", "T{0}+5,{0}", "K{0}*,{0}", "C{0},{0}", "S{0}", "T0,{0}"]


@dataclass
class Feature:
    name: str
    line: str
    call: Callable[[], Any] | None = None
    # Whether Python's result is the command's, which is given as what it printed.
    agrees: Callable[[Any, str], bool] | None = None


def run(line: str) -> str:
    return subprocess.run([COMMAND, *line.split()], check=True, capture_output=True, text=True).stdout


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The best of up to three tries, in ms."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 1:
        shutil.rmtree("sweep", ignore_errors=True)
        start, result = time.perf_counter(), work()
        times.append(time.perf_counter() - start)
    return 1000 * min(times), result


def peak(line: str) -> tuple[str, int]:
    """What it prints, and its most resident MB, which GNU time measures apart from this process."""
    measured = ["time", "-f", "%M", str(COMMAND), *line.split()]
    done = subprocess.run(measured, check=True, capture_output=True, text=True)
    return done.stdout, int(done.stderr.split()[-1]) // 1000


def is_file(name: str) -> Callable[[Any, str], bool]:
    return lambda _, __: Path(f"python-{name}").read_bytes() == Path(name).read_bytes()


def has_rows(name: str) -> Callable[[Any, str], bool]:
    return lambda table, _: len(next(iter(table.values()))) == len(Path(name).read_bytes().splitlines()) - 1


def has_bots(table: Any, _: str) -> bool:
    return len(table["x"]) == Path("a.csv").read_bytes().count(b",bot,")


def has_key(key: str) -> Callable[[Any, str], bool]:
    return lambda result, printed: str(result) == str(json.loads(printed)[key])


def pond(times: int) -> Iterator[Feature]:
    """Tiles of evolved ponds, which have then kept a family tree for 3,000 ticks."""
    save, size = f"{times}.pond", {1: "384x192", 10: "1216x608"}[times]
    if not Path(save).exists():
        subprocess.run([COMMAND.parent / "examples/pondlife-bench", "tile", size, "tiles.pond"], check=True)
        run(f"run tiles.pond --ticks 3000 --tree --persistence 500 --save {save}")
    world, still = World.load(save), f"run {save} --ticks 0"

    def played() -> str:
        (copy := world.copy()).step(200)
        return copy.state_hash

    yield Feature("load", f"{still} --json", lambda: World.load(save).state_hash, has_key("state_hash"))
    yield Feature("save", f"{still} --save a.pond", lambda: world.save("python-a.pond"), is_file("a.pond"))
    yield Feature("bots table", f"{still} --bots a.csv", world.bots, has_bots)
    yield Feature("tree as CSV", f"{still} --phylogeny a.csv", world.phylogeny, has_rows("a.csv"))
    yield Feature("tree as Newick", f"{still} --phylogeny a.nwk", world.newick)
    yield Feature("MODES", f"{still} --modes a.csv", world.modes, has_rows("a.csv"))
    yield Feature("use of commands", f"{still} --usage a.csv", world.usage, has_rows("a.csv"))
    yield Feature("picture", f"{still} --image a.png", world.image)
    yield Feature("picture by family", f"{still} --image a.png --color family", lambda: world.image("family"))
    yield Feature("report", f"{still} --report a.html", lambda: world.report("a.html"))
    yield Feature("genome", f"genome show {save}", world.genome, lambda a, b: a.strip() == b.strip())
    yield Feature("lineage", f"genome lineage {save}")
    yield Feature("trace", f"genome trace {save}")
    moving = f"run {save} --ticks 200"
    yield Feature("200 ticks", f"{moving} --json", played, has_key("state_hash"))
    yield Feature("those, with 21 rows", f"{moving} --every 10 --stats a.csv")
    yield Feature("those, with a GIF of 21", f"{moving} --every 10 --video a.gif")
    yield Feature("those, with an MP4 of 21", f"{moving} --every 10 --video a.mp4")


def experiments(times: int) -> Iterator[Feature]:
    world, rivals = World.load("1.pond"), [World("pond", seed=1).genome()]
    rivals.append(world.genome())
    line = f"genome scan 1.pond --values 1 --seeds {times} --ticks 200"
    yield Feature("scan", line, lambda: world.scan(values=1, seeds=times, ticks=200))
    line = f"genome duel pond 1.pond --seeds {times}"
    yield Feature("duel", line, lambda: world.duel(rivals, seeds=times))
    Path("a.toml").write_text(f"ticks = 500\nseeds = {20 * times}\n[set]\nsize = '96x48'")
    yield Feature("sweep", "sweep a.toml --out sweep", lambda: pondlife.sweep("a.toml", "sweep"))
    line, soups = f"life census --root a --json --soups {2000 * times}", 2000 * times
    yield Feature("census", line, lambda: pondlife.census("a", soups)["objects"], has_key("objects"))


def life(times: int) -> Iterator[Feature]:
    side = round(1000 * times**0.5)
    soup, still = Life.soup((side, side), seed=1), "life run soup.mc --gens 0"

    def played(name: str, rule: str | None, generations: int) -> int:
        (pattern := Life(name, rule)).step(generations)
        return pattern.population

    for ending in ["mc", "rle", "rle.gz", "cells", "lif"]:
        soup.save(name := f"soup.{ending}")
        line, read = f"life run {name} --gens 0 --json", partial(played, name, None, 0)
        yield Feature(f"read .{ending}", line, read, has_key("population"))
        write = partial(soup.save, f"python-a.{ending}")
        yield Feature(f"write .{ending}", f"{still} --out a.{ending}", write)
    yield Feature("Life picture", f"{still} --image a.png")
    yield Feature("Life GIF of 21", "life run soup.mc --gens 200 --every 10 --video a.gif")
    Life.soup((round(100 * times**0.5),) * 2, seed=1).save("small.rle")
    line = "life identify small.rle --json"
    yield Feature("identify", line, lambda: Life("small.rle").identify()["objects"], has_key("objects"))
    rules = {rule: f"{rule}:T{side},{side}" for rule in RULES}
    rules |= {board.format("n"): f"B3/S23:{board.format(side)}" for board in BOARDS}
    Life.soup((side, side), seed=1, rule=rules["B3/S23"]).save("board.mc")
    for name, rule in (rules | {"the plane": "B3/S23"}).items():
        line = f"life run board.mc --gens 1000 --rule {rule} --json"
        yield Feature(name, line, partial(played, "board.mc", rule, 1000), has_key("population"))


def measure(feature: Feature) -> tuple[float, int, float | None]:
    whole, (printed, megabytes) = timed(lambda: peak(feature.line))
    call, result = timed(feature.call) if feature.call else (None, None)
    assert feature.agrees is None or feature.agrees(result, printed), feature.name
    return whole, megabytes, call


def main(only: str = "") -> None:
    os.makedirs(FOLDER, exist_ok=True)
    print("| feature | command, ms | at ten times | MB | at ten times | Python, ms | at ten times |")
    print("|" + " --- |" * 7)
    for group in [pond, experiments, life]:
        with contextlib.chdir(FOLDER):
            small, large = (
                {it.name: measure(it) for it in group(times) if re.search(only, it.name)} for times in [1, 10]
            )
        for name in small:
            cells = [cell for pair in zip(small[name], large[name]) for cell in pair]
            print(f"| {name} |", *("|" if cell is None else f"{cell:,.0f} |" for cell in cells), flush=True)


if __name__ == "__main__":
    main(*sys.argv[2:])
