"""Which pages a GM could open to a post's readers, and who read a page before it was shown."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from games.words import name_order
from pbp import access, audience
from pbp.access import Viewer
from pbp.access.notebook import pages
from pbp.campaigns.models import Campaign, Seat
from pbp.markup import name_links
from pbp.notebook.models import Page
from pbp.queries.named import meanings
from pbp.threads.models import Post

MOST_OFFERS = 20  # at a time


@dataclass(frozen=True)
class Offer:
    page: Page
    readers: str  # of the links to it
    whom: str  # those readers, in words


def _players(campaign: Campaign) -> dict[int, str]:
    seats = campaign.seats.filter(status=Seat.Status.ACTIVE)
    return {seat.number: seat.name for seat in seats if not seat.gm}


def _among(players: dict[int, str], who: str) -> str:
    """A GM reads every page as a GM, and one who later steps down should not keep it."""
    return who and audience.of(audience.seats(who) & players.keys())


def _in_words(players: dict[int, str], who: str) -> str:
    names = sorted(players[seat] for seat in audience.seats(who) & players.keys())
    return ", ".join(names) or "the GMs alone" if who else "the whole table"


def in_words(campaign: Campaign, who: str) -> str:
    return _in_words(_players(campaign), who)


def widened(page: Page, readers: str) -> str:
    """Its audience once these people can read it too."""
    return audience.any_of([page.audience, _among(_players(page.campaign), readers)])


def offers_for(viewer: Viewer, post: Post) -> list[Offer]:
    """The pages that a GM's post links to, where those who read the link could not follow it."""
    if not (viewer.gm and post.seat and post.seat.gm):
        return []
    linking = access.parts(viewer).filter(post=post, html__contains='class="name-link"')
    parts = list(linking.values_list("audience", "html"))
    if not parts:
        return []
    players = _players(viewer.campaign)
    links = {
        (name, _among(players, audience.both(post.thread.audience, who)))
        for who, html in parts
        for name in name_links.names_in(html)
    }
    meant = meanings(viewer, {name for name, _ in links})
    found = pages(viewer).in_bulk({each.page for some in meant.values() for each in some} - {None})
    wanted: dict[Page, list[str]] = defaultdict(list)
    for name, readers in links:
        # A name that leads them somewhere already, as an NPC's does, was not meant for GM's notes.
        named = [found[each.page] for each in meant[name] if each.page in found]
        if len(named) == len(meant[name]) and not any(
            audience.covers(page.audience, readers) for page in named
        ):
            for page in named:
                wanted[page].append(readers)
    offers = [
        Offer(page, audience.any_of(each), _in_words(players, audience.any_of(each)))
        for page, each in wanted.items()
        if page.kind == Page.Kind.PAGE
    ]
    return sorted(offers, key=lambda each: (name_order(each.page.name), each.page.key))[
        :MOST_OFFERS
    ]


def audience_before(page: Page) -> str | None:
    """Who could read it until it was last opened to more. None if it has been narrowed since."""
    earlier = page.versions.exclude(page_audience=page.audience).order_by("-number")
    before = earlier.values_list("page_audience", flat=True).first()
    return before if before is not None and audience.covers(page.audience, before) else None
