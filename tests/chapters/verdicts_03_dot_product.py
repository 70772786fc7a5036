"""Chapter 3: wrong answers written without sight of the records, and equivalent mutants."""

import sympy as sp
from numpy.linalg import norm

a1, a2, b1, b2 = sp.symbols("a1 a2 b1 b2", real=True)
length_a, length_b = sp.symbols("length_a length_b", positive=True)
START = (a1 + b1) * (a1 - b1) + (a2 + b2) * (a2 - b2)


def compares_ndim(a, b):
    if a.ndim != b.ndim:
        raise ValueError
    return (a * b).sum()


def in_place(a, b):
    a -= (a @ b) / (b @ b) * b
    return a


WRONG = [
    ("dot_product", lambda a, b: a[-1] * b[-1], "last_product_only"),
    ("dot_product", lambda a, b: a @ b if len(a) == len(b) else ValueError(), "no_error_raised"),
    ("dot_product", compares_ndim, "dimensions_not_checked"),
    ("dot_product", lambda a, b: sum(a[i] * b[i] for i in range(1, len(a))), "skipped_a_component"),
    ("dot_product", lambda a, b: a * b, "products_not_summed"),
    ("without_shadow", lambda a, b: a - (a @ b) / norm(b) * b, "length_not_squared"),
    ("without_shadow", in_place, "changed_its_input"),
    ("without_shadow", lambda a, b: a - (a @ b) / (a @ a) * b, "wrong_length"),
    ("without_shadow", lambda a, b: (a @ b) / (b @ b) * b, "returned_the_shadow"),
    ("without_shadow", lambda a, b: a - (a @ b) / (norm(a) * norm(b)) * b, "one_length_of_each"),
    ("dot_by_hand", -12, "two_negatives"),
    ("dot_by_hand", [8, -18, 2], "products_not_summed"),
    ("dot_from_the_rules", 23, "one_side_only"),
    ("dot_from_the_rules", 14, "lost_a_minus_sign"),
    (
        "sum_dot_difference_steps",
        [START, START.expand(), length_a - length_b],
        "lengths_not_squared",
    ),
    (
        "sum_dot_difference_steps",
        [START, a1**2 + b1**2 + a2**2 + b2**2, length_a**2 + length_b**2],
        "lost_a_minus_sign",
    ),
    ("shadow_by_hand", [sp.Rational(8, 3) * x for x in (1, 2, 2)], "length_not_squared"),
    ("shadow_by_hand", [sp.Rational(8, 9) * x for x in (4, -1, 3)], "scaled_the_wrong_vector"),
    ("dot_product", lambda a, b: a @ b if len(a) == len(b) else -1, "no_error_raised"),
    ("dot_from_the_rules", 7, "lost_a_sign_and_a_factor"),
    ("shadow_by_hand", [sp.Rational(12, 9) * x for x in (1, 2, 2)], "lost_a_minus_sign"),
    ("without_shadow", lambda a, b: b - (a @ b) / (b @ b) * b, "taken_from_the_wrong_vector"),
    ("dot_product", lambda a, b: a @ b / b.sum(), "weighted_average"),
    ("dot_product", lambda a, b: round(a @ b, 3), "rounded"),
    ("without_shadow", lambda a, b: a - (a @ b) / len(b) ** 2 * b, "dimension_for_length"),
    ("without_shadow", lambda a, b: a - (a @ b) / max(b @ b, 1) * b, "held_to_a_limit"),
]

EQUIVALENT = {}
