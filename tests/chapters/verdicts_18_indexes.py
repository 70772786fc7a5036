"""Chapter 18: wrong answers as learners write them, and equivalent mutants."""

import math

import numpy as np
import sympy as sp
from numpy.linalg import norm

from solutions.ch18_indexes import best_centroid_steps, x, y
from tests.chapters.verdicts_16_training import unread


def first_nearer(query, documents, links, start):
    far, path = norm(documents - query, axis=1), [start]
    while nearer := [n for n in links[path[-1]] if far[n] < far[path[-1]]]:
        path.append(nearer[0])
    return path


def flood(query, documents, links, start, width):
    seen, waiting = {start}, [start]
    while waiting:
        new = set(links[waiting.pop()]) - seen
        seen |= new
        waiting += new
    return sorted(seen, key=lambda n: norm(documents[n] - query))[:width]


def with_repeats(query, documents, links, start, width):
    beam, opened = [start], []
    while waiting := [n for n in beam if n not in opened]:
        opened.append(waiting[0])
        beam = sorted(beam + links[waiting[0]], key=lambda n: norm(documents[n] - query))[:width]
    return beam


def lowest_row_first(query, documents, links, start, width):
    beam, opened, far = [start], set(), norm(documents - query, axis=1)
    while waiting := set(beam) - opened:
        opened.add(min(waiting))
        beam = sorted({*beam, *links[min(waiting)]}, key=far.__getitem__)[:width]
    return beam


def never_to_row_zero(query, documents, links, start):
    far, path = norm(documents - query, axis=1), [start]
    while (best := min([path[-1], *links[path[-1]]], key=far.__getitem__)) and best != path[-1]:
        path.append(best)
    return path


def searching(cut=lambda rows, width: rows[:width], goes_on=lambda rows: True):
    def answer(query, documents, links, start, width):
        beam, opened, far = [start], set(), norm(documents - query, axis=1)
        while (waiting := [n for n in beam if n not in opened]) and goes_on(links[waiting[0]]):
            opened.add(waiting[0])
            beam = cut(sorted({*beam, *links[waiting[0]]}, key=far.__getitem__), width)
        return beam

    return unread(answer)


def first_table(query, codes, books):
    tables = np.square(books - query.reshape(len(books), 1, -1)).sum(axis=2)
    return np.take(tables, codes).sum(axis=1)


def backwards(documents):
    squares = np.square(documents).sum(axis=1)
    return np.c_[documents, [math.sqrt(square - squares.max()) for square in squares]]


def by_piece(choose):
    return lambda vector, books: [
        choose(piece, book) for piece, book in zip(np.split(vector, len(books)), books, strict=True)
    ]


def looped(gap):
    return lambda query, codes, books: [
        sum(gap(piece - books[j][code[j]]) for j, piece in enumerate(np.split(query, len(books))))
        for code in codes
    ]


def lift(extra):
    return lambda d: np.c_[d, extra(norm(d, axis=1).max(), norm(d, axis=1), (d**2).sum(axis=1))]


WRONG = [
    ("greedy_walk", first_nearer, "first_improvement"),
    ("greedy_walk", unread(lambda query, documents, links, start: [start]), "wrong_shape"),
    ("beam_search", lambda query, documents, links, start, width: [start], "never_leaves_start"),
    ("beam_search", lowest_row_first, "opened_out_of_order"),
    ("greedy_walk", unread(never_to_row_zero), "wrong_shape"),
    ("beam_search", searching(goes_on=bool), "stops_at_a_dead_end"),
    ("beam_search", searching(cut=lambda rows, width: rows[-width:]), "farthest_kept"),
    ("pq_encode", by_piece(lambda p, book: np.argmin((p - book).sum(axis=1))), "not_squared"),
    (
        "lift_documents",
        lambda d: d + np.sqrt((d * d).sum(1).max() - (d * d).sum(1))[:, None],
        "added_not_joined",
    ),
    ("beam_search", flood, "beam_never_cut"),
    ("beam_search", with_repeats, "repeats_in_the_beam"),
    ("stranded_document", [[0, 0], [1, 0], [3, 0], [5.5, 0]], "linked_on_the_way"),
    ("stranded_document", [[0, 0], [0, 0], [0, 0], [9, 9]], "tied_links"),
    ("best_centroid_steps", [*best_centroid_steps[:2], ((x - y) / 2) ** 2], "one_error_only"),
    ("pq_encode", by_piece(lambda p, book: np.argmax(book @ p)), "dot_product_for_distance"),
    ("pq_encode", by_piece(lambda p, book: np.argmax(norm(book - p, axis=1))), "farthest_first"),
    ("pq_encode", by_piece(lambda p, book: min(norm(book - p, axis=1))), "distances_for_indices"),
    ("pq_distances", first_table, "first_table_only"),
    ("pq_distances", looped(norm), "distances_added"),
    ("pq_distances", looped(lambda gap: sum(gap) ** 2), "added_before_squaring"),
    ("lift_documents", lift(lambda r, _, s: np.sqrt(r * r - s)), "root_of_a_rounding_error"),
    ("lift_documents", lift(lambda r, lengths, _: r**2 - lengths**2), "no_square_root"),
    ("lift_documents", lift(lambda r, lengths, _: r - lengths), "lengths_not_squared"),
    ("lift_documents", unread(backwards), "raised_an_exception"),
    ("starved_filter", [3, sp.Rational(1, 4) ** 12], "all_pass"),
    ("index_bytes", [6_272_000_000, 192_786_432], "half_the_links"),
    ("index_bytes", [6_400_000_000, 192_000_000], "codebooks_left_out"),
]

EQUIVALENT = {}
