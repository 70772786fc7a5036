"""Run a made-up notebook in the warm process, so that no child pays for a first time.

Libraries import parts of themselves lazily, and Python rewrites code as it grows hot. In a child,
either would mean copying pages of memory, which costs more than the answers do.
"""

import contextlib
import mmap
import os
import sys

import numpy as np

from autograder.sandbox.channel import LAYOUT, Channel
from autograder.sandbox.child import Pass
from autograder.sandbox.job import Cases, Code, Job

ROUNDS = 8
CELLS = """
import base64, io, sys, zipfile

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from autograder import check
#
x, y = sp.symbols("x y")
square = (x - {n} * y) ** 2 * (x**2 + y**2) - (x * y + 1) ** 2
value = [square, sp.expand(square), sp.Rational({n}, 7) / sp.sqrt({n} * 2), "a"]
print(np.array([1, {n}]) @ np.arange(2), np.random.default_rng(0).normal(size=2))
#
check("value", value).score
#
def function(a: NDArray[np.float64], k: int):
    '''A docstring.'''
    if len(a) != k and not a.any():
        raise ValueError("refused")
    cosine = np.clip(np.dot(a, a) / np.linalg.norm(a) / np.sqrt(np.sum(np.abs(a))), 0, 1)
    return np.argsort(-a, kind="stable")[:k] if k % 2 else float(np.degrees(np.arccos(cosine)))
#
check("function", function).score
"""


def rehearse() -> None:
    """It leaves only caches behind, and the stand-in for the checker, which each child renews."""
    cases = Cases.of([(np.arange(k, dtype=float), k + 1) for k in range(1, 9)])
    kept = sys.modules["__main__"], list(sys.path)
    with (
        open(os.devnull, "wb") as nowhere,  # noqa: PTH123
        contextlib.redirect_stdout(sys.stdout),
        contextlib.redirect_stderr(sys.stderr),
    ):
        for n in range(2, 2 + ROUNDS):
            cells = [Code(source) for source in CELLS.format(n=n).split("\n#\n")]
            channel = Channel(nowhere.fileno(), mmap.mmap(-1, LAYOUT.size), seconds=0)  # no limit
            Pass(Job(cells, {"value": None, "function": cases}, 0), channel).run()
    sys.modules["__main__"], sys.path[:] = kept

    import sympy as sp

    vector = sp.Matrix([sp.Symbol("x", real=True), 2, sp.Rational(1, 3)])
    sp.expand(vector.dot(vector) / vector.norm())
    np.unique(np.ones(2))
