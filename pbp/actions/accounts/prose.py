"""Taking an erased account's name out of posts, where it is known to mean that account.

That is in the label of a secret to it, a mention of it, and the heading of a quote of its words.
The rest stays as people wrote it.
"""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cached_property
from html import escape, unescape

from games.fields import fold
from pbp.campaigns.models import Seat
from pbp.threads.models import Part, Post

_LABEL = re.compile(r'(<span class="secret-to[^>]*>[^<]*? for )([^<]*)(?= and the GM: <)')
_MENTION = re.compile(r'(<span class="mention">@)([^<]*)')
_QUOTE = re.compile(r"<cite>([^<]*)</cite>(?=(.*?)(?:</blockquote>|$))", re.S)
_TAG = re.compile("<[^>]*>")
_SECRET_TAG = re.compile(r"(\[\s*(?:private|note|whisper|secret)\s*=)([^\[\]]*)", re.I)
_RECIPIENT = re.compile(r"[^\s,;，；、،\"'“”‘’@][^,;，；、،\"'“”‘’]*(?<!\s)")
_QUOTE_TAG = r"(\[\s*quote\s*=\s*[\"'“‘]?){}(?=\s*[\"'”’\],])"
_ENOUGH = 24  # letters of a quote that show whose words they are


def _letters(text: str) -> str:
    return re.sub(r"\W", "", fold(text))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", fold(text)))


class _Renaming:
    def __init__(self, seat: Seat, old: str, new: str) -> None:
        self.seat, self.old, self.new, self.key = seat, old, new, fold(old)

    @cached_property
    def _their_posts(self) -> list[str]:
        """What they wrote under their own name, in every version."""
        own = Part.objects.filter(post__seat=self.seat, post__speaker="", kind=Part.Kind.PROSE)
        texts: dict[int, str] = defaultdict(str)
        for post, text in own.order_by("id").values_list("post", "text"):
            texts[post] += f" {text}"
        return list(texts.values())

    @cached_property
    def _their_letters(self) -> str:
        return " ".join(map(_letters, self._their_posts))

    @cached_property
    def _their_words(self) -> list[set[str]]:
        return list(map(_words, self._their_posts))

    def _is_theirs(self, quote: str) -> bool:
        """It starts or ends as they wrote it, or most of its words are in one of their posts.

        A quote may be trimmed, leaves out secrets, and words a roll differently.
        """
        letters, words = _letters(quote), _words(quote) - {"roll"}
        ends = (letters[:_ENOUGH], letters[-_ENOUGH:])
        if letters and any(end in self._their_letters for end in ends):
            return True
        return any(2 * len(words & theirs) > len(words) for theirs in self._their_words)

    @cached_property
    def _also_a_character(self) -> bool:
        """A mention of a character counts as one of their player too."""
        names = self.seat.campaign.characters.values_list("name", flat=True)
        return self.key in map(fold, names)

    def _swap(self, name: str) -> str:
        return self.new if fold(name) == self.key else name

    def secrets(self, post: Post, parts: list[Part]) -> None:
        person = post.names.get(self.key)
        if not person or (person["seat"], person["character"]) != (self.seat.number, None):
            return
        post.names[fold(self.new)] = {**post.names.pop(self.key), "name": self.new}
        post.source = _SECRET_TAG.sub(
            lambda tag: tag[1] + _RECIPIENT.sub(lambda name: self._swap(name[0]), tag[2]),
            post.source,
        )
        for part in parts:
            part.html = _LABEL.sub(
                lambda label: label[1] + ", ".join(map(self._swap, label[2].split(", "))), part.html
            )

    def mentions(self, post: Post, parts: list[Part]) -> None:
        theirs = [part for part in parts if self.seat.number in part.mentions]
        if not theirs or self._also_a_character:
            return
        names = {unescape(name) for part in parts for _, name in _MENTION.findall(part.html)}
        # Longest first, so that “@Will” is not found in “@Will Turner”.
        either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        typed = re.compile(rf"(?<=(?<!\w)@)(?:{either})(?!\w)")

        def swapped(text: str) -> str:
            return typed.sub(lambda name: self._swap(name[0]), text)

        post.source = swapped(post.source)
        for part in theirs:
            part.html = _MENTION.sub(lambda found: found[1] + self._swap(found[2]), part.html)
            part.text, part.excerpt = swapped(part.text), swapped(part.excerpt)

    def quotes(self, post: Post, parts: list[Part]) -> None:
        html = "".join(part.html for part in parts)
        quoted = [
            unescape(_TAG.sub(" ", words)).strip()
            for name, words in _QUOTE.findall(html)
            if unescape(name) == self.old
        ]
        if not any(map(self._is_theirs, quoted)):
            return
        heading = _QUOTE_TAG.format(re.escape(self.old))
        post.source = re.sub(heading, lambda tag: tag[1] + self.new, post.source, flags=re.I)
        old, new = (f"<cite>{escape(name)}</cite>" for name in (self.old, self.new))
        # In plain text a heading is only a word, which stands before the quote's first.
        firsts = "|".join(re.escape(words.split()[0]) for words in quoted if words)
        plain = re.compile(rf"(?<!\S){re.escape(self.old)}(?= (?:{firsts}))")
        for part in parts:
            if old in part.html:
                part.html = part.html.replace(old, new)
                part.text, part.excerpt = (
                    plain.sub(self.new, t) for t in (part.text, part.excerpt)
                )


def rename(seat: Seat, old: str, new: str) -> None:
    """In each post's source too, so that an edit or a quote does not bring the name back."""
    renaming = _Renaming(seat, old, new)
    posts = Post.objects.filter(thread__campaign=seat.campaign)
    prose = Part.objects.filter(kind=Part.Kind.PROSE)
    for post in posts.filter(pk__in=prose.filter(html__icontains=old).values("post")):
        parts = list(prose.filter(post=post).order_by("id"))
        before = [part.html for part in parts]
        for change in (renaming.secrets, renaming.mentions, renaming.quotes):
            change(post, parts)
        for part, html in zip(parts, before, strict=True):
            if part.html != html:
                part.save_wording()
        post.save(update_fields=["source", "names"])
    for post in posts.exclude(edits=[]).only("edits"):
        edits = [{**edit, "gm": new} if edit["gm"] == old else edit for edit in post.edits]
        if edits != post.edits:
            posts.filter(pk=post.pk).update(edits=edits)
