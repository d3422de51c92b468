"""How much a post may hold, and how the parser says no."""

import re

from games.refusal import Refusal

MAX_LENGTH = 100_000
MAX_DEPTH = 20
MAX_ROLLS = 20
MAX_SECRETS = 5_000
MAX_ITEMS = 10_000
MAX_SECTIONS = 6_000  # each is read on its own, which takes time
MAX_LABEL = 200
MAX_CELLS = 5_000  # larger tables are shown as typed
MAX_HTML = 1_000_000  # bytes: open tags repeat in each paragraph, so a short post can give many
MAX_NOTE_HTML = 100_000  # of a pitch or pinned notes, which share their page with much else

_LIST_MARKERS = re.compile(r"(?:^|(?<=[\](]))(?>[ \t>]*+(?:[-+*]|\d++[.)])[ \t])++", re.M)


def refuse(message: str) -> Refusal:
    return Refusal(message, "body")


def shown(typed: str) -> str:
    """Typed text, cut to a length that suits a message."""
    typed = " ".join(typed.split())
    return typed if len(typed) <= 60 else typed[:59] + "…"


def check_size(source: str) -> None:
    if len(source) > MAX_LENGTH:
        raise refuse(f"A post can be {MAX_LENGTH:,} characters; this is {len(source):,}.")
    # A list item is the dearest thing to read, and takes only two characters to type.
    items = [len(markers.replace(">", " ").split()) for markers in _LIST_MARKERS.findall(source)]
    if sum(min(count, MAX_DEPTH) for count in items) > MAX_ITEMS:
        raise refuse(f"A post can have {MAX_ITEMS:,} list items.")


def too_much_html(most: int) -> Refusal:
    limit = f"{most // 10**6} MB" if most >= 10**6 else f"{most // 1000} kB"
    return refuse(
        f"This text has too much formatting: the limit is {limit} of HTML. "
        "Look for a link or another tag that is held open over many paragraphs."
    )


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise refuse(
            f"Markup can be nested {MAX_DEPTH} deep, and this goes deeper. "
            "Look for tags that are never closed, or take out some of the inner quotes."
        )
