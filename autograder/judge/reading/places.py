"""Edits to where the code looks: an index, the ends of a range or a slice, or which variable."""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping, Sized
from typing import Any

import numpy as np

from autograder.judge.reading.edit import (
    Edit,
    Found,
    Slot,
    called,
    calling,
    iterated,
    like,
    loops_in,
    method,
    name,
    names,
    number,
    parameters,
    replacing,
    variables,
)
from autograder.judge.reading.findings import Trust

Held = Mapping[str, Any]  # the function's variables, as one call left them


def ends(slot: Slot, node: Any) -> Iterator[Edit]:
    """Move a count, an index or the end of a range or slice by one."""
    match node:
        case ast.Call(ast.Name("enumerate")):
            for start in (0, 1):
                counted = like(node, args=[*node.args[:1], ast.Constant(start)], keywords=[])
                yield replacing("off_by_one", slot, counted)
        case ast.Call(_, limits) if called(node) in ("range", "arange"):
            if len(limits) == 2 and names(limits[0]):
                yield replacing("late_start", slot, like(node, args=limits[1:]), trust=Trust.SAFE)
            match limits:
                case [ast.Constant(1), ast.BinOp(count, ast.Add(), ast.Constant(1))]:
                    yield replacing("indices_from_one", slot, like(node, args=[count]))
            for place in range(len(limits)):
                yield from _one_out(Slot(limits, place))
        case ast.BinOp(rest, ast.Add() | ast.Sub(), ast.Constant(int(amount))):
            yield from _one_out(slot) if amount != 1 else [replacing("off_by_one", slot, rest)]
            if amount == 1 and isinstance(node.op, ast.Add):
                yield replacing("off_by_one", Slot(node, "right"), ast.Constant(2))
        case ast.BinOp(_, ast.Div(), ast.Name() | ast.BinOp(_, ast.Add(), ast.Name())):
            yield from _one_out(Slot(node, "right"))
        case ast.Slice():
            for field in ("lower", "upper"):
                if getattr(node, field):
                    yield from _one_out(Slot(node, field))
        case ast.Subscript(ast.Name(), ast.Name()) if not isinstance(slot.holder, ast.Subscript):
            yield from _one_out(Slot(node, "slice"))


def _one_out(slot: Slot) -> Iterator[Edit]:
    for operator in (ast.Add(), ast.Sub()):
        yield replacing("off_by_one", slot, ast.BinOp(slot.node, operator, ast.Constant(1)))


def indexing(slot: Slot, node: ast.AST) -> Iterator[Edit]:
    """Look along the other axis or from the other end, or allow for a missing key."""
    match node:
        case ast.Subscript(_, ast.Slice() as rows):
            columns = ast.Tuple([ast.Slice(), rows], ast.Load())
            yield replacing("wrong_axis", slot, like(node, slice=columns))
        case ast.Subscript(_, ast.Tuple([ast.Slice(None, None, None), ast.Slice() as columns])):
            yield replacing("wrong_axis", slot, like(node, slice=columns))
        case ast.Subscript(ast.Subscript(_, first) as row, second):
            swapped = like(node, value=like(row, slice=second), slice=first)
            yield replacing("swapped_round", slot, swapped)
        case ast.Subscript(ast.Attribute(_, "shape"), ast.Constant(0 | 1 as axis)):
            yield replacing("wrong_axis", Slot(node, "slice"), ast.Constant(1 - axis))
        case ast.Subscript(ast.Name() as table, key, ast.Load()):
            for default in (0, ()):
                fetched = method(table, "get", key, ast.Constant(default))  # type: ignore[arg-type]
                yield replacing("missing_key", slot, fetched, table.id, Trust.SAFE)
        case ast.Call(ast.Attribute(ast.Name() as table, "get"), [key], []):
            fetched = method(table, "get", key, ast.Constant(0))
            yield replacing("missing_key", slot, fetched, table.id, Trust.SAFE)
        case ast.Slice(ast.UnaryOp(ast.USub(), count), None, None):
            yield replacing("wrong_end", slot, ast.Slice(None, count))
        case ast.Slice(ast.Name() as count, None, None):
            yield replacing("wrong_end", slot, ast.Slice(None, count))
        case ast.Slice(None, ast.UnaryOp(ast.USub(), count), None):
            yield replacing("wrong_end", slot, ast.Slice(count))


def slices(slot: Slot, node: ast.AST) -> Iterator[Edit]:
    """Take the first so many items, where the code takes one."""
    match node:
        case ast.Subscript(_, ast.Name(), ast.Load()):
            index = Slot(node, "slice")
        case ast.Subscript(_, ast.Tuple([ast.Slice(), ast.Name()] as indices), ast.Load()):
            index = Slot(indices, 1)
        case _:
            return
    yield replacing("index_for_a_slice", index, ast.Slice(None, index.node))


def unread_variables(function: ast.FunctionDef, found: Found) -> Iterator[Edit]:
    """Use a variable that is set and never read, in place of something that comes after it."""
    read = [x.id for x in _readings(found)]
    read += [  # and those that had to be named, to unpack something else
        variable
        for _, node in found
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple)
        for variable in names(node, ast.Store)
    ]
    for _, unread in found:
        is_set = isinstance(unread, ast.Name) and isinstance(unread.ctx, ast.Store)
        if is_set and unread.id not in read and not unread.id.startswith("_"):
            for slot, node in found:
                is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
                is_a_value = isinstance(node, ast.Name | ast.Subscript | ast.BinOp | ast.Call)
                if is_a_value and is_read and node.lineno > unread.lineno:
                    yield replacing("variable_unused", slot, name(unread.id), unread.id)


def _readings(found: Found) -> list[ast.Name]:
    """Each use of a variable's value. To append to a list is not to use it."""
    return [
        node
        for slot, node in found
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
        if getattr(slot.holder, "attr", "") != "append"
    ]


def copies(function: ast.FunctionDef) -> Iterator[Edit]:
    """Copy an array that is given a second name, and is then written to."""
    written = {
        root
        for node in ast.walk(function)
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
        for root in names(node.value)[:1]
    }
    sorts = [x.value for x in ast.walk(function) if isinstance(x, ast.Expr)]
    written |= {y for x in sorts if called(x) in ("sort", "reverse") for y in names(x)[:1]}
    for node in ast.walk(function):
        match node:
            case ast.Assign(
                [ast.Name(second)],
                ast.Name() | ast.Subscript(ast.Name(), ast.Slice(None, None, None)) as first,
            ) if second in written:
                copy = method(first, "copy")
                yield replacing("not_a_copy", Slot(node, "value"), copy, second, Trust.SURE)


def positions(function: ast.FunctionDef, found: Found, held: Held) -> Iterator[Edit]:
    """Look a position up in a list, or give the position and not the item."""
    counters = {x for loop in loops_in(function) for x in names(loop.target, ast.Store)}
    counters = {x for x in counters if isinstance(held.get(x, 0), int | np.integer)}
    lists = [x for x in variables(function) if _holds_ids(held.get(x))]
    for slot, node in found:
        match node:
            case ast.Name(counter, ast.Load()) if counter in counters:
                for source in lists:
                    item = ast.Subscript(name(source), node, ast.Load())
                    yield replacing("indices_for_ids", slot, item)
            case ast.Return(ast.expr() as value):
                for source in lists:
                    fetch = ast.Attribute(name(source), "__getitem__", ast.Load())
                    items = calling("map", fetch, value)
                    yield replacing("indices_for_ids", Slot(node, "value"), items)
            case ast.Subscript(_, ast.Name() | ast.Call() | ast.Subscript() as index, ast.Load()):
                yield replacing("items_for_indices", slot, index)


def looked_up(function: ast.FunctionDef, found: Found) -> Iterator[Edit]:
    """Look a winner's position up among the candidates, where those are part of something else."""
    sources = [iterated(loop).node for loop in loops_in(function)]
    sources += [x.slice for _, x in found if isinstance(x, ast.Subscript)]
    candidates = {ast.unparse(x): x for x in sources if isinstance(x, ast.Subscript)}
    winners = {
        variable
        for _, node in found
        if isinstance(node, ast.Assign) and _is_a_winner(node.value)
        for variable in names(node, ast.Store)
    }
    for slot, node in found:
        is_passed_on = isinstance(slot.holder, list) and getattr(node, "id", "") in winners
        if _is_a_winner(node) or (is_passed_on and isinstance(node.ctx, ast.Load)):
            for source in candidates.values():
                item = ast.Subscript(source, node, ast.Load())
                yield replacing("indices_for_ids", slot, item, trust=Trust.SAFE)


def _is_a_winner(node: Any) -> bool:
    if called(node) == "int" and node.args:
        node = node.args[0]
    return called(node) in ("argmin", "argmax", "index")


def _holds_ids(value: object) -> bool:
    is_a_row = isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim == 1)
    return is_a_row and all(isinstance(x, str | int | np.integer) for x in value)  # type: ignore[attr-defined]


def other_variables(function: ast.FunctionDef, found: Found, held: Held) -> Iterator[Edit]:
    """Later lines come first: of two that are alike, it is the copy that was not changed."""
    own = variables(function)
    used = [(slot, x) for slot, x in found if isinstance(x, ast.Name) and x.id in own]
    first_set = {x.id: x.lineno for _, x in reversed(used) if isinstance(x.ctx, ast.Store)}
    ready = first_set | dict.fromkeys(parameters(function), 0)
    updated = {  # as `total` is in `total = total + x`, where it can hardly be the wrong one
        (x.lineno, x.id) for _, x in used if isinstance(x.ctx, ast.Store) and ready[x.id] < x.lineno
    }
    written = [
        x.value for _, x in found if isinstance(x, ast.Subscript) and isinstance(x.ctx, ast.Store)
    ]
    uses = Counter(x.id for x in _readings(found))
    built = {x.id for slot, x in used if getattr(slot.holder, "attr", "") == "append"}
    for slot, node in reversed(used):
        is_open = isinstance(node.ctx, ast.Load) and (node.lineno, node.id) not in updated
        for other in own if is_open else ():
            if _is_beside(other, slot):
                continue
            if node in written and other in parameters(function):
                continue  # no answer may change its arguments
            is_ready = other != node.id and ready.get(other, 0) <= node.lineno
            if is_ready and (
                not {node.id, other} <= held.keys() or _alike(held[node.id], held[other])
            ):
                # A value that was worked out for this line alone is hardly here by mistake.
                is_for_this = uses[node.id] == 1 and node.id in built and uses[other]
                trust = Trust.VAGUE if is_for_this else Trust.FITS
                yield replacing("wrong_variable", slot, name(other), node.id, trust)
    items = {ast.unparse(x): x for _, x in found if _is_an_item(x)}
    for slot, node in found:
        for words, item in items.items() if _is_an_item(node) else ():
            if item.lineno <= node.lineno and words != ast.unparse(node):
                yield replacing("wrong_variable", slot, like(item), ast.unparse(node))
    ranges = [node.args for _, node in found if called(node) == "range"]
    sizes: list[ast.expr] = [
        name(x) for x in own if isinstance(held.get(x), int) and x in parameters(function)
    ]
    sizes += [calling("len", name(x)) for x in parameters(function) if _is_many(held.get(x))]
    for slot, node in found:
        is_a_count = slot.key in ("right", "upper") or any(slot.holder is x for x in ranges)
        if isinstance(node, ast.Constant) and number(node) and is_a_count:
            for size in sizes:
                yield replacing("fixed_number", slot, size, str(node.value))


def _is_beside(variable: str, slot: Slot) -> bool:
    """Whether it would make `x + x`, `x - x` or `x / x`, which only put a step out of action."""
    match slot.holder:
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Div(), right):
            return variable in (getattr(left, "id", ""), getattr(right, "id", ""))
    return False


def _is_an_item(node: ast.AST) -> bool:
    match node:
        case ast.Subscript(ast.Name(), ast.Name() | ast.BinOp(), ast.Load()):
            return True
    return False


def _is_many(value: object) -> bool:
    return isinstance(value, Sized) and not isinstance(value, str)


def _alike(first: object, second: object) -> bool:
    """Whether one could be written for the other: both many values, both counts or both scores."""
    kinds = [
        (_is_many(x), isinstance(x, float | np.floating), callable(x)) for x in (first, second)
    ]
    return kinds[0] == kinds[1]
