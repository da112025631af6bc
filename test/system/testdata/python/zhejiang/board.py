"""The repository's own board, which the bot uses and does not import."""


class Board:
    def __init__(self) -> None:
        self._board = [["."] * 8 for _ in range(8)]

    def name(self, row: int, column: int) -> str:
        return "ABCDEFGH"[column] + str(row + 1)
