"""Chapter 4: wrong answers as learners write them, and equivalent mutants."""

import numpy as np
import sympy as sp
from numpy.linalg import norm

a1, a2, b1, b2 = sp.symbols("a1 a2 b1 b2", real=True)
GAP = (a1**2 + a2**2) * (b1**2 + b2**2) - (a1 * b1 + a2 * b2) ** 2
PLUS = (a1 * b2 + a2 * b1) ** 2


def cosine(a, b, refuses=lambda a, b: not (a.any() and b.any()), dot=np.dot):
    if refuses(a, b):
        raise ValueError
    return dot(a, b) / (norm(a) * norm(b))


def in_place(a, b):
    a /= norm(a)
    b /= norm(b)
    return a @ b


def zipped(a, b):
    return sum(x * y for x, y in zip(a, b, strict=False))


def stretched(a, b):
    return np.sum(a * b)


def angle(low, high, convert=np.degrees, dot=np.dot):
    return lambda a, b: convert(np.arccos(np.clip(cosine(a, b, dot=dot), low, high)))


WRONG = [
    *(
        ("cosine_similarity", answer, name)
        for answer, name in [
            (lambda a, b: a @ b / norm(a) * norm(b), "missing_brackets"),
            (
                lambda a, b: cosine(a, b, lambda a, b: not a.any() and not b.any()),
                "zero_vector_gives_nan",
            ),
            (
                lambda a, b: cosine(a, b, lambda a, b: 0 in (a.sum(), b.sum())),
                "refuses_a_good_vector",
            ),
            (in_place, "zero_vector_gives_nan"),
            (lambda a, b: a @ b / (len(a) * len(b)), "dimension_for_length"),
            (lambda a, b: cosine(a, b, dot=zipped), "dimensions_not_checked"),
            (lambda a, b: cosine(a, b, dot=stretched), "dimensions_not_checked"),
        ]
    ),
    ("angle_degrees", angle(-np.inf, np.inf), "arccos_past_one"),
    ("angle_degrees", angle(-np.inf, np.inf, float), "radians"),
    ("angle_degrees", angle(0, 1), "lost_obtuse_angles"),
    ("angle_degrees", angle(-np.inf, 1), "arccos_past_one"),
    ("angle_degrees", angle(-1, 1, np.radians), "converted_the_wrong_way"),
    ("angle_degrees", angle(-1, 1, dot=stretched), "dimensions_not_checked"),
    ("within_angle", lambda c, d: c >= np.cos(d), "degrees_for_radians"),
    ("within_angle", lambda c, d: c <= np.cos(np.radians(d)), "comparison_backwards"),
    ("within_angle", lambda c, d: c > np.cos(np.radians(d)), "boundary_left_out"),
    ("within_angle", lambda c, d: np.arccos(c) <= d, "degrees_for_radians"),
    ("within_angle", lambda c, d: c >= np.cos(np.degrees(d)), "converted_the_wrong_way"),
    ("within_angle", lambda c, d: np.arccos(c) <= np.degrees(d), "converted_the_wrong_way"),
    ("within_angle", lambda c, d: np.cos(c) >= np.cos(np.radians(d)), "cosine_taken_twice"),
    ("angle_degrees", lambda a, b: 90 * cosine(a, b), "straight_line"),
    ("within_angle", lambda c, d: c >= np.nan * d, "always_the_same"),
    ("cosine_by_hand", 11 / (3 * sp.sqrt(18)), "lost_a_minus_sign"),
    ("cosine_by_hand", 9 / (3 + sp.sqrt(18)), "added_the_lengths"),
    ("cauchy_schwarz_steps", [GAP, a1**2 * b2**2 + a2**2 * b1**2, PLUS], "squared_term_by_term"),
    ("cauchy_schwarz_steps", [GAP, GAP.expand(), PLUS], "squared_a_sum"),
    (
        "cosine_similarity",
        lambda a, b: cosine(a, b, lambda a, b: a @ b == 0),
        "refuses_a_right_angle",
    ),
    ("cosine_similarity", lambda a, b: cosine(a, b) / norm(b), "one_length_squared"),
    ("within_angle", lambda c, d: np.degrees(np.arccos(c)) <= d / 2, "wrong_conversion"),
    ("within_angle", lambda c, d: np.degrees(np.arccos(c)).round() <= d, "rounded"),
    ("within_angle", lambda c, d: np.arccos(c) >= d, "degrees_for_radians"),
    ("within_angle", lambda c, d: c >= np.cos(d * 3.14 / 180), "wrong_conversion"),
    ("cosine_similarity", lambda a, b: np.corrcoef(a, b)[0, 1], "correlation"),
    (
        "cosine_similarity",
        lambda a, b: 1 if np.array_equal(a, b) else cosine(a, b),
        "no_error_raised",
    ),
    ("angle_degrees", angle(-1, 1, lambda x: x / np.pi), "wrong_conversion"),
    ("angle_degrees", angle(-1, 1, lambda x: np.degrees(x) * (x > 0.04)), None),
    ("within_angle", lambda c, d: all(c >= np.cos(d)), "one_answer_for_all"),
    (
        "within_angle",
        lambda c, d: [True for x in c if x >= np.cos(np.radians(d))],
        "failures_left_out",
    ),
    ("within_angle", lambda c, d: c >= np.cos(np.radians(d)).round(3), "rounded"),
]

RAISES_ANYWAY = "`a @ b` raises ValueError for differing dimensions too"
ONLY_ROUNDING = "only rounding passes ±1, and the statement does not ask for it to be cut off"
CLIPPED_ALREADY = "the reference `cosine_similarity` has clipped it already"
LOOSER = ("~1, 1", "- 2, 1", "-1, 2")

EQUIVALENT = {
    "cosine_similarity": {
        "if a.shape < b.shape:": RAISES_ANYWAY,
        "if a.shape > b.shape:": RAISES_ANYWAY,
        "if lengths <= 0:": "a length is never negative",
        **{f"return float(np.clip(a @ b / lengths, {ends}))": ONLY_ROUNDING for ends in LOOSER},
    },
    "angle_degrees": {
        f"cosine = np.clip(cosine_similarity(a, b), {ends})": CLIPPED_ALREADY for ends in LOOSER
    },
}
