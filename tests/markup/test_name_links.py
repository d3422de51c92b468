"""`[[Name]]` is stored by name, and takes nothing that was text before."""

import pytest

from games.refusal import Refusal
from pbp import markup
from pbp.markup import name_links
from tests.markup.reading import TABLE, Page


def parts(text):
    return markup.parse(text, TABLE, notebook="/c/keep/notebook/named/").parts


def read(text):
    """What everyone sees of it, and the names that it links to."""
    html = "".join(part.html for part in parts(text) if part.seats is None)
    return Page(html).text, list(name_links.names_in(html))


@pytest.mark.parametrize(
    ("typed", "shown", "names"),
    [
        ("To [[The Old Mill]].", "To The Old Mill.", ["The Old Mill"]),
        ("[[ Old \xa0Mill | the *old* place ]]!", "the old place!", ["Old Mill"]),
        ("[[a_b *c* & <d> 50%?#]]", "a_b *c* & <d> 50%?#", ["a_b *c* & <d> 50%?#"]),
        ("[[A1]][[D4]] [[[12]]]", "A1D4 [12]", ["A1", "D4", "12"]),
        ("[[1d6 rumours]] [[Secrets]]", "1d6 rumours Secrets", ["1d6 rumours", "Secrets"]),
        ("東の[[塔]]へ", "東の塔へ", ["塔"]),
        ("| Who | Where |\n|-|-|\n| [[Ulf|he]] | inn |", "WhoWhereheinn", ["Ulf"]),
        ("Go [gm]to [[Lair]][/gm]", "Go", []),
        ("Go [[Lair|[gm]there[/gm]]]", "Go", []),
        ("[[b]bold[/b]]", "[bold]", []),
        ("[[b]]bold[[/b]]", "[]bold[]", []),
        ("a [[gm]secret[/gm]]", "a []", []),
        ("a [[gm]]secret[[/gm]]", "a []", []),
        ("[[1]](https://example.org)", "[1]", []),
        ("[url=https://example.org]see [[Mill|it]][/url]", "see [[Mill|it]]", []),
        ("`[[Mill]]` \\[[Mill]]", "[[Mill]] [[Mill]]", []),
    ],
)
def test_a_name_in_double_brackets_is_a_link(typed, shown, names):
    assert read(typed) == (shown, names)


@pytest.mark.parametrize(
    "typed",
    [
        *("[[1d20]]", "[[ 2d6 + 3 ]]", "[[d20]]", "[[5D Ob3]]", "[[]]", "[[ ]]", "[[...]]"),
        *("[[|words]]", "[[Mill", "[[Mill] ]", "[[a|b|c]]", "rows[[1]]", f"[[{'long ' * 50}]]"),
        *("https://example.org/?a=[[k]]", "[[https://example.org|a site]]"),
    ],
)
def test_what_is_no_name_is_shown_as_typed(typed):
    assert read(typed) == (typed, [])


@pytest.mark.parametrize(
    "typed", ["[[gm]] he did it", "[[privat]] he did it", "[[secrets]]he did it[[/secrets]]"]
)
def test_double_brackets_do_not_excuse_a_secret_in_doubt(typed):
    with pytest.raises(Refusal):
        parts(typed)


def test_a_quote_leaves_out_a_link_whose_words_are_all_secret():
    assert markup.quotable("Go [[Lair|[gm]there[/gm]]] now") == "Go now"


def test_mail_and_excerpts_get_a_links_words():
    assert parts("To [[Old Mill|the mill]].")[0].excerpt == "To the mill."


@pytest.mark.parametrize("name", ["Mill", "Note", "GM", "Table", "1d20", "Map [old] | `new`"])
def test_what_completion_types_links_to_that_name(name):
    _, [linked] = read(name_links.typed(name))
    assert name_links.key(linked) == name_links.key(name)


def test_a_text_of_no_campaign_keeps_its_brackets():
    assert markup.render("[[Mill|it]]") == "<p>[[Mill|it]]</p>"
