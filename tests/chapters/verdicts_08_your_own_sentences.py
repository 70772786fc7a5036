"""Chapter 8: wrong answers as learners write them, and equivalent mutants."""

import numpy as np
import sympy as sp
from numpy.linalg import norm

from solutions import mean_pool

t = sp.Symbol("t", real=True)


def masked(tokens, mask):
    return tokens * mask[:, :, None]


def each_text(pick):
    return lambda *batch: np.array([pick(x, m).mean(axis=0) for x, m in zip(*batch, strict=True)])


def scoring(score, pool=mean_pool):
    return lambda tokens, mask: score(pool(tokens, mask))


def cosines(v):
    return v[1:] @ v[0] / norm(v[1:], axis=1) / norm(v[0])


ANSWERS = {
    "mean_pool": [
        (lambda x, m: masked(x, m).sum(axis=1) / m.sum(), "one_count_for_the_batch"),
        (lambda x, m: masked(x, m).mean(axis=1), "padding_counted"),
        (each_text(lambda x, m: x[: m.sum()]), "padding_assumed_last"),
        (each_text(lambda x, m: x[m]), "mask_used_as_indices"),
        (lambda x, m: masked(x, m).sum(axis=1) / m.sum(axis=1), "counts_along_the_wrong_axis"),
        (each_text(lambda x, m: x[: m.sum()] if m[0] else x[1:]), None),
        (each_text(lambda x, m: np.unique(x[m == 1], axis=0)), None),
    ],
    "scores_from_tokens": [
        (scoring(cosines, each_text(lambda x, m: x[: m.sum()])), "padding_assumed_last"),
        (scoring(lambda v: [x for x in cosines(v) if x < 1 - 1e-12]), "wrong_shape"),
        (scoring(lambda v: v[1:] @ v[0]), "not_normalised"),
        (scoring(lambda v: cosines(v)[(v[1:] != v[0]).any(axis=1)]), "wrong_shape"),
        (scoring(lambda v: np.corrcoef(v)[0, 1:]), "correlation_for_cosine"),
        (
            scoring(lambda v: v[1:] @ v[0] / norm(v[1:], axis=1, keepdims=True) / norm(v[0])),
            "lengths_in_a_column",
        ),
        (scoring(lambda v: v[1:] @ v[0] / (norm(v[1:]) * norm(v[0]))), "norm_of_the_whole_matrix"),
        (scoring(lambda v: v @ v[0] / (norm(v, axis=1) * norm(v[0]))), "query_scored_too"),
        (scoring(lambda v: v[1:] @ v[0] / norm(v[1:], axis=1) * norm(v[0])), "missing_brackets"),
        (
            scoring(lambda v: v[1:] @ v[0] / norm(v) ** 2, lambda x, _: x.mean(axis=1)),
            "padding_averaged_in",
        ),
    ],
    "dot_product_ties": [([5, sp.Rational(17, 3)], "sign_of_the_fixed_part"), ([7, 8], None)],
    "ceiling_steps": [
        ([(t + 3) / (14 * (t**2 + 1)), 9 * t**2 - 6 * t + 1, (3 * t - 1) ** 2], "top_not_squared"),
        (
            [(t + 3) ** 2 / (14 * (t**2 + 1)), 9 * t**2 + 1, (3 * t + 1) ** 2],
            "squared_term_by_term",
        ),
    ],
    "highest_cosine": [
        (sp.Rational(27, 28), "cosine_left_squared"),
        (6, "gave_the_component"),
        (1, "assumed_parallel"),
    ],
    "winning_window": [
        ([sp.Rational(7, 3)] * 2, "tied_the_dot_products"),
        ([3.2, 13], None),
        ([sp.Rational(7, 3), sp.Rational(-7, 3)], "tied_the_dot_products"),
    ],
}
WRONG = [(exercise, *pair) for exercise, pairs in ANSWERS.items() for pair in pairs]
EQUIVALENT = {}
