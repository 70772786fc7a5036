"""Chapter 11: retrieve, then re-rank."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import sympy as sp

from autograder.exercises import slips
from autograder.exercises.cases import LIKE_CROSSED_OUT, arrays, best_first
from autograder.exercises.slips import raised
from autograder.judge import kinds
from autograder.judge.compare import Numbers
from autograder.judge.kinds import Fork, Mistake, Rng, Step, explained, known, slip
from autograder.judge.kinds.symbolic import free
from solutions.ch11_reranking import K, f, fuse_rankings, mmr_select, retrieve_then_rerank


def _step(right: Any, mistakes: tuple[Mistake, ...], **ways: Any) -> Fork:
    """A fork at which whole mistakes are made, in their own words, so that two can combine."""
    return Fork(right, *(replace(x, wrong=ways[x.name]) for x in mistakes if x.name in ways))


def _draw(rng: Rng, low: int, high: int) -> int:
    return int(rng.integers(low, high))


_MISCOUNTS = explained(
    slip("first_stage_is_free", lambda budget, first, pair: budget // pair),
    "You gave the whole budget to the re-ranker. The first stage spends some of it.",
    slip("rounded_up", lambda budget, first, pair: (budget - first) // pair + 1),
    "You count one document more than there is time for. Round down.",
    slip("part_of_a_document", lambda budget, first, pair: sp.Rational(budget - first, pair)),
    "A shortlist holds a whole number of documents.",
    slip("first_stage_per_document", lambda budget, first, pair: budget // (first + pair)),
    "The first stage runs once a query, and not once for each document on the shortlist.",
)
_SPENT = _step(float, _MISCOUNTS, first_stage_is_free=0)
_WHOLE = _step(np.floor, _MISCOUNTS, rounded_up=np.ceil, part_of_a_document=float)

SHORTLIST_FOR_BUDGET = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=(200, 20, 7),
        draw=lambda rng: (50 * _draw(rng, 3, 11), 5 * _draw(rng, 4, 13), _draw(rng, 3, 10)),
        question="A search may take at most {0} ms. The first stage takes {1} ms, whatever the "
        "shortlist's size, and the re-ranker then takes {2} ms a document. What is the longest "
        "shortlist that fits?",
        solve=lambda budget, first, pair: (budget - first) // pair,
    ),
    hints=(
        "Write the total time for a shortlist of m, and set it against the limit.",
        "The first stage is paid once. Share out what is left, in whole documents.",
    ),
    why="The re-ranker's cost follows the shortlist's size, and not the collection's.",
    model=lambda budget, first, pair: _WHOLE((budget - _SPENT(first)) / pair),
    mistakes=_MISCOUNTS,
)


def _two_stages(rng: Rng) -> tuple[Numbers, Numbers, int]:
    count = _draw(rng, 5, 11)
    first, second = (rng.choice(99, count, replace=False) for _ in range(2))
    return first / 100, (second - 60) / 10, _draw(rng, 2, count)


def _tie_in_wrong_order(case: tuple[Any, ...], actual: Any, expected: Any) -> bool:
    first, second, _ = case
    return len(set(actual)) == len(expected) and (
        sorted(first[list(actual)]) == sorted(first[expected])
        and bool(np.all(np.diff(second[list(actual)]) <= 0))
    )


_STAGES = Fork(
    lambda first, second: (first, second),
    slip("stages_swapped", lambda first, second: (second, first)),
    "You cut by `second` and order by `first`. The cheap score makes the cut.",
    slip("first_stage_skipped", lambda _, second: (second, second)),
    "The whole collection competes on `second`, a cost that the shortlist exists to avoid. `first` "
    "alone must decide who is in.",
    slip("scores_added", lambda x, y: (x, x + y), lambda x, y: (x + y, x + y)),
    "You add the two stages' scores. Cut by `first` alone, and order by `second` alone.",
)
_CUT = slips.cut_off(
    "m",
    "wrong_count",
    slip("m_ignored", lambda order, _: order),
    "You keep every document. Only the top m by `first` go on to the re-ranker.",
)
_SHORTLIST = Fork(
    lambda first, m: _CUT(best_first(first), m),
    slip("shortlist_ascending", lambda first, m: _CUT(best_first(-first), m)),
    "The shortlist holds the lowest scores. Check which way you sort, and which end you keep.",
    slip("shortlist_not_sorted", lambda first, m: np.arange(len(first))[:m]),
    "You keep the first m documents as they came. Keep the best m by `first`.",
    slip("cut_at_a_score", lambda x, m: best_first(x)[: sum(x >= np.sort(x)[-m:][0])]),
    "A tie for the last place lets in more than m, as a cut at a score does. Keep exactly m.",
    harmless=[lambda first, m: best_first(first)[:m][::-1]],
)
_AS_RANKED = Fork(
    np.asarray,
    slip("second_tie_by_index", np.sort),
    "A tie in `second` goes to the lower index. The document that the first stage ranked higher "
    "should win, as it does in a stable sort that starts from the first stage's order.",
)
_LOOK_UP = Fork(
    np.take,
    slip("second_scores_misaligned", lambda second, shortlist: second[: len(shortlist)]),
    "The first m re-ranker scores are used, and they are not the shortlist's. Look up its own.",
)
_RERANK = Fork(
    lambda scores, _: best_first(scores),
    slip("not_reranked", lambda scores, _: np.arange(len(scores)), lambda _, ids: np.argsort(ids)),
    "`second` does not set your order. The shortlist must end up sorted by it.",
    slip("reranked_ascending", lambda scores, _: best_first(-scores)),
    "The re-ranking runs from the lowest score to the highest. The highest must lead.",
)
_DOCUMENTS = Fork(
    lambda places, shortlist, *_: shortlist[places],
    slip("places_not_documents", lambda places, *_: places),
    "You give places within the shortlist. Look each one up to get the document's own index.",
    slip("scores_not_indices", lambda places, _, scores, rest: scores[places]),
    "You return scores. Return the indices of the documents that earned them.",
    slip("rest_appended", lambda places, shortlist, _, rest: [*shortlist[places], *rest]),
    "The documents that missed the cut follow your shortlist. Return the shortlist alone.",
)


def _reranked(first: Numbers, second: Numbers, m: int) -> Any:
    first, second = _STAGES(first, second)
    shortlist = _AS_RANKED(known("the shortlist", _SHORTLIST(first, m)))
    scores = known("the shortlist's second scores", _LOOK_UP(second, shortlist))
    return _DOCUMENTS(_RERANK(scores, shortlist), shortlist, scores, best_first(first)[m:])


RETRIEVE_THEN_RERANK = kinds.Function(
    points=3,
    gives_indices=True,
    examples=(
        (*arrays([0.1, 0.9, 0.5], [8, 1, 3]), 2),
        (*arrays([0.3, 0.8, 0.1, 0.7, 0.6], [5, -2, 9, -4, -1]), 3),
        (*arrays([0.2, 0.6], [4, 1]), 1),
        (*arrays([-0.5, 0, -0.9, -0.2, -0.7], [2, -3, 7, 0, 5]), 3),
        (*arrays([0.4], [2]), 1),
        (*arrays(LIKE_CROSSED_OUT, [1, 3, 2]), 3),
    ),
    random=_two_stages,
    edges={
        "tied scores": (
            (*arrays([0.5, 0.75, 0.5], [1, 2, 3]), 2),
            (*arrays([0.25, 0.75, 0.5], [1, 1, 1]), 3),
            (*arrays(np.arange(40) % 3, np.arange(40) % 2), 30),
        ),
        "a shortlist longer than the collection": ((*arrays([0.9, 0.2, 0.4], [1, 3, 2]), 5),),
        "a tie in a shortlist with room to spare": ((*arrays([0.2, 0.9], [1, 1]), 3),),
    },
    hints=(
        "Sort twice: all the documents by `first`, and then the shortlist alone by `second`.",
        "`np.argsort(second[shortlist])` gives places in the shortlist, and not documents.",
        '`np.argsort(-x, kind="stable")` puts the highest first and leaves ties as they were.',
    ),
    why="The first stage decides who is in, and the second decides the order. No document outside "
    "the shortlist has its second score read, which is the whole saving.",
    model=_reranked,
    mistakes=explained(
        slip("both_ascending", lambda first, second, m: retrieve_then_rerank(-first, -second, m)),
        "You put the lowest first in both stages, as a sort does by default. Higher is better.",
        slip(
            "ties_reordered",
            lambda x, y, m: len(x) - 1 - retrieve_then_rerank(x[::-1], y[::-1], m),
            lambda x, y, m: (top := best_first(x)[:m][::-1])[best_first(y[top])],
            looks_like=_tie_in_wrong_order,
        ),
        "A tie goes to the wrong document. Reversing a sort or skipping one can do that, and so "
        'can `argsort` without `kind="stable"`.',
    ),
)


def _within(ranks: list[int], m: int) -> int:
    return sum(rank <= m for rank in ranks)


def _ceilings(found: int, relevant: int, places: int) -> list[Any]:
    return [sp.Rational(found, relevant), sp.Rational(found, places)]


def _relevant_ranks(rng: Rng) -> tuple[list[int], int]:
    m = 5 * _draw(rng, 4, 9)
    others = rng.choice([rank for rank in range(1, 2 * m) if rank != m], rng.integers(4, 7), False)
    return sorted([m, *others.tolist()]), m


_MISJUDGED = explained(
    slip("no_ceiling", lambda ranks, m: _ceilings(len(ranks), len(ranks), 10)),
    "You let the re-ranker find every relevant document. It sees only the shortlist.",
    slip("before_reranking", lambda ranks, m: _ceilings(_within(ranks, 10), len(ranks), 10)),
    "You count only what is in the top 10 already. A re-ranker can lift all of the shortlist.",
    slip("precision_of_the_shortlist", lambda r, m: _ceilings(_within(r, m), len(r), m)),
    "Precision@10 is a share of 10 places, not of the shortlist.",
    slip("recall_within_the_shortlist", lambda r, m: _ceilings(_within(r, m), _within(r, m), 10)),
    "Recall divides by all the relevant documents, including those that the first stage missed. "
    "Leaving them out hides the very loss that you are measuring.",
    slip("last_place_left_out", lambda ranks, m: _ceilings(_within(ranks, m - 1), len(ranks), 10)),
    "Ranks count from 1, so the top m includes rank m.",
)
_REACH = _step(int, _MISJUDGED, before_reranking=10, last_place_left_out=lambda m: m - 1)
_PLACES = _step(10, _MISJUDGED, precision_of_the_shortlist=int)

CEILING_BY_HAND = kinds.Exact(
    points=1,
    tolerance=1e-9,
    numbers=kinds.OwnNumbers(
        book=([2, 14, 20, 21, 75], 20),
        draw=_relevant_ranks,
        question="A first stage puts a query's relevant documents at ranks {0}, and there are no "
        "others. Its top {1} go to a re-ranker. Give a list of two fractions: the highest "
        "recall@10 and the highest precision@10 that any re-ranker could reach.",
        solve=lambda ranks, m: _ceilings(_within(ranks, m), len(ranks), 10),
    ),
    hints=(
        "Which of the relevant documents does the re-ranker get to see?",
        "A perfect re-ranker moves all of those to the top. Recall divides by the number that are "
        "relevant, and precision by the number of places.",
    ),
    why="A perfect re-ranker lifts every relevant document that it is given, and no other.",
    model=lambda ranks, m: _within(ranks, _REACH(m)) / np.array([len(ranks), _PLACES(m)]),
    mistakes=_MISJUDGED,
)


def _winner(scores: Numbers, m: int) -> int:
    return int(retrieve_then_rerank(scores[0], scores[1], m)[0])


def _wins(m: int) -> Any:
    return lambda scores: _winner(scores, m) == 0


def _tied(scores: Numbers) -> bool:
    return any(len(set(row)) < len(row) for row in scores)


LONGER_SHORTLIST_HURTS = kinds.Construct(
    points=2,
    shape=(2, 3),
    expects="two lists of three scores: the first stage's, then the re-ranker's",
    measure=lambda s: {"winner with m = 1, 2, 3": [_winner(s, m) for m in (1, 2, 3)]},
    hints=(
        "Where must the first stage rank document 0, to miss one shortlist and make the next?",
        "The re-ranker must prefer document 0 to one rival and not to the other. Which rival does "
        "it meet first?",
    ),
    why="A longer shortlist gives the re-ranker more right answers to find and more wrong ones to "
    "fall for. Only the ceiling is sure not to drop.",
    mistakes=explained(
        slip("tied_scores", [[1, 1, 0], [2, 1, 3]], looks_like=_tied),
        "Two scores in one list are equal. Make them differ, so that no tie decides.",
        slip("wins_without_reranking", [[3, 2, 1], [2, 1, 3]], looks_like=_wins(1)),
        "The first stage already puts document 0 on top, so it wins a shortlist of 1.",
        slip(
            "not_on_the_shortlist", [[1, 2, 3], [2, 1, 3]], looks_like=lambda s: not s[0].argmin()
        ),
        "The first stage puts document 0 last, so a shortlist of 2 leaves it out.",
        slip("not_lifted", [[2, 3, 1], [1, 2, 3]], looks_like=lambda s: _winner(s, 2) != 0),
        "Document 0 makes the shortlist of 2, but the re-ranker prefers its rival there.",
        slip("reranker_never_fooled", [[2, 3, 1], [3, 1, 2]], looks_like=_wins(3)),
        "Your re-ranker likes document 0 best of all, so a longer list cannot hurt it.",
    ),
)

WHICH_STAGE_TO_MEND = kinds.Choice(
    points=1,
    hints=(
        "What is the highest recall@10 that any re-ranker could reach from this shortlist?",
        "Ask of each option whether it changes which documents are on the shortlist.",
    ),
    why="The re-ranker already delivers 0.58 of a possible 0.60. Only a shortlist that holds more "
    "of the relevant documents can raise the ceiling.",
    mistakes=explained(
        slip("better_reranker", "a"),
        "Even a perfect one can return only what the shortlist holds, and this one returns nearly "
        "all of that.",
        slip("two_rerankers", "b"),
        "Both would be ordering the same 50 documents, under the same ceiling.",
        slip("rescaled_scores", "d"),
        "An increasing map keeps every ranking, so the same 50 documents would come through.",
    ),
)

SATURATION_STEPS = kinds.Derivation(
    points=2,
    where=free("", positive="f K"),
    steps=(
        Step("give 1 − w(f) as a single fraction", "f K", lambda line: line.tree[0] != "Add"),
        Step("give w(f + 1) − w(f) as a single fraction", "f K", lambda x: x.tree[0] != "Add"),
    ),
    hints=(
        "Write 1 as (f + K) / (f + K).",
        "The gain is how much the gap of step 1 shrinks: that gap at f, minus that gap at f + 1.",
        "The common denominator is the product of the two. On top, everything with f cancels.",
    ),
    why="The gap is positive, so the weight never reaches 1. The gain is positive but its "
    "denominator grows with f, so every repeat helps, and helps less than the one before.",
    mistakes=explained(
        slip("weight_not_gap", {1: f / (f + K)}),
        "That is w(f) itself. Subtract it from 1.",
        slip("one_over_the_denominator", {1: (1 - f) / (f + K)}),
        "To subtract a fraction from 1, first write 1 over the same denominator.",
        slip("denominator_not_updated", {2: 1 / (f + K)}),
        "w(f + 1) has f + 1 in its denominator as well as on top.",
        slip("denominators_differ", {2: 1 / (f + K + 1)}),
        "The two fractions have different denominators, so you cannot just subtract their tops. "
        "Put them over a common one first.",
        slip("subtracted_backwards", {2: -K / ((f + K) * (f + K + 1))}),
        "Yours is negative, but one more occurrence raises the weight. Check the order.",
        slip("derivative_for_difference", {2: K / (f + K) ** 2}),
        "That is the slope at f. The gain over a whole step is a little smaller: subtract.",
    ),
)


def _vote(c: int, rank: int) -> Any:
    return sp.Rational(1, c + rank)


_CONSTANT = Fork(
    float,
    slip("constant_left_out", 0),
    "The votes come out as if c were 0. Add c to each rank first.",
    slip("constant_ignored", 60),
    "You use 60 whatever `c` is given.",
)
_VOTE = Fork(
    lambda c, rank: 1 / (c + rank),
    slip("missing_brackets", lambda c, rank: 1 / c + rank, lambda c, rank: 1 / (c + rank - 1) + 1),
    "Division comes before addition, so the whole of c + rank needs brackets round it, with any 1 "
    "that you add to the rank.",
)
_COMBINE = Fork(
    lambda c, ranks: sum(_VOTE(c, rank) for rank in ranks),
    slip("last_vote_overwrites", lambda c, ranks: _VOTE(c, ranks[-1])),
    "Only a document's last vote counts. Each must add to those before it.",
    slip("first_vote_only", lambda c, ranks: _VOTE(c, ranks[0])),
    "Only a document's first vote counts. The later ones must add to it.",
    slip("best_vote_only", lambda c, ranks: max(_VOTE(c, rank) for rank in ranks)),
    "You keep each document's best vote, so agreement earns nothing. Add them up.",
    slip("votes_averaged", lambda c, ranks: sum(_VOTE(c, r) for r in ranks) / len(ranks)),
    "You average the votes. A document's score is their sum.",
    slip("first_vote_lost", lambda c, ranks: sum(_VOTE(c, rank) for rank in ranks[1:])),
    "A document's first vote is lost. It counts like any other.",
    slip("ranks_added", lambda c, r: _VOTE(c, sum(r)), lambda c, r: _VOTE(c * len(r), sum(r))),
    "You add the ranks and take one reciprocal. Take each reciprocal, and then add.",
    slip("vote_of_the_mean_rank", lambda c, ranks: _VOTE(c, sum(ranks) / len(ranks))),
    "That is one vote, for the average rank. Adding two fractions' tops and bottoms gives it too. "
    "Add the votes themselves, over a common denominator.",
)

FUSION_BY_HAND = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=(2, 1, 10, 3, 3),
        draw=lambda rng: (_draw(rng, 1, 5), 1, _draw(rng, 6, 11), *rng.integers(2, 6, 2).tolist()),
        question="Two systems rank document A at {1} and {2}, and document B at {3} and {4}. With "
        "c = {0}, give the exact reciprocal rank fusion scores of A and B, as a list.",
        solve=lambda c, *ranks: [_vote(c, r) + _vote(c, s) for r, s in (ranks[:2], ranks[2:])],
        apart=("ranks_from_zero", "constant_left_out", "votes_averaged"),
    ),
    hints=(
        "Each system gives each document one vote, worth 1 / (c + rank).",
        "Add each document's two votes, and keep them exact with `sp.Rational`.",
    ),
    why="With a small c, one first place can outweigh two middling ones. With c = 60 the steady "
    "document would win.",
    called={"one_added_twice": "ranks_from_two", "ranks_added": "ranks_added_first"},
    model=lambda c, *ranks: [
        _COMBINE(_CONSTANT(c), [slips.RANK(r - 1) for r in two]) for two in (ranks[:2], ranks[2:])
    ],
    mistakes=explained(
        slip("ranks_added_first", lambda c, a1, a2, b1, b2: [_vote(c, a1 + a2), _vote(c, b1 + b2)]),
        "You add the ranks and take one reciprocal. Take each reciprocal, and then add.",
    ),
)

Rankings = list[list[str]]


def _some_rankings(rng: Rng) -> tuple[Rankings, int]:
    lengths = rng.integers(2, 6, rng.integers(2, 4))
    return [rng.permutation(list("abcdefg"))[:n].tolist() for n in lengths], int(rng.integers(61))


_ABSENT = Fork(
    (),
    slip("absent_document_gets_a_vote", lambda count: [slips.RANK(count)], lambda count: [count]),
    "You treat a document that a ranking lacks as if it came last. It gets no vote there.",
    slip("absent_document_ranked_first", lambda count: [0], lambda count: [1], lambda count: [-1]),
    "A document gets a top vote from a ranking that lacks it. It gets no vote there.",
)
_LISTS = Fork(
    list,
    slip("one_ranking_only", lambda rankings: rankings[:1], lambda rankings: rankings[-1:]),
    "Only one of the rankings counts. One dictionary must gather the votes of them all.",
    slip("one_long_ranking", lambda x: [[""] * sum(map(len, x[:n])) + r for n, r in enumerate(x)]),
    "Your rank carries on from one ranking into the next. Each starts again at 1.",
    slip("ranks_from_the_bottom", lambda rankings: [ranking[::-1] for ranking in rankings]),
    "You count ranks from the end of each list. The best comes first, and has rank 1.",
    slip("rankings_cut_short", lambda every: [r[: min(map(len, every))] for r in every]),
    "Every ranking stops where the shortest does, as with `zip`. Read each one to its own end.",
)
_SCORED = Fork(
    list,
    slip("first_ranking_decides", lambda rankings: rankings[:1]),
    "Only the documents of the first ranking get a score. Every document in any of them needs one.",
    slip("only_shared_documents", lambda x: [[d for d in x[0] if all(d in r for r in x)]]),
    "Only the documents that are in every ranking get a score. One ranking is enough.",
)
_VOTERS = Fork(
    1, slip("votes_averaged", len), "You divide by the number of rankings. Keep the plain sum."
)


def _fused(rankings: Rankings, c: int) -> Any:
    rankings = _LISTS(rankings)
    c, voters, scores = _CONSTANT(c), _VOTERS(rankings), {}
    for d in dict.fromkeys(d for ranking in _SCORED(rankings) for d in ranking if d):
        each = ([slips.RANK(r.index(d))] if d in r else _ABSENT(len(r)) for r in rankings)
        scores[d] = _COMBINE(c, [rank for ranks in each for rank in ranks]) / voters
    return scores


FUSE_RANKINGS = kinds.Function(
    points=2,
    examples=(
        ([["a", "b"], ["b", "a"]], 1),
        ([["a", "b", "c"], ["c", "d"]], 60),
        ([["b"], ["a", "b"], ["c", "a", "b"]], 0),
        ([["a"], []], 0.5),
        ([[], ["d2", "d1"], ["d2", "d1"], ["d1"]], 2),
        ([[f"d{n}" for n in range(12)]], 3),
    ),
    random=_some_rankings,
    hints=(
        "There are two bugs. What should a document get for being first in one list, with c = 1?",
        "Follow a document that is in two lists. What happens to its first vote?",
    ),
    why="Adding the votes is what rewards agreement, and a list that lacks a document gives it "
    "nothing.",
    model=_fused,
    called={"one_added_twice": "ranks_from_two"},
    mistakes=explained(
        slip("no_score_to_add_to", lambda rankings, c: dict[str, float]()[max(rankings)[0]]),
        "You look a document up before it is in the dictionary. `scores.get(document, 0)` gives 0 "
        "for one that has had no vote yet.",
        slip(
            "ranking_not_scores",
            lambda rankings, c: sorted(s := fuse_rankings(rankings, c), key=lambda d: -s[d]),
            looks_like=lambda _, ids, right: isinstance(ids, list) and sorted(ids) == sorted(right),
        ),
        "You return the documents alone. Return the dictionary of scores.",
    ),
)


def _candidates(rng: Rng) -> tuple[Numbers, Numbers, int, float]:
    while True:
        count = _draw(rng, 5, 8)
        scores = rng.integers(5, 96, count) / 100
        above = np.triu(rng.integers(-60, 96, (count, count)) / 100, 1)
        rest = (above + above.T + np.eye(count), count - 1, _draw(rng, 3, 8) / 10)
        nudge = 1e-4 * np.arange(count)  # changes a pick only where two are tied
        if mmr_select(scores + nudge, *rest) == mmr_select(scores - nudge, *rest):
            return scores, *rest


def _alike(*above: float) -> Numbers:
    """A similarity matrix for three or four documents, from the entries above its diagonal."""
    count = {3: 3, 6: 4}[len(above)]
    matrix = np.zeros((count, count))
    matrix[np.triu_indices(count, 1)] = above
    return matrix + matrix.T + np.eye(count)


_THREE, _FOUR = arrays([0.8, 0.9, 0.6], [0.9, 0.8, 0.5, 0.45])

_OVER_ALL = [partial(measure, axis=1) for measure in (np.mean, np.sum, np.min)]
_PENALTY = Fork(
    lambda s: s.max(axis=1),
    slip("no_penalty", 0),
    "Likeness has no effect on your picks, as when the penalty is missing, or is one number for "
    "all. Each document needs its own, for its likeness to those picked so far.",
    slip("not_the_nearest_pick", *_OVER_ALL, lambda s: s[:, -1], lambda s: s[:, 0]),
    "The penalty is not the largest similarity to the picks: it may be a mean, a sum, the least, "
    "or that to just one. A document is a repeat if it is like any pick.",
    slip("penalty_floored_at_zero", lambda s: s.max(axis=1).clip(min=0)),
    "Your largest similarity is never below 0, perhaps because it starts there. Cosines can be "
    "negative.",
    slip("lost_the_sign", lambda s: abs(s).max(axis=1)),
    "You take the size of each similarity. A negative one means unlike, and is no repeat.",
)
_WEIGHTS = Fork(  # of the score, and of the penalty
    lambda w: (w, 1 - w),
    slip("weight_reversed", lambda w: (1 - w, w)),
    "The weight belongs on the score, and 1 − weight on the penalty. Some libraries do define it "
    "the other way round.",
    slip("score_not_weighted", lambda w: (1, 1 - w)),
    "The score counts for too much against the penalty. `weight` must multiply it, and it alone.",
    slip("penalty_misweighted", lambda w: (w, 1), lambda w: (1, w), lambda w: (w, w)),
    "Score and penalty are out of balance. The score is multiplied by `weight`, and the penalty by "
    "`(1 - weight)`, in brackets.",
    slip("penalty_added", lambda w: (w, w - 1)),
    "Likeness to a pick raises a document's value, which rewards repeats. It must lower it.",
)
_FIRST_PICK = Fork(
    lambda scores, _: scores.argmax(),
    slip("first_document_first", 0),
    "You start with document 0. The first pick is the highest score.",
    slip("first_pick_by_formula", lambda scores, weight: (weight * scores).argmax()),
    "With a weight of 0 the formula ties every document in the first round. The first pick is "
    "always the highest score.",
)
_RULED_OUT = Fork(
    -np.inf,
    slip("picked_twice", np.asarray, 0),
    "A document is picked again. Neither its likeness of 1 to itself nor a value of 0 always stops "
    "that, since the others' values can be negative: rule it out.",
)
_ROUNDS = Fork(
    lambda k, count: min(k, count) - 1,
    slip("wrong_count", lambda k, count: min(k, count - 1), lambda k, _: k),
    "You make one pick too many. The first pick is one of the k.",
)
_PICK = Fork(
    lambda value, _: value.argmax(),
    slip("places_not_documents", lambda value, picked: np.delete(value, picked).argmax()),
    "You pick a place among those that are left. Look it up to get the document's own index.",
)
_IN_ORDER = Fork(
    lambda picked, _: picked,
    slip("order_lost", lambda x, _: np.sort(x), lambda x, scores: x[best_first(scores[x])]),
    "The picks come back sorted, by index or by score. Keep the order of picking.",
)


def _diverse(scores: Numbers, similarity: Numbers, k: int, weight: float) -> Any:
    picked = [int(_FIRST_PICK(scores, weight))]
    for_score, for_penalty = _WEIGHTS(weight)
    for _ in range(_ROUNDS(k, len(scores))):
        value = for_score * scores - for_penalty * _PENALTY(similarity[:, picked])
        value[picked] = _RULED_OUT(value[picked])
        picked.append(int(_PICK(value, picked)))
    return _IN_ORDER(np.array(picked), scores)


MMR_SELECT = kinds.Function(
    points=3,
    gives_indices=True,
    examples=(
        (_THREE, _alike(0.95, 0.3, 0.2), 2, 0.5),
        (_THREE, _alike(0.95, 0.3, 0.2), 3, 1.0),
        (_THREE, _alike(0.95, 0.3, 0.2), 1, 0.5),
        (_THREE, _alike(0.7, 0.3, 0.4), 2, 0.5),
        (_THREE, _alike(0.95, 0.3, 0.2), 2, 0.8),
        (_THREE, _alike(-0.1, 0.3, -0.5), 2, 0.5),
        (_FOUR, _alike(0.1, 0.8, 0.5, 0.0, 0.5, 0.2), 3, 0.5),
        (_FOUR, _alike(0.1, 0.2, 0.4, 0.9, 0.3, 0.2), 3, 0.5),
        (_THREE - 1, _alike(0.95, 0.3, 0.2), 3, 0.5),
        (_FOUR[::-1].copy(), _alike(0.1, 0.2, 0.4, 0.9, 0.3, 0.2), 2, 1.0),
        (np.array([0.4]), np.eye(1), 1, 0.5),
    ),
    random=_candidates,
    edges={
        "a weight of 0": (
            (_THREE, _alike(0.95, 0.3, 0.2), 2, 0.0),
            (_FOUR, _alike(0.2, 0.1, 0.4, 0.9, 0.3, 0.25), 3, 0.0),
        ),
        "k larger than the list": ((_THREE, _alike(0.95, 0.3, 0.2), 5, 0.5),),
    },
    hints=(
        "Start a list with the best-scoring document, then add one document a round.",
        "`similarity[:, picked].max(axis=1)` is each document's likeness to its nearest pick.",
        "Rule out what is already picked, for instance by setting its value to `-np.inf`.",
    ),
    why="The penalty changes after every pick, so no single sort can do this: a document's value "
    "depends on what stands above it.",
    model=_diverse,
    mistakes=explained(
        slip(
            "k_past_the_end",
            lambda *case: np.take(mmr_select(*case), range(case[2])),
            looks_like=lambda case, actual, _: case[2] > len(case[0]) and raised(actual),
        ),
        "There are fewer than k documents. The picking must end when none is left.",
        slip(
            "picked_twice",
            lambda *case: np.resize(mmr_select(*case), case[2]),
            looks_like=lambda _, actual, __: len(set(actual)) < len(actual) and min(actual) >= 0,
        ),
        "A document comes back twice. Each may be picked once, even if that leaves fewer than k.",
    ),
)
