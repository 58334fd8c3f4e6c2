import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assessments.rules.revisions import Line, hunks, merge


def text(letters):
    return "".join(f"{letter}\n" for letter in letters)


@pytest.mark.parametrize(
    ("mine", "theirs", "merged"),
    [
        ("Xbcd", "abcY", "XbcY"),
        ("aXcd", "abYd", "aXYd"),
        ("acd", "abcdY", "acdY"),
        ("aXcd", "aXcd", "aXcd"),
        ("abcd", "Y", "Y"),
    ],
)
def test_changes_to_different_lines_are_both_taken(mine, theirs, merged):
    result = merge(base=text("abcd"), mine=text(mine), theirs=text(theirs))
    assert (result.text, result.clashes) == (text(merged), 0)


@pytest.mark.parametrize(
    ("mine", "theirs", "yours", "others"),
    [("aXd", "abYd", "X", "bY"), ("ad", "abYd", "", "bY"), ("aXYd", "aYXd", "XY", "YX")],
)
def test_changes_to_the_same_lines_are_both_kept_between_marks(mine, theirs, yours, others):
    result = merge(base=text("abcd"), mine=text(mine), theirs=text(theirs))
    clash = f"<<<<<<< yours\n{text(yours)}=======\n{text(others)}>>>>>>> theirs\n"
    assert (result.text, result.clashes) == (f"a\n{clash}d\n", 1)


@settings(derandomize=True, max_examples=150)
@given(st.text("abcd", max_size=8), st.text("abcdM", max_size=8), st.text("abcdT", max_size=8))
def test_a_merge_loses_no_line_that_either_wrote(base, mine, theirs):
    lines = merge(base=text(base), mine=text(mine), theirs=text(theirs)).text.splitlines()
    assert (lines.count("M"), lines.count("T")) == (mine.count("M"), theirs.count("T"))


def test_a_diff_shows_three_lines_around_a_change():
    (hunk,) = hunks(text("abcdefgh"), text("abcdefgX"))
    assert [line.text for line in hunk[:3]] == ["e", "f", "g"]
    assert hunk[3:] == [Line("removed", 8, "h"), Line("added", 8, "X")]
