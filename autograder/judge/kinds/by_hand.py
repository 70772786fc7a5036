"""Diagnoses for a value worked out by hand. None of them says what the value should be."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

import numpy as np

from autograder.judge.compare import as_numbers
from autograder.judge.composition import Slips, agreed
from autograder.judge.forks import Model, Slip, taking
from autograder.judge.observe import Arguments

UNITS = (8, 1e3, 1e6, 1e9, 1e12, 2**10, 2**20, 2**30, 2**40)
FACTORS = (2, 4, 10, 100)
SIMPLEST = 6  # a fraction with a smaller denominator is too easily reached by chance
RELATIONS = {
    "wrong_sign": "Look for a lost minus sign, or a subtraction done the wrong way round.",
    "reciprocal": "Look for a fraction that is upside down.",
    "missing_root": "Look for a square root that was not taken.",
    "needless_root": "Look for a square root too many, or a square that was not taken.",
    "wrong_unit": "Check the unit that is asked for.",
    "off_by_a_factor": "Look for a factor that is missing or wrong, above or below the line.",
}


def composed(
    model: Model, slips: Sequence[Slip], numbers: Arguments, given: Sequence[float], margin: float
) -> dict[str, str]:
    """The slips that give these values. One number is thin evidence, so only two are tried."""

    def fits(chosen: Slips) -> bool:
        modelled = as_numbers(taking(chosen).outcome(model, numbers).value)
        return (
            modelled is not None
            and modelled.size == len(given)
            and np.allclose(modelled.ravel(), given, rtol=margin, atol=1e-12)
        )

    on_paper = [slip for slip in slips if slip.name and not slip.fork.code_only]
    if fits(()):
        return {}
    sets: list[Slips] = [(slip,) for slip in on_paper if fits((slip,))]
    if not sets and (len(set(given)) > 1 or not all(map(_is_simple, given))):
        sets = [
            two for two in combinations(on_paper, 2) if two[0].fork != two[1].fork and fits(two)
        ]
    return agreed(sets) if sets else {}


def relation(given: Sequence[float], wanted: Sequence[float], margin: float) -> str | None:
    """The one simple way in which all these differ from those wanted: a key of `RELATIONS`.

    Each item is a value at one sample point, or one wrong item of a list.
    """
    yours, target = np.array(given), np.array(wanted)
    if not (yours.all() and target.all()):
        return None
    found = {
        name
        for name, other, slack in _relatives(target)
        if np.allclose(yours, other, rtol=max(margin, slack if margin > 1e-6 else 0), atol=0)
    }
    ratios = yours / target
    if not found and len(set(abs(target))) > 1 and np.allclose(ratios, ratios[0], margin, atol=0):
        return "off_by_a_factor" if ratios[0] > 0 else None
    return found.pop() if len(found) == 1 else None


def _relatives(target: np.ndarray) -> Iterator[tuple[str, np.ndarray, float]]:
    """Each relation's name, what it gives, and how coarsely that is usually rounded."""
    yield "wrong_sign", -target, 0
    yield "reciprocal", 1 / target, 0
    yield "missing_root", target * abs(target), 0
    yield "needless_root", np.sign(target) * np.sqrt(abs(target)), 0
    for unit in (*UNITS, 180 / math.pi):
        if unit != 8 or abs(target).min() >= 1_000:  # bits for bytes, which come in thousands
            yield "wrong_unit", target / unit, 0.02
            yield "wrong_unit", target * unit, 0.02
    for factor in FACTORS:
        yield "off_by_a_factor", target * factor, 0
        yield "off_by_a_factor", target / factor, 0


def _is_simple(value: float) -> bool:
    if abs(value) < 5 and abs(round(value**2) - value**2) < 1e-9:  # the root of a small number
        return True
    return abs(value) < 20 and abs(Fraction(value).limit_denominator(SIMPLEST - 1) - value) < 1e-9
