"""Chapter 0: the wrong answers that its first reader is likely to try."""


def in_a_copy(a):
    gaps = a.copy()
    gaps -= a.mean()
    return gaps


WRONG = [
    ("exact_average", 7 / 3, "decimal_not_exact"),
    ("exact_average", 7, "forgot_to_divide"),
    ("gaps_from_average", lambda a: [sum(a) / len(a) - x for x in a], "subtracted_backwards"),
    ("gaps_from_average", lambda a: a - sum({*a}) / len({*a}), None),
    ("gaps_from_average", in_a_copy, "fractions_in_an_integer_array"),
    ("gaps_from_average", lambda a: sorted(a - a.mean()), "results_sorted"),
    ("gaps_from_average", lambda a: abs(a - a.mean()).mean(), "gaps_combined"),
    ("gaps_from_average", lambda a: a - a.mean() if a.sum() else 0 * a, "needless_test"),
]
EQUIVALENT = {}
