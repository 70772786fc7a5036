"""Chapter 15: long documents."""

from functools import reduce
from typing import Any

import numpy as np
import sympy as sp
from numpy.linalg import norm

from autograder.exercises import slips
from autograder.exercises.cases import LIKE_CROSSED_OUT, MANY_TIES, unit_rows
from autograder.judge import kinds, pictures
from autograder.judge.compare import Numbers
from autograder.judge.kinds import Fork, Rng, Step, explained, known, slip
from autograder.judge.kinds.symbolic import free
from solutions.ch15_long_documents import chunk_ranges, m, r

Span = tuple[int, int]


def _below(limit: Any) -> Any:
    return sp.ceiling(limit) - 1  # the largest whole number that is strictly less


DILUTION_BY_HAND = kinds.Exact(
    points=2,
    tolerance=1e-9,
    numbers=kinds.OwnNumbers(
        book=(16, sp.Rational(4, 5), sp.Rational(3, 10)),
        draw=lambda rng: (
            int(rng.choice([4, 5, 10])) ** 2,
            sp.Rational(int(rng.integers(6, 10)), 10),
            sp.Rational(int(rng.integers(3, 8)), 20),
        ),
        question="A page's vector is the mean of {0} orthogonal unit passages. A query has cosine "
        "{1} with one of them and 0 with the rest. A rival text has cosine {2} with the query. "
        "Give a list of two numbers: the page's cosine with the query, and the largest number of "
        "such passages, the matching one included, that a page could hold and still score "
        "strictly above the rival.",
        solve=lambda count, s, rival: [s / sp.sqrt(count), _below((s / rival) ** 2)],
    ),
    hints=(
        "Use the sum of the passages. What is its dot product with the query, and how long is it?",
        "For the second number, ask when s/√m is above the rival's score, and square both sides.",
    ),
    why="The other passages add only length, and it grows as √m. So a match that is twice as good "
    "as a rival's is used up by just four passages.",
    mistakes=explained(
        slip("mean_not_normalised", lambda n, s, t: [s / n, _below(s / t)]),
        "Dividing by the number of passages gives the dot product with their mean. That mean is "
        "shorter than 1, and a cosine divides by its length.",
        slip("root_not_undone", lambda n, s, t: [s / sp.sqrt(n), _below(s / t)]),
        "Your second number is a limit on √m. For one on m, square the ratio before you round it.",
        slip("first_that_loses", lambda n, s, t: [s / sp.sqrt(n), _below((s / t) ** 2) + 1]),
        "With that many passages the page is no longer ahead.",
        slip("not_a_whole_number", lambda n, s, t: [s / sp.sqrt(n), (s / t) ** 2]),
        "That is where the two scores would tie. A page holds a whole number of passages.",
        slip("match_taken_as_perfect", lambda n, s, t: [1 / sp.sqrt(n), _below(1 / t**2)]),
        "1/√m is the page's cosine with the passage. The query is not that passage, so its own "
        "cosine with it comes in too.",
    ),
)

_ROW = 1 + (m - 1) * r

ALIKE_PASSAGES_STEPS = kinds.Derivation(
    points=3,
    where=free("", positive="m r"),
    steps=(
        Step("give the dot product of the first passage with the sum", "m r"),
        Step("give the squared length of the sum", "m r"),
        Step("give the square of their cosine", "m r"),
    ),
    hints=(
        "u1·v is a sum of m dot products. One is u1 with itself. How many others are there?",
        "v·v is u1·v + u2·v + ..., and no passage is special.",
        "The squared cosine is step 1 squared, over step 2. A factor cancels.",
    ),
    why="The squared cosine is r + (1 − r)/m: what the passages share survives, and only what is a "
    "passage's own is diluted. That is the very part that would tell it from its neighbours.",
    mistakes=explained(
        slip("one_neighbour_too_many", {1: 1 + m * r}),
        "One of the m passages is u1 itself, which leaves m − 1 others.",
        slip("own_term_missed", {1: (m - 1) * r}, {1: m * r}),
        "Your sum lacks the 1 that u1·u1 gives. Only the other passages give r.",
        slip("mean_for_sum", {1: _ROW / m}),
        "Here v is the sum of the passages, not their mean.",
        slip("no_cross_terms", {2: m}),
        "That holds for orthogonal passages. Here every pair adds to the squared length.",
        slip("pairs_counted_once", {2: m + m * (m - 1) * r / 2}),
        "Each pair comes up twice in v·v, as u1·u2 and as u2·u1.",
        slip("one_pair_only", {2: m + 2 * r}),
        "That counts the cross terms of one pair. Each of the m passages meets all the others.",
        slip("length_not_squared", {2: sp.sqrt(m * _ROW)}),
        "That is the length itself. Leave the root off.",
        slip("cosine_not_squared", {3: _ROW / sp.sqrt(m * _ROW)}),
        "That is the cosine itself. Square it.",
        slip("top_not_squared", {3: 1 / m}),
        "Step 2 is a square already, but the dot product on top must be squared too.",
    ),
)

_STRIDE = Fork(
    lambda size, overlap: size - overlap,
    slip("chunks_do_not_overlap", lambda size, overlap: size),
    "Your starts are `size` apart, so no word is shared. They must be `size - overlap` apart.",
    slip("overlap_added", lambda size, overlap: size + overlap),
    "Your starts are `size + overlap` apart, which leaves gaps. An overlap shortens the step.",
    slip("overlap_as_stride", lambda size, overlap: overlap),
    "You step by the overlap. That is what two chunks share; the step is what they do not.",
    slip("overlap_fixed_at_one", lambda size, overlap: size - 1),
    "Your starts are `size - 1` apart, whatever the overlap. They must be `size - overlap` apart.",
)
_STOP = Fork(  # for the starts. `last` is where a full chunk that ends with the text would start.
    lambda last, stride, count: max(last + stride, 1),
    slip("redundant_last_chunk", lambda last, stride, count: count),
    "Chunks go on after one has reached the end, and add nothing. That one must be the last.",
    slip("tail_dropped", lambda x, *_: x + 1, lambda x, *_: x, lambda x, *_: max(x + 1, 1)),
    "The last words can be lost. The chunk that reaches the end must be kept, even a short one.",
    slip("short_text_lost", lambda last, stride, _: last + stride),
    "A text that is no longer than the overlap gets no chunk at all. It needs one.",
    slip(
        "stops_one_late",
        lambda last, stride, count: min(count, max(last + stride + 1, 1)),
        lambda last, stride, _: max(last + stride + 1, 1),
    ),
    "A chunk that ends exactly at `count` can be followed by another. It must be the last.",
)
_END = Fork(
    min,
    slip("end_past_the_text", lambda end, count: end),
    "A chunk can end past `count`. A slice forgives that, but a budget would count missing words.",
    slip(
        "end_included",
        lambda end, n: min(end, n) - 1,
        lambda end, n: min(end - 1, n),
        lambda end, _: end - 1,
    ),
    "A full chunk's end is one too low. A slice leaves its end out, so it is `start + size`.",
    slip("last_word_lost", lambda end, count: min(end, count - 1)),
    "Your ends stop at `count - 1`. A slice leaves its end out, so that loses the last word.",
)
_LEAST_OVERLAP = Fork(
    0, slip("no_overlap_refused", 1), "You refuse an overlap of 0, but chunks need not overlap."
)


def _ranges(count: int, size: int, overlap: int) -> list[Span]:
    slips.refuse(not _LEAST_OVERLAP() <= overlap < size)
    stride = _STRIDE(size, overlap)
    starts = known("the starts", list(range(0, _STOP(count - size, stride, count), stride)))
    return [(start, _END(start + size, count)) for start in starts if count]


def _a_cut(rng: Rng) -> tuple[int, int, int]:
    size = int(rng.integers(3, 10))
    return int(rng.integers(4, 30)), size, int(rng.integers(size - 1))


CHUNK_RANGES = kinds.Function(
    points=3,
    gives_indices=True,
    examples=(
        *((9, 4, 1), (10, 4, 1), (11, 5, 3), (7, 3, 0), (8, 4, 0), (3, 5, 1), (2, 6, 2)),
        *((4, 4, 1), (5, 4, 2), (6, 3, 2)),
    ),
    random=_a_cut,
    edges={
        "a very short text": ((0, 4, 1), (1, 4, 0), (0, 3, 0), (1, 1, 0), (1, 5, 3)),
        "an overlap that is out of range": (
            *((9, 4, 4), (9, 4, 6), (9, 4, -1)),
            *((3, 4, 4), (3, 4, -1), (0, 4, 4)),
        ),
    },
    model=_ranges,
    done_by=("simbook.chunking.windows", "simbook.chunking.chunk"),
    hints=(
        "`range(0, count, size - overlap)` gives the starts, and perhaps a few too many.",
        "A chunk ends at `start + size` or at `count`, whichever is less. Once you have added one "
        "that ends at `count`, leave the loop.",
    ),
    why="Every word is in some chunk, and no chunk lies inside another. Most faults in a chunker "
    "are at the tail of the text, where nobody looks.",
    mistakes=explained(
        slip(
            "no_error_for_a_bad_overlap",
            lambda count, size, overlap: chunk_ranges(count, size, overlap % size),
            looks_like=lambda case, actual, _: not (0 <= case[2] < case[1] or slips.raised(actual)),
        ),
        "An overlap that is out of range does not always raise `ValueError`. It must be at least "
        "0, or words are skipped, and below the size, or the chunks never move on.",
        slip(
            "chunk_of_nothing",
            lambda count, size, overlap: chunk_ranges(count, size, overlap) or [(0, 0)],
            looks_like=lambda case, actual, _: case[0] == 0 and np.size(actual) == 2,
        ),
        "A text of no words gets a chunk. It has none, so its list must be empty.",
    ),
)

_ROUNDING = 1e-9


def _by_best(vectors: Numbers) -> Numbers:
    return np.array(unit_rows(vectors)[:, 0].reshape(2, 2).max(axis=1))


def _by_mean(vectors: Numbers) -> Numbers:
    means = unit_rows(vectors).reshape(2, 2, 2).mean(axis=1)  # over each page's two chunks
    lengths = norm(means, axis=1)
    return np.array(means[:, 0] / np.where(lengths > _ROUNDING, lengths, np.nan))


def _lead(scores: Numbers) -> float:
    return float(scores[0] - scores[1])


MEAN_HIDES_THE_BEST = kinds.Construct(
    points=2,
    shape=(4, 2),
    expects="a list of four vectors, a1, a2, b1 and b2, each with two components",
    measure=lambda vectors: {
        "A and B by best chunk": _by_best(vectors).round(4),
        "A and B by page vector": _by_mean(vectors).round(4),
    },
    picture=lambda v: pictures.arrows(dict(zip(("a1", "a2", "b1", "b2"), v, strict=True))),
    hints=(
        "Give A one chunk that matches perfectly, and one about something else.",
        "The mean of two unit vectors points halfway between them. Where must B's two chunks lie "
        "for halfway to be near the query?",
    ),
    why="A mean can point where none of its chunks does. A page can match a query well and have "
    "nothing in it that answers.",
    mistakes=explained(
        slip(
            "zero_vector",
            [[1, 0], [-1, 0], [1, 1], [1, -1]],
            looks_like=lambda vectors: np.isnan(_by_mean(vectors)).any(),
        ),
        "A chunk is zero, or a page's two chunks cancel, so there is no cosine.",
        slip(
            "flips_the_other_way",
            [[1, 1], [1, -1], [1, 0], [0, 1]],
            looks_like=lambda v: _lead(_by_best(v)) < -_ROUNDING and _lead(_by_mean(v)) > _ROUNDING,
        ),
        "The two rules do disagree, but the other way round. Swap the pages.",
        slip(
            "best_chunk_not_ahead",
            [[1, 0], [0, 1], [2, 0], [1, 0]],
            looks_like=lambda vectors: _lead(_by_best(vectors)) <= _ROUNDING,
        ),
        "A needs a chunk that is strictly nearer to the query's direction than both of B's.",
        slip(
            "not_diluted_enough",
            [[1, 0], [1, 1], [0, 1], [1, 2]],
            looks_like=lambda vectors: _lead(_by_mean(vectors)) >= -_ROUNDING,
        ),
        "A has the best chunk, but its page vector does not lose. Turn its other chunk further "
        "away. Lengths will not help, since each chunk is normalised.",
    ),
)

_COMBINE = Fork(
    lambda start, own: max(start, own.max()),
    slip("chunks_summed", lambda start, own: own.sum()),
    "Scores of one document are added, so a long one can win by having many. Keep its highest.",
    slip("chunks_summed", lambda x, own: reduce(lambda a, b: a + b * (b > a), own, max(x, 0))),
    "A better score is added to the document's best so far. It must replace it.",
    slip("start_never_replaced", -np.inf),
    "Every document comes back as −∞. A chunk's higher score must be stored in its place.",
    slip("chunks_averaged", lambda start, own: own.mean()),
    "You average a document's scores, so its other chunks drag the best one down.",
    slip("last_chunk_wins", lambda start, own: own[-1]),
    "A document ends with its last chunk's score, even when an earlier one was higher.",
    slip("first_chunk_wins", lambda start, own: own[0]),
    "A document keeps its first chunk's score. A higher one must replace it.",
    slip("worst_chunk", lambda start, own: own.min()),
    "You keep the lowest score, not the highest.",
    slip("lost_the_sign", lambda start, own: abs(own).max(), lambda _, own: own[abs(own).argmax()]),
    "You compare sizes and ignore the sign. A score of −0.9 is worse than one of 0.2.",
)
_START = Fork(
    -np.inf,
    slip("never_below_zero", 0.0),
    "No document scores below 0, even if all its chunks do. A start of 0 does that, for one, since "
    "it beats every negative cosine. A start of `-np.inf` beats none.",
)
_STORED = Fork(
    float,
    slip("whole_number_array", np.trunc),
    "Each score loses its fraction, as it does in an array of whole numbers. `np.full(n, -1)` "
    "makes such an array, for one, and `np.full(n, -np.inf)` makes one of floats.",
)
_DOCUMENT_ORDER = Fork(
    np.unique,
    slip("order_of_appearance", lambda owners: list(dict.fromkeys(owners))),
    "Your documents are in the order in which their chunks came. Order them by number.",
    slip("last_document_missing", lambda owners: range(owners.max())),
    "The last document has no score. Numbers start at 0, so there are `owners.max() + 1` of them.",
    slip("one_score_for_each_chunk", list, sorted),
    "A document is listed once for each of its chunks. It needs just one place in the result.",
)
_AS_NUMBERED = Fork(
    list,
    slip("sorted_by_score", sorted, lambda best: sorted(best, reverse=True)),
    "The result is sorted by score, so nobody can tell whose each is. Keep the documents' order.",
)


def _best_of_each(scores: Numbers, owners: Any) -> Any:
    each = [scores[owners == n] for n in _DOCUMENT_ORDER(owners)]
    return _AS_NUMBERED([_STORED(_COMBINE(_START(), own)) for own in each])


def _owned(scores: list[float], owners: list[int]) -> tuple[Numbers, Any]:
    return np.array(scores), np.array(owners)


def _chunks_of_documents(rng: Rng) -> tuple[Numbers, Any]:
    count = int(rng.integers(2, 5))
    owners = rng.permutation([*range(count), *rng.integers(count, size=4)])
    return rng.integers(1, 100, len(owners)) / 100, owners


DOCUMENT_SCORES = kinds.Function(
    points=2,
    examples=(
        _owned([0.7, 0.2, 0.4, 0.5], [0, 0, 1, 1]),
        _owned([0.3, 1.0, 0.6, -0.1, 0.2], [1, 0, 1, 2, 2]),
        _owned([0.4], [0]),
        _owned([0.6, 0.125, 0.6], [2, 0, 1]),
        _owned([4.5, 9.25, 2.5, 7.5, 1.5], [0, 1, 2, 3, 0]),
    ),
    random=_chunks_of_documents,
    edges={
        "a document with no positive score": (
            _owned([0.5, -0.2, -0.1], [0, 1, 1]),
            _owned([-0.9, -0.3, -1.0], [1, 1, 0]),
            _owned([0.0, -0.3, 0.5, 0.5], [0, 0, 1, 1]),
        )
    },
    model=_best_of_each,
    done_by=("simbook.chunking.best_chunk_scores",),
    hints=(
        "Follow the loop by hand for a document with two chunks. What does it end up holding?",
        "Now try a document whose only chunk scores −0.2. What does its best score start at?",
    ),
    why="A maximum must start below every possible score. Zero is the natural start for a sum, "
    "and cosines go lower.",
)


def _shared(answer: Span, span: Span) -> int:
    return min(answer[1], span[1]) - max(answer[0], span[0])


def _positions(*spans: Span) -> set[int]:
    return {position for span in spans for position in range(*span)}


def _hull(_: Span, spans: list[Span]) -> list[Span]:
    return [(min(spans)[0], max(end for _, end in spans))] if spans else []


def _swept(answer: Span, spans: list[Span]) -> list[Span]:
    ends = [span[1] * (_shared(answer, span) > 0) for span in spans]
    return [(max([start, *ends[:n]]), end) for n, (start, end) in enumerate(spans)]


_ENDS = Fork(  # what is added to the answer's end, each span's start and end, and the divisor
    (0, 0, 0, 0),
    slip("end_included", (1, 0, 1, 0), (0, 0, 1, 0), (1, 0, 0, 0), (1, 0, 1, 1), (1, 0, 0, 1)),
    "You count an end as inside. As in a slice, it is the first position left out.",
    slip("start_left_out", (0, 1, 0, 0)),
    "You leave each span's start out. As in a slice, it is the first position inside.",
)
_SPANS = Fork(
    lambda answer, spans: spans,
    slip("one_span_only", lambda a, spans: sorted(spans, key=lambda span: _shared(a, span))[-1:]),
    "Only the best span counts. All must, since an answer that was cut in two comes back in two.",
    slip("one_span_only", lambda _, spans: spans[:1], lambda _, spans: spans[-1:]),
    "Only the first or the last span counts. Each may cover a part of the answer, so all must.",
    slip("gap_counted", _hull, lambda a, x: _hull(a, [s for s in x if _shared(a, s) > 0])),
    "You count from the first start to the last end, which takes in any gap between spans.",
    slip("whole_spans_only", lambda a, spans: [(s, e) for s, e in spans if a[0] <= s < e <= a[1]]),
    "A span counts only if it lies wholly inside the answer. Count the part that does.",
    slip("spans_taken_as_sorted", _swept),
    "A span loses whatever lies before the end of one listed earlier. They come in any order.",
)
_COVERED = Fork(
    lambda answer, spans: len(_positions(*spans) & _positions(answer)),
    slip("overlap_counted_twice", lambda a, spans: sum(max(0, _shared(a, x)) for x in spans)),
    "A position that lies in two spans counts twice. It must count once.",
    slip("negative_overlap", lambda answer, spans: sum(_shared(answer, span) for span in spans)),
    "A span that misses the answer counts for less than 0. Count covered positions, each once.",
    slip("distance_as_overlap", lambda answer, spans: sum(abs(_shared(answer, x)) for x in spans)),
    "A span that misses the answer adds its distance from it. Count covered positions, each once.",
    slip("not_cut_to_the_answer", lambda answer, spans: len(_positions(*spans))),
    "You count the spans' positions outside the answer too.",
    slip("ends_only", lambda answer, spans: len(_positions(*spans) & set(answer))),
    "Only the answer's two numbers are looked at. Its positions are `range(start, end)`.",
    slip("ends_only", lambda answer, spans: len(_positions(answer) & set().union(*spans))),
    "Only a span's two numbers are looked at. Its positions are `range(start, end)`.",
)
_CAPPED = Fork(lambda covered, _: covered, harmless=[min])
_OUT_OF = Fork(
    lambda answer, spans: answer[1] - answer[0] + _ENDS()[3],
    slip("precision_for_recall", lambda answer, spans: max(1, len(_positions(*spans)))),
    "You divide by how much was returned, as a precision does. Use the answer's length.",
    slip("precision_for_recall", lambda _, spans: max(1, sum(end - start for start, end in spans))),
    "You divide by the spans' total length, as a precision does. Use the answer's length.",
    slip("divided_by_the_union", lambda a, x: len(_positions((a[0], a[1] + _ENDS()[0]), *x))),
    "What you divide by takes in the spans' positions too. Use the answer's length alone.",
    slip("length_of_the_pair", 2),
    "You divide by 2, as `len(answer)` would. The answer's length is its end minus its start.",
    slip("wrong_length", lambda answer, _: answer[1] - answer[0] + 1, lambda answer, _: answer[1]),
    "You divide by the wrong length. As in a slice, the answer holds end − start positions.",
)
_SHARE = slips.share_of("the answer's length")


def _coverage(answer: Span, spans: list[Span]) -> Any:
    past_answer, late, past_span, _ = _ENDS()
    spans = _SPANS(answer, [(start + late, end + past_span) for start, end in spans])
    start, end = answer[0], answer[1] + past_answer
    covered = _CAPPED(_COVERED((start, end), spans), end - start)
    return _SHARE(known("the number of positions covered", covered), _OUT_OF(answer, spans))


def _answer_and_spans(rng: Rng) -> tuple[Span, list[Span]]:
    starts, lengths = rng.integers(0, 40, 4).tolist(), rng.integers(3, 16, 4).tolist()
    spans = [(start, start + length) for start, length in zip(starts, lengths, strict=True)]
    return (int(rng.integers(5, 15)), int(rng.integers(25, 40))), spans[: rng.integers(2, 5)]


SPAN_COVERAGE = kinds.Function(
    points=3,
    examples=(
        ((10, 20), [(6, 14)]),
        ((10, 20), [(6, 14), (12, 17)]),
        ((10, 20), [(18, 30), (0, 13)]),
        ((10, 20), [(0, 5), (15, 20), (20, 25)]),
        ((4, 8), [(0, 12), (5, 6)]),
        ((0, 12), [(0, 4), (2, 6), (3, 5), (0, 4), (8, 9)]),
        ((10, 20), [(2, 7)]),
        ((3, 4), [(3, 4)]),
    ),
    random=_answer_and_spans,
    edges={"a search that returned nothing": (((10, 20), []), ((0, 1), []))},
    model=_coverage,
    done_by=("simbook.chunking.share_covered",),
    hints=(
        "`range(start, end)` lists a span's positions.",
        "For each position of the answer, ask whether any span holds it. Or build a set of "
        "positions, which cannot hold one twice.",
    ),
    why="The label never mentions a chunk, so one set of labels can judge every way of cutting.",
)

_FITS = Fork(np.less_equal, slip("exact_fit_refused", np.less), "A total equal to the budget fits.")


def _skipping(lengths: Any, budget: int) -> list[int]:
    taken: list[int] = []
    for place, length in enumerate(lengths):
        if _FITS(lengths[taken].sum() + length, budget):
            taken.append(place)
    return taken


_TAKE = Fork(
    lambda sizes, budget: _FITS(sizes.cumsum(), budget),
    slip("skipped_and_went_on", _skipping),
    "Later chunks are taken after one that does not fit. That one must end the list.",
    slip("budget_overrun", lambda x, b: x.cumsum() - x <= b, lambda x, b: x.cumsum() - x < b),
    "The chunk that passes the budget is taken too. The list must end just before it.",
    slip("no_running_total", _FITS, lambda *both: np.logical_and.accumulate(_FITS(*both))),
    "Each chunk is held against the whole budget. The lengths already taken must count too.",
    slip("budget_as_k", lambda sizes, budget: slice(budget)),
    "You take `budget` chunks. The budget is a number of tokens.",
    slip("every_chunk_taken", slice(None)),
    "Every chunk is taken. The list must end before the total length passes the budget.",
    slip("best_always_taken", lambda sizes, budget: slice(max(1, sum(sizes.cumsum() <= budget)))),
    "You take the best chunk even when it does not fit. The result may be empty.",
    slip("nothing_when_all_fit", lambda sizes, budget: slice(np.argmax(sizes.cumsum() > budget))),
    "When every chunk fits, none is taken. `argmax`, for one, gives 0 if it finds nothing true.",
)
_RANKED_BY = Fork(
    lambda scores, lengths: scores,
    slip("ranked_with_the_lengths", np.divide, lambda _, lengths: -lengths),
    "Your ranking favours short chunks. Rank by score alone: lengths only say where to stop.",
    slip("tie_to_the_shorter", lambda scores, lengths: scores - 1e-9 * lengths),
    "You give a tie to the shorter chunk, as sorting tuples can. It goes to the lower index.",
    slip("not_ranked", lambda scores, lengths: 0 * scores),
    "The scores have no say in which index comes next. The best chunk's own index must lead.",
)
_LENGTHS = Fork(
    lambda lengths, order: lengths[order],
    slip("lengths_not_reordered", lambda lengths, order: lengths),
    "The lengths are read in their original order. They must follow the ranking.",
)
_IN_ORDER = Fork(
    np.asarray,
    slip("index_order", np.sort),
    "You give them in index order. Order them by score.",
    slip("places_for_indices", lambda taken: np.arange(len(taken))),
    "You give 0, 1, 2 and so on, like places in a ranking. Give each chunk's index in `scores`.",
)


def _filled(scores: Numbers, lengths: Any, budget: int) -> Any:
    order = known("the order from best to worst", slips.ORDER(_RANKED_BY(scores, lengths)))
    return slips.INDICES(_IN_ORDER(order[_TAKE(_LENGTHS(lengths, order), budget)]), scores)


def _chunks_and_budget(rng: Rng) -> tuple[Numbers, Any, int]:
    count = int(rng.integers(3, 9))
    scores = rng.choice(np.arange(-30, 100), count, replace=False) / 100
    return scores, rng.integers(1, 9, count) * 10, int(rng.integers(8, 25)) * 10


FILL_BUDGET = kinds.Function(
    points=2,
    gives_indices=True,
    examples=(
        (np.array([0.2, 0.9, 0.5]), np.array([10, 40, 30]), 75),
        (np.array([0.6, 0.8, 0.1, 0.7]), np.array([50, 20, 10, 30]), 70),
        (np.array([0.3, -0.9, 0.4]), np.array([25, 10, 35]), 60),
        (np.array([0.1, 0.4]), np.array([5, 5]), 100),
        (np.array([0.7, 0.5, 0.3]), np.array([20, 90, 10]), 40),
        (np.array([0.5, 0.9, 0.1]), np.array([1, 2, 1]), 2),
        (np.array([-0.2, 0.0, 0.301, 0.304]), np.array([10, 20, 10, 5]), 45),
        (np.array([-0.4]), np.array([30]), 30),
        (LIKE_CROSSED_OUT, np.array([5, 10, 20]), 40),
    ),
    random=_chunks_and_budget,
    edges={
        "tied scores": (
            (np.array([0.5, 0.5, 0.5]), np.array([10, 10, 10]), 25),
            (np.array([0.2, 0.7, 0.2, 0.7]), np.array([10, 20, 10, 20]), 55),
            (np.array([0.5, 0.5, 0.5]), np.array([20, 10, 30]), 60),
            (MANY_TIES, np.full(len(MANY_TIES), 10), 300),
        ),
        "a best chunk that does not fit": (
            (np.array([0.3, 0.8]), np.array([10, 90]), 50),
            (np.array([0.6]), np.array([1]), 0),
        ),
    },
    model=_filled,
    hints=(
        '`np.argsort(-scores, kind="stable")` is the ranking, with ties the right way round.',
        "Keep a running total, or use `np.cumsum` on the lengths in the order of the ranking.",
    ),
    why="Now k is whatever the budget allows, so chunks of any sizes can be compared at one cost.",
    mistakes=(slips.ties_in_any_order(_filled),),
)

FAIR_CHUNK_COMPARISON = kinds.Choice(
    points=1,
    hints=(
        "Work out how many tokens each search hands over.",
        "What could the team really choose between, with the room that it has?",
    ),
    why="Both then spend 2,000 tokens. Large chunks may still win, but now it would not be for "
    "returning five times the text.",
    mistakes=explained(
        slip("equal_k_is_not_equal_cost", "a"),
        "One search returned five times as much text, and would cover more by luck alone.",
        slip("scores_are_not_quality", "b"),
        "Dilution moves the cosine with the chunk size, whether or not the answer is found.",
        slip("budget_further_apart", "d"),
        "That hands over 10,000 tokens on one side, and 400 on the other.",
        slip("spans_need_no_relabelling", "e"),
        "A span is a place in the document, so it holds however the document is cut.",
    ),
)

ONE_VECTOR_A_MANUAL = kinds.Written(
    points=2,
    hints=(
        "The page on apples lost for two reasons. Which of them is about the model's limit?",
        "What would you label, and what would you hold equal?",
    ),
    rubric=(
        "Says that the new model mends the cutting off.",
        "Says that one vector still dilutes each of the dozens of tasks.",
        "Compares whole manuals with chunks on the same labelled queries.",
        "Makes that comparison fair, with an equal budget of returned text.",
    ),
)
