"""Chapter 0: how to use this book."""

import numpy as np
import sympy as sp

from autograder.exercises import slips
from autograder.exercises.cases import arrays, tenths
from autograder.judge import kinds
from autograder.judge.compare import Numbers
from autograder.judge.kinds import Fork, Rng, explained, known, slip


def _three_numbers(rng: Rng) -> tuple[int, int, int]:
    """Their total is never a multiple of 3, so that no decimal is the exact average."""
    x, y, z = rng.integers(1, 10, 3).tolist()
    return x, y, z + ((x + y + z) % 3 == 0)


EXACT_AVERAGE = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=(1, 2, 4),
        draw=_three_numbers,
        question="Find the exact average of {0}, {1} and {2}.",
        solve=lambda *numbers: sp.Rational(sum(numbers), 3),
    ),
    hints=(
        "Add the numbers up, then divide by how many there are.",
        "Python's `/` rounds to a decimal. `sp.Rational(top, bottom)` keeps a fraction exact.",
    ),
    why="A decimal has to stop somewhere, and a fraction loses nothing.",
    mistakes=explained(
        slip("forgot_to_divide", lambda *numbers: sum(numbers)),
        "That is the total. An average shares it out equally among the numbers.",
        slip("missing_brackets", lambda x, y, z: x + y + sp.Rational(z, 3)),
        "Only the last number was divided, as division comes before addition. Divide the total.",
        slip("divided_by_two", lambda *numbers: sp.Rational(sum(numbers), 2)),
        "Halving gives the average of two numbers. Count how many there are here.",
        slip("rounded_down", lambda *numbers: sum(numbers) // 3),
        "That is the whole number just below the average, as `//` gives. Keep the fraction.",
    ),
)


def _moving_average(a: Numbers) -> Numbers:
    for index in range(len(a)):
        a[index] -= a.mean()
    return a


_AVERAGE = Fork(
    np.mean,
    slip("subtracted_the_total", np.sum),
    "You use the total. The average is the total divided by how many there are.",
    slip("wrong_count", lambda a: sum(a) / 2, lambda a: sum(a) / 3, lambda a: sum(a) / len(a[1:])),
    "You divide the total by the wrong count. Divide by how many numbers there are.",
    slip("average_cut_to_a_whole", lambda a: a.sum() // len(a), lambda a: int(a.mean())),
    "You cut the average to a whole number, as `//` and `int` do. Keep its fraction.",
    slip("median_for_mean", np.median),
    "You use the middle value. The average is the total over the count.",
    slip("midpoint_for_mean", lambda a: (a.min() + a.max()) / 2),
    "You use the point halfway between the two extremes. Every number counts in an average.",
)
_SUBTRACT = Fork(
    np.subtract,
    slip("subtracted_backwards", lambda a, mean: mean - a),
    "You take each number from the average. A number above the average should come out positive.",
    slip("lost_the_sign", lambda a, mean: abs(a - mean)),
    "A number below the average should come out negative. Keep the sign.",
    slip("only_the_average", lambda a, mean: mean),
    "One number comes back for them all. Each needs its own gap: itself minus the average.",
    slip("gaps_combined", lambda a, m: abs(a - m).mean(), lambda a, m: abs(a - m).sum()),
    "The gaps' sizes are boiled down to one number. Return every gap, each with its sign.",
    slip("nothing_subtracted", lambda a, mean: a),
    "The numbers keep their old values. A subtraction makes a new value, which you must keep.",
)


GAPS_FROM_AVERAGE = kinds.Function(
    points=1,
    examples=tuple(
        zip(arrays([1, 2, 6], [1, 2], [4, -1, 0, 2], [2, 7, 2], [5], [0, 3, -3], [-1, -4, -2]))
    ),
    random=lambda rng: (tenths(rng, int(rng.integers(2, 7))),),
    edges={"an array of integers": ((np.array([1, 2, 4]),),)},
    hints=(
        "`a.mean()` is the average of an array.",
        "Take one number away from an array, and NumPy takes it from every entry. `return` the "
        "result.",
    ),
    why="`a - x` builds a new array and leaves `a` as it was.",
    model=lambda a: slips.UNSORTED(_SUBTRACT(a, known("the average", _AVERAGE(a)))),
    mistakes=explained(
        slip("average_keeps_moving", _moving_average),
        "You overwrite the numbers as you go, so each meets a different average. Find the average "
        "once, and put the results in a new array.",
        slip(
            "fractions_in_an_integer_array",
            lambda a: np.subtract(a, a.mean(), out=a.copy()),
            lambda a: (a - a.mean()).astype(a.dtype),
        ),
        "An integer array, such as `a` or its copy, cannot hold fractions. The gaps need floats.",
    ),
)
