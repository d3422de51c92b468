"""Who may see or do what. Every page, search, count, mail and export starts from these."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db.models import (
    Exists,
    F,
    Func,
    IntegerField,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    TextField,
)
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact

from pbp import audience
from pbp.campaigns.models import Campaign, Change, Event, Seat
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character, KeptNpc
from pbp.moderation.models import JoinRequest, Report
from pbp.play.models import Procedure, Wait
from pbp.prepared import prepared, stand_in_row
from pbp.rolls.models import Entry
from pbp.threads.models import Bookmark, Part, Post, Thread
from pbp.writing.models import Image

Row = TypeVar("Row", Wait, Thread)
MOST_COUNTED = 99  # unread posts in a thread; one more stands for any number


@dataclass(frozen=True)
class Viewer:
    """Someone reading a campaign. With no seat, they see what the whole table sees."""

    campaign: Campaign
    seat: Seat | None = None
    borrowed: bool = False  # a GM is viewing as this seat

    @property
    def gm(self) -> bool:
        return self.seat is not None and self.seat.gm

    @property
    def plays(self) -> bool:
        return self.seat is not None and self.seat.plays

    @property
    def revision(self) -> int:
        """Rises with every change that this viewer can see, and with no other."""
        return self.campaign.revision + (self.seat.revision if self.seat else 0)

    def _passes(self) -> list[tuple[str, ...]]:
        """An audience admits the viewer if it holds all the marks of any one pass."""
        if self.seat is None:
            return []
        own = f",{self.seat.number},"
        if self.borrowed:
            return [(own, audience.GMS)]
        return [(own,), (audience.GMS,)] if self.seat.gm else [(own,)]

    def sees(self, stored: str) -> bool:
        return not stored or any(all(mark in stored for mark in each) for each in self._passes())

    def admitted(self, field: str = "audience") -> Q:
        """`sees`, as a filter."""
        found = Q((field, audience.EVERYONE))
        for each in self._passes():
            found |= Q(*((f"{field}__contains", mark) for mark in each))
        return found

    def unspared(self, post: str = "") -> Q:
        """Leaves out a post that the viewer knows to be untrue. `post` is the path to it."""
        return ~self.admitted(f"{post}spared")

    def owns(self, character: Character) -> bool:
        return self.plays and self.seat is not None and character.seat_id == self.seat.pk

    def may_edit(self, character: Character) -> bool:
        return self.gm or self.owns(character)

    def reads_sheet(self, character: Character) -> bool:
        """As `characters` has it, for one that is already loaded."""
        return self.gm or not character.npc

    def barred(self, thread: Thread) -> str:
        """Why the viewer may not post or move in this thread; empty if they may."""
        if self.seat is None or not self.plays:
            return "Only the GM and the players can post."
        if self.campaign.status == Campaign.Status.ENDED:
            return "This campaign has ended."
        if thread.archived:
            return "This thread is archived."
        if self.gm:
            return ""
        if self.seat.muted:
            return "The GM has muted you in this campaign."
        return "The GM has locked this thread." if thread.locked else ""

    def query_shape(self) -> tuple[Hashable, list[int]]:
        if self.seat is None:
            return "no seat", [self.campaign.pk]
        return (self.seat.role, self.borrowed), [self.campaign.pk, self.seat.pk, self.seat.number]

    def stand_in(self, numbers: Iterator[int]) -> Viewer:
        campaign = stand_in_row(Campaign, id=next(numbers))
        if self.seat is None:
            return Viewer(campaign)
        seat = stand_in_row(Seat, id=next(numbers), number=next(numbers), role=self.seat.role)
        return Viewer(campaign, seat, self.borrowed)


def seats_of(user_id: int) -> QuerySet[Seat]:
    return Seat.objects.filter(user_id=user_id, status=Seat.Status.ACTIVE)


@prepared
def _seat_at(user_id: int, slug: str) -> QuerySet[Seat]:
    return seats_of(user_id).select_related("campaign").filter(campaign__slug=slug)


def viewer(user_id: int | None, slug: str, view_as: int | None = None) -> Viewer | None:
    """How this person reads this campaign, or None if for them it does not exist."""
    for seat in _seat_at(user_id, slug) if user_id else ():
        if view_as is not None and seat.gm:
            other = seat.campaign.seats.filter(number=view_as, status=Seat.Status.ACTIVE).first()
            if other and not other.gm:
                return Viewer(seat.campaign, other, borrowed=True)
        return Viewer(seat.campaign, seat)
    campaign = Campaign.objects.filter(slug=slug, public=True).first()
    return Viewer(campaign) if campaign else None


def threads(viewer: Viewer) -> QuerySet[Thread]:
    return Thread.objects.filter(viewer.admitted(), campaign=viewer.campaign)


def _in_sight(viewer: Viewer, path: str, thread: Thread | None) -> Q:
    """Within any thread that the viewer may read, or within this one if they may read it."""
    readable = Q((f"{path}__campaign", viewer.campaign)) & viewer.admitted(f"{path}__audience")
    return readable if thread is None else readable & Q((path, thread))


def posts(viewer: Viewer, thread: Thread | None = None) -> QuerySet[Post]:
    return Post.objects.filter(
        _in_sight(viewer, "thread", thread), viewer.admitted(), viewer.unspared()
    )


def parts(viewer: Viewer, thread: Thread | None = None) -> QuerySet[Part]:
    return Part.objects.filter(
        _in_sight(viewer, "post__thread", thread),
        viewer.admitted(),
        viewer.unspared("post__"),
        current=True,
    )


def versions(viewer: Viewer) -> QuerySet[Part]:
    """Prose, past and present. What was deleted or hidden is left to its author and the GMs."""
    prose = Part.objects.filter(
        _in_sight(viewer, "post__thread", None), viewer.admitted(), kind=Part.Kind.PROSE
    )
    own = Q(post__seat=viewer.seat) if viewer.seat else Q()
    return prose if viewer.gm else prose.filter(Q(post__state=Post.State.LIVE) | own)


def characters(viewer: Viewer) -> QuerySet[Character]:
    """Those whose sheets the viewer may read."""
    everyone = Character.objects.filter(campaign=viewer.campaign)
    return everyone if viewer.gm else everyone.filter(npc=False)


def library(user_id: int | None, game: str = "") -> QuerySet[KeptNpc]:
    """An account's own, which nobody else ever sees."""
    kept = KeptNpc.objects.filter(user=user_id)
    return kept.filter(game=game) if game else kept


def sheet_changes(viewer: Viewer, character: Character) -> QuerySet[Change]:
    changes = Change.objects.filter(
        campaign=viewer.campaign, kind="character", target=str(character.number), field="sheet"
    )
    return changes if viewer.gm or not character.npc else changes.none()


def events(viewer: Viewer) -> QuerySet[Event]:
    everything = Event.objects.filter(campaign=viewer.campaign)
    return everything if viewer.gm else everything.none()


def logged_events(viewer: Viewer) -> QuerySet[Event]:
    return events(viewer).exclude(summary="")


def reports(viewer: Viewer, *, closed_too: bool = False) -> QuerySet[Report]:
    """Never one for the host, nor one about what this GM wrote before they were one."""
    found = Report.objects.filter(campaign=viewer.campaign, for_host=False)
    found = found.exclude(post__seat=viewer.seat) if viewer.gm else found.none()
    return found if closed_too else found.filter(open=True)


def join_requests(viewer: Viewer) -> QuerySet[JoinRequest]:
    found = JoinRequest.objects.filter(campaign=viewer.campaign, declined=False)
    return found if viewer.gm else found.none()


def pending_characters(viewer: Viewer) -> QuerySet[Character]:
    return characters(viewer).filter(status=Character.Status.PENDING)


def recruiting() -> QuerySet[Campaign]:
    """Anyone may see the name, picture, game, pitch and pace of these, even of a private one."""
    return Campaign.objects.filter(recruiting=True, status=Campaign.Status.ACTIVE)


def entries(viewer: Viewer) -> QuerySet[Entry]:
    """Every entry, for its header. The rest of one is only for whom `viewer.sees` its audience."""
    return Entry.objects.filter(campaign=viewer.campaign)


def unsealed_entries(viewer: Viewer) -> QuerySet[Entry]:
    return entries(viewer).filter(viewer.admitted())


def procedures(viewer: Viewer) -> QuerySet[Procedure]:
    return Procedure.objects.filter(
        _in_sight(viewer, "thread", None), campaign=viewer.campaign, open=True
    )


def waits(viewer: Viewer, thread: Thread | None = None) -> QuerySet[Wait]:
    standing = Wait.objects.exclude(viewer.admitted("answered"))
    return standing.filter(_in_sight(viewer, "thread", thread), viewer.admitted())


def _in_games_of(user_id: int, rows: QuerySet[Row]) -> QuerySet[Row]:
    """Rows from all of a person's campaigns, each with their seat there and its two marks."""
    seated = rows.filter(campaign__seats__user=user_id, campaign__seats__status=Seat.Status.ACTIVE)
    # Written as SQL, since building them from expressions took longer than the query.
    own = "(',' || %(expressions)s || ',')"
    gm = f"(CASE WHEN %(expressions)s IN {Seat.GM_ROLES} THEN '{audience.GMS}' ELSE 'none' END)"
    return seated.alias(
        my_seat=F("campaign__seats"),
        own_mark=Func("campaign__seats__number", template=own, output_field=TextField()),
        gm_mark=Func("campaign__seats__role", template=gm, output_field=TextField()),
    )


def _marked(field: str, ref: type[F] = F) -> Q:
    """`Viewer.admitted`, for the marks that `_in_games_of` gives each row."""
    own, gm = (Q((f"{field}__contains", ref(mark))) for mark in ("own_mark", "gm_mark"))
    return Q((field, audience.EVERYONE)) | own | gm


def waits_everywhere(user_id: int) -> QuerySet[Wait]:
    """`waits`, in all of a person's campaigns at once."""
    return _in_games_of(user_id, Wait.objects.all()).filter(
        _marked("thread__audience"), _marked("audience"), ~_marked("answered")
    )


def queues_everywhere(user_id: int) -> QuerySet[Seat]:
    """A person's seats as GM whose `reports`, `join_requests` or `pending_characters` hold any."""
    here = Q(campaign=OuterRef("campaign"))
    reported = Report.objects.filter(here, for_host=False, open=True)
    return seats_of(user_id).filter(
        Exists(reported.exclude(post__seat=OuterRef("pk")))
        | Exists(JoinRequest.objects.filter(here, declined=False))
        | Exists(Character.objects.filter(here, status=Character.Status.PENDING)),
        role__in=Seat.GM_ROLES,
    )


def counted(posts: QuerySet[Post]) -> Subquery:
    """How many there are, without reading on through a backlog of thousands."""
    template = "(SELECT COUNT(*) FROM (%(subquery)s) counted)"
    return Subquery(posts.values("id")[: MOST_COUNTED + 1], IntegerField(), template=template)


def unread_everywhere(user_id: int) -> QuerySet[Any]:
    """The threads in which a person can see posts by others past their bookmark: `unread` many."""
    read = Bookmark.objects.filter(seat=OuterRef("my_seat"), thread=OuterRef("pk")).values("read")
    unread = Post.objects.filter(
        _marked("audience", OuterRef),
        ~_marked("spared", OuterRef),
        thread=OuterRef("pk"),
        id__gt=OuterRef("read"),
    ).filter(Q(seat=None) | ~Q(Exact(F("seat"), OuterRef("my_seat"))))
    threads = _in_games_of(user_id, Thread.objects.filter(archived=False))
    threads = threads.alias(read=Coalesce(Subquery(read), 0))
    return threads.filter(_marked("audience"), Exists(unread)).annotate(unread=counted(unread))


def outranks(actor: Seat, seat: Seat) -> bool:
    """A co-GM moderates players and readers; only the GM moderates a co-GM."""
    return seat != actor and (actor.role == Seat.Role.GM or not seat.gm)


def is_revealable(viewer: Viewer, entry: Entry) -> bool:
    """Only the game reveals what is sealed from the GMs, such as a hand of cards."""
    return viewer.sees(entry.audience) and audience.GMS in entry.audience


def may_reveal_roll(viewer: Viewer, entry: Entry) -> bool:
    own = viewer.plays and viewer.seat is not None and viewer.seat.roller == entry.roller
    return (viewer.gm or own) and not viewer.borrowed and is_revealable(viewer, entry)


def is_author(viewer: Viewer, post: Post) -> bool:
    return viewer.seat is not None and post.seat_id == viewer.seat.pk


def may_edit_post(viewer: Viewer, post: Post) -> bool:
    has_text = post.state == Post.State.LIVE and bool(post.source.strip())
    return has_text and post.seat_id is not None and (viewer.gm or is_author(viewer, post))


def may_fetch_image(viewer: Viewer, image: Image) -> bool:
    """Its uploader may, and anyone who can see a portrait or a part of a post that shows it."""
    if viewer.seat and viewer.seat.pk == image.seat_id and not viewer.borrowed:
        return True
    for character in Character.objects.filter(campaign=viewer.campaign, portrait=image.key):
        if viewer.gm or not character.npc or posts(viewer).filter(character=character)[:1]:
            return True
    return versions(viewer).filter(placements__image=image).exists()


def campaign_picture(user_id: int | None, slug: str, key: str) -> Image | None:
    """For those who may read the campaign, and for anyone while it is recruiting."""
    if viewer(user_id, slug) is None and not recruiting().filter(slug=slug).exists():
        return None
    return Image.objects.filter(campaign__slug=slug, campaign__picture=key, key=key).first()


def may_restore_post(viewer: Viewer, post: Post) -> bool:
    if post.state == Post.State.HIDDEN:
        hidings = viewer.campaign.events.filter(verb=Verb.HIDE_POST, result=post.key).order_by("id")
        # What the host hid, only the host restores.
        return viewer.gm and hidings.values_list("seat", flat=True).last() is not None
    return post.state == Post.State.DELETED and is_author(viewer, post)
