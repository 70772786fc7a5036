"""What the checker says: the verdict on an answer, or a note such as a hint."""

import sys
from dataclasses import dataclass, field
from enum import StrEnum
from html import escape
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from autograder.judge.headlines import headline

if TYPE_CHECKING:
    from autograder.judge.reading.findings import Inquiry

Details: TypeAlias = tuple[tuple[str, str], ...]


class Status(StrEnum):
    """The five verdicts. Each equals its plain string."""

    CORRECT = "correct"
    PARTIAL = "partial"
    WRONG = "wrong"
    ERROR = "error"
    NOT_ATTEMPTED = "not_attempted"


# Mid-tones that read on light and dark themes; the sign and word carry the meaning too.
LOOKS = {
    Status.CORRECT: ("✓", "Correct", "#009e73"),
    Status.PARTIAL: ("◐", "Partly right", "#e69f00"),
    Status.WRONG: ("✗", "Not yet", "#d55e00"),
    Status.ERROR: ("!", "Error", "#d55e00"),
    Status.NOT_ATTEMPTED: ("○", "Not attempted", "#8a8a8a"),
}
NOTE_COLOUR = "#3d8fc6"
WORKING = "Your working on this input"
LOOK_AT = "Look at"  # labels the line where a mistake is
WRONG_HERE = "It gives the wrong result on this input"  # and what follows speaks of the card
MENDED = "with that mended: "  # begins an explanation that takes the earlier slips to be put right
WORKING_COLUMN = 48
TEXT_ONLY = "tex2jax_ignore mathjax_ignore"  # a learner's dollar signs are not mathematics


class Card:
    """Something that shows itself once, as HTML in Jupyter and as text elsewhere."""

    def html(self) -> str:
        """The card as a fragment of a page."""
        raise NotImplementedError

    def show(self) -> Self:
        """Display the card now."""
        shell = _notebook_shell()
        if shell:
            shell.display_pub.publish({"text/plain": str(self), "text/html": self.html()})
            vars(self)["_shown_in"] = shell.execution_count
        else:
            encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
            print(str(self).encode(encoding, "replace").decode(encoding))
        return self

    def _repr_html_(self) -> str:
        return self.html()

    def _ipython_display_(self) -> None:
        shell = _notebook_shell()
        if shell and vars(self).get("_shown_in") != shell.execution_count:
            self.show()


@dataclass(frozen=True)
class Result(Card):
    """The verdict on one answer."""

    exercise: str
    status: Status
    score: float
    max_score: float
    explanation: str = ""
    mistake: str | None = None
    details: Details = ()
    picture: str = ""  # SVG or HTML made by the checker from numbers alone
    advice: str = ""
    unmarked: bool = False  # a written answer, which only a person can mark
    examples_only: bool = False  # judged without the secret cases, so its score is no promise
    shows_case: bool = False  # its explanation, details or picture reveal one of the cases
    further: Details = ()  # the name and explanation of each mistake after the first
    taught: tuple[int, str] | None = None  # the chapter and section that go over `mistake`
    working: Details = ()  # the learner's own lines, each with the values that it produced
    # What the judge would like to know of the answer's code. It is never shown or stored.
    inquiry: "Inquiry | None" = field(default=None, compare=False)

    @property
    def mistakes(self) -> list[str]:
        """The name of every mistake that was diagnosed, with `mistake` first."""
        return [self.mistake, *(name for name, _ in self.further)] if self.mistake else []

    @property
    def message(self) -> str:
        """The explanation and its evidence, as text."""
        width = max((len(label) for label, _ in self.details), default=0) + 1
        rows = [f"  {label + ':':{width}} {text}" for label, text in self.details]
        if self.working:
            width = min(max(len(line) for line, _ in self.working), WORKING_COLUMN)
            rows += [f"  {WORKING}:", *(f"    {a:{width}}  → {b}" for a, b in self.working)]
        return "\n".join([*self._explanations, *rows])

    @property
    def headline(self) -> str:
        """The verdict in a few words."""
        if self.unmarked:
            return "✎ Written"
        if self.examples_only and self.status == Status.CORRECT:
            return "✓ Examples pass"
        sign, word, _ = LOOKS[self.status]
        names = ", ".join(map(headline, self.mistakes))
        return f"{sign} {word}: {names}" if names else f"{sign} {word}"

    @property
    def _explanations(self) -> list[str]:
        later = [why for _, why in self.further if why]
        also = (f"Also, {why}" if why.startswith(MENDED) else f"Also: {why}" for why in later)
        return [self.explanation, *also]

    @property
    def points(self) -> str:
        """The score in words, or nothing where no points are at stake."""
        if self.unmarked or self.examples_only or not self.max_score:
            return ""
        unit = "point" if self.max_score == 1 else "points"
        return f"{self.score:g} of {self.max_score:g} {unit}"

    def __str__(self) -> str:
        subject = ", ".join(filter(None, [self.exercise, self.points]))
        return "\n".join(filter(None, [f"{self.headline} ({subject})", self.message, self.advice]))

    def __repr__(self) -> str:
        return f"<Result {self.exercise}: {self.status}, {self.score:g} of {self.max_score:g}>"

    def html(self) -> str:
        """The card as a fragment of a page."""
        rows = "".join(
            f'<div style="display:flex"><span style="flex:0 0 7.5em;opacity:.75">{escape(label)}'
            f'</span><code style="white-space:pre-wrap;word-break:break-word;background:none">'
            f"{escape(text)}</code></div>"
            for label, text in self.details
        )
        advice = f'<div style="opacity:.75">{inline(self.advice)}</div>' if self.advice else ""
        parts = [*map(inline, self._explanations), rows, self._working_html(), self.picture, advice]
        aside = " · ".join(filter(None, [self.exercise, self.points]))
        colour = NOTE_COLOUR if self.unmarked else LOOKS[self.status][2]
        return _card(colour, self.headline, aside, parts)

    def _working_html(self) -> str:
        cell = '<code style="flex:1 1 18em;white-space:pre-wrap;background:none{}">{}</code>'
        rows = "".join(
            '<div style="display:flex;flex-wrap:wrap;gap:0 1em;overflow-wrap:anywhere;'
            f'border-top:1px solid #8884">{cell.format("", escape(line))}'
            f"{cell.format(';opacity:.75', escape(values))}</div>"
            for line, values in self.working
        )
        summary = f'<summary style="cursor:pointer;display:list-item">{WORKING}</summary>'
        return f"<details>{summary}{rows}</details>" if rows else ""


@dataclass(frozen=True)
class Note(Card):
    """A hint, a solution or a question."""

    title: str
    text: str
    code: str = ""

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.title, self.code, self.text]))

    def __repr__(self) -> str:
        return f"<Note: {self.title}>"

    def html(self) -> str:
        """The card as a fragment of a page."""
        return _card(NOTE_COLOUR, self.title, "", self.parts())

    def parts(self) -> list[str]:
        """What the card holds, from the top. A clipped line could pass for another answer."""
        style = "margin:0;padding:.5em;white-space:pre-wrap;overflow-wrap:anywhere"
        code = f'<pre style="{style}">{escape(self.code)}</pre>' if self.code else ""
        return [code, inline(self.text)]


def inline(text: str) -> str:
    """Text as HTML, with `backticks` set as code and nothing else interpreted."""
    pieces = escape(text).replace("\n", "<br>").split("`")
    return "".join(f"<code>{part}</code>" if n % 2 else part for n, part in enumerate(pieces))


def _card(colour: str, title: str, aside: str, parts: list[str]) -> str:
    body = "".join(f'<div style="margin-top:.4em">{part}</div>' for part in parts if part)
    return (
        f'<div class="simbook-card {TEXT_ONLY}" style="border-left:4px solid {colour};'
        f'background-color:{colour}14;padding:.6em .9em;max-width:52em;line-height:1.45">'
        f'<strong>{escape(title)}</strong> <span style="opacity:.75;margin-left:.8em">'
        f"{escape(aside)}</span>{body}</div>"
    )


def _notebook_shell() -> Any:
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    return shell if hasattr(shell, "kernel") else None
