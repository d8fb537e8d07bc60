"""Catching functions that depend on more than their arguments.

A table stands for a function only if the function is pure. Three checks overlap: what its code
names, whether anything that it can reach has changed, and whether repeated calls agree.
"""

import dis
import functools
import random
import sys
from collections import deque
from collections.abc import Callable, Iterator
from types import BuiltinMethodType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from proofcheck.errors import InputError
from proofcheck.exact import is_exact
from proofcheck.model.user_code import is_user_file, place_of

_IMPURE_MODULES = frozenset({"random", "secrets", "time", "datetime", "uuid", "os", "posix", "nt", "sys"})
_IMPURE_BUILTINS = frozenset({"open", "input", "globals", "eval", "exec", "id", "__import__"})
_ATOMS = (type(None), bool, int, float, str, bytes, range)
_FIX = (
    "It must depend on its arguments alone: keep what it needs in the memory, and cache with functools.cache."
)


class Audit:
    """Watches one function from before its first call."""

    def __init__(self, function: Callable[..., Any], role: str) -> None:
        self._function, self._role = function, role
        self._before = self._snapshot()

    def confirm_unchanged(self) -> None:
        after = self._snapshot()
        for name, before in self._before.items():
            if after.get(name) != before:
                raise self.impure(f"`{name[1]}` changed while it ran")

    def impure(self, cause: str, place: str = "") -> InputError:
        return InputError(
            f"{place or place_of(self._function)}: {self._role} keeps outside state: {cause}.\n{_FIX}"
        )

    def _snapshot(self) -> dict[tuple[int, str], Any]:
        seen: dict[int, Any] = {}
        pending: list[FunctionType] = []

        def picture(value: Any, name: str) -> Any:
            if isinstance(value, _ATOMS) or is_exact(value):
                return repr(value) if isinstance(value, float) else value
            if id(value) in seen:
                return id(value)
            seen[id(value)] = value
            if _is_impure(value):
                raise self.impure(f"it uses `{name}`, whose answers change from call to call")
            if isinstance(value, FunctionType) and is_user_file(value.__code__.co_filename):
                pending.append(value)
            return [picture(part, name) for part in _contents(value)]

        pictures = {(0, "its object"): picture(self._function, "its object")}
        while pending:
            function = pending.pop()
            for name, value in self._outside_names(function):
                pictures[id(function), name] = picture(value, name)
        return pictures

    def _outside_names(self, function: FunctionType) -> Iterator[tuple[str, Any]]:
        code = function.__code__
        for inner, instruction in _instructions(code):
            name, operation = instruction.argval, instruction.opname
            line = instruction.positions.lineno if instruction.positions else inner.co_firstlineno
            place = f"{place_of(function).rpartition(':')[0]}:{line}"
            if operation == "STORE_GLOBAL" or (
                operation == "STORE_DEREF" and name in code.co_freevars and name in inner.co_freevars
            ):
                raise self.impure(f"it assigns to `{name}`", place)
            if operation == "IMPORT_NAME" and name.partition(".")[0] in _IMPURE_MODULES:
                raise self.impure(f"it imports {name}", place)
            if operation == "LOAD_GLOBAL" and name in function.__globals__:
                yield name, function.__globals__[name]
            elif operation == "LOAD_GLOBAL" and name in _IMPURE_BUILTINS:
                raise self.impure(f"it calls {name}()", place)
            elif operation in ("LOAD_ATTR", "LOAD_METHOD") and name == "random":
                raise self.impure("it draws random numbers; return the distribution instead", place)
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            try:
                yield name, cell.cell_contents
            except ValueError:  # A name that the enclosing function never assigned.
                continue
        yield "a default argument", [function.__defaults__, function.__kwdefaults__]
        yield "a function attribute", vars(function)


def _instructions(code: CodeType) -> Iterator[tuple[CodeType, dis.Instruction]]:
    for instruction in dis.get_instructions(code):
        yield code, instruction
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _module_of(value: Any) -> str:
    return value.__name__ if isinstance(value, ModuleType) else str(getattr(value, "__module__", ""))


def _is_impure(value: Any) -> bool:
    module = _module_of(value)
    return (
        isinstance(value, Iterator | random.Random) or module in _IMPURE_MODULES or "numpy.random" in module
    )


def _is_users(value: Any) -> bool:
    module = value if isinstance(value, ModuleType) else sys.modules.get(_module_of(value))
    filename = getattr(module, "__file__", None)
    return is_user_file(filename) if filename else _module_of(value) not in sys.builtin_module_names


def _contents(value: Any) -> list[Any]:
    """What a value holds that could change, or that leads to more of the author's code."""
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, list | tuple | set | frozenset | deque | bytearray):
        return list(value)
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, MethodType):
        return [value.__self__, value.__func__]
    if isinstance(value, BuiltinMethodType):
        return [value.__self__]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, ModuleType | type):
        if not _is_users(value):
            return []
        # A module's imports count only where one of its functions names them.
        held = [item for name, item in vars(value).items() if not name.startswith("_") or name == "__call__"]
        held = [item for item in held if not isinstance(item, ModuleType)]
        return [*held, *getattr(value, "__bases__", ())]
    if hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    if isinstance(value, FunctionType):
        return []
    if hasattr(value, "tobytes"):
        return [value.tobytes()]
    if type(value).__name__ == "SimpleNamespace" or _is_users(type(value)):
        slots = [getattr(value, name, None) for name in getattr(type(value), "__slots__", ())]
        return [type(value), getattr(value, "__dict__", None), *slots]
    return []
