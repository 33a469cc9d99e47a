"""`python -m hapax` is the `hapax` command that the package carries."""

import os
import signal
import subprocess
import sys

from hapax._child import PROGRAM


def main() -> None:
    """Run the program in place of this process."""
    command = [PROGRAM, *sys.argv[1:]]
    if sys.platform == "win32":  # whose exec does not wait
        signal.signal(signal.SIGINT, lambda *_: None)  # the program gets Ctrl-C too, and decides
        sys.exit(subprocess.call(command))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, which exec would pass on
    os.execv(PROGRAM, command)


if __name__ == "__main__":
    main()
