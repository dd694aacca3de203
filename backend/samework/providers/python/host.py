"""The process that holds a user's function. It reads requests and writes results, one line of JSON each.

It is run as a script and imports nothing of Samework, so it starts at once.
"""

import hashlib
import inspect
import json
import os
import re
import sys
import sysconfig
import traceback
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cache
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, SimpleNamespace
from typing import Any

_INSTALLED = (sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib"), __file__)


def main(path: Path, name: str, search_path: list[str]) -> None:
    # The function's own reading and printing must not get into the exchange.
    requests, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.argv[:], sys.path[:] = [str(path)], search_path
    try:
        function = _load(path, name)
        print(json.dumps({"version": _version(path)}), file=results)
    except BaseException as error:
        print(_failure(error, path), file=results)
        return
    for line in requests:
        print(_result(function, json.loads(line), path), file=results)


def _load(path: Path, name: str) -> Callable[[Any], Any]:
    """As a module of its package, if it is in one."""
    os.chdir(path.parent)
    root = next((folder for folder in path.parents if not (folder / "__init__.py").exists()), path.parent)
    sys.path.insert(0, str(root))
    spec = spec_from_file_location(".".join(path.relative_to(root).with_suffix("").parts), path)
    assert spec, "Its name ends in .py."
    module = module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)
    _compile_own_code_afresh()
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    if not callable(function := getattr(module, name, None)):
        raise LookupError(f"it has no function “{name}”")
    return function  # type: ignore[no-any-return]


def _compile_own_code_afresh() -> None:
    """Cached bytecode outlives an edit that keeps a file's size and its time to the second."""
    cached = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        file = loader.path
        return loader.source_to_code(loader.get_data(file), file) if _is_own(file) else cached(loader, name)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


def _is_own(file: str) -> bool:
    return not (file.startswith(_INSTALLED) or {"site-packages", "dist-packages"} & {*Path(file).parts})


def _version(path: Path) -> str:
    """A hash of the user's code: the modules that are loaded, and those beside them that they name."""
    loaded = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    waiting = [path, *(Path(file) for file in loaded if isinstance(file, str) and _is_own(file))]
    hashes: dict[Path, str] = {}
    while waiting:
        if (file := waiting.pop()) not in hashes and file.is_file():
            hashes[file] = hashlib.sha256(code := file.read_bytes()).hexdigest()
            imports = b" ".join(re.findall(rb"(?m)^[ \t]+(?:from|import) .*", code)).decode(errors="replace")
            waiting += [file.with_name(f"{word}.py") for word in set(re.findall(r"\w{1,100}", imports))]
    return hashlib.sha256("".join(sorted(hashes.values())).encode()).hexdigest()[:32]


def _result(function: Callable[[Any], Any], slots: dict[str, Any], path: Path) -> str:
    try:
        value = function(SimpleNamespace(**slots["attributes"] | slots))
        if inspect.iscoroutine(value):
            value = _event_loop().run_until_complete(value)
    except BaseException as error:
        return _failure(error, path)
    try:
        if value is None:
            raise TypeError("None")
        return json.dumps({"value": value}, allow_nan=False, default=_plain)
    except Exception as error:
        return json.dumps({"error": f"what it returned is not a finite number, a text or a mapping ({error})"})


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Decimal):
        return float(value)
    if hasattr(value, "tolist"):  # NumPy's and PyTorch's numbers.
        return value.tolist()
    raise TypeError(type(value).__name__)


@cache
def _event_loop() -> Any:
    import asyncio

    return asyncio.new_event_loop()


def _failure(error: BaseException, path: Path) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    said = traceback.format_exception_only(error)
    what = str(error) if type(error) is LookupError and not lines else next(s for s in said if not s.startswith(" "))
    what = what if not isinstance(error, SyntaxError) else f"SyntaxError: {error}"
    return json.dumps({"error": f"{what.strip()[:300]}{f', at line {lines[-1]}' if lines else ''}"})


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], json.loads(sys.argv[3]))
