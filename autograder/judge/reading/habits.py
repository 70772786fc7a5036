"""Edits for habits that are right on paper or in another language, and mean something else here."""

import ast
from collections.abc import Iterator, Sized
from typing import Any

from autograder.judge.reading.edit import (
    Edit,
    Found,
    Slot,
    called,
    calling,
    like,
    method,
    names,
    number,
    operand,
    replacing,
)
from autograder.judge.reading.findings import Trust
from autograder.judge.reading.places import Held

FINDS_INDICES = {"argsort", "argmin", "argmax", "argpartition", "flatnonzero", "lexsort"}
READS_ITEMS = {"sorted", "sum", "max", "min", "list"}


def notation(slot: Slot, node: Any) -> Iterator[Edit]:
    """Write sets, logic and matrices as Python does."""
    match node:
        case ast.Compare(_, [ast.Eq() | ast.NotEq()], [ast.Dict([])]):
            empty = Slot(node.comparators, 0)
            yield replacing("braces_for_an_empty_set", empty, calling("set"), trust=Trust.SAFE)
        case ast.BoolOp(word, [ast.Name() | ast.Call() as left, ast.Name() | ast.Call() as right]):
            if slot.key != "test":
                sign = ast.BitAnd() if isinstance(word, ast.And) else ast.BitOr()
                yield replacing("word_between_sets", slot, _of_sets(left, sign, right))
        case ast.UnaryOp(ast.Invert(), flags):
            is_zero = ast.Compare(flags, [ast.Eq()], [ast.Constant(0)])
            yield replacing("tilde_on_numbers", slot, is_zero, trust=Trust.SAFE)
        case ast.BinOp(left, ast.Mult() | ast.MatMult(), ast.Attribute(right, "T")):
            if ast.dump(left) == ast.dump(right):
                column = method(left, "reshape", ast.Constant(-1), ast.Constant(1))
                outer = ast.BinOp(column, ast.Mult(), right)
                yield replacing("flat_array_transposed", slot, outer)
        case ast.Call() if called(node) == "squeeze" and (whole := operand(node)):
            yield replacing("axis_squeezed_out", slot, whole, trust=Trust.SAFE)
        case ast.Call(_, [matrix, ast.Constant(0 | 1 | 2)], []) if called(node) == "norm":
            each = [ast.keyword("axis", ast.Constant(1))]
            by_row = like(node, args=[matrix], keywords=each)
            yield replacing("kind_of_norm_for_an_axis", slot, by_row, trust=Trust.SAFE)
        case ast.Call(ast.Name("sum"), [matrix], []):
            yield replacing("sum_down_the_columns", slot, method(matrix, "sum", ast.Constant(-1)))


def _of_sets(left: ast.expr, sign: ast.operator, right: ast.expr) -> ast.expr:
    return ast.BinOp(calling("set", left), sign, calling("set", right))


def counting_from_one(slot: Slot, node: Any) -> Iterator[Edit]:
    """Let a slice start at 0 and stop before its end, and an index stay as NumPy gives it."""
    match node:
        case ast.Slice(ast.Constant(1), ast.Name()):
            yield replacing("slice_from_one", slot, like(node, lower=None), trust=Trust.SAFE)
        case ast.Slice(start, ast.BinOp(ast.Name() as end, ast.Sub(), ast.Constant(1))):
            if start is None or number(start) == 0:
                yield replacing("slice_one_short", Slot(node, "upper"), end, trust=Trust.SAFE)
        case ast.BinOp(ast.Subscript() | ast.Call() as indices, ast.Add(), ast.Constant(1)):
            is_final = isinstance(slot.holder, ast.Return)
            if is_final or _is_cut_from_indices(indices):
                yield replacing("off_by_one", slot, indices, trust=Trust.SAFE)


def _is_cut_from_indices(node: ast.expr) -> bool:
    """As in `np.argsort(x)[:k]`. A whole order with 1 added may rightly be ranks."""
    return isinstance(node, ast.Subscript) and called(node.value) in FINDS_INDICES


def below_zero(slot: Slot, node: Any) -> Iterator[Edit]:
    """Hold a slice's ends at 0 or above, where they are worked out and may be less."""
    if isinstance(node, ast.Slice) and node.lower and node.upper:
        lower, upper = (calling("max", end, ast.Constant(0)) for end in (node.lower, node.upper))
        yield replacing("negative_slice_end", slot, like(node, lower=lower, upper=upper))


def dict_values(found: Found, held: Held) -> Iterator[Edit]:
    """Go through a dict's values, where the code goes through its keys."""
    for _, node in found:
        match node:
            case ast.Call(_, [ast.Name(table) as keys]) if called(node) in READS_ITEMS:
                if isinstance(held.get(table), dict):
                    values = method(keys, "values")
                    yield replacing(
                        "keys_for_values", Slot(node.args, 0), values, table, Trust.SAFE
                    )


def index_zero(found: Found, held: Held) -> Iterator[Edit]:
    """Ask whether a variable is `None`, where it may be that and the code asks if it is true."""
    optional = {
        variable: trust
        for _, node in found
        if isinstance(node, ast.Assign) and (trust := _may_be_none(node.value))
        for variable in names(node, ast.Store)
        if not isinstance(held.get(variable), Sized)
    }
    for slot, node in found:
        is_negated = isinstance(getattr(slot.holder, "op", None), ast.Not)
        if (is_negated or slot.key == "test") and getattr(node, "id", "") in optional:
            is_there = ast.Compare(node, [ast.IsNot()], [ast.Constant(None)])
            yield replacing("zero_taken_for_none", slot, is_there, node.id, optional[node.id])


def _may_be_none(value: Any) -> Trust | None:
    """A grade from `.get` may rightly count as false whether it is 0 or missing."""
    if any(isinstance(x, ast.Constant) and x.value is None for x in ast.walk(value)):
        return Trust.SURE
    return Trust.FITS if called(value) == "get" and len(value.args) == 1 else None
