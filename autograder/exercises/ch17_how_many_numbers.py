"""Chapter 17: how many numbers does a text need?"""

from itertools import combinations
from typing import Any

import numpy as np
import sympy as sp
from numpy.linalg import norm

from autograder.exercises import slips
from autograder.exercises.cases import D1, D2, D3, Q, arrays, tenths, unit_rows
from autograder.judge import kinds, pictures
from autograder.judge.compare import Numbers
from autograder.judge.kinds import Fork, Rng, Step, explained, known, slip
from autograder.judge.kinds.symbolic import free, is_expanded, is_sum_of_squares
from solutions.ch17_how_many_numbers import a1, a2, b1, b2

_DOT, _ERROR = a1 * b1 + a2 * b2, a1 * b2 + a2 * b1

TWO_SIGNS_STEPS = kinds.Derivation(
    points=3,
    where=free("a1 a2 b1 b2"),
    steps=(
        Step("give the estimate for equal signs, multiplied out", "a1 a2 b1 b2", is_expanded),
        Step("give the estimate for different signs, multiplied out", "a1 a2 b1 b2", is_expanded),
        Step("give the variance, as a square", "a1 a2 b1 b2", is_sum_of_squares),
    ),
    hints=(
        "Put in r = [1, 1] for the first step, and r = [1, −1] for the second.",
        "Subtract a·b from each estimate. How do the two gaps compare, and so their squares?",
    ),
    why="The two estimates miss a·b by the same amount, one above and one below. So they are right "
    "on average, and the variance is that amount squared.",
    mistakes=explained(
        slip("no_cross_terms", {1: _DOT}),
        "That is a·b itself. Each term of one bracket multiplies each term of the other.",
        slip("two_minus_signs", {2: a1 * b1 - a2 * b2 - _ERROR}),
        "Both brackets hold the minus sign, so one of the four products gets it twice.",
        slip("signs_on_one_vector", {2: sp.expand((a1 - a2) * (b1 + b2))}),
        "Only one bracket has the minus sign in yours. Both vectors meet the same signs.",
        slip("added_not_averaged", {3: 2 * _ERROR**2}),
        "That is the sum of the two squared gaps. Each happens half of the time, so average them.",
        slip("gap_between_the_estimates", {3: 4 * _ERROR**2}),
        "That is the squared gap between the two estimates. Measure each from their mean, a·b.",
        slip("mean_not_subtracted", {3: _DOT**2 + _ERROR**2}),
        "That is the average squared estimate. Subtract a·b from each before you square.",
    ),
)

_NO_VARIANCE = "You set the variance equal to the standard deviation. Square the target first."
_NO_SQUARE = "The cosine goes into the formula squared."
_VARIANCE = Fork(np.square, slip("deviation_for_variance", np.asarray), _NO_VARIANCE)
_COSINE_SQUARED = Fork(np.square, slip("cosine_not_squared", np.asarray), _NO_SQUARE)

COMPONENTS_NEEDED = kinds.Exact(
    points=1,
    tolerance=1e-9,
    numbers=kinds.OwnNumbers(
        book=(768, sp.Rational(1, 2), sp.Rational(1, 20)),
        draw=lambda rng: (
            int(rng.choice([1024, 1536, 3072])),
            sp.Rational(int(rng.integers(1, 10)), 10),
            sp.Rational(1, int(rng.choice([10, 20]))),
        ),
        question="Two unit vectors of {0} components have a cosine of {1}. Take the variance of a "
        "random projection's estimate to be (1 + cos²θ) / m. What m gives it a standard deviation "
        "of {2}?",
        solve=lambda _, cosine, spread: (1 + cosine**2) / spread**2,
    ),
    hints=(
        "The formula gives a variance, and the target is a standard deviation. Convert the target.",
        "Set the two variances equal, and solve for m. One of the numbers given plays no part.",
    ),
    why="Halving the spread takes four times the components, however many you started with. That "
    "is why a random projection saves most on very long vectors.",
    model=lambda _, cosine, spread: (1 + _COSINE_SQUARED(float(cosine))) / _VARIANCE(float(spread)),
    mistakes=explained(
        slip("deviation_for_variance", lambda _, cosine, spread: (1 + cosine**2) / spread),
        _NO_VARIANCE,
        slip("cosine_not_squared", lambda _, cosine, spread: (1 + cosine) / spread**2),
        _NO_SQUARE,
        slip("cosine_left_out", lambda _, cosine, spread: 1 / spread**2),
        "That would do at a right angle. These vectors have a cosine, which adds to the variance.",
        slip("squared_the_sum", lambda _, cosine, spread: (1 + cosine) ** 2 / spread**2),
        "You squared 1 + cos θ as a whole. Only the cosine is squared.",
    ),
)

_PROJECT = Fork(
    lambda q, d, s: (q @ s, d @ s),
    slip("only_one_side_projected", lambda q, d, s: (q, d @ s), lambda q, d, s: (q @ s, d)),
    "Only one side goes through the signs. Queries and documents must meet the same ones.",
    slip("signs_by_rows", lambda q, d, s: (q @ s.T, d @ s.T)),
    "You use the rows of `signs`. Each vector r is a column.",
    slip("normalised", lambda q, d, s: (unit_rows(q) @ s, unit_rows(d) @ s)),
    "You cut the vectors to length 1. Here the estimate is of the plain dot product.",
    slip("only_the_signs_kept", lambda q, d, s: (np.sign(q @ s), np.sign(d @ s))),
    "You keep only the sign of each projection. Multiply r·q and r·d themselves.",
)
_ESTIMATES = Fork(
    lambda q, d: q @ d.T,
    slip("averaged_before_multiplying", lambda q, d: np.outer(q.mean(axis=1), d.sum(axis=1))),
    "You average over the columns and then multiply. Multiply for each column first.",
    slip("averaged_before_multiplying", lambda q, d: np.outer(q.sum(axis=1), d.sum(axis=1))),
    "You combine the columns and then multiply. Multiply for each column first.",
    slip("one_column_only", lambda q, d: q[:, :1] * d[:, 0], lambda q, d: q[:, -1:] * d[:, -1]),
    "Only one column of `signs` counts. Add up every column's estimate.",
    slip("projections_added", lambda q, d: np.add.outer(q.sum(axis=1), d.sum(axis=1))),
    "You add r·q and r·d. An estimate is their product.",
)
_AVERAGE = Fork(
    lambda totals, n, m: totals / m,
    slip("summed_not_averaged", lambda totals, n, m: totals),
    "Your total is not divided by m. Each estimate is already right on average: take their mean.",
    slip("divided_by_the_old_dimension", lambda x, n, m: x / n, lambda x, n, m: x / (n * m)),
    "Your total ends up divided by n, the old dimension. Only m, the number of columns, belongs.",
    slip("scaled_twice", lambda totals, n, m: totals / m**2),
    "Your total is divided by m twice, as it is if each projection is divided. Divide once.",
    slip("root_once", lambda totals, n, m: totals / np.sqrt(m)),
    "You divide by √m once. That is right for each of the two vectors, and so m in all.",
)


def _projected(queries: Numbers, documents: Numbers, signs: Numbers) -> Any:
    totals = known("the sums of the estimates", _ESTIMATES(*_PROJECT(queries, documents, signs)))
    return slips.ROW_FOR_EACH_QUERY(_AVERAGE(totals, *signs.shape))


def _vectors_and_signs(rng: Rng) -> tuple[Numbers, ...]:
    n, m = int(rng.integers(3, 7)), int(rng.integers(2, 6))
    signs = rng.choice([-1.0, 1.0], (n, m))
    return tenths(rng, int(rng.integers(1, 4)), n), tenths(rng, int(rng.integers(2, 5)), n), signs


PROJECTED_SCORES = kinds.Function(
    points=2,
    examples=(
        arrays([Q], [D1], [[1, 1], [1, -1], [1, 1]]),
        arrays([Q, D3], [D1, D2], [[1, 1, -1], [1, -1, -1], [1, 1, 1]]),
        arrays([Q], [D1, D2, D3], [[1], [-1], [1]]),
    ),
    random=_vectors_and_signs,
    hints=(
        "`queries @ signs` holds r·q for every query and every column r. Do likewise for the "
        "documents.",
        "The dot product of two short vectors adds up their m estimates. You want the average.",
    ),
    why="Projecting is one matrix product, and searching the short vectors is another. The same "
    "signs must serve queries and documents, so store them with the index.",
    model=_projected,
)

_AS_GIVEN = Fork(
    lambda q, d: (q, d, d),  # the query, the documents, and what the axes are fitted to
    slip(
        "centred",
        lambda q, d: (q, d, d - d.mean(axis=0)),
        lambda q, d: (q, d - d.mean(axis=0), d - d.mean(axis=0)),
        lambda q, d: (q - d.mean(axis=0), d - d.mean(axis=0), d - d.mean(axis=0)),
    ),
    "The mean document is subtracted, as by `np.cov` or `PCA`. Here the vectors are used as given.",
    slip("normalised_first", lambda q, d: (q, d, unit_rows(d))),
    "You cut the documents to length 1 before you find the axes. Here they are used as given.",
    slip("query_in_the_fit", lambda q, d: (q, d, np.vstack([q, d]))),
    "The query helps to choose your axes, so every search needs a new index. Use only documents.",
)
_BEST_AXES = Fork(
    lambda axes, m: axes[:m].T,
    slip("columns_for_axes", lambda axes, m: axes[:, :m]),
    "In effect you project on to the columns of the SVD's third array. The axes are its rows.",
    slip("worst_axes", lambda axes, m: axes[-m:].T),
    "You keep the axes that hold the least. `svd` puts the best first; `eigh`, last.",
    slip("all_axes_kept", lambda axes, m: axes.T),
    "Nothing is dropped from your vectors. Keep only their dot products with the first m axes.",
    slip("components_for_axes", lambda axes, m: np.eye(axes.shape[1])[:, :m]),
    "You keep the first m components as they stand. Take dot products with the axes instead.",
    slip("axes_off_by_one", lambda x, m: x[: m + 1].T, lambda x, m: x[: m - 1].T),
    "You keep one axis too many or too few. `[:m]` holds exactly the first m.",
    slip("axes_off_by_one", lambda x, m: x[1 : m + 1].T, lambda x, m: x[1:m].T),
    "You skip the first axis, which holds the most. Indices count from 0.",
)
_ON_THE_AXES = Fork(
    lambda q, d, axes, sizes: (q @ axes, d @ axes),
    slip("query_not_projected", lambda q, d, axes, sizes: (q[: len(sizes)], d @ axes)),
    "You only cut the query short. It needs its dot products with the same axes as the documents.",
    slip(
        "axes_rescaled",
        lambda q, d, axes, sizes: (q @ axes * sizes, d @ axes * sizes),
        lambda q, d, axes, sizes: (q @ axes, d @ axes / sizes),
    ),
    "Your short vectors are multiplied or divided by the singular values, as the rows of the SVD's "
    "first array are. Take plain dot products with the axes.",
)
_SHORT_COSINES = slips.cosines_after(
    "lengths_before_cutting",
    "You divide by the length that a vector had when it was whole. Dropping components shortens "
    "each by a different amount, so take all the lengths afterwards.",
)
_ONE_EACH = Fork(
    lambda cosines, _: cosines,
    slip("column_against_a_row", lambda x, d: x * norm(d, axis=1) / norm(d, axis=1)[:, None]),
    "Every score meets every document's length, which makes a table. A column, as from "
    "`keepdims=True`, does that to a flat array: give the two one shape.",
)


def _pca(query: Numbers, documents: Numbers, m: int) -> Any:
    query, documents, fitted = _AS_GIVEN(query, documents)
    _, sizes, axes = np.linalg.svd(fitted, full_matrices=False)
    kept = _BEST_AXES(axes, m)
    short = _ON_THE_AXES(query, documents, kept, sizes[: len(kept.T)])
    return _ONE_EACH(_SHORT_COSINES(*short, query, documents), short[1])


def _search_to_shrink(rng: Rng) -> tuple[Numbers, Numbers, int]:
    while True:
        n = int(rng.integers(3, 6))
        vectors, m = tenths(rng, n + int(rng.integers(2, 4)), n), int(rng.integers(2, n))
        _, sizes, axes = np.linalg.svd(vectors[1:])
        # Where two axes nearly tie, or a short vector nearly vanishes, rounding would decide.
        if sizes[m - 1] - sizes[m] > 0.5 and norm(vectors @ axes[:m].T, axis=1).min() > 0.5:
            return vectors[0], vectors[1:], m


_THREE = arrays([3, 4, 12], [[4, 3, 0], [3, 4, 12], [0, 2, 1]])
_FOUR = np.array([D1, D2, D3, [4, -2, 1]])

PCA_COSINES = kinds.Function(
    points=3,
    done_by=("simbook.projection.shrunk_scores", "simbook.projection.principal_axes"),
    examples=((Q, _FOUR, 2), (D2, _FOUR, 1), (Q, _FOUR, 3), (D3, _FOUR, 2)),
    random=_search_to_shrink,
    tolerance=1e-4,
    hints=(
        "`_, _, axes = np.linalg.svd(documents, full_matrices=False)` gives one axis a row.",
        "`documents @ axes[:m].T` holds each document's m dot products. The query goes through "
        "the same matrix.",
        "Take the lengths last, from the short vectors: one for each row.",
    ),
    why="The axes come from the documents alone, so they are found once and stored. An axis may "
    "come out negated, but that negates one component of every vector and changes no cosine.",
    model=_pca,
)

_KEPT = Fork(
    lambda m: slice(m),
    slip("nothing_cut", slice(None)),
    "You score the whole vectors. Keep the first m components of each.",
    slip("wrong_end", lambda m: slice(-m, None)),
    "You keep components from the far end. Keep the first m.",
    slip("wrong_count", lambda m: slice(m + 1), lambda m: slice(m - 1)),
    "You keep one component too many or too few. `[:m]` holds exactly m.",
    slip("first_component_lost", lambda m: slice(1, m + 1), lambda m: slice(1, m)),
    "You skip the first component. Indices count from 0.",
)
_CUT = Fork(
    lambda q, d, kept: (q[kept], d[:, kept]),
    slip("rows_for_components", lambda q, d, m: (q[m], d[m]), lambda q, d, m: (q, d[m])),
    "The cut falls on the documents, as in `documents[:m]`. Keep every row, and cut the columns.",
    slip("rows_for_components", lambda q, d, kept: (q[kept], d[kept, kept])),
    "Documents are cut off as well as components. Keep every row.",
    slip("only_one_side_cut", lambda q, d, kept: (q[kept], d)),
    "The query and the documents end up with different dimensions. Cut the components of both.",
)

TRUNCATED_COSINES = kinds.Function(
    points=2,
    done_by=("simbook.projection.shrunk_scores",),
    examples=((*_THREE, 2), (Q, _FOUR, 1), (Q, _FOUR, 3), (D3, _FOUR[:1], 2)),
    random=_search_to_shrink,
    hints=(
        "Print the shape of `documents[:m]`. What has been cut?",
        "[3, 4, 12] / 13 is a unit vector. How long is it once its last component has gone?",
    ),
    why="Each vector loses a different share of its length to the cut. Normalising first leaves "
    "those shares in the scores, where they reorder the results.",
    model=lambda q, d, m: _ONE_EACH(_SHORT_COSINES(*(cut := _CUT(q, d, _KEPT(m))), q, d), cut[1]),
)


def _winning_pairs(documents: Numbers) -> set[tuple[int, ...]]:
    """The order changes only where two documents tie, so try one query between each two ties."""
    gaps = np.array([a - b for a, b in combinations(documents, 2)])
    ties = np.arctan2(gaps[:, 1], gaps[:, 0]) + np.pi / 2
    ties = np.sort(np.append(ties, ties + np.pi) % (2 * np.pi))
    between = (ties + np.append(ties[1:], ties[0] + 2 * np.pi)) / 2
    pairs = set()
    for scores in np.column_stack([np.cos(between), np.sin(between)]) @ documents.T:
        order = np.argsort(-scores)
        if scores[order[1]] - scores[order[2]] > 1e-12 * abs(documents).max():
            pairs.add(tuple(sorted(order[:2].tolist())))
    return pairs


def _three_in_line(documents: Numbers) -> bool:
    areas = [np.linalg.det([b - a, c - a]) for a, b, c in combinations(documents, 3)]
    return bool(np.abs(areas).min() <= 1e-12 * abs(documents).max() ** 2)


def _out_of_reach(documents: Numbers) -> list[list[int]]:
    won = _winning_pairs(documents)
    return [[i + 1, j + 1] for i, j in combinations(range(4), 2) if (i, j) not in won]


EVERY_PAIR_WINS = kinds.Construct(
    points=2,
    shape=(4, 2),
    expects="a list of four vectors, each with two components",
    holds=lambda documents: not _out_of_reach(documents),
    otherwise="Some pair is never the top two.",
    measure=lambda documents: {"pairs out of reach, counting from 1": _out_of_reach(documents)},
    picture=lambda documents: pictures.arrows({f"d{n + 1}": d for n, d in enumerate(documents)}),
    hints=(
        "The proof needed two diagonals that cross. Must four points always have those?",
        "A pair can win if some straight line has it on one side and the other two on the other. "
        "Start with a triangle, and try the fourth tip in different places.",
    ),
    why="With one tip inside the triangle of the others, no two diagonals cross, and a line can "
    "cut off any pair. It buys one document only: among five tips, no three in line, some four "
    "always have crossing diagonals.",
    mistakes=explained(
        slip("three_in_line", [[1, 0], [2, 0], [3, 0], [0, 1]], looks_like=_three_in_line),
        "Three of your tips lie on a line, or two coincide. The middle one then scores between the "
        "outer two, which can never both beat it.",
        slip(
            "diagonals_cross",
            [[2, 0], [0, 1], [-1, 0], [0, -3]],
            looks_like=lambda documents: len(_out_of_reach(documents)) == 2,
        ),
        "Your tips are the corners of a shape whose diagonals cross, so the proof still applies, "
        "whatever their lengths.",
    ),
)

WHY_ONE_VECTOR_FAILED = kinds.Choice(
    points=1,
    hints=(
        "Try to design vectors for this collection yourself. You have more components than "
        "documents.",
        "What does a random projection do to dot products, as m grows?",
    ),
    why="Give each document an axis of its own, and let a query be the sum of its two answers: 24 "
    "components are then perfect. The room is there, and MiniLM uses it for something else.",
    mistakes=explained(
        slip("dimension_blamed", "a"),
        "One model's failure is no proof about all vectors. With an axis for each document, what "
        "would the sum of two axes score?",
        slip("proof_stretched", "b"),
        "The proof needed diagonals that cross, as they must on a circle. With more dimensions, "
        "they can miss one another.",
        slip("projection_adds_nothing", "d"),
        "A random projection estimates the dot products that you already have. With many "
        "components it copies them closely, wrong answers and all.",
    ),
)

_HOLDERS = Fork(
    lambda counts: (counts > 0).sum(axis=0),
    slip("occurrences_for_holders", lambda counts: counts.sum(axis=0)),
    "Your h adds up the word's counts. A document that holds the word adds 1, however often.",
    slip("holders_along_a_row", lambda c: (c > 0).sum(1), lambda c: (c > 0).sum(1)[:, None]),
    "You count the different words in each document. For h, count down each column: `axis=0`.",
)
_DOCUMENT_COUNT = Fork(
    len,
    slip("words_for_documents", lambda counts: counts.shape[1]),
    "Your N is the number of columns. The documents are the rows.",
)
_ODDS = Fork(
    lambda n, h: (n - h + 0.5) / (h + 0.5),
    slip("odds_not_bracketed", lambda n, h: (n - h + 0.5) / h + 0.5),
    "Your fraction divides by h alone, and then adds 1/2. Put brackets round h + 1/2.",
)
_RARITY = Fork(
    np.log1p,
    slip("one_left_out", np.log, lambda odds: np.maximum(np.log(odds), 0)),
    "The 1 inside the logarithm is missing. It keeps even a common word's rarity above 0.",
    slip("one_added_twice", lambda odds: np.log(2 + odds)),
    "Your logarithm has 2 where the formula has 1. `np.log1p` adds a 1 of its own.",
    slip("wrong_logarithm", lambda odds: np.log10(1 + odds), lambda odds: np.log2(1 + odds)),
    "The logarithm is the natural one, `np.log`.",
    slip("no_logarithm", lambda odds: 1 + odds),
    "The rarity reaches your credit with no logarithm taken.",
    slip("rarity_left_out", np.ones_like),
    "The word's rarity has no effect on your credit. Multiply by it.",
)
_DOCUMENT_LENGTHS = Fork(
    lambda counts: counts.sum(axis=1)[:, None],
    slip("distinct_words_for_length", lambda counts: (counts > 0).sum(axis=1)[:, None]),
    "Your length counts each word once. It is the sum of the counts, repeats and all.",
    slip("lengths_across_the_columns", lambda counts: counts.sum(axis=1)),
    "NumPy pairs your lengths with the words. Make them a column, with `keepdims=True`.",
)
_RELATIVE = Fork(
    lambda lengths, counts: lengths / lengths.mean(),
    slip("length_not_relative", lambda lengths, counts: lengths),
    "Your L is the document's length itself. Divide it by the average length.",
    slip("mean_of_every_count", lambda lengths, counts: lengths / counts.mean()),
    "You divide by the mean of the whole table. Add up each row first, and average the sums.",
    slip("length_ignored", 1.0),
    "Your K is the same for every document. It must grow with the document's own length.",
)
_K = Fork(
    lambda length: 1.5 * (0.25 + 0.75 * length),
    slip("missing_brackets", lambda length: 1.5 * 0.25 + 0.75 * length),
    "In your K, the 3/2 multiplies only the 1/4. Put brackets round the sum.",
)
_SATURATE = Fork(
    lambda f, k: f / (f + k),
    slip("other_bm25", lambda f, k: 2.5 * f / (f + k)),
    "You multiply by 5/2, as some versions of BM25 do. This formula does not.",
    slip("count_not_in_the_denominator", lambda f, k: f / k),
    "The count is divided by K alone. It belongs in the denominator too: f + K.",
)


def _bm25(counts: Numbers) -> Any:
    rarity = known("the rarities", _RARITY(_ODDS(_DOCUMENT_COUNT(counts), _HOLDERS(counts))))
    return rarity * _SATURATE(counts, _K(_RELATIVE(_DOCUMENT_LENGTHS(counts), counts)))


def _counts(rng: Rng) -> tuple[Any]:
    shape = int(rng.integers(2, 6)), int(rng.integers(2, 7))
    counts = rng.choice([0, 0, 0, 1, 1, 2, 5], shape)
    counts[np.arange(shape[0]), rng.integers(shape[1], size=shape[0])] += 1
    return (counts,)


BM25_WEIGHTS = kinds.Function(
    points=3,
    done_by=("simbook.likes.keyword_vectors",),
    examples=(
        (np.array([[1, 0], [3, 2]]),),
        (np.array([[2, 1, 0], [0, 1, 0]]),),
        (np.array([[1, 0, 4], [1, 1, 0], [2, 0, 0]]),),
        (np.array([[20, 0], [0, 9], [0, 30], [0, 12]]),),  # a credit above 1 survives truncation
        (np.array([[2, 0, 1]]),),
        (np.array([[1], [1], [4]]),),
    ),
    random=_counts,
    hints=(
        "The rarity is one number for each column, and K is one for each row. Work them out apart.",
        "`(counts > 0).sum(axis=0)` counts the documents that hold each word.",
        "`counts.sum(axis=1, keepdims=True)` gives the lengths as a column, which lines up with "
        "the rows of `counts`.",
    ),
    why="Nothing in a document's vector depends on the query, so it is worked out once. A search "
    "is then a dot product with the query's counts.",
    model=_bm25,
    # As a fork it would hide other slips, and so fit any answer that gives only zeros.
    mistakes=explained(
        slip("stored_as_integers", lambda counts: np.trunc(_bm25(counts))),
        "Your credits are cut down to whole numbers. An array made by `np.zeros_like(counts)` or "
        "`counts.copy()` does that: ask for floats.",
    ),
)

_TOKEN_TABLE = Fork(
    lambda q, d: q @ d.T,
    slip("normalised", lambda q, d: unit_rows(q) @ unit_rows(d).T, lambda q, d: q @ unit_rows(d).T),
    "You cut tokens to length 1. Here the table holds plain dot products.",
    slip("lost_the_sign", lambda q, d: abs(q @ d.T)),
    "You take the size of each dot product. A large negative one is a bad match.",
)
_BEST_MATCHES = Fork(
    lambda table: table.max(axis=1),
    slip("best_for_each_document_token", lambda table: table.max(axis=0)),
    "You find a match for each token of the document. It is each query token that picks its best.",
    slip("one_best_cell", lambda table: table.max(keepdims=True)[0]),
    "You keep only the largest entry of the whole table. Every query token has a best match.",
    slip("best_not_reset", lambda table: np.maximum.accumulate(table.max(axis=1))),
    "One token's best match carries over to the next. Start afresh for each query token.",
    slip("positions_for_scores", lambda table: table.argmax(axis=1)),
    "You take where a best match is, not its score. `argmax` gives positions, and `max` values.",
    slip("no_maximum", lambda table: table.sum(axis=1), lambda table: table.mean(axis=1)),
    "Every token of the document counts, which dilutes the match. Only each row's largest should.",
    slip("worst_match", lambda table: table.min(axis=1)),
    "You take each token's lowest dot product. Higher is better.",
    slip("matching_rows_only", np.diagonal),
    "You pair first with first, and second with second. Each query token meets every document one.",
    slip("chosen_by_size", lambda table: table[range(len(table)), abs(table).argmax(axis=1)]),
    "You choose the dot product that is farthest from 0. A large negative one is a bad match.",
)
_ANY_SIZE = Fork(
    np.asarray,
    slip("best_starts_at_zero", lambda best: np.maximum(best, 0)),
    "A negative best match counts as 0, as it does if the best so far starts at 0. Every dot "
    "product in a row may be negative.",
    slip("bounded_like_a_cosine", lambda x: np.maximum(x, -1), lambda x: np.minimum(x, 1)),
    "Your best matches stop at −1 or at 1, as if they were cosines. A dot product has no bounds.",
)
_ADD_MATCHES = Fork(
    lambda best, tokens: best.sum(),
    slip("averaged_the_matches", lambda best, _: best.mean(), lambda best, n: best.sum() / n),
    "You divide by a number of tokens. MaxSim is the plain sum of the best matches.",
    slip("matches_not_summed", lambda best, _: best),
    "The tokens' results come back one by one. MaxSim adds them up.",
)


def _max_sim(query_tokens: Numbers, document_tokens: Numbers) -> Any:
    table = known("the table of dot products", _TOKEN_TABLE(query_tokens, document_tokens))
    return _ADD_MATCHES(_ANY_SIZE(_BEST_MATCHES(table)), len(document_tokens))


def _two_texts(rng: Rng) -> tuple[Numbers, Numbers]:
    n = int(rng.integers(2, 5))
    return tenths(rng, int(rng.integers(2, 5)), n), tenths(rng, int(rng.integers(1, 6)), n)


MAX_SIM = kinds.Function(
    points=2,
    done_by=("simbook.likes.late_scores",),
    examples=(
        arrays([[1, 0], [0, 1]], [[3, -1], [1, 2], [-2, 1]]),
        arrays([[1, 2]], [[2, 1], [0, 3]]),
        arrays([[1, 0], [0, 1]], [[2, -2], [1, -3]]),
        arrays([[1, 0], [0, 4], [0, 4]], [[0, -30], [-1, -40]]),
        arrays([[1, 2], [3, -1]], [[2, 1]]),
    ),
    random=_two_texts,
    hints=(
        "One matrix product gives the table: a row for each query token, a column for each "
        "document token.",
        "Take the largest of each row, and then add. Which `axis` gives one result a row?",
    ),
    why="A maximum ignores everything but the best match, so adding tokens to a document can "
    "never lower its score. It is not symmetric: the query asks, and the document answers.",
    model=_max_sim,
)

PARTS_CATALOGUE = kinds.Written(
    points=2,
    hints=(
        "How is a page of part numbers like a list of things that someone likes?",
        "Which search was perfect on the likes, with fewer components? What would it miss here?",
    ),
    rubric=(
        "Blames dilution, or numbers that look alike, and not the dimension.",
        "Tries keywords, smaller chunks or MaxSim first.",
        "Keeps the vectors for queries in plain words.",
        "Compares before and after on labelled queries of both kinds.",
    ),
)
