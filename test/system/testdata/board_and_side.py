"""Answers each line "BOARD SIDE" with its argument and the first legal move."""

import sys


def is_legal(board: str, side: str, square: int) -> bool:
    other = "XO".replace(side, "")
    for dx, dy in ((x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)):
        line, x, y = "", square % 8 + dx, square // 8 + dy
        while (dx or dy) and 0 <= x < 8 and 0 <= y < 8:
            line, x, y = line + board[8 * y + x], x + dx, y + dy
        if board[square] == "-" and line.startswith(other) and line.lstrip(other).startswith(side):
            return True
    return False


for request in sys.stdin:
    cells, mover = request.split()
    move = next(s for s in range(64) if is_legal(cells, mover, s))
    print(f"{sys.argv[1]}{'abcdefgh'[move % 8]}{move // 8 + 1}", flush=True)
