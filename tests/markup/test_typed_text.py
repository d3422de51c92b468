"""tests/cases/typed-text.json, and other cases of the same kinds."""

import json
from pathlib import Path

import pytest

from games import dice
from pbp.markup import parse, quotable
from tests.markup.reading import BOB, GM, TABLE, ZOE, Page, html, parts, refusal

CASES = json.loads((Path(__file__).parents[1] / "cases/typed-text.json").read_text())
SPOILER = '<span class="spoiler" tabindex="0">'
TABLE_START, TABLE_END = '<div class="scroll" tabindex="0"><table><tbody>', "</tbody></table></div>"
MAIL = '<a href="mailto:ada@example.org">ada@example.org</a>'


def signed(sign, text):
    return f'<li class="unmarked"><span class="sign">{sign} </span>{text}</li>'


# What each case's `want` comes to, by how its text starts.
WANTED = {
    "Initiative": '<p>Initiative:</p><ol start="18">'
    '<li value="18">Ada</li><li value="12">Bo</li><li value="7">Rat</li></ol>',
    "Pool": f"<p>Pool:</p><ul>{signed('+', '1D gear')}{signed('-', '1D injured')}</ul>",
    '"[I]': '<p>"[I] will go," she said.</p>',
    "Take the": "<p>Take the [left] door.</p><p>Then run.</p>",
    ":|": "<p>:|<br>:-|<br>well</p>",
    "¯": "<p>¯\\_(ツ)_/¯</p>",
    "**up": "<p><strong>up*hill*side</strong></p>",
    "[spoiler": '<details class="spoiler"><summary>Round [2]</summary><p>the key</p></details>',
    ">!": f"<p>{SPOILER}the key</span></p>",
    "[ISPOILER": f"<p>{SPOILER}the key</span></p>",
    "[roll": '<p><span class="roll-tag">Attack [sword]: 1d20</span></p>',
    '[quote="[GM]': "<blockquote><cite>[GM] Ada</cite><p>hello</p></blockquote>",
    '[quote="Ada': "<blockquote><cite>Ada</cite><p>hi</p></blockquote>",
    "**気": "<p><strong>気をつけて。</strong>扉が開く</p>",
    "https": '<p><a href="https://a.example/x">https://a.example/x</a>。次に</p>',
    "The door": '<p>The door opens.</p><ul dir="rtl"><li>חבל</li><li>לפיד</li></ul>'
    '<blockquote dir="rtl"><p>ציטוט כאן.</p></blockquote>',
    "[table": f"{TABLE_START}<tr><td>Rope</td><td>1</td></tr>{TABLE_END}",
    "[ul": "<ul><li>Rope</li></ul>",
    "[email": f"<p>{MAIL} {MAIL}</p>",
    "[url": '<p><a href="https://a.example">map</a><br>'
    '<a href="https://a.example">https://a.example</a></p>',
    ">>>": "<blockquote><p>first<br>second</p></blockquote>",
    "-#": '<p><span class="size-small">small aside</span></p>',
    "The [map]": '<p>The <a href="/c/x/t/1/">map</a></p>',
    "```": '<pre tabindex="0"><code>1 | a</code></pre>',
    "A\xa0pasted": "<p>A pasted paragraph whose every space is one that does not break</p>",
}


@pytest.mark.parametrize("typed", [case["typed"] for case in CASES["posts"]])
def test_each_post_of_the_cases_reads_as_wanted_and_so_does_a_quote_of_it(typed):
    (wanted,) = (shown for start, shown in WANTED.items() if typed.startswith(start))
    assert html(typed) == wanted
    assert "key" not in parts(typed)[0].excerpt
    if typed.startswith("[roll"):
        assert [roll.label for roll in parse(typed).rolls] == ["Attack [sword]"]
    else:
        assert html(quotable(typed)) == wanted


def test_each_roll_of_the_cases_is_refused_or_put_in_words():
    signed_first, too_long, d66 = (case["typed"] for case in CASES["dice"])
    assert "cannot start with a sign" in refusal(f"[roll]{signed_first}[/roll]")
    said = refusal(f"[roll]{too_long}[/roll]")
    assert "Written in full (1d6" in said
    assert "passes 200 characters" in said
    (roll,) = parse(f"[roll]{d66}[/roll]").rolls
    assert dice.parse(roll.notation).words() == "one 66-sided die"


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("1. a\n1. b", "<ol><li>a</li><li>b</li></ol>"),
        ("5. a\n5. b", '<ol start="5"><li value="5">a</li><li value="5">b</li></ol>'),
        ("1. a\n\n3. b", '<ol><li value="1">a</li><li value="3">b</li></ol>'),
        ("1984. A year", '<ol start="1984" class="wide"><li>A year</li></ol>'),
        ("007. Bond", "<p>007. Bond</p>"),
        ("+ a\n+ b", f"<ul>{signed('+', 'a')}{signed('+', 'b')}</ul>"),
        (
            "> - a\n>\n> + b",
            f"<blockquote><ul>{signed('-', 'a')}{signed('+', 'b')}</ul></blockquote>",
        ),
        ("-\u3000縄\n\u200f- b\n-\xa0c", "<ul><li>縄</li><li>b</li><li>c</li></ul>"),
        ("[list=5][*]a[/list]", '<ol start="5"><li>a</li></ol>'),
        ("[OL]\n[LI]a[/LI]\n[LI]b\n[/OL]", "<ol><li>a</li><li>b</li></ol>"),
        (
            "[table]\n[tr][th]a[/th]\n[th colspan=1]b[/th][/tr]\n[tr][td][/td][td]c|d\ne",
            f"{TABLE_START}<tr><th>a</th><th>b</th></tr>"
            f"<tr><td></td><td>c|d<br>e</td></tr>{TABLE_END}",
        ),
        ("[table]a[td]b[/table]", f"{TABLE_START}<tr><td>a</td><td>b</td></tr>{TABLE_END}"),
        ("[center] a [/center]", '<div class="align-center"><p>a</p></div>'),
        ("[left] a [left]b[/left]", '<p>[left] a</p><div class="align-left"><p>b</p></div>'),
        ("[I] will [i]go[/i] [b] now[/b]", "<p>[I] will <em>go</em> <strong>now</strong></p>"),
        ("[i]a [I] b[/i]", "<p><em>a [I] b</em></p>"),
        ("a\n>>> b\n\n- c", "<p>a</p><blockquote><p>b</p><ul><li>c</li></ul></blockquote>"),
        ("- -# (a)", '<ul><li><span class="size-small">(a)</span></li></ul>'),
        ("[email=ada@example.org]Ada[/email]", '<p><a href="mailto:ada@example.org">Ada</a></p>'),
        ("10\xa0kg of salt", "<p>10&nbsp;kg of salt</p>"),
        (
            "彼は**「強い」**と~~言った。~~嘘",
            "<p>彼は<strong>「強い」</strong>と<s>言った。</s>嘘</p>",
        ),
        ("**문(門)**을 *काम*।", "<p><strong>문(門)</strong>을 <em>काम</em>।</p>"),
        ("**שלום!**\u200f", "<p><strong>שלום!</strong>\u200f</p>"),
        ("*a* **b*c*d** *e*f", "<p><em>a</em> <strong>b*c*d</strong> <em>e</em>f</p>"),
        ("はい((休み))", '<p>はい<span class="ooc">休み</span></p>'),
        ("- Rope\n- חבל", '<ul dir="ltr"><li>Rope</li><li dir="rtl">חבל</li></ul>'),
        (
            "[quote=Ada]مرحبا[/quote]",
            '<blockquote dir="rtl"><cite>Ada</cite><p>مرحبا</p></blockquote>',
        ),
    ],
)
def test_other_cases_of_those_kinds(typed, shown):
    assert html(typed) == shown


@pytest.mark.parametrize(
    "typed",
    [
        *("Plan [B]", "Plan [B], then [U].", "[I]'m off", "[color=red] a", "Go [right]."),
        *("[Li] nods at the [table] and [td]", "[ol] man", "[email] me", "[Spoiler: it ends]"),
        *("[spoiled] rations", "[language barrier]", "<sighs>! Run!<grins>", ">!<", "|||| |||"),
        *("a||b", "a || b", "नाम_की_बात"),
    ],
)
def test_what_could_be_meaning_is_shown(typed):
    assert Page(html(typed)).text == typed


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("地図はhttps://a.example/xを見て", "https://a.example/x"),
        ("「https://a.example/wiki/東京」へ", "https://a.example/wiki/東京"),
        ("https://a.example/wiki/2020年、", "https://a.example/wiki/2020年"),
        ("https://a.example/1을 보라", "https://a.example/1"),
        ("انظر https://a.example/x، ثم", "https://a.example/x"),
        ("https://a.example/काम।", "https://a.example/काम"),
    ],
)
def test_a_bare_address_starts_and_ends_with_no_spaces_round_it(typed, address):
    page = Page(html(typed))
    assert ([found["href"] for tag, found in page.tags if tag == "a"], page.text) == (
        [address],
        typed,
    )


def test_a_mention_needs_no_spaces_in_a_script_that_has_none():
    assert parts("ねえ@bobさん")[0].mentions == {BOB}


@pytest.mark.parametrize(
    "header",
    [
        '="Ada" post_id=12 time=1500000000 user_id=3',
        "=Ada post_id=12 time=1500000000",
        "=Ada;1234",
        "=“Ada, post: 12”",
    ],
)
def test_a_forums_quote_is_credited_to_the_name_alone(header):
    assert "<cite>Ada</cite>" in html(f"[quote{header}]hi[/quote]")


@pytest.mark.parametrize(
    "typed",
    [
        *("a >!KEY!< b", "犯人は>!KEY!<だ", ">! KEY\n\n- KEY !<", "> >!**KEY**!<", "[ispoiler]KEY"),
        *(
            "a || b ||KEY|| c || d",
            "a||b ||KEY||",
            "||```\nKEY\nKEY\n```||",
            "||[quote=KEY]a[/quote]||",
        ),
        *("a|b\n-|-\n1|||KEY||", "[table][tr][td]||KEY||[/table]", "［ispoiler］KEY［/ispoiler］"),
    ],
)
def test_a_spoiler_is_folded_wherever_it_stands(typed):
    shown = html(typed)
    assert 'class="spoiler"' in shown[: shown.index("KEY")]
    assert "KEY" not in parts(typed)[0].excerpt


@pytest.mark.parametrize(
    "typed",
    [
        *("[spoiler Title]x[/spoiler]", '[spoiler title="T"]x', "[spoiler=T x", "x[/spoiler]"),
        *(
            "[spoiler=a [b]x[/spoiler]",
            "[spolier]x[/spolier]",
            "[spoilers]x",
            "<spoiler>x</spoiler>",
        ),
        *("[quote][spoiler]a[/quote]x[/spoiler]", "[ispoiler=T]x", ">!x", "a >! x", "||x", "|x||"),
        *("||a [ooc]x|| b[/ooc]", "[gm]a[/gm] x[/spoiler]", "[spoil]x[/spoil]", "[sp]x[/sp]"),
    ],
)
def test_a_spoiler_that_cannot_be_read_refuses_the_post(typed):
    assert "not part of a whole spoiler" in refusal(typed)


@pytest.mark.parametrize(
    "typed",
    [
        *("[language=Elvish]x[/language]", "[LANGUAGE = “Elvish”] x", "[langauge=Elvish]x"),
        *("[language Elvish]x[/language]", "[language=Elvish x", "[lang=Elvish]x", "[language] x"),
        *("［language＝Elvish］x", "<language=Elvish>x</language>", "~~~\n[language=Elvish]x\n~~~"),
    ],
)
def test_a_language_tag_in_doubt_refuses_the_post(typed):
    assert "language" in refusal(typed) or "lines of ~~~" in refusal(typed)
    assert "x" in Page(html(f"[code]{typed}[/code]")).text


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("```\n[gm]x[/gm]\n`````", "as many backticks"),
        ('[spoiler="[gm]x[/gm]"]a[/spoiler]', "whole spoiler"),
        ("[td=bob]x", "not a tag"),
        ("[email=bob]x", "not a tag"),
    ],
)
def test_no_new_mark_can_expose_a_secret(typed, cause):
    assert cause in refusal(typed)


def test_a_sealed_roll_can_have_brackets_in_its_label():
    (roll,) = parse('> Well?\n[roll secret="Spot [trap]"]1d6[/roll]').rolls
    assert (roll.label, roll.seats) == ("Spot [trap]", frozenset())


@pytest.mark.parametrize(
    ("typed", "without"),
    [
        ("18. a\n12. §\n7. b", "18. a\n7. b"),
        ("18. §\n12. a\n7. b", "12. a\n7. b"),
        ("18. a\n\n§\n\n7. b", "18. a\n\n7. b"),
        ("1. a\n9. §\n2. b", "1. a\n2. b"),
        ("1. a\n1. §\n1. b", "1. a\n1. b"),
        ("- a\n+ §\n- b", "- a\n- b"),
        ("+ a\n- §\n- b", "+ a\n- b"),
        ("-# §\na", "a"),
        ("a >!§!< b", "a b"),
        ("- a\n- §\n\n> b", "- a\n\n> b"),
        ("[ul][li]a[/li][li]§[/li][/ul]", "[ul][li]a\n[/ul]"),
        (
            "[table][tr][td]a[/td][td]§[/td][/tr][/table]",
            "[table][tr][td]a[/td][td][/td][/tr][/table]",
        ),
        ("[table]§[tr]§[td]a[/td][/tr][/table]", "[table][tr][td]a[/td][/tr][/table]"),
    ],
)
def test_a_secret_leaves_no_trace_in_a_list_or_a_table(typed, without):
    typed = typed.replace("§", "[private=bob]סוד[/private]")
    assert html(typed, ZOE) == html(without)
    assert quotable(typed) == without
    assert "סוד" in Page(html(typed, BOB)).text


def test_a_secret_row_is_left_out_whole():
    rows = "[table]§[tr][td]a[/td][/tr][/table]"
    for row in ("[tr][td][gm]x[/gm][/td][/tr]", "[gm][tr][td]x[/td][/tr][/gm]"):
        assert html(rows.replace("§", row)) == html(rows.replace("§", ""))
        assert "x" in Page(html(rows.replace("§", row), GM)).text


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("18. a\n12. §\n7. b", 'value="12"'),
        ("1. a\n9. §\n2. b", "9. "),
        ("18. §\n7. §", 'start="7"'),
    ],
)
def test_those_who_see_a_secret_item_see_its_number(typed, shown):
    assert shown in "".join(
        part.html for part in parse(typed.replace("§", "[gm]x[/gm]"), TABLE).parts
    )
