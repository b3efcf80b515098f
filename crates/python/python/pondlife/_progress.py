"""Progress bars."""

import sys

from tqdm import tqdm


def _is_in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class Bar:
    """Unless it is wanted or unwanted, it shows in a terminal or a notebook."""

    def __init__(self, total: int, unit: str, is_wanted: bool | None, done: int = 0) -> None:
        if is_wanted is None:
            is_wanted = _is_in_notebook() or (sys.stderr is not None and sys.stderr.isatty())
        self._bar = tqdm(total=total, initial=done, unit=unit, leave=False, disable=not is_wanted)

    def reach(self, done: int) -> None:
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        self._bar.close()
