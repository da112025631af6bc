"""Runs first, and imports the host's other modules from the texts that the worker has sent."""
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

PACKAGE = "_outflank"


class Importer:
    """Finds and loads the modules of PACKAGE."""

    def __init__(self, sources: "dict[str, str]") -> None:
        self.sources = sources

    def find_spec(self, name: str, path: object, target: object = None) -> "ModuleSpec | None":
        if name.partition(".")[0] != PACKAGE:
            return None
        return ModuleSpec(name, self, is_package=name == PACKAGE)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        file = (module.__name__.partition(".")[2] or "__init__") + ".py"
        exec(compile(self.sources[file], "<outflank>/" + file, "exec"), vars(module))


def boot(sources: "dict[str, str]") -> None:
    if sys.version_info[:2] < (3, 8):
        sys.exit(sys.executable + " is older than Python 3.8; name a later one with interpreter")
    # The working directory may have files with the names of the standard library's modules.
    sys.path[:] = [folder for folder in sys.path if folder]
    sys.meta_path.insert(0, Importer(sources))
    __import__(PACKAGE + ".main").main.main()
