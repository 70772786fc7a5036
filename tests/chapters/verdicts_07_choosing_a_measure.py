import numpy as np
import sympy as sp
from numpy.linalg import norm

from solutions.ch07_choosing_a_measure import L, c, r


def unit(m):
    return m / norm(m, axis=1, keepdims=True)


def refusing(test):
    def normalize(m):
        if test(m):
            raise ValueError
        return unit(m)

    return normalize


def row_by_row(m):
    out = m.copy()
    for i, row in enumerate(m):
        if norm(row) == 0:
            raise ValueError
        out[i] = row / norm(row)
    return out


def first_row_only(m):
    out = np.zeros(m.shape)
    out[0] = refusing(lambda row: not row.any())(m[:1])
    return out


def no_brackets(queries, documents):
    return [[q @ d / norm(q) * norm(d) for d in documents] for q in queries]


def flat_lengths(q, d):
    return q @ d.T / (norm(q, axis=1) * norm(d, axis=1))


SQUARED = L**2 + 1 - 2 * L * c

WRONG = [
    ("normalize_rows", lambda m: m / norm(m, axis=1), "lengths_not_a_column"),
    ("normalize_rows", unit, "zero_row_gives_nan"),
    ("normalize_rows", row_by_row, "fractions_cut_off"),
    ("normalize_rows", refusing(lambda m: (m == 0).any()), "refuses_a_good_row"),
    ("normalize_rows", refusing(lambda m: norm(m) == 0), "refuses_only_all_zeros"),
    ("normalize_rows", lambda m: m.astype(float), "not_normalised"),
    ("normalize_rows", lambda m: unit(m[m.any(axis=1)]), "zero_row_dropped"),
    ("normalize_rows", refusing(lambda m: not m[-1].any()), "no_error_raised"),
    (
        "cosine_matrix",
        lambda q, d: (unit(d) @ unit(q).T).reshape(len(q), -1),
        "scores_in_document_order",
    ),
    ("normalize_rows", first_row_only, "no_error_raised"),
    ("cosine_matrix", lambda q, d: unit(q) @ unit(d).reshape(d.T.shape), "reshaped_not_transposed"),
    ("cosine_matrix", lambda q, d: q @ unit(d).T / norm(q), "norm_of_the_whole_matrix"),
    ("cosine_matrix", lambda q, d: q @ d.T, "not_normalised"),
    ("cosine_matrix", lambda q, d: q @ d.T / (norm(q) * norm(d)), "norm_of_the_whole_matrix"),
    ("cosine_matrix", flat_lengths, "lengths_not_paired"),
    ("cosine_matrix", lambda q, d: unit(q) @ unit(d), "transpose_missing"),
    ("cosine_matrix", no_brackets, "missing_brackets"),
    ("cosines_from_index", lambda s: 1 - s**2 / 2, "squared_distance_as_distance"),
    ("cosines_from_index", lambda s: 1 - np.sqrt(s) / 2, "needless_root"),
    ("cosines_from_index", lambda s: 2 - 2 * s, "identity_not_solved"),
    ("cosines_from_index", lambda s: (s - 2) / 2, "wrong_sign"),
    ("cosines_from_index", lambda s: 1 - np.sqrt(s) / np.sqrt(2), "straight_line_in_the_distance"),
    ("normalized_by_hand", [sp.Rational(x, 49) for x in (2, -3, 6)], "no_square_root"),
    ("normalized_by_hand", [sp.Rational(x, 7) for x in (2, 3, 6)], "lost_a_minus_sign"),
    ("long_query_steps", [L * c, 2 - 2 * L * c, (2 - r**2) / (2 * L)], "query_taken_as_unit"),
    ("long_query_steps", [L * c, SQUARED, (L**2 + 1 - r) / (2 * L)], "distance_not_squared"),
    ("normalize_rows", refusing(lambda m: (~m.any(axis=1)).sum() == 1), "no_error_raised"),
    ("cosine_matrix", lambda q, d: np.corrcoef(q, d)[: len(q), len(q) :], "correlation"),
    ("cosine_matrix", lambda q, d: q @ d.T / norm(d, axis=1) ** 2, "same_length_twice"),
    ("cosines_from_index", lambda s: 1 - s / s.max(), "scaled_by_the_largest"),
    ("cosines_from_index", lambda s: np.round(1 - s / 2, 4), "rounded"),
]

EQUIVALENT = {"normalize_rows": {"if (lengths <= 0).any():": "no length is negative"}}
