"""The rules, for the boards that stand in for a family's own when a bot comes without them."""
from typing import Any, List, Tuple

Place = Tuple[int, int]

DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
PLACES = [(row, column) for row in range(8) for column in range(8)]


def flips(cells: Any, place: Place, mover: object, other: object) -> List[Place]:
    """Returns the discs that a move at place would turn over, on a board of 8 rows of 8."""
    if cells[place[0]][place[1]] in (mover, other):
        return []
    flipped: List[Place] = []
    for down, right in DIRECTIONS:
        row, column = place[0] + down, place[1] + right
        line: List[Place] = []
        while 0 <= row < 8 and 0 <= column < 8:
            if cells[row][column] != other:
                if cells[row][column] == mover:
                    flipped += line
                break
            line.append((row, column))
            row, column = row + down, column + right
    return flipped


def legal(cells: Any, mover: object, other: object) -> List[Place]:
    return [place for place in PLACES if flips(cells, place, mover, other)]


def put(cells: Any, places: List[Place], disc: object) -> None:
    for row, column in places:
        cells[row][column] = disc
