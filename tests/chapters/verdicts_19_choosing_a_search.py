import math

import numpy as np

from solutions.ch19_choosing_a_search import f, g, h, m, p
from tests.chapters.verdicts_16_training import unread


def needed(spread, whole=math.ceil):
    return lambda old, new, gain: whole((2.8 * spread(old, new) / gain) ** 2)


def as_given(rankings, depth, labels):
    pool = [document for ranking in rankings[:depth] for document in ranking]
    return sorted(document for document in pool if not labels.get(document))


BETTER = h * (p + g) + f * (1 - p - g)

WRONG = [
    ("queries_by_hand", [17, 34], "not_squared"),
    ("queries_by_hand", [283, 566], "half_the_gain_twice_the_queries"),
    ("queries_by_hand", [283, 1132], "rounded_too_soon"),
    ("queries_needed", needed(lambda a, b: np.std(b - a)), "divided_by_n"),
    ("queries_needed", needed(lambda a, b: np.std(b, ddof=1)), "not_paired"),
    ("queries_needed", needed(lambda a, b: np.std(b - a, ddof=1), int), "not_rounded_up"),
    ("share_as_lucky", lambda d, s: np.mean(s @ d >= d.sum()), "one_side_only"),
    ("share_as_lucky", lambda d, s: np.mean(abs(s @ d) > abs(d.sum())), "ties_left_out"),
    ("share_as_lucky", lambda d, s: np.sum(abs(s @ d) >= abs(d.sum())), "count_not_share"),
    (
        "share_as_lucky",
        unread(lambda d, s: np.mean(abs(s @ d) >= abs(d.sum())) * (d.sum() != 0)),
        None,
    ),
    (
        "still_to_judge",
        lambda r, k, got: sorted({x[n] for x in r for n in range(k)} - {*got}),
        "past_the_end",
    ),
    (
        "labeller_rates",
        unread(lambda a, b: ((a & b > 0)[a > 0].mean(), (b[a == 0] > 0).mean())),
        "grades_met_bit_by_bit",
    ),
    (
        "labeller_rates",
        unread(lambda a, b: ((b > 1)[a > 1].mean(), (b > 1)[a < 2].mean())),
        "lowest_grade_left_out",
    ),
    ("still_to_judge", as_given, "cut_the_systems"),
    (
        "still_to_judge",
        lambda r, k, labels: sorted({d for x in r for d in x[:k] if not labels.get(d)}),
        "zero_taken_for_unjudged",
    ),
    (
        "still_to_judge",
        lambda r, k, labels: sorted(d for x in r for d in x[:k] if d not in labels),
        "judged_twice",
    ),
    (
        "still_to_judge",
        lambda r, k, got: {d for x in r for d in x[:k]} - {*got},
        "set_has_no_order",
    ),
    ("noisy_labels_steps", [BETTER, h * g, m], "lost_false_alarms_forgotten"),
    ("noisy_labels_steps", [BETTER, g * h - g * f, m / (h - f)], "floor_not_removed"),
    (
        "labeller_rates",
        lambda a, b: (np.mean(b[a > 0] > 0), np.mean(b[a > 0] == 0)),
        "misses_for_false_alarms",
    ),
    (
        "labeller_rates",
        lambda a, b: (np.mean(b[a > 0] > 0), np.mean((a == 0) & (b > 0))),
        "false_alarms_among_all_pairs",
    ),
    ("labeller_rates", lambda a, b: [b[a > 0].mean(), b[a < 1].mean()], "grades_not_booleans"),
    (
        "labeller_rates",
        lambda a, b: ((a == b)[a > 0].mean(), (b[a == 0] > 0).mean()),
        "equal_grades_demanded",
    ),
    (
        "labeller_rates",
        unread(lambda a, b: (np.isin(b, (1, 2))[a > 0].mean(), (b[a == 0] > 0).mean())),
        None,
    ),
    (
        "labeller_rates",
        lambda a, b: ((b > 0)[a > 0].mean(), (b > 0)[a == 0].sum() / (a > 0).sum()),
        "wrong_whole",
    ),
    ("queries_by_hand", [289, 1156], "rounded_too_soon"),
    ("queries_by_hand", [282, 1129], "rounded_down"),
    ("labeller_flips_the_winner", [[0.9, 0], [0.8, 0.4]], "not_overtaken"),
]

NEVER_NEGATIVE = "the statement says that grades are 0 or more"
EQUIVALENT = {
    "labeller_rates": {
        "relevant, accepted = np.asarray(yours) != 0, np.asarray(models) > 0": NEVER_NEGATIVE,
        "relevant, accepted = np.asarray(yours) > 0, np.asarray(models) != 0": NEVER_NEGATIVE,
    }
}
