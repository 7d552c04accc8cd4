"""What the user sees of a call while it runs."""

import sys
import time
import warnings
from collections.abc import Callable

from ._errors import Advice

Progress = bool | Callable[[str, int, int | None], object]

# A call that ends sooner shows no bar.
DELAY_SECONDS = 0.5
REDRAW_SECONDS = 0.2
BAR_WIDTH = 30


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class Watcher:
    """The extension module calls these methods on the thread that made the call."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._next_drawing = time.monotonic() + DELAY_SECONDS
        self._width = 0
        self._advised: set[str] = set()

    def show(self, step: str, done: int, total: int | None, unit: str) -> None:
        if callable(self._progress):
            self._progress(step, done, total)
        elif self._progress and time.monotonic() >= self._next_drawing:
            self._next_drawing = time.monotonic() + REDRAW_SECONDS
            if in_notebook() or (sys.stderr and sys.stderr.isatty()):
                self._draw(line(step, done, total, unit))

    def close(self) -> None:
        if self._width:
            self._draw("", end="\r")
            self._width = 0

    def advise(self, advice: list[str]) -> None:
        self.close()
        for sentence in advice:
            if sentence not in self._advised:
                self._advised.add(sentence)
                warnings.warn(sentence, Advice, stacklevel=level_of_caller())

    def _draw(self, text: str, end: str = "") -> None:
        self._width = max(self._width, len(text))
        print("\r" + text.ljust(self._width), end=end, file=sys.stderr, flush=True)


def line(step: str, done: int, total: int | None, unit: str) -> str:
    def amount(number: int) -> str:
        return f"{number / 1e6:,.0f} MB" if unit == "bytes" else f"{number:,} {unit}"

    if not total:
        return f"{step} {amount(done)}"
    bar = "#" * (BAR_WIDTH * min(done, total) // total)
    return f"{step} [{bar:{BAR_WIDTH}}] {amount(done)} of {amount(total)}"


def level_of_caller() -> int:
    """The `stacklevel` of the first frame outside this package."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    return level
