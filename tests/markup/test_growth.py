"""The parser's work grows in step with its input. Work is counted, since a clock would flicker."""

import sys
import unicodedata
from contextlib import suppress

import pytest

from games.refusal import Refusal
from pbp.markup import parse, quotable
from pbp.search.words import words_of
from tests.markup.reading import TABLE


def lines_run(text):
    count = 0

    def trace(frame, event, arg):
        nonlocal count
        count += 1
        return trace

    tracer = sys.gettrace()
    sys.settrace(trace)
    try:
        quotable(text)
        with suppress(Refusal):
            parse(text, TABLE)
    finally:
        sys.settrace(tracer)
    return count


@pytest.mark.parametrize(
    "piece",
    [
        *("[", "[a](", "![", "*a ", "a_ ", "**a*", "~~a ", "||", "((", "`a ", "[code]", "@Ulf "),
        *("[b]a[/b]", "[gm]a[/gm] b ", "[gm]a[/gm]\n\n", "- a\n", "> a\n", "a|b\n-|-\n", "http://"),
        *("+ a\n- b\n", "7. a\n\n[gm]a[/gm]\n\n", ">!a!< ", "[I] ", "[left] ", "- חבל\n", "a*b "),
    ],
)
def test_four_times_the_text_is_no_more_than_five_times_the_work(piece):
    lines_run(piece)  # anything that is set up once
    assert lines_run(piece * 400) < 5 * lines_run(piece * 100)


@pytest.mark.parametrize("place", ["@a§", "[note=a§]x[/note]", "[roll=a§]1d6[/roll]"])
def test_a_pile_of_accents_is_never_put_in_order_all_at_once(place, monkeypatch):
    """That takes quadratic time inside Python itself, where no line is counted."""
    sizes, normalize = [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata,
        "normalize",
        lambda form, text: sizes.append(len(text)) or normalize(form, text),
    )
    text = place.replace("§", "\u0301\u0316" * 2000)
    words_of(text)
    with suppress(Refusal):
        parse(text, TABLE)
    assert 0 < max(sizes) < 100
