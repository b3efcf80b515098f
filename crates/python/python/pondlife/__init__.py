"""An artificial-life laboratory: bots that evolve by natural selection alone, and Conway's Life.

>>> import pondlife
>>> world = pondlife.World("pond", seed=1)
>>> world.step(1000)
>>> pondlife.Life("r-pentomino").identify()["settles_at"]
1103
"""

from pondlife._core import Life, World, __version__, read_table
from pondlife._experiments import Results, census, sweep

__all__ = ["Life", "Results", "World", "__version__", "census", "read_table", "sweep"]
