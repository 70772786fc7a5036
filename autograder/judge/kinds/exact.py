"""Work out an exact value by hand. Feedback never shows the right one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from autograder.judge.compare import in_words, listed, show
from autograder.judge.forks import Model, Renaming, Slip, slipping, slips_of
from autograder.judge.formula import Formula, FormulaError
from autograder.judge.kinds.base import Exercise, Rng, is_blank
from autograder.judge.kinds.by_hand import RELATIONS, SIMPLEST, composed, relation
from autograder.judge.kinds.symbolic import (
    AT_A_POINT,
    EXACTLY,
    Point,
    Sampler,
    agree,
    as_formula,
    points,
    values,
)
from autograder.judge.mistakes import Mistake
from autograder.judge.observe import Arguments
from autograder.judge.plain import Matrix, Plain, plain
from autograder.judge.result import Result, Status

NEARLY = 5e-3  # a decimal this close was probably worked out correctly
THREE_PLACES = 5e-4
ROUNDED = 1e-3  # of its size: how far a decimal may be from what a slip gives
SMALL = 100
PERHAPS = "One slip that gives this number, though you may have made another:"
PERHAPS_TWO = "Two slips that together give this number, though you may have made others:"
MAX_DRAWS = 200
MAX_ITEMS = 100
COMMAS = "To Python a comma starts a new item, even inside a number. Write 1,000 as `1_000`."
DECIMAL = (
    "That is a decimal close to the answer, and the exact value is wanted. Python turns `2/3` and "
    "`math.sqrt(2)` into decimals; `sp.Rational(2, 3)` and `sp.sqrt(2)` stay exact."
)


@dataclass(frozen=True, kw_only=True)
class OwnNumbers:
    """How to pose an exercise with other numbers.

    `book` holds the chapter's numbers and `draw` makes others. `question` is formatted with them,
    and `solve`, like each mistake's `wrong`, is called with them. Numbers are drawn until each of
    the record's `mistakes`, and each slip of its model that is named in `apart`, gives a value of
    its own. So changing either, once released, would change the numbers that students were set.
    """

    book: Arguments
    draw: Callable[[Rng], Arguments]
    question: str
    solve: Callable[..., Any]
    apart: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True, eq=False)
class Exact(Exercise):
    """The answer is a number, a formula in the symbols that `where` samples, or a list of either.

    A list may hold names, such as "d1". With a `tolerance`, decimals that near are accepted.
    A `model` is called with the numbers, and is as a `Function`'s, which it usually shares.
    """

    where: Sampler | None = None
    any_order: bool = False
    tolerance: float | None = None
    numbers: OwnNumbers | None = None
    model: Model | None = None
    called: Renaming = field(default_factory=dict)

    @cached_property
    def slips(self) -> list[Slip]:
        """The ways to go astray at the model's forks."""
        if not (self.model and self.numbers):
            return []
        return slips_of(self.model, [self.numbers.book], self.called)

    @cached_property
    def named_mistakes(self) -> Mapping[str, Mistake | Slip]:
        """The slips of the model, and the whole mistakes."""
        every: list[Mistake | Slip] = [*self.slips, *self.mistakes]
        return {mistake.name: mistake for mistake in reversed(every) if mistake.name}

    @cached_property
    def known_mistakes(self) -> Sequence[Mistake]:
        """The mistakes that any drawn numbers are sure to tell apart."""
        if not (self.model and self.numbers):
            return self.mistakes
        first = {slip.name: slip for slip in reversed(self.slips)}
        return [
            Mistake(s.name, s.explanation, slipping(self.model, s), taught=s.taught)
            for s in map(first.__getitem__, self.numbers.apart)
        ] + list(self.mistakes)

    @cached_property
    def _points(self) -> list[Point]:
        return points(self.where)

    @cached_property
    def _expected(self) -> Plain:
        return plain(self.reference)

    @cached_property
    def _target(self) -> list[Any]:
        return self._values(self._expected)

    @cached_property
    def _wrong_values(self) -> list[list[Any]]:
        return [self._values(plain(self.wrong_answer(m))) for m in self.known_mistakes]

    @property
    def question(self) -> str:
        """The statement for this exercise's own numbers."""
        return self.numbers.question.format(*self.numbers.book) if self.numbers else ""

    def wrong_answer(self, mistake: Mistake) -> Any:
        """What a mistake gives for this exercise's numbers."""
        return mistake.wrong(*self.numbers.book) if self.numbers else mistake.wrong

    def with_numbers(self, seed: int) -> "Exact":
        """The same exercise with drawn numbers, on which every mistake shows differently."""
        return _with_numbers(self, seed)

    def judge_value(self, value: Plain, seed: int) -> Result:
        """Any equal form passes."""
        details = (("Yours", show(value)),)
        may_be_chance = _is_common(value) or bool(self.tolerance and len(self._target) == 1)

        def wrong(explanation: str, mistake: str | None = None) -> Result:
            if (mistake in self.named_mistakes or mistake in RELATIONS) and may_be_chance:
                explanation = f"{PERHAPS} {explanation}"
            return self.verdict(Status.WRONG, explanation, mistake, details=details)

        items = items_in(value)
        if len(items) > MAX_ITEMS:
            return wrong(
                f"You gave {len(items):,} values, far more than are wanted.", "wrong_shape"
            )
        if any(map(is_blank, items)):
            return wrong("Part of the answer is still `...`.", "unfinished")
        try:
            given = self._values(value)
        except FormulaError as error:
            return wrong(f"The checker cannot read your answer: {error}.", "wrong_type")
        tolerance = self.tolerance or (AT_A_POINT if self.where else EXACTLY)
        if _equal(given, self._target, tolerance):
            return self.correct("That is it.", details=details)
        decimal = any(not isinstance(x, str) and as_formula(x).has_decimal for x in items)
        loosely = max(tolerance, NEARLY) if decimal else tolerance
        # A decimal is held to whichever value it is nearest: first tightly, then as if rounded.
        margins = (1e-9, THREE_PLACES, NEARLY) if decimal else (0,)
        for margin in (max(tolerance, least) for least in margins):
            if _equal(given, self._target, margin):
                if self.tolerance:
                    return wrong("That is close. Give more digits.", "too_few_digits")
                return wrong(DECIMAL, "decimal_not_exact")
            for mistake, wrong_value in zip(self.known_mistakes, self._wrong_values, strict=True):
                # A model works in floats.
                if _equal(given, wrong_value, max(margin, 1e-12)):
                    return wrong(mistake.explanation, mistake.name)
        mistakes = self._composed(given, ROUNDED if decimal else AT_A_POINT)
        places = ""
        if not mistakes and len(given) == len(self._target):
            places, mistakes = self._item_by_item(
                given, loosely, ROUNDED if decimal else AT_A_POINT
            )
        if mistakes:
            (name, explanation), *further = mistakes.items()
            if further and len(given) == 1 and not may_be_chance:
                places = PERHAPS_TWO
            result = wrong(f"{places} {explanation}".strip(), name)
            return replace(result, further=tuple(further))
        explanation, symptom = self._symptom(value, given, places)
        whole = all(isinstance(item, int | str) for item in items_in(self._expected))
        if decimal and not (symptom or whole or self.tolerance):
            explanation += " An exact value is wanted, so keep fractions and roots as they are."
        return wrong(explanation, symptom)

    def _composed(self, given: list[Any], margin: float) -> dict[str, str]:
        if not (self.model and self.numbers) or any(isinstance(item, str) for item in given):
            return {}
        numbers = [float(item[0]) for item in given]
        return composed(self.model, self.slips, self.numbers.book, numbers, margin)

    def _item_by_item(
        self, given: list[Any], tolerance: float, margin: float
    ) -> tuple[str, dict[str, str]]:
        """Which items of a list are wrong, in words, and the mistakes that account for any."""
        target = self._target
        if any(isinstance(item, str) for item in [*given, *target]):
            return "", {}
        if len(target) > 2 and _equal(given[::-1], target, tolerance):
            return "", {"reversed": "These are the right items in reverse order."}

        def differing(first: list[Any], second: list[Any]) -> set[int]:
            return {n for n, item in enumerate(first) if not agree(item, second[n], tolerance)}

        wrong, mistakes = differing(given, target), dict[str, str]()
        left = set(wrong)
        pairs = zip(self.known_mistakes, self._wrong_values, strict=True)
        others = {mistake: other for mistake, other in pairs if len(other) == len(target)}
        for mistake, other in others.items():
            spoiled = differing(other, target)
            # Another mistake that gives these items may be meant, with a slip on top of it.
            rivals = [x for x in others.values() if not spoiled & differing(x, other)]
            possible = [x for x in rivals if differing(x, target) <= wrong]
            is_sure = not any(differing(x, target) & differing(x, given) for x in possible)
            if spoiled and spoiled <= left - differing(given, other) and is_sure:
                mistakes[mistake.name] = mistake.explanation
                left -= spoiled

        def related(items: list[int]) -> str | None:
            yours, wanted = ([float(x) for n in items for x in side[n]] for side in (given, target))
            return relation(yours, wanted, margin) if items else None

        shared = related(sorted(left))
        by_relation: dict[str, list[int]] = {}
        for place in sorted(left):
            name = shared or related([place])
            # One item of several may be double or half the right one by chance.
            if name and (shared or name != "off_by_a_factor"):
                by_relation.setdefault(name, []).append(place)
        for name, items in by_relation.items():
            is_all = set(items) == wrong or self.any_order
            mistakes[name] = (
                RELATIONS[name] if is_all else f"In {_numbered(items)}: {RELATIONS[name]}"
            )
        if len(target) == 1 or self.any_order or not wrong:
            return "", mistakes
        if len(wrong) == len(target):
            return "Every item needs another look.", mistakes
        places = f"{_numbered(sorted(wrong))} of {len(target)}"
        return f"Part of it is right. Look again at {places}.", mistakes

    def _symptom(self, value: Plain, given: list[Any], places: str) -> tuple[str, str | None]:
        target = self._target
        if len(given) > len(target) and _has_thousands(value):
            return COMMAS, "commas_in_a_number"
        if len(given) < len(target) and any(isinstance(x, str) and "," in x for x in given):
            return "Each name needs quotes of its own, with the commas outside.", "one_long_string"
        if len(given) != len(target):
            wanted = "one value" if len(target) == 1 else f"a list of {len(target)}"
            return f"You gave {in_words(value)}, and {wanted} is wanted.", "wrong_shape"
        if all(isinstance(item, str) for item in target):
            if len(target) > 2 and given[::-1] == target:
                return "These are the right items in reverse order.", "reversed"
            if sorted(map(str, given)) != sorted(target) and len(target) > 2:
                return "Use each name once, spelled as in the statement.", "wrong_names"
            return "That is not it. Work out each score and compare again.", None
        advice = "Write out each step on paper and check its arithmetic."
        return f"{places or 'That is not it.'} {advice}", None

    def _values(self, value: Plain) -> list[Any]:
        """Each item as a lower-case name, or as its values at the sample points."""
        named = any(isinstance(item, str) for item in items_in(self._expected))
        items = [
            item.strip().casefold()
            if named and isinstance(item, str)
            else values(item, self._points)
            for item in items_in(value)
        ]
        if self.any_order:
            items.sort(key=lambda item: (item, []) if isinstance(item, str) else ("", item))
        return items


@lru_cache(maxsize=64)
def _with_numbers(exercise: Exact, seed: int) -> Exact:
    numbers = exercise.numbers
    if numbers is None:
        return exercise
    rng = np.random.default_rng(seed)
    for _ in range(MAX_DRAWS):
        drawn = numbers.draw(rng)
        posed = replace(
            exercise, answer=numbers.solve(*drawn), numbers=replace(numbers, book=drawn)
        )
        try:
            answers = [posed._target, *posed._wrong_values]
        except (FormulaError, ZeroDivisionError):
            continue
        if drawn != numbers.book and not any(
            _equal(x, y, 1e-6) for x, y in combinations(answers, 2)
        ):
            return posed
    raise RuntimeError(f"no draw for {exercise.id} tells its mistakes apart")


def _is_common(value: Plain) -> bool:
    """Whether several slips, known or not, may lead to this number."""
    if isinstance(value, Formula) and value.tree[0] == "Rational":
        return all(abs(part) < SIMPLEST for part in value.tree[1:])
    return isinstance(value, int) and abs(value) < SMALL


def _has_thousands(value: Plain) -> bool:
    """Whether it reads as Python reads 4,000,000."""
    items = items_in(value)
    are_groups = all(type(item) is int and 0 <= item < 1_000 for item in items)
    return are_groups and any(a == b == 0 for a, b in pairwise(items))


def _numbered(places: Sequence[int]) -> str:
    numbers = [str(place + 1) for place in places]
    return f"item {numbers[0]}" if len(numbers) == 1 else f"items {listed(numbers)}"


def items_in(value: Plain) -> list[Plain]:
    """The single values in an answer, however they are nested."""
    if isinstance(value, np.ndarray):
        return list(value.ravel().tolist())
    if isinstance(value, list | Matrix):
        return [item for part in value for item in items_in(part)]
    return [value]


def _equal(first: Sequence[Any], second: Sequence[Any], tolerance: float) -> bool:
    return len(first) == len(second) and all(
        x == y if isinstance(x, str) or isinstance(y, str) else agree(x, y, tolerance)
        for x, y in zip(first, second, strict=True)
    )
