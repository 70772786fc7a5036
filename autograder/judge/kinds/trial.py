"""A function exercise's cases for one seed, and which known mistakes an answer makes on them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from autograder.judge.compare import same_outcome
from autograder.judge.composition import (
    MAX_SLIPS,
    Composer,
    Seen,
    Slips,
    agreed,
    fingerprint,
    in_turn,
    is_broken,
    is_undefined,
    named,
    size,
)
from autograder.judge.forks import Model, Slip, steps
from autograder.judge.mistakes import Mistake
from autograder.judge.observe import Arguments, Outcome, observe
from autograder.judge.plain import Plain, Unordered
from autograder.judge.reading.ingredients import used
from autograder.judge.reading.landmarks import landmarks
from autograder.judge.reading.twin import Twin

MAIN = ""


@dataclass
class Account:
    """What is known of a wrong answer: each mistake's explanation, by name, the chief one first."""

    mistakes: dict[str, str] = field(default_factory=dict)
    slips: Slips = ()
    is_whole: bool = False  # one whole mistake gives the very same outcomes

    @property
    def is_reproduced(self) -> bool:
        """Whether the mistakes give the outcomes, and do not merely resemble them."""
        return bool(self.slips) or self.is_whole


@dataclass(frozen=True, eq=False)
class Trial:
    """`groups` maps a label to its cases' indices. The first is `MAIN`, and the rest are edges."""

    reference: object
    inputs: list[Arguments]
    expected: list[Outcome]
    groups: dict[str, range]
    tolerance: float
    accepts: Callable[[Arguments, Plain, Plain], object] | None
    mistakes: Sequence[Mistake]
    model: Model | None
    slips: Callable[[], Sequence[Slip]]

    def passes(self, case: int, outcome: Outcome) -> bool:
        """Whether the outcome is right."""
        return self.agrees(case, outcome, self.expected[case])

    def agrees(self, case: int, actual: Outcome, wanted: Outcome) -> bool:
        """Whether the outcome would be right, if `wanted` were."""
        if same_outcome(actual, wanted, self.tolerance):
            return True
        if actual.failure or wanted.failure or self.accepts is None:
            return False
        return _holds(self.accepts, self.inputs[case], actual, wanted)

    def failing(self, outcomes: Sequence[Outcome]) -> dict[str, list[int]]:
        """The failing cases of each group that has any, with the smallest first."""
        groups = {
            label: [case for case in cases if not self.passes(case, outcomes[case])]
            for label, cases in self.groups.items()
        }
        return {
            label: sorted(cases, key=self.sizes.__getitem__)
            for label, cases in groups.items()
            if cases
        }

    def loses_an_order(self, outcomes: Sequence[Outcome]) -> bool:
        """Whether a set is returned where the right items in reverse would be wrong."""
        return any(
            isinstance(outcome.value, Unordered)
            and isinstance(wanted := self.expected[case].value, list | np.ndarray)
            and not self.passes(case, Outcome(wanted[::-1]))
            for case, outcome in enumerate(outcomes)
        )

    @cached_property
    def composer(self) -> Composer | None:
        """The search over the model's slips, if there is a model."""
        if self.model is None:
            return None
        return Composer(self.model, self.slips(), self.inputs, self.groups[MAIN], self.agrees)

    @property
    def probes(self) -> Sequence[int]:
        """A few main cases, with those first that tell the most slips apart."""
        return self.composer.probes if self.composer else ()

    def marks(self, case: int) -> set[tuple[object, float]]:
        """The fingerprint of what each whole mistake, and each one or two slips, give on a case."""
        found = {fingerprint(self._wrong(x, case)) for x in self.mistakes if not x.looks_like}
        if self.composer:
            found |= self.composer.marks(case) | self.composer.marks_of_pairs(case)
        return found

    def landmarks(self, case: int) -> frozenset[float]:
        """The numbers that the reference and the model pass through on a case."""
        if case not in self._landmarks:
            modelled = steps(self.model, self.inputs[case]) if self.model else []
            self._landmarks[case] = landmarks(self.reference, self.inputs[case], modelled)
        return self._landmarks[case]

    @cached_property
    def ingredients(self) -> set[str]:
        """The operations that the reference has, by the name of the slip that lacks each."""
        twin = Twin.of_reference(self.reference)
        return used(twin.functions) if twin else set()

    def explain_main(self, seen: Seen, wrong: Sequence[int], most: int = MAX_SLIPS) -> Account:
        """The mistakes that give these outcomes on the main cases, of which `wrong` fail."""
        order = [*wrong, *(case for case in seen if case not in wrong)]
        composer = self.composer
        for mistake in self.mistakes:
            if not mistake.looks_like and all(self._gives(mistake, n, seen[n]) for n in order):
                return Account({mistake.name: mistake.explanation}, is_whole=True)
        if composer and (slip := composer.single(seen, wrong)):
            return Account(named((slip,)), (slip,))
        if found := self._resembled(MAIN, {case: seen[case] for case in wrong}, ()):
            return Account(found)
        if composer and (sets := composer.smallest(seen, wrong, most)):
            account = Account(in_turn(agreed(sets)), sets[0])
            left = {n: seen[n] for n in wrong if not composer.reproduces(sets[0], n, seen[n])}
            # A division by zero may be the doing of the slips that are named already.
            if account.mistakes and not all(map(is_undefined, left.values())):
                settled = {case: seen[case] for case in seen if case not in left}
                self._explain_rest(account, MAIN, left, settled)
            return account
        return Account()

    def explain_edge(
        self, account: Account, label: str, outcomes: Sequence[Outcome], wrong: Sequence[int]
    ) -> bool:
        """Add what else an edge group shows. False if its failure is still not accounted for."""
        composer = self.composer
        left = {case: outcomes[case] for case in wrong}
        witnesses = [*self.groups[label], *self.groups[MAIN], *self._other_edges_passed(outcomes)]
        settled = {case: outcomes[case] for case in witnesses}
        if composer:
            settled = {n: x for n, x in settled.items() if composer.reproduces(account.slips, n, x)}
            left = {case: outcome for case, outcome in left.items() if case not in settled}
        if not left:
            return True
        if not all(self.passes(n, outcomes[n]) or n in settled for n in self.groups[MAIN]):
            # Nothing says what this answer would return, but an edge may ask for no value at all.
            is_sturdy = not any(is_broken(outcomes[n]) for n in self.groups[MAIN])
            left = {
                n: x
                for n, x in left.items()
                if (is_sturdy if is_broken(x) else self.expected[n].failure)
            }
            found = self._resembled(label, left, ()) if left else {}
            account.mistakes |= found
            return bool(found)
        return self._explain_rest(account, label, left, settled)

    def _other_edges_passed(self, outcomes: Sequence[Outcome]) -> list[int]:
        """The cases of each edge group that passes, which refute a slip that would spoil them.

        A refusal or an empty result is left out, since a guard may give it before any slip is met.
        """
        return [
            case
            for label, cases in self.groups.items()
            if label != MAIN and all(self.passes(n, outcomes[n]) for n in cases)
            for case in cases
            if not self.expected[case].failure and fingerprint(self.expected[case])[1]
        ]

    def _explain_rest(self, account: Account, label: str, left: Seen, settled: Seen) -> bool:
        resembled = self._resembled(label, left, account.slips)
        if resembled.keys() & account.mistakes.keys():
            return True  # one that is named already will do, and a second would be a guess
        more = self.composer.extended(account.slips, left, settled) if self.composer else None
        if more is not None:
            account.slips, found = (*account.slips, *more), named(more)
        elif not (found := self._copied(label, left) or resembled):
            return False
        account.mistakes |= {k: why for k, why in found.items() if k not in account.mistakes}
        return True

    def _copied(self, label: str, seen: Seen) -> dict[str, str]:
        """A whole mistake that passes the main cases, and fails these just as the answer does."""
        others = [case for case in [*self.groups[label], *self.groups[MAIN]] if case not in seen]
        for mistake in self.mistakes:
            if (
                not mistake.looks_like
                and label != MAIN
                and all(self._gives(mistake, n, outcome) for n, outcome in seen.items())
                and all(self.passes(n, self._wrong(mistake, n)) for n in others)
            ):
                return {mistake.name: mistake.explanation}
        return {}

    def _resembled(self, label: str, seen: Seen, slips: Slips) -> dict[str, str]:
        """A whole mistake that shows in this group, and whose `looks_like` takes these outcomes."""

        def wanted(case: int) -> Outcome:
            if self.composer and slips and not self.expected[case].failure:
                return self.composer.outcome(slips, case)
            return self.expected[case]

        for mistake in self.mistakes:
            if (
                (test := mistake.looks_like)
                and all(_holds(test, self.inputs[n], x, wanted(n)) for n, x in seen.items())
                and (
                    (label == MAIN and slips)
                    or not all(self.passes(n, self._wrong(mistake, n)) for n in self.groups[label])
                )
            ):
                return {mistake.name: mistake.explanation}
        return {}

    def _gives(self, mistake: Mistake, case: int, outcome: Outcome) -> bool:
        return self.agrees(case, outcome, self._wrong(mistake, case))

    def _wrong(self, mistake: Mistake, case: int) -> Outcome:
        if (mistake, case) not in self._wrong_outcomes:
            self._wrong_outcomes[mistake, case] = observe(mistake.wrong, [self.inputs[case]])[0]
        return self._wrong_outcomes[mistake, case]

    @cached_property
    def _landmarks(self) -> dict[int, frozenset[float]]:
        return {}

    @cached_property
    def _wrong_outcomes(self) -> dict[tuple[Mistake, int], Outcome]:
        return {}

    @cached_property
    def sizes(self) -> list[int]:
        """How many numbers or names each case holds."""
        return list(map(size, self.inputs))


def _holds(test: Callable[..., object], case: Arguments, actual: Outcome, wanted: Outcome) -> bool:
    try:
        with np.errstate(all="ignore"):
            return bool(test(case, actual.failure or actual.value, wanted.failure or wanted.value))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return False  # the value does not even have the shape that the test looks at
