"""Chapter 7: choosing a measure, and when it breaks."""

from typing import Any

import numpy as np
import sympy as sp
from numpy.linalg import norm

from autograder.exercises import slips
from autograder.exercises.cases import D1, D2, D3, Q, arrays, small_integers, tenths
from autograder.exercises.slips import refuse
from autograder.judge import kinds
from autograder.judge.compare import Numbers
from autograder.judge.kinds import Fork, Rng, Step, explained, known, slip
from solutions.ch07_choosing_a_measure import L, c, normalize_rows, r

_BY_THE_SUM = (
    "The divisor comes out as the sum of the components, or of their sizes, and not the length. In "
    "a unit vector it is the squares that add up to 1."
)
_COLUMNS = "You measure down the columns, which mixes different vectors. A vector is a row: axis 1."
_DIVISOR = Fork(
    slips.ROW_LENGTHS,
    slip("divided_by_the_sum", lambda m: abs(m).sum(axis=1), lambda m: m.sum(axis=1)),
    _BY_THE_SUM,
    slip("divided_by_the_largest", lambda m: abs(m).max(axis=1), lambda m: m.max(axis=1)),
    "You divide by the largest component, which can leave the length above 1. Use the length.",
    slip("dimension_for_length", lambda m: np.full(len(m), m.shape[1])),
    "You divide by the number of components, as `len` gives. A length depends on what they are.",
)
_COMPONENTS = Fork(
    np.asarray,
    slip("lost_a_minus_sign", np.abs),
    "A minus sign is lost, which turns the vector. Signs vanish only inside the length.",
)
_RESULT = Fork(
    lambda units, _: units,
    slip("min_max_scaled", lambda _, m: ((m.T - m.min(axis=1)) / np.ptp(m, axis=1)).T),
    "You stretch the components to run from 0 to 1, which turns the vector. Divide by its length.",
)

NORMALIZED_BY_HAND = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=([2, -3, 6],),
        draw=lambda rng: (small_integers(rng, 3),),
        question="Normalise {0}. Give the three exact components as a list.",
        solve=lambda v: [x / sp.sqrt(sum(x * x for x in v)) for x in v],
        apart=(
            "no_square_root",
            "divided_by_the_sum",
            "divided_by_the_largest",
            "lost_a_minus_sign",
        ),
    ),
    hints=(
        "Find the vector's length first. Every component is divided by that one number.",
        "Test your answer: its squared components should add up to 1.",
    ),
    why="Dividing every component by the same positive number keeps the direction, and dividing "
    "by the length leaves a length of 1.",
    model=lambda v: _RESULT(_COMPONENTS(v) / _DIVISOR(np.array([v])), np.array([v])),
    mistakes=explained(
        slip("divided_by_the_sum", lambda v: [sp.Integer(x) / sum(v) for x in v]), _BY_THE_SUM
    ),
)

_REFUSE = Fork(
    lambda rows: not rows.any(axis=1).all(),
    slip("refuses_a_good_row", lambda m: not m.all(), lambda m: not m.sum(axis=1).all()),
    "A row that is not zero is refused. A row is zero only when every one of its components is.",
    slip("zero_row_gives_nan", False),
    "A zero row gets through, though it has no direction. Even one must `raise` a `ValueError`.",
    slip("refuses_only_all_zeros", lambda rows: not rows.any()),
    "A zero row gets through when it has other rows beside it that are not zero. One is enough.",
    taught=slips.REFUSE_ZERO.taught,
)
_DIVIDE_ROWS = Fork(
    lambda rows, lengths: rows / lengths[:, None],
    slip("lengths_not_a_column", np.divide),
    "The row lengths divide the columns, as a flat array of them does. They need shape (rows, 1).",
    slip("normalised_the_columns", lambda rows, _: rows / _DIVISOR(rows.T)),
    _COLUMNS,
    slip("fractions_cut_off", lambda rows, lengths: (rows / lengths[:, None]).astype(rows.dtype)),
    "The results go into an array of integers, which cuts 0.6 down to 0. A `copy` or "
    "`zeros_like` keeps the type of the original: start from `matrix.astype(float)`.",
    slip("divided_in_place", lambda rows, lengths: np.divide(rows, lengths[:, None], rows.copy())),
    "`/=` writes into the array on its left, and integers cannot hold the fractions. Use `/`, "
    "which makes a new array of floats and leaves the caller's alone.",
    taught=slips.ROW_LENGTHS.taught,
)


def _unit_rows(rows: Numbers) -> Any:
    refuse(_REFUSE(rows))
    lengths = known("the lengths of the rows", _DIVISOR(rows))
    return _RESULT(_DIVIDE_ROWS(_COMPONENTS(rows), lengths), rows)


NORMALIZE_ROWS = kinds.Function(
    points=3,
    done_by=("simbook.retrieval.unit",),
    examples=(
        arrays([[3, 4], [0, 2]]),
        arrays([[-3, 4]]),
        arrays([D1, D2, D3]),
        arrays([[0.03, 0.04], [1.0, -1.0], [-5.0, 12.0]]),
        arrays([[0, 2], [0, -5]]),
        arrays([[1.0, 0.0], [-2.0, 0.0], [0.003, 0.004]]),
        arrays([[-2], [2]]),
    ),
    random=lambda rng: (tenths(rng, *rng.integers(2, 6, 2)),),
    edges={
        "a zero row": (
            *map(arrays, ([Q, 0 * Q, D1], [0 * Q, Q], [0 * Q, Q, 0 * Q])),
            *map(arrays, ([[3, 4], [0, 0]], [[0, 0]])),
        ),
        "an array of integers": ((np.array([[3, 4], [0, 2]]),),),
    },
    hints=(
        "`np.linalg.norm` takes an `axis`. You want one length for each row.",
        "To divide row by row, the lengths must form a column, of shape (rows, 1). Look up "
        "`keepdims`.",
        "Before you divide, raise `ValueError` if any length is 0. Use `/`, not `/=`, so that the "
        "caller's matrix is left alone.",
    ),
    why="A column of lengths is broadcast along each row, so each vector is divided by its own.",
    model=_unit_rows,
    called={"wrong_axis": None},
    mistakes=explained(
        slip("not_normalised", np.asarray),
        "What comes back is the same as what went in. Is the result of your division kept? "
        "Assigning to a loop's variable, for one, leaves the array as it was.",
        slip(
            "zero_row_left_as_zero",
            lambda m: m / np.maximum(norm(m, axis=1, keepdims=True), 1e-12),
            looks_like=lambda case, actual, _: np.array_equal(np.any(actual, 1), case[0].any(1)),
        ),
        "A zero row can come back as zeros, which hides it. Even one must `raise` a `ValueError`.",
        slip(
            "zero_row_dropped",
            lambda m: normalize_rows(m[m.any(axis=1)]),
            looks_like=lambda case, actual, _: len(actual) == case[0].any(1).sum() < len(case[0]),
        ),
        "A zero row is left out, so later rows move up. Even one must `raise` a `ValueError`.",
    ),
)


def _queries_and_documents(rng: Rng) -> tuple[Numbers, Numbers]:
    queries, documents, dimension = rng.integers(1, 6, 3)
    return tenths(rng, queries, dimension + 1), tenths(rng, documents, dimension + 1)


_PAIR_UP = Fork(
    lambda queries, documents: queries @ documents.T,
    slip("transpose_missing", np.matmul, np.dot),
    "The queries meet the columns of `documents`, but a document is a row. `.T` turns them round.",
    slip("matching_rows_only", lambda q, d: (q * d).sum(axis=1), np.multiply),
    "You pair query i with document i alone, as `*` does. Each query must meet every document.",
    slip("reshaped_not_transposed", lambda q, d: q @ d.reshape(d.T.shape)),
    "The documents' components get mixed up, as by `reshape`. `.T` turns rows into columns.",
    slip("scores_in_document_order", lambda q, d: (d @ q.T).reshape(len(q), len(d))),
    "The scores run document by document. All of the first query's scores must come first.",
)
_EACH_LENGTH = Fork(
    lambda x, y: (x, y),
    slip("norm_of_the_whole_matrix", lambda x, y: (norm(x), y), lambda x, y: (x, norm(y))),
    "A whole matrix is divided by one length, as `norm` gives with no `axis`. Each row needs one.",
    taught=slips.ROW_LENGTHS.taught,
)
_NORMALISE = Fork(
    lambda q, d, x, y: _PAIR_UP(q / x, d / y),
    slip("not_normalised", lambda q, d, *_: _PAIR_UP(q, d)),
    "The lengths are still in the scores. It is the rows of length 1 that must be multiplied.",
    slip("queries_not_normalised", lambda q, d, x, y: _PAIR_UP(q, d / y)),
    "The queries' lengths are still in the scores. They change no ranking, but a cosine has none.",
    slip("documents_not_normalised", lambda q, d, x, y: _PAIR_UP(q / x, d)),
    "The documents' lengths are still in the scores, and it is they that can change a ranking.",
    slip(
        "same_length_twice", lambda q, d, x, y: q @ d.T / x**2, lambda q, d, x, y: q @ d.T / y.T**2
    ),
    "One vector's length is divided out twice over, and the other's not at all. Each must go once.",
    slip("correlation", lambda q, d, *_: np.corrcoef(q, d)[: len(q), len(q) :]),
    "Each vector has its own mean taken off, as in `np.corrcoef`. A cosine takes them as they are.",
    slip("missing_brackets", lambda q, d, x, y: _PAIR_UP(q / x, d * y)),
    "You divide by one length and multiply by the other, as `x / a * b` does. Divide by `(a * b)`.",
    slip("added_the_lengths", lambda q, d, x, y: q @ d.T / (x + y.T)),
    "You divide by the sum of the two lengths. The denominator is their product.",
    slip("normalised_the_scores", lambda q, d, *_: normalize_rows(_PAIR_UP(q, d))),
    "Rows of scores get scaled to length 1. It is the vectors that need it, before you multiply.",
    slip("lengths_not_paired", lambda q, d, x, y: _PAIR_UP(q, d) / (x.ravel() * y.ravel())),
    "Entry (i, j) needs the length of query i times that of document j. Two flat arrays of "
    "lengths pair i with i only: make the queries' lengths a column.",
    slip("normalised_the_columns", lambda *a: _PAIR_UP(*(m / norm(m, axis=0) for m in a[:2]))),
    _COLUMNS,
    taught=slips.ROW_LENGTHS.taught,
)


def _cosine_matrix(queries: Numbers, documents: Numbers) -> Any:
    known("the dot products", queries @ documents.T)
    x = known("the queries' lengths", slips.ROW_LENGTHS(queries))
    y = known("the documents' lengths", slips.ROW_LENGTHS(documents))
    known("the unit queries", normalize_rows(queries))
    known("the unit documents", normalize_rows(documents))
    cosines = _NORMALISE(queries, documents, *_EACH_LENGTH(x[:, None], y[:, None]))
    return slips.ROW_FOR_EACH_QUERY(slips.SIMILARITY(slips.SIGN(cosines)))


COSINE_MATRIX = kinds.Function(
    points=3,
    done_by=("simbook.retrieval.cosine_scores",),
    needs=("normalize_rows",),
    examples=(
        arrays([[3, 4], [0, 2]], [[2, 0], [-3, 4]]),
        arrays([Q], [D1, D2, D3]),
        arrays([[1.0, 1.0], [0.3, -0.4], [-2.0, 0.0]], [[5.0, 12.0], [0.0, 0.5]]),
        arrays([[3, 4]], [[4, 3]]),
        arrays([[0, 3]], [[0, -2], [0, 3], [0, 1]]),
    ),
    random=_queries_and_documents,
    hints=(
        "Once the rows have length 1, every cosine is a plain dot product.",
        "`A @ B` pairs the rows of A with the columns of B. Your documents are rows, and `.T` "
        "turns rows into columns.",
    ),
    why="Normalising costs one pass over each matrix, and then one matrix product gives every "
    "cosine.",
    model=_cosine_matrix,
    called={"wrong_axis": None},
)

WHAT_A_RAW_QUERY_DOES = kinds.Choice(
    points=1,
    hints=(
        "Write one score as ‖q‖ ‖d‖ cos θ, and put in the two lengths.",
        "Ask separately about the order of the scores and about their size.",
    ),
    why="Every score is 5 times its cosine. That keeps the order, and it lets a cosine of 0.1 "
    "reach a cut-off of 0.5.",
    mistakes=explained(
        slip("query_length_stays_in", "a"),
        "The order is safe, but the query's length is still a factor in every score. What does "
        "that do to a comparison with a fixed number?",
        slip("shared_factor_keeps_order", "c"),
        "The query's length multiplies every document's score alike, and a shared positive factor "
        "cannot change an order.",
        slip("longer_query_scores_higher", "d"),
        "A query longer than 1 multiplies each score by more than 1, so positive scores rise.",
    ),
)


def _long_query(rng: Rng) -> dict[str, float]:
    length, cosine = rng.uniform(1.5, 5), rng.uniform(-0.9, 0.9)
    return {"L": length, "c": cosine, "r": np.sqrt(length**2 + 1 - 2 * length * cosine)}


LONG_QUERY_STEPS = kinds.Derivation(
    points=3,
    where=_long_query,
    steps=(
        Step("give q·d", "L c"),
        Step("give the squared distance ‖q − d‖²", "L c"),
        Step("give the cosine in terms of the length and the distance", "L r"),
    ),
    hints=(
        "A dot product is one length, times the other, times the cosine.",
        "Start from ‖q − d‖² = ‖q‖² + ‖d‖² − 2 q·d, and put in what you know.",
        "Step 2 equals r². Solve that equation for c. With L = 1 you should get 1 − r²/2.",
    ),
    why="L is the same for every document, so the distance still falls as the cosine rises. The "
    "ranking survives a raw query, but 1 − r²/2 no longer gives the cosine.",
    mistakes=explained(
        slip("query_taken_as_unit", {1: c}, {2: 2 - 2 * c, 3: 1 - r**2 / 2}),
        "That holds only when both vectors have length 1. Here the query's length is L.",
        slip("query_taken_as_unit", {2: 2 - 2 * L * c}),
        "Your first term is 1 + 1, but only the document has length 1. The query's is L.",
        slip("length_not_squared", {2: L + 1 - 2 * L * c}),
        "The expansion starts with the query's squared length.",
        slip("cosine_for_dot_product", {2: L**2 + 1 - 2 * c}),
        "The cross term is twice the dot product, which is your step 1, not the bare cosine.",
        slip("cross_term_once", {2: L**2 + 1 - L * c}),
        "The dot product appears twice when you multiply (q − d)·(q − d) out.",
        slip("distance_not_squared", {3: (L**2 + 1 - r) / (2 * L)}),
        "r is the distance itself, so step 2 equals its square.",
        slip("sign_lost_in_solving", {3: (r**2 - L**2 - 1) / (2 * L)}),
        "The sign is wrong: a larger distance must give a smaller cosine.",
    ),
)

_SQUARED = Fork(
    np.asarray,
    slip("squared_distance_as_distance", np.square),
    "The index has squared the distances already, and you square them again.",
    slip("needless_root", np.sqrt),
    "The identity holds the squared distance, which is what you are given. Take no root.",
)
_SOLVE = Fork(
    lambda s: 1 - s / 2,
    slip("squared_distance_as_distance", lambda s: 1 - s / np.sqrt(2)),
    "The division is by √2, the distance between orthogonal unit vectors, but these are squared "
    "distances. Even with a distance it would not give the cosine.",
    slip("straight_line_in_the_distance", lambda s: 1 - np.sqrt(s / 2)),
    "The cosine is a straight line in the squared distance. A square root bends that line.",
    slip("not_halved", lambda s: 1 - s, lambda s: 2 - s, lambda s: (2 - s) / np.sqrt(2)),
    "The squared distance does not end up halved. It spans 0 to 4, twice the cosine's 1 to −1.",
    slip("reciprocal_similarity", lambda s: 1 / (1 + s)),
    "1 / (1 + x) keeps the order, but it is not the cosine: it can never reach 0.",
    slip("halved_twice", lambda s: 1 - s / 4),
    "The squared distance ends up divided by 4. Opposite vectors, at 4, need to come out as −1.",
    slip("cosine_distance", lambda s: s / 2),
    "Identical vectors come out as 0, as in a distance. A cosine starts at 1 and falls from there.",
    slip("scaled_by_the_largest", lambda s: 1 - s / s.max()),
    "The largest distance in the array sets the scale. Each cosine depends on its own alone.",
    slip("identity_not_solved", lambda s: 2 - 2 * s),
    "2 − 2x turns a cosine into a squared distance. You need the way back: solve for x.",
    slip("wrong_sign", lambda s: s / 2 - 1, lambda s: 1 + s / 2, lambda s: s - 2, lambda s: 1 + s),
    "A larger distance must give a smaller cosine. Look at the signs as you solve for it.",
    slip("halved_the_one", lambda s: (1 - s) / 2),
    "Identical vectors are 0 apart, and come out as 1/2 in place of 1. Check what you halve.",
)
_COSINE = Fork(
    slips.SIGN,
    slip("angle_returned", np.arccos, lambda cosine: np.degrees(np.arccos(cosine))),
    "You go on to the angle. Stop at its cosine.",
    harmless=[lambda cosine: np.clip(cosine, -1, 1)],
)

COSINES_FROM_INDEX = kinds.Function(
    points=2,
    examples=(arrays([2]), arrays([0, 1, 2]), arrays([0.25, 3, 4]), arrays([0.0003, 1.23457])),
    random=lambda rng: (rng.integers(1, 400, rng.integers(3, 7)) / 100,),
    hints=(
        "Try it on orthogonal unit vectors. What is their squared distance, and their cosine?",
        "Do not patch the old formula. Solve ‖a − b‖² = 2 − 2 cos θ for the cosine, and note which "
        "side you have been given.",
    ),
    why="The cosine is a straight line in the squared distance, so it needs no root or square.",
    model=lambda squared: slips.UNSORTED(_COSINE(_SOLVE(_SQUARED(squared)))),
)

MEASURE_FOR_SONGS = kinds.Choice(
    points=1,
    hints=(
        "Is length noise here, or something that the model learned and that you want?",
        "Which of the four scores rises when a song's vector grows and keeps its direction?",
    ),
    why="The model was trained to make the dot product come out right, and it uses length to do "
    "so. Normalising would discard that.",
    mistakes=explained(
        slip("cosine_drops_the_signal", "a"),
        "The cosine divides length out, and here length holds the popularity that you want.",
        slip("normalised_dot_is_cosine", "b"),
        "A dot product with normalised songs ranks exactly as the cosine does, so the popularity "
        "is gone.",
        slip("distance_punishes_length", "d"),
        "Distance favours songs about as long as the listener's vector. Beyond that, a more "
        "popular song ranks lower.",
    ),
)

NO_THRESHOLD_FITS = kinds.Construct(
    points=2,
    shape=(2, 2),
    expects="a list of two rows, each with two scores",
    measure=lambda s: {"relevant scores": s.diagonal(), "irrelevant scores": [s[0, 1], s[1, 0]]},
    hints=(
        "A threshold fails if some irrelevant pair scores at least as high as some relevant pair.",
        "Those two pairs cannot share a query. Give one query high scores and the other low ones.",
    ),
    why="A ranking compares scores within one query. A threshold compares them across queries, "
    "which asks more of the model.",
    mistakes=explained(
        slips.not_cosines([[9, 7], [2, 5]]),
        slip(
            "ranking_is_wrong",
            [[0.9, 0.7], [0.5, 0.2]],
            looks_like=lambda s: s[0, 0] <= s[0, 1] or s[1, 1] <= s[1, 0],
        ),
        "One of the queries does not score its own document strictly highest. In row 0 the first "
        "score must be the larger, and in row 1 the second.",
        slip(
            "a_threshold_fits",
            [[0.9, 0.1], [0.2, 0.8]],
            looks_like=lambda s: s.diagonal().min() > max(s[0, 1], s[1, 0]),
        ),
        "Both rankings are right, but both relevant scores are above both irrelevant ones, so a "
        "threshold between them works.",
    ),
)

REVIEW_THE_DESIGN = kinds.Written(
    points=2,
    hints=(
        "Go through the five failures in chapter 7. Four of them are here.",
        "For each, say what to do instead, not only what is wrong.",
    ),
    rubric=(
        "Finds the mixed models, and embeds every document again.",
        "Finds that raw vectors let length decide the ranking, and normalises them.",
        "Finds the borrowed 0.8, and chooses it again from labels or takes the top k.",
        "Says that a score is not a probability, and stops showing it as one.",
    ),
)
