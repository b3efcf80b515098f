"""Sweeps and censuses, here or on any executor. The executor does all scheduling and retrying."""

import itertools
import os
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import closing
from pathlib import Path
from typing import Any, Protocol

from pondlife import _core
from pondlife._progress import Bar

# Only so many jobs are handed over at a time, since each holds a world.
_MAX_SUBMITTED = 4096


class _Client(Protocol):
    """What a Dask client is to us."""

    def get_executor(self) -> Executor: ...


class Results(dict[str, Any]):
    """An experiment's table, with a row for each run and sampled tick.

    It is a dictionary of columns, for `pandas.DataFrame` or `polars.DataFrame`.
    """

    runs: dict[str, Any]
    """A table with a row for each run: its status, its end and its milestones."""
    report: Path
    """The web page."""


def sweep(
    experiment: str | os.PathLike[str] | Mapping[str, Any],
    out: str | os.PathLike[str],
    *,
    executor: Executor | _Client | None = None,
    progress: bool | None = None,
) -> Results:
    """Runs an experiment, given as a TOML file or as a mapping with the same keys.

    Each run is written to the folder `out` as it ends, and is not played again by a later call. With
    an `executor` or a Dask client, each run is a task for one core; with none, all cores here are
    used. A run that fails gives a warning, and the rest go on.
    """
    plan = _core.Sweep(experiment, out)
    runs = plan.due()
    try:
        if executor is None:
            plan.play(runs, progress)
        else:
            jobs = (plan.job(run) for run in runs)
            with closing(_farm_out(executor, _play, jobs, Bar(len(runs), "run", progress))) as answers:
                for index, answer in answers:
                    plan.store(runs[index], answer)
    finally:
        failures = plan.merge()
    for failure in failures:
        warnings.warn(failure, stacklevel=2)
    results = Results(_core.read_table(Path(out, "results.csv")))
    results.runs = _core.read_table(Path(out, "runs.csv"))
    results.report = Path(out, "report.html")
    return results


def census(
    root: str | None = None,
    soups: float = 10_000,
    rule: str | None = None,
    *,
    save: str | os.PathLike[str] | None = None,
    executor: Executor | _Client | None = None,
    progress: bool | None = None,
) -> dict[str, Any]:
    """Counts the objects that random 16 × 16 soups of Life leave behind.

    It returns the keys of `life census --json`, and `names` for the codes that have one. With `save`,
    the counts are kept in that file as they come, and a later call goes on from it. `executor` is as
    for `sweep`. After Ctrl-C, the exception's `census` has the counts so far.
    """
    start = time.monotonic()
    counts = _core.Census(root, soups, rule, save, executor is not None)
    try:
        if executor is None:
            counts.count(progress)
        else:
            pieces = counts.pieces()
            with closing(_farm_out(executor, _count, pieces, Bar(len(pieces), "shard", progress))) as answers:
                for _, answer in answers:
                    counts.absorb(answer)
    except KeyboardInterrupt as interruption:
        vars(interruption)["census"] = counts.result()
        raise
    return counts.result() | {"seconds": time.monotonic() - start}


def _farm_out(
    executor: Executor | _Client, task: Callable[[str, bytes], bytes], jobs: Iterable[bytes], bar: Bar
) -> Generator[tuple[int, bytes], None, None]:
    """Yields each job's index and answer as it comes. Those not begun are cancelled at any exit."""
    if hasattr(executor, "get_executor"):
        executor = executor.get_executor()
    waiting: Iterator[tuple[int, bytes]] = enumerate(jobs)
    submitted: dict[Future[bytes], int] = {}
    answered = 0
    try:
        while True:
            for index, job in itertools.islice(waiting, _MAX_SUBMITTED - len(submitted)):
                submitted[executor.submit(task, _core.__version__, job)] = index
            if not submitted:
                return
            # Answers that came with a failure are kept before that is raised.
            done = wait(submitted, return_when=FIRST_COMPLETED).done
            for future in sorted(
                done, key=lambda future: future.cancelled() or future.exception() is not None
            ):
                yield submitted.pop(future), future.result()
                answered += 1
                bar.reach(answered)
    finally:
        bar.close()
        for future in submitted:
            future.cancel()


def _play(version: str, job: bytes) -> bytes:
    _check(version)
    return _core.play_job(job)


def _count(version: str, piece: bytes) -> bytes:
    _check(version)
    return _core.count_piece(piece)


def _check(version: str) -> None:
    if version != _core.__version__:
        raise RuntimeError(
            f"a worker has pondlife {_core.__version__}, and the driver has {version}; "
            "install the same version on both"
        )
