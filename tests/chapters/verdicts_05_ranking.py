import numpy as np
import sympy as sp
from numpy.linalg import norm

from solutions.ch05_ranking import length_a, length_b, length_q, q_dot_a, q_dot_b


def zeroing_each_winner(scores, k):
    left, picks = scores.copy(), []
    for _ in range(min(k, len(left))):
        picks.append(np.argmax(left))
        left[picks[-1]] = 0
    return picks


def looked_up(scores, k):
    return [list(scores).index(x) for x in sorted(scores, reverse=True)[:k]]


def from_a_dict(scores, k):
    places = {score: index for index, score in enumerate(scores)}
    return [places[score] for score in sorted(places, reverse=True)[:k]]


def searching(score, cut=lambda order, k: order[::-1][:k]):
    return lambda q, d, k: cut(np.argsort(score(q, d)), k)


def cosines(q, d):
    return d @ q / norm(d, axis=1) / norm(q)


TO_A = length_q**2 - 2 * q_dot_a + length_a**2
NO_BRACKETS = TO_A - length_q**2 - 2 * q_dot_b + length_b**2

WRONG = [
    ("euclidean_distance", lambda a, b: np.sum((a - b) ** 2), "squared_distance"),
    ("euclidean_distance", lambda a, b: norm(a - b), "dimensions_not_checked"),
    ("euclidean_distance", lambda a, b: np.sqrt(np.sum(a - b) ** 2), "summed_before_squaring"),
    ("euclidean_distance", lambda a, b: np.sqrt(np.sum(a**2 - b**2)), "difference_of_squares"),
    ("euclidean_distance", lambda a, b: np.sqrt((a - b) ** 2), "squares_not_summed"),
    ("top_k", lambda s, k: np.argsort(s, kind="stable")[::-1][:k], "ties_to_the_higher_index"),
    ("top_k", lambda s, k: np.argsort(s, kind="stable")[-k:], "ascending_order"),
    ("top_k", lambda s, k: sorted(s, reverse=True)[:k], "scores_for_indices"),
    ("top_k", looked_up, "tie_repeats_an_index"),
    ("top_k", zeroing_each_winner, "crossed_out_too_high"),
    ("search_by_cosine", searching(lambda q, d: d @ q), "not_normalised"),
    ("search_by_cosine", searching(lambda q, d: d @ q / norm(d) / norm(q)), "not_normalised"),
    ("search_by_cosine", searching(lambda q, d: d @ q / norm(d, axis=0)), "wrong_axis"),
    ("search_by_cosine", searching(cosines, lambda order, k: order[:k]), "lowest_scores"),
    ("search_by_cosine", searching(cosines, lambda order, k: order[:k][::-1]), "lowest_scores"),
    ("ranking_by_hand", list("cdab"), "not_normalised"),
    ("ranking_by_hand", list("dbac"), None),
    ("distance_by_hand", 29, "squared_distance"),
    ("distance_by_hand", sp.sqrt(17), "lost_a_minus_sign"),
    ("distance_gap_steps", [TO_A + q_dot_a, ..., ...], "cross_term_once"),
    ("distance_gap_steps", [TO_A, NO_BRACKETS, 0], "minus_not_distributed"),
    ("top_k", lambda s, k: np.argsort(-s, kind="stable")[np.arange(k)], "k_past_the_end"),
    ("top_k", lambda s, k: np.argsort(-s, kind="stable")[:-1][:k], "k_reaches_the_end"),
    ("top_k", from_a_dict, "tied_scores_merged"),
    ("search_by_cosine", searching(lambda q, d: cosines(q, d).round(2)), None),
    (
        "search_by_cosine",
        lambda q, d, k: d[np.argsort(-cosines(q, d))[:k]],
        "documents_for_indices",
    ),
    ("search_by_cosine", searching(lambda q, d: q @ d), "query_times_columns"),
    ("euclidean_distance", lambda a, b: a - b, "difference_returned"),
    ("euclidean_distance", lambda a, b: np.sqrt(a @ a + b @ b - a @ b), "cross_term_once"),
    ("euclidean_distance", lambda a, b: np.hypot(a[0] - b[0], a[1] - b[1]), "two_components_only"),
    ("euclidean_distance", lambda a, b: norm(a[:, None] - b), "every_pair_subtracted"),
    ("top_k", lambda s, k: np.argsort(-s.round(4), kind="stable")[:k], "rounded"),
    ("search_by_cosine", searching(lambda q, d: d @ q / norm(d, axis=1).clip(1)), None),
    (
        "search_by_cosine",
        searching(lambda q, d: d @ q / norm(d, axis=1)[:, None]),
        "table_of_scores",
    ),
]

EQUIVALENT = {}
