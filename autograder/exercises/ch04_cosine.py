"""Chapter 4: cosine similarity."""

from functools import partial
from typing import Any

import numpy as np
import sympy as sp
from numpy.linalg import norm

from autograder.exercises import cases, slips
from autograder.exercises.cases import D1, D2, D3, Q, arrays, exact_dot, unit_rows
from autograder.judge import kinds, pictures
from autograder.judge.compare import Numbers
from autograder.judge.kinds import Fork, Rng, Step, explained, known, slip
from autograder.judge.kinds.symbolic import free, is_expanded, is_sum_of_squares
from solutions.ch04_cosine import a1, a2, angle_degrees, b1, b2, cosine_similarity

COSINE_BY_HAND = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=([2, -1, 2], [1, 1, 4]),
        draw=lambda rng: (cases.small_integers(rng, 3, 4), cases.small_integers(rng, 3, 4)),
        question="Find the exact cosine similarity of {0} and {1}.",
        solve=lambda a, b: exact_dot(a, b) / sp.sqrt(exact_dot(a, a) * exact_dot(b, b)),
        apart=(
            "dot_product_only",
            "no_square_roots",
            "added_the_lengths",
            "lost_a_minus_sign",
            "missing_brackets",
            "one_length_only",
        ),
    ),
    hints=(
        "You need three numbers: the dot product, and the length of each vector.",
        "Keep a negative component's sign in the dot product. In a length it is squared away.",
        "Leave the roots as roots, in the form `dot / (sp.sqrt(...) * sp.sqrt(...))`.",
    ),
    why="With both lengths divided out, what is left of the dot product is the angle's cosine.",
    model=lambda a, b: slips.cosine(*arrays(a, b)),
    called={"no_square_root": "no_square_roots", "not_normalised": "dot_product_only"},
)


CAUCHY_SCHWARZ_STEPS = kinds.Derivation(
    points=3,
    where=free("a1 a2 b1 b2"),
    steps=(
        Step("write ‖a‖²‖b‖² − (a·b)² in components", "a1 a2 b1 b2"),
        Step("multiply out every bracket", "a1 a2 b1 b2", is_expanded),
        Step("write it as a square", "a1 a2 b1 b2", is_sum_of_squares),
    ),
    hints=(
        "In two dimensions ‖a‖² is `a1**2 + a2**2`, and a·b is `a1*b1 + a2*b2`.",
        "After multiplying out, two pairs of terms cancel and three terms are left.",
        "The three terms have the pattern x² − 2xy + y². What are x and y?",
    ),
    why="A real square is never negative, so (a·b)² ≤ ‖a‖²‖b‖². The gap is 0 just when "
    "a1·b2 = a2·b1, which says that the vectors are parallel.",
    mistakes=explained(
        slip("dot_product_not_squared", {1: (a1**2 + a2**2) * (b1**2 + b2**2) - a1 * b1 - a2 * b2}),
        "You subtracted a·b itself. The gap subtracts its square.",
        slip("squared_term_by_term", {2: a1**2 * b2**2 + a2**2 * b1**2}),
        "The square of a sum is not the sum of the squares: (x + y)² has a cross term, 2xy.",
        slip("cross_term_sign", {2: a1**2 * b2**2 + 2 * a1 * a2 * b1 * b2 + a2**2 * b1**2}),
        "The minus in front of (a·b)² applies to all its terms, the cross term included.",
        slip("paired_the_wrong_components", {3: (a1 * b1 - a2 * b2) ** 2}),
        "Multiply your square out and compare: in step 2, `a1` is squared beside `b2`.",
        slip("squared_a_sum", {3: (a1 * b2 + a2 * b1) ** 2}),
        "Multiply your square out and compare: its cross term has the opposite sign to step 2's.",
    ),
)

WHAT_MOVES_THE_COSINE = kinds.Choice(
    points=1,
    hints=(
        "Ask of each change whether it can alter the angle between a query and a document.",
        "Try each one on q = [1, 0] and d = [1, 1]. One of them is not a positive scaling of "
        "either vector, nor a sign change that cancels.",
    ),
    why="Scaling one component and not the others turns the vector, and the cosine follows the "
    "direction.",
    mistakes=explained(
        slip("shared_scale_cancels", "a"),
        "A positive factor multiplies the dot product and the length alike, so it cancels.",
        slip("own_scale_cancels", "b"),
        "The factors differ, but each cosine involves one document, and there its factor cancels.",
        slip("two_sign_flips_cancel", "d"),
        "Negating one vector negates the cosine. Negating the other as well restores it.",
    ),
)


def _in_float16(a: Numbers, b: Numbers) -> object:
    cosine_similarity(a, b)  # for its refusals
    x, y = a.astype(np.float16), b.astype(np.float16)
    return (x @ y) / (norm(x) * norm(y))


_RIGHT_ANGLE = Fork(
    None,
    slip("refuses_a_right_angle", lambda a, b: slips.refuse(a @ b == 0)),
    "Perpendicular vectors are refused, but their cosine is 0. Only a length of 0 has no answer.",
)
_MEASURE = Fork(
    slips.cosine,
    slip("correlation", lambda a, b: np.corrcoef(a, b)[0, 1]),
    "Each vector loses its mean first, as in `np.corrcoef`, which turns it. Use them as they are.",
)
_RATIO = Fork(
    np.asarray,
    slip("ratio_taken_further", np.cos, np.arccos, lambda x: np.degrees(np.arccos(x))),
    "The ratio needs neither `cos` nor `arccos`. The dot product over the lengths is the cosine.",
    slip("rescaled", lambda cosine: (1 + cosine) / 2),
    "Your score is moved to run from 0 to 1. The cosine itself runs from −1 to 1.",
)


def _cosine(a: Numbers, b: Numbers) -> Any:
    _RIGHT_ANGLE(a, b)
    return _RATIO(_MEASURE(a, b))


_PAIRS = (
    arrays([3, 4], [4, 3]),
    arrays([2, 0], [-1, 1]),
    arrays([1, 0], [0, 2]),
    (Q, D1),
    (Q, D2),
    (Q, D3),
    arrays([0.1, 0.2], [0.3, 0.1]),
    arrays([0, 0.005, -0.005], [-2, -1, -3]),
    arrays([50, 1], [1, 0]),
    arrays([-50, -1], [1, 0]),
)
_REFUSED = {
    "a zero vector": (*cases.ZERO_VECTORS, arrays([0, 0], [0, 0])),
    "vectors of differing dimensions": cases.DIFFERING_DIMENSIONS,
}

COSINE_SIMILARITY = kinds.Function(
    points=3,
    done_by=("simbook.retrieval.cosine_scores",),
    examples=(*_PAIRS, arrays([256, 256], [256, 256]), arrays([2], [-3]), cases.EMBEDDING_SIZED),
    random=cases.vector_pair,
    edges=_REFUSED,
    picture=pictures.cosines,
    hints=(
        "Write the formula first and check it. Then add the two refusals above it.",
        "`a @ b` is the dot product, and `np.linalg.norm(a)` is a length.",
        "Compare `len(a)` with `len(b)`, and each length with 0, before you divide. NumPy will "
        "not raise for 0 / 0: it returns NaN.",
    ),
    why="Dividing by both lengths leaves direction alone, and refusing a zero vector keeps a NaN "
    "out of every ranking built on this.",
    model=_cosine,
    called={"no_square_root": "no_square_roots", "squares_not_summed": None},
    mistakes=explained(
        slip("float16_overflow", _in_float16, taught=(12, "Fewer bytes a component")),
        "You work in float16, which keeps three digits and overflows past 65,504: for [256, 256] "
        "with itself it gives ∞ / ∞, which is NaN. Stay in float64 or float32.",
        *slips.unchecked_zero(cosine_similarity),
        slips.unchecked_dimensions(cosine_similarity),
        slips.long_vectors_refused(cosine_similarity),
    ),
)


def _parallel(pair: tuple[Numbers, Numbers]) -> bool:
    return abs(cosine_similarity(*pair)) > 1 - 1e-12


def _out_of_domain(actual: Any) -> Any:
    complaints = ("math domain error", "expected a number in")  # Python 3.14 has the second
    return actual.message.startswith(complaints) if slips.raised(actual) else np.isnan(actual)


# Between them these round past ±1 in every usual way of writing the cosine.
_PARALLEL = (
    arrays([1, 1, 1], [1, 1, 1]),
    arrays([1, 1, 1], [-1, -1, -1]),
    *(
        (vector, factor * vector)
        for vector in arrays([2, 3], [0.1, 0.7], [0.3, 0.4, 1.1], [1.3, 0.2, 0.9])
        for factor in (1, 3, -0.7)
    ),
)

_CLIP = Fork(
    lambda cosine: np.clip(cosine, -1, 1),
    slip("lost_obtuse_angles", lambda cosine: np.clip(cosine, 0, 1), np.abs),
    "Angles past 90° are lost, as when a negative cosine loses its sign or is cut off at 0.",
    harmless=[np.asarray],
)
_INVERSE = Fork(
    np.arccos,
    slip("no_arccos", np.asarray),
    "You treat the cosine itself as an angle. Apply `arccos` first.",
    slip("cos_for_arccos", np.cos),
    "You apply `cos` to what is already a cosine. Its inverse is `arccos`.",
    slip("wrong_inverse", np.arcsin, np.arctan),
    "The cosine is undone as if it were a sine or a tangent. Its own inverse is `arccos`.",
    slip("straight_line", lambda x: (1 - x) * np.pi / 2, lambda x: x * np.pi / 2),
    "You map the cosine to an angle along a straight line. It is a curve: undo it with `arccos`.",
    slip("obtuse_angles_negative", lambda x: np.arccos(x) - np.pi * (x < -1e-12)),
    "An angle past 90° comes out 180° too low, as from `arctan`. `arccos` covers 0° to 180°.",
    slip("reciprocal_for_inverse", lambda cosine: 1 / np.cos(cosine), np.reciprocal),
    "The −1 in cos⁻¹ means undoing the cosine, which is `np.arccos`, and not one over something.",
)
_WRONG_FACTORS = (180, 1 / np.pi, 360 / np.pi, 180 * np.pi, 180 / 3.14)
_UNIT = Fork(
    np.degrees,
    slip("radians", np.asarray),
    "The result is not converted to degrees. `arccos` answers in radians, where half a turn is π.",
    slip("converted_the_wrong_way", np.radians),
    "You multiply by π/180, which turns degrees into radians. Here you need 180/π.",
    slip("wrong_conversion", *(partial(np.multiply, factor) for factor in _WRONG_FACTORS)),
    "Half a turn is π radians and 180 degrees, so the factor is 180/π, with π in full.",
)


def _angle(a: Numbers, b: Numbers) -> Any:
    cosine_similarity(a, b)  # for its refusals
    cosine = slips.SIMILARITY(
        slips.DIVIDE_LENGTHS_OUT(a @ b, *slips.BOTH_LENGTHS(norm(a), norm(b)))
    )
    return _UNIT(known("the angle in radians", _INVERSE(_CLIP(known("the cosine", cosine)))))


ANGLE_DEGREES = kinds.Function(
    points=2,
    needs=("cosine_similarity",),
    examples=_PAIRS,
    random=cases.vector_pair,
    edges={"parallel vectors": _PARALLEL, **_REFUSED},
    # Beside 0° and 180°, arccos turns a rounding error of ε into one of √ε.
    accepts=lambda pair, actual, expected: (
        np.ndim(actual) == 0 and abs(actual - expected) < (0.05 if _parallel(pair) else 1e-3)
    ),
    picture=pictures.angles,
    hints=(
        "Your `cosine_similarity` already makes both refusals. Call it, then undo the cosine.",
        "`np.arccos` answers in radians, and `np.degrees` converts.",
        "`np.clip(x, low, high)` pulls a value that has strayed back into its range.",
    ),
    why="Cauchy–Schwarz says that anything past ±1 is rounding, so clipping removes error and "
    "nothing else.",
    model=_angle,
    mistakes=explained(
        slip(
            "arccos_past_one",
            lambda a, b: angle_degrees(a, b) + 0 * np.arccos(a @ b / (norm(a) * norm(b))),
            looks_like=lambda pair, actual, _: _parallel(pair) and _out_of_domain(actual),
        ),
        "For parallel vectors your cosine lands past 1 or −1, where `arccos` has no answer. "
        "Rounding alone can do that, so pull it back into range first, at both ends.",
        *slips.unchecked_zero(angle_degrees),
        slips.unchecked_dimensions(angle_degrees),
    ),
)


def _cosines_and_limit(rng: Rng) -> tuple[Numbers, float]:
    cosines = rng.integers(-99, 100, rng.integers(4, 9)) / 100
    # Half a degree off the whole numbers, so that no cosine lies on the boundary.
    return cosines, float(rng.integers(5, 170)) + 0.5


_AS_RADIANS = (np.cos, lambda x: np.cos(x) if x <= np.pi else -2)  # no `arccos` is past π
_LIMIT = Fork(
    lambda degrees: np.cos(np.radians(degrees)),
    slip("degrees_for_radians", *_AS_RADIANS),
    "`cos` and `arccos` work in radians, and you mix that with a limit in degrees.",
    slip("converted_the_wrong_way", lambda degrees: np.cos(np.degrees(degrees))),
    "The conversion between degrees and radians goes the wrong way. `np.radians` takes degrees.",
    slip("converted_the_wrong_way", lambda degrees: _AS_RADIANS[1](np.degrees(degrees))),
    "Nearly every angle passes. Both sides of the comparison must be in degrees, or in radians.",
    slip("wrong_conversion", lambda degrees: np.radians(np.cos(degrees))),
    "The conversion comes after the cosine. It is the angle that must be turned into radians.",
    slip("wrong_conversion", *(lambda x, p=p: np.cos(x * p / 180) for p in (1, np.pi / 2, 3.14))),
    "The limit acts as another angle. Check each factor: 180 degrees is π radians, with π in full.",
    slip("angle_for_cosine", np.radians, float),
    "You compare cosines with an angle. Turn one into the other first.",
    slip("sine_for_cosine", lambda degrees: np.sin(np.radians(degrees))),
    "A sine stands in for a cosine. The scores are cosines, so the limit must be one too.",
    slip("straight_line", lambda degrees: 1 - degrees / 90),
    "The cosine does not fall in a straight line with the angle. Use `np.cos`.",
)
_COMPARE = Fork(
    np.greater_equal,
    slip("comparison_backwards", np.less_equal, np.less),
    "You keep the far side of the limit. A smaller angle has a larger cosine.",
    slip("boundary_left_out", np.greater),
    "An angle equal to the limit counts as within it, so the comparison includes equality.",
    slip("always_the_same", lambda cosines, _: cosines < 2, lambda cosines, _: cosines > 2),
    "Every cosine gets the same answer, whatever the limit. Print both sides of your comparison.",
)
_SCORES = Fork(
    np.asarray,
    slip("lost_the_sign", np.abs),
    "The cosines lose their signs, so an opposite vector looks like a near one. Keep them.",
    slip("cosine_taken_twice", np.cos),
    "`cos` is applied to the scores, which are cosines already. Only the limit is an angle.",
)
_FLAGS = Fork(
    lambda within, cosines: within,
    slip("not_booleans", lambda flags, x: x[flags], lambda flags, _: np.flatnonzero(flags)),
    "You pick out some of the cosines. Give one boolean for each, pass or fail.",
    slip("failures_left_out", lambda flags, _: flags[flags]),
    "Only the `True` answers are kept. A cosine that fails needs a `False` in its place.",
)


def _within(cosines: Numbers, degrees: float) -> Any:
    limit = known("the cosine of the limit", _LIMIT(degrees))
    return _FLAGS(_COMPARE(_SCORES(cosines), limit), cosines)


WITHIN_ANGLE = kinds.Function(
    points=2,
    examples=(
        (np.array([0.99, 0.0]), 30.0),
        (np.array([0.867, 0.865, 0.2]), 30.0),
        (np.array([1.0, 0.0, -0.4995, -0.9]), 120.0),
        (np.array([1.0, 0.9999, -0.2]), 0.0),
        (np.array([0.9, -0.9]), 0.5),
        (np.array([0.7072, 0.70705]), 45.0),
        (np.array([0.3, -1.0, 1.0]), 180.0),
    ),
    random=_cosines_and_limit,
    hints=(
        "There are two bugs. Print `np.cos(60)`: is it the cosine of 60°?",
        "As an angle grows from 0° to 180°, does its cosine grow?",
        "`np.radians` turns degrees into the unit that `np.cos` expects.",
    ),
    why="The cosine falls as the angle grows, so at most this angle means at least this cosine, "
    "and `np.cos` takes radians.",
    model=_within,
    mistakes=explained(
        slip("one_answer_for_all", lambda *_: True, looks_like=lambda _, x, __: type(x) is bool),
        "One boolean comes back for the whole array. Each cosine needs an answer of its own.",
    ),
)


def _links(chain: Numbers) -> Numbers:
    a, b, c = unit_rows(chain)
    return np.array([a @ b, b @ c, a @ c])


CHAIN_OF_NEIGHBOURS = kinds.Construct(
    points=2,
    shape=(3, 2),
    expects="a list of three vectors, each with two components",
    measure=lambda chain: dict(
        zip(["cos(a, b)", "cos(b, c)", "cos(a, c)"], _links(chain).round(4), strict=True)
    ),
    picture=lambda chain: pictures.arrows(dict(zip("abc", chain, strict=True))),
    hints=(
        "Turn the conditions into angles. How wide may an angle be if its cosine is above 0.7?",
        "Put a and c at a right angle, and b where it is as near as it can be to both.",
    ),
    why="A cosine above 0.7 allows a little over 45°, and two such turns make a right angle.",
    mistakes=explained(
        slips.zero_vector([[1, 0], [0, 0], [0, 1]]),
        slip("ends_too_close", [[2, 1], [1, 1], [1, 2]], looks_like=lambda v: _links(v)[2] > 1e-12),
        "a and c are still less than 90° apart. Spread them further.",
        slip(
            "link_too_wide",
            [[1, 0], [2, 1], [0, 1]],
            looks_like=lambda v: min(_links(v)[:2]) <= 0.7,
        ),
        "a and c are far enough apart, but b is too far from one. There is little room to spare.",
    ),
)

NOT_A_PERCENTAGE = kinds.Written(
    points=2,
    hints=(
        "Turn both scores into angles with `np.degrees(np.arccos(score))`.",
        "Separate what the two numbers say about order from what they say about amount.",
    ),
    rubric=(
        "Says that a cosine stands for an angle, and is not a share or a percentage.",
        "Rejects “twice as similar”.",
        "Gives a reason for that, such as the uneven scale or the two angles.",
        "Says that the order still holds: the first points closer to the query.",
    ),
)
