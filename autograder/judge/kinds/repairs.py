"""Weigh the edits that were tried on a wrong function: which of them show a slip?"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from autograder.judge.compare import Numbers, as_numbers, same_outcome
from autograder.judge.composition import ENOUGH, fingerprint, is_broken
from autograder.judge.kinds.questions import Questions
from autograder.judge.kinds.trial import MAIN, Account, Trial
from autograder.judge.observe import Outcome
from autograder.judge.reading.findings import MOST_AT_ONCE, Findings, Repair, Spot, Trust
from autograder.judge.reading.ingredients import INGREDIENTS
from autograder.judge.reading.wording import KINDS


@dataclass(frozen=True, eq=False)
class Repairs:
    """The `findings` that answer these `questions`."""

    questions: Questions
    findings: Findings

    @property
    def _trial(self) -> Trial:
        return self.questions.trial

    @cached_property
    def mended(self) -> Sequence[Spot]:
        """The fewest edits after which the cases pass; or none."""
        asked = self.questions.asked
        mends = [x for x in self._sound if all(map(self._trial.passes, asked, x.outcomes))]
        return min(mends, key=lambda x: (len(x.spots), self._does_harm(x))).spots if mends else ()

    @cached_property
    def half_mended(self) -> tuple[Sequence[Spot], Account]:
        """Edits that can be trusted, and the record's slips that account for what is left."""
        best: tuple[Sequence[Spot], Account] = (), Account()
        most = len(self.mended) or MOST_AT_ONCE
        for repair in self._sound if self.questions.group == MAIN else ():
            if len(repair.spots) >= most or not self._is_a_step_forward(repair):
                continue
            is_certain = self.mended or all(spot.trust == Trust.SURE for spot in repair.spots)
            # With more to choose from, some guess and slips would give any simple formula.
            left = self._left_after(repair, most - len(repair.spots) if is_certain else 1)
            count = len(repair.spots) + len(left.mistakes)
            if left.is_reproduced and left.mistakes and count <= most:
                spots = [spot for spot in repair.spots if not KINDS[spot.name].may_be_harmless]
                best = spots, Account(explanations(spots) | left.mistakes, left.slips)
                most = count - 1
        return best

    def evident(self, *, with_guesses: bool) -> list[Spot]:
        """The slips that are borne out, where what remains after them has no name."""
        singles = [x for x in self._sound if len(x.spots) == 1 and self.matters(x.spots[0])]
        if any(fact.name == "remembers_between_calls" for fact in self.findings.facts):
            singles = []  # its results change with any edit, or with none
        sure = [x for x in singles if x.spots[0].trust == Trust.SURE and self._changes_results(x)]
        guesses = singles if with_guesses else []
        partial = [x for x in guesses if self._mends_most(x) or self._gains(x)]
        spots = [repair.spots[0] for repair in sure or partial[:1]]
        return spots + list(filter(self.matters, self.findings.facts))

    def matters(self, spot: Spot) -> bool:
        """Whether this is a slip here, as rounding is only where there are fractions."""
        needed = self._trial.ingredients
        if KINDS[spot.name].needs_fractions and not self._has_fractions:
            return False
        match spot.name:
            case name if name in INGREDIENTS:
                return name in needed
            case "lost_the_sign":
                # The size of a gap may be meant for a distance, and a root may need one.
                is_a_distance = spot.subject and "no_root" in needed
                return not (is_a_distance or "no_absolute_value" in needed or "sqrt" in spot.line)
            case "needless_sort":
                rises = [np.diff(x) > 0 for x in self._wanted if x.ndim == 1]
                return self._has_fractions and any(x.any() and not x.all() for x in rises)
            case "set_has_no_order":
                return self._trial.accepts is None
        return True

    @cached_property
    def _sound(self) -> list[Repair]:
        """The repairs, less those whose names would mislead."""
        failure = self.questions.outcomes[self.questions.case].failure
        wanted = self._trial.expected[self.questions.case].value
        refused = failure.line if failure else None

        def misleads(repair: Repair, spot: Spot) -> bool:
            if spot.name == "cut_to_integers" and spot.line == refused:
                return True  # nothing was cut: the conversion itself failed
            if spot.name == "needless_sort" and isinstance(wanted, dict):
                return True  # no order is needed: the sort made a list of the dict
            is_one_guard = spot.name == "guard_misfires" and len(repair.spots) == 1
            is_loose = KINDS[spot.name].may_drop_a_guard and not is_one_guard
            return is_loose and self._does_harm(repair)

        repairs = self.findings.repairs
        return [x for x in repairs if not any(misleads(x, spot) for spot in x.spots)]

    def _does_harm(self, repair: Repair) -> bool:
        at_the_edges = repair.outcomes[len(self.questions.asked) :]
        return not all(map(self._trial.passes, self.questions.edges, at_the_edges))

    def _is_a_step_forward(self, repair: Repair) -> bool:
        if set(repair.spots) < set(self.mended):
            return all(spot.trust for spot in self.mended)
        seen = self._seen(repair)
        passed = [case for case in seen if case not in self.questions.wrong]
        if sum(not self._trial.passes(case, seen[case]) for case in passed) > 1:
            return False  # it has made a slip of its own, since two seldom cancel
        is_safe = all(spot.trust >= Trust.SAFE for spot in repair.spots)
        is_shown = is_safe or self._gains(repair) or self._reshapes(repair)
        return is_shown and all(map(self.matters, repair.spots))

    def _reshapes(self, repair: Repair) -> bool:
        """Whether it gives each result the right number of items, where most had not."""
        seen, before = self._seen(repair), self.questions.outcomes
        wanted = {case: fingerprint(self._trial.expected[case])[0] for case in seen}
        was_out = sum(fingerprint(before[case])[0] != wanted[case] for case in seen)
        is_in = all(fingerprint(outcome)[0] == wanted[case] for case, outcome in seen.items())
        return is_in and 2 * was_out > len(seen) and KINDS[repair.spots[0].name].shows_by_a_gain

    def _gains(self, repair: Repair) -> bool:
        """Taking a step out can leave a right value too: the one that came before the step."""
        return repair.gains and all(KINDS[spot.name].shows_by_a_gain for spot in repair.spots)

    def _mends_most(self, repair: Repair) -> bool:
        wrong = self.questions.wrong
        seen = self._seen(repair)
        failing = {case for case, outcome in seen.items() if not self._trial.passes(case, outcome)}
        mended = {fingerprint(seen[case]) for case in seen if case in wrong and case not in failing}
        is_enough = len(mended) >= max(ENOUGH, 2 * len(failing)) and self._has_fractions
        return bool(repair.spots[0].trust) and failing <= set(wrong) and is_enough

    def _changes_results(self, repair: Repair) -> bool:
        before, tolerance = self.questions.outcomes, self._trial.tolerance
        return any(
            not (is_broken(edited) or same_outcome(edited, before[case], tolerance))
            for case, edited in self._seen(repair).items()
        )

    def _left_after(self, repair: Repair, most: int) -> Account:
        """The model's slips that account for what the edited answer does."""
        seen = self._seen(repair)
        wrong = [case for case, outcome in seen.items() if not self._trial.passes(case, outcome)]
        variety = {fingerprint(outcome) for outcome in seen.values() if not is_broken(outcome)}
        is_telling = not all(is_broken(seen[case]) for case in wrong)
        if len(variety) < ENOUGH or not is_telling:  # an edit may have flattened the results
            return Account()
        return self._trial.explain_main(seen, wrong, most)

    def _seen(self, repair: Repair) -> dict[int, Outcome]:
        return dict(zip(self.questions.asked, repair.outcomes, strict=False))

    @cached_property
    def _wanted(self) -> list[Numbers]:
        values = (as_numbers(self._trial.expected[case].value) for case in self.questions.asked)
        return [numbers for numbers in values if numbers is not None]

    @cached_property
    def _has_fractions(self) -> bool:
        return any((numbers % 1).any() for numbers in self._wanted)


def explanations(spots: Sequence[Spot]) -> dict[str, str]:
    """The explanation of each slip that has a name, by that name."""
    found: dict[str, str] = {}
    for spot in spots:
        if spot.trust:
            found.setdefault(spot.name, KINDS[spot.name].explanation.format(spot.subject))
    return found
