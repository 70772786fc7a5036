"""Chapter 10: wrong answers as learners write them, and equivalent mutants."""

from itertools import pairwise
from operator import ge, gt

import numpy as np
import sympy as sp

tp, fp, fn = sp.symbols("tp fp fn", positive=True)
ONE_OVER_P, SUM = (tp + fp) / tp, (2 * tp + fp + fn) / tp


def hits_over(denominators):
    def answer(scores, relevant, threshold):
        kept = scores >= threshold
        return [(kept & relevant).sum() / max(n, 1) for n in denominators(kept, relevant)]

    return answer


def search(order=sorted, reaches=ge, raises=True):
    def answer(scores, relevant, target):
        for score in order(scores):
            if reaches(relevant[scores >= score].mean(), target):
                return score
        if raises:
            raise ValueError
        return ValueError()

    return answer


def most_precise(scores, relevant, target):
    precision, score = max((relevant[scores >= x].mean(), x) for x in scores)
    if precision < target:
        raise ValueError
    return score


def bisected(scores, relevant, target):
    cuts = np.unique(scores)
    place = np.searchsorted([relevant[scores >= x].mean() for x in cuts], target)
    if place == len(cuts):
        raise ValueError
    return cuts[place]


def shares(inside=lambda p, low, high: (low <= p) & (p < high), whole=lambda _, kept: kept.sum()):
    def answer(probabilities, relevant, edges):
        bins = [inside(probabilities, *ends) for ends in pairwise(edges)]
        return [relevant[kept].sum() / whole(relevant, kept) for kept in bins]

    return answer


ANSWERS = {
    "precision_recall_at": [
        (lambda s, r, cut: (r[s > cut].mean(), (s > cut)[r].mean()), "boundary_left_out"),
        (lambda s, r, cut: (r[s >= cut].mean(), (s >= cut)[r].mean()), "divides_by_zero"),
        (hits_over(lambda kept, r: (kept.sum(), len(r))), "divided_by_all_pairs"),
        (hits_over(lambda kept, r: (r.sum(), kept.sum())), "precision_and_recall_swapped"),
        (hits_over(lambda kept, r: (kept.sum(), (r | ~kept).sum())), "every_rejection_a_miss"),
        (hits_over(lambda kept, r: (kept.sum(), (r == kept).sum())), "true_negatives_as_misses"),
        (hits_over(lambda kept, r: (kept.sum() + r[kept].sum(), r.sum())), "hits_counted_twice"),
        (lambda s, r, cut: (s >= cut) @ r / np.array([sum(s >= cut), sum(r)]), "one_hit_at_most"),
    ],
    "threshold_for_precision": [
        (search(list), "scores_not_sorted"),
        (search(lambda scores: sorted(scores, reverse=True)), "highest_threshold"),
        (search(reaches=gt), "target_must_be_beaten"),
        (search(raises=False), "no_error_raised"),
        (search(lambda scores: sorted(scores)[:1]), "gave_up_after_one"),
        (search(reaches=lambda *_: True), "precision_falls_short"),
        (lambda scores, *_: max(scores), "highest_score_returned"),
        (most_precise, "best_precision"),
        (bisected, "scores_skipped"),
        (search(reaches=lambda precision, target: round(precision, 2) >= target), None),
    ],
    "observed_shares": [
        (shares(lambda p, _, high: p < high), "bins_pile_up"),
        (shares(lambda p, *_: p == p), "every_pair_in_every_bin"),
        (shares(whole=lambda relevant, _: relevant.sum()), "share_of_all_relevant"),
        (shares(whole=lambda _, kept: len(kept)), "share_of_all_pairs"),
        (shares(lambda p, low, high: (low < p) & (p < high)), "edge_in_the_wrong_bin"),
        (shares(lambda p, low, high: (low < p) & (p <= high)), "edge_in_the_wrong_bin"),
        (shares(lambda p, low, high: low <= p < high), "array_as_one_truth"),
        (lambda p, r, edges: [1.0 for _ in pairwise(edges)], "every_share_is_one"),
        (
            lambda p, r, edges: [
                r[np.digitize(p, edges) == n].mean() for n in range(len(edges) - 1)
            ],
            "bins_shifted",
        ),
    ],
    "threshold_by_hand": [
        ([sp.Rational(1, 2), sp.Rational(1, 2)], "boundary_left_out"),
        ([sp.Rational(3, 4), sp.Rational(3, 5)], "precision_and_recall_swapped"),
    ],
    "f1_steps": [
        ([ONE_OVER_P, SUM, 1 / SUM], "lost_the_two"),
        ([ONE_OVER_P, SUM / 2, 4 / SUM], "denominators_added"),
    ],
    "precision_at_base_rate": [
        (sp.Rational(80, 85), "base_rate_ignored"),
        (sp.Rational(8, 58), "rate_applied_to_all_pairs"),
    ],
    "score_for_probability": [
        (sp.Rational(49, 60), "probability_for_log_odds"),
        ((9 + sp.log(sp.Rational(4, 5))) / 12, "log_of_the_probability"),
        (9 + sp.log(4) / 12, "one_term_divided"),
    ],
}
WRONG = [(exercise, *pair) for exercise, pairs in ANSWERS.items() for pair in pairs]
EQUIVALENT = {}
