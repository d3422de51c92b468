"""What a `[[Name]]` means to one reader. What is hidden from them is as if it did not exist."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import F, Q, QuerySet

from games.fields import tidy
from games.words import name_order
from pbp import access, audience, links
from pbp.access import Viewer, notebook
from pbp.access.faces import appearances, faces
from pbp.campaigns.models import Change
from pbp.characters.models import Character
from pbp.markup import name_links
from pbp.notebook.models import Page
from pbp.prepared import prepared
from pbp.queries.faces import address as face_address

# A face and a character's notes go by their character's name.
_LINKED_KINDS = (Page.Kind.PAGE, Page.Kind.RECAP)

MOST_NAMESAKES = 10  # offered on a page

Identity = tuple[int | None, int | None]


@dataclass(frozen=True)
class Named:
    """A page, a character or an NPC, by the name that the reader knows."""

    name: str
    address: str
    what: str
    page: int | None = None  # its id
    character: int | None = None  # its number
    npc: bool = False
    kept_back: str = ""  # says so, if the whole table could not follow a link to it
    author: str = ""  # of a page, where the reader must choose
    by_gm: bool = False

    @property
    def identity(self) -> Identity:
        return self.page, self.character

    @property
    def note(self) -> str:
        return " · ".join(
            filter(None, (self.what, self.author and f"by {self.author}", self.kept_back))
        )


def of_page(viewer: Viewer, page: Page) -> Named:
    what = "Recap" if page.kind == Page.Kind.RECAP else page.folder or "Page"
    kept_back = "Hidden from the table" if page.audience == audience.GMS else "For some players"
    address = links.to("page", viewer.campaign.slug, page.key)
    return Named(page.name, address, what, page=page.pk, kept_back=page.audience and kept_back)


def of_character(viewer: Viewer, who: Any) -> Named:
    """A player's character, or a row of `access.faces.faces`."""
    slug = viewer.campaign.slug
    if who.npc:
        return Named(who.called, face_address(slug, who), "NPC", character=who.number, npc=True)
    address = links.to("character", slug, who.number)
    return Named(who.name, address, "Character", character=who.number)


@prepared
def _linked_pages(viewer: Viewer) -> QuerySet[Page]:
    return notebook.pages(viewer).filter(kind__in=_LINKED_KINDS)


@prepared
def _played(viewer: Viewer) -> QuerySet[Character]:
    return access.characters(viewer).filter(npc=False).only("number", "name", "npc")


@prepared
def _faces(viewer: Viewer) -> QuerySet[Any]:
    return faces(viewer)


def everything(viewer: Viewer) -> list[Named]:
    """All that the viewer can reach by name. No id decides the order, so it betrays nothing."""
    found = [of_page(viewer, page) for page in _linked_pages(viewer)]
    found += [of_character(viewer, who) for who in (*_played(viewer), *_faces(viewer))]
    return sorted(found, key=lambda each: (name_order(each.name), each.what, each.address))


def with_unmet_marked(viewer: Viewer, things: Sequence[Named]) -> list[Named]:
    """Marks the NPCs whom the whole table does not know by that name."""
    if not any(each.npc for each in things):
        return list(things)
    known = set(faces(Viewer(viewer.campaign)).values_list("number", "called"))
    return [
        replace(each, kept_back="Not known to the table")
        if each.npc and (each.character, each.name) not in known
        else each
        for each in things
    ]


def with_authors(things: Sequence[Named]) -> list[Named]:
    """Says who started each page that shares its name with another of these things."""
    taken = Counter(name_links.key(each.name) for each in things)
    return _authored(
        things, [e.page for e in things if e.page and taken[name_links.key(e.name)] > 1]
    )


def _authored(things: Sequence[Named], ids: Sequence[int]) -> list[Named]:
    pages = Page.objects.select_related("seat").in_bulk(ids)
    return [
        replace(each, author=page.seat.name, by_gm=page.seat.gm)
        if (page := pages.get(each.page))
        else each
        for each in things
    ]


def namesakes(viewer: Viewer, page: Page) -> list[Named]:
    """The other pages of its name, to which a link may not lead."""
    if find(viewer, page) is None:
        return []
    others, key = notebook.pages(viewer).filter(kind__in=_LINKED_KINDS), name_links.key(page.name)
    names = others.exclude(pk=page.pk).values_list("pk", "name")
    ids = [pk for pk, name in names if name_links.key(name) == key]
    same = others.filter(pk__in=ids).order_by("key")[:MOST_NAMESAKES]
    return _authored([of_page(viewer, each) for each in same], ids)


def former_names(viewer: Viewer, only: Named | None = None) -> Iterator[tuple[Identity, str]]:
    """Only those that the viewer could see in use: a page may have had a telling name in secret."""
    if only is None or only.page:
        versions = notebook.page_versions(viewer).exclude(name=F("page__name"))
        versions = versions.filter(page=only.page) if only else versions
        for page, name in versions.values_list("page", "name").distinct():
            yield (page, None), name
    if only is None or only.character:
        for number, name in _former_names_of_characters(viewer, only):
            yield (None, number), name


def _former_names_of_characters(viewer: Viewer, only: Named | None) -> Iterator[tuple[int, str]]:
    renamed = Change.objects.filter(
        Q(target=str(only.character)) if only else Q(),
        campaign=viewer.campaign,
        kind="character",
        field__in=("name", "squad"),
    )
    if changes := list(renamed.values_list("target", "before")):
        sheets = set(map(str, access.characters(viewer).values_list("number", flat=True)))
        yield from ((int(who), str(name)) for who, name in changes if name and who in sheets)
    if not viewer.gm and (only is None or only.npc):
        heard = appearances(viewer).filter(Q(character__number=only.character) if only else Q())
        yield from heard.values_list("character__number", "name").distinct()


def meanings(viewer: Viewer, names: Iterable[str]) -> dict[str, list[Named]]:
    """What each name leads to. A player cannot take a name from a GM's page by starting another."""
    return {name: preferred(found) for name, found in candidates(viewer, names).items()}


def preferred(found: list[Named]) -> list[Named]:
    if any(each.by_gm for each in found):
        return [each for each in found if each.by_gm or not each.page]
    return found


def candidates(viewer: Viewer, names: Iterable[str]) -> dict[str, list[Named]]:
    """All that go by each name. An old name serves until something else that they see takes it."""
    things = {each.identity: each for each in everything(viewer)}
    keys = {name: name_links.key(name) for name in names}
    now: dict[str, list[Named]] = defaultdict(list)
    for each in things.values():
        now[name_links.key(each.name)].append(each)
    if missing := set(keys.values()) - set(now):
        were: dict[Identity, set[str]] = defaultdict(set)
        for identity, name in former_names(viewer):
            were[identity].add(name_links.key(name))
        for identity, each in things.items():
            for key in were[identity] & missing:
                now[key].append(each)
    rivals = [each for key in set(keys.values()) if len(now[key]) > 1 for each in now[key]]
    authored = _authored(rivals, [each.page for each in rivals if each.page])
    things |= {each.identity: each for each in authored}
    return {name: [things[each.identity] for each in now[key]] for name, key in keys.items()}


def names_of(viewer: Viewer, thing: Named) -> list[str]:
    """Every name that leads the viewer to it."""
    former = {name for _, name in former_names(viewer, thing)} - {thing.name}
    if former:
        taken = {name_links.key(each.name) for each in everything(viewer)}
        former = {name for name in former if name_links.key(name) not in taken}
    return [thing.name, *sorted(former)]


def find(viewer: Viewer, subject: Page | Character) -> Named | None:
    """For one that the viewer is looking at; None if no link can lead to it."""
    if isinstance(subject, Page):
        linked = subject.kind in _LINKED_KINDS and subject.state == Page.State.LIVE
        return of_page(viewer, subject) if linked else None
    if not subject.npc or hasattr(subject, "called"):
        return of_character(viewer, subject)
    face = (
        faces(viewer).filter(Q(squad=subject.squad) if subject.squad else Q(pk=subject.pk)).first()
    )
    return of_character(viewer, face) if face else None


@dataclass(frozen=True)
class Doubts:
    """The links in a text that its writer should hear about."""

    nowhere: list[str]
    kept_back: list[str]


def doubts_about(viewer: Viewer, html: str) -> Doubts:
    names = {name_links.key(name): tidy(name) for name in name_links.names_in(html)}
    if not names:
        return Doubts([], [])
    found = meanings(viewer, names.values())
    things = with_unmet_marked(viewer, [each for some in found.values() for each in some])
    open_to_all = {each.identity for each in things if not each.kept_back}
    return Doubts(
        [name for name, some in found.items() if not some],
        [
            name
            for name, some in found.items()
            if some and open_to_all.isdisjoint(each.identity for each in some)
        ],
    )
