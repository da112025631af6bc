"""Says what went wrong in the bot."""
import os
import sys
import traceback


class Unfit(Exception):
    """The bot does not keep to its interface. The text is for its author."""


def print_traceback(error: BaseException) -> None:
    """Prints a traceback without the host's own frames."""
    report = traceback.TracebackException.from_exception(error)
    hidden = ("<outflank>", "<frozen importlib")
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(hidden)]
    os.write(2, "".join(report.format()).encode(errors="backslashreplace"))


def explain(error: BaseException) -> str:
    """Prints the error's traceback, and returns one line that follows the bot's name."""
    if isinstance(error, Unfit):
        return str(error)
    print_traceback(error)
    said = " ".join(str(error).split())[:200]
    cause = "raised " + type(error).__name__ + (": " + said if said else "")
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith("<")]
    if own and not isinstance(error, SyntaxError):
        cause += f" ({os.path.basename(own[-1].filename)}, line {own[-1].lineno})"
    if isinstance(error, ModuleNotFoundError) and error.name:
        cause += advice_for_module(error.name.partition(".")[0])
    return cause


def advice_for_module(name: str) -> str:
    if "OUTFLANK_SANDBOXED" in os.environ:
        return f"; its sandbox has only its own files and the packages of {sys.executable}"
    install = f'install it with "{sys.executable} -m pip install {name}", or set interpreter'
    if name in ("numpy", "numba", "scipy", "torch", "tensorflow", "keras", "tqdm"):
        return "; " + install
    return "; if it is the bot's own, set dir to the folder that has it; if not, " + install
