"""Saying who can read a page, and each of its secrets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pbp import audience
from pbp.access import Viewer
from pbp.campaigns.models import Seat
from pbp.characters.models import Character
from pbp.markup.limits import shown
from pbp.markup.secret_spans import Span
from pbp.notebook.ownership import Secret

MOST_LISTED = 50  # secrets


@dataclass(frozen=True)
class Told:
    opening: str  # a secret's first words
    readers: str
    shut_out: str  # whom it names that cannot open the page


class Readers:
    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer

    @cached_property
    def _seats(self) -> list[Seat]:
        seats = self._viewer.campaign.seats.filter(status=Seat.Status.ACTIVE)
        return [seat for seat in seats.order_by("number") if not seat.gm]

    def _names(self, numbers: set[int]) -> str:
        return ", ".join(seat.name for seat in self._seats if seat.number in numbers)

    def words(self, who: str) -> str:
        if who == audience.EVERYONE:
            return "the table"
        names = self._names(audience.seats(who))
        return f"{names} and the GMs" if names else "the GMs"

    def of_secrets(self, secrets: Sequence[tuple[str, str]], page_audience: str) -> list[Told]:
        """Each is its text and its audience."""
        found = []
        for text, who in secrets[:MOST_LISTED]:
            within = audience.both(who, page_audience)
            outside = audience.seats(who) - audience.seats(within)
            found.append(Told(shown(text), self.words(within), self._names(outside)))
        return found

    def by_players(self, secrets: Sequence[tuple[Span, Secret]]) -> list[tuple[str, str]]:
        """The writer and first words of other players' secrets, whose tags do not say who it is."""
        others = {seat.number: seat.name for seat in self._seats if seat != self._viewer.seat}
        theirs = [(others[s.writer], shown(span.body)) for span, s in secrets if s.writer in others]
        return theirs[:MOST_LISTED]

    def players(self, author: Seat, who: str) -> list[Seat]:
        """Those whom a page can be opened to. `who` is its audience now."""
        named = audience.seats(who)
        return [s for s in self._seats if s != author and (s.plays or s.number in named)]

    def confidants(self) -> list[str]:
        """Names to offer for a secret: characters' where a tag can hold those."""
        played = self._viewer.campaign.characters.filter(npc=False, status=Character.Status.ACTIVE)
        rows, names = list(played.order_by("number").values_list("seat", "name")), []
        for seat in self._seats:
            if seat.plays and seat != self._viewer.seat:
                theirs = [n for pk, n in rows if pk == seat.pk and set(n).isdisjoint("[],;")]
                names += theirs or [seat.name]
        return names
