"""Chapter 1: what a score measures."""

from collections.abc import Callable

import numpy as np
import sympy as sp
from numpy.linalg import norm

from autograder.judge import kinds, pictures
from autograder.judge.compare import Numbers
from autograder.judge.kinds import Rng, explained, slip

WHAT_A_SEARCH_COMPARES = kinds.Choice(
    points=1,
    hints=(
        "Follow the query through the steps of a search. In what form does it meet a document?",
        "Is there any step at which a document could be turned away for being unrelated?",
    ),
    why="Every vector gets a score, and some score is always the highest. Coming first says "
    "nothing about being any good.",
    mistakes=explained(
        slip("matches_words", "a"),
        "A keyword search might come back empty. This one compares vectors, and any two vectors "
        "have a score, whether or not their texts share a word.",
        slip("model_refuses", "c"),
        "The model embeds the query without seeing the collection. Any text at all gets a vector.",
        slip("model_writes_an_answer", "d"),
        "An embedding model puts out numbers, never text. A search returns only what is stored.",
    ),
)

_RIGHT_TRIANGLES = ((3, 4, 5), (4, 3, 5), (6, 8, 10), (8, 6, 10), (7, 24, 25), (12, 16, 20))


def _sketch(rng: Rng) -> tuple[int, int, int, int]:
    across, up, length = _RIGHT_TRIANGLES[rng.integers(len(_RIGHT_TRIANGLES))]
    return int(rng.integers(2, 10)), -across, up, length


SCORES_FROM_A_SKETCH = kinds.Exact(
    points=1,
    tolerance=1e-3,
    numbers=kinds.OwnNumbers(
        book=(2, -6, 8, 10),
        draw=_sketch,
        question="Sketch q = [{0}, 0] and d = [{1}, {2}], whose length is {3}. Use the shadow of "
        "d on the line of q to find [dot product, cosine]. Decimals are fine.",
        solve=lambda q, x, _, length: [q * x, sp.Rational(x, length)],
    ),
    hints=(
        "Drop a line from the tip of d straight down to the line that q lies on. Where does it "
        "land, and on which side of the origin?",
        "One score multiplies the shadow by the length of q. The other divides it by the length "
        "of d.",
    ),
    why="The shadow falls behind the origin, so both scores are negative.",
    mistakes=explained(
        slip("shadow_has_a_sign", lambda q, x, _, length: [-q * x, sp.Rational(-x, length)]),
        "d leans away from q, so its shadow falls behind the origin and counts as negative.",
        slip("took_the_height", lambda q, _, y, length: [q * y, sp.Rational(y, length)]),
        "That comes from the height of d above the line of q. The shadow lies along that line.",
        slip("shadow_alone", lambda _, x, __, length: [x, sp.Rational(x, length)]),
        "Your dot product is the bare shadow: the length of q counts too.",
        slip("divided_by_the_query", lambda q, x, *_: [q * x, sp.Rational(x, q)]),
        "For the cosine, compare the shadow with the arrow that casts it, not with q.",
        slip("divided_the_dot_product", lambda q, x, _, size: [q * x, sp.Rational(q * x, size)]),
        "For the cosine, divide the shadow itself, before it is multiplied by the length of q.",
        slip("scores_swapped", lambda q, x, _, length: [sp.Rational(x, length), q * x]),
        "Both numbers are right. Put the dot product first.",
    ),
)


def _cosine(q: Numbers, d: Numbers) -> float:
    return float(q @ d / (norm(q) * norm(d)))


def _angle(q: Numbers, d: Numbers) -> float:
    return float(np.degrees(np.arccos(np.clip(_cosine(q, d), -1, 1))))


def _gap(q: Numbers, d: Numbers) -> float:
    return float(norm(q - d))


def _ordered_by(cost: Callable[[Numbers, Numbers], float]) -> Callable[..., list[str]]:
    def order(q: list[int], *documents: list[int]) -> list[str]:
        costs = [cost(np.array(q, dtype=float), np.array(d, dtype=float)) for d in documents]
        return ["abc"[index] for index in np.argsort(costs, kind="stable")]

    return order


_BY_ANGLE = _ordered_by(_angle)
_OTHER_ORDERS = explained(
    slip("ordered_by_distance", _ordered_by(_gap)),
    "That orders the gaps between tips. Extend each arrow to the paper's edge, and look again.",
    slip("ordered_by_dot_product", _ordered_by(lambda q, d: -float(q @ d))),
    "That orders the shadows, or dot products, which reward length. A cosine sees only angle.",
    slip("widest_angle_first", _ordered_by(lambda q, d: -_angle(q, d))),
    "Your list starts with the widest angle. A smaller one scores higher, at any length.",
)


def _arrows_to_order(rng: Rng) -> tuple[list[int], ...]:
    """Angles that the eye can tell apart, on which each way of ordering differs."""
    while True:
        q, *documents = vectors = rng.integers(1, 8, (4, 2))
        if np.diff(sorted(_angle(q, d) for d in documents)).min() < 12:
            continue
        orders = [_BY_ANGLE, *(mistake.wrong for mistake in _OTHER_ORDERS)]
        if len({tuple(order(*vectors)) for order in orders}) == len(orders):
            return tuple(vectors.tolist())


ORDER_BY_ALIGNMENT = kinds.Exact(
    points=1,
    numbers=kinds.OwnNumbers(
        book=([3, 3], [6, 1], [1, 1], [3, 5]),
        draw=_arrows_to_order,
        question="Sketch q = {0}, a = {1}, b = {2} and c = {3}. List the names a, b and c, in "
        "quotes, from the highest cosine with q to the lowest.",
        solve=_BY_ANGLE,
    ),
    hints=(
        "Draw all four arrows from one origin, with the same scale on both axes.",
        "How far would you have to swing each arrow to lay it along q? Which way does not matter.",
    ),
    why="The cosine ranks by angle alone, however short the arrow or far away its tip.",
    mistakes=_OTHER_ORDERS,
)

_Q = np.array([3.0, 1.0])
_TIE = 1e-9  # a tie must not pass by rounding
_ONE_VECTOR = "one vector with two components, such as [1, 2]"
_NO_ARROW = explained(
    slip("zero_vector", [0, 0], looks_like=lambda d: not d.any()),
    "An arrow of no length points nowhere, so it has no cosine. Move the tip off the origin.",
)


def _three_scores(d: Numbers) -> dict[str, object]:
    scores = {"dot product": _Q @ d, "cosine": _cosine(_Q, d), "distance": _gap(_Q, d)}
    return {name: round(score, 4) for name, score in scores.items()}


def _beside_the_query(d: Numbers) -> str:
    return pictures.arrows({"your d": d, "q": _Q}, (pictures.YOURS, pictures.PLAIN))


ALIGNED_BUT_FAR = kinds.Construct(
    points=1,
    shape=(2,),
    expects=_ONE_VECTOR,
    measure=_three_scores,
    picture=_beside_the_query,
    hints=(
        "Put the tip of d on the tip of q. Which way can you move it without opening an angle?",
        "Multiplying both numbers of a vector by the same positive amount keeps its direction.",
    ),
    why="The cosine cannot see how far along its line an arrow stops, and the distance can.",
    mistakes=explained(
        *_NO_ARROW,
        slip("points_the_other_way", [-3, -1], looks_like=lambda d: _cosine(_Q, d) < -0.99),
        "You are on the line of q, but facing backwards, where the cosine is lowest.",
        slip("angle_too_wide", [6, 4], looks_like=lambda d: _cosine(_Q, d) <= 0.99),
        "Your arrow has swung away from q. A cosine above 0.99 allows only about 8°.",
        slip("tips_too_close", [3, 1], looks_like=lambda d: _gap(_Q, d) <= 2 + _TIE),
        "The direction is good. Keep it, and put more distance between the two tips.",
    ),
)


OUTSCORES_A_COPY = kinds.Construct(
    points=2,
    shape=(2,),
    expects=_ONE_VECTOR,
    measure=_three_scores,
    picture=_beside_the_query,
    hints=(
        "Settle the angle first: swing d away from q until the cosine is a little under 0.8.",
        "Now find a move that raises the dot product and leaves the cosine alone.",
    ),
    why="Below a right angle, enough length buys as high a dot product as you like.",
    mistakes=explained(
        *_NO_ARROW,
        slip("too_well_aligned", [6, 2], looks_like=lambda d: _cosine(_Q, d) >= 0.8 - 1e-12),
        "The cosine is still 0.8 or more. Swing d further from q.",
        slip("no_forward_shadow", [-1, 3], looks_like=lambda d: _Q @ d <= 1e-9),
        "At a right angle or beyond, d casts no forward shadow on q, and no length can help. Swing "
        "it part of the way back.",
        slip("shadow_too_short", [1, 2], looks_like=lambda d: _Q @ d <= 10 + _TIE),
        "The angle will do, but the shadow of d does not reach past the tip of q. What lengthens a "
        "shadow without changing the angle?",
    ),
)

WHAT_THE_TOP_SCORE_SHOWS = kinds.Choice(
    points=1,
    hints=(
        "List what goes into a score. Which statement needs nothing else to be true?",
        "Try each statement on a search whose first result is on the subject, and false.",
    ),
    why="That is all that the score measured. Whether the passage is relevant, true or enough "
    "has to be settled some other way.",
    mistakes=explained(
        slip("read_as_a_probability", "a"),
        "A cosine stands for an angle. Nothing in it counts how often such passages turn out to be "
        "right, and it can even be negative.",
        slip("read_as_word_overlap", "b"),
        "No words are counted. Two texts can share nearly every word, or none, and the score still "
        "comes from their vectors alone.",
        slip("read_as_the_best_answer", "d"),
        "You would hope so, but the score cannot promise it. A false passage, or one that only "
        "echoes the question, can outscore the real answer.",
    ),
)
