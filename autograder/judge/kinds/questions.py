"""Choose the cases on which a wrong function's code is tried, and the clues that go with them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from autograder.judge.composition import checksum
from autograder.judge.kinds.trial import MAIN, Trial
from autograder.judge.observe import Outcome
from autograder.judge.reading.findings import Clues, Inquiry

FAILING_CASES, PASSING_CASES, EDGE_CASES = 10, 24, 16
TOLD = 3  # cases whose right outcomes the search is given
SMALL = 350  # numbers in a case that is quick to run again


@dataclass(frozen=True, eq=False)
class Questions:
    """`wrong` are the failing cases of `group`, and `case` is the one that the learner is shown.

    The questions are `thorough` if the outputs have left the cause open.
    """

    trial: Trial
    outcomes: Sequence[Outcome]
    group: str
    wrong: list[int]
    case: int
    thorough: bool

    @cached_property
    def asked(self) -> list[int]:
        """The cases that an edit must mend. The first fails, and tells many slips apart."""
        groups = self.trial.groups
        passing = [n for n in [*groups[self.group], *groups[MAIN]] if n not in self.wrong]
        if not (failing := self._spread(self.wrong, FAILING_CASES)):
            return []  # it fails only on cases that are too large to run again
        telling = (
            self._small([n for n in self.trial.probes if n in self.wrong]) if self.thorough else []
        )
        first = [*telling[:1], failing[len(failing) // 2], self.case, *reversed(failing)]
        return list(dict.fromkeys([*first, *self._spread(passing, PASSING_CASES)]))

    @cached_property
    def edges(self) -> list[int]:
        """Cases of the other groups that pass, on which an edit should do no harm."""
        others = [cases for label, cases in self.trial.groups.items() if label != MAIN]
        left = [n for cases in others for n in self._small(cases) if n not in self.asked]
        return [n for n in left if self.trial.passes(n, self.outcomes[n])][:EDGE_CASES]

    def inquiry(self) -> Inquiry | None:
        """None if the case to show is too large to follow."""
        trial, thorough = self.trial, self.thorough
        if not self._small([self.case]):
            return None
        expected = [trial.expected[case] for case in self.asked]
        clues = Clues(
            tuple(expected[:TOLD]),
            trial.marks(self.asked[0]) if thorough else (),
            tuple(map(trial.landmarks, self.asked[:TOLD])) if thorough else (),
            len(expected),
            checksum(expected),
        )
        inputs = [trial.inputs[case] for case in [*self.asked, *self.edges]]
        return Inquiry(inputs, thorough, trial.inputs[self.case], clues)

    def _small(self, cases: Sequence[int]) -> list[int]:
        return [case for case in cases if self.trial.sizes[case] <= SMALL]

    def _spread(self, cases: Sequence[int], count: int) -> list[int]:
        small = self._small(cases)
        return small[: count // 2] + small[count // 2 :][-count // 2 :]
