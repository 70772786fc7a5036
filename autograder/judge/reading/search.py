"""Search for the few edits that mend an answer, by following those that bring it nearer."""

import ast
import heapq
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from fractions import Fraction
from functools import cached_property
from itertools import combinations, count
from typing import NamedTuple

from autograder.judge.compare import as_numbers, same_outcome
from autograder.judge.composition import UNDEFINED, checksum, fingerprint, is_in_form
from autograder.judge.observe import Outcome
from autograder.judge.reading.edit import Edit
from autograder.judge.reading.findings import MOST_AT_ONCE, Fingerprint, Inquiry, Trust
from autograder.judge.reading.landmarks import particular
from autograder.judge.reading.twin import MAX_STEPS, Twin

MAX_RUNS = 4_000  # so that, short of the time limit, every machine finds the same
PROCESSOR_SECONDS = 0.8
CLOCK_SECONDS = 5.0
SIMPLE_FRACTION = 40  # counts and shares have denominators up to this, and can agree by chance
TOLERANCE = 1e-5  # rough: the judge has the last word, and knows which other results are right too

Change = tuple[ast.FunctionDef, Edit]
Changes = tuple[Change, ...]


class Reading(NamedTuple):
    """How near an edited answer comes on the first few cases."""

    marks: tuple[Fingerprint, ...]  # of its outcomes
    right: float  # how many are right, counting one that is partly right in part
    landmarks: int  # how many different right values its variables end with
    in_form: bool  # they are all laid out as the right ones are
    is_halfway: bool  # it does as some of the record's slips do

    @property
    def is_broken(self) -> bool:
        """Whether it gave no value on the first case."""
        return self.marks[0][0] == UNDEFINED

    @property
    def nearness(self) -> float:
        """All of it in one number."""
        return 2 * self.right + self.landmarks + self.in_form + 3 * self.is_halfway


class Lead(NamedTuple):
    """Edits that the judge should hear of, and what the answer then does on every case."""

    changes: Changes
    gains: bool
    outcomes: list[Outcome]


class Search:
    """One search, with its own allowance of work."""

    def __init__(self, twin: Twin, inquiry: Inquiry) -> None:
        self.twin, self.inquiry, self.clues = twin, inquiry, inquiry.clues
        self.runs_left = MAX_RUNS
        self.started, self.processor_at_start = time.monotonic(), time.process_time()
        self.steps = MAX_STEPS
        self.halfway = set(map(_rounded, self.clues.halfway))
        self.unedited = self._read(twin.build(), None)
        # Many guesses make a loop endless, and none that is true makes it much longer.
        self.steps = min(MAX_STEPS, 300 + 6 * (MAX_STEPS - twin.steps_left))
        self.is_solved = False
        self._queue: list[tuple[float, int, Changes, Reading]] = []
        self._order = count()
        self._seen = {self.unedited}
        self._viable: list[Change] = []

    def leads(self, evident: Sequence[Change], guesses: Iterable[Change]) -> Iterator[Lead]:
        """Try each edit alone, and then each again on top of the most promising."""
        for change in evident:
            yield from self._try((change,), self.unedited, is_evident=True)
        for change in sorted(guesses, key=lambda change: -change[1].trust):
            if self.is_solved or self._is_spent():
                return
            yield from self._try((change,), self.unedited)
        while self._queue and not self.is_solved:
            *_, changes, reading = heapq.heappop(self._queue)
            for change in self._viable:
                if self.is_solved or self._is_spent():
                    return
                if all(change[1].at is not edit.at for _, edit in changes):
                    yield from self._try((*changes, change), reading, change in evident)

    def _try(self, changes: Changes, before: Reading, is_evident: bool = False) -> Iterator[Lead]:
        if not (built := self._built(changes)):
            return
        after = self._read(built, before)
        is_worse = (
            after.is_broken > before.is_broken
            or after.landmarks < before.landmarks
            or after.in_form < before.in_form
        )
        if len(changes) == 1 and (is_evident or not is_worse):
            self._viable.append(changes[0])
        is_safe = all(edit.trust >= Trust.SAFE for _, edit in changes)
        is_new = after not in self._seen
        is_right = after.right == len(self.clues.wanted)
        is_alone = len(changes) == 1
        is_open = is_safe and (is_evident or (is_alone and not is_worse))
        if not (is_right or is_open or (is_new and not is_worse)):
            return
        self._seen.add(after)
        is_nearer = after.nearness > before.nearness
        if is_new and len(changes) < MOST_AT_ONCE and (is_nearer or is_safe or is_alone):
            doubts = sum(Trust.SAFE - min(edit.trust, Trust.SAFE) for _, edit in changes)
            rank = doubts + len(changes) - after.nearness
            heapq.heappush(self._queue, (rank, next(self._order), changes, after))
        gains = is_alone and after.landmarks > before.landmarks and self._gains(built)
        is_reshaped = after.in_form > before.in_form and after.marks[0] in self.halfway
        if is_right or is_safe or gains or (is_alone and is_reshaped):
            outcomes = self._outcomes(built)
            if self._is_mended(outcomes):
                changes = self._fewest(changes)
                # An edit that spoils an edge case may only have put a faulty guard out of action.
                edges = list(zip(outcomes, self._unedited_outcomes, strict=True))
                self.is_solved = all(
                    same_outcome(*pair, TOLERANCE) for pair in edges[self.clues.central :]
                )
            elif is_evident and is_safe:
                self.is_solved = after.is_halfway > before.is_halfway and after.right < 1
            if checksum(outcomes) != checksum(self._unedited_outcomes):
                yield Lead(changes, gains, outcomes)

    def _built(self, changes: Changes) -> object:
        with ExitStack() as made:
            for _, edit in changes:
                made.enter_context(edit.made())
            try:
                return self.twin.build([function for function, _ in changes])
            except Exception:  # the edit makes no sense, as a `break` outside its loop
                return None

    def _outcomes(self, built: object) -> list[Outcome]:
        self.runs_left -= len(self.inquiry.inputs)
        return [self.twin.run(built, arguments) for arguments in self.inquiry.inputs]

    @cached_property
    def _unedited_outcomes(self) -> list[Outcome]:
        return self._outcomes(self.twin.build())

    def _is_mended(self, outcomes: list[Outcome]) -> bool:
        return abs(checksum(outcomes[: self.clues.central]) - self.clues.checksum) < 1e-6

    def _fewest(self, changes: Changes) -> Changes:
        """Without any edit that the last has made needless."""
        for fewer in combinations(changes, len(changes) - 1):
            if changes[-1] in fewer and self._is_mended(self._outcomes(self._built(fewer))):
                return fewer
        return changes

    def _read(self, built: object, before: Reading | None) -> Reading:
        """The other cases are not run if the first shows that the edit does harm."""
        first, *others = self.inquiry.inputs[: len(self.clues.wanted)]
        self.runs_left -= 1
        outcomes = [self.twin.run(built, first, self.steps)]
        is_broken = outcomes[0].failure is not None
        landmarks = 0 if is_broken and before and not before.is_broken else self._landmarks()
        is_no_worse = not before or (
            landmarks >= before.landmarks and is_broken <= before.is_broken
        )
        if is_no_worse or same_outcome(outcomes[0], self.clues.wanted[0], TOLERANCE):
            self.runs_left -= len(others)
            outcomes += [self.twin.run(built, arguments, self.steps) for arguments in others]
        marks = tuple(_rounded(fingerprint(outcome)) for outcome in outcomes)
        right = sum(map(_share_right, outcomes, self.clues.wanted))
        is_halfway = marks[0] in self.halfway and not _is_simple(marks[0][1])
        in_form = all(map(is_in_form, outcomes, self.clues.wanted))
        return Reading(marks, right, landmarks, in_form, is_halfway)

    def _variables(self) -> dict[tuple[str, str], frozenset[float]]:
        """The particular numbers in each variable that the last run left with any."""
        held = self.twin.held().items()
        found = {(f, name): particular(x) for f, names in held for name, x in names.items()}
        return {variable: numbers for variable, numbers in found.items() if numbers}

    def _landmarks(self) -> int:
        right = self.clues.landmarks[0] if self.clues.landmarks else None
        return sum(x <= right for x in set(self._variables().values())) if right else 0

    def _gains(self, built: object) -> bool:
        """Whether one variable goes from wrong to right on two cases, and is wrong on none."""
        gained: Counter[object] = Counter()
        unedited = self.twin.build()
        for arguments, right in zip(self.inquiry.inputs, self.clues.landmarks, strict=False):
            self.twin.run(unedited, arguments)
            before = self._variables()
            self.twin.run(built, arguments)
            for variable, numbers in self._variables().items():
                if not numbers <= right:
                    gained[variable] -= len(self.clues.landmarks)
                elif not before.get(variable, numbers) <= right:
                    gained[variable] += 1
        return max(gained.values(), default=0) >= 2

    def _is_spent(self) -> bool:
        elapsed = time.monotonic() - self.started
        if self.runs_left < 0 or elapsed > CLOCK_SECONDS:
            return True
        # The processor's clock is slow to read, so it is left alone until it could matter.
        is_late = elapsed > PROCESSOR_SECONDS
        return is_late and time.process_time() - self.processor_at_start > PROCESSOR_SECONDS


def _share_right(outcome: Outcome, wanted: Outcome) -> float:
    """1 if it is right. Else a little for a value, more for its form, and more for right items."""
    if same_outcome(outcome, wanted, TOLERANCE):
        return 1
    if outcome.failure or fingerprint(outcome)[0] != fingerprint(wanted)[0]:
        return 0.0 if outcome.failure else 0.1
    yours, target = as_numbers(outcome.value), as_numbers(wanted.value)
    if yours is None or target is None or yours.shape != target.shape or not target.size:
        return 0.2
    return 0.3 + 0.6 * float((abs(yours - target) < TOLERANCE).mean())


def _rounded(mark: Fingerprint) -> Fingerprint:
    return mark[0], float(f"{mark[1]:.8g}")


def _is_simple(total: float) -> bool:
    return abs(Fraction(total).limit_denominator(SIMPLE_FRACTION) - total) < 1e-7
