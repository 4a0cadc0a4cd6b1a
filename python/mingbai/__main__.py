"""The `mingbai` command."""

import signal
import sys

from . import _core


def hand_over_process() -> None:
    # Python would act on Ctrl-C only once Rust had returned.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Standard output carries results, which a component's `print` must not break.
    sys.stdout = sys.stderr


def main() -> int:
    hand_over_process()
    return 0 if _core.main([sys.executable, "-P", "-m", "mingbai"], sys.argv[1:]) else 1


if __name__ == "__main__":
    sys.exit(main())
