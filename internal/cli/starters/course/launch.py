"""Builds and starts an entry in Python or C++. The contest adds this file to every entry."""

import glob
import json
import os
import sys
import traceback


def build() -> None:
    """Compile the entry's C++ files, unless it is a Python bot."""
    sources = sorted(glob.glob("**/*.cpp", recursive=True))
    if sources and os.path.exists("bot.py"):
        sys.exit("The entry has both bot.py and C++ files. Hand in only the bot that should play.")
    if sources:
        os.execvp("g++", ["g++", "-O2", "-o", "bot", *sources])
    own = [name for name in glob.glob("*.py") if name != os.path.basename(__file__)]
    if len(own) == 1:
        os.replace(own[0], "bot.py")
    elif "bot.py" not in own:
        sys.exit("The entry has neither bot.py nor a .cpp file. Name a Python bot bot.py.")


def play() -> None:
    """Start the compiled program, or answer each turn with move() of bot.py."""
    if not os.path.exists("bot.py"):
        os.execv("bot", ["./bot"])
    # What the bot prints or reads must not mix with turns and replies.
    turns, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    import bot

    if not hasattr(bot, "move"):
        sys.exit("bot.py needs a function move(turn)")
    for line in turns:
        turn = json.loads(line)
        number, answer = turn["id"], bot.move(turn)
        reply = answer if isinstance(answer, dict) else {"move": answer}
        if not isinstance(reply.get("move"), str):
            sys.exit(f"move() returned {answer!r}; return one of the legal squares, such as 'd3'")
        print(json.dumps({**reply, "id": number}, default=float), file=replies, flush=True)


if __name__ == "__main__":
    if sys.argv[1:] == ["build"]:
        build()
    else:
        try:
            play()
        except Exception as error:
            # The first two frames are this file's, and would only puzzle the bot's author.
            frames = error.__traceback__
            for _ in range(2):
                frames = frames.tb_next if frames else None
            traceback.print_exception(type(error), error, frames)
            sys.exit(1)
