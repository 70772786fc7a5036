"""One small change to a function's syntax tree, and ways to find where to make it."""

import ast
import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from autograder.judge.reading.findings import Trust
from autograder.judge.reading.twin import is_ours, placed


class Slot(NamedTuple):
    """Where a node stands: a field of its parent, or a position in a list."""

    holder: Any
    key: str | int

    @property
    def node(self) -> Any:
        """What stands there."""
        return self._store[self.key]

    def swap(self, new: object) -> object:
        """Put something else there, and give back what was."""
        old, self._store[self.key] = self.node, new
        return old

    @property
    def _store(self) -> Any:
        return self.holder if isinstance(self.key, int) else vars(self.holder)


Found: TypeAlias = list[tuple[Slot, Any]]


@dataclass(frozen=True, eq=False)
class Edit:
    """`name` is the slip that it mends, at the node `at`. `subject` goes into its explanation."""

    name: str
    at: Any
    changes: Sequence[tuple[Slot, object]] = ()
    subject: str = ""
    trust: Trust = Trust.FITS

    @contextlib.contextmanager
    def made(self) -> Iterator[None]:
        """Make the edit for a while."""
        old = [slot.swap(new) for slot, new in self.changes]
        try:
            yield
        finally:
            for (slot, _), node in reversed(list(zip(self.changes, old, strict=True))):
                slot.swap(node)


def replacing(
    name: str, slot: Slot, new: ast.AST, subject: str = "", trust: Trust = Trust.FITS
) -> Edit:
    """An edit that puts a new node in a slot."""
    old = slot.node
    return Edit(name, old, [(slot, placed(new, old))], subject, trust)


def slots(node: ast.AST) -> Iterator[tuple[Slot, Any]]:
    """Each of the learner's statements and expressions below this node, with where it stands."""
    for field in node._fields:
        value = getattr(node, field, None)
        children = enumerate(value) if isinstance(value, list) else [(field, value)]
        for key, child in children:
            if (
                isinstance(child, ast.AST)
                and _is_a_part(child)
                and field not in ("annotation", "returns")
            ):
                if isinstance(child, ast.expr | ast.stmt) and not is_ours(child):
                    yield Slot(value if isinstance(key, int) else node, key), child
                # What is printed or raised has no bearing on the result.
                if not isinstance(child, ast.Raise) and called(child) != "print":
                    yield from slots(child)


def _is_a_part(node: ast.AST) -> bool:
    """Not an operator, nor the mark that says whether a name is read or set."""
    return bool(node._fields) or isinstance(node, ast.stmt)


def blocks(function: ast.FunctionDef) -> Iterator[tuple[Slot, list[Any]]]:
    """Each list of statements in the function, with where it stands."""
    for node in ast.walk(function):
        for field in ("body", "orelse"):
            if isinstance(block := getattr(node, field, None), list) and block:
                yield Slot(node, field), block


def called(node: ast.AST) -> str:
    """The last name of the function that a node calls: "sum" for `np.sum(x)` and `x.sum()`."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return name
    return ""


def operand(node: ast.AST) -> ast.expr | None:
    """What a call works on: the `x` of `np.sum(x)` and of `x.sum()`."""
    match node:
        case ast.Call(ast.Attribute(owner), arguments):
            root = owner
            while isinstance(root, ast.Attribute):
                root = root.value
            if getattr(root, "id", "") not in ("np", "numpy", "math"):
                return owner
            return next(iter(arguments), None)
        case ast.Call(_, [first, *_]):
            return first
    return None


def parameters(function: ast.FunctionDef) -> list[str]:
    """The names that arguments are passed to."""
    return [argument.arg for argument in [*function.args.posonlyargs, *function.args.args]]


def names(node: ast.AST, context: type = ast.Load) -> list[str]:
    """The names that are read in a node; or with `ast.Store`, those that are set."""
    found = (inner for inner in ast.walk(node) if isinstance(inner, ast.Name))
    return list(dict.fromkeys(x.id for x in found if isinstance(x.ctx, context) and not is_ours(x)))


def variables(code: ast.AST) -> list[str]:
    """The arguments that some code takes, and the names that it sets."""
    arguments = [node.arg for node in ast.walk(code) if isinstance(node, ast.arg)]
    return list(dict.fromkeys([*arguments, *names(code, ast.Store)]))


def name(identifier: str) -> ast.Name:
    """A node that reads a variable."""
    return ast.Name(identifier, ast.Load())


def calling(function: str, *arguments: ast.expr) -> ast.Call:
    """A node that calls a built-in function."""
    return ast.Call(name(function), list(arguments), [])


def method(owner: ast.expr, function: str, *arguments: ast.expr) -> ast.Call:
    """A node that calls a value's method."""
    return ast.Call(ast.Attribute(owner, function, ast.Load()), list(arguments), [])


def number(node: ast.AST) -> float | None:
    """The number that a node spells out, with any minus sign."""
    match node:
        case ast.Constant(int() | float() as value) if not isinstance(value, bool):
            return value
        case ast.UnaryOp(ast.USub(), inner) if (size := number(inner)) is not None:
            return -size
    return None


def loops_in(function: ast.FunctionDef) -> list[ast.For | ast.comprehension]:
    """Each `for` in the function, whether a statement or part of a comprehension."""
    return [node for node in ast.walk(function) if isinstance(node, ast.For | ast.comprehension)]


def iterated(loop: ast.For | ast.comprehension) -> Slot:
    """Where a loop says what it goes through, inside the twin's own wrapping."""
    return Slot(loop.iter.args, 0) if is_ours(loop.iter) else Slot(loop, "iter")  # type: ignore[attr-defined]


def assignment(target: str, value: ast.expr, at: ast.AST) -> ast.stmt:
    """A node that sets a variable."""
    return placed(ast.Assign([ast.Name(target, ast.Store())], value), at)  # type: ignore[no-any-return]


def like(node: Any, **fields: object) -> Any:
    """A new node that differs from this one in some fields."""
    return type(node)(**dict(ast.iter_fields(node)) | fields)
