"""The numbers that a right answer passes through, by which an edit is seen to make headway."""

import ast
from collections.abc import Iterable
from typing import Any

import numpy as np

from autograder.judge.observe import Arguments
from autograder.judge.reading.edit import slots
from autograder.judge.reading.twin import Twin, ours

MAX_NUMBERS = 2_000  # in an array
MAX_ITEMS, MAX_DEPTH = 40, 2  # of a list
ROUND = 100  # a multiple of one part in this is too easily reached by chance


def particular(value: Any, depth: int = 0) -> frozenset[float]:
    """The sizes of the numbers in a value, less the round ones, to about seven digits."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, float):
        return frozenset() if _is_round(value) else frozenset([float(np.float32(abs(value)))])
    if isinstance(value, list | tuple) and depth < MAX_DEPTH:
        return frozenset().union(*(particular(item, depth + 1) for item in value[:MAX_ITEMS]))
    if type(value) is not np.ndarray or value.dtype.kind != "f" or value.size > MAX_NUMBERS:
        return frozenset()
    return frozenset(np.abs(value[~_is_round(value)]).astype(np.float32).tolist())


def _is_round(value: Any) -> Any:
    return abs((value * ROUND + 0.5) % 1 - 0.5) < 1e-9


def landmarks(reference: object, arguments: Arguments, others: Iterable[Any]) -> frozenset[float]:
    """From every step of the reference on this case, and from `others` that are right too."""
    found: set[float] = set()

    def note(value: object) -> object:
        found.update(particular(value))
        return value

    with np.errstate(all="ignore"):
        if twin := Twin.of_reference(reference):
            for function in twin.functions:
                for slot, node in list(slots(function)):
                    if isinstance(node, ast.BinOp | ast.Call):
                        slot.swap(ours("note", node, at=node))
            twin.run(twin.build(twin.functions, note=note), arguments)
        given = frozenset().union(*map(particular, arguments))
        return frozenset(found).union(*map(particular, others)) - given
