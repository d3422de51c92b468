"""Which dice a numbered list needs, and what its entries are."""

import pytest

from games.refusal import Refusal
from pbp import markup
from pbp.markup.random_tables import dice_for, numbered_lists, words_of


def public(text):
    return "".join(part.html for part in markup.parse(text).parts if part.seats is None)


def numbered(*markers, between="\n"):
    return between.join(f"{marker} entry {marker[:-1]}" for marker in markers)


@pytest.mark.parametrize(
    ("text", "dice", "total", "entry"),
    [
        ("1. a\n1. b\n1. c", "1d3", 3, "c"),
        ("[list=1][*]a[*]b[/list]", "1d2", 2, "b"),
        ("1. a\n   - under\n2. b", "1d2", 1, "a under"),
        ("3. c\n2. b\n1. a", "1d3", 1, "a"),
        (numbered(*(f"{n}." for n in range(2, 13))), "2d6", 7, "entry 7"),
        (numbered("0.", "1.", "2."), "1d3-1", 0, "entry 0"),
        ("Roll:\r\n" + numbered("1-3.", "4.", "5 – 6.", between="\r\n"), "1d6", 5, "entry 5 – 6"),
        (numbered("1.", "2-5.", "6.", between="\n\n"), "1d6", 3, "entry 2-5"),
        (numbered("01–50:", "51–99:", "00:"), "1d100", 100, "entry 00"),
        (numbered("01-50)", "51-00)"), "1d100", 100, "entry 51-00"),
        (numbered("00-49.", "50-99."), "1d100-1", 0, "entry 00-49"),
        (numbered("3-10.", "11-18."), "3d6", 11, "entry 11-18"),
        (numbered("11-36.", "41-66."), "d66", 41, "entry 41-66"),
        ("| 2d6 | What |\n|---|---|\n| 2-6 | Bats |\n| 7–12 | Wight |", "2d6", 7, "Wight"),
        (
            "| d% | A | B |\n|:-:|-|-|\n| 01-50 | a | b |\n| **51-00** | c | d |",
            "1d100",
            100,
            "c d",
        ),
        (
            "[table][tr][td]1[/td][td]a[/td][/tr][tr][td]2[/td][td]b[/td][/tr][/table]",
            "1d2",
            1,
            "a",
        ),
    ],
)
def test_a_list_is_rolled_as_it_is_numbered(text, dice, total, entry):
    html = public(text)
    (table,) = numbered_lists(html)
    found = table.entry_for(total)
    assert (dice_for(table).name, words_of(html[found.start : found.end])) == (dice, entry)


@pytest.mark.parametrize(
    ("markers", "cause"),
    [
        ("1. 2. 4.", "No entry has the number 3"),
        ("1-3. 3-6.", "Two entries have the number 3"),
        ("1-2. 6-3.", "runs backwards"),
        ("5. 6. 7.", "No dice give 5 to 7"),
        ("1-1000. 1001.", "1,000 sides"),
    ],
)
def test_a_list_that_no_dice_fit_says_why(markers, cause):
    (table,) = numbered_lists(public(numbered(*markers.split())))
    with pytest.raises(Refusal, match=cause):
        dice_for(table)


def test_ranges_are_shown_as_typed_and_one_alone_is_no_list():
    assert words_of(public("01–50. a\n51-00) b")) == "01–50. a 51-00) b"
    assert public("3-1. We won.") == "<p>3-1. We won.</p>"


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_a_secret_among_ranges_leaves_no_trace(between):
    plain = between.join(["1-3. a", "4-6. b"])
    assert public(plain.replace(between, f"{between}[gm]psst[/gm]{between}")) == public(plain)


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_an_entry_typed_whole_inside_a_secret_is_one_of_the_lists(between):
    text = between.join(["1. a", "[gm]2. b[/gm]", "3. c [gm]1. x\n2. y[/gm]"])
    html = "".join(part.html for part in markup.parse(text).parts)
    inner, table = numbered_lists(html)
    assert (dice_for(inner).name, dice_for(table).name) == ("1d2", "1d3")
    assert [words_of(html[e.start : e.end]) for e in map(table.entry_for, (1, 2))] == ["a", "b"]


def test_a_table_says_why_it_cannot_be_rolled_only_if_it_is_headed_by_a_die():
    def tables(heading, last):
        return numbered_lists(public(f"| {heading} | What |\n|-|-|\n| 1-3 | a |\n| {last} | b |"))

    for last, why in {"4+": "must start with a number", "4": "heading says 1d6"}.items():
        with pytest.raises(Refusal, match=why):
            dice_for(*tables("d6", last))
    assert tables("Days", "7") == []
