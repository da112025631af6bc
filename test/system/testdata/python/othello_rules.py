"""The rules for the mock bots, each of which holds the board in its own family's way."""
from typing import Any, List, Tuple


def legal(rows: Any, mover: object, other: object, empty: object) -> List[Tuple[int, int]]:
    """Lists the moves by row and column, after checking that the board is well formed."""
    assert len(rows) == 8 and all(len(row) == 8 for row in rows)
    assert all(cell in (mover, other, empty) for row in rows for cell in row)

    def encloses(row: int, column: int, down: int, right: int) -> bool:
        for distance in range(1, 8):
            r, c = row + distance * down, column + distance * right
            if not (0 <= r < 8 and 0 <= c < 8):
                return False
            if rows[r][c] != other:
                return distance > 1 and bool(rows[r][c] == mover)
        return False

    steps = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1)]
    return [
        (row, column) for row in range(8) for column in range(8)
        if rows[row][column] == empty and any(encloses(row, column, *step) for step in steps)
    ]


class OneSide:
    """Fails if it is shown more than one side of one game."""

    empties = 64

    def first_move(self, rows: Any, mover: object, other: object, empty: object) -> Any:
        empties = sum(cell == empty for row in rows for cell in row)
        assert empties < self.empties and getattr(self, "side", mover) == mover
        assert self.empties < 64 or empties > 40, "an instance was made in mid-game"
        self.empties, self.side = empties, mover
        return legal(rows, mover, other, empty)[0]
