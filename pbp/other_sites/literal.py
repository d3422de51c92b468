"""Other people's words, written so that our markup shows them as they are."""

import re
from urllib.parse import quote

from pbp.markup import normalise, tags
from pbp.markup.scripts import DIRECTION_MARKS

LONGEST_ADDRESS = 2000
LONGEST_NAME = 200

# A backslash does not stop a secret tag or a mention, by design. An empty pair of tags does.
_APART = "[b][/b]"
_SPECIAL = re.compile(
    r"(?P<apart>\[(?![\d ,+-]*+\])|［|(?<![A-Za-z0-9])@(?=\w|\Z))"
    r"|[\\`*_~|<\[]|(?<=[<{(])/|(?<=>)!|(?<=\()\(|:(?=//)"
    r"|(?:(?<=www)|(?<=^ww)|(?<=^w))\.",
    re.I,
)
# What would start a list, heading, quote or table here, or finish a mark or a link that
# the piece before it began.
_LEADING = re.compile(
    rf"^([\s{DIRECTION_MARKS}]*+(?:\d[\d\s\u2013\u2014-]*+(?=[.)]))?)([-+#>:(.)/!])"
)
_ADDRESS = re.compile(r"(?:https?://[^\s/]|mailto:\S)", re.I)
_KEY = r"(?:sid=[0-9a-f]{32}|csrfKey=\w++|_xfToken=[^&#]*+)"
_SESSION = re.compile(rf"&{_KEY}|(?<=\?){_KEY}&?")
_BRACKETS = str.maketrans("[]［］", "()()")
_ENDS_CODE = re.compile(r"\A\(|\[\s*+/")


def escaped(line: str) -> str:
    """One line, which may stand at the start of a line or after any tag."""
    return _LEADING.sub(r"\1\\\2", _SPECIAL.sub(_escape, line))


def _escape(match: re.Match[str]) -> str:
    if match["apart"]:
        return ("\\[" if match[0] == "[" else match[0]) + _APART
    return "\\" + match[0]


def name(text: str) -> str:
    """A name or a title, as plain text on one line."""
    return " ".join(normalise(text).split())[:LONGEST_NAME]


def argument(text: str) -> str:
    """For `[quote="…"]`, where nothing can be escaped."""
    return name(text).translate(_BRACKETS)


def description(text: str) -> str:
    """For `![…](…)`, where nothing can be escaped."""
    return name(re.sub(r"[^\w,.'-]", " ", text))


def without_session(text: str) -> str:
    """Some forums write the reader's session into every link of their own."""
    return _SESSION.sub("", text)


def address(text: str) -> str:
    """A web or mail address that can stand in a tag, or else nothing."""
    text = without_session(normalise(text).strip())
    if not _ADDRESS.match(text):
        return ""
    safe = quote(text, safe="/:?#@!$&*+,;=%~")
    return safe if len(safe) <= LONGEST_ADDRESS else ""


def can_be_code(text: str) -> bool:
    return not _ENDS_CODE.search(text) and tags.mended(text) == text
