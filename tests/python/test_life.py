import pickle
from pathlib import Path

import numpy as np
import pytest
from pondlife import Life, census

GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], bool)


def test_a_pattern_comes_from_anywhere():
    Life(GLIDER).save("g.mc.gz")
    for source in ["glider", "xq4_153", "bo$2bo$3o!", ".O\n..O\nOOO", "g.mc.gz", Path("g.mc.gz"), GLIDER.T]:
        assert Life(source).identify()["name"] == "glider"


def test_integers_have_any_size():
    life = Life(GLIDER.tolist())
    life.step(4 * 10**100)
    for each in [life, life.copy(), pickle.loads(pickle.dumps(life))]:
        assert (each.generation, each.bounds) == (4 * 10**100, (10**100, 10**100, 3, 3))
        assert (each.cells() == GLIDER).all()


@pytest.mark.parametrize("shape", [(1, 1), (5, 70), (131, 33), (300, 517)])
def test_arrays_step_as_numpy_says(shape):
    cells = np.random.default_rng(1).random(shape) < 0.4
    life, cells = Life(cells), np.pad(cells, 8)
    for _ in range(6):
        assert (life.cells((-8, -8, *cells.shape[::-1])) == cells).all() and life.population == cells.sum()
        near = sum(np.roll(cells, (dy, dx), (0, 1)).astype(int) for dy in (-1, 0, 1) for dx in (-1, 0, 1))
        cells = (near == 3) | (cells & (near == 4))
        life.step()


def test_what_cannot_be_an_array_is_refused():
    with pytest.raises(ValueError, match="two dimensions"):
        Life(np.ones(5))
    gun = Life("gosper-gun")
    gun.step(10**12)
    with pytest.raises(ValueError, match="name a region"):
        gun.cells()


def test_a_census_is_the_commands(command):
    counts = census("pondlife", 300)
    assert counts["objects"] == command("life census --root pondlife --soups 300")["objects"]
    assert counts["names"]["xs4_33"] == "block"
