"""The slips that belong to no exercise. Each points to a line, and leaves it to be mended.

An explanation says what its edit shows of the code, and does not guess at what was meant.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    """`{}` in the explanation stands for the variable or function concerned."""

    explanation: str
    needs_fractions: bool = False  # it may be right, or fit by chance, where results are whole
    shows_by_a_gain: bool = False  # it is a slip if its edit makes some variable right
    may_be_harmless: bool = False  # a right answer may have it, so it is a slip only in a mend
    may_drop_a_guard: bool = False  # so its edit must do no harm on the edge cases
    overrules: bool = False  # where its edit mends the answer, the record's slip was never meant
    is_vague: bool = False  # a symptom such as "twice the right result" says more


KINDS = {
    # Names and values
    "argument_unused": Kind("You never use the argument `{}`, though the result depends on it."),
    "notebook_variable": Kind(
        "You use `{}`, which is not one of the function's arguments but a name from elsewhere in "
        "the notebook. The checker's inputs arrive only through the arguments.",
        overrules=True,
    ),
    "undefined_name": Kind(
        "You use `{}`, which is not defined. Is it meant to be one of the function's arguments? If "
        "not, check its spelling, and that you define or import it first."
    ),
    "misspelt_name": Kind("`{}` is not defined. A name that you did define was meant."),
    "wrong_variable": Kind(
        "This line uses `{}` where something else belongs.", may_drop_a_guard=True
    ),
    "same_value_twice": Kind(
        "This line works out the very same value as the one before it, and needs another variable."
    ),
    "fixed_number": Kind(
        "This line has a fixed {} where the number must come from the arguments.",
    ),
    "variable_unused": Kind("You set `{}` and never use it. This line needs it."),
    "remembers_between_calls": Kind(
        "Two calls with the same input give different results, so something is kept from one to "
        "the next. Make your list or total afresh inside the function."
    ),
    "result_thrown_away": Kind(
        "This line works out a new value and throws it away. The original stays as it was, unless "
        "you assign the result to a name.",
        overrules=True,
    ),
    "returned_nothing": Kind(
        "The result is worked out, and never returned. Printing a value shows it to you, not to "
        "the caller."
    ),
    "second_return": Kind(
        "This line is never reached, since the `return` above it ends the function. One `return` "
        "can give two values, with a comma between them."
    ),
    "method_returns_none": Kind(
        "This method changes its list or array in place and gives `None`, which you then use as "
        "its result."
    ),
    "function_not_called": Kind("This line names a method and never calls it. A call needs `()`."),
    "aliased_rows": Kind(
        "Your rows are all one and the same list, so writing to one writes to them all. "
        "Multiplying a list repeats it and copies nothing: make each row anew.",
        overrules=True,
    ),
    "not_a_copy": Kind(
        "`{}` is no copy, but the same array under another name. Writing to it changes values that "
        "you still read. `.copy()` makes a separate one."
    ),
    "value_overwritten": Kind("`{}` is replaced here before its earlier value has been used."),
    "pair_taken_apart": Kind(
        "`+=` adds a tuple's items to the list one by one. `append` keeps them together."
    ),
    "half_a_swap": Kind(
        "This line overwrites the value that the next one needs, so both places end up the same. "
        "Swap in one step: `x, y = y, x`."
    ),
    "plus_after_equals": Kind(
        "`=+` does not add: it replaces the total with what follows. Adding is `+=`.",
        overrules=True,
    ),
    "doubled_sign": Kind(
        "Python has no `++` or `--`, so this line leaves `{}` as it was.", overrules=True
    ),
    "keys_for_values": Kind(
        "This line goes through the keys of `{}`, and needs what is stored under them."
    ),
    # Loops
    "return_inside_the_loop": Kind(
        "This line ends the function during the loop's first pass, before the rest have had their "
        "turn. Look at its indentation."
    ),
    "leaves_the_loop_early": Kind("This `break` leaves the loop while later items still count."),
    "total_overwritten": Kind(
        "Each pass of the loop replaces `{}`, where it should build on it.", shows_by_a_gain=True
    ),
    "higher_value_overwritten": Kind(
        "This line replaces `{}` even when the value that it has already is higher."
    ),
    "reset_inside_the_loop": Kind(
        "`{}` starts again on every pass of the loop, so what came before is lost."
    ),
    "not_reset": Kind(
        "`{}` is set up before a loop and not inside it, so it carries over from one pass to the "
        "next.",
        overrules=True,
    ),
    "not_reset_between_loops": Kind(
        "This loop carries on with `{}` as an earlier one left it. It must start again."
    ),
    "items_used_as_indices": Kind(
        "This loop hands out the items of `{}`, and you use each as an index. "
        "`range(len(...))` hands out indices."
    ),
    "zip_left_out": Kind(
        "This loop goes through the two collections one after the other. `zip` goes through them "
        "side by side."
    ),
    "wrong_starting_value": Kind("`{}` does not start from the value that the loop needs."),
    "start_is_never_beaten": Kind(
        "`{}` starts from a value that the real ones may never beat. Start from one that the first "
        "of them is sure to replace."
    ),
    "wrong_indentation": Kind(
        "This line is on the wrong side of a loop or an `if`, so it runs too often or too seldom. "
        "Look at its indentation.",
    ),
    "step_inside_the_loop": Kind(
        "Part of this line belongs once, after the loop, and is done on every pass.",
        needs_fractions=True,
    ),
    "loop_variable_set": Kind(
        "This line gives the loop's own variable `{}` a new value, and the array that it came from "
        "stays as it was.",
        overrules=True,
    ),
    "changed_while_looping": Kind(
        "This line changes `{}` while a loop is going through it, which the loop cannot follow."
    ),
    "changes_pile_up": Kind(
        "Each pass of the loop changes `{}` again, so the changes pile up. Every pass should start "
        "from the same value.",
        needs_fractions=True,
    ),
    "half_changed": Kind(
        "This line works from all of `{}`, though earlier passes have overwritten part of it. Work "
        "that value out once, before the loop."
    ),
    "never_updated": Kind(
        "`{}` keeps the value that it starts with, though the loop reads it on every pass."
    ),
    "last_pass_only": Kind(
        "Each pass of the loop replaces `{}` before it has been used, so only the last pass counts."
    ),
    "leftover_counter": Kind(
        "The loop that sets `{}` has ended by this line, so here it always holds its last value."
    ),
    "fixed_count": Kind(
        "This loop goes through the same fixed range whatever it is given. What it goes through "
        "must come from the arguments."
    ),
    "late_start": Kind(
        "This loop starts part of the way through, so the earlier items are missed.",
        needs_fractions=True,
    ),
    "stops_one_short": Kind(
        "This loop stops one short, and misses the last item. `range(n)` already ends at n − 1."
    ),
    "skips_the_first": Kind(
        "This loop starts at 1, and misses the first item. Indices start at 0."
    ),
    "runs_off_the_end": Kind(
        "This loop can go on past the last item of what it looks in. It must stop there too."
    ),
    "wrong_loop_count": Kind(
        "This loop does not make the right number of passes. Look at what it counts.",
        shows_by_a_gain=True,
    ),
    # Places
    "off_by_one": Kind(
        "A number is one out, on this line or where its result is used. If it counts places, "
        "remember that indices and `range` start at 0 and stop before their end, and that ranks "
        "start at 1.",
        shows_by_a_gain=True,
    ),
    "indices_from_one": Kind(
        "This line counts from 1 to n, and here the count must run from 0 to n − 1, as indices do."
    ),
    "slice_from_one": Kind(
        "The slice on this line starts at 1, and so misses the first item. Indices start at 0."
    ),
    "slice_one_short": Kind(
        "The slice on this line keeps one item too few. A slice already stops before its end."
    ),
    "negative_slice_end": Kind(
        "An end of this slice can fall below 0, and Python then counts it from the far end."
    ),
    "indices_for_ids": Kind("This line uses a position where the item in that position is needed."),
    "items_for_indices": Kind(
        "This line gives the item in a position, where the position is needed."
    ),
    "tuple_from_where": Kind(
        "`np.{}` gives a tuple, with one array of positions for each axis. The positions "
        "themselves are needed."
    ),
    "first_of_equal_items": Kind(
        "`.index` finds the first item with that value, so a repeat gets an earlier position. "
        "`enumerate` gives each item's own."
    ),
    "positions_shift": Kind(
        "This line takes an item out of `{}`, so each later item moves up one, and a position in "
        "it is no longer the original index."
    ),
    "one_item_for_all": Kind("This line picks out one item, where all of them are needed."),
    "one_result_for_all": Kind(
        "`{}` boils the results down to one, and each of them is wanted.", shows_by_a_gain=True
    ),
    "missing_key": Kind(
        "This line looks up a key that `{}` does not have. Check the key. If it may rightly be "
        "absent, `.get(key, default)` allows for that."
    ),
    "needless_cut": Kind("The slice on this line leaves out items that are needed."),
    "index_for_a_slice": Kind(
        "This line takes the one item at an index, where all those before it are needed."
    ),
    "wrong_end": Kind("The slice on this line keeps the wrong end.", shows_by_a_gain=True),
    "wrong_axis": Kind(
        "This line works along the wrong axis, or loses one. Print the `.shape` of what goes in "
        "and of what comes out.",
        shows_by_a_gain=True,
    ),
    "column_needed": Kind(
        "This line leaves a flat array, and a later step needs its numbers to stay a column, or a "
        "row of a matrix. Print the `.shape` of what goes in and of what comes out.",
        shows_by_a_gain=True,
    ),
    "kind_of_norm_for_an_axis": Kind(
        "The second argument of `norm` says which kind of norm, so a matrix gives one number. A "
        "length for each row needs `axis=`."
    ),
    "column_for_a_row": Kind(
        "`keepdims` leaves a column here, of shape (n, 1), and a plain row of n is needed. NumPy "
        "pairs every item of a column with every item of a row.",
        shows_by_a_gain=True,
    ),
    "axis_squeezed_out": Kind(
        "`squeeze` drops every axis of size 1, so a single row or column loses its shape."
    ),
    "sum_down_the_columns": Kind(
        "Python's own `sum` adds a matrix's rows together, which gives a total for each column. "
        "This line needs a total for each row.",
        shows_by_a_gain=True,
    ),
    "flat_array_transposed": Kind(
        "A flat array is neither a row nor a column, so `.T` leaves it as it is. This line needs "
        "a column times a row, which is a matrix."
    ),
    "reshaped_not_transposed": Kind(
        "`reshape` deals the numbers out again in the same order. It does not turn rows into "
        "columns."
    ),
    "needless_sort": Kind("This line sorts, and so loses an order that is needed."),
    "set_has_no_order": Kind(
        "`{}` does not keep its items in the order that they came in, and that order is needed."
    ),
    "set_for_a_list": Kind(
        "NumPy takes a set or a dict for one object, and does not look inside. Give it a list."
    ),
    "only_distinct_values": Kind(
        "`{}` keeps one of each value, and here every repeat counts.", needs_fractions=True
    ),
    "wrong_direction": Kind(
        "This line goes for the wrong end: lowest where highest is needed, or the other way round."
    ),
    "sort_keys_backwards": Kind(
        "`np.lexsort` sorts by its last key, and uses the earlier ones only to break ties."
    ),
    "crossed_out_too_high": Kind(
        "This line crosses an item out with a value that real ones can fall below, so it can be "
        "picked again. Use `-np.inf`."
    ),
    # Tests
    "wrong_boundary": Kind(
        "The comparison on this line goes the wrong way when its two sides are equal."
    ),
    "comparison_backwards": Kind("The test on this line is the wrong way round."),
    "only_exactly_one": Kind("The test on this line passes 1 alone, and higher values count too."),
    "and_for_or": Kind(
        "This line confuses all with any, `and` with `or`, or `&` with `|`. Must every condition "
        "hold, or is one enough?"
    ),
    "word_between_sets": Kind(
        "`and` and `or` give back one of their two sides whole. They do not find what two "
        "collections share, or join them."
    ),
    "braces_for_an_empty_set": Kind("`{{}}` is an empty dict, and no set is ever equal to that."),
    "tilde_on_numbers": Kind(
        "`~` means “not” only for booleans. On whole numbers it flips bits, so 0 becomes −1."
    ),
    "zero_taken_for_none": Kind(
        "This test treats 0 and `None` alike, since both count as false, and `{}` can rightly be 0."
    ),
    "elif_for_if": Kind(
        "`elif` is skipped whenever the test before it passes, and this one is needed either way."
    ),
    "else_of_the_last_if": Kind(
        "The `else` belongs to this `if` alone, so it runs even when an earlier one has passed. "
        "`elif` joins tests into one chain."
    ),
    "compared_with_nan": Kind("NaN equals nothing, not even itself. `np.isnan` finds it."),
    "needless_test": Kind(
        "A test on this line sets some cases apart from the rest, and should not.",
        may_drop_a_guard=True,
    ),
    "guard_misfires": Kind(
        "This test takes an early way out, in a case that needs the full working.",
        may_drop_a_guard=True,
    ),
    "always_true": Kind(
        "`x == a or b` is read as `(x == a) or b`, and `b` alone always counts as true."
    ),
    "half_a_comparison": Kind(
        "`{}` stands alone in this test, where it counts as true unless it is 0. Each side of `or` "
        "and `and` needs a comparison of its own."
    ),
    "compares_a_boolean": Kind(
        "The brackets turn the first comparison into `True` or `False`, and that is what the "
        "second one compares."
    ),
    "joined_before_comparing": Kind(
        "Python works out `&` and `|` before it compares. Put brackets round each comparison."
    ),
    "same_test_twice": Kind("This line makes the very same test twice. Was one meant to differ?"),
    "is_for_equals": Kind(
        "`is` asks whether two things are the very same object, and NumPy's booleans are not "
        "Python's `True` and `False`. Test the value itself."
    ),
    "length_of_a_mask": Kind(
        "A comparison gives a boolean for every item, so its `len` counts them all, true or false."
    ),
    # Arithmetic
    "cut_to_integers": Kind(
        "This line cuts numbers down to whole ones, as `int`, `//` and an array of integers all "
        "do. The fractions are needed.",
        needs_fractions=True,
        overrules=True,
    ),
    "rounded": Kind(
        "This line rounds. Keep the value in full, and round only to print.", needs_fractions=True
    ),
    "caret_for_power": Kind("In Python `^` is not a power but an operation on bits."),
    "missing_brackets": Kind(
        "This line is not worked out in the order that the formula needs. Look at its brackets: "
        "what is in them comes first, then powers, then `*` and `/` from left to right, and then "
        "`+` and `-`.",
        needs_fractions=True,
        shows_by_a_gain=True,
    ),
    "misplaced_brackets": Kind(
        "A bracket on this line opens or closes in the wrong place, so a step is done too early or "
        "too late.",
        needs_fractions=True,
        shows_by_a_gain=True,
    ),
    "swapped_round": Kind("Two things on this line have changed places."),
    "wrong_function": Kind(
        "`{}` is not the operation that this line needs.",
        shows_by_a_gain=True,
        may_drop_a_guard=True,
    ),
    "sum_or_mean": Kind(
        "This line, or one that it is set against, is out by a count of items, as when a sum and a "
        "mean are mixed up.",
        shows_by_a_gain=True,
    ),
    "booleans_not_counted": Kind(
        "The dot product of two boolean arrays is `True` or `False`, and not a count."
    ),
    "wrong_setting": Kind(
        "`{}=` on this line changes what the function works out, and not as the statement asks.",
        shows_by_a_gain=True,
    ),
    "wrong_operator": Kind(
        "An operator on this line is not the one that is needed.", is_vague=True
    ),
    "sign_turned_round": Kind(
        "The minus sign on this line leaves values the wrong way round for what follows.",
        is_vague=True,
        shows_by_a_gain=True,
    ),
    "wrong_constant": Kind(
        "A fixed number on this line is not the one that is needed.", is_vague=True
    ),
    "step_too_many": Kind(
        "A step on this line does not belong, or does not fit what another line does.",
        is_vague=True,
        may_drop_a_guard=True,
    ),
    "root_missing": Kind("What this line works out still needs its square root."),
    "added_not_counted": Kind("This line adds values up, where it should count them."),
    "step_missing": Kind("This line lacks one step of the formula.", is_vague=True),
    "held_to_a_limit": Kind(
        "This line holds a value to a limit that the right result has to pass.",
        may_be_harmless=True,
    ),
    "padded_against_zero": Kind(
        "The small number that this line adds changes the result. To keep clear of 0, test for it."
    ),
    "nudged": Kind(
        "This line moves values by a small amount, and real values can differ by less than that."
    ),
    "lost_the_sign": Kind("This line takes an absolute value, which the formula does not."),
    "dimension_for_length": Kind(
        "`len` counts a vector's components, and its length is needed here.", shows_by_a_gain=True
    ),
    "products_not_summed": Kind(
        "`*` multiplies matching entries and stops, and this line needs their products added up, "
        "as `@` does.",
        needs_fractions=True,
        shows_by_a_gain=True,
    ),
    **{
        name: Kind(f"Your function never {does}, and some results need that.", needs_fractions=True)
        for name, does in {
            "no_division": "divides or averages",
            "no_root": "takes a square root or a length",
            "no_exponential": "takes an exponential",
            "no_logarithm": "takes a logarithm",
            "no_absolute_value": "takes an absolute value",
        }.items()
    },
}
