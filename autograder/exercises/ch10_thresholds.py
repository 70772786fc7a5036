"""Chapter 10: calibrating a threshold."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import pairwise, starmap
from operator import add, eq, le, lt, sub
from typing import Any

import numpy as np
import sympy as sp

from autograder.exercises import slips
from autograder.exercises.slips import raised, refuse, undefined
from autograder.judge import kinds
from autograder.judge.compare import Numbers
from autograder.judge.forks import slipping
from autograder.judge.kinds import Fork, Mistake, Rng, Step, explained, known, slip
from autograder.judge.kinds.symbolic import free
from solutions.ch10_thresholds import fn, fp, precision_recall_at, threshold_for_precision, tp


def _draw_two_piles(rng: Rng) -> tuple[list[float], list[float], float]:
    scores = (rng.permutation(np.arange(4, 19))[:11] / 20).tolist()
    cut = int(rng.integers(4, 7))
    relevant, irrelevant = (sorted(side, reverse=True) for side in (scores[:cut], scores[cut:]))
    return relevant, irrelevant, relevant[int(rng.integers(1, cut - 1))]


_ACCEPT = slips.at_least("score", "threshold", backwards="accepted_the_low_scores")
# Each way gives the top and bottom of a fraction.
_ALL_PAIRS = explained(
    slip("divided_by_all_pairs", lambda *counts: (counts[0], sum(counts))),
    "A denominator counts all pairs. Precision's is the accepted; recall's, the relevant.",
)
_PRECISION = Fork(
    lambda tp, fp, fn, tn: (tp, tp + fp),
    slip("accuracy_for_precision", lambda tp, fp, fn, tn: (tp + tn, tp + fp + fn + tn)),
    "Your precision is accuracy, which credits rejected pairs too. Look only at the accepted ones.",
    *_ALL_PAIRS,
    slip("every_relevant_a_hit", lambda tp, fp, fn, tn: (tp + fn, tp + fp)),
    "Your precision counts every relevant pair, accepted or not.",
    slip("odds_for_share", lambda tp, fp, fn, tn: (tp, fp)),
    "You divide the true positives by the false ones. Divide by both together.",
    slip("hits_counted_twice", lambda tp, fp, fn, tn: (tp, 2 * tp + fp)),
    "Your precision's denominator holds the true positives twice, as if they were false ones too.",
    slip("specificity_for_precision", lambda tp, fp, fn, tn: (tn, tn + fp)),
    "You give the share of irrelevant pairs that are rejected. Precision looks at the accepted.",
)
_RECALL = Fork(
    lambda tp, fp, fn, tn: (tp, tp + fn),
    *_ALL_PAIRS,
    slip("every_rejection_a_miss", lambda tp, fp, fn, tn: (tp, tp + fn + tn)),
    "Your recall counts rejected pairs that are not relevant. A miss is rejected and relevant.",
    slip("true_negatives_as_misses", lambda tp, fp, fn, tn: (tp, tp + tn)),
    "Your recall takes the rejected irrelevant pairs for misses. A miss is rejected and relevant.",
    slip("every_acceptance_a_hit", lambda tp, fp, fn, tn: (tp + fp, tp + fn)),
    "Your recall counts every accepted pair as found. Count only the relevant ones.",
    slip("odds_for_share", lambda tp, fp, fn, tn: (tp, fn)),
    "Your recall divides the true positives by the false negatives. Divide by both together.",
)
_PAIR = slips.precision_then_recall("accepted")
_FALSE_HITS = Fork(
    0,
    slip("agreements_counted", lambda tp, fp, fn, tn: tn),
    "A rightly rejected pair is a hit in yours, as with `==`. A hit is both accepted and relevant.",
    slip("either_is_a_hit", lambda tp, fp, fn, tn: fp + fn),
    "You count a pair that is accepted or relevant. A true positive is both.",
    slip("one_hit_at_most", lambda tp, *_: min(tp, 1) - tp),
    "Your true positives never pass 1, as when `@` on booleans gives `True`. Count them all.",
    code_only=True,
)
_NO_DENOMINATOR = "Yours ends up dividing by 0. A share whose denominator is 0 should be 0."
# The precision and the recall, where they have no denominator.
_EMPTY = Fork(
    (0, 0),
    slip("divides_by_zero", (np.nan, np.nan)),
    _NO_DENOMINATOR,
    slip("empty_precision_is_one", (1, 0), (1, 1), (1, np.nan)),
    "A share with nothing to divide by comes out as 1. Here it is 0.",
    harmless=[lambda *tops: tops],  # dividing by `max(bottom, 1)`
    code_only=True,
)


def _precision_recall(scores: Numbers, relevant: Any, threshold: float) -> Any:
    accepted = known("which pairs are accepted", _ACCEPT(scores, threshold))
    counts = [int(np.sum(a & r)) for a in (accepted, ~accepted) for r in (relevant, ~relevant)]
    known("the number of true positives", counts[0])
    tops, bottoms = np.transpose([_PRECISION(*counts), _RECALL(*counts)])
    tops += _FALSE_HITS(*counts)
    precision, recall = np.where(bottoms, tops / np.maximum(bottoms, 1), _EMPTY(*tops))
    return _PAIR(known("the precision", precision), known("the recall", recall))


def _by_hand(relevant: list[float], irrelevant: list[float], threshold: float) -> list[Any]:
    hits, false = (sum(score >= threshold for score in side) for side in (relevant, irrelevant))
    return [sp.Rational(hits, max(hits + false, 1)), sp.Rational(hits, len(relevant))]


THRESHOLD_BY_HAND = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=([0.8, 0.7, 0.6, 0.4], [0.9, 0.65, 0.5, 0.3, 0.2, 0.1], 0.6),
        draw=_draw_two_piles,
        question="The relevant pairs score {0}, and the irrelevant ones {1}. You accept every "
        "score of at least {2}. Give [precision, recall] as exact fractions.",
        solve=_by_hand,
        apart=("precision_and_recall_swapped", "boundary_left_out", "accepted_the_low_scores"),
    ),
    hints=(
        "Count the accepted scores in each list. One score lies exactly on the threshold.",
        "Precision divides the accepted relevant pairs by all accepted pairs, from both lists. "
        "Recall needs only the first list.",
    ),
    why="Both fractions have the true positives on top. Precision adds the false positives below, "
    "and recall the false negatives.",
    model=lambda yes, no, cut: _precision_recall(
        *_pairs(yes + no, [1] * len(yes) + [0] * len(no), cut)
    ),
)


def _pairs(scores: list[float], relevant: list[int], last: Any) -> tuple[Any, ...]:
    return np.array(scores), np.array(relevant, dtype=bool), last


def _labelled_scores(rng: Rng) -> tuple[Numbers, Any]:
    """Distinct scores, of which at least one is relevant and one is not."""
    count = int(rng.integers(5, 12))
    relevant = rng.permutation([True, False, *(rng.random(count - 2) < 0.5)])
    return (rng.permutation(98)[:count] + 1) / 100, relevant


def _scores_and_threshold(rng: Rng) -> tuple[Any, ...]:
    scores, relevant = _labelled_scores(rng)
    return scores, relevant, round(float(rng.choice(scores)) - 0.005, 3)


PRECISION_RECALL_AT = kinds.Function(
    points=2,
    done_by=("simbook.calibration.decide", "simbook.calibration.curve"),
    examples=(
        _pairs([0.9, 0.7, 0.2], [1, 0, 0], 0.5),
        _pairs([0.1, 0.8, 0.3, 0.6, 0.4, 0.2], [0, 1, 1, 0, 1, 0], 0.5),
        _pairs([-0.5, 0.25, -0.1], [1, 1, 0], -0.25),
        _pairs([0.3, -0.2, -0.00001, 1.5], [1, 1, 1, 1], 0.0),
        _pairs([0.7, 0.1], [0, 1], 0.5),
        _pairs([0.0], [1], -0.5),
    ),
    random=_scores_and_threshold,
    edges={
        "a score equal to the threshold": (
            _pairs([0.75, 0.5, 0.25], [0, 1, 1], 0.5),
            _pairs([0.5, 0.75, 0.5], [0, 1, 1], 0.5),
            _pairs([0.25, 0.5], [0, 1], 0.5),
        ),
        "nothing accepted, or nothing relevant": (
            _pairs([0.4, 0.2], [1, 0], 0.9),
            _pairs([0.8, 0.2], [0, 0], 0.5),
            _pairs([0.4, 0.2], [0, 0], 0.5),
        ),
    },
    hints=(
        "`scores >= threshold` is an array of booleans, and `&` combines it with `relevant`.",
        "Summing booleans counts them. You need three counts, and two of them may be 0.",
    ),
    why="One count, the accepted pairs that are relevant, is divided first by all that were "
    "accepted and then by all that are relevant.",
    model=_precision_recall,
    mistakes=explained(
        slip(
            "divides_by_zero",
            lambda *case: np.divide(precision_recall_at(*case), case[1].any()),
            looks_like=lambda _, actual, __: undefined(actual),
        ),
        _NO_DENOMINATOR,
    ),
)

_FIVE_SCORES = np.array([0.9, 0.8, 0.7, 0.6, 0.5])


def _precisions(labels: Numbers) -> list[float]:
    return [precision_recall_at(_FIVE_SCORES, labels, cut)[0] for cut in (0.55, 0.75)]


STRICTER_BUT_WORSE = kinds.Construct(
    points=1,
    shape=(5,),
    expects="a list of five ones and zeros",
    measure=lambda labels: dict(
        zip(["precision at 0.55", "precision at 0.75"], _precisions(labels), strict=True)
    ),
    hints=(
        "Which pairs does the stricter threshold give up? Which does it keep?",
        "Precision falls when what you give up was better than what you keep.",
    ),
    why="Raising a threshold never raises recall, but precision follows whichever labels it "
    "happens to drop. One high-scoring irrelevant pair is enough.",
    mistakes=explained(
        slip("not_labels", _FIVE_SCORES, looks_like=lambda x: not np.isin(x, (0, 1)).all()),
        "Give labels, not scores: 1 for a relevant pair and 0 for an irrelevant one.",
        slip("precision_rose", [1, 1, 0, 0, 0], looks_like=lambda x: lt(*_precisions(x))),
        "Precision rose, as it usually does: the pairs that the stricter threshold drops are worse "
        "than those it keeps. Arrange the opposite.",
        slip("precision_unchanged", [1, 0, 1, 0, 1], looks_like=lambda x: eq(*_precisions(x))),
        "The two precisions are equal. The pairs between the thresholds need a larger share of "
        "relevant ones than the pairs above both.",
    ),
)

_ONE_OVER_P, _SUM = (tp + fp) / tp, (2 * tp + fp + fn) / tp

F1_STEPS = kinds.Derivation(
    points=3,
    where=free("", positive="tp fp fn"),
    steps=(
        Step("write 1/P in counts", "tp fp fn"),
        Step("write 1/P + 1/R in counts", "tp fp fn"),
        Step("write F1 in counts", "tp fp fn"),
    ),
    hints=(
        "Precision is the true positives over everything accepted. Turn that upside down.",
        "1/P and 1/R have the same denominator, so their tops add.",
        "F1 is 2 divided by your second line.",
    ),
    why="In counts, F1 charges the same for a false positive as for a false negative, and the true "
    "negatives, which are nearly all the pairs, do not appear.",
    mistakes=explained(
        slip("not_inverted", {1: tp / (tp + fp)}),
        "That is P itself. Turn it upside down.",
        slip("recall_for_precision", {1: (tp + fn) / tp}),
        "That is 1/R. A false negative was never accepted, so precision does not see it.",
        slip("true_positives_counted_once", {2: (tp + fp + fn) / tp}),
        "The true positives are in the top of 1/P and in the top of 1/R. Keep both.",
        slip("denominators_added", {2: _SUM / 2}),
        "Fractions over the same denominator keep it when they are added.",
        slip("lost_the_two", {3: 1 / _SUM}),
        "With no errors at all yours gives 1/2, and F1 should be 1. A factor is missing.",
        slip("ordinary_mean", {3: (tp / (tp + fp) + tp / (tp + fn)) / 2}),
        "That is the ordinary mean of P and R. F1 averages their reciprocals.",
    ),
)


def _scores_and_target(rng: Rng) -> tuple[Any, ...]:
    scores, relevant = _labelled_scores(rng)
    relevant[scores.argmax()] = True  # so that some threshold reaches the target
    # No fraction of so few pairs equals one of these.
    return scores, relevant, float(rng.choice([0.52, 0.61, 0.69, 0.74, 0.79]))


_SCORES = Fork(
    lambda scores, _: scores,
    slip(
        "tie_split",
        *(lambda s, _, gap=gap: s + gap * np.arange(len(s)) for gap in (-1e-9, 1e-9)),
        lambda scores, relevant: scores + 1e-9 * relevant,
    ),
    "Yours measures between two equal scores, as a running count does. A threshold takes both.",
    slip("labels_left_behind", lambda s, _: np.sort(s), lambda s, _: np.sort(s)[::-1]),
    "You sort the scores and leave `relevant` as it was, so the labels no longer belong to them.",
)
_TRIED = Fork(
    lambda scores, _: np.sort(scores),
    slip("scores_not_sorted", lambda scores, _: scores, lambda scores, _: scores[::-1]),
    "Your choice depends on the order of the scores. It must be the lowest that will do.",
    slip("relevant_scores_only", lambda scores, relevant: np.sort(scores[relevant])),
    "You pick only a relevant pair's score. A lower, irrelevant one may be precise enough too.",
    slip(
        "grid_of_thresholds",
        *(np.arange(steps + 1) / steps for steps in (10, 20, 100)),
        np.linspace(0, 1, 101),
        *(lambda s, _, n=n: np.linspace(s.min(), s.max(), n) for n in (100, 101)),
    ),
    "You try a grid of thresholds. Try the scores themselves, and return one of those.",
)
_MEASURED_ON = Fork(
    lambda accepted, _: accepted.sum(axis=1),
    slip("precision_falls_short", lambda _, relevant: relevant.sum()),
    "Yours can pick a threshold whose precision is below the target, as happens when the recall "
    "is taken for the precision. It is the precision that must reach the target.",
)
_REACHES = slips.at_least("precision", "target", boundary="target_must_be_beaten")


def _from_the_top(good: list[int], places: range) -> Any:
    return places[: bisect_left(places, True, key=lambda n: n not in good)][-1:]


# Each takes the places of the thresholds that are good enough, and the precision of all.
_CHOOSE = Fork(
    lambda good, _: good[:1],
    slip("highest_threshold", lambda good, _: good[-1:]),
    "Of the thresholds that pass your test, you pick the highest. The lowest finds more.",
    slip(
        "stopped_at_the_first_dip",
        lambda good, _: [n for n in good if n - 1 not in good][-1:],
        lambda good, every: [n for i, n in enumerate(good) if len(good) - i == len(every) - n][:1],
    ),
    "Yours stops at the first dip in precision below the target. It can recover at a lower score.",
    slip(
        "best_precision",
        lambda good, every: sorted(good, key=lambda n: -every[n])[:1],
        lambda good, every: sorted(good, key=lambda n: every[n])[-1:],
    ),
    "You pick the threshold with the best precision. Pick the lowest that reaches the target.",
    slip(
        "gave_up_after_one",
        lambda good, _: [n for n in good if n == 0],
        lambda good, every: [n for n in good if n == len(every) - 1],
    ),
    "Yours raises though some score would do. Check the precision that it finds at every score.",
    slip(
        "scores_skipped",
        lambda good, every: [
            n for n in good if n == bisect_left(range(len(every)), 1, key=good.count)
        ],
        lambda good, every: _from_the_top(good, range(len(every))[::-1]),
    ),
    "Yours skips scores that would do, as a binary search does. Precision can fall as well as "
    "rise with the threshold, so try each one.",
)
_REPORT = Fork(
    lambda cut, *_: cut,
    slip("precision_returned", lambda cut, precision, _: precision),
    "You return the precision that the threshold gets. Return the threshold.",
    slip(
        "index_returned",
        lambda cut, _, scores: abs(scores - cut).argmin(),
        lambda cut, _, scores: (scores > cut).sum(),
    ),
    "You return a position among the scores. Return the score itself.",
)


def _threshold(given: Numbers, relevant: Any, target: float) -> Any:
    scores = _SCORES(given, relevant)
    cuts = _TRIED(scores, relevant)
    accepted = _ACCEPT(scores, cuts[:, None])
    precisions = (accepted & relevant).sum(axis=1) / _MEASURED_ON(accepted, relevant)
    chosen = _CHOOSE(np.flatnonzero(_REACHES(precisions, target)).tolist(), precisions)
    refuse(not chosen)
    return _REPORT(cuts[chosen[0]], precisions[chosen[0]], scores)


THRESHOLD_FOR_PRECISION = kinds.Function(
    points=3,
    done_by=("simbook.calibration.choose_threshold",),
    needs=("precision_recall_at",),
    examples=(
        _pairs([0.9, 0.7, 0.4], [1, 1, 0], 0.9),
        _pairs([0.9, 0.8, 0.7, 0.6, 0.5], [1, 0, 1, 1, 0], 0.7),
        _pairs([0.3, 0.8, -0.2, 0.5], [0, 1, 1, 1], 0.6),
        _pairs([0.8, 0.6, 0.4, 0.2, 0.0], [0, 1, 1, 1, 0], 0.55),
        _pairs([5, 9, 2.125, 7, 3], [1, 1, 1, 0, 1], 0.6),
        _pairs([0.5, 0.7, 0.3], [1, 1, 0], 0.67),
        _pairs([0.4], [1], 0.5),
    ),
    random=_scores_and_target,
    edges={
        "a precision equal to the target": (
            _pairs([0.75, 0.5, 0.25], [1, 0, 0], 0.5),
            _pairs([0.75, 0.5, 0.25], [1, 1, 0], 1.0),
        ),
        "tied scores": (
            _pairs([0.75, 0.5, 0.5], [1, 1, 0], 0.9),
            _pairs([0.75, 0.5, 0.5], [1, 0, 1], 0.9),
            _pairs([0.5, 0.75, 0.5, 0.25], [1, 0, 1, 0], 0.6),
        ),
        "a target that no threshold reaches": (
            _pairs([0.9, 0.4], [0, 1], 0.8),
            _pairs([0.2, 0.6], [0, 0], 0.1),
        ),
    },
    hints=(
        "Try each score as the threshold, and ask `precision_recall_at` how it does.",
        "Go from the lowest score upwards, and the first one that is good enough is the answer. "
        "If the loop ends, none was.",
    ),
    why="Among the thresholds that are precise enough, the lowest has the most recall. Precision "
    "does not move steadily, so every score has to be tried.",
    model=_threshold,
    called={"accepted_the_low_scores": None},
    mistakes=explained(
        slip("highest_score_returned", lambda scores, *_: max(scores)),
        "You return the top score, precise enough or not. Return the lowest that is.",
        slip(
            "unreachable_target_hidden",
            lambda *case: threshold_for_precision(*case) if case[1].any() else None,
            looks_like=lambda _, actual, expected: (
                raised(expected) and isinstance(actual, float | int | None)
            ),
        ),
        "Where no threshold is precise enough, yours still returns. It must raise `ValueError`.",
    ),
)

WHICH_F1_TO_REPORT = kinds.Choice(
    points=1,
    hints=(
        "For each number, ask which labels helped to choose its threshold.",
        "Next month's queries will have had no say in the threshold. Which number was measured "
        "under the same condition?",
    ),
    why="Only that number comes from labels that had no part in choosing the threshold, which is "
    "the position that every future query is in.",
    mistakes=explained(
        slip("reported_the_tuning_score", "a"),
        "The threshold was picked because it did well on those very pairs, so their luck is part "
        "of that number.",
        slip("tuned_on_the_test_split", "b"),
        "Choosing a threshold on the test split turns it into a second tuning split. Nothing is "
        "left to check the choice.",
        slip("averaged_in_the_tuning_score", "d"),
        "Half of that average is a number that the threshold was chosen to make large.",
    ),
)


def _in_percent(formula: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *rates: formula(*(sp.Rational(rate, 100) for rate in rates))


PRECISION_AT_BASE_RATE = kinds.Exact(
    points=2,
    numbers=kinds.OwnNumbers(
        book=(80, 5, 1),
        draw=lambda rng: (5 * int(rng.integers(12, 20)), *rng.integers([2, 1], [11, 6]).tolist()),
        question="A threshold accepts {0}% of relevant pairs and {1}% of irrelevant ones. Of the "
        "pairs that it will meet, {2}% are relevant. Find its precision as an exact fraction.",
        solve=_in_percent(lambda r, f, b: r * b / (r * b + f * (1 - b))),
    ),
    hints=(
        "Imagine 10,000 pairs. How many are relevant, and how many are not?",
        "Work out how many of each kind are accepted. Precision is the relevant share of those.",
    ),
    why="A small share of a large pile can outnumber a large share of a small one.",
    mistakes=explained(
        slip("base_rate_ignored", _in_percent(lambda r, f, _: r / (r + f))),
        "That would be the precision if half of the pairs were relevant. Weigh each rate by how "
        "many pairs it applies to.",
        slip("recall_for_precision", _in_percent(lambda r, *_: r)),
        "That is the recall, the share of relevant pairs that are accepted. You want the share of "
        "accepted pairs that are relevant.",
        slip("one_minus_false_positive_rate", _in_percent(lambda _, f, __: 1 - f)),
        "That is the share of irrelevant pairs that are rejected. Precision is a share of the "
        "accepted pairs.",
        slip("rate_applied_to_all_pairs", _in_percent(lambda r, f, b: r * b / (r * b + f))),
        "You applied the false positive rate to all the pairs. It applies only to the irrelevant "
        "ones.",
        slip("odds_for_share", _in_percent(lambda r, f, b: r * b / (f * (1 - b)))),
        "You divided the true positives by the false ones. Divide by both together.",
    ),
)


_LOG_ODDS = Fork(
    lambda p: sp.log(p / (1 - p)),
    slip("probability_for_log_odds", lambda p: p),
    "You set the line equal to the probability. The line gives the log-odds.",
    slip("no_logarithm", lambda p: p / (1 - p)),
    "You set the line equal to the odds. Take their logarithm first.",
    slip("log_of_the_probability", sp.log),
    "You took the logarithm of the probability. Turn it into odds first.",
    slip("odds_upside_down", lambda p: sp.log((1 - p) / p)),
    "Your log-odds have the wrong sign, as the odds against do. Above a half they are positive.",
    slip("wrong_logarithm", lambda p: sp.log(p / (1 - p), 2), lambda p: sp.log(p / (1 - p), 10)),
    "Log-odds use the natural logarithm, `sp.log`, not the one to base 2 or 10.",
)
_MOVE = Fork(
    add,
    slip("intercept_sign", sub),
    "The constant is subtracted on one side of the equation, so it is added on the other.",
)
_BY_SLOPE = Fork(
    lambda x, y, slope: (x + y) / slope,
    slip("one_term_divided", lambda x, y, m: x + y / m, lambda x, y, m: x / m + y),
    "Only one of the two terms is divided by the slope. Add them first, and divide their sum.",
)


def _score(slope: int, drop: int, percent: int) -> Any:
    return _BY_SLOPE(_LOG_ODDS(sp.Rational(percent, 100)), _MOVE(0, drop), slope)


SCORE_FOR_PROBABILITY = kinds.Exact(
    points=2,
    tolerance=1e-3,
    numbers=kinds.OwnNumbers(
        book=(12, 9, 80),
        draw=lambda rng: (*rng.integers([12, 5], [17, 10]).tolist(), int(rng.choice([75, 80, 90]))),
        question="A logistic fit says that a pair with score s has log-odds {0}s − {1} of being "
        "relevant. At what score is the probability {2}%? Answer exactly or to three decimal "
        "places.",
        solve=_score,
    ),
    hints=(
        "Turn the probability into odds, p / (1 − p), and take their natural logarithm.",
        "Set the straight line equal to that, and solve for s.",
    ),
    why="The log-odds are a straight line in the score, so a wanted probability turns back into a "
    "threshold with one division.",
    model=lambda *numbers: float(_score(*numbers)),
    mistakes=tuple(
        Mistake(x.name, x.explanation, slipping(_score, x)) for x in _LOG_ODDS.slips + _MOVE.slips
    ),
)


def _claims_and_edges(rng: Rng) -> tuple[Any, ...]:
    edges = np.linspace(0, 1, int(rng.choice([3, 5])))
    # Two or three pairs inside each bin, and none on an edge.
    claims = np.hstack([low + rng.integers(1, 25, rng.integers(2, 4)) / 100 for low in edges[:-1]])
    return rng.permutation(claims).round(2), rng.random(len(claims)) < 0.5, edges


_HALVES = np.array([0, 0.5, 1])

_EDGES = Fork(
    np.asarray,
    slip("equal_bins_assumed", lambda edges: np.linspace(0, 1, len(edges))),
    "Your bins are all of one width, whatever `edges` says. Each runs from one edge to the next.",
)
_ENDS = Fork(
    lambda low, high: (low, high),
    slip("bins_pile_up", lambda low, high: (-np.inf, high)),
    "Each of your bins takes in those below it too. Count only the pairs between its two edges.",
    slip("no_upper_edge", lambda low, high: (low, np.inf)),
    "Each of your bins takes in those above it too. Count only the pairs between its two edges.",
    slip("every_pair_in_every_bin", (-np.inf, np.inf)),
    "Every pair is in every bin, as when the two tests are joined with an or. Both must hold.",
)
_TESTS = Fork(
    (le, lt),
    slip("edge_in_the_wrong_bin", (le, le), (lt, le)),
    "A probability on an edge counts in the bin below. It belongs only to the one starting there.",
    slip("edge_in_the_wrong_bin", (lt, lt)),
    "A probability on an edge is missing from the bin that starts there, where it belongs.",
)
_OUT_OF = Fork(
    lambda relevant, inside: inside.sum(),
    slip("share_of_all_relevant", lambda relevant, _: relevant.sum()),
    "You divide by all the relevant pairs, as recall does. Divide by the pairs in the bin.",
    slip("share_of_all_pairs", lambda _, inside: len(inside)),
    "You divide by all the pairs, as `len` of a mask does. Divide by those in the bin.",
    slip("odds_for_share", lambda r, x: sum(x & ~r) or 1, lambda r, x: sum(x & ~r) or sum(x)),
    "You divide by the bin's irrelevant pairs, which gives odds. Divide by all the pairs in it.",
)
_COUNTED = Fork(
    lambda claims, relevant: relevant,
    slip("claims_averaged", lambda claims, relevant: claims),
    "You add up probabilities, which are what was claimed. Count the relevant pairs.",
    slip("hits_weighted_by_claims", np.multiply),
    "A relevant pair counts as its probability in yours. Count each as 1.",
)
_SHARE = slips.share_of("the pairs in the bin")
_IN_PLACE = Fork(
    list,
    slip("bins_shifted", lambda shares: [0, *shares[:-1]], lambda shares: [np.nan, *shares[:-1]]),
    "Each share is one bin late. `np.digitize` does that, for one: it calls the first bin 1.",
)


def _observed(claims: Numbers, relevant: Any, edges: Numbers) -> Any:
    (above, below), counted = _TESTS(), _COUNTED(claims, relevant)
    ends = starmap(_ENDS, pairwise(_EDGES(edges)))
    bins = [above(low, claims) & below(claims, high) for low, high in ends]
    return _IN_PLACE([_SHARE(counted[x].sum(), _OUT_OF(relevant, x)) for x in bins])


OBSERVED_SHARES = kinds.Function(
    points=2,
    examples=(
        _pairs([0.1, 0.2, 0.3, 0.9], [0, 1, 0, 1], _HALVES),
        _pairs([0.8, 0.05, 0.3, 0.6], [1, 0, 1, 0], np.array([0, 0.1, 0.7, 1])),
        _pairs([0.2, 0.7, 0.2, 0.499], [1, 1, 0, 0], _HALVES),
        _pairs([0.3, 0.6, 0.8], [1, 0, 1], np.array([0.0, 1.0])),
    ),
    random=_claims_and_edges,
    edges={"a probability on an edge": (_pairs([0, 0.25, 0.5, 0.75], [1, 0, 1, 0], _HALVES),)},
    hints=(
        "There are two bugs. Print `inside` for the last bin: which pairs should it hold?",
        "Of the pairs in this bin, what share is relevant? Compare that with what is divided by.",
    ),
    why="A calibrated probability is a promise about the pairs that were given it, so each bin is "
    "judged on its own pairs alone.",
    model=_observed,
    mistakes=explained(
        slip("every_share_is_one", lambda _, __, edges: np.ones(len(edges) - 1)),
        "Every share comes out as 1. Count a bin's relevant pairs on top, and all its pairs below.",
        slip(
            "array_as_one_truth",
            lambda claims, _, edges: edges[0] <= claims < edges[1],
            looks_like=lambda _, actual, __: "truth value of an array" in actual.message,
        ),
        "A whole array stands where Python needs one true or false. `if` and `and` need one, and "
        "so does `low <= x < high`, which for an array is written `(low <= x) & (x < high)`.",
    ),
)
