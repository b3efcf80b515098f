import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from conftest import wait_until
from pondlife import World, _core, census, sweep

EXPERIMENT = {
    "world": "pond",
    "set": {"size": "96x48"},
    "ticks": 4000,
    "seeds": 4,
    "saves": True,
    "vary": {"mutation.rate": [0.1, 0.5]},
}


def tables(folder):
    return [Path(folder, name).read_text() for name in ["results.csv", "runs.csv"]]


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    assert sweep(EXPERIMENT, folder).runs["status"] == ["finished"] * 8
    return tables(folder)


def test_a_killed_dask_worker_changes_nothing(cluster, local):
    client, workers = cluster
    # A frozen worker is sure to have runs in hand when it dies.
    psutil.Process(workers[0].pid).suspend()
    with ThreadPoolExecutor() as driver:
        results = driver.submit(sweep, EXPERIMENT, "out", executor=client)
        try:
            wait_until(lambda: any(Path("out").rglob("*.pond")))
            assert client.processing(["first"]).popitem()[1] and not results.done()
        finally:
            workers[0].kill()
        results.result()
    assert len(client.nthreads()) == 1 and tables("out") == local


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("method", {"spawn", "fork"} & set(multiprocessing.get_all_start_methods()))
def test_processes_give_the_same_results(local, method):
    World(seed=1).step(100)
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as executor:
        sweep(EXPERIMENT, "out", executor=executor)
        spread = census("a", 3000, executor=executor)
    assert tables("out") == local
    here = census("a", 3000)
    assert all(spread[key] == here[key] for key in here.keys() - {"seconds", "shards"})


def test_workers_need_none_of_the_drivers_files(cluster):
    world = World(seed=1, size=(64, 32))
    world.step(500)
    world.save("start.pond")
    experiment = {"world": "start.pond", "ticks": 200, "seeds": 2}
    sweep(experiment, "there", executor=cluster[0])
    sweep(experiment, "here")
    assert tables("there") == tables("here")


class Counting(ThreadPoolExecutor):
    """Its tasks fail after so many."""

    def __init__(self, limit):
        super().__init__(1)
        self.left = limit

    def submit(self, task, *arguments):
        self.left -= 1
        return super().submit(task if self.left >= 0 else lambda *_: 1 / 0, *arguments)


def test_finished_runs_outlive_their_driver(local):
    with Counting(3) as executor, pytest.raises(ZeroDivisionError):
        sweep(EXPERIMENT, "out", executor=executor)
    with Counting(5) as executor:
        sweep(EXPERIMENT, "out", executor=executor)
    assert executor.left == 0 and tables("out") == local


def pretend_to_be_old():
    _core.__version__ = "0.0.1"


def test_a_worker_of_another_version_is_refused():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), pretend_to_be_old) as executor:
        with pytest.raises(RuntimeError, match="a worker has pondlife 0.0.1"):
            sweep(EXPERIMENT, "out", executor=executor)
        with pytest.raises(RuntimeError, match="a worker has pondlife 0.0.1"):
            census("a", 10, executor=executor)
