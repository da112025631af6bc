"""Players of alpha-zero-general that come without its game."""
import numpy as np
from othello_rules import legal


class Player:
    def __init__(self, game):
        self.game = game

    def play(self, board):
        action = np.argmax(self.game.getValidMoves(board, 1))
        after, mover = self.game.getNextState(board, 1, action)
        assert mover == -1 and self.game.getScore(after, 1) >= self.game.getScore(board, 1) + 3
        return action


def function(board):
    return np.ravel_multi_index(legal(board, 1, -1, 0)[0], (8, 8))
