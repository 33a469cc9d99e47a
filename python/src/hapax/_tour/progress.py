"""How far a run has come, shown in a terminal or a notebook."""

import html
import math
import os
import shutil
import sys
import time
from typing import Any

_SECONDS_BETWEEN_UPDATES = 0.1


class Progress:
    """Shows only notices and the summary, as suits a log."""

    _shown_at = -math.inf

    def update(self, text: str, share: float) -> None:
        if (now := time.monotonic()) - self._shown_at >= _SECONDS_BETWEEN_UPDATES:
            self._shown_at = now
            self._show(text, share)

    def finish(self, summary: str) -> None:
        self.notice(summary)

    def notice(self, text: str) -> None:
        if text and sys.stderr is not None:
            print(text, file=sys.stderr, flush=True)

    def _show(self, text: str, share: float) -> None:
        pass


class _Silent(Progress):
    def finish(self, summary: str) -> None:
        pass


class _Terminal(Progress):
    """Keeps to the right-hand end of the cursor's line, so that the loop may print too."""

    _width = 0

    def finish(self, summary: str) -> None:
        self._show("", 0)
        super().finish(summary)

    def _show(self, text: str, share: float) -> None:
        self._width = max(self._width, len(text))
        if self._width and (column := shutil.get_terminal_size().columns - self._width) > 0:
            sys.stderr.write(f"\x1b7\x1b[{column}G{text:>{self._width}}\x1b8")
            sys.stderr.flush()


class _Notebook(Progress):
    """Keeps one output of the cell up to date."""

    def __init__(self, display: Any) -> None:
        self._display = display
        self._output: Any = None

    def finish(self, summary: str) -> None:
        self._publish({"text/plain": summary})

    def _show(self, text: str, share: float) -> None:
        bar = f'<progress value="{share:.4f}"></progress> {html.escape(text)}'
        self._publish({"text/plain": text, "text/html": bar})

    def _publish(self, data: dict[str, str]) -> None:
        if self._output is None:
            self._output = self._display(data, raw=True, display_id=True)
        else:
            self._output.update(data, raw=True)


def start(wanted: bool) -> Progress:
    """Return the way to show progress that suits this process."""
    if not wanted:
        return _Silent()
    ipython = sys.modules.get("IPython")
    if ipython is not None and hasattr(ipython.get_ipython(), "kernel"):
        return _Notebook(sys.modules["IPython.display"].display)
    if sys.stderr is not None and sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
        return _Terminal()
    return Progress()
