"""Keeps an instance of a course's class for each side of each game."""
import random
import sys
import zlib
from collections import OrderedDict
from typing import Any, List, Optional, Tuple

from .bot import Bot, Write, reply_line
from .channel import Message
from .style import Style, is_black

# A Side is a game's seed, and whether the bot has Black.
Side = Tuple[int, bool]
# Settings are variables of the bot's module and class: each one's owner, name and value.
Settings = List[Tuple[object, str, object]]


class Games(Bot):
    keeps_games = True

    def __init__(self, style: Style) -> None:
        self.style, self.anytime = style, style.anytime
        # The players that moved longest ago come first. Nothing says that a game has ended.
        self.players: "OrderedDict[Side, Any]" = OrderedDict()
        self.most = 1
        self.current: Optional[Side] = None
        self.settings: "dict[Side, Settings]" = {}

    def new_game(self, notice: Message) -> None:
        # Games that have ended may have moved later than one in which the bot must pass.
        self.most = max(self.most, 3 * notice["games"] - 2)
        self.begin((notice["seed"], notice["side"] == "X"), notice)

    def begin(self, side: Side, message: Message) -> None:
        self.settings.pop(side, None)
        self.switch_to(side)
        self.players.pop(side, None)
        while len(self.players) >= self.most:
            self.settings.pop(self.players.popitem(last=False)[0], None)
        seed_generators(side[0])
        self.players[side] = self.style.new_player(side[1], message)

    def answer(self, turns: List[Message], write: Write) -> None:
        for turn in turns:
            side = turn["seed"], is_black(turn)
            if side not in self.players:
                self.begin(side, turn)  # the game began in a process that has since failed
            self.switch_to(side)
            self.players.move_to_end(side)
            seed_generators(zlib.crc32(turn["position"].encode(), side[0]))
            line = reply_line(turn["id"], self.style.move(self.players[side], turn))
            write(line[:-2] + ',"stopped":true}\n' if self.style.stopped else line)

    def switch_to(self, side: Side) -> None:
        """Gives a game back the numbers and texts that it left in the bot's module and class.
        Bots keep their colour there, as their referees play one game at a time."""
        if side == self.current:
            return
        if self.current is not None and self.current in self.players:
            self.settings[self.current] = [
                (owner, name, value)
                for owner in (self.style.module, self.style.bot_class)
                for name, value in getattr(owner, "__dict__", {}).items()
                if type(value) in (bool, int, float, str) and not name.startswith("__")
            ]
        self.current = side
        for owner, name, value in self.settings.pop(side, []):
            setattr(owner, name, value)


def seed_generators(seed: int) -> None:
    """Makes a bot's random choices depend on its game alone, so that the game can be repeated."""
    random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed)
