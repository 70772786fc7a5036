"""Write a function, or mend a broken one."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from autograder.judge.compare import (
    as_numbers,
    floats_for_integers,
    in_words,
    listed,
    show,
    show_outcome,
)
from autograder.judge.forks import Model, Renaming, Slip, slipping, slips_of
from autograder.judge.kinds.base import PUBLIC_SEED, Exercise, Rng, is_blank
from autograder.judge.kinds.diagnosis import CHANGES_INPUT, WrongAnswer
from autograder.judge.kinds.trial import MAIN, Trial
from autograder.judge.mistakes import Mistake
from autograder.judge.observe import Arguments, Outcome, observe
from autograder.judge.pictures import Picture, grids
from autograder.judge.plain import Plain
from autograder.judge.reading.findings import Findings
from autograder.judge.result import Details, Result, Status

MAIN_SHARE = 0.6  # of the points, where there are edge cases to earn the rest
CHANGED_INPUT = f"Your values are right. {CHANGES_INPUT}"
FLOAT_INDICES = (
    "Your indices have the right values, but they are floats, and a float cannot index anything. "
    "Mind that `np.zeros` and `np.array([])` hold floats, unless they are given `dtype=int`."
)
RETURNED_A_SET = "It returns a set, which has no order, and here the order counts. Return a list."


class Flaw(NamedTuple):
    """A mistake in an answer whose values are right. It costs as much as a group of edge cases."""

    name: str
    why: str
    case: int


@dataclass(frozen=True, kw_only=True, eq=False)
class Function(Exercise):
    """The answer is called on `examples`, on cases drawn by `random`, and on each of `edges`.

    `edges` maps a label that completes "It fails on ..." to its cases. Where several outputs are
    right, `accepts(arguments, actual, expected)` decides. A mistake's `looks_like` takes the same,
    with a `Failure` in place of a value where the call raised. `done_by` names the book's helpers
    that do the whole job, which an answer may not borrow. If it `gives_indices`, the integers in
    its result may not be floats.

    `model` is the right answer written with a `Fork` at each step that learners get wrong, and
    `called` renames or drops the slips of a shared fork. `mistakes` are for what does not compose.
    """

    examples: tuple[Arguments, ...]
    random: Callable[[Rng], Arguments] | None
    random_cases: int = 12
    edges: Mapping[str, tuple[Arguments, ...]] = field(default_factory=dict)
    tolerance: float = 1e-5  # loose enough for an answer that works in float32
    accepts: Callable[[Arguments, Plain, Plain], object] | None = None
    picture: Picture = grids
    done_by: tuple[str, ...] = ()
    gives_indices: bool = False
    model: Model | None = None
    called: Renaming = field(default_factory=dict)

    @cached_property
    def slips(self) -> list[Slip]:
        """The ways to go astray at the model's forks."""
        return slips_of(self.model, self.examples, self.called) if self.model else []

    @cached_property
    def named_mistakes(self) -> Mapping[str, Mistake | Slip]:
        """The slips of the model, and the whole mistakes."""
        every: list[Mistake | Slip] = [*self.slips, *self.mistakes]
        return {mistake.name: mistake for mistake in reversed(every) if mistake.name}

    @cached_property
    def known_mistakes(self) -> Sequence[Mistake]:
        """A shared fork may have slips that change nothing here, and those are left out."""
        trial = _trial(self, PUBLIC_SEED)
        if not (self.model and trial.composer):
            return self.mistakes
        return [
            Mistake(s.name, s.explanation, slipping(self.model, s), taught=s.taught)
            for s in self.slips
            if s.name and trial.composer.shows(s, range(len(trial.inputs)))
        ] + list(self.mistakes)

    def inputs(self, seed: int) -> list[Arguments]:
        """Hand-picked cases, then random ones, then the edge cases."""
        return _trial(self, seed).inputs

    def judge(self, outcomes: Sequence[Outcome], seed: int) -> Result:
        """Edge cases earn points only once the main cases pass."""
        trial = _trial(self, seed)
        if len(outcomes) != len(trial.inputs):
            return self._not_a_function(outcomes[0].value)
        failure = outcomes[0].failure
        if failure and failure.kind == "NotImplementedError":
            return self._unwritten(failure.function)
        if borrowed := [name for name in self.done_by if name in outcomes[0].reaches]:
            explanation = (
                f"It uses the book's own `{borrowed[0]}`, which does this whole job, and borrowing "
                "that is no answer. Write the steps yourself."
            )
            return self.verdict(Status.WRONG, explanation, "borrowed_the_books_helper")
        # An instructor's function may ask for a set, which a released problem set holds as a list.
        if self.answer is None and trial.loses_an_order(outcomes):
            return self.verdict(Status.WRONG, RETURNED_A_SET, "set_has_no_order")

        failing = trial.failing(outcomes)
        if MAIN in failing:
            return self._diagnose(trial, outcomes, failing, share=0)
        flaws = self._changed_input(outcomes)
        if not failing:
            flaws += self._float_indices(trial, outcomes)
        if not failing and not flaws:
            edges = f", including {listed(list(self.edges))}" if self.edges else ""
            if self.random is None:
                return self.correct("The examples pass. Grading will try other inputs too.")
            return self.correct(f"All {len(outcomes)} cases pass{edges}.")
        passed = (len(self.edges) - len(failing)) / (len(self.edges) + len(flaws))
        share = MAIN_SHARE + (1 - MAIN_SHARE) * passed
        if failing:
            return self._diagnose(trial, outcomes, failing, share)
        (name, why, case), *others = flaws
        details = (("Input", self._show_input(trial.inputs[case])),)
        result = self.verdict(Status.PARTIAL, why, name, share=share, details=details)
        return replace(result, further=tuple((x.name, x.why) for x in others), shows_case=True)

    def _changed_input(self, outcomes: Sequence[Outcome]) -> list[Flaw]:
        cases = [case for case, outcome in enumerate(outcomes) if outcome.changed_input]
        return [Flaw("changed_its_input", CHANGED_INPUT, case) for case in cases[:1]]

    def _float_indices(self, trial: Trial, outcomes: Sequence[Outcome]) -> list[Flaw]:
        for case in trial.groups[MAIN] if self.gives_indices else ():
            if floats_for_integers(outcomes[case].value, trial.expected[case].value):
                return [Flaw("indices_are_floats", FLOAT_INDICES, case)]
        return []

    def reconsidered(
        self, result: Result, outcomes: Sequence[Outcome], seed: int, findings: Findings
    ) -> Result:
        """The same marks, explained in the light of the answer's code."""
        trial = _trial(self, seed)
        wrong = WrongAnswer(trial, outcomes, trial.failing(outcomes), len(self.examples))
        return replace(self._explained(result, wrong, findings), inquiry=None)

    def _diagnose(
        self, trial: Trial, outcomes: Sequence[Outcome], failing: dict[str, list[int]], share: float
    ) -> Result:
        wrong = WrongAnswer(trial, outcomes, failing, len(self.examples))
        outcome, expected = outcomes[wrong.case], trial.expected[wrong.case]
        status = Status.ERROR if outcome.failure else Status.WRONG
        yours, target = as_numbers(outcome.value), as_numbers(expected.value)
        picture = ""
        if yours is not None and target is not None:
            picture = self.picture(trial.inputs[wrong.case], yours, target)
        result = self.verdict(Status.PARTIAL if share else status, "", share=share, picture=picture)
        return replace(self._explained(result, wrong, None), inquiry=wrong.inquiry())

    def _explained(self, result: Result, wrong: WrongAnswer, findings: Findings | None) -> Result:
        diagnosis, trial, case = wrong.diagnosis(findings), wrong.trial, wrong.case
        (name, explanation), *further = diagnosis.mistakes.items() or [("", diagnosis.otherwise)]
        if wrong.group != MAIN:
            explanation = f"The main cases pass. It fails on {wrong.group}. {explanation}"
        evidence = self._evidence(trial.inputs[case], wrong.outcomes[case], trial.expected[case])
        return replace(
            result,
            mistake=name or None,
            taught=self.taught(name),
            explanation=explanation,
            further=tuple(further),
            details=(*evidence, *diagnosis.details),
            working=diagnosis.working,
            shows_case=True,
        )

    def _evidence(self, arguments: Arguments, outcome: Outcome, expected: Outcome) -> Details:
        wanted = f"raises {expected.failure.kind}" if expected.failure else show(expected.value)
        rows = [
            ("Input", self._show_input(arguments)),
            ("Expected", wanted),
            ("Yours", show_outcome(outcome)),
            ("First differs", _first_difference(outcome.value, expected.value, self.tolerance)),
            ("Your line", outcome.failure.line if outcome.failure else ""),
            ("It printed", outcome.printed.strip()),
        ]
        return tuple(row for row in rows if row[1])

    def _show_input(self, arguments: Arguments) -> str:
        names = inspect.signature(self.reference).parameters
        return ", ".join(f"{n} = {show(value)}" for n, value in zip(names, arguments, strict=False))

    def _not_a_function(self, value: Plain) -> Result:
        if is_blank(value):
            return self.not_attempted()
        return self.verdict(
            Status.WRONG,
            f"This exercise asks for a function, and it was given {in_words(value)}. Pass the "
            f'function itself, without calling it: `check("{self.id}", {self.id})`.',
            "not_a_function",
        )

    def _unwritten(self, function: str) -> Result:
        if function not in self.needs:
            return self.not_attempted()
        explanation = f"Your answer calls `{function}`, which has no answer yet. Finish that first."
        return self.verdict(Status.ERROR, explanation, "needs_an_earlier_answer")


@lru_cache(maxsize=256)
def _trial(exercise: Function, seed: int) -> Trial:
    rng = np.random.default_rng(seed)
    inputs = list(exercise.examples)
    if exercise.random:
        inputs += [exercise.random(rng) for _ in range(exercise.random_cases)]
    groups = {MAIN: range(len(inputs))}
    for label, cases in exercise.edges.items():
        groups[label] = range(len(inputs), len(inputs) + len(cases))
        inputs += cases
    expected = observe(exercise.reference, inputs)
    for outcome in expected:
        if outcome.failure and outcome.failure.kind != "ValueError":
            raise RuntimeError(f"the reference for {exercise.id} raised {outcome.failure}")
    return Trial(
        exercise.reference,
        inputs,
        expected,
        groups,
        exercise.tolerance,
        exercise.accepts,
        exercise.mistakes,
        exercise.model,
        lambda: exercise.slips,
    )


def _first_difference(actual: Plain, expected: Plain, tolerance: float) -> str:
    """Where to look, in a result too long to be shown whole."""
    yours, target = as_numbers(actual), as_numbers(expected)
    if yours is None or target is None or yours.shape != target.shape or target.size <= 12:
        return ""
    places = np.argwhere(~np.isclose(yours, target, tolerance, tolerance, equal_nan=True))
    if not len(places):
        return ""
    place = tuple(places[0].tolist())
    return f"at {list(place)}: {yours[place]:.7g}, where {target[place]:.7g} is expected"
