"""Run a notebook and hear of its answers, starting again around each step that is stopped."""

import json
import signal
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from autograder.judge.observe import Failure, Outcome
from autograder.judge.wire import ReplyError, decode_failure, decode_outcome, decode_text
from autograder.sandbox import job as limits
from autograder.sandbox import scratch
from autograder.sandbox.channel import Step, read_step
from autograder.sandbox.job import Job, Moment
from autograder.sandbox.workers import POLL_SECONDS, Child, GraderError, Worker

STOPS_BEFORE_DEFINITIONS_ONLY = 3
MAX_STOPS = 12
STALLED_SECONDS = 1_800  # a starved machine, since the child's own limits come far sooner
MAX_CODE = 20_000
MAX_ID = 200
INTERFERED = "interfered with the grader's messages"

# Worth importing once in the warm process when a notebook mentions the key.
PRELOADS = {
    **dict.fromkeys(["simplify", "solve", ".equals("], "sympy.physics.units"),  # SymPy does it late
    "matplotlib": "matplotlib.pyplot",
    "scipy": "scipy.spatial.distance",
    "sklearn": "sklearn.metrics.pairwise",
    "pandas": "pandas",
    "IPython": "IPython.display",
    "await ": "asyncio",
    "\n%": "IPython.core.inputtransformer2",
    "\n!": "IPython.core.inputtransformer2",
}


class UnrunnableError(Exception):
    """So many statements had to be stopped that a person should look at the notebook."""


@dataclass(frozen=True)
class Sighting:
    """An answer as it stood at one moment.

    `cell` is where its code is, or -1; `code` is its text, if that is in a file. `obstacle` is an
    earlier failure that it depends on. `stopped` completes "It was stopped because it ...", and
    `heavy` says that it had come to the largest cases, or had been slow on those before.
    """

    moment: Moment
    cell: int
    code: str = ""
    reply: bytes = b""  # its outcomes, as `decode_reply` takes them
    obstacle: Failure | None = None
    student_id: str = ""
    stopped: str = ""
    heavy: bool = False


@dataclass
class Run:
    """The sightings of each answer, in order, and what each cell printed.

    `job` is as it finally ran, and `findings` answer its inquiries, still as JSON.
    """

    sightings: dict[str, list[Sighting]]
    printed: dict[int, str] = field(default_factory=dict)
    job: Job | None = None
    findings: dict[str, bytes] = field(default_factory=dict)


class _StoppedError(Exception):
    pass


def run_job(worker: Worker, job: Job) -> Run:
    """Raises GraderError or UnrunnableError; anything else that the code does is in the result."""
    text = "\n" + "\n".join(cell.source for cell in job.cells)
    libraries = [module for mention, module in PRELOADS.items() if mention in text]
    stopped_answers: list[tuple[str, Sighting]] = []
    while reason := (attempt := _Attempt(job)).make(worker, libraries):
        if job.inquiries:  # they add only to the feedback, so one try is enough
            break
        step, names = attempt.step, list(job.answers)
        place = step.row, step.column
        if step.answer in range(len(names)) and step.moment in list(Moment):
            cell = step.cell if step.cell in range(len(job.cells)) else -1
            sighting = Sighting(Moment(step.moment), cell, stopped=reason, heavy=step.heavy)
            stopped_answers.append((names[step.answer], sighting))
            job = replace(job, skip_answers=job.skip_answers | {(names[step.answer], place)})
            is_stuck = len(stopped_answers) > len(names) + MAX_STOPS
        else:
            is_stuck = place in job.skip or len(job.skip) == MAX_STOPS
            skip = {**job.skip, place: reason}
            few = len(skip) < STOPS_BEFORE_DEFINITIONS_ONLY
            job = replace(job, skip=skip, definitions_only=not few)
        if is_stuck:
            raise UnrunnableError(f"its code had to be stopped again and again: it {reason}")
    for name, sighting in stopped_answers:
        attempt.run.sightings[name].append(sighting)
    return attempt.run


def decode_reply(reply: bytes, cases: int) -> list[Outcome]:
    """A sighting's outcomes: one for each case, or one alone. Raises ReplyError."""
    try:
        outcomes = json.loads(reply)
    except (ValueError, RecursionError) as error:
        raise ReplyError("not JSON") from error
    if not isinstance(outcomes, list) or len(outcomes) not in (1, cases):
        raise ReplyError("the wrong number of outcomes")
    return [decode_outcome(outcome) for outcome in outcomes]


class _Attempt:
    """One child's life, as the parent hears it. `step` is where it was last known to be."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.run = Run({name: [] for name in job.answers}, job=job)
        self.step = Step()
        self.waited = self.waited_in_all = 0.0

    def make(self, worker: Worker, libraries: list[str]) -> str:
        """Why the child was stopped; empty if it finished."""
        reason = ""
        with worker.child(self.job, libraries) as child:
            try:
                for line in self._lines(child, worker.scratch):
                    message, _, reply = line.partition(b"\t")
                    if self._hear(json.loads(message.decode()), reply):
                        return ""
            except _StoppedError as stop:
                reason = str(stop)
            except (ReplyError, ValueError, RecursionError):
                reason = INTERFERED
        self.step = read_step(worker.scratch.parent)
        if not self.step.number:
            raise GraderError("a child process ended before it ran any of the notebook")
        return reason or self._cause_of_death(child)

    def _hear(self, message: Any, reply: bytes) -> bool:
        """Take in one message, and say whether it was the last."""
        cells = range(-1, len(self.job.cells))
        match message:
            case ["seen", str(name), moment, int(cell), code, obstacle, typed] if (
                name in self.job.answers and cell in cells
            ):
                if len(self.run.sightings[name]) > 2 * limits.LOOKS_AT_AN_ANSWER:
                    raise ReplyError("too many sightings")
                where = Moment(moment), cell, decode_text(code, MAX_CODE)
                self.run.sightings[name].append(
                    Sighting(*where, reply, decode_failure(obstacle), decode_text(typed, MAX_ID))
                )
            case ["printed", int(cell), text] if cell in cells:
                self.run.printed[cell] = decode_text(text, 2 * limits.PRINTED_CHARACTERS)
            case ["found", str(name)] if name in self.job.inquiries:
                self.run.findings[name] = reply
            case ["done"]:
                return True
            case _:
                raise ReplyError("unexpected message")
        return False

    def _lines(self, child: Child, folder: Path) -> Iterator[bytes]:
        started = inspected = time.monotonic()
        pending: list[bytes] = []
        received = 0
        while (chunk := child.read()) != b"":
            if (now := time.monotonic()) - inspected >= POLL_SECONDS:
                inspected = now
                self._inspect(child, folder, now - started)
            if chunk is None:
                continue
            received += len(chunk)
            if received > limits.REPLY_BYTES:
                raise _StoppedError(f"returned more than {limits.REPLY_BYTES // 10**6} MB")
            *complete, rest = chunk.split(b"\n")
            for end in complete:
                yield b"".join([*pending, end])
                pending.clear()
            pending.append(rest)

    def _inspect(self, child: Child, folder: Path, age: float) -> None:
        before, self.step = self.step, read_step(folder.parent)
        if self.step.number != before.number:
            self.waited = 0.0
        # Only time spent asleep counts here, so a busy machine never stops a sound answer.
        if self.step.number and child.is_waiting():
            self.waited += POLL_SECONDS
            self.waited_in_all += POLL_SECONDS
        if max(self.waited, self.waited_in_all / limits.STEPS_IN_ALL) > self.job.seconds:
            raise _StoppedError(f"was still waiting after {self.job.seconds:g} s")
        if scratch.is_overfull(folder, *child.provided):
            raise _StoppedError("wrote too much to disk")
        if age > STALLED_SECONDS:
            raise GraderError("the machine is too busy to finish this submission")

    def _cause_of_death(self, child: Child) -> str:
        too_long = f"ran for more than {self.job.seconds:g} s of processor time"
        if self.step.out_of_memory:
            return f"used more than {limits.MEMORY_BYTES // 10**6:,} MB of memory"
        if child.exit_code >= 0:
            return "ended the Python process"
        name = {number.value: number.name for number in signal.Signals}.get(-child.exit_code)
        if (
            name in ("SIGPROF", "SIGXCPU")
            or child.cpu_seconds >= limits.STEPS_IN_ALL * self.job.seconds
        ):
            return too_long
        if name in ("SIGKILL", "SIGTERM"):
            raise GraderError("a child process was killed from outside, perhaps for lack of memory")
        return f"crashed Python ({name})"
