"""Loads the bot, and answers the worker until its input ends."""
import argparse
import os
import sys
from typing import List

from .bot import Bot
from .channel import Channel
from .compat import restore_removed_names
from .errors import Unfit, explain
from .find import find_bot
from .load import load


def main() -> None:
    parser = argparse.ArgumentParser()
    for option in "--file", "--module", "--name", "--style":
        parser.add_argument(option, default="")
    parser.add_argument("--path", action="append")
    options, channel, host = parser.parse_args(), Channel(), os.getpid()
    try:
        bot = start(options.file, options.module, options.path, options.name, options.style)
        channel.send({"ready": True, "keeps_games": bot.keeps_games, "anytime": bot.anytime})
        serve(bot, channel)
    except BaseException as error:
        if os.getpid() != host:
            raise  # a child that the bot has forked is exiting
        missing = isinstance(error, (FileNotFoundError, ModuleNotFoundError))
        channel.send({"error": explain(error), "missing": missing})
        os._exit(1)  # without waiting for the bot's threads


def start(file: str, module_name: str, path: List[str], name: str, style: str) -> Bot:
    restore_removed_names()
    module, stop = load(file, module_name, path)
    try:
        bot = find_bot(module, name, style)
    except Unfit:
        if stop:
            raise stop from None
        raise
    if stop:
        print(f"{file} raised {stop!r} as it was imported, and plays all the same", file=sys.stderr)
    return bot


def serve(bot: Bot, channel: Channel) -> None:
    read, answer, write = channel.read, bot.answer, channel.write
    while messages := read():
        if "id" in messages[0]:
            answer(messages, write)
        else:
            bot.new_game(messages[0])
            channel.send({"ready": True})
