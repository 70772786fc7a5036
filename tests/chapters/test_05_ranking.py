import heapq
import math

import numpy as np
import pytest
import sympy as sp
from scipy.spatial import distance
from scipy.stats import rankdata
from sklearn.neighbors import NearestNeighbors

import solutions
from simbook.everyday import everyday
from simbook.example import DOCUMENTS, QUERY
from simbook.figures.ch05_ranking import slide_a_component
from tests.answers import assert_named, assert_right


def numbers_in_prose(shown):
    d1, d2, d3 = (shown.table(name, "as a decimal") for name in DOCUMENTS)
    return {
        r"\cos(q, d_1) \approx {}": d1,
        **{rf"\sqrt{{{n}}} \approx {{}}": math.sqrt(n) for n in (27, 2, 5)},
        r"\frac{18}{{}} \approx {}": (math.sqrt(14 * 27), d2),
        r"\frac{2}{{}} \approx {}": (math.sqrt(14 * 2), d3),
        "less than {} below": math.ceil(100 * (1 - d2 / d1)) / 100,
        "it is {} longer": math.sqrt(27 / 21) - 1,
        r"= \sqrt{3} \approx {}": math.dist(QUERY, DOCUMENTS["d1"]),
        r"2\sqrt{3} \approx {}": math.dist(QUERY, DOCUMENTS["d3"]),
        "prefers $d_1$, {} to {},": (d1, d2),
    }


def plain_top_k(scores, k):
    return sorted(range(len(scores)), key=lambda index: scores[index], reverse=True)[:k]


def plain_search(query, documents, k):
    return plain_top_k([sum(query * d) / math.hypot(*query) / math.hypot(*d) for d in documents], k)


def unit_search(query, documents, k):
    return np.argsort(documents / np.linalg.norm(documents, axis=1)[:, None] @ query)[::-1][:k]


def scipy_distance(a, b):
    return distance.cdist([a], [b]).item()


def unstable_when_long(scores, k):
    """What an unstable sort may do. NumPy's own order for ties depends on the processor."""
    places = np.arange(len(scores))
    return np.lexsort((places % 7 if len(scores) > 16 else places, -scores))[:k]


def unsorted_when_long(scores, k):
    """What `argpartition` may do: the right k, in order only if the list is short."""
    best = plain_top_k(scores, k)
    return best[1::2] + best[::2] if len(scores) > 256 else best


RIGHT = {
    "ranking_by_hand": [("D", "B", "C", "A")],
    "distance_by_hand": [sp.Matrix([3, -4, 2]).norm()],
    "euclidean_distance": [
        math.dist,
        lambda a, b: np.sqrt(a @ a - 2 * a @ b + b @ b),
        scipy_distance,
    ],
    "three_different_winners": [[(100, -3), (8, 4), (4, 1)], [[0, 50], [0.2, 0.1], [3, 2]]],
    "top_k": [
        plain_top_k,
        lambda scores, k: heapq.nlargest(k, range(len(scores)), key=scores.__getitem__),
        lambda scores, k: np.lexsort((np.arange(len(scores)), -np.float32(scores)))[:k],
        lambda scores, k: np.argsort(rankdata(-scores, method="ordinal"))[:k],
    ],
    "search_by_cosine": [
        plain_search,
        unit_search,
        lambda query, documents, k: distance.cdist([query], documents, "cosine")[0].argsort()[:k],
    ],
}


@pytest.mark.parametrize("name", RIGHT)
def test_right_answers_in_other_styles_pass(name):
    assert_right(name, RIGHT[name])


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("euclidean_distance", distance.sqeuclidean, "squared_distance"),
        (
            "euclidean_distance",
            lambda a, b: np.linalg.norm(a - b),
            "dimensions_not_checked",
        ),
        ("top_k", lambda s, k: np.argsort(s)[-k:], "ascending_order"),
        ("top_k", lambda s, k: np.argsort(s, kind="stable")[::-1][:k], "ties_to_the_higher_index"),
        ("top_k", unstable_when_long, "ties_in_any_order"),
        ("top_k", lambda s, k: sorted(s, reverse=True)[:k], "scores_for_indices"),
        ("top_k", unsorted_when_long, "partition_not_sorted"),
        ("search_by_cosine", lambda q, d, k: plain_top_k(d @ q, k), "not_normalised"),
        (
            "search_by_cosine",
            lambda q, d, k: plain_top_k(d @ q / np.linalg.norm(d) / np.linalg.norm(q), k),
            "not_normalised",
        ),
    ],
)
def test_wrong_answers_as_people_write_them_are_named(name, answer, mistake):
    assert_named(name, answer, mistake)


@pytest.mark.parametrize("dimension", [2, 3, 17, 384])
def test_references_agree_with_scipy_and_scikit_learn(dimension):
    rng = np.random.default_rng(dimension)
    query, *documents = rng.normal(size=(40, dimension))
    assert solutions.euclidean_distance(query, documents[0]) == pytest.approx(
        distance.euclidean(query, documents[0])
    )
    _, (nearest,) = NearestNeighbors(metric="cosine").fit(documents).kneighbors([query], 7)
    assert solutions.search_by_cosine(query, documents, 7).tolist() == nearest.tolist()
    tied = rng.integers(-3, 4, dimension)
    assert solutions.top_k(tied, 20).tolist() == plain_top_k(tied, 20)


def test_claims_about_the_flip():
    d1, d2 = DOCUMENTS["d1"], DOCUMENTS["d2"]
    assert 0.99 < (1 - distance.cosine(QUERY, d2)) / (1 - distance.cosine(QUERY, d1)) < 1
    assert round(np.linalg.norm(d2) / np.linalg.norm(d1), 2) == 1.13
    assert [np.sum((2 * QUERY - d) ** 2) for d in (d1, d2)] == [13, 11]


def test_the_slider_flips_each_ranking():
    slider, view = slide_a_component().widget.children
    assert "d2 by dot product, d1 by cosine and d1 by distance" in view.value
    for value, winners in (
        (3 + slider.step, "d2 by dot product, d2 by cosine and d1 by distance"),
        (slider.max, "d2 by dot product, d1 by cosine and d1 by distance"),
    ):
        slider.value = value
        assert winners in view.value


def test_each_measure_favours_the_lengths_that_the_prose_says():
    queries, documents = everyday().vectors("minilm")
    lengths = np.linalg.norm(documents, axis=1)
    dots = queries @ documents.T
    dot, cosine, near = (
        lengths[scores.argmax(axis=1)].mean()
        for scores in (dots, dots / lengths, dots - lengths**2 / 2)
    )
    assert dot > cosine > near
