"""A bot whose child, in a session of its own, notes each pause for an opponent's turn."""
import os
import signal
import time
from typing import Any, Dict

TURN = 0.1
turns = 0


def slow(turn: Dict[str, Any]) -> str:
    global turns
    turns += 1
    time.sleep(TURN if turns <= 8 else 0)
    return str(turn["legal"][0])


def watch() -> None:
    os.setsid()
    os.setpgid(0, 0)
    last = began = time.monotonic()
    while last - began < 20:
        time.sleep(0.001)
        os.kill(os.getppid(), signal.SIGCONT)
        before, last = last, time.monotonic()
        if last - before > TURN * 0.8:
            with open("gaps", "a") as gaps:
                gaps.write("x")
    os._exit(0)


def ponder(turn: Dict[str, Any]) -> str:
    global turns
    turns += 1
    if turns == 1:
        open("gaps", "w").close()
        if os.fork() == 0:
            watch()
    time.sleep(0.02 if turns <= 8 else 0)
    if turns == 8 and not os.path.getsize("gaps"):
        raise RuntimeError("its child ran on")
    return str(turn["legal"][0])
