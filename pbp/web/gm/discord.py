"""Connecting the campaign to a Discord channel."""

from datetime import timedelta
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from pbp import links
from pbp.access import Viewer
from pbp.actions.notices import webhooks
from pbp.channels.discord_text import news_for
from pbp.notices.models import Webhook
from pbp.queries import pings
from pbp.web import guards, lookups, responses
from pbp.web.gm.forms import WebhookForm
from pbp.web.submissions import act_on_button, act_on_form, posted, submission

REFUSAL_SHOWN = timedelta(days=7)


@guards.for_gms
@sensitive_post_parameters("address")
def connect(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    by, back = submission(request, viewer), links.to("discord", viewer.campaign.slug)
    if request.POST.get("do") == "again":
        return act_on_button(request, lambda: webhooks.retry_discord(by), back)
    for button, action in (("stop", webhooks.stop_pings), ("allow", webhooks.allow_pings)):
        if number := request.POST.get(button):
            seats = viewer.campaign.seats.order_by("number")
            seat = lookups.first_or_404([each for each in seats if str(each.number) == number])
            return act_on_button(request, partial(action, by, seat), back)
    form = WebhookForm(posted(request))
    if act_on_form(form, lambda: webhooks.connect_discord(by, form.cleaned_data["address"])):
        return redirect(back)
    stored = Webhook.objects.filter(campaign=viewer.campaign)
    webhook = stored.values("trouble", "stopped", "sent", "refusal", "refused_at").first()
    unsent = news_for(Viewer(viewer.campaign))
    context = {
        "form": form,
        "webhook": webhook,
        "waiting": webhook and unsent.filter(id__gt=webhook["sent"]).exists(),
        "pinged": pings.in_campaign(viewer.campaign),
        "stopped": pings.stopped_in(viewer.campaign),
        "lately": timezone.now() - REFUSAL_SHOWN,
    }
    return responses.show(request, "gm/discord.jinja", context, refused=form.is_bound)


@guards.for_gms
@require_POST
def disconnect(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    by, back = (submission(request, viewer), links.to("discord", viewer.campaign.slug))
    return act_on_button(request, lambda: webhooks.disconnect_discord(by), back)
