"""Edits to how many passes a loop makes."""

import ast
from collections.abc import Iterator

from autograder.judge.reading.edit import (
    Edit,
    Slot,
    called,
    calling,
    iterated,
    loops_in,
    name,
    names,
    parameters,
    replacing,
)
from autograder.judge.reading.findings import Trust


def counts(function: ast.FunctionDef) -> Iterator[Edit]:
    """Make a loop count the items of what it looks in, where it counts something else."""
    for loop in loops_in(function):
        match loop.target, iterated(loop).node:
            case ast.Name(index), ast.Call(ast.Name("range"), limits):
                for length in _lengths(loop if isinstance(loop, ast.For) else function, index):
                    slot = Slot(limits, min(len(limits), 2) - 1)
                    if ast.unparse(slot.node) != ast.unparse(length):
                        # Any other count may be a cut-off, which this would do away with.
                        trust = Trust.SAFE if called(slot.node) == "len" else Trust.FITS
                        yield replacing("wrong_loop_count", slot, length, trust=trust)


def bounds(function: ast.FunctionDef) -> Iterator[Edit]:
    """Stop a loop at the last item of what it looks in."""
    for node in ast.walk(function):
        match node:
            case ast.For(ast.Name(index)) if called(count := iterated(node).node) == "range":
                if count.args and getattr(count.args[-1], "id", "") in parameters(function):
                    for length in _lengths(node, index):
                        capped = calling("min", count.args[-1], length)
                        slot = Slot(count.args, len(count.args) - 1)
                        yield replacing("runs_off_the_end", slot, capped)
            case ast.While(ast.Call(_, [test] as wrapped)):
                for index in names(node, ast.Store):
                    for length in _lengths(test, index):
                        inside = ast.Compare(name(index), [ast.Lt()], [length])
                        both = ast.BoolOp(ast.And(), [inside, test])
                        yield replacing("runs_off_the_end", Slot(wrapped, 0), both)


def _lengths(code: ast.AST, index: str) -> list[ast.Call]:
    """The length of each thing in which the code looks up this index."""
    found = {}
    for node in ast.walk(code):
        match node:
            case ast.Subscript(items, ast.Name(at) | ast.Tuple([ast.Name(at), *_])) if at == index:
                found[ast.unparse(items)] = calling("len", items)
    return list(found.values())
