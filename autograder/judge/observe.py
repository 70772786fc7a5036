"""Call an answer on inputs and record what happened. This runs wherever the answer lives."""

import copy
import errno
import io
import socket
import sys
import traceback
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, TypeAlias
from urllib.error import URLError

import numpy as np

from autograder.judge.origin import own_function, reach
from autograder.judge.plain import Plain, plain

Arguments: TypeAlias = tuple[Any, ...]

MAX_PRINTED = 500
MAX_MESSAGE = 300
MAX_CHAIN = 20
REFUSALS = (errno.EPERM, errno.EACCES, errno.EFBIG, errno.EMFILE)


class Cause(StrEnum):
    """Why code failed, where that may be the doing of the machine that ran it."""

    DENIED = "denied"
    MISSING_FILE = "missing_file"
    MISSING_LIBRARY = "missing_library"
    SKIPPED = "skipped"  # the sandbox left the statement out


@dataclass(frozen=True)
class Failure:
    """An exception, with the innermost line of the learner's own code that led to it."""

    kind: str
    message: str = ""
    line: str = ""
    function: str = ""
    cause: str = ""  # a `Cause`, or nothing

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}" if self.message else self.kind


@dataclass(frozen=True)
class Outcome:
    """What one call did; or, for an answer that is a value, that value."""

    value: Plain = None
    failure: Failure | None = None
    printed: str = ""
    changed_input: bool = False
    reaches: tuple[str, ...] = ()  # in an answer's first outcome: others' code that it mentions


class CappedText(io.StringIO):
    """A stream that keeps the start of what is written and drops the rest."""

    def __init__(self, limit: int) -> None:
        super().__init__()
        self.room = limit

    def write(self, text: str) -> int:
        """Keep what fits, and mark the cut."""
        if self.room >= 0:
            super().write(text if len(text) <= self.room else text[: self.room] + "… [output cut]")
            self.room -= len(text)
        return len(text)


def observe(answer: object, inputs: Sequence[Arguments] | None) -> list[Outcome]:
    """One outcome for each input; or a single one, if no call is wanted or none is possible."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        if inputs is None or not callable(answer):
            return [call(lambda: answer, ())]
        outcomes = []
        for arguments in inputs:
            outcomes.append(last := call(answer, arguments))
            kind = last.failure.kind if last.failure else None
            if kind == "MemoryError" or (kind == "NotImplementedError" and len(outcomes) == 1):
                outcomes += [last] * (len(inputs) - len(outcomes))
                break
        if outcomes:
            outcomes[0] = replace(outcomes[0], reaches=reach(answer).others)
        return outcomes


def describe_exception(error: BaseException, namespace: object) -> Failure:
    """The exception as plain text. `namespace` is the globals of the learner's code."""
    steps = list(traceback.walk_tb(error.__traceback__))
    own = [step for step in steps if step[0].f_globals is namespace]
    place = traceback.StackSummary.extract(iter(own[-1:]))
    kind = exception_kind(error)
    try:
        message = error.msg if isinstance(error, SyntaxError) else str(error)
    except Exception:
        message = ""
    line = (place[0].line or "") if place else ""
    function = place[0].name if place else ""
    return Failure(kind, str(message)[:MAX_MESSAGE], line[:MAX_MESSAGE], function, _cause(error))


def exception_kind(error: BaseException) -> str:
    """Libraries raise subclasses of ValueError, and those keep a contract that asks for one."""
    family = next((base for base in (ValueError, MemoryError) if isinstance(error, base)), None)
    return (family or type(error)).__name__


def _cause(error: BaseException | None) -> str:
    """Libraries wrap these errors in their own, so the whole chain is read."""
    for _ in range(MAX_CHAIN):
        if error is None:
            break
        if isinstance(error, PermissionError | URLError | socket.gaierror):
            return Cause.DENIED
        if isinstance(error, OSError) and error.errno in REFUSALS:
            return Cause.DENIED
        if isinstance(error, FileNotFoundError):
            return Cause.MISSING_FILE
        if isinstance(error, ImportError):
            return Cause.MISSING_LIBRARY
        error = error.__cause__ or error.__context__
    return ""


def call(function: Any, arguments: Arguments) -> Outcome:
    """What one call does, given its own copy of the arguments."""
    given = [copied(argument) for argument in arguments]
    printed = CappedText(MAX_PRINTED)
    value = failure = None
    # By hand, since `redirect_stdout` takes longer than most answers do.
    streams, sys.stdout, sys.stderr = (sys.stdout, sys.stderr), printed, printed
    try:
        value = plain(function(*given))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        own = own_function(function)
        failure = describe_exception(error, own and own.__globals__)
    finally:
        sys.stdout, sys.stderr = streams
    changed = not all(map(_unchanged, arguments, given))
    return Outcome(value, failure, printed.getvalue(), changed)


def copied(argument: Any) -> Any:
    """An argument that a call may change freely."""
    if isinstance(argument, np.ndarray):
        return argument.copy()
    if type(argument) is list:
        return list(map(copied, argument))
    if type(argument) is dict:
        return {key: copied(item) for key, item in argument.items()}
    return argument if type(argument) in (str, int, float) else copy.deepcopy(argument)


def _unchanged(before: Any, after: Any) -> bool:
    if before is after:
        return True
    if isinstance(before, np.ndarray):
        return (
            isinstance(after, np.ndarray)
            and before.shape == after.shape
            and before.tobytes() == after.tobytes()
        )
    if isinstance(before, dict):
        return (
            isinstance(after, dict)
            and before.keys() == after.keys()
            and all(_unchanged(value, after[key]) for key, value in before.items())
        )
    if isinstance(before, list | tuple):
        return (
            type(after) is type(before)
            and len(before) == len(after)
            and all(map(_unchanged, before, after))
        )
    return type(after) is type(before) and bool(before == after)
