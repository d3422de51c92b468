import pytest

from pbp.markup import Person, parse, quotable, revealed
from tests.markup.reading import BOB, GM, OHARA, TABLE, ZOE, Page, html, parts, refusal


@pytest.mark.parametrize(
    ("typed", "seats"),
    [
        ("[private=bob]x[/private]", {BOB}),
        ("[NOTE = “bob; zed”]x[/Note]", {BOB, ZOE}),
        ('[whisper="bob", "@zed",]x[/ whisper ]', {BOB, ZOE}),
        ("[secret='Ulf  the Red']x[/secret]", {BOB}),
        ("[private=ZOE\u0308]x[/private]", {ZOE}),
        ("[private=o'hara]x[/private]", {OHARA}),
        ("[private=O’Hara, GM]x[/private]", {OHARA}),
        ("[private=Innkeeper]x[/private]", set()),
        ("[private]x[/private]", set()),
        ("[gm]x[/gm]", set()),
        (r"\[gm\]x\[/gm\]", set()),
        ("[\u200egm]x[\u200b/gm\u200f]", set()),
        ("[pri\u00advate=\u200ebob\u200f]x[/private]", {BOB}),
        ("［ｎｏｔｅ＝bob，zed］x［／ｎｏｔｅ］", {BOB, ZOE}),
        ("[private=bob,zed][note=zed,O'Hara]x[/note][/private]", {ZOE}),
    ],
)
def test_a_wholly_secret_post_has_one_part_for_those_named(typed, seats):
    (part,) = parts(typed, GM)
    assert (part.seats, part.text) == (seats, "x")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("[private=bob]x", "never closed"),
        ("[private=bob]x[/private", "never closed"),
        ("[private=bob x", "no closing ]"),
        ("[private=bob]x[/whisper]", "closed by [/whisper]"),
        ("[private=bob]x[/privte]", "[/privte] is not a tag"),
        ("[pirvate]x[/pirvate]", "[/private]"),
        ("[wisper=nobody]x", "[/whisper]"),
        ("[secrett]x", "[/secret]"),
        ("[psst=Zoë]x[/psst]", "not a tag"),
        ("[ooc=bob]x[/ooc]", "not a tag"),
        ("[whisper to bob]x", "[whisper=Name]"),
        ("[hide]x[/hide]", "not a tag"),
        ("[psst=GM]x[/psst]", "not a tag"),
        ("[GM only] x", "[/gm]"),
        ("[gmonly]x[/gmonly]", "not a tag"),
        ("[to bob]x[/to bob]", "not a tag"),
        ("<private=bob>x</private>", "[private=Name]"),
        ("{gm}x{/gm}", "[/gm]"),
        ("[private=Zoe]x[/private]", "Did you mean Zoë Hart?"),
        ("[private=bob,Nemo]x[/private]", "Nobody at this table is called “nemo”"),
        ("[private=Ulf]x[/private]", "ambiguous"),
        ("x[/gm]", "never opened"),
        ("[gm]a[note]b[/gm]c[/note]", "closed by"),
        ("`a [gm]b` c[/gm]", "never opened"),
        ("[note=bob]`[/note] [note=zed]x`[/note]", "stray `"),
        ("~~~\n[gm]x[/gm]\n~~~", "scene break"),
    ],
)
def test_a_doubtful_secret_refuses_the_post_with_the_cause(typed, cause):
    assert cause in refusal(typed)


@pytest.mark.parametrize("secret", ["PLOT", "PLOT\n\n- **more\n\n[b][quote][x]: https://a.test"])
@pytest.mark.parametrize(
    ("typed", "without"),
    [
        ("a § b", "a b"),
        ("a § § b", "a b"),
        ("a §, b", "a, b"),
        ("§ a §", "a"),
        ("a\n§\nb", "a\nb"),
        ("a\n\n§\n\nb [x]", "a\n\nb [x]"),
        ("a\n\n    §", "a"),
        ("**a § b**", "**a b**"),
        ("**a!**§ b", "**a!** b"),
        ("a **§** b", "a b"),
        ("a [b][i]§[/i][/b] b", "a b"),
        ("a [§](https://a.test) b", "a b"),
        ("a ||§|| ((§)) b", "a b"),
        ("# §\na", "a"),
        ("- a\n- §\n- b", "- a\n- b"),
        ("- a\n\n§\n\n- b", "- a\n\n- b"),
        ("1. a\n2. §\n3. b", "1. a\n2. b"),
        ("[list][*]a\n[*]§\n[/list]", "[list][*]a\n[/list]"),
        ("> §\n\na", "a"),
        ("> a\n> §\n> b", "> a\n> b"),
        ("[quote=Bob]§[/quote]a", "a"),
        ("[spoiler=Plan]§[/spoiler]\na", "a"),
        ("a|b\n-|-\n§|§\n1|2", "a|b\n-|-\n1|2"),
        ("it`s § and it`s", "it`s and it`s"),
        ("```\n§ a", "```\na"),
    ],
)
def test_a_secret_leaves_no_trace_wherever_it_stands(typed, without, secret):
    typed = typed.replace("§", f"[private=bob]{secret}[/private]")
    assert html(typed, ZOE) == html(without)
    assert quotable(typed) == without
    assert "PLOT" in Page(html(typed, BOB)).text


@pytest.mark.parametrize(
    "code", ["`§`", "``§``", "```\n§\n```", "[code]§[/code]", "> ```\n> §\n> ```"]
)
def test_a_secret_tag_is_literal_in_code(code):
    typed = code.replace("§", "[gm]x[/gm] [privte]")
    assert Page(html(typed)).text == "[gm]x[/gm] [privte]"
    assert quotable(typed) == typed


def test_a_secret_keeps_its_place_and_the_style_round_it():
    assert html("**a [note=bob]x[/note] b**", BOB) == (
        '<p><strong>a <span class="secret"><span class="secret-to">Secret for bob and the GM: '
        "</span>x</span> b</strong></p>"
    )


@pytest.mark.parametrize("typed", ["a §¶ b", "a ¶§ b", "a §¶", "§¶ b", "¶§ b"])
def test_a_secret_that_touches_a_hidden_one_keeps_the_spaces_round_both(typed):
    typed = typed.replace("¶", "[note=bob]x[/note]")
    assert html(typed.replace("§", "[gm]y[/gm]"), BOB) == html(typed.replace("§", ""), BOB)


def test_a_secret_can_run_over_several_lines_of_a_quote():
    assert "x<br>y" in html("> a [gm]x\n> y[/gm]", GM)


def test_a_secret_in_a_spoiler_stays_out_of_excerpts():
    for typed in ("[spoiler][gm]x[/gm][/spoiler]", "||[gm]x[/gm]||", "a ||[gm]x\n\nx[/gm]|| b"):
        assert "x" not in "".join(part.excerpt for part in parts(typed, GM))


def test_an_inner_secret_is_for_those_allowed_in_both():
    _, inner, _ = parts("[note=Zoë,bob]a [note=Zoë,O'Hara]b[/note] c[/note]", GM)
    assert (inner.seats, inner.characters, inner.secret, inner.within) == ({ZOE}, {10}, 1, (0,))
    assert "Secret for Zoë Hart and the GM" in inner.html


def test_mentions_and_images_belong_to_the_part_that_holds_them():
    public, secret, _ = parts("a [gm]@bob ![m](/c/keep/i/k1/)[/gm] b", GM)
    assert (public.mentions, public.images) == (set(), ())
    assert (secret.mentions, secret.images) == ({BOB}, ("k1",))


def test_an_edit_does_not_hand_a_secret_to_a_characters_new_player():
    typed = "[private=Zoë]x[/private]"
    handed_over = [Person("Zoë Hart", BOB, 10)]
    assert parse(typed, handed_over).parts[0].seats == {BOB}
    assert parse(typed, handed_over, pinned=parse(typed, TABLE).names).parts[0].seats == {ZOE}


def test_a_name_that_fits_one_seat_twice_is_not_ambiguous():
    (part,) = parse("[note=ann]x[/note]", [Person("ann", 1), Person("Ann", 1, 5)]).parts
    assert (part.seats, part.characters) == ({1}, {5})


def test_a_revealed_secret_says_so():
    assert "Revealed; it was secret for bob" in revealed(html("[note=bob]x[/note]", BOB))


def test_nothing_is_quoted_if_it_is_unclear_where_a_secret_ends():
    assert quotable("a [gm]x") == ""


@pytest.mark.parametrize(
    ("shown", "quoted"),
    [
        (set(), "a e"),
        ({1}, "a b d e"),
        ({2}, "a e"),
        ({1, 2}, "a b c d e"),
        ({3}, "a e f"),
        ({0}, "(roll: Listen, 2d6) a e"),
    ],
)
def test_a_revealed_secret_is_quoted_without_those_still_hidden(shown, quoted):
    typed = '[roll="Listen" secret]2d6[/roll] a [note=bob]b [gm]c[/gm] d[/note] e [gm]f[/gm]'
    numbered = {part.text: part.secret for part in parts(typed, GM)}
    assert [numbered[text] for text in ("Listen: 2d6", "b", "c", "f")] == [0, 1, 2, 3]
    assert quotable(typed, shown) == quoted
