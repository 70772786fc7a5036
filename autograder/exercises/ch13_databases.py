"""Chapter 13: reading your database's score."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp
from numpy.linalg import norm

from autograder.exercises import slips
from autograder.exercises.cases import D1, Q, arrays, best_first, query_cosines, small_integers
from autograder.exercises.slips import raised, refuse
from autograder.judge import kinds, pictures
from autograder.judge.compare import Numbers
from autograder.judge.kinds import Fork, Rng, Step, explained, known, slip
from autograder.judge.kinds.symbolic import Point
from solutions.ch13_databases import confident_hits, cosine_from_score, d, s


def _three_scores(a: list[int], b: list[int]) -> list[Any]:
    x, y = sp.Matrix(a), sp.Matrix(b)
    return [(x - y).dot(x - y), -x.dot(y), 1 - x.dot(y) / sp.sqrt(x.dot(x) * y.dot(y))]


def _plain_measures(a: list[int], b: list[int], root: Callable[[Any], Any]) -> list[Any]:
    squared, negated, far = _three_scores(a, b)
    return [root(squared), -negated, 1 - far]


def _one_item(
    solve: Callable[..., list[Any]], place: int, alter: Callable[[list[Any]], Any]
) -> Callable[..., list[Any]]:
    """The right list, but for one item that `alter` makes from it."""

    def wrong(*numbers: Any) -> list[Any]:
        right = solve(*numbers)
        return [*right[:place], alter(right), *right[place + 1 :]]

    return wrong


THREE_DATABASE_SCORES = kinds.Exact(
    points=2,
    numbers=kinds.OwnNumbers(
        book=([1, 2, 2], [4, 0, 3]),
        draw=lambda rng: (small_integers(rng, 3, 4), small_integers(rng, 3, 4)),
        question="For the query {0} and the document {1}, neither normalised, list the exact "
        "scores of Faiss's `IndexFlatL2`, pgvector's `<#>` and pgvector's `<=>`, in that order.",
        solve=_three_scores,
    ),
    hints=(
        "Work out the dot product, the two lengths and the difference of the vectors first.",
        "All three scores are lowest for the best match. One skips a square root, one changes a "
        "sign, and one subtracts from 1.",
    ),
    why="They are the squared distance, the negated dot product and the cosine distance: three "
    "different measures, each arranged so that lower is better.",
    mistakes=explained(
        slip("took_the_root", _one_item(_three_scores, 0, lambda right: sp.sqrt(right[0]))),
        "Your first item is the distance. Faiss never takes the square root.",
        slip("dot_product_not_negated", _one_item(_three_scores, 1, lambda right: -right[1])),
        "Your second item is the dot product. pgvector sorts upwards, so `<#>` changes its sign to "
        "put the largest first.",
        slip("similarity_for_distance", _one_item(_three_scores, 2, lambda right: 1 - right[2])),
        "Your third item is the cosine similarity. `<=>` is the cosine distance, which is 0 for a "
        "perfect match.",
        slip("lengths_not_divided_out", _one_item(_three_scores, 2, lambda right: 1 + right[1])),
        "Your third item is 1 minus the dot product. These vectors are not of length 1, and `<=>` "
        "divides by both lengths first.",
        slip("pgvector_not_turned_round", lambda a, b: _plain_measures(a, b, lambda x: x)),
        "Your last two items are the dot product and the cosine themselves. pgvector turns both "
        "round, so that the lowest is best.",
        slip("textbook_measures", lambda a, b: _plain_measures(a, b, sp.sqrt)),
        "Those are the distance, the dot product and the cosine themselves. Each of the three "
        "systems changes its measure before it reports it.",
    ),
)


def _score_and_distance(rng: Rng) -> Point:
    distance = rng.uniform(0.2, 1.9)
    return {"d": distance, "s": 1 / (1 + distance)}


WAY_BACK_STEPS = kinds.Derivation(
    points=3,
    where=_score_and_distance,
    steps=(
        Step("give the distance in terms of the score", "s"),
        Step("give the cosine in terms of the distance", "d"),
        Step("give the cosine in terms of the score", "s"),
    ),
    hints=(
        "Take one over both sides of s = 1 / (1 + d).",
        "For unit vectors, the square of the distance is 2 − 2 cos θ. Solve that for cos θ.",
        "Put the whole of step 1, in brackets, where step 2 has `d`.",
    ),
    why="Undo the wrapping to reach the measure, then use the unit length to reach the cosine. "
    "Every way back in the table is those two moves.",
    mistakes=explained(
        slip("forgot_the_one", {1: 1 / s}),
        "One over s is 1 + d, which is not yet d.",
        slip("added_the_one", {1: 1 / s + 1}),
        "One over s is 1 + d. The 1 changes sign when it crosses to the other side.",
        slip("took_a_root", {1: sp.sqrt(1 / s - 1)}),
        "This score holds the distance itself, not its square, so there is no root to take.",
        slip("one_minus_score", {1: 1 - s}),
        "Subtracting from 1 undoes a cosine distance. This score is a reciprocal.",
        slip("distance_not_squared", {2: 1 - d / 2}, {3: 1 - (1 / s - 1) / 2}),
        "It is the square of the distance that equals 2 − 2 cos θ.",
        slip("euclidean_as_cosine_distance", {2: 1 - d}),
        "That would undo a cosine distance. This d is the Euclidean distance between the tips.",
        slip("lost_the_half", {2: 1 - d**2}),
        "Test it on opposite vectors: their distance is 2, and the cosine must come out as −1.",
        slip("squared_term_by_term", {3: 1 - (1 / s**2 - 1) / 2}),
        "The square of a difference has a cross term. Keep the brackets.",
    ),
)

_KINDS: dict[str, Callable[[float], float]] = {
    "cosine_distance": lambda cosine: 1 - cosine,
    "negated_dot": lambda cosine: -cosine,
    "distance": lambda cosine: (2 - 2 * cosine) ** 0.5,
    "squared_distance": lambda cosine: 2 - 2 * cosine,
    "shifted_cosine": lambda cosine: (1 + cosine) / 2,
}


def _some_score(rng: Rng) -> tuple[float, str]:
    kind = str(rng.choice(list(_KINDS)))
    return round(_KINDS[kind](rng.uniform(-0.95, 0.95)), 3), kind


_AS_COSINE_DISTANCE = explained(
    slip("euclidean_as_cosine_distance", lambda x: 1 - x),
    "1 − score undoes only a cosine distance. For a Euclidean one, solve ‖a − b‖² = 2 − 2 cos θ.",
)
_UNSQUARED = ((1, 2), (1, 2**0.5), (0.5, 2))
_UNHALVED = ((1, 1), (0.5, 0.5), (1, 0.25), (2, 1))
_WAYS_BACK: dict[str, Fork] = {
    "cosine_distance": Fork(
        lambda x: 1 - x,
        slip("cosine_distance", float),
        "You take the cosine distance for the similarity. It is 1 − cosine, so a near-perfect "
        "match of 0.933 arrives as 0.067. Subtract it from 1.",
        slip("cosine_distance_halved", lambda x: 1 - x / 2),
        "Nothing needs halving: this distance runs from 0 to 2, and the cosine from 1 to −1.",
        slip("cosine_distance_sign", lambda x: x - 1, lambda x: x + 1),
        "Look at the signs as you solve score = 1 − cosine: more distance means less cosine.",
        slip("lost_the_sign", lambda x: abs(1 - x), lambda x: max(1 - x, 0)),
        "A cosine distance above 1 belongs to a negative cosine. Keep the sign.",
    ),
    "negated_dot": Fork(
        np.negative,
        slip("sign_not_undone", float, abs, lambda x: 1 - x, lambda x: 1 + x),
        "A negated dot product is the cosine with its sign changed, and no more. Change it back.",
    ),
    "distance": Fork(
        lambda x: 1 - x**2 / 2,
        slip("distance_not_squared", *(lambda x, p=p, n=n: 1 - x**p / n for p, n in _UNSQUARED)),
        "It is the square of a plain distance that equals 2 − 2 cos θ. Square it before you halve.",
        slip("distance_halved_wrongly", *(lambda x, a=a, b=b: a - b * x**2 for a, b in _UNHALVED)),
        "For a plain distance, the halving has gone astray: solve d² = 2 − 2 cos θ.",
        slip("chord_for_angle", np.cos),
        "You take a plain distance for an angle. It is the straight line between the two tips.",
        *_AS_COSINE_DISTANCE,
        harmless=[lambda x: _WAYS_BACK["squared_distance"](x**2)],
    ),
    "squared_distance": Fork(
        lambda x: 1 - x / 2,
        slip("squared_distance_as_distance", lambda x: 1 - x**2 / 2, lambda x: 1 - x / 2**0.5),
        "You put a squared distance into a formula meant for a distance. Orthogonal unit vectors "
        "score 2, not √2, and must come out as 0. The squaring is already done.",
        slip("needless_root", lambda x: 1 - x**0.5 / 2),
        "The identity holds the squared distance, which is what that kind gives. Take no root.",
        slip("distance_halved_wrongly", lambda x: (1 - x) / 2, lambda x: 2 - x),
        "For a squared distance, the halving has gone astray: solve score = 2 − 2 cos θ.",
        *_AS_COSINE_DISTANCE,
    ),
    "shifted_cosine": Fork(
        lambda x: 2 * x - 1,
        slip(
            "shift_not_undone",
            *(lambda x, shift=shift: x + shift for shift in (0, -1)),
            *(lambda x, shift=shift: 2 * x + shift for shift in (-2, 0, 1)),
            *(lambda x, shift=shift: (x + shift) / 2 for shift in (1, -1, -2)),
        ),
        "The shifted cosine is (1 + c) / 2, so a right angle scores 0.5. Undo the last operation "
        "first: double the score, then subtract 1.",
    ),
}


def _way_back(score: float, kind: str) -> Any:
    refuse(kind not in _WAYS_BACK)
    return slips.SIGN(_WAYS_BACK[kind](score))


COSINE_FROM_SCORE = kinds.Function(
    points=3,
    examples=(
        (float(1 - Q @ D1 / (norm(Q) * norm(D1))), "cosine_distance"),
        (2.0, "squared_distance"),
        *((_KINDS[kind](c), kind) for c in (0.875, -0.125, 1.0, -1.0, 0.0) for kind in _KINDS),
    ),
    random=_some_score,
    edges={"an unknown kind": ((0.5, "manhattan_distance"), (0.25, "cosine"), (0.0, "dot"))},
    picture=pictures.cosines,
    hints=(
        "For each kind, write the score in terms of the cosine c, and solve for c.",
        "For unit vectors the dot product is c, and the squared distance is 2 − 2c.",
        "Test each line on a perfect match, a right angle and opposite vectors: 1, 0 and −1.",
    ),
    why="On unit vectors each score is a one-to-one function of the cosine, so it can be undone. "
    "Refusing an unknown kind stops a guess from passing as a cosine.",
    model=_way_back,
    mistakes=explained(
        slip(
            "unknown_kind_not_refused",
            lambda score, kind: cosine_from_score(score, kind) if kind in _KINDS else None,
            looks_like=lambda case, actual, _: case[1] not in _KINDS and not raised(actual),
        ),
        "An unknown kind gets through. Any name but the five must reach a `raise ValueError`.",
    ),
)

_RAISE_TO_ZERO = Fork(
    lambda scores: np.maximum(scores, 0),
    slip("root_of_a_negative", np.asarray),
    "Rounding has left a squared distance just below 0, where there is no square root. That "
    "happens for a perfect match. Raise the score to 0 first.",
    slip("clipped_from_above", lambda x: x.clip(0, 1), lambda x: np.minimum(x, 0)),
    "Large scores all come out alike. Clip only from below: a squared distance runs up to 4.",
    slip("size_of_a_negative", np.abs),
    "A score just below 0 counts as just above it, and the root magnifies that. Raise it to 0.",
    slip("largest_score_only", np.max),
    "Only the largest score is left, as by `np.max`. `np.maximum` compares entry by entry.",
)
_DISTANCE = Fork(
    np.sqrt,
    slip("squared_distance_as_distance", np.asarray),
    "Faiss's score is the squared distance, and this formula is meant for the distance. Orthogonal "
    "unit vectors score 2, and are √2 apart. Take the root.",
    slip("squared_again", np.square),
    "The score is a square already. To reach the distance, take its root.",
    slip("halved_not_rooted", lambda scores: scores / 2),
    "You halve the score where its root is wanted. `x**1/2` does that, for one.",
    slip("returned_the_cosine", lambda scores: scores / np.sqrt(2)),
    "1 − score / 2 is the cosine. It agrees with the closeness at 1 and at 0, and nowhere else. "
    "Take the score's root, and divide that by √2.",
)
_CLOSENESS = Fork(
    lambda distances: 1 - distances / np.sqrt(2),
    slip("divided_by_two", lambda distances: 1 - distances / 2),
    "The divisor comes to 2, which is how far apart opposite vectors are. The closeness is to be 0 "
    "for orthogonal ones, which are √2 apart.",
    slip("root_taken_twice", lambda distances: 1 - distances / 2**0.25),
    "The divisor is rooted twice, as when √2 goes under the score's root. It should be √2.",
    slip("one_divided_too", lambda distances: (1 - distances) / np.sqrt(2)),
    "You divide the 1 as well. Only the distance is divided by √2.",
)
_KEEP_SIGN = Fork(
    np.asarray,
    slip("clipped_the_result", lambda x: np.maximum(x, 0), np.abs),
    "Your closeness is never negative, but beyond a right angle it should be. Let it fall below 0.",
)
_BELOW_ZERO = Fork(
    lambda closeness, _: closeness,
    slip("perfect_match_zeroed", lambda closeness, below: np.where(below, 0, closeness)),
    "A score just below 0 is a perfect match, and gets a closeness of 0. Count the score as 0.",
    slip("perfect_match_dropped", lambda closeness, below: closeness[~below]),
    "A score just below 0 is left out of your result. Count it as 0, and keep its place.",
)


def _closeness(scores: Numbers) -> Any:
    distances = known("the distances", _DISTANCE(_RAISE_TO_ZERO(scores)))
    return _BELOW_ZERO(_KEEP_SIGN(_CLOSENESS(distances)), scores < 0)


CLOSENESS_FROM_FAISS = kinds.Function(
    points=2,
    examples=(arrays([2]), arrays([0, 1, 2]), arrays([0.25, 4]), arrays([1, 5e-7, 1])),
    random=lambda rng: (rng.integers(1, 400, rng.integers(2, 7)) / 100,),
    edges={"a score just below 0": (arrays([-1e-12]), arrays([0.5, -1e-7, 3]))},
    hints=(
        "Two orthogonal unit vectors are √2 apart. What number does `IndexFlatL2` give for them?",
        "Turn each score into a distance before it goes into the formula.",
        "`np.maximum(x, 0)` raises each negative entry to 0, and leaves the rest alone.",
    ),
    why="The formula was right and its input was not. Both versions rank alike, so only a known "
    "pair, such as two orthogonal vectors, shows the difference.",
    model=_closeness,
    mistakes=explained(
        slip(
            "one_number_at_a_time",
            lambda scores: 1 - np.sqrt(max(scores, 0) / 2),
            looks_like=lambda _, actual, __: "truth value of an array" in actual.message,
        ),
        "`scores` is a whole array, and Python's `max` and `if` compare single numbers. "
        "`np.maximum` works on every entry.",
    ),
)

_PROBE = np.array([1.0, 0.0])


def _squared_distances(documents: Numbers) -> Numbers:
    return np.asarray(((documents - _PROBE) ** 2).sum(axis=1))


def _tied(documents: Numbers) -> bool:
    return bool(np.ptp(_squared_distances(documents)) < 1e-6)


SAME_SCORE_OTHER_COSINE = kinds.Construct(
    points=2,
    shape=(2, 2),
    expects="two documents of two components each",
    measure=lambda documents: {
        "Squared distances": _squared_distances(documents),
        "Cosines": query_cosines(_PROBE, documents),
    },
    picture=lambda documents: pictures.arrows(
        {"query": _PROBE, "first": documents[0], "second": documents[1]}
    ),
    hints=(
        "Documents with one score lie on a circle round the tip of the query.",
        "Draw a circle wide enough to enclose the origin, and look at it from the origin.",
    ),
    why="One score belongs to many cosines, so no formula could turn it into the right one. The "
    "lengths have to be known, or be 1.",
    mistakes=explained(
        slips.zero_vector([[0, 0], [2, 0]]),
        slip(
            "same_length_not_same_distance",
            [[2, 0], [0, 2]],
            looks_like=lambda v: not _tied(v) and np.ptp(norm(v, axis=1)) < 1e-9,
        ),
        "Your documents are equally far from the origin. The score measures how far they are from "
        "the tip of the query.",
        slip("scores_differ", [[3, 0], [0, 1]], looks_like=lambda documents: not _tied(documents)),
        "The database can tell these two apart. Put both tips equally far from [1, 0].",
        slip(
            "cosines_too_close",
            [[1, 1], [1, -1]],
            looks_like=lambda documents: np.ptp(query_cosines(_PROBE, documents)) < 0.5 - 1e-9,
        ),
        "The scores are equal, but the cosines differ by less than 0.5. Both tips lie on one "
        "circle round the query's tip: move them until their angles with it differ more.",
    ),
)


def _limits(cosine: Any) -> list[Any]:
    return [1 - cosine, 2 - 2 * cosine, sp.sqrt(2 - 2 * cosine), (1 + cosine) / 2]


TRANSLATED_THRESHOLD = kinds.Exact(
    points=2,
    tolerance=1e-3,
    numbers=kinds.OwnNumbers(
        book=(sp.Rational(4, 5),),
        draw=lambda rng: (sp.Rational(int(rng.integers(11, 48)), 50),),
        question="Your vectors have length 1, and you keep cosines of at least {0}. List the same "
        "limit as a cosine distance, a squared distance, a Euclidean distance and a shifted "
        "cosine, (1 + cos θ) / 2. Give each exactly or to three decimal places.",
        solve=_limits,
    ),
    hints=(
        "The limit is the score of a document whose cosine is exactly the threshold.",
        "Go from the cosine to the score, not back. The squared distance is 2 − 2 cos θ.",
    ),
    why="One boundary has four names. You keep scores at or below the first three, and at or "
    "above the last.",
    mistakes=explained(
        slip("threshold_not_translated", _one_item(_limits, 0, lambda right: 1 - right[0])),
        "Your first item is the cosine itself. As a distance, it would mark another boundary.",
        slip(
            "squared_the_cosine_distance",
            _one_item(_limits, 1, lambda right: right[0] ** 2),
            lambda t: [1 - t, (1 - t) ** 2, 1 - t, (1 + t) / 2],
        ),
        "Your second item is the square of the cosine distance. It should be the square of the "
        "Euclidean distance between the tips.",
        slip("squared_again", _one_item(_limits, 2, lambda right: right[1] ** 2)),
        "Your third item is the square of your second, which is a square already.",
        slip("distances_swapped", lambda t: [_limits(t)[place] for place in (0, 2, 1, 3)]),
        "The middle two have changed places: 2 − 2 cos θ is the squared distance.",
        slip("no_square_root", _one_item(_limits, 2, lambda right: right[1])),
        "Your third item is still the squared distance.",
        slip("used_the_way_back", _one_item(_limits, 3, lambda right: 1 - 2 * right[0])),
        "Your last item uses 2s − 1, which turns a score into a cosine. Go the other way.",
    ),
)


def _hits(distances: list[float], min_cosine: float) -> tuple[list[str], Numbers, float]:
    ids = [f"d{n}" for n in (4, 9, 2, 7, 1, 8, 3, 6)]  # sorting them differs from leaving them
    return ids[: len(distances)], np.array(distances), min_cosine


def _some_hits(rng: Rng) -> tuple[list[str], Numbers, float]:
    # Distances are even hundredths and the threshold an odd one, so none is on the boundary.
    distances = rng.choice(70, rng.integers(4, 9), replace=False) / 50
    return _hits(distances.tolist(), (2 * int(rng.integers(5, 35)) + 1) / 100)


_AS_SIMILARITY = (
    "A cosine distance stands where the cosine belongs, so a near-perfect match of 0.933 counts as "
    "0.067. The cosine is 1 minus the distance."
)
_TO_COSINES = Fork(
    lambda far: 1 - far,
    slip("cosine_distance", np.asarray),
    _AS_SIMILARITY,
    slip("wrong_way_back", lambda far: 1 - far / 2, lambda far: 1 - far**2 / 2, np.cos),
    "You convert as for another measure, such as a Euclidean distance. Each score is 1 − cosine.",
    slip("only_negated", np.negative),
    "Changing the sign does not give the cosine. A distance of 0 is a cosine of 1.",
    slip("subtracted_backwards", lambda far: far - 1),
    "You take 1 from the distance. The cosine is 1 minus the distance.",
)
_LIMIT = Fork(
    float,
    slip("threshold_not_translated", lambda limit: 1 - limit),
    "The line is drawn at a cosine of 1 − `min_cosine`, as when distances are compared with "
    "`min_cosine` itself. A cosine of at least 0.6 is a distance of at most 0.4.",
)
_SORT = Fork(
    lambda cosines, _: best_first(cosines),
    slip("worst_first", lambda cosines, _: np.argsort(cosines)),
    "You sort from worst to best. The best has the highest cosine, and so the lowest distance.",
    slip("not_sorted", lambda cosines, _: np.arange(len(cosines))),
    "The hits stay in the order they came. They must end up best first.",
    slip("sorted_by_id", lambda _, ids: np.argsort(ids), lambda _, ids: np.argsort(ids)[::-1]),
    "The cosines do not set the order, as when pairs start with the id.",
)
_KEEP = slips.at_least("cosine", "threshold", boundary="boundary_dropped")
_FILTER = Fork(
    lambda order, passes: order[passes[order]],
    slip("tested_in_another_order", lambda order, passes: order[passes]),
    "The tests are made in the old order and applied to the new. Each must stay with its hit.",
    slip("every_hit_kept", lambda order, _: order),
    "Every hit comes back, however poor. Keep those whose cosine reaches `min_cosine`.",
)
_IDS = Fork(
    lambda ids, kept, _: ids[kept],
    slip("indices_for_ids", lambda ids, kept, _: kept),
    "You return positions. Look each one up in `ids`.",
    slip(
        "ids_left_behind",
        lambda ids, kept, _: ids[: len(kept)],
        lambda ids, kept, _: ids[kept.argsort().argsort()],
    ),
    "You sort or filter the cosines and leave `ids` as they were, so the two no longer match.",
    slip("scores_for_ids", lambda _, kept, cosines: cosines[kept]),
    "You return numbers. Return the ids that earned them.",
)


def _confident(ids: list[str], distances: Numbers, min_cosine: float) -> Any:
    cosines = known("the cosines", slips.SIGN(1 - distances))
    scores, limit = _TO_COSINES(1 - cosines), _LIMIT(min_cosine)
    return _IDS(np.array(ids), _FILTER(_SORT(cosines, ids), _KEEP(scores, limit)), scores).tolist()


def _far(case: tuple[Any, ...], hits: Any) -> list[float]:
    return [case[1][case[0].index(hit)] for hit in hits[:]]  # a dict has no slice


CONFIDENT_HITS = kinds.Function(
    points=2,
    examples=(
        _hits([0.067, 0.074, 0.622], 0.6),
        _hits([0.3, 0.9, 0.1, 0.5], 0.65),
        _hits([1.3, 0.15, 1.1, 0.05, 0.8], -0.2),
        _hits([0.7, 1.2, 0.0, 0.9], 0.0),
        _hits([1.4, 0.3, 0.5], -0.6),
        _hits([0.1], 0.6),
    ),
    random=_some_hits,
    edges={
        "a cosine exactly at the threshold": (
            _hits([0.25, 0.5, 0.125], 0.75),
            _hits([0.5, 0.25, 0.5], 0.5),
        ),
        "a search in which nothing passes": tuple(_hits(x, 0.9) for x in ([0.5, 0.75], [], [0.2])),
    },
    accepts=lambda case, x, right: (
        sorted(x) == sorted(right) and _far(case, x) == _far(case, right)
    ),
    hints=(
        "Try distances of 0.1 and 0.9, with a threshold of 0.6. Which is better? Which is kept?",
        "Convert the distances to cosines on the first line. The rest is then right as it stands.",
    ),
    why="Convert once, where the score enters your program. After that, higher is better "
    "everywhere and the threshold means what it meant when you tuned it.",
    model=_confident,
    mistakes=explained(
        slip("cosine_distance", lambda ids, far, limit: confident_hits(ids, 1 - far, limit)),
        _AS_SIMILARITY,
        slip(
            "ties_dropped",
            lambda *case: [*{_far(case, [x])[0]: x for x in confident_hits(*case)}.values()],
            looks_like=lambda c, x, right: {*x} < {*right} and {*_far(c, x)} == {*_far(c, right)},
        ),
        "Of two hits at one distance, one is lost, as when ids are looked up by score. Keep both.",
    ),
)

UNKNOWN_DATABASE = kinds.Choice(
    points=1,
    hints=(
        "Work out what each option would give for the four documents.",
        "Two options agree on the three unit vectors. The long one is there to part them.",
    ),
    why="It is 1 − a·b, like Chroma's `ip`. On unit vectors it equals the cosine distance, and "
    "only the long document gives it away.",
    mistakes=explained(
        slip("length_ignored", "a"),
        "That fits the first three. But a cosine ignores length, so [0, 5] would score just what "
        "[0, 1] does.",
        slip("squares_are_not_negative", "c"),
        "A squared distance is never negative, and for orthogonal unit vectors it is 2.",
        slip("right_angle_not_zero", "d"),
        "A dot product, negated or not, is 0 for the orthogonal document.",
    ),
)
