"""Chapter 6: why a high score is not proof."""

from bisect import bisect_left
from typing import Any

import numpy as np
import sympy as sp
from numpy.linalg import norm

from autograder.exercises import slips
from autograder.exercises.cases import D1, D2, D3, Q, arrays, query_cosines, tenths, unit_rows
from autograder.exercises.slips import raised, undefined
from autograder.judge import kinds, pictures
from autograder.judge.compare import Numbers
from autograder.judge.kinds import Fork, Rng, Step, explained, known, slip
from autograder.judge.kinds.symbolic import free, is_expanded
from solutions.ch06_high_scores import t

SPREAD_BY_CHANCE = kinds.Exact(
    points=1,
    tolerance=1e-9,
    numbers=kinds.OwnNumbers(
        book=(400, sp.Rational(1, 4)),
        draw=lambda rng: (
            int(rng.choice([8, 10, 16, 20, 25, 32, 40, 50])) ** 2,
            sp.Rational(int(rng.integers(1, 10)), 20),
        ),
        question="Two directions are drawn at random in {0} dimensions. Give a list of two "
        "numbers: the standard deviation of their cosine, and how many standard deviations above "
        "its mean a cosine of {1} lies.",
        solve=lambda n, cosine: [1 / sp.sqrt(n), cosine * sp.sqrt(n)],
    ),
    hints=(
        "The cosine of two random directions has mean 0 and variance 1/n.",
        "The standard deviation is the root of the variance. How many times does it go into the "
        "cosine?",
    ),
    why="Chance has a spread of 1/√n, so in hundreds of dimensions a modest cosine is far beyond "
    "it. That makes a score surprising for random arrows, which texts are not.",
    mistakes=explained(
        slip("variance_for_deviation", lambda n, cosine: [sp.Rational(1, n), cosine * n]),
        "1/n is the variance, an average of squares. The standard deviation is its root.",
        slip("divided_by_the_variance", lambda n, cosine: [1 / sp.sqrt(n), cosine * n]),
        "For the second item you divided by the variance. Divide by the standard deviation.",
        slip("multiplied_by_the_deviation", lambda n, x: [1 / sp.sqrt(n), x / sp.sqrt(n)]),
        "To count how many standard deviations fit into the cosine, divide by it.",
        slip("spread_grows_with_dimension", lambda n, cosine: [sp.sqrt(n), cosine / sp.sqrt(n)]),
        "No cosine passes 1, so its spread cannot either. More dimensions narrow the spread.",
    ),
)

_DOT = 2 * t**2 + 2 * t

RIGHT_ANGLE_CLOSES_STEPS = kinds.Derivation(
    points=3,
    where=free("", positive="t"),
    steps=(
        Step("give the dot product, multiplied out", "t", is_expanded),
        Step("give the product of the two lengths, multiplied out", "t", is_expanded),
        Step("give 1 minus the cosine", "t"),
    ),
    hints=(
        "After the shift the vectors are [1 + t, t] and [t, 1 + t].",
        "The two lengths are equal, so their product is one squared length, with no root left.",
        "Write 1 as step 2 over itself, and subtract. Nearly everything on top cancels.",
    ),
    why="The gap to 1 falls like 1/t². At t = 10, two vectors that were at a right angle score "
    "220/221, which is over 0.995.",
    mistakes=explained(
        slip("one_product_only", {1: t**2 + t}),
        "There are two components, so two products.",
        slip("shifted_one_vector", {1: t}),
        "You added t to one vector alone. The offset is shared: both get it.",
        slip("no_cross_terms", {1: 2 * t**2}),
        "The offset also multiplies what was there before: (1 + t)·t has two terms.",
        slip("squared_term_by_term", {2: 2 * t**2 + 1}),
        "(1 + t)² has a cross term, 2t, as well as the two squares.",
        slip("one_length_only", {2: sp.sqrt(_DOT + 1)}),
        "That is one vector's length. Multiply it by the other's.",
        slip("no_square_roots", {2: sp.expand((_DOT + 1) ** 2)}),
        "You multiplied the squared lengths. Each length is the root of its sum of squares.",
        slip("cosine_not_its_gap", {3: _DOT / (_DOT + 1)}),
        "That is the cosine itself. Subtract it from 1.",
    ),
)

_OFFSET, _TIE = 10, 1e-12


def _lead(vectors: Numbers) -> float:
    """How far a's cosine with q is ahead of b's."""
    first, second = query_cosines(vectors[0], vectors[1:])
    return float(first - second)


OFFSET_FLIPS_THE_WINNER = kinds.Construct(
    points=2,
    shape=(3, 2),
    expects="a list of three vectors, q, a and b, each with two components",
    measure=lambda vectors: {
        "cos(q, a), cos(q, b) before": query_cosines(vectors[0], vectors[1:]).round(5),
        "and after": query_cosines(vectors[0] + _OFFSET, vectors[1:] + _OFFSET).round(5),
    },
    picture=lambda vectors: pictures.arrows(dict(zip("qab", vectors, strict=True))),
    hints=(
        "Before the shift only direction counts. Seen from far away, tips that are near one "
        "another lie in nearly the same direction.",
        "Let a point just as q does but be much longer, and put the tip of b beside the tip of q. "
        "Keep q off the diagonal [1, 1].",
    ),
    why="A cosine is an angle seen from the origin. An offset moves the origin, so it changes the "
    "angles, and not all by the same factor.",
    mistakes=explained(
        slip(
            "zero_vector",
            [[1, 0], [0, 0], [1, 1]],
            looks_like=lambda v: not (v.any(axis=1).all() and (v + _OFFSET).any(axis=1).all()),
        ),
        "One of your vectors is zero, before the shift or after it, so it has no cosine.",
        slip(
            "flips_the_other_way",
            [[1, 0], [1, 1], [9, 0]],
            looks_like=lambda v: _lead(v) < -_TIE and _lead(v + _OFFSET) > _TIE,
        ),
        "The winner does change, but from b to a. Swap those two.",
        slip("not_ahead_before", [[1, 0], [0, 1], [2, 0]], looks_like=lambda v: _lead(v) <= _TIE),
        "Before the shift, a must be strictly ahead: turn it closer to q than b is.",
        slip(
            "not_overtaken",
            [[1, 0], [2, 0], [0, 1]],
            looks_like=lambda v: _lead(v + _OFFSET) >= -_TIE,
        ),
        "a wins at first, but b does not overtake it. You can change a's length without changing "
        "its first score: use that to move its tip away from q's.",
    ),
)


def _offset_search(rng: Rng) -> tuple[Numbers, Numbers]:
    while True:
        vectors = (tenths(rng, int(rng.integers(4, 8)), int(rng.integers(2, 7))) + 5).round(1)
        # A vector beside the mean would have a direction that rounding decides.
        if norm(vectors - vectors[1:].mean(axis=0), axis=1).min() > 0.5:
            return vectors[0], vectors[1:]


_MEAN = Fork(
    lambda _, rows: rows.mean(axis=0),
    slip("mean_of_every_entry", lambda _, rows: rows.mean()),
    "The mean is one number for the whole matrix. Each component needs its own, as `axis=0` gives.",
    slip("mean_along_the_rows", lambda _, rows: rows.mean(axis=1)),
    "You average along each row. The mean document is found across documents, with `axis=0`.",
    slip("median_for_mean", lambda _, rows: np.median(rows, axis=0)),
    "You subtract the median. Use the mean.",
    slip("query_in_the_mean", lambda query, rows: np.vstack([query, rows]).mean(axis=0)),
    "Your mean includes the query, so it moves with every search. Average the documents alone.",
    slip("total_for_mean", lambda _, rows: sum(rows)),
    "The documents' total stands in for their mean, which is that total over the number of rows.",
    slip("wrong_count_in_the_mean", lambda q, d: sum(d) / len(q), lambda _, d: sum(d) / d.size),
    "The documents' total is divided by the wrong count. The mean needs the number of rows.",
)
_CENTRE = Fork(
    lambda query, rows, mean: (query - mean, rows - mean),
    slip("not_centred", lambda query, rows, _: (query, rows)),
    "The vectors are scored as they came. Score what is left once the mean document is taken off.",
    slip("query_not_centred", lambda query, rows, mean: (query, rows - mean)),
    "The query is scored with its offset still in it. It needs the same mean taken off as the "
    "documents do: the one from before centring, since afterwards their mean is 0.",
    slip("documents_not_centred", lambda query, rows, mean: (query - mean, rows)),
    "The documents are scored with their offset still in them. They too need the mean taken off.",
    slip(
        "each_document_its_own_mean",
        lambda query, rows, _: (query - query.mean(), rows - rows.mean(axis=1, keepdims=True)),
        lambda query, rows, _: (query, rows - rows.mean(axis=1, keepdims=True)),
        lambda query, rows, mean: (query - mean, rows - rows.mean(axis=1, keepdims=True)),
    ),
    "Each document is moved by its own mean. Move them all, and the query, by the mean document.",
    slip(
        "query_centred_on_itself",
        lambda query, rows, mean: (query - query.mean(), rows - mean),
        lambda query, rows, _: (query - query.mean(), rows),
    ),
    "The query is moved by its own mean. Move it, and every document, by the mean document.",
    slip("standardised", lambda q, rows, mean: [(v - mean) / rows.std(axis=0) for v in (q, rows)]),
    "Each component is also divided by its spread, which turns the vectors. Only subtract.",
)
_AS_GIVEN = Fork(
    np.asarray,
    slip("normalised_before_centring", unit_rows),
    "You scale to length 1 and then centre, which gives another mean. Centre the vectors as given.",
)
_SCORE = slips.cosines_after(
    "lengths_before_centring",
    "You divide by a length from before centring. Centring changes the lengths too.",
)


def _centred_cosines(*given: Numbers) -> Any:
    query, rows = map(_AS_GIVEN, given)
    moved, others = _CENTRE(query, rows, known("the mean document", _MEAN(query, rows)))
    return _SCORE(known("the centred query", moved), known("the centred rows", others), query, rows)


CENTRED_COSINES = kinds.Function(
    points=3,
    examples=(
        arrays([13, 24], [[12, 20], [8, 20]]),
        arrays([11, 5], [[13, 3], [10, 6], [7, 0]]),
        arrays(Q + 10, np.array([D1, D2, D3]) + 10),
        arrays([0, 0], [[-0.7, 0.1], [0.0, 0.0], [-0.7, 0.1], [-0.2, -1.0]]),
    ),
    random=_offset_search,
    hints=(
        "The mean document is a vector with as many components as the query. Which axis do you "
        "average over to get that?",
        "Subtract that one vector from the query and from every row, and only then take lengths.",
        "`np.linalg.norm(matrix, axis=1)` gives one length a row.",
    ),
    why="Whatever is added to every vector is added to their mean too, so subtracting the mean "
    "cancels any shared offset exactly.",
    model=lambda *given: slips.UNSORTED(_centred_cosines(*given)),
    mistakes=explained(
        slip("centred_the_scores", lambda *x: query_cosines(*x) - query_cosines(*x).mean()),
        "You take the mean cosine from each cosine. Move the vectors, and then score them.",
        slip(
            "table_of_scores",
            lambda q, d: (v := d - d.mean(0)) @ unit_rows(q - d.mean(0)) / norm(v, axis=1)[:, None],
        ),
        "The scores spread into a table, as when a flat array is divided by a `keepdims` column.",
    ),
)

WHAT_BREAKS_A_RANKING = kinds.Choice(
    points=1,
    hints=(
        "A formula is safe if a larger s always gives a larger result, all the way from −1 to 1.",
        "Try each one on the two scores 0.1 and −0.2.",
    ),
    why="Squaring is increasing only from 0 upwards: it puts −0.2 ahead of 0.1. You would never "
    "notice on e5's scores here, and MiniLM's are often negative.",
    mistakes=explained(
        slip("a_rising_line", "a"),
        "Adding 1 moves every score alike, and halving shrinks every gap without closing it.",
        slip("cubing_keeps_the_sign", "b"),
        "A cube keeps its sign, and rises over the whole range, the negative half included.",
        slip("two_reversals_cancel", "c"),
        "The angle falls as the cosine rises, and the minus sign turns that round again.",
    ),
)


_BEATS = Fork(
    np.greater,
    slip("ties_counted", np.greater_equal),
    "A background score that equals yours is not beaten. Count those strictly below.",
    slip("ties_count_half", lambda s, b: (s > b) + (s == b) / 2),
    "You count a tie as half, as some percentile functions do. Here it does not count.",
    slip("share_above", np.less, np.less_equal),
    "You count the background on the high side of the score. Count what is strictly below it.",
)
_COUNT = Fork(
    lambda s, b: _BEATS(s[:, None], b).sum(axis=1),
    slip(
        "background_not_sorted",
        lambda s, b: b.searchsorted(s),
        lambda s, b: b.searchsorted(s, "right"),
        lambda s, b: np.array([bisect_left(b, score) for score in s]),
    ),
    "The background is still unsorted when it is searched. `searchsorted` and `bisect` need order.",
    slip("shares_of_the_scores", lambda s, b: _BEATS(s[:, None], b).mean(axis=0) * len(b)),
    "You give a share of the scores for each background value. It should be the other way round.",
    slip("shares_of_the_scores", lambda s, b: _BEATS(b, s[:, None]).mean(axis=0) * len(b)),
    "The two arrays have changed roles. Each score is to get a share of the background.",
    slip(
        "compared_in_pairs",
        _BEATS,
        lambda *x: _BEATS(*x).sum(),
        lambda *x: sum(map(_BEATS, *x)),
        lambda s, b: _BEATS(s, b).mean() * len(b),
    ),
    "The two arrays are compared place by place. Each score must meet the whole background.",
    slip("count_not_reset", lambda s, b: _BEATS(s[:, None], b).sum(axis=1).cumsum()),
    "Your count carries over from one score to the next. Each needs a count of its own.",
    slip("stretched_not_counted", lambda s, b: (s - b.min()) / np.ptp(b) * len(b)),
    "The score is placed between the background's two extremes. Count how many lie below it.",
)
_BACKGROUND = Fork(
    np.asarray,
    slip("repeats_dropped", np.unique),
    "Equal background scores count only once, as after `np.unique` or `set`. Each one must count.",
)
_OUT_OF = Fork(
    lambda s, b: len(b),
    slip("divided_by_the_scores", lambda s, b: len(s)),
    "You divide by the number of scores. The share is of the background.",
    slip("total_one_out", lambda s, b: len(b) + 1, lambda s, b: len(b) - 1),
    "You divide by one more or one less than the size of the background. Use its size as it is.",
)
_SHARE = slips.share_of("the number of background scores")


def _share_beaten(s: Numbers, background: Numbers) -> Any:
    b = _BACKGROUND(background)
    return slips.UNSORTED(_SHARE(known("the counts of those below", _COUNT(s, b)), _OUT_OF(s, b)))


SHARE_BEATEN = kinds.Function(
    points=2,
    examples=(
        arrays([0.8], [0.9, 0.7, 0.75, 0.72]),
        arrays([0.72, 0.95, 0.1], [0.8, 0.7, 0.9, 0.75, 0.85]),
        arrays([0.5, 0.25, 0.5], [0.5, 0.25, 0.5, 0.75]),
        arrays([-0.1, 0.3], [0.1, -0.2, 0.0]),
        arrays([0.9, 0.1], [0.1, 0.9, 0.4]),
        arrays([0.0, -0.1, -0.09999], [-0.1]),
    ),
    random=lambda r: (r.integers(-20, 100, r.integers(1, 6)) / 100, r.integers(-20, 100, 8) / 100),
    hints=(
        "Start with one score. `background < score` is an array of booleans.",
        "The mean of an array of booleans is the share that are true. Do that once a score.",
    ),
    why="The share depends only on order, so it means the same on any model's scale. It says how "
    "unusual a score is, and not how likely the passage is to be right.",
    model=_share_beaten,
)

WHAT_TWO_SCORES_SHOW = kinds.Choice(
    points=1,
    hints=(
        "For each claim, ask what you would have to look at to check it. Do the vectors hold that?",
        "You have been told nothing about the model's background, nor about any other document.",
    ),
    why="The order of two scores from one model and one query is a fact about two angles. "
    "Relevance, truth and sufficiency each need evidence that the scores do not hold.",
    mistakes=explained(
        slip("high_means_relevant", "a"),
        "That needs the model's background. e5 gave 0.807 to a railway timetable, and in a "
        "narrower band both of these could be unrelated text.",
        slip("higher_means_truer", "c"),
        "Neither passage was compared with the world. The rusting leaves beat the true answer "
        "under both models.",
        slip("top_means_sufficient", "d"),
        "Some passage comes first in every search, even when no passage holds the answer.",
        slip("small_gap_means_a_tie", "e"),
        "A gap has no size of its own. An increasing map can make it as wide or as narrow as you "
        "like, and keep every ranking.",
    ),
)


_SHIFT = Fork(
    lambda scores: scores - scores.max(),
    slip("lowest_score_wins", lambda s: s.min() - s, lambda s: s.max() - s),
    "The sign of the exponent is reversed, which gives the lowest score the largest weight.",
    slip("divided_by_the_largest", lambda s: s / s.max(), lambda s: s / s.max() - max(s / s.max())),
    "The scores are divided by the largest, which changes their gaps. Subtracting it keeps them.",
    harmless=[np.asarray],
)
_TEMPERATURE = Fork(
    float,
    slip("temperature_raised", lambda low: max(low, 0.01), lambda low: low + 0.01),
    "A low temperature is raised, which changes the shares. Use it as given, and shift the scores.",
)
_POWER = Fork(
    np.exp,
    slip("wrong_base", np.exp2, lambda exponents: 10**exponents),
    "The weights are powers of 2 or of 10. The base is e, as in `np.exp`.",
)
_SHARE_OUT = Fork(
    lambda weights, _: weights / weights.sum(),
    slip(
        "not_divided_by_the_total",
        lambda weights, _: weights,
        lambda weights, _: weights / weights.max(),
        lambda weights, _: weights / len(weights),
        lambda weights, _: weights / norm(weights),
        lambda weights, scores: weights / scores.sum(),
    ),
    "The shares do not add up to 1. What you return must be each weight over the weights' own sum.",
    slip("total_padded", lambda weights, _: weights / (weights.sum() + 0.001)),
    "A small number is added to the total, so the shares fall short of 1. Use the total alone.",
    slip("running_total", lambda weights, _: weights / weights.cumsum()),
    "You divide each weight by the total so far. Add them all up first.",
)


def _unshifted(exponents: Numbers) -> Any:
    return np.exp(exponents) / np.exp(exponents).sum()


SOFTMAX_SHARES = kinds.Function(
    points=2,
    done_by=("simbook.training.shares",),
    examples=(
        (np.array([0.9, 0.8]), 0.1),
        (np.array([0.2, 0.7, -0.1]), 0.5),
        (np.array([0.4, 0.4]), 2.0),
        (np.array([0.1]), 0.05),
        (np.array([0.0, 0.6, -0.3]), 2.5),
    ),
    random=lambda r: (r.integers(-99, 100, r.integers(2, 8)) / 100, int(r.integers(1, 20)) / 20),
    edges={
        "a very low temperature": (
            *((s, 0.001) for s in arrays([0.94, 0.912], [-0.875, 0.875, 0.875], [-0.9, -0.8])),
            (np.array([0.899, 0.9]), 0.001),  # so close that the winner does not take all
            (np.array([-0.8, 0.9, -0.7, -0.9]), 0.001),  # too far above the mean to shift by that
        )
    },
    tolerance=1e-4,
    hints=(
        "Try two temperatures on the same scores. Does the result change, as it should?",
        "`np.exp(940)` is too large for a float. Subtracting one number from every score changes "
        "no share: which number leaves no exponent above 0?",
    ),
    why="Only the gaps between scores reach a softmax. That makes the shift safe, and it is also "
    "why the shares cannot tell a good list from a bad one.",
    model=lambda s, t: _SHARE_OUT(_POWER(slips.TEMPER(_SHIFT(s), _TEMPERATURE(t))), s),
    called={"temperature_ignored": "temperature_cancels"},
    mistakes=explained(
        slip(
            "exponents_clipped",
            lambda s, t: _unshifted(np.clip(s / t, -500, 500)),
            lambda s, t: _unshifted(np.minimum(s / t, 700)),
        ),
        "A cap on the exponents makes different scores equal. Shifting them all keeps their gaps.",
        slip(
            "exponential_overflows",
            lambda s, t: _unshifted(s / t),
            looks_like=lambda case, x, _: (
                case[1] < 0.01 and (raised(x, "OverflowError") or undefined(x) or not any(x))
            ),
        ),
        "At a temperature such as 0.001, an exponential is too large for a float, or all shrink to "
        "0. Each exponent should be a score minus the largest, all divided by the temperature.",
    ),
)

CONFIDENCE_BADGE = kinds.Written(
    points=2,
    hints=(
        "What would the badge say about an unrelated passage? About a false one?",
        "One objection is about the scale, and one would remain on a perfect scale.",
    ),
    rubric=(
        "Says that a score's level belongs to the model, so it is not a probability.",
        "Shows what follows: an unrelated passage would be “77% confident”.",
        "Gives the separate reason that alike is not the same as true or sufficient.",
        "Offers the order alone, or a figure that has been tested against labels.",
    ),
)
