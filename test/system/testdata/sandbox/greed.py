"""Bots that each pass one bound of a sandbox with 64MiB of memory and 8MiB of disk, and stop at three times that."""
import mmap
import os
import sys
import threading
import time
from typing import Any, Dict

MIB = 1 << 20
Turn = Dict[str, Any]


def wait_for_the_end(turn: Turn) -> str:
    time.sleep(20)
    return str(turn["legal"][0])


def heap(turn: Turn) -> str:
    turn["held"] = b"x" * (192 * MIB)
    return wait_for_the_end(turn)


def children(turn: Turn) -> str:
    for _ in range(8):
        if os.fork() == 0:
            os.setsid()
            turn["held"] = b"x" * (24 * MIB)
            time.sleep(20)
            os._exit(0)
    return wait_for_the_end(turn)


def mapping(turn: Turn) -> str:
    turn["held"] = mmap.mmap(-1, 192 * MIB)
    return wait_for_the_end(turn)


def shm(turn: Turn) -> str:
    with open("/dev/shm/table", "wb") as file:
        for _ in range(192):
            file.write(bytes(MIB))
    return wait_for_the_end(turn)


def file(turn: Turn) -> str:
    try:
        with open("book", "wb") as book:
            book.write(bytes(24 * MIB))
    except OSError:
        pass
    return str(turn["legal"][0])


def names(turn: Turn) -> str:
    for i in range(24 * 1024):
        os.mkdir(f"/tmp/{i}")
    return str(turn["legal"][0])


def threads(turn: Turn) -> str:
    for _ in range(200):
        threading.Thread(target=time.sleep, args=[20], daemon=True).start()
    return wait_for_the_end(turn)


def output(turn: Turn) -> str:
    for _ in range(12 * 1024):
        sys.stdout.write("x" * 1023 + "\n")
    return wait_for_the_end(turn)


def modest(turn: Turn) -> str:
    """Keeps within the bounds, as long as what a fork shares counts once."""
    if not hasattr(sys, "held"):
        setattr(sys, "held", b"x" * (24 * MIB))
        for _ in range(4):
            if os.fork() == 0:
                time.sleep(20)
                os._exit(0)
        time.sleep(0.1)
    return str(turn["legal"][0])
