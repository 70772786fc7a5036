"""The class as a whole, counted in one pass over its standings."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.course.reports.summary import held_comments
from autograder.course.scores.marks import Mark
from autograder.course.scores.standings import Standing
from autograder.judge.result import LOOK_AT, MENDED, Result, Status
from autograder.notebooks.marked import State

NEEDS_HELP_BELOW = 0.5  # of the points that are settled
MOST_BINS = 20
BIN_WIDTHS = (1, 2, 5)  # times a power of ten


@dataclass
class CommonMistake:
    """One named mistake in one exercise."""

    exercise: str
    name: str
    explanations: Counter[str] = field(default_factory=Counter)
    taught: tuple[int, str] | None = None
    lines: dict[str, str] = field(default_factory=dict)  # a line that each explanation was said of

    @property
    def students(self) -> int:
        """How many made it."""
        return self.explanations.total()

    @property
    def explanation(self) -> str:
        """What most of them were told."""
        return self.explanations.most_common(1)[0][0]

    @property
    def line(self) -> str:
        """The code that one of them was pointed to, if any."""
        return self.lines.get(self.explanation, "")


@dataclass
class Difficulty:
    """How one exercise went. `outcomes` counts full, part, none, blank and waiting."""

    exercise: str
    max_score: float
    outcomes: Counter[str] = field(default_factory=Counter)
    earned: float = 0.0

    @property
    def share(self) -> float | None:
        """The share of its points earned, or None while most answers wait for a person."""
        waiting = self.outcomes["waiting"]
        marked = self.outcomes.total() - waiting
        if marked <= waiting or not self.max_score:
            return None
        return self.earned / (marked * self.max_score)


class Case(NamedTuple):
    """A submission that needs a person, and why."""

    student: str
    status: str
    reason: str


class Struggling(NamedTuple):
    """A student who needs help. `earned` is out of the points that are settled."""

    student: str
    earned: float
    out_of: float
    missed: list[str]


class Bin(NamedTuple):
    """The students with at least `low` points, and fewer than the next bin's."""

    low: int
    students: int


class Overview:
    """Work that nobody has marked is counted apart, never as a 0."""

    def __init__(self) -> None:
        self.max_score = 0.0
        self.names: dict[str, str] = {}
        self.scores: list[float] = []
        self.struggling: list[Struggling] = []
        self.comments: list[str] = []
        self.final = self.provisional = self.late = self.penalised = 0
        self.exercises: dict[str, Difficulty] = {}
        self.mistakes: dict[tuple[str, str], CommonMistake] = {}
        self.cases: list[Case] = []
        self.to_mark: dict[str, list[str]] = defaultdict(list)
        self.missing: list[str] = []
        self.ungraded: list[str] = []

    def add(self, standing: Standing) -> None:
        """Count one student."""
        self.max_score = standing.max_score
        self.names[standing.student] = standing.name
        self._note_what_is_open(standing)
        self.final += standing.score is not None
        if standing.marked.state != State.GRADED and standing.score is None:
            return
        self.scores.append(round(max(0.0, standing.earned - standing.penalty), 6))
        self.provisional += standing.score is None
        self.late += bool(standing.lateness)
        self.penalised += bool(standing.penalty)
        counted = {n: mark for n, mark in standing.marks.items() if mark.max_score}
        for name, mark in counted.items():
            self._count_answer(name, mark, standing.marked.results.get(name))
        self._note_struggle(standing.student, counted)

    @property
    def answers_waiting(self) -> int:
        """How many answers wait for a person, for whatever reason."""
        return sum(exercise.outcomes["waiting"] for exercise in self.exercises.values())

    def hardest_first(self) -> list[Difficulty]:
        """The exercises, with those still being marked at the end."""
        return sorted(self.exercises.values(), key=lambda e: (e.share is None, e.share))

    def commonest_first(self) -> list[CommonMistake]:
        """The named mistakes."""
        return sorted(self.mistakes.values(), key=lambda mistake: -mistake.students)

    def weakest_first(self) -> list[Struggling]:
        """The students who need help."""
        return sorted(self.struggling, key=lambda student: student.earned / student.out_of)

    def histogram(self) -> list[Bin]:
        """Bins of one round width, from 0 to full marks or the best score."""
        top = max([self.max_score, *self.scores])
        widths = (width * 10**power for power in range(309) for width in BIN_WIDTHS)
        width = next(width for width in widths if top / width <= MOST_BINS)
        counts = Counter(int(score // width) for score in self.scores)
        return [Bin(n * width, counts[n]) for n in range(int(top // width) + 1)]

    def _note_what_is_open(self, standing: Standing) -> None:
        student = standing.student
        if standing.status == State.MISSING:
            self.missing.append(student)
        elif standing.status == State.PENDING:
            self.ungraded.append(student)
        elif standing.waiting_for and not standing.is_routine:
            self.cases.append(Case(student, standing.status, standing.waiting_for))
        for name, mark in standing.marks.items() if standing.marked.state == State.GRADED else ():
            if mark.is_routine:
                self.to_mark[name].append(student)
        self.comments += held_comments([standing])

    def _note_struggle(self, student: str, marks: dict[str, Mark]) -> None:
        own = {n: mark for n, mark in marks.items() if not mark.waits_for and not mark.credited}
        earned = sum(mark.score or 0 for mark in own.values())
        out_of = sum(mark.max_score for mark in own.values())
        if earned < NEEDS_HELP_BELOW * out_of:
            missed = [name for name, mark in own.items() if (mark.score or 0) < mark.max_score]
            self.struggling.append(Struggling(student, earned, out_of, missed))

    def _count_answer(self, name: str, mark: Mark, result: Result | None) -> None:
        if name not in self.exercises:
            self.exercises[name] = Difficulty(name, mark.max_score)
        difficulty = self.exercises[name]
        outcome = _outcome(mark, result)
        difficulty.outcomes[outcome] += 1
        if outcome != "waiting":
            difficulty.earned += min(mark.score or 0, mark.max_score)
        if outcome in ("part", "none") and result and result.mistake:
            for mistake, explanation in [(result.mistake, result.explanation), *result.further]:
                common = self.mistakes.setdefault((name, mistake), CommonMistake(name, mistake))
                common.explanations[explanation.removeprefix(MENDED)] += 1
            pointed_to = [text for label, text in result.details if label == LOOK_AT]
            if len(pointed_to) == 1 and not result.further:  # so the line is this mistake's
                lines = self.mistakes[name, result.mistake].lines
                lines.setdefault(result.explanation, pointed_to[0])
            if result.taught:
                self.mistakes[name, result.mistake].taught = result.taught


def _outcome(mark: Mark, result: Result | None) -> str:
    if mark.score is None or mark.needs_a_look:
        return "waiting"
    if mark.score > 0:
        return "full" if mark.score >= mark.max_score else "part"
    return "blank" if result and result.status == Status.NOT_ATTEMPTED else "none"
