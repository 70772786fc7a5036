"""What the judge asks about a wrong answer's code, and what it hears back, as plain data."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple, TypeAlias

from autograder.judge import wire
from autograder.judge.observe import MAX_MESSAGE, Arguments, Outcome
from autograder.judge.plain import Plain
from autograder.judge.reading.wording import KINDS
from autograder.judge.wire import ReplyError, decode_outcome, decode_text, encode_outcome

MAX_REPAIRS = 60
MOST_AT_ONCE = 3  # edits and slips in one account
MAX_LINES = 30
VALUES_KEPT = 4  # of a line in a loop: the first few, and the last
TRACED_CASES = 8


class Trust(IntEnum):
    """What an edit must achieve before its slip is named."""

    VAGUE = 0  # nothing is enough: it may make up for a slip elsewhere, so it only shows a line
    FITS = 1  # the cases pass, with it alone or beside other edits
    SAFE = 2  # the record's slips account for what is left, since it cannot have made one of them
    SURE = 3  # the results change, since this code is wrong whatever else is


Fingerprint: TypeAlias = tuple[object, float]


class Clues(NamedTuple):
    """What guides the search for edits. It tells of the first few cases only.

    `wanted` are their right outcomes, and `halfway` the fingerprints of what the record's slips
    give on the first. `landmarks` are the numbers that a right answer passes through on each.
    The right results on the first `central` cases have this `checksum`, which gives none away.
    """

    wanted: tuple[Outcome, ...]
    halfway: Collection[Fingerprint]
    landmarks: tuple[frozenset[float], ...]
    central: int
    checksum: float


@dataclass(frozen=True)
class Inquiry:
    """Small cases to try edits on, of which the first fails. Edge cases come last.

    Unless it is `thorough`, only the edits that the code itself suggests are tried. `shown` is the
    case to follow line by line.
    """

    inputs: list[Arguments]
    thorough: bool
    shown: Arguments
    clues: Clues


class Spot(NamedTuple):
    """A kind of slip, and where it is. `subject` is a variable that the explanation may name."""

    name: str
    number: int
    line: str
    subject: str
    trust: Trust


class Repair(NamedTuple):
    """What the answer does on each case once these spots are edited.

    `gains` says that a variable which was wrong then holds a value that a right answer has.
    """

    spots: tuple[Spot, ...]
    gains: bool
    outcomes: list[Outcome]


class Line(NamedTuple):
    """A line that ran `passes` times on the first case, and the `values` that it gave `target`.

    `last` holds its last value on each of the first few cases that reached it.
    """

    text: str
    target: str
    values: list[Plain]
    passes: int
    last: list[Plain]


@dataclass(frozen=True)
class Findings:
    """`facts` are slips that need no edit as evidence."""

    facts: tuple[Spot, ...] = ()
    repairs: tuple[Repair, ...] = ()
    working: tuple[Line, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.facts or self.repairs or self.working)


def encode_findings(findings: Findings) -> Any:
    """Findings as something that `json.dumps` takes."""
    return [
        findings.facts,
        [[*repair[:2], list(map(encode_outcome, repair.outcomes))] for repair in findings.repairs],
        [
            [text, target, wire.encode(values), count, wire.encode(last)]
            for text, target, values, count, last in findings.working
        ],
    ]


def decode_findings(data: Any, cases: int) -> Findings:
    """The findings that `encode_findings` was given. Raises ReplyError."""
    match data:
        case [list(facts), list(repairs), list(working)]:
            return Findings(
                tuple(map(_spot, facts[:MAX_LINES])),
                tuple(_repair(repair, cases) for repair in repairs[:MAX_REPAIRS]),
                tuple(map(_line, working[:MAX_LINES])),
            )
    raise ReplyError("not findings")


def _spot(data: Any) -> Spot:
    match data:
        case [str(name), int(number), line, subject, int(trust)]:
            if name in KINDS and 0 <= number < 1e6 and trust in list(Trust):
                return Spot(name, number, _text(line), _text(subject), Trust(trust))
    raise ReplyError("not a spot")


def _repair(data: Any, cases: int) -> Repair:
    match data:
        case [list(spots), bool(gains), list(outcomes)]:
            if 0 < len(spots) <= MOST_AT_ONCE and len(outcomes) == cases:
                return Repair(tuple(map(_spot, spots)), gains, list(map(decode_outcome, outcomes)))
    raise ReplyError("not a repair")


def _line(data: Any) -> Line:
    match data:
        case [text, target, list(values), int(count), list(last)] if 0 <= count < 1e9:
            kept = wire.decode(values[:VALUES_KEPT]), wire.decode(last[:TRACED_CASES])
            return Line(_text(text), _text(target), kept[0], count, kept[1])
    raise ReplyError("not a line")


def _text(data: Any) -> str:
    return decode_text(data, MAX_MESSAGE)
