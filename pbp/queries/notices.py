"""The wording of a person's notices, from what that person may see now."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache, cached_property

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from pbp import access, audience, links
from pbp.access import Viewer
from pbp.accounts.models import is_away
from pbp.campaigns.models import Campaign, Seat
from pbp.campaigns.verbs import Verb
from pbp.markup.people import Roster
from pbp.notices.models import Fresh, Notice
from pbp.prepared import prepared
from pbp.queries import passages, people, post_polls, results
from pbp.queries.cast import Cast
from pbp.queries.posts import shown
from pbp.queries.scene import Scenes
from pbp.queries.sizes import Bytes, batches, total
from pbp.rolls import witness
from pbp.threads.models import Bookmark, Part, Post

EXCERPT = 280
LONGEST_READ = 60_000  # of HTML; a page of notices must not wait on two hundred huge posts
AT_ONCE = 10_000_000  # bytes of posts that are worded together
_UNREAD = (
    *("html", "text", "words", "post__source", "post__edits", "post__names"),
    *("post__thread__notes", "post__thread__notes_html"),
)
RECIPIENT = Coalesce("seat__user", "user")  # of a notice


@dataclass
class Item:
    campaign: Campaign
    headline: str
    url: str  # empty if there is nothing that they may open
    notice: Notice
    excerpt: str = ""
    deadline: datetime | None = None
    thread: int | None = None  # its id, if this is merely a new post there
    witness: str = ""  # of a closing summary

    @property
    def personal(self) -> bool:
        return self.thread is None


@dataclass
class Glimpse:
    """A post, through the parts that one viewer may see."""

    post: Post
    parts: list[Part] = field(default_factory=list)
    told: str = ""  # its results and news, as the story tells them
    witness: str = ""  # the roll log's newest hash, if it closes a session

    @property
    def speaker(self) -> str:
        return self.post.byline or "The table"

    @property
    def has_prose(self) -> bool:
        return any(part.kind != Part.Kind.LINE for part in self.parts)

    @property
    def excerpt(self) -> str:
        return self.within(EXCERPT)

    def within(self, length: int) -> str:
        """Its first words, which give way so that how a test came out is not cut off."""
        words = " ".join(part.excerpt for part in self.parts if part.kind != Part.Kind.LINE)
        words = passages.cut(words, max(length // 3, length - len(self.told) - 1))
        return passages.cut(f"{words} {self.told}", length)


class Passages:
    """Finds the words of some posts that concern one viewer, in a fixed number of queries."""

    def __init__(self, viewer: Viewer, seen: Iterable[Glimpse]) -> None:
        self._viewer = viewer
        prose = access.parts(viewer).filter(kind=Part.Kind.PROSE)
        prose = prose.filter(post__in=[glimpse.post for glimpse in seen])
        self._html = dict(prose.values_list("pk", "html"))

    @cached_property
    def _roster(self) -> Roster:
        return Roster(people.nameable(self._viewer), {})

    def _is_me(self, name: str) -> bool:
        found, seat = self._roster.mention(name, 0), self._viewer.seat
        return found is not None and seat is not None and found[0].seat == seat.number

    def html_of(self, glimpse: Glimpse) -> str:
        return "".join(self._html.get(part.pk, "") for part in glimpse.parts)

    def of(self, glimpse: Glimpse, asked: str = "") -> str:
        """Their secret, or else the mention of them, or else the question put to `asked`."""
        parts = [part for part in glimpse.parts if part.pk in self._html]
        html = [self._html[part.pk] for part in parts]
        if sum(map(len, html)) > LONGEST_READ:
            post = [passages.Stretch(f"{part.excerpt} ") for part in parts]
        else:
            post = passages.stretches(html)
        secret = [n for n, part in enumerate(parts) if addressed(self._viewer, [part])[0]]
        if secret:
            parts = [parts[n] for n in secret]
            post = [replace(post[n], text=f"{post[n].text} ") for n in secret]
            if not any(stretch.text.strip() for stretch in post):
                return "(spoiler)" if "spoiler" in "".join(html) else ""
        naming = [n for n, part in enumerate(parts) if addressed(self._viewer, [part])[1]]
        if asked and not naming:
            return passages.question(post, asked)
        return passages.round_mention(post, naming, self._is_me)


def given_to(user_id: int) -> QuerySet[Notice]:
    return Notice.objects.filter(Q(seat__in=Seat.objects.filter(user=user_id)) | Q(user=user_id))


def read_by_bookmark() -> Q:
    """The notices of new posts that their seats have since read up to."""
    read = Bookmark.objects.filter(
        seat=OuterRef("seat"), thread=OuterRef("post__thread"), read__gte=OuterRef("post")
    )
    return Q(Exists(read), kind=Notice.Kind.POST)


def glimpses(viewer: Viewer, post_ids: Iterable[int]) -> dict[int, Glimpse]:
    parts = access.parts(viewer).filter(post__in=list(post_ids), post__state=Post.State.LIVE)
    parts = parts.select_related("post__thread__party", "post__seat").defer(*_UNREAD)
    found: dict[int, Glimpse] = {}
    for part in parts.order_by("post", "id"):
        found.setdefault(part.post_id, Glimpse(part.post)).parts.append(part)
    return found


def with_results(viewer: Viewer, seen: dict[int, Glimpse]) -> dict[int, Glimpse]:
    """The same glimpses, each with what its move or its dice came to."""
    rolled = access.unsealed_entries(viewer).filter(post__in=list(seen))
    ids = set(rolled.values_list("post", flat=True)) if seen else set()
    ids |= {n for n, each in seen.items() if any(p.kind == Part.Kind.LINE for p in each.parts)}
    if not ids:
        return seen
    _find_witnesses(seen)
    cast = Cast(viewer.campaign)
    posts, scenes = shown(viewer, None, cast, Q(post__in=ids)), Scenes(viewer.campaign, cast)
    scenes.recall(set().union(*(post.procedures for post in posts)))
    scene_of, onlooker = cache(scenes.of), cast.onlooker(viewer)
    for post in posts:  # one by one, since each notice may be read alone
        [telling] = results.tell(scene_of(seen[post.id].post.thread), onlooker, [post])
        seen[post.id].told = " ".join(telling.sentences)
    return seen


def _find_witnesses(seen: dict[int, Glimpse]) -> None:
    """A post's last such line is the site's own, whatever a character is called."""
    lines = (part for each in seen.values() for part in each.parts if part.kind == Part.Kind.LINE)
    if found := {line.post_id: line.excerpt for line in lines if witness.is_one(line.excerpt)}:
        closings = Post.objects.filter(pk__in=found, event__verb=Verb.CLOSE_SESSION)
        for pk in closings.values_list("pk", flat=True):
            seen[pk].witness = found[pk]


@prepared
def still_to_be_seen(seat: Seat, post_ids: list[int]) -> QuerySet[Post, tuple[int, bool]]:
    """Those of these posts whose notice is unseen or still to come, and whether it is given."""
    given = Notice.objects.filter(seat=seat, post=OuterRef("pk"))
    to_come = Exists(Fresh.objects.filter(post=OuterRef("pk"))) & ~Exists(given) & ~Q(seat=seat)
    posts = Post.objects.filter(Exists(given.filter(seen=False)) | to_come, pk__in=post_ids)
    return posts.annotate(given=Exists(given)).values_list("pk", "given")


def _sizes(notices: Sequence[Notice]) -> dict[int, int]:
    """About how much memory it takes to read each one's post."""
    parts = Part.objects.filter(post=OuterRef("about"), current=True)
    rows = Notice.objects.filter(pk__in=[notice.pk for notice in notices])
    rows = rows.annotate(about=Coalesce("post", "wait__post"))
    return dict(rows.values_list("pk", total(parts, Bytes("html") + 3000)))


def items(user_id: int, notices: Sequence[Notice], now: datetime) -> list[Item]:
    """In the order given. What its recipient may no longer see is left out."""
    by_seat, found = defaultdict(list), {}
    for notice in notices:
        if notice.seat_id:
            by_seat[notice.seat_id].append(notice)
        elif notice.user_id == user_id and notice.campaign:
            found[notice.pk] = Item(notice.campaign, notice.text, "", notice)
    sizes = _sizes(notices) if len(notices) > 1 else {}
    for seat in access.seats_of(user_id).filter(pk__in=by_seat).select_related("campaign", "user"):
        viewer = Viewer(seat.campaign, seat)
        for mine in batches(by_seat[seat.pk], lambda notice: sizes.get(notice.pk, 0), AT_ONCE):
            for item in (*_posts(viewer, mine), *_moves(viewer, mine, now), *_told(viewer, mine)):
                found[item.notice.pk] = item
    return [found[notice.pk] for notice in notices if notice.pk in found]


def _posts(viewer: Viewer, notices: Sequence[Notice]) -> Iterator[Item]:
    seen = with_results(viewer, glimpses(viewer, (n.post_id for n in notices if n.post_id)))
    words = Passages(viewer, (each for each in seen.values() if _done_to(viewer, each.parts)))
    closed = post_polls.results_told_by(viewer, [n for n in seen if not seen[n].post.seat_id])
    for notice in notices:
        if glimpse := seen.get(notice.post_id or 0):
            did = _done_to(viewer, glimpse.parts)
            headline = f"{glimpse.speaker} {did or 'posted'} in “{glimpse.post.thread.title}”"
            url = links.to("post", viewer.campaign.slug, glimpse.post.key)
            thread = None if did else glimpse.post.thread_id
            excerpt = words.of(glimpse) if did else glimpse.within(passages.LENGTH)
            if glimpse.witness and not did:
                headline = f"A session has closed in “{glimpse.post.thread.title}”"
            if result := closed.get(glimpse.post.pk):
                headline = f"A poll has closed in “{glimpse.post.thread.title}”"
                excerpt, thread = result, None
            yield Item(
                viewer.campaign,
                headline,
                url,
                notice,
                excerpt,
                thread=thread,
                witness=glimpse.witness,
            )


def _done_to(viewer: Viewer, parts: Sequence[Part]) -> str:
    secrets, mentioned = addressed(viewer, parts)
    return "sent you a secret" if secrets else "mentioned you" if mentioned else ""


def _moves(viewer: Viewer, notices: Sequence[Notice], now: datetime) -> Iterator[Item]:
    seat, ids = viewer.seat, [notice.wait_id for notice in notices if notice.wait_id]
    if seat is None or not ids:
        return
    waits = access.possible_waits(viewer).select_related("thread", "procedure").in_bulk(ids)
    asks = glimpses(viewer, (wait.post_id for wait in waits.values() if wait.post_id))
    words = Passages(viewer, asks.values())
    running = viewer.campaign.running
    for notice in notices:
        wait = waits.get(notice.wait_id)
        if wait is None or not (wait.seat_id == seat.pk or (wait.seat_id is None and seat.gm)):
            continue
        deadline = wait.deadline if running and wait.deadline and wait.deadline > now else None
        opening = "Your move"
        if notice.kind == Notice.Kind.REMINDER:
            if deadline is None or away(seat, now):
                continue
            opening = "Time is running out"
        card = wait.procedure.number if wait.procedure else None
        url = links.my_move_later(viewer.campaign.slug, wait.thread.number, card)
        asked = words.of(asks[wait.post_id], wait.who) if wait.post_id in asks else ""
        if wait.vote and wait.post_id in asks:
            url, asked = links.to("post", viewer.campaign.slug, asks[wait.post_id].post.key), ""
        headline = f"{opening} in “{wait.thread.title}”"
        yield Item(viewer.campaign, headline, url, notice, f"{wait}. {asked}".strip(), deadline)


def _told(viewer: Viewer, notices: Sequence[Notice]) -> Iterator[Item]:
    for notice in notices:
        if notice.text and (viewer.gm or not notice.path.startswith("gm/")):
            yield Item(viewer.campaign, notice.text, viewer.campaign.url + notice.path, notice)


def away(seat: Seat, now: datetime) -> bool:
    user = seat.user
    return user is not None and is_away(user.away_from, user.away_until, user.time_zone, now)


def addressed(viewer: Viewer, parts: Sequence[Part]) -> tuple[int, bool]:
    """How many of these parts' secrets were written for the viewer, and whether any names them."""
    me = viewer.seat.number if viewer.seat else None
    seen = [part for part in parts if viewer.sees(part.audience)]
    secrets = set()
    for part in seen:
        named = audience.seats(part.audience)
        # A secret that names only its author was written for the GMs.
        if part.secret is not None and not part.spoken and (me in named or len(named) == 1):
            secrets.add(part.secret)
    return len(secrets), any(me in part.mentions for part in seen)
