"""Chapter 14: wrong answers as learners write them, and mutants that keep the contract."""

import numpy as np
import sympy as sp

from solutions import unseen_queries


def auc_ties_lose(positives, negatives):
    return np.mean(positives[:, None] > negatives)


def auc_zipped(positives, negatives):
    wins = [
        1 if p > n else 0.5 if p == n else 0 for p, n in zip(positives, negatives, strict=False)
    ]
    return sum(wins) / len(wins)


def auc_over_sum(positives, negatives):
    if len(positives) == 0 or len(negatives) == 0:
        raise ValueError
    wins = sum((p > n) + 0.5 * (p == n) for p in positives for n in negatives)
    return wins / (len(positives) + len(negatives))


def auc_guard_and(positives, negatives):
    if len(positives) == 0 and len(negatives) == 0:
        raise ValueError
    return np.mean((positives[:, None] > negatives) + 0.5 * (positives[:, None] == negatives))


def auc_tie_twice(positives, negatives):
    return np.mean((positives[:, None] >= negatives) + 0.5 * (positives[:, None] == negatives))


def z(scores):
    return (scores - scores.mean(axis=1, keepdims=True)) / scores.std(axis=1, keepdims=True)


def z_whole(scores):
    return (scores - scores.mean()) / scores.std()


def z_no_keepdims(scores):
    return (scores - scores.mean(axis=1)) / scores.std(axis=1)


def z_exact_zero(scores):
    return np.array([(r - r.mean()) / r.std() if r.std() > 0 else 0 * r for r in scores])


def z_rounded_spread(scores):
    return np.array([(r - r.mean()) / r.std() if r.std().round(2) else 0 * r for r in scores])


def z_stops_at_a_flat_row(scores):
    result = np.zeros(scores.shape)
    for n, row in enumerate(scores):
        if row.min() == row.max():
            break
        result[n] = (row - row.mean()) / row.std()
    return result


def raw_votes(minilm, e5, bm25):
    return 2 * minilm + 4 * e5 + 4 * bm25


def returns_order(minilm, e5, bm25):
    return np.argsort(-(2 * z(minilm) + 4 * z(e5) + 4 * z(bm25)), axis=1)


def z_after_sum(minilm, e5, bm25):
    return z(minilm + e5 + bm25)


def fuses_argsort(minilm, e5, bm25):
    return sum(1 / (61 + np.argsort(-s, axis=1)) for s in (minilm, e5, bm25))


def by_query_id(train, test):
    return [q for q in test if q not in train]


def by_query_id_too(train, test):
    return [q for q in unseen_queries(train, test) if q not in train]


def ignores_grades(train, test):
    seen = {d for labels in train.values() for d in labels}
    return [q for q in test if not seen & set(test[q])]


def any_new(train, test):
    seen = {d for labels in train.values() for d in labels if labels[d] > 0}
    return [q for q in test if any(g > 0 and d not in seen for d, g in test[q].items())]


def last_train_only(train, test):
    seen = set()
    for labels in train.values():
        seen = {d for d in labels if labels[d] > 0}
    return [q for q in test if not any(g > 0 and d in seen for d, g in test[q].items())]


def grades_only_in_train(train, test):
    seen = {d for labels in train.values() for d in labels if labels[d] > 0}
    return [q for q in test if not seen & set(test[q])]


def z_by_the_ends(scores):
    return np.array([0 * r if r[0] == r[-1] else (r - r.mean()) / r.std() for r in scores])


def grades_multiplied(train, test):
    def shares(labels):
        return any(g * other.get(d, 0) > 0 for other in train.values() for d, g in labels.items())

    return [q for q in test if not shares(test[q])]


WRONG = [
    ("pairwise_auc", lambda a, b: np.sign(a[:, None] - b).mean(), "losses_subtracted"),
    ("standardise_rows", z_by_the_ends, "two_scores_decide"),
    ("unseen_queries", grades_multiplied, None),
    ("pairwise_auc", auc_ties_lose, "tie_as_loss"),
    ("pairwise_auc", auc_zipped, "paired_in_step"),
    ("pairwise_auc", auc_over_sum, "divided_by_the_scores"),
    ("pairwise_auc", auc_guard_and, "no_pairs_gives_nan"),
    ("pairwise_auc", auc_tie_twice, "tie_counted_twice"),
    ("pairwise_auc", lambda a, b: np.mean(a > b.max()), "must_beat_every_negative"),
    ("standardise_rows", z, "equal_scores_give_nan"),
    ("standardise_rows", z_whole, "whole_matrix"),
    ("standardise_rows", z_no_keepdims, "no_keepdims"),
    ("standardise_rows", z_exact_zero, "rounding_taken_for_spread"),
    ("standardise_rows", z_rounded_spread, "close_taken_for_equal"),
    ("standardise_rows", z_stops_at_a_flat_row, "leaves_the_loop_early"),
    ("field_pipeline", raw_votes, "raw_scores_added"),
    ("field_pipeline", returns_order, "positions_for_scores"),
    ("field_pipeline", z_after_sum, "raw_scores_added"),
    ("field_pipeline", fuses_argsort, "positions_for_ranks"),
    ("field_pipeline", lambda a, b, c: (a + b + c)[np.arange(300)], "fixed_number_of_rows"),
    ("unseen_queries", by_query_id, "compared_query_ids"),
    ("unseen_queries", by_query_id_too, "compared_query_ids"),
    ("unseen_queries", lambda train, test: list(test), "nothing_found_shared"),
    ("unseen_queries", ignores_grades, "grade_zero_counted"),
    ("unseen_queries", any_new, "one_new_document_is_enough"),
    ("unseen_queries", last_train_only, "last_train_query_only"),
    ("unseen_queries", grades_only_in_train, "grade_zero_counted"),
    ("auc_by_hand", sp.Rational(7, 12), "tie_as_loss"),
    ("auc_by_hand", sp.Rational(8, 12), "tie_as_win"),
    ("why_it_does_not_reproduce", "a", "query_length"),
    ("why_it_does_not_reproduce", "d", "rescaled_scores"),
]

BLEND = "{} standardise_rows(minilm) + {} standardise_rows(e5) + {} standardise_rows(bm25)"
EQUIVALENT = {
    "pairwise_auc": {
        "if positives.size <= 0 or negatives.size == 0:": "a size is never negative",
        "if positives.size == 0 or negatives.size <= 0:": "a size is never negative",
    },
    "standardise_rows": {
        "varies = np.ptp(scores, axis=1, keepdims=True) != 0": "a range is never negative",
    },
    "field_pipeline": {
        BLEND.format("0.2 *", "0.4 +", "0.4 *"): "another blend that reaches 0.73",
        BLEND.format("0.2 *", "0.4 *", "0.4 +"): "another blend that reaches 0.73",
        BLEND.format("0.2 *", "1.4 *", "0.4 *"): "another blend that reaches 0.73",
    },
}
