"""Chapter 13: wrong answers as learners write them, and mutants that keep the contract."""

import numpy as np
import sympy as sp

s, d = sp.symbols("s d", positive=True)
WAYS = {
    "cosine_distance": lambda x: 1 - x,
    "negated_dot": lambda x: -x,
    "distance": lambda x: 1 - x**2 / 2,
    "squared_distance": lambda x: 1 - x / 2,
    "shifted_cosine": lambda x: 2 * x - 1,
}


def convert(guard=True, **changed):
    def answer(score, kind):
        if kind in WAYS:
            return (WAYS | changed)[kind](score)
        if guard:
            raise ValueError(kind)
        return None

    return answer


def hits(ids, order, keep):
    return [ids[i] for i in order if keep[i]]


def hits_by_score(ids, distances, limit):
    names = dict(zip(distances, ids, strict=True))
    return [names[far] for far in sorted(names) if 1 - far >= limit]


WRONG = [
    ("confident_hits", hits_by_score, "ties_dropped"),
    (
        "confident_hits",
        lambda i, x, t: hits(i, np.argsort(x), 1 - x >= (t or 0.5)),
        "needless_test",
    ),
    ("confident_hits", lambda i, x, t: set(hits(i, np.argsort(x), 1 - x >= t)), "set_has_no_order"),
    (
        "cosine_from_score",
        lambda score, kind: convert()(score, "negated_dot" if "dot" in kind else kind),
        "unknown_kind_not_refused",
    ),
    ("cosine_from_score", convert(guard=False), "unknown_kind_not_refused"),
    ("cosine_from_score", lambda score, kind: WAYS[kind](score), "wrong_exception"),
    ("cosine_from_score", convert(distance=lambda x: 1 - x / 2), "distance_not_squared"),
    (
        "cosine_from_score",
        convert(guard=False, shifted_cosine=lambda x: 2 * (x - 1)),
        "shift_not_undone",
    ),
    (
        "cosine_from_score",
        convert(squared_distance=lambda x: 1 - x**2 / 2),
        "squared_distance_as_distance",
    ),
    ("closeness_from_faiss", lambda x: 1 - np.sqrt(x) / np.sqrt(2), "root_of_a_negative"),
    ("closeness_from_faiss", lambda x: 1 - x / 2, "returned_the_cosine"),
    ("closeness_from_faiss", lambda x: np.maximum(1 - np.sqrt(x / 2), 0), "clipped_the_result"),
    ("closeness_from_faiss", lambda x: 1 - np.sqrt(max(x, 0) / 2), "one_number_at_a_time"),
    (
        "closeness_from_faiss",
        lambda x: 1 - np.maximum(x, 0) / np.sqrt(2),
        "squared_distance_as_distance",
    ),
    ("confident_hits", lambda i, x, t: hits(i, np.argsort(x), x <= t), "threshold_not_translated"),
    ("closeness_from_faiss", lambda x: 1 - np.sqrt(abs(x) / 2), "size_of_a_negative"),
    ("confident_hits", lambda i, x, t: hits(i, np.argsort(x), x < 9), "every_hit_kept"),
    ("confident_hits", lambda i, x, t: hits(i, np.argsort(i), 1 - x >= t), "sorted_by_id"),
    ("confident_hits", lambda i, x, t: hits(i, np.argsort(x), x > 2), "argument_unused"),
    ("confident_hits", lambda i, x, t: hits(i, np.argsort(-x), 1 - x >= t), "worst_first"),
    ("confident_hits", lambda i, x, t: hits(i, np.argsort(x), 1 - x > t), "boundary_dropped"),
    ("confident_hits", lambda i, x, t: hits(i, np.argsort(x), 1 - x / 2 >= t), "wrong_way_back"),
    ("confident_hits", lambda i, x, t: hits(i, np.argsort(x), -x >= t), "only_negated"),
    ("three_database_scores", [sp.sqrt(14), -10, sp.Rational(1, 3)], "took_the_root"),
    ("three_database_scores", [14, 10, sp.Rational(2, 3)], "pgvector_not_turned_round"),
    ("way_back_steps", [1 / s - 1, 1 - d / 2, 1 - (1 / s - 1) / 2], "distance_not_squared"),
    ("way_back_steps", [1 / s + 1, 1 - d**2 / 2, 1 - (1 / s + 1) ** 2 / 2], "added_the_one"),
    ("translated_threshold", [0.2, 0.04, 0.2, 0.9], "squared_the_cosine_distance"),
    ("translated_threshold", [0.2, 0.4, 0.16, 0.9], "squared_again"),
]

EQUIVALENT = {}
