"""Chapter 2: wrong answers written without sight of the records, and equivalent mutants."""

import math
from functools import reduce

import numpy as np
import sympy as sp

a1, a2, b1, b2, c, s = sp.symbols("a1 a2 b1 b2 c s", real=True)
ONE_TURNED = (c * a1 - s * a2) * b1 + (s * a1 + c * a2) * b2
TURNED = (c * a1 - s * a2) * (c * b1 - s * b2) + (s * a1 + c * a2) * (s * b1 + c * b2)
PLAIN = a1 * b1 + a2 * b2


def refusing(is_bad):
    return lambda a, b: not (is_bad(a) or is_bad(b)) and len(a) == len(b)


WRONG = [
    ("magnitude", lambda a: (a**2).sum(), "no_square_root"),
    ("magnitude", lambda a: np.sqrt(a.sum() ** 2), "added_before_squaring"),
    ("magnitude", lambda a: len(a), "dimension_for_length"),
    ("magnitude", lambda a: math.sqrt(a[0] ** 2 + a[1] ** 2), "fixed_dimension"),
    ("magnitude", lambda a: (a[-1] * a[-1]) ** 0.5, "one_component_only"),
    *(
        ("can_be_compared", refusing(is_bad), name)
        for is_bad, name in [
            (lambda v: np.isnan(v).any() or not v.any(), "infinity_gets_through"),
            (lambda v: not np.isfinite(v).all() or v.sum() == 0, "components_cancel"),
            (lambda v: not np.isfinite(v).all() or 0 in v, "one_zero_is_enough"),
            (lambda v: np.nan in v or np.inf in v or not v.any(), "nan_gets_through"),
            (lambda v: np.isnan(v).any() or np.inf in v or not v.any(), "infinity_gets_through"),
        ]
    ),
    ("arrow_between_tips", [3, -5, -4], "points_backwards"),
    ("arrow_between_tips", [-3, 1, 4], "lost_a_minus_sign"),
    ("sigma_by_hand", 34, "counted_from_zero"),
    ("sigma_by_hand", 10, "left_out_the_last_term"),
    ("length_by_hand", sp.sqrt(19), "negative_square"),
    ("length_by_hand", 39, "no_square_root"),
    ("turn_both_steps", [ONE_TURNED, ONE_TURNED.expand(), PLAIN], "turned_one_vector"),
    ("turn_both_steps", [TURNED, TURNED.expand() - 2 * s**2 * a2 * b2, PLAIN], "minus_times_minus"),
    ("can_be_compared", lambda a, b: len(a) == len(b), "zero_vector_gets_through"),
    (
        "can_be_compared",
        refusing(lambda v: not all(np.isfinite(v)) or not any(v > 0)),
        "signs_tested",
    ),
    (
        "magnitude",
        lambda a: reduce(lambda total, x: (total + x * x) ** 0.5, a, 0),
        "root_at_every_step",
    ),
    ("sigma_by_hand", 3, "no_factor_and_no_last_term"),
    ("magnitude", lambda a: abs(a).sum() if a.sum() else 0, "components_cancel"),
    ("magnitude", lambda a: abs(a[1:]).sum(), "walked_along_the_axes"),
    ("magnitude", lambda a: math.hypot(*a) if a[0] else 0, "needless_test"),
    ("can_be_compared", refusing(lambda v: not all(np.isfinite(v)) or len({*v}) == 1), None),
]

EQUIVALENT = {}
