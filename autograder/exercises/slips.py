"""The catalogue of slips that recur: shared forks, and mistakes known by their symptom."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from numpy.linalg import norm

from autograder.exercises.cases import best_first
from autograder.judge.kinds import Fork, Mistake, known, slip
from autograder.judge.mistakes import Entry

Answer = Callable[..., Any]

# Sums, products and lengths

PRODUCTS = Fork(
    np.multiply,
    slip("added_the_components", np.add),
    "Matching components are added to each other, where they should be multiplied.",
    slip("product_of_sums", lambda a, b: np.outer(a, b).ravel()),
    "Every component meets every other, as in a product of two sums. Pair them by position.",
    slip("lost_a_minus_sign", lambda a, b: abs(a * b)),
    "A negative product goes in as positive. Unlike signs disagree, and must lower the score.",
)
_SKIPPED = (
    "The first or last component is left out. A formula counts from 1 to n, but Python's indices "
    "run from 0 to n − 1, which is `range(len(a))`."
)
ADD_PRODUCTS = Fork(
    np.sum,
    slip("products_not_summed", np.asarray),
    "Each position keeps a term of its own, as from `a * b`. The dot product adds them all up.",
    slip("first_product_only", lambda x: x[0]),
    "Only the first position counts, as when `return` is inside a loop. Every one adds a term.",
    slip("last_product_only", lambda x: x[-1]),
    "Only the last position counts, as when each term replaces the total. Add them all up.",
    slip("skipped_a_component", lambda x: x[1:].sum(), lambda x: x[:-1].sum()),
    _SKIPPED,
    slip("averaged_the_products", np.mean),
    "The total is divided by the number of components. The dot product is the plain sum.",
    code_only=True,
)
SQUARES = Fork(
    np.square,
    slip("not_squared", np.asarray, np.abs),
    "The components count unsquared. Each must go into the sum multiplied by itself.",
    slip("not_squared", lambda v: 2 * v),
    "Each component is doubled where it should be squared. Mind that `a*2` is not `a**2`.",
    slip("negative_square", lambda v: v * abs(v)),
    "A negative component's square should be positive. Mind that `-3**2` is −9: write `(-3)**2`.",
)
ADD_SQUARES = Fork(
    np.sum,
    slip("squares_not_summed", np.asarray),
    "One number comes back for each component. Add the squares up before the root.",
    slip("averaged_the_squares", np.mean),
    "The total is divided by the number of components. Pythagoras adds, and does not average.",
    slip("one_component_only", lambda x: x[0], lambda x: x[-1]),
    "Only one component counts in a length, as when a loop replaces its total or returns early.",
    slip("skipped_a_component", lambda x: x[1:].sum(), lambda x: x[:-1].sum()),
    _SKIPPED,
    slip("root_at_every_step", lambda x: reduce(lambda total, new: np.sqrt(total) + new, x)),
    "A root is taken each time that a term is added. Add them all first, then take one root.",
    code_only=True,
)
ROOT = Fork(
    np.sqrt,
    slip("no_square_root", np.asarray),
    "A square root is missing, or is undone later. A length is the root of the sum of squares.",
    slip("halved_not_rooted", lambda total: total / 2),
    "The sum is halved where its root is wanted. `x**1/2` does that, for one: it is `(x**1) / 2`.",
)
LENGTH = Fork(
    lambda v: ROOT(known("a sum of squares", ADD_SQUARES(SQUARES(v)))),
    slip("dimension_for_length", len),
    "The count of components, as from `len`, is the dimension. A length depends on their sizes.",
    slip("walked_along_the_axes", lambda v: ADD_SQUARES(abs(v))),
    "Each component counts by its plain size, as on a walk along the edges of the box. The arrow "
    "cuts across it: add the squares first, then take one root.",
    slip("added_before_squaring", lambda v: ROOT(v.sum() ** 2), np.sum),
    "In effect the components are added as they are, so signs cancel. A length adds their squares.",
)
ROW_LENGTHS = Fork(
    lambda rows: ROOT(np.square(rows).sum(axis=1)),
    slip("norm_of_the_whole_matrix", lambda rows: np.full(len(rows), ROOT(np.square(rows).sum()))),
    "The length of the whole matrix stands in for every row's, as from `np.linalg.norm` with no "
    "`axis`. Each row needs its own, which `axis=1` gives.",
    slip("wrong_axis", lambda rows: ROOT(np.square(rows).sum(axis=0))),
    "You take the lengths of the columns. A vector is a row, so its components run along axis 1.",
    taught=(7, "Normalise once"),
    code_only=True,
)
DIVIDE_LENGTHS_OUT = Fork(
    lambda dot, x, y: dot / known("the product of the lengths", x * y),
    slip("not_normalised", lambda dot, x, y: dot),
    "Both lengths are still in the score, which grows with them. It must end up divided by both.",
    slip("missing_brackets", lambda dot, x, y: dot / x * y, lambda dot, x, y: dot / y * x),
    "One length divides and the other multiplies, as in `x / y * z`, which means `(x / y) * z`. "
    "Both must divide, as in `x / (y * z)`.",
    slip("added_the_lengths", lambda d, x, y: d / (x + y), lambda d, x, y: d / np.hypot(x, y)),
    "The two lengths, or their squares, are added. The denominator is their product.",
    slip("one_length_only", lambda dot, x, y: dot / x, lambda dot, x, y: dot / y),
    "One vector's length is still in the score, so stretching it moves the score. Both must go.",
    slip("multiplied_by_the_lengths", lambda dot, x, y: dot * x * y),
    "The lengths end up multiplying the score. Divide them out.",
    taught=(4, "Divide the lengths out"),
)
SIMILARITY = Fork(
    np.asarray,
    slip("cosine_distance", lambda cosine: 1 - cosine),
    "The score is taken from 1, which makes it a distance, where lower is closer. SciPy's `cosine` "
    "and `cdist` do that, for one. Similarity is the cosine itself.",
    harmless=[lambda cosine: np.clip(cosine, -1, 1)],
    taught=(13, "Three measures, many wrappings"),
)
SIGN = Fork(
    np.asarray,
    slip("lost_the_sign", np.abs, lambda x: np.maximum(x, 0), lambda x: np.clip(x, 0, 1)),
    "Negative scores are lost, as by `abs` or a cut at 0. Past 90°, a score must fall below 0.",
)
BOTH_LENGTHS = Fork(
    lambda x, y: (x, y),
    slip("same_length_twice", lambda x, y: (x, x), lambda x, y: (y, y)),
    "One vector's length counts twice, and the other's not at all. Each needs its own, once.",
    slip("one_length_squared", lambda x, y: (x * x, y), lambda x, y: (x, y * y)),
    "One length counts squared, as if its root were missing. Each must be divided out just once.",
)
REFUSE_ZERO = Fork(
    lambda v: not v.any(),
    slip("refuses_a_good_vector", lambda v: not v.all()),
    "A single 0 gets a vector refused. A vector is zero only when every component is.",
    slip("refuses_a_good_vector", lambda v: v.sum() == 0),
    "A vector whose components cancel, such as [1, −1], is refused. Only a length of 0 should be.",
    code_only=True,
    taught=(4, "When there is no cosine"),
)


def refuse(condition: object) -> None:
    """Raise as an answer's own guard does."""
    if condition:
        raise ValueError


def dot(a: Any, b: Any) -> Any:
    """The dot product, refusing differing dimensions."""
    refuse(len(a) != len(b))
    return known("the dot product", ADD_PRODUCTS(known("the products", PRODUCTS(a, b))))


def cosine(a: Any, b: Any) -> Any:
    """The cosine of two vectors, with both refusals."""
    refuse(REFUSE_ZERO(a) or REFUSE_ZERO(b))
    product, (x, y) = dot(a, b), BOTH_LENGTHS(LENGTH(a), LENGTH(b))
    x, y = known("the length of `a`", x), known("the length of `b`", y)
    return known("the cosine", SIMILARITY(SIGN(DIVIDE_LENGTHS_OUT(product, x, y))))


def cosines(query: Any, rows: Any) -> Any:
    """The cosine of one vector with each row."""
    products = known("the dot products", rows @ query)
    lengths = known("the lengths of the rows", ROW_LENGTHS(rows))
    length = known("the length of the query", ROOT(query @ query))
    return known("the cosines", SIMILARITY(DIVIDE_LENGTHS_OUT(products, length, lengths)))


def cosines_after(name: str, explanation: str) -> Fork:
    """Takes a changed query and rows, and then the old ones, whose lengths no longer apply."""
    stale = slip(
        name,
        lambda query, rows, old, olds: rows @ query / (norm(olds, axis=1) * norm(old))[: len(rows)],
        lambda query, rows, old, _: rows @ query / (norm(rows, axis=1) * norm(old)),
        lambda query, rows, _, olds: rows @ query / (norm(olds, axis=1) * norm(query)),
    )
    return Fork(lambda query, rows, *_: cosines(query, rows), stale, explanation)


ROW_FOR_EACH_QUERY = Fork(
    np.asarray,
    slip("transposed", np.transpose),
    "You have one row for each document. The result should have one row for each query.",
    slip("one_flat_list", np.ravel),
    "Every score is in one flat list. Give each query a row of its own.",
)
UNSORTED = Fork(
    np.asarray,
    slip("results_sorted", np.sort, lambda results: np.sort(results)[::-1]),
    "The results come back sorted. Each must stay in the place of the item that it belongs to.",
)
TEMPER = Fork(
    np.divide,
    slip("temperature_ignored", lambda scores, _: scores),
    "The scores count as if the temperature were 1. It must divide each before the exponential.",
    slip("multiplied_by_temperature", np.multiply),
    "The temperature multiplies the scores. It should divide, so that a low one widens the gaps.",
)

# Ranks, cut-offs and shares

RANK = Fork(
    lambda index: index + 1,
    slip("ranks_from_zero", int, lambda index: max(index, 1)),
    "Ranks come out one too low, as if counted from 0 like indices. The best has rank 1.",
    slip("one_added_twice", lambda index: index + 2),
    "Each rank is one too high, as when 1 is added to a count from 1. The best has rank 1.",
)


def cut_off(limit: str, one_out: str, *others: Entry) -> Fork:
    """A list's start, as long as the parameter `limit` says. `one_out` names the shared slip."""
    return Fork(
        lambda items, count: items[:count],
        slip(one_out, lambda items, n: items[: n + 1], lambda items, n: items[: n - 1]),
        f"The cut comes one place late or early. Keep exactly `{limit}`, as `[:{limit}]` does.",
        *others,
    )


def at_least(
    value: str,
    limit: str,
    *,
    boundary: str = "boundary_left_out",
    backwards: str = "comparison_backwards",
) -> Fork:
    """Whether a value reaches its limit. Both are put in words, and the two slips are named."""
    return Fork(
        np.greater_equal,
        slip(boundary, np.greater),
        f"A {value} equal to the {limit} is good enough, and you leave it out.",
        slip(backwards, np.less_equal, np.less),
        f"You accept a {value} below the {limit}. Higher is better: it must be at least that.",
    )


def share_of(whole: str) -> Fork:
    """A count over the `whole`, which is put in words."""
    return Fork(
        np.divide,
        slip("count_not_share", lambda count, _: count),
        f"The count comes back whole, as if divided by 1. The share is that count over {whole}.",
        slip("percentage", lambda count, total: np.divide(100 * count, total)),
        "You give a percentage. A share runs from 0 to 1.",
    )


def precision_then_recall(chosen: str) -> Fork:
    """The two as a pair. `chosen` says what precision is a share of: "accepted"."""
    return Fork(
        lambda precision, recall: (precision, recall),
        slip("precision_and_recall_swapped", lambda precision, recall: (recall, precision)),
        f"The two have changed places. Precision is a share of what was {chosen}, and recall a "
        "share of what is relevant.",
    )


# Keeping the best k

_KEEP_THE_BEST = (5, "Keep the best k")
ORDER = Fork(
    best_first,
    slip("lowest_scores", lambda scores: np.argsort(scores, kind="stable")),
    "The ranking runs up from the lowest score, as a plain sort does. The highest must lead.",
    slip("ties_to_the_higher_index", lambda scores: np.argsort(scores, kind="stable")[::-1]),
    "A tie goes to the higher index, as when an upward sort is read from its end, or a hunt for "
    "the best uses `>=`. The lower should win, as it does in a stable sort of the negated scores.",
    slip("ranked_by_size", lambda scores: best_first(abs(scores))),
    "You rank by size and ignore the sign. A score of −0.9 is worse than one of 0.2.",
    slip("ranks_for_indices", lambda scores: np.argsort(best_first(scores))),
    "You give each document's rank. Give the index of the document at each rank.",
    taught=_KEEP_THE_BEST,
)
FIRST_K = Fork(
    lambda order, k: order[:k],
    slip("k_ignored", lambda order, k: order),
    "The whole order comes back. Only as many as were asked for belong in the result.",
    slip("wrong_count", lambda order, k: order[: k - 1], lambda order, k: order[: k + 1]),
    "One too few or one too many are kept. The slice `[:k]` holds exactly k items.",
    slip("best_left_out", lambda order, k: order[1:k], lambda order, k: order[1 : k + 1]),
    "Whatever ranks first is left out, as it is by a slice from 1. The first place has index 0.",
    slip("ascending_order", lambda order, k: order[:k][::-1]),
    "Those kept come in reverse order, as the last k of an `argsort` do. The best must lead.",
    slip("lowest_scores", lambda order, k: order[-k:]),
    "The bottom of the ranking is kept, as by a cut at the wrong end. Keep the end with the best.",
    slip("index_order", lambda order, k: np.sort(order[:k])),
    "They come in the order of their indices. The result must run from best to worst.",
    slip("cut_before_sorting", lambda order, k: order[order < k]),
    "Only the first k items can be chosen, so a better one further on is missed. All must compete.",
    taught=_KEEP_THE_BEST,
)
INDICES = Fork(
    lambda picked, scores: picked,
    slip("scores_for_indices", lambda picked, scores: scores[picked]),
    "The scores themselves come back. The caller needs their indices, to fetch the documents.",
    slip("counted_from_one", lambda picked, scores: picked + 1),
    "Each index is one too high. Ranks count from 1, but indices count from 0.",
    slip(
        "pairs_returned",
        lambda picked, scores: np.column_stack([picked, scores[picked]]),
        lambda picked, scores: np.column_stack([scores[picked], picked]),
    ),
    "Each index still has its score with it. Return the indices alone.",
    taught=_KEEP_THE_BEST,
)


def best(scores: Any, k: int, rank: Fork = ORDER) -> Any:
    """The indices of the k highest scores, best first."""
    return INDICES(FIRST_K(known("the order from best to worst", rank(scores)), k), scores)


# Mistakes that show on an edge case, and are known by their symptom whatever else is wrong


def raised(actual: Any, *kinds: str) -> bool:
    """Whether a `looks_like` was given one of these exceptions; or any, if none is named."""
    return hasattr(actual, "kind") and (not kinds or actual.kind in kinds)


def undefined(actual: Any) -> bool:
    """Whether it is what dividing by zero gives, in Python or in NumPy."""
    return raised(actual, "ZeroDivisionError") or not np.isfinite(actual).all()


def long_vectors_refused(right: Answer) -> Mistake:
    """A function of two vectors that compares their dimensions with `is`."""

    def short_only(a: Any, b: Any) -> Any:
        return right(a, b) if len(a) <= 256 else right(a, b[:1])

    return Mistake(
        "long_vectors_refused",
        "Vectors with hundreds of components are refused, though their dimensions match. Comparing "
        "lengths with `is` does that, for one, since it works only for small numbers. Use `==`.",
        short_only,
    )


def unchecked_dimensions(right: Answer) -> Mistake:
    """A function of two vectors that gets past differing dimensions."""

    def cut(a: Any, b: Any) -> Any:
        return right(a[: len(b)], b[: len(a)])

    def got_through(pair: Any, actual: Any, _: Any) -> bool:
        # A 0, −1 or NaN that no arithmetic gives is a guard that returns where it should raise.
        flags = [-1] if cut(*pair) < 1e-3 else [-1, 0]
        return len(pair[0]) != len(pair[1]) and (
            raised(actual, "IndexError") or not (undefined(actual) or np.isin(actual, flags).all())
        )

    return Mistake(
        "dimensions_not_checked",
        "A mismatch can get through, and `zip` or NumPy may not object. Whenever `len(a)` and "
        "`len(b)` differ, either way round, the function must reach a `raise ValueError`.",
        cut,
        looks_like=got_through,
        taught=(2, "Two assumptions that you can check"),
    )


def unchecked_zero(right: Answer) -> tuple[Mistake, Mistake]:
    """A function of two vectors that gives a value for a zero vector, which has no direction."""

    def giving(name: str, explanation: str, value: float) -> Mistake:
        def is_given(pair: Any, actual: Any, _: Any) -> Any:
            zeros = sum(not v.any() for v in pair)  # two may give 0 / 0 where one gives 0
            return any(np.allclose(actual, x, equal_nan=True) for x in [value, np.nan][:zeros])

        return Mistake(
            name,
            f"{explanation} If either vector is zero, the call must end in a `ValueError`.",
            lambda a, b: right(a, b) if a.any() and b.any() else value,
            looks_like=is_given,
            taught=REFUSE_ZERO.taught,
        )

    return (
        giving(
            "zero_vector_gives_nan",
            "A zero vector has no direction, and you get NaN, which a reversed `argsort` would "
            "rank first. NumPy gives that for 0 / 0, and raises nothing.",
            np.nan,
        ),
        giving(
            "zero_vector_scores_zero",
            "A result of 0 looks like an answer, but a zero vector has no direction at all, and "
            "usually means that something broke earlier.",
            0.0,
        ),
    )


def refusing_zero(name: str, explanation: str) -> Fork:
    """A guard that does not belong, in a function that has an answer for a zero vector."""
    guard = slip(name, lambda *vectors: refuse(not all(v.any() for v in vectors)))
    return Fork(None, guard, explanation, code_only=True)


def ties_in_any_order(right: Answer) -> Mistake:
    """An unstable sort, in a function that takes scores first and returns indices."""
    return Mistake(
        "ties_in_any_order",
        "Among equal scores, the lower index does not always win. The default `argsort`, for one, "
        'does not promise that. A sort of the negated scores with `kind="stable"` does.',
        lambda scores, *rest: right(scores - 1e-9 * (np.arange(len(scores)) % 2), *rest),
        looks_like=lambda case, actual, expected: (
            len(set(actual)) == len(actual) and np.array_equal(case[0][actual], case[0][expected])
        ),
        taught=_KEEP_THE_BEST,
    )


# Examples that no construction can use


def zero_vector(example: Any) -> Mistake:
    """Rows of which one has no cosine."""
    explanation = "One of your vectors is zero. It has no direction, so no cosine."
    return Mistake("zero_vector", explanation, example, lambda rows: not rows.any(axis=1).all())


def not_cosines(example: Any) -> Mistake:
    """Scores of which one is out of range."""
    explanation = "A cosine lies between −1 and 1."
    return Mistake("not_cosines", explanation, example, lambda scores: abs(scores).max() > 1)
