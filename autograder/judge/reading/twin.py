"""A copy of the learner's functions that can be edited, and that cannot loop or grow for ever."""

import __future__

import ast
import copy
import linecache
import sys
import types
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import numpy as np

from autograder.judge.observe import (
    MAX_MESSAGE,
    Arguments,
    Failure,
    Outcome,
    copied,
    exception_kind,
)
from autograder.judge.origin import names_in, own_function, reach
from autograder.judge.plain import plain
from autograder.judge.reading.limits import (
    GROWING,
    guarded,
    guarded_builtins,
    runs_away,
    stored,
    stores_itself,
)

OURS = "_simbook_"  # begins each name that is put into the learner's code
MAX_STEPS = 5_000  # passes of loops and calls, in one call of the answer
WATCH_EVERY = 8  # steps; a value that doubles on each has not got far by then
MAX_NODES = 1_500
MAX_SOURCE = 100_000
# Code that reaches anything else might draw, ask, write or wait, and is not run again.
CALCULATING = """
    _bisect _collections _functools _heapq _operator array bisect builtins collections copy decimal
    fractions functools heapq itertools math numbers numpy operator pandas scipy simbook sklearn
    statistics sympy typing
"""
POSITION = ("lineno", "col_offset", "end_lineno", "end_col_offset")
ACTING = {"input", "open", "breakpoint", "exec", "eval", "display", "save", "savez", "savetxt"}


class _OutOfStepsError(BaseException):
    """Not an `Exception`, so that the learner's own `except` lets it through."""


class Twin:
    """`functions` are the definitions, the answer's first. Edit them in place, then `build`."""

    def __init__(self, answer: types.FunctionType, helpers: list[types.FunctionType]) -> None:
        self.originals = [answer, *helpers]
        self.functions = [_definition(function) for function in self.originals]
        self.module = ast.Module(list(self.functions), [])
        self.lines = {
            definition: linecache.getlines(function.__code__.co_filename)
            for function, definition in zip(self.originals, self.functions, strict=True)
        }
        self.steps_left = 0
        self._compiled: dict[ast.FunctionDef, types.CodeType] = {}
        self._frames: dict[str, types.FrameType] = {}
        if sum(1 for _ in ast.walk(self.module)) > MAX_NODES:
            raise LookupError("too long")
        found = _outside(self.originals, self.module).items()
        self.outside = {name: guarded(value) for name, value in found}
        self._stores = {f: [x for x in ast.walk(f) if stored(x)] for f in self.functions}
        for definition in self.functions:
            _count_steps(definition)

    @classmethod
    def of(cls, answer: object) -> "Twin | None":
        """None if the answer has no source to read, or does more than calculate."""
        if not (function := own_function(answer)):
            return None
        reached = reach(answer)
        names = {name for own in reached.own for name in own.__code__.co_names}
        packages = {name.partition(".")[0] for name in reached.others} - {""}  # a method has none
        if names & ACTING or not packages <= set(CALCULATING.split()):
            return None
        shared = [own for own in reached.own if own.__globals__ is function.__globals__]
        helpers = [f for f in shared if f is not function and f.__globals__.get(f.__name__) is f]
        return cls._read(function, helpers)

    @classmethod
    def of_reference(cls, reference: object) -> "Twin | None":
        """The same for an exercise's own answer, which may be installed, and so not `own`."""
        if not isinstance(reference, types.FunctionType):
            return None
        found = [reference]
        for function in found:  # grows as helpers are met
            for name in names_in(function.__code__).loaded:
                helper = function.__globals__.get(name)
                is_beside = getattr(helper, "__globals__", None) is function.__globals__
                if is_beside and isinstance(helper, types.FunctionType) and helper not in found:
                    found.append(helper)
        return cls._read(reference, found[1:])

    @classmethod
    def _read(cls, answer: types.FunctionType, helpers: list[Any]) -> "Twin | None":
        try:
            return cls(answer, helpers)
        except (LookupError, SyntaxError, ValueError, RecursionError):
            return None

    def build(self, edited: Collection[ast.FunctionDef] = (), **hooks: Any) -> Any:
        """The answer as it now stands, with its own copy of any list or array that it shares.

        Only the `edited` functions are compiled again.
        """
        namespace = {
            name: copy.copy(value) if isinstance(value, list | dict | set | np.ndarray) else value
            for name, value in self.outside.items()
        }
        hooks |= {"enter": self._enter, "test": self._test, "each": self._each}
        hooks |= {"power": _power, "floats": _floats}
        namespace |= {OURS + name: hook for name, hook in hooks.items()}
        namespace["__builtins__"] = guarded_builtins()
        namespace["print"] = lambda *_, **__: None
        for function in self.functions:
            if function in edited:
                if any(map(stores_itself, self._stores[function])):
                    raise RecursionError("a list inside itself")
                exec(_compiled(function), namespace)
                continue
            if function not in self._compiled:
                self._compiled[function] = _compiled(function)
            exec(self._compiled[function], namespace)
        return namespace[self.functions[0].name]

    def run(self, built: Any, arguments: Arguments, steps: int = MAX_STEPS) -> Outcome:
        """What a built answer does with one case."""
        self.steps_left = steps
        self._frames.clear()
        try:
            return Outcome(plain(built(*map(copied, arguments))))
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return Outcome(failure=Failure(exception_kind(error), str(error)[:MAX_MESSAGE]))

    def held(self) -> dict[str, dict[str, Any]]:
        """By each function that the last run called, the variables as its last call left them."""
        return {name: frame.f_locals for name, frame in self._frames.items()}

    def _enter(self) -> None:
        frame = sys._getframe(1)
        self._frames[frame.f_code.co_name] = frame
        self._step(frame)

    def _test(self, passes: object) -> object:
        (self._step if passes else self._watch)(sys._getframe(1))
        return passes

    def _each(self, items: Iterable[object]) -> Iterator[object]:
        frame = sys._getframe(1)
        for item in items:
            self._step(frame)
            yield item
        self._watch(frame)

    def _step(self, frame: types.FrameType) -> None:
        self.steps_left -= 1
        if not self.steps_left % WATCH_EVERY:
            self._watch(frame)

    def _watch(self, frame: types.FrameType) -> None:
        growing = [value for value in frame.f_locals.values() if type(value) in GROWING]
        if self.steps_left < 0 or any(map(runs_away, growing)):
            raise _OutOfStepsError


def _compiled(function: ast.FunctionDef) -> types.CodeType:
    flags = __future__.annotations.compiler_flag
    module = ast.Module([function], [])
    code: types.CodeType = compile(module, "<edited>", "exec", flags, dont_inherit=True)
    return code


def ours(hook: str, *arguments: ast.expr, at: ast.AST) -> ast.Call:
    """A call of one of the twin's hooks."""
    return placed(ast.Call(ast.Name(OURS + hook, ast.Load()), list(arguments), []), at)  # type: ignore[no-any-return]


def is_ours(node: ast.AST) -> bool:
    """Whether the node was put in by `ours`."""
    match node:
        case ast.Name(name) | ast.Call(ast.Name(name)) | ast.Expr(ast.Call(ast.Name(name))):
            return name.startswith(OURS)
    return False


def placed(node: Any, at: ast.AST) -> Any:
    """A new node, with the position of an old one."""
    position = {field: getattr(at, field) for field in POSITION}
    new = [node]
    for part in new:  # what has a position already is not gone into
        vars(part).update(position)
        new += [x for x in ast.iter_child_nodes(part) if x._fields and not hasattr(x, "lineno")]
    return node


def _definition(function: types.FunctionType) -> ast.FunctionDef:
    code = function.__code__
    source = "".join(linecache.getlines(code.co_filename, function.__globals__))
    parameters = list(code.co_varnames[: code.co_argcount])
    found = [
        node
        for node in ast.walk(ast.parse(source[:MAX_SOURCE]))
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == code.co_name
        and min(n.lineno for n in [node, *getattr(node, "decorator_list", ())])
        == code.co_firstlineno
        and [a.arg for a in [*node.args.posonlyargs, *node.args.args]] == parameters
    ]
    if len(found) != 1:
        raise LookupError("no source")
    (node,) = found
    if isinstance(node, ast.Lambda):
        definition = ast.parse(f"def {OURS}answer(): pass").body[0]
        vars(definition).update(args=node.args, body=[placed(ast.Return(node.body), node.body)])
        node = placed(definition, node)
    assert isinstance(node, ast.FunctionDef)
    node.decorator_list = []
    return node


def _outside(functions: list[types.FunctionType], module: ast.Module) -> dict[str, Any]:
    """The globals and enclosed variables that the code names."""
    names = {node.id for node in ast.walk(module) if isinstance(node, ast.Name)}
    found = {name: value for name, value in functions[0].__globals__.items() if name in names}
    for function in functions:
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        found |= {name: cell.cell_contents for name, cell in cells}
    return found


def _count_steps(definition: ast.FunctionDef) -> None:
    for node in list(ast.walk(definition)):
        if isinstance(node, ast.For | ast.comprehension):
            node.iter = ours("each", node.iter, at=node.iter)
        elif isinstance(node, ast.While):
            node.test = ours("test", node.test, at=node.test)
        elif isinstance(node, ast.FunctionDef):
            node.body.insert(0, placed(ast.Expr(ours("enter", at=node)), node))


def _floats(value: Any) -> Any:
    """For an edit that makes room for fractions in an array, or in a list that is made one."""
    is_whole = isinstance(value, np.ndarray) and value.dtype.kind == "i"
    return np.asarray(value, dtype=float) if is_whole or isinstance(value, list) else value


def _power(base: Any, exponent: Any) -> Any:
    """For an edit that brings in a power: whole numbers would grow without limit in a loop."""
    return (float(base) if isinstance(base, int) else base) ** exponent
