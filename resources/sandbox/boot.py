"""Installs the harness at build time, and hides it and Pyodide when a worker starts."""

import builtins
import gc
import importlib
import io
import json
import random
import sys
import warnings
from types import ModuleType

# Any other module is compiled from source in every case that imports it.
PRELOADED = (
    "_ast_unparse _pylong array bisect cmath collections copy dataclasses datetime decimal enum fractions "
    "functools heapq itertools math numbers operator re statistics string textwrap typing unicodedata"
)
BRIDGES = ("js", "pyodide_js", "pyodide", "_pyodide", "_pyodide_core", "ctypes", "_ctypes")
WARM_UP_PROGRAMS = (
    "def fn(x): return x",
    "from typing import List\ndef fn(x): return x\nif __name__ == '__main__': assert fn([1]) == [1]",
)

harness_modules: dict[str, ModuleType] = {}
# Freeing Pyodide's objects would call out to JavaScript.
kept_alive: list[object] = []


def install(sources: str) -> None:
    """Runs the harness's modules, given in import order, on builtins that no candidate can patch."""
    for name in PRELOADED.split():
        importlib.import_module(name)
    own_builtins = dict(vars(builtins))
    for name, source in json.loads(sources).items():
        module = sys.modules[name] = harness_modules[name] = ModuleType(name)
        vars(module)["__builtins__"] = own_builtins
        exec(compile(source, f"<{name}>", "exec"), vars(module))
    for name in harness_modules:
        del sys.modules[name]
    warm_up(harness_modules["harness"])
    gc.collect()
    gc.freeze()


def warm_up(harness: ModuleType) -> None:
    """Python specialises code as it runs, and each restore would undo that. So the snapshot holds it done."""
    for code in WARM_UP_PROGRAMS * 20:
        for scoring in ("standard", "reference"):
            harness.load(json.dumps({"code": code, "scoring": scoring, "trace": False, "stopped": {}}))
            harness.run("[1, 2, 3]")
    del sys.modules[harness.MODULE_NAME]


def unpack(wheel: str) -> str:
    return json.dumps(harness_modules["packages"].unpack(wheel))


def seal() -> str:
    """Returns the addresses through which the guest drives the harness."""
    kept_alive.extend((dict(sys.modules), sys.meta_path[:], sys.stdout, sys.stderr))
    for name in list(sys.modules):
        if name.partition(".")[0] in BRIDGES:
            del sys.modules[name]
    sys.modules.update(dict.fromkeys(BRIDGES))  # pyright: ignore[reportArgumentType, reportCallIssue]
    sys.modules["__main__"] = ModuleType("__main__")
    sys.meta_path[:] = [finder for finder in sys.meta_path if "pyodide" not in finder.__module__]

    # Unbuffered, so that a case that is stopped keeps what it printed.
    sys.stdout = sys.stderr = io.TextIOWrapper(
        io.FileIO(1, "w", closefd=False), "utf-8", "backslashreplace", write_through=True
    )
    warnings.simplefilter("ignore")
    random.seed(0)
    gc.freeze()

    harness = harness_modules["harness"]
    functions = {"prepare": harness_modules["packages"].prepare, "load": harness.load, "run": harness.run}
    addresses = {name: id(function) for name, function in functions.items()}
    return json.dumps({**addresses, "statement": harness.statement.buffer_info()[0]})
