"""A mistake's name in words. Programs and gradebooks hold the name, so only its words change."""

# Each of these names gives one cause, and other code with the same results lacks it.
REWORDED = {
    "argpartition_not_sorted": "best k out of order",
    "converted_the_wrong_way": "degrees and radians mixed up",
    "dimensions_not_checked": "differing dimensions get through",
    "edge_in_the_wrong_bin": "edge not in its own bin alone",
    "equal_scores_give_nan": "equal scores not made zeros",
    "exponential_overflows": "exponential out of range",
    "fraction_for_a_count": "integer needed",
    "gave_up_after_one": "one item decides",
    "hit_counted_late": "one hit short",
    "kept_going": "later hits count",
    "partition_not_sorted": "best k out of order",
    "temperature_cancels": "temperature has no effect",
    "wrong_conversion": "angle converted or scaled wrongly",
    "zero_row_gives_nan": "zero row not refused",
}


def headline(mistake: str) -> str:
    """What a reader is shown."""
    return REWORDED.get(mistake) or mistake.replace("_", " ")
