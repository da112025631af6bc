"""The repository's own game, which the players use and do not import."""
from othello_rules import legal


class OthelloGame:
    def __init__(self, n):
        self.n = n

    def first_action(self, board):
        row, column = legal(board, 1, -1, 0)[0]
        return self.n * row + column
