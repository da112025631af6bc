"""Bots of TJHSST, on each of its boards. Each sets the last legal move, and then the first."""
import time
from typing import Any, List

from othello_rules import legal


def move(board: str, token: str, index: int) -> None:
    """Is a helper, and must not be taken for the bot."""


def indexes(board: Any, player: str, black: str, width: int) -> List[int]:
    assert len(board) == width * width and player in (black, "o")
    border = (width - 8) // 2
    rows = [board[(row + border) * width + border:][:8] for row in range(8)]
    other = "o" if player == black else black
    return [(r + border) * width + c + border for r, c in legal(rows, player, other, ".")]


class Strategy:
    def best_strategy(self, board: str, player: str, best_move: Any, still_running: Any) -> None:
        assert isinstance(board, str) and still_running.value == 1
        assert not hasattr(self, "moved"), "each move has a process of its own"
        self.moved = True
        moves = indexes(board, player, "x", 8)
        best_move.value = moves[-1]
        best_move.value = moves[0]


class Old:
    def best_strategy(self, board: str, player: str, best_move: Any, still_running: Any) -> None:
        assert board.startswith("?" * 11)
        best_move.value = indexes(board, player, "@", 10)[0]
        raise RecursionError("a move that is set counts")


class OldList:
    def best_strategy(self, board: Any, player: str, best_move: Any, still_running: Any) -> None:
        moves = indexes(board, player, "@", 10)
        best_move.value = moves[-1]
        board[0] = "?"
        best_move.value = moves[0]


class Bordered:
    uses_10x10_board = uses_10x10_moves = True

    def best_strategy(self, board: str, player: str, best: Any, going: Any, limit: float) -> None:
        assert limit in (1, 5)
        best.value = indexes(board, player, "x", 10)[0]


class Endless:
    def best_strategy(self, board: str, player: str, best_move: Any, still_running: Any) -> None:
        best_move.value = indexes(board, player, "x", 8)[0]
        while True:
            try:
                time.sleep(60)
            except BaseException:
                pass
