"""Imports the bot's file."""
import importlib
import importlib.util
import os
import sys
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import List, Optional, Tuple

from .errors import Unfit


def load(file: str, name: str, path: List[str]) -> Tuple[ModuleType, Optional[BaseException]]:
    """Imports a file as the module of that name. The first folder of path is searched before the
    installed packages, and the others after them.

    Many bots end with a script that plays a game. If that exits or asks for input, the module is
    returned as far as it got, with the exception."""
    first, *others = (os.path.abspath(folder) for folder in path)
    sys.path[:] = [first, *sys.path, *others]
    sys.argv = [file]
    package = name.rpartition(".")[0]
    if package:
        importlib.import_module(package)
        if name in sys.modules:
            return sys.modules[name], None  # the package imports it, and twice may be once too many
    elif name in sys.modules:
        name += "_bot"  # such as random.py
    if not os.path.isfile(file):
        raise Unfit(f"has no file {file} in {os.getcwd()}; check that its wrapper shows it {{dir}}")
    loader = SourceFileLoader(name, os.path.abspath(file))
    spec = importlib.util.spec_from_file_location(name, loader.path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        # Compiling the source leaves no room for a stale __pycache__.
        exec(compile(loader.get_data(loader.path), loader.path, "exec"), vars(module))
    except (SystemExit, EOFError) as stop:
        return module, stop
    return module, None
