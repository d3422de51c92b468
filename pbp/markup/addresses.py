"""Where a link may lead, and where an address typed among words ends."""

import re

from pbp.markup.scripts import DIRECTION_MARKS, PUNCTUATION, UNSPACED


def _run(without: str = "") -> str:
    """Characters of an address, with brackets only in pairs."""
    sign = rf"[^\s()<>\[\]\ufffc{without}]"
    return rf"(?>{sign}|\({sign}*+\))"


ADDRESS = _run() + "++"
MAIL = r"[\w.+'-]++@[\w-]++(?>\.[\w-]++)++"
_STOPS = PUNCTUATION + DIRECTION_MARKS
# A word with no space before it is part of the address after a "/", but not after a Latin letter.
BARE = re.compile(
    rf"<(?P<enclosed>(?:https?://|mailto:){ADDRESS}|{MAIL})>"
    rf"|(?:https?://|www\.)(?=[^\s.])(?>(?!\|\|){_run(_STOPS + UNSPACED)})*+"
    rf"(?:(?:(?<![a-z\d])|(?<=\d)(?=[\u3400-\u9fff]))(?>(?!\|\|){_run(_STOPS)})++)?",
    re.I,
)
_ALLOWED = re.compile(r"(?:https?://[^\s/]|mailto:\S|/(?![/\\]))\S*+", re.I)
_MAIL = re.compile(rf"(?:mailto:)?({MAIL})", re.I)


def address(typed: str) -> str | None:
    """The web, a mail address or a page of this site."""
    if typed[:4].lower() == "www.":
        typed = "https://" + typed
    return typed if _ALLOWED.fullmatch(typed) else None


def mail_address(typed: str) -> str | None:
    match = _MAIL.fullmatch(typed)
    return f"mailto:{match[1]}" if match else None
