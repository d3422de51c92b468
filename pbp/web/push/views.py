"""The page of a person's devices and choices."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from games.refusal import Refusal
from pbp.channels import push
from pbp.channels.push_api import Outcome
from pbp.limits import rates
from pbp.push import devices
from pbp.push.models import Device
from pbp.web import responses
from pbp.web.push.forms import CampaignsForm, QuietHoursForm
from pbp.web.submissions import posted

# The one request that waits for another machine, so it must not be able to take every thread.
TESTS = rates.Rate("push tests", 4, rates.MINUTE, "tests a minute")


@login_required
@never_cache
def index(request: HttpRequest) -> HttpResponse:
    user_id, sent = request.user.pk or 0, posted(request)
    if request.POST.get("do") == "no-quiet-hours":  # not every phone can empty a time's field
        sent = sent.copy()
        sent["start"] = sent["end"] = ""
    campaigns, quiet = CampaignsForm(sent, user_id), QuietHoursForm(sent, user_id)
    if campaigns.is_valid() and quiet.is_valid():
        campaigns.save()
        quiet.save()
        messages.success(request, "Your choices are saved.")
        return redirect("push")
    mine = devices.still_signed_in(user_id)
    context = {
        "offered": bool(settings.PUSH_SERVICES),
        "devices": mine,
        "here": next((it for it in mine if it.session_key == request.session.session_key), None),
        "campaigns": campaigns,
        "quiet": quiet,
    }
    return responses.show(request, "push/index.jinja", context, refused=quiet.is_bound)


@login_required
@require_POST
def device_buttons(request: HttpRequest) -> HttpResponse:
    mine = {device.key: device for device in devices.still_signed_in(request.user.pk or 0)}
    device = mine.get(request.POST.get("device", ""))
    if device is None:
        messages.info(request, "That device is no longer on your list.")
    elif request.POST.get("do") == "remove":
        device.delete()
        messages.success(request, f"{device} gets no more notifications.")
    else:
        try:
            _test(device)
        except Refusal as refusal:
            messages.error(request, f"No test was sent to {device}. {refusal.message}")
        else:
            messages.success(
                request,
                f"The push service took a test for {device}. If nothing shows within a minute, "
                "check that the device allows notifications and is not set to Do Not Disturb.",
            )
    return redirect("push")


def _test(device: Device) -> None:
    if not device.endpoint:
        raise Refusal(device.trouble)
    rates.spend(device.user_id, TESTS)
    answer = push.send_test(device)
    if answer.outcome is not Outcome.SENT:
        raise Refusal(answer.why)
