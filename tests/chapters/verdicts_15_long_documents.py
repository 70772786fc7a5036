"""Chapter 15: wrong answers as learners write them, and equivalent mutants."""

import numpy as np
import sympy as sp

from solutions.ch15_long_documents import chunk_ranges, m, r


def unstable_order(scores):
    """Like NumPy's default sort on some machines: only a long list has its ties disturbed."""
    places = np.arange(len(scores))
    return np.lexsort((places % 16, -scores))


def every_start(count, size, overlap):
    return [(s, min(s + size, count)) for s in range(0, count, size - overlap)]


def full_only(count, size, overlap):
    return [(s, s + size) for s in range(0, count - size + 1, size - overlap)]


def half_guarded(count, size, overlap):
    if overlap >= size:
        raise ValueError
    return every_start(count, size, overlap) if overlap < 0 else chunk_ranges(count, size, overlap)


def looped(start, update):
    def answer(scores, owners):
        best = np.full(owners.max() + 1, start)
        for score, owner in zip(scores, owners, strict=True):
            best[owner] = update(best[owner], score)
        return best

    return answer


def added_up(a, spans):
    return sum(max(0, min(a[1], end) - max(a[0], start)) for start, end in spans) / (a[1] - a[0])


def inclusive(a, spans):
    return np.mean([any(s <= x <= e for s, e in spans) for x in range(a[0], a[1] + 1)])


def spans_inclusive(a, spans):
    return np.mean([any(s <= x <= e for s, e in spans) for x in range(*a)])


def unstably_sorted(scores, lengths, budget):
    order = unstable_order(scores)
    return order[lengths[order].cumsum() <= budget]


def greedy(scores, lengths, budget):
    taken = []
    for index in np.argsort(-scores, kind="stable"):
        if lengths[index] <= budget:
            taken.append(index)
            budget -= lengths[index]
    return taken


def shorter_wins_a_tie(scores, lengths, budget):
    order = np.lexsort((lengths, -scores))
    return order[lengths[order].cumsum() <= budget]


def reversed_sort(scores, lengths, budget):
    order = np.argsort(scores, kind="stable")[::-1]
    return order[lengths[order].cumsum() <= budget]


def swept(a, spans):
    cursor, covered = a[0], 0
    for start, end in spans:
        if (part := min(end, a[1]) - max(start, cursor)) > 0:
            cursor, covered = min(end, a[1]), covered + part
    return covered / (a[1] - a[0])


def sizes_added(a, spans):
    return sum(abs(min(a[1], end) - max(a[0], start)) for start, end in spans) / (a[1] - a[0])


def cut_by_argmax(scores, lengths, budget):
    order = np.argsort(-scores, kind="stable")
    return order[: np.argmax(lengths[order].cumsum() > budget)]


def places(scores, lengths, budget):
    return np.flatnonzero(lengths[np.argsort(-scores, kind="stable")].cumsum() <= budget)


def empty_text_first(count, size, overlap):
    return chunk_ranges(count, size, overlap) if count else []


WRONG = [
    ("chunk_ranges", empty_text_first, "no_error_for_a_bad_overlap"),
    ("document_scores", lambda s, o: [s[o == n].max() for n in o], "one_score_for_each_chunk"),
    ("document_scores", looped(0.0, lambda old, new: max(old, new) if old else new), None),
    ("span_coverage", swept, "spans_taken_as_sorted"),
    ("span_coverage", sizes_added, "distance_as_overlap"),
    ("fill_budget", cut_by_argmax, "nothing_when_all_fit"),
    ("fill_budget", places, "places_for_indices"),
    ("fill_budget", lambda s, n, b: np.flatnonzero(n.cumsum() <= b), "not_ranked"),
    ("dilution_by_hand", [0.05, 2], "mean_not_normalised"),
    ("dilution_by_hand", [sp.Rational(1, 5), 8], "first_that_loses"),
    ("alike_passages_steps", [1 + m * r - r, m, 1], "no_cross_terms"),
    ("alike_passages_steps", [1 + m * r - r, m + 2 * r, 1], "one_pair_only"),
    ("chunk_ranges", every_start, "redundant_last_chunk"),
    ("chunk_ranges", full_only, "tail_dropped"),
    ("chunk_ranges", half_guarded, "no_error_for_a_bad_overlap"),
    ("document_scores", looped(0.0, max), "never_below_zero"),
    ("document_scores", looped(0.0, np.add), "chunks_summed"),
    ("document_scores", looped(-1.0, lambda old, new: new), "last_chunk_wins"),
    ("document_scores", looped(-1, max), "whole_number_array"),
    ("document_scores", looped(-np.inf, min), "start_never_replaced"),
    ("span_coverage", added_up, "overlap_counted_twice"),
    ("span_coverage", inclusive, "end_included"),
    ("span_coverage", spans_inclusive, "end_included"),
    ("fill_budget", unstably_sorted, "ties_in_any_order"),
    ("fill_budget", shorter_wins_a_tie, "tie_to_the_shorter"),
    ("fill_budget", lambda s, n, b: np.argsort(-s, kind="stable"), "every_chunk_taken"),
    ("fill_budget", greedy, "skipped_and_went_on"),
    ("fill_budget", reversed_sort, "ties_to_the_higher_index"),
    ("fill_budget", lambda s, n, b: np.argsort(-s)[n.cumsum() <= b], "lengths_not_reordered"),
]

EQUIVALENT = {
    "chunk_ranges": {"if not 0 <= overlap <= size:": "`range` raises ValueError for a step of 0"},
    "document_scores": {
        "for score, owner in zip(scores, owners, strict=False):": "each chunk has one owner"
    },
}
