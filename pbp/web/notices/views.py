from dataclasses import dataclass
from datetime import datetime

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from pbp.accounts.models import User
from pbp.channels import mail
from pbp.notices.models import Mailbox
from pbp.queries import notices as wording
from pbp.queries.notices import Item
from pbp.web import responses
from pbp.web.notices.forms import MailForm
from pbp.web.submissions import posted

MOST_SHOWN = 200


@dataclass
class Run:
    """A notice, with how many more plain posts from its thread it stands for."""

    item: Item
    latest: datetime
    more: int = 0


def _folded(items: list[Item]) -> list[Run]:
    """Newest first. A thread's plain posts fold into the first of them, to read on from."""
    runs: dict[object, Run] = {}
    for item in sorted(items, key=lambda it: (it.notice.created, it.notice.pk), reverse=True):
        key = item.notice.pk if item.thread is None else (item.thread, item.notice.seen)
        if run := runs.get(key):
            run.item, run.more = item, run.more + 1
        else:
            runs[key] = Run(item, item.notice.created)
    return list(runs.values())


@login_required
@never_cache
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    user_id = request.user.pk or 0
    mine = wording.given_to(user_id)
    notices = list(mine.order_by("seen", "-id")[:MOST_SHOWN])
    runs = _folded(wording.items(user_id, notices, timezone.now()))
    if unseen := [notice.pk for notice in notices if not notice.seen]:
        mine.filter(pk__in=unseen).update(seen=True, to_mail=False)
    if len(unseen) < MOST_SHOWN:
        User.objects.filter(pk=user_id, has_notices=True).update(has_notices=False)
    context = {"runs": runs, "today": timezone.localdate(), "bounces": mail.bounces_of(user_id)}
    return responses.show(request, "notices/index.jinja", context)


@login_required
def by_mail(request: HttpRequest) -> HttpResponse:
    user_id = request.user.pk or 0
    bounces = mail.bounces_of(user_id)
    if request.POST.get("do") == "again":
        bounces.delete()
        messages.success(request, "Your next notice will be mailed.")
        return redirect("notices-by-mail")
    mailbox = Mailbox.objects.filter(user=user_id).first() or Mailbox()
    initial = {"mode": mailbox.mode, "every_post": mailbox.every_post}
    form = MailForm(posted(request), initial=initial)
    if form.is_valid():
        Mailbox.objects.update_or_create(user_id=user_id, defaults=form.cleaned_data)
        messages.success(request, "Your choice is saved.")
        return redirect("notices-by-mail")
    context = {"form": form, "address": mail.address_of(user_id), "bounces": bounces}
    return responses.show(request, "notices/by_mail.jinja", context, refused=form.is_bound)


@csrf_exempt  # a mail provider sends this for its user, with the token alone
@never_cache
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """A GET changes nothing, since mail scanners follow links."""
    mailbox = get_object_or_404(Mailbox, token=token)
    if request.method == "POST":
        mailbox.mode = Mailbox.Mode.OFF
        mailbox.save(update_fields=["mode"])
    return responses.show(
        request, "notices/unsubscribe.jinja", {"off": mailbox.mode == Mailbox.Mode.OFF}
    )
