"""Chapter 12: wrong answers as learners write them, and mutants that keep the contract."""

import numpy as np
import sympy as sp


def search(pick):
    def answer(queries, documents, k):
        scores = queries @ documents.T
        top = pick(scores, k)
        return top, np.take_along_axis(scores, top, axis=1)

    return answer


def partition_at_k(scores, k):
    top = np.argpartition(-scores, k, axis=1)[:, :k]
    return np.take_along_axis(top, np.argsort(-np.take_along_axis(scores, top, 1)), 1)


def search_still_negated(queries, documents, k):
    scores = -(queries @ documents.T)
    return np.argsort(scores)[:, :k], np.sort(scores)[:, :k]


def search_sorting_the_scores_alone(queries, documents, k):
    scores = queries @ documents.T
    return np.sort(np.argsort(-scores)[:, :k]), -np.sort(-scores)[:, :k]


def search_by_cosine(queries, documents, k):
    units = documents / np.linalg.norm(documents, axis=1, keepdims=True)
    return search(lambda s, k: np.argsort(s)[:, ::-1][:, :k])(queries, units, k)


def search_without_offsets(queries, documents, k):
    blocks = [queries @ documents[i : i + 1000].T for i in range(0, len(documents), 1000)]
    found = np.hstack([np.argsort(-block)[:, :k] for block in blocks])
    scores = np.hstack([-np.sort(-block)[:, :k] for block in blocks])
    best = np.argsort(-scores)[:, :k]
    return np.take_along_axis(found, best, 1), np.take_along_axis(scores, best, 1)


def search_in_blocks(queries, documents, k):
    k, found = min(k, len(documents)), []
    for i in range(0, len(documents), 2000):
        found.append(i + np.argpartition(-queries @ documents[i : i + 2000].T, k - 1)[:, :k])
    found = np.hstack(found)
    scores = np.take_along_axis(queries @ documents.T, found, 1)
    best = np.argsort(-scores)[:, :k]
    return np.take_along_axis(found, best, 1), np.take_along_axis(scores, best, 1)


def probe(opened, local=False, sign=-1):
    def answer(query, documents, centroids, lists, probes, k):
        members = np.flatnonzero(np.isin(lists, opened(query, centroids, probes)))
        order = np.argsort(sign * (documents[members] @ query))[:k]
        return order if local else members[order]

    return answer


def best_lists(query, centroids, probes):
    return np.argsort(-(centroids @ query))[:probes]


def probe_by_masking(query, documents, centroids, lists, probes, k):
    inside = np.isin(lists, best_lists(query, centroids, probes))
    return np.argsort(-np.where(inside, documents @ query, -np.inf))[:k]


def probe_one_more(query, documents, centroids, lists, probes, k):
    members = np.flatnonzero(np.isin(lists, np.argsort(-centroids @ query)[: probes + 1]))
    return members[np.argsort(-documents[members] @ query)[:k]]


def probe_list_by_list(query, documents, centroids, lists, probes, k):
    order = np.argsort(-(documents @ query))
    return [i for c in best_lists(query, centroids, probes) for i in order if lists[i] == c][:k]


def probe_refiling(query, documents, centroids, lists, probes, k):
    lists = (documents @ centroids.T).argmax(axis=1)
    return probe(best_lists)(query, documents, centroids, lists, probes, k)


def probe_zeroing_the_best(query, documents, centroids, lists, probes, k):
    inside = np.isin(lists, np.argsort(centroids @ query)[:probes])
    return np.argsort(-np.where(inside, documents @ query, 0))[:k]


def search_with_a_flat_take(queries, documents, k):
    top = np.argsort(-queries @ documents.T)[:, :k]
    return top, np.take(queries @ documents.T, top)


def search_in_pairs(queries, documents, k):
    return [(top := np.argsort(-row)[:k], row[top]) for row in queries @ documents.T]


def guarded(divide):
    return lambda a, b: divide(wide(a) @ wide(b), norm(wide(a)) * norm(wide(b)))


norm, wide = np.linalg.norm, np.float32
WRONG = [
    ("probe_search", probe_refiling, "step_too_many"),
    ("probe_search", probe_zeroing_the_best, "farthest_lists"),
    ("exact_search", search_with_a_flat_take, "one_row_of_scores"),
    ("exact_search", search_in_pairs, "pair_for_each_query"),
    ("exact_search", search(lambda s, k: np.sort(np.argsort(-s)[:, :k])), "index_order"),
    ("float16_cosine", guarded(lambda x, y: x / (y + 1e-12)), "epsilon_in_the_denominator"),
    ("float16_cosine", guarded(lambda x, y: x / y if y > 1e-8 else 0), "small_vectors_vanish"),
    ("int8_dot", lambda a, b: int(a.astype(int) @ b) or None, "needless_test"),
    (
        "exact_search",
        search(lambda s, k: np.argpartition(-s, min(k, s.shape[1]) - 1)[:, :k]),
        "argpartition_not_sorted",
    ),
    ("exact_search", search(partition_at_k), "k_past_the_end"),
    ("exact_search", search(lambda s, k: np.argsort(s)[:, -k:]), "ascending_order"),
    ("exact_search", search_still_negated, "scores_left_negated"),
    ("exact_search", search_sorting_the_scores_alone, "scores_out_of_step"),
    ("exact_search", search_by_cosine, "normalised"),
    ("exact_search", search_without_offsets, "indices_of_a_part"),
    ("exact_search", search_in_blocks, "block_shorter_than_k"),
    (
        "float16_cosine",
        lambda a, b: wide(a @ b) / (wide(norm(a)) * wide(norm(b))),
        "float16_overflow",
    ),
    ("float16_cosine", lambda a, b: float((a / norm(a)) @ (b / norm(b))), "lengths_overflow"),
    ("float16_cosine", lambda a, b: wide(a) @ wide(b) / (norm(a) * norm(b)), "lengths_overflow"),
    ("float16_cosine", lambda a, b: wide(a) @ b / (norm(wide(a)) * norm(b)), "lengths_overflow"),
    (
        "float16_cosine",
        lambda a, b: wide(a) @ wide(b) / (norm(wide(a)) * norm(wide(b)) + 1e-8),
        "epsilon_in_the_denominator",
    ),
    ("int8_dot", lambda a, b: int(a.astype(np.int16) @ b.astype(np.int16)), "int16_overflow"),
    ("int8_dot", lambda a, b: int(np.sum(a * b, dtype=np.int64)), "int8_overflow"),
    ("int8_dot", lambda a, b: np.int64(a @ b), "int8_overflow"),
    ("int8_dot", lambda a, b: float(np.float16(a) @ np.float16(b)), "float16_is_not_wide_enough"),
    ("int8_dot", lambda a, b: int(a @ b) % 256, "remainder_of_the_wrap"),
    ("probe_search", probe(best_lists, local=True), "positions_not_indices"),
    ("probe_search", probe(lambda q, c, p: np.argmax(c @ q)), "one_list_only"),
    ("probe_search", probe(lambda q, c, p: np.argsort(c @ q)[:p], sign=1), "both_ascending"),
    ("probe_search", probe_one_more, "off_by_one"),
    ("probe_search", probe_by_masking, "padded_to_k"),
    ("probe_search", probe_list_by_list, "lists_not_pooled"),
    (
        "search_budget",
        [5_000_000 * 768, 200 * 5_000_000, 200 * 5_000_000 * 768],
        "numbers_not_bytes",
    ),
    (
        "search_budget",
        [5_000_000 * 768 * 32, 200 * 5_000_000 * 32, 200 * 5_000_000 * 768],
        "bits_not_bytes",
    ),
    ("cosine_from_bits", sp.Rational(5, 6), "share_that_agree"),
    ("cosine_from_bits", sp.pi / 6, "angle_not_cosine"),
]

SIZE = "the size of a block changes only speed and memory"
FILLER = "the filler has a score of −∞, so the first block replaces it"
EQUIVALENT = {
    "exact_search": {
        **{f"BLOCK = {size}": SIZE for size in (5999999, 6000001)},
        **{f"OPENING = {size}": SIZE for size in (1999, 2001)},
        **{f"width = max(k, min(count, BLOCK {sign} len(queries)))": SIZE for sign in "+-*%"},
        "width = max(k, min(count, BLOCK / len(queries)))": (
            "the float width fails only past six million scores, and the statement allows a million"
        ),
        **{
            f"indices: NDArray[np.intp] = np.full((len(queries), k), {filler})": FILLER
            for filler in ("+1", "~1", "not 1", "1", "- 2", "- 0")
        },
    },
}
