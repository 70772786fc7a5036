"""Each exception is provoked for real, so that a change in its wording is noticed."""

import math

import numpy as np
import pytest

from autograder.judge.crashes import CRASHES, UNEXPLAINED, explain
from autograder.judge.observe import Failure, call

LINES = [
    ("lenght(a)", "undefined_name", "not defined"),
    ("raise NotImplementedError", "unfinished", "still reaches"),
    ("sum = sum(a)", "used_before_it_is_set", "reads `sum`"),
    ("a > 0 and a < 2", "array_in_a_test", "`.any()`"),
    ("a[np.zeros(1)]", "fraction_for_a_count", "`.dtype`"),
    ("np.ones((3, 7)) / np.ones(3)", "flat_array_beside_rows", "must be a column"),
    ("math.sqrt(a)", "array_for_a_number", "every item"),
    ("[].append[1]", "square_brackets_on_a_function", "round ones"),
    ("np.sum[a]", "square_brackets_on_a_function", "round ones"),
    ("[x for x in {}.values]", "function_not_called", "`()`"),
    ("a[0](a)", "value_called", "uses a number as"),
    ("a.T()", "value_called", "uses an array as"),
    ("np.ln(a)", "no_such_function", "`numpy` has nothing called `ln`"),
    ("a.append(1)", "no_such_method", "asks an array for `.append`"),
    ("a.sort().sum()", "no_such_method", "asks `None` for `.sum`"),
    ("np.argsort(a, reverse=True)", "no_such_argument", "named `reverse`"),
    ("sorted(a, descending=True)", "no_such_argument", "named `descending`"),
    ("[].append(1, 2)", "wrong_number_of_arguments", "too many"),
    ("(lambda x, y: x)(a)", "wrong_number_of_arguments", "too few"),
    ("np.zeros(2, 3)", "shape_without_brackets", "one argument"),
    ("range(len(a) / 2)", "fraction_for_a_count", "integer"),
    ("a[: len(a) / 2]", "fraction_for_a_count", "integer"),
    ("[a[x] for x in a]", "fraction_for_a_count", "integer"),
    ("list(a)[a.argsort()]", "array_for_one_index", "a list or a tuple"),
    ("list(len(a))", "number_for_a_collection", "single number"),
    ("a[0][0]", "number_for_a_collection", "single number"),
    ("list(a.sort())", "none_for_a_collection", "`.sort()`"),
    ("a.sort()[0]", "none_for_a_collection", "`None`"),
    ("[q[d] for q in {'q1': {}} for d in q]", "string_for_a_collection", "its keys"),
    ("['d1'].index('d2')", "item_not_in_the_list", "`in` can test"),
    ("['d1'].remove('d2')", "item_not_in_the_list", "`in` can test"),
    ("[][0] = 1", "no_such_place", "`append`"),
    ("['d1'] in {}", "collection_for_a_key", "has a list where"),
    ("x, y = a", "wrong_number_of_names", "unpacks"),
    ("[1] / 2", "types_do_not_mix", "a list meets a whole number"),
    ("(1, 2) >= 0.5", "types_do_not_mix", "a tuple meets"),
    ("-'d1'", "types_do_not_mix", "on a string"),
    ("list(a) * 0.5", "types_do_not_mix", "repeats"),
    ("range((1, 2))", "types_do_not_mix", "a tuple where"),
    ("a ^ 2", "caret_for_power", "`**`"),
    ("a.sum(axis=1)", "no_such_axis", "`.shape`"),
    ("a[:, 0]", "no_such_axis", "`.shape`"),
    ("np.array([a, 0])", "rows_of_unequal_shape", "one shape"),
    ("[d.pop(x) for d in [{1: 1, 2: 2}] for x in d]", "changed_while_looping", "a loop"),
    ("max([])", "least_of_nothing", "no items"),
    ("a[:0].max()", "least_of_nothing", "no items"),
    ("a + a[:2]", UNEXPLAINED, "do not line up"),
    ("a[:2] = a", UNEXPLAINED, "another size"),
    ("a @ a[:2]", UNEXPLAINED, "as many columns"),
    ("np.dot(a, a[:2])", UNEXPLAINED, "as many columns"),
    ("{}['d1']", UNEXPLAINED, "a key"),
    ("a[3]", UNEXPLAINED, "past the end"),
    ("1 / 0", UNEXPLAINED, "comes to 0"),
]


def explained(line):
    namespace = {"np": np, "math": math}
    exec(f"def answer(a):\n    {line}", namespace)
    return explain(call(namespace["answer"], (np.array([1.0, 2.0, 3.0]),)).failure)


@pytest.mark.parametrize(("line", "name", "words"), LINES)
def test_an_exception_is_named_and_explained(line, name, words):
    found, explanation = explained(line)
    assert found == name and words in explanation


def test_every_entry_is_provoked():
    assert {name for _, name, _ in LINES} == {crash.name for crash in CRASHES}
    said = [explained(line)[1] for line, _, _ in LINES]
    for crash in CRASHES:
        assert any(crash.explanation.rpartition("}")[2] in words for words in said), crash.sign


def test_a_learners_own_message_is_not_taken_for_pythons():
    failure = Failure("ValueError", "empty sequence", line='raise ValueError("empty sequence")')
    assert explain(failure)[0] == UNEXPLAINED
