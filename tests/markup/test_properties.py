import re

from hypothesis import given, settings
from hypothesis import strategies as st

from games.refusal import Refusal
from pbp.markup import parse, quotable
from tests.markup.reading import BOB, GM, OHARA, TABLE, ZOE, Page, html

FORMATTING = [
    *("word", "b", " ", " ", "\n", "\n\n", "\t", "*", "**", "_", "~~", "||", "((", "))", "\\"),
    *("\n- ", "\n  - ", "\n1. ", "\n> ", "\n# ", "\n---\n", "\na|b\n-|-\n", "|", "[", "]", "!"),
    *("[b]", "[/b]", "[i]", "[/i]", "[quote]", "[/quote]", "[spoiler=T]", "[/spoiler]", "[hr]"),
    *("[ooc]", "[/ooc]", "[list]", "[*]", "[/list]", "[color=red]", "[center]", "@bob"),
    *("[url=https://a.test]", "[/url]", "](https://a.test)", "https://a.test/", "[img]", "[/img]"),
    *("[table]", "[tr]", "[td]", "[/td]", "[/table]", "[ul]", "[li]", "[/ul]", "[left] ", "[I] "),
    *("\n+ ", "\n7. ", "\n>>> ", "\n-# ", " >!a!< ", "[ispoiler]", "חבל", "。"),
    *("<script>", '" onclick="x', "[url=javascript:x]", "](javascript:x)", "<!---->", "\ufffc0"),
]
ANYTHING = [*FORMATTING, "`", "```", "[code]", "[/code]", "[gm]", "[/gm]", "[roll]2d6[/roll]"]
SAFE_ATTRIBUTES = {"class", "href", "rel", "title", "tabindex", "start", "type", "value", "dir"}


def typing(pieces, size):
    return st.lists(st.sampled_from(pieces), max_size=size).map("".join)


def secret(name, inner):
    return st.tuples(inner, inner).map(lambda s: f"[note={name}]{s[0]} FOR{name} {s[1]}[/note]")


def posts(inner):
    piece = inner | secret("bob", inner) | secret("zed", inner)
    return st.lists(piece, max_size=4).map("".join)


def accepted(text):
    try:
        parse(text, TABLE)
    except Refusal:
        return False
    return True


@settings(max_examples=300)
@given(typing(ANYTHING, 30) | st.text())
def test_any_text_is_refused_or_gives_safe_well_formed_html(text):
    quotable(text)
    if not accepted(text):
        return
    for reader in (None, GM):
        for tag, attributes in Page(html(text, reader)).tags:
            assert tag not in ("script", "article", "h1", "h2", "img")
            assert set(attributes) <= SAFE_ATTRIBUTES
            assert attributes.get("href", "/").startswith(("https://", "/"))


@settings(max_examples=300)
@given(posts(posts(typing(FORMATTING, 4))))
def test_each_reader_gets_well_formed_html_with_only_their_own_secrets(text):
    if not accepted(text):
        return
    assert "FOR" not in quotable(text)
    assert html(text, GM).count("FOR") >= text.count("FOR")
    for reader, hidden in ((OHARA, "FOR|secret"), (BOB, "FORzed"), (ZOE, "FORbob")):
        assert not re.search(hidden, html(text, reader))
        Page(html(text, reader))
    assert not re.search(r"<(p|li|ul|ol|blockquote|em|strong)></\1>|<br><br>|<br></p>", html(text))


@settings(max_examples=200)
@given(typing(FORMATTING, 8), typing(FORMATTING, 8), typing(FORMATTING, 8))
def test_what_others_see_does_not_depend_on_what_a_secret_holds(before, inside, after):
    one, other = (f"{before} [gm]x{held} [/gm]{after}" for held in ("", inside))
    if accepted(one) and accepted(other):
        assert html(one) == html(other)
        assert quotable(one) == quotable(other)
