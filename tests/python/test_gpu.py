import os
import pickle

import pytest
from pondlife import Life, World


@pytest.fixture(autouse=True)
def adapter():
    try:
        Life("block", gpu=True)
    except ValueError as error:
        assert os.environ.get("CI") != "true", error
        pytest.skip(str(error))


def test_a_world_is_the_same_on_the_card():
    there, here = (World("primordial", seed=2, size=(96, 48), gpu=gpu) for gpu in [True, False])
    for world in [there, here]:
        world.step(60)
        world.paint("wall", 5, 5, radius=3)
        world.set(sun_strength=15)
        world.step(60)
    assert (there.population, there.state_hash) == (here.population, here.state_hash)
    assert (there.grid("energy") == here.grid("energy")).all()
    assert there.adapter and there.copy().adapter == there.adapter
    assert here.adapter is None and pickle.loads(pickle.dumps(there)).adapter is None
    with pytest.raises(ValueError, match="`chain` order"):
        there.set(order="chain")
    with pytest.raises(ValueError, match="family tree"):
        World(tree=True, gpu=True)


def test_life_is_the_same_on_the_card():
    there, here = (Life.soup((150, 90), seed=1, rule="Life:T150,90", gpu=gpu) for gpu in [True, False])
    for generations in [1, 1, 50]:
        there.step(generations)
        here.step(generations)
    assert there.adapter and there.rle() == here.rle()
