"""Long calls. None of these would end by itself, so another thread must be running to stop them."""

import _thread
import pickle
import threading

import pytest
from pondlife import Life, World, census, sweep


def interrupted(call, after=0.3):
    threading.Timer(after, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt) as interruption:
        call()
    return interruption.value


def test_a_world_is_whole_after_ctrl_c():
    world, twin = (World(seed=1, size=(64, 32)) for _ in range(2))
    interrupted(lambda: world.step(10**12))
    twin.step(world.tick + 10)
    world.step(10)
    assert world.tick > 10 and world.state_hash == twin.state_hash


def test_a_pattern_is_whole_after_ctrl_c():
    life = Life.soup((512, 512), seed=1, rule="B34/S34:T512,512")
    twin = pickle.loads(pickle.dumps(life))
    interrupted(lambda: life.step(10**12))
    twin.step(life.generation)
    assert life.generation > 0 and life.rle() == twin.rle()


def test_a_census_keeps_its_counts_after_ctrl_c():
    counts = interrupted(lambda: census("a", 10**9, save="c.json"), after=1).census
    assert counts["soups"] > 0
    more = counts["soups"] + 100
    assert census(soups=more, save="c.json")["objects"] == census("a", more)["objects"]


def test_assays_and_sweeps_stop():
    world = World(seed=1)
    interrupted(lambda: world.duel([world.genome(), "fill 0"], seeds=1000))
    interrupted(lambda: world.scan(seeds=100))
    interrupted(lambda: sweep({"world": "pond", "ticks": 10**9, "seeds": 2}, "out"))


def test_progress_shows_when_it_is_wanted(capsys):
    world = World(seed=1, size=(64, 32))
    interrupted(lambda: world.step(10**12, progress=True), after=1.5)
    assert "tick" in capsys.readouterr().err
    interrupted(lambda: world.step(10**12), after=1)
    assert capsys.readouterr().err == ""
