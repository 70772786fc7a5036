"""Edits for a loop that looks wrong before it is run, whatever the exercise."""

import ast
from collections.abc import Iterator
from typing import Any

from autograder.judge.reading.edit import (
    Edit,
    Slot,
    assignment,
    blocks,
    calling,
    iterated,
    method,
    name,
    names,
    number,
    parameters,
    replacing,
    slots,
)
from autograder.judge.reading.findings import Trust
from autograder.judge.reading.suspicions import built_up, shortened_list
from autograder.judge.reading.twin import OURS, placed

LOOPS = (ast.For, ast.While)


def loop_edits(function: ast.FunctionDef) -> Iterator[Edit]:
    """For each loop in the function."""
    for place, block in blocks(function):
        for position, loop in enumerate(block):
            if isinstance(loop, LOOPS):
                yield from _early_returns(place, block, position)
                yield from _lost_totals(place, block, position)
                yield from _kept_totals(block, position)
            if isinstance(loop, ast.For):
                yield from _piled_up(function, place, block, position)
                yield from _half_changed(place, block, position)
                yield from _short_ranges(function, loop)
                yield from _changed_items(loop)
                yield from _misread_items(loop)


def started(statement: ast.stmt) -> str:
    """The variable that a statement sets to 0 or to an empty collection."""
    match statement:
        case ast.Assign(
            [ast.Name(total)],
            ast.Constant(0) | ast.List([]) | ast.Dict([]) | ast.Call(ast.Name("set"), []),
        ):
            return total
    return ""


def _early_returns(place: Slot, block: list[Any], position: int) -> Iterator[Edit]:
    """Move a `return` or `raise` that every pass reaches to after its loop."""
    loop = block[position]
    if any(isinstance(node, ast.Continue) for node in ast.walk(loop)):
        return
    match loop.body[-1]:
        case ast.Return() | ast.Raise() as leaving if len(loop.body) > 1:
            change = Slot(loop, "body"), loop.body[:-1]
        case ast.If(orelse=[ast.Return() | ast.Raise() as leaving]) as test if isinstance(
            test.body[-1], ast.Return | ast.Raise
        ):
            change = Slot(test, "orelse"), []
        case _:
            return
    moved = [*block[: position + 1], leaving, *block[position + 1 :]]
    yield Edit("return_inside_the_loop", leaving, [change, (place, moved)], trust=Trust.SURE)


def _lost_totals(place: Slot, block: list[Any], position: int) -> Iterator[Edit]:
    loop = block[position]
    totals = set(map(started, block[:position]))
    for line, node in enumerate(loop.body):
        match node:
            case ast.Assign([ast.Name(total)], value) if total in totals:
                if total not in names(value) and not started(node):
                    added = ast.AugAssign(ast.Name(total, ast.Store()), ast.Add(), value)
                    slot = Slot(loop.body, line)
                    yield replacing("total_overwritten", slot, added, total, Trust.SAFE)
    later = block[position + 1 :]
    for statement in loop.body[:-1]:
        if (total := started(statement)) and any(total in names(other) for other in later):
            rest = [other for other in loop.body if other is not statement]
            moved = [*block[:position], statement, *block[position:]]
            changes = [(Slot(loop, "body"), rest), (place, moved)]
            yield Edit("reset_inside_the_loop", statement, changes, total, Trust.SAFE)


def _kept_totals(block: list[Any], position: int) -> Iterator[Edit]:
    """A total or a best that an inner loop works out, and that only the same outer pass reads."""
    outer = block[position]
    inner = [node for node in outer.body if isinstance(node, LOOPS)]
    rest = [node for node in outer.body if node not in inner]
    elsewhere = {x for node in block[position + 1 :] for x in names(node)}
    elsewhere |= {x for node in rest for x in names(node, ast.Store)}
    for start in block[:position]:
        match start:
            case ast.Assign([ast.Name(total)], value) if total not in elsewhere:
                setting = [loop for loop in inner if total in built_up(loop)]
                is_fixed = set(names(value)) <= {"np", "math", "float"}
                if setting and is_fixed:
                    changes = [(Slot(outer, "body"), [start, *outer.body])]
                    yield Edit("not_reset", start, changes, total, Trust.SAFE)


def _piled_up(
    function: ast.FunctionDef, place: Slot, block: list[Any], position: int
) -> Iterator[Edit]:
    """Start each pass of a loop from the argument as it was given."""
    loop = block[position]
    for line in loop.body:
        match line:
            case ast.Assign([ast.Name(given)], ast.BinOp(ast.Name(old), _, change)) if (
                given == old
                and given in parameters(function)
                and not isinstance(change, ast.Constant)  # which is a countdown
            ):
                kept = [*block[:position], assignment(f"{OURS}given", name(given), line)]
                afresh = [assignment(given, name(f"{OURS}given"), line), *loop.body]
                changes = [(place, kept + block[position:]), (Slot(loop, "body"), afresh)]
                yield Edit("changes_pile_up", line, changes, given, Trust.SURE)


def _half_changed(place: Slot, block: list[Any], position: int) -> Iterator[Edit]:
    """Take a sum or a mean from an array as it was, where each pass overwrites one of its items."""
    loop = block[position]
    for line in loop.body:
        match line:
            case ast.Assign([ast.Subscript(whole)]) | ast.AugAssign(ast.Subscript(whole)):
                words, before = ast.unparse(whole), f"{OURS}before"
                changes: list[tuple[Slot, object]] = [
                    (slot, placed(name(before), node))
                    for slot, node in slots(line)
                    if not isinstance(slot.holder, ast.Subscript) and ast.unparse(node) == words
                ]
                if changes:
                    copy = method(whole, "copy")
                    kept = [*block[:position], assignment(before, copy, line), *block[position:]]
                    yield Edit("half_changed", line, [*changes, (place, kept)], words, Trust.SAFE)


def _short_ranges(function: ast.FunctionDef, loop: ast.For) -> Iterator[Edit]:
    """A count that leaves out the first or last item, in a loop that looks at no neighbour."""
    match loop.target, iterated(loop).node:
        case ast.Name(index), ast.Call(ast.Name("range"), [_] | [_, _] as ends):
            pass
        case _:
            return
    inside = [node for statement in loop.body for node in ast.walk(statement)]
    indexed = {
        ast.dump(node.value)
        for node in inside
        if isinstance(node, ast.Subscript) and index in names(node.slice)
    }
    shifts = {
        type(node.op)
        for node in inside
        if isinstance(node, ast.BinOp) and index in names(node) and number(node.right) == 1
    }
    if not indexed:
        return
    match ends[-1]:
        case ast.BinOp(whole, ast.Sub(), ast.Constant(1)) if ast.Add not in shifts:
            yield replacing("stops_one_short", Slot(ends, len(ends) - 1), whole, trust=Trust.SAFE)
    firsts = {
        ast.dump(node.value)
        for node in ast.walk(function)
        if isinstance(node, ast.Subscript) and number(node.slice) == 0
    }
    if len(ends) == 2 and number(ends[0]) == 1 and ast.Sub not in shifts and not firsts & indexed:
        yield replacing("skips_the_first", Slot(ends, 0), ast.Constant(0), trust=Trust.SAFE)
    places = {ast.unparse(node.slice) for node in inside if isinstance(node, ast.Subscript)}
    is_from_one = len(ends) == 2 and number(ends[0]) == 1 and not isinstance(ends[1], ast.BinOp)
    if is_from_one and f"{index} - 1" in places and index not in places:
        further = ast.BinOp(ends[1], ast.Add(), ast.Constant(1))
        yield replacing("stops_one_short", Slot(ends, 1), further, trust=Trust.SAFE)


def _misread_items(loop: ast.For) -> Iterator[Edit]:
    """A loop that hands out something other than what its body takes it for."""
    items = iterated(loop)
    match loop.target, items.node:
        case ast.Name(item), ast.Name(source):
            looked_up = {ast.unparse(x) for x in ast.walk(loop) if isinstance(x, ast.Subscript)}
            if f"{source}[{item}]" in looked_up:  # which is right for a dict, and this then fails
                counted = calling("range", calling("len", items.node))
                yield replacing("items_used_as_indices", items, counted, source, Trust.SAFE)
        case ast.Tuple([_, _]), ast.Tuple([ast.Name(), ast.Name()] as both):
            yield replacing("zip_left_out", items, calling("zip", *both), trust=Trust.SURE)


def _changed_items(loop: ast.For) -> Iterator[Edit]:
    items = iterated(loop)
    for inner in ast.walk(loop):
        if isinstance(items.node, ast.Name) and shortened_list(inner) == items.node.id:
            changes = [(items, placed(calling("list", items.node), items.node))]
            yield Edit("changed_while_looping", inner, changes, items.node.id, Trust.SURE)
    match loop.target, loop.body[-1]:
        case ast.Name(item), ast.Assign([ast.Name(target)]) as last if item == target:
            # The loop's own variable is set, and the array stays as it was.
            whole = placed(ast.Subscript(name(item), ast.Constant(...), ast.Store()), last)
            changes = [(Slot(last.targets, 0), whole)]
            yield Edit("loop_variable_set", last, changes, item, Trust.SAFE)
