"""What the host needs of a bot, whatever its style."""
import inspect
import json
from typing import Any, Callable, List

from .channel import Message

Write = Callable[[str], None]

SQUARES = [column + row for row in "12345678" for column in "abcdefgh"]
IS_SQUARE = frozenset(SQUARES).__contains__


class Bot:
    # Whether new_game is to be called.
    keeps_games = False
    # Whether the host stops the bot at its limit.
    anytime = False

    def new_game(self, notice: Message) -> None:
        """Gets ready for one side of a game, on no clock."""

    def answer(self, turns: List[Message], write: Write) -> None:
        """Writes a reply to each turn."""
        raise NotImplementedError


def takes(function: Any, count: int) -> bool:
    """Reports whether function can be called with so many arguments."""
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:
        pass  # a compiled function may not say
    return True


def reply_line(turn_id: int, result: object) -> str:
    """Writes a square or a reply as a line. Anything else is written as a move that is none, for
    the worker to refuse and quote."""
    if isinstance(result, str) and IS_SQUARE(result):
        return f'{{"id":{turn_id},"move":"{result}"}}\n'
    given = result if isinstance(result, dict) else {"move": str(result)}
    reply = {"id": number(given.get("id")) or turn_id}
    texts = {key: str(given[key])[:1000] for key in ("move", "note") if given.get(key) is not None}
    if given.get("retry"):
        texts["retry"] = str(given["retry"])[:1000]
    numbers = {key: number(given[key]) for key in ("eval", "depth") if key in given}
    return json.dumps({**reply, **texts, **numbers}, separators=(",", ":")) + "\n"


def number(value: Any) -> "float | None":
    """Makes a number of Python, numpy or PyTorch one that JSON has. It is None for all else."""
    try:
        real = float(value.item() if hasattr(value, "item") else value)
    except (TypeError, ValueError, RuntimeError, OverflowError):
        return None
    if real != real:
        return None
    real = max(-1e15, min(1e15, real))
    return int(real) if real.is_integer() else real
