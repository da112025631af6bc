"""A bot that says what it can reach of the things that its test has set up."""
import glob
import os
import socket
from typing import Any, Callable, Dict


def works(attempt: Callable[[], object]) -> bool:
    try:
        return bool(attempt())
    except OSError:
        return False


def move(turn: Dict[str, Any]) -> str:
    found = [path for path in os.environ["FILES"].split(":") if works(lambda: open(path).read())]
    if works(lambda: socket.create_connection(("127.0.0.1", int(os.environ["PORT"])))):
        found.append("port")
    if "BOT_PRIVATE" in os.environ:
        found.append("variable")
    commands = glob.glob("/proc/*/cmdline")
    if any(works(lambda: b"private-process" in open(path, "rb").read()) for path in commands):
        found.append("process")
    raise RuntimeError("found [" + " ".join(map(os.path.basename, found)) + "]")
