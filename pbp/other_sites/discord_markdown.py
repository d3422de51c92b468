"""Discord's Markdown, as our markup. The two look alike, and differ in most details."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime

from pbp.other_sites import literal
from pbp.other_sites.body import LINE, Body

_DEEPEST = 20
_SPAN = "{1,4000}?"  # a message's greatest length, which bounds the search for a closing mark
_MARK = re.compile(
    r"\\(?P<escaped>[^\w\s]|_)"
    r"|(?P<shrug>¯\\_\(ツ\)_/¯)"
    rf"|```(?:[\w+#.-]++\n)?(?P<block>.{_SPAN})```"
    rf"|(?P<ticks>``?)(?P<code>[^`].{{0,4000}}?)(?P=ticks)(?!`)"
    r"|\[(?P<label>[^\[\]\n]{1,500}+)\]\(<?(?P<target>https?://(?>[^\s<>()]|\([^\s()]*+\))++)>?\)"
    r"|<(?P<enclosed>https?://[^\s<>]++)>"
    r"|(?P<address>https?://(?:[^\s<>()\[\]\"|]|\([^\s<>()]*+\)){1,2000}(?<![.,;:!?'*_~`]))"
    r"|<a?(?P<emoji>:\w++:)\d++>|<(?P<sign>@[!&]?|#)(?P<id>\d++)>"
    r"|<t:(?P<stamp>[0-9]{1,10})(?::\w)?>"
    rf"|\|\|(?P<ispoiler>.{_SPAN})\|\|"
    rf"|\*\*(?P<b>.{_SPAN})\*\*(?!\*)|__(?P<u>.{_SPAN})__(?!_)|~~(?P<s>.{_SPAN})~~"
    rf"|\*(?=\S)(?P<i>(?>\*\*|\\.|[^*]){_SPAN})(?<=\S)\*(?!\*)"
    rf"|\b_(?P<slanted>(?>__|\\.|[^_]){_SPAN})_\b"
    r"|^>>> (?P<rest>.++)|(?P<quote>(?>^> [^\n]*+\n?)++)"
    r"|^#{1,3} ++(?P<heading>[^\n]++)|^-# ++(?P<small>[^\n]++)"
    r"|(?P<list>(?>^ *+[-*] ++[^\n]++\n?)++)",
    re.S | re.M,
)
_TAGS = {"ispoiler": "ispoiler", "b": "b", "u": "u", "s": "s", "i": "i", "slanted": "i"}
_TAGS |= {"heading": "b", "rest": "quote"}
_MAY_BE_MARKED = re.compile(r"[\\`\[<|*_~>#-]")


def write(body: Body, text: str, names: Mapping[str, str], depth: int = 0) -> None:
    """`names` are those of the people mentioned, by id, for an export of raw Markdown."""
    done = 0
    for mark in _MARK.finditer(text) if depth < _DEEPEST and _MAY_BE_MARKED.search(text) else ():
        body.text(text[done : mark.start()])
        done = mark.end()
        _write_mark(body, mark, names, depth + 1)
    body.text(text[done:])


def _write_mark(body: Body, mark: re.Match[str], names: Mapping[str, str], depth: int) -> None:
    kind = mark.lastgroup or ""
    held = mark[kind]
    if kind in _TAGS:
        with body.inside(_TAGS[kind]):
            write(body, held, names, depth)
    elif kind == "small":
        with body.inside("size", "small"):
            write(body, held, names, depth)
    elif kind == "quote":
        with body.inside("quote"):
            write(body, re.sub(r"(?m)^> ", "", held), names, depth)
    elif kind == "list":
        with body.inside("list"):
            for item in held.strip("\n").split("\n"):
                with body.inside("li"):
                    write(body, item.lstrip()[2:], names, depth)
        body.gap(LINE)
    elif kind == "target" and (address := literal.address(held)):
        with body.inside("url", address):
            write(body, mark["label"], names, depth)
    elif kind in ("block", "code"):
        body.code(held, block=kind == "block")
    else:
        body.text(_as_words(mark, kind, names))


def _as_words(mark: re.Match[str], kind: str, names: Mapping[str, str]) -> str:
    if kind == "id":
        unknown = {"#": "channel", "@&": "role"}.get(mark["sign"], "someone")
        return mark["sign"][0] + names.get(mark["id"], unknown)
    if kind == "stamp":
        return f"{datetime.fromtimestamp(int(mark[kind]), UTC):%Y-%m-%d %H:%M} UTC"
    return mark[0] if kind == "target" else mark[kind]
