"""An Othello bot in Outflank's jsonl protocol. Make choose() cleverer.

One process plays every game, so load anything large once, at the top of the file.
stdout is only for replies; print anything else to sys.stderr.
"""

import json
import sys

EMPTY = "-"
DIRECTIONS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def flips(board: str, me: str, move: str) -> int:
    """Count the discs that a move turns over. a1 is board[0], and h1 is board[7]."""
    total = 0
    for dx, dy in DIRECTIONS:
        x, y, run = ord(move[0]) - ord("a") + dx, int(move[1]) - 1 + dy, 0
        while 0 <= x < 8 and 0 <= y < 8 and board[8 * y + x] != EMPTY:
            if board[8 * y + x] == me:
                total += run
                break
            x, y, run = x + dx, y + dy, run + 1
    return total


def choose(board: str, me: str, moves: list[str]) -> str:
    """Take a corner, or else flip as many discs as possible."""
    corners = ("a1", "h1", "a8", "h8")
    return max(moves, key=lambda move: (move in corners, flips(board, me, move)))


def main() -> None:
    for line in sys.stdin:
        turn = json.loads(line)  # it also has moves, time_ms, depth, nodes and seed
        board, me = turn["position"].split()  # X is Black and O is White
        move = choose(board, me, turn["legal"])
        print(json.dumps({"id": turn["id"], "move": move}), flush=True)


if __name__ == "__main__":
    main()
