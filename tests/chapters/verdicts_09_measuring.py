"""Chapter 9: wrong answers as learners write them, and equivalent mutants."""

import math

import numpy as np
import sympy as sp

from solutions.ch09_measuring import relevant_ids as good


def grades(ranking, labels):
    return [labels.get(document, 0) for document in ranking]


def hits(ranking, labels):
    return [rank for rank, grade in enumerate(grades(ranking, labels), 1) if grade > 0]


def share(part, whole):
    return part / len(whole) if whole else 0


def first(is_hit, start=1):
    return lambda r, x: next((1 / n for n, d in enumerate(r, start) if is_hit(d, x)), 0)


def precisions(ranking, labels, start=1):
    return sum(found / rank for found, rank in enumerate(hits(ranking, labels), start))


def ndcg(ideal, shift=1, guarded=True, log2=np.log2):
    def answer(ranking, labels, k):
        got = grades(ranking[:k], labels)
        top, bottom = (
            sum(gain / log2(rank + shift) for rank, gain in enumerate(gains, 1))
            for gains in (got, ideal(got, list(labels.values()), k))
        )
        return 0 if guarded and not bottom else top / bottom

    return answer


def own_best(got, *_):
    return sorted(got, reverse=True)


def interval(order=np.array, axis=1, ends=(2.5, 97.5), sign=1):
    return lambda old, new, draws: np.percentile(
        sign * (order(new) - order(old))[draws].mean(axis=axis), ends
    )


ANSWERS = {
    "recall_at_k": [
        (lambda r, x, k: sum(d in x for d in r[:k]) / len(x), "grade_zero_counted"),
        (lambda r, x, k: share(len(hits(r[:k], x)), x), "divided_by_all_judged"),
        (lambda r, x, k: len(hits(r[:k], x)) / len(good(x)), "divides_by_zero"),
        (
            lambda r, x, k: share(sum(r[n] in good(x) for n in range(k)), good(x)),
            "runs_off_the_end",
        ),
        (lambda r, x, k: share(sum(grades(r[:k], x)), good(x)), "grades_added"),
        (lambda r, x, k: share(sum(d in str(r[:k]) for d in good(x)), good(x)), None),
        (lambda r, x, k: len(hits(r[:k], x)) / len(hits(r, x)), "missed_documents_forgotten"),
    ],
    "reciprocal_rank": [
        (first(lambda d, x: d in good(x), start=0), "ranks_from_zero"),
        (first(lambda d, x: d in x), "grade_zero_counted"),
        (lambda r, x: float(r[0] in good(x)), "gave_up_after_one"),
        (first(lambda d, x: x[d] > 0), "unjudged_document_raises"),
        (lambda r, x: 1 / max(hits(r, x), default=math.inf), "kept_going"),
        (lambda r, x: float(any(grades(r, x))), "same_for_every_input"),
    ],
    "average_precision": [
        (lambda r, x: precisions(r, x) / len(hits(r, x)), "missed_documents_forgotten"),
        (lambda r, x: share(precisions(r, x), x), "divided_by_all_judged"),
        (lambda r, x: share(sum(1 / n for n in hits(r, x)), good(x)), "reciprocal_ranks_added"),
        (lambda r, x: share(precisions(r, x, start=0), good(x)), "hit_counted_late"),
        (lambda r, x: share(precisions(r, x), r), "divided_by_the_length"),
        (lambda r, x: share(len(hits(r, x)), good(x)), "rank_has_no_effect"),
        (
            lambda r, x: share(precisions(r, x), [r.index(d) for d in x if x[d] > 0]),
            "missed_document_raises",
        ),
    ],
    "ndcg_at_k": [
        (ndcg(own_best, guarded=False), "ideal_from_the_ranking"),
        (ndcg(own_best, guarded=False, log2=math.log2), "ideal_from_the_ranking"),
        (ndcg(lambda _, every, k: sorted(every, reverse=True)), "ideal_not_cut"),
        (ndcg(lambda _, every, k: sorted(every)[:k]), "ideal_not_best_first"),
        (ndcg(lambda _, every, k: every[:k]), "ideal_not_best_first"),
        (ndcg(lambda _, every, k: sorted(every[:k], reverse=True)), "ideal_cut_too_soon"),
        (ndcg(lambda _, x, k: sorted(x)[::-1][:k], log2=lambda _: 2), "rank_has_no_effect"),
        (ndcg(lambda _, every, k: sorted(every, reverse=True)[:k], shift=2), "discount_off_by_one"),
    ],
    "trec_order": [
        (lambda s: sorted(s, key=lambda d: (s[d], d.lower()), reverse=True), "case_ignored"),
        (lambda s: sorted(s, key=lambda d: (round(s[d], 2), d), reverse=True), "rounded"),
        (lambda s: list(s)[::-1], "order_of_the_dict"),
        (lambda s: [d for _, d in sorted({s[d]: d for d in s}.items())[::-1]], "ties_dropped"),
        (lambda s: sorted(s, key=s.get, reverse=True), "ties_left_to_the_input"),
        (lambda s: sorted(s, key=lambda d: (-s[d], d)), "ties_first_id_first"),
        (lambda s: sorted(s.items(), key=lambda pair: pair[::-1], reverse=True), "pairs_returned"),
        (lambda s: sorted(s, key=lambda d: (s[d], d)), "lowest_score_first"),
        (lambda s: sorted(s, key=s.get)[::-1], "ties_left_to_the_input"),
    ],
    "paired_interval": [
        (interval(axis=0), "wrong_axis"),
        (interval(np.sort), "pairing_lost"),
        (interval(sign=-1), "old_minus_new"),
        (interval(axis=None), "one_mean_for_all"),
        (lambda old, new, _: [np.mean(new - old)] * 2, "draws_ignored"),
        (interval(np.sort, ends=(5, 95)), "pairing_lost"),
    ],
    "precision_recall_by_hand": [
        ([sp.Rational(2, 5), sp.Rational(2, 7)], "hit_left_out"),
        ([sp.Rational(3, 5), sp.Rational(3, 4)], "missed_documents_forgotten"),
        ([sp.Rational(4, 5), sp.Rational(4, 7)], "grades_added"),
    ],
    "average_precision_by_hand": [
        (sp.Rational(1, 3), "mean_of_reciprocal_ranks"),
        (sp.Rational(5, 9), "missed_documents_forgotten"),
        (sp.Rational(1, 4), "reciprocal_ranks_added"),
    ],
    "ndcg_by_hand": [
        (2.5 / (4 + 2 / sp.log(3, 2) + 1 / sp.log(5, 2)), "ideal_not_cut"),
        (0.689, "ideal_from_the_ranking"),
    ],
}
WRONG = [(exercise, *pair) for exercise, pairs in ANSWERS.items() for pair in pairs]

NOT_ZERO = "return {document for document, grade in relevance.items() if grade != 0}"
EQUIVALENT = {
    exercise: {NOT_ZERO: "the statement allows no negative grade"}
    for exercise in ("recall_at_k", "reciprocal_rank", "average_precision", "ndcg_at_k")
}
