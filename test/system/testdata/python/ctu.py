"""Bots of CTU, in a file that ends by asking a person to play."""
from typing import Any, List

from othello_rules import OneSide


class MyPlayer(OneSide):
    def __init__(self, my_color: int, opponent_color: int) -> None:
        self.colors = my_color, opponent_color

    def move(self, board: List[List[int]]) -> Any:
        assert isinstance(board, list) and isinstance(board[0], list)
        return self.first_move(board, *self.colors, -1)


class Sized(MyPlayer):
    def __init__(self, my_color: int, opponent_color: int, board_size: int) -> None:
        assert board_size == 8
        super().__init__(my_color, opponent_color)


input("your move: ")
