"""What people type in posts: Markdown, BBCode and chat habits, with secrets and roll tags."""

import re
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from html import escape
from types import MappingProxyType

from games.refusal import Refusal
from pbp.markup import directions, scripts, tags
from pbp.markup.languages import Language, Phrasebook, Speakable, has_languages, understood
from pbp.markup.limits import MAX_LENGTH, MAX_NOTE_HTML, check_size, refuse, too_much_html
from pbp.markup.markdown import SLOT
from pbp.markup.outline import Outline, outline, stored_outline
from pbp.markup.people import Audience, Person, Roster
from pbp.markup.quoting import without_secrets
from pbp.markup.reader import Place, Post, Reader
from pbp.markup.rolls import RollTag
from pbp.markup.writer import Part, is_shared, revealed, shared, write

__all__ = [
    "MAX_LENGTH",
    "Language",
    "Parsed",
    "Part",
    "Person",
    "RollTag",
    "Speakable",
    "has_languages",
    "is_shared",
    "normalise",
    "parse",
    "quotable",
    "render",
    "render_stored",
    "revealed",
    "rolls_in",
    "shared",
    "understood",
]

_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028]")
_UNPRINTABLE = re.compile(f"[\x00-\x08\x0e-\x1f\x7f\ufeff\ud800-\udfff{SLOT}]")


@dataclass(frozen=True, slots=True)
class Parsed:
    source: str
    parts: tuple[Part, ...]  # none, if the text shows nothing
    rolls: tuple[RollTag, ...]
    names: dict[str, Person]  # whom each name in a secret tag meant; pin these in an edit
    speeches: tuple[Audience, ...] = ()  # of each passage in a language


def normalise(text: str) -> str:
    """Text as it is stored: one kind of line end, and no control characters."""
    return _UNPRINTABLE.sub("", _LINE_END.sub("\n", text).replace("\u2029", "\n\n"))


def parse(
    text: str,
    people: Sequence[Person] = (),
    *,
    pinned: Mapping[str, Person] = MappingProxyType({}),
    images: str = "",
    notebook: str = "",
    languages: Callable[[], Speakable] = Speakable,
    veiled: bool = False,
) -> Parsed:
    """Split a post into parts by audience. `images` is the address prefix of its uploads.

    `notebook` is the address that looks up a `[[Name]]`. Without one, that is shown as typed.
    `languages` is called only if the text may use one.
    `veiled` is for a page, which must read the same with or without its hidden secrets.
    """
    source = normalise(text)
    check_size(source)
    source = tags.mended(source)
    roster, phrasebook = Roster(people, pinned), Phrasebook(languages, pinned)
    found = outline(source, roster, phrasebook, veiled=veiled)
    post = Post(roster, images, found.opened, languages=phrasebook, notebook=notebook)
    parts = _parts(post, found, source)
    names = roster.resolved | phrasebook.pins()
    return Parsed(source, parts, tuple(post.rolls), names, tuple(post.speeches))


def _parts(post: Post, found: Outline, source: str) -> tuple[Part, ...]:
    blocks = Reader(post, found.root, Place()).blocks()
    if scripts.has_right_to_left(source):
        directions.direct(blocks)
    return write(blocks)


def rolls_in(source: str, pinned: Mapping[str, Person]) -> tuple[RollTag, ...]:
    """The rolls in a post's stored source, even one that `parse` has since come to refuse."""
    roster = Roster((), pinned)
    phrasebook = Phrasebook(Speakable, pinned) if has_languages(pinned) else None
    found = stored_outline(tags.mended(normalise(source)), roster, phrasebook)
    post = Post(roster, "", found.opened, stored=True, languages=phrasebook)
    Reader(post, found.root, Place()).blocks()
    return tuple(post.rolls)


def quotable(source: str, revealed: Set[int] = frozenset(), *, languages: bool = True) -> str:
    """The source without its secrets; nothing at all if it is unclear where they end.

    Those in `revealed`, numbered as `Part.secret` is, are kept as ordinary text.
    For a stored source, `languages` is `has_languages` of its pinned names.
    """
    phrasebook = Phrasebook(Speakable, {}) if languages else None
    try:
        found = stored_outline(tags.mended(normalise(source)), Roster((), {}), phrasebook)
    except Refusal:
        return ""
    return without_secrets(found.root, revealed).replace(SLOT, "").strip()


def render(text: str, *, images: str = "", notebook: str = "") -> str:
    """HTML for a text that all its readers see whole, such as a pitch or pinned notes."""
    source = tags.mended(normalise(text)[:MAX_LENGTH])
    if outline(source, Roster((), {}), Phrasebook(Speakable, {})).secrets:
        raise refuse("Secrets work only in posts: everyone who can read this would see it.")
    parsed = parse(text, images=images, notebook=notebook)
    if parsed.rolls or any(part.seats is not None for part in parsed.parts):
        raise refuse("Dice can be rolled only in posts. Take the roll tag out of this text.")
    html = "".join(part.html for part in parsed.parts)
    if len(html.encode()) > MAX_NOTE_HTML:
        raise too_much_html(MAX_NOTE_HTML)
    return html


def render_stored(text: str) -> str:
    """`render`, for a text that was accepted once. No later rule may keep its page from opening."""
    source, roster = tags.mended(normalise(text)), Roster((), {})
    try:
        found = stored_outline(source, roster, None)
        parts = _parts(Post(roster, "", found.opened, stored=True), found, source)
    except Refusal:
        return f"<p>{escape(quotable(text, languages=False))}</p>"
    return "".join(part.html for part in parts if part.seats is None)
