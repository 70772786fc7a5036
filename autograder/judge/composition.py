"""Find the smallest set of a model's slips that reproduces what an answer did."""

import math
import re
import warnings
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, product
from typing import TypeAlias

import numpy as np

from autograder.judge.compare import as_numbers, is_whole
from autograder.judge.forks import Fork, Model, Slip, taking
from autograder.judge.observe import Arguments, Failure, Outcome
from autograder.judge.plain import Plain
from autograder.judge.result import MENDED

Slips: TypeAlias = tuple[Slip, ...]
Seen: TypeAlias = Mapping[int, Outcome]  # what an answer did, by case
Agrees: TypeAlias = Callable[[int, Outcome, Outcome], bool]  # (case, actual, wanted)

MAX_SLIPS = 4
MAX_SETS = 5_000  # of one size; a size with more is not searched
ENOUGH = 3  # wrong values that a set must reproduce before its slips are believed
PROBE_CHOICES = 8
ROUGHLY = 5e-3
UNDEFINED_KINDS = ("ZeroDivisionError", "OverflowError", "FloatingPointError")
UNDEFINED = "undefined"


class Composer:
    """What each set of slips does on one list of cases. It remembers, so a class shares it."""

    def __init__(
        self,
        model: Model,
        slips: Sequence[Slip],
        inputs: Sequence[Arguments],
        main: range,
        agrees: Agrees,
    ) -> None:
        self.model, self.slips, self.inputs, self.main = model, slips, inputs, main
        self.agrees = agrees
        self._outcomes: dict[tuple[Slips, int], Outcome] = {}
        self._tables: dict[tuple[int, int], dict[object, list[tuple[float, Slips]]]] = {}

    def outcome(self, slips: Slips, case: int) -> Outcome:
        """What the model does with these slips."""
        if (slips, case) not in self._outcomes:
            with warnings.catch_warnings(action="ignore"):
                self._outcomes[slips, case] = taking(slips).outcome(self.model, self.inputs[case])
        return self._outcomes[slips, case]

    def reproduces(self, slips: Slips, case: int, actual: Outcome) -> bool:
        """Whether these slips account for this outcome."""
        modelled = self.outcome(slips, case)
        if self.outcome((), case).failure:
            return self.agrees(case, actual, modelled)
        # Python raises where NumPy gives NaN or infinity, and either may be in the answer.
        lone = actual.failure or modelled.failure or isinstance(modelled.value, float)
        if lone and is_undefined(modelled) and is_undefined(actual):
            return True
        if actual.failure and modelled.failure:
            return _same_failure(actual.failure, modelled.failure)
        return self.agrees(case, actual, modelled)

    def shows(self, slip: Slip, cases: Sequence[int]) -> bool:
        """Whether the slip alone changes any of these cases."""
        return not all(self.agrees(n, self.outcome((slip,), n), self.outcome((), n)) for n in cases)

    def marks(self, case: int) -> set[tuple[object, float]]:
        """The fingerprint of what each single slip gives on a case."""
        return {fingerprint(self.outcome((slip,), case)) for slip in self.slips}

    def marks_of_pairs(self, case: int) -> set[tuple[object, float]]:
        """The same for each two slips."""
        return {(form, x) for form, rows in self._table(2, case).items() for x, _ in rows}

    def single(self, seen: Seen, wrong: Sequence[int]) -> Slip | None:
        """The first slip that accounts for all that was seen. `wrong` are the failing cases."""
        order = [*wrong, *(case for case in seen if case not in wrong)]
        fitting = (s for s in self.slips if all(self.reproduces((s,), n, seen[n]) for n in order))
        return next((slip for slip in fitting if slip.name), None)

    def smallest(self, seen: Seen, wrong: Sequence[int], most: int) -> list[Slips]:
        """The sets with the fewest named slips that account for every value that was returned.

        A case on which the answer broke down may be left over, for `extended` to explain.
        """
        telling = [case for case in wrong if not is_broken(seen[case])]
        if len(telling) < ENOUGH:
            return self._all_of_it(seen, wrong)
        sound = [*telling, *(n for n in seen if n not in wrong)]
        probe = next((n for n in self.probes if n in telling), None)
        probe = min(telling, key=lambda n: size(self.inputs[n])) if probe is None else probe
        found: list[Slips] = []
        # Results that hardly vary are reached in many ways, so they bear out only a few slips.
        variety = len({fingerprint(seen[case]) for case in sound})
        for count in range(1, min(most, variety) + 1):
            found += [
                slips
                for slips in self._like(count, probe, seen[probe])
                if self._fits(slips, {n: seen[n] for n in sound}, telling)
            ]
            if found:
                break

        def cost(slips: Slips) -> tuple[int, int]:
            left_over = sum(not self.reproduces(slips, n, seen[n]) for n in wrong)
            return len(named(slips)), left_over

        least = min(map(cost, found), default=None)
        return [slips for slips in found if cost(slips) == least]

    def extended(self, slips: Slips, seen: Seen, settled: Seen) -> Slips | None:
        """One or two more slips, which account for `seen` and still for `settled`.

        It is empty if several would, and nothing says which was made.
        """

        def fits(more: Slips, outcomes: Seen) -> bool:
            return all(self.reproduces((*slips, *more), *pair) for pair in outcomes.items())

        taken = {slip.fork for slip in slips}
        free = [slip for slip in self.slips if slip.fork not in taken]
        harmless = [slip for slip in free if not slip.name and not self.shows(slip, list(seen))]
        free = harmless + [slip for slip in free if slip.name]
        if fitting := [s for s in free if fits((s,), seen) and fits((s,), settled)]:
            if not fitting[0].name or len({slip.name for slip in fitting}) == 1:
                return (fitting[0],)
            if all(map(is_broken, seen.values())):
                return None  # they break down alike, as `1 / i` and `1 / i + 1` do
            # The known slips may hide the very cases that would tell these apart.
            return () if named(slips) and self.shows(fitting[0], self.main) else (fitting[0],)
        quiet = [slip for slip in free if slip.name and fits((slip,), settled)]
        pairs = (two for two in combinations(quiet, 2) if two[0].fork != two[1].fork)
        return next((two for two in pairs if fits(two, seen) and fits(two, settled)), None)

    def _fits(self, slips: Slips, seen: Seen, telling: Sequence[int]) -> bool:
        """An answer may guard a case on which the slips alone divide by zero, if most tell."""
        guarded = []
        for case, outcome in seen.items():
            if not self.reproduces(slips, case, outcome):
                if not is_undefined(self.outcome(slips, case)):
                    return False
                guarded.append(case)
        values = {fingerprint(seen[case]) for case in telling if case not in guarded}
        return not guarded or len(values) >= 2 * max(ENOUGH, len(guarded))

    def _all_of_it(self, seen: Seen, wrong: Sequence[int]) -> list[Slips]:
        """With few values to go on, only a pair that also breaks down alike is believed."""
        if all(is_broken(seen[case]) for case in wrong):
            return []
        order = [*wrong, *seen]
        fitting = (s for s in self._sets(2) if all(self.reproduces(s, n, seen[n]) for n in order))
        return list(fitting)

    @cached_property
    def _by_fork(self) -> list[list[Slip]]:
        """The slips that can matter on the main cases."""
        forks: dict[Fork, list[Slip]] = {}
        small_first = sorted(self.main, key=lambda n: size(self.inputs[n]))
        for slip in self.slips:
            if not slip.name or self.shows(slip, small_first):
                forks.setdefault(slip.fork, []).append(slip)
        return list(forks.values())

    @cached_property
    def probes(self) -> list[int]:
        """A few main cases, with those first that tell the most single slips apart."""
        usual = np.median([size(self.inputs[case]) for case in self.main])
        small = [case for case in self.main if size(self.inputs[case]) <= 2 * usual]
        return sorted(small[-PROBE_CHOICES:], key=lambda case: len(self.marks(case)), reverse=True)

    def _sets(self, count: int) -> Iterator[Slips]:
        chosen = list(combinations(self._by_fork, count))
        if sum(math.prod(map(len, forks)) for forks in chosen) <= MAX_SETS:
            for forks in chosen:
                yield from product(*forks)

    def _like(self, count: int, case: int, actual: Outcome) -> list[Slips]:
        """The sets of this size whose result on one case is roughly the answer's."""
        form, total = fingerprint(actual)
        rows = self._table(count, case).get(form, ())
        return [slips for other, slips in rows if abs(other - total) <= ROUGHLY * max(1, total)]

    def _table(self, count: int, case: int) -> dict[object, list[tuple[float, Slips]]]:
        if (count, case) not in self._tables:
            table: dict[object, list[tuple[float, Slips]]] = {}
            with warnings.catch_warnings(action="ignore"):
                for slips in self._sets(count):
                    form, total = fingerprint(taking(slips).outcome(self.model, self.inputs[case]))
                    table.setdefault(form, []).append((total, slips))
            self._tables[count, case] = table
        return self._tables[count, case]


def named(slips: Slips) -> dict[str, str]:
    """The explanation of each slip that is not harmless, by its name."""
    return {slip.name: slip.explanation for slip in slips if slip.name}


def agreed(sets: Sequence[Slips]) -> dict[str, str]:
    """The slips that every one of these accounts has: where they disagree, neither is named."""
    first, *others = map(named, sets)
    return {name: why for name, why in first.items() if all(name in other for other in others)}


def in_turn(mistakes: dict[str, str]) -> dict[str, str]:
    """Each explanation takes the other steps to be right, so all but the first say so."""
    later = {name: MENDED + why for name, why in list(mistakes.items())[1:]}
    return mistakes | later


def is_undefined(outcome: Outcome) -> bool:
    """Whether the arithmetic had no answer, which Python raises and NumPy returns."""
    if failure := outcome.failure:
        return failure.kind in UNDEFINED_KINDS or failure.message.startswith(
            ("math domain error", "expected a ")  # the second is Python 3.14's wording
        )
    return not all(map(math.isfinite, _leaves(outcome.value)[0]))


def is_broken(outcome: Outcome) -> bool:
    """Whether the call gave no value that could show how it was worked out."""
    return bool(outcome.failure) or outcome.value is None or is_undefined(outcome)


def fingerprint(outcome: Outcome) -> tuple[object, float]:
    """A form and a total that equal results share, whatever their containers."""
    numbers, texts = _leaves(outcome.value)
    total = sum(abs(x) * (1 + place % 7) for place, x in enumerate(numbers))
    if outcome.failure or not math.isfinite(total):
        return UNDEFINED, 0.0
    return (len(numbers), *sorted(texts)), total


def is_in_form(outcome: Outcome, wanted: Outcome) -> bool:
    """Whether it has as many numbers and names, and whole numbers if those wanted are."""
    (numbers, texts), (targets, names) = _leaves(outcome.value), _leaves(wanted.value)
    if is_broken(outcome) or (len(numbers), len(texts)) != (len(targets), len(names)):
        return False
    return not (is_whole(wanted.value) and any(x % 1 for x in numbers))


def checksum(outcomes: Sequence[Outcome]) -> float:
    """One number that equal lists of results share, and that gives none of them away."""
    numbers, texts = _leaves([x.failure.kind if x.failure else x.value for x in outcomes])
    total = sum(math.atan(x) * (1 + place % 7) for place, x in enumerate(numbers))
    total += sum(len(x.value) for x in outcomes if isinstance(x.value, list | np.ndarray))
    return total + zlib.crc32(" ".join(texts).encode(errors="replace")) % 1_000


def size(value: object) -> int:
    """How many numbers or names an input holds."""
    if isinstance(value, tuple | list | dict):
        return sum(map(size, value))
    return int(getattr(value, "size", 1))


def _leaves(value: Plain) -> tuple[list[float], list[str]]:
    if isinstance(value, int | float):
        return [float(value)], []
    if isinstance(value, np.ndarray):
        return value.ravel().tolist(), []
    if isinstance(value, dict):
        return _leaves([[str(key), value[key]] for key in sorted(value, key=str)])
    if isinstance(value, list):
        parts = [_leaves(item) for item in value]
        return [x for part in parts for x in part[0]], [x for part in parts for x in part[1]]
    number = as_numbers(value)
    return ([], [str(value)]) if number is None else ([float(number)], [])


def _same_failure(actual: Failure, modelled: Failure) -> bool:
    """Many causes share a class of exception, so NumPy's own must also begin alike."""
    if actual.kind != modelled.kind:
        return False
    if not modelled.message:  # a bare `raise`, which stands for the learner's own
        return not actual.line or "raise" in actual.line
    if actual.kind in ("KeyError", "IndexError"):
        return True
    return re.findall(r"\w+", actual.message)[:2] == re.findall(r"\w+", modelled.message)[:2]
