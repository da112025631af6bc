"""The style of alpha-zero-general, whose players see their own discs as 1 and the others as -1."""
import importlib
import importlib.util
import inspect
from types import ModuleType
from typing import Any, Tuple

from . import rules
from .bot import takes
from .channel import Message
from .style import is_black, numpy, rows, square_number
from .styles import NumpyStyle

PASS = 64


class Game:
    """Has the methods that players and searches call on the repository's OthelloGame."""

    def __init__(self, n: int) -> None:
        self.n = n

    def getBoardSize(self) -> Tuple[int, int]:
        return self.n, self.n

    def getActionSize(self) -> int:
        return PASS + 1

    def getValidMoves(self, board: Any, player: int) -> Any:
        actions = [8 * row + column for row, column in rules.legal(board.tolist(), player, -player)]
        valid = numpy().zeros(PASS + 1, dtype=int)
        valid[actions or PASS] = 1
        return valid

    def getNextState(self, board: Any, player: int, action: int) -> Tuple[Any, int]:
        board, place = board.copy(), divmod(int(action), 8)
        if action != PASS:
            rules.put(board, [place, *rules.flips(board, place, player, -player)], player)
        return board, -player

    def getGameEnded(self, board: Any, player: int) -> int:
        if any(rules.legal(board.tolist(), mover, -mover) for mover in (1, -1)):
            return 0
        return 1 if self.getScore(board, player) > 0 else -1

    def getScore(self, board: Any, player: int) -> int:
        return player * int(board.sum())

    def getCanonicalForm(self, board: Any, player: int) -> Any:
        return player * board

    def stringRepresentation(self, board: Any) -> bytes:
        return bytes(board.tobytes())


class AlphaZero(NumpyStyle):
    name, method = "alpha-zero", "play"
    interface = "__init__(game) and play(board); or name a function of the board after the file"
    constructor_takes, method_takes = [1, 0], [1]

    @classmethod
    def fits(cls, target: object, stated: bool) -> bool:
        if inspect.isclass(target):
            return super().fits(target, stated)
        # Only the config can tell a function of a board from a function of a turn.
        return stated and takes(getattr(target, "play", target), 1)

    def __init__(self, module: ModuleType, bot_class: Any) -> None:
        super().__init__(module, bot_class)
        self.game = None
        if inspect.isclass(bot_class) and takes(bot_class, 1):
            self.game = find_game_class(module)(8)

    def new_player(self, black: bool, message: Message) -> Any:
        player = self.bot_class
        if inspect.isclass(player):
            player = player() if self.game is None else player(self.game)
        return getattr(player, "play", player)

    def move(self, player: Any, turn: Message) -> str:
        black = 1 if is_black(turn) else -1
        square = square_number(player(self.array(rows(turn, black, -black, 0))))
        return "pass" if square == str(PASS) else square


def find_game_class(module: ModuleType) -> Any:
    """Returns the OthelloGame that the bot imports, or the one beside it or in othello/."""
    if inspect.isclass(getattr(module, "OthelloGame", None)):
        return module.OthelloGame
    for package in module.__package__, "othello":
        name = f"{package}.OthelloGame" if package else "OthelloGame"
        if has_module(name):
            return importlib.import_module(name).OthelloGame
    return Game


def has_module(name: str) -> bool:
    try:
        return importlib.util.find_spec(name) is not None
    except ModuleNotFoundError:
        return False  # its package is missing, or is a plain module
