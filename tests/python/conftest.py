"""Each test runs in an empty folder, on the installed wheel. `PONDLIFE` is the native command."""

import json
import os
import subprocess
import sys
import time

import pytest
from distributed import Client


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    def run(line):
        arguments = [os.environ["PONDLIFE"], *line.split(), "--json"]
        return json.loads(subprocess.run(arguments, check=True, stdout=subprocess.PIPE).stdout)

    return run


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


@pytest.fixture
def cluster(tmp_path):
    """A client and two worker processes, which each have a folder of their own."""
    processes, contact = [], tmp_path / "scheduler.json"

    def start(name, *arguments):
        (tmp_path / name).mkdir()
        common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        line = [sys.executable, "-m", "dask", *arguments, *common, "--scheduler-file", contact]
        processes.append(subprocess.Popen(line, cwd=tmp_path / name))

    try:
        start("scheduler", "scheduler", "--port", "0")
        for name in ["first", "second"]:
            start(name, "worker", "--nthreads", "1", "--no-nanny", "--name", name)
        with Client(scheduler_file=str(contact), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()
