"""The style of Zhejiang University's "mini AlphaGo"."""
import importlib
import importlib.util
from types import ModuleType
from typing import Any, Iterator, List, Tuple, Union

from . import rules
from .channel import Message
from .style import Style, is_black, rows

Action = Union[str, rules.Place]
OPPONENT = {"X": "O", "O": "X"}


class Board:
    """Has the methods that bots call on the course's board."""

    empty = "."

    def __init__(self) -> None:
        self._board = [[self.empty] * 8 for _ in range(8)]
        rules.put(self._board, [(3, 4), (4, 3)], "X")
        rules.put(self._board, [(3, 3), (4, 4)], "O")

    def __getitem__(self, row: int) -> List[str]:
        return self._board[row]

    def display(self, *times: object) -> None:
        print("\n".join(" ".join(row) for row in self._board))

    def count(self, color: str) -> int:
        return sum(row.count(color) for row in self._board)

    def get_winner(self) -> Tuple[int, int]:
        lead = self.count("X") - self.count("O")
        return 0 if lead > 0 else 1 if lead < 0 else 2, abs(lead)

    def is_on_board(self, x: int, y: int) -> bool:
        return 0 <= x < 8 and 0 <= y < 8

    def board_num(self, action: Action) -> rules.Place:
        if not isinstance(action, str):
            return action
        return int(action[1]) - 1, "ABCDEFGH".index(action[0].upper())

    def num_board(self, action: rules.Place) -> str:
        return "ABCDEFGH"[action[1]] + str(action[0] + 1)

    def get_legal_actions(self, color: str) -> Iterator[str]:
        return map(self.num_board, rules.legal(self._board, color, OPPONENT[color]))

    def _can_fliped(self, action: Action, color: str) -> Union[List[str], bool]:
        flipped = rules.flips(self._board, self.board_num(action), color, OPPONENT[color])
        return [self.num_board(place) for place in flipped] or False

    def _move(self, action: Action, color: str) -> Union[List[str], bool]:
        flipped = self._can_fliped(action, color)
        if isinstance(flipped, list):
            rules.put(self._board, [self.board_num(action), *map(self.board_num, flipped)], color)
        return flipped

    def backpropagation(self, action: Action, flipped_pos: List[Action], color: str) -> None:
        """Takes a move back."""
        rules.put(self._board, [self.board_num(action)], self.empty)
        rules.put(self._board, [self.board_num(place) for place in flipped_pos], OPPONENT[color])


class Zhejiang(Style):
    name, usual_class, method = "zhejiang", "AIPlayer", "get_move"
    interface = "__init__(color) and get_move(board)"
    constructor_takes, method_takes = [1], [1]
    # The course's referee asks so often for a legal move.
    tries = 3

    def __init__(self, module: ModuleType, bot_class: Any) -> None:
        super().__init__(module, bot_class)
        self.board_class = getattr(module, "Board", Board)
        if self.board_class is Board and importlib.util.find_spec("board"):
            self.board_class = getattr(importlib.import_module("board"), "Board", Board)

    def new_player(self, black: bool, message: Message) -> Any:
        return self.bot_class("X" if black else "O")

    def move(self, player: Any, turn: Message) -> str:
        player.color = "X" if is_black(turn) else "O"
        for _ in range(self.tries):
            board = self.board_class()
            board._board = rows(turn, "X", "O", ".")
            action = str(player.get_move(board))
            if action.lower() in turn["legal"]:
                break
        return action
