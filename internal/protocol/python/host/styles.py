"""The styles of McGill, CTU and SUSTech."""
from types import ModuleType
from typing import Any

from .anytime import run_in_place
from .bot import takes
from .channel import Message
from .style import Style, is_black, numpy, rows, seconds, square_at


class NumpyStyle(Style):
    def __init__(self, module: ModuleType, bot_class: Any) -> None:
        super().__init__(module, bot_class)
        self.array = numpy().array


class McGill(NumpyStyle):
    name, usual_class, method = "mcgill", "StudentAgent", "step"
    interface = "step(chess_board, player, opponent)"
    constructor_takes, method_takes = [0], [3]

    def new_player(self, black: bool, message: Message) -> Any:
        return self.bot_class()

    def move(self, player: Any, turn: Message) -> str:
        mover = 1 if is_black(turn) else 2
        return square_at(player.step(self.array(rows(turn, 1, 2, 0)), mover, 3 - mover))


class Ctu(Style):
    name, usual_class, method = "ctu", "MyPlayer", "move"
    interface = "__init__(my_color, opponent_color) and move(board)"
    constructor_takes, method_takes = [2, 3], [1]

    def new_player(self, black: bool, message: Message) -> Any:
        colours = (0, 1) if black else (1, 0)
        return self.bot_class(*colours, 8) if takes(self.bot_class, 3) else self.bot_class(*colours)

    def move(self, player: Any, turn: Message) -> str:
        return square_at(player.move(rows(turn, 0, 1, -1)))


class Sustech(NumpyStyle):
    name, usual_class, method = "sustech", "AI", "go"
    interface = "__init__(chessboard_size, color, time_out) and go(chessboard)"
    constructor_takes, method_takes = [3], [1]
    anytime, default_seconds = True, 5

    def new_player(self, black: bool, message: Message) -> Any:
        return self.bot_class(8, -1 if black else 1, seconds(message, self.default_seconds))

    def move(self, player: Any, turn: Message) -> str:
        limit, board = seconds(turn, self.default_seconds), self.array(rows(turn, -1, 1, 0))
        if "clock_ms" in turn and hasattr(player, "time_out"):
            player.time_out = limit  # a share of the clock, which differs for each move
        if isinstance(getattr(player, "candidate_list", None), list):
            player.candidate_list.clear()  # the last move's answer must not count again

        def last_candidate() -> Any:
            candidates = getattr(player, "candidate_list", [])
            return candidates[-1] if candidates is not None and len(candidates) else None

        # It is not forked, since it keeps its tables, and what numba compiles, between moves.
        answer, self.stopped = run_in_place(lambda: player.go(board), last_candidate, limit)
        return "pass" if answer is None else square_at(answer)
