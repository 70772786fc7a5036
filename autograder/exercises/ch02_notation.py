"""Chapter 2: notation and assumptions."""

from typing import Any

import numpy as np
import sympy as sp
from numpy.linalg import norm

from autograder.exercises import cases, slips
from autograder.exercises.cases import D1, D3, Q, arrays, exact_dot
from autograder.judge import kinds, pictures
from autograder.judge.compare import Numbers
from autograder.judge.kinds import Fork, Rng, Step, explained, slip
from autograder.judge.kinds.symbolic import free, is_expanded
from solutions.ch02_notation import a1, a2, b1, b2, c, can_be_compared, s, turn_both_steps

ARROW_BETWEEN_TIPS = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=([4, -2, 1], [1, 3, 5]),
        draw=lambda rng: ([*cases.small_integers(rng, 2), -2], cases.small_integers(rng, 3)),
        question="Which vector leads from the tip of {0} to the tip of {1}? Give a list.",
        solve=lambda a, b: np.subtract(b, a).tolist(),
    ),
    hints=(
        "Take one component at a time. How far must you move along that axis, and which way?",
        "Test your answer: added to the vector that you start from, it must give the other.",
    ),
    why="The arrow from one tip to another is where you end minus where you start.",
    mistakes=explained(
        slip("points_backwards", lambda a, b: np.subtract(a, b).tolist()),
        "That arrow runs from the second tip to the first. You want the end minus the start.",
        slip("added_the_vectors", lambda a, b: np.add(a, b).tolist()),
        "That is the sum: one arrow and then the other. You want the move from one to the other.",
        slip("lost_a_minus_sign", lambda a, b: (np.array(b) - np.abs(a)).tolist()),
        "A negative component counts as positive. Taking it away adds: from −1 to 6 is 7 steps.",
        slip("sizes_without_signs", lambda a, b: np.abs(np.subtract(b, a)).tolist()),
        "Each move has the right size, but a move down an axis needs a minus sign.",
    ),
)


def _weighted(a: list[int], first: int, last: int) -> int:
    return sum(i * a[i - 1] for i in range(first, last + 1))


SIGMA_BY_HAND = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=([3, -1, 4, 2, 5],),
        draw=lambda rng: (cases.small_integers(rng, 5),),
        question="For a = {0}, find the sum of i · aᵢ from i = 2 to i = 4. Subscripts count "
        "from 1.",
        solve=lambda a: _weighted(a, 2, 4),
    ),
    hints=(
        "Write out one term for each value of i, with both ends included, before you add.",
        "Each term is a position times the component in that position. The first position is 1.",
    ),
    why="A Σ is a loop that counts from its lower limit to its upper one, both included.",
    mistakes=explained(
        slip("counted_from_zero", lambda a: sum(i * a[i] for i in range(2, 5))),
        "You read a₂ as Python's `a[2]`. Subscripts count from 1, so a₂ is `a[1]`.",
        slip("left_out_the_last_term", lambda a: _weighted(a, 2, 3)),
        "You stopped one term early, as `range(2, 4)` would. A Σ includes its upper limit.",
        slip("read_as_python", lambda a: sum(i * a[i] for i in range(2, 4))),
        "You read it as Python would. A subscript counts from 1, and a Σ includes its upper limit.",
        slip("dropped_the_factor", lambda a: sum(a[1:4])),
        "Those are the right components, but each must be multiplied by its own i.",
        slip("ignored_the_limits", lambda a: _weighted(a, 1, 5)),
        "You summed over the whole vector. The limits on the Σ say where i starts and stops.",
    ),
    model=Fork(
        lambda a: _weighted(a, 2, 4),
        slip("no_factor_and_no_last_term", lambda a: sum(a[1:3])),
        "The factor i is missing, and so is the last term. A Σ includes its upper limit.",
        slip("index_for_factor", lambda a: _weighted(a, 2, 4) - sum(a[1:4])),
        "Each component is multiplied by its Python index. The factor is i, which counts from 1.",
        slip("product_of_sums", lambda a: 9 * sum(a[1:4])),
        "The sum of the i is multiplied by the sum of the aᵢ. Multiply within each term, then add.",
    ),
)


LENGTH_BY_HAND = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=([5, -1, 2, -3],),
        # The first square outweighs the rest, so that a slip of sign still has a real root.
        draw=lambda rng: ([int(rng.integers(6, 9)), *cases.small_integers(rng, 3, 3)],),
        question="Find the exact length of {0}.",
        solve=lambda a: sp.sqrt(exact_dot(a, a)),
        apart=(
            "no_square_root",
            "walked_along_the_axes",
            "negative_square",
            "added_before_squaring",
            "dimension_for_length",
        ),
    ),
    hints=(
        "Square each component, add the squares, and take one root at the end.",
        "The square of a negative number is positive. Leave the root as `sp.sqrt(...)`.",
    ),
    why="Each axis is at right angles to all the others, so each adds its own square.",
    model=lambda a: slips.LENGTH(np.array(a)),
)


_REFUSE_ZERO = slips.refusing_zero(
    "refuses_the_zero_vector", "A zero vector has no direction, but it does have a length: 0."
)
_COMPONENTS = Fork(
    np.asarray,
    slip(
        "fixed_dimension",
        lambda a: a[[0, 1]],
        lambda a: a[[0, 1, 2]],
        lambda a: a[:3],
        lambda a: a[:2],
    ),
    "It takes a fixed number of components. Add the squares of them all, however many there are.",
    slip("negatives_dropped", lambda a: np.maximum(a, 0)),
    "Negative components are left out. They lengthen the arrow too: their squares are positive.",
    slip("one_zero_is_enough", lambda a: a * a.all()),
    "A vector with any 0 in it gets length 0. A zero vector has nothing else.",
    slip("components_cancel", lambda a: a * (a.sum() != 0)),
    "A vector whose components add up to 0 gets length 0. Yet [1, −1] is a perfectly good arrow.",
)


def _magnitude(a: Numbers) -> Any:
    _REFUSE_ZERO(a)
    return slips.LENGTH(_COMPONENTS(a))


def _caret(_: Any, actual: Any, __: Any) -> bool:
    return slips.raised(actual, "TypeError") and any(x in actual.message for x in ("xor", "^"))


MAGNITUDE = kinds.Function(
    points=2,
    examples=(
        *zip(arrays([3, 4], [-5, 12], Q, D3, [-2], [1, 1, 1, 1], [0.1, -0.2, 0.2])),
        *zip(arrays([0, -3, -4, 0], [0.0003, 0.0004], [1, -1], [0, 5])),
    ),
    random=lambda rng: (cases.tenths(rng, int(rng.integers(2, 13))),),
    edges={"a zero vector": (arrays([0, 0, 0]),)},
    hints=(
        "Three moves, in this order: square, add, root. Try each on `np.array([3.0, 4.0])`.",
        "`a**2` squares every component, and `np.sum` adds up an array.",
    ),
    why="It is Pythagoras, used once for each axis after the first.",
    model=_magnitude,
    mistakes=explained(
        slip("caret_for_power", lambda a: a ^ 2, looks_like=_caret),
        "In Python `^` is not a power but an operation on bits. Write `**`.",
    ),
)


def _pair_with_a_flaw(rng: Rng) -> tuple[Numbers, Numbers]:
    pair = cases.vector_pair(rng)
    vector = pair[rng.integers(2)]
    vector[rng.integers(len(vector))] = rng.choice([np.nan, np.inf, 0.0, 1.0])
    return pair


def _skipping(tests: list[int]) -> Any:
    """The four tests are a's two, and then b's."""
    return lambda flaws: np.delete(flaws, tests).any()


_NOT_FINITE = Fork(
    lambda v: not np.isfinite(v).all(),
    slip("nan_gets_through", False, lambda v: np.isinf(v).any(), lambda v: np.inf in v),
    "A NaN gets through. It equals nothing, not even itself, so neither `==` nor `in` can find it "
    "in an array. NumPy has a function that asks whether each number is finite.",
    slip("infinity_gets_through", lambda v: any(np.isnan(v)), lambda v: not all(v < np.inf)),
    "An infinity gets through. `np.isfinite` rules out both signs of it, and NaN too.",
    slip("one_finite_is_enough", lambda v: not any(np.isfinite(v))),
    "A vector gets through if some components are finite. One bad one is enough to refuse it.",
)
_ZERO = Fork(
    lambda v: not v.any(),
    slip("components_cancel", lambda v: v.sum() == 0),
    "The components of [1, −1] cancel, yet it is a good arrow. Ask whether every component is 0.",
    slip("one_zero_is_enough", lambda v: not v.all()),
    "You refuse a vector that has any 0 in it. A zero vector has nothing else.",
    slip("signs_tested", lambda v: v.max() == 0, lambda v: v.max() <= 0, lambda v: v.sum() <= 0),
    "A vector such as [−3, 0] is refused. Negative components count too: ask whether all are 0.",
    slip("zero_vector_gets_through", False),
    "A vector of nothing but zeros gets through. It has no direction, so refuse it.",
)
_EITHER = Fork(
    np.any,
    slip("one_vector_checked", *map(_skipping, ([0, 1], [2, 3], [0], [1], [2], [3]))),
    "A flaw that is caught in one vector gets through in the other. Put both through every test.",
    slip("one_good_vector_is_enough", lambda x: any(x[:, 0]) or all(x[:, 1])),
    "A zero vector gets through beside a good one. One is enough to refuse the pair.",
    slip("one_good_vector_is_enough", lambda x: all(x.any(axis=1))),
    "A bad vector gets through beside a good one. One is enough to refuse the pair.",
)
_SAME_DIMENSION = Fork(
    lambda a, b: len(a) == len(b),
    slip(
        "dimensions_not_checked", True, lambda a, b: len(a) <= len(b), lambda a, b: len(a) >= len(b)
    ),
    "Vectors of differing dimensions get through. `len(a)` and `len(b)` must be equal.",
)


def _comparable(a: Numbers, b: Numbers) -> Any:
    flaws = np.array([[_NOT_FINITE(v), _ZERO(v)] for v in (a, b)])
    return not _EITHER(flaws) and _SAME_DIMENSION(a, b)


CAN_BE_COMPARED = kinds.Function(
    points=2,
    examples=(
        (Q, D1),
        arrays([1, -1], [1, 2]),
        arrays([1, 2], [-3, 0]),
        arrays([1, np.nan], [1, 2]),
        arrays([1, 2], [np.nan, 2]),
        arrays([np.inf, 1], [1, 2]),
        arrays([1, 2], [1, -np.inf]),
        (Q, D3),
        arrays([1, 0], [0, 0.001]),
        arrays([2, 1], [3, -3]),
        arrays([0, 1, -1], [0, -2, 2]),
        arrays([np.nan, np.nan], [1, 2]),
        arrays([0, 0], [0, 0]),
        arrays([0, 0, -2], [0, 0, -2]),
        arrays([2], [-2]),
        arrays([0.002, 0], [0, 0.002]),
        arrays([1, 2, -np.inf], Q),
        arrays(Q, [1, 2, np.inf]),
        cases.EMBEDDING_SIZED,
        *cases.ZERO_VECTORS,
        *cases.DIFFERING_DIMENSIONS,
    ),
    random=_pair_with_a_flaw,
    random_cases=6,
    hints=(
        "Try each half of the `or` alone, on `np.array([1, np.nan])` and `np.array([1, -1])`.",
        "`np.isfinite(v)` and `v == 0` each give one boolean a component. `.all()` and `.any()` "
        "turn those into a single answer.",
    ),
    why="These are the assumptions that numbers can reveal. Which model made them is not one.",
    model=_comparable,
    mistakes=(slips.long_vectors_refused(can_be_compared),),
)

_, _MULTIPLIED_OUT, _ = turn_both_steps

TURN_BOTH_STEPS = kinds.Derivation(
    points=3,
    where=free("a1 a2 b1 b2 c s"),
    steps=(
        Step("be the dot product of the two turned vectors", "a1 a2 b1 b2 c s"),
        Step("multiply out every bracket", "a1 a2 b1 b2 c s", is_expanded),
        Step("use c² + s² = 1 to remove c and s", "a1 a2 b1 b2"),
    ),
    hints=(
        "Turn b by the same rule as a. Multiply the two first components, then the two second "
        "ones, and add.",
        "Multiplying out gives eight terms. The four that hold both c and s cancel in pairs.",
        "Gather the terms that hold a1·b1. What multiplies it?",
    ),
    why="The angle of the turn has vanished from the result, so no shared turn can change a dot "
    "product.",
    mistakes=explained(
        slip("turned_one_vector", {1: (c * a1 - s * a2) * b1 + (s * a1 + c * a2) * b2}),
        "Only a is turned in yours. Turn b by the same rule.",
        slip("skipped_to_the_end", {1: a1 * b1 + a2 * b2}),
        "That is the dot product before the turn. Start from the turned components.",
        slip(
            "lost_the_minus_sign",
            {1: (c * a1 + s * a2) * (c * b1 + s * b2) + (s * a1 + c * a2) * (s * b1 + c * b2)},
        ),
        "The first component of a turned vector has a minus sign in it.",
        slip("minus_times_minus", {2: _MULTIPLIED_OUT - 2 * s**2 * a2 * b2}),
        "The two minus signs in the first product multiply to a plus.",
        slip("counted_twice", {3: 2 * a1 * b1 + 2 * a2 * b2}),
        "It is c² and s² together that make 1, not each of them.",
    ),
)


def _gaps(vectors: Numbers) -> Numbers:
    """The distances to a and b (columns), before and after the swap (rows)."""
    query, documents = vectors[0], vectors[1:]
    return np.array([norm(documents - point, axis=1) for point in (query, query[::-1])])


def _nearer(first: float, second: float) -> bool:
    return first < second * (1 - 1e-12)


SWAP_CHANGES_THE_WINNER = kinds.Construct(
    points=2,
    shape=(3, 2),
    expects="a list of three vectors, each with two components",
    measure=lambda v: dict(zip(["to a and b", "after the swap"], _gaps(v).round(4), strict=True)),
    picture=lambda v: pictures.arrows({"q": v[0], "a": v[1], "b": v[2], "q swapped": v[0, ::-1]}),
    hints=(
        "Choose q first, and draw it both as it is and with its components swapped.",
        "You now have two points on the page. Where would you put a to be sure that it wins the "
        "first time?",
    ),
    why="Each model is sound by itself. They only disagree about which axis comes first, and "
    "that is enough.",
    mistakes=explained(
        slip("swap_does_nothing", [[1, 1], [1, 2], [3, 0]], looks_like=lambda v: np.equal(*v[0])),
        "Your query's two components are equal, so swapping them leaves it where it was.",
        slip(
            "a_does_not_start_nearer",
            [[3, 1], [1, 3], [3, 1]],
            looks_like=lambda v: not _nearer(*_gaps(v)[0]),
        ),
        "Before the swap, a must be strictly nearer to the query than b is.",
        slip(
            "b_does_not_take_over",
            [[3, 1], [2, 2], [-1, -1]],
            looks_like=lambda v: not _nearer(*_gaps(v)[1, ::-1]),
        ),
        "a wins at first, as it should, but b does not beat it after the swap. Move b towards the "
        "place where the query lands.",
    ),
)

MENDING_A_MIXED_SEARCH = kinds.Choice(
    points=1,
    hints=(
        "Which of the three assumptions is broken?",
        "Think of a query that has been turned while the documents stayed put. Ask of each "
        "option whether it brings them back to the same axes.",
    ),
    why="A stored vector is tied to the model that made it. Keep the texts, and record the "
    "model's name and version beside the vectors.",
    mistakes=explained(
        slip("length_is_not_the_trouble", "a"),
        "Rescaling changes how long each arrow is and not where it points. The two models still "
        "disagree about what each direction means.",
        slip("every_score_shares_the_axes", "b"),
        "All three scores match component 1 with component 1, and so on. If those mean different "
        "things, no choice of score can know it.",
        slip("old_documents_stay_stranded", "c"),
        "That serves the new documents, but every old one is still compared with queries from "
        "another model. One list would then mix sound scores with unsound ones.",
    ),
)
