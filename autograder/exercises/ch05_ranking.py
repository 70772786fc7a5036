"""Chapter 5: ranking three documents."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import sympy as sp
from numpy.linalg import norm

from autograder.exercises import cases, slips
from autograder.exercises.cases import D1, D2, D3, Q, apart, arrays, query_cosines
from autograder.exercises.slips import raised, refuse
from autograder.judge import kinds, pictures
from autograder.judge.compare import Numbers
from autograder.judge.forks import Renaming
from autograder.judge.kinds import Fork, Rng, Step, explained, known, slip
from autograder.judge.kinds.symbolic import free
from solutions import ch05_ranking as solved
from solutions.ch05_ranking import length_a, length_b, length_q, q_dot_a, q_dot_b, top_k


def _dots(query: Numbers, documents: Numbers) -> Numbers:
    return documents @ query


def _nearness(query: Numbers, documents: Numbers) -> Numbers:
    return np.asarray(-norm(documents - query, axis=1))


def _over_squares(query: Numbers, documents: Numbers) -> Numbers:
    return np.asarray(documents @ query / norm(documents, axis=1) ** 2)


def _untied(query: Numbers, documents: Numbers) -> bool:
    """Whether the right ranking, and each mistaken one, is safe from rounding."""
    measures = (_dots, query_cosines, _nearness, _over_squares)
    return apart(np.abs([measure(query, documents) for measure in measures]))


def _names_by(measure: Callable[[Numbers, Numbers], Numbers]) -> Callable[..., list[str]]:
    return lambda query, *rows: ["abcd"[i] for i in top_k(measure(*arrays(query, rows)), 4)]


def _query_and_four_documents(rng: Rng) -> tuple[list[int], ...]:
    while True:
        query, *documents = (cases.small_integers(rng, 2) for _ in range(5))
        if _untied(*arrays(query, documents)):
            return query, *documents


RANKING_BY_HAND = kinds.Exact(
    points=2,
    numbers=kinds.OwnNumbers(
        book=([2, 1], [3, -1], [1, 1], [3, 4], [3, 2]),
        draw=_query_and_four_documents,
        question="Rank a = {1}, b = {2}, c = {3} and d = {4} by cosine similarity with the query "
        "{0}. Give a list of their names, in quotes, best first.",
        solve=_names_by(query_cosines),
    ),
    hints=(
        "Divide each dot product by that document's length. The query's length is the same for "
        "all four, so you can leave it out.",
        "To compare two positive scores with roots in them, compare their squares.",
    ),
    why="Dividing by each document's own length is what changes the order. The query's length "
    "only rescales the scores.",
    mistakes=explained(
        slip("not_normalised", _names_by(_dots)),
        "That is the dot products' order, which favours long documents. Divide the lengths out.",
        slip("ascending_order", _names_by(lambda q, d: -query_cosines(q, d))),
        "Check which end of your list is the best. A higher cosine means a smaller angle.",
        slip("no_square_roots", _names_by(_over_squares)),
        "One way to that order is to divide by squared lengths. A cosine divides by their roots.",
    ),
)


_DIFFERENCE = Fork(
    np.subtract,
    slip("added_the_vectors", np.add),
    "The two vectors end up added. The arrow from one tip to the other is a − b.",
    slip("lost_a_minus_sign", lambda a, b: abs(a) - abs(b)),
    "A component's minus sign is lost. From −2 to 5 is 7 steps, and not 3.",
    slip("normalised_first", lambda a, b: a / norm(a) - b / norm(b)),
    "Both vectors count as if they had length 1. The distance is between the tips as given.",
)
_DISTANCE = Fork(
    lambda a, b: slips.LENGTH(known("the difference of the vectors", _DIFFERENCE(a, b))),
    slip(
        "difference_of_lengths",
        lambda a, b: abs(norm(a) - norm(b)),
        lambda a, b: norm(a) - norm(b),
        lambda a, b: norm(b) - norm(a),
    ),
    "Only the two lengths are compared, but equally long arrows can end far apart. Measure a − b.",
    slip(
        "difference_of_squares",
        lambda a, b: slips.ROOT(np.sum(a**2 - b**2)),
        lambda a, b: slips.ROOT(np.sum(abs(a**2 - b**2))),
        lambda a, b: slips.ROOT(abs(np.sum(a**2 - b**2))),
    ),
    "Each term comes out as a² − b², which is not (a − b)². Subtract first, and then square.",
    slip("missing_brackets", lambda a, b: slips.ROOT(np.sum(a - b**2))),
    "Only b is squared, as in `a - b**2`. Put brackets round the difference.",
)
_AS_DISTANCES: Renaming = {
    "no_square_root": (
        "squared_distance",
        "The distance is left squared. A sum of squares needs its root taken to become a distance.",
    ),
    "walked_along_the_axes": "manhattan_distance",
    "added_before_squaring": "summed_before_squaring",
    "halved_not_rooted": "half_for_root",
}


DISTANCE_BY_HAND = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=([4, -1, 3], [1, 3, 1]),
        draw=lambda rng: (cases.small_integers(rng, 3), cases.small_integers(rng, 3)),
        question="Find the exact Euclidean distance between {0} and {1}.",
        solve=lambda a, b: sp.Matrix(np.subtract(a, b)).norm(),
        apart=(
            "squared_distance",
            "manhattan_distance",
            "difference_of_lengths",
            "added_the_vectors",
            "lost_a_minus_sign",
        ),
    ),
    hints=(
        "Subtract the vectors component by component, minding the signs.",
        "The distance is the length of that difference. Leave the root as `sp.sqrt(...)`.",
    ),
    why="The difference is the arrow from one tip to the other, and Pythagoras gives its length.",
    model=lambda a, b: _DISTANCE(*arrays(a, b)),
    called=_AS_DISTANCES,
)

_REFUSE_ZERO = slips.refusing_zero(
    "refuses_a_zero_vector",
    "A zero vector is refused. It has no direction, but it has a tip, and so a distance.",
)
_IN_CODE = Fork(
    _DISTANCE,
    slip("difference_returned", np.subtract, lambda a, b: b - a),
    "The difference comes back as a vector. The distance is one number: that vector's length.",
    slip("cross_term_once", lambda a, b: slips.ROOT(a @ a - a @ b + b @ b)),
    "a·b is taken off only once. Multiply (a − b)·(a − b) out, and it appears twice.",
    slip("two_components_only", lambda a, b: _DISTANCE(a[[0, 1]], b[[0, 1]])),
    "Only the first two components count. A vector may have any number, and each adds a square.",
    slip("every_pair_subtracted", lambda a, b: slips.ROOT(np.sum((a[:, None] - b) ** 2))),
    "Each component meets every one of the other vector's. Subtract only those that match.",
)


def _distance(a: Numbers, b: Numbers) -> Any:
    _REFUSE_ZERO(a, b)
    refuse(len(a) != len(b))
    return _IN_CODE(a, b)


EUCLIDEAN_DISTANCE = kinds.Function(
    points=2,
    examples=(
        (Q, D1),
        arrays([4, 6], [1, 2]),
        arrays([1, 0], [0, 1]),
        *((Q, other) for other in (D2, D3, Q)),
        arrays([0, 0], [3, 4]),
        arrays([2], [-3]),
        cases.EMBEDDING_SIZED,
        arrays([-3], [0]),
        arrays([0.002, -0.002], [0.005, -0.005]),
    ),
    random=cases.vector_pair,
    edges={"vectors of differing dimensions": cases.DIFFERING_DIMENSIONS},
    hints=(
        "The distance is the length of one vector. Which?",
        "`a - b` will not always complain about differing dimensions: try `[2]` against "
        "`[1, 2, 3]`. Compare `len(a)` with `len(b)` yourself.",
    ),
    why="a − b is the arrow from one tip to the other, so its length is the gap between them.",
    model=_distance,
    called=_AS_DISTANCES,
    mistakes=(
        slips.unchecked_dimensions(solved.euclidean_distance),
        slips.long_vectors_refused(solved.euclidean_distance),
    ),
)

_GAP = length_a**2 - length_b**2 - 2 * q_dot_a + 2 * q_dot_b

DISTANCE_GAP_STEPS = kinds.Derivation(
    points=3,
    where=free("q_dot_a q_dot_b", positive="length_q length_a length_b"),
    steps=(
        Step("write ‖q − a‖² with lengths and a dot product", "length_q length_a q_dot_a"),
        Step("give ‖q − a‖² − ‖q − b‖²", "length_a length_b q_dot_a q_dot_b"),
        Step("give that gap when a and b are equally long", "q_dot_a q_dot_b"),
    ),
    hints=(
        "‖q − a‖² is (q − a)·(q − a). Multiply it out like (x − y)².",
        "Write the same for b, put it in brackets, and subtract. The query's length cancels.",
    ),
    why="The gap is negative, so that a is the nearer, just when q·a is the larger. Among "
    "documents of one length, distance and the dot product give the same ranking.",
    mistakes=explained(
        slip("no_cross_term", {1: length_q**2 + length_a**2}),
        "That is Pythagoras, which needs a right angle. In general there is a term in q·a too.",
        slip("cross_term_once", {1: length_q**2 - q_dot_a + length_a**2}),
        "The cross term comes twice, as q·a and as a·q.",
        slip("cross_term_sign", {1: length_q**2 + 2 * q_dot_a + length_a**2}),
        "That is ‖q + a‖². A larger dot product should bring the tips closer.",
        slip("minus_not_distributed", {2: _GAP - 4 * q_dot_b}),
        "You subtract all of ‖q − b‖², so its cross term changes sign too.",
        slip("minus_not_distributed", {2: _GAP - 4 * q_dot_b + 2 * length_b**2}),
        "The minus sign reached only the first term of ‖q − b‖². Put all three in brackets.",
        slip("gap_backwards", {3: 2 * (q_dot_a - q_dot_b)}),
        "The sign is reversed. With the larger dot product a is nearer, so the gap is negative.",
    ),
)

_QUERY = np.array([4.0, 2.0])
_CONTESTS = (_dots, query_cosines, _nearness)


def _wins(documents: Numbers, row: int) -> bool:
    """Whether this row is the outright winner of its own contest."""
    scores = _CONTESTS[row](_QUERY, documents)
    rival = np.delete(scores, row).max()
    return bool(scores[row] - rival > 1e-12 * max(1, abs(rival)))


THREE_DIFFERENT_WINNERS = kinds.Construct(
    points=2,
    shape=(3, 2),
    expects="a list of three vectors, each with two components",
    measure=lambda documents: {
        "dot products": _dots(_QUERY, documents).round(4),
        "cosines": query_cosines(_QUERY, documents).round(4),
        "distances": -_nearness(_QUERY, documents).round(4),
    },
    picture=lambda documents: pictures.arrows(dict(zip("abcq", [*documents, _QUERY], strict=True))),
    hints=(
        "Give each document the one virtue that its measure rewards, and spoil the other two.",
        "One should be long, one should point exactly along q, and one should end beside its tip.",
    ),
    why="The dot product rewards reach along the query, the cosine rewards direction alone, and "
    "distance rewards having both the query's direction and its length.",
    mistakes=explained(
        slips.zero_vector([[9, 0], [0, 0], [4, 3]]),
        slip("dot_product_not_won", [[3, 0], [2, 1], [4, 3]], looks_like=lambda v: not _wins(v, 0)),
        "a does not have the highest dot product outright. It needs the longest shadow on q.",
        slip("cosine_not_won", [[8, 4], [2, 1], [4, 3]], looks_like=lambda v: not _wins(v, 1)),
        "b does not have the highest cosine outright. Another document points at least as nearly "
        "along q, and length will not separate them: turn that one away.",
        slip("distance_not_won", [[9, 0], [4, 2], [4, 3]], looks_like=lambda v: not _wins(v, 2)),
        "c is not the nearest outright. Bring its tip closer to q's, or move the rival's away.",
    ),
)

DOUBLING_THE_QUERY = kinds.Choice(
    points=1,
    hints=(
        "A ranking survives if every score is multiplied by the same positive number.",
        "Try it: score [2, 1, 4] and [3, 3, 3] against [1, 2, 3], then against [2, 4, 6].",
    ),
    why="Doubling moves the query's tip outwards, away from short documents and towards long "
    "ones. From [2, 4, 6], d1 is √13 away and d2 only √11, so they change places.",
    mistakes=explained(
        slip("scores_are_not_ranks", "a"),
        "The dot products change, but they all double together, so the order stays.",
        slip("cosine_ignores_length", "b"),
        "The query points where it did before, so not a single cosine changes.",
        slip("one_measure_does_move", "d"),
        "Not every measure multiplies all its scores by one number. Try each on a small example.",
    ),
)


def _scores_and_k(rng: Rng) -> tuple[Numbers, int]:
    count = int(rng.integers(5, 13))
    return (rng.choice(199, count, replace=False) - 99) / 100, int(rng.integers(2, count))


def _crossing_out(mark: float, scores: Numbers) -> Any:
    left, picks = scores.copy(), []
    for _ in scores:
        picks.append(left.argmax())
        left[picks[-1]] = mark
    return np.array(picks)


def _deleting(scores: Numbers) -> Any:
    order = slips.ORDER(scores)
    return order - np.tril(order[:, None] > order).sum(axis=1)


def _distinct(scores: Numbers) -> Any:
    return np.unique(-scores, return_index=True)[1]


_ONE_BY_ONE = Fork(
    slips.ORDER,
    slip("crossed_out_too_high", partial(_crossing_out, 0), partial(_crossing_out, -1)),
    "A winner wins again when the scores left are low enough, as it does if it is crossed out with "
    "0 or −1, or if a hunt for the best starts there. Only `-np.inf` is below every score.",
    slip("indices_shift", _deleting),
    "Each index is a place among the scores left. Deleting a winner moves the later ones down.",
    slip("tied_scores_merged", _distinct, lambda scores: len(scores) - 1 - _distinct(scores[::-1])),
    "Of several equal scores only one is kept, as in a set or a dict. Each document needs a place.",
    slip("scores_ignored", lambda s: np.arange(len(s)), lambda s: np.arange(len(s))[::-1]),
    "The scores have no effect on the order, as when (index, score) pairs are sorted by index.",
)


def _runs_out(actual: Any, expected: Any) -> bool:
    return raised(actual, "IndexError", "ValueError") or len(actual) != len(expected)


_THREE = np.array([0.2, 0.8, 0.5])

TOP_K = kinds.Function(
    points=3,
    gives_indices=True,
    done_by=("simbook.retrieval.ranked",),
    examples=(
        (np.array([0.1, 0.9, 0.5, 0.3, 0.7]), 3),
        (_THREE, 1),
        (np.array([-0.9, 0.2, -0.1, -0.5]), 3),
        (np.array([-7.0, 16.0, -2.0, 18.0, -30.0]), 4),
        (np.array([-0.3, 0.0, -0.2]), 2),
        (cases.LIKE_CROSSED_OUT, 3),
        *((s, 1) for s in arrays([-0.4, -0.6, -0.1], [0.7, 0.2], [0.81232, 0.81234, 0.81231])),
        # With AVX2 or AVX-512, `argpartition` sorts the 256 items around the kth, so k passes that.
        (np.random.default_rng(0).permutation(400) / 400, 320),
    ),
    random=_scores_and_k,
    edges={
        "tied scores": (
            *((scores, 2) for scores in arrays([0.5, 0.5, 0.1], [0.4, 0.4, 0.9], [0.6, 0.6, 0.6])),
            (np.array([0.2, 0.7, 0.7]), 1),
            (np.array([0.3, 0.7, 0.7, 0.1, 0.2]), 3),
        ),
        "a long list with many ties": ((cases.MANY_TIES, 30),),
        "a k that takes in every score": ((_THREE, 3), (_THREE, 4), (np.array([0.3]), 10)),
    },
    picture=pictures.picked,
    hints=(
        "`np.argsort` gives indices from the lowest score to the highest. What could you sort so "
        "that the best comes first?",
        "Reversing a sorted order reverses its ties too. Negating the scores does not.",
        'Pass `kind="stable"` to keep ties in index order. A slice `[:k]` may run past the end.',
    ),
    why="A stable sort of the negated scores puts the best first and leaves equal scores in index "
    "order, so the same scores always give the same results.",
    model=lambda scores, k: slips.best(scores, k, _ONE_BY_ONE),
    mistakes=explained(
        slip(
            "tie_repeats_an_index",
            lambda scores, k: np.argmax(scores[top_k(scores, k), None] == scores, axis=1),
            looks_like=lambda case, got, wanted: (
                len(set(got)) < len(got) and np.array_equal(case[0][got], case[0][wanted])
            ),
        ),
        "Among tied scores, one index is repeated. Looking a score up by its value does that, for "
        "one: it finds the same document each time. Each document may be picked only once.",
        slips.ties_in_any_order(top_k),
        slip(
            "partition_not_sorted",
            # A stand-in, since the order that `argpartition` leaves depends on the processor.
            lambda scores, k: np.roll(top_k(scores, k), int(k > 100)),
            looks_like=lambda _, actual, expected: sorted(actual) == sorted(expected),
        ),
        "The k that are kept are not best first. `argpartition`, for one, only separates the best "
        "k from the rest, though a short list may come back sorted by luck.",
        slip(
            "k_past_the_end",
            lambda scores, k: top_k(scores, k)[np.arange(k)],
            looks_like=lambda case, *results: case[1] > len(case[0]) and _runs_out(*results),
        ),
        "It goes wrong when k is larger than the number of scores. Each index is then wanted once.",
        slip(
            "k_reaches_the_end",
            lambda scores, k: top_k(scores, min(k, len(scores) - 1)),
            looks_like=lambda case, *results: case[1] >= len(case[0]) and _runs_out(*results),
        ),
        "It goes wrong as soon as k equals the number of scores. Every index is then wanted.",
    ),
)


def _search_case(rng: Rng) -> tuple[Numbers, Numbers, int]:
    count, dimension = int(rng.integers(4, 8)), int(rng.integers(2, 5))
    while True:
        query, documents = cases.tenths(rng, dimension), cases.tenths(rng, count, dimension)
        if _untied(query, documents):
            return query, documents, int(rng.integers(2, count))


_MEASURE = Fork(
    query_cosines,
    slip(
        "not_normalised",
        _dots,
        lambda q, d: d @ q / norm(q),
        lambda q, d: d @ q / (norm(q) * norm(d)),
    ),
    "Each score needs its own document's length divided out, or long ones win. Dividing all by one "
    "number, such as the query's length or `norm(documents)` with no `axis`, changes no order.",
    slip("squared_lengths", _over_squares, lambda q, d: _over_squares(q, d) / (q @ q)),
    "Each score ends up divided by its document's length twice over, which favours short ones.",
    slip("wrong_axis", lambda q, d: d / norm(d, axis=0) @ q, lambda q, d: d @ q / norm(d, axis=0)),
    "You take the lengths of the columns. A document is a row: use `axis=1`.",
    slip("lengths_along_the_wrong_axis", lambda q, d: d / norm(d, axis=1) @ q),
    "The row lengths divide the columns, as a flat array of them does. `keepdims=True` avoids it.",
    slip("query_times_columns", np.matmul, lambda q, d: q @ d / norm(d, axis=1)),
    "The query meets the columns. It must meet each row, as it does in `documents @ query`.",
    slip("ranked_by_distance", _nearness),
    "You rank by distance, which also counts length. The cosine looks at direction alone.",
    slip("multiplied_by_the_length", lambda q, d: d @ q / norm(q) * norm(d, axis=1)),
    "Each document's length multiplies its score, as `b` does in `x / a * b`. It must divide.",
    slip("added_the_lengths", lambda q, d: d @ q / (norm(q) + norm(d, axis=1))),
    "You divide by the sum of the two lengths. The denominator is their product.",
)
_RETURN = Fork(
    lambda picked, _: picked,
    slip("documents_for_indices", lambda picked, documents: documents[picked]),
    "You return the documents' vectors. The caller needs their indices, to fetch the texts.",
)

SEARCH_BY_COSINE = kinds.Function(
    points=3,
    gives_indices=True,
    needs=("top_k",),
    examples=(
        (*arrays(Q, [D1, D2]), 2),
        (*arrays(Q, [D3, D2, D1]), 2),
        (*arrays(Q, [[9, 9, 9], [2, 4, 6], [1, 2, 2]]), 1),
        (*arrays([1, 0], [[-5, 1], [1, 3], [2, 1]]), 2),
        (*arrays([1, 0], [[200, 1], [500, 1], [150, 1]]), 2),  # rounding would tie these
        (*arrays([1, 0], [[-2.0, 0.0], [0.0, 3.0], [2.0, 2.0], [0.002, 0.001]]), 4),
        (*arrays(Q, [D1, Q, D2]), 2),
        (*arrays(Q, [D3]), 1),
        (*arrays([1, 0], [[2, 1], [0, 3], [-2, 0]]), 3),
        # Square, so each mix-up of the axes runs without an error and gives its own order.
        (*arrays(Q, [[2, 1, 4], [6, 5, 1], [5, 3, 2]]), 3),
    ),
    random=_search_case,
    edges={"a k larger than the number of documents": ((*arrays(Q, [D3, D1, D2]), 5),)},
    picture=lambda case, yours, target: pictures.picked((query_cosines(*case[:2]),), yours, target),
    hints=(
        "Get one cosine for each row, then hand them to your `top_k`. A loop will do.",
        "Without a loop: `documents @ query` gives every dot product, and "
        "`np.linalg.norm(documents, axis=1)` gives every row's length.",
    ),
    why="Each document is divided by its own length. That is the one division that can change "
    "the order, and without it you are ranking by the dot product.",
    model=lambda q, d, k: _RETURN(slips.best(known("the cosines", _MEASURE(q, d)), k), d),
    called={
        "lowest_scores": (
            "lowest_scores",
            "The worst matches win, as from an upward sort, a cut at the wrong end, or 1 − cosine.",
        ),
        "ranked_by_size": "lost_the_sign",
    },
    mistakes=explained(
        slip(
            "table_of_scores",
            lambda q, d, k: top_k(d @ q / norm(d, axis=1, keepdims=True), k),
            looks_like=lambda x, rows, _: sorted(rows[0]) == list(range(len(x[1]))),
        ),
        "A whole table is ranked, and each document needs just one score. A flat array divided by "
        "a column, such as `keepdims=True` gives, spreads into a table: check the shapes.",
    ),
)
