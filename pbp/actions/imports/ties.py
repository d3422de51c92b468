"""Tying an imported name to a member: a GM asks, they agree or decline, and either can undo it."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Q

from games.refusal import Refusal
from games.words import count
from pbp import audience, ledger, links
from pbp.actions.imports import jobs
from pbp.actions.notices import giving
from pbp.campaigns.models import Campaign, Seat
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.imports.models import Import, ImportedName, Job
from pbp.ledger import Act, Submission
from pbp.naming import listing, naming
from pbp.queries import imports
from pbp.threads.models import Post

State = ImportedName.State
APPLIED_AT_ONCE = 1000  # posts
_AT_ONCE_IN_A_REQUEST = 10  # batches


class Owner(NamedTuple):
    seat: Seat
    character: Character | None = None


def _set(name: ImportedName, state: str, owner: Owner | None) -> None:
    before = name.on_posts()
    name.state = state
    name.seat, name.character = owner or (None, None)
    name.applied = name.applied and name.on_posts() == before
    name.save()
    transaction.on_commit(jobs.WAKE.set)


def _names(number: int) -> str:
    return count(number, "imported name")


@ledger.records(Verb.TIE_NAMES, gm=True, anytime=True)
def tie(act: Act, target: Import, choices: Mapping[str, str]) -> None:
    """`choices` has, for a name's key, one of `imports.owners`, or nothing to untie it."""
    if Job.objects.filter(target=target).exists():
        raise Refusal("Wait until this import has finished.")
    owners, changed = imports.owners(act.campaign), 0
    asked: dict[Seat, None] = {}
    for name in target.names.filter(key__in=choices).order_by("pk"):
        choice = choices[name.key]
        if choice == imports.choice_of(name):
            continue
        if choice and choice not in owners:
            raise Refusal(f"Whoever you chose for “{name}” is no longer at the table.")
        owner = Owner(*owners[choice]) if choice else None
        if owner is None:
            _set(name, State.UNCLAIMED, None)
        elif owner.seat == act.seat:
            _set(name, State.AGREED, owner)
        else:
            _set(name, State.ASKED, owner)
            asked[owner.seat] = None
        changed += 1
    if not changed:
        raise Refusal("Nothing was changed.")
    page = links.to("my-imported-names", act.campaign.slug)
    giving.tell(act, asked, "The GM asks whether some posts from another site are yours.", page)
    act.noticed_by(audience.of(seat.number for seat in asked))
    # Without the names themselves, which erasing an account could not find here.
    summary = f"Changed whose posts {_names(changed)} {'has' if changed == 1 else 'have'}"
    act.done(naming("{}, and asked {}", summary, listing([*asked], " and ")) if asked else summary)


@ledger.records(Verb.ANSWER_TIE, anytime=True)
def answer(act: Act, shown: Collection[str], *, mine: bool) -> None:
    """`shown` holds the `imports.offer_of` each name, so that a changed offer is not agreed to."""
    offered = imports.offered_to(act.seat).select_related("character", "part_of")
    state = State.AGREED if mine else State.DECLINED
    names = [name for name in offered if imports.offer_of(name) in shown and name.state != state]
    if not names:
        raise Refusal("That has been answered or changed already. This is how it stands now.")
    owned = [name for name in names if name.state == State.AGREED]
    for name in names:
        theirs = name.character and name.character.seat_id == act.seat.pk
        _set(name, state, Owner(act.seat, name.character if theirs else None))
    said = naming(
        "{} said that the posts of {} are {}theirs",
        act.seat,
        _names(len(names)),
        "" if mine else "not ",
    )
    if not mine:
        page = links.to("import", act.campaign.slug, names[0].part_of.key)
        changed = imports.changed_here(act.viewer, owned).count()
        more = f" Edited or deleted here: {imports.posts_in_words(changed)}." if changed else ""
        giving.tell(act, giving.other_gms(act), naming("{}.{}", said, more), page)
    act.noticed_by(audience.GMS)
    act.done(said)


@ledger.records(Verb.APPLY_TIES)
def apply_some(act: Act) -> None:
    """Bring a batch of posts into line with their names. The result says if there may be more."""
    room = APPLIED_AT_ONCE
    waiting = ImportedName.objects.filter(part_of__campaign=act.campaign, applied=False)
    for name in waiting.select_related("character").order_by("pk")[:100]:
        wanted = name.on_posts()
        right = Q(*((f"post__{column}", value) for column, value in wanted.items()))
        ids = list(name.posts.exclude(right).values_list("post", flat=True)[:room])
        posts = Post.objects.filter(pk__in=ids)
        for readers, who in set(posts.values_list("thread__audience", "audience")):
            act.noticed_by(audience.both(readers, who))
        posts.update(**wanted)
        room -= len(ids)
        if not room:
            break
        waiting.filter(pk=name.pk).update(applied=True)
    act.done("", "more" if waiting.exists() else "")


def apply_soon(campaign: Campaign) -> None:
    """For a request: what it leaves, the sweep does."""
    for _ in range(_AT_ONCE_IN_A_REQUEST):
        if not ImportedName.objects.filter(part_of__campaign=campaign, applied=False).exists():
            return
        apply_some(Submission(campaign))


def forget(seat: Seat, new: str) -> set[str]:
    """For an account that is being erased. Gives the names that its posts had on other sites."""
    names = ImportedName.objects.filter(seat=seat)
    names.exclude(state=State.AGREED).update(state=State.UNCLAIMED, seat=None, character=None)
    old = set(names.exclude(author=F("speaker")).values_list("author", flat=True))  # no character's
    names.update(author=new, applied=False)
    Post.objects.filter(seat=seat).exclude(imported=None).update(imported=new)
    for job in Job.objects.filter(seat=seat):
        jobs.give_up(job)
    return old
