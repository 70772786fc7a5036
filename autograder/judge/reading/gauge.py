"""Measure how near an edited answer comes to being right."""

from collections import Counter
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from autograder.judge.compare import as_numbers, same_outcome
from autograder.judge.composition import UNDEFINED, checksum, fingerprint, is_in_form
from autograder.judge.observe import Arguments, Outcome
from autograder.judge.reading.findings import Fingerprint, Inquiry
from autograder.judge.reading.landmarks import particular
from autograder.judge.reading.twin import MAX_STEPS, Twin

SIMPLE_FRACTION = 40  # counts and shares have denominators up to this, and can agree by chance
TOLERANCE = 1e-5  # rough: the judge has the last word, and knows which other results are right too


class Reading(NamedTuple):
    """How an answer does on the first few cases."""

    marks: tuple[Fingerprint, ...]  # of its outcomes
    right: float  # the share of them that are right, counting one that is partly right in part
    landmarks: int  # how many different right values its variables end with
    in_form: bool  # they are all laid out as the right ones are
    is_halfway: bool  # on the first, it does as some of the record's slips do

    @property
    def is_broken(self) -> bool:
        """Whether it gave no value on the first case."""
        return self.marks[0][0] == UNDEFINED

    @property
    def nearness(self) -> float:
        """All of it in one number."""
        return 6 * self.right + self.landmarks + self.in_form + 3 * self.is_halfway

    def is_worse_than(self, other: "Reading") -> bool:
        """Whether something that worked no longer does."""
        is_less = self.landmarks < other.landmarks or self.in_form < other.in_form
        return is_less or self.is_broken > other.is_broken


class Gauge:
    """It counts its `runs`, by which a search knows how much work it has done."""

    def __init__(self, twin: Twin, inquiry: Inquiry) -> None:
        self.twin, self.inputs, self.clues = twin, inquiry.inputs, inquiry.clues
        self.halfway = set(map(_rounded, self.clues.halfway))
        self.halfway.discard(_rounded(fingerprint(self.clues.wanted[0])))
        self.runs, self._steps = 0, MAX_STEPS
        self.unedited = self.read(twin.build())
        # Many guesses make a loop endless, and none that is true makes it much longer.
        self._steps = min(MAX_STEPS, 300 + 6 * (MAX_STEPS - twin.steps_left))

    def read(self, built: object, before: Reading | None = None) -> Reading:
        """The other cases are not run if the first shows that an edit does harm."""
        wanted = self.clues.wanted
        outcomes = [self._run(built, self.inputs[0], self._steps)]
        landmarks = self._landmarks()
        reading = self._reading(outcomes, landmarks)
        if before and reading.is_worse_than(before) and _share_right(outcomes[0], wanted[0]) < 1:
            return reading
        outcomes += [self._run(built, case, self._steps) for case in self.inputs[1 : len(wanted)]]
        return self._reading(outcomes, landmarks)

    def outcomes(self, built: object) -> list[Outcome]:
        """On every case. Once a loop has proved endless, the rest get only a short run."""
        outcomes, steps = [], MAX_STEPS
        for case in self.inputs:
            outcomes.append(self._run(built, case, steps))
            if self.twin.steps_left < 0:
                steps = self._steps
        return outcomes

    @cached_property
    def unedited_outcomes(self) -> list[Outcome]:
        """What the answer itself does on every case."""
        return self.outcomes(self.twin.build())

    def is_mended(self, outcomes: list[Outcome]) -> bool:
        """Whether these are right on all the cases that are asked."""
        return abs(checksum(outcomes[: self.clues.central]) - self.clues.checksum) < 1e-6

    def keeps_the_edges(self, outcomes: list[Outcome]) -> bool:
        """Whether these are right on the edge cases, as the answer's own are."""
        pairs = list(zip(outcomes, self.unedited_outcomes, strict=True))
        return all(same_outcome(*pair, TOLERANCE) for pair in pairs[self.clues.central :])

    def gains(self, built: object) -> bool:
        """Whether some variable goes from wrong to right on two cases, and is wrong on none."""
        gained: Counter[object] = Counter()
        unedited = self.twin.build()
        for case, right in zip(self.inputs, self.clues.landmarks, strict=False):
            self._run(unedited, case)
            before = self._variables()
            had = frozenset().union(*(numbers for numbers in before.values() if numbers <= right))
            self._run(built, case)
            for variable, numbers in self._variables().items():
                if not numbers <= right:
                    gained[variable] -= len(self.clues.landmarks)
                elif not before.get(variable, numbers) <= right and not numbers < had:
                    gained[variable] += 1  # which merely picking from right values is not
        return max(gained.values(), default=0) >= 2

    def _run(self, built: object, case: Arguments, steps: int = MAX_STEPS) -> Outcome:
        self.runs += 1
        return self.twin.run(built, case, steps)

    def _reading(self, outcomes: list[Outcome], landmarks: int) -> Reading:
        wanted = self.clues.wanted
        marks = tuple(_rounded(fingerprint(outcome)) for outcome in outcomes)
        right = sum(map(_share_right, outcomes, wanted)) / len(wanted)
        is_halfway = marks[0] in self.halfway and not _is_simple(marks[0][1])
        return Reading(marks, right, landmarks, all(map(is_in_form, outcomes, wanted)), is_halfway)

    def _variables(self) -> dict[tuple[str, str], frozenset[float]]:
        """The particular numbers in each variable that the last run left with any."""
        held = self.twin.held().items()
        found = {(f, name): particular(x) for f, names in held for name, x in names.items()}
        return {variable: numbers for variable, numbers in found.items() if numbers}

    def _landmarks(self) -> int:
        right = self.clues.landmarks[0] if self.clues.landmarks else None
        return sum(x <= right for x in set(self._variables().values())) if right else 0


def _share_right(outcome: Outcome, wanted: Outcome) -> float:
    """1 if it is right. Else a little for a value, more for its shape, and more for right items."""
    if same_outcome(outcome, wanted, TOLERANCE):
        return 1
    if outcome.failure:
        return 0
    yours, target = as_numbers(outcome.value), as_numbers(wanted.value)
    if yours is None or target is None or yours.shape != target.shape or not target.size:
        return 0.1
    return 0.3 + 0.6 * float((abs(yours - target) < TOLERANCE).mean())


def _rounded(mark: Fingerprint) -> Fingerprint:
    return mark[0], float(f"{mark[1]:.8g}")


def _is_simple(total: float) -> bool:
    return abs(Fraction(total).limit_denominator(SIMPLE_FRACTION) - total) < 1e-7
