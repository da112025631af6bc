"""Stops a bot that improves its answer for as long as it runs.

A bot that has no answer at its limit runs on until it has one. The worker decides whether that
is too late, as it knows the grace and the clock."""
import _thread
import os
import select
import signal
import sys
import threading
import time
from types import FrameType
from typing import Any, Callable, List, Optional, Tuple

from .errors import explain

# How often, in seconds, a bot that is past its limit is looked at.
POLL = 0.002


def stop_time(limit: float) -> float:
    """Returns when to stop a bot that starts now. It leaves some of the limit for the reply."""
    return time.monotonic() + limit - min(0.02, limit / 5)


class Stopped(BaseException):
    """Raised in a bot whose time is up."""


def run_in_place(
    think: Callable[[], object], answer: Callable[[], Any], limit: float,
) -> Tuple[Any, bool]:
    """Calls think, and interrupts it at the limit. It returns the answer as it then stood, and
    whether the bot was stopped with an answer ready."""
    end, finished, main_thread = stop_time(limit), threading.Event(), threading.get_ident()
    taken: List[Any] = []
    overdue = False

    def call_bot() -> None:
        think()

    def bot_frames(frame: Optional[FrameType]) -> List[FrameType]:
        frames = []
        while frame and frame.f_code is not call_bot.__code__:
            frames.append(frame)
            frame = frame.f_back
        return frames if frame else []

    def raise_at_next_line(frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            raise Stopped
        return raise_at_next_line

    def stop(number: int, frame: Optional[FrameType]) -> None:
        nonlocal overdue
        frames = bot_frames(frame)
        if frames and not taken:
            ready = answer()
            if ready is None:
                overdue = True
            else:
                taken.append(ready)
        if frames and taken:
            # A bare "except:" catches Stopped, so it is raised again from within that clause.
            sys.settrace(lambda *_: None)
            for running in frames:
                running.f_trace = raise_at_next_line
            raise Stopped

    def interrupt() -> None:
        wait = end - time.monotonic()
        while not finished.wait(wait):
            wait = POLL
            if hasattr(signal, "pthread_kill"):
                signal.pthread_kill(main_thread, signal.SIGINT)  # this also ends a sleep
            else:
                _thread.interrupt_main()

    signal.signal(signal.SIGINT, stop)
    timer = threading.Thread(target=interrupt, daemon=True)
    timer.start()
    try:
        call_bot()
    except BaseException:
        if not taken:
            raise
    finally:
        sys.settrace(None)
        finished.set()
        timer.join()
    return (taken[0], not overdue) if taken else (answer(), False)


class Child:
    """A copy of this process that calls think. It can be stopped whatever it is doing."""

    def __init__(self, think: Callable[[], object], quiet: bool) -> None:
        self.pipe, theirs = os.pipe()
        self.pid = os.fork()
        if self.pid:
            os.close(theirs)
            return
        try:
            if quiet:
                nothing = os.open(os.devnull, os.O_WRONLY)
                os.dup2(nothing, 1)
                os.dup2(nothing, 2)
            think()
            os.write(theirs, b"\n")
        except BaseException as error:
            os.write(theirs, explain(error).encode(errors="backslashreplace"))
        finally:
            os._exit(0)

    def ends_by(self, end: float) -> bool:
        return bool(select.select([self.pipe], [], [], max(0, end - time.monotonic()))[0])

    def stop(self) -> str:
        """Returns why the child failed, or "" if it returned or was still running."""
        failure = ""
        if self.ends_by(0):
            failure = os.read(self.pipe, 4096).decode(errors="replace") or "ended its own process"
        os.kill(self.pid, signal.SIGKILL)
        os.close(self.pipe)
        return failure.strip()

    def reap(self) -> None:
        """Waits for a stopped child. That takes as long as freeing its memory."""
        os.waitpid(self.pid, 0)
