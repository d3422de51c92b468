"""Hiding secrets from a page's editor and putting them back, and merging two edits."""

import random
import re

import pytest

from pbp.markup.merging import Overlap, merge
from pbp.markup.secret_spans import spans
from pbp.markup.veiling import Veiled

pytestmark = pytest.mark.one_database


def full(text):
    """§ is a secret, and <words> one that stood by those words."""
    return re.sub("<(.*?)>", r"[gm]Was beside “\1”: hush[/gm]", text.replace("§", "[gm]hush[/gm]"))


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
        ("- a\n- b §\n- c", "- a\n- b\n- c", "- a\n- c", "- a\n- c\n\n<b>"),
        ("1. a §\n2. b\n3. c", "1. a\n2. b\n3. c", "1. b\n2. c", "1. b\n2. c\n\n<a>"),
        (
            "1. a\n\n2. b §\n\n3. c\n\nz",
            "1. a\n\n2. b\n\n3. c\n\nz",
            "1. a\n\n2. c\n\nz",
            "1. a\n\n2. c\n\n<b>\n\nz",
        ),
        ("1. a\n2. b\n3. §\n4. c", "1. a\n2. b\n3. c", "1. a\n2. c", "1. a\n2. §\n3. c"),
        ("- [b]Big[/b] [[Bell]] §\n- c", "- [b]Big[/b] [[Bell]]\n- c", "- c", "- c\n\n<Big Bell>"),
        (
            "1. Bell §\n2. c",
            "1. Bell\n2. c",
            "1. Bell tolls twice\n2. c",
            "1. Bell tolls twice §\n2. c",
        ),
        ("Ring §\nGold cup", "Ring\nGold cup", "Ring, Gold cup", "Ring §, Gold cup"),
        ("- a\n- b\n  - §\n- c", "- a\n- b\n- c", "- a\n- c", "- a\n- c\n\n§"),
        ("a\n\nb §\n\nc", "a\n\nb\n\nc", "a\n\nc", "a\n\n<b>\n\nc"),
        ("- cup\n- ring §", "- cup\n- ring", "- cup\n- rope", "- cup\n- rope\n\n<ring>"),
        ("- cup\n- ring §", "- cup\n- ring", "- ring\n- cup", "- ring §\n- cup"),
        ("- a\n- b\n\n§", "- a\n- b", "- b\n- a", "- b\n- a\n\n§"),
        ("- red ring §\n- b", "- red ring\n- b", "- red band\n- b", "- red band §\n- b"),
        (
            "Oak door. § Dark hall.",
            "Oak door. Dark hall.",
            "Dark hall.\n\nOak door.",
            "Dark hall.\n\nOak door. §",
        ),
        ("- § ring", "- ring", "ring", "§ ring"),
        ("Ring §\nGold cup", "Ring\nGold cup", "Gold cup, Ring", "Gold cup, Ring §"),
    ],
)
def test_a_hidden_secret_leaves_no_sign_and_goes_back_in_its_place(source, shown, typed, woven):
    veiled = Veiled(full(source), set(range(source.count("§"))))
    assert veiled.text == shown
    assert next(veiled.weavings(typed))[0] == full(woven)


LOOT = ["Gold cup", "Copper pot", "Silver ring", "Silver spoon", "Old map of the mint", "Rope"]


@pytest.mark.parametrize("mark", ["- ", "{}. ", "\n"], ids=["bullets", "numbers", "paragraphs"])
def test_a_secret_follows_its_line_through_any_shuffle_and_joins_no_other(mark):
    def text(lines):
        return "\n".join(mark.format(n) + line for n, line in enumerate(lines, 1)).strip()

    for seed in range(150):
        rng = random.Random(seed)
        secrets = {item: f" [gm]of {item}[/gm]" for item in rng.sample(LOOT, rng.randint(1, 4))}
        source = text(item + secrets.get(item, "") for item in LOOT)
        veiled = Veiled(source, set(range(len(secrets))))
        kept = rng.sample(LOOT, rng.randint(3, len(LOOT)))
        worded = {item: rng.choice(["{}", "{}", "Our {}", "{}s"]).format(item) for item in kept}
        typed = text(worded.values())
        woven, ranges = next(veiled.weavings(typed))
        lines = [re.sub(r"^(-|\d\.) ", "", line) for line in woven.split("\n") if line]
        for item in secrets.keys() - kept:
            secrets[item] = f" [gm]Was beside “{item}”: of {item}[/gm]"
        expected = [worded.get(item, "") + secrets.get(item, "") for item in {*kept, *secrets}]
        assert sorted(lines) == sorted(each.strip() for each in expected), seed
        in_order = [secrets[item].strip() for item in LOOT if item in secrets]
        assert [woven[start:end] for start, end in ranges] == in_order, seed
        assert Veiled(woven, set(range(len(secrets)))).text == typed, seed


def test_an_orphaned_secret_is_not_told_the_words_of_another():
    veiled = Veiled(full("- a\n- [private=Bo]psst[/private] b §"), {1})
    assert next(veiled.weavings("- a"))[0] == full("- a\n\n§")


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
