"""What an exception says of the line that raised it, in a beginner's terms."""

import re
from typing import NamedTuple

from autograder.judge.observe import Failure

UNEXPLAINED = "raised_an_exception"
FLAT_BESIDE_ROWS = "flat_array_beside_rows"
FUNCTION = r"'(?:builtin_function_or_method|function|method|numpy\.ufunc|numpy\._ArrayFunction\w+)'"
NUMBER = r"'(?:int|float|bool|numpy\.(?:int|float|bool)\w*)'"
WORDS = {
    "int": "a whole number", "float": "a number", "float64": "a number", "int64": "a whole number",
    "str": "a string", "list": "a list", "tuple": "a tuple", "dict": "a dict", "set": "a set",
    "ndarray": "an array", "NoneType": "`None`", "builtin_function_or_method": "an uncalled method",
}  # fmt: skip


class Crash(NamedTuple):
    """`sign` is looked for in the exception, and its groups fill the explanation.

    A group that is named holds a type, and is put in words.
    """

    name: str
    sign: str
    explanation: str


CRASHES = (
    Crash(
        "undefined_name",
        "^NameError",
        "It uses a name that is not defined. Check the spelling, and that you define or import it "
        "first.",
    ),
    Crash(
        "unfinished",
        "^NotImplementedError",
        "It still reaches `raise NotImplementedError` on this input.",
    ),
    Crash(
        "used_before_it_is_set",
        r"^UnboundLocalError.*'(\w+)'",
        "The line below reads `{0}` before the function has given it a value. A name that is set "
        "anywhere in a function is its own throughout, and hides any `{0}` outside it.",
    ),
    Crash(
        "array_in_a_test",
        "truth value of an array",
        "A whole array stands where Python needs one true or false, as it does for `if`, `and`, "
        "`or`, `not`, `max` and `min`. `.any()` and `.all()` give one, and `&`, `|`, `~` and "
        "`np.maximum` work item by item.",
    ),
    Crash(
        "array_for_a_number",
        "converted to Python scalars",
        "A whole array is given to something that takes one number, as `int`, `float` and `math`'s "
        "functions do. NumPy's functions, and `.astype`, work on every item.",
    ),
    Crash(
        "square_brackets_on_a_function",
        f"{FUNCTION} object is not subscriptable",
        "The line below puts square brackets after a function. Calling it takes round ones.",
    ),
    Crash(
        "function_not_called",
        f"{FUNCTION} (?:object is not iterable|has no len)",
        "A function or method is used without being called. A call needs `()`.",
    ),
    Crash(
        "value_called",
        r"'(?P<a>[\w.]+)' object is not callable",
        "The line below uses {a} as if it were a function. Round brackets straight after a value "
        "call it: they neither multiply nor index. Mind too that a variable hides any function of "
        "the same name.",
    ),
    Crash(
        "no_such_function",
        r"module '([\w.]+)' has no attribute '(\w+)'",
        "`{0}` has nothing called `{1}`. Check the spelling, and which module it is in.",
    ),
    Crash(
        "no_such_method",
        r"'(?P<a>[\w.]+)' object has no attribute '(\w+)'",
        "The line below asks {a} for `.{1}`, which it does not have. Check the spelling, and what "
        "kind of value it is by then.",
    ),
    Crash(
        "no_such_argument",
        r"unexpected keyword argument '(\w+)'|'(\w+)' is an invalid keyword",
        "The function that the line below calls has no argument named `{0}`. Look up those it has.",
    ),
    Crash(
        "wrong_number_of_arguments",
        r"takes (?:exactly|at most|from|no|\d).*given|missing \d+ required|expected at most \d",
        "The line below calls a function with too many arguments, or too few.",
    ),
    Crash(
        "shape_without_brackets",
        r"Cannot interpret '\d+' as a data type",
        "A number stands where NumPy expects a type. A shape is one argument, in brackets of its "
        "own: `np.zeros((rows, columns))`.",
    ),
    Crash(
        "fraction_for_a_count",
        r"float\d*' object cannot be interpreted as an integer|slice indices must be integers"
        r"|indices must be integers or slices, not (?:numpy\.)?float|only integers, slices",
        "Something on the line below is taken for an index, a count or an axis, and is not an "
        "integer. Note that `/` always gives a float, that `for x in a` gives items and not "
        "indices, and that the second argument of `np.max` is an axis.",
    ),
    Crash(
        "fraction_for_a_count",
        "arrays used as indices must be of integer",
        "The line below indexes with an array that does not hold integers. Print its `.dtype`: "
        "`np.zeros`, `/` and anything joined to an empty list or array give floats, even whole "
        "ones.",
    ),
    Crash(
        "array_for_one_index",
        "only integer scalar arrays can be converted",
        "An array stands where one index or count is needed. Only a NumPy array can be indexed by "
        "another: a list or a tuple cannot.",
    ),
    Crash(
        "number_for_a_collection",
        f"{NUMBER} (?:object is not (?:iterable|subscriptable)|has no len|is not iterable)"
        "|invalid index to scalar variable",
        "The line below has a single number where several items are expected.",
    ),
    Crash(
        "none_for_a_collection",
        "'NoneType' (?:object is not (?:iterable|subscriptable)|has no len)",
        "The line below has `None` where several items are expected. `.sort()` and `.append()` "
        "give `None`, for example, and so does a function with no `return`.",
    ),
    Crash(
        "string_for_a_collection",
        "string indices must be integers",
        "The line below looks something up in a string. Mind that a loop over a dict hands out "
        "its keys, and not what is stored under them.",
    ),
    Crash(
        "item_not_in_the_list",
        "(?:is|x) not in list",
        "The line below looks for an item that the list does not hold. `.index` and `.remove` "
        "raise an error then, and `in` can test for it first.",
    ),
    Crash(
        "no_such_place",
        "list assignment index out of range",
        "The line below stores an item in a place that its list does not have. Assigning never "
        "makes a list longer: `append` does.",
    ),
    Crash(
        "collection_for_a_key",
        r"unhashable type: '(?P<a>[\w.]+)'",
        "The line below has {a} where one key of a dict, or one item of a set, is expected.",
    ),
    Crash(
        "wrong_number_of_names",
        "values to unpack|cannot unpack non-iterable",
        "The line below unpacks a value into names, and there are not as many names as items. "
        "Print the value to see what it holds.",
    ),
    Crash(
        "types_do_not_mix",
        r"(?:unsupported operand type\(s\) for [^:]+:|not supported between instances of) "
        r"'(?P<a>[\w.]+)' and '(?P<b>[\w.]+)'",
        "On the line below, or inside a function that it calls, {a} meets {b} in an operation "
        "that cannot work on those.",
    ),
    Crash(
        "types_do_not_mix",
        r"bad operand type for [^:]+: '(?P<a>[\w.]+)'",
        "The line below does arithmetic on {a}, which has none.",
    ),
    Crash(
        "types_do_not_mix",
        "can't multiply sequence by non-int|can only concatenate",
        "The line below does arithmetic on a list, a tuple or a string. For those, `+` joins and "
        "`*` repeats. Arithmetic needs numbers or NumPy arrays.",
    ),
    Crash(
        "types_do_not_mix",
        r"'(?P<a>[\w.]+)' object cannot be interpreted as an integer",
        "The line below has {a} where one whole number is needed.",
    ),
    Crash(
        "caret_for_power",
        "ufunc 'bitwise_xor'",
        "In Python `^` is an operation on bits. A power is `**`, and a transpose is `.T`.",
    ),
    Crash(
        "no_such_axis",
        "is out of bounds for array of dimension|too many indices for array",
        "The line below uses an axis that its array does not have. Print the array's `.shape`, and "
        "check what each argument of the call means.",
    ),
    Crash(
        "rows_of_unequal_shape",
        "inhomogeneous shape",
        "The line below makes an array from items that are not all of one shape.",
    ),
    Crash(
        "changed_while_looping",
        "changed size during iteration",
        "It adds to a dict or a set, or takes from one, while a loop is going through it.",
    ),
    Crash(
        "least_of_nothing",
        "empty sequence|argument is empty|zero-size array",
        "It asks for the least or the greatest of no items at all. Find out why there are none, "
        "and whether that case needs a test.",
    ),
    Crash(
        FLAT_BESIDE_ROWS,
        r"broadcast together with shapes \((\d+),\d+\) \(\1,\)",
        "A flat array with one number for each row meets a matrix, and NumPy lines it up with the "
        "columns. To go with the rows it must be a column, as `keepdims=True` leaves it.",
    ),
    # These have many causes, so they get advice and no name of their own.
    Crash(
        UNEXPLAINED,
        "could not be broadcast",
        "Two arrays' shapes do not line up. Print each one's `.shape`.",
    ),
    Crash(
        UNEXPLAINED,
        "could not broadcast input",
        "It stores a result in an array that was made with another size. Print the `.shape` of "
        "each.",
    ),
    Crash(
        UNEXPLAINED,
        "mismatch in its core dimension|not aligned",
        "In `x @ y`, `x` needs as many columns as `y` has rows.",
    ),
    Crash(UNEXPLAINED, "^KeyError", "It looks up a key that is not there. Which key, and why?"),
    Crash(
        UNEXPLAINED,
        "^IndexError",
        "An index on the line below is past the end of what it looks in.",
    ),
    Crash(
        UNEXPLAINED,
        "^ZeroDivisionError",
        "A divisor on the line below comes to 0. Work out what it holds there.",
    ),
)
# Those that say more than a guessed edit does.
NAMED = frozenset(crash.name for crash in CRASHES) - {UNEXPLAINED, FLAT_BESIDE_ROWS}


def explain(failure: Failure) -> tuple[str, str]:
    """The name and explanation of an exception on an input that has an answer."""
    opening = "It raised an exception on an input that has an answer."
    if failure.line.startswith("raise ") and failure.kind != "NotImplementedError":
        # A learner's own message may say anything.
        return UNEXPLAINED, f"{opening} The `raise` is your own: look at the test that leads to it."
    for crash in CRASHES:
        if found := re.search(crash.sign, str(failure)):
            types = {key: _in_words(name) for key, name in found.groupdict().items()}
            words = crash.explanation.format(*filter(None, found.groups()), **types)
            return crash.name, f"{opening} {words}" if crash.name == UNEXPLAINED else words
    return UNEXPLAINED, opening


def _in_words(type_name: str) -> str:
    return WORDS.get(type_name.rpartition(".")[2], f"a `{type_name}`")
