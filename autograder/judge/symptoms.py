"""Diagnoses that fit any function, for a wrong answer that matches no known mistake."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from autograder.judge import crashes
from autograder.judge.compare import Numbers, as_numbers, in_words, is_record, is_whole, same
from autograder.judge.observe import Failure, Outcome
from autograder.judge.plain import Plain
from autograder.judge.result import WRONG_HERE

Symptom: TypeAlias = tuple[str | None, str]

THROUGHOUT = "On this input and others like it, the result"
UNNAMED: Symptom = (
    None,
    f"{WRONG_HERE}. Print each step of your function on it, and find "
    "the first value that is not what you meant.",
)
NONE_AMONG_THE_ITEMS = (
    "Your result has `None` among its items. A search for the best leaves that, for one, if no "
    "candidate is left, or if none beats the value that it starts from."
)


def symptom(pairs: Sequence[tuple[Outcome, Outcome]], tolerance: float) -> Symptom:
    """Name what is wrong. `pairs` are (actual, expected); the first is the failure to be shown."""
    actual, expected = pairs[0]
    if actual.failure:
        return _raised(actual.failure, expected.failure)
    if expected.failure and repr(actual.value) == f"<{expected.failure.kind} object>":
        return "no_error_raised", "It returns the exception. Write `raise`, not `return`."
    if expected.failure:
        return (
            "no_error_raised",
            f"This input has no meaningful answer, so the function must raise "
            f"`{expected.failure.kind}` rather than return something that looks like one.",
        )
    if actual.value is None:
        printed = " Printing a value shows it to you, not to the caller." if actual.printed else ""
        return "returned_nothing", f"The function returned `None`. Is a `return` missing?{printed}"
    if isinstance(actual.value, list) and any(item is None for item in actual.value):
        return "none_among_the_items", NONE_AMONG_THE_ITEMS
    returned = [(a.value, e.value) for a, e in pairs if not e.failure]
    return (
        _turned_round(returned, tolerance)
        or _wrong_layout(returned)
        or _wrong_form(*returned[0])
        or _wrong_numbers(returned, tolerance)
    )


def _raised(failure: Failure, wanted: Failure | None) -> Symptom:
    if wanted:
        explanation = (
            f"It is right to refuse this input, but with `{wanted.kind}`, not `{failure.kind}`."
        )
        if not failure.line.startswith("raise"):
            explanation += " Test for the case yourself, before the arithmetic, and raise."
        return "wrong_exception", explanation
    if failure.kind == "TypeError" and not failure.line and "argument" in failure.message:
        return "wrong_signature", "It cannot be called with these arguments. Keep the stub's `def`."
    return crashes.explain(failure)


def _turned_round(pairs: Sequence[tuple[Plain, Plain]], tolerance: float) -> Symptom | None:
    """One case can look so by chance, as [False, True] does for [True, False]: all must."""
    if all(_is_flags(e) for _, e in pairs) and all(
        same(a, np.logical_not(e), tolerance) for a, e in pairs
    ):
        return "negated", "Every result is the opposite of the right one."
    if all(isinstance(e, list | np.ndarray) and same(a, e[::-1], tolerance) for a, e in pairs):
        return "reversed", "These are the right items in reverse order."
    return None


def _wrong_layout(pairs: Sequence[tuple[Plain, Plain]]) -> Symptom | None:
    """What shows in a list's make-up, whatever is wrong with its values."""
    if not all(isinstance(value, list | np.ndarray) for pair in pairs for value in pair):
        return None
    arrays = [(as_numbers(a), as_numbers(e)) for a, e in pairs if len(e)]
    shapes = [(a.shape, e.shape) for a, e in arrays if a is not None and e is not None]
    if len(set(shapes)) > 1 and len(shapes) == len(arrays):
        if all(len(e) == 2 and a == e[::-1] for a, e in shapes) and any(a != e for a, e in shapes):
            return "transposed", "Your result has its rows and columns the wrong way round."
        if all(len(e) == 2 and a == (e[0] * e[1],) for a, e in shapes):
            return "one_flat_list", "You put every number in one flat list. Keep the rows apart."
        if all(len(e) == 1 and a[1:] == (2,) for a, e in shapes):
            return "pairs_returned", "Each item of your result is a pair, and one value is wanted."
    if all(_are_distinct_ids(e) for _, e in pairs) and any(
        _are_ids(a) and not _are_distinct_ids(a) for a, _ in pairs
    ):
        return "repeated_item", "Your result can hold the same item twice. Each belongs there once."
    return None


def _are_ids(items: Plain) -> bool:
    return all(isinstance(item, str | np.integer) or type(item) is int for item in items)


def _are_distinct_ids(items: Plain) -> bool:
    return _are_ids(items) and len(set(items)) == len(items)


def _is_flags(value: Plain) -> bool:
    return isinstance(value, bool) or (isinstance(value, np.ndarray) and value.dtype == bool)


def _wrong_parts(actual: Plain, expected: list[Plain]) -> Symptom | None:
    """For a result of several arrays, such as (indices, scores)."""
    if not isinstance(actual, list) or len(actual) != len(expected):
        wanted = f"{len(expected)} arrays are wanted, the first of shape {expected[0].shape}"
        return "wrong_shape", f"It returned {in_words(actual)}, and {wanted}."
    for number, (part, target) in enumerate(zip(actual, expected, strict=True), start=1):
        if getattr(as_numbers(part), "shape", None) != target.shape:
            wanted = f"an array of shape {target.shape} is wanted"
            return "wrong_shape", f"Item {number} of your result is {in_words(part)}, and {wanted}."
    return None


def _wrong_form(actual: Plain, expected: Plain) -> Symptom | None:
    if isinstance(expected, list) and expected and all(type(x) is np.ndarray for x in expected):
        return _wrong_parts(actual, expected)
    if isinstance(expected, dict):
        if isinstance(actual, dict):
            return None
        return "wrong_type", f"It returned {in_words(actual)}, and a dict is wanted."
    yours, target = as_numbers(actual), as_numbers(expected)
    contrast = f"It returned {in_words(actual)}, and {in_words(expected)} is wanted."
    if target is None or (yours is None and not target.size):
        if is_record(expected) and not isinstance(actual, list | np.ndarray):
            return "wrong_type", contrast
        return None
    if yours is None:
        return "wrong_type", contrast
    if yours.shape != target.shape:
        return "wrong_shape", contrast
    if not np.isfinite(yours).all() and np.isfinite(target).all():
        return (
            "not_a_number",
            "The result holds NaN or infinity. Look for a division by zero, an overflow, or a "
            "square root, logarithm or arccos taken outside its range.",
        )
    return None


def _wrong_numbers(pairs: Sequence[tuple[Plain, Plain]], tolerance: float) -> Symptom:
    """Look for one simple relation that holds across every case."""
    all_yours: list[Numbers] = []
    all_targets: list[Numbers] = []
    for actual, expected in pairs:
        given, wanted = as_numbers(actual), as_numbers(expected)
        if given is None or wanted is None or given.shape != wanted.shape:
            return UNNAMED
        all_yours.append(given.ravel())
        all_targets.append(wanted.ravel())
    yours, target = np.concatenate(all_yours), np.concatenate(all_targets)
    if len(pairs) < 2 or len(set(target.tolist())) < 3 or not np.isfinite([yours, target]).all():
        return UNNAMED
    if all(np.array_equal(value, all_yours[0]) for value in all_yours):
        return "same_for_every_input", "It returns the same thing for inputs whose results differ."
    is_rounded = any(same(yours, target.round(n), 1e-9) for n in range(6))
    # Noughts and ones may be the answers to a question, and no rounded shares.
    if is_rounded and not is_whole(pairs[0][1]) and len(set(yours.tolist())) > 2:
        return "rounded", "The result is rounded. Return it in full, and round only to print."
    if same(yours, -target, tolerance):
        return "wrong_sign", f"{THROUGHOUT} has the right size and the wrong sign."
    largest = np.argmax(np.abs(target))
    factor, offset = yours[largest] / target[largest], yours[largest] - target[largest]
    if abs(factor) > 1e-3 and same(yours / factor, target, tolerance):
        return "constant_factor", f"{THROUGHOUT} is {factor:.4g} times the right one."
    if same(yours - offset, target, tolerance):
        return "constant_offset", f"{THROUGHOUT} is off by the same amount, {offset:+.4g}."
    return UNNAMED
