import math

import numpy as np
import pytest
import sympy as sp
from scipy.linalg import blas, lstsq, null_space

import solutions
from simbook.everyday import everyday
from tests.answers import assert_named, assert_right


def numbers_in_prose(shown):
    return {
        "and {} is {} full turns with {} left over": (
            shown("as floats: {}"),
            shown("as floats: {}") // 256,
            shown("as int8:   {}"),
        ),
        "$d_1$ scores {} against": shown.table("d1", "dot product"),
        "$4 + 4 + 24 = {}$": shown.table("2 d1", "dot product"),
        "scores only {}.": shown.table("a copy of q", "dot product"),
    }


def checked_dot(a, b):
    if len(a) != len(b):
        raise ValueError
    return np.dot(a, b)


def plain_leftover(a, b):
    t = math.fsum(a * b) / math.hypot(*b) ** 2
    return [x - t * y for x, y in zip(a, b, strict=True)]


def in_place(a, b):
    a -= (a @ b) / (b @ b) * b
    return a


a1, a2, b1, b2, length_a, length_b = sp.symbols("a1 a2 b1 b2 length_a length_b")

RIGHT = {
    "dot_by_hand": [-8, -8.0, np.dot([4, -3, -2], [2, 6, -1])],
    "dot_product": [
        lambda a, b: sum(x * y for x, y in zip(a, b, strict=True)),
        checked_dot,
        lambda a, b: a @ b,
        lambda a, b: np.float32(a) @ np.float32(b),
        lambda a, b: blas.ddot(*np.stack([a, b])),
    ],
    "sum_dot_difference_steps": [
        [
            sp.Matrix([a1 + b1, a2 + b2]).dot([a1 - b1, a2 - b2]),
            a1**2 - b1**2 + a2**2 - b2**2,
            (length_a + length_b) * (length_a - length_b),
        ]
    ],
    "shadow_by_hand": [sp.Matrix([4, -1, 3]).project(sp.Matrix([1, 2, 2]))],
    "without_shadow": [
        plain_leftover,
        lambda a, b: a - np.outer(b, b) @ a / np.linalg.norm(b) ** 2,
        lambda a, b: a - b * lstsq(b[:, None], a)[0],
    ],
    "better_than_a_copy": [(10, -1), np.array([-0.1, 6.4]), sp.Matrix([-100, 100])],
}


@pytest.mark.parametrize("name", RIGHT)
def test_right_answers_in_other_styles_pass(name):
    assert_right(name, RIGHT[name])


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("dot_product", lambda a, b: checked_dot(np.int8(a), np.int8(b)), "int8_overflow"),
        ("dot_product", lambda a, b: sum(np.int8(a) * np.int8(b)), "int8_overflow"),
        ("dot_product", lambda a, b: (a * b).sum(), "dimensions_not_checked"),
        (
            "dot_product",
            lambda a, b: sum(map(np.multiply, a, b)),
            "dimensions_not_checked",
        ),
        (
            "dot_product",
            lambda a, b: sum(a[i] * b[i] for i in range(len(a))),
            "dimensions_not_checked",
        ),
        ("dot_product", lambda a, b: np.outer(a, b).sum(), "product_of_sums"),
        ("without_shadow", in_place, "changed_its_input"),
        ("shadow_by_hand", [8 / 9, 16 / 9, 16 / 9], "decimal_not_exact"),
        ("shadow_by_hand", sp.Rational(8, 3), "signed_length_only"),
    ],
)
def test_wrong_answers_as_people_write_them_are_named(name, answer, mistake):
    assert_named(name, answer, mistake)


@pytest.mark.parametrize("dimension", [2, 3, 17, 384])
def test_references_agree_with_numpy_and_scipy(dimension):
    a, b = np.random.default_rng(dimension).normal(size=(2, dimension))
    assert solutions.dot_product(a, b) == pytest.approx(np.dot(a, b), abs=1e-12)
    across = null_space(b[None])
    assert solutions.without_shadow(a, b) == pytest.approx(across @ (across.T @ a), abs=1e-12)


def test_reference_does_not_overflow():
    assert solutions.dot_product(np.int8([100, 100]), np.int8([100, 100])) == 20_000


def test_claims_in_the_prose():
    assert divmod(20_000, 256) == (78, 32)
    collection = everyday()
    queries, documents = collection.vectors("minilm")
    query = queries[collection.query_ids.index("boiled-egg/1")]
    answer, unrelated = (
        query * documents[collection.document_ids.index(f"{topic}/answer")]
        for topic in ("boiled-egg", "tides")
    )
    assert collection.relevance["boiled-egg/1"]["boiled-egg/answer"] == 2
    assert np.sum(answer > 0) > 200 and answer.max() < 0.1 * answer.sum()
    assert abs(unrelated.sum()) < 0.2 * np.abs(unrelated).sum()
