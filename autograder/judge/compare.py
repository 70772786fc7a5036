"""Compare and print plain data."""

import math
import reprlib
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from autograder.judge.formula import Formula
from autograder.judge.observe import Outcome
from autograder.judge.plain import Matrix, Opaque, Plain, Unordered

Numbers: TypeAlias = NDArray[np.float64]

MAX_SHOWN = 400


def as_numbers(value: Plain) -> Numbers | None:
    """The value as a float array, or None unless it is a number or a rectangle of numbers."""
    if isinstance(value, Formula):
        value = value.number
    if isinstance(value, list) and not all(isinstance(item, int | float) for item in value):
        rows = [as_numbers(item) for item in value]
        if any(row is None or row.shape != getattr(rows[0], "shape", None) for row in rows):
            return None
        return np.array(rows, dtype=np.float64)
    if isinstance(value, int | float | list | np.ndarray):
        return np.asarray(value, dtype=np.float64)
    return None


def same(actual: Plain, expected: Plain, tolerance: float) -> bool:
    """Whether they are equal, whatever the containers and number types. NaN equals NaN."""
    if type(expected) is float and type(actual) is float and math.isfinite(expected):
        return abs(actual - expected) <= tolerance * max(1.0, abs(expected))
    if isinstance(expected, dict):
        return (
            isinstance(actual, dict)
            and actual.keys() == expected.keys()
            and all(same(actual[key], value, tolerance) for key, value in expected.items())
        )
    if is_record(expected):
        return (
            isinstance(actual, list | np.ndarray)
            and len(actual) == len(expected)
            and all(same(x, y, tolerance) for x, y in zip(actual, expected, strict=True))
        )
    wanted = as_numbers(expected)
    if wanted is None:
        return (
            type(actual) is type(expected) and isinstance(actual, str | None) and actual == expected
        )
    given = as_numbers(actual)
    if given is None:
        return False
    if isinstance(actual, Matrix) and wanted.ndim < 2 and 1 in given.shape:
        given = given.reshape(wanted.shape) if given.size == wanted.size else given
    if given.shape != wanted.shape:
        return given.size == wanted.size == 0
    if (given == wanted).all():
        return True
    if is_whole(expected):
        tolerance = 1e-12
    with np.errstate(invalid="ignore"):
        near = np.abs(given - wanted) <= tolerance * np.maximum(1.0, np.abs(wanted))
    near &= np.isfinite(wanted)
    return bool(near.all() or (near | (given == wanted) | np.isnan(given) & np.isnan(wanted)).all())


def same_outcome(actual: Outcome, expected: Outcome, tolerance: float) -> bool:
    """Whether both raised the same kind of exception, or both returned the same value."""
    if actual.failure or expected.failure:
        return getattr(actual.failure, "kind", None) == getattr(expected.failure, "kind", None)
    return same(actual.value, expected.value, tolerance)


def is_record(value: Plain) -> bool:
    """Whether it is a list to compare item by item, such as ids, or (indices, scores)."""
    return isinstance(value, list) and not all(isinstance(item, int | float) for item in value)


def is_whole(value: Plain) -> bool:
    """Whether it holds integers alone, such as indices, which must match exactly."""
    if isinstance(value, list):
        return all(isinstance(item, int) for item in value)
    return isinstance(value, int) or (isinstance(value, np.ndarray) and value.dtype.kind in "biu")


def floats_for_integers(actual: Plain, wanted: Plain) -> bool:
    """Whether a result that has the wanted values holds a float where they have an integer."""
    if not is_whole(wanted):
        is_nested = isinstance(wanted, list) and isinstance(actual, list | np.ndarray)
        return is_nested and any(map(floats_for_integers, actual, wanted))
    if isinstance(actual, list):
        return any(floats_for_integers(item, 0) for item in actual)
    return np.size(actual) > 0 and np.asarray(actual).dtype.kind == "f"


class _Printer(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxdict = 12
        self.maxstring = 60
        self.maxother = MAX_SHOWN

    def repr_float(self, number: float, level: int) -> str:
        return f"{number:.7g}".replace("nan", "NaN")

    def repr_Unordered(self, items: Unordered, level: int) -> str:  # noqa: N802
        return f"{{{self.repr_list(items, level)[1:-1]}}}" if items else "set()"

    def repr_Matrix(self, rows: Matrix, level: int) -> str:  # noqa: N802
        return self.repr_list(rows, level)

    def repr_dict(self, mapping: dict[Plain, Plain], level: int) -> str:
        # reprlib sorts the keys, which would hide an order that matters.
        pairs = [f"{self.repr(key)}: {self.repr(value)}" for key, value in mapping.items()]
        if len(pairs) > self.maxdict:
            pairs[self.maxdict :] = ["..."]
        return "{" + ", ".join(pairs) + "}"

    def repr_ndarray(self, array: np.ndarray, level: int) -> str:
        corner = array[(slice(self.maxlist + 1),) * array.ndim]
        text = self.repr1(corner.tolist(), level)
        notes = [] if array.dtype in (np.float64, np.int64, np.bool_) else [str(array.dtype)]
        if corner.size < array.size or len(text) > MAX_SHOWN:
            notes.append(f"shape {array.shape}")
        return _cut(text) + (f" ({', '.join(notes)})" if notes else "")


def _cut(text: str, limit: int = MAX_SHOWN) -> str:
    return text if len(text) <= limit else text[:limit] + "..."


def show(value: Plain) -> str:
    """The value in one short line."""
    return _cut(_Printer().repr(value), 2 * MAX_SHOWN)


def show_outcome(outcome: Outcome) -> str:
    """What a call did, in one short line."""
    return f"raises {outcome.failure}" if outcome.failure else show(outcome.value)


def listed(words: list[str]) -> str:
    """The words as in a sentence: "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def in_words(value: Plain) -> str:
    """What sort of thing the value is: "a number", "an array of shape (2, 3)"."""
    numbers = as_numbers(value)
    if isinstance(value, bool) or value is None:
        return f"`{value}`"
    if numbers is not None and numbers.ndim == 0:
        return "a single number"
    if numbers is not None and numbers.ndim == 1:
        return f"a sequence of {_counted(len(numbers), 'number')}"
    if numbers is not None:
        return f"an array of shape {numbers.shape}"
    if isinstance(value, list):
        return f"a sequence of {_counted(len(value), 'item')}"
    if isinstance(value, Opaque):
        return f"{'an' if value.description[:1].lower() in 'aeiou' else 'a'} {value.description}"
    return {str: "a string", dict: "a dict", Formula: "a formula"}.get(type(value), "`...`")
