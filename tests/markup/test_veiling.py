"""Hiding secrets from a page's editor and putting them back, and merging two edits."""

import pytest

from pbp.markup.merging import Overlap, merge
from pbp.markup.secret_spans import spans
from pbp.markup.veiling import Veiled

pytestmark = pytest.mark.one_database


def full(text):
    return text.replace("§", "[gm]hush[/gm]")


@pytest.mark.parametrize(
    ("source", "shown", "typed", "woven"),
    [
        ("a § b.", "a b.", "x a b y.", "x a § b y."),
        ("a **§**, b", "a, b", "a, c", "a **§**, c"),
        ("§\n\na\n\n§", "a", "a\n\nb", "§\n\na\n\n§\n\nb"),
        ("a\n\n## §\nb", "a\n\nb", "a\n\nb c", "a\n\n## §\nb c"),
        ("a\n§\n\n§\nb", "a\n\nb", "z\na\n\nb", "z\na\n§\n\n§\nb"),
        ("1. a\n2. §\n3. b", "1. a\n2. b", "1. a\n2. b\n3. c", "1. a\n2. §\n3. b\n4. c"),
        ("a\n\n[quote]§[/quote]\n\nb", "a\n\nb", "b", "[quote]§[/quote]\n\nb"),
        ("- a\n- b §\n- c", "- a\n- b\n- c", "- a\n- c", "- a\n§\n- c"),
    ],
)
def test_a_hidden_secret_leaves_no_sign_and_goes_back_in_its_place(source, shown, typed, woven):
    veiled = Veiled(full(source), set(range(source.count("§"))))
    assert veiled.text == shown
    assert next(veiled.weavings(typed))[0] == full(woven)


def test_a_secret_that_holds_only_a_hidden_one_is_hidden_with_it():
    source = full("a [private=Bo]§[/private] b")
    assert [span.outer for span in spans(source)] == [None, 0]
    assert Veiled(source, {1}).text == "a b"


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "merged"),
    [
        ("one two three", "ONE two three", "one two THREE", "ONE two THREE"),
        ("- a", "- a\n- b", "- a\n- c", "- a\n- c\n- b"),
        ("a\nb", "a\nx\nb", "a\nB", "a\nx\nB"),
        ("", "mine", "theirs", "theirs\n\nmine"),
        ("門は木です", "扉は木です", "門は鉄です", "扉は鉄です"),
    ],
)
def test_changes_to_different_words_are_all_kept(base, mine, theirs, merged):
    found = merge(base, mine, theirs)
    assert (found.text, found.overlaps) == (merged, [])


@pytest.mark.parametrize(
    ("base", "mine", "theirs"),
    [
        ("a [gm]x y z[/gm]", "a x y z", "a [gm]x y new z[/gm]"),
        (full("a b § c d"), full("`a b § c d"), full("a b § c d `")),
    ],
)
def test_no_merge_shows_a_secret_that_either_side_kept(base, mine, theirs):
    assert merge(base, mine, theirs).overlaps == [Overlap(mine, theirs)]


def test_long_texts_are_merged_line_by_line():
    lines = [f"Room {n}" for n in range(3000)]
    mine = [f"{line}!" if n % 4 == 0 else line for n, line in enumerate(lines)]
    found = merge("\n".join(lines), "\n".join(mine), "\n".join([*lines, "The end"]))
    assert found.text == "\n".join([*mine, "The end"])
