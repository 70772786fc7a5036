"""Answer an inquiry. This runs the learner's code, so it runs wherever the answer lives."""

import ast
import contextlib
import warnings
from dataclasses import replace
from itertools import islice

import numpy as np

from autograder.judge.compare import same_outcome
from autograder.judge.composition import is_broken
from autograder.judge.observe import Outcome
from autograder.judge.reading.edit import Edit
from autograder.judge.reading.evident import evident_edits, unused_arguments
from autograder.judge.reading.findings import MAX_REPAIRS, Findings, Inquiry, Repair, Spot, Trust
from autograder.judge.reading.guesses import guessed_edits
from autograder.judge.reading.ingredients import lacking
from autograder.judge.reading.search import Changes, Search
from autograder.judge.reading.suspicions import suspicions
from autograder.judge.reading.twin import Twin
from autograder.judge.reading.working import working

MAX_EVIDENT = 12  # in one function


def examine(answer: object, inquiry: Inquiry) -> Findings:
    """Nothing is found in an answer that has no source, or that does more than calculate."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        # Odd code must cost the learner only this extra help, and never their verdict.
        with contextlib.suppress(Exception):
            if twin := Twin.of(answer):
                facts, repairs = _facts(twin, inquiry), _repairs(twin, inquiry)
                followed = [inquiry.shown, *inquiry.inputs]
                return Findings(facts, repairs, working(twin, followed) if inquiry.thorough else ())
        return Findings()


def _facts(twin: Twin, inquiry: Inquiry) -> tuple[Spot, ...]:
    answer, built = twin.functions[0], twin.build()
    once, twice = (twin.run(built, inquiry.inputs[0]) for _ in range(2))
    facts = [
        _whole("argument_unused", argument)
        for argument in unused_arguments(answer)
        if not argument.startswith("_")
    ]
    if _differ(once, twice) and "random" not in ast.dump(twin.module):
        facts.insert(0, _whole("remembers_between_calls"))
    if inquiry.thorough:
        for function in twin.functions:
            facts += [_spot(twin, function, x) for x in suspicions(function, twin.outside)]
        if all(fact.name != "notebook_variable" for fact in facts):
            facts += map(_whole, lacking(twin.functions))
    return tuple(facts)


def _repairs(twin: Twin, inquiry: Inquiry) -> tuple[Repair, ...]:
    evident = [
        (function, edit)
        for function in twin.functions
        for edit in islice(evident_edits(function, twin.outside), MAX_EVIDENT)
    ]
    if not (evident or inquiry.thorough):
        return ()
    held = {name: dict(variables) for name, variables in twin.held().items()}
    guesses = (
        (function, edit)
        for function in (twin.functions if inquiry.thorough else ())
        for edit in guessed_edits(function, held.get(function.name, {}))
    )
    repairs = [
        Repair(_spots(twin, changes), gains, outcomes)
        for changes, gains, outcomes in Search(twin, inquiry).leads(evident, guesses)
    ]
    # The search ends at a true repair, so the last is kept.
    return tuple(repairs[:-1][: MAX_REPAIRS - 1] + repairs[-1:])


def _spots(twin: Twin, changes: Changes) -> tuple[Spot, ...]:
    """Two guesses at formulas often mend an answer in a roundabout way, so neither is named."""
    guesses = [x for _, x in changes if x.trust < Trust.SAFE and isinstance(x.at, ast.expr)]
    doubted = guesses if len({(x.name, x.subject, x.at.lineno) for x in guesses}) > 1 else []
    return tuple(
        _spot(twin, function, replace(edit, trust=Trust.VAGUE) if edit in doubted else edit)
        for function, edit in changes
    )


def _whole(slip: str, subject: str = "") -> Spot:
    """A slip that is at no one line."""
    return Spot(slip, 0, "", subject, Trust.FITS)


def _spot(twin: Twin, function: ast.FunctionDef, edit: Edit) -> Spot:
    number = edit.at.lineno
    line = twin.lines[function][number - 1].strip()
    return Spot(edit.name, number, line, edit.subject, edit.trust)


def _differ(first: Outcome, second: Outcome) -> bool:
    is_comparable = not is_broken(first) and same_outcome(first, first, 0)
    return is_comparable and not same_outcome(first, second, 1e-9)
