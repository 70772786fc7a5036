"""Edits for code that looks wrong before it is run, whatever the exercise."""

import ast
import builtins
import difflib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from types import ModuleType
from typing import Any

from autograder.judge.reading.edit import (
    Edit,
    Found,
    Slot,
    assignment,
    blocks,
    called,
    calling,
    like,
    name,
    names,
    number,
    parameters,
    replacing,
    slots,
    variables,
)
from autograder.judge.reading.findings import Trust
from autograder.judge.reading.formulas import with_powers
from autograder.judge.reading.loops import loop_edits
from autograder.judge.reading.twin import is_ours, ours, placed

IN_PLACE = {"append", "extend", "insert", "sort", "reverse", "update", "add", "remove", "shuffle"}
ACTIONS = IN_PLACE | {"print", "pop", "clear", "fill", "discard", "setdefault", "heappush"}
ALTERED_COPIES = {"append", "insert", "delete", "astype"}
MODULES = {"np", "numpy", "math", "sp"}
FINE_ROUNDING = 6  # decimal places
METHODS = {"sum", "mean", "max", "min", "std", "any", "all", "copy", "keys", "values", "items"}


def evident_edits(function: ast.FunctionDef, outside: Mapping[str, object]) -> Iterator[Edit]:
    """`outside` holds the notebook's variables that the function names."""
    found = list(slots(function))
    yield from _outsiders(function, found, outside)
    yield from _thrown_away(function, found)
    yield from loop_edits(function)
    for place, block in blocks(function):
        for position in range(len(block)):
            yield from _lost_values(block, position)
            yield from _branches(place, block, position)
    for slot, node in found:
        yield from _expressions(slot, node)
        yield from _tests(slot, node)


def unused_arguments(function: ast.FunctionDef) -> list[str]:
    """The arguments that the function never reads."""
    read = {*names(function), *(_updated(node) for node in ast.walk(function))}
    return [parameter for parameter in parameters(function) if parameter not in read]


@lru_cache(maxsize=1024)
def looks_wrong(source: str) -> bool:
    """Whether any function in a cell may have an evident slip, so is worth running again."""
    try:
        tree = ast.parse(source)
        functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
        return any(unused_arguments(f) or next(evident_edits(f, _Code()), None) for f in functions)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True  # it has a magic, which the child can read


class _Code(dict[str, object]):
    """A notebook in which every name stands for a function."""

    def get(self, key: str, default: object = None) -> object:
        return len


def _updated(node: ast.AST) -> str:
    return getattr(node.target, "id", "") if isinstance(node, ast.AugAssign) else ""


def _outsiders(
    function: ast.FunctionDef, found: Found, outside: Mapping[str, object]
) -> Iterator[Edit]:
    """Read an argument in place of a notebook's variable, or a known name for a misspelt one."""
    own = variables(function)
    inner = [function.name, *(x.name for _, x in found if isinstance(x, ast.FunctionDef))]
    imports = [x for _, x in found if isinstance(x, ast.Import | ast.ImportFrom)]
    inner += [(alias.asname or alias.name).partition(".")[0] for x in imports for alias in x.names]
    for stranger in dict.fromkeys(node.id for _, node in found if isinstance(node, ast.Name)):
        value = outside.get(stranger, getattr(builtins, stranger, None))
        is_data = not (callable(value) or isinstance(value, ModuleType | bool))
        if stranger in (*own, *inner, *MODULES) or not is_data:
            continue
        uses = [(slot, node) for slot, node in found if getattr(node, "id", "") == stranger]
        if not uses or (hasattr(builtins, stranger) and stranger not in outside):
            continue
        close = [] if stranger in outside else difflib.get_close_matches(stranger, own, 2, 0.7)
        for other in dict.fromkeys([*close, *(unused_arguments(function) or parameters(function))]):
            changes = [(slot, placed(name(other), node)) for slot, node in uses]
            kind = "notebook_variable" if stranger in outside else "undefined_name"
            kind = "misspelt_name" if other in close else kind
            yield Edit(kind, uses[0][1], changes, stranger, Trust.SAFE)


def _thrown_away(function: ast.FunctionDef, found: Found) -> Iterator[Edit]:
    edits = []
    for slot, node in found:
        match node:
            case ast.Expr(ast.Call() | ast.BinOp() | ast.Subscript() | ast.UnaryOp() as value):
                subject = next((x for x in _read(value) if x in variables(function)), "")
                if subject and not _acts(value) and not _is_doubled_sign(value):
                    kept = assignment(subject, value, node)
                    # Any other value may be left over from a look at it.
                    mend = _sure if called(value) in ALTERED_COPIES else _safe
                    edits.append(mend("result_thrown_away", slot, kept))
            case ast.Call(ast.Attribute(items, method)) if method in IN_PLACE and not isinstance(
                slot.holder, ast.Expr
            ):
                if isinstance(items, ast.Call) and method == "sort":
                    in_order = like(node, func=name("sorted"), args=[items])
                    yield _sure("method_returns_none", slot, in_order)
                elif isinstance(items, ast.Name | ast.Subscript) and MODULES.isdisjoint(
                    names(items)
                ):
                    yield _sure("method_returns_none", slot, ast.BoolOp(ast.Or(), [node, items]))
    if len(edits) > 1:  # as when both vectors are converted, and neither is kept
        yield replace(edits[0], changes=[x for edit in edits for x in edit.changes])
    yield from edits
    last = function.body[-1]
    match last:
        case ast.Expr(ast.Call(ast.Name("print"), [*_, shown])) | ast.Expr(shown):
            if not is_ours(last):
                slot = Slot(function.body, len(function.body) - 1)
                yield _safe("returned_nothing", slot, ast.Return(shown))
    if not any(isinstance(node, ast.Return) for _, node in found):
        for variable in names(function, ast.Store)[:6]:
            body = [*function.body, placed(ast.Return(name(variable)), last)]
            # To return an earlier value would make a slip, which the record might then name.
            trust = Trust.SAFE if variable in _results(last) else Trust.FITS
            yield Edit("returned_nothing", last, [(Slot(function, "body"), body)], trust=trust)


def _results(statement: Any) -> list[str]:
    """The variable that a statement, or the last line within it, sets or builds on."""
    while getattr(statement, "body", None):
        statement = statement.body[-1]
    return _read(statement)[:1]


def _acts(node: ast.AST) -> bool:
    """Whether a call does its work in place, as `rows.append` does and `np.append` does not."""
    match node:
        case ast.Call(ast.Attribute(ast.Name("np"), "append" | "insert" | "sort")):
            return False
    return called(node) in ACTIONS


def _safe(slip: str, slot: Slot, new: ast.AST, subject: str = "") -> Edit:
    return replacing(slip, slot, new, subject, Trust.SAFE)


def _sure(slip: str, slot: Slot, new: ast.AST, subject: str = "") -> Edit:
    return replacing(slip, slot, new, subject, Trust.SURE)


def _is_doubled_sign(node: ast.AST) -> bool:
    """As in `++count`."""
    return isinstance(node, ast.UnaryOp) and isinstance(node.operand, ast.UnaryOp)


def _read(node: ast.AST) -> list[str]:
    found = [inner for inner in ast.walk(node) if isinstance(inner, ast.Name)]
    return [inner.id for inner in sorted(found, key=lambda x: (x.lineno, x.col_offset))]


def _lost_values(block: list[Any], position: int) -> Iterator[Edit]:
    here, following = Slot(block, position), Slot(block, position + 1)
    match block[position : position + 2]:
        case [ast.Assign([ast.Name(first)], ast.Compare()), ast.Assign([ast.Name(second)], value)]:
            if first == second and first not in names(value):
                both = ast.BinOp(name(first), ast.BitAnd(), value)
                yield _safe("value_overwritten", Slot(following.node, "value"), both, first)
        case [ast.Assign([x], y) as line, ast.Assign([to_y], from_x)] if _same(x, from_x):
            if _same(y, to_y):
                pair = ast.Tuple([y, from_x], ast.Load())
                swap = ast.Assign([ast.Tuple([x, to_y], ast.Store())], pair)
                changes = [(here, placed(swap, line)), (following, placed(ast.Pass(), line))]
                yield Edit("half_a_swap", line, changes, trust=Trust.SURE)
    match here.node:
        case ast.Assign([ast.Name() | ast.Subscript() as target], value) if _has_a_plus(value):
            yield _sure("plus_after_equals", here, ast.AugAssign(target, ast.Add(), value))
        case ast.Expr(ast.UnaryOp(sign, ast.UnaryOp(_, ast.Name(counter)))):
            step = ast.Add() if isinstance(sign, ast.UAdd) else ast.Sub()
            counted = ast.AugAssign(ast.Name(counter, ast.Store()), step, ast.Constant(1))
            yield _sure("doubled_sign", here, counted, counter)


def _has_a_plus(value: ast.expr) -> bool:
    """Whether it begins with a plus sign."""
    while isinstance(value, ast.BinOp):
        value = value.left
    return isinstance(value, ast.UnaryOp) and isinstance(value.op, ast.UAdd)


def _branches(place: Slot, block: list[Any], position: int) -> Iterator[Edit]:
    match block[position : position + 2]:
        case [ast.Return(ast.expr() as first), ast.Return(ast.expr() as second) as unreached]:
            both = placed(ast.Tuple([first, second], ast.Load()), first)
            changes = [(Slot(block[position], "value"), both)]
            yield Edit("second_return", unreached, changes, trust=Trust.SURE)
        case [ast.If(_, [*_, ast.Assign()], [_, *_]) as branch]:
            while isinstance(branch.orelse[-1], ast.If) and branch.orelse[-1].orelse:
                branch = branch.orelse[-1]
            if isinstance(leaving := branch.orelse[-1], ast.Return):
                changes = [(place, [*block, leaving])]
                yield Edit("wrong_indentation", leaving, changes, trust=Trust.SAFE)
        case [ast.If(_, [*_, ast.Assign()], []), ast.If(_, _, [ast.Raise()]) as last]:
            start, chain = position + 1, last
            while start and isinstance(test := block[start - 1], ast.If) and not test.orelse:
                start, chain = start - 1, placed(like(test, orelse=[chain]), test)
            changes = [(place, [*block[:start], chain, *block[position + 2 :]])]
            yield Edit("else_of_the_last_if", last, changes, trust=Trust.SAFE)


def _same(first: ast.AST, second: ast.AST) -> bool:
    return type(first) is type(second) and ast.unparse(first) == ast.unparse(second)


def _tests(slot: Slot, node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.Compare(value, [ast.Eq() | ast.NotEq() as test], [ast.Attribute(_, "nan")]):
            opposite = ast.NotEq() if isinstance(test, ast.Eq) else ast.Eq()
            yield _sure("compared_with_nan", slot, ast.Compare(value, [opposite], [value]))
        case ast.Compare(_, [ast.Is()], [ast.Constant(bool())]):
            yield _sure("is_for_equals", slot, like(node, ops=[ast.Eq()]))
        case ast.Compare(ast.Compare(left, [first], [middle]), [second], [right]) if isinstance(
            second, ast.Lt | ast.LtE | ast.Gt | ast.GtE
        ):
            chain = ast.Compare(left, [first, second], [middle, right])
            yield _sure("compares_a_boolean", slot, chain)
        case ast.BoolOp(_, [ast.Name() as bare, ast.Compare(_, [_], [ast.Constant()]) as test]):
            both = like(node, values=[like(test, left=bare), test])
            yield _safe("half_a_comparison", slot, both, bare.id)
        case ast.Compare(
            left,
            [first, *second],
            [ast.BinOp(end, ast.BitAnd() | ast.BitOr() as join, other), *last],
        ):
            other = ast.Compare(other, second, last) if second else other
            both = ast.BinOp(ast.Compare(left, [first], [end]), join, other)
            yield _sure("joined_before_comparing", slot, both)
        case ast.Compare(ast.BinOp(ast.Compare(), ast.BitAnd() | ast.BitOr(), last) as both):
            yield _sure("joined_before_comparing", slot, like(both, right=like(node, left=last)))
        case ast.Call(ast.Name("len"), [ast.Compare()]):
            yield _sure("length_of_a_mask", slot, like(node, func=name("sum")))
        case ast.Call(_, [ast.Compare(left) as test]) if called(node) == "abs":
            yield _sure("misplaced_brackets", slot, like(test, left=like(node, args=[left])))


def _expressions(slot: Slot, node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.BinOp(_, ast.BitXor()):
            yield _sure("caret_for_power", slot, with_powers(node))
        case ast.BinOp(ast.BinOp(base, ast.Pow(), ast.Constant(1)), ast.Div(), ast.Constant(2)):
            yield _sure("missing_brackets", slot, ast.BinOp(base, ast.Pow(), ast.Constant(0.5)))
        case ast.BinOp(ast.List([ast.BinOp() | ast.List() | ast.Name() as row]), ast.Mult(), count):
            loop = ast.comprehension(ast.Name("_", ast.Store()), calling("range", count), [], 0)
            yield _sure("aliased_rows", slot, ast.ListComp(calling("list", row), [loop]))
        case ast.AugAssign(_, ast.Add(), ast.Tuple([_, _]) as pair):
            yield _safe("pair_taken_apart", Slot(node, "value"), ast.List([pair], ast.Load()))
        case ast.BinOp(_, ast.FloorDiv()) | ast.AugAssign(_, ast.FloorDiv()):
            yield _sure("cut_to_integers", slot, like(node, op=ast.Div()))
        case ast.Call(ast.Name("int"), [value]) if not called(value).startswith("arg"):
            yield _safe("cut_to_integers", slot, calling("float", value))
        case ast.Call(
            ast.Name("round") | ast.Attribute(ast.Name("np"), "round"), [value, *places]
        ) | ast.Call(ast.Attribute(value, "round"), places):
            # Rounding to many places only keeps equal numbers equal.
            if all((number(place) or 0) < FINE_ROUNDING for place in places):
                yield _sure("rounded", slot, ours("floats", value, at=node))
        case ast.Attribute(value, method, ast.Load()) if (
            method in METHODS
            and slot.key != "func"
            and not isinstance(slot.holder, list | ast.keyword)
            and getattr(value, "id", "") not in MODULES
        ):
            yield _sure("function_not_called", slot, ast.Call(node, [], []))
