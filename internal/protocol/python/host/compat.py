"""Puts back names that old bots use, and that Python and numpy have since removed."""
import importlib.util
import math
import sys
import time
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Optional

NUMPY_NAMES = {
    "float": float, "int": int, "bool": bool, "object": object,
    "Inf": math.inf, "Infinity": math.inf, "PINF": math.inf, "NINF": -math.inf, "NaN": math.nan,
}


class NumpyFinder:
    """Adds NUMPY_NAMES once numpy is imported. Importing it here would slow every bot's start."""

    def __init__(self) -> None:
        self.searching = False

    def find_spec(self, name: str, path: object, target: object = None) -> Optional[ModuleSpec]:
        if name != "numpy" or self.searching:
            return None
        self.searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.searching = False
        loader: Any = spec and spec.loader
        if loader:
            load = loader.exec_module

            def load_and_restore(module: ModuleType) -> None:
                load(module)
                for old, value in NUMPY_NAMES.items():
                    vars(module).setdefault(old, value)

            loader.exec_module = load_and_restore
        return spec


def restore_removed_names() -> None:
    # Bots use time.clock to keep to a limit, and limits are in time that passes, not in CPU time.
    vars(time).setdefault("clock", time.perf_counter)
    sys.meta_path.insert(0, NumpyFinder())
