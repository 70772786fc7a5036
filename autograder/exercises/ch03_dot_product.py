"""Chapter 3: the dot product."""

from typing import Any

import numpy as np
import sympy as sp
from numpy.linalg import norm

from autograder.exercises import cases, slips
from autograder.exercises.cases import D1, D3, Q, arrays, exact_dot
from autograder.judge import kinds, pictures
from autograder.judge.compare import Numbers
from autograder.judge.kinds import Fork, Rng, Step, explained, known, slip
from autograder.judge.kinds.symbolic import Point, free, is_expanded
from autograder.judge.observe import Arguments
from solutions.ch03_dot_product import a1, a2, b1, b2, dot_product, length_a, length_b

DOT_BY_HAND = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=([4, -3, -2], [2, 6, -1]),
        draw=lambda rng: (
            (rng.integers(1, 7, 3) * [1, -1, -1]).tolist(),
            (rng.integers(1, 7, 3) * [1, 1, -1]).tolist(),
        ),
        question="Find the dot product of {0} and {1}.",
        solve=exact_dot,
        apart=("lost_a_minus_sign", "product_of_sums", "added_the_components"),
    ),
    hints=(
        "Write one vector above the other, and multiply down each column.",
        "Like signs give a positive product, and unlike signs a negative one. Then add all three.",
    ),
    why="Components that agree in sign raise the score, and those that disagree lower it.",
    model=lambda a, b: slips.dot(*arrays(a, b)),
    mistakes=explained(
        slip("products_not_summed", lambda a, b: np.multiply(a, b).tolist()),
        "Those are the products of matching components. Add them up to get one number.",
        slip("two_negatives", lambda a, b: exact_dot(a, b) - 2 * a[2] * b[2]),
        "Two negative components agree with each other: their product is positive.",
        slip("wrong_sign", lambda a, b: -exact_dot(a, b)),
        "Check the sign of your total. A dot product is not a length: it can take either sign.",
    ),
)

_REFUSE_ZERO = slips.refusing_zero(
    "refuses_a_zero_vector",
    "A zero vector has a dot product, 0, since nothing is divided. Do not refuse it.",
)
_WHOLE = "Fractions are cut off, and an embedding's components are mostly fraction. Stay in floats."
_COMPONENTS = Fork(np.asarray, slip("cut_to_integers", np.trunc), _WHOLE)
_AFTERWARDS = Fork(
    lambda total, a, b: total,
    slip("took_a_square_root", lambda total, *_: np.sqrt(total)),
    "The square root belongs to a length, √(a·a). The dot product itself has none.",
    slip("divided_by_the_lengths", lambda total, a, b: total / (norm(a) * norm(b))),
    "The lengths are divided out, as for chapter 4's cosine. The dot product keeps them in.",
    slip("multiplied_the_terms", lambda _, a, b: np.prod(a + b), lambda _, a, b: np.prod(a * b)),
    "The terms are multiplied together. Multiply within each matching pair, and add the pairs up.",
    slip("weighted_average", lambda total, _, b: total / b.sum()),
    "The total is divided by the sum of b, as in a weighted average. A dot product only adds.",
    slip("cut_to_integers", lambda total, *_: np.trunc(total)),
    _WHOLE,
)


def _dot_product(a: Numbers, b: Numbers) -> Any:
    _REFUSE_ZERO(a, b)
    return _AFTERWARDS(slips.SIGN(slips.dot(_COMPONENTS(a), _COMPONENTS(b))), a, b)


DOT_PRODUCT = kinds.Function(
    points=2,
    examples=(
        arrays([1, 2], [3, 4]),
        arrays([2, -3], [1, 4]),
        arrays([100, 100], [100, 100]),
        (Q, D1),
        (Q, D3),
        cases.EMBEDDING_SIZED,
        arrays([1, 2], [-2, 1]),
        arrays([0, 0, 0], Q),
        arrays([0.5, 0.25], [0.5, 1.5]),
        arrays([2], [-3]),
        arrays(Q, [0, 0, 0]),
        arrays([0, 0.02, -0.02], [0.05, 0.01, 0.03]),
    ),
    random=cases.vector_pair,
    edges={"vectors of differing dimensions": cases.DIFFERING_DIMENSIONS},
    tolerance=1e-4,  # in float32, large products that cancel leave their rounding behind
    hints=(
        "There are two steps: multiply matching components, then add the products.",
        "On arrays, `a * b` does the first step and `np.sum` the second.",
        "Before either, compare `len(a)` with `len(b)`, and `raise ValueError` if they differ.",
    ),
    why="Each component meets only its partner in the same position, so a component with no "
    "partner means that the two vectors do not belong to one space.",
    model=_dot_product,
    mistakes=explained(
        slip(
            "int8_overflow",
            lambda a, b: a.astype(np.int8) @ b.astype(np.int8),
            lambda a, b: np.sum(a.astype(np.int8) * b.astype(np.int8)),
        ),
        "You work in int8, which holds only −128 to 127 and wraps round in silence: [100, 100] "
        "with itself gives 32, not 20,000. Stay in floats.",
        slips.unchecked_dimensions(dot_product),
        slips.long_vectors_refused(dot_product),
    ),
)

DOT_FROM_THE_RULES = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=(5, -4, 3, 2, 2),
        draw=lambda rng: (*cases.small_integers(rng, 2, 9), *rng.integers(2, 6, 3).tolist()),
        question="Three vectors have q·a = {0} and q·b = {1}. Find ({2}a − {3}b)·({4}q).",
        solve=lambda qa, qb, x, y, z: z * (x * qa - y * qb),
    ),
    hints=(
        "Symmetry lets you put the q first. Then let its factor out.",
        "Split the difference into two dot products, and let a factor out of each.",
    ),
    why="By linearity, the score of a mixture is the same mixture of the scores. You never needed "
    "the components.",
    mistakes=explained(
        slip("one_side_only", lambda qa, qb, x, y, z: x * qa - y * qb),
        "The factor on q went missing. The dot product is linear in each of its two vectors.",
        slip("lost_a_minus_sign", lambda qa, qb, x, y, z: z * (x * qa + y * qb)),
        "Look at the b term. It is subtracted, and its dot product has a sign of its own.",
        slip("factor_on_one_term", lambda qa, qb, x, y, z: z * x * qa - y * qb),
        "The factor on q multiplies both terms, not just the first.",
        slip("swap_changes_the_sign", lambda qa, qb, x, y, z: -z * (x * qa - y * qb)),
        "Swapping the two vectors changes nothing, not even the sign: a·q equals q·a.",
    ),
    model=Fork(
        lambda qa, qb, x, y, z: z * (x * qa - y * qb),
        slip("lost_a_sign_and_a_factor", lambda qa, qb, x, y, z: x * qa + y * qb),
        "The factor on q is missing, and the b term has the wrong sign: all of it is subtracted.",
    ),
)


def _two_vectors_and_their_lengths(rng: Rng) -> Point:
    point = dict(free("a1 a2 b1 b2")(rng))
    return point | {f"length_{v}": np.hypot(point[f"{v}1"], point[f"{v}2"]) for v in "ab"}


SUM_DOT_DIFFERENCE_STEPS = kinds.Derivation(
    points=3,
    where=_two_vectors_and_their_lengths,
    steps=(
        Step("write (a + b)·(a − b) in components", "a1 a2 b1 b2"),
        Step("multiply out every bracket", "a1 a2 b1 b2", is_expanded),
        Step("write it with the two lengths", "length_a length_b"),
    ),
    hints=(
        "The first component of a + b is `a1 + b1`. Multiply it by the first component of a − b.",
        "When you multiply out, the mixed terms such as `a1*b1` cancel.",
        "Gather the terms in a, and those in b. Which sum of squares has a name?",
    ),
    why="The result is 0 just when the lengths are equal. So the diagonals of a parallelogram, "
    "a + b and a − b, are perpendicular just when its sides are equally long.",
    mistakes=explained(
        slip("paired_the_wrong_components", {1: (a1 + a2) * (a1 - a2) + (b1 + b2) * (b1 - b2)}),
        "You added within each vector. The components of a + b are `a1 + b1` and `a2 + b2`.",
        slip("one_component_only", {1: (a1 + b1) * (a1 - b1)}),
        "That is the product of the first components. Add the product of the second ones.",
        slip("lost_a_minus_sign", {2: a1**2 + a2**2 + b1**2 + b2**2}),
        "`b1` times `-b1` is negative, and so is `b2` times `-b2`.",
        slip("lengths_not_squared", {3: length_a - length_b}),
        "A sum of squared components is the square of a length, not the length.",
        slip("squared_the_difference", {3: (length_a - length_b) ** 2}),
        "You squared a difference, which brings a cross term that step 2 does not have.",
    ),
)


_ROLES = Fork(
    lambda a, b: (a, b),
    slip("vectors_swapped", lambda a, b: (b, a)),
    "You cast the shadow of b on a. A shadow on the line of b is a multiple of b.",
)
_DOT = Fork(
    np.dot,
    slip("lost_a_minus_sign", lambda a, b: abs(a @ b), lambda a, b: abs(a) @ abs(b)),
    "A minus sign is lost from a·b. Unlike signs pull the shadow back, even behind the origin.",
    slip("products_not_summed", np.multiply),
    "Each component gets a t of its own, as from `a * b`. Add those products up to get a·b.",
)
_FACTOR = Fork(
    lambda dot, a, b: dot / known("b·b", b @ b),
    slip("length_not_squared", lambda dot, a, b: dot / norm(b)),
    "The length of b is divided out once, and it must go twice: once to turn a·b into the length "
    "of the shadow, and once more to count that length in copies of b.",
    slip("not_divided", lambda dot, a, b: dot),
    "The length of b stays in t, which is right only if it is 1. Mind that `x / y * y` is x.",
    slip("wrong_length", lambda dot, a, b: dot / (a @ a), lambda dot, a, b: dot / norm(a)),
    "The divisor comes from a. It must come from b, whose line the shadow falls on.",
    slip("one_length_of_each", lambda dot, a, b: dot / (norm(a) * norm(b))),
    "You divide by one length of each. A longer a must cast a longer shadow, so use b's twice.",
    slip("dimension_for_length", lambda x, _, b: x / len(b) ** 2, lambda x, _, b: x / len(b)),
    "The divisor comes from the count of components, as `len` gives. It must come from b's length.",
    slip("squared_the_whole_fraction", lambda dot, a, b: dot**2 / (b @ b)),
    "You square the dot product along with the length. Only the length is squared.",
    slip("doubled_not_squared", lambda x, _, b: x / (2 * norm(b)), lambda x, _, b: x / norm(b) * 2),
    "A factor of 2 appears, and b's length is not squared, as when `x * 2` stands for `x ** 2`.",
)
_ALONG = Fork(
    lambda t, a, b: t * b,
    slip("scaled_the_wrong_vector", lambda t, a, b: t * a),
    "You multiply a by t. The shadow lies along b.",
    slip("factor_for_shadow", lambda t, a, b: t + 0 * b, lambda t, a, b: t * norm(b) + 0 * b),
    "One number is taken for the whole shadow. The shadow is a vector: t times b.",
)


def _shadow(a: Numbers, b: Numbers) -> Any:
    t = known("t, the right multiple of b", _FACTOR(known("the dot product", _DOT(a, b)), a, b))
    return known("the shadow", _ALONG(t, a, b))


SHADOW_BY_HAND = kinds.Exact(
    points=2,
    numbers=kinds.OwnNumbers(
        book=([4, -1, 3], [1, 2, 2]),
        draw=lambda rng: (cases.small_integers(rng, 3), cases.small_integers(rng, 3, 3)),
        question="Find the shadow (projection) of a = {0} on the line of b = {1}, as a list of "
        "three exact numbers.",
        solve=lambda a, b: [sp.Rational(exact_dot(a, b) * x, exact_dot(b, b)) for x in b],
        apart=(
            "length_not_squared",
            "not_divided",
            "wrong_length",
            "vectors_swapped",
            "scaled_the_wrong_vector",
        ),
    ),
    hints=(
        "The shadow is t·b for one number t. Find a·b and b·b first.",
        "Test your answer: subtract it from a, and what is left should score 0 against b.",
    ),
    why="Only this multiple of b makes the leftover perpendicular to b.",
    model=lambda a, b: _shadow(*_ROLES(*arrays(a, b))),
    called={"doubled_not_squared": None, "dimension_for_length": None},  # slips of typing
    mistakes=explained(
        slip("factor_only", lambda a, b: sp.Rational(exact_dot(a, b), exact_dot(b, b))),
        "That is t. The shadow is a vector: multiply each component of b by it.",
        slip("signed_length_only", lambda a, b: exact_dot(a, b) / sp.sqrt(exact_dot(b, b))),
        "That is the shadow's signed length. Which multiple of b has that signed length?",
    ),
)


def _leftovers(pair: Arguments, yours: Numbers, target: Numbers) -> str:
    vectors = {"b": pair[1], "your leftover": yours, "the right one, perpendicular to b": target}
    return pictures.arrows(vectors, (pictures.PLAIN, pictures.YOURS, pictures.TARGET))


_TAKE_AWAY = Fork(
    lambda a, b, shadow: a - shadow,
    slip("returned_the_shadow", lambda a, b, shadow: shadow),
    "What comes back is the part to be taken away. Return what is left of a without it.",
    slip("added_the_shadow", lambda a, b, shadow: a + shadow),
    "The shadow is added to a, or points the wrong way. Subtract t·b.",
    slip("subtracted_backwards", lambda a, b, shadow: shadow - a),
    "You take a from its shadow. Take the shadow from a.",
    slip("taken_from_the_wrong_vector", lambda a, b, shadow: b - shadow),
    "You take the shadow from the vector that it falls on. Take it from the one that casts it.",
)


def _leftover(*pair: Numbers) -> Any:
    a, b = _ROLES(*pair)
    return _TAKE_AWAY(a, b, _shadow(a, b))


WITHOUT_SHADOW = kinds.Function(
    points=2,
    examples=(
        arrays([3, 2], [2, 0]),
        arrays([-1, 3], [2, -1]),
        arrays([1, 2], [-2, 1]),
        arrays([2, 4], [1, 2]),
        (D1, Q),
        arrays([0, 3], [0.2, -0.2]),
        arrays([0, 0], [0, 2]),
    ),
    random=cases.vector_pair,
    picture=_leftovers,
    hints=(
        "Try a = [3, 2] with b = [1, 0], then with b = [2, 0]. The line is the same, so the "
        "results should be.",
        "Print your own `a` after the call. What does `-=` do to an array that was passed in?",
    ),
    why="With ‖b‖² below the line, the length of b cancels and only its direction counts. "
    "`a - t * b` builds a new array, where `-=` writes into the caller's.",
    model=_leftover,
)

_QUERY = np.array([3.0, 4.0])


def _score(document: Numbers) -> float:
    return round(float(_QUERY @ document), 9)  # so that rounding cannot break a tie


BETTER_THAN_A_COPY = kinds.Construct(
    points=2,
    shape=(2,),
    expects="one vector with two components",
    measure=lambda document: {"q·d": _score(document), "q·q": _score(_QUERY)},
    picture=lambda document: pictures.arrows({"d": document, "q": _QUERY}),
    hints=(
        "First find any vector with a negative component whose score is above 0.",
        "What happens to that score when you stretch the vector?",
    ),
    why="Any document with a positive score, however small, passes any other once it is stretched "
    "far enough. Under the dot product there is no best possible match.",
    mistakes=explained(
        slip("no_negative_component", [6, 8], looks_like=lambda document: document.min() >= 0),
        "One component must be below 0, so that the document disagrees with the query there.",
        slip("no_forward_shadow", [-40, 10], looks_like=lambda document: _score(document) <= 0),
        "Its score is not above 0, and no stretching will change that. Turn it towards q.",
        slip("too_short", [-1, 7], looks_like=lambda document: _score(document) <= _score(_QUERY)),
        "The direction will do, but the score does not pass the query's own yet.",
    ),
)

WHEN_LENGTH_IS_SIGNAL = kinds.Choice(
    points=1,
    hints=(
        "For each system, ask what makes one document's vector longer than another's.",
        "Then ask whether that is a reason for the document to come first.",
    ),
    why="There the length stands for something that you want rewarded. The dot product multiplies "
    "it into the score, so a well-liked near match can pass an obscure exact one.",
    mistakes=explained(
        slip("rewards_repetition", "a"),
        "Pasting a page into itself would double its counts and its score, and add nothing new.",
        slip("query_length_is_shared", "c"),
        "The query's length multiplies every score alike. Only a document's can change the order.",
        slip("rewards_an_accident", "d"),
        "Those lengths record which program stored the vector. One batch would crowd out the "
        "other, whatever the texts say.",
    ),
)
