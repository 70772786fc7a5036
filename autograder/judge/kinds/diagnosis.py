"""Say what is wrong with a function: from its outputs, and then from what its code shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

from autograder.judge import crashes
from autograder.judge.compare import same, show
from autograder.judge.forks import quantities
from autograder.judge.kinds.questions import Questions
from autograder.judge.kinds.repairs import Repairs, explanations
from autograder.judge.kinds.trial import MAIN, Account, Trial
from autograder.judge.observe import Outcome
from autograder.judge.reading.findings import TRACED_CASES, Findings, Inquiry, Line, Spot, Trust
from autograder.judge.reading.wording import KINDS
from autograder.judge.result import LOOK_AT, WRONG_HERE, Details
from autograder.judge.symptoms import Symptom, symptom

CHANGES_INPUT = (
    "The function changes an argument that it was given, so the caller's data is silently altered. "
    "`x[i] = ...`, `-=`, `/=` and `.sort()` all work in place: make a copy or a new value instead."
)
FOLLOW_THE_WORKING = (
    f"{WRONG_HERE}. Your working is below: find the first line whose value is not what you meant."
)
NEARLY_THERE = (
    f"{WRONG_HERE}, though a small change would put that right. Start at "
    "the line below, and follow your working from there."
)
REFUSALS = ("no_error_raised", "wrong_exception")
# Symptoms that say more than a suspicion about the code, or than a vague edit that mends it.
TELLING = {
    *REFUSALS, "wrong_signature", "returned_nothing", "rounded",
    "not_a_number", "same_for_every_input", "constant_factor", "constant_offset", "wrong_sign",
    "negated", "reversed", "transposed", "one_flat_list", "pairs_returned", *crashes.NAMED,
}  # fmt: skip


@dataclass
class Diagnosis:
    """`mistakes` maps each name to its explanation. If there are none, `otherwise` is said."""

    mistakes: dict[str, str]
    otherwise: str = ""
    details: Details = ()
    working: Details = ()


@dataclass(frozen=True, eq=False)
class WrongAnswer:
    """An answer's outcomes, and its `failing` cases by group. `examples` cases are hand-picked."""

    trial: Trial
    outcomes: Sequence[Outcome]
    failing: Mapping[str, list[int]]
    examples: int

    @cached_property
    def group(self) -> str:
        """The first group that fails."""
        return next(iter(self.failing))

    @cached_property
    def case(self) -> int:
        """The case to show: the first hand-picked one that fails, or else the smallest."""
        wrong = self.failing[self.group]
        return min((case for case in wrong if case < self.examples), default=wrong[0])

    def inquiry(self) -> Inquiry | None:
        """What to find out from the code, unless the outputs have settled an edge case's cause."""
        if self.group != MAIN and self._account.mistakes:
            return None
        return self._questions.inquiry()

    def diagnosis(self, findings: Findings | None = None) -> Diagnosis:
        """Every mistake that the evidence bears out."""
        findings = findings or Findings()
        repairs = Repairs(self._questions, findings)
        spots, account = self._cause(repairs)
        if sum(not spot.trust for spot in spots) > 1:  # a way round the slip, through sound lines
            spots = [spot for spot in spots if spot.trust]
        is_near = bool(spots)
        name, otherwise = self._symptom(self.group, self.case)
        if name in crashes.NAMED and not self._is_firm(spots):
            spots, account = (), Account()
        is_open = not account.mistakes
        if is_open:
            spots = spots or repairs.evident(with_guesses=name not in crashes.NAMED)
            account = Account(explanations(spots))
            if name in TELLING:
                account.mistakes = {name: otherwise} | account.mistakes
        elif name in TELLING and not account.slips and self._says_less(spots, name):
            account = Account({name: otherwise})
        if name in TELLING and name in account.mistakes:
            # An edit may only make up for what the symptom names, and at a line that is sound.
            spots = [x for x in spots if x.trust and not (name in REFUSALS and x.name != name)]
        if name and not account.mistakes:
            account.mistakes[name] = otherwise
        elif findings.working:
            otherwise = NEARLY_THERE if is_near else FOLLOW_THE_WORKING
        is_unnamed = not account.mistakes
        self._add_the_rest(account)
        if is_unnamed and account.mistakes:
            first, explanation = next(iter(account.mistakes.items()))
            account.mistakes[first] = f"{otherwise}\nApart from that: {explanation}"
        rows = _lines(spots, is_named=not is_unnamed)
        if is_open and (right := self._right_so_far(findings.working)):
            rows.append(("Right so far", f"On this input, {right}"))
        working = _working(findings.working) if is_open else ()
        return Diagnosis(account.mistakes, otherwise, tuple(rows), working)

    def _cause(self, repairs: Repairs) -> tuple[Sequence[Spot], Account]:
        """What accounts for all the failing cases of the first group, and where in the code."""
        mended = repairs.mended
        if self._account.mistakes and not any(KINDS[spot.name].overrules for spot in mended):
            return mended, Account(dict(self._account.mistakes), self._account.slips)
        spots, half = repairs.half_mended
        if not half.mistakes:
            return mended, Account(explanations(mended))
        # The record has better words for a slip than its edit has, but the edit has the line.
        return [*spots, *mended] if set(spots) < set(mended) else spots, half

    @cached_property
    def _questions(self) -> Questions:
        wrong, is_open = self.failing[self.group], not self._account.mistakes
        return Questions(self.trial, self.outcomes, self.group, wrong, self.case, is_open)

    @cached_property
    def _account(self) -> Account:
        """What the outputs alone show of the first failing group."""
        wrong = self.failing[self.group]
        if self.group == MAIN:
            seen = {case: self.outcomes[case] for case in self.trial.groups[MAIN]}
            return self.trial.explain_main(seen, wrong)
        account = Account()
        self.trial.explain_edge(account, self.group, self.outcomes, wrong)
        return account

    def _is_firm(self, spots: Sequence[Spot]) -> bool:
        """Whether an account says more than an exception does. A guess may only step round one."""
        is_safe = bool(spots) and all(spot.trust >= Trust.SAFE for spot in spots)
        return is_safe or bool(self._account.mistakes)

    def _says_less(self, spots: Sequence[Spot], symptom: str) -> bool:
        """Whether these edits alone name the mistake, and less well than its symptom does."""
        vague = all(KINDS[spot.name].is_vague for spot in spots) and symptom != "not_a_number"
        return not self._account.mistakes and (vague or symptom in REFUSALS)

    def _add_the_rest(self, account: Account) -> None:
        for label, cases in list(self.failing.items())[1:]:
            known = set(account.mistakes)
            explained = self.trial.explain_edge(account, label, self.outcomes, cases)
            if not explained and self.trial.expected[cases[0]].failure:
                name, why = self._symptom(label, cases[0])
                if name and (name == "no_error_raised" or self.group != MAIN):
                    account.mistakes.setdefault(name, why)
            # The input on the card is another, so the first of these says which it is about.
            for name in [name for name in account.mistakes if name not in known][:1]:
                account.mistakes[name] = f"It fails on {label}. {account.mistakes[name]}"
        if any(outcome.changed_input for outcome in self.outcomes):
            account.mistakes["changed_its_input"] = CHANGES_INPUT

    def _symptom(self, label: str, first: int) -> Symptom:
        cases = dict.fromkeys([first, *self.trial.groups[label]])
        pairs = [(self.outcomes[case], self.trial.expected[case]) for case in cases]
        return symptom(pairs, self.trial.tolerance)

    def _right_so_far(self, lines: Sequence[Line]) -> str:
        """The variables that hold a known quantity on every case that was followed."""
        if not (lines and self.trial.model):
            return ""
        cases = [
            self.trial.inputs[case] for case in [self.case, *self._questions.asked][:TRACED_CASES]
        ]
        each = [dict(quantities(self.trial.model, arguments)) for arguments in cases]
        found: dict[str, str] = {}
        lasts = {line.target: line for line in lines}.values()  # a later line may spoil a value
        for words in each[0]:
            wanted = [known.get(words) for known in each]
            if len(set(map(show, wanted))) == 1:  # any constant would match
                continue
            holders = dict.fromkeys(
                line.target
                for line in lasts
                if line.target
                and len(line.last) == len(wanted)
                and all(map(same, line.last, wanted, repeat(1e-6)))
            )
            # Small counts agree by chance, and then nothing says which variable was meant.
            if len(holders) == 1 or not all(isinstance(value, int) for value in wanted):
                for variable in holders:
                    found.setdefault(variable, f"`{variable}` is {words}")
        return "; ".join(found.values())


def _lines(spots: Sequence[Spot], *, is_named: bool) -> list[tuple[str, str]]:
    """A line whose slip has no name is set apart, or another's name would seem to be about it."""
    labels: dict[str, str] = {}
    for spot in sorted(spots, key=lambda spot: not spot.trust):
        label = "Also check" if is_named and not spot.trust else LOOK_AT
        if spot.line:
            labels.setdefault(f"line {spot.number}:  {spot.line}", label)
    return [(label, line) for line, label in labels.items()]


def _working(lines: Sequence[Line]) -> Details:
    """Each line once, beside what it produced."""
    rows: dict[str, list[str]] = {}
    for line in lines:
        values = [_short(show(value)) for value in line.values]
        if line.passes > len(values):
            values.insert(-1, f"… ({line.passes} times in all)")
        text = ", then ".join(values)
        rows.setdefault(line.text, []).append(f"{line.target} = {text}" if line.target else text)
    return tuple((text, "; ".join(produced)) for text, produced in rows.items())


def _short(text: str) -> str:
    return text if len(text) <= 120 else f"{text[:120]}..."
