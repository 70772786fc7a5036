import numpy as np
import sympy as sp
from numpy.linalg import norm

from solutions.ch06_high_scores import t


def cosines(q, d):
    return d @ q / (norm(d, axis=1) * norm(q))


def centring(score):
    return lambda q, d: score(q - d.mean(axis=0), d - d.mean(axis=0))


def mean_taken_twice(q, d):
    d = d - d.mean(axis=0)
    return cosines(q - d.mean(axis=0), d)


def old_lengths(q, d):
    return (d - d.mean(axis=0)) @ (q - d.mean(axis=0)) / (norm(d, axis=1) * norm(q))


def shares(weights):
    return lambda s, x: weights(s, x) / weights(s, x).sum()


DOT = 2 * t + 2 * t**2

WRONG = [
    ("centred_cosines", lambda q, d: cosines(q - d.mean(), d - d.mean()), "mean_of_every_entry"),
    ("centred_cosines", lambda q, d: cosines(q, d - d.mean(axis=0)), "query_not_centred"),
    (
        "centred_cosines",
        centring(lambda q, d: d @ q / norm(d) / norm(q)),
        "norm_of_the_whole_matrix",
    ),
    ("centred_cosines", old_lengths, "lengths_before_centring"),
    ("centred_cosines", mean_taken_twice, "query_not_centred"),
    ("share_beaten", lambda s, b: [np.mean(b <= x) for x in s], "ties_counted"),
    ("share_beaten", lambda s, b: [np.sum(b < x) for x in s], "count_not_share"),
    ("share_beaten", lambda s, b: [np.sum(b < x) / len(s) for x in s], "divided_by_the_scores"),
    ("share_beaten", lambda s, b: np.mean(b < s), "compared_in_pairs"),
    ("share_beaten", lambda s, b: np.searchsorted(b, s) / len(b), "background_not_sorted"),
    ("softmax_shares", shares(lambda s, x: np.exp(s / x)), "exponential_overflows"),
    ("softmax_shares", shares(lambda s, x: np.exp(s - s.max()) / x), "temperature_cancels"),
    ("softmax_shares", shares(lambda s, x: np.exp(s / x - s.max())), "exponential_overflows"),
    ("softmax_shares", shares(lambda s, x: np.exp((s / x).clip(-700, 700))), "exponents_clipped"),
    ("softmax_shares", shares(lambda s, x: np.exp((s - s.mean()) / x)), "exponential_overflows"),
    ("spread_by_chance", [1 / 400, 100], "variance_for_deviation"),
    ("spread_by_chance", [0.05, 0.0125], "multiplied_by_the_deviation"),
    ("right_angle_closes_steps", [DOT, sp.sqrt(DOT + 1), 1], "one_length_only"),
    ("right_angle_closes_steps", [DOT, DOT + 1, DOT / (DOT + 1)], "cosine_not_its_gap"),
    ("centred_cosines", lambda q, d: cosines(q, (d.T - d.mean(1)).T), "each_document_its_own_mean"),
    ("share_beaten", lambda s, b: list({x: np.mean(b < x) for x in s}.values()), "wrong_shape"),
    ("softmax_shares", shares(lambda s, x: np.exp(s / max(x, 0.01))), "temperature_raised"),
    ("centred_cosines", lambda q, d: cosines(q - q.mean(), d), "query_centred_on_itself"),
    ("centred_cosines", lambda q, d: cosines(q, d) - cosines(q, d).mean(), "centred_the_scores"),
    ("share_beaten", lambda s, b: [np.mean(np.unique(b) < x) for x in s], "repeats_dropped"),
    ("share_beaten", lambda s, b: [np.mean(s > x) for x in b], "shares_of_the_scores"),
    (
        "centred_cosines",
        centring(lambda q, d: d @ q / norm(d, axis=1)[:, None] / norm(q)),
        "table_of_scores",
    ),
    ("centred_cosines", centring(lambda q, d: cosines(q, d) * min(1, 2 * norm(q))), None),
    (
        "share_beaten",
        lambda s, b: [1 if x >= max(b) else np.mean(b < x) for x in s],
        "needless_test",
    ),
    ("share_beaten", lambda s, b: [np.mean(s < x) for x in b], "shares_of_the_scores"),
    ("share_beaten", lambda s, b: sum(map(np.less, b, s)) / len(b), "compared_in_pairs"),
    ("softmax_shares", shares(lambda s, x: np.exp((s - s.max()) / min(x, 1))), None),
    ("softmax_shares", shares(lambda s, x: np.exp((s - s.max()) / max(x, 0.002))), None),
    (
        "softmax_shares",
        lambda s, x: np.nan_to_num(np.exp(s / x) / sum(np.exp(s / x))),
        "exponential_overflows",
    ),
]

EQUIVALENT = {}
