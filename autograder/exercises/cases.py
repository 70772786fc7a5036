"""Inputs and arithmetic that several chapters' exercises share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from autograder.judge.compare import Numbers
from autograder.judge.kinds import Rng


def arrays(*values: object) -> tuple[Numbers, ...]:
    """A case whose arguments are all float arrays."""
    return tuple(np.array(value, dtype=np.float64) for value in values)


def tenths(rng: Rng, *shape: int) -> Numbers:
    """Random non-zero numbers with one decimal place, so that a failing case can be read."""
    return np.array(rng.integers(1, 50, shape) * rng.choice([-1, 1], shape) / 10)


def vector_pair(rng: Rng) -> tuple[Numbers, Numbers]:
    """Two vectors of one dimension, from 2 to 12."""
    dimension = int(rng.integers(2, 13))
    return tenths(rng, dimension), tenths(rng, dimension)


def apart(values: ArrayLike) -> bool:
    """Whether no two in a row are so close that rounding could swap them."""
    return bool((np.diff(np.sort(values)) > 1e-3).all())


def exact_dot(a: Sequence[int], b: Sequence[int]) -> Any:
    """A SymPy integer, over the components that both have."""
    return sp.Integer(sum(x * y for x, y in zip(a, b, strict=False)))


def unit_rows(rows: Numbers) -> Numbers:
    """Each vector along the last axis, at length 1."""
    return np.asarray(rows / np.linalg.norm(rows, axis=-1, keepdims=True))


def best_first(scores: Numbers) -> Any:
    """The indices from the highest score down, with ties in index order."""
    return np.argsort(-scores, kind="stable")


def query_cosines(query: Numbers, documents: Numbers) -> Numbers:
    """The query's cosine with each row."""
    return np.asarray(
        documents @ query / (np.linalg.norm(documents, axis=1) * np.linalg.norm(query))
    )


def small_integers(rng: Rng, count: int, largest: int = 5) -> list[int]:
    """Non-zero whole numbers that are pleasant to work with by hand."""
    return list((rng.integers(1, largest + 1, count) * rng.choice([-1, 1, 1], count)).tolist())


Q, D1, D2, D3 = arrays([1, 2, 3], [2, 1, 4], [3, 3, 3], [-1, 0, 1])

# NumPy broadcasts the middle two pairs without complaint.
DIFFERING_DIMENSIONS = (
    arrays([1, 2, 3], [1, 2]),
    arrays([2], [1, 2, 3]),
    arrays([1, 2, 3], [2]),
    arrays([1, 2], [3, 1, 2]),
)
# Python's `is` takes two equal lengths for the same only up to 256.
EMBEDDING_SIZED = arrays(np.arange(384) % 5 - 1, np.arange(384) % 3 + 1)
ZERO_VECTORS = (arrays([0, 0, 0], Q), arrays(Q, [0, 0, 0]))

MANY_TIES = np.arange(60) * 7 % 3 / 4  # an unstable sort often keeps a few ties in order by luck
LIKE_CROSSED_OUT = np.array([0.9, 0, -1])  # real scores, at the values that mark one as used
