"""Chapter 19: choose a search for your own documents."""

from types import SimpleNamespace
from typing import Any

import numpy as np
import sympy as sp

from autograder.exercises import slips
from autograder.exercises.cases import arrays
from autograder.judge import kinds
from autograder.judge.compare import Numbers
from autograder.judge.kinds import Fork, Rng, Step, explained, known, slip
from autograder.judge.kinds.symbolic import free
from solutions.ch19_choosing_a_search import f, g, h, m, p


def _counts(spread: float, gain: float, whole: Any = sp.ceiling) -> list[Any]:
    root = sp.Rational("2.8") * sp.Rational(str(spread)) / sp.Rational(str(gain))
    return [whole(root**2), whole((2 * root) ** 2)]


_TWICE = "Twice the queries does not halve the standard error: it divides it by √2."
_HALVED = Fork(lambda _, n: n, slip("half_the_gain_twice_the_queries", lambda n, _: 2 * n), _TWICE)

QUERIES_BY_HAND = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=(0.3, 0.05),
        draw=lambda rng: (int(rng.integers(15, 41)) / 100, int(rng.integers(2, 9)) / 100),
        question="Two systems' differences have a standard deviation of {0} from query to query. "
        "Give a list of two whole numbers: the queries needed to detect a gain of {1} with a "
        "power of 80%, and the queries needed for half that gain. Use 2.8, and round up last.",
        solve=_counts,
        apart=("not_squared", "no_room_for_bad_luck"),
    ),
    hints=(
        "The gain must be 2.8 standard errors, and a standard error is σ/√N. Solve for N.",
        "Work out 2.8σ/δ, square it, and only then round up. Do the same for half of δ.",
    ),
    why="The gain is squared in the denominator, so each halving of it costs four times the "
    "queries.",
    model=lambda sd, gain: [n := _queries(sd, gain), _HALVED(n, _queries(sd, gain / 2))],
    mistakes=explained(
        slip("half_the_gain_twice_the_queries", lambda *x: [k * _counts(*x)[0] for k in (1, 2)]),
        _TWICE,
        slip(
            "rounded_down",
            lambda spread, gain: _counts(spread, gain, sp.floor),
            lambda spread, gain: _counts(spread, gain, lambda n: sp.floor(n + sp.S.Half)),
        ),
        "The formula gives the least that will do, so round each number up, however near it is.",
        slip("rounded_too_soon", lambda *numbers: [k * _counts(*numbers)[0] for k in (1, 4)]),
        "You multiplied the first after rounding. Round each number last.",
    ),
)


def _pilot(rng: Rng) -> tuple[Numbers, Numbers, float]:
    while True:
        old, new = rng.integers(0, 11, (2, rng.integers(4, 9))) / 10
        gain = int(rng.choice([23, 31, 43, 59, 83])) / 1000  # primes seldom give a whole number
        # Beside a whole number, rounding error would decide which way it goes.
        if 0.05 < (2.8 * (new - old).std(ddof=1) / gain) ** 2 % 1 < 0.95:
            return old, new, gain


_DDOF = Fork(
    1,
    slip("divided_by_n", 0),
    "Your spread divides by the number of values, not one less, as `np.std` does without `ddof=1`.",
)
_DEVIATION = Fork(
    lambda values: np.std(values, ddof=_DDOF()),
    slip("variance_for_deviation", lambda values: np.var(values, ddof=_DDOF())),
    "You use the variance where the formula has its root, the standard deviation.",
    slip("standard_error_for_deviation", lambda x: np.std(x, ddof=_DDOF()) / np.sqrt(len(x))),
    "You use the standard error of the pilot's mean. The formula takes the spread of single "
    "queries, and finds the N to divide it by.",
)
_SPREAD = Fork(
    lambda old, new: _DEVIATION(new - old),
    slip(
        "not_paired",
        lambda old, new: np.hypot(_DEVIATION(old), _DEVIATION(new)),
        lambda old, new: np.hypot(_DEVIATION(old), _DEVIATION(new)) / np.sqrt(2),
        lambda old, new: _DEVIATION(new),
        lambda old, new: _DEVIATION(old),
        lambda old, new: _DEVIATION(np.append(old, new)),
        lambda old, new: _DEVIATION(new) - _DEVIATION(old),
        lambda old, new: abs(_DEVIATION(new) - _DEVIATION(old)),
    ),
    "You take the spread of the systems' own values. Subtract query by query first, so that each "
    "query's difficulty cancels.",
    slip("lost_the_sign", lambda old, new: _DEVIATION(abs(new - old))),
    "You take the size of each difference, so a win and a loss look alike. Keep the signs.",
)
_STANDARD_ERRORS = Fork(
    2.8,
    slip("no_room_for_bad_luck", 1.96),
    "A true gain of just 1.96 standard errors is detected only half the time. A power of 80% needs "
    "0.84 more, which makes 2.8.",
)
_SQUARE = Fork(
    lambda z, spread, gain: (z * spread / gain) ** 2,
    slip("not_squared", lambda z, spread, gain: z * spread / gain),
    "The fraction is not squared. It is only √N, since the standard error falls with the root.",
    slip(
        "partly_squared",
        lambda z, spread, gain: z * (spread / gain) ** 2,
        lambda z, spread, gain: z * spread / gain**2,
        lambda z, spread, gain: z * spread**2 / gain,
        lambda z, spread, gain: (z * spread) ** 2 / gain,
    ),
    "Only part of the fraction is squared. Square all of it: the 2.8, the spread and the gain.",
    slip("rounded_too_soon", lambda z, spread, gain: np.ceil(round(z * spread / gain, 9)) ** 2),
    "You round up before you square, which asks for too many queries. Round last.",
)
_GAIN = Fork(
    lambda gain, differences: gain,
    slip("pilot_gain_used", lambda gain, differences: differences.mean()),
    "You divide by the pilot's own mean difference. The gain to detect is the one that is given.",
)
_WHOLE = Fork(
    np.ceil,
    slip("not_rounded_up", np.floor, np.round, np.asarray),
    "Queries come whole, and the formula gives the least that will do: round up.",
)


def _queries(spread: float, gain: float) -> Any:
    return _WHOLE(np.round(_SQUARE(_STANDARD_ERRORS(), spread, gain), 9))


def _needed(old: Numbers, new: Numbers, gain: float) -> Any:
    spread = known("the standard deviation of the differences", _SPREAD(old, new))
    return _queries(spread, _GAIN(gain, new - old))


QUERIES_NEEDED = kinds.Function(
    points=2,
    examples=(
        (*arrays([0.5, 0.5, 0.5], [0.3, 0.6, 0.9]), 0.11),
        (*arrays([0.1, 0.9, 0.4, 0.7], [0.2, 0.8, 0.6, 0.7]), 0.06),
        (*arrays([1, 0, 0.5, 1, 0.2], [0, 1, 0.5, 0.6, 0.9]), 0.03),
        (*arrays([0.9, 0.5], [0.7, 0.4]), 0.31),
    ),
    random=_pilot,
    hints=(
        "Subtract the two arrays first. The formula's σ is the spread of those differences.",
        "`differences.std(ddof=1)` is σ, and `math.ceil` or `np.ceil` rounds up.",
    ),
    why="The pilot supplies only the spread. The gain is your own choice: the smallest that would "
    "change what you build.",
    model=_needed,
)


def _flips(rng: Rng) -> tuple[Numbers, Numbers]:
    count, flips = int(rng.integers(3, 7)), int(rng.integers(7, 12))
    return rng.integers(-4, 9, count) / 8, rng.choice([-1.0, 1.0], (flips, count))


_TOTALS = Fork(
    lambda d, signs: (signs @ d, d.sum()),
    slip("wrong_axis", lambda d, signs: ((signs * d).sum(axis=0), d.sum())),
    "You add down the columns. Each row of signs is one trial, and needs its own total.",
    slip(
        "means_against_a_total",
        lambda d, signs: (signs @ d, d.sum() * len(d)),
        lambda d, signs: (signs @ d * len(d), d.sum()),
    ),
    "You set a mean beside a total. Use the same kind for the flipped and the real.",
    slip(
        "lost_the_sign",
        lambda d, s: (s @ d, abs(d).sum()),
        lambda d, s: (s @ abs(d), d.sum()),
        lambda d, s: (abs(s) @ abs(d), d.sum()),
    ),
    "Differences lose their signs before they are added. Only a total's sign should be dropped.",
)
_SIZES = Fork(
    lambda totals, real: (abs(totals), abs(real)),
    slip("one_side_only", lambda x, y: (x, y), lambda x, y: (x, abs(y))),
    "Luck could have favoured either system. Compare distances from 0, which have no sign.",
    slip("real_total_keeps_its_sign", lambda x, y: (abs(x), y)),
    "The real total keeps its sign, so every flip beats a negative one. Use its distance from 0.",
)
_AS_FAR = Fork(
    np.greater_equal,
    slip("ties_left_out", np.greater),
    "A total exactly as far from 0 counts. The row that flips nothing is one such, so the share "
    "over all flips can never be 0.",
    slip("comparison_backwards", np.less, np.less_equal),
    "You count the totals that are nearer to 0. Count those at least as far.",
)
_OUT_OF = Fork(
    lambda count, rows, columns: (count, rows),
    slip("divided_by_the_wrong_count", lambda k, _, n: (k, n), lambda k, _, n: (k, 2**n)),
    "What you divide by depends on the number of queries. A share of the rows is out of the rows.",
    slip("one_added_to_both", lambda count, rows, columns: (count + 1, rows + 1)),
    "You add 1 to the count and to the number of rows, as some tests do. Give the plain share.",
)
_SHARE = slips.share_of("the number of rows")


def _as_lucky(differences: Numbers, signs: Numbers) -> Any:
    totals, real = _TOTALS(differences, signs)
    as_far = _AS_FAR(*_SIZES(known("the flipped totals", totals), real))
    return _SHARE(*_OUT_OF(as_far.sum(), len(totals), len(differences)))


_ALL_FLIPS = [[a, b, c] for a in (1, -1) for b in (1, -1) for c in (1, -1)]

SHARE_AS_LUCKY = kinds.Function(
    points=2,
    examples=(
        arrays([0.5, 0.25], [[1, 1], [1, -1], [-1, 1], [-1, -1]]),
        arrays([0.5, 0.25, -0.125], _ALL_FLIPS),
        arrays([-0.5, -0.25, -1], _ALL_FLIPS),
        arrays([0.5, -0.25, 0], _ALL_FLIPS[:5]),
        arrays([1, -0.25, 0.25], _ALL_FLIPS[:2]),
        arrays([0.5, -0.5], [[1, 1], [1, -1], [-1, -1]]),
        arrays([0.5, 0.25], [[1, -1], [1, -1], [-1, -1]]),
        arrays([0.5, 0.25], [[-1, 1]]),
        arrays([0], [[1], [-1]]),
    ),
    random=_flips,
    hints=(
        "One row's total is its dot product with the differences. What gives every row's at once?",
        "Compare `np.abs` of those totals with `abs` of the real total. The mean of an array of "
        "booleans is the share that are true.",
    ),
    why="If neither system is better, each difference was as likely to have the other sign. The "
    "share says how often luck alone would do as much as you saw.",
    model=_as_lucky,
    mistakes=explained(
        slip("one_side_doubled", lambda d, signs: min(1, 2 * np.mean(signs @ d >= abs(d.sum())))),
        "You double one side's share. These rows need not be balanced, so count both sides.",
    ),
)


def _pool_case(rng: Rng) -> tuple[list[list[str]], int, dict[str, int]]:
    def some(count: int) -> list[str]:
        return [str(name) for name in rng.permutation(list("abcdefghij"))[:count]]

    labels = {name: int(rng.integers(3)) for name in some(3)}
    return [some(6) for _ in range(rng.integers(2, 5))], int(rng.integers(1, 5)), labels


_CUT = slips.cut_off(
    "depth",
    "depth_off_by_one",
    slip("depth_ignored", lambda ranking, _: ranking),
    "Results below `depth` reach your pool too. Only each list's first `depth` belong.",
    slip("past_the_end", lambda ranking, depth: [ranking[n] for n in range(depth)]),
    "A ranking may be shorter than `depth`, or empty, and you reach past its end. A slice cannot.",
)
_FIRST = Fork(
    lambda rankings, depth, _: [_CUT(ranking, depth) for ranking in rankings],
    slip("cut_the_systems", lambda r, k, _: r[:k], lambda r, k, _: [x[:k] for x in r[:k]]),
    "Only the first `depth` systems count, as with `rankings[:depth]`. The cut is for each list.",
    slip("labelled_dropped_first", lambda r, k, y: [[x for x in s if x not in y][:k] for s in r]),
    "You drop the labelled documents before you cut, so later ones move up into the pool.",
    slip("cut_the_pool", lambda rankings, depth, _: [[x for r in rankings for x in r][:depth]]),
    "You stop at `depth` documents in all, so later systems get no say. Cut each system's list.",
    slip("one_system_only", lambda r, k, _: [r[0][:k]], lambda r, k, _: [r[-1][:k]]),
    "Only one system's ranking is in your pool. Add each one's to it.",
)
_UNLABELLED = Fork(
    lambda name, labels: name not in labels,
    slip("zero_taken_for_unjudged", lambda name, labels: not labels.get(name)),
    "A grade of 0 is taken for no label, as it is by `not`. Any id in `labels` has been judged.",
    slip("labelled_kept", True),
    "You keep documents that already have a label.",
    slip("kept_the_labelled", lambda name, labels: name in labels),
    "You keep the documents that have a label. Keep the others.",
)
_ONCE = Fork(
    lambda names: list(dict.fromkeys(names)),
    slip("judged_twice", list),
    "A document that several systems return is listed several times.",
    slip("shared_documents_dropped", lambda names: [x for x in names if names.count(x) == 1]),
    "A document that several systems return is left out altogether. List it once.",
)
_ORDER = Fork(
    sorted,
    slip("order_gives_away_the_system", list),
    "Your list keeps the systems' order, which could sway a judge. It must come back sorted.",
)


def _to_judge(rankings: list[list[str]], depth: int, labels: dict[str, int]) -> Any:
    names = [name for ranking in _FIRST(rankings, depth, labels) for name in ranking]
    return _ORDER(_ONCE([name for name in names if _UNLABELLED(name, labels)]))


STILL_TO_JUDGE = kinds.Function(
    points=2,
    examples=(
        ([["c", "a", "e"], ["b", "c", "d"]], 2, {}),
        ([["c", "a", "e", "f"], ["b", "c", "d", "g"], ["h", "a", "b", "c"]], 2, {"a": 0, "b": 2}),
        ([["a", "b"], ["b", "a"]], 1, {"a": 1, "b": 0}),
        ([["c"], [], ["d", "b"]], 3, {"z": 1}),
        ([["b", "a", "c"]], 2, {"c": 1}),
    ),
    random=_pool_case,
    hints=(
        "There are three bugs. Try two systems that share a first result, with a depth of 1.",
        "What does `rankings[:depth]` cut? What is `not labels.get(document)` for a grade of 0?",
        "A set holds each document once, and `sorted` turns it into a list.",
    ),
    why="Every system gets the same depth, nothing is judged twice, and the order says nothing "
    "about who found what.",
    model=_to_judge,
    mistakes=explained(
        slip(
            "not_sorted",
            lambda *case: _to_judge(*case)[1:] + _to_judge(*case)[:1],
            looks_like=lambda _, ids, wanted: isinstance(ids, list) and sorted(ids) == wanted,
        ),
        "The ids come back out of alphabetical order, as a set may leave them.",
    ),
)


NOISY_LABELS_STEPS = kinds.Derivation(
    points=3,
    where=free("", positive="p g h f m"),
    steps=(
        Step("give the better system's measured precision", "p g h f"),
        Step("give the measured gain, multiplied out until `p` cancels", "g h f"),
        Step("give the true precision in terms of `m`, `h` and `f`", "m h f"),
    ),
    hints=(
        "A share p + g of its results is relevant, and accepted at the rate h. All the rest are "
        "accepted at the rate f.",
        "Subtract the same expression with g = 0, and multiply out: every term with p cancels.",
        "For the last, start from m = f + (h − f)p, and get p alone on one side.",
    ),
    why="Even-handed errors multiply every gain by h − f. They keep its sign as long as h is above "
    "f, and you can undo them if you know both rates.",
    mistakes=explained(
        slip("no_false_alarms", {1: h * (p + g)}),
        "The labeller also accepts some of the results that are not relevant.",
        slip("false_alarms_on_everything", {1: h * (p + g) + f}),
        "A false alarm can happen only to a result that is not relevant.",
        slip("irrelevant_share_unchanged", {1: h * (p + g) + f * (1 - p)}),
        "The better system has fewer irrelevant results too: 1 − (p + g) of them.",
        slip("gain_not_labelled", {1: f + (h - f) * p + g}),
        "You add g as it is. The extra relevant results pass through the labeller too.",
        slip("gain_sign_in_the_bracket", {1: h * (p + g) + f * (1 - p + g)}),
        "The minus applies to both terms: 1 − (p + g) is 1 − p − g.",
        slip("lost_false_alarms_forgotten", {2: g * h}),
        "Each extra relevant result replaces an irrelevant one, which was sometimes accepted.",
        slip("subtracted_backwards", {2: g * (f - h)}),
        "That is the worse system less the better one.",
        slip("floor_not_removed", {3: m / (h - f)}),
        "A system with no relevant results still measures f. Take that off before you divide.",
        slip("divided_by_the_hit_rate", {3: (m - f) / h}),
        "p is multiplied by h − f, not by h alone.",
    ),
)


def _two_labellers(rng: Rng) -> tuple[Numbers, Numbers]:
    yours, models = rng.choice([0, 0, 1, 2], (2, int(rng.integers(7, 14))))
    yours[:2], models[:2] = (0, 1), rng.permutation(2)
    return yours, models


_ABOVE_ZERO = "A grade above 1 is not counted as relevant. In both arrays, any grade above 0 is."
_ONE_TOO = "A grade of 1 is not counted as relevant. In both arrays, any grade above 0 is."
_RELEVANT_OR_NOT = Fork(
    lambda y: (y > 0, y == 0),
    slip("one_grade_only", lambda y: (y == 1, y == 0), lambda y: (y == 1, y != 1)),
    _ABOVE_ZERO,
    slip("lowest_grade_left_out", lambda y: (y > 1, y < 2), lambda y: (y > 1, y == 0)),
    _ONE_TOO,
)
_ACCEPTED = Fork(
    lambda models, yours: models > 0,
    slip("one_grade_only", lambda models, _: models == 1),
    _ABOVE_ZERO,
    slip("lowest_grade_left_out", lambda models, _: models > 1),
    _ONE_TOO,
    slip("grades_not_booleans", lambda models, _: models),
    "You add up the model's grades, so a 2 counts twice. Turn them into booleans with `> 0` first.",
    slip("equal_grades_demanded", lambda models, y: np.where(y > 0, models == y, models > 0)),
    "You count a hit only where the two grades are equal. It needs only that both are above 0.",
    slip("grades_met_bit_by_bit", lambda models, y: np.where(y > 0, models & y, models) > 0),
    "You count no hit where a 1 meets a 2, as with `&` on the grades. Make them booleans first.",
)
_A_COUNT = "A count comes back whole, as if divided by 1. It must be a share of its pairs."
_HITS = Fork(
    lambda n: n.hits / n.relevant,
    slip("precision_for_hit_rate", lambda n: n.hits / n.accepted),
    "You divide the hits by what the model accepted. Divide by what is truly relevant.",
    slip("hits_among_all_pairs", lambda n: n.hits / n.pairs),
    "You divide the hits by all the pairs. Divide by the relevant ones.",
    slip("agreement_for_hit_rate", lambda n: (n.hits + n.others - n.alarms) / n.pairs),
    "Your hit rate is the share of all pairs on which the two agree. Look at the relevant alone.",
    slip("count_not_share", lambda n: n.hits),
    _A_COUNT,
)
_FALSE_ALARMS = Fork(
    lambda n: (n.alarms, n.others),
    slip(
        "misses_for_false_alarms", lambda n: (n.misses, n.relevant), lambda n: (n.misses, n.others)
    ),
    "Your false-alarm rate counts misses. A false alarm is an irrelevant pair that is accepted.",
    slip("rejections_for_false_alarms", lambda n: (n.others - n.alarms, n.others)),
    "You count the irrelevant pairs that are rightly turned down. The false alarms are the others.",
)
_ALARM_RATE = Fork(
    lambda count, whole, n: count / whole,
    slip("false_alarms_among_the_accepted", lambda count, _, n: count / n.accepted),
    "Your false-alarm rate is out of what the model accepted. Divide by the irrelevant pairs.",
    slip("false_alarms_among_all_pairs", lambda count, _, n: count / n.pairs),
    "Your false-alarm rate is out of all the pairs. Divide by the irrelevant ones.",
    slip("wrong_whole", lambda k, _, n: k / n.relevant, lambda k, _, n: k / (n.pairs - n.accepted)),
    "Your false-alarm rate is out of the wrong pairs. Divide by those that you graded 0.",
    slip("count_not_share", lambda count, *_: count),
    _A_COUNT,
)
_TRUTH = Fork(
    lambda yours, models: (yours, models),
    slip("model_taken_for_the_truth", lambda yours, models: (models, yours)),
    "You measure your grades against the model's. Yours are the truth here.",
)
_IN_ORDER = Fork(1, slip("rates_swapped", -1), "The two are swapped: the hit rate comes first.")
_SCALE = Fork(1, slip("percentage", 100), "You give percentages. A rate runs from 0 to 1.")


def _rates(yours: Numbers, models: Numbers) -> Any:
    yours, models = _TRUTH(yours, models)
    (relevant, irrelevant), accepted = _RELEVANT_OR_NOT(yours), _ACCEPTED(models, yours)
    n = SimpleNamespace(hits=accepted[relevant].sum(), alarms=accepted[irrelevant].sum())
    n.relevant, n.others = relevant.sum(), irrelevant.sum()
    n.accepted, n.pairs, n.misses = accepted.sum(), len(yours), n.relevant - n.hits
    return (_SCALE() * _HITS(n), _SCALE() * _ALARM_RATE(*_FALSE_ALARMS(n), n))[:: _IN_ORDER()]


LABELLER_RATES = kinds.Function(
    points=2,
    examples=(
        (np.array([1, 1, 0, 0, 0, 0]), np.array([1, 0, 1, 1, 1, 0])),
        (np.array([2, 1, 2, 3, 0, 0, 0]), np.array([1, 2, 0, 3, 2, 0, 0])),
        (np.array([1, 0, 0, 0, 2]), np.array([0, 0, 0, 0, 0])),
        (np.array([1, 0, 0]), np.array([3, 3, 1])),
        (np.array([2, 0, 0]), np.array([2, 0, 0])),
        (np.array([0, 3]), np.array([1, 0])),
    ),
    random=_two_labellers,
    hints=(
        "Turn both arrays into booleans first: relevant by your grades, accepted by the model's.",
        "`accepted[relevant]` picks out the model's verdicts on the relevant pairs, and "
        "`~relevant` marks the others. Each rate is a mean.",
    ),
    why="Each rate is a share of one true kind, so a labeller cannot look good just because most "
    "pairs are irrelevant.",
    model=_rates,
)

_ROUNDING = 1e-9


def _errors(rows: Numbers) -> Numbers:
    return np.array((1 - rows[:, 0]) * rows[:, 1])


LABELLER_FLIPS_THE_WINNER = kinds.Construct(
    points=2,
    shape=(2, 2),
    expects="two rows, for A and B, each a true precision and a false-alarm rate",
    measure=lambda rows: {
        "measured precision of A, B": (rows[:, 0] + _errors(rows)).round(4),
        "share of results mislabelled": _errors(rows).round(4),
    },
    hints=(
        "With h = 1, a system measures p + (1 − p)f, and (1 − p)f of its results are mislabelled.",
        "Give A no false alarms and the smallest lead allowed. How many must B then have?",
    ),
    why="A labeller that is right on most pairs can still choose the winner, because the gaps "
    "between good systems are smaller than its errors.",
    mistakes=explained(
        slip("not_shares", [[60, 0], [50, 28]], looks_like=lambda x: x.min() < 0 or x.max() > 1),
        "Each number is a share, from 0 to 1.",
        slip(
            "lead_too_small",
            [[0.55, 0], [0.5, 0.2]],
            looks_like=lambda rows: rows[0, 0] - rows[1, 0] < 0.1 - _ROUNDING,
        ),
        "A's true precision, which opens the first row, must be at least 0.1 above B's.",
        slip(
            "wrong_too_often",
            [[0.6, 0], [0.5, 0.5]],
            looks_like=lambda rows: _errors(rows).max() > 0.15 + _ROUNDING,
        ),
        "The labeller is wrong on more than 15% of one system's results. That share is (1 − p)f.",
        slip(
            "not_overtaken",
            [[0.6, 0.1], [0.5, 0.15]],
            looks_like=lambda rows: np.diff(rows[:, 0] + _errors(rows))[0] <= _ROUNDING,
        ),
        "B does not measure higher than A. Its false alarms must exceed A's by more than A's true "
        "lead, and they fall only on its irrelevant results.",
    ),
)

WHAT_THE_PAGE_SUPPORTS = kinds.Choice(
    points=1,
    hints=(
        "Mark two places on the interval's line: 0, and the gain that you said would matter.",
        "An interval rules out what lies outside it, and nothing that lies inside.",
    ),
    why="The interval holds both no gain and a gain worth having, so the data cannot yet decide. "
    "A third of its width needs about nine times the queries.",
    mistakes=explained(
        slip("mean_taken_for_the_truth", "a"),
        "The mean passes your bar, but the interval also holds 0 and small losses. And the best of "
        "several tries tends to be a lucky one.",
        slip("cannot_tell_taken_for_equal", "b"),
        "An interval that holds 0 does not show equality. This one also holds gains three times "
        "the size that you care about.",
        slip("hid_the_other_tries", "d"),
        "The narrower interval would be fair only for a pair chosen before you looked. Hiding the "
        "other tries does not remove the luck that picked this one.",
        slip("copies_are_not_evidence", "e"),
        "Rewordings share their luck with the original. Counted as new queries, they narrow the "
        "interval without adding much evidence.",
    ),
)

SEARCH_DECISION = kinds.Written(
    points=3,
    hints=(
        "Go down the table in “A decision on one page”, and write a sentence for each row.",
        "Give each difference with its interval, and say where the queries and labels came from.",
    ),
    rubric=(
        "Names one search, and what it costs.",
        "Says how many queries there were, and who made them and the labels.",
        "Gives a paired difference with its interval, against a bar set beforehand.",
        "Sets a rule for not answering, and says how many good queries it turns away.",
        "Names the commonest failure.",
        "Says what would reopen the choice.",
    ),
)
