"""Edits that take something out of a function."""

import ast
from collections.abc import Iterator
from typing import Any

from autograder.judge.reading.edit import (
    Edit,
    Slot,
    called,
    calling,
    like,
    method,
    name,
    number,
    operand,
    replacing,
)
from autograder.judge.reading.findings import Trust

LIMITS = {"clip", "maximum", "minimum"}
STEPS = {
    "sign", "sqrt", "square", "sum", "mean", "max", "min", "cos", "arccos", "exp", "log", "degrees",
    "radians", "reversed", "flip", "accumulate", "cumsum", "ceil", "floor", "flatten",
}  # fmt: skip
SUMMARIES = {"all", "any", "mean"}
TINY = 0.01


def afterthoughts(slot: Slot, node: Any) -> Iterator[Edit]:
    """Take out a step that no formula asks for, and that leaves the rest as it was."""

    def without(slip: str, rest: ast.AST, subject: str = "") -> Edit:
        return replacing(slip, slot, rest, subject, Trust.SAFE)

    match node, called(node), operand(node):
        case _, "sorted" | "sort", ast.expr() as inner:
            yield without("needless_sort", inner)
        case ast.Subscript(inner, ast.Slice(None, None, ast.UnaryOp())), _, _:
            if called(inner) in ("sorted", "sort") and (unsorted := operand(inner)):
                yield without("needless_sort", unsorted)
        case ast.Subscript(ast.Name(items) as whole, ast.Call(_, [key]) as order), _, _:
            if called(order) == "argsort" and ast.unparse(key) in (items, f"-{items}"):
                yield without("needless_sort", whole)
        case ast.Expr(ast.Call(ast.Attribute(_, "sort"))), _, _:
            yield without("needless_sort", ast.Pass())
        case _, "abs" | "absolute" | "fabs", ast.expr() as inner:
            is_a_gap = isinstance(getattr(inner, "op", None), ast.Sub)
            yield without("lost_the_sign", inner, "gap" if is_a_gap else "")
        case _, "set" | "unique", ast.expr() as inner:
            in_order = calling("list", method(name("dict"), "fromkeys", inner))
            yield without("set_has_no_order", in_order, called(node))
            yield without("only_distinct_values", inner, called(node))
        case ast.BinOp(left, operator, right), _, _:
            for kept, dropped in ((left, right), (right, left)):
                amount = number(dropped) or 0
                if isinstance(operator, ast.Add) and 0 < amount <= TINY:
                    yield without("padded_against_zero", kept)
                if isinstance(operator, ast.Mult) and amount == 100:
                    yield without("step_too_many", kept)
            if isinstance(operator, ast.Add | ast.Sub) and _is_a_nudge(right, operator):
                yield without("nudged", left)
        case ast.Call(_, [ast.Compare(), first, second]), "where", _:
            if (number(first) is None) != (number(second) is None):
                yield without("held_to_a_limit", second if number(second) is None else first)
        case ast.Call(_, arguments), function, ast.expr() as inner if function in LIMITS or (
            function in ("max", "min") and isinstance(node.func, ast.Name)
        ):
            free = [x for x in dict.fromkeys([inner, *arguments]) if not _is_fixed(x)]
            if len(free) == 1 and free != arguments and arguments:
                yield without("held_to_a_limit", free[0])
    for keyword in getattr(node, "keywords", ()):
        if keyword.arg == "key" and getattr(keyword.value, "id", "") == "abs":
            yield without("lost_the_sign", like(node, keywords=[]))


def _is_a_nudge(term: ast.expr, sign: ast.operator) -> bool:
    """A tiny number that is taken away, or a tiny multiple of something."""
    match term:
        case ast.BinOp(left, ast.Mult(), right):
            return any(0 < (number(factor) or 0) <= TINY for factor in (left, right))
    return isinstance(sign, ast.Sub) and 0 < (number(term) or 0) <= TINY


def _is_fixed(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) or number(node) is not None


def needless_tests(slot: Slot, node: Any) -> Iterator[Edit]:
    """Let through what a test, a slice or a `break` keeps out."""
    match node:
        case ast.BoolOp(_, values):
            for dropped in values:
                rest = [value for value in values if value is not dropped]
                kept = like(node, values=rest) if len(rest) > 1 else rest[0]
                yield replacing("needless_test", slot, kept)
        case ast.BinOp(left, ast.BitAnd() | ast.BitOr(), right):
            for kept, dropped in ((left, right), (right, left)):
                if isinstance(dropped, ast.Compare):
                    yield replacing("needless_test", slot, kept)
        case ast.IfExp(_, first, second):
            yield replacing("needless_test", slot, first)
            yield replacing("needless_test", slot, second)
        case ast.Subscript(whole, ast.Compare(), ast.Load()):
            yield replacing("needless_test", slot, whole)
        case ast.Subscript(whole, ast.Slice(_, _, None), ast.Load()):
            yield replacing("needless_cut", slot, whole)
        case ast.Break():
            yield replacing("leaves_the_loop_early", slot, ast.Continue())
        case ast.If(_, [*_, ast.Raise() | ast.Return()], []):
            yield replacing("guard_misfires", slot, ast.Pass())
        case ast.If(_, body, orelse):
            for outcome in (False, True):
                if outcome or orelse or not isinstance(body[-1], ast.Break):
                    yield replacing("needless_test", Slot(node, "test"), ast.Constant(outcome))
    for loop in getattr(node, "generators", ()):
        for place in range(len(loop.ifs)):
            yield replacing("needless_test", Slot(loop.ifs, place), ast.Constant(value=True))


def needless_steps(slot: Slot, node: Any) -> Iterator[Edit]:
    """Take out a part of a formula, or a whole statement."""
    match node:
        case ast.Return(ast.Call() as result) if called(result) in SUMMARIES and (
            each := operand(result)
        ):
            yield replacing("one_result_for_all", Slot(node, "value"), each, called(result))
        case ast.BinOp(left, _, right):
            yield replacing("step_too_many", slot, left)
            yield replacing("step_too_many", slot, right)
        case ast.Call() if called(node) in STEPS and (inner := operand(node)):
            for kept in node.args if len(node.args) == 2 else [inner]:
                yield replacing("step_too_many", slot, kept, called(node))
        case ast.Subscript(whole, ast.Slice(None, None, ast.UnaryOp()), ast.Load()):
            yield replacing("wrong_direction", slot, whole)
        case ast.Subscript(whole, index, ast.Load()) if number(index) is not None:
            yield replacing("one_item_for_all", slot, whole)
        case ast.Assign() | ast.AugAssign() | ast.Expr():
            yield replacing("step_too_many", slot, ast.Pass())
