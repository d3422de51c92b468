"""Whatever a post held, our markup takes it, shows it as it was, and hides what was hidden."""

import random
import re
from html import escape

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbp.markup import normalise
from pbp.other_sites import discord_markdown
from pbp.other_sites.body import Body
from tests.other_sites.reading import bring, parsed
from tests.other_sites.samples import Post, phpbb_page

pytestmark = pytest.mark.one_database

ROUNDS = 150
MARKS = (
    "[roll] [/roll] [roll=a]2d6 [gm] [/gm] [private=bob] [/private] [psst=bob] [/hide] "
    "[language=Elvish] [/Elvish] [spoiler] [/spoiler] [privat] [code] [/code] [quote= [*] "
    "[b] [/b] [[x]] [[bob|y]] [3=bob] [3] [1]: [hr] ![a](/images/a1/) ［ｇｍ］ [／code] "
    "<gm> </gm> (/gm) {/secret} || >! !< (( )) @bob @Zoë a@b.c ` `` ``` ~~~ ~~ ** * _ __ "
    r"\ \\ # -# - + > >>> 1. 2) 1-3. 007. --- :-| |-| | : ( ) [ ] < ! / = @ &amp; www.a_b "
    "https://a.example/_b_*(c) (https://a.example) <https://a.example> ¯\\_(ツ)_/¯ word é "
)
AWKWARD = [
    *MARKS.split(),
    *[" ", " ", " ", "\n", "\n", "\n\n", "\t", "\xa0", "\u200f", "\u2060", "\u2028", "\ufffc"],
    *["[\u200fgm]", ": https://a.example/b", "שלום", '"', "1", "gm", "bob"],
]
PLAIN_ELEMENTS = "b i u s sup p div h2 pre code blockquote cite details summary center span li td"
ELEMENTS = [
    *PLAIN_ELEMENTS.split(),
    *["ul><li", "ol start=4><li", "table><tr><td", "span class=spoiler", "font color=red"],
    "a href='https://a.example/((`[gm]|\"'",
]
HIDDEN = ["span class=hidebox", "div hidden", "b style='display: none'", "code data-private"]


def awkward(dice):
    return "".join(dice.choices(AWKWARD, k=dice.randint(1, 8)))


def squeezed(text):
    return re.sub(r"\s", "", normalise(text))


def shown(parts):
    html = "".join(part.html for part in parts)
    return re.sub("Secret for the GM:|Spoiler", "", LexborHTMLParser(html).body.text())


def test_any_text_shows_as_it_was_typed():
    dice = random.Random(1)
    for _ in range(ROUNDS * 8):
        body, texts = Body(), [awkward(dice) for _ in range(3)]
        tag = dice.choice(["b", "quote", "gm", "ispoiler"])
        cut = dice.randrange(len(texts[0]))  # as an element with no meaning would cut it
        body.text(texts[0][:cut])
        body.text(texts[0][cut:] + "A")
        with body.inside(tag):
            body.text(texts[1])
        body.code(texts[2], block=dice.random() < 0.5)
        (written,) = body.parts()
        parts = parsed(written)
        assert squeezed(shown(parts)) == squeezed(texts[0] + "A" + texts[1] + texts[2]), written
        public = texts[0] + "A" + ("" if tag == "gm" else texts[1]) + texts[2]
        assert squeezed(shown(p for p in parts if p.seats is None)) == squeezed(public), written


def tangle(dice, words, depth):
    html = ""
    for _ in range(dice.randint(1, 3)):
        words.append(f"w{len(words)}w")
        html += f"{escape(awkward(dice))} {words[-1]} " + dice.choice(["", "", "<br>", "<hr>"])
        if depth:
            start = dice.choice(ELEMENTS + HIDDEN)
            ends = "".join(f"</{each.split()[0]}>" for each in reversed(start.split("><")))
            html += f"<{start}>{tangle(dice, words, depth - 1)}{ends}{escape(awkward(dice))}"
    return html


def hidden_words(content):
    hidden = content.css(".hidebox, [hidden], [style], [data-private]")
    return {word for node in hidden for word in re.findall(r"w\d+w", node.text())}


def test_any_html_keeps_every_word_and_hides_exactly_what_was_hidden(tmp_path):
    dice = random.Random(2)
    for _ in range(ROUNDS):
        page = phpbb_page(Post(1, "ada", tangle(dice, [], 3)))
        content = LexborHTMLParser(page).css_first(".content")
        words = set(re.findall(r"w\d+w", content.text()))
        parts = bring(tmp_path, page).parts
        public = "".join(part.html for part in parts if part.seats is None)
        assert set(re.findall(r"w\d+w", shown(parts))) == words, page
        assert set(re.findall(r"w\d+w", public)) == words - hidden_words(content), page


def test_any_discord_message_is_taken_and_keeps_its_words():
    dice = random.Random(3)
    for _ in range(ROUNDS * 8):
        text = "".join(f"{awkward(dice)} w{number}w {awkward(dice)}" for number in range(3))
        discord_markdown.write(body := Body(), text, {})
        parts = parsed(body.parts()[0])
        assert re.findall(r"w\dw", shown(parts)) == ["w0w", "w1w", "w2w"], text
        assert all(part.seats is None for part in parts), text


@pytest.mark.parametrize(
    "start, piece, count",
    [
        ("", "word ", 45_000),
        ("", "[", 12_000),
        ("", "(- ", 11_000),
        ("<pre>", "- - - x\n", 4_000),
        ("<ul>", "<li>x", 6_100),
        ("<table>", "<tr><td>x<td>", 2_100),
        ("", "<blockquote>x", 60),
        ("", "<table><tr><td><ul><li><font color=red>x", 30),
        (f"<a href='https://a.example/?{'&' * 1900}'>", "x<br><br>", 150),
    ],
    ids=["words", "brackets", "markers", "code", "items", "cells", "quotes", "nests", "link"],
)
def test_past_a_limit_of_markup_no_text_is_lost_or_shown(tmp_path, start, piece, count):
    page = phpbb_page(Post(1, "ada", f"before <section hidden>{start}{piece * count}</section>"))
    expected = LexborHTMLParser(page).css_first(".content").text()
    parts = bring(tmp_path, page).parts
    assert squeezed(shown(parts)) == squeezed(expected)
    assert squeezed(shown(part for part in parts if part.seats is None)) == "before"


def test_a_post_too_long_for_one_becomes_several_in_a_row(tmp_path):
    page = phpbb_page(Post(1, "ada", "word " * 45_000), Post(2, "bob", "next"))
    assert [post.id for post in bring(tmp_path, page).posts] == ["1", "1.2", "1.3", "2"]
