"""Keep an edited function from taking all the memory or time there is."""

import ast
import builtins
import math
import types
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from autograder.judge.plain import MAX_ARRAY_ITEMS

MAX_ITEMS = 20_000  # in a list that the code builds; or bits, in a whole number
GROWING = (list, int, np.ndarray)
MAX_NESTING = 6


def guarded(value: object) -> object:
    """The value; or if it is one of NumPy's that an edit could misuse, a careful copy."""
    return _stand_ins().get(id(value), value)


@cache
def guarded_builtins() -> dict[str, Any]:
    """For a function that does its own importing."""
    return vars(builtins) | {"__import__": lambda *a, **k: guarded(builtins.__import__(*a, **k))}


@cache
def _stand_ins() -> dict[int, object]:
    found: dict[int, object] = {
        id(f): _never_huge(f) for f in (np.zeros, np.ones, np.full, np.empty)
    }
    found |= {id(f): _finite_only(f) for f in (np.linalg.svd, np.linalg.pinv, np.linalg.lstsq)}
    for module in (np.linalg, np):
        found[id(module)] = copy = types.ModuleType(module.__name__)
        vars(copy).update({name: found.get(id(x), x) for name, x in vars(module).items()})
    return found


def _never_huge(make: Callable[..., Any]) -> Callable[..., Any]:
    """An edit can put a whole array where a size belongs."""

    def made(shape: Any, *rest: Any, **settings: Any) -> Any:
        if math.prod(np.ravel(shape).tolist()) > MAX_ARRAY_ITEMS:
            raise MemoryError
        return make(shape, *rest, **settings)

    return made


def _finite_only(decompose: Callable[..., Any]) -> Callable[..., Any]:
    """An edit can make an infinity, from which LAPACK may never return, even if interrupted."""

    def decomposed(a: Any, *rest: Any, **settings: Any) -> Any:
        if not np.isfinite(a).all():
            raise np.linalg.LinAlgError("SVD did not converge")
        return decompose(a, *rest, **settings)

    return decomposed


def runs_away(value: object, depth: int = 0) -> bool:
    """An edit can double a value on every pass, or put a list inside itself.

    NumPy takes all the memory there is to make an array of such a list.
    """
    if type(value) is list:
        if depth > MAX_NESTING or len(value) > MAX_ITEMS:
            return True
        return any(runs_away(item, depth + 1) for item in value if type(item) is list)
    if type(value) is np.ndarray:
        return value.size > MAX_ARRAY_ITEMS
    return type(value) is int and value.bit_length() > MAX_ITEMS


def stored(node: ast.AST) -> tuple[str, list[ast.expr]] | None:
    """The variable that a node may add items to in place, and what it adds."""
    match node:
        case ast.Call(ast.Attribute(ast.Name(holder), "append" | "insert" | "extend"), items):
            return holder, items
        case ast.Assign([ast.Subscript(ast.Name(holder))], item):
            return holder, [item]
        case ast.AugAssign(ast.Name(holder), _, ast.List() | ast.ListComp() as item):
            return holder, [item]
    return None


def stores_itself(node: ast.AST) -> bool:
    """NumPy could meet such a list before the next step is counted."""
    holder, items = stored(node) or ("", [])
    found = list(items)
    for item in found:  # grows as lists are opened
        found += [item.elt] if isinstance(item, ast.ListComp) else getattr(item, "elts", [])
    return any(isinstance(item, ast.Name) and item.id == holder for item in found)
