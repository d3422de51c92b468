"""Sources that the first release accepted, and that are refused or read otherwise now."""

import pytest

from pbp.markup import RollTag, parse, quotable, render_stored, rolls_in
from tests.markup.reading import Page, refusal

REFUSED_NOW = [
    "[language=Elvish]mellon[/language]",
    "[spoiler Title]mellon[/spoiler]",
    "[spolier]mellon",
    "||mellon",
    ">!mellon",
    "[ul][li]" * 25 + "mellon",
]


@pytest.mark.parametrize("typed", REFUSED_NOW)
def test_its_rolls_and_secrets_are_still_found_and_it_still_shows(typed):
    source = f"[roll]2d6[/roll] [gm]one[/gm] [gm]two[/gm]\n\n{typed}"
    assert refusal(source)
    assert rolls_in(source, {}) == (RollTag("2d6", "", None),)
    quote = quotable(source, {1}, languages=False)
    assert [word in quote for word in ("mellon", "one", "two")] == [True, False, True]
    assert "mellon" in Page(render_stored(typed)).text


@pytest.mark.parametrize("typed", REFUSED_NOW[:3])
def test_a_quote_of_a_tag_that_is_now_refused_can_be_sent(typed):
    assert parse(f"[quote]{quotable(typed, languages=False)}[/quote]").parts[0].text == typed


@pytest.mark.parametrize("typed", ["```\n[gm]x[/gm]\n`````", '[spoiler="[gm]x[/gm]"]a'])
def test_what_was_stored_as_a_secret_is_not_quoted_as_code_or_a_title(typed):
    assert quotable(typed)
    assert "x" not in quotable(typed)


def test_a_faulty_roll_that_was_then_in_a_quote_is_still_only_text():
    assert rolls_in(">!a [roll]banana[/roll]!<", {}) == ()
