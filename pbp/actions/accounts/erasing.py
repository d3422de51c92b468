"""Erasing an account. Its posts and rolls stay in the story, by a “former member”."""

from __future__ import annotations

import re

from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.db.models import Q, QuerySet

from games.fields import fold
from games.refusal import Refusal
from pbp import ledger
from pbp.accounts.models import User
from pbp.actions.campaigns import pausing
from pbp.actions.seats import membership
from pbp.campaigns.models import Campaign, Change, Event, Seat
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act, Submission
from pbp.moderation.models import JoinRequest
from pbp.notices.models import Notice, Webhook
from pbp.threads.models import Bookmark, Part, Post
from pbp.writing.models import Draft

_LABEL = re.compile(r'(<span class="secret-to[^>]*>)([^<]*)')
_SECRET_TAG = re.compile(r"(\[\s*(?:private|note|whisper|secret)\s*=)([^\[\]]*)", re.I)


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
    for seat in user.seats.select_related("campaign"):
        with transaction.atomic():
            Campaign.objects.select_for_update(no_key=True).get(pk=seat.campaign_id)
            seat.refresh_from_db()
            _step_down(seat)
            forget_member(Submission(seat.campaign), user.username, seat)
    for request in JoinRequest.objects.filter(user=user).select_related("campaign"):
        forget_member(Submission(request.campaign), user.username, None)
    with transaction.atomic():
        logged = LogEntry.objects.filter(content_type__model="user", object_id=str(user.pk))
        logged.update(object_repr="An erased account")
        user.delete()


def _step_down(seat: Seat) -> None:
    by = Submission(seat.campaign, seat)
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


class _Renaming:
    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = old, new
        self._word = rf"(?<![\w.+-]){re.escape(old)}(?![\w+-]|\.\w)"

    def written(self, text: str) -> str:
        """Where the site wrote the name, which it does exactly."""
        return re.sub(self._word, self.new, text)

    def typed(self, text: str, before: str = "") -> str:
        return re.sub(before + self._word, before + self.new, text, flags=re.I)


@ledger.records(Verb.FORGET_MEMBER)
def forget_member(act: Act, name: str, seat: Seat | None) -> None:
    """Not through `act.set`, which would record the very name that is to go."""
    renaming = _Renaming(name, f"Former member {seat.number}" if seat else "someone")
    _rewrite(act.campaign.events.all(), "summary", renaming)
    _rewrite(Notice.objects.filter(seat__campaign=act.campaign), "text", renaming)
    if seat:
        _empty(seat, renaming.new)
        # A character's name belongs to the story, even if an account shared it.
        shared = Q(name__iexact=name) | Q(name__istartswith=f"{name} ")
        if not act.campaign.characters.filter(shared).exists():
            _rename_in_parts(act.campaign, renaming)
            _rename_in_sources(act.campaign, renaming)
        _rename_editor(act.campaign, renaming)
        act.noticed_by()
    act.done(f"The account of {renaming.new} was erased")


def _rewrite(rows: QuerySet[Notice] | QuerySet[Event], column: str, renaming: _Renaming) -> None:
    for pk, text in rows.filter(Q((f"{column}__contains", renaming.old))).values_list("pk", column):
        rows.filter(pk=pk).update(**{column: renaming.written(text)})


def _empty(seat: Seat, name: str) -> None:
    seat.user, seat.name, seat.status, seat.erased = None, name, Seat.Status.GONE, True
    seat.save(update_fields=["user", "name", "status", "erased"])
    history = Change.objects.filter(campaign=seat.campaign, kind="seat", target=str(seat.number))
    history.filter(field="name").update(before=name, after=name)
    for private in (Draft, Bookmark, Notice):
        private.objects.filter(seat=seat).delete()
    # A deleted post's text was kept only for its author to restore.
    deleted = Post.objects.filter(seat=seat, state=Post.State.DELETED)
    Part.objects.filter(post__in=deleted, kind=Part.Kind.PROSE).delete()
    deleted.update(source="", names={})


def _rename_in_parts(campaign: Campaign, renaming: _Renaming) -> None:
    """In mechanics, the labels of secrets, and mentions. The rest stays as people wrote it."""
    parts = Part.objects.filter(post__thread__campaign=campaign, html__icontains=renaming.old)
    for part in parts:
        before = part.html
        if part.kind == Part.Kind.LINE:
            html = "".join(
                piece if piece.startswith("<") else renaming.written(piece)
                for piece in re.split("(<[^>]*>)", part.html)
            )
            part.html, part.text = html, renaming.written(part.text)
            part.excerpt = renaming.written(part.excerpt)
        else:
            html = _LABEL.sub(lambda label: label[1] + renaming.written(label[2]), part.html)
            part.html = renaming.typed(html, before='<span class="mention">@')
            part.text = renaming.typed(part.text, before="@")
            part.excerpt = renaming.typed(part.excerpt, before="@")
        if part.html != before:
            part.save_wording()


def _rename_in_sources(campaign: Campaign, renaming: _Renaming) -> None:
    """So that an edit or a quote does not bring the name back."""
    for post in Post.objects.filter(thread__campaign=campaign, source__icontains=renaming.old):
        source = _SECRET_TAG.sub(lambda tag: tag[1] + renaming.typed(tag[2]), post.source)
        post.source = renaming.typed(source, before="@")
        if person := post.names.pop(fold(renaming.old), None):
            post.names[fold(renaming.new)] = {**person, "name": renaming.new}
        post.save(update_fields=["source", "names"])


def _rename_editor(campaign: Campaign, renaming: _Renaming) -> None:
    for post in Post.objects.filter(thread__campaign=campaign).exclude(edits=[]).only("edits"):
        edits = [{**edit, "gm": renaming.written(edit["gm"])} for edit in post.edits]
        if edits != post.edits:
            Post.objects.filter(pk=post.pk).update(edits=edits)
