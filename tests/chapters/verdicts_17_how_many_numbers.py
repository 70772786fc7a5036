"""Chapter 17: wrong answers as learners write them, and equivalent mutants."""

import math

import numpy as np
from numpy.linalg import norm
from sklearn.decomposition import PCA

from solutions.ch17_how_many_numbers import a1, a2, b1, b2
from tests.chapters.verdicts_16_training import unread


def cosines(q, d):
    return d @ q / norm(d, axis=1) / norm(q)


def on_axes(choose):
    return lambda q, d, m: cosines(q @ choose(d, m), d @ choose(d, m))


def library_pca(q, d, m):
    fitted = PCA(m).fit(d)
    return cosines(fitted.transform([q])[0], fitted.transform(d))


def looped_bm25(counts, holders=np.count_nonzero, start=lambda c: np.zeros(c.shape)):
    weights = start(counts)
    for (row, word), f in np.ndenumerate(counts):
        h, length = holders(counts[:, word]), counts[row].sum() / counts.sum(axis=1).mean()
        rarity = math.log(1 + (len(counts) - h + 0.5) / (h + 0.5))
        weights[row, word] = rarity * f / (f + 1.5 * (0.25 + 0.75 * length))
    return weights


def from_zero(query, document):
    total = 0
    for x in query:
        best = 0
        for y in document:
            best = max(best, x @ y)
        total += best
    return total


SAME, DIFFERENT = ((a1 + a2) * (b1 + b2)).expand(), ((a1 - a2) * (b1 - b2)).expand()

WRONG = [
    ("two_signs_steps", [SAME, DIFFERENT, (SAME - DIFFERENT) ** 2], "gap_between_the_estimates"),
    ("components_needed", 25, "deviation_for_variance"),
    ("components_needed", 30, "cosine_not_squared"),
    ("components_needed", 600, "cosine_not_squared"),
    ("projected_scores", lambda q, d, s: q @ s @ s.T @ d.T, "summed_not_averaged"),
    (
        "projected_scores",
        lambda q, d, s: q @ s @ (d @ s).T / len(s),
        "divided_by_the_old_dimension",
    ),
    (
        "projected_scores",
        unread(lambda q, d, s: np.outer((q @ s).sum(1), (d @ s).sum(1)) / s.shape[1]),
        "averaged_before_multiplying",
    ),
    (
        "truncated_cosines",
        lambda q, d, m: d[:, :m] @ q[:m] / norm(d[:, :m], axis=1, keepdims=True) / norm(q[:m]),
        "column_against_a_row",
    ),
    ("max_sim", unread(lambda q, d: (np.unique(q, axis=0) @ d.T).max(axis=1).sum()), None),
    ("max_sim", unread(lambda q, d: (q @ d.T).max(axis=1, initial=-100).sum()), None),
    ("bm25_weights", unread(lambda c: looped_bm25(c) * (len(c) > 1)), None),
    ("pca_cosines", library_pca, "centred"),
    ("pca_cosines", on_axes(lambda d, m: np.linalg.svd(d)[2][:, :m]), "columns_for_axes"),
    ("pca_cosines", on_axes(lambda d, m: np.linalg.eigh(d.T @ d)[1][:, :m]), "worst_axes"),
    (
        "truncated_cosines",
        lambda q, d, m: (d / norm(d, axis=1)[:, None])[:, :m] @ (q / norm(q))[:m],
        "lengths_before_cutting",
    ),
    ("truncated_cosines", lambda q, d, m: d[:, :m] @ q[:m], "not_normalised"),
    ("truncated_cosines", lambda q, d, m: cosines(q[:m], d[:m]), "rows_for_components"),
    ("truncated_cosines", lambda q, d, m: cosines(q[:m], d), "only_one_side_cut"),
    ("every_pair_wins", [[1, 0], [0, 2], [-3, 0], [0, -4]], "diagonals_cross"),
    ("every_pair_wins", [[1, 1], [1, 1], [2, 0], [0, 3]], "three_in_line"),
    ("bm25_weights", lambda c: looped_bm25(c, holders=sum), "occurrences_for_holders"),
    ("bm25_weights", lambda c: looped_bm25(c, start=np.zeros_like), "stored_as_integers"),
    ("bm25_weights", unread(lambda c: np.zeros(c.shape)), None),
    ("max_sim", from_zero, "best_starts_at_zero"),
    ("max_sim", lambda q, d: np.max(d @ q.T, axis=1).sum(), "best_for_each_document_token"),
    ("max_sim", lambda q, d: np.max(q @ d.T), "one_best_cell"),
]

EQUIVALENT = {
    "pca_cosines": {
        "_, _, axes = np.linalg.svd(np.asarray(documents), full_matrices=True)": (
            "the first m axes are the same"
        )
    }
}
