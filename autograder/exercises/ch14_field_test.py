"""Chapter 14: field test."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import sympy as sp

from autograder.exercises.capstone import Pipeline
from autograder.exercises.cases import arrays, tenths
from autograder.exercises.slips import raised, refuse
from autograder.judge import kinds
from autograder.judge.compare import Numbers, same
from autograder.judge.kinds import Fork, Mistake, Rng, explained, known, slip
from solutions.ch14_field_test import field_pipeline, pairwise_auc, standardise_rows

Labels: TypeAlias = dict[str, dict[str, int]]

WHY_IT_DOES_NOT_REPRODUCE = kinds.Choice(
    points=1,
    hints=(
        "For each option, ask first whether it can change any query's order of documents.",
        "If the order stands, ask whether it can change a query's nDCG, or the mean of them.",
    ),
    why="Each of the 809 train queries has no test label, so it scores 0, and the mean falls to "
    "300/1,109 of what it was.",
    mistakes=explained(
        slip("query_length", "a"),
        "A query's length multiplies all of its scores by one positive number. Their order stays, "
        "and nDCG sees only the order.",
        slip("other_gain", "b"),
        "Work out 2^grade − 1 for grades 0 and 1. The two gains differ only from grade 2 up, which "
        "these labels never reach.",
        slip("rescaled_scores", "d"),
        "That map is increasing, so it keeps every ranking. It would move a threshold, but nDCG "
        "never looks at the scores' values.",
    ),
)


def _share_won(positives: list[float], negatives: list[float]) -> Any:
    wins = [1 if x > y else sp.S.Half if x == y else 0 for x in positives for y in negatives]
    return sp.Add(*wins) / len(wins)


def _two_groups(rng: Rng) -> tuple[list[float], list[float]]:
    """Three scores and four, with one in common."""
    scores = (rng.choice(np.arange(1, 10), 6, replace=False) / 10).tolist()
    return sorted(scores[:3], reverse=True), sorted(scores[2:], reverse=True)


_WINS = Fork(
    np.greater,
    slip("groups_swapped", np.less),
    "You count the pairs that the second group wins. Count the first group's wins.",
)
_TIE = Fork(
    0.5,
    slip("tie_as_loss", 0),
    "A tie earns nothing in your count. It is a coin toss, so it must add one half.",
    slip("tie_as_win", 1),
    "A tie earns a whole win in your count. It is a coin toss, so it must add only one half.",
    slip("tie_counted_twice", 1.5),
    "A tie earns a whole win, as it does with `>=`, and a half as well. It gets the half alone.",
)


def _upper_pairs(a: Numbers, b: Numbers, skip: int = 0) -> Any:
    return map(np.take, (a, b), np.triu_indices(len(a), skip, len(b)))


def _untied(a: Numbers, b: Numbers) -> Any:
    return map(np.take, (a, b), np.nonzero(a[:, None] != b))


_PAIRS = Fork(
    lambda a, b: np.broadcast_arrays(a[:, None], b),
    slip("paired_in_step", lambda a, b: (a[: len(b)], b[: len(a)]), lambda a, b: (a, b)),
    "Scores are paired by position, as `zip` pairs them. Each positive must meet every negative.",
    slip("one_score_for_a_group", lambda a, b: (a, b.mean()), lambda a, b: (a.mean(), b.mean())),
    "A group's mean stands in for its scores. Each positive must meet every negative.",
    slip("must_beat_every_negative", lambda a, b: (a, b.max())),
    "A positive counts only if it beats every negative. Each pair that it wins counts by itself.",
    slip("one_win_is_enough", lambda a, b: (a, b.min())),
    "A positive counts once, however many negatives it beats. Every pair that it wins counts.",
    slip("half_the_pairs", _upper_pairs, partial(_upper_pairs, skip=1)),
    "Later positives skip the earlier negatives, as in pairs from one list. Each must meet all.",
    slip("tied_pairs_dropped", _untied, lambda a, b: _untied(a, b) if np.ptp([*a, *b]) else (a, b)),
    "You leave the tied pairs out altogether. Each is still a pair, and is worth half a win.",
)
_OUT_OF = Fork(
    lambda compared, m, n: compared,
    slip("wins_not_a_share", 1),
    "The wins are left as a count. The AUC is that count over the number of pairs.",
    slip("divided_by_the_scores", lambda _, m, n: m + n, lambda _, m, n: m, lambda _, m, n: n),
    "You divide by a number of scores. The number of pairs is the product of the groups' sizes.",
    slip("missing_brackets", lambda _, m, n: m / n),
    "One size divides and the other multiplies, as in `x / a * b`. It must be `x / (a * b)`.",
    harmless=[lambda _, m, n: m * n],
)
_EITHER_WAY = Fork(
    float,
    slip("never_below_half", lambda auc: max(auc, 1 - auc)),
    "Your AUC never falls below one half. A score that favours the wrong group must show.",
    slip("losses_subtracted", lambda auc: 2 * auc - 1),
    "Your scale runs from −1 to 1, as when a lost pair counts −1. A loss is worth 0.",
    code_only=True,
)


def _auc(positives: Numbers, negatives: Numbers) -> Any:
    refuse(not (positives.size and negatives.size))
    tie, (x, y) = _TIE(), _PAIRS(positives, negatives)
    wins = _WINS(x, y) + tie * (x == y)
    pairs = known("the number of pairs", _OUT_OF(wins.size, len(positives), len(negatives)))
    return _EITHER_WAY(known("the number of wins", wins.sum()) / pairs)


AUC_BY_HAND = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=([0.8, 0.6, 0.4], [0.7, 0.6, 0.5, 0.3]),
        draw=_two_groups,
        question="Supporting abstracts score {0} and contradicting ones {1}. Find the exact AUC: "
        "the share of (supporting, contradicting) pairs in which the supporting one scores "
        "higher, with a tie as half.",
        solve=_share_won,
        apart=(
            "tie_as_loss",
            "tie_as_win",
            "groups_swapped",
            "divided_by_the_scores",
            "wins_not_a_share",
        ),
    ),
    hints=(
        "Draw a grid with one group down the side and the other along the top.",
        "Write 1, ½ or 0 in each square, and take the mean. `sp.Rational(1, 2)` is an exact half.",
    ),
    why="The AUC uses only the order of the scores, so it means the same for every model.",
    model=lambda *groups: _auc(*arrays(*groups)),
)


def _untied_groups(rng: Rng) -> tuple[Numbers, Numbers]:
    scores = rng.choice(np.arange(-20, 100), rng.integers(6, 14), replace=False) / 100
    cut = rng.integers(2, len(scores) - 1)
    return scores[:cut], scores[cut:]


PAIRWISE_AUC = kinds.Function(
    points=2,
    examples=(
        arrays([0.9, 0.4], [0.6, 0.1]),
        arrays([0.9], [0.2]),
        arrays([0.3], [0.8, 0.5, 0.1]),
        arrays([0.2, 0.7, 0.5], [0.6, -0.1]),
        arrays([0], [-0.5, 0.4, -0.1]),
        arrays([-0.5, -0.2], [0]),
    ),
    random=_untied_groups,
    edges={
        "tied scores": (
            arrays([0.5], [0.5]),
            arrays([0.75, 0.5, 0.5], [0.5, 0.25]),
            arrays([0.25, 1, 0.5001], [0.5, 0.25, 0.25]),
        ),
        "an empty group": (arrays([], [0.5]), arrays([0.5], [])),
    },
    hints=(
        "Two loops will do: for each positive, go through every negative.",
        "`positives[:, None] > negatives` is the whole grid of comparisons. So is `==`.",
    ),
    why="A column compared with a row gives every pair, and the mean of a grid of wins is the "
    "chance that a random positive beats a random negative.",
    model=_auc,
    mistakes=explained(
        slip(
            "no_pairs_gives_nan",
            lambda a, b: pairwise_auc(a, b) if a.size and b.size else np.nan,
            looks_like=lambda _, actual, expected: raised(expected) and np.isnan(actual),
        ),
        "An empty group can give NaN. It must raise `ValueError`, whichever of the two it is.",
    ),
)


_ALONG = Fork(
    lambda measure, scores: measure(scores, axis=1, keepdims=True),
    slip("wrong_axis", lambda measure, scores: measure(scores, axis=0)),
    "You work down the columns. One query's scores are a row, which runs along `axis=1`.",
    slip("whole_matrix", lambda measure, scores: measure(scores)),
    "You use one mean or spread for the whole matrix. Each query has its own.",
    slip("no_keepdims", lambda measure, scores: measure(scores, axis=1)),
    "A flat array of means or spreads lines up with the columns. `keepdims=True` prevents that.",
)
_MEAN = Fork(
    lambda scores: _ALONG(np.mean, scores),
    slip("whole_matrix", np.mean),
    "You subtract one mean for the whole matrix. Each query has its own.",
    slip("other_centre", partial(_ALONG, np.median), partial(_ALONG, np.min)),
    "You subtract the median or the lowest score. A z-score measures from the mean.",
)
_SPREAD = Fork(
    lambda scores: _ALONG(np.std, scores),
    slip("divided_by_the_variance", lambda scores: _ALONG(np.var, scores)),
    "Your divisor is the variance, which is in squared units. It must be the root of that.",
    slip("sample_deviation", lambda scores: _ALONG(partial(np.std, ddof=1), scores)),
    "Your spread divides by n − 1 for n scores, as in pandas. Here it divides by n, like `np.std`.",
    slip("squares_not_averaged", lambda scores: _ALONG(np.std, scores) * scores.shape[1] ** 0.5),
    "Your spread is too large by √n, for n scores. It must be the root of the squared gaps' mean.",
    slip("standard_error", lambda scores: _ALONG(np.std, scores) / scores.shape[1] ** 0.5),
    "Your spread is too small by √n, for n scores. The n divides just once, under the root.",
    slip("whole_matrix", np.std),
    "You use one spread for the whole matrix. Each query has its own.",
    slip("not_scaled", 1),
    "Each row comes back in its own unit. It must end up divided by its spread.",
    slip("other_spread", partial(_ALONG, np.ptp)),
    "You divide by the range, from lowest to highest. The spread here is the standard deviation.",
    slip("other_spread", lambda scores: _ALONG(np.mean, abs(scores - _ALONG(np.mean, scores)))),
    "Your spread is the mean size of the gaps. It must be the root of the squared gaps' mean.",
)
_Z = Fork(
    lambda scores, mean, spread: (scores - mean) / spread,
    slip("not_centred", lambda scores, _, spread: scores / spread),
    "The mean is still in your result. It is the gap from the mean that the spread divides.",
    slip("missing_brackets", lambda scores, mean, spread: scores - mean / spread),
    "Only the mean is divided, as in `x - mean / spread`. It must be `(x - mean) / spread`.",
    slip("epsilon_in_the_denominator", lambda x, mean, spread: (x - mean) / (spread + 1e-3)),
    "Your divisor is the spread plus 0.001, which shrinks every z-score. Use the spread alone.",
    slip("subtracted_backwards", lambda scores, mean, spread: (mean - scores) / spread),
    "You take each score from the mean. A high score should come out positive.",
)
_FLAT = Fork(
    lambda scores: _ALONG(np.ptp, scores) == 0,
    slip("rounding_taken_for_spread", lambda scores: _ALONG(np.std, scores) == 0),
    "Rounding can leave equal scores with a spread just above 0, and one rounding error is then "
    "divided by another. A row is flat whenever its largest score is its smallest.",
    slip("equal_scores_give_nan", False),
    "A row of equal scores breaks down, as a division by its spread of 0 does. It must be zeros.",
    slip("one_flat_row_zeroes_all", lambda scores: (np.ptp(scores, axis=1) == 0).any()),
    "One row of equal scores turns your whole result to zeros. Only that row should be.",
    slip("two_scores_decide", lambda x: x[:, :1] == x[:, -1:], lambda x: x[:, :1] == x[:, 1:2]),
    "A row can become zeros when just two of its scores match. It is flat only if all are equal.",
    slip("close_taken_for_equal", *(lambda x, t=t: _ALONG(np.std, x) < t for t in (5e-3, 1e-3))),
    "Scores that barely differ become zeros. A row is flat only if its largest is its smallest.",
    harmless=[lambda scores: np.ptp(scores, axis=1, keepdims=True) == 0],
)
_FOR_FLAT = Fork(
    0,
    slip("flat_row_unchanged", np.asarray),
    "A row of equal scores comes back as it went in. It must come back as zeros.",
    harmless=[lambda scores: scores - _MEAN(scores)],  # a spread of 0 is replaced by 1
)


def _standardised(scores: Numbers) -> Any:
    flat, fill, mean = _FLAT(scores), _FOR_FLAT(scores), known("the rows' means", _MEAN(scores))
    return np.where(flat, fill, _Z(scores, mean, known("the rows' spreads", _SPREAD(scores))))


_CLOSE = np.array([[0.8, 0.8004], [1.0, 3.0], [5.0, 2.0]])

STANDARDISE_ROWS = kinds.Function(
    points=2,
    examples=(
        arrays([[1, 5], [30, 10]]),
        arrays([[1, 2, 6]]),
        arrays([[0.81, 0.8, 0.85], [12.0, 0.0, 3.0]]),
        arrays([[1, 5, 1], [2, 2, 5], [0, -3, -3], [-1, 0, 1]]),
    ),
    random=lambda rng: (rng.permuted(np.cumsum(abs(tenths(rng, 3, 5)), axis=1), axis=1) - 4,),
    edges={
        "a row of equal scores": (arrays([[0, 0], [1, 3]]), arrays([[1, 6], [-2, -2], [3, 3]])),
        "equal scores whose mean is rounded": (arrays([[1.0, 2, 6], [0.1] * 3, [3.0, 1, 2]]),),
        "scores that barely differ": (arrays([[0.8, 0.808], [1.0, 3.0], [5.0, 2.0]]), (_CLOSE,)),
    },
    tolerance=3e-4,  # room for a tiny constant under the division
    accepts=lambda case, z, right: case[0] is _CLOSE and same(z, right, 0.01),
    hints=(
        "`scores.mean(axis=1, keepdims=True)` is a column of row means, and `std` takes the same.",
        "A row's scores are all equal when its largest is its smallest. No rounding upsets that.",
    ),
    why="Taking away a row's mean removes its offset and dividing by its spread removes its "
    "unit, and neither changes its order.",
    model=_standardised,
)


def _fusions(
    ranks: Callable[[Numbers], Any], *others: Callable[..., Any]
) -> list[Callable[..., Any]]:
    """Reciprocal rank fusion, counting from 0 and from 1, and the plain sum of ranks."""
    votes = (lambda rank: 1 / (60 + rank), lambda rank: 1 / (59 + rank), np.negative, *others)
    return [lambda *systems, vote=vote: sum(vote(ranks(x)) for x in systems) for vote in votes]


def _holds_positions(scores: Numbers, _: object, measure: Callable[[Numbers], float]) -> bool:
    """Whether the rows are lists of columns that make a good ranking, read in either direction."""
    if not (np.sort(scores, axis=1) == np.arange(scores.shape[1])).all():
        return False
    places = np.argsort(scores, axis=1).astype(float)
    return max(measure(places), measure(-places)) > measure(scores) + 0.2


def _led_by_raw_bm25(scores: Numbers, given: tuple[Numbers, ...], _: object) -> bool:
    """Whether the scores are a weighted sum of all three raw ones, and BM25 drowns the rest."""
    if not np.isfinite(scores).all():
        return False
    total, *each = ((x - x.mean(axis=1, keepdims=True)).ravel() for x in (scores, *given))
    raw = np.column_stack(each)
    weights = np.linalg.lstsq(raw, total, rcond=None)[0]
    say, noise = weights * raw.std(axis=0), 1e-5 * total.std()
    fits = np.std(raw @ weights - total) < noise
    return bool(fits and say.min() > noise and say[2] > 3 * say[:2].sum())


_RAW_SUM = (
    "The scores are added on their own scales. BM25's differ by whole units and e5's by "
    "hundredths, so BM25 decides nearly everything. Each needs scaling before it joins the sum."
)

FIELD_PIPELINE = Pipeline(
    points=6,
    needs=("standardise_rows",),
    examples=(),
    random=None,
    bands=((0.73, 1.0), (0.715, 0.7), (0.7, 0.4)),
    hints=(
        "No system reaches the target alone. They miss different claims, so let all three vote.",
        "A sum listens to whichever scores spread widest. Put each row on one scale first.",
        "Add the three z-scores, with weights from the broad top of the train results.",
    ),
    why="The systems make different errors, and z-scores let them vote on one scale while "
    "keeping the size of each lead. The figure is honest if you chose on the train claims alone.",
    mistakes=explained(
        slip(
            "positions_for_scores",
            lambda *systems: np.argsort(-field_pipeline(*systems), axis=1),
            looks_like=_holds_positions,
        ),
        "Each row is a list of columns in order, as `argsort` gives. Return a score for each "
        "candidate, in that candidate's own column.",
        slip(
            "scores_sorted",
            lambda *systems: -np.sort(-field_pipeline(*systems)),
            looks_like=lambda x, *_: (
                np.ptp(x) and any((s * np.diff(x) >= 0).all() for s in (1, -1))
            ),
        ),
        "Each row is in order, so its scores have left their candidates. Leave each in its column.",
        slip(
            "lower_is_better",
            lambda *systems: -field_pipeline(*systems),
            looks_like=lambda scores, _, measure: measure(-scores) > measure(scores) + 0.3,
        ),
        "Your best candidates have the lowest numbers, like ranks or distances. Negate them.",
        slip("raw_scores_added", lambda x, y, z: x + 2 * y + 2 * z, looks_like=_led_by_raw_bm25),
        _RAW_SUM,
        slip("positions_for_ranks", *_fusions(lambda scores: np.argsort(-scores) + 1, np.asarray)),
        "You fuse what `argsort` gives as if it were ranks. It says which column is in each place, "
        "and a rank says which place each column is in: `argsort` it again.",
        *(
            Mistake(
                "one_system_decides",
                f"Your rankings are those of {name} alone. If you meant the others to count, "
                "their scores spread too little to be heard.",
                lambda *systems, index=index: systems[index],
            )
            for index, name in enumerate(["MiniLM", "e5", "BM25"])
        ),
        slip("raw_scores_added", lambda minilm, e5, bm25: minilm + e5 + bm25),
        _RAW_SUM,
        slip("scores_multiplied", lambda *x: np.prod(list(map(standardise_rows, x)), axis=0)),
        "The z-scores are multiplied, so two low ones make a high one. Votes are added.",
        slip("no_keywords", lambda minilm, e5, _: standardise_rows(minilm) + standardise_rows(e5)),
        "Only the two embedding models have a say, and not the system that is least like them. "
        "BM25 matches rare names letter for letter.",
        slip("ranks_lose_the_margin", *_fusions(lambda x: np.argsort(np.argsort(-x)) + 1)),
        "Fusing ranks treats a runaway winner and a narrow one alike. It comes close; see on the "
        "train claims whether keeping the size of each lead does better.",
    ),
)


def _split_labels(rng: Rng) -> tuple[Labels, Labels]:
    def grades() -> dict[str, int]:
        names = rng.choice(14, rng.integers(1, 3), replace=False)
        return {f"d{name}": int(rng.integers(1, 3)) for name in names}

    train, test = ({f"{prefix}{n}": grades() for n in rng.permutation(4)} for prefix in "tq")
    return train, test


_RELEVANCE = (
    slip("grade_zero_counted", True, lambda grade: grade >= 0),
    "You count a grade of 0 as relevant. It must be above 0, in train and in test alike.",
    slip("negative_grade_counted", bool),
    "You count a negative grade as relevant. It must be above 0, in train and in test alike.",
    slip("some_grades_ignored", lambda grade: grade > 1, lambda grade: grade == 1),
    "Only some positive grades count. Every grade above 0 is relevant, in train and in test.",
)
_IN_TRAIN, _IN_TEST = (Fork(lambda grade: grade > 0, *_RELEVANCE) for _ in range(2))
_RULED_OUT = Fork(
    (),
    slip("compared_query_ids", set),
    "A query is left out when its id is in train. Only its relevant documents should decide.",
)
_TRAIN = Fork(
    list,
    slip("last_train_query_only", lambda each: each[-1:]),
    "Only the last train query's documents count. Those of every train query must.",
    slip("later_grade_overwrites", lambda each: [{d: x[d] for x in each for d in x}]),
    "A later train query's low grade hides a relevant document. One grade above 0 is enough.",
    slip("nothing_found_shared", ()),
    "No query ever counts as sharing a document. It shares any that is relevant on both sides.",
)
_TIMES_LISTED = Fork(
    lambda shared: not any(shared),
    slip("kept_the_seen", any, sum),
    "You keep the queries that do share a document. Keep the others.",
    slip("one_new_document_is_enough", lambda x: not all(x), lambda x: not (x and all(x))),
    "One new document is enough to keep a query. A single shared one leaks, so all must be new.",
    slip("listed_for_each_new_document", lambda shared: shared.count(False)),
    "A query is listed once for each new document. It belongs there once, if none is shared.",
    slip("one_document_decides", lambda x: not any(x[:1]), lambda x: not any(x[-1:])),
    "Only a query's first or last document decides. Any shared one rules it out.",
    slip("nothing_relevant_dropped", lambda shared: bool(shared) and not any(shared)),
    "A query with no relevant document shares none, so it belongs in the list.",
)


def _unseen(train: Labels, test: Labels) -> Any:
    queries = [query for query in test if query not in _RULED_OUT(train)]
    seen = {d for grades in _TRAIN(list(train.values())) for d in grades if _IN_TRAIN(grades[d])}
    known("the documents relevant in train", seen)
    shared = {q: [d in seen for d in grades if _IN_TEST(grades[d])] for q, grades in test.items()}
    return [query for query in queries for _ in range(_TIMES_LISTED(shared[query]))]


UNSEEN_QUERIES = kinds.Function(
    points=2,
    examples=(
        ({"t1": {"a": 1}}, {"q1": {"a": 1}, "q2": {"b": 1}}),
        ({"t1": {"a": 1}}, {"q1": {"b": 1, "a": 2}, "q2": {"b": 1, "c": 1}}),
        ({"t1": {"a": 1}, "t2": {"c": 1, "b": 2}}, {"q1": {"a": 1}, "q2": {"b": 1}}),
        ({}, {"q2": {"a": 1}, "q1": {"a": 1}}),
        ({"1": {"a": 1}}, {"1": {"b": 1}, "2": {"a": 1}}),  # each split numbers its own queries
        ({"t1": {"a": 1, "b": 3, "c": 1}}, {"q1": {"d": 2, "b": 1, "e": 1}, "q2": {"ab": 1}}),
        ({"t1": {"a": 1}}, {}),
    ),
    random=_split_labels,
    edges={
        "a grade of 0 or less, or no grades": (
            ({"t1": {"a": 0}}, {"q1": {"a": 1}}),
            ({"t1": {"a": 1}}, {"q1": {"a": 0, "b": 1}, "q2": {"a": 0}}),
            ({"t1": {"a": -1, "b": 1}}, {"q1": {"a": 1}, "q2": {"b": -1}}),
            ({"t1": {"a": 1, "b": 0}, "t2": {"a": 0, "b": 1}}, {"q1": {"a": 1}, "q2": {"b": 1}}),
            ({"t1": {}, "t2": {"a": 1, "b": -1}}, {"q1": {}, "q2": {"c": 0, "a": 1, "d": -1}}),
            ({"t1": {"a": 1, "b": -1}, "t2": {"a": -1}}, {"q1": {"a": 1}, "q2": {"b": -1}}),
        )
    },
    accepts=lambda _, given, wanted: isinstance(given, list) and sorted(given) == sorted(wanted),
    hints=(
        "First gather one set: every document that is relevant to any train query.",
        "Keep a test query when none of its own relevant documents is in that set.",
    ),
    why="Splitting by query leaves documents on both sides. What is left after this filter shows "
    "whether a gain holds on answers that tuning never met.",
    model=_unseen,
)
