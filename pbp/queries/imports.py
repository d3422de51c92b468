"""What a campaign has imported, where more would go, and whose its names are."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db.models import Count, Min, Q, QuerySet

from games.words import name_order
from pbp import access, audience
from pbp.access import Viewer
from pbp.campaigns.models import Campaign, Seat
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.imports.models import Import, ImportedName, ImportedPost, ImportedThread
from pbp.threads.models import Post, Thread

State = ImportedName.State
# The site's own lines about who reads a thread or its secrets, which are no part of its story.
ABOUT_OTHER_POSTS = Q(event__verb__in=[Verb.SET_READERS, Verb.REVEAL_SECRET])
LONGEST_TITLE = 120
_CONTINUED = " (continued)"


def posts_in_words(number: int) -> str:
    return f"{number:,} post{'' if number == 1 else 's'}"


def continued(title: str) -> str:
    return title[: LONGEST_TITLE - len(_CONTINUED)] + _CONTINUED


def origins(campaign: Campaign, old_id: str) -> list[int]:
    found = ImportedThread.objects.filter(part_of__campaign=campaign, old_id=old_id)
    return list(found.values_list("pk", flat=True))


def thread_made_for(campaign: Campaign, old_id: str) -> Thread | None:
    found = ImportedThread.objects.filter(part_of__campaign=campaign, old_id=old_id)
    latest = found.select_related("thread").order_by("thread").last()
    return latest.thread if latest else None


def is_for_gms_alone(thread: Thread) -> bool:
    gms = thread.campaign.seats.filter(role__in=Seat.GM_ROLES).values_list("number", flat=True)
    return bool(thread.audience) and audience.seats(thread.audience) <= set(gms)


def already_here(origins: Collection[int], old_ids: Collection[str]) -> set[str]:
    found = ImportedPost.objects.filter(origin__in=origins, old_id__in=old_ids)
    return set(found.values_list("old_id", flat=True)) if origins else set()


def _from_there(campaign: Campaign, old_id: str, thread: Thread) -> QuerySet[ImportedPost]:
    return ImportedPost.objects.filter(origin__in=origins(campaign, old_id), post__thread=thread)


def written_after(thread: Thread, post_id: int) -> bool:
    """Whether anyone has written or played there since that post."""
    later = thread.posts.filter(imported=None, id__gt=post_id)
    return later.exclude(ABOUT_OTHER_POSTS).exists()


def first_later(campaign: Campaign, old_id: str, thread: Thread, order: int) -> int | None:
    """The id of the first post here that came after this place on the other site."""
    later = _from_there(campaign, old_id, thread).filter(order__gt=order)
    first: int | None = later.aggregate(first=Min("post"))["first"]
    return first


def out_of_order(origin: ImportedThread) -> Sequence[int]:
    """The posts that must move to the end of the thread, in order, for it to read as it did.

    None, if that would put old posts after something that was written here.
    """
    rows = _from_there(origin.thread.campaign, origin.old_id, origin.thread)
    in_order = rows.order_by("order", "post").values_list("post", flat=True)
    ids = array("q", in_order.iterator(5000))
    start = next((at for at in range(1, len(ids)) if ids[at] < ids[at - 1]), len(ids))
    moving = ids[start:]
    return moving if moving and not written_after(origin.thread, min(moving)) else []


def owners(campaign: Campaign) -> dict[str, tuple[Seat, Character | None]]:
    """Whom a name can be tied to: each member, and then as each of their characters."""
    found: dict[str, tuple[Seat, Character | None]] = {}
    played = list(campaign.characters.filter(npc=False).defer("sheet").order_by("number"))
    for seat in campaign.seats.filter(status=Seat.Status.ACTIVE, user__isnull=False).order_by(
        "number"
    ):
        found[f"{seat.number}"] = seat, None
        for who in played:
            if who.seat_id == seat.pk:
                found[f"{seat.number}.{who.number}"] = seat, who
    return found


def choice_of(name: ImportedName) -> str:
    """Its key among the `owners`, or nothing."""
    if name.seat is None:
        return ""
    return (
        f"{name.seat.number}.{name.character.number}" if name.character else f"{name.seat.number}"
    )


def offer_of(name: ImportedName) -> str:
    return f"{name.key}.{name.character.number if name.character else 0}"


def names_in(target: Import) -> QuerySet[ImportedName]:
    """The busiest first, each with its `length` in posts."""
    names = target.names.select_related("seat", "character").defer("character__sheet")
    return names.annotate(length=Count("posts")).order_by("-length", "pk")


def agreed_before(target: Import) -> dict[tuple[str, str], str]:
    """Whose each name was in the campaign's other imports."""
    names = ImportedName.objects.filter(part_of__campaign=target.campaign_id, state=State.AGREED)
    names = names.exclude(part_of=target).filter(author__in=target.names.values("author"))
    found = names.select_related("seat", "character").defer("character__sheet").order_by("pk")
    return {(name.author, name.speaker): choice_of(name) for name in found}


def offered_to(seat: Seat) -> QuerySet[ImportedName]:
    """Those that they declined too, until a GM takes the offer back."""
    return ImportedName.objects.filter(seat=seat).exclude(state=State.UNCLAIMED)


@dataclass(frozen=True)
class Offer:
    name: ImportedName
    value: str
    readable: int  # of its posts. The number of the others is a secret
    first: str  # the key of one


def offers(viewer: Viewer, seat: Seat) -> list[Offer]:
    names = offered_to(seat).select_related("character", "part_of").defer("character__sheet")
    readable = ImportedPost.objects.filter(
        name__in=names.values("pk"), post__in=access.posts(viewer)
    )
    rows = readable.values_list("name").annotate(Count("pk"), Min("post"))
    counts = {name: (number, first) for name, number, first in rows}
    firsts = Post.objects.filter(pk__in=[first for _, first in counts.values()])
    keys = dict(firsts.values_list("pk", "key"))
    found = []
    for name in sorted(names, key=lambda name: (name_order(str(name)), name.pk)):
        number, first = counts.get(name.pk, (0, 0))
        found.append(Offer(name, offer_of(name), number, keys.get(first, "")))
    return found


def import_of(post: Post) -> str:
    """The key of the import that brought it."""
    found = ImportedPost.objects.filter(post=post).values_list("name__part_of__key", flat=True)
    return found.first() or ""


def edited_in(viewer: Viewer, target: Import) -> int:
    """How many of its posts have been edited here."""
    own = ImportedPost.objects.filter(name__part_of=target).values("post")
    return access.posts(viewer).filter(pk__in=own).exclude(edits=[]).count()


def changed_here(viewer: Viewer, names: Collection[ImportedName]) -> QuerySet[Post]:
    """Those of their posts that have been edited or deleted here."""
    own = ImportedPost.objects.filter(name__in=names).values("post")
    posts = access.posts(viewer).filter(pk__in=own)
    return posts.filter(~Q(edits=[]) | Q(state=Post.State.DELETED)).order_by("pk")
