"""Chapter 18: indexes by hand."""

from itertools import combinations
from typing import Any

import numpy as np
import sympy as sp
from numpy.linalg import norm

from autograder.exercises import slips
from autograder.exercises.cases import apart, arrays, tenths
from autograder.judge import kinds
from autograder.judge.compare import Numbers
from autograder.judge.kinds import Fork, Rng, Step, explained, known, slip
from autograder.judge.kinds.symbolic import free, is_expanded, is_sum_of_squares
from solutions.ch18_indexes import c, greedy_walk, lift_documents, pq_encode, x, y

Links = list[list[int]]

_DISTANCES = Fork(
    lambda query, rows: norm(rows - query, axis=-1),
    slip("dot_product_for_distance", lambda q, d: -(d * q).sum(-1), lambda q, d: (d * q).sum(-1)),
    "You rank by dot product. With vectors of differing lengths, distance gives another order.",
    slip("walked_along_the_axes", lambda query, rows: abs(rows - query).sum(axis=-1)),
    "You add up the sizes of the gaps. A Euclidean distance adds their squares.",
    slip("added_before_squaring", lambda query, rows: abs((rows - query).sum(axis=-1))),
    "You add the differences first, so opposite signs cancel. Square each one before you add.",
    slip("not_squared", lambda q, d: (q - d).sum(axis=-1), lambda q, d: (d - q).sum(axis=-1)),
    "The differences are added with their signs, so they cancel. A distance adds their squares.",
)
_LOWER = Fork(1, slip("farthest_first", -1), "You prefer the larger distance. Lower is better.")
_STEP = Fork(
    lambda rows, far, here, _: min(rows, key=far.__getitem__),
    slip(
        "first_improvement",
        lambda rows, far, here, _: next((n for n in rows if far[n] < far[here]), here),
        lambda rows, far, here, _: next((n for n in rows[::-1] if far[n] < far[here]), here),
    ),
    "You take the first or last link that beats where you stand. Take the best of them all.",
    slip("nearest_to_here", lambda rows, _, at, d: min(rows, key=lambda n: norm(d[n] - d[at]))),
    "You choose the link that is nearest to where you stand. Measure each from the query.",
)
_REACHABLE = Fork(
    lambda links, here: links[here],
    slip("links_ignored", lambda links, here: [n for n in range(len(links)) if n != here]),
    "You consider every document. Only those in `links` for where you stand can be seen.",
    slip("links_both_ways", lambda to, i: [n for n in range(len(to)) if n in to[i] or i in to[n]]),
    "You also follow links backwards. `links[i]` says only where you can go from i.",
)
_NO_LINKS = Fork(
    None,
    slip("no_links_no_answer", min, np.argmin),
    "A document may have no links, and then there is no nearest of them. The walk ends there.",
)
_MOVES = Fork(
    lambda far, path, n: far[n] < far[path[-1]],
    slip("one_step_only", lambda far, path, n: len(path) == 1 and far[n] < far[path[0]]),
    "The walk ends after one step at most. It must go on until no link is nearer the query.",
    slip(
        "compared_with_the_start",
        lambda far, path, n: far[n] < far[path[0]],
        lambda far, path, n: far[n] < far[path[0]] and n not in path,
    ),
    "You move to a link if it is nearer than `start` was. It must be nearer than where you stand.",
)
_PATH = Fork(
    list,
    slip("start_left_out", lambda path: path[1:]),
    "Your list leaves out `start`, where the walk begins.",
    slip("end_only", lambda path: path[-1], lambda path: path[-1:]),
    "You return only the last document. List all that you stood on.",
    slip("end_repeated", lambda path: [*path, path[-1]]),
    "The last document is in your list twice. Add a document only when you move to it.",
)


def _greedy(query: Numbers, documents: Numbers, links: Links, start: int) -> Any:
    far, path = _LOWER() * _DISTANCES(query, documents), [start]
    for _ in links:
        _NO_LINKS(rows := _REACHABLE(links, path[-1]))
        if not rows or not _MOVES(far, path, best := _STEP(rows, far, path[-1], documents)):
            break
        path.append(best)
    return _PATH(path)


def _graph_search(rng: Rng) -> tuple[Numbers, Numbers, Links, int]:
    count = int(rng.integers(7, 13))
    while True:
        query, documents = tenths(rng, 2), tenths(rng, count, 2)
        far = norm(documents - query, axis=1)
        if apart(far):
            break
    others = (rng.permutation(np.delete(np.arange(count), n)) for n in range(count))
    links = [rows[: rng.integers(2, 4)].tolist() for rows in others]
    return query, documents, links, int(np.argsort(far)[-rng.integers(1, 4)])


_FIVE = (
    *arrays([6, 0], [[0, 0], [3, 0], [1, 3], [5, 3], [7, 0]]),
    [[1, 2], [0], [0, 3], [2, 4], [3]],
)
# The nearest link is neither first nor last, and is not the nearest along the axes.
_FAN = *arrays([0, 0], [[9, 1], [6, 0], [3, 3], [0, 5], [1, 1]]), [[1, 2, 3], [0], [4], [0], [3]]
_DEAD_END = (*arrays([0, 0], [[3, 0], [2, 0], [0, 1]]), [[1], [], [1]])
# From 5 the walk visits every row: 0 by a lone link, and last the query itself.
_CHAIN = (
    *arrays([1, 1, 1], [[1, 1, 1.75], [1, 1, 1], [1, 1.7, 1], [3, 1, 1], [1, 1, 13], [1, 1, 16]]),
    [[2, 3], [2], [1, 0], [0], [3, 5], [4]],
)
_LONG_WALK = *arrays([30], np.arange(24)[:, None]), [[n + 1] for n in range(23)] + [[0]]

GREEDY_WALK = kinds.Function(
    points=2,
    gives_indices=True,
    done_by=("simbook.graph_index.Graph",),
    examples=((*_FIVE, 0), (*_FIVE, 3), (*_FIVE, 4), (*_FAN, 0), (*_CHAIN, 5), (*_LONG_WALK, 0)),
    random=_graph_search,
    edges={"a document with no links": ((*_DEAD_END, 0), (*_DEAD_END, 1))},
    hints=(
        "Keep the path in a list. Its last item is where you stand, and `links` of that says "
        "where you may go.",
        "`min(rows, key=distance)` gives the row with the least `distance(row)`. If you include "
        "where you stand among the rows, the list is never empty.",
    ),
    why="Every move gets strictly nearer, so the walk cannot go round in a circle. It ends at a "
    "local minimum, which need not be the nearest document.",
    model=_greedy,
)

_MERGE = Fork(
    lambda beam, new, _: [*beam, *(n for n in new if n not in beam)],
    slip(
        "repeats_in_the_beam",
        lambda beam, new, _: [*beam, *new],
        lambda beam, new, opened: [*beam, *(n for n in new if n not in opened)],
    ),
    "A document can be in your beam twice, and crowd another out. Each belongs there only once.",
    slip("runners_up_forgotten", lambda beam, new, _: list(new) or beam),
    "Your new beam holds only the links just scored. Keep the old beam too, and cut them together.",
    harmless=[lambda beam, new, _: sorted({*beam, *new})],
)
_CUT = slips.cut_off(
    "width",
    "wrong_width",
    slip("beam_never_cut", lambda beam, width: beam),
    "You open everything within reach, however far from the query. Cut the beam to `width` after "
    "each opening, and open only what is still in it.",
)
_LAST_CUT = Fork(lambda beam, width: beam, harmless=[lambda beam, width: beam[:width]])
_KEEP = Fork(
    lambda beam, far, width: _CUT(sorted(beam, key=far), width),
    slip("cut_not_by_distance", lambda x, far, k: sorted(x[:k], key=far), lambda x, far, k: x[:k]),
    "The beam is not in order of distance when it is cut. The cut must keep the `width` nearest.",
    slip("farthest_kept", lambda beam, far, width: sorted(beam, key=far)[-width:]),
    "The cut keeps the wrong end of the beam. It is the `width` nearest that stay.",
)
_IN_TURN = Fork(
    list,
    slip("stops_at_the_best", lambda beam: beam[:1]),
    "You stop once the best is opened, as greedy search does. Go on until the whole beam is.",
    slip("opened_out_of_order", reversed, sorted),
    "Documents are not opened one at a time, best first. Each opening can push others out.",
)
_STOPS = Fork(
    False,
    slip("one_step_only", True),
    "Only `start` gets opened. Go on until the whole beam has been.",
    slip("stops_at_a_dead_end", lambda rows: not rows),
    "The search ends at a document with no links, though others in the beam still wait their turn.",
)
_RESULT = Fork(
    lambda beam, _: beam,
    slip("nearest_last", lambda beam, _: beam[::-1]),
    "The beam comes back with its best last. Put it first.",
    slip("index_order", lambda beam, _: sorted(beam)),
    "You give the rows in the order of their indices. Order them by distance.",
    slip("best_only", lambda beam, _: beam[0]),
    "A single row comes back. Return the whole beam.",
    slip("opened_returned", lambda beam, opened: opened),
    "You return the documents in the order that they were opened. Return the final beam.",
)


def _beam(query: Numbers, documents: Numbers, links: Links, start: int, width: int) -> Any:
    far, beam, opened = (_LOWER() * _DISTANCES(query, documents)).tolist(), [start], list[int]()
    while waiting := [n for n in _IN_TURN(beam) if n not in opened]:
        opened.append(waiting[0])
        beam = _KEEP(_MERGE(beam, _REACHABLE(links, waiting[0]), opened), far.__getitem__, width)
        if _STOPS(links[waiting[0]]):
            return beam
    return _RESULT(_LAST_CUT(beam, width), opened)


# Opening 2, the nearest, pushes 1 and 3 out of a beam of three, and only they lead to 5.
_PUSHED = (
    *arrays([0], [[9], [5], [4], [6], [3], [1], [2]]),
    [[1, 2, 3], [5], [4, 6], [5], [2], [1], [4]],
)
_CUT_OFF = (*arrays([0], [[3], [2], [1]]), [[1], [0], [1]])  # nothing links to the nearest
_BLIND_ALLEY = (*arrays([0], [[4], [2], [3], [1]]), [[1, 2], [], [3], [2]])
_SPARSE = (*_FIVE, 0, 9), (*_DEAD_END, 0, 3), (*_DEAD_END, 1, 2), (*_BLIND_ALLEY, 0, 2)

BEAM_SEARCH = kinds.Function(
    points=4,
    gives_indices=True,
    done_by=("simbook.graph_index.Graph",),
    examples=(
        *((*_FIVE, 0, 2), (*_FIVE, 0, 1), (*_PUSHED, 0, 3), (*_FAN, 0, 3), (*_CUT_OFF, 0, 2)),
        *((*_CHAIN, 5, 1), (*_CHAIN, 1, 3)),
    ),
    random=lambda rng: (*_graph_search(rng), int(rng.integers(2, 5))),
    edges={"a beam with room to spare, or a document with no links": _SPARSE},
    hints=(
        "Keep two things: the beam, as a list in order of distance, and a set of the rows that "
        "you have opened.",
        "Each time round, list the beam's rows that are not in that set. Stop if there are none, "
        "and otherwise open the first.",
        "`sorted(set(rows), key=distance)[:width]` drops repeats, orders and cuts.",
    ),
    why="Each round opens a new document, so the search ends. A real index also remembers the "
    "distances that it has worked out, and keeps the beam in a heap.",
    model=_beam,
    mistakes=explained(
        slip("never_leaves_start", lambda query, documents, links, start, width: [start]),
        "You always return `start` alone. The documents that it links to must join the beam.",
    ),
)


def _others(documents: Numbers) -> tuple[Numbers, Links]:
    """Each document's distances to the others, in order, and its two links."""
    far = norm(documents[:, None] - documents, axis=2) + np.diag([np.inf] * 4)
    return np.sort(far, axis=1), np.argsort(far, axis=1, kind="stable")[:, :2].tolist()


def _tied(documents: Numbers) -> bool:
    far, _ = _others(documents)
    together = any((a == b).all() for a, b in combinations(documents, 2))
    return bool(together or np.isclose(far[:, 1], far[:, 2], rtol=1e-12, atol=0).any())


def _route(documents: Numbers) -> list[int]:
    return greedy_walk(documents[3], documents, _others(documents)[1], 0)


def _line(*places: int) -> list[list[int]]:
    return [[place, 0] for place in places]


STRANDED_DOCUMENT = kinds.Construct(
    points=2,
    shape=(4, 2),
    expects="a list of four vectors, each with two components",
    measure=lambda documents: {
        "each one's links, counting from 1": np.add(_others(documents)[1], 1),
        "the walk": np.add(_route(documents), 1),
    },
    hints=(
        "Links run one way. The fourth links to its two nearest, but must they link to it?",
        "Could the first three spend all their links on one another?",
    ),
    why="Being someone's nearest is not mutual, so an outlier may have no link coming in, and no "
    "beam can find it. HNSW links each newcomer both ways for that reason.",
    mistakes=explained(
        slip("tied_links", _line(0, 1, -2, 2), looks_like=_tied),
        "Two of your documents coincide, or one has a tie for its second link. Move one a little.",
        slip("linked_directly", _line(0, 1, 9, 3), looks_like=lambda rows: _route(rows) == [0, 3]),
        "The fourth is one of the first's two nearest, so a single step finds it.",
        slip("linked_on_the_way", _line(0, 2, 5, 9), looks_like=lambda rows: 3 in _route(rows)),
        "The first does not link to the fourth, but it leads to a document that does.",
    ),
)

MENDING_LOW_RECALL = kinds.Choice(
    points=1,
    hints=(
        "Which settings are used while the links are made, and which while they are followed?",
        "Were the missing neighbours scored wrongly, or never scored?",
    ),
    why="The width belongs to the search and not to the graph, so it can change with every query. "
    "Raise it until the recall is enough, and rebuild only if that is too slow.",
    mistakes=explained(
        slip("links_are_already_made", "a"),
        "`M` limits the links as they are made. It could help, but only after a whole new build.",
        slip("construction_is_over", "c"),
        "That sets how many candidates a new document considers. Those already in the graph keep "
        "the links that they have.",
        slip("scores_were_already_exact", "d"),
        "Rescoring mends rough scores, and these came from the full vectors. The missing "
        "neighbours were never reached.",
    ),
)

_ERROR = sp.expand((x - c) ** 2 + (y - c) ** 2)

BEST_CENTROID_STEPS = kinds.Derivation(
    points=3,
    where=free("x y c"),
    steps=(
        Step("give the error, multiplied out", "x y c", is_expanded),
        Step("give the best c", "x y"),
        Step("give the error that is left, as a number times a square", "x y", is_sum_of_squares),
    ),
    hints=(
        "Collect the terms in c² and in c, and take out a factor of 2.",
        "Complete the square: c² − 2kc is (c − k)² − k², which is least at c = k. What is k?",
        "Put your c back into the two brackets. They differ only in sign.",
    ),
    why="The error is 2(c − mean)² plus a part that no c can touch. The same holds for any number "
    "of points and for each component, so k-means never makes the error worse by moving to a mean.",
    mistakes=explained(
        slip("squared_term_by_term", {1: x**2 + y**2 + 2 * c**2}),
        "(x − c)² has a cross term, −2xc, as well as the two squares.",
        slip("one_square_of_c", {1: _ERROR - c**2}),
        "Each of the two brackets gives a c².",
        slip("factor_of_two_lost", {2: x + y}),
        "The c² has a 2 in front of it. Take that out before you complete the square.",
        slip("half_the_gap", {2: (x - y) / 2}),
        "That is how far the best c lies from each number, and not where it is.",
        slip("one_error_only", {3: (x - y) ** 2 / 4}),
        "That is the error for one of the two numbers. Add the other's.",
        slip("half_not_squared", {3: (x - y) ** 2}),
        "Each number is half of the gap from c, and the half is squared too.",
    ),
)

_PIECES = Fork(
    lambda vector, count: vector.reshape(count, -1),
    slip("pieces_interleaved", lambda vector, count: vector.reshape(-1, count).T),
    "You deal the components out in turn. A piece is a run of consecutive ones.",
    slip("pieces_overlap", lambda v, count: v[np.add.outer(range(count), range(len(v) // count))]),
    "Your piece j starts at component j. It starts at j times the size of a piece.",
    slip("first_piece_every_time", lambda vector, count: vector.reshape(count, -1)[[0] * count]),
    "You use the first piece every time. Move along the vector.",
)
_BOOKS = Fork(
    np.asarray,
    slip("one_codebook_for_all", lambda codebooks: codebooks[[0] * len(codebooks)]),
    "You use the first codebook for every piece. Each piece has its own.",
)
_CODE = Fork(
    lambda far, books: far.argmin(axis=1),
    slip("distances_for_indices", lambda far, _: far.min(axis=1), lambda far, _: far.min(1) ** 2),
    "You return the centroids' scores. The code says which centroids they are: their indices.",
    slip(
        "centroids_for_indices",
        lambda far, books: books[range(len(far)), far.argmin(axis=1)],
        lambda far, books: books[range(len(far)), far.argmin(axis=1)].ravel(),
    ),
    "You return the centroids themselves. The code holds only their indices.",
    slip("wrong_axis", lambda far, books: far.argmin(axis=0)),
    "You find the best piece for each centroid. It is each piece that chooses.",
    slip("counted_from_one", lambda far, books: far.argmin(axis=1) + 1),
    "Each code is one too high. Indices count from 0.",
)


def _encode(document: Numbers, books: Numbers) -> Any:
    far = _DISTANCES(_PIECES(document, len(books))[:, None], _BOOKS(books))
    return _CODE(_LOWER() * far, books)


def _vector_and_codebooks(rng: Rng) -> tuple[Numbers, Numbers]:
    pieces, centroids, size = (int(rng.integers(2, most)) for most in (5, 6, 4))
    while True:
        vector, codebooks = tenths(rng, pieces * size), tenths(rng, pieces, centroids, size)
        if all(map(apart, norm(codebooks - vector.reshape(pieces, 1, size), axis=2))):
            return vector, codebooks


_QUERY, _CODEBOOKS = arrays([1, 2, 3, 4], [[[0, 0], [1, 3]], [[3, 2], [0, 0]]])

PQ_ENCODE = kinds.Function(
    points=3,
    gives_indices=True,
    examples=(
        (_QUERY, _CODEBOOKS),
        arrays([0, 0, 5, 1], [[[0, 5], [3, 3], [9, 9]], [[9, 9], [0, 1], [4, 1]]]),
        arrays([0.4, -2, 7], [[[0], [1]], [[0], [-3]], [[5], [8]]]),
        arrays([1, 2, -3], [[[1, 2, 3], [1, 2, -2.9], [1, 2, -3], [1, 2, -2.5]]]),
    ),
    random=_vector_and_codebooks,
    edges={"a codebook of 256 centroids": (arrays([200.25], np.arange(256).reshape(1, -1, 1)),)},
    hints=(
        "`np.split(document, len(codebooks))` cuts the vector into its pieces.",
        "For one piece, `codebook - piece` has a row for each centroid. Take each row's length, "
        "and then `argmin`.",
    ),
    why="The squared distance splits by piece, so choosing each piece's nearest centroid finds "
    "the nearest of all the combinations, without trying them.",
    model=_encode,
    mistakes=explained(
        slip("codes_wrap_round", lambda *case: np.array(pq_encode(*case)).astype(np.int8)),
        "A code above 127 comes out negative, as in an `int8`. A byte of 0 to 255 is a `uint8`.",
    ),
)

_TABLE_ENTRY = Fork(
    lambda books, pieces: np.square(books - pieces).sum(axis=2),
    slip("distances_added", lambda books, pieces: norm(books - pieces, axis=2)),
    "You take each piece's plain distance. Only squared distances add up over the pieces.",
    slip("dot_product_for_distance", lambda books, pieces: (books * pieces).sum(axis=2)),
    "You take each piece's dot product with its centroid. Here it is their squared distance.",
    slip("added_before_squaring", lambda books, pieces: np.square((books - pieces).sum(axis=2))),
    "You add a piece's gaps and then square, so opposite signs cancel. Square each gap first.",
    slip("not_squared", lambda b, p: abs(b - p).sum(axis=2), lambda b, p: (p - b).sum(axis=2)),
    "The gaps reach the sum unsquared. A squared distance adds the square of each.",
    slip(
        "averaged_the_squares",
        lambda books, pieces: np.square(books - pieces).mean(axis=2),
        lambda books, pieces: np.square(books - pieces).mean(axis=2) / len(books),
    ),
    "You average the squared gaps. A squared distance is their sum.",
)
_AS_ASKED = Fork(
    lambda pieces, books: pieces,
    slip("query_quantised", lambda p, b: b[range(len(b)), norm(b - p[:, None], axis=2).argmin(1)]),
    "You replace the query by its nearest centroids too, which adds error. Use it as it is.",
)
_LOOK_UP = Fork(
    lambda tables, codes: tables[np.arange(len(tables)), codes],
    slip("first_table_only", np.take),
    "Every code is scored as if it were the first piece's. Code j needs piece j and codebook j.",
    slip("counted_from_one", lambda tables, codes: tables[np.arange(len(tables)), codes - 1]),
    "You take the centroid before the one that a code names. Codes count from 0 already.",
)
_ADD_ENTRIES = Fork(
    lambda entries: entries.sum(axis=1),
    slip("entries_not_summed", np.asarray),
    "You return an entry for each piece. Add a document's up.",
    slip("wrong_axis", lambda entries: entries.sum(axis=0)),
    "You add over the documents. Add over the pieces, to get one number a document.",
    slip("last_piece_only", lambda entries: entries[:, -1]),
    "Only the last piece counts. Add every piece's entry to the total.",
    slip("total_not_reset", lambda entries: entries.sum(axis=1).cumsum()),
    "Your total carries over from one document to the next. Start it at 0 for each.",
    slip("entries_averaged", lambda entries: entries.mean(axis=1)),
    "You average the pieces' entries. Add them up.",
)
_TOTALS = Fork(
    np.asarray,
    slip("root_taken", np.sqrt),
    "You give the root of the total. The squared distance is wanted.",
    slip("total_squared", np.square),
    "You square the total. It is each piece's entry that is a square, and those are just added.",
)


def _looked_up(query: Numbers, codes: Any, codebooks: Numbers) -> Any:
    pieces = _AS_ASKED(_PIECES(query, len(codebooks)), codebooks)
    tables = known("the look-up tables", _TABLE_ENTRY(_BOOKS(codebooks), pieces[:, None]))
    return slips.UNSORTED(_TOTALS(_ADD_ENTRIES(_LOOK_UP(tables, codes))))


def _coded_search(rng: Rng) -> tuple[Any, ...]:
    query, codebooks = _vector_and_codebooks(rng)
    pieces, centroids, _ = codebooks.shape
    return query, rng.integers(centroids, size=(rng.integers(2, 6), pieces)), codebooks


PQ_DISTANCES = kinds.Function(
    points=3,
    done_by=("simbook.product_quantiser.Quantised",),
    examples=(
        (_QUERY, np.array([[1, 0]]), _CODEBOOKS),
        (_QUERY, np.array([[0, 0], [0, 1], [1, 1]]), _CODEBOOKS),
        (_QUERY[:2], np.array([[1], [0], [1]]), np.array([[[4.0, 0], [1, 2]]])),
    ),
    random=_coded_search,
    hints=(
        "First make the tables: for each piece, the squared distance from that piece of the query "
        "to each centroid in its codebook.",
        "`tables[j][codes[:, j]]` looks up piece j for every document at once. Add those over j.",
    ),
    why="The tables cost as much as scoring one codebook's worth of whole vectors. After that, a "
    "document costs one look-up a piece, however many components it had.",
    model=_looked_up,
)

_TARGET = Fork(
    lambda squares, rows: squares.max(),
    slip("norm_of_the_whole_matrix", lambda squares, rows: squares.sum()),
    "Your R is the whole matrix's length, as from `norm` with no `axis`. It is the longest row's.",
    slip("largest_component_for_length", lambda _, d: d.max() ** 2, lambda _, d: (d**2).max()),
    "Your R is the largest component. It is the greatest length of a row.",
    slip("longest_from_the_columns", lambda squares, rows: np.square(rows).max(axis=0).sum()),
    "Your R is built from each column's largest component. Take each row's length first.",
    slip("longest_so_far", lambda squares, rows: np.maximum.accumulate(squares)),
    "You use the longest row so far. Find the longest of all before you start.",
    slip("lifted_to_length_one", 1.0),
    "Your R is always 1. It is the greatest length of a row.",
)
_GAP = Fork(
    np.subtract,
    slip("lengths_not_squared", lambda r, s: r**0.5 - s**0.5, lambda r, s: (r**0.5 - s**0.5) ** 2),
    "You subtract one length from another. It is squared lengths that add up, by Pythagoras.",
    slip("radius_not_squared", lambda target, squares: target**0.5 - squares),
    "You subtract a squared length from R itself. Square R too.",
)
_GUARD = Fork(np.asarray, harmless=[np.abs, lambda gap: gap.clip(min=0)])
_EXTRA = Fork(
    np.sqrt,
    slip("no_square_root", np.asarray),
    "The gap goes in with no root taken. It is what the new component's square must be.",
)
_ATTACH = Fork(
    lambda rows, extra: np.column_stack([rows, extra]),
    slip("column_in_front", lambda d, x: np.c_[x, d], lambda d, x: np.insert(d, -1, x, axis=1)),
    "Your new column is in front of an old one. It goes at the end, where the query has its 0.",
    slip("column_alone", lambda rows, extra: extra, lambda rows, extra: extra[:, None]),
    "You return only the new components. Join them on to the documents.",
    slip("flattened", np.append),
    "Your result is one flat row, as `np.append` gives with no `axis`. Try `np.column_stack`.",
    slip("added_not_joined", lambda rows, extra: rows + extra[:, None]),
    "The new component is added to each old one. `+` joins two lists, but with an array it adds.",
)


def _lift(documents: Numbers) -> Any:
    squares = known("the squared lengths", np.square(documents).sum(axis=1))
    return _ATTACH(documents, _EXTRA(_GUARD(_GAP(_TARGET(squares, documents), squares))))


def _lifted_alike(_: object, actual: Any, expected: Numbers) -> bool:
    """Beside 0, a root turns a rounding error of ε into one of √ε. So compare the squares."""
    rows, wanted = np.asarray(actual, dtype=float), expected * abs(expected)
    room = 1e-5 + 1e-6 * abs(wanted).sum(axis=1).max()
    return rows.shape == wanted.shape and np.allclose(rows * abs(rows), wanted, atol=room)


def _with_a_whole_longest_length(rng: Rng) -> tuple[Numbers]:
    """Its root and square are exact, which leaves rounding to the edge cases."""
    documents = tenths(rng, int(rng.integers(2, 6)), int(rng.integers(2, 5)))
    longest = np.zeros(documents.shape[1])
    longest[:2] = rng.choice([[6, -8], [5, 12], [-9, 12]])
    documents[rng.integers(len(documents))] = rng.permutation(longest)
    return (documents,)


LIFT_DOCUMENTS = kinds.Function(
    points=2,
    done_by=("simbook.distances.lifted",),
    examples=(
        arrays([[3, 4], [3, 0]]),
        arrays([[-3], [1], [3], [5]]),
        arrays([[1, 2, 2], [1, 0, 0]]),
        arrays([[0, 0], [-6, -8], [2, 1]]),
        arrays([[0.5, 0], [0.375, 0.5]]),  # too small an R still has a root here
        arrays([[0, -1], [1, 0], [0.998, 0]]),
        arrays([[2, -1, 2]]),
    ),
    random=_with_a_whole_longest_length,
    edges={
        "a longest length that a float cannot hold": (
            arrays([[1, 1, 1], [1, 0, 0]]),
            arrays([[1, 0], [1, 1]]),
            arrays([[2, 3], [-1, 2], [0, 1]]),
        ),
        "an array of integers": ((np.array([[3, 4], [1, 1]]),),),
    },
    accepts=_lifted_alike,
    hints=(
        "Work out each row's squared length. The largest of those is R².",
        "`np.column_stack([matrix, column])` joins a column on at the end.",
    ),
    why="Once all the documents have one length, distance and dot product rank them alike, and "
    "the query's extra 0 keeps the new component out of every dot product.",
    model=_lift,
    mistakes=explained(
        slip(
            "root_of_a_rounding_error",
            lambda d: np.c_[d, np.sqrt(norm(d, axis=1).max() ** 2 - np.square(d).sum(axis=1))],
            looks_like=lambda case, actual, _: (
                np.isnan(actual).any()
                and _lifted_alike(case, np.nan_to_num(actual), lift_documents(*case))
            ),
        ),
        "The longest row gets NaN. Taking a root and squaring it again can lose a hair, which "
        "leaves the root of a negative number. Find R² among the squared lengths themselves.",
    ),
)

STARVED_FILTER = kinds.Exact(
    points=1,
    tolerance=1e-12,
    numbers=kinds.OwnNumbers(
        book=(12, sp.Rational(1, 4)),
        draw=lambda rng: (int(rng.integers(6, 16)), sp.Rational(1, int(rng.integers(3, 7)))),
        question="A search fetches {0} documents and then filters them. Each passes with "
        "probability {1}, independently of the others. Give a list of two exact numbers: how many "
        "are left on average, and the probability that none is left.",
        solve=lambda s, p: [s * p, (1 - p) ** s],
    ),
    hints=(
        "None is left only if every one fails. What is the chance that one fails?",
        "The chances of independent events multiply. Leave the power as a power, of an "
        "`sp.Rational`.",
    ),
    why="An average of a few results hides queries that get none. A filter that follows the "
    "subject makes those far commoner than this.",
    mistakes=explained(
        slip("all_pass", lambda s, p: [s * p, p**s]),
        "Your probability is the chance that they all pass.",
        slip("at_least_one", lambda s, p: [s * p, 1 - (1 - p) ** s]),
        "Your probability is the chance that at least one is left.",
        slip("one_document_only", lambda s, p: [s * p, 1 - p]),
        "Your probability is the chance that one document fails. All must.",
        slip("not_all_pass", lambda s, p: [s * p, 1 - p**s]),
        "Your probability is the chance that at least one fails. All must.",
        slip("counted_the_dropped", lambda s, p: [s * (1 - p), (1 - p) ** s]),
        "Your average counts those that are dropped.",
    ),
)

_FLOAT = Fork(
    4,
    slip("components_for_bytes", 1),
    "A float32 takes 4 bytes, in a vector and in a codebook alike.",
    slip("bits_for_bytes", 32),
    "The 32 in float32 counts bits. There are 8 to a byte.",
)
_LINK_BYTES = Fork(
    lambda m: 4 * 2 * m,
    slip("half_the_links", lambda m: 4 * m),
    "The bottom layer has room for 2M links a document.",
    slip("links_for_bytes", lambda m: 2 * m),
    "Each link takes 4 bytes.",
    slip("links_left_out", 0),
    "HNSW keeps its links as well as the vectors.",
)
_CODE_BYTES = Fork(
    1,
    slip("codes_as_floats", 4),
    "A code holds one number from 0 to 255 for each piece, which takes a single byte.",
)
_CODEBOOK_NUMBERS = Fork(
    lambda n, pieces: 256 * n,
    slip("codebooks_left_out", 0),
    "PQ keeps its codebooks as well as the codes.",
    slip("whole_vectors_as_centroids", lambda n, pieces: 256 * n * pieces),
    "A centroid is only as long as its piece, and not as long as a whole vector.",
    slip("one_codebook_for_all", lambda n, pieces: 256 * n // pieces),
    "You count one codebook. Each piece has its own.",
    slip("one_number_a_centroid", lambda n, pieces: 256 * pieces),
    "A centroid is not one number: it has as many components as its piece.",
)


def _sizes(count: int, n: int, m: int, pieces: int) -> list[int]:
    graph, codes = count * (_FLOAT() * n + _LINK_BYTES(m)), count * pieces * _CODE_BYTES()
    return [graph, codes + _FLOAT() * _CODEBOOK_NUMBERS(n, pieces)]


INDEX_BYTES = kinds.Exact(
    points=2,
    numbers=kinds.OwnNumbers(
        book=(2_000_000, 768, 16, 96),
        draw=lambda rng: (
            int(rng.integers(1, 10)) * 1_000_000,
            int(rng.choice([384, 768, 1536])),
            int(rng.choice([12, 16, 32])),
            int(rng.choice([24, 48, 96])),
        ),
        question="You have {0} documents of dimension {1}. Give a list of two sizes, in bytes. The "
        "first is for HNSW with M = {2}: count the float32 vectors and the bottom layer's 2M links "
        "of 4 bytes each, and nothing else. The second is for PQ with {3} pieces of 256 centroids "
        "each: count the codes and the float32 codebooks.",
        solve=lambda count, n, m, pieces: [count * (4 * n + 8 * m), count * pieces + 1024 * n],
        apart=("half_the_links", "links_for_bytes", "codes_as_floats", "codebooks_left_out"),
    ),
    hints=(
        "For HNSW, find the bytes of one document, its vector and its links, and then multiply.",
        "PQ has a cost for each document, and a fixed cost. How many components has one centroid, "
        "and how many centroids are there in all?",
    ),
    why="A graph makes an index a little larger than its vectors, and codes make it many times "
    "smaller. One saves time and the other memory.",
    model=_sizes,
)

INDEX_FOR_THE_ARCHIVE = kinds.Written(
    points=2,
    hints=(
        "Size the plain vectors first. Does anything that keeps them whole fit in the memory?",
        "How many documents has one customer? How many of those would a shortlist of 100 hold?",
    ),
    rubric=(
        "Shows that the full vectors, about 77 GB, do not fit in memory.",
        "Keeps codes in memory, with a size that fits, and rescores from disk.",
        "Filters first for one customer, and searches their 5,000 or so exactly.",
        "Measures neighbour recall against exact search, with and without the filter.",
    ),
)
