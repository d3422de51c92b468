"""Taking an erased account's name out of posts and pages, where it is known to mean that account.

That is in the label of a secret to it, a mention of it, and the heading of a quote of its words.
The rest stays as people wrote it.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from html import escape, unescape

from django.db.models import Exists, OuterRef, QuerySet, Sum

from games.fields import fold
from pbp.campaigns.models import Seat
from pbp.notebook.models import PagePart, PageVersion
from pbp.queries.sizes import Bytes, batches, each_of, in_batches
from pbp.threads.models import Part, Post

Parts = Sequence[Part | PagePart]

_LABEL = re.compile(r'(<span class="secret-to[^>]*>[^<]*? for )([^<]*)(?= and the GM[^<:]*: <)')
_MENTION = re.compile(r'(<span class="mention">@)([^<]*)')
_QUOTE = re.compile(r"<cite>([^<]*)</cite>(?=(.*?)(?:</blockquote>|$))", re.S)
_TAG = re.compile("<[^>]*>")
_SECRET_TAG = re.compile(r"(\[\s*(?:private|note|whisper|secret)\s*=)([^\[\]]*)", re.I)
_RECIPIENT = re.compile(r"[^\s,;，；、،\"'“”‘’@][^,;，；、،\"'“”‘’]*(?<!\s)")
_QUOTE_TAG = r"(\[\s*quote\s*=\s*[\"'“‘]?){}(?=\s*[\"'”’\],])"
_ENOUGH = 24  # letters of a quote that show whose words they are
_QUOTE_BYTES = 100  # counted for each in a batch, however short it is


def _letters(text: str) -> str:
    return re.sub(r"\W", "", fold(text))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", fold(text)))


def _versions(posts: QuerySet[Post]) -> Iterator[tuple[Post, Iterator[list[Part]]]]:
    """Each post with its prose, a few whole versions at a time: it can have any number."""
    for post in each_of(posts, Bytes("source") + Bytes("edits")):
        yield post, _prose_of(post)


def _prose_of(post: Post) -> Iterator[list[Part]]:
    prose = Part.objects.filter(post=post, kind=Part.Kind.PROSE)
    sizes = prose.values_list("revision").annotate(size=Sum(Bytes("html"))).order_by("revision")
    for batch in batches(list(sizes), lambda version: version[1]):
        parts = prose.filter(revision__range=(batch[0][0], batch[-1][0]))
        yield sorted(parts, key=lambda part: part.pk)


class _Quote:
    """What shows whose words a quote has, and the post that it is in."""

    def __init__(self, post: int, text: str) -> None:
        letters = _letters(text)
        self.post, self.words = post, _words(text) - {"roll"}
        self.ends = (letters[:_ENOUGH], letters[-_ENOUGH:]) if letters else ()

    def is_from(self, letters: str, words: set[str]) -> bool:
        """Its start or its end is in a post of these letters, or most of its words are.

        A quote may be trimmed, leaves out secrets, and words a roll differently.
        """
        shared = len(self.words & words)
        return 2 * shared > len(self.words) or any(end in letters for end in self.ends)


class _Renaming:
    def __init__(self, seat: Seat, old: str, new: str) -> None:
        self.seat, self.old, self.new, self.key = seat, old, new, fold(old)

    def _their_posts(self) -> Iterator[str]:
        """What they wrote under their own name, in every version. A very long one is in pieces."""
        own = Part.objects.filter(post__seat=self.seat, post__speaker="", kind=Part.Kind.PROSE)
        for batch in in_batches(own.only("post", "text"), Bytes("text")):
            texts: dict[int, list[str]] = defaultdict(list)
            for part in batch:
                texts[part.post_id].append(part.text)
            yield from map(" ".join, texts.values())

    def _quoted(self, parts: Parts) -> list[str]:
        return [
            unescape(_TAG.sub(" ", words)).strip()
            for name, words in _QUOTE.findall("".join(part.html for part in parts))
            if unescape(name) == self.old
        ]

    def quoting_them(self, texts: Iterable[tuple[Post | PageVersion, Iterable[Parts]]]) -> set[int]:
        """The ids of those that quote their words. Theirs are read once a batch of quotes."""
        found: set[int] = set()
        every = (
            (post.pk, text)
            for post, versions in texts
            for parts in versions
            for text in dict.fromkeys(self._quoted(parts))
        )
        for batch in batches(every, lambda quote: len(quote[1]) + _QUOTE_BYTES):
            quotes = [_Quote(post, text) for post, text in batch if post not in found]
            for text in self._their_posts() if quotes else ():
                letters, words = _letters(text), _words(text)
                found |= {quote.post for quote in quotes if quote.is_from(letters, words)}
                if not (quotes := [quote for quote in quotes if quote.post not in found]):
                    break
        return found

    @cached_property
    def _also_a_character(self) -> bool:
        """A mention of a character counts as one of their player too."""
        names = self.seat.campaign.characters.values_list("name", flat=True)
        return self.key in map(fold, names)

    def _swap(self, name: str) -> str:
        return self.new if fold(name) == self.key else name

    def _swap_mentions(self, text: str, names: set[str]) -> str:
        # Longest first, so that “@Will” is not found in “@Will Turner”.
        either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        return re.sub(rf"(?<=(?<!\w)@)(?:{either})(?!\w)", lambda name: self._swap(name[0]), text)

    def _secrets(self, parts: Parts) -> None:
        for part in parts:
            part.html = _LABEL.sub(
                lambda label: label[1] + ", ".join(map(self._swap, label[2].split(", "))), part.html
            )

    def _mentions(self, parts: Parts) -> set[str]:
        """Gives all the names that are mentioned, if theirs is."""
        theirs = [part for part in parts if self.seat.number in part.mentions]
        if not theirs or self._also_a_character:
            return set()
        names = {unescape(name) for part in parts for _, name in _MENTION.findall(part.html)}
        for part in theirs:
            part.html = _MENTION.sub(lambda found: found[1] + self._swap(found[2]), part.html)
            part.text, part.excerpt = (
                self._swap_mentions(text, names) for text in (part.text, part.excerpt)
            )
        return names

    def _quotes(self, parts: Parts) -> None:
        old, new = (f"<cite>{escape(name)}</cite>" for name in (self.old, self.new))
        # In plain text a heading is only a word, which stands before the quote's first.
        firsts = "|".join(re.escape(words.split()[0]) for words in self._quoted(parts) if words)
        plain = re.compile(rf"(?<!\S){re.escape(self.old)}(?= (?:{firsts}))")
        for part in parts:
            if old in part.html:
                part.html = part.html.replace(old, new)
                part.text, part.excerpt = (
                    plain.sub(self.new, t) for t in (part.text, part.excerpt)
                )

    def in_post(self, post: Post | PageVersion, versions: Iterable[Parts], *, quotes: bool) -> None:
        person = post.names.get(self.key)
        secrets = person and (person["seat"], person["character"]) == (self.seat.number, None)
        mentioned: set[str] = set()
        for parts in versions:
            before = [part.html for part in parts]
            if secrets:
                self._secrets(parts)
            mentioned |= self._mentions(parts)
            if quotes:
                self._quotes(parts)
            for part, html in zip(parts, before, strict=True):
                if part.html != html:
                    part.save_wording()
        if secrets:
            post.names[fold(self.new)] = {**post.names.pop(self.key), "name": self.new}
            post.source = _SECRET_TAG.sub(
                lambda tag: tag[1] + _RECIPIENT.sub(lambda name: self._swap(name[0]), tag[2]),
                post.source,
            )
        if mentioned:
            post.source = self._swap_mentions(post.source, mentioned)
        if quotes:
            heading = _QUOTE_TAG.format(re.escape(self.old))
            post.source = re.sub(heading, lambda tag: tag[1] + self.new, post.source, flags=re.I)
        if secrets or mentioned or quotes:
            post.save(update_fields=["source", "names"])


def _pages_with(seat: Seat, html: str) -> Iterator[tuple[PageVersion, list[Parts]]]:
    parts = PagePart.objects.filter(version=OuterRef("pk"), html__icontains=html)
    versions = PageVersion.objects.filter(Exists(parts), page__campaign=seat.campaign)
    for version in each_of(versions, Bytes("source")):
        yield version, [list(version.parts.order_by("pk"))]


def rename(seat: Seat, old: str, new: str) -> None:
    """In each post's source too, so that an edit or a quote does not bring the name back."""
    renaming = _Renaming(seat, old, new)
    posts = Post.objects.filter(thread__campaign=seat.campaign)
    prose = Part.objects.filter(post=OuterRef("pk"), kind=Part.Kind.PROSE)
    headed = prose.filter(html__contains=f"<cite>{escape(old)}</cite>")
    quoting = renaming.quoting_them(_versions(posts.filter(Exists(headed))))
    for post, versions in _versions(posts.filter(Exists(prose.filter(html__icontains=old)))):
        renaming.in_post(post, versions, quotes=post.pk in quoting)
    for post in each_of(posts.exclude(edits=[]).only("edits"), Bytes("edits")):
        edits = [{**edit, "gm": new} if edit["gm"] == old else edit for edit in post.edits]
        if edits != post.edits:
            posts.filter(pk=post.pk).update(edits=edits)
    quoting = renaming.quoting_them(_pages_with(seat, f"<cite>{escape(old)}</cite>"))
    for version, parts in _pages_with(seat, old):
        renaming.in_post(version, parts, quotes=version.pk in quoting)
