"""Chapter 16: wrong answers as learners write them, and equivalent mutants."""

import numpy as np
import sympy as sp
from numpy.linalg import norm
from scipy.special import log_softmax, softmax

from solutions.ch16_training import T, g, raw_gradients, score_slopes, weight_gradient
from tests.chapters.verdicts_15_long_documents import unstable_order


def unread(answer):
    """The same results with no source to read, so that the record alone explains them."""
    return eval("lambda *case: held[0](*case)", {"held": [answer]})


def one_shift(s, t):
    weights = np.exp((s - s.max()) / t)
    return (weights / weights.sum(axis=1, keepdims=True) - np.eye(*s.shape)) / t / len(s)


def half_mended(axis, divide):
    def answer(gradients, vectors):
        lengths = norm(vectors, axis=1, keepdims=True)
        along = (gradients * vectors / lengths).sum(axis=axis, keepdims=True)
        return (gradients - along * vectors / lengths) / (lengths if divide else 1)

    return answer


def overwritten(x, y, w, t):
    q, d = x @ w, y @ w
    q, d = q / norm(q, axis=1, keepdims=True), d / norm(d, axis=1, keepdims=True)
    slopes = score_slopes(q @ d.T, t)
    return x.T @ raw_gradients(slopes @ d, q) + y.T @ raw_gradients(slopes.T @ q, d)


def queries_only(x, y, w, t):
    q, d = (rows @ w / norm(rows @ w, axis=1, keepdims=True) for rows in (x, y))
    return x.T @ raw_gradients(score_slopes(q @ d.T, t) @ d, x @ w)


def shifted_by_the_positive(s, t):
    return np.log(np.exp((s - s.diagonal()[:, None]) / t).sum(axis=1)).mean()


def base_ten(s, t):
    shifted = (s - s.max(axis=1, keepdims=True)) / t
    return np.mean(np.log10(np.exp(shifted).sum(axis=1)) - shifted.diagonal())


def only_g_divided(gradients, vectors):
    lengths = norm(vectors, axis=1, keepdims=True)
    units = vectors / lengths
    return gradients / lengths - (gradients * units).sum(axis=1, keepdims=True) * units


def never_lengthened(gradients, vectors):
    return raw_gradients(gradients, vectors) * np.minimum(norm(vectors, axis=1, keepdims=True), 1)


def few_left_unsorted(scores, grades, k):
    negatives = np.flatnonzero(grades == 0)
    return negatives if len(negatives) < k else sorted(negatives, key=lambda i: -scores[i])[:k]


P = sp.exp(g / T) / (1 + sp.exp(g / T))

WRONG = [
    ("loss_by_hand", 0.245, "share_not_loss"),
    ("loss_by_hand", 1.112, "temperature_ignored"),
    ("two_passage_steps", [P, -sp.log(P), -1 / (1 + sp.exp(g / T))], "inner_slope_missed"),
    *(
        ("contrastive_loss", answer, name)
        for answer, name in [
            (lambda s, t: -np.trace(log_softmax(s / t, axis=1)), "summed_not_averaged"),
            (lambda s, t: -np.diag(log_softmax(s / t)).mean(), "softmax_of_the_whole_matrix"),
            (lambda s, t: -log_softmax(s / t, axis=1)[:, 0].mean(), "first_column_as_positive"),
            (lambda s, t: -np.log(np.diag(softmax(s / t, axis=1))).mean(), "share_rounds_to_zero"),
            (
                lambda s, t: np.mean(np.log(np.exp(s / t).sum(axis=1)) - np.diag(s) / t),
                "exponential_overflows",
            ),
            (lambda s, t: -np.log(np.diag(softmax(s / t, axis=1)) + 1e-9).mean(), "share_clipped"),
            (shifted_by_the_positive, "exponential_overflows"),
            (unread(lambda s, t: -np.log(s.diagonal() / s.sum(axis=1)).mean()), None),
            (base_ten, "wrong_logarithm"),
            (unread(lambda s, t: np.log(s.diagonal() / t - 999).mean()), "not_a_number"),
        ]
    ),
    *(
        ("score_slopes", answer, name)
        for answer, name in [
            (lambda s, t: (softmax(s / t, axis=1) - np.eye(*s.shape)) / t, "summed_not_averaged"),
            (lambda s, t: (softmax(s / t, 1) - np.eye(*s.shape)) / len(s), "inner_slope_missed"),
            (
                lambda s, t: (softmax(s / t, 1) - np.eye(len(s))) / t / len(s),
                "square_batch_assumed",
            ),
            (lambda s, t: score_slopes(s, 1) / t, "softmax_of_the_raw_scores"),
            (lambda s, t: score_slopes(s, t) * t * t, "slopes_times_temperature"),
            (one_shift, "exponential_overflows"),
        ]
    ),
    ("two_passage_steps", [P, -sp.log(P), (P - 1) / T - (1 - P) / T], "gap_moved_twice"),
    ("raw_gradients", half_mended(1, divide=False), "length_not_divided_out"),
    ("raw_gradients", half_mended(None, divide=True), "one_shadow_for_all_rows"),
    ("weight_gradient", overwritten, "length_not_divided_out"),
    ("weight_gradient", queries_only, "one_side_only"),
    ("weight_gradient", lambda *case: weight_gradient(*case).T, "transposed"),
    ("raw_gradients", only_g_divided, "shadow_too_long"),
    ("raw_gradients", unread(never_lengthened), None),
    ("hard_negatives", unread(few_left_unsorted), None),
    (
        "hard_negatives",
        lambda s, x, k: [i for i in unstable_order(s) if x[i] == 0][:k],
        "ties_in_any_order",
    ),
    ("hard_negatives", lambda s, x, k: np.argsort(-s[x == 0])[:k], "indices_of_the_filtered"),
    (
        "hard_negatives",
        lambda s, x, k: [i for i in np.argsort(-s)[:k] if x[i] == 0],
        "cut_before_filtering",
    ),
    (
        "hard_negatives",
        lambda s, x, k: np.argsort(-np.where(x > 0, -np.inf, s), kind="stable")[:k],
        "relevant_only_demoted",
    ),
]

EQUIVALENT = {
    "hard_negatives": {"return np.array(order[grades[order] <= 0][:k])": "no grade is below 0"}
}
