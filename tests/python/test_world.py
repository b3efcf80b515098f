import copy
import os
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pondlife import World


@pytest.fixture
def world():
    world = World("pond", seed=3, size=(96, 48), tree=True)
    world.step(3000)
    return world


@pytest.mark.parametrize("name", ["pond", "classic", "meadow"])
def test_a_seed_gives_the_commands_hash(command, name):
    world = World(name, seed=5, size=(96, 64), mutation_rate=np.float64(0.4))
    world.step(1)
    world.step(1.499e3)
    end = command(f"run {name} --seed 5 --size 96x64 --set mutation.rate=0.4 --ticks 1500")
    assert (world.tick, world.state_hash, world.population) == (1500, end["state_hash"], end["population"])


def test_interventions_are_logged_for_the_command_to_replay(world, command):
    calm = world.copy()
    world.flare()
    world.set(sun_strength=9)
    world.place(world.genome(), 10, 10, radius=2)
    world.paint("wall", 50, 20, radius=1)
    for each in [world, calm]:
        each.step(200)
    world.save("a.pond")
    assert world.grid()[20, 50] == 4
    assert command("run a.pond --replay")["state_hash"] == world.state_hash != calm.state_hash


def test_every_kind_of_copy_goes_on_alike(world):
    world.save("a.pond")
    copies = [World.load("a.pond"), World(Path("a.pond")), copy.copy(world), copy.deepcopy(world)]
    copies.append(pickle.loads(pickle.dumps(world)))
    for each in [world, *copies]:
        each.step(300)
    assert {(each.state_hash, each.newick()) for each in copies} == {(world.state_hash, world.newick())}


def test_grids_and_tables_agree(world):
    bots, kinds = pd.DataFrame(world.bots()), world.grid()
    assert kinds.shape == (48, 96) and (kinds == 1).sum() == len(bots) == world.population > 100
    for field in ["energy", "minerals", "age", "facing"]:
        assert list(world.grid(field)[bots.y, bots.x]) == list(bots[field])
    last = pd.DataFrame(world.statistics()).iloc[-1]
    assert (last.tick, last.population, last.genomes) == (3000, len(bots), bots.genome.nunique())
    assert world.phylogeny()["num_orgs"].sum() == len(bots)
    assert world.image().shape == (48, 96, 3)


@pytest.mark.parametrize("name", ["statistics", "bots", "phylogeny", "modes", "usage"])
def test_tables_go_into_pandas_and_polars(world, name):
    world.step(2000)
    table = getattr(world, name)()
    assert pd.DataFrame(table).shape == pl.DataFrame(table).shape
    assert len(pl.DataFrame(table)) > 0


def test_a_genome_may_be_text_numbers_or_a_file(world):
    text = world.genome()
    Path("a.genome").write_text(text)
    numbers = world.assemble(text)
    assert len(numbers) == 64 and world.assemble(Path("a.genome")) == numbers
    assert world.disassemble(np.array(numbers)) == text


def test_assays_find_that_sunlight_matters():
    world = World("pond", seed=1)
    founder = world.assemble(world.genome())
    idler = [0] * 64
    assert list(world.duel([founder, idler], seeds=2, ticks=600, size=(32, 32), depth=0)["share"]) == [1, 0]
    loop = world.scan(founder, values=1, seeds=2, ticks=100, size=(16, 16))
    assert len(pl.DataFrame(loop)) == 64 and set(loop["value"]) == set(founder)


@pytest.mark.parametrize(
    ("line", "mistake", "kind"),
    [
        ("pond --set mutation.rate=7", lambda: World(mutation_rate=7), ValueError),
        ("pnod", lambda: World("pnod"), ValueError),
        ("lost.pond", lambda: World("lost.pond"), FileNotFoundError),
    ],
)
def test_errors_have_the_commands_messages(line, mistake, kind):
    with pytest.raises(kind) as error:
        mistake()
    said = subprocess.run(
        [os.environ["PONDLIFE"], "run", *line.split()], capture_output=True, text=True, check=False
    )
    assert str(error.value) in said.stderr


def test_a_refused_call_changes_nothing(world):
    before = pickle.dumps(world)
    for mistake in [
        lambda: world.step(-1),
        lambda: world.step(1.5),
        lambda: world.set(sun_strength=5, nonsense=1),
        lambda: world.place("nonsense", 1, 1),
        lambda: world.place("fill 0", 96, 0),
        lambda: world.grid("nonsense"),
    ]:
        with pytest.raises(ValueError):
            mistake()
    assert pickle.dumps(world) == before
