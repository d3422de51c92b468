"""A language is a secret for those who know it, and a mark for all others."""

import pytest

from games.refusal import Refusal
from pbp import markup
from pbp.markup import Language, Speakable
from pbp.markup.languages import MARK
from tests.markup.reading import BOB, GM, OHARA, TABLE, ZOE, Page

pytestmark = pytest.mark.one_database

_, ZOE_HART, O_HARA, _, ULF, *_ = TABLE
LANGUAGES = [
    Language("Elvish", (ZOE_HART, ULF)),
    Language("Thieves’ Cant", (O_HARA, ULF)),
    Language("Khuzdûl"),
]
UNKNOWN = Page(MARK).text


def parse(text, **more):
    return markup.parse(text, TABLE, languages=lambda: Speakable(LANGUAGES), **more)


def html(text, seat=None):
    seen = (p for p in parse(text).parts if seat is GM or p.seats is None or seat in p.seats)
    return markup.understood("".join(part.html for part in seen))


def read(text, seat=None):
    return Page(html(text, seat)).text


PLACES = [
    "{}",
    "She says {} and goes.",
    "**She says** {}, *twice*.",
    "**{}**",
    "> {}",
    "- one\n- {}",
    "[list][*]{}[/list]",
    "[spoiler]{}[/spoiler]",
    "a ||{}|| b",
    "(({}))",
    "# {}",
    "[url=https://example.org]{}[/url] on",
    "| a | b |\n|-|-|\n| {} | c |",
    "a [gm]x[/gm] {} [gm]y[/gm]b",
]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("said", ["mellon", "mellon\n\n- and\n- more"])
def test_a_reader_gets_the_words_and_their_language_or_else_only_the_mark(place, said):
    text = place.format(f"[language=Elvish]{said}[/language]")
    for seat in (ZOE, GM):
        assert "In Elvish: mellon" in read(text, seat)
        assert UNKNOWN not in read(text, seat)
    for seat in (OHARA, None):
        assert read(text, seat).count(UNKNOWN) == 1
        assert "mellon" not in html(text, seat)
    assert "mellon" not in markup.quotable(text)


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("He [language=Elvish]mellon[/language] says", "He (something in another language) says"),
        ("He [gm]hisses [language=Elvish]mellon[/language][/gm] says", "He says"),
        ("He [language=Elvish][gm]mellon[/gm][/language] says", "He says"),
        ("He [language=Elvish][gm]one[/gm] [gm]two[/gm][/language] says", "He says"),
    ],
)
def test_a_quote_marks_a_speech_only_where_everyone_sees_its_mark(text, quote):
    assert markup.quotable(text) == quote


def test_the_mark_tells_neither_the_language_nor_the_length():
    texts = ("[language=Elvish]No.[/language]", "[language=Khuzdul]**Long**\n\n> words[/language]")
    assert len({html(f"A {text} b") for text in texts}) == 1
    assert len({html(text) for text in texts}) == 1


def test_of_two_languages_side_by_side_only_the_unknown_one_is_marked():
    text = "[language=Elvish]one[/language][language=Thieves' Cant]two[/language]"
    assert read(text, ZOE) == f"In Elvish: one{UNKNOWN}"
    assert read(text, OHARA) == f"{UNKNOWN}In Thieves’ Cant: two"


@pytest.mark.parametrize(
    "text",
    [
        "[private=zed, O'Hara][language=Elvish]mellon[/language][/private]",
        "[language=Elvish] [private=zed, O'Hara]mellon[/private] [/language]",
    ],
)
def test_a_whispered_language_is_marked_only_for_the_whispers_readers(text):
    assert "In Elvish: mellon" in read(text, ZOE)
    assert read(text, OHARA).endswith(UNKNOWN)
    assert html(text, BOB) == ""


def test_a_language_in_a_language_needs_both():
    text = "[language=Elvish]a [language=thieves cant]mellon[/language][/language]"
    assert ["mellon" in read(text, seat) for seat in (ZOE, OHARA, BOB)] == [False, False, True]
    assert read(text, ZOE) == f"In Elvish: a {UNKNOWN}"


@pytest.mark.parametrize(
    "tag",
    [
        *("[language=Khuzdûl]", "[LANGUAGE = “KHUZDUL” ]", "[language='khuzdu\u0302l']"),
        *("［language＝Khuz\xa0dûl］", "[ language=\u200bKhuzdûl]"),
    ],
)
def test_a_name_matches_however_it_is_typed(tag):
    assert read(f"{tag}x[/Language ]", GM) == "In Khuzdûl: x"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("[language=Elvish]x", "never closed"),
        ("[language=Elvish]x[/private]", "is closed by"),
        ("[language=Elvish]x[/langauge]", "not a whole language tag"),
        ("[langauge=Elvish]x[/language]", "not a whole language tag"),
        ("[language Elvish]x", "not a whole language tag"),
        ("[speak=Elvish]x[/speak]", "not a whole language tag"),
        ("[Elvish]x[/Elvish]", "not a whole language tag"),
        ("x[/language]", "never opened"),
        ("[language]x[/language]", "names no language"),
        ('[language=""]x[/language]', "names no language"),
        ("[language=Elvsh]x[/language]", "Did you mean Elvish?"),
        ("~~~\n[language=Elvish]x[/language]\n~~~", "is code"),
    ],
)
def test_a_language_in_doubt_refuses_the_post(typed, cause):
    with pytest.raises(Refusal) as refused:
        parse(typed)
    assert cause in refused.value.message


def test_a_pitch_cannot_hold_one():
    with pytest.raises(Refusal, match="Secrets work only in"):
        markup.render("[language=Elvish]x[/language]")


def test_it_seals_a_roll_and_its_pinned_knowers_outlast_any_change():
    text = "[language=Elvish]@bob [roll]2d6[/roll][/language]"
    sent = parse(text)
    assert sent.rolls[0].seats == {ZOE, BOB}
    assert markup.rolls_in(text, sent.names) == sent.rolls
    later = Speakable([Language("Elvish", (O_HARA,))])
    assert markup.parse(text, TABLE, pinned=sent.names, languages=lambda: later) == sent
    assert not any(part.mentions or part.text for part in sent.parts if part.seats is None)
