"""Plain data as JSON. What a child sends is untrusted, so `decode` accepts only what it knows."""

import base64
import math
from typing import Any

import numpy as np

from autograder.judge import formula, plain
from autograder.judge.formula import Formula, Tree
from autograder.judge.observe import MAX_MESSAGE, MAX_PRINTED, Cause, Failure, Outcome
from autograder.judge.origin import MAX_REACHED
from autograder.judge.plain import Matrix, Opaque, Plain, Unordered

DTYPES = {np.dtype(code).str for code in "?bhiqBHIQefd"}


class ReplyError(Exception):
    """The message is not one that our own code would have sent."""


def encode(value: Plain) -> Any:
    """Plain data as something that `json.dumps` takes."""
    if isinstance(value, np.ndarray):
        value = value.astype(value.dtype.newbyteorder("="), copy=False)
        return {"array": [value.dtype.str, value.shape, base64.b64encode(value.tobytes()).decode()]}
    if isinstance(value, Formula):
        return {"formula": [value.tree, value.text]}
    if isinstance(value, Opaque):
        return {"opaque": value.description}
    if isinstance(value, Matrix):
        return {"matrix": [encode(row) for row in value]}
    if isinstance(value, Unordered):
        return {"set": [encode(item) for item in value]}
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, dict):
        return {"dict": [[key, encode(item)] for key, item in value.items()]}
    return {"blank": None} if value is ... else value


def encode_failure(failure: Failure | None) -> Any:
    """A failure as something that `json.dumps` takes."""
    if failure is None:
        return None
    return [failure.kind, failure.message, failure.line, failure.function, str(failure.cause)]


def encode_outcome(outcome: Outcome) -> Any:
    """An outcome as something that `json.dumps` takes."""
    failure = encode_failure(outcome.failure)
    parts = [encode(outcome.value), failure, outcome.printed, outcome.changed_input]
    return [*parts, list(outcome.reaches)] if outcome.reaches else parts


def decode(data: Any) -> Plain:
    """The plain data that `encode` was given, within the limits that `plain` keeps to."""
    return data if type(data) is float else _Decoder().value(data, depth=0)


def decode_text(data: Any, limit: int) -> str:
    """Text that is safe to store: short enough, and with no lone surrogate."""
    if not isinstance(data, str):
        raise ReplyError("text was expected")
    return data[:limit].encode("utf-8", "replace").decode()


def decode_failure(data: Any) -> Failure | None:
    """The failure that `encode_failure` was given."""
    if data is None:
        return None
    # Problem sets released in format 1 hold failures with no cause.
    if not isinstance(data, list) or len(data) not in (4, 5):
        raise ReplyError("not a failure")
    failure = Failure(*(decode_text(part, MAX_MESSAGE) for part in data))
    if failure.cause and failure.cause not in tuple(Cause):
        raise ReplyError("not a cause")
    return failure


def decode_outcome(data: Any) -> Outcome:
    """The outcome that `encode_outcome` was given."""
    if not isinstance(data, list) or len(data) not in (4, 5):
        raise ReplyError("not an outcome")
    value, failure, printed, changed = data[:4]
    names = data[4] if len(data) == 5 else []
    if not isinstance(names, list):
        raise ReplyError("a list of names was expected")
    reaches = tuple(decode_text(name, MAX_MESSAGE) for name in names[: 2 * MAX_REACHED])
    printed = decode_text(printed, 2 * MAX_PRINTED)
    return Outcome(decode(value), decode_failure(failure), printed, bool(changed), reaches)


class _Decoder:
    def __init__(self) -> None:
        self.items_left = plain.MAX_ITEMS
        self.nodes_left = formula.MAX_NODES

    def value(self, data: Any, depth: int) -> Plain:
        self.items_left -= 1
        if self.items_left < 0 or depth > plain.MAX_DEPTH + 1:
            raise ReplyError("too large")
        match data:
            case None | bool() | float():
                return data
            case int() if data.bit_length() <= plain.MAX_INTEGER_BITS:
                return data
            case str():
                return decode_text(data, plain.MAX_TEXT)
            case list():
                return [self.value(item, depth + 1) for item in data]
            case {"array": [str(dtype), list(shape), str(content)]} if dtype in DTYPES:
                return _array(dtype, shape, content)
            case {"formula": [tree, text]}:
                return Formula(self._tree(tree, 0), decode_text(text, formula.MAX_TEXT))
            case {"matrix": list(rows)}:
                return Matrix(self.value(rows, depth))
            case {"set": list(items)}:
                return Unordered(self.value(items, depth))
            case {"dict": list(pairs)}:
                return dict(self._pair(pair, depth + 1) for pair in pairs)
            case {"opaque": description}:
                return Opaque(decode_text(description, MAX_MESSAGE))
            case {"blank": None}:
                return ...
        raise ReplyError("not plain data")

    def _pair(self, pair: Any, depth: int) -> tuple[Plain, Plain]:
        match pair:
            case [str() | int() | float() as key, item]:
                return self.value(key, depth), self.value(item, depth)
        raise ReplyError("not a key and a value")

    def _tree(self, data: Any, depth: int) -> Tree:
        self.nodes_left -= 1
        if self.nodes_left < 0 or depth > formula.MAX_NESTING:
            raise ReplyError("too large")
        match data:
            case ["Symbol", name]:
                return "Symbol", decode_text(name, MAX_MESSAGE)
            case ["Rational", int(top), int(bottom)] if bottom > 0:
                return "Rational", int(top), int(bottom)
            case ["Float", float(number)]:
                return "Float", number
            case [str(head), *children] if head not in formula.LEAVES:
                subtrees = (self._tree(child, depth + 1) for child in children)
                return decode_text(head, MAX_MESSAGE), *subtrees
        raise ReplyError("not a formula")


def _array(dtype: str, shape: list[Any], content: str) -> np.ndarray:
    sized = all(type(size) is int and 0 <= size <= plain.MAX_ARRAY_ITEMS for size in shape)
    if not sized or not 0 < len(shape) <= plain.MAX_DEPTH:
        raise ReplyError("not a shape")
    # An axis of length 0 must not hide huge ones beside it.
    if math.prod(size or 1 for size in shape) > plain.MAX_ARRAY_ITEMS:
        raise ReplyError("too large")
    try:
        return np.frombuffer(bytearray(base64.b64decode(content)), dtype).reshape(shape)
    except ValueError as error:
        raise ReplyError("not an array") from error
