"""Follow an answer line by line, keeping the values that each line produces."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from autograder.judge.observe import Arguments
from autograder.judge.plain import Opaque, Plain, plain
from autograder.judge.reading.edit import blocks, names
from autograder.judge.reading.findings import MAX_LINES, TRACED_CASES, VALUES_KEPT, Line
from autograder.judge.reading.twin import Twin, is_ours, ours, placed

MAX_ITEMS = 150

Note = tuple[str, str, bool]  # a line, the variable that it sets, and whether it builds on that


def working(twin: Twin, inputs: Sequence[Arguments]) -> tuple[Line, ...]:
    """The lines that ran on the first input. This leaves its notes in the twin, so do it last."""
    notes: list[Note] = []
    for function in twin.functions:
        _add_notes(function, twin.lines[function], notes)
    runs = [_follow(twin, arguments) for arguments in inputs[:TRACED_CASES]]
    values, passes = runs[0]
    lines = []
    for n in islice(values, MAX_LINES):
        text, target, builds = notes[n]
        # What a loop replaces on each pass may be right on the last one by chance.
        last = [run[n][-1] for run, _ in runs if n in run and (builds or passes[n] == 1)]
        lines.append(Line(text, target, values[n], passes[n], last))
    return tuple(lines)


def _follow(twin: Twin, arguments: Arguments) -> tuple[dict[int, list[Plain]], dict[int, int]]:
    values: dict[int, list[Plain]] = {}
    passes: dict[int, int] = defaultdict(int)

    def note(number: int, value: object) -> object:
        passes[number] += 1
        values[number] = [*values.get(number, [])[: VALUES_KEPT - 1], _snapshot(value)]
        return value

    twin.run(twin.build(twin.functions, note=note), arguments)
    return values, passes


def _snapshot(value: Any) -> Plain:
    if isinstance(value, Iterator):  # looking would use it up
        return Opaque(type(value).__name__)
    items = value.size if isinstance(value, np.ndarray) else getattr(value, "__len__", int)()
    return Opaque(f"{items:,} items") if items > MAX_ITEMS else plain(value)


def _add_notes(function: ast.FunctionDef, source: list[str], notes: list[Note]) -> None:
    def noting(statement: ast.stmt, target: str, value: ast.expr) -> ast.Call:
        builds = isinstance(statement, ast.AugAssign) or target in names(statement)
        notes.append((source[statement.lineno - 1].strip(), target, builds))
        return ours("note", ast.Constant(len(notes) - 1), value, at=statement)

    def reading(statement: ast.stmt, variables: list[str]) -> list[ast.stmt]:
        calls = (noting(statement, x, ast.Name(x, ast.Load())) for x in variables)
        return [placed(ast.Expr(call), statement) for call in calls]

    loops = []
    for place, block in list(blocks(function)):
        noted = []
        for statement in block:
            noted.append(statement)
            match statement:
                case (
                    ast.Assign([target, *_])
                    | ast.AugAssign(target)
                    | ast.AnnAssign(target, _, ast.expr())
                ):
                    noted += reading(statement, names(target, ast.Store) or _holder(target))
                case ast.Expr(ast.Call(ast.Attribute(ast.Name(subject)))) if subject != "np":
                    noted += reading(statement, [subject])
                case ast.Return(ast.expr() as value):
                    statement.value = noting(statement, "", value)
                case ast.If(test) if not is_ours(test):
                    statement.test = noting(statement, "", test)
                case ast.For():
                    loops.append(statement)
        place.swap(noted)
    for loop in loops:
        loop.body[:0] = reading(loop, names(loop.target, ast.Store))


def _holder(target: ast.expr) -> list[str]:
    """The variable that holds an item which is assigned to."""
    while isinstance(target, ast.Subscript):
        target = target.value
    return [target.id] if isinstance(target, ast.Name) else []
