"""Chapter 11: wrong answers as learners write them, and mutants that keep the contract."""

from itertools import takewhile

import numpy as np
import sympy as sp

f, K = sp.symbols("f K", positive=True)


def down(scores):
    return np.argsort(-np.asarray(scores), kind="stable")


def rerank_by_threshold(first, second, m):
    top = np.flatnonzero(first >= np.sort(first)[-m])
    return top[down(second[top])]


def fuse(vote, start=1, add=True):
    def answer(rankings, c):
        scores = {}
        for ranking in rankings:
            for rank, document in enumerate(ranking, start):
                scores[document] = (scores.get(document, 0) if add else 0) + vote(c, rank)
        return scores

    return answer


def fuse_with_a_last_place(rankings, c):
    return {
        d: sum(1 / (c + (r.index(d) if d in r else len(r)) + 1) for r in rankings)
        for d in set().union(*rankings)
    }


def fuse_without_a_start(rankings, c):
    scores = {}
    for ranking in rankings:
        for rank, document in enumerate(ranking, 1):
            scores[document] += 1 / (c + rank)
    return scores


def mmr(penalty, stop=min, again=False):
    def answer(scores, similarity, k, weight):
        picks = [int(np.argmax(scores))]
        while len(picks) < stop(k, len(scores)):
            rest = [i for i in range(len(scores)) if again or i not in picks]
            picks.append(
                max(
                    rest,
                    key=lambda i: (
                        weight * scores[i]
                        - (1 - weight) * penalty([similarity[i][j] for j in picks])
                    ),
                )
            )
        return picks

    return answer


def fuse_until_an_empty_ranking(rankings, c):
    return fuse(lambda c, r: 1 / (c + r))(takewhile(len, rankings), c)


def by_size(first, second, m):
    top = down(abs(first))[:m]
    return top[down(second[top])]


def mmr_with_a_default(scores, similarity, k, weight):
    return mmr(max)(scores, similarity, k, weight or 0.5)


def mmr_with_a_shortcut(scores, similarity, k, weight):
    if k == len(scores):
        return down(scores)
    return mmr(max)(scores, similarity, k, weight)


def rerank_with_a_shortcut(first, second, m):
    if m > len(first):
        return down(second)
    top = down(first)[:m]
    return top[down(second[top])]


def fuse_with_a_whole_constant(rankings, c):
    scores = {}
    for ranking in rankings:
        for rank, document in enumerate(ranking, 1):
            scores[document] = scores.get(document, 0) + 1 / (int(c) + rank)
    return scores


WRONG = [
    ("retrieve_then_rerank", rerank_with_a_shortcut, "ties_reordered"),
    ("fuse_rankings", fuse_with_a_whole_constant, "cut_to_integers"),
    ("retrieve_then_rerank", by_size, "lost_the_sign"),
    ("fuse_rankings", fuse_until_an_empty_ranking, None),
    ("mmr_select", mmr_with_a_default, "needless_test"),
    ("mmr_select", mmr_with_a_shortcut, "guard_misfires"),
    ("retrieve_then_rerank", lambda a, b, m: down(b[down(a)[:m]]), "places_not_documents"),
    (
        "retrieve_then_rerank",
        lambda a, b, m: (t := np.argsort(a)[::-1][:m])[np.argsort(b[t])[::-1]],
        "ties_reordered",
    ),
    (
        "retrieve_then_rerank",
        lambda a, b, m: (t := np.argsort(a)[:m])[np.argsort(b[t])],
        "both_ascending",
    ),
    (
        "retrieve_then_rerank",
        lambda a, b, m: sorted(down(a)[:m], key=lambda i: (-b[i], i)),
        "second_tie_by_index",
    ),
    ("retrieve_then_rerank", rerank_by_threshold, "cut_at_a_score"),
    ("fuse_rankings", fuse(lambda c, r: 1 / (c + r), start=0), "ranks_from_zero"),
    ("fuse_rankings", fuse(lambda c, r: 1 / (c + r), add=False), "last_vote_overwrites"),
    ("fuse_rankings", fuse(lambda c, r: 1 / (c + r + 1)), "ranks_from_two"),
    ("fuse_rankings", fuse_with_a_last_place, "absent_document_gets_a_vote"),
    ("fuse_rankings", fuse_without_a_start, "no_score_to_add_to"),
    ("mmr_select", mmr(lambda s: s[-1]), "not_the_nearest_pick"),
    ("mmr_select", mmr(lambda s: max(0, *s)), "penalty_floored_at_zero"),
    ("mmr_select", mmr(max, stop=lambda k, n: k), "k_past_the_end"),
    ("mmr_select", mmr(sum, stop=lambda k, n: k), "not_the_nearest_pick"),
    ("mmr_select", mmr(max, again=True), "picked_twice"),
    ("shortlist_for_budget", 29, "first_stage_is_free"),
    ("ceiling_by_hand", [2 / 5, 2 / 20], "last_place_left_out"),
    ("fusion_by_hand", [sp.Rational(2, 15), sp.Rational(2, 10)], "vote_of_the_mean_rank"),
    ("shortlist_for_budget", 26, "rounded_up"),
    ("shortlist_for_budget", 180 / 7, "part_of_a_document"),
    ("ceiling_by_hand", [2 / 5, 2 / 10], "last_place_left_out"),
    ("ceiling_by_hand", [3 / 5, 3 / 20], "precision_of_the_shortlist"),
    ("saturation_steps", [K / (f + K), K / (f + K) ** 2], "derivative_for_difference"),
    ("saturation_steps", [K / (f + K), 1 / (f + K + 1)], "denominators_differ"),
    ("fusion_by_hand", [sp.Rational(11, 10), sp.Rational(2, 3)], "constant_left_out"),
    ("fusion_by_hand", [sp.Rational(1, 13), sp.Rational(1, 8)], "ranks_added_first"),
]

EQUIVALENT = {
    "mmr_select": {
        "while len(picked) != min(k, len(scores)):": "the count rises by ones from 1, and k ≥ 1",
    },
}
