"""Describe a function once, with a fork at each step where learners go astray."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias, TypeVar

import numpy as np

from autograder.judge.mistakes import Entry, Section, explained
from autograder.judge.observe import Arguments, Failure, Outcome, exception_kind
from autograder.judge.plain import Plain, plain

Model: TypeAlias = Callable[..., Any]
# A slip's name in this exercise; or its name and explanation; or None, to leave it out.
Renaming: TypeAlias = Mapping[str, str | tuple[str, str] | None]

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Slip:
    """One way to take a fork other than the right one. A harmless one has no name."""

    fork: "Fork"
    way: Any
    name: str = ""
    explanation: str = ""

    @property
    def taught(self) -> Section | None:
        """The section to go over."""
        return self.fork.taught


class Fork:
    """A choice point. Calling it takes the `right` way, unless a slip of its own is being tried.

    A way is a function of the call's arguments, or a constant. `slips` are written as `explained`
    takes them. `harmless` ways are right too, but may give other results once something else is
    wrong. `taught` is the section to go over, and `code_only` marks slips that nobody makes on
    paper.
    """

    def __init__(
        self,
        right: Any,
        *slips: Entry,
        harmless: Sequence[Any] = (),
        taught: Section | None = None,
        code_only: bool = False,
    ) -> None:
        self.right, self.taught, self.code_only = right, taught, code_only
        self.slips = [Slip(self, way) for way in harmless]
        for mistake in explained(*slips):
            if mistake.looks_like or mistake.taught:
                raise ValueError(f"{mistake.name} is at a fork, and takes nothing but its ways")
            self.slips.append(Slip(self, mistake.wrong, mistake.name, mistake.explanation))

    def __call__(self, *arguments: Any) -> Any:
        """What this step gives."""
        walk = _walk.get() or Walk({})
        way = walk.ways.get(self, self.right)
        walk.forks[self] = None  # met, even if the way raises
        walk.forks[self] = given = way(*arguments) if callable(way) else way
        return given


@dataclass
class Walk:
    """One call of a model: the ways that it is to take, and what it meets."""

    ways: Mapping[Fork, Any]
    forks: dict[Fork, Any] = field(default_factory=dict)  # what each last gave, in the order met
    quantities: list[tuple[str, Any]] = field(default_factory=list)

    def call(self, model: Model, arguments: Arguments) -> Any:
        """What the model returns. A model never changes its arguments."""
        token = _walk.set(self)
        try:
            with np.errstate(all="ignore"):
                return model(*arguments)
        finally:
            _walk.reset(token)

    def outcome(self, model: Model, arguments: Arguments) -> Outcome:
        """What the model returns or raises."""
        try:
            return Outcome(plain(self.call(model, arguments)))
        except Exception as error:
            return Outcome(failure=Failure(exception_kind(error), str(error)))


_walk: ContextVar[Walk | None] = ContextVar("walk", default=None)


def known(words: str, value: Value) -> Value:
    """Mark a value as a quantity that a learner may get right on the way: "the dot product"."""
    if walk := _walk.get():
        walk.quantities.append((words, value))
    return value


def taking(slips: Iterable[Slip]) -> Walk:
    """A walk that makes these slips, and no other."""
    return Walk({slip.fork: slip.way for slip in slips})


def slipping(model: Model, *slips: Slip) -> Model:
    """The wrong answer that makes these slips."""
    return lambda *arguments: taking(slips).call(model, arguments)


def slips_of(model: Model, cases: Sequence[Arguments], called: Renaming) -> list[Slip]:
    """The slips at every fork that the right answer meets on these cases, in the order met."""
    walk = taking(())
    for arguments in cases:
        walk.outcome(model, arguments)
    every = [slip for fork in walk.forks for slip in fork.slips]
    if unknown := called.keys() - {slip.name for slip in every}:
        raise ValueError(f"the model has no slip called {min(unknown)}")
    slips = []
    for slip in every:
        match called.get(slip.name, slip.name):
            case str(name):
                slips.append(replace(slip, name=name))
            case (name, explanation):
                slips.append(replace(slip, name=name, explanation=explanation))
    return slips


def steps(model: Model, arguments: Arguments) -> list[Any]:
    """What the right answer has at its forks and its known quantities, on this case."""
    walk = taking(())
    walk.outcome(model, arguments)
    return [*walk.forks.values(), *(value for _, value in walk.quantities)]


def quantities(model: Model, arguments: Arguments) -> list[tuple[str, Plain]]:
    """The known quantities that the right answer passes through on this case."""
    walk = taking(())
    walk.outcome(model, arguments)
    return [(words, plain(value)) for words, value in walk.quantities]
