"""An Othello bot. Make move() cleverer. What you print is shown with your games."""

from typing import Any

EMPTY = "-"
DIRECTIONS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
SQUARES = [column + row for row in "12345678" for column in "abcdefgh"]
CORNERS = ("a1", "h1", "a8", "h8")


def flips(board: str, me: str, square: str) -> list[int]:
    """List the places in board that a move turns over. a1 is board[0], and h1 is board[7]."""
    row, column = divmod(SQUARES.index(square), 8)
    turned = []
    for dx, dy in DIRECTIONS:
        x, y = column + dx, row + dy
        run: list[int] = []
        while 0 <= x < 8 and 0 <= y < 8 and board[8 * y + x] != EMPTY:
            if board[8 * y + x] == me:
                turned += run
                break
            run.append(8 * y + x)
            x, y = x + dx, y + dy
    return turned


def legal_moves(board: str, me: str) -> list[str]:
    """List a side's moves on any board, for looking ahead."""
    empty = [square for square, disc in zip(SQUARES, board) if disc == EMPTY]
    return [square for square in empty if flips(board, me, square)]


def play(board: str, me: str, square: str) -> str:
    """Return the board after a move."""
    cells = list(board)
    for place in flips(board, me, square) + [SQUARES.index(square)]:
        cells[place] = me
    return "".join(cells)


def move(turn: dict[str, Any]) -> str:
    """Take a corner, or else have as many discs as possible."""
    board, me = turn["position"].split()  # X is Black and O is White
    legal: list[str] = turn["legal"]
    return max(legal, key=lambda square: (square in CORNERS, play(board, me, square).count(me)))
