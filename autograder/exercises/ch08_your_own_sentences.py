"""Chapter 8: your own sentences."""

from itertools import pairwise
from typing import Any

import numpy as np
import sympy as sp
from numpy.linalg import norm

from autograder.exercises import slips
from autograder.exercises.cases import exact_dot, small_integers, tenths, unit_rows
from autograder.judge import kinds
from autograder.judge.compare import Numbers
from autograder.judge.kinds import Fork, Rng, Step, explained, known, slip
from autograder.judge.kinds.symbolic import free, is_expanded, is_sum_of_squares
from solutions.ch08_your_own_sentences import mean_pool, t

Whole = list[int]


def _positive(rng: Rng, count: int) -> Whole:
    return [abs(x) for x in small_integers(rng, count, 4)]


def _ties(q: Whole, fixed: Whole, scores: Whole) -> list[Any]:
    return [(score - exact_dot(q, fixed)) / q[2] for score in scores]


DOT_PRODUCT_TIES = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=([1, 2, 3], [-1, 0], [16, 18]),
        draw=lambda rng: (
            _positive(rng, 3),
            small_integers(rng, 2, 4),
            [int(rng.integers(10, 20)), int(rng.integers(20, 30))],
        ),
        question="The query is {0} and a document is [{1[0]}, {1[1]}, t]. Find the exact t at "
        "which their dot product is {2[0]}, and the t at which it is {2[1]}. Give a list of the "
        "two, in that order.",
        solve=_ties,
    ),
    hints=(
        "Write the dot product out with t in it. It is a constant plus a multiple of t.",
        "Set that equal to each score in turn, and solve. Write a fraction as `sp.Rational(a, b)`.",
    ),
    why="The dot product is a straight line in any one component, so it reaches every score once, "
    "unless the query's matching component is 0.",
    mistakes=explained(
        slip("fixed_part_left_out", lambda q, _, scores: _ties(q, [0, 0], scores)),
        "The components that stay as they are still add their products to the score.",
        slip("sign_of_the_fixed_part", lambda q, d, scores: _ties(q, [-x for x in d], scores)),
        "The constant has the wrong sign. Check it as you add it up, and as it changes sides.",
        slip("weight_left_out", lambda q, *rest: _ties([*q[:2], 1], *rest)),
        "t is multiplied by the query's third component, so divide by that at the end.",
        slip("ties_swapped", lambda *numbers: _ties(*numbers)[::-1]),
        "These are the right two values. Give the one for the lower score first.",
    ),
)


CEILING_STEPS = kinds.Derivation(
    points=3,
    where=free("t"),
    steps=(
        Step("give the squared cosine of q and [t, 0, 1]", "t"),
        Step("give 10‖d‖² − (q·d)², with every bracket multiplied out", "t", is_expanded),
        Step("write that as a square", "t", is_sum_of_squares),
    ),
    hints=(
        "The squared cosine is (q·d)² over ‖q‖²‖d‖², so no root is left. Both q·d and ‖d‖² hold t.",
        "In step 2, the minus sign applies to all three terms of (q·d)².",
        "Step 2 has the pattern x² − 2xy + y², where x is a multiple of t.",
    ),
    why="The gap is a square, so (q·d)² ≤ 10‖d‖², and the squared cosine is at most 10/14. It "
    "gets there only where the square is 0, at t = 1/3.",
    mistakes=explained(
        slip("cosine_not_squared", {1: (t + 3) / sp.sqrt(14 * (t**2 + 1))}),
        "That is the cosine itself. Square it, top and bottom.",
        slip("top_not_squared", {1: (t + 3) / (14 * (t**2 + 1))}),
        "You squared the two lengths, but not the dot product above them.",
        slip("length_held_fixed", {1: (t + 3) ** 2 / 28}),
        "You kept the old squared length, 2. Changing a component changes the length too.",
        slip("query_length_left_out", {1: (t + 3) ** 2 / (t**2 + 1)}),
        "The query's squared length belongs in the denominator as well.",
        slip("squared_term_by_term", {2: 9 * t**2 + 1}),
        "The square of a sum has a cross term: (x + y)² is x² + 2xy + y².",
        slip("minus_not_distributed", {2: 9 * t**2 + 6 * t + 1}, {2: 9 * t**2 + 6 * t + 19}),
        "The minus in front of (q·d)² applies to every one of its terms.",
        slip("sign_inside_the_square", {3: (3 * t + 1) ** 2}),
        "Multiply your square out: its middle term has the wrong sign.",
    ),
)


def _squared_shadow(q: Whole, fixed: Whole) -> Any:
    return exact_dot(q, fixed) ** 2 / exact_dot(fixed, fixed) + q[2] ** 2


def _cosine(q: Whole, d: list[Any]) -> Any:
    return sp.Matrix(q).normalized().dot(sp.Matrix(d).normalized())


def _best_t(q: Whole, fixed: Whole) -> Any:
    return q[2] * exact_dot(fixed, fixed) / exact_dot(q, fixed)


_PEAK = Fork(
    lambda q, fixed: float(_cosine(q, [*fixed, _best_t(q, fixed)])),
    slip("assumed_parallel", 1),
    "A cosine of 1 needs every component in proportion to the query's, and t mends only one.",
)

HIGHEST_COSINE = kinds.Exact(
    points=2,
    numbers=kinds.OwnNumbers(
        book=([1, 2, 3], [3, 3]),
        draw=lambda rng: (_positive(rng, 3), _positive(rng, 2)),
        question="The query is {0} and a document is [{1[0]}, {1[1]}, t]. Find the exact value of "
        "the highest cosine that any t can give.",
        solve=lambda q, fixed: sp.sqrt(_squared_shadow(q, fixed) / exact_dot(q, q)),
    ),
    hints=(
        "The document stays in the plane of its fixed part (itself with t = 0) and the third axis. "
        "The best that it can do is to point along the query's shadow on that plane.",
        "The shadow has two sides at right angles: the query's third component, and its dot "
        "product with the fixed part divided by the fixed part's length.",
        "Find the shadow's length by Pythagoras, and divide it by the query's length.",
    ),
    why="No direction in a plane is nearer to the query than its shadow on that plane, and the "
    "cosine of a vector with its shadow is the ratio of their lengths.",
    model=_PEAK,
    mistakes=explained(
        slip("cosine_left_squared", lambda q, fixed: _squared_shadow(q, fixed) / exact_dot(q, q)),
        "That is the square of the highest cosine. Take its root.",
        slip("shadow_not_divided", lambda q, fixed: sp.sqrt(_squared_shadow(q, fixed))),
        "That is the length of the query's shadow. Divide it by the query's own length.",
        slip("copied_the_component", lambda q, fixed: _cosine(q, [*fixed, q[2]])),
        "That is the cosine when t copies the query's third component. A cosine cares about "
        "proportions, and the document's other components are on a different scale.",
        slip("limit_for_peak", lambda q, fixed: q[2] / sp.sqrt(exact_dot(q, q))),
        "That is where the cosine settles as t grows without end. It peaks before that.",
        slip("gave_the_component", _best_t),
        "That is the best t. The question asks for the cosine that it gives.",
    ),
)


def _level(q: Whole, rival: Whole) -> Any:
    """What (q·d)² / ‖d‖² must equal for d to tie with the rival."""
    return exact_dot(q, rival) ** 2 / exact_dot(rival, rival)


def _window(q: Whole, fixed: Whole, rival: Whole) -> list[Any]:
    level, constant = _level(q, rival), exact_dot(q, fixed)
    a, half_b = level - q[2] ** 2, -constant * q[2]
    c = level * exact_dot(fixed, fixed) - constant**2
    return [(-half_b + sign * sp.sqrt(half_b**2 - a * c)) / a for sign in (-1, 1)]


def _beatable_rival(rng: Rng) -> tuple[Whole, Whole, Whole]:
    """A rival that lies below the document's peak and above its limit, so there are two ties."""
    while True:
        q, fixed, rival = _positive(rng, 3), _positive(rng, 2), _positive(rng, 3)
        if q[2] ** 2 < _level(q, rival) < _squared_shadow(q, fixed):
            return q, fixed, rival


def _dots_tie(q: Whole, fixed: Whole, rival: Whole) -> list[Any]:
    return _ties(q, fixed, [exact_dot(q, rival)])


_DOTS_TIED = (
    "You have the t at which the dot products tie. For the cosines, divide each by its document's "
    "length, one of which depends on t."
)
_CROSSINGS = Fork(
    _window,
    slip("tied_the_dot_products", lambda *n: [sign * abs(*_dots_tie(*n)) for sign in (-1, 1)]),
    _DOTS_TIED,
)

WINNING_WINDOW = kinds.Exact(
    points=2,
    any_order=True,
    numbers=kinds.OwnNumbers(
        book=([1, 2, 3], [3, 3], [2, 1, 4]),
        draw=_beatable_rival,
        question="The query is {0}. Find the two exact values of t at which [{1[0]}, {1[1]}, t] "
        "has the same cosine with it as {2} has. Give them as a list.",
        solve=_window,
    ),
    hints=(
        "Write the two cosines and set them equal. The query's length is in both, and cancels.",
        "Square both sides and clear the fractions. You are left with a quadratic in t.",
        "Use the quadratic formula, or `sp.solve(left - right, t)`. Keep every number whole or "
        "`sp.Rational`, so that the roots stay exact.",
    ),
    why="The cosine rises to one peak and falls away, so it crosses a level just under the peak "
    "twice. Between the crossings the document wins.",
    model=lambda *numbers: list(map(float, _CROSSINGS(*numbers))),
    mistakes=explained(
        slip("tied_the_dot_products", _dots_tie, lambda *numbers: _dots_tie(*numbers) * 2),
        _DOTS_TIED,
        slip("one_crossing_only", lambda *n: _window(*n)[0], lambda *n: _window(*n)[1]),
        "That is one of the two. A quadratic has a second root: the cosine rises past its rival "
        "and later falls back.",
        slip("sign_of_the_roots", lambda *numbers: [-root for root in _window(*numbers)]),
        "Both roots have the wrong sign. The quadratic formula starts with minus b.",
        slip("divided_by_a", lambda *numbers: [2 * root for root in _window(*numbers)]),
        "Both roots are twice too large. The quadratic formula divides by 2a.",
    ),
)

Batch = tuple[Numbers, Any]


def _batch(tokens: list[Any], mask: list[Any]) -> Batch:
    return np.array(tokens, dtype=np.float64), np.array(mask, dtype=np.int64)


def _random_batch(rng: Rng) -> Batch:
    batch, length, dimension = (int(size) for size in rng.integers(2, 6, 3))
    counts = rng.integers(1, length + 1, batch)
    counts[rng.integers(batch)] = length
    tokens = tenths(rng, batch, length, dimension)
    tokens[:, :, 0] = np.abs(tokens[:, :, 0])  # so that no mean is a zero vector
    return tokens, (np.arange(length) < counts[:, None]).astype(np.int64)


_FRONT = _batch([[[2, 6], [1, 0]], [[5, 1], [3, 4]]], [[0, 1]] * 2)
_EITHER_END = _batch(
    [[[1, 2], [3, 1], [8, 5]], [[6, 1], [2, 7], [1, 4]], [[9, 2], [5, 3], [1, -2]]],
    [[1, 1, 0], [0, 0, 1], [0, 1, 1]],
)
_REAL = Fork(
    np.asarray,
    slip("padding_averaged_in", np.ones_like),
    "The padding counts in yours, and its vectors are not zero. Use only those whose mask is 1.",
    slip("mask_backwards", lambda mask: 1 - mask),
    "You keep the padding and drop the real tokens. A 1 in the mask marks a real token.",
    slip(
        "padding_assumed_last",
        lambda mask: np.sort(mask, axis=1)[:, ::-1],
        lambda mask: np.sort(mask, axis=1)[:, ::-1] * mask,
        lambda mask: mask.cumprod(axis=1),
    ),
    "Some tokenizers put the padding first. A token counts if its mask is 1, wherever it stands.",
    slip("first_token_only", lambda mask: np.ones_like(mask) * (np.arange(mask.shape[1]) == 0)),
    "Only each text's first token counts in yours. Mean pooling uses every real token.",
    slip("one_mask_for_all", lambda mask: mask[:1] + 0 * mask),
    "You use the first text's mask for every text. Each has its own row.",
)
_MASKED = Fork(
    lambda tokens, mask: tokens * mask[:, :, None],
    slip("padding_averaged_in", lambda tokens, _: tokens),
    "The padding is still in your sum. Its vectors are not zero: add only those whose mask is 1.",
    slip("mask_needs_an_axis", np.multiply),
    "NumPy lines shapes up from the right, so a (batch, length) mask meets the tokens' (length, "
    "dim). Give the mask a last axis: `mask[:, :, None]`.",
)
_ADD_TOKENS = Fork(
    lambda x: x.sum(axis=1),
    slip("wrong_axis", lambda x: x.sum(2), lambda x: x.sum(0), lambda x: x.sum((1, 2))[:, None]),
    "The wrong numbers are added together. Tokens lie along a batch's axis 1, or a text's axis 0.",
    slip("total_not_reset", lambda x: x.sum(axis=1).cumsum(axis=0)),
    "Earlier texts' tokens carry over into a later text's total. Start afresh for each.",
)
_COUNT_TOKENS = Fork(
    lambda mask: mask.sum(axis=1, keepdims=True),
    slip("padding_counted", lambda mask: mask.shape[1], lambda mask: mask.sum(axis=1).max()),
    "A short text is divided as if its padding counted, so it shrinks. Count only its mask's 1s.",
    slip("divided_by_the_batch", len),
    "You divide by the number of texts. Divide by each text's number of real tokens.",
    slip("summed_not_averaged", 1),
    "The sum of the tokens comes back whole. The mean is that sum over how many there are.",
    slip("one_count_for_the_batch", np.sum),
    "Your count takes in other texts' tokens. Each has its own: the 1s in its row of the mask.",
    slip("count_not_reset", lambda mask: mask.sum(axis=1).cumsum()[:, None]),
    "Earlier texts' tokens carry over into a later text's count. Start afresh for each.",
    slip("counts_along_the_wrong_axis", lambda mask: mask.sum(axis=1)),
    "Your counts have shape (batch,), which NumPy lines up with the components, not the texts. "
    "Give them shape (batch, 1), with `keepdims=True`.",
)
_AS_INDICES = explained(
    slip("mask_used_as_indices", lambda x, m: np.take_along_axis(x, m[:, :, None], 1).mean(axis=1)),
    "The mask holds integers, so indexing with it picks tokens number 0 and 1 over and over. Index "
    "with `mask == 1` to select the real ones.",
)
_POOL = Fork(
    lambda tokens, mask: (
        known("each text's total", _ADD_TOKENS(_MASKED(tokens, mask)))
        / known("each text's count", _COUNT_TOKENS(mask))
    ),
    *_AS_INDICES,
    slip("texts_pooled_together", lambda tokens, mask: tokens[mask == 1].mean(axis=0)),
    "You pool the whole batch into one vector. Each text gets its own.",
)
_PLAIN_MEAN = Fork(
    np.asarray,
    slip("normalised", unit_rows),
    "Each vector comes back with length 1. Return the plain mean: normalising is a separate step.",
    slip("one_number_a_text", lambda x: x.mean(axis=1), lambda x: x.sum(axis=1)),
    "A text's components are merged too, as by `mean` or `sum` with no `axis`. It needs a vector.",
)

MEAN_POOL = kinds.Function(
    points=3,
    examples=(
        _batch([[[1, 0], [3, 0], [2, 6]]], [[1, 1, 0]]),
        _batch([[[1, 2], [5, -4]]], [[1, 1]]),
        _batch([[[1, 2], [3, 6]], [[5, -1], [9, 7]]], [[1, 1], [1, 0]]),
        _batch([[[2, 1], [0, 0], [4, 5]], [[1, 3], [2, 2], [7, 7]]], [[1, 1, 1], [1, 1, 0]]),
        _batch([[[1, 2], [1, 2], [4, -7]], [[3, 5], [8, 1], [2, 2]]], [[1, 1, 1], [1, 0, 0]]),
        _batch([[[1], [4]], [[0.5], [9]], [[-3], [2]]], [[1, 1], [1, 0], [1, 1]]),
    ),
    random=_random_batch,
    edges={"padding at the front": (_batch([[[2, 6], [1, 0], [3, 0]]], [[0, 1, 1]]), _EITHER_END)},
    hints=(
        "For one text: add up the vectors whose mask is 1, and divide by how many there are. A "
        "loop over the batch is a fine first answer.",
        "Without a loop: `mask[:, :, None]` has shape (batch, length, 1), so it multiplies every "
        "component of a token alike.",
        "Sum over axis 1, the positions. Each text has its own count, so the counts need shape "
        "(batch, 1).",
    ),
    why="The mask does two jobs: it keeps the padding out of the sum, and it counts the tokens "
    "that are left.",
    model=lambda tokens, mask: _PLAIN_MEAN(_POOL(tokens, _REAL(mask))),
)

WHY_THE_VECTOR_MOVED = kinds.Choice(
    points=1,
    hints=(
        "What is different about a short sentence's input when it shares a batch with a long one?",
        "Its direction changed. Which of these faults could change only a length?",
    ),
    why="Alone, a sentence has no padding. Beside a longer one it has some, and averaging those "
    "vectors in turns it.",
    mistakes=explained(
        slip("wrong_count_only_scales", "a"),
        "A wrong count scales the whole vector by a positive number. It would be shorter, but its "
        "cosine with the right vector would be exactly 1.",
        slip("length_is_not_direction", "c"),
        "Normalising changes only a length, and a cosine ignores lengths.",
        slip("texts_do_not_mix", "d"),
        "A token's vector depends on the other tokens of its own text. The texts in a batch are "
        "worked on side by side, and never see one another.",
    ),
)

_VECTORS = Fork(
    lambda tokens, mask: mean_pool(tokens, _REAL(mask)),
    slip("normalised_before_pooling", lambda tokens, mask: mean_pool(unit_rows(tokens), mask)),
    "Each token is normalised, so all weigh alike. Long ones should count for more: pool first.",
    *_AS_INDICES,
    harmless=[lambda *batch: _MASKED(*batch).sum(1), lambda *batch: _MASKED(*batch).mean(1)],
)
_SPLIT = Fork(
    lambda vectors: (vectors[0], vectors[1:]),
    slip("query_scored_too", lambda v: (v[0], v), lambda v: (v[0], v[:-1])),
    "The query is scored against itself. Score the texts from 1 to the last.",
    slip("last_text_left_out", lambda v: (v[0], v[1:-1])),
    "The last text gets no score. Every text after the query needs one.",
    slip(
        "wrong_query",
        lambda v: (v[-1], v[:-1]),
        *(lambda v, start=start: (v[1], v[start:]) for start in range(3)),
    ),
    "You take another text as the query. It is text 0.",
)
_SCORE = Fork(
    lambda vectors: slips.cosines(*_SPLIT(vectors)),
    slip("norm_of_the_whole_matrix", lambda v: np.inner(*_SPLIT(v / norm(v)))),
    "All the vectors are divided by one length, as from `norm` with no `axis`. Each needs its own.",
    slip("normalised_the_columns", lambda v: np.inner(*_SPLIT(v / norm(v, axis=0)))),
    "You measure down the columns, which mixes different texts. A vector is a row: axis 1.",
    slip("neighbours_compared", lambda v: [slips.cosines(a, b[None])[0] for a, b in pairwise(v)]),
    "You score each text against the one before it. Score each against text 0.",
    slip("correlation_for_cosine", lambda v: np.corrcoef(v)[0, 1:]),
    "Each vector has its mean taken off, as in `np.corrcoef`. A cosine takes them as they are.",
    slip("lengths_in_a_column", lambda v: v[1:] @ v[0] / norm(v[0]) / norm(v[1:], axis=1)[:, None]),
    "A flat array meets a column, as from `keepdims=True`, and makes a table. Keep both flat.",
)

SCORES_FROM_TOKENS = kinds.Function(
    points=3,
    needs=("mean_pool",),
    examples=(
        _batch([[[3, 4], [9, 1]], [[6, 1], [2, 5]], [[0, 2], [7, 1]]], [[1, 0], [1, 1], [1, 0]]),
        _batch([[[1, 0], [3, 0], [2, 6]], [[-1, 2], [-3, 1], [-2, 3]]], [[1, 1, 0], [1, 1, 1]]),
        _batch([[[1, 2]], [[3, 1]], [[2, 4]]], [[1]] * 3),
        _batch([[[0.5, -0.5, 0]], [[0, 0, 1]], [[0.1, 0.3, 0.2]]] * 2, [[1]] * 6),
    ),
    random=_random_batch,
    edges={"padding at the front": (_FRONT, _EITHER_END)},
    hints=(
        "Pool first, with your `mean_pool`. Row 0 of the result is the query.",
        "Then take the cosine of row 0 with each later row, as in chapters 4 and 7.",
    ),
    why="Pool, normalise, multiply: nothing else lies between a model's token vectors and the "
    "score that a search shows you.",
    model=lambda *batch: slips.UNSORTED(_SCORE(known("the pooled vectors", _VECTORS(*batch)))),
    called={"results_sorted": "scores_sorted"},
)
