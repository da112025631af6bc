"""A bot of Zhejiang, which uses names that have been removed, and first tries an illegal move."""
import time

import numpy as np
from othello_rules import OneSide


class AIPlayer(OneSide):
    def __init__(self, color):
        self.color, self.tried = color, False

    def get_move(self, board):
        assert np.float(time.clock()) > np.int(0)
        self.tried = not self.tried
        if self.tried:
            return "D4"
        other = "O" if self.color == "X" else "X"
        return board.name(*self.first_move(board._board, self.color, other, "."))
