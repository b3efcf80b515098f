"""The wheel's command, stubs, manual and example."""

import base64
import doctest
import json
import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pondlife

PROJECT = Path(__file__).parents[2]


def test_the_wheel_installs_the_command(command):
    line = "run pond --seed 1 --ticks 500"
    installed = [Path(sys.executable).with_name("pondlife")]
    said = subprocess.run([*installed, *line.split(), "--json"], capture_output=True, check=True)
    assert json.loads(said.stdout)["state_hash"] == command(line)["state_hash"]
    assert subprocess.run([*installed, "run", "pnod"], capture_output=True, check=False).returncode == 1


def test_the_stubs_are_true():
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "pondlife._core"], check=True)


def test_everything_public_has_a_docstring():
    for kind in [pondlife.World, pondlife.Life]:
        assert [name for name in vars(kind) if name[0] != "_" and not getattr(kind, name).__doc__] == []
    assert doctest.testmod(pondlife) == (0, 4)


def test_the_manuals_examples_run(cluster):
    manual = (PROJECT / "docs/python.md").read_text(encoding="utf-8")
    code = "".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    exec(code.replace("tcp://scheduler:8786", cluster[0].scheduler.address), names := {})  # noqa: S102
    assert names["counts"]["soups"] == 20_000


def play(notebook):
    nbclient.NotebookClient(notebook, timeout=900).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [base64.b64decode(it.data["image/png"]) for it in outputs if "image/png" in it.get("data", {})]


def test_worlds_and_patterns_draw_themselves():
    lines = ["import pondlife", "pondlife.World()", "pondlife.Life('pulsar')", "pondlife.Life([[0]])"]
    pictures = play(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(line) for line in lines]))
    assert [picture[1:4] for picture in pictures] == [b"PNG"] * 3


def test_the_example_notebook_ends_in_a_plot():
    assert len(play(nbformat.read(PROJECT / "examples/mutation-rate.ipynb", 4))) == 2
