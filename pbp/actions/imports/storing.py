"""Adding imported posts, a batch at a time. They roll nothing, and nobody is told of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import F

from games.refusal import Refusal
from pbp import audience, ledger, markup
from pbp.actions.imports import jobs
from pbp.actions.posts import posting
from pbp.actions.posts.placements import place
from pbp.actions.threads import starting
from pbp.campaigns.models import Seat
from pbp.campaigns.verbs import Verb
from pbp.imports.models import (
    Import,
    ImportedName,
    ImportedPicture,
    ImportedPost,
    ImportedThread,
    Job,
)
from pbp.ledger import Act
from pbp.limits import quota
from pbp.queries import imports
from pbp.threads.models import Part, Post
from pbp.writing.models import Image


@dataclass(frozen=True)
class NewThread:
    old_id: str
    title: str
    kind: str
    doubt: str  # why it must start private
    unmarked: bool  # and it may hold secrets that its site did not mark


@dataclass(frozen=True)
class NewPost:
    old_id: str
    order: int
    author: str
    speaker: str
    time: datetime
    prose: markup.Parsed


@dataclass(frozen=True)
class Turn:
    """A worker's hold on a job. The ledger would read the job itself afresh, lease and all."""

    job: Job
    target: Import

    def admit(self, size: int) -> None:
        jobs.hold(self.job)
        seat = Seat.objects.get(pk=self.target.seat_id)
        if not (seat.active and seat.gm):
            raise Refusal("Whoever began this import is no longer a GM here.")
        quota.check_room(seat.user_id, size)


@ledger.records(Verb.ADD_IMPORTED_PICTURE)
def add_picture(act: Act, turn: Turn, key: str, size: int) -> None:
    """Its file is stored already."""
    turn.admit(size)
    image = Image.objects.create(
        campaign=act.campaign, key=key, seat_id=turn.target.seat_id, size=size
    )
    ImportedPicture.objects.create(part_of=turn.target, image=image)


@ledger.records(Verb.ADD_IMPORTED_POSTS)
def add_posts(act: Act, turn: Turn, old: NewThread, new: Sequence[NewPost]) -> None:
    turn.admit(sum(quota.size_of(each.prose) for each in new))
    target = turn.target
    origin, names = _origin(act, turn, old), _names(target, new)
    thread = origin.thread
    posts, parts = [], []
    for each in new:
        own = posting.prose_parts(each.prose, None)
        who = audience.any_of(part.audience for part in own)
        if who == audience.EVERYONE:
            thread.active_at = max(thread.active_at, each.time) if thread.length else each.time
            thread.length += 1
        post = Post(
            thread=thread,
            seq=thread.length,
            audience=who,
            marks=[],
            event=act.event,
            source=each.prose.source,
            editor_id=target.seat_id,
            created=each.time,
            **names[each.author, each.speaker].on_posts(),
        )
        posts.append(post)
        for part in own:
            part.post, part.editor_id = post, target.seat_id
        parts += own
        act.noticed_by(audience.both(thread.audience, who))
    Post.objects.bulk_create(posts)
    place(act.campaign, Part.objects.bulk_create(parts))
    ImportedPost.objects.bulk_create(
        ImportedPost(
            post=post,
            origin=origin,
            name=names[each.author, each.speaker],
            old_id=each.old_id,
            order=each.order,
        )
        for post, each in zip(posts, new, strict=True)
    )
    thread.save(update_fields=["length", "active_at"])
    Import.objects.filter(pk=target.pk).update(length=F("length") + len(posts))


def _origin(act: Act, turn: Turn, old: NewThread) -> ImportedThread:
    """Asked for each batch, since a GM may open the thread to the players between two."""
    earlier = imports.thread_made_for(act.campaign, old.old_id)
    if earlier and (turn.job.checked or not old.unmarked or imports.is_for_gms_alone(earlier)):
        thread = earlier
    else:
        party = earlier.party if earlier else act.campaign.parties.earliest("number")
        title = imports.continued(old.title) if earlier else old.title
        who = audience.GMS if old.doubt else audience.EVERYONE
        thread = starting.add(act, title, party, kind=old.kind, audience=who)
        # With only secret posts, it would otherwise be the scene that the game's news goes to.
        thread.active_at = min(act.now, act.campaign.created)
        act.noticed_by(who)
    origin, _ = ImportedThread.objects.get_or_create(
        part_of=turn.target, old_id=old.old_id, thread=thread
    )
    origin.thread = thread
    return origin


def _names(target: Import, new: Sequence[NewPost]) -> dict[tuple[str, str], ImportedName]:
    wanted = dict.fromkeys((each.author, each.speaker) for each in new)
    known = target.names.filter(
        author__in={author for author, _ in wanted}, speaker__in={speaker for _, speaker in wanted}
    )
    names = {(name.author, name.speaker): name for name in known}
    made = ImportedName.objects.bulk_create(
        ImportedName(part_of=target, author=author, speaker=speaker)
        for author, speaker in wanted
        if (author, speaker) not in names
    )
    return names | {(name.author, name.speaker): name for name in made}
