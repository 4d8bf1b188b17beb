"""The time limit. One call of the checker has one `Budget`, which all its parts draw on."""

import itertools
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextvars import ContextVar
from types import FrameType
from typing import TypeVar

from mathlib.locale import Message

from ..errors import StatementError, TooLarge, Undecided
from ..syntax.plain import explained

T = TypeVar("T")

MAX_SECONDS = 10.0  # of processor time
BROWSER_SLOWDOWN = 3.0  # a browser is given this many times as long, for the same work

_deadlines: list[float] | None = None  # of the tasks under way, once a signal keeps the watch


class _OutOfTime(BaseException):
    """Not an Exception, so that no handler inside SymPy swallows it."""


def _in_browser() -> bool:
    return sys.platform == "emscripten"


def _now() -> float:
    """Seconds of work. A browser counts no processor time, and its stand-in overflows after 36 minutes."""
    return time.monotonic() / BROWSER_SLOWDOWN if _in_browser() else time.process_time()


class Allowance:
    """One limit for many calls, such as all those of a sheet. Only the time spent within `with` counts."""

    def __init__(self, seconds: float, overrun: str) -> None:
        """`overrun` is the key of the message for when the time is up."""
        self.seconds = seconds
        self.overrun = overrun
        self.left = seconds

    def __enter__(self) -> None:
        self.end = _now() + self.left
        if outer := _allowance.get():
            self.end = min(self.end, outer.end)
        self._outer = _allowance.set(self)

    def __exit__(self, *_: object) -> None:
        _allowance.reset(self._outer)
        self.left = self.end - _now()


_allowance: ContextVar[Allowance | None] = ContextVar("allowance", default=None)


class Budget:
    """The time that is left to one call. It ends with any `Allowance` that the call is made within."""

    def __init__(self) -> None:
        self._end = _now() + MAX_SECONDS
        self._seconds = MAX_SECONDS
        self._overrun = "obstacle.time"
        shared = _allowance.get()
        if shared is not None and shared.end < self._end:
            self._end = shared.end
            self._seconds = shared.seconds
            self._overrun = shared.overrun

    def run(self, task: Callable[[], T], share: float = 1.0) -> T:
        """Run a task for at most this share of what is left, and raise `Undecided` if it needs more."""
        now = _now()
        limit = self._seconds * (BROWSER_SLOWDOWN if _in_browser() else 1)
        late = TooLarge(Message(self._overrun, limit=f"{limit:g}"))
        if now >= self._end:
            raise late
        deadline = now + share * (self._end - now)
        stop = _watch(deadline)
        try:
            try:
                result = task()
            finally:
                stop()
        except _OutOfTime:
            stop()  # the first call may itself have been interrupted
            raise late from None
        except RecursionError:
            raise Undecided(Message("obstacle.nesting")) from None
        except (MemoryError, OverflowError):
            raise Undecided(Message("obstacle.overflow")) from None
        except Exception as error:
            if _now() > deadline:
                raise late from None
            if _raised_by_sympy(error):
                raise Undecided(Message("obstacle.sympy", error=type(error).__name__)) from None
            raise
        # mpmath has handlers that swallow even an interruption, so nothing that ends late is believed.
        if _now() > deadline:
            raise late
        return result


def in_time(task: Callable[[], T], budget: Budget | None = None, failure: str = "limit.unreadable") -> T:
    """Do work that has no verdict to give. If it runs out, raise `StatementError` with the key `failure`."""
    try:
        return (budget or Budget()).run(task)
    except Undecided as obstacle:
        raise StatementError(Message(failure, obstacle=explained(obstacle))) from None


def _raised_by_sympy(error: Exception) -> bool:
    """SymPy evaluates as it builds, and on a strange expression that can fail with any type of error."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    return frame.f_globals.get("__name__", "").partition(".")[0] in ("sympy", "mpmath")


def watch_on_signal(number: int) -> None:
    """Look at the clock on this signal, which the caller undertakes to send several times a second."""
    global _deadlines
    deadlines: list[float] = []
    _deadlines = deadlines

    def watch(_: int, frame: FrameType | None) -> None:
        # This module's own code is never interrupted, so that it always gets to call off the watch.
        if deadlines and _now() > min(deadlines) and frame and frame.f_globals is not globals():
            raise _OutOfTime

    signal.signal(number, watch)


def _watch(deadline: float) -> Callable[[], None]:
    """Have the caller interrupted after a deadline. The result calls that off, and may be called twice."""
    if _deadlines is not None:
        return _watch_by_signal(deadline, _deadlines)
    try:
        return _watch_by_thread(deadline)
    except (ImportError, AttributeError, RuntimeError):  # no ctypes, or no threads
        return _watch_by_hook(deadline)


def _watch_by_signal(deadline: float, deadlines: list[float]) -> Callable[[], None]:
    outer = len(deadlines)
    deadlines.append(deadline)

    def stop() -> None:
        del deadlines[outer:]

    return stop


def _watch_by_thread(deadline: float) -> Callable[[], None]:
    """Interrupt the caller from a thread. Unlike a signal, that works on Windows and off the main thread."""
    import ctypes

    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    caller = ctypes.c_ulong(threading.get_ident())
    finished, lock = threading.Event(), threading.Lock()

    def watch() -> None:
        while not finished.wait(0.1):
            with lock:
                if _now() > deadline and not finished.is_set():
                    interrupt(caller, ctypes.py_object(_OutOfTime))

    def stop() -> None:
        with lock:
            finished.set()

    try:
        threading.Thread(target=watch, daemon=True).start()
    except BaseException:  # such as Ctrl+C. A watch left running would interrupt whatever the caller did next
        stop()
        raise
    return stop


def _watch_by_hook(deadline: float) -> Callable[[], None]:
    """Look at the clock every so many calls. This slows the task, but needs no thread."""
    previous, calls = sys.gettrace(), itertools.count(1)

    def watch(*_: object) -> None:
        if next(calls) % 1000 == 0 and _now() > deadline:
            raise _OutOfTime

    sys.settrace(watch)
    return lambda: sys.settrace(previous)
