"""A small table of people, and what each of them gets from a post."""

from html.parser import HTMLParser

import nh3
import pytest

from games.refusal import Refusal
from pbp.markup import Person, parse

ZOE, OHARA, BOB = 1, 2, 3
TABLE = (
    Person("zed", ZOE),
    Person("Zoë Hart", ZOE, 10),
    Person("O’Hara", OHARA, 20),
    Person("bob", BOB),
    Person("Ulf the Red", BOB, 30),
    Person("Ulf Stonehand", OHARA, 21),
    Person("Innkeeper", None, 40),
)
GM = object()


def parts(text, seat=None):
    found = parse(text, TABLE, images="/c/keep/i/").parts
    return [part for part in found if seat is GM or part.seats is None or seat in part.seats]


def html(text, seat=None):
    joined = "".join(part.html for part in parts(text, seat))
    return joined.replace(' rel="nofollow noopener noreferrer"', "")


def refusal(text):
    with pytest.raises(Refusal) as caught:
        parse(text, TABLE)
    assert caught.value.field == "body"
    return caught.value.message


class Page(HTMLParser):
    """Fails on HTML whose tags do not pair up, or that a browser would rearrange."""

    def __init__(self, source):
        super().__init__()
        self.open, self.tags, self.text = [], [], ""
        self.feed(source)
        self.close()
        assert not self.open
        as_parsed = nh3.clean(
            source, tags={tag for tag, _ in self.tags}, attribute_filter=lambda *_: None
        )
        assert as_parsed.count("<") == source.count("<")

    def handle_starttag(self, tag, attrs):
        parent = self.open[-1] if self.open else None
        assert (tag == "li") == (parent in ("ul", "ol"))
        assert not (tag == "a" and "a" in self.open)
        self.tags.append((tag, dict(attrs)))
        if tag not in ("br", "hr", "img"):
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text += data
