"""Runs a call on another thread, so that this one can show progress and hear Ctrl-C."""

import contextlib
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait

from halocline import _core

Progress = bool | Callable[[float], object] | None

TICK_SECONDS = 0.05
QUIET_SECONDS = 0.5
BAR_WIDTH = 30

# Each keeps its GPU started. A thread takes one for the length of a call.
_idle: deque[_core.Analyser] = deque()


def run(call: _core.Call, progress: Progress) -> _core.ArraySet:
    watch = _core.Watch()
    with _analyser() as analyser, _reporter(progress) as report, ThreadPoolExecutor(1, "halocline") as thread:
        answer = thread.submit(analyser.run, call, watch)
        try:
            while not wait([answer], TICK_SECONDS).done:
                report(watch.fraction())
        finally:
            watch.stop()
            # The library reads the caller's memory until it has stopped, so a second Ctrl-C must wait too.
            while not answer.done():
                with contextlib.suppress(KeyboardInterrupt):
                    wait([answer])
        return answer.result()


@contextlib.contextmanager
def _analyser() -> Iterator[_core.Analyser]:
    try:
        analyser = _idle.pop()
    except IndexError:
        analyser = _core.Analyser()
    try:
        yield analyser
    finally:
        _idle.append(analyser)


@contextlib.contextmanager
def _reporter(progress: Progress) -> Iterator[Callable[[float], object]]:
    """By default, a bar appears in a terminal or a notebook, once a call has lasted long enough to need one."""
    if callable(progress):
        yield progress
        return
    is_wanted = (sys.stderr.isatty() or "ipykernel" in sys.modules) if progress is None else progress
    start, is_shown = time.monotonic(), False

    def draw(fraction: float) -> None:
        nonlocal is_shown
        if is_wanted and time.monotonic() - start > QUIET_SECONDS:
            is_shown = True
            print(
                f"\r[{'#' * int(fraction * BAR_WIDTH):{BAR_WIDTH}}] {fraction:4.0%}",
                end="",
                file=sys.stderr,
                flush=True,
            )

    try:
        yield draw
    finally:
        if is_shown:
            print("\r" + " " * (BAR_WIDTH + 7) + "\r", end="", file=sys.stderr, flush=True)
