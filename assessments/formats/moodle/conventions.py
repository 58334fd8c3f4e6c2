"""What Moodle XML and GIFT have in common."""

import re
from collections.abc import Sequence

from assessments.formats import parts
from assessments.formats.draft import Draft

ORDER_SCORINGS = {
    "ALL_OR_NOTHING": "all_or_nothing",
    "ABSOLUTE_POSITION": "position",
    "RELATIVE_NEXT_EXCLUDE_LAST": "next",
    "RELATIVE_NEXT_INCLUDE_LAST": "next_or_last",
    "RELATIVE_ONE_PREVIOUS_AND_NEXT": "neighbours",
    "RELATIVE_ALL_PREVIOUS_AND_NEXT": "pairs",
    "RELATIVE_TO_CORRECT": "distance",
    "LONGEST_ORDERED_SUBSET": "longest",
    "LONGEST_CONTIGUOUS_SUBSET": "run",
}


def category_tags(path: str) -> tuple[str, ...]:
    """One tag for each level of a path such as `$course$/top/Queues/Input//output`."""
    levels = [level.replace("\0", "/").strip() for level in path.replace("//", "\0").split("/")]
    if re.fullmatch(r"\$\w+\$", levels[0]):
        del levels[0]
    if levels[:1] == ["top"]:
        del levels[0]
    return tuple(filter(None, levels))


def ordering(draft: Draft, items: Sequence[str], grading: str, *, shown: str) -> parts.Part:
    """`shown` is how many of the items each learner gets, or 0 for all."""
    if shown.isdecimal() and 0 < int(shown[:9]) < len(items):
        draft.note(f"Every learner orders all {len(items)} items. Moodle picked {shown} of them.")
    scoring = ORDER_SCORINGS.get(grading, "position" if grading.startswith("ABS") else "next")
    return parts.order(draft, items, scoring)
