"""Write a ranking pipeline. It is judged by its nDCG@10 on SciFact's test claims."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from autograder.judge.compare import Numbers, as_numbers, in_words
from autograder.judge.kinds.function import CHANGED_INPUT, Function
from autograder.judge.observe import Arguments, Outcome
from autograder.judge.result import Details, Result, Status
from autograder.judge.symptoms import symptom
from simbook.retrieval import ranked
from simbook.scifact import scifact_file
from simbook.scifact_candidates import SYSTEMS, candidates

TRIAL_CLAIMS = 3
ONE_SIZE_ONLY = (
    "It gives scores for all the test claims, and not for a few. The number of rows varies, so "
    "whatever depends on it must come from the arrays' shape."
)
ALIKE = 0.95  # of the claims: those on which a mistake must give the answer's own top ten


@dataclass(frozen=True, kw_only=True, eq=False)
class Pipeline(Function):
    """The answer turns three systems' scores into one. `bands` is (nDCG@10, share), best first.

    A mistake is recognised by the rankings that its `wrong` gives or, if it has one, by
    `looks_like(scores, given, measure)`, where `given` is the three systems' scores and `measure`
    gives the nDCG@10 of any such scores.
    """

    bands: tuple[tuple[float, float], ...]

    patience: ClassVar[int] = 6  # its statement invites a search over the train claims

    def outside_data(self) -> dict[str, Path]:
        """The train labels, to tune on; never the test labels."""
        scifact_file("qrels/test.tsv")
        return {"scifact/qrels/train.tsv": scifact_file("qrels/train.tsv")}

    def inputs(self, seed: int) -> list[Arguments]:
        """A few claims, then all. Both are shuffled, and neither needs the labels."""
        rows, columns = _shuffle(seed)
        scores = [system[rows, columns] for system in candidates("test").scores]
        return [tuple(system[:TRIAL_CLAIMS] for system in scores), tuple(scores)]

    def judge(self, outcomes: Sequence[Outcome], seed: int) -> Result:
        """Any scores of the right shape earn the share of the highest band that they reach."""
        inputs = self.inputs(seed)
        if len(outcomes) != len(inputs):
            return self._not_a_function(outcomes[0].value)
        few, every = (self._malformed(x, case[0]) for x, case in zip(outcomes, inputs, strict=True))
        if few and not every:
            return replace(few, mistake="fixed_number_of_rows", explanation=ONE_SIZE_ONLY)
        if malformed := few or every:
            return malformed
        scores = np.asarray(as_numbers(outcomes[-1].value))
        reached, target = _measure(scores, seed), self.bands[0][0]
        test = candidates("test")
        alone = zip(SYSTEMS, test.scores, strict=True)
        details: Details = (
            ("Your nDCG@10", f"{np.floor(reached * 1e4) / 1e4:.4f}"),  # never up to a band
            ("Each alone", ", ".join(f"{name} {test.ndcg(x).mean():.4f}" for name, x in alone)),
        )
        share = next((share for level, share in self.bands if reached >= level), 0.0)
        if share == 1 and not outcomes[-1].changed_input:
            return self.correct(f"It reaches {target} on the test claims.", details=details)
        if share == 1:
            name: str | None = "changed_its_input"
            explanation, share = CHANGED_INPUT, self.bands[1][1]
        else:
            name, advice = self._recognised(scores, inputs[-1], seed)
            explanation = f"Full marks need an nDCG@10 of {target}. {advice}"
        status = Status.PARTIAL if share else Status.WRONG
        return self.verdict(status, explanation, name, share=share, details=details)

    def _malformed(self, outcome: Outcome, like: Numbers) -> Result | None:
        failure, scores = outcome.failure, as_numbers(outcome.value)
        if failure and failure.kind == "NotImplementedError":
            return self._unwritten(failure.function)
        if scores is not None and scores.shape == like.shape and not np.isnan(scores).any():
            return None
        name, explanation = symptom([(outcome, Outcome(like))], self.tolerance)
        details = (
            ("Input", f"three arrays of shape {like.shape}"),
            ("Yours", f"raises {failure}" if failure else in_words(outcome.value)),
            ("Your line", failure.line if failure else ""),
        )
        status = Status.ERROR if failure else Status.WRONG
        result = self.verdict(status, explanation, name, details=tuple(d for d in details if d[1]))
        return replace(result, shows_case=True)

    def _recognised(self, scores: Numbers, given: Arguments, seed: int) -> tuple[str | None, str]:
        top = ranked(scores)[:, :10]
        for mistake in self.mistakes:
            if mistake.looks_like:
                made = mistake.looks_like(scores, given, lambda other: _measure(other, seed))
            else:
                made = (ranked(mistake.wrong(*given))[:, :10] == top).all(axis=1).mean() >= ALIKE
            if made:
                return mistake.name, mistake.explanation
        return None, (
            "See that all three systems have a say, on one scale. Try your changes on the train "
            "claims: each one that you try here tunes on the test."
        )


def _shuffle(seed: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """An index that reorders the claims, and each claim's candidates."""
    claims, each = candidates("test").columns.shape
    columns = np.tile(np.arange(each), (claims, 1))
    order = np.random.default_rng(seed).permutation(claims)
    # The candidates' order is the same for every seed, or an answer's own ties would follow it.
    return order[:, None], np.random.default_rng(0).permuted(columns, axis=1)[order]


def _measure(scores: Numbers, seed: int) -> float:
    """Undo the shuffle first, so that ties fall the same way under every seed."""
    restored = np.empty(scores.shape)
    restored[_shuffle(seed)] = scores
    return float(candidates("test").ndcg(restored).mean())
