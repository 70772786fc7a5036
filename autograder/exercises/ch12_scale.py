"""Chapter 12: searching at scale."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import sympy as sp
from numpy.linalg import norm

from autograder.exercises import slips
from autograder.exercises.cases import D1, D2, D3, Q, apart, arrays, tenths, unit_rows
from autograder.judge import kinds, pictures
from autograder.judge.compare import Numbers, as_numbers
from autograder.judge.kinds import Fork, Rng, explained, known, slip
from autograder.judge.observe import Arguments
from autograder.judge.plain import Plain
from solutions.ch12_scale import exact_search, float16_cosine, probe_search


def _budget(m: int, count: int, n: int, width: int = 4) -> list[int]:
    return [width * count * n, width * m * count, m * count * n]


SEARCH_BUDGET = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=(200, 5_000_000, 768),
        draw=lambda rng: (
            50 * int(rng.integers(1, 10)),
            1_000_000 * int(rng.integers(2, 10)),
            int(rng.choice([256, 384, 512, 1024])),
        ),
        question="You score {0} queries against {1:,} documents of dimension {2}, all in float32. "
        "List the bytes that the documents take, the bytes that the whole score matrix takes, and "
        "the number of multiplications.",
        solve=_budget,
    ),
    hints=(
        "Write down the shape of the document matrix and of the score matrix.",
        "A float32 takes 4 bytes. One score takes one multiplication for each component.",
    ),
    why="Each pair of the three sizes makes a matrix to be held, and all three make the work.",
    mistakes=explained(
        slip("numbers_not_bytes", partial(_budget, width=1)),
        "You counted the numbers. Each takes more than one byte.",
        slip("bits_not_bytes", partial(_budget, width=32)),
        "The 32 in float32 counts bits, and a byte holds 8.",
        slip("float64_sizes", partial(_budget, width=8)),
        "Your bytes are those of float64, which is twice as wide.",
        slip("scores_have_no_dimension", lambda m, c, n: [4 * c * n, 4 * m * c * n, m * c * n]),
        "A score is a single number, however many components went into it.",
        slip("one_multiplication_a_score", lambda m, c, n: [4 * c * n, 4 * m * c, m * c]),
        "You counted the scores. Each is a dot product, with a multiplication a component.",
        slip("counted_the_additions", lambda m, c, n: [4 * c * n, 4 * m * c, 2 * m * c * n]),
        "Your last item counts the additions as well. Count the multiplications alone.",
    ),
)

KEEP_FROM_EACH_BLOCK = kinds.Choice(
    points=1,
    hints=(
        "Documents are often stored by topic. Where might a query's best ten then be?",
        "A document is safe to drop once you have seen enough others that beat it. How many?",
    ),
    why="All ten winners may share a block, so fewer will not do. An eleventh has ten better "
    "documents in its own block, so more are never needed.",
    mistakes=explained(
        slip("winners_share_a_block", "a"),
        "That gives plenty of candidates, but loses a winner whenever two share a block.",
        slip("likely_is_not_certain", "b"),
        "In a shuffled collection that would nearly always do. But nothing stops three or more "
        "winners from sharing a block.",
        slip("more_than_needed", "d"),
        "That is safe, but not the fewest. A document that is beaten often enough within its own "
        "block cannot win overall.",
    ),
)


def _some_search(rng: Rng) -> Arguments:
    while True:
        count, dimension = int(rng.integers(5, 13)), int(rng.integers(2, 6))
        queries = tenths(rng, int(rng.integers(1, 5)), dimension)
        documents = tenths(rng, count, dimension)
        if apart(queries @ documents.T):
            return queries, documents, int(rng.integers(1, count - 1))


def _in_a_row(values: Any, k: int) -> Arguments:
    """Documents whose cosines, like their scores, never tie. The scores are exact in float32."""
    return np.array([[1.0, 0], [-2, 0]]), np.array([[x / 16, 64] for x in values]), k


def _partitions_each_block(queries: Numbers, documents: Numbers, k: int) -> object:
    for start in range(0, len(documents), 1_000):
        np.partition(documents[start : start + 1_000, 0], min(k, len(documents)) - 1)
    return exact_search(queries, documents, k)


def _hits(case: Arguments, actual: Plain) -> tuple[Numbers, Numbers, Numbers] | None:
    """An answer's indices, its scores and those documents' true scores, if it has the form."""
    queries, documents, k = case
    pair = as_numbers(actual)
    if pair is None or pair.shape != (2, len(queries), min(k, len(documents))):
        return None
    if not np.isin(pair[0], np.arange(len(documents))).all():
        return None
    return pair[0], pair[1], np.take_along_axis(queries @ documents.T, pair[0].astype(int), 1)


def _near(first: Numbers, second: Numbers) -> bool:
    return np.allclose(first, second, rtol=1e-5, atol=1e-4)  # float32 may lose this much


def _distinct(indices: Numbers) -> bool:
    return bool(np.diff(np.sort(indices)).all())


def _best_in_any_tie_order(case: Arguments, actual: Plain, expected: Plain) -> bool:
    hits = _hits(case, actual)
    return bool(hits and _distinct(hits[0]) and all(_near(x, expected[1]) for x in hits[1:]))


def _right_ones(case: Arguments, actual: Plain, expected: Plain, *, paired: bool) -> bool:
    """Whether it has the best documents and their scores, in some order, and side by side."""
    hits = _hits(case, actual)
    if not hits or not _distinct(hits[0]) or _near(hits[1], hits[2]) != paired:
        return False
    return all(_near(-np.sort(-scores), expected[1]) for scores in hits[1:])


def _misplaced(case: Arguments, actual: Plain, expected: Plain) -> bool:
    hits = _hits(case, actual)
    if not hits or not _near(hits[1], expected[1]) or _near(hits[2], expected[1]):
        return False
    return bool(len(case[1]) > 100 or hits[0].max() < case[2])  # within a block, or within the k


def _altering(alter: Callable[[Any, Any], object]) -> Callable[..., object]:
    return lambda queries, documents, k: alter(*exact_search(queries, documents, k))


def _looks_scores_up(queries: Numbers, documents: Numbers, k: int) -> object:
    best = exact_search(queries, documents, k)[1]
    return ((queries @ documents.T)[:, None] == best[..., None]).argmax(axis=2), best


_THREE = np.array([D1, D2, D3])
_FIVE = arrays([[1, 0], [-1, 0]], [[0.1, 2], [0.9, 1], [0.5, 1], [0.3, 2], [0.7, 1]])
_TIED = arrays([[1, 0], [0, 1]], [[1, 2], [3, 2], [1, 5], [3, 2], [0, 2]])
_LONE = _in_a_row([3], 1)

_VECTORS = Fork(
    lambda queries, documents: queries @ documents.T,
    slip(
        "normalised",
        lambda q, d: unit_rows(q) @ unit_rows(d).T,
        lambda q, d: q @ unit_rows(d).T,
        lambda q, d: unit_rows(q) @ d.T,
    ),
    "You divide lengths out. Vectors are normalised when they are stored: search them as they are.",
    slip("transposed", lambda q, d: d @ q.T),
    "You have one row for each document. Each query needs a row of its own.",
    slip("transpose_missing", np.matmul),
    "`@` pairs rows with columns, and your documents are still rows: transpose them with `.T`.",
)
_CAP = Fork(
    lambda k, _: k,
    slip("k_capped_by_the_queries", min),
    "You return no more documents than there are queries. Cap k at the number of documents.",
)
_UP = np.argsort
_CHOOSE = Fork(
    lambda s, k: np.argsort(-s, kind="stable")[:, :k],
    slip("ascending_order", lambda s, k: np.argsort(s)[:, -k:]),
    "Each row runs from worst to best, as NumPy sorts. The highest score must come first.",
    slip("lowest_scores", lambda s, k: np.argsort(s)[:, :k], lambda s, k: np.argsort(-s)[:, -k:]),
    "You choose the lowest scores. Check which way each row is sorted, and which end you keep.",
    slip("reversed_the_queries", lambda s, k: _UP(s)[::-1, :k], lambda s, k: _UP(s)[::-1, -k:]),
    "The rows are reversed, as by `[::-1]`. To reverse within each row, write `[:, ::-1]`.",
    slip("k_ignored", lambda s, k: np.argsort(-s)[:k], lambda s, k: np.argsort(-s)),
    "The rows are not cut at k. On a matrix, `[:k]` keeps k rows, and `[:, :k]` keeps k columns.",
    slip("index_order", lambda s, k: np.sort(np.argsort(-s)[:, :k])),
    "Each row is in the order of its indices. Order it by score, best first.",
    slip("wrong_axis", lambda s, k: np.argsort(-s, axis=0)[:, :k]),
    "You sort down the columns, across queries. Each query's documents lie along axis 1.",
)
_OWN = partial(np.take_along_axis, axis=1)
_FETCH = Fork(
    _OWN,
    slip("scores_left_negated", lambda scores, indices: -_OWN(scores, indices)),
    "Every score has the wrong sign. If you negate them to sort them, change them back.",
    slip("whole_number_array", lambda scores, indices: np.trunc(_OWN(scores, indices))),
    "Your scores have lost their fractions, as they do in an array of integers. Keep floats.",
    slip("all_the_scores", lambda scores, _: scores),
    "You return every score. Return only those of the k chosen documents, in their order.",
    slip("first_columns", lambda scores, indices: scores[:, : indices.shape[1]]),
    "The scores are those of the first documents in the collection, and not of the chosen ones.",
    slip("one_row_of_scores", np.take, lambda scores, indices: scores[-1][indices]),
    "Every row's scores are read from one query's, as by `np.take`. Each row needs its own.",
    slip("every_row_gets_every_column", lambda scores, indices: scores[:, indices]),
    "Each row gets every query's columns, as from `scores[:, indices]`. It needs only its own.",
)
_PAIR = Fork(
    lambda indices, scores: (indices, scores),
    slip("pair_swapped", lambda indices, scores: (scores, indices)),
    "You return the scores first, as Faiss does. Here the indices come first.",
    slip("indices_only", lambda indices, _: indices),
    "You return the indices alone. Return their scores too, as a pair.",
    slip("pair_for_each_query", lambda indices, scores: np.stack([indices, scores], axis=1)),
    "Each query has a pair of its own. Return one pair: all the indices, then all the scores.",
    slip("one_query_only", *(lambda i, s, row=row: (i[row], s[row]) for row in (0, [0], -1))),
    "Only one query's results come back. Both arrays need a row for every query.",
)


def _search(queries: Numbers, documents: Numbers, k: int) -> Any:
    scores = known("all the dot products", _VECTORS(queries, documents))
    indices = known("each query's best k", _CHOOSE(scores, _CAP(k, len(queries))))
    return _PAIR(indices, _FETCH(scores, indices))


EXACT_SEARCH = kinds.Function(
    points=4,
    gives_indices=True,
    examples=(
        (Q[None], _THREE, 2),
        (_FIVE[0][:1], _FIVE[1], 3),
        (*_FIVE, 1),
        # `argpartition` may sort up to 256 items, so k passes that.
        _in_a_row(np.random.default_rng(0).permutation(400) - 160, 320),
        # Blocks of a round size leave three documents over, and the very last is the fifth best.
        _in_a_row([*range(2_000, -2, -1), 1_996.5], 5),
    ),
    random=_some_search,
    edges={
        "a k of at least the collection's size": ((Q[None], _THREE, 3), (*_FIVE, 8), _LONE),
        "tied scores": ((*_TIED, 3), (*_TIED, 2)),
    },
    accepts=_best_in_any_tie_order,
    picture=lambda *_: "",
    hints=(
        "Start with `scores = queries @ documents.T`, and cap k at the number of documents.",
        "`np.argpartition(-scores, k - 1, axis=1)[:, :k]` gives each row's best k, in no order.",
        "`np.take_along_axis(scores, indices, axis=1)` picks each row's own columns. Use it to "
        "fetch the k scores, and again to put scores and indices in order.",
    ),
    why="One product and a partition earn full marks. The book's version also works in blocks and "
    "keeps a floor for each query, so it holds few scores and sorts almost none.",
    model=_search,
    mistakes=explained(
        slip(
            "scores_out_of_step",
            _altering(lambda indices, scores: (indices, np.sort(scores))),
            looks_like=partial(_right_ones, paired=False),
        ),
        "The right documents and scores are not side by side. One order must apply to both.",
        slip(
            "indices_of_a_part",
            _altering(lambda i, scores: (i % 1_000, scores)),
            looks_like=_misplaced,
        ),
        "The scores are right, but your indices do not lead to them. Each must be a row of "
        "`documents`, and not a position within a block or within the chosen k.",
        slip(
            "block_shorter_than_k",
            _partitions_each_block,
            looks_like=lambda case, actual, _: len(case[1]) > 1_000 and "kth(" in actual.message,
        ),
        "A partition asks for a position that does not exist. If you work in blocks, the last is "
        "often short: its own size must limit k, and the kth item is at position k − 1.",
        slip(
            "k_past_the_end",
            lambda q, d, k: (np.partition(d[:, 0], k), exact_search(q, d, k))[1],
            looks_like=lambda case, got, _: case[2] >= len(case[1]) and "kth(" in got.message,
        ),
        "A partition needs a position that exists. The kth item is at position k − 1, and k must "
        "not pass the number of documents.",
        slip(
            "argpartition_not_sorted",
            _altering(lambda *pair: np.roll(pair, 1, axis=2)),
            looks_like=partial(_right_ones, paired=True),
        ),
        "The chosen documents are not best first. `argpartition`, for one, promises no order among "
        "them, though short inputs often come back sorted by luck. They must end up sorted.",
        slip(
            "padded_to_k",
            lambda q, d, k: np.take(exact_search(q, d, k), range(k), axis=2, mode="clip"),
            looks_like=lambda case, actual, _: np.shape(actual)[2] == case[2] > len(case[1]),
        ),
        "Your rows are k wide even when there are fewer documents. They can hold each only once.",
        slip("tie_repeats_a_document", _looks_scores_up),
        "One document appears twice, as when a tied score is looked up. Sort the indices instead.",
    ),
)


def _pair(dtype: Any, a: Any, b: Any) -> Arguments:
    return np.array(a, dtype=dtype), np.array(b, dtype=dtype)


def _large_halves(rng: Rng) -> Arguments:
    """So large that the dot product and both lengths overflow."""
    signs = rng.choice([-1, 1], rng.integers(2, 7))
    a, b = rng.integers(256, 2_000, (2, len(signs))) * signs
    return _pair(np.float16, a, b * rng.choice([-1, 1]))


_DOT = Fork(
    lambda a, b: a.astype(float) @ b,
    slip("dot_product_overflows", np.matmul),
    "The dot product passes through float16, and becomes ∞. Widen first, and stay wide.",
)
_SQUARES = Fork(
    lambda a, b: [v @ v for v in arrays(a, b)],
    slip(
        "lengths_overflow",
        lambda a, b: [a @ a, b @ b],
        lambda a, b: [a @ a, b.astype(float) @ b],
        lambda a, b: [a.astype(float) @ a, b @ b],
    ),
    "A length passes through float16, where large squares overflow to ∞ and small ones become 0. "
    "Widen both vectors before they are squared.",
)
_DIVIDE = Fork(
    slips.DIVIDE_LENGTHS_OUT,
    slip(
        "epsilon_in_the_denominator",
        *(lambda dot, x, y, tiny=0.1**n: dot / (x * y + tiny) for n in range(6, 16)),
        *(lambda dot, x, y, tiny=0.1**n: dot / (x + tiny) / (y + tiny) for n in range(6, 10)),
    ),
    "A small number guards the denominator, and these vectors are so short that it spoils the "
    "result. They are never zero, so no guard is needed.",
)
_NARROW = (12, "Fewer bytes a component")


def _narrow_cosine(a: Any, b: Any) -> Any:
    lengths = slips.BOTH_LENGTHS(*map(slips.ROOT, arrays(*_SQUARES(a, b))))
    return slips.SIGN(_DIVIDE(known("the dot product", _DOT(a, b)), *lengths))


FLOAT16_COSINE = kinds.Function(
    points=2,
    examples=(
        _pair(np.float16, [256, 256], [256, 256]),
        _pair(np.float16, Q, D1),
        _pair(np.float16, [2, 0], [-1, 1]),
        _pair(np.float16, [0, -2], [-300, 400]),
        _pair(np.float16, [400, 300], [0, 2]),
        _pair(np.float16, [3, -3], [2, 2]),
        _pair(np.float16, [60_000, 50_000], [40_000, 60_000]),
    ),
    random=_large_halves,
    edges={
        "very short vectors": (
            _pair(np.float16, [1e-4, 1e-4], [1.3e-4, 0]),
            _pair(np.float16, [6e-7, 4e-7], [4e-7, 6e-7]),
            _pair(np.float16, [1e-4, 2e-4], [40, 30]),
        )
    },
    tolerance=2e-3,  # an answer may round its result to float16
    picture=pictures.cosines,
    hints=(
        "What is 256², and what is the largest float16?",
        "Convert both vectors with `.astype(np.float32)` before any arithmetic.",
    ),
    why="The components and the cosine both fit in float16. Only the sums of products in between "
    "do not, so store narrow and compute wide.",
    model=_narrow_cosine,
    called={"one_length_squared": "no_square_root"},
    mistakes=explained(
        slip("float16_overflow", lambda a, b: a @ b / (norm(a) * norm(b)), taught=_NARROW),
        "The arithmetic is done in float16, which ends at 65,504. For [256, 256] the dot product "
        "and the lengths all become ∞, and ∞ / ∞ is NaN. Widen the vectors before any of it.",
        slip(
            "small_vectors_vanish",
            lambda a, b: float16_cosine(a, b) if abs(a).max() > 1 else np.nan,
            looks_like=lambda pair, x, _: abs(pair[0]).max() < 1 and not 2e-3 < abs(x) < np.inf,
        ),
        "Very small components are lost. In float16 the square of 0.0001 is 0, and rounding or a "
        "guard against zero can lose it too. Work in float32 or wider throughout, and just divide.",
    ),
)


def _summed_in(kind: Any) -> Callable[..., Any]:
    return lambda a, b: np.array([a.astype(kind) @ b.astype(kind)])


_WIDEN = Fork(
    lambda a, b: slips.PRODUCTS(a.astype(np.int64), b),
    slip("int8_overflow", np.multiply, _summed_in(np.int8)),
    "Your arithmetic passes through int8, which wraps round past 127 without a word: 100 × 100 "
    "becomes 16. The vectors must be wide before you multiply, and stay wide.",
    slip("int16_overflow", _summed_in(np.int16)),
    "int16 holds any one product, but their sum can pass its end at 32,767. Use int32 or wider.",
    slip(
        "unsigned",
        *map(_summed_in, (np.uint16, np.uint32)),
        lambda a, b: a.astype(int) % 256 * b,
        lambda a, b: a.astype(int) % 256 * (b.astype(int) % 256),
    ),
    "A negative number turns into a large positive one, as in an unsigned type. Keep the signs.",
    slip("float16_is_not_wide_enough", _summed_in(np.float16)),
    "float16 skips whole numbers past 2,048, and overflows past 65,504. Use int32 or wider.",
)
_AFTERWARDS = Fork(
    np.float64,
    slip("remainder_of_the_wrap", lambda total: total % 256),
    "Only the remainder after whole lots of 256 is left, as with `% 256`. Keep the whole sum.",
    slip("clipped", lambda x: np.clip(x, -128, 127), lambda x: np.clip(x, -(2**15), 2**15 - 1)),
    "You hold the result to the range of int8 or int16. The true dot product can lie far outside.",
    slip("lost_the_sign", np.abs),
    "Your result is never negative, but a dot product can be.",
    slip("rescaled", lambda total: float(total) / 127**2),
    "You divide by 127², as if to undo the quantisation. Return the integers' own dot product.",
)

INT8_DOT = kinds.Function(
    points=2,
    examples=(
        _pair(np.int8, [100, 100], [100, 100]),
        _pair(np.int8, Q, D1),
        _pair(np.int8, [-128, 5], [127, -3]),
        _pair(np.int8, [50, 0, 30], [60, 7, -100]),
        _pair(np.int8, [-128], [-127]),
    ),
    # Too few and too small for the sum to pass what int16 holds.
    random=lambda rng: _pair(np.int8, *rng.integers(-90, 91, (2, rng.integers(2, 5)))),
    edges={
        "vectors of 384 components": (
            _pair(np.int8, [127] * 384, [127] * 384),
            _pair(np.int8, [-101] * 384, [99] * 383 + [2]),
        )
    },
    hints=(
        "NumPy gives a product the type of its factors. When must the conversion happen?",
        "The sum can reach 384 × 128². Choose a type that holds it, and use `.astype` first.",
    ),
    why="int32 holds the dot product of int8 vectors of up to 131,071 components, exactly.",
    model=lambda a, b: _AFTERWARDS(slips.ADD_PRODUCTS(_WIDEN(a, b))),
)


def _some_bits(rng: Rng) -> tuple[int, int]:
    total = int(rng.choice([96, 192, 384, 768, 1536]))
    return total * int(rng.choice([2, 3, 4, 8, 9, 10])) // 12, total


COSINE_FROM_BITS = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=(64, 384),
        draw=_some_bits,
        question="Two vectors' sign bits, from random hyperplanes, differ in {0} places out of "
        "{1}. What cosine does that suggest? Give it exactly.",
        solve=lambda differ, total: sp.cos(sp.pi * sp.Rational(differ, total)),
    ),
    hints=(
        "The share of the bits that differ estimates θ / π.",
        "Find the angle first, and then its cosine. `sp.pi` and `sp.cos` keep it exact.",
    ),
    why="The bits measure the angle on an even scale. The cosine is one more step.",
    mistakes=explained(
        slip("share_that_agree", lambda differ, total: 1 - sp.Rational(differ, total)),
        "That is the share of the bits that agree. It is a half for orthogonal vectors, so it is "
        "no cosine. Go by way of the angle.",
        slip("cosine_of_the_codes", lambda differ, total: 1 - 2 * sp.Rational(differ, total)),
        "That is the cosine of the two codes, written as ±1. It falls evenly with the angle, and "
        "the cosine of the vectors does not.",
        slip("one_arc_only", lambda differ, total: sp.cos(2 * sp.pi * sp.Rational(differ, total))),
        "You took the share to be θ / 2π. Opposite vectors differ in every bit, and they are only "
        "half a turn apart.",
        slip("angle_not_cosine", lambda differ, total: sp.pi * sp.Rational(differ, total)),
        "That is the angle. Now take its cosine.",
        slip("share_as_angle", lambda differ, total: sp.cos(sp.Rational(differ, total))),
        "You took the cosine of the share itself. Multiply by π to make it an angle.",
    ),
)


def _sides(vectors: Numbers) -> Numbers:
    """1 in the query's list, -1 in the other, and 0 if either is on the border."""
    sides = np.sign((vectors[:, 0] - vectors[:, 1]).round(9))
    return np.asarray(sides * sides[0])


def _cosines(vectors: Numbers) -> Numbers:
    return np.asarray(unit_rows(vectors[1:]) @ unit_rows(vectors)[0])


MISSED_NEIGHBOUR = kinds.Construct(
    points=2,
    shape=(3, 2),
    expects="three vectors of two components each",
    measure=lambda vectors: {"Cosines of a and b with the query": _cosines(vectors)},
    picture=lambda vectors: pictures.arrows(dict(zip(("query", "a", "b"), vectors, strict=True))),
    hints=(
        "Draw the border between the two lists: the directions that score alike with both.",
        "Put the query very near the border.",
    ),
    why="Being nearest to the same centroid does not make two vectors nearest to each other. "
    "Queries near a border are why an index probes more than one list.",
    mistakes=explained(
        slip("on_the_border", [[1, 1], [4, 5], [1, 0]], looks_like=lambda v: not _sides(v).all()),
        "A vector with equal components ties between the lists. Move it to one side.",
        slip("neighbour_is_found", [[5, 4], [5, 3], [1, 0]], looks_like=lambda v: _sides(v)[1] > 0),
        "a is in the query's own list, so the search finds it. A vector's larger component decides "
        "its list.",
        slip("nothing_to_return", [[5, 4], [4, 5], [0, 1]], looks_like=lambda v: _sides(v)[2] < 0),
        "b is not in the query's list, so the search would not return it either.",
        slip(
            "nothing_better_was_missed",
            [[5, 1], [4, 5], [1, 0]],
            looks_like=lambda vectors: np.diff(_cosines(vectors))[0] >= -1e-9,
        ),
        "The lists are right, but b is at least as good a match as a, so nothing was lost.",
    ),
)


def _filed(query: Any, documents: Any, centroids: Any, probes: int, k: int) -> Arguments:
    query, documents, centroids = arrays(query, documents, centroids)
    return query, documents, centroids, (documents @ centroids.T).argmax(axis=1), probes, k


def _some_probe(rng: Rng) -> Arguments:
    while True:
        query, documents = tenths(rng, 3), tenths(rng, 14, 3)
        centroids = unit_rows(tenths(rng, 4, 3)).round(4)
        case = _filed(query, documents, centroids, int(rng.integers(1, 4)), int(rng.integers(1, 4)))
        enough = np.sum(case[3] == np.argmax(centroids @ query)) > 3
        if enough and apart(documents @ query) and apart(centroids @ query):
            return case


_INDEX = ([[-3, 1], [4, 6], [2, 0], [0, 1], [4, 1], [-2, -1]], [[-1, 0], [1, 0], [0, 1]])
_HOMES = np.array([1, 0, 1, 1])  # not the nearest centroids

_OPEN = Fork(
    lambda scores, probes, k: np.argsort(-scores)[:probes],
    slip("searched_everything", lambda scores, *_: np.argsort(-scores)),
    "Documents of every list take part, as in exact search. Only the probed lists' may be scored.",
    slip("k_for_probes", lambda scores, _, k: np.argsort(-scores)[:k]),
    "You open `k` lists. `probes` counts the lists to open, and `k` the documents to return.",
    slip("off_by_one", lambda scores, probes, _: np.argsort(-scores)[: probes + 1]),
    "You open one list too many. A slice already stops before its end.",
    slip("farthest_lists", lambda scores, probes, _: np.argsort(scores)[:probes]),
    "You open the worst lists. Check which way you sort the centroids, and which end you keep.",
    slip("first_lists", lambda _, probes, k: np.arange(probes)),
    "You open the lists numbered below `probes`. Choose them by their centroids' scores.",
)
_POOL = Fork(
    lambda filed, opened, _: np.flatnonzero(filed.any(axis=0)),
    slip("one_list_only", *(lambda filed, *_, n=n: np.flatnonzero(filed[n]) for n in (0, -1))),
    "Only one list's documents take part, whatever `probes` says. Pool all the opened lists.",
    slip("list_numbers_as_documents", lambda _, opened, top: opened),
    "You take the opened lists' numbers for documents' indices. Document i is a candidate when "
    "`lists[i]` is one of those numbers.",
    slip("cut_before_filtering", lambda filed, _, top: top[filed.any(axis=0)[top]]),
    "The collection is cut to its best k before closed lists are left out. The cut comes last.",
    harmless=[lambda filed, *_: np.nonzero(filed)[1]],
)
_ZEROED = "Documents in closed lists take part with a score of 0, which can win. Leave them out."
_CLOSED = Fork(
    lambda pool, _: pool,
    slip("closed_lists_zeroed", lambda _, n: np.arange(n), lambda _, n: np.arange(n)[::-1]),
    _ZEROED,
)
_SORT = Fork(
    lambda scores, owners: np.argsort(-scores),
    slip("lowest_scores", lambda scores, _: np.argsort(scores)),
    "The candidates run from the lowest score to the highest. The highest must lead.",
    slip("candidates_not_sorted", lambda scores, _: np.arange(len(scores))),
    "The candidates' own scores have no effect on their order. They must end up best first.",
    slip("lists_not_pooled", lambda scores, owners: np.lexsort((-scores, owners))),
    "You use up one list before the next, whose documents may be better. Sort them as one pool.",
)
_KEEP = Fork(
    lambda order, _, k: slips.FIRST_K(order, k),
    slip("k_from_each_list", lambda x, own, k: [n for c in set(own) for n in x[own[x] == c][:k]]),
    "Up to k come back from each list. Pool the lists, and take the best k of the pool.",
)
_ROWS = Fork(
    lambda places, pool, _: pool[places],
    slip("positions_not_indices", lambda places, *_: places),
    "You return positions among the candidates. Turn them into rows of `documents`.",
    slip("scores_for_indices", lambda places, _, scores: scores[places]),
    "You return the scores. The caller needs the documents' indices.",
)
_MEASURES = slip("wrong_measure", lambda x, q: -norm(x - q, axis=1), lambda x, q: unit_rows(x) @ q)
_SCORE, _RESCORE = (
    Fork(np.matmul, _MEASURES, f"The {what} are ranked by distance or cosine, not dot product.")
    for what in ("centroids", "documents")
)


def _probe(query: Any, documents: Any, centroids: Any, lists: Any, probes: int, k: int) -> Any:
    opened = _OPEN(known("the centroids' scores", _SCORE(centroids, query)), probes, k)
    filed = known("the lists to open", opened)[:, None] == lists  # a row for each opened list
    pool = known("the candidates", _POOL(filed, opened, np.argsort(-documents @ query)[:k]))
    scores = known("the candidates' scores", _RESCORE(documents[pool], query))
    every, pool = np.bincount(pool, scores, len(lists)), _CLOSED(pool, len(lists))
    scores, owners = every[pool], filed.argmax(axis=0)[pool]
    return _ROWS(_KEEP(_SORT(scores, owners), owners, k), pool, scores)


def _zeroed(query: Any, documents: Any, centroids: Any, lists: Any, probes: int, _: int) -> Any:
    return documents @ query * np.isin(lists, np.argsort(-centroids @ query)[:probes])


PROBE_SEARCH = kinds.Function(
    points=3,
    gives_indices=True,
    done_by=("simbook.approximate.InvertedFile",),
    examples=(
        _filed([5, 4], *_INDEX, 1, 2),
        _filed([5, 4], *_INDEX, 2, 3),
        _filed([5, 4], *_INDEX, 1, 1),
        _filed([2, 1], [[9, -1], [0, 2], [3, 1], [-1, 5]], [[8, -7], [1, 2]], 1, 1),
        _filed([5, 4], *_INDEX, 2, 1),
        _filed([5, 1], [[1, 0], [1, 2], [6, -6]], [[5, 0], [4, -3], [3, 4]], 1, 1),
        _filed([-1, -3], [[4, 1], [1, 5], [2, 1]], [[1, 0], [0, 1]], 1, 2),  # no score is above 0
        (*arrays([1, 2], [[2, -1], [1, 1], [-1, 0], [3, 1]], np.eye(2)), _HOMES, 1, 2),
    ),
    random=_some_probe,
    edges={
        "lists that hold fewer than k documents": (
            _filed([5, 4], *_INDEX, 1, 4),
            _filed([5, 4], _INDEX[0], [*_INDEX[1], [0.9, 0.3]], 3, 5),  # the best list is empty
        ),
        "probing every list": (_filed([5, 4], *_INDEX, 3, 5),),
    },
    hints=(
        "It is two searches: the best lists by their centroids, then the best documents in them.",
        "`np.flatnonzero(np.isin(lists, opened))` gives the indices of the candidates.",
        "Sorting the candidates' scores gives positions among the candidates. Look those up.",
    ),
    why="It is exact search twice over, on a few centroids and then on a few documents. The only "
    "approximation is in the lists left shut.",
    model=_probe,
    called={"index_order": None},
    mistakes=explained(
        slip("both_ascending", lambda query, *rest: probe_search(-query, *rest)),
        "You take the worst documents of the worst lists. In both steps, higher is better.",
        slip(
            "padded_to_k",
            lambda *case: np.resize(probe_search(*case), case[-1]),
            looks_like=lambda case, actual, expected: (
                len(actual) == case[-1] > len(expected)
                and list(actual[: len(expected)]) == list(expected)
            ),
        ),
        "You fill the answer up to k. It must stay short if the opened lists hold too few.",
        slip(
            "closed_lists_zeroed",
            lambda *case: np.argsort(-_zeroed(*case))[: case[-1]],
            looks_like=lambda case, actual, expected: (
                len(set(actual)) >= len(expected)
                and all(_zeroed(*case)[actual] == -np.sort(-_zeroed(*case))[: len(actual)])
            ),
        ),
        _ZEROED,
    ),
)

TWO_KINDS_OF_RECALL = kinds.Written(
    points=2,
    hints=(
        "What was the index's answer compared with, and did any relevance label take part?",
        "Imagine a perfect index over the vectors of a useless model. What is its recall?",
    ),
    rubric=(
        "Says that 0.95 is agreement with exact search: 9.5 of its 10, on average.",
        "Says that no relevance label went into that figure.",
        "Says that relevance depends on the model, so exact search may miss too.",
        "Tests the claim with labelled queries, run through the index.",
    ),
)
