"""Slips that can be read off the code, with no edit to bear them out."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from autograder.judge.reading.edit import Edit, blocks, called, names, slots, variables

START = r"0|-?(np\.inf|math\.inf|float\('-?inf'\))"
SIZE = re.compile(r"len\(|\.shape|\.size")  # which may well be the same on every pass
LEAVING = (ast.Break, ast.Return)


def suspicions(function: ast.FunctionDef, outside: Mapping[str, object]) -> Iterator[Edit]:
    """These are named only if nothing else explains a failure."""
    yield from _idle_variables(function)
    yield from _leftover_counters(function)
    own = variables(function)
    lists = {_searched(node) for node in ast.walk(function)}
    for _, node in slots(function):
        match node:
            case ast.Name(stranger) if stranger not in own and not stranger.isupper():
                if isinstance(outside.get(stranger), np.ndarray | np.generic | list):
                    yield Edit("notebook_variable", node, (), stranger)
            case ast.Return(ast.Call(ast.Name("sorted") | ast.Attribute(_, "sort"))):
                yield Edit("needless_sort", node, ())
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(result), "sort"))):
                if result == _returned(function):
                    yield Edit("needless_sort", node, ())
            case ast.Return(ast.Call(ast.Name("list"), [ast.Call(ast.Name("set"))])):
                yield Edit("set_has_no_order", node, subject="set")
            case ast.BoolOp(ast.Or(), [ast.Compare(), *_, ast.Constant(str(text))]) if text:
                yield Edit("always_true", node, ())
            case ast.BoolOp(_, [first, second]) if ast.dump(first) == ast.dump(second):
                yield Edit("same_test_twice", node)
            case ast.For(_, ast.Call(_, [ast.Name(source)])):  # inside the twin's own wrapping
                for inner in ast.walk(node):
                    if shortened_list(inner) == source:
                        yield Edit("changed_while_looping", inner, (), source)
            case ast.For(ast.Name(index), ast.Call(_, [ast.Call(ast.Name("range"), ends)])):
                is_fixed = all(isinstance(end, ast.Constant) for end in ends) and _is_many(ends)
                if is_fixed and index in names(node) and not _leaves_by_break(node):
                    yield Edit("fixed_count", node, ())
            case _ if (shortened := shortened_list(node)) and shortened in lists:
                yield Edit("positions_shift", node, (), shortened)


def shortened_list(node: ast.AST) -> str:
    """The list that a node takes an item out of."""
    match node:
        case (
            ast.Call(ast.Attribute(ast.Name(list_), "pop" | "remove"), [_])
            | ast.Call(ast.Attribute(ast.Name("np"), "delete"), [ast.Name(list_), *_])
            | ast.Delete([ast.Subscript(ast.Name(list_))])
        ):
            return list_
    return ""


def _returned(function: ast.FunctionDef) -> str:
    """The variable that the function ends by returning, as it is or as an array."""
    match function.body[-1]:
        case ast.Return(ast.Name(result) | ast.Call(ast.Attribute(_, "array"), [ast.Name(result)])):
            return result
    return ""


def _is_many(ends: list[Any]) -> bool:
    """A loop over a pair, such as the two vectors, is rightly fixed."""
    return any(end.value > 2 for end in ends)


def _leaves_by_break(loop: ast.For) -> bool:
    return any(isinstance(node, ast.Break) for node in ast.walk(loop))


def _searched(node: ast.AST) -> str:
    """The list in which a node finds a position."""
    match node:
        case ast.Call(ast.Attribute(ast.Name("np"), "argmax"), [ast.Name(list_)]) | ast.Call(
            ast.Attribute(ast.Name(list_), "index" | "argmax")
        ):
            return list_
    return ""


def _leftover_counters(function: ast.FunctionDef) -> Iterator[Edit]:
    """A loop's variable that is read after the loop has run to its end."""
    for _, block in blocks(function):
        for position, loop in enumerate(block):
            if not isinstance(loop, ast.For) or _leaves_by_break(loop):
                continue
            counters, own = _of_one_pass(loop), names(loop.target, ast.Store)
            for later in block[position + 1 :]:
                counters -= set(variables(later))
                for _, node in slots(later):
                    # Outside a loop, the last of the values may be the very one that is wanted.
                    is_stale = isinstance(later, ast.For) or getattr(node, "id", "") in own
                    if isinstance(node, ast.Name) and node.id in counters and is_stale:
                        counters.remove(node.id)
                        yield Edit("leftover_counter", node, subject=node.id)


def _of_one_pass(loop: ast.For) -> set[str]:
    """The loop's own variables, and those that each pass works out afresh from them."""
    found, changing = set(names(loop.target, ast.Store)), set(built_up(loop))
    for line in loop.body:
        match line:
            case ast.Assign([ast.Name(variable)], value) if not SIZE.search(ast.unparse(value)):
                if (read := changing.intersection(names(value))) and read <= found:
                    found.add(variable)
    return found


def built_up(loop: ast.AST) -> list[str]:
    """The variables that a loop sets, and the lists that it appends to."""
    appends = [x.func for x in ast.walk(loop) if isinstance(x, ast.Call) and called(x) == "append"]
    return names(loop, ast.Store) + [variable for x in appends for variable in names(x)]


def _idle_variables(function: ast.FunctionDef) -> Iterator[Edit]:
    """A counter or a best that nothing moves on, and a value that each pass replaces unread."""
    found = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    stores = Counter(node.id for node in found if isinstance(node.ctx, ast.Store))
    loops = [node for node in ast.walk(function) if isinstance(node, ast.For)]
    looped = {variable for loop in loops for line in loop.body for variable in names(line)}
    for node in ast.walk(function):
        match node:
            case ast.Assign([ast.Name(counter)], start) if stores[counter] == 1:
                if (
                    re.fullmatch(START, ast.unparse(start))
                    and counter in looped
                    and not counter.isupper()
                ):
                    yield Edit("never_updated", node, (), counter)
    for loop in loops:
        inside = list(ast.walk(loop))
        if any(isinstance(node, LEAVING) for node in inside):
            continue
        touched = Counter(node.id for node in inside if isinstance(node, ast.Name))
        after = [node for node in found if node.lineno > (loop.end_lineno or 0)]
        for statement in loop.body:
            match statement:
                case ast.Assign([ast.Name(value)]) if touched[value] == 1:
                    uses = [node for node in after if node.id == value]
                    if uses and all(isinstance(node.ctx, ast.Load) for node in uses):
                        yield Edit("last_pass_only", statement, (), value)
