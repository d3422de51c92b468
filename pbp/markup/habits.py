"""Lines as people type and paste them, rewritten as the Markdown that means the same."""

import re

from pbp.markup.scripts import DIRECTION_MARKS

_BLANK_LINE = re.compile(r"^[\s\u200b](?<!\n)(?>[^\S\n]|\u200b)*+$", re.M)
_UNBROKEN = re.compile(r"(?<![^ \n])[^ \n]{30,}+")
_ODD_MARKER = re.compile(
    rf"^[{DIRECTION_MARKS}]*+([ \t]*+(?:[-+*>]|\d{{1,9}}[.)]|#{{1,6}}))[ \xa0\u3000]", re.M
)
# Markdown would make an empty list, heading or quote of these, or a table of the face ":-|", and
# "42.", ">_<" or the noughts of "007." would be lost.
_LONE_MARKER = re.compile(
    r"^([ \t]*+(?>> ++)*+(?:\d{1,9}(?=[.)] *+$)|0\d{1,8}(?=[.)]))?)"
    r"(?=(?<=\d)[.)]|(?:[-+*]|#{1,6}|:-\||\|-:) *+$|>[_.!]<|>:[()])",
    re.M,
)
_SMALL = re.compile(r"^([ \t]*+(?>(?:>|[-+*]|\d{1,9}[.)]) ++){0,20}+)-# ++(\S.*+)", re.M)
_QUOTE_TO_THE_END = re.compile(r"^ *+>>> (?!.*+\n *+>)", re.M)


def breakable(text: str) -> str:
    """Some programs paste every space as one that does not break. A few, as in 10 kg, are meant."""
    if "\xa0" not in text:
        return text
    return _UNBROKEN.sub(lambda run: run[0].replace("\xa0", " "), text)


def as_markdown(text: str) -> str:
    text = _ODD_MARKER.sub(r"\1 ", _BLANK_LINE.sub("", text))
    text = _SMALL.sub(r"\1[size=small] \2 [/size]", _long_quote(text))
    return _LONE_MARKER.sub(r"\1\\", text)


def _long_quote(text: str) -> str:
    """Discord's >>> quotes all that follows. Beside other quoted lines it is mail's third level."""
    for match in _QUOTE_TO_THE_END.finditer(text):
        start = match.start()
        above = text[text.rfind("\n", 0, max(start - 1, 0)) + 1 : start]
        if not above.lstrip().startswith(">"):
            return f"{text[:start]}> " + text[match.end() :].replace("\n", "\n> ")
    return text
