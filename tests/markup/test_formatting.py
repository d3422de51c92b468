import re
from pathlib import Path

import pytest

from games.refusal import Refusal
from pbp.markup import parse, render, render_stored
from tests.markup.reading import BOB, OHARA, ZOE, Page, html, parts, refusal

SPOILER = '<span class="spoiler" tabindex="0">'


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("*a* **b** ~~c~~ `d`", "<em>a</em> <strong>b</strong> <s>c</s> <code>d</code>"),
        (
            "[B]a[/b] [ i ]b[/I] [u]c[/u] [s]d[/s]",
            "<strong>a</strong> <em>b</em> <u>c</u> <s>d</s>",
        ),
        ("one\ntwo", "one<br>two"),
        ("**B**old 彼は**強い**です", "<strong>B</strong>old 彼は<strong>強い</strong>です"),
        ("[url = “https://a.test/x_y_z”]map[/url]", '<a href="https://a.test/x_y_z">map</a>'),
        ("[url]https://a.test[/url]", '<a href="https://a.test">https://a.test</a>'),
        ("[a *b*](https://a.test/(c))", '<a href="https://a.test/(c)">a <em>b</em></a>'),
        ("(www.a.test/_b_c).", '(<a href="https://www.a.test/_b_c">www.a.test/_b_c</a>).'),
        ("[map][1]\n\n[1]: https://a.test", '<a href="https://a.test">map</a>'),
        ("[img]https://a.test/m[/img]", '<a href="https://a.test/m">https://a.test/m</a>'),
        ("![map](https://a.test/m.png)", '<a href="https://a.test/m.png">map</a>'),
        ("[color=#00F]a[/color]", '<span class="colour-blue">a</span>'),
        ("[colour='Dark Red']a[/colour]", '<span class="colour-red">a</span>'),
        ("[color=white]a[/color] [color=x;top:0]b[/color]", "a b"),
        ("[size=85]a[/size]", '<span class="size-small">a</span>'),
        ("[size=7]a[/size]", '<span class="size-huge">a</span>'),
        ("[code][b]*a*[/b][/code]", "<code>[b]*a*[/b]</code>"),
        ("[ooc]a[/ooc] b ((c (d)))", '<span class="ooc">a</span> b <span class="ooc">c (d)</span>'),
        ("a ||b|| c || d", f"a {SPOILER}b</span> c || d"),
        ("[b][i]Run![/b][/i]", "<strong><em>Run!</em></strong>"),
        ("[b]a[i]b[/b]c[/i]", "<strong>a<em>b</em></strong><em>c</em>"),
        ("[b]Run!", "<strong>Run!</strong>"),
        ("\tIndented", "Indented"),
        ("    Indented", "Indented"),
        (r"\[b]a \*b\*", "[b]a *b*"),
    ],
)
def test_marks_inside_a_paragraph(typed, shown):
    assert html(typed) == f"<p>{shown}</p>"


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("# Title", "<h3>Title</h3>"),
        ("a\n---\nb[hr]c", "<p>a</p><hr><p>b</p><hr><p>c</p>"),
        ("- a\n- b", "<ul><li>a</li><li>b</li></ul>"),
        ("3. a\n4. b", '<ol start="3"><li>a</li><li>b</li></ol>'),
        ("[list]\n[*]a\n[*]b\n[/list]", "<ul><li>a</li><li>b</li></ul>"),
        ("[list=1][*]a[/*][*]b[/list]", "<ol><li>a</li><li>b</li></ol>"),
        ("> a\nb", "<blockquote><p>a</p></blockquote><p>b</p>"),
        ("[quote]a[/quote]b", "<blockquote><p>a</p></blockquote><p>b</p>"),
        ('[QUOTE="<Bob>"]a', "<blockquote><cite>&lt;Bob&gt;</cite><p>a</p></blockquote>"),
        ("[ooc]a\n\nb[/ooc]", '<div class="ooc"><p>a</p><p>b</p></div>'),
        ("[center]a[/center]", '<div class="align-center"><p>a</p></div>'),
        ("[b]a\n\nb[/b]", "<p><strong>a</strong></p><p><strong>b</strong></p>"),
        ("```text\n a\n  *b*\n```", '<pre tabindex="0"><code>a\n *b*</code></pre>'),
        (
            "[spoiler=T]a[/spoiler]",
            '<details class="spoiler"><summary>T</summary><p>a</p></details>',
        ),
        ("\ufeffa\r\n\xa0\r\nb\0\rc", "<p>a</p><p>b<br>c</p>"),
    ],
)
def test_blocks(typed, shown):
    assert html(typed) == shown


@pytest.mark.parametrize(
    "typed",
    [
        *("<sighs>", "a < b", "<script>alert(1)</script>", "&lt;", "[sic]", "[i think]", "[/b]"),
        *("2*3*4", "2**3**4", "d*mn and bl*st", "snake_case_name", "((1+2)*(3+4))", "((sigh"),
        *("42.", "-", "#", ">_<", "it`s Bob`s", "[Note: back on Monday]", "[dice clatter]"),
        *("[Ulf]: hello", "[1]: https://a.test", "[*] a", "[code]a", "bob@a.test", "@nobody"),
        *("[S]he went home.", "[I]t was dark."),
        *("👩‍👩‍👧 שלום مرحبا 你好", "a" * 300),
    ],
)
def test_text_is_shown_as_typed(typed):
    assert Page(html(typed)).text == typed


@pytest.mark.parametrize(
    "typed",
    [
        "[url=javascript:alert(1)]x[/url]",
        "[url]JaVaScRiPt:alert(1)[/url]",
        "[x](data:text/html,hi)",
        "[img]data:image/png,x[/img]",
        "[x](//a.test)",
    ],
)
def test_only_web_and_mail_addresses_are_links(typed):
    assert html(typed) == f"<p>{typed}</p>"


def test_tables_align_by_class_and_never_lose_a_cell():
    assert '<td class="align-right">2</td>' in html("a|b\n-|-:\n1|2")
    assert "spare" in html("a|b\n-|-\n1|2|spare")


def test_a_table_that_would_be_mostly_padding_is_shown_as_typed():
    assert "<table>" not in html("a|" * 50 + "\n" + "-|" * 50 + "\n" + "a\n" * 50)


def test_only_the_campaigns_own_uploads_are_shown_as_images():
    (part,) = parts("![Map](/c/keep/i/ab12/) [img]/c/keep/i/cd34/[/img] ![x](/c/other/i/ef56/)")
    assert part.images == ("ab12", "cd34")
    sources = [attrs["src"] for tag, attrs in Page(part.html).tags if tag == "img"]
    assert sources == ["/c/keep/i/ab12/", "/c/keep/i/cd34/"]


def test_spoilers_can_be_searched_but_stay_out_of_excerpts():
    (part,) = parts("a ||b|| c [spoiler]d[/spoiler] e")
    assert (part.text, part.excerpt) == ("a b c d e", "a c e")


@pytest.mark.parametrize(
    ("typed", "seats"),
    [
        ("@BOB, and @zoë’s dog", {BOB, ZOE}),
        ("@Zoe\u0308, look", {ZOE}),
        ("@Ulf Stonehand and @O'Hara", {OHARA}),
        ("@Ulf @Innkeeper @bobby `@bob` me@bob", set()),
        ("[quote]@bob[/quote]\n> @zed", set()),
    ],
)
def test_mentions(typed, seats):
    assert parts(typed)[0].mentions == seats


def test_the_source_is_kept_with_one_kind_of_line_end():
    assert parse("\ufeff  a\r\nb\0\r").source == "  a\nb\n"


@pytest.mark.parametrize("opener", ["[quote]", "> ", "- ", "[b]", "[spoiler]", "[list][*]"])
def test_markup_nests_twenty_deep_and_no_deeper(opener):
    assert "core" in html(opener * 20 + "core")
    assert "20 deep" in refusal(opener * 21 + "core")
    assert "20 deep" in refusal(opener * 5000 + "core")


def test_a_post_past_the_length_limit_is_refused():
    assert parts("a" * 100_000)
    assert "100,000" in refusal("a" * 100_001)


def test_a_post_with_too_many_secrets_or_list_items_is_refused():
    assert "5,000 secrets" in refusal("[gm]a[/gm]" * 5001)
    assert "6,000 quotes" in refusal("[table]" + "[td]" * 6000)
    assert "10,000 list items" in refusal("- > 1. a\n" * 5001)


def test_an_open_tag_cannot_multiply_a_post_into_a_huge_page():
    assert "too much" in refusal(f"[url=https://a.test/{'a' * 9000}]" + "a\n\n" * 400)


def test_text_outside_posts_takes_formatting_but_no_secrets_or_rolls():
    assert render("*a* `[gm]`") == "<p><em>a</em> <code>[gm]</code></p>"
    with pytest.raises(Refusal, match="Secrets work only in posts"):
        render("[private=bob]a[/private]")
    with pytest.raises(Refusal, match="only in posts"):
        render("[roll]2d6[/roll]")


def luminance(colour):
    channels = [int(colour[index : index + 2], 16) / 255 for index in (0, 2, 4)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05


@pytest.mark.parametrize(
    "name", ["red", "orange", "yellow", "green", "teal", "blue", "purple", "pink", "grey"]
)
def test_each_colour_is_readable_in_both_themes(name):
    assert f'class="colour-{name}"' in html(f"[color={name}]a")
    styles = (Path(__file__).parents[2] / "static/css/prose.css").read_text()
    light, dark = re.findall(rf"colour-{name} {{ color: #(\w+)", styles)
    assert luminance("faf6ee") / luminance(light) >= 4.5
    assert luminance(dark) / luminance("221f1b") >= 4.5


@pytest.mark.parametrize(
    ("typed", "in_character"),
    [
        ("I run. ((Back on Monday.))", [None]),
        ("> I run.", [None]),
        ("`run`", [None]),
        ("((Back on Monday.))", []),
        ("((Back on Monday)).", []),
        ("((Sorry)) ...", [None]),
        ("**((a))**\n\n- ((b))", []),
        ("[ooc]a\n\n```\nb\n```[/ooc]", []),
        ("[quote=GM]Well?[/quote]\n((Tomorrow.))", []),
        ("((Tomorrow.)) [gm]((Late.))[/gm]\n> Well?", []),
        ("((a [gm]b[/gm]))", []),
        ("[ooc][gm]a\n\nb[/gm][/ooc]", []),
        ("((Sent.)) [gm]I run.[/gm]", [0]),
        ("I run. [gm]((Or do I?))[/gm]", [None]),
    ],
)
def test_a_part_is_in_character_unless_it_holds_only_asides_and_quotes(typed, in_character):
    assert [part.secret for part in parse(typed).parts if part.in_character] == in_character


@pytest.mark.parametrize(
    "piece", ["🎲", "&", "龍の洞窟。\n\n", "שלום, עולם\n\n", "สวัสดี ", "http://a.io "]
)
def test_the_longest_honest_post_fits_in_any_script(piece):
    assert parse(piece * (100_000 // len(piece))).parts


def test_secrets_count_towards_a_posts_html():
    half = f"[url=https://a.test/{'é' * 500}]" + "a\n\n" * 600 + "[/url]"
    assert parse(f"[gm]{half}[/gm]").parts
    assert "1 MB of HTML" in refusal(f"{half}\n\n[gm]{half}[/gm]")


def test_notes_and_a_pitch_have_less_room_but_open_once_stored():
    held_open = f"[url=https://a.test/{'a' * 1000}]"
    assert 95_000 < len(render(held_open + "a\n\n" * 90)) < 100_000
    with pytest.raises(Refusal, match="100 kB of HTML"):
        render(held_open + "a\n\n" * 100)
    assert render_stored(held_open + "a\n\n" * 1000).startswith("<p>[url=")
