"""Finds out what each file is, and hands it to its site's reader."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from zoneinfo import ZoneInfo

from games.refusal import Refusal
from pbp.other_sites import discord, discourse, gamers_plane, invision, phpbb, rpol, xenforo
from pbp.other_sites.files import File, Listing, on_disk
from pbp.other_sites.json_values import Values
from pbp.other_sites.pages import Page
from pbp.other_sites.records import LeftOut, OldThread, Progress, Record

_FORUMS = (phpbb, xenforo, invision, gamers_plane, rpol)
SOURCES: dict[str, str] = {site.KEY: site.NAME for site in (discord, discourse, *_FORUMS)}

_EXPECTED = (
    "Bring DiscordChatExporter's JSON, a Discourse topic's JSON, saved pages of a thread on "
    "phpBB, XenForo 2, Invision Community, Gamers' Plane or RPoL, or a ZIP of these."
)
_JSON, _PAGE, _ZIP, _ONE_FILE, _COMPANION, _OTHER = range(6)
_BY_ENDING = {
    ".json": _JSON,
    ".zip": _ZIP,
    **dict.fromkeys((".html", ".htm", ".xhtml"), _PAGE),
    **dict.fromkeys((".mhtml", ".mht", ".webarchive"), _ONE_FILE),
    **dict.fromkeys((".css", ".js", ".download", ".svg", ".ico", ".woff", ".woff2"), _COMPANION),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp"), _COMPANION),
    **dict.fromkeys((".heic", ".ttf", ".mp3", ".mp4", ".ogg", ".webm", ".mov"), _COMPANION),
}
_BY_START = {b"{": _JSON, b"<!doctype html": _PAGE, b"<html": _PAGE, b"<!--": _PAGE}
_CLUTTER = re.compile(r"(?:^|/)(?:__MACOSX/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)")
# The folder that a browser or the exporter makes beside a file, in the browser's language.
_BESIDE = re.compile(
    r"[-_.](?:files?|Dateien|fichiers|archivos|arquivos|ficheiros|bestanden|pliki|filer|soubory)/",
    re.I,
)
_HEAD = ("channel", "title", "archetype", f"{discord.POSTS}[]", f"{discourse.POSTS}[]")
_PROGRESS_STEP = 2**18


def read(files: Sequence[tuple[str, Path]], zone: ZoneInfo, scratch: Path) -> Iterator[Record]:
    """Posts in any order, perhaps repeated. Each file is its name to show, and where it is.

    Everything is read where it lies, so nothing is written to `scratch`.
    """
    try:
        with ExitStack() as stack:
            found = list(_find(files, Listing(stack, zone)))
            wanted = [(kind, file) for kind, file in found if kind != _OTHER]
            others = [file.name for kind, file in found if kind == _OTHER]
            if not wanted:
                names = others or [name for name, _ in files]
                raise _not_understood(names[0] if names else "The upload")
            if others:
                yield LeftOut(f"files that hold no thread, such as {others[0]}", len(others))
            yield from _read(wanted, zone)
    except OSError as error:
        name = Path(error.filename).name if error.filename else "A file"
        raise Refusal(f"{name} cannot be read: {error.strerror}.") from error


def _not_understood(name: str) -> Refusal:
    return Refusal(f"{name} holds no thread that can be read. {_EXPECTED}")


def _find(files: Sequence[tuple[str, Path]], listing: Listing) -> Iterator[tuple[int, File]]:
    for name, place in files:
        if place.is_dir():
            found = list(listing.folder(place.resolve()))
        else:
            found = [on_disk(name, place.resolve())]
            listing.count(name, found[0].size)
        for kind, file in _sorted_out(found):
            if kind == _OTHER and not file.path:
                raise _not_understood(file.name)
            if kind != _ZIP:
                yield kind, file
                continue
            for inner_kind, inner in _sorted_out(listing.zip(file)):
                if inner_kind == _ZIP:
                    raise Refusal(f"{inner.name} is a ZIP inside a ZIP. Bring it by itself.")
                yield inner_kind, inner


def _sorted_out(files: list[File]) -> Iterator[tuple[int, File]]:
    """Each file's kind, less those that only go with a page or an export."""
    owners = {name for file in files for name in (file.path, file.path.rpartition(".")[0])}
    for file in files:
        folders = [file.path[: folder.start()] for folder in _BESIDE.finditer(file.path)]
        if _CLUTTER.search(file.path) or owners.intersection(filter(None, folders)):
            continue
        kind = _kind(file)
        if kind == _ONE_FILE:
            raise Refusal(
                f"{file.name} is a page saved as a single file, which cannot be read. Save it as "
                "“Webpage, Complete” or “HTML Only”, or in Safari as “Page Source”."
            )
        if kind != _COMPANION:
            yield kind, file


def _kind(file: File) -> int:
    if (kind := _BY_ENDING.get(PurePosixPath(file.path or file.name).suffix.lower())) is not None:
        return kind
    with file.open() as opened:  # such as viewtopic.php
        start = opened.read(1024).removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    return next((kind for mark, kind in _BY_START.items() if start.startswith(mark)), _OTHER)


def _read(wanted: list[tuple[int, File]], zone: ZoneInfo) -> Iterator[Record]:
    done, total = 0, sum(file.size for _, file in wanted)
    topics: dict[str, OldThread] = {}
    for file, head in _with_heads(wanted):
        if head is None:
            yield from _read_page(file, zone)
        else:
            values, told = Values(file), 0
            for record in _read_json(file, values, head, zone, topics):
                yield record
                if values.done - told > _PROGRESS_STEP:
                    told = values.done
                    yield Progress(done + min(told, file.size), total)
        done += file.size
        yield Progress(done, total)


def _with_heads(wanted: list[tuple[int, File]]) -> Iterator[tuple[File, dict[str, object] | None]]:
    """The chunks of a Discourse topic that have no title come last, to borrow one."""
    untitled = []
    for kind, file in wanted:
        head = _head(file) if kind == _JSON else None
        if head and f"{discourse.POSTS}[]" in head and "title" not in head:
            untitled.append(file)
        else:
            yield file, head
    for file in untitled:
        yield file, {f"{discourse.POSTS}[]": None}


def _head(file: File) -> dict[str, object]:
    """Discord's export names its channel before the messages. Discourse's title follows them."""
    head = {}
    for path, value in Values(file):
        if path in _HEAD:
            head[path] = value
        if "channel" in head and f"{discord.POSTS}[]" in head:
            break
    return head


def _read_json(
    file: File,
    values: Values,
    head: dict[str, object],
    zone: ZoneInfo,
    topics: dict[str, OldThread],
) -> Iterable[Record]:
    if "channel" in head and f"{discord.POSTS}[]" in head:
        return discord.read(file, values, head, zone)
    if f"{discourse.POSTS}[]" in head:
        return discourse.read(file, values, head, zone, topics)
    return _unknown(file)


def _read_page(file: File, zone: ZoneInfo) -> Iterator[Record]:
    page = Page(file, zone)
    if forum := next((each for each in _FORUMS if page.tree.css_first(each.POSTS)), None):
        yield from forum.read(page)
        yield from page.remarks()
    elif page.tree.css_first(".chatlog"):
        raise Refusal(f"{file.name} is a Discord export in HTML. Export it again as JSON.")
    elif page.attribute("meta[name=generator]", "content").startswith(discourse.NAME):
        raise Refusal(f"{file.name} is a page of Discourse. Save /t/ID.json?print=true instead.")
    else:
        yield from _unknown(file)


def _unknown(file: File) -> list[Record]:
    if _BESIDE.search(file.path):  # its page was renamed, or was not brought
        return []
    raise _not_understood(file.name)
