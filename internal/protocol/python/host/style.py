"""What the classes of every course have in common."""
import importlib
import inspect
import operator
from types import ModuleType
from typing import Any, List, TypeVar

from .bot import SQUARES, takes
from .channel import Message

Cell = TypeVar("Cell")


class Style:
    """Calls a bot's class as its family's referee does."""

    # The value of the config key "style".
    name = ""
    # The class's name in the family's starter code, and what the referee calls.
    usual_class = method = interface = ""
    # The numbers of arguments that the constructor may take, and that the method takes.
    constructor_takes: List[int] = []
    method_takes: List[int] = []
    # An anytime bot is stopped at its limit. The last move was then the one that it had ready.
    anytime = stopped = False

    def __init__(self, module: ModuleType, bot_class: Any) -> None:
        self.module, self.bot_class = module, bot_class

    @classmethod
    def fits(cls, target: object, stated: bool) -> bool:
        """Reports whether target is a bot of this style, which the config may have stated."""
        method = getattr(target, cls.method, None)
        if not inspect.isclass(target) or not callable(method):
            return False
        has_self = inspect.isfunction(inspect.getattr_static(target, cls.method))
        return any(takes(target, count) for count in cls.constructor_takes) and any(
            takes(method, count + has_self) for count in cls.method_takes)

    def new_player(self, black: bool, message: Message) -> Any:
        """Makes the instance for one side of a game. The message has its "time_ms"."""
        raise NotImplementedError

    def move(self, player: Any, turn: Message) -> str:
        """Returns the player's square, or else the text of what it answered."""
        raise NotImplementedError


def numpy() -> Any:
    return importlib.import_module("numpy")


def is_black(turn: Message) -> bool:
    return bool(turn["position"][-1] == "X")


def rows(turn: Message, black: Cell, white: Cell, empty: Cell) -> List[List[Cell]]:
    spelling = {"X": black, "O": white, "-": empty}
    cells = [spelling[cell] for cell in turn["position"][:64]]
    return [cells[start:start + 8] for start in range(0, 64, 8)]


def square_at(answer: Any) -> str:
    """Reads (row, column)."""
    try:
        row, column = (int(index) for index in answer)
    except (TypeError, ValueError):
        return repr(answer)
    return SQUARES[8 * row + column] if 0 <= row < 8 and 0 <= column < 8 else repr((row, column))


def square_number(answer: Any) -> str:
    """Reads 8 * row + column."""
    try:
        index = operator.index(answer)
    except TypeError:
        return repr(answer)
    return SQUARES[index] if 0 <= index < 64 else str(index)


def seconds(message: Message, default: int) -> float:
    """Returns the time for a move. A whole number is an int, as the referees pass it."""
    whole, rest = divmod(message["time_ms"] or 1000 * default, 1000)
    return whole + rest / 1000 if rest else whole
