"""Erasing an account. Its posts and rolls stay in the story, by a “former member”."""

from __future__ import annotations

from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from games.refusal import Refusal
from pbp import ledger
from pbp.accounts.models import User
from pbp.actions.accounts import prose, sentences
from pbp.actions.campaigns import pausing
from pbp.actions.imports import ties
from pbp.actions.scheduling import planning
from pbp.actions.seats import membership
from pbp.campaigns.models import Campaign, Change, Event, Seat
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act, Submission
from pbp.memory.models import Backlog, SavedPost
from pbp.moderation.models import JoinRequest
from pbp.naming import naming
from pbp.notebook.models import Page, PageVersion
from pbp.notices.models import Notice, Webhook
from pbp.polls.models import PostPoll, SecretChoice
from pbp.push.models import CampaignChoice
from pbp.queries.sizes import Bytes, in_batches
from pbp.rolls.models import SavedRoll
from pbp.threads.models import Bookmark, Part, Post
from pbp.writing.models import Draft, SheetDraft


def heir_of(seat: Seat) -> Seat | None:
    """Who takes over from a GM: the first co-GM, or else the first player."""
    others = seat.campaign.seats.filter(status=Seat.Status.ACTIVE, user__is_active=True)
    able = others.filter(role__in=[Seat.Role.CO_GM, Seat.Role.PLAYER]).order_by("number")
    return min(able, key=lambda other: (not other.gm, other.muted), default=None)


def obstacle(user: User) -> str:
    others = User.objects.filter(is_superuser=True, is_active=True).exclude(pk=user.pk)
    if user.is_superuser and not others.exists():
        return "This is the site’s only admin. Make someone else an admin first."
    return ""


def erase(user: User) -> None:
    """A campaign at a time, and the account last, so that it can be tried again if it fails."""
    if reason := obstacle(user):
        raise Refusal(reason)
    asked = _only_asked_to_join(user)
    for seat in user.seats.select_related("campaign"):
        with transaction.atomic():
            Campaign.objects.select_for_update(no_key=True).get(pk=seat.campaign_id)
            seat.refresh_from_db()
            _step_down(seat)
            forget_member(Submission(seat.campaign), user.username, seat)
    for campaign in asked:
        forget_member(Submission(campaign), user.username, None)
    with transaction.atomic():
        logged = LogEntry.objects.filter(content_type__model="user", object_id=str(user.pk))
        logged.update(object_repr="An erased account")
        user.delete()


def _only_asked_to_join(user: User) -> list[Campaign]:
    answers = Event.objects.filter(
        verb=Verb.ANSWER_REQUEST, at__gte=user.date_joined, summary__contains=f" {user.username}’s "
    )
    requests = JoinRequest.objects.filter(user=user)
    asked = Q(pk__in=answers.values("campaign")) | Q(pk__in=requests.values("campaign"))
    return list(Campaign.objects.filter(asked).exclude(seats__user=user))


def _step_down(seat: Seat) -> None:
    by = Submission(seat.campaign, seat, at=timezone.now())  # so that no limit can stop it
    if not seat.active:
        return
    if seat.role == Seat.Role.GM:
        heir = heir_of(seat)
        if heir is None:
            Webhook.objects.filter(campaign=seat.campaign).delete()
            if seat.campaign.status != Campaign.Status.ENDED:
                pausing.set_status(by, Campaign.Status.ENDED)
            return
        membership.hand_over(by, heir)
    membership.leave(by)


@ledger.records(Verb.FORGET_MEMBER)
def forget_member(act: Act, name: str, seat: Seat | None) -> None:
    """Not through `act.set`, which would record the very name that is to go."""
    if seat is None:
        sentences.rename(act.campaign, name, None, "someone")
        act.done("The account of someone who had asked to join was erased")
        return
    new = f"Former member {seat.number}"
    history = Change.objects.filter(
        campaign=act.campaign, kind="seat", target=str(seat.number), field="name"
    )
    # An imported seat came with the name that they had on the other site.
    for old in sorted({name, seat.name, *(str(change.before) for change in history)} - {new}):
        sentences.rename(act.campaign, old, seat, new)
        prose.rename(seat, old, new)
    for old in sorted(ties.forget(seat, new) - {new}):
        prose.rename(seat, old, new)
    history.update(before=new, after=new)
    _empty(seat, new)
    planning.forget_author(act, seat)
    act.noticed_by()
    act.done(naming("The account of {} was erased", seat))


def _empty(seat: Seat, name: str) -> None:
    seat.user, seat.name, seat.status, seat.erased = None, name, Seat.Status.GONE, True
    seat.looked_in = None
    seat.save(update_fields=["user", "name", "status", "erased", "looked_in"])
    for private in (Draft, SheetDraft, Bookmark, SavedPost, SavedRoll, Backlog, Notice):
        private.objects.filter(seat=seat).delete()
    CampaignChoice.objects.filter(seat=seat).delete()
    SecretChoice.objects.filter(seat=seat).update(seat=None)
    # A deleted post's text was kept only for its author to restore.
    deleted = Post.objects.filter(seat=seat, state=Post.State.DELETED)
    parts = Part.objects.filter(post__in=deleted, kind=Part.Kind.PROSE)
    for batch in in_batches(parts.only("pk"), Bytes("html")):
        Part.objects.filter(pk__in=[part.pk for part in batch]).only("pk").delete()
    PostPoll.objects.filter(post__in=deleted).delete()
    deleted.update(source="", names={})
    by_others = PageVersion.objects.filter(page__seat=seat).exclude(seat=seat).values("page")
    Page.objects.filter(seat=seat, state=Page.State.DELETED).exclude(pk__in=by_others).delete()
