"""Reads files as an import does, and shows each post as the site's own markup then reads it."""

from collections import Counter
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from pbp.markup import Language, Person, Speakable, parse
from pbp.other_sites.reading import read
from pbp.other_sites.records import LeftOut, OldPicture, OldPost

ZONE = ZoneInfo("Europe/Paris")
TABLE = [Person("bob", 1), Person("Zoë", 2, 5)]


def source(body):
    return "".join(
        each if isinstance(each, str) else f"![{each.description}](/images/a1/)" for each in body
    )


def parsed(body):
    """Fails if the body is refused, rolls, mentions anyone or links to the notebook."""
    elvish = Speakable([Language("Elvish", ())], gm=True)
    found = parse(source(body), TABLE, images="/images/", notebook="/n/", languages=lambda: elvish)
    assert not found.rolls and not found.speeches
    for part in found.parts:
        assert not part.mentions and not part.seats
        assert 'class="mention"' not in part.html and 'class="name-link"' not in part.html
    return found.parts


@dataclass
class Brought:
    records: list

    @property
    def posts(self):
        posts = {(p.thread.id, p.id): p for p in self.records if isinstance(p, OldPost)}
        return sorted(posts.values(), key=lambda post: post.order)

    @property
    def parts(self):
        return [part for post in self.posts for part in parsed(post.body)]

    @property
    def html(self):
        return "".join(part.html for part in self.parts)

    @property
    def public(self):
        return "".join(part.html for part in self.parts if part.seats is None)

    @property
    def pictures(self):
        return [each for post in self.posts for each in post.body if isinstance(each, OldPicture)]

    @property
    def left_out(self):
        counts = Counter()
        for record in self.records:
            if isinstance(record, LeftOut):
                counts[record.what] += record.count
        return counts


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def records(*places):
    return read([(place.name, place) for place in places], ZONE, places[0].parent)


def bring(folder, files):
    """`files` is a dict of paths to contents, or one file's text."""
    if isinstance(files, str):
        files = {"thread.json" if files.startswith("{") else "thread.html": files}
    save(folder, files)
    return Brought(list(records(folder)))
