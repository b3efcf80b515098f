"""Kills the command at random moments, and checks that nothing finished is lost or spoilt.

Usage: python bench/kills.py target/release/pondlife [KILLS_FOR_EACH_JOB]
"""

import contextlib
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

COMMAND = Path(sys.argv[1]).absolute()
KILLS = int(sys.argv[2]) if len(sys.argv) > 2 else 100
MOMENTS = random.Random(1)


def run(line: str) -> str:
    return subprocess.run([COMMAND, *line.split()], check=True, capture_output=True, text=True).stdout


def summary(line: str) -> Any:
    return json.loads(run(f"{line} --json"))


def seconds(line: str) -> float:
    start = time.perf_counter()
    run(line)
    return time.perf_counter() - start


def is_killed(line: str, earliest: float, latest: float) -> bool:
    """Whether it was still at work when the moment came."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen([COMMAND, *line.split()], stdout=quiet, stderr=quiet) as process:
        try:
            assert process.wait(MOMENTS.uniform(earliest, latest)) == 0, line
            return False
        except subprocess.TimeoutExpired:
            process.kill()
            return True


def saving() -> str:
    start = "run --seed 1 --size 512x512 --set founders=[{genome='random',count=2e5}]"
    run(f"{start} --ticks 0 --save a.pond")
    line, tick, kills = "run a.pond --ticks 1 --save a.pond", 1, 0
    whole = seconds(line)
    while kills < KILLS:
        kills += is_killed(line, 0, whole)
        earlier, tick = tick, summary("run a.pond --ticks 0")["tick"]
        assert tick - earlier in (0, 1)
    assert summary("run a.pond --ticks 0")["state_hash"] == summary(f"{start} --ticks {tick}")["state_hash"]
    return f"{len(list(Path().glob('.pondlife-*')))} fell within the writing of a file"


def sweeping() -> str:
    Path("a.toml").write_text("ticks = 600\nseeds = 24\nsaves = true\ntrees = true\n[set]\nsize = '96x48'")
    whole, kills, sweeps = seconds("sweep a.toml --out whole"), 0, 0
    while kills < KILLS:
        finished: dict[Path, int] = {}
        while is_killed("sweep a.toml --out cut", 0, whole / 2):
            kills += 1
            earlier, finished = (
                finished,
                {it: it.stat().st_mtime_ns for it in Path("cut").glob("runs/*.json")},
            )
            assert earlier.items() <= finished.items(), "a finished run was lost or played again"
        for file in Path("whole").rglob("*.*"):
            assert Path("cut", *file.parts[1:]).read_bytes() == file.read_bytes(), file
        shutil.rmtree("cut")
        sweeps += 1
    return f"{sweeps} resumed sweeps equal an unbroken one, file for file"


def counting() -> str:
    """Each try asks for a few more soups, since a census saves at its end and only each five seconds."""
    line, soups, kills = "life census --root a --save a.json --soups", 2000, 0
    whole = seconds(f"{line} {soups}")
    while kills < KILLS:
        kills += is_killed(f"{line} {soups + 2000}", whole / 2, 1.2 * whole)
        earlier, soups = soups, json.loads(Path("a.json").read_text())["soups"]
        assert soups >= earlier
    assert is_killed(f"{line} 1e9", 6, 7)
    resumed = json.loads(Path("a.json").read_text())
    assert resumed["soups"] > soups
    assert resumed.items() <= summary(f"life census --root a --soups {resumed['soups']}").items()
    return f"the {resumed['soups']:,} soups equal an unbroken count"


if __name__ == "__main__":
    for job in [saving, sweeping, counting]:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            print(f"{job.__name__}, {KILLS} kills: {job()}", flush=True)
