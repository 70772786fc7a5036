import heapq
import json
import math
import tracemalloc

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import distance
from sklearn.metrics.pairwise import linear_kernel

import solutions
from simbook import approximate
from simbook.retrieval import ranked
from solutions import ch12_scale
from tests.answers import assert_named, assert_right


def numbers_in_prose(shown):
    claims, n, abstracts = shown("({}, {}) ({}, 384)")
    half, most = (shown.table(probes, "neighbour recall at 10") for probes in ("16", "32"))
    return {
        "for {} scientific claims and {} abstracts": (claims, abstracts),
        "here about {} million": round(claims * abstracts * n / 1e6, -2),
        "lets in only {} more": 10 * np.log(10),
        "of these take {} MB": 4 * n,
        "The largest float16 is {},": float(np.finfo(np.float16).max),
        "For our {} it suggests {} lists": (abstracts, np.sqrt(abstracts)),
        "going from {} to {} takes as much reading as reaching {}": (half, most, half),
    }


def dot(a, b):
    return sum(x * y for x, y in zip(a.tolist(), b.tolist(), strict=True))


def plain_search(queries, documents, k):
    rows = [[(dot(q, d), n) for n, d in enumerate(documents)] for q in queries]
    best = [heapq.nlargest(k, row) for row in rows]  # a tie goes to the higher index
    return [[n for _, n in row] for row in best], [[score for score, _ in row] for row in best]


def picked(scores, indices):
    return indices, np.take_along_axis(scores, indices, 1)


def float32_search(queries, documents, k):
    scores, k = np.float32(queries) @ np.float32(documents).T, min(k, len(documents))
    indices, best = picked(scores, np.argpartition(-scores, k - 1)[:, :k])
    return picked(scores, np.take_along_axis(indices, np.argsort(-best), 1))


def kernel_search(queries, documents, k):
    scores = linear_kernel(queries, documents)
    return picked(scores, scores.argsort()[:, ::-1][:, :k])


def plain_probe(query, documents, centroids, lists, probes, k):
    opened = sorted(range(len(centroids)), key=lambda n: -dot(centroids[n], query))[:probes]
    candidates = [n for n, home in enumerate(lists) if home in opened]
    return sorted(candidates, key=lambda n: -dot(documents[n], query))[:k]


def masked_probe(query, documents, centroids, lists, probes, k):
    opened = np.isin(lists, (centroids @ query).argsort()[-probes:])
    return np.where(opened, documents @ query, -np.inf).argsort()[::-1][: min(k, opened.sum())]


def kernel_probe(query, documents, centroids, lists, probes, k):
    (opened,), _ = kernel_search([query], centroids, probes)
    candidates = np.concatenate([np.flatnonzero(lists == n) for n in opened])
    return candidates[kernel_search([query], documents[candidates], k)[0][0]]


RIGHT = {
    "search_budget": [[15.36e9, 4e9, 768e9]],
    "exact_search": [plain_search, float32_search, kernel_search],
    "float16_cosine": [
        lambda a, b: dot(a, b) / math.sqrt(dot(a, a) * dot(b, b)),
        lambda a, b: np.float16(solutions.cosine_similarity(a, b)),
        lambda a, b: 1 - distance.cosine(a.astype(float), b.astype(float)),
    ],
    "int8_dot": [
        dot,
        lambda a, b: np.float32(a) @ b,
        lambda a, b: sp.Matrix(a.tolist()).dot(b.tolist()),
    ],
    "cosine_from_bits": [sp.sqrt(3) / 2],
    "missed_neighbour": [[(0.9, 1), (2, 1.9), (-1, 3)]],
    "probe_search": [plain_probe, masked_probe, kernel_probe],
}


@pytest.mark.parametrize("name", RIGHT)
def test_right_answers_in_other_styles_pass(name):
    assert_right(name, RIGHT[name])


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        (
            "exact_search",
            lambda q, d, k: picked(q @ d.T, np.argpartition(-q @ d.T, k - 1)[:, :k]),
            "argpartition_not_sorted",
        ),
        ("int8_dot", np.dot, "int8_overflow"),
        ("int8_dot", lambda a, b: (a * b).astype(np.int64).sum(), "int8_overflow"),
        (
            "int8_dot",
            lambda a, b: sum(x * y for x, y in zip(a, b, strict=True)),
            "int8_overflow",
        ),
        (
            "float16_cosine",
            lambda a, b: np.float32(np.sum(a * b)) / np.sqrt(np.sum(a**2) * np.sum(b**2)),
            "float16_overflow",
        ),
    ],
)
def test_wrong_answers_as_people_write_them_are_named(name, answer, mistake):
    assert_named(name, answer, mistake)


@given(st.integers(1, 6), st.integers(1, 90), st.integers(1, 100), st.integers(1, 60), st.randoms())
def test_exact_search_equals_a_stable_sort_whatever_the_blocks(count, size, k, block, random):
    rng = np.random.default_rng(random.getrandbits(32))
    queries, documents = rng.integers(-3, 4, (count, 3)), rng.integers(-3, 4, (size, 3))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ch12_scale, "BLOCK", block)
        patch.setattr(ch12_scale, "OPENING", random.randint(1, 20))
        found = solutions.exact_search(queries, documents, k)
    scores = queries @ documents.T
    np.testing.assert_array_equal(found, picked(scores, np.argsort(-scores, kind="stable")[:, :k]))


@pytest.mark.parametrize(("dtype", "value"), [(np.int8, 100), (np.float16, 256)])
def test_exact_search_computes_wide(dtype, value):
    vectors = np.full((1, 2), value, dtype)
    assert solutions.exact_search(vectors, vectors, 1)[1] == 2 * value**2


def test_exact_search_holds_only_a_block_of_scores():
    rng = np.random.default_rng(0)
    queries, documents = (rng.standard_normal((n, 4), np.float32) for n in (1_000, 60_000))
    tracemalloc.start()
    solutions.exact_search(queries, documents, 10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6  # all the scores would take 240 MB


def test_claims_in_the_prose():
    assert approximate.int8_codes(np.array([1.0, 2, 3])).tolist() == [42, 85, 127]
    assert (round(10 * math.log(10)), divmod(20_000, 256)) == (23, (78, 32))
    queries, documents = approximate.science_vectors()
    assert round(len(queries) * documents.size, -8) == 600e6
    assert round(math.sqrt(len(documents))) == 72
    index, exact = approximate.inverted_file(documents, 72), ranked(queries @ documents.T, 10)
    found = np.array([index.search(query, 1, 10) for query in queries])
    assert approximate.kept(found, exact) == pytest.approx(1 / 2, abs=0.02)
    assert index.share_scored(queries, 1) < 1 / 50
    reference = solutions.probe_search(queries[0], documents, index.centroids, index.lists, 1, 10)
    assert found[0].tolist() == reference.tolist()

    curves = json.loads(approximate.MEASUREMENTS.read_text())["curves"]
    ours, theirs = (
        [point["recall"] for point in curves[f"{name}, inverted file"]]
        for name in ("NumPy", "Faiss")
    )
    assert ours == pytest.approx(theirs, abs=0.002)
    assert ours[0] == pytest.approx(approximate.kept(found, exact), abs=0.002)
