"""From what an editor typed to a page's next text. Nothing here saves.

An editor gets the source without the secrets that are hidden from them. What they send is merged
with any change made meanwhile, and those secrets are then woven back in.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from games.refusal import Refusal
from pbp import audience, links, markup
from pbp.access import Viewer
from pbp.limits import quota
from pbp.markup import limits, merging, secret_spans, tags
from pbp.markup.languages import MARK, Phrasebook
from pbp.markup.people import Roster
from pbp.markup.secret_spans import Span, spans
from pbp.markup.veiling import Range, Veiled
from pbp.notebook import ownership
from pbp.notebook.models import PageVersion
from pbp.notebook.ownership import Secret
from pbp.queries.languages import speakable
from pbp.queries.page_sources import Source
from pbp.queries.people import nameable

# Half of what the parser takes. The other half is for hidden secrets, so that no refusal is theirs.
LONGEST_SHARED = markup.MAX_LENGTH // 2
_LIGHT = 2000  # characters, which no markup can bring near a limit
_EMPTY = re.compile(r"\s|<br>|<(\w++)[^<>]*+></\1>")
_SAME_WORDS = (
    "Someone else changed the same words while you were writing, so nothing is saved yet. "
    "Their other changes are now in your text. Compare the two below, then save again."
)


class Overlapping(Refusal):
    """Someone else's save needs the editor's eye. `merged` has all that could be joined."""

    def __init__(self, merged: merging.Merged, message: str = _SAME_WORDS) -> None:
        super().__init__(message)
        self.merged = merged


@dataclass(frozen=True)
class Text:
    prose: markup.Parsed
    secrets: list[Secret]
    audiences: list[str]  # of each secret

    def audience_of(self, part: markup.Part) -> str:
        return audience.EVERYONE if part.secret is None else self.audiences[part.secret]

    def html_for(self, viewer: Viewer) -> str:
        return "".join(p.html for p in self.prose.parts if viewer.sees(self.audience_of(p)))


@dataclass(frozen=True)
class Revision:
    whole: Text
    own: Text  # all that its editor knows of it

    @property
    def size(self) -> int:
        return quota.size_of(self.own.prose)


class Reviser:
    def __init__(self, viewer: Viewer, current: PageVersion | None) -> None:
        self._viewer = viewer
        self._current = Source(viewer, current)
        # The same for every editor, so that who saved a page makes no difference to its HTML.
        self._public = nameable(Viewer(viewer.campaign))

    def _speakable(self) -> markup.Speakable:
        return speakable(self._viewer)

    def _parsed(
        self,
        source: str,
        names: Mapping[str, markup.Person],
        languages: Callable[[], markup.Speakable] = markup.Speakable,
    ) -> markup.Parsed:
        slug = self._viewer.campaign.slug
        images, notebook = links.image_prefix(slug), links.named(slug)
        return markup.parse(
            source,
            self._public,
            pinned=names,
            images=images,
            notebook=notebook,
            languages=languages,
            veiled=True,
        )

    def _read(self, source: str, earlier: Sequence[Source]) -> Text:
        """`earlier` are the texts that its secrets may have come from, the likeliest first."""
        found = spans(source)
        secret_spans.check_self_contained(source)
        roster = Roster(nameable(self._viewer) if found else (), {})
        editor = self._viewer.seat.number if self._viewer.seat else 0
        known = [pair for each in earlier for pair in each.seen]
        languages = Phrasebook(self._speakable, {})
        secrets = ownership.assign(found, known, roster, editor, languages)
        names: dict[str, markup.Person] = {}
        for each in reversed(earlier):
            names |= _named_in([span for span, _ in each.seen], each.names)
        prose = self._parsed(source, names | roster.resolved | languages.pins(), self._speakable)
        if prose.rolls:
            raise secret_spans.no_rolls()
        return Text(prose, secrets, ownership.audiences(found, secrets))

    def revise(
        self,
        typed: str,
        *,
        shared: bool,
        base: Source | None = None,
        restored: Source | None = None,
    ) -> Revision:
        """`base` is what the editor began from, if someone has since saved a change in their sight.

        `shared` says that someone may edit the page who cannot see all of it.
        """
        source = markup.normalise(typed).replace("\ufffc", "").rstrip().lstrip("\n")
        if len(source) > (most := LONGEST_SHARED if shared else markup.MAX_LENGTH):
            kind = "A page that players can edit" if shared else "A page"
            raise limits.refuse(f"{kind} can be {most:,} characters; this is {len(source):,}.")
        source = tags.mended(source)
        earlier = [each for each in (restored, self._current, base) if each]
        try:
            own = self._read(source, earlier)
        except Refusal as refusal:  # the parser speaks of posts
            message = refusal.message.replace("A post can", "A page can")
            raise limits.refuse(message.replace("was posted", "was saved")) from None
        if base:
            merged = merging.merge(base.text, source, self._current.text)
            if merged.overlaps:
                raise Overlapping(merged)
            own = self._read(merged.text, earlier)
        if shared and len(source) > _LIGHT:
            self._check_room_for_secrets(own.prose)
        return Revision(self._woven(own) if self._current.veiled.hidden else own, own)

    def _check_room_for_secrets(self, prose: markup.Parsed) -> None:
        with suppress(Refusal):
            limits.check_size("\n".join([prose.source[: LONGEST_SHARED - 1]] * 2))
            marks = sum(map(prose.source.count, ("[", "((", ">!"))) - prose.source.count("[/")
            html = sum(len(part.html.encode()) for part in prose.parts)
            if 2 * marks <= limits.MAX_SECRETS and 2 * html <= limits.MAX_HTML:
                return
        raise limits.refuse("This has too much formatting for a page that players can edit.")

    def _woven(self, own: Text) -> Text:
        """The nearest weaving that keeps every secret as it was, and leaves no sign of one."""
        safe, tried, looks = None, set(), own.html_for(self._viewer)
        for source, ranges in self._current.veiled.weavings(own.prose.source):
            if source in tried:
                continue
            tried.add(source)
            with suppress(Refusal):
                if whole := self._checked(source, ranges, own):
                    if _alike(whole.html_for(self._viewer), looks):
                        return whole
                    safe = safe or whole
        if safe is None:
            raise limits.refuse("This page cannot take that change. Try a shorter or plainer text.")
        return safe

    def _checked(self, source: str, ranges: list[Range], own: Text) -> Text | None:
        current, found = self._current, spans(source)
        hidden = [n for a, b in ranges for n, span in enumerate(found) if a <= span.start < b]
        if (
            not set(ranges) <= {(span.start, span.end) for span in found}
            or len(hidden) != len(current.veiled.hidden)
            or len(found) != len(hidden) + len(own.secrets)
        ):
            return None
        was, typed = dict(zip(hidden, current.veiled.hidden, strict=True)), iter(own.secrets)
        secrets = [self._kept(was[n]) if n in was else next(typed) for n in range(len(found))]
        audiences = ownership.audiences(found, secrets)
        if not all(audience.covers(audiences[n], current.audiences[old]) for n, old in was.items()):
            return None
        if Veiled(source, set(hidden)).text != own.prose.source:
            return None
        prose = self._parsed(source, current.names | own.prose.names)
        return None if prose.rolls else Text(prose, secrets, audiences)

    def _kept(self, index: int) -> Secret:
        """It gains no reader, even if the secret that it stood in has gone."""
        secret, who = self._current.secrets[index], self._current.audiences[index]
        return replace(secret, seats=sorted(audience.seats(who) & set(secret.seats)))


def _alike(woven: str, typed: str) -> bool:
    """The same, but for the marks of languages that its editor does not know."""

    def unmarked(html: str) -> str:
        html, emptied = html.replace(MARK, ""), 1
        while emptied:
            html, emptied = _EMPTY.subn("", html)
        return html

    return woven == typed or (MARK in woven and unmarked(woven) == unmarked(typed))


def _named_in(
    found: Sequence[Span], names: Mapping[str, markup.Person]
) -> dict[str, markup.Person]:
    roster, languages = Roster((), names), Phrasebook(markup.Speakable, names)
    for span in found:
        with suppress(Refusal):
            if span.spoken:
                languages.find(span.tag.argument, span.tag.typed)
            else:
                roster.recipients(span.tag.value or "", span.tag.typed)
    return roster.resolved | languages.pins()
