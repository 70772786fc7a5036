"""Chapter 16: where the geometry comes from."""

from typing import Any

import numpy as np
import sympy as sp
from numpy.linalg import norm

from autograder.exercises import slips
from autograder.exercises.cases import LIKE_CROSSED_OUT, MANY_TIES, arrays, tenths
from autograder.judge import kinds
from autograder.judge.compare import Numbers
from autograder.judge.kinds import Fork, Rng, Step, explained, known, slip
from autograder.judge.kinds.symbolic import free
from solutions.ch16_training import T, contrastive_loss, g, raw_gradients, score_slopes


def _share(temperature: Any, positive: Any, *others: Any) -> Any:
    return 1 / sum(sp.exp((score - positive) / temperature) for score in (positive, *others))


def _three_scores(rng: Rng) -> tuple[Any, ...]:
    scores = (sp.Rational(int(n), 10) for n in rng.choice(np.arange(4, 9), 3, replace=False))
    return sp.Rational(1, int(rng.choice([5, 10]))), *scores


LOSS_BY_HAND = kinds.Exact(
    points=1,
    tolerance=1e-3,
    numbers=kinds.OwnNumbers(
        book=tuple(sp.Rational(n, 5) for n in (1, 3, 4, 2)),
        draw=_three_scores,
        question="A query has cosine {1} with its positive, and cosines {2} and {3} with two "
        "negatives. The temperature is {0}. Find the contrastive loss, −ln of the positive's "
        "softmax share. Give it exactly, with `sp.log` and `sp.exp`, or as a decimal to three "
        "places.",
        solve=lambda *numbers: -sp.log(_share(*numbers)),
        apart=(
            "temperature_ignored",
            "multiplied_by_temperature",
            "share_not_loss",
            "positive_not_in_the_total",
            "lost_the_minus_sign",
            "wrong_logarithm",
        ),
    ),
    hints=(
        "Divide each cosine by the temperature, and raise e to each result.",
        "The positive's share is its own term over the sum of all three. Take −ln of that.",
    ),
    why="Only the gaps from the positive's score matter, each measured in temperatures.",
    model=lambda temperature, *scores: _loss(*arrays([scores], temperature)),
    called={"no_logarithm": "share_not_loss"}
    | dict.fromkeys(["softmax_down_the_columns", "extra_negatives_dropped"]),
)

_FLAT = "NumPy lines a flat array up with the columns. Make it a column, with `keepdims=True`."
_SHIFT = Fork(
    np.asarray,
    slip("lined_up_with_columns", lambda scores: scores - scores.max(axis=1)),
    f"Your maxima do not meet their own rows. {_FLAT}",
    code_only=True,
)
_IN_THE_TOTAL = Fork(
    np.asarray,
    slip("positive_not_in_the_total", lambda x: np.where(np.eye(*x.shape), -np.inf, x)),
    "Your total holds only the negatives. The positive's own term belongs in it too.",
)
_LOG_TOTAL = Fork(
    lambda x: np.logaddexp.reduce(x, axis=1)[:, None],
    slip("softmax_of_the_whole_matrix", lambda x: np.logaddexp.reduce(x, axis=None)),
    "You share one total over the whole matrix. Each query sits its own test: sum with `axis=1`.",
    slip("softmax_down_the_columns", lambda x: np.logaddexp.reduce(x, axis=0)),
    "Your totals run down the columns. A query is a row, so sum with `axis=1`.",
    slip("extra_negatives_dropped", lambda x: np.logaddexp.reduce(x[:, : len(x)], axis=1)[:, None]),
    "You use only as many columns as there are rows. The further columns are negatives too.",
)
_POSITIVES = Fork(
    lambda scores: np.arange(len(scores)),
    slip("first_column_as_positive", lambda scores: np.zeros(len(scores), dtype=int)),
    "Column 0 serves as every row's positive. The positive of row i is column i.",
    slip("best_score_as_positive", lambda scores: scores.argmax(axis=1)),
    "Each row's highest score serves as its positive. The positive of row i is column i.",
    code_only=True,
)
_BASE = "Your logarithm has the wrong base. Use the natural one, ln, which is `np.log`."
_LOST_MINUS = "The sign is reversed. A share's logarithm is negative, and the loss is positive."
_PENALTY = Fork(
    np.negative,
    slip("lost_the_minus_sign", np.asarray),
    _LOST_MINUS,
    slip("no_logarithm", np.exp, lambda logs: -np.exp(logs), lambda logs: 1 - np.exp(logs)),
    "A share stands where its logarithm belongs. The loss is −ln of the positive's share.",
    slip("wrong_logarithm", lambda logs: -logs / np.log(10), lambda logs: -logs / np.log(2)),
    _BASE,
)
_OTHER_BASE = slip("wrong_logarithm", lambda ln: ln / np.log(10), lambda ln: ln / np.log(2))
_LN_Z = Fork(np.asarray, _OTHER_BASE, _BASE, code_only=True)
_ROW_COUNT = "The mean is over the rows: divide by their number, not by that of columns or entries."
_OVER_ROWS = Fork(
    lambda losses, _: losses.mean(),
    slip("summed_not_averaged", lambda losses, _: losses.sum()),
    "The rows' losses end up summed, and the loss is their mean. If you already divide, check "
    "the shapes: a column minus a flat array is a whole square.",
    slip("one_loss_a_row", lambda losses, _: losses),
    "One number comes back for each row. The loss is their mean.",
    slip("one_row_only", lambda losses, _: losses[0], lambda losses, _: losses[-1]),
    "Only one row counts. Work out every row's loss, and take their mean.",
    slip("logarithm_of_the_mean", lambda losses, _: -np.log(np.exp(-losses).mean())),
    "You average the shares and then take one logarithm. Take each row's first.",
    slip("divided_by_the_wrong_count", lambda x, n: x.sum() / n, lambda x, n: x.mean() / n),
    _ROW_COUNT,
    code_only=True,
)
_AS_A_SHARE = Fork(
    lambda scaled, scores, total: scaled - total,
    slip("shifted_in_one_place", lambda x, _, total: x - total + x.max(axis=1, keepdims=True)),
    "The row's maximum comes off inside Z only. It cancels only if it comes off the score too.",
    slip(
        "temperature_in_one_place",
        lambda _, scores, total: scores - total,
        lambda x, s, total: s - s.max(axis=1)[:, None] + x.max(axis=1)[:, None] - total,
    ),
    "The temperature divides the scores inside Z, and not the score that is set against Z.",
    code_only=True,
)


def _log_shares(scores: Numbers, temperature: float) -> Any:
    scaled = slips.TEMPER(_SHIFT(scores), temperature)
    return _AS_A_SHARE(scaled, scores, _LOG_TOTAL(_IN_THE_TOTAL(scaled)))


def _loss(scores: Numbers, temperature: Any) -> Any:
    every = _log_shares(scores, temperature)
    logs, ln_z = every[np.arange(len(scores)), _POSITIVES(scores)], -every.max(axis=1)
    known("the positives' shares", np.exp(logs))
    return _OVER_ROWS(known("each row's loss", _PENALTY(logs) - ln_z + _LN_Z(ln_z)), len(every.T))


def _batch_of_scores(rng: Rng) -> tuple[Numbers, float]:
    rows = int(rng.integers(2, 5))
    scores = rng.integers(-5, 10, (rows, rows + int(rng.integers(3)))) / 10
    return scores, int(rng.integers(2, 10)) / 10


def _not_finite(case: Any, actual: Any, _: Any) -> bool:
    if slips.raised(actual, "ValueError"):  # `math.log(0)`, and not a clash of shapes
        return bool(case[1] < 0.01 and actual.message.startswith(("math domain", "expected a ")))
    return case[1] < 0.01 and (slips.raised(actual, "OverflowError") or slips.undefined(actual))


_OUT_OF_RANGE = (
    "At a temperature such as 0.001, a number on the way is too large or too small for a float. "
    "Each exponent must be (s − m)/T, where m is the highest score in its own row."
)
_BATCHES = (
    (np.array([[0.8, 0.6], [0.1, 0.5]]), 0.2),
    (np.array([[0.6, 0.8, 0.4]]), 0.2),
    (np.array([[0.9, 0.2, 0.7], [0.6, 0.3, -0.1]]), 0.5),
    (np.array([[0.7, 0.1, 0.3], [0.4, 0.2, 0.5], [0.0, 0.6, 0.9]]), 0.1),
    (np.array([[0.5, 0.5, -1.0, 1.0], [-0.2, -0.6, -0.2, -0.9]]), 2.0),
)
_FAR_BEHIND = np.array([[-0.9, 0.9], [0.1, 0.2]])  # the only case in which a share rounds to 0
_COLD = {
    "a very low temperature": (
        (np.array([[0.9, 0.899], [0.8, 0.802]]), 0.001),
        (_FAR_BEHIND, 0.001),
        # Each row needs its own shift. A float holds e⁻⁷²⁰, but not e⁷²⁰.
        (np.array([[0.9, 0.8, -0.9], [-0.18, -0.9, -0.9]]), 0.001),
        (np.array([[-0.9, -0.8]]), 0.001),
        (np.array([[-0.02, 0.04, -0.02]]), 0.02),  # a NaN here too has some other cause
    )
}

CONTRASTIVE_LOSS = kinds.Function(
    points=3,
    examples=_BATCHES,
    random=_batch_of_scores,
    edges=_COLD,
    tolerance=1e-4,
    model=_loss,
    done_by=("simbook.training.loss",),
    hints=(
        "Divide by the temperature first. `scaled.diagonal()` then holds the positives' terms.",
        "A row's loss is the logarithm of its sum of exponentials, minus its diagonal entry.",
        "Subtract each row's maximum from that row first. It changes no loss, and leaves every "
        "sum between 1 and the number of columns.",
    ),
    why="This one number is all that the model is told. Whatever it cannot see, such as length or "
    "the level of the scores, training does not ask for.",
    mistakes=explained(
        slip(
            "share_rounds_to_zero",
            lambda s, t: -np.log(np.exp(_log_shares(s, t)).diagonal()).mean(),
            looks_like=lambda case, *both: case[0] is _FAR_BEHIND and _not_finite(case, *both),
        ),
        "A positive that is far behind has a share so small that it rounds to 0, which has no "
        "logarithm. Work out ln Z − s/T without ever forming the share.",
        slip(
            "exponential_overflows",
            lambda s, t: np.mean(np.log(np.exp(s / t).sum(axis=1)) - s.diagonal() / t),
            looks_like=_not_finite,
        ),
        f"{_OUT_OF_RANGE} Then ln Z − (s − m)/T gives the loss, with no ratio to work out.",
        slip(
            "share_clipped",
            lambda s, t: -np.log(np.exp(_log_shares(s, t)).diagonal() + 1e-12).mean(),
            looks_like=lambda case, actual, loss: case[1] < 0.01 and 3 < actual < 0.99 * loss,
        ),
        "Your loss is capped just where the model is most wrong. A small number added to the share "
        "does that, as does any clipping. Worked out as ln Z − s/T, the loss needs neither.",
    ),
)

_CLOSE, _TEMPERATURE = 1e-9, 0.1


def _leads(scores: Numbers) -> Numbers:
    """How far each row's positive is ahead of its negative."""
    return np.array(scores.diagonal() - scores[:, ::-1].diagonal())


def _losses(pair: Numbers) -> Numbers:
    return np.array([contrastive_loss(scores, _TEMPERATURE) for scores in pair])


LOSS_PREFERS_A_MISS = kinds.Construct(
    points=2,
    shape=(2, 2, 2),
    expects="a list of two matrices, A and B, each with two rows of two cosines",
    measure=lambda pair: {
        "the positives' leads in A": _leads(pair[0]).round(4),
        "and in B": _leads(pair[1]).round(4),
        "the losses of A and B": _losses(pair).round(4),
    },
    hints=(
        "What does a row cost when its positive wins by a hair? When it loses by a hair?",
        "A ranking counts only who won. The loss also counts by how much, in both rows.",
    ),
    why="The loss rewards margins, and a ranking does not. So watch a ranking metric on held-out "
    "queries while you train, and not the loss alone.",
    mistakes=explained(
        slips.not_cosines([[[0.51, 0.5], [0.5, 0.51]], [[0.5, 0.51], [0, 9]]]),
        slip(
            "first_has_a_miss",
            [[[0.5, 0.5], [0.5, 0.5]], [[0.5, 0.51], [0, 1]]],
            looks_like=lambda pair: _leads(pair[0]).min() <= 0,
        ),
        "In A, each diagonal entry must be strictly the highest in its row.",
        slip(
            "second_has_no_miss",
            [[[0.51, 0.5], [0.5, 0.51]], [[1, 0], [0, 1]]],
            looks_like=lambda pair: _leads(pair[1]).min() >= 0,
        ),
        "In B, some diagonal entry must be strictly below the other entry in its row.",
        slip(
            "loss_not_lower",
            [[[1, 0], [0, 1]], [[0.5, 0.6], [0, 1]]],
            looks_like=lambda pair: _losses(pair)[1] >= _losses(pair)[0] - _CLOSE,
        ),
        "The rankings are as asked, but B's loss is not the lower. Narrow A's wins and B's miss, "
        "and widen B's win.",
    ),
)

_P = 1 / (1 + sp.exp(-g / T))

TWO_PASSAGE_STEPS = kinds.Derivation(
    points=3,
    where=free("", positive="g T"),
    steps=(
        Step("give the positive's share", "g T"),
        Step("give the loss", "g T"),
        Step("give the slope of the loss in g", "g T"),
    ),
    hints=(
        "Only the gap matters, so let the positive score g and the negative 0. Remember e⁰ = 1.",
        "−ln(1/x) is ln x.",
        "Raising g is raising the positive's score, and you know the slope in that.",
    ),
    why="At a gap of 0 the slope is −1/(2T). A few temperatures later it has all but vanished, and "
    "the model stops widening the gap.",
    mistakes=explained(
        slip("share_of_the_negative", {1: 1 - _P}),
        "That is the negative's share. The positive is ahead, so it gets more than half.",
        slip("multiplied_by_temperature", {1: 1 / (1 + sp.exp(-g * T))}),
        "The temperature divides the gap.",
        slip("temperature_ignored", {1: 1 / (1 + sp.exp(-g))}),
        "Divide the gap by T.",
        slip("positive_not_in_the_total", {1: sp.exp(g / T)}),
        "That is the positive's term over the negative's. A share is over the sum of both.",
        slip("lost_the_minus_sign", {2: sp.log(_P)}),
        _LOST_MINUS,
        slip("inner_slope_missed", {3: _P - 1}),
        "g acts through g/T, whose slope is 1/T. The chain rule multiplies by that too.",
        slip("slope_uphill", {3: (1 - _P) / T}),
        "A wider gap lowers the loss, so the slope is negative.",
        slip("gap_moved_twice", {3: 2 * (_P - 1) / T}),
        "That is twice the slope. If you move both scores, the gap moves twice: hold one still.",
        slip("slope_of_the_share", {3: _P * (1 - _P) / T}),
        "That is the slope of the share. The loss is −ln of the share.",
    ),
)

_PULL = Fork(
    np.subtract,
    slip("positive_not_pulled", lambda shares, positives: shares),
    "The positive is treated as one more negative. Its slope needs p − 1, where theirs have p.",
    slip("one_taken_from_negatives", lambda p, _: p - 1, lambda p, ones: p - ones.any(axis=0)),
    "You take 1 from negatives' shares too. Take it from each row's positive alone.",
    slip("slope_uphill", lambda shares, positives: positives - shares),
    "Your signs are reversed. Raising a negative's score raises the loss: its slope is positive.",
    slip("positive_pushed_away", lambda shares, positives: abs(shares - positives)),
    "Your positive has 1 − p. Raising its score lowers the loss, so it needs p − 1.",
    slip("square_batch_assumed", lambda shares, positives: shares - np.eye(len(shares))),
    "Your matrix of positives is square, and the scores may not be. `np.eye(rows, columns)` fits.",
)
_INNER_SLOPE = Fork(
    lambda slopes, t, _: slopes / t,
    slip("inner_slope_missed", lambda slopes, *_: slopes),
    "A score acts through s/T, so its slope must be divided by the temperature as well.",
    slip("slopes_times_temperature", lambda slopes, t, _: slopes * t),
    "The temperature multiplies your slopes. A score acts through s/T, so it must divide them.",
    slip("only_one_term_divided", lambda x, t, p: x - p + p / t, lambda x, t, p: (x - p) / t + p),
    "Only one part of p − 1 is divided by T. The positive needs (p − 1)/T, and a negative p/T.",
    slip("only_one_term_divided", lambda x, t, p: np.where(x == p, p / t, (x - p) / t + p)),
    "The positive's share is not divided by T, as in `p - 1 / T`. It needs (p − 1)/T.",
)
_MEAN_SLOPE = Fork(
    lambda slopes: slopes / len(slopes),
    slip("summed_not_averaged", np.asarray),
    "Your slopes are those of a sum. The loss is a mean, so the number of rows must divide each.",
    slip("divided_by_the_wrong_count", lambda x: x / x.shape[1], lambda x: x / x.size),
    _ROW_COUNT,
    slip("rows_merged", lambda slopes: slopes.mean(axis=0)),
    "You average the rows into one. Each score keeps its own slope, divided by the number of rows.",
)


def _weights(scores: Numbers, temperature: float) -> Any:
    return np.exp((scores - scores.max(axis=1, keepdims=True)) / temperature)


_RAW_SHARES = "Your shares are the softmax of the scores s themselves. They must be that of s/T."
_SOFTMAX = Fork(
    lambda scores, t: np.exp(_log_shares(scores, t)),
    slip("no_softmax", lambda scores, t: scores, lambda s, t: s / s.sum(axis=1, keepdims=True)),
    "Your shares are in proportion to the scores. A softmax's are in proportion to exp(s/T).",
    slip("not_divided_by_the_total", _weights),
    "Your shares are the bare exponentials. Each must end up divided by its row's total.",
    slip("lined_up_with_columns", lambda s, t: _weights(s, t) / _weights(s, t).sum(axis=1)),
    f"Your totals do not meet their own rows. {_FLAT}",
)


def _slopes(scores: Numbers, temperature: float) -> Any:
    shares = known("the softmax shares", _SOFTMAX(scores, temperature))
    positives = np.eye(scores.shape[1])[_POSITIVES(scores)]
    return _MEAN_SLOPE(_INNER_SLOPE(_PULL(shares, positives), temperature, shares))


SCORE_SLOPES = kinds.Function(
    points=3,
    examples=_BATCHES,
    random=_batch_of_scores,
    edges=_COLD,
    tolerance=1e-3,
    model=_slopes,
    called={"temperature_ignored": ("softmax_of_the_raw_scores", _RAW_SHARES)},
    hints=(
        "Take the softmax of each row. With `keepdims=True`, a row's maximum and its sum stay "
        "columns, and line up with their rows.",
        "`np.eye(rows, columns)` has a 1 at each positive. Subtract it.",
        "Two things divide the result: the temperature, and the number of rows in the mean.",
    ),
    why="Each row of slopes adds up to 0: the pull equals the pushes. That is why raising every "
    "score alike gains the model nothing.",
    mistakes=explained(
        slip(
            "exponential_overflows",
            lambda s, t: ((w := np.exp(s / t)) / w.sum(1)[:, None] - np.eye(*s.shape)) / t / len(s),
            looks_like=_not_finite,
        ),
        _OUT_OF_RANGE,
    ),
)

_ALONG = Fork(
    lambda products: products.sum(axis=1, keepdims=True),
    slip("averaged_the_products", lambda products: products.mean(axis=1, keepdims=True)),
    "The products are averaged. A dot product is their plain sum.",
    slip("one_shadow_for_all_rows", np.sum),
    "The rows' dot products are added into one. Each row needs its own: `axis=1, keepdims=True`.",
    slip("wrong_axis", lambda products: products.sum(axis=0, keepdims=True)),
    "You sum down the columns. A vector is a row, so its dot product runs along axis 1.",
    slip("lined_up_with_columns", lambda products: products.sum(axis=1)),
    f"Your dot products do not meet their own rows. {_FLAT}",
    slip("products_not_summed", np.asarray),
    "The products are left one by one, as `*` leaves them. A dot product adds each row's up.",
)
_SQUARED = "A row's length counts squared, as when its root is missing or it divides twice."
_SHADOW = Fork(
    lambda u, v: (u, u),
    slip("shadow_on_the_raw_vector", lambda u, v: (v, v)),
    "Your shadow grows with the row's length. It is (g·u) u, with the unit vector in both places.",
    slip("shadow_too_long", lambda u, v: (v, u)),
    "Beside g, the shadow is too large by a factor of the row's length. That happens if v stands "
    "in for one u of (g·u) u, or if the length divides g and not the shadow.",
    slip("length_squared", lambda u, v: [u / norm(v, axis=1, keepdims=True)] * 2),
    _SQUARED,
)
_TAKEN_AWAY = Fork(1, slip("shadow_added", -1), "You add the shadow. Take it away.")
_LENGTHS = Fork(
    lambda lengths, vectors: lengths,
    slip("norm_of_the_whole_matrix", lambda lengths, vectors: norm(lengths)),
    "One length, the whole matrix's, serves for all the rows. Each row needs its own.",
    slip("lined_up_with_columns", lambda lengths, vectors: lengths.ravel()),
    f"Your lengths do not meet their own rows. {_FLAT}",
    slip("length_squared", lambda lengths, vectors: lengths**2),
    _SQUARED,
    slip("dimension_for_length", lambda _, vectors: len(vectors.T), lambda _, rows: len(rows)),
    "A count, such as `len` gives, stands in for ‖v‖. That is the length of the arrow.",
)
_FOR_UNITS = Fork(lambda lengths, divisor: lengths, harmless=[lambda lengths, divisor: divisor])
_BY_LENGTH = Fork(
    lambda g, shadows, lengths: (g - shadows) / lengths,
    slip("length_not_divided_out", lambda g, shadows, lengths: g - shadows),
    "The raw row's length does not end up dividing g − (g·u) u, and it must. A row that has been "
    "normalised will not do: its length is 1.",
    slip("missing_brackets", lambda g, shadows, lengths: g - shadows / lengths),
    "Only the shadow is divided by the length. The whole difference must be, as one bracket.",
    slip("multiplied_by_the_length", lambda g, shadows, lengths: (g - shadows) * lengths),
    "You multiply by the row's length. Divide by it.",
)


def _raw(gradients: Numbers, vectors: Numbers) -> Any:
    lengths = norm(vectors, axis=1, keepdims=True)
    divisor = _LENGTHS(lengths, vectors)
    first, second = _SHADOW(vectors / _FOR_UNITS(lengths, divisor), vectors)
    shadows = known("the shadows", _ALONG(gradients * first) * second)
    return _BY_LENGTH(gradients, _TAKEN_AWAY() * shadows, divisor)


RAW_GRADIENTS = kinds.Function(
    points=2,
    examples=(
        arrays([[1, 2]], [[2, 0]]),
        arrays([[1, 2], [5, 0]], [[2, 0], [3, 4]]),
        arrays([[1, 0, -1], [2, 2, 1]], [[1, 2, 2], [0, -4, 3]]),
        arrays([[1, 2], [0, 3], [0, 0], [2, 1]], [[0.5, 0], [2, 0], [1, 1], [0, -1]]),
    ),
    random=lambda rng: tuple(tenths(rng, 2, int(rng.integers(2, 5)), int(rng.integers(2, 5)))),
    model=_raw,
    hints=(
        "One row of length 1 hides two things. What is different with two rows?",
        "Compare the last line with the formula. Which part does nothing when the length is 1?",
    ),
    why="Each result is at a right angle to its row, and smaller for a longer row. A cosine can "
    "only be changed by turning, and long arrows are slow to turn.",
)

# Each takes a right pair and a wrong one, and gives the wrong for both sides or for just one.
_EITHER_SIDE = (lambda r, w: w, lambda r, w: (w[0], r[1]), lambda r, w: (r[0], w[1]))
_PASSAGES = Fork(
    lambda passages, rows: passages,
    slip("extra_negatives_dropped", lambda passages, rows: passages[:rows]),
    "Only as many passages count as there are queries. The further ones are negatives too.",
)
_SCORED = Fork(
    lambda units, raw: units[0] @ units[1].T,
    slip("scores_not_cosines", lambda units, raw: raw[0] @ raw[1].T),
    "The slopes are taken at the raw vectors' dot products. They belong at the unit vectors'.",
)
_OTHER_SIDE = Fork(
    lambda units, raw: units,
    slip("raw_vectors_in_step_three", *_EITHER_SIDE),
    "In step 3, raw vectors multiply the slopes on one side or both. It needs the unit ones.",
)
_TRANSPOSED = Fork(
    np.transpose,
    slip("slopes_not_transposed", np.asarray),
    "A passage's slopes are a column of G, so the passages need `G.T`.",
)
_BELONGS_TO = Fork(
    lambda raw, units: raw,
    slip("length_not_divided_out", *_EITHER_SIDE),
    "In step 4, A or B is not divided by its rows' lengths. That happens when `raw_gradients` gets "
    "unit vectors, or raw ones that were since normalised in place. It needs them raw.",
)
_UNNORMALISE = Fork(
    raw_gradients,
    slip("step_four_skipped", lambda gradients, raw: gradients),
    "Your result has nothing of step 4. A and B must be what `raw_gradients` gives back.",
    slip("arguments_swapped", lambda gradients, raw: raw_gradients(raw, gradients)),
    "`raw_gradients` takes the gradients first, and the vectors second.",
)
_INPUTS = Fork(
    lambda given, embedded: given,
    slip("embeddings_for_inputs", lambda given, embedded: embedded),
    "In step 5 you multiply by the embeddings. A weight acts through the inputs, X and Y.",
)
_SUMMED = Fork(
    lambda rows: None,
    slip("extra_passages_not_added", int),
    "Your last sum has one passage for each query. The extra passages have gradients too.",
)
_BOTH_SIDES = Fork(
    np.add,
    slip("one_side_only", lambda a, b: a, lambda a, b: b),
    "Your result holds one side's part only. The weights embed queries and passages, so both add.",
    slip("slope_uphill", lambda a, b: -a - b),
    "Your signs are reversed. Return the gradient itself: the training loop subtracts it.",
    slip("sides_subtracted", np.subtract),
    "The passages' part has the wrong sign. G already holds the signs, so the two parts add.",
    slip("sides_averaged", lambda a, b: (a + b) / 2),
    "The sum of the two sides is halved. Their effects on the loss add, with no averaging.",
)
_FINISHED = Fork(
    lambda gradient, rows: gradient,
    slip("transposed", lambda gradient, rows: gradient.T),
    "Rows and columns have changed places, as in `A.T @ X`. A slope belongs where its weight is.",
    slip("averaged_twice", np.divide),
    "You divide by the number of queries a second time. `score_slopes` has already done that.",
)


def _whole_gradient(queries: Numbers, passages: Numbers, weights: Numbers, t: float) -> Any:
    passages = _PASSAGES(passages, len(queries))
    raw = queries @ weights, passages @ weights
    units = [rows / slips.ROW_LENGTHS(rows)[:, None] for rows in raw]
    slopes = known("the slopes G", score_slopes(known("the cosines", _SCORED(units, raw)), t))
    (other_q, other_d), (q, d) = _OTHER_SIDE(units, raw), _BELONGS_TO(raw, units)
    by_query = known("A", _UNNORMALISE(slopes @ other_d, q))
    by_passage = known("B", _UNNORMALISE(_TRANSPOSED(slopes) @ other_q, d))
    x, y = _INPUTS((queries, passages), raw)
    kept = slice(_SUMMED(len(queries)))
    return _FINISHED(_BOTH_SIDES(x.T @ by_query, y[kept].T @ by_passage[kept]), len(queries))


def _batch_and_weights(rng: Rng) -> tuple[Numbers, Numbers, Numbers, float]:
    while True:
        rows, inputs = int(rng.integers(2, 4)), int(rng.integers(2, 5))
        x, y = tenths(rng, rows, inputs), tenths(rng, rows + int(rng.integers(2)), inputs)
        weights = tenths(rng, inputs, int(rng.integers(2, 4)))
        # A short embedding has a huge gradient, which rounding would decide.
        if norm(np.vstack([x, y]) @ weights, axis=1).min() > 1:
            return x, y, weights, int(rng.integers(2, 10)) / 10


WEIGHT_GRADIENT = kinds.Function(
    points=4,
    needs=("score_slopes", "raw_gradients"),
    examples=(
        (*arrays([[1, 0], [0, 1]], [[1, 1], [2, -1]], [[2, 0], [1, 1]]), 0.5),
        (*arrays([[1, 0, 1]], [[0, 1, 0], [1, 1, 0]], [[1, 2], [2, -1], [0, 1]]), 0.2),
        (*arrays([[1, 0]], [[0, 1], [1, 1], [-1, 2]], [[0.3, 0.4], [-0.5, 0]]), 0.5),
    ),
    random=_batch_and_weights,
    tolerance=1e-4,
    model=_whole_gradient,
    done_by=("simbook.training.gradient", "simbook.training.train"),
    hints=(
        "Keep four matrices from step 1, under four names: the raw and the unit queries, and the "
        "raw and the unit passages. You need them all again.",
        "Let the shapes guide you. A has the shape of Q, B that of D, and the result that of W.",
        "To test one entry, add 1e-6 to that weight, and see how far the loss moves.",
    ),
    why="Going forwards and then back along the chain gives every slope for about the cost of two "
    "more passes. Nudging would take a pass for each weight.",
)

_NEGATIVE = Fork(
    lambda grades: grades == 0,
    slip("relevant_not_left_out", lambda grades: grades >= 0),
    "Relevant passages are among your negatives, and training would push them away.",
    slip("some_relevant_kept", lambda x: x != 1, lambda x: x < 2, lambda x: x < max(1, *x)),
    "Some relevant passages count as negatives. Any grade above 0 is relevant.",
    slip("kept_the_relevant", lambda grades: grades > 0),
    "You keep the relevant passages. A negative has a grade of 0.",
)
_LEAVE_OUT = Fork(
    lambda order, negative, scores, k: order[negative[order]],
    slip("cut_before_filtering", lambda order, negative, _, k: order[:k][negative[order[:k]]]),
    "Relevant passages use up some of your k places. Only negatives may count towards k.",
    slip("indices_of_the_filtered", lambda _, negative, scores, k: slips.ORDER(scores[negative])),
    "Your indices are places in the filtered array. Turn them back into places in `scores`.",
    slip("mask_not_reordered", lambda order, negative, *_: order[negative]),
    "The grades are read in their old order. They must follow the ranking, like `grades[order]`.",
    slip("relevant_only_demoted", lambda _, keep, x, k: slips.ORDER(np.where(keep, x, -np.inf))),
    "Relevant passages fill the places that are left when the negatives run out. Leave them out.",
    slip("relevant_only_demoted", lambda _, keep, x, k: slips.ORDER(np.where(keep, x, 0))),
    "A relevant passage ranks as if it scored 0, which beats any negative score. Leave it out.",
    slip("tie_repeats_an_index", lambda at, keep, x, k: np.argmax(x[at[keep[at]], None] == x, 1)),
    "A tied score gives the same index each time, as when it is looked up by its value.",
    slip("ties_dropped", lambda _, keep, x, k: _one_of_each_score(np.flatnonzero(keep), x)),
    "Only one passage survives each tie, as when scores are a dict's keys. Keep them all.",
)


def _one_of_each_score(passages: Any, scores: Numbers) -> Any:
    return passages[np.unique(-scores[passages], return_index=True)[1]]


def _hardest(scores: Numbers, grades: Any, k: int) -> Any:
    order = known("the order from best to worst", slips.ORDER(scores))
    return slips.INDICES(slips.FIRST_K(_LEAVE_OUT(order, _NEGATIVE(grades), scores, k), k), scores)


def _graded(scores: list[float], grades: list[int], k: int) -> tuple[Numbers, Any, int]:
    return np.array(scores, dtype=float), np.array(grades), k


def _graded_search(rng: Rng) -> tuple[Numbers, Any, int]:
    grades = rng.permutation([0, 0, 0, *rng.integers(3, size=rng.integers(1, 6))])
    scores = rng.choice(np.arange(-40, 100), len(grades), replace=False) / 100
    return scores, grades, int(rng.integers(1, 4))


HARD_NEGATIVES = kinds.Function(
    points=2,
    gives_indices=True,
    examples=(
        _graded([0.9, 0.3, 0.7, 0.1], [2, 0, 0, 0], 2),
        _graded([0.2, 0.8, 0.6, 0.9, 0.4], [0, 1, 0, 3, 0], 2),
        _graded([-0.7, 0.5, -0.2, 0.1], [0, 1, 0, 0], 3),
        _graded([0, -0.3, 0.6, 0.9, 0.7, 0.8], [0, 0, 1, 2, 1, 1], 1),
        _graded([0.301, 0, 0.304, -0.5], [0, 0, 0, 0], 3),
        (LIKE_CROSSED_OUT, np.zeros(3, dtype=int), 3),
    ),
    random=_graded_search,
    edges={
        "tied scores": (
            _graded([0.5, 0.9, 0.5, 0.5], [0, 1, 0, 0], 2),
            (MANY_TIES, (np.arange(len(MANY_TIES)) % 7 == 0).astype(int), 30),
        ),
        "too few negatives": (
            _graded([0.9, 0.3, 0.7], [2, 0, 1], 2),
            _graded([0, 1], [1, 2], 1),
            _graded([0.1, 0.9, 0.8, 0.4], [0, 0, 1, 0], 5),
        ),
    },
    model=_hardest,
    mistakes=(slips.ties_in_any_order(_hardest),),
    hints=(
        'Rank everything first, with `np.argsort(-scores, kind="stable")`.',
        "Go down that ranking, keep the indices whose grade is 0, and only then cut to k.",
    ),
    why="These are the passages that the model most nearly mistakes for answers. Some of them will "
    "be answers that nobody labelled, so read a few before you train.",
)

WHAT_A_PREFIX_ALLOWS = kinds.Choice(
    points=1,
    hints=(
        "For each, ask whether it was impossible before, and whether a prefix touches the reason.",
        "With no prefixes, the same text always gets the same vector.",
    ),
    why="Without prefixes a copy of the query scores exactly 1, and nothing can pass it. With "
    "them the copy is a different input, which training is free to put somewhere else.",
    mistakes=explained(
        slip("still_a_cosine", "a"),
        "Cauchy–Schwarz holds for any two vectors, however they were made.",
        slip("pairs_teach_that", "c"),
        "The tiny model did that with no prefix: no question shared a word with its answer.",
        slip("already_separate", "d"),
        "Each text was already embedded on its own, which is what lets you build an index.",
        slip("axes_still_differ", "e"),
        "Each model still settles on axes of its own, since the loss sees only angles.",
    ),
)

SHIP_THE_MAP = kinds.Written(
    points=2,
    hints=(
        "What can the 300 test pairs have in common with the 1,000?",
        "Which questions will next month's customers ask, and about which articles?",
    ),
    rubric=(
        "Says that the map may only remember which questions led to which article.",
        "Sees that a random split puts the same articles on both sides.",
        "Measures the gain separately on articles that training never met.",
        "Ties the decision to that result, and to what future questions will be about.",
    ),
)
