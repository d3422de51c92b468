"""Dice typed as a chat bot or a virtual table takes them, which here are only text."""

import re
from html import unescape

from games import dice
from games.refusal import Refusal

MOST_HINTS = 5
_LITERAL = re.compile(r"<(code|blockquote)\b.*?</\1>", re.S)
_LINE_END = re.compile(r"<br>|</(?:p|li|td|th|h\d|div)>")
_TAG = re.compile(r"<[^<>]*+>")
_DICE = r"(?=[(\d #]{0,9}+d(?:[\d%f]|\b))"
_COMMAND = re.compile(
    rf"(?<!\S)[/!](?P<word>r|roll|gr|gmroll) ++{_DICE}(?P<said>.{{1,200}})"
    rf"|\[\[{_DICE}(?P<inline>[^\[\]\n]{{1,200}}+)\]\]",
    re.I,
)


def hints(html: str) -> list[tuple[str, str]]:
    """Each such roll in a post's HTML, and the tag that would make it."""
    text = unescape(_TAG.sub("", _LINE_END.sub("\n", _LITERAL.sub(" ", html))))
    found: dict[str, str] = {}
    for command in _COMMAND.finditer(text):
        notation = (command["said"] or command["inline"]).strip()
        try:
            dice.parse(notation)
        except Refusal:
            notation = "…"
        secret = " secret" if (command["word"] or "").lower().startswith("g") else ""
        found[command[0].strip()] = f"[roll{secret}]{notation}[/roll]"
        if len(found) == MOST_HINTS:
            break
    return list(found.items())
