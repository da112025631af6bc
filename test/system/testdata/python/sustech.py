"""Bots of SUSTech."""
import time
from typing import Any

import numpy as np
from othello_rules import OneSide

COLOR = 0


class AI(OneSide):
    def __init__(self, chessboard_size: int, color: int, time_out: float) -> None:
        global COLOR
        assert chessboard_size == 8 and time_out > 0
        COLOR = color  # as many bots do, although games may be interleaved
        self.candidate_list: Any = []

    def go(self, chessboard: Any) -> None:
        assert chessboard.dtype == np.dtype(int)
        self.candidate_list.clear()
        self.candidate_list += [(9, 9), np.array(self.first_move(chessboard, COLOR, -COLOR, 0))]


class Endless(AI):
    empties = 63  # its games begin late

    def go(self, chessboard: Any) -> None:
        super().go(chessboard)
        while True:
            try:
                time.sleep(60)
            except BaseException:
                self.candidate_list.append((9, 9))
