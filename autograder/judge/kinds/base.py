"""What every kind of exercise has in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, TypeAlias

import numpy as np

import solutions
from autograder.judge.forks import Slip
from autograder.judge.mistakes import Mistake, Section
from autograder.judge.observe import Arguments, Outcome, observe
from autograder.judge.plain import Plain
from autograder.judge.reading.findings import Findings
from autograder.judge.reading.wording import KINDS
from autograder.judge.result import Details, Result, Status

Rng: TypeAlias = np.random.Generator

PUBLIC_SEED = 0


@dataclass(frozen=True, kw_only=True, eq=False)
class Exercise:
    """An exercise's record. `needs` names earlier answers in its chapter that it may call."""

    id: str = ""  # in the book, the name of the record's constant, in lower case
    points: float
    hints: tuple[str, ...]
    why: str
    mistakes: tuple[Mistake, ...] = ()
    needs: tuple[str, ...] = ()
    answer: Any = None  # the reference, for an exercise that is not the book's

    patience: ClassVar[int] = 1  # how many times the usual time limit a notebook with it gets

    @property
    def reference(self) -> Any:
        """The right answer."""
        return getattr(solutions, self.id) if self.answer is None else self.answer

    @property
    def automatic_points(self) -> float:
        """The points that the judge can give."""
        return float(self.points)

    @property
    def known_mistakes(self) -> Sequence[Mistake]:
        """Each single mistake as a whole wrong answer: `mistakes`, and the slips of any model."""
        return self.mistakes

    @property
    def named_mistakes(self) -> Mapping[str, Mistake | Slip]:
        """The record's fixed words for each name, and where it is taught."""
        return {mistake.name: mistake for mistake in reversed(self.mistakes)}

    def without_its_case(self, result: Result, note: str) -> Result:
        """Only fixed text, since the secret cases could be learned one resubmission at a time."""
        fixed = {name: x.explanation for name, x in KINDS.items() if "{}" not in x.explanation}
        fixed |= {name: mistake.explanation for name, mistake in self.named_mistakes.items()}
        return replace(
            result,
            explanation=f"{fixed.get(result.mistake or '', '')} {note}".strip(),
            further=tuple((name, fixed.get(name, "")) for name, _ in result.further),
            details=(),
            working=(),
            picture="",
            advice="",
        )

    def inputs(self, seed: int) -> Sequence[Arguments] | None:
        """The arguments to call the answer with, or None if the answer is a value."""
        return None

    def outside_data(self) -> dict[str, Path]:
        """The downloaded files that an answer may read, by their paths under SIMBOOK_DATA.

        Raises SimbookError if this machine lacks what the exercise is judged on.
        """
        return {}

    def judge(self, outcomes: Sequence[Outcome], seed: int) -> Result:
        """The verdict on what the answer did with `inputs(seed)`."""
        outcome = outcomes[0]
        if outcome.failure:
            return self.verdict(Status.ERROR, f"Reading your answer raised {outcome.failure}.")
        if is_blank(outcome.value):
            return self.not_attempted()
        return self.judge_value(outcome.value, seed)

    def judge_value(self, value: Plain, seed: int) -> Result:
        """The verdict on an answer that is a value and is not blank."""
        raise NotImplementedError

    def grade(self, answer: object, seed: int = PUBLIC_SEED) -> Result:
        """Judge an answer that lives in this process."""
        outcomes = observe(answer, self.inputs(seed))
        result = self.judge(outcomes, seed)
        if result.inquiry is None:
            return result
        from autograder.judge.reading.examine import examine  # a right answer need not load it

        findings = examine(answer, result.inquiry)
        return self.reconsidered(result, outcomes, seed, findings) if findings else result

    def reconsidered(
        self, result: Result, outcomes: Sequence[Outcome], seed: int, findings: Findings
    ) -> Result:
        """The verdict once its `inquiry` is answered. The marks stay as they were."""
        return result

    def verdict(
        self,
        status: Status,
        explanation: str,
        mistake: str | None = None,
        *,
        share: float = 0.0,
        details: Details = (),
        picture: str = "",
    ) -> Result:
        """A result worth `share` of the points."""
        points = self.automatic_points
        score = min(points, round(share * points, 2)) if share < 1 else points
        result = Result(self.id, status, score, points, explanation, mistake, details, picture)
        return replace(result, taught=self.taught(mistake)) if mistake else result

    def taught(self, mistake: str | None) -> Section | None:
        """Where to go over a mistake, if not beside the exercise."""
        return getattr(self.named_mistakes.get(mistake or ""), "taught", None)

    def correct(self, explanation: str, *, details: Details = (), picture: str = "") -> Result:
        """Full marks."""
        return self.verdict(Status.CORRECT, explanation, share=1, details=details, picture=picture)

    def not_attempted(self) -> Result:
        """The verdict on an untouched stub."""
        return self.verdict(Status.NOT_ATTEMPTED, f"`{self.id}` has no answer yet.")


def is_blank(value: Plain) -> bool:
    """Whether the value is still the stub's: `...`, None, empty text or a list of those."""
    if isinstance(value, list):
        return bool(value) and all(map(is_blank, value))
    return value is ... or value is None or (isinstance(value, str) and not value.strip(" \n\t."))
