"""Edits to when a statement runs, and to how a variable starts and is built up."""

import ast
import math
from collections.abc import Iterator
from typing import Any

from autograder.judge.reading.edit import (
    Edit,
    Slot,
    assignment,
    blocks,
    calling,
    like,
    name,
    names,
    number,
    replacing,
    slots,
)
from autograder.judge.reading.findings import Trust
from autograder.judge.reading.loops import LOOPS
from autograder.judge.reading.twin import is_ours


def statement_edits(function: ast.FunctionDef) -> Iterator[Edit]:
    """For each loop and `if` in the function."""
    for place, block in blocks(function):
        for position, outer in enumerate(block):
            if isinstance(outer, LOOPS):
                yield from _starts(place, block, position)
                yield from _updates(place, block, position)
                yield from _stale_bests(outer)
                yield from _overwritten_bests(outer)
            if isinstance(outer, (*LOOPS, ast.If)):
                yield from _moves(place, block, position)


def _starts(place: Slot, block: list[Any], position: int) -> Iterator[Edit]:
    before, loop, rest = block[:position], block[position], block[position:]
    for start in before:
        if not isinstance(start, ast.Assign) or is_ours(start):
            continue
        variable = "".join(names(start, ast.Store)[:1])
        if variable and (variable in names(loop, ast.Store) or isinstance(start.value, ast.List)):
            yield Edit("not_reset", start, [(Slot(loop, "body"), [start, *loop.body])], variable)
            if any(variable in names(x, ast.Store) for x in before if isinstance(x, LOOPS)):
                yield Edit(
                    "not_reset_between_loops", loop, [(place, [*before, start, *rest])], variable
                )
            slot = Slot(start, "value")
            for value in {0, 1} - {number(start.value)}:
                yield replacing("wrong_starting_value", slot, ast.Constant(value), variable)
            if number(start.value) in (0, -1, 1) and not _is_added_to(variable, loop):
                for far, trust in ((-math.inf, Trust.SAFE), (math.inf, Trust.FITS)):
                    yield replacing(
                        "start_is_never_beaten", slot, ast.Constant(far), variable, trust
                    )


def _is_added_to(variable: str, loop: ast.AST) -> bool:
    for node in ast.walk(loop):
        match node:
            case ast.AugAssign(ast.Name(total)) | ast.Assign([ast.Name(total)], ast.BinOp()):
                if total == variable:
                    return True
    return False


def _updates(place: Slot, block: list[Any], position: int) -> Iterator[Edit]:
    loop, before, after = block[position], block[: position + 1], block[position + 1 :]
    for line, inner in enumerate(loop.body):
        match inner:
            case ast.Assign([ast.Name(total)], ast.Call(_, [value]) as step) if total in names(
                value
            ):
                finish = like(step, args=[name(total)])
            case ast.Assign([ast.Name(total)], ast.BinOp(value, ast.Pow()) as step) if (
                total in names(value)
            ):
                finish = like(step, left=name(total))
            case ast.AugAssign(ast.Name(total), ast.Add(), ast.Call(_, [value]) as step):
                finish = like(step, args=[name(total)])
            case ast.Assign([ast.Subscript() as target], value):
                added = ast.AugAssign(target, ast.Add(), value)
                subject = ast.unparse(target)
                yield replacing("total_overwritten", Slot(loop.body, line), added, subject)
                continue
            case _:
                continue
        once = [*before, assignment(total, finish, inner), *after]
        yield Edit("step_inside_the_loop", inner, [(Slot(inner, "value"), value), (place, once)])


def _overwritten_bests(loop: ast.For | ast.While) -> Iterator[Edit]:
    """Keep the higher of an item and what is stored over it."""
    for _, node in slots(loop):
        match node:
            case ast.Assign([ast.Subscript() as target], ast.Name() as value):
                higher = calling("max", like(target, ctx=ast.Load()), value)
                subject = ast.unparse(target)
                yield replacing("higher_value_overwritten", Slot(node, "value"), higher, subject)


def _stale_bests(loop: ast.For | ast.While) -> Iterator[Edit]:
    """Keep the value that has just beaten the best, where only its place is kept."""
    for test in loop.body:
        match test:
            case ast.If(
                ast.Compare(value, [ast.Lt() | ast.Gt() | ast.LtE() | ast.GtE()], [ast.Name(best)]),
                [ast.Assign()],
            ) if best not in names(loop, ast.Store):
                kept = [*test.body, assignment(best, value, test)]
                yield Edit("never_updated", test, [(Slot(test, "body"), kept)], best)


def _moves(place: Slot, block: list[Any], position: int) -> Iterator[Edit]:
    outer, before, after = block[position], block[: position + 1], block[position + 1 :]
    body, last = Slot(outer, "body"), outer.body[-1]
    if len(outer.body) > 1 and (isinstance(last, ast.AugAssign) or isinstance(outer, LOOPS)):
        kind = "return_inside_the_loop" if isinstance(last, ast.Return) else "wrong_indentation"
        yield Edit(kind, last, [(body, outer.body[:-1]), (place, [*before, last, *after])])
    if after and not isinstance(after[0], ast.Return):
        changes: Any = [(body, [*outer.body, after[0]]), (place, [*before, *after[1:]])]
        yield Edit("wrong_indentation", after[0], changes)
    match outer:
        case ast.If(orelse=[ast.If() as second]) if second.col_offset == outer.col_offset:
            changes = [(Slot(outer, "orelse"), []), (place, [*before, second, *after])]
            yield Edit("elif_for_if", second, changes)
