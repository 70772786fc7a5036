"""Chapter 9: measuring a ranking."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from math import log, log2
from operator import ge, gt, ne, truediv
from typing import Any, TypeAlias

import numpy as np
import sympy as sp

from autograder.exercises import slips
from autograder.exercises.cases import arrays
from autograder.judge import kinds
from autograder.judge.compare import Numbers
from autograder.judge.kinds import Fork, Rng, explained, known, slip
from solutions.ch09_measuring import average_precision, dcg, reciprocal_rank, relevant_ids

Ranking: TypeAlias = list[str]
Labels: TypeAlias = dict[str, int]


def _hits(grades: list[int]) -> Any:
    return sp.Integer(sum(map(bool, grades)))


def _draw_grades(rng: Rng) -> tuple[list[int], int, int]:
    grades = rng.choice([0, 0, 1, 2], 8).tolist()
    return grades, int(_hits(grades)) + int(rng.integers(1, 5)), int(rng.integers(3, 7))


_TO_FIND = Fork(
    lambda grades, total: total,
    slip("missed_documents_forgotten", lambda grades, _: sum(map(bool, grades))),
    "Your recall divides by the relevant documents in the list. Those never returned count too.",
)
_COUNT = Fork(
    np.count_nonzero,
    slip("grades_added", sum),
    "Your count of hits is too high, as when grades are added up. A grade of 2 is still one "
    "document, and only the first k count.",
    slip("grade_zero_counted", len),
    "You count every place as a hit. A grade of 0 is not relevant.",
    slip("hit_left_out", lambda top: np.count_nonzero(top) - 1),
    "Your count of hits is too low. Every grade above 0 counts, down to and including rank k.",
)
_PAIR = slips.precision_then_recall("returned")


def _precision_and_recall(grades: list[int], total: int, k: int) -> Any:
    top = _CUT(grades, k)
    return _PAIR(int(_COUNT(top)) / len(top), int(_COUNT(top)) / _TO_FIND(grades, total))


PRECISION_RECALL_BY_HAND = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=([2, 0, 1, 0, 1, 0, 2, 0], 7, 5),
        draw=_draw_grades,
        question="A ranking's grades, from rank 1 down, are {0}. A grade above 0 is relevant, and "
        "the whole collection holds {1} relevant documents. Give [precision@{2}, recall@{2}] as "
        "exact fractions.",
        solve=lambda grades, total, k: [_hits(grades[:k]) / k, _hits(grades[:k]) / total],
        apart=(
            "precision_and_recall_swapped",
            "missed_documents_forgotten",
            "grades_added",
            "cutoff_ignored",
        ),
    ),
    hints=(
        "Cover up everything after rank k, and count the grades above 0 that are left.",
        "That count is the top of both fractions. Precision divides it by the places that you "
        "looked at, and recall by what there was to find.",
    ),
    why="Precision and recall count the same hits. They differ in what they compare them with.",
    model=_precision_and_recall,
    called={"cutoff_off_by_one": None},
)


def _query(rng: Rng) -> tuple[Ranking, Labels]:
    """A ranking and labels that overlap in part, with at least one relevant document."""
    ids = list("abcdefghijkl")
    ranking = rng.permutation(ids)[: rng.integers(4, 11)].tolist()
    judged = sorted(rng.permutation(ids)[: rng.integers(4, 9)].tolist())
    grades = rng.permutation([int(rng.integers(1, 4)), *rng.integers(0, 4, len(judged) - 1)])
    return ranking, dict(zip(judged, grades.tolist(), strict=True))


def _query_and_cutoff(rng: Rng) -> tuple[Ranking, Labels, int]:
    ranking, relevance = _query(rng)
    return ranking, relevance, int(rng.integers(1, len(ranking) + 1))


_MIXED = (list("abcdef"), {"a": 0, "c": 2, "d": 1, "f": 3, "y": 1, "z": 2})
_QUERIES: tuple[tuple[Ranking, Labels], ...] = (
    (["a", "b"], {"a": 1, "b": 0}),
    (["a", "b"], {"a": 0, "b": 1}),
    (["a", "b", "c"], {"b": 2, "c": 1}),
    (["a", "b", "c"], {"a": 1, "c": 2, "z": 1}),
    _MIXED,
    (["a", "b", "c", "d"], {"d": 3, "a": 0, "c": 2, "z": 1, "b": 1}),
    (["a", "b", "c"], {"y": 3, "b": 2, "a": 1, "c": 0, "z": 0}),
)
_LONG = ([f"d{n}" for n in range(12, 0, -1)], {"d1": 2, "d2": 1, "d11": 5})
_SINGLE = ((["a"], {"a": 1}), (["a"], {"a": 4, "z": 1}))
_CUT_QUERIES = (
    *((*query, 2) for query in _QUERIES),
    *((*_MIXED, 4), (*_QUERIES[3], 1), (*_LONG, 11), (*_SINGLE[0], 1)),
)
_NOTHING_RELEVANT: tuple[tuple[Ranking, Labels], ...] = ((["a", "b"], {"a": 0}), (["a"], {}))
_NOTHING_FOUND = ((["a", "b"], {"z": 1}), (["a", "b", "c"], {"b": 0, "z": 2}))
_CUT_EDGES = {
    "a query with nothing relevant": tuple((*query, 1) for query in _NOTHING_RELEVANT),
    "a ranking shorter than k": ((["a"], {"a": 1, "y": 2, "z": 1}, 3), (*_MIXED, 10)),
}

_CUT = Fork(
    lambda ranking, k: ranking[:k],
    slip(
        "cutoff_off_by_one",
        lambda ranking, k: ranking[: k + 1],
        lambda ranking, k: ranking[: k - 1],
        lambda ranking, k: ranking[1 : k + 1],
        lambda ranking, k: ranking[1:k],
    ),
    "You start or stop one place out. The first k documents are `ranking[:k]`.",
    slip("cutoff_ignored", lambda ranking, k: ranking),
    "Documents after rank k still earn credit in yours. Only the first k may count.",
    slip("runs_off_the_end", lambda ranking, k: [ranking[n] for n in range(k)]),
    "An index runs past the end of a list with fewer than k items. A slice, `[:k]`, stops in time.",
)
# Each gives the grades one at a time, since an answer may stop early, with None for no label.
_LOOK_UP = Fork(
    lambda ranking, labels: map(labels.get, ranking),
    slip("unjudged_document_raises", lambda ranking, labels: (labels[d] for d in ranking)),
    "A document with no label makes yours raise `KeyError`, as `relevance[document]` does. It "
    "should count as grade 0, which `relevance.get(document, 0)` gives.",
    slip("unjudged_documents_skipped", lambda ids, labels: (labels[d] for d in ids if d in labels)),
    "A document with no label takes up no rank in yours, so the rest move up. It keeps its place.",
    slip("unjudged_taken_as_relevant", lambda ranking, labels: (labels.get(d, 1) for d in ranking)),
    "A document with no label earns credit in yours. It should count as grade 0.",
    slip("labels_for_ranking", lambda ranking, labels: list(labels.values())[: len(ranking)]),
    "You go through the labels in their own order, where you should follow the ranking.",
    code_only=True,
)
_HIT = Fork(
    bool,
    slip("grade_zero_counted", lambda grade: grade is not None),
    "A grade of 0 counts as relevant in yours. It means that the document was judged no help.",
    slip("some_grades_ignored", lambda grade: grade == 1, lambda grade: (grade or 0) > 1),
    "Only some of the positive grades count in yours. Every grade above 0 is relevant alike.",
    slip("grades_added", lambda grade: grade or 0),
    "A higher grade weighs more in yours. Here a document is relevant or not: a 2 counts as one.",
)
# A slip in the test for a hit may or may not be made again in the denominator.
_HIT_AGAIN = Fork(_HIT, harmless=[bool])
_OUT_OF = Fork(
    lambda _, labels: sum(map(_HIT_AGAIN, labels.values())),
    slip("missed_documents_forgotten", lambda ids, x: sum(map(_HIT_AGAIN, map(x.get, ids)))),
    "You divide by just the relevant documents in the ranking. Those that it missed count too.",
    slip("divided_by_all_judged", lambda _, labels: len(labels)),
    "Your denominator counts every label, those of grade 0 too. Count only the grades above 0.",
    slip("divided_by_the_length", lambda ranking, _: len(ranking)),
    "You divide by the number of ranks. Divide by the number of relevant documents.",
    slip("not_averaged", 1),
    "The total comes back whole, as if divided by 1. Divide by the number of relevant documents.",
    slip("divided_by_the_grades", lambda _, labels: sum(labels.values())),
    "You divide by the sum of the grades. Count the relevant documents, each as one.",
)
_UNCAPPED = Fork(
    lambda whole, _: whole,
    slip("denominator_capped", min),
    "You cap the denominator at the number of places. That variant exists, but trec_eval divides "
    "by all the relevant documents, even when the places cannot hold them.",
)
_DIVIDE = Fork(
    lambda part, whole: part / whole if whole else 0.0,
    slip("divides_by_zero", truediv),
    "With nothing to divide by, yours gives NaN or raises, as 0 / 0 does. trec_eval scores such a "
    "query 0, since one NaN would spoil the mean of all the others.",
    slip("empty_query_not_zero", lambda x, y: x / y if y else 1, lambda x, y: x / y if y else None),
    "With nothing to divide by, yours does not return 0. trec_eval scores such a query 0.",
    slip("upside_down", lambda x, y: y / x if x else 0, lambda x, y: y / x if y else 0),
    "Your fraction is upside down. What the search achieved goes on top.",
    slip("fraction_lost", lambda part, whole: part // whole if whole else 0),
    "Your result is always a whole number, as from `//` or `int`. The fraction is needed.",
    code_only=True,
)
_RECALLED = Fork(
    _HIT,
    slip("every_result_a_hit", True),
    "Every result counts as a hit, whatever its label. Only one with a grade above 0 is.",
)
_RECALL_OUT_OF = Fork(
    lambda whole, hits, k: _UNCAPPED(whole, k),
    slip("precision_for_recall", lambda _, hits, k: k, lambda _, hits, k: len(hits)),
    "You divide by the number of places, as precision does. Recall is a share of what is relevant.",
    slip("any_hit_is_enough", lambda _, hits, k: sum(hits)),
    "One hit is enough for a 1 in yours, as if those found were all that exist. That is the hit "
    "rate, or success@k. Recall is the share of all the relevant documents that turn up.",
)


def _recall(ranking: Ranking, labels: Labels, k: int) -> Any:
    hits = list(map(_RECALLED, _LOOK_UP(known("the first k", _CUT(ranking, k)), labels)))
    whole = known("the number of relevant documents", _OUT_OF(ranking, labels))
    return _DIVIDE(known("the number of hits", sum(hits)), _RECALL_OUT_OF(whole, hits, k))


RECALL_AT_K = kinds.Function(
    points=2,
    done_by=("simbook.evaluation.recall",),
    examples=(*_CUT_QUERIES, (*_NOTHING_FOUND[0], 2)),
    random=_query_and_cutoff,
    edges=_CUT_EDGES,
    hints=(
        "First collect the ids whose grade is above 0. Their number is the denominator.",
        "Then count how many of `ranking[:k]` are among them. Deal with an empty set first.",
    ),
    why="The denominator comes from the labels and not from the ranking, so a document that the "
    "search missed still counts against it.",
    model=_recall,
    called={
        "not_averaged": "count_not_share",
        "divided_by_the_length": "precision_for_recall",
        "unjudged_documents_skipped": None,
    },
)


_INVERT = Fork(
    lambda hit, index: hit / slips.RANK(index),
    slip("discounted_by_a_logarithm", lambda hit, index: hit / log2(index + 2)),
    "You divide by log₂(rank + 1), as DCG does. Divide by the rank itself.",
    slip("rank_not_inverted", lambda _, index: slips.RANK(index)),
    "The rank itself is your score. Take one over it, so that higher is better.",
    slip("missing_brackets", lambda hit, index: hit / index + 1),
    "The 1 is added after the division, as in `1 / i + 1`. Put brackets round the whole rank.",
)
_FIRST_HIT = Fork(
    lambda scores, _: next(filter(lambda score: score is not None, scores), None),
    slip("gave_up_after_one", lambda scores, _: next(scores) or 0.0),
    "A first hit below rank 1 scores 0 in yours, as with `return 0` inside a loop, or with `//`.",
    slip(
        "kept_going",
        lambda scores, _: [None, *filter(None, scores)][-1],
        lambda scores, _: sum(filter(None, scores)) or None,
        lambda scores, _: float(np.mean(found)) if (found := list(filter(None, scores))) else None,
    ),
    "Later hits change your result. Only the best-ranked relevant document counts.",
    slip(
        "averaged_over_the_relevant",
        lambda scores, labels: sum(filter(None, scores)) / max(len(relevant_ids(labels)), 1),
    ),
    "You add up every hit and divide by the number of relevant documents. Only the first counts.",
)
# Each gives (index, grade) pairs.
_GONE_THROUGH = Fork(
    lambda places, *_: places,
    slip(
        "labels_in_their_own_order",
        lambda places, ids, labels: sorted(places, key=lambda x: [*labels, *ids].index(ids[x[0]])),
    ),
    "The order of `relevance` decides which hit you take. Take the one that is ranked best.",
    slip(
        "highest_grade_first",
        lambda places, *_: sorted(places, key=lambda x: -(x[1] or 0)),
        lambda places, _, labels: (x for x in places if x[1] == max([1, *labels.values()])),
    ),
    "A higher grade wins over an earlier hit in yours. The first grade above 0 is the one to take.",
)
_NO_HIT = Fork(
    0.0,
    slip("no_hit_scores_one", 1.0),
    "With no hit at all yours gives 1, and should give 0. `argmax` does that, for one: it points "
    "to the first place when every entry is false.",
    slip("no_hit_returns_none", None),
    "With no hit at all yours gives `None`, as a function does that just ends. Return 0 there.",
    slip("no_hit_ranked_last", lambda places: 1 / places, lambda places: 1 / (places + 1)),
    "With no hit at all yours scores as if there were one at the end. Return 0 there.",
)


def _reciprocal_rank(ranking: Ranking, labels: Labels) -> Any:
    places = _GONE_THROUGH(enumerate(_LOOK_UP(ranking, labels)), ranking, labels)
    score = _FIRST_HIT((_INVERT(_HIT(x), n) if _HIT(x) else None for n, x in places), labels)
    nothing = _NO_HIT(len(ranking))
    return nothing if score is None else score


RECIPROCAL_RANK = kinds.Function(
    points=2,
    done_by=("simbook.evaluation.reciprocal_ranks",),
    examples=(*_QUERIES, (list("abc"), {"b": 0, "c": 1}), (_LONG[0], {"d1": 3}), _LONG, *_SINGLE),
    random=lambda rng: next(q for q in iter(lambda: _query(rng), None) if reciprocal_rank(*q)),
    edges={"a ranking with no relevant document": (*_NOTHING_FOUND, *_NOTHING_RELEVANT)},
    hints=(
        "`enumerate(ranking, start=1)` gives each document with its rank.",
        "Return from inside the loop at the first grade above 0, and after the loop if none came.",
    ),
    why="Only the first hit matters, and finding nothing scores 0, as if its rank were infinite.",
    model=_reciprocal_rank,
    called={"grades_added": "weighted_by_grade"},
)


def _draw_ranks(rng: Rng) -> tuple[list[int], int]:
    return sorted((rng.permutation(8)[:3] + 1).tolist()), int(rng.integers(4, 7))


_FOUND = Fork(
    sum,
    slip("reciprocal_ranks_added", 1),
    "Each hit adds just 1 / rank, as if the count of hits stayed at 1. The precision at a rank is "
    "the number of hits so far, this one included, over the rank.",
    slip("hit_counted_late", lambda hits: sum(hits[:-1])),
    "Each precision is one hit short. The hits so far include the one that you are on.",
)
_PLACES = Fork(
    lambda hits, *_: slips.RANK(len(hits) - 1),
    slip("recall_for_precision", lambda hits, _, x: sum(map(_HIT_AGAIN, x.values())) or 1),
    "At each hit you take the recall. Take the precision: the hits so far, over the rank.",
    slip("rank_has_no_effect", 1, lambda hits, *_: sum(hits), lambda _, ranking, __: len(ranking)),
    "Where a hit stands makes no difference in yours. A precision is the hits so far over the "
    "rank, and every document, relevant or not, moves the rank on by one.",
    code_only=True,
)
_TAKEN_AT = Fork(
    lambda hit, _: hit,
    slip("precision_at_every_rank", True, lambda _, ranks_left: ranks_left),
    "Ranks with no hit add a precision too. Take it only where a relevant document stands.",
)
_ADD_UP = Fork(
    sum,
    slip("one_precision_only", lambda terms: sum(terms[:1]), lambda terms: sum(terms[-1:])),
    "Only one precision counts, as when a loop replaces its total or returns early. Add them all.",
    code_only=True,
)
_MISSED = Fork(
    None,
    slip("missed_document_raises", lambda ids, labels: [ids.index(d) for d in labels if labels[d]]),
    "A relevant document that the ranking lacks makes yours raise, as `index` does. It adds 0.",
    code_only=True,
)


def _average_precision(ranking: Ranking, labels: Labels) -> Any:
    _MISSED(ranking, labels)
    hits = list(map(_HIT, _LOOK_UP(ranking, labels)))
    starts = [hits[:n] for n, hit in enumerate(hits, start=1) if _TAKEN_AT(hit, len(hits) - n)]
    terms = [_FOUND(so_far) / _PLACES(so_far, ranking, labels) for so_far in starts]
    total = known("the sum of the precisions", _ADD_UP(known("the precisions at the hits", terms)))
    whole = known("the number of relevant documents", _OUT_OF(ranking, labels))
    return _DIVIDE(total, _UNCAPPED(whole, len(ranking)))


def _as_query(returned: list[int], every: list[int]) -> tuple[Ranking, Labels]:
    """A ranking with these grades, and labels that hold `every` positive grade."""
    missed = Counter(every) - Counter(returned)
    labels = {f"d{n}": grade for n, grade in enumerate([*returned, *missed.elements()])}
    return list(labels)[: len(returned)], labels


_FROM_RANKS = Fork(
    lambda ranks, total: _average_precision(
        *_as_query([int(n + 1 in ranks) for n in range(ranks[-1])], [1] * total)
    ),
    slip("mean_of_reciprocal_ranks", lambda ranks, _: np.mean(1 / np.array(ranks))),
    "That is the mean of 1 / rank over the hits. The precision at a rank has all the hits so far "
    "on top, and the sum is shared among all the relevant documents, found or not.",
)

AVERAGE_PRECISION_BY_HAND = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=([2, 3, 6], 4),
        draw=_draw_ranks,
        question="A query has {1} relevant documents. A search returns three of them, at ranks "
        "{0}, and misses the rest. Find its exact average precision.",
        solve=lambda ranks, total: sum(map(sp.Rational, (1, 2, 3), ranks)) / total,
        apart=(
            "missed_documents_forgotten",
            "reciprocal_ranks_added",
            "not_averaged",
            "divided_by_the_length",
        ),
    ),
    hints=(
        "Stop at each hit and write down the precision so far: hits over rank.",
        "Add those up. How many relevant documents should the sum be shared among?",
    ),
    why="Every relevant document contributes the precision at its own rank, and a missed one 0.",
    model=_FROM_RANKS,
    called={"divided_by_all_judged": None, "grade_zero_counted": None},
)


AVERAGE_PRECISION = kinds.Function(
    points=3,
    done_by=("simbook.evaluation.average_precisions",),
    examples=(*_QUERIES, *_NOTHING_FOUND, _LONG, *_SINGLE),
    random=_query,
    edges={"a query with nothing relevant": _NOTHING_RELEVANT},
    hints=(
        "Walk down the ranking with a running count of hits.",
        "At each hit, add 1 to the count and then add count / rank to a total.",
        "Divide by the number of grades above 0 in `relevance`, unless there are none.",
    ),
    why="Dividing by all the relevant documents makes a miss cost something. Otherwise a search "
    "could score 1 by returning a single sure hit.",
    model=_average_precision,
)


def _both_metrics(rows: Numbers) -> Numbers:
    """Reciprocal rank and average precision (columns) of each row of ones and zeros."""
    ids = list("abcdefgh")
    labels = [dict(zip(ids, (row > 0).tolist(), strict=True)) for row in rows]
    return np.array([[reciprocal_rank(ids, x), average_precision(ids, x)] for x in labels])


def _first_leads(rows: Numbers) -> Any:
    return np.subtract(*_both_metrics(rows)).round(9)


METRICS_DISAGREE = kinds.Construct(
    points=2,
    shape=(2, 8),
    expects="two lists, each of eight ones and zeros",
    measure=lambda rows: dict(
        zip(["reciprocal ranks", "average precisions"], _both_metrics(rows).T.round(4), strict=True)
    ),
    hints=(
        "Reciprocal rank sees only the first hit. Where could the others go without its noticing?",
        "Give the first ranking the best start and the worst finish. Start the second a little "
        "later, and let it make no more mistakes.",
    ),
    why="One early hit wins reciprocal rank outright, while average precision weighs all three.",
    mistakes=explained(
        slip(
            "not_three_hits",
            [[1, 0, 0, 0, 0, 0, 0, 0], [0, 1, 1, 1, 0, 0, 0, 0]],
            looks_like=lambda rows: (np.sort(rows) != [0] * 5 + [1] * 3).any(),
        ),
        "Each list needs exactly three ones and five zeros.",
        slip(
            "first_hit_not_earlier",
            [[1, 0, 0, 0, 1, 1, 0, 0], [1, 1, 1, 0, 0, 0, 0, 0]],
            looks_like=lambda rows: _first_leads(rows)[0] <= 0,
        ),
        "The first ranking needs the higher reciprocal rank, so its first hit must come strictly "
        "earlier than the second's.",
        slip(
            "metrics_agree",
            [[1, 1, 0, 0, 0, 1, 0, 0], [0, 1, 1, 1, 0, 0, 0, 0]],
            looks_like=lambda rows: _first_leads(rows)[1] >= 0,
        ),
        "The first ranking wins on reciprocal rank, but does not lose on average precision. Move "
        "its later hits down, or the second's up.",
    ),
)


def _exact_dcg(gains: Sequence[int]) -> Any:
    return sum(gain / sp.log(rank + 1, 2) for rank, gain in enumerate(gains, start=1))


def _best(grades: Sequence[int]) -> list[int]:
    return sorted(grades, reverse=True)


def _draw_top_three(rng: Rng) -> tuple[list[int], list[int]]:
    top = rng.permutation([0, *rng.integers(1, 4, 2)]).tolist()
    return top, _best([*filter(None, top), *rng.integers(1, 4, 2).tolist()])


_GAIN = Fork(
    lambda grade: grade or 0,
    slip("exponential_gain", lambda grade: 2 ** (grade or 0) - 1),
    "You use the other gain, 2^grade − 1, as some libraries and papers do. trec_eval takes the "
    "grade itself, and the two agree only while no grade is above 1.",
    slip("grades_flattened", bool),
    "Every relevant document has the same gain in yours. The gain is its grade.",
)
_DISCOUNT = Fork(
    lambda rank: log2(rank + 1),
    slip("discount_off_by_one", lambda n: log2(n + 2), lambda n: max(1, log2(n)), log2),
    "Your discount is one rank out. Rank 1 divides by log₂ 2 and rank 2 by log₂ 3: that is "
    "`log2(rank + 1)`, or `log2(index + 2)`.",
    slip("no_logarithm", int, lambda rank: rank + 1),
    "Your discount grows in step with the rank. It should grow slowly, as log₂(rank + 1).",
    slip("rank_has_no_effect", 1),
    "Every rank counts alike in yours. Each gain is divided by log₂(rank + 1), for its own rank.",
    slip("one_outside_the_logarithm", lambda rank: log2(rank) + 1),
    "Your discount comes to log₂(rank) + 1. The 1 belongs inside: log₂(rank + 1).",
    slip("multiplied_by_the_discount", lambda rank: 1 / log2(rank + 1)),
    "The logarithm ends up multiplying each gain, which rewards a late hit. It should divide.",
)
_IDEAL_FROM = Fork(
    lambda returned, top, labels: list(labels.values()),
    slip("ideal_from_the_ranking", lambda returned, top, _: top, lambda returned, top, _: returned),
    "The grades in your ideal sum are only those that the search returned, so missing a good "
    "document costs nothing. They must come from all the labels.",
    slip("ideal_without_repeats", lambda *case: list(set(case[2].values()))),
    "Your ideal ranking holds each grade once, as a set does. Two documents may share a grade.",
    harmless=[lambda returned, top, labels: list(filter(None, labels.values()))],
)
_IDEAL_ORDER = Fork(
    lambda grades, k: _best(grades),
    slip("ideal_not_best_first", lambda x, k: x, lambda x, k: sorted(x)),
    "Your ideal grades do not run from high to low. The best ranking has the highest first.",
    slip("ideal_cut_too_soon", lambda grades, k: _best(grades[:k])),
    "Your ideal draws on only the first k labels. It needs the highest k of them all, so cut last.",
)
_IDEAL_CUT = Fork(
    lambda ideal, k, _: ideal[:k],
    slip("ideal_not_cut", lambda ideal, *_: ideal),
    "Your ideal ranking runs past rank k. Stop it there, or a perfect search can fall short of 1.",
    slip("ideal_cut_to_the_ranking", lambda ideal, k, places: ideal[: min(k, places)]),
    "Your ideal ranking is cut as short as the search's. It has k places, however few were filled.",
    harmless=[lambda ideal, k, _: _CUT(ideal, k)],
)
_NORMALISE = Fork(
    _DIVIDE,
    slip("not_normalised", lambda found, _: found, lambda found, _: found / log(2)),
    "The DCG comes back undivided. Divide it by the DCG of the ideal ranking.",
)


def _dcg(grades: list[int]) -> Any:
    return sum(_GAIN(grade) / _DISCOUNT(rank) for rank, grade in enumerate(grades, start=1))


_IDEAL_SUM = Fork(
    _dcg,
    slip("ideal_not_discounted", lambda grades: sum(map(_GAIN, grades))),
    "The ideal grades are added as they are. They need the same discounts as the search's.",
    slip("sums_differ", lambda x: _dcg(x) * log(2), lambda x: _dcg(x) / log(2), dcg),
    "Your two sums are not worked out alike. Both need the same gains, ranks and logarithm.",
)


def _ndcg(ranking: Ranking, labels: Labels, k: int) -> Any:
    top = known("the first k grades", [grade or 0 for grade in _LOOK_UP(_CUT(ranking, k), labels)])
    grades = _IDEAL_FROM([labels.get(document, 0) for document in ranking], top, labels)
    ideal = known("the ideal grades", _IDEAL_CUT(_IDEAL_ORDER(grades, k), k, len(ranking)))
    return _NORMALISE(known("the DCG", _dcg(top)), known("the ideal DCG", _IDEAL_SUM(ideal)))


NDCG_BY_HAND = kinds.Exact(
    points=2,
    tolerance=1e-3,
    numbers=kinds.OwnNumbers(
        book=([1, 0, 3], [3, 2, 2, 1]),
        draw=_draw_top_three,
        question="A search's first three results have the grades {0}. All the query's relevant "
        "documents have the grades {1}. Find nDCG@3, with the grade as the gain, exactly or to "
        "three decimal places.",
        solve=lambda top, every: _exact_dcg(top) / _exact_dcg(_best(every)[:3]),
        apart=("not_normalised", "ideal_from_the_ranking", "ideal_not_cut", "exponential_gain"),
    ),
    hints=(
        "Ranks 1, 2 and 3 divide their grades by log₂ 2, log₂ 3 and log₂ 4.",
        "Do that sum twice: for the three grades returned, and for the best three that exist.",
    ),
    why="The ideal ranking draws on every label and is cut at the same k, so 1 means that no three "
    "documents could have done better.",
    model=lambda top, every: _ndcg(*_as_query(top, every), 3),
    called={"cutoff_off_by_one": None},
)


NDCG_AT_K = kinds.Function(
    points=3,
    done_by=("simbook.evaluation.ndcg",),
    examples=((["a", "b"], {"a": 1, "b": 2}, 2), *_CUT_QUERIES, (*_NOTHING_FOUND[0], 2)),
    random=_query_and_cutoff,
    edges=_CUT_EDGES,
    hints=(
        "Write a helper that takes a list of grades and returns their DCG. You need it twice.",
        "The ideal grades are `relevance.values()`, sorted from high to low and cut at k.",
        "With `enumerate(grades, start=1)`, the divisor is `np.log2(rank + 1)`.",
    ),
    why="The same sum over the best possible k grades is the most that any ranking can get, so the "
    "ratio lies between 0 and 1 for every query.",
    model=_ndcg,
    called={"cutoff_ignored": "ranking_not_cut"},
)


def _tied_scores(rng: Rng) -> tuple[dict[str, float]]:
    numbers = rng.permutation(9)[: rng.integers(4, 8)] + 1
    return ({f"d{number}": int(rng.integers(-1, 4)) / 4 for number in numbers},)


_SCORES = Fork(
    dict,
    slip("ranked_by_size", lambda scores: {d: abs(x) for d, x in scores.items()}),
    "You rank by size and ignore the sign. A score of −0.9 is worse than one of 0.2.",
    slip("scores_compared_as_text", lambda scores: {d: str(x) for d, x in scores.items()}),
    "Your scores are ordered as text, where 9 follows 10. An array that holds ids too does that.",
    slip(
        "low_scores_dropped",
        *(lambda s, keep=keep: {d: s[d] for d in s if keep(s[d], 0)} for keep in (gt, ge, ne)),
    ),
    "Some ids go missing. One whose score is 0, or below, still has its place.",
)
_TIES = Fork(
    lambda scores: sorted(scores, reverse=True),
    slip("ties_left_to_the_input", list, lambda scores: list(scores)[::-1]),
    "Your ties depend on the order of the dict. Let the ids decide, as a key of two items can.",
    slip("ties_first_id_first", sorted),
    "In a tie you put the earlier id first. trec_eval puts the later one first.",
    slip("ids_compared_as_numbers", lambda ids: sorted(ids, key=lambda d: (len(d), d))[::-1]),
    'Yours takes "d10" for a later id than "d9", as with numbers. As text, it is the earlier.',
    slip("case_ignored", lambda ids: sorted(ids, key=str.lower, reverse=True)),
    'Yours takes "E1" for a later id than "d9", as if case did not count. Capitals are earlier.',
    slip(
        "ties_dropped",
        *(lambda s, by=by: [*{s[d]: d for d in by(s)}.values()] for by in (list, reversed, sorted)),
        lambda scores: [next(d for d in scores if scores[d] == x) for x in scores.values()],
    ),
    "Only one id survives each tie, as when scores are a dict's keys or are looked up by value.",
)
_BY_SCORE = Fork(
    lambda ids, scores: sorted(ids, key=scores.get, reverse=True),
    slip(
        "lowest_score_first",
        lambda ids, scores: sorted(ids, key=scores.get),
        lambda ids, scores: sorted(ids, key=scores.get, reverse=True)[::-1],
    ),
    "The lowest score comes first in yours, as a plain sort leaves it. The highest should.",
    slip("sorted_by_id", lambda ids, _: sorted(ids), lambda ids, _: sorted(ids, reverse=True)),
    "Your order is that of the ids. Compare the scores first, in full: ids only break their ties.",
    slip("order_of_the_dict", lambda _, scores: list(scores), lambda _, scores: list(scores)[::-1]),
    "Your order follows the dict's own, forwards or backwards. The scores must decide first.",
)
_IDS = Fork(
    lambda ids, _: ids,
    slip(
        "pairs_returned",
        lambda ids, scores: [(d, scores[d]) for d in ids],
        lambda ids, scores: [(scores[d], d) for d in ids],
    ),
    "Each id still has its score with it. Return the ids alone.",
    slip("scores_for_ids", lambda ids, scores: [scores[d] for d in ids]),
    "You return the scores. Return the ids that earned them.",
)

TREC_ORDER = kinds.Function(
    points=2,
    examples=(
        ({"a": 0.2, "b": 0.9, "c": 0.5},),
        ({"a": 0.5, "b": 0.5},),
        ({"b": 0.5, "c": 0.5, "d": 0.25, "a": 0.5},),
        ({"a": 9.00001, "b": -2.5, "c": 10.0, "d": 9.0, "e": -0.25, "f": 0.0},),
        ({"a": 0.5},),
    ),
    random=_tied_scores,
    edges={
        "ids that differ in length or case": ((dict.fromkeys(["d10", "d9", "E1", "d1"], 1.0),),)
    },
    hints=(
        "Python compares tuples item by item, so a key of two items breaks its own ties.",
        "Both the score and the id run from high to low. One `reverse=True` serves for both.",
    ),
    why="The order depends on ids and scores alone, so two files with the same lines get the same "
    "result, whatever order the lines are in.",
    model=lambda scores: _IDS(_BY_SCORE(_TIES(_SCORES(scores)), _SCORES(scores)), scores),
)

WHAT_UNJUDGED_MEANS = kinds.Choice(
    points=1,
    hints=(
        "What grade does the metric give a document that has no label?",
        "Suppose that someone now labels those documents. Which way can each system's count of "
        "hits move?",
    ),
    why="The new system's precision lies anywhere from 0.4 to 0.9, depending on labels that nobody "
    "has made. The old system's 0.5 is inside that range.",
    mistakes=explained(
        slip("unjudged_taken_as_irrelevant", "a"),
        "The metric counts an unjudged document as irrelevant, but nobody has read it. The labels "
        "were made from the old system's results, so they favour the old system.",
        slip("unjudged_taken_as_typical", "c"),
        "That assumes that the unjudged results are as good as the judged ones. The judged ones "
        "are those that both systems returned, which makes them no fair sample.",
        slip("bootstrap_cannot_mend_labels", "d"),
        "Resampling measures the luck of which queries you have. Every resample uses the same "
        "labels, so it inherits their bias.",
    ),
)


def _two_systems(rng: Rng) -> tuple[Numbers, Numbers, Any]:
    queries = int(rng.integers(4, 9))
    old, new = rng.integers(0, 101, (2, queries)) / 100
    return old, new, rng.integers(0, queries, (41, queries))


_PAIRED = Fork(
    np.asarray,
    slip("pairing_lost", np.sort),
    "Sorting each system's values parts them from their queries, and the pairing is lost.",
)
_GAINS = Fork(
    np.subtract,
    slip("old_minus_new", lambda new, old: old - new),
    "You subtract the wrong way round. A gain for the new system should be positive.",
    slip("lost_the_sign", lambda new, old: abs(new - old)),
    "You take the size of each difference, so a loss counts as a gain.",
    slip("differences_sorted", lambda new, old: np.sort(new - old)),
    "You sort the differences, so the indices in `draws` no longer pick their own queries.",
)
_DRAWN = Fork(
    lambda values, draws: values[draws],
    slip("wrong_axis", lambda values, draws: values[draws.T]),
    "You work down the columns of `draws`. A resample is a row, and needs its own mean.",
    slip("repeats_dropped", lambda x, draws: np.where(np.eye(len(x))[draws].any(1), x, np.nan)),
    "A query counts only once in each of your resamples. One that is drawn twice counts twice.",
    slip("draws_ignored", lambda values, draws: values + 0 * draws),
    "The indices in `draws` have no effect in yours. Each row says which queries a resample takes.",
)
_MEANS = Fork(
    lambda rows, _: np.nanmean(rows, axis=1),
    slip("one_mean_for_all", lambda rows, _: np.nanmean(rows)),
    "All the resamples end up in one mean, as from `mean` with no `axis`. Each row needs its own.",
    slip("summed_not_averaged", lambda rows, _: np.nansum(rows, axis=1)),
    "Each resample's total comes through whole. The interval is for the mean.",
    slip("median_for_mean", lambda rows, _: np.nanmedian(rows, axis=1)),
    "You take each resample's median. The interval is for the mean.",
    slip("wrong_count", lambda x, _: x.sum(1) / len(x), lambda x, _: x.sum(1) / (x.shape[1] - 1)),
    "Each resample's total is divided by the wrong count. It holds one value for each query.",
    slip("spread_of_single_queries", lambda _, values: values, lambda rows, _: rows),
    "You take the spread of single queries. The percentiles need one mean for each resample.",
)
_ENDS = Fork(
    (2.5, 97.5),
    slip("ninety_per_cent", (5, 95)),
    "You give a 90% interval. One of 95% leaves out 2.5% at each end.",
    slip("fractions_for_percentiles", (0.025, 0.975)),
    "`np.percentile` counts from 0 to 100, and you give it fractions.",
)


def _ends(values: Numbers, draws: Any) -> Any:
    means = known("the means of the resamples", _MEANS(_DRAWN(values, draws), values))
    return np.percentile(means, _ENDS())


_TOGETHER = Fork(
    lambda gains, old, new, draws: _ends(gains, draws),
    slip(
        "systems_resampled_apart",
        lambda _, old, new, draws: _ends(new, draws) - _ends(old, draws),
        lambda _, old, new, draws: _ends(new, draws) - _ends(old, draws)[::-1],
    ),
    "You subtract two separate intervals. Each resample gives one difference: take their interval.",
    slip("one_system_resampled", lambda _, old, new, draws: _ends(new, draws) - old.mean()),
    "`old` stays at its overall mean. Each resample must take the same queries from both systems.",
)


def _interval(old: Numbers, new: Numbers, draws: Any) -> Any:
    return _TOGETHER(known("the differences", _GAINS(_PAIRED(new), _PAIRED(old))), old, new, draws)


def _by_the_spread(ddof: int, is_centred: bool, old: Numbers, new: Numbers, draws: Any) -> Any:
    means = (new - old)[draws].mean(axis=1)
    centre = np.mean(new - old if is_centred else means)
    return centre + np.array([-1.96, 1.96]) * means.std(ddof=ddof)


_DRAWS = np.array([[0, 0, 1], [2, 1, 1], [0, 2, 0], [1, 2, 0]])
_WORSE, _BETTER = arrays([0.1, 0.5, 0.3], [0.4, 0.6, 0.9])

PAIRED_INTERVAL = kinds.Function(
    points=2,
    examples=(
        (*arrays([0.2, 0.9, 0.5], [0.8, 0.6, 0.5]), _DRAWS),
        (*arrays([0.25, 0.5, 0.75], [0.75, 0.25, 0.5]), _DRAWS),
        (_WORSE, _BETTER, _DRAWS[[0, 0, 1, 2, 3]]),
        (_BETTER, _WORSE, _DRAWS),
    ),
    random=_two_systems,
    hints=(
        "There are two bugs. After the first line, does entry 0 still belong to query 0?",
        "Print the shape of `means`. There should be one mean for each resample.",
    ),
    why="Subtracting query by query cancels how hard each query is, and each row of `draws` then "
    "gives one mean that another sample of queries might have given.",
    model=_interval,
    mistakes=explained(
        slip(
            "normal_curve_assumed",
            *(partial(_by_the_spread, n, real) for n in (0, 1) for real in (True, False)),
        ),
        "You go 1.96 standard deviations each way. Read the ends off the means, as percentiles.",
    ),
)
