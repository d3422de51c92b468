"""What our scripts and the service worker ask about their own browser."""

import hashlib

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.refusal import Refusal
from pbp import access
from pbp.channels import push_messages
from pbp.push import devices, signing
from pbp.push.models import Device
from pbp.push.subscriptions import Subscription
from pbp.web import errors, responses
from pbp.web.push import offering


def _fingerprint(device: Device) -> str:
    """Enough for a browser to tell whether it still holds this subscription. Empty if it ended."""
    return device.endpoint and hashlib.sha256((device.endpoint + device.auth).encode()).hexdigest()


@never_cache
@require_safe
def state(request: HttpRequest) -> HttpResponse:
    if not (user_id := request.user.pk):
        return JsonResponse({"subscription": None, "badge": 0, "campaigns": {}})
    device = devices.of_session(request.session.session_key).first()
    seats = access.seats_of(user_id).select_related("campaign")
    return JsonResponse(
        {
            "subscription": device and _fingerprint(device),
            "badge": push_messages.badge(user_id),
            # For the offline page, which shows only these writers' drafts.
            "campaigns": {seat.roller: seat.campaign.name for seat in seats},
            "key": signing.public_key(),
            "token": get_token(request),
        }
    )


@require_POST
def subscription(request: HttpRequest) -> HttpResponse:
    session_key, do = request.session.session_key, request.POST.get("do")
    if not (request.user.pk and session_key):
        return errors.signed_out(request)
    sent = Subscription(*(request.POST.get(name, "") for name in ("endpoint", "p256dh", "auth")))
    try:
        if do == "end":
            devices.of_session(session_key).delete()
        elif do == "renew":
            devices.renew(session_key, sent)
        else:
            devices.add(request.user.pk, session_key, sent, request.headers.get("User-Agent", ""))
            request.session[offering.ANSWERED] = True
    except Refusal as refusal:
        return errors.error_page(request, refusal.message, responses.REFUSED)
    return HttpResponse(status=204)


@require_POST
def not_now(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return errors.signed_out(request)
    request.session[offering.ANSWERED] = True
    return HttpResponse()
