"""An Othello bot in CodinGame's protocol. Make choose() cleverer.

stdout is only for moves; print anything else to sys.stderr.
"""

import sys

EMPTY = "."
DIRECTIONS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def flips(board: list[str], me: str, move: str) -> int:
    """Count the discs that a move turns over. a1 is board[0][0]."""
    total = 0
    for dx, dy in DIRECTIONS:
        x, y, run = ord(move[0]) - ord("a") + dx, int(move[1]) - 1 + dy, 0
        while 0 <= x < 8 and 0 <= y < 8 and board[y][x] != EMPTY:
            if board[y][x] == me:
                total += run
                break
            x, y, run = x + dx, y + dy, run + 1
    return total


def choose(board: list[str], me: str, moves: list[str]) -> str:
    """Take a corner, or else flip as many discs as possible."""
    corners = ("a1", "h1", "a8", "h8")
    return max(moves, key=lambda move: (move in corners, flips(board, me, move)))


def main() -> None:
    me = input()  # "0" for Black, "1" for White
    input()  # the size of the board, always 8
    while top := sys.stdin.readline().strip():
        board = [top] + [input() for _ in range(7)]
        moves = [input() for _ in range(int(input()))]
        print(choose(board, me, moves), flush=True)


if __name__ == "__main__":
    main()
