"""Bots that each pass one bound (64MiB of memory, 8MiB of disk), and stop at three times that."""
import ctypes
import mmap
import os
import socket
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


def unmapped(turn: Turn) -> str:
    """Keeps one page of each mapping, and so all of its memory."""
    libc = ctypes.CDLL(None)
    turn["held"] = []
    for _ in range(48):
        piece = mmap.mmap(-1, 4 * MIB)
        piece.write(bytes(4 * MIB))
        turn["held"].append(piece)
        start = ctypes.addressof(ctypes.c_char.from_buffer(piece))
        rest = ctypes.c_size_t(4 * MIB - mmap.PAGESIZE)
        libc.munmap(ctypes.c_void_p(start + mmap.PAGESIZE), rest)
    return wait_for_the_end(turn)


def pipes(turn: Turn) -> str:
    for _ in range(8):
        if os.fork() == 0:
            for _ in range(200):
                writer = os.pipe2(os.O_NONBLOCK)[1]
                os.write(writer, bytes(64 * 1024))
                os.close(writer)
            time.sleep(20)
            os._exit(0)
    return wait_for_the_end(turn)


def sockets(turn: Turn) -> str:
    """Leaves data in connections that have no descriptor at either end."""
    server = socket.socket(socket.AF_UNIX)
    server.bind("socket")
    server.listen(1000)
    for _ in range(1000):
        with socket.socket(socket.AF_UNIX) as client:
            client.connect("socket")
            client.send(bytes(128 * 1024), socket.MSG_DONTWAIT)
    return wait_for_the_end(turn)


def cores(turn: Turn) -> str:
    """Computes in three processes until it is left with one core, and then asks for the others."""
    if not hasattr(sys, "held"):
        setattr(sys, "held", True)
        end = time.monotonic() + 20
        is_child = os.fork() == 0 or os.fork() == 0
        while len(os.sched_getaffinity(0)) > 1 and time.monotonic() < end:
            pass
        if is_child:
            os._exit(0)
    os.sched_setaffinity(0, range(os.cpu_count() or 1))
    if len(os.sched_getaffinity(0)) > 1:
        raise RuntimeError("it has more than one core")
    return str(turn["legal"][0])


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
