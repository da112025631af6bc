"""Players of alpha-zero-general."""
import numpy as np


class HumanOthelloPlayer:
    def __init__(self, game):
        self.game = game

    def play(self, board):
        return int(input())


class FirstPlayer(HumanOthelloPlayer):
    def play(self, board):
        return np.int64(self.game.first_action(board))
