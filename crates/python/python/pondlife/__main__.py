"""The `pondlife` command."""

import signal
import sys

from pondlife import _core


def main() -> None:
    """Runs it with this process's arguments."""
    # Python's own handler would hold Ctrl-C back until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_core.command(["pondlife", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
