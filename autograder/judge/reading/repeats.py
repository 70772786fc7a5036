"""Edits for a line that was copied and not changed, and for an item that is found by its value."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from autograder.judge.reading.edit import (
    Edit,
    Slot,
    blocks,
    called,
    calling,
    iterated,
    name,
    names,
    slots,
    variables,
)
from autograder.judge.reading.findings import Trust
from autograder.judge.reading.twin import OURS, placed

FRESH = {"zeros", "ones", "empty", "full", "zeros_like", "copy", "list", "set", "array", "len"}


def copied_lines(function: ast.FunctionDef) -> Iterator[Edit]:
    """Work a value out from another variable, where the line before has just worked it out."""
    own = variables(function)
    for _, block in blocks(function):
        for first, second in pairwise(block):
            match first, second:
                case ast.Assign([ast.Name()], value), ast.Assign(
                    [ast.Name()], ast.Call() | ast.BinOp() as again
                ):
                    if ast.dump(value) == ast.dump(again) and called(again) not in FRESH:
                        yield from _with_another_variable(second, own)


def _with_another_variable(line: ast.stmt, own: list[str]) -> Iterator[Edit]:
    for old in (x for x in names(line) if x in own):
        uses = [(slot, node) for slot, node in slots(line) if getattr(node, "id", "") == old]
        for new in (x for x in own if x != old):
            changes = [(slot, placed(name(new), node)) for slot, node in uses]
            yield Edit("same_value_twice", line, changes, trust=Trust.SAFE)


def found_by_value(function: ast.FunctionDef) -> Iterator[Edit]:
    """Count a loop's passes, where it looks each item up again to learn its position."""
    counter = f"{OURS}place"
    for loop in (node for node in ast.walk(function) if isinstance(node, ast.For)):
        items = iterated(loop)
        search = f"{ast.unparse(items.node)}.index({ast.unparse(loop.target)})"
        for slot, node in slots(loop):
            if called(node) == "index" and ast.unparse(node) == search:
                pair = ast.Tuple([ast.Name(counter, ast.Store()), loop.target], ast.Store())
                changes = [
                    (slot, placed(name(counter), node)),
                    (Slot(loop, "target"), placed(pair, loop.target)),
                    (items, placed(calling("enumerate", items.node), items.node)),
                ]
                yield Edit("first_of_equal_items", node, changes, trust=Trust.SURE)
