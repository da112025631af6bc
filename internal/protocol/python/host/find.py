"""Finds the bot in its module."""
import inspect
from types import ModuleType
from typing import Any, List, Optional, Tuple, Type

from .alphazero import AlphaZero
from .bot import Bot, takes
from .errors import Unfit
from .functions import Move, MoveMany, find_functions
from .games import Games
from .style import Style
from .styles import Ctu, McGill, Sustech
from .tjhsst import Tjhsst
from .zhejiang import Zhejiang

STYLES: List[Type[Style]] = [Tjhsst, Sustech, McGill, Zhejiang, Ctu, AlphaZero]


def find_bot(module: ModuleType, name: str, style: str) -> Bot:
    """Takes the name after the file's colon and the config's style, either of which may be ""."""
    styles = [known for known in STYLES if style in ("", known.name)]
    if name:
        return named_bot(module, name, styles)
    functions = None if style else find_functions(module)
    if functions:
        return functions
    found, bot_class = find_class(module, styles)
    return Games(found(module, bot_class))


def named_bot(module: ModuleType, name: str, styles: List[Type[Style]]) -> Bot:
    target: Any = module
    for part in name.split("."):
        if not hasattr(target, part):
            classes = ", ".join(sorted(c.__name__ for c in own_classes(module))) or "none"
            raise Unfit(f"has nothing named {name}; its classes are: {classes}")
        target = getattr(target, part)
    any_style = len(styles) > 1
    for style in styles:
        if style.fits(target, stated=not any_style):
            return Games(style(module, target))
    bot: Optional[Bot] = None
    if any_style and inspect.isclass(target):
        bot = find_functions(target()) if takes(target, 0) else None
    elif any_style:
        bot = find_functions(target)
        if not bot and callable(target) and takes(target, 1):
            bot = MoveMany(target) if name.endswith("move_many") else Move(target)
    if not bot:
        raise Unfit(f"cannot play with {name}, which is not {expected(styles)}")
    return bot


def own_classes(module: ModuleType) -> List[type]:
    return [c for c in classes_of(module) if c.__module__ == module.__name__]


def classes_of(module: ModuleType) -> List[type]:
    return list({id(c): c for c in vars(module).values() if inspect.isclass(c)}.values())


def find_class(module: ModuleType, styles: List[Type[Style]]) -> Tuple[Type[Style], type]:
    """Prefers the file's own classes to those that it imports, and then a family's usual name."""
    for classes in own_classes(module), classes_of(module):
        found = [(s, c) for c in classes for s in styles if s.fits(c, stated=False)]
        found = [(s, c) for s, c in found if c.__name__ == s.usual_class] or [
            (s, c) for s, c in found
            if "Human" not in c.__name__ and not any(c in other.__mro__[1:] for _, other in found)
        ]
        if len(found) == 1:
            return found[0]
        names = sorted({c.__name__ for _, c in found})
        if len(names) == 1:
            raise Unfit(f"fits the styles {', '.join(s.name for s, _ in found)}; set style")
        if names:
            raise Unfit(f"has several players, {', '.join(names)}; name one after the file, "
                        f"as in {module.__name__.rpartition('.')[2]}.py:{names[0]}")
    raise Unfit(f"has nothing to play with; it needs {expected(styles)}")


def expected(styles: List[Type[Style]]) -> str:
    if len(styles) == 1:
        return f"a class of the style {styles[0].name}, with {styles[0].interface}"
    methods = ", ".join(style.method for style in styles)
    return f"a function move(turn) or move_many(turns), or a course's class with one of {methods}"
