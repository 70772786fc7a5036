"""Edits to one step of a formula: its brackets, an operator, a function or a number."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any

from autograder.judge.reading.edit import (
    Edit,
    Slot,
    called,
    calling,
    like,
    name,
    number,
    operand,
    replacing,
)
from autograder.judge.reading.findings import Trust
from autograder.judge.reading.twin import ours

PRECEDENCE = {ast.Add: 1, ast.Sub: 1, ast.Mult: 2, ast.Div: 2, ast.MatMult: 2, ast.Pow: 3}
LONGEST_CHAIN = 7
ENCLOSING = {"log", "log2", "sqrt", "exp", "abs", "sum", "ceil"}  # as in log2(rank) + 1
OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add, ast.Div),
    ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult, ast.Sub),
    ast.MatMult: (ast.Mult,),
    ast.Pow: (ast.Mult,),
    **dict.fromkeys([ast.BitXor, ast.BitAnd, ast.BitOr], (ast.Sub,)),  # between sets
}
BOUNDARIES: dict[type, type] = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
OPPOSITES: dict[type, tuple[type, ...]] = {
    **dict.fromkeys([ast.Lt, ast.LtE], (ast.Gt, ast.GtE)),
    **dict.fromkeys([ast.Gt, ast.GtE], (ast.Lt, ast.LtE)),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
RELATIVES = {
    "wrong_direction": ["min max", "argmin argmax", "minimum maximum", "nsmallest nlargest"],
    "and_for_or": ["any all"],
    "sum_or_mean": ["sum mean"],
    "wrong_function": [
        "mean median", "std var", "sort argsort", "max argmax", "max maximum",
        "log log2 log10", "exp exp2", "degrees radians", "append extend", "len sum",
        "zeros ones", "keys values items", "sin cos", "arcsin arccos arctan", "ceil floor round",
        "union intersection difference", "setdiff1d setxor1d intersect1d",
    ],
}  # fmt: skip
WITH_AN_AXIS = {
    "sum", "mean", "norm", "max", "min", "std", "var", "any", "all", "argsort", "sort", "flip",
    "argmax", "argmin", "cumsum",
}  # fmt: skip
NEW_ARRAYS = {"copy", "zeros_like", "empty_like", "array", "full", "repeat"}
BLANK_ARRAYS = {"zeros", "ones", "empty", "zeros_like", "ones_like", "empty_like"}
SETTINGS = {"ddof", "side", "right", "ord", "bias", "order", "method"}
STEPS: tuple[Callable[[ast.expr], ast.expr], ...] = (
    lambda x: calling("abs", x),
    lambda x: ast.UnaryOp(ast.USub(), x),
    lambda x: calling("sum", x),
    lambda x: ast.Attribute(x, "T", ast.Load()),
    lambda x: ast.BinOp(ast.Constant(1), ast.Sub(), x),
    lambda x: ours("power", x, ast.Constant(2), at=x),
)


def brackets(slot: Slot, node: ast.AST) -> Iterator[Edit]:
    """Put one pair of brackets round each run of terms, in a chain that has none."""
    if not isinstance(node, ast.BinOp) or type(node.op) not in PRECEDENCE:
        return
    chain = _chain(node)
    terms = range(0, len(chain), 2)
    if 2 < len(terms) <= LONGEST_CHAIN:
        for start, stop in combinations(terms, 2):
            grouped = [*chain[:start], _tree(chain[start : stop + 1], node), *chain[stop + 1 :]]
            if len(grouped) > 1:
                yield replacing("missing_brackets", slot, _tree(grouped, node), trust=Trust.SAFE)
    match node:
        case ast.BinOp(ast.Call(_, [inner]) as call, operator, right) if called(call) in ENCLOSING:
            moved = like(call, args=[ast.BinOp(inner, operator, right)])
            yield replacing("misplaced_brackets", slot, moved, trust=Trust.SAFE)
        case ast.BinOp(left, ast.Mult(), ast.BinOp(base, ast.Pow(), power)):
            whole = ast.BinOp(left, ast.Mult(), base)
            yield replacing("misplaced_brackets", slot, ours("power", whole, power, at=node))


def with_powers(node: ast.BinOp) -> Any:
    """The chain as its writer read it: `^` binds last in Python, and a power binds first."""
    return _tree([ast.Pow() if isinstance(x, ast.BitXor) else x for x in _chain(node)], node)


def _chain(node: Any) -> list[Any]:
    """Terms and operators by turns. A part that has brackets of its own is one term."""

    def part(child: Any, edge: str) -> list[Any]:
        bare = isinstance(child, ast.BinOp) and getattr(child, edge) == getattr(node, edge)
        return _chain(child) if bare and type(child.op) in (*PRECEDENCE, ast.BitXor) else [child]

    return [*part(node.left, "col_offset"), node.op, *part(node.right, "end_col_offset")]


def _tree(chain: list[Any], at: ast.AST) -> Any:
    if len(chain) == 1:
        return chain[0]
    last = min(range(len(chain) - 2, 0, -2), key=lambda n: PRECEDENCE[type(chain[n])])
    left, right = _tree(chain[:last], at), _tree(chain[last + 1 :], at)
    if isinstance(chain[last], ast.Pow):
        return ours("power", left, right, at=at)
    return ast.BinOp(left, chain[last], right)


def integers(slot: Slot, node: ast.AST) -> Iterator[Edit]:
    """Hold fractions where the code holds whole numbers."""
    is_a_type = getattr(node, "id", "") == "int" and slot.key != "func"
    if is_a_type or getattr(node, "attr", "") in ("int8", "int16", "int32", "int64", "dtype"):
        yield replacing("cut_to_integers", slot, name("float"), trust=Trust.SURE)
    elif isinstance(node, ast.Call) and called(node) in NEW_ARRAYS and not node.keywords:
        yield replacing("cut_to_integers", slot, ours("floats", node, at=node), trust=Trust.SURE)


def booleans(slot: Slot, node: Any) -> Iterator[Edit]:
    """Count with booleans in a dot product. This changes nothing for any other numbers."""
    match node:
        case ast.BinOp(_, ast.MatMult()):
            factor = Slot(node, "right")
        case ast.Call(_, [*_, _]) if called(node) == "dot":
            factor = Slot(node.args, -1)
        case _:
            return
    counted = ast.BinOp(factor.node, ast.Mult(), ast.Constant(1))
    yield replacing("booleans_not_counted", factor, counted, trust=Trust.SURE)


def comparisons(slot: Slot, node: ast.AST) -> Iterator[Edit]:
    """Turn a test round, or change its mind on a tie."""
    match node:
        case ast.Compare(_, operators):
            for place, operator in enumerate(map(type, operators)):
                here = Slot(operators, place)
                if operator in BOUNDARIES:
                    yield Edit("wrong_boundary", node, [(here, BOUNDARIES[operator]())])
                if operator in (ast.Lt, ast.Gt) and number(node.comparators[place]) == 0:
                    yield Edit("wrong_operator", node, [(here, ast.NotEq())])
                for other in OPPOSITES.get(operator, ()):
                    yield Edit("comparison_backwards", node, [(here, other())])
                if (
                    operator is ast.Eq
                    and number(node.comparators[place]) == 1
                    and called(node.left) in ("", "array", "asarray", "get")
                ):
                    yield Edit("only_exactly_one", node, [(here, ast.GtE())], trust=Trust.SAFE)
        case ast.BoolOp(operator):
            flipped = ast.Or() if isinstance(operator, ast.And) else ast.And()
            yield Edit("and_for_or", node, [(Slot(node, "op"), flipped)])
        case ast.BinOp(_, ast.BitAnd() | ast.BitOr() as operator):
            opposite = ast.BitOr() if isinstance(operator, ast.BitAnd) else ast.BitAnd()
            yield Edit("and_for_or", node, [(Slot(node, "op"), opposite)])
        case ast.UnaryOp(ast.Not() | ast.Invert(), plain):
            yield replacing("comparison_backwards", slot, plain)
        case ast.If(ast.Name() | ast.Call() | ast.Subscript() | ast.BinOp() as test):
            negated = ast.UnaryOp(ast.Not(), test)
            yield replacing("comparison_backwards", Slot(node, "test"), negated)


def calls(slot: Slot, node: Any) -> Iterator[Edit]:
    """Change a call's axis, direction or settings, or call a relative."""
    if not (function := called(node)):
        return
    field = "id" if isinstance(node.func, ast.Name) else "attr"

    def having(**settings: object) -> ast.Call:
        kept = [keyword for keyword in node.keywords if keyword.arg not in settings]
        given = [ast.keyword(key, ast.Constant(value)) for key, value in settings.items()]  # type: ignore[arg-type]
        return like(node, keywords=kept + given)  # type: ignore[no-any-return]

    if function in WITH_AN_AXIS and isinstance(node.func, ast.Attribute):
        yield replacing("column_needed", slot, having(keepdims=True))
        for axis in (0, 1):
            yield replacing("wrong_axis", slot, having(axis=axis))
            yield replacing("wrong_axis", slot, having(axis=axis, keepdims=True))
        if node.args and (given := number(node.args[-1])) in (0, 1) and function != "norm":
            turned = like(node, args=[*node.args[:-1], ast.Constant(1 - given)])
            yield replacing("wrong_axis", slot, turned)
            kept = ast.keyword("keepdims", ast.Constant(value=True))
            yield replacing("wrong_axis", slot, like(turned, keywords=[kept]))
        if any(keyword.arg == "keepdims" for keyword in node.keywords):
            yield replacing("column_for_a_row", slot, having(keepdims=False))
    if function in ("where", "nonzero") and len(node.args) == 1:
        first = ast.Subscript(node, ast.Constant(0), ast.Load())
        if not isinstance(slot.holder, ast.Subscript):
            yield replacing("tuple_from_where", slot, first, function, Trust.SAFE)
    if function in ("isin", "in1d") and len(node.args) == 2:
        members = Slot(node.args, 1)
        yield replacing("set_for_a_list", members, calling("list", members.node), trust=Trust.SURE)
    if function == "log":
        yield Edit("step_missing", node, [(Slot(node.func, field), "log1p")], trust=Trust.VAGUE)
    if function in ("sorted", "sort"):
        for reverse in (True, False):
            yield replacing("wrong_direction", slot, having(reverse=reverse))
    if function == "lexsort" and isinstance(keys := operand(node), ast.Tuple | ast.List):
        turned = like(keys, elts=keys.elts[::-1])
        yield replacing("sort_keys_backwards", Slot(node.args, 0), turned, trust=Trust.SAFE)
    if function in ("sort", "lexsort") and node.args:
        backwards = ast.Subscript(node, ast.Slice(step=ast.Constant(-1)), ast.Load())
        yield replacing("wrong_direction", slot, backwards)
    if function in ("argsort", "argpartition") and node.args:
        negated = [ast.UnaryOp(ast.USub(), node.args[0]), *node.args[1:]]
        yield replacing("wrong_direction", slot, like(node, args=negated))
    if function == "len" and node.args and slot.key == "right":
        square = ast.BinOp(node.args[0], ast.MatMult(), node.args[0])
        yield replacing("dimension_for_length", slot, _root(square), trust=Trust.SAFE)
    if function == "reshape" and isinstance(node.func, ast.Attribute):
        yield replacing("reshaped_not_transposed", slot, like(node.func, attr="T"))
    for keyword in node.keywords:
        if keyword.arg in SETTINGS:
            rest = [other for other in node.keywords if other is not keyword]
            yield replacing("wrong_setting", slot, like(node, keywords=rest), keyword.arg)
    for kind, groups in RELATIVES.items():
        relatives = (x for group in map(str.split, groups) if function in group for x in group)
        for other in dict.fromkeys(relatives):
            if other != function:
                yield Edit(kind, node, [(Slot(node.func, field), other)], function)


def _root(node: ast.expr) -> ast.expr:
    return ast.BinOp(node, ast.Pow(), ast.Constant(0.5))


def operators(slot: Slot, node: ast.AST) -> Iterator[Edit]:
    """Use another operator, or swap the things that one works on."""
    match node:
        case ast.BinOp(left, ast.Mult(), ast.Constant(2) as two):
            yield replacing("wrong_operator", slot, ours("power", left, two, at=node))
        case ast.BinOp(left, ast.Mult(), right) if _is_plain(left) and _is_plain(right):
            yield replacing(
                "products_not_summed", slot, like(node, op=ast.MatMult()), trust=Trust.SAFE
            )
        case ast.BinOp(left, ast.Sub() | ast.Div() | ast.MatMult(), right):
            yield replacing("swapped_round", slot, like(node, left=right, right=left))
        case ast.BinOp(ast.List() as left, ast.Add(), right):
            yield replacing("swapped_round", slot, like(node, left=right, right=left))
        case ast.Tuple([first, second]) | ast.List([first, second]):
            edit = replacing("swapped_round", slot, like(node, elts=[second, first]))
            yield replace(edit, trust=Trust.SAFE) if isinstance(slot.holder, ast.Return) else edit
        case ast.Call(_, [first, second, *rest]) if called(node) != "reshape":
            yield replacing("swapped_round", slot, like(node, args=[second, first, *rest]))
        case ast.UnaryOp(ast.USub(), unsigned):
            yield replacing("sign_turned_round", slot, unsigned)
        case ast.Attribute(matrix, "T"):
            yield replacing("wrong_axis", slot, matrix)
        case ast.Compare(left, [ast.Eq()], [right]):
            yield replacing("wrong_operator", slot, ast.BinOp(left, ast.BitAnd(), right))
    if isinstance(node, ast.BinOp | ast.AugAssign):
        for other in OPERATORS.get(type(node.op), ()):
            yield Edit("wrong_operator", node, [(Slot(node, "op"), other())])


def _is_plain(node: ast.AST) -> bool:
    is_a_matrix = getattr(node, "attr", "") == "T" or called(node) == "diag"
    return is_a_matrix or isinstance(node, ast.Name | ast.Subscript)


def constants(slot: Slot, node: ast.AST) -> Iterator[Edit]:
    """Put another small number in place of a fixed one."""
    match node:
        case ast.Constant() if isinstance(getattr(slot.holder, "left", None), ast.List):
            return  # a list's length, of which its shape says more
        case ast.Constant() if (old := number(node)) is not None:
            for new in {0, 1, 2} - {old}:
                yield replacing("wrong_constant", slot, ast.Constant(new))
        case ast.AugAssign(_, ast.Add(), ast.Name() | ast.Subscript()):
            yield replacing("added_not_counted", Slot(node, "value"), ast.Constant(1))
        case ast.Assign([ast.Subscript()], mark) if number(mark) in (0, -1):
            lowest = ast.Constant(float("-inf"))
            yield replacing("crossed_out_too_high", Slot(node, "value"), lowest)


def added_steps(slot: Slot, node: Any) -> Iterator[Edit]:
    """Do one more thing to what a line works out. That may only cancel a slip elsewhere."""
    is_result = isinstance(slot.holder, ast.Return)
    is_whole = slot.key == "value" and isinstance(slot.holder, ast.Assign | ast.AugAssign)
    is_plain = isinstance(node, ast.Constant | ast.List) or (is_whole and type(node) is ast.Name)
    if (is_result or is_whole) and not is_plain and called(node) not in BLANK_ARRAYS:
        if not isinstance(node, ast.Compare):  # which a root would only turn into numbers
            yield replacing("root_missing", slot, _root(node))
        for step in STEPS:
            yield replacing("step_missing", slot, step(node), trust=Trust.VAGUE)
