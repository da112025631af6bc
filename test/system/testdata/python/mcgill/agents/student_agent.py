"""A bot of McGill, which imports from its repository's root."""
from typing import Any

from othello_rules import OneSide
from store import register_agent


@register_agent("student_agent")
class StudentAgent(OneSide):
    def step(self, chess_board: Any, player: int, opponent: int) -> Any:
        assert chess_board.shape == (8, 8) and {player, opponent} == {1, 2}
        return self.first_move(chess_board, player, opponent, 0)
