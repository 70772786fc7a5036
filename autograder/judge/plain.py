"""Turn whatever a learner's code returns into plain data, which is all that the judge looks at.

Plain data is None, bool, int, float, str, Ellipsis, a numeric array, a `Formula`, an `Opaque`,
or a list or dict of these. No method of the learner's own can run while it is compared.
"""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any, TypeAlias

import numpy as np

from autograder.judge.formula import MAX_NODES, Formula, FormulaError, from_sympy, walk

Plain: TypeAlias = Any

MAX_ITEMS = 200_000
MAX_ARRAY_ITEMS = 1_000_000
MAX_DEPTH = 8
MAX_TEXT = 20_000
MAX_INTEGER_BITS = 1_000
INEXACT = (float, np.floating, Decimal)
WHOLE = (int, np.integer)


@dataclass(frozen=True)
class Opaque:
    """A value that the checker cannot look into. It equals no right answer."""

    description: str

    def __repr__(self) -> str:
        return f"<{self.description}>"


class Matrix(list[Plain]):
    """The rows of a SymPy matrix, which has two axes even when it stands for a vector."""


class Unordered(list[Plain]):
    """The items of a set, sorted so that equal sets agree."""


class _TooLargeError(Exception):
    pass


def plain(value: object) -> Plain:
    """A plain copy of the value."""
    if type(value) in (float, np.float64):
        return float(value)  # type: ignore[arg-type]
    try:
        return _Copier().copy(value, depth=0)
    except _TooLargeError:
        return Opaque("value too large or too deeply nested to check")


class _Copier:
    def __init__(self) -> None:
        self.items_left = MAX_ITEMS
        self.nodes_left = MAX_NODES

    def copy(self, value: Any, depth: int) -> Plain:
        self.items_left -= 1
        if self.items_left < 0 or depth > MAX_DEPTH:
            raise _TooLargeError
        if value is None or value is ... or isinstance(value, bool):
            return value
        if isinstance(value, np.ndarray):
            return self._array(value, depth)
        if isinstance(value, INEXACT):
            return float(value)
        if isinstance(value, np.bool_):
            return bool(value)
        if isinstance(value, WHOLE):
            if int(value).bit_length() > MAX_INTEGER_BITS:
                raise _TooLargeError
            return int(value)
        if isinstance(value, str):
            return str(value)[:MAX_TEXT]
        if type(value) in (list, tuple):
            return self._items(value, depth)
        if isinstance(value, Fraction):
            return Formula(("Rational", value.numerator, value.denominator), str(value))
        sympy = sys.modules.get("sympy")
        if sympy and isinstance(value, sympy.MatrixBase):
            return Matrix(self._items(value.tolist(), depth))
        if sympy and isinstance(value, sympy.Basic) and not _is_sympy_container(value, sympy):
            return self._expression(value, depth)
        if isinstance(value, Mapping):
            keys = self._items(value.keys(), depth)
            keys = [key if isinstance(key, str | int | float) else repr(key) for key in keys]
            return dict(zip(keys, self._items(value.values(), depth), strict=False))
        if callable(value):
            return Opaque("class" if isinstance(value, type) else "function")
        if isinstance(value, set | frozenset):
            return Unordered(sorted(self._items(value, depth), key=repr))
        if hasattr(value, "__array__") and not isinstance(value, np.generic):
            return self._array(np.asarray(value), depth)
        if isinstance(value, Iterable):
            return self._items(value, depth)
        return Opaque(f"{type(value).__name__} object")

    def _items(self, values: Iterable[object], depth: int) -> list[Plain]:
        return [self.copy(item, depth + 1) for item in islice(values, MAX_ITEMS + 1)]

    def _array(self, array: np.ndarray, depth: int) -> Plain:
        if array.size > MAX_ARRAY_ITEMS or array.ndim > MAX_DEPTH:
            raise _TooLargeError
        if array.ndim == 0 or array.dtype.kind not in "biuf":
            return self.copy(array.tolist(), depth + 1)
        return np.array(array, dtype=np.float64 if array.itemsize > 8 else None, order="C")

    def _expression(self, expression: Any, depth: int) -> Plain:
        if expression.is_Integer:
            return self.copy(int(expression), depth)
        if expression.is_Float or type(expression).__name__ == "NaN":
            return float(expression)
        if type(expression).__name__ in ("BooleanTrue", "BooleanFalse"):
            return bool(expression)
        try:
            formula = from_sympy(expression)
        except (FormulaError, RecursionError, ValueError) as error:
            raise _TooLargeError from error
        self.nodes_left -= sum(1 for _ in walk(formula.tree))
        if self.nodes_left < 0:
            raise _TooLargeError
        return formula


def _is_sympy_container(value: object, sympy: Any) -> bool:
    return isinstance(value, sympy.Tuple | sympy.FiniteSet | sympy.NDimArray)
