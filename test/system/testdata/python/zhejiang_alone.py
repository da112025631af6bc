"""A bot of Zhejiang that was handed in without the course's board."""
from copy import deepcopy


class AIPlayer:
    def __init__(self, color):
        self.color = color

    def get_move(self, board):
        before, action = deepcopy(board), next(board.get_legal_actions(self.color))
        flipped = board._move(action, self.color)
        assert board.count(self.color) == before.count(self.color) + len(flipped) + 1
        board.backpropagation(action, flipped, self.color)
        assert board._board == before._board
        return action
