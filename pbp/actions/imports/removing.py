"""Removing an import whole. Whatever people have since written or used here stays."""

from __future__ import annotations

from collections.abc import Sequence

from django.db.models import Q

from games.refusal import Refusal
from pbp import audience, ledger
from pbp.actions.imports import jobs, ordering
from pbp.actions.imports.storing import Turn
from pbp.campaigns.models import Change
from pbp.campaigns.verbs import Verb
from pbp.imports.models import Import, ImportedThread, Job
from pbp.ledger import Act
from pbp.maps.models import Pin
from pbp.notebook.models import PagePlacement
from pbp.queries import imports
from pbp.scheduling.models import ScheduledPost
from pbp.threads.models import Post, Thread
from pbp.writing.models import Draft, Image, Placement


@ledger.records(Verb.REMOVE_IMPORT, gm=True, anytime=True)
def remove(act: Act, key: str) -> None:
    """It starts a job, which does the rest."""
    target = Import.objects.filter(campaign=act.campaign, key=key).first()
    job = Job.objects.filter(campaign=act.campaign).first()
    if target is None or (job and job.target == target and job.state == Job.State.REMOVING):
        raise Refusal("That import has already been removed.")
    if job:
        raise Refusal(jobs.BUSY)
    jobs.hand_on(Job(campaign=act.campaign, seat=act.seat, target=target), Job.State.REMOVING)
    act.noticed_by(audience.GMS)
    act.done(f"Removed an import of {imports.posts_in_words(target.length)} from {target.sites}")


@ledger.records(Verb.DELETE_IMPORTED_POSTS)
def delete_posts(act: Act, turn: Turn, ids: Sequence[int]) -> None:
    jobs.hold(turn.job)
    posts = Post.objects.filter(pk__in=ids)
    places = set(posts.values_list("thread", "thread__audience", "audience"))
    ordering.note_gaps(turn.job, {thread for thread, _, _ in places})
    for _, readers, who in places:
        act.noticed_by(audience.both(readers, who))
    posts.only("pk").delete()


@ledger.records(Verb.DELETE_IMPORTED_PICTURES)
def delete_pictures(act: Act, turn: Turn, ids: Sequence[int]) -> None:
    """One that a quote, a page, pinned notes or an unsent post shows becomes an ordinary upload."""
    jobs.hold(turn.job)
    campaign = act.campaign
    images = (
        Image.objects.filter(pk__in=ids)
        .exclude(pk__in=Placement.objects.filter(image__in=ids).values("image"))
        .exclude(pk__in=PagePlacement.objects.filter(image__in=ids).values("image"))
    )
    unused = dict(images.values_list("key", "pk"))
    for rows, column in (
        (campaign.threads, "notes"),
        (ScheduledPost.objects.filter(campaign=campaign), "source"),
        (Draft.objects.filter(seat__campaign=campaign), "body"),
    ):
        texts = rows.filter(Q((f"{column}__contains", "/i/"))).values_list(column, flat=True)
        for text in texts.iterator(10):
            unused = {key: pk for key, pk in unused.items() if key not in text}
    turn.target.pictures.filter(image__in=ids).delete()
    Image.objects.filter(pk__in=unused.values()).delete()


def _in_use(thread: Thread, target: Import) -> bool:
    drafts = Draft.objects.filter(seat__campaign=thread.campaign_id).exclude(body="")
    return bool(thread.notes) or any(
        rows.exists()
        for rows in (
            thread.posts.exclude(imports.ABOUT_OTHER_POSTS),
            thread.procedures.all(),
            ImportedThread.objects.filter(thread=thread).exclude(part_of=target),
            ScheduledPost.objects.filter(thread=thread),
            Pin.objects.filter(thread=thread),
            drafts.filter(place__startswith=f"t/{thread.number}/"),
        )
    )


@ledger.records(Verb.DELETE_IMPORTED_THREAD)
def delete_thread_if_unused(act: Act, turn: Turn, thread: Thread) -> None:
    jobs.hold(turn.job)
    others = thread.party.threads.filter(audience=audience.EVERYONE).exclude(pk=thread.pk)
    last_open = thread.audience == audience.EVERYONE and not others.exists()  # a party needs one
    if last_open or _in_use(thread, turn.target):
        return
    # The next thread may take its number, and must not take its history.
    Change.objects.filter(campaign=act.campaign, kind="thread", target=str(thread.number)).delete()
    thread.delete()
    act.noticed_by(thread.audience)


@ledger.records(Verb.FINISH_REMOVING_IMPORT)
def finish(act: Act, turn: Turn) -> None:
    jobs.hold(turn.job)
    turn.target.delete()
    act.noticed_by(audience.GMS)
