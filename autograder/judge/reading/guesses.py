"""Edits that nothing in the code asks for. One counts only if the cases bear it out."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from autograder.judge.reading import formulas, habits, passes, places, repeats, surplus
from autograder.judge.reading.edit import Edit, Found, Slot, called, slots
from autograder.judge.reading.findings import Trust
from autograder.judge.reading.statements import statement_edits

Family = Callable[[Slot, Any], Iterator[Edit]]


def guessed_edits(function: ast.FunctionDef, held: places.Held) -> Iterator[Edit]:
    """Where several mend an answer the first is believed, so the more telling come first.

    A needless test or cut comes before any change to one, which may only put it out of action.
    """
    found = list(slots(function))

    def each(*families: Family) -> Iterator[Edit]:
        for family in families:
            yield from _singly_and_together(family, found)

    yield from each(
        formulas.integers, formulas.booleans, surplus.afterthoughts, surplus.needless_tests
    )
    yield from each(habits.notation, habits.counting_from_one, habits.below_zero)
    yield from habits.dict_values(found, held)
    yield from habits.index_zero(found, held)
    yield from repeats.copied_lines(function)
    yield from repeats.found_by_value(function)
    yield from places.copies(function)
    yield from passes.bounds(function)
    yield from passes.counts(function)
    yield from each(formulas.brackets, places.ends, formulas.calls, places.indexing)
    yield from statement_edits(function)
    yield from each(surplus.needless_steps)
    yield from places.looked_up(function, found)
    yield from places.positions(function, found, held)
    yield from each(formulas.comparisons, formulas.operators, formulas.constants)
    yield from each(places.slices)
    yield from places.unread_variables(function, found)
    yield from places.other_variables(function, found, held)
    yield from each(formulas.added_steps)


def _singly_and_together(family: Family, found: Found) -> Iterator[Edit]:
    """A slip is often made twice, as for the query and for the documents."""
    alike: dict[object, list[list[Edit]]] = {}
    for slot, node in found:
        if edits := list(family(slot, node)):
            yield from edits
            if isinstance(node, ast.Call | ast.BinOp | ast.Compare | ast.Slice | ast.Name):
                form = called(node), len(edits), *map(type, ast.walk(node))
                alike.setdefault(form, []).append(edits)
    for twins in alike.values():
        for same in zip(*twins, strict=True) if len(twins) > 1 else ():
            # One of them may have been right, so that together they make a slip of the record's.
            changes = [x for edit in same for x in edit.changes]
            yield replace(same[0], changes=changes, trust=min(same[0].trust, Trust.FITS))
