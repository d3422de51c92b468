"""Merging and sorting what the readers find, in a scratch database, so that memory stays flat."""

from __future__ import annotations

import hashlib
import json
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from django.utils import timezone

from games.fields import tidy
from games.refusal import Refusal
from pbp import markup
from pbp.actions.imports.storing import NewThread
from pbp.actions.posts import pictures
from pbp.actions.threads.starting import MOST_THREADS
from pbp.campaigns.models import Campaign
from pbp.imports.models import LONGEST_NAME, MOST_NAMES, MOST_POSTS
from pbp.other_sites import discord, discourse, reading
from pbp.other_sites.records import LeftOut, OldPicture, OldPost, OldThread, Record
from pbp.queries import imports
from pbp.threads.models import Thread

Report = Callable[[str, int, int], None]  # what is being done, how much of it, and out of what

_CHECKED_AT_ONCE = 500
_EARLIEST = datetime(1970, 1, 2, tzinfo=UTC)  # an export carries nothing before
# Their only doubt is who could read a thread, which a GM settles once by opening it.
_MARK_EVERY_SECRET = {discord.KEY, discourse.KEY}
_TALK = re.compile(r"\b(ooc|out.of.character)\b", re.I)
# In a name, these could turn round the words that follow it, which say that it is imported.
_DIRECTIONS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -500;
CREATE TABLE post (thread, old_id, place, author, speaker, time, size, secret, body);
CREATE UNIQUE INDEX once ON post (thread, old_id);
CREATE INDEX in_order ON post (thread, place, old_id);
CREATE TABLE picture (path PRIMARY KEY, name, size);
"""
# A page that was saved by someone who could see more of a post has more of it.
_ADD = """
INSERT INTO post VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (thread, old_id) DO UPDATE
SET size = excluded.size, secret = excluded.secret, body = excluded.body
WHERE (excluded.secret, length(excluded.body)) > (secret, length(body))
"""


class Picture(NamedTuple):
    name: str  # of its file in the scratch folder
    description: str
    otherwise: str


class StagedPost(NamedTuple):
    old_id: str
    order: int
    author: str
    speaker: str
    time: datetime
    size: int
    body: list[str | Picture]


@dataclass
class StagedThread:
    number: int
    new: NewThread
    here: int = 0  # how many of its posts the campaign has already


def _digest(*words: str) -> str:
    return hashlib.sha256(json.dumps(words).encode()).hexdigest()[:32]


def _line(text: str, longest: int) -> str:
    return tidy(_DIRECTIONS.sub("", text[: 10 * longest]))[:longest].rstrip()


def holds_secret(source: str) -> bool:
    return "[gm]" in source


class Staged:
    """The posts that a campaign does not have yet. Only `staged` makes one."""

    def __init__(self, database: sqlite3.Connection, folder: Path, *, keep_pictures: bool) -> None:
        self._database, self._folder, self._keep_pictures = database, folder, keep_pictures
        self._threads: dict[tuple[str, str], StagedThread] = {}
        self._now = timezone.now()
        self.left_out: Counter[str] = Counter()

    def ask(self, sql: str, *values: object) -> list[Any]:
        return self._database.execute(sql, values).fetchall()

    @property
    def sites(self) -> list[str]:
        return sorted({reading.SOURCES[source] for source, _ in self._threads})

    def threads(self) -> list[StagedThread]:
        """The one that began first comes first."""
        began = dict(self.ask("SELECT thread, min(time) FROM post GROUP BY thread"))
        return sorted(self._threads.values(), key=lambda each: began.get(each.number, float("inf")))

    def posts(self, thread: StagedThread) -> Iterator[StagedPost]:
        rows = self._database.execute(
            "SELECT old_id, place, author, speaker, time, size, body FROM post "
            "WHERE thread = ? ORDER BY place, old_id",
            [thread.number],
        )
        for old_id, order, author, speaker, time, size, body in rows:
            pieces = [
                each if isinstance(each, str) else Picture(*each) for each in json.loads(body)
            ]
            when = datetime.fromtimestamp(time, UTC)
            yield StagedPost(old_id, order, author, speaker, when, size, pieces)

    def picture(self, name: str) -> bytes:
        return (self._folder / name).read_bytes()

    def fill(self, records: Iterable[Record], report: Report) -> None:
        done, total = 0, 1
        for seen, record in enumerate(records, 1):
            if isinstance(record, OldPost):
                self._add(record)
            elif isinstance(record, LeftOut):
                self.left_out[_line(record.what, 200)] += record.count
            else:
                done, total = record.done, record.total
            report("Reading the files", done, total)
            if seen % 5000 == 0:
                self._check_length()
        self._check_length()
        if not self._threads:
            raise Refusal("Those files hold no posts.")

    def _check_length(self) -> None:
        if self.ask("SELECT coalesce(max(rowid), 0) FROM post")[0][0] > MOST_POSTS:
            raise Refusal(f"An import can have {MOST_POSTS:,} posts. Bring this one in parts.")

    def _add(self, post: OldPost) -> None:
        body = [
            markup.normalise(each) if isinstance(each, str) else self._picture(each)
            for each in post.body
        ]
        text = "".join(each if isinstance(each, str) else "(picture)" for each in body)
        if not text.strip():
            self.left_out["empty posts"] += 1
            return
        author = _line(post.author, LONGEST_NAME) or "Unknown"
        speaker = _line(post.speaker, LONGEST_NAME)
        self._database.execute(
            _ADD,
            (
                *(self._thread(post.thread).number, _digest(post.id), max(post.order, 0)),
                *(author, speaker),
                min(max(post.time, _EARLIEST), self._now).timestamp(),
                *(len(text.encode()), holds_secret(text), json.dumps(body)),
            ),
        )

    def _thread(self, old: OldThread) -> StagedThread:
        found = self._threads.get((old.source, old.id))
        if found is None or (old.doubt and not found.new.doubt):
            if found is None and len(self._threads) >= MOST_THREADS:
                raise Refusal(f"A campaign can have {MOST_THREADS:,} threads, and this has more.")
            title = _line(old.title, imports.LONGEST_TITLE) or "An imported thread"
            kind = Thread.Kind.TALK if _TALK.search(title) else Thread.Kind.SCENE
            unmarked = bool(old.doubt) and old.source not in _MARK_EVERY_SECRET
            new = NewThread(_digest(old.source, old.id), title, kind, old.doubt, unmarked)
            found = StagedThread(found.number if found else len(self._threads), new)
            self._threads[old.source, old.id] = found
        return found

    def _picture(self, old: OldPicture) -> Picture | str:
        otherwise = markup.normalise(old.otherwise).strip() or "(a picture)"
        if old.size > pictures.MAX_BYTES:
            self.left_out["pictures over 10 MB"] += 1
            return otherwise
        if known := self.ask("SELECT name FROM picture WHERE path = ?", _digest(old.path)):
            name = known[0][0]
        else:
            with old.open() as file:
                content = file.read(pictures.MAX_BYTES + 1)
            name = hashlib.sha256(content).hexdigest()  # each saved page has its own copy
            self.ask("INSERT INTO picture VALUES (?, ?, ?)", _digest(old.path), name, old.size)
            if self._keep_pictures:
                (self._folder / name).write_bytes(content)
        return Picture(name, markup.normalise(old.description), otherwise)

    def drop_known(self, campaign: Campaign, report: Report) -> None:
        """Which is also how an import that was cut short goes on where it was."""
        later = "SELECT old_id FROM post WHERE thread = ? AND old_id > ? ORDER BY old_id LIMIT ?"
        for done, thread in enumerate(self._threads.values()):
            origins, last = imports.origins(campaign, thread.new.old_id), ""
            while origins and (rows := self.ask(later, thread.number, last, _CHECKED_AT_ONCE)):
                last = rows[-1][0]
                known = imports.already_here(origins, [old_id for (old_id,) in rows])
                thread.here += len(known)
                self._database.executemany(
                    "DELETE FROM post WHERE thread = ? AND old_id = ?",
                    [(thread.number, old_id) for old_id in known],
                )
                report("Looking for posts that are here already", done, len(self._threads))
        names = self.ask("SELECT count(*) FROM (SELECT DISTINCT author, speaker FROM post)")[0][0]
        if names > MOST_NAMES:
            raise Refusal(f"An import can have {MOST_NAMES:,} names, and this has {names:,}.")


@contextmanager
def staged(
    campaign: Campaign,
    records: Iterable[Record],
    scratch: Path,
    report: Report,
    *,
    keep_pictures: bool,
) -> Iterator[Staged]:
    folder = scratch / "staged"
    folder.mkdir()
    with closing(sqlite3.connect(folder / "posts.sqlite3")) as database:
        database.executescript(_SCHEMA)
        found = Staged(database, folder, keep_pictures=keep_pictures)
        found.fill(records, report)
        found.drop_known(campaign, report)
        yield found
