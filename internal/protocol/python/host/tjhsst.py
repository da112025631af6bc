"""The style of TJHSST, whose bots use one of several boards and need not say which."""
import mmap
import os
import threading
import time
from types import ModuleType
from typing import Any, List, NamedTuple, Optional, Tuple

from . import rules
from .anytime import POLL, Child, run_in_place, stop_time
from .bot import SQUARES, takes
from .channel import Message
from .errors import Unfit, explain
from .style import Style, rows, seconds

NO_MOVE = -1
# The square of each index of the board with a border.
BORDERED = {11 + index + index // 8 * 2: square for index, square in enumerate(SQUARES)}
PLAIN = dict(enumerate(SQUARES))

# The position that a bot is tried on. It is past the short books that fail outside their lines.
PROBE = "-------------------OX-----XOOX----OXXO-----XO------------------- X"
PROBE_LEGAL = [
    SQUARES[8 * row + column]
    for row, column in rules.legal(rows({"position": PROBE}, "X", "O", "-"), "X", "O")
]
PROBE_SECONDS = 2.0


class Spelling(NamedTuple):
    """How a bot wants the board, and gives its move."""

    black: str
    bordered_board: bool
    bordered_moves: bool
    as_list: bool = False

    def write(self, position: str) -> Tuple[Any, str]:
        """Returns the board and the player."""
        text = position.translate(str.maketrans("XO-", self.black + "o."))
        board = text[:64]
        if self.bordered_board:
            board = "?" * 11 + "??".join(board[i:i + 8] for i in range(0, 64, 8)) + "?" * 11
        return list(board) if self.as_list else board, text[-1]

    def read(self, index: int) -> str:
        return (BORDERED if self.bordered_moves else PLAIN).get(index, str(index))


NEW = Spelling("x", False, False)
OLD = Spelling("@", True, True)


class SharedValue:
    """An int that a forked child can set. It stands in for multiprocessing.Value, which needs a
    /dev/shm that a wrapper may not have."""

    def __init__(self, value: int) -> None:
        self.cell = memoryview(mmap.mmap(-1, 4)).cast("i")
        self.cell[0] = value
        self.lock = threading.RLock()

    @property
    def value(self) -> int:
        return self.cell[0]

    @value.setter
    def value(self, value: int) -> None:
        self.cell[0] = value

    def get_lock(self) -> threading.RLock:
        return self.lock


class Tjhsst(Style):
    name, usual_class, method = "tjhsst", "Strategy", "best_strategy"
    interface = "best_strategy(board, player, best_move, still_running)"
    constructor_takes, method_takes = [0], [4, 5]
    anytime, default_seconds = True, 5

    def __init__(self, module: ModuleType, bot_class: Any) -> None:
        super().__init__(module, bot_class)
        self.last_child: Optional[Child] = None
        self.spelling = self.find_spelling(bot_class())

    def new_player(self, black: bool, message: Message) -> Any:
        return self.bot_class()

    def move(self, player: Any, turn: Message) -> str:
        limit = seconds(turn, self.default_seconds)
        index, failure = self.think(player, self.spelling, turn["position"], limit)
        # As with the school's referee, a move that was set before an exception counts.
        if index == NO_MOVE:
            raise Unfit(failure or "returned without setting best_move.value")
        return self.spelling.read(index)

    def find_spelling(self, player: Any) -> Spelling:
        """Takes the bot's word if it gives one, and otherwise tries each board on it."""
        board = getattr(player, "uses_10x10_board", False)
        moves = getattr(player, "uses_10x10_moves", False)
        spellings = [OLD, OLD._replace(as_list=True), NEW]
        if board or moves:
            spellings = [Spelling(black, bool(board), bool(moves)) for black in "x@"]
        elif not self.mentions_old_black():
            spellings.insert(0, spellings.pop())
        faults: List[Tuple[bool, bool]] = []
        for spelling in spellings:
            index, failure = self.think(player, spelling, PROBE, 1, probing=True)
            faults.append((spelling.read(index) not in PROBE_LEGAL, failure != ""))
            if not any(faults[-1]):
                break
        return spellings[faults.index(min(faults))]

    def mentions_old_black(self) -> bool:
        with open(self.module.__file__ or "", "rb") as file:
            source = file.read()
        return b"'@'" in source or b'"@"' in source

    def think(
        self, player: Any, spelling: Spelling, position: str, limit: float, probing: bool = False,
    ) -> Tuple[int, str]:
        """Returns the last index that the bot set, and why it failed, if it did. A probe ends
        soon after the bot's first answer, or without one."""
        best_move, still_running = SharedValue(NO_MOVE), SharedValue(1)
        arguments: List[object] = [*spelling.write(position), best_move, still_running]
        if takes(player.best_strategy, 5):
            arguments.append(limit)
        give_up = time.monotonic() + (PROBE_SECONDS if probing else float("inf"))
        if probing:
            limit = 0.1
        # The bot is told to stop a little before it is stopped.
        end, notice = stop_time(limit), min(0.05, limit / 5)

        def call() -> None:
            player.best_strategy(*arguments)

        def answer() -> Optional[int]:
            waiting = best_move.value == NO_MOVE and time.monotonic() < give_up
            return None if waiting else best_move.value

        if not hasattr(os, "fork"):
            wait = end - notice - time.monotonic()
            timer = threading.Timer(wait, setattr, (still_running, "value", 0))
            timer.start()
            self.stopped = False
            try:
                self.stopped = run_in_place(call, answer, limit)[1]
            except Exception as error:
                return best_move.value, explain(error)
            finally:
                timer.cancel()
            return best_move.value, ""
        # The school's referee also forks for each move, so bots count on their changes being lost.
        child = Child(call, quiet=probing)
        if self.last_child:
            self.last_child.reap()
        self.last_child = child
        if not child.ends_by(end - notice):
            still_running.value = 0
            child.ends_by(end)
        self.stopped = best_move.value != NO_MOVE
        while answer() is None and not child.ends_by(time.monotonic() + POLL):
            pass
        if probing:
            child.ends_by(time.monotonic() + 0.2)  # it may yet fail on this board
        failure = child.stop()
        return best_move.value, failure
