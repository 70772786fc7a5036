"""Search for the few edits that mend an answer, by following those that bring it nearer."""

import ast
import heapq
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import combinations, count
from typing import NamedTuple

from autograder.judge.composition import checksum
from autograder.judge.observe import Outcome
from autograder.judge.reading.edit import Edit
from autograder.judge.reading.findings import MOST_AT_ONCE, Inquiry, Trust
from autograder.judge.reading.gauge import Gauge, Reading
from autograder.judge.reading.twin import Twin

MAX_RUNS = 3_000  # so that, short of the time limit, every machine finds the same
PROCESSOR_SECONDS = 0.33
CLOCK_SECONDS = 5.0

Change = tuple[ast.FunctionDef, Edit]
Changes = tuple[Change, ...]


class Lead(NamedTuple):
    """Edits that the judge should hear of, and what the answer then does on every case."""

    changes: Changes
    gains: bool
    outcomes: list[Outcome]


class Search:
    """One search, with its own allowance of work."""

    def __init__(self, twin: Twin, inquiry: Inquiry) -> None:
        self.started, self.processor_at_start = time.monotonic(), time.process_time()
        self.twin, self.gauge = twin, Gauge(twin, inquiry)
        self.is_solved = False
        self._queue: list[tuple[float, int, Changes, Reading]] = []
        self._order = count()
        self._seen = {self.gauge.unedited}
        self._viable: list[Change] = []  # those that do no harm alone

    def leads(self, evident: Sequence[Change], guesses: Iterable[Change]) -> Iterator[Lead]:
        """Try each edit alone, and then each again on top of the most promising."""
        for change in evident:
            if not self._is_spent():
                yield from self._try((change,), self.gauge.unedited, is_evident=True)
        for change in () if self.is_solved else sorted(guesses, key=lambda x: -x[1].trust):
            if self.is_solved or self._is_spent():
                return
            yield from self._try((change,), self.gauge.unedited, is_evident=False)
        while self._queue:
            *_, changes, reading = heapq.heappop(self._queue)
            for change in self._viable:
                if self.is_solved or self._is_spent():
                    return
                if all(change[1].at is not edit.at for _, edit in changes):
                    yield from self._try((*changes, change), reading, is_evident=change in evident)

    def _try(self, changes: Changes, before: Reading, *, is_evident: bool) -> Iterator[Lead]:
        if not (built := self._built(changes)):
            return
        after = self.gauge.read(built, before)
        is_alone = len(changes) == 1
        is_safe = all(edit.trust >= Trust.SAFE for _, edit in changes)
        is_harmless = is_evident or not after.is_worse_than(before)
        is_new = is_harmless and after not in self._seen
        if is_alone and is_harmless:
            self._viable.append(changes[0])
        if is_new and (is_alone or is_safe or after.nearness > before.nearness):
            self._follow_later(changes, after)
        gains = (
            is_alone and is_new and after.landmarks > before.landmarks and self.gauge.gains(built)
        )
        is_reshaped = after.in_form > before.in_form and after.marks[0] in self.gauge.halfway
        is_telling = is_safe and is_harmless and (is_alone or is_evident or is_new)
        if after.right == 1 or is_telling or gains or (is_alone and is_reshaped):
            outcomes = self.gauge.outcomes(built)
            if self.gauge.is_mended(outcomes):
                changes = self._fewest(changes)
                # An edit that spoils an edge case may only have put a faulty guard out of action.
                self.is_solved |= self.gauge.keeps_the_edges(outcomes)
            elif is_evident and is_safe:  # and the record will account for the rest
                self.is_solved |= after.is_halfway > before.is_halfway
            if checksum(outcomes) != checksum(self.gauge.unedited_outcomes):
                yield Lead(changes, gains, outcomes)

    def _follow_later(self, changes: Changes, reading: Reading) -> None:
        self._seen.add(reading)
        if len(changes) < MOST_AT_ONCE:
            doubts = sum(Trust.SAFE - min(edit.trust, Trust.SAFE) for _, edit in changes)
            rank = doubts + len(changes) - reading.nearness
            heapq.heappush(self._queue, (rank, next(self._order), changes, reading))

    def _built(self, changes: Changes) -> object:
        with ExitStack() as made:
            for _, edit in changes:
                made.enter_context(edit.made())
            try:
                return self.twin.build([function for function, _ in changes])
            except Exception:  # the edit makes no sense, as a `break` outside its loop
                return None

    def _fewest(self, changes: Changes) -> Changes:
        """Without any edit that the last has made needless."""
        for fewer in combinations(changes, len(changes) - 1):
            if changes[-1] in fewer and self.gauge.is_mended(
                self.gauge.outcomes(self._built(fewer))
            ):
                return fewer
        return changes

    def _is_spent(self) -> bool:
        elapsed = time.monotonic() - self.started
        if self.gauge.runs > MAX_RUNS or elapsed > CLOCK_SECONDS:
            return True
        # The processor's clock is slow to read, so it is left alone until it could matter.
        is_late = elapsed > PROCESSOR_SECONDS
        return is_late and time.process_time() - self.processor_at_start > PROCESSOR_SECONDS
