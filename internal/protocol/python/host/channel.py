"""The pipes to the worker."""
import io
import json
import os
import sys
from typing import Any, Dict, List

# A Message is a turn, or the notice of a new game.
Message = Dict[str, Any]


class Channel:
    """Takes stdin and stdout for itself. Whatever the bot, its C code or its children then
    print goes to stderr, and they read an empty stdin."""

    def __init__(self) -> None:
        self.input, self.output = os.dup(0), os.dup(1)
        self.parse = json.JSONDecoder().raw_decode
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        for stream in sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")

    def read(self) -> List[Message]:
        """Returns all the messages that were sent together, or none at the end of the input.
        A line that ends in a comma has another after it."""
        data = os.read(self.input, 65536)
        while not data.endswith(b"}\n"):
            more = os.read(self.input, 65536)
            if not more:
                return []
            data += more
        messages: List[Message] = self.parse("[" + data.decode() + "]")[0]
        return messages

    def write(self, lines: str) -> None:
        data = lines.encode()
        while data:
            data = data[os.write(self.output, data):]

    def send(self, message: Message) -> None:
        self.write(json.dumps(message) + "\n")
