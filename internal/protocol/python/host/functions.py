"""Bots that are the function move or move_many."""
from typing import Any, Callable, List, Optional

from .bot import Bot, Write, reply_line, takes
from .channel import Message
from .errors import Unfit


class Move(Bot):
    def __init__(self, move: Callable[[Message], object]) -> None:
        self.move = move

    def answer(self, turns: List[Message], write: Write) -> None:
        for turn in turns:
            write(reply_line(turn["id"], self.move(turn)))


class MoveMany(Bot):
    def __init__(self, move_many: Callable[[List[Message]], Any]) -> None:
        self.move_many = move_many

    def answer(self, turns: List[Message], write: Write) -> None:
        ids = [turn["id"] for turn in turns]
        results = self.move_many(turns)
        if isinstance(results, (str, dict)) or not hasattr(results, "__iter__"):
            raise Unfit(f"returned {results!r:.60} from move_many, which must return a list")
        results = list(results)
        if len(results) != len(ids):
            raise Unfit(f"returned {len(results)} results from move_many, and had {len(ids)} turns")
        write("".join(map(reply_line, ids, results)))


def find_functions(owner: object) -> Optional[Bot]:
    """Returns the bot of a module or an object that has move_many or move. Many files have a
    helper named move, which takes a board and more."""
    move, move_many = getattr(owner, "move", None), getattr(owner, "move_many", None)
    if callable(move_many) and takes(move_many, 1):
        return MoveMany(move_many)
    if callable(move) and takes(move, 1):
        return Move(move)
    return None
