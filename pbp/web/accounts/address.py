"""The page for one's e-mail address."""

from allauth.account import views as allauth
from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

_TOO_SOON = "An address gets one link in three minutes. If none arrives, wait, then send it again."


def page(request: HttpRequest) -> HttpResponse:
    """It is allauth's, which says nothing when it holds a link back."""
    response: HttpResponse = allauth.email(request)
    asked = "action_send" in request.POST or "action_add" in request.POST
    done = request.user.is_authenticated and isinstance(response, HttpResponseRedirect)
    if settings.MAIL and asked and done and not hasattr(request, "link_queued"):
        unconfirmed = EmailAddress.objects.filter(user=request.user, verified=False)
        typed = request.POST.get("email", "").strip().lower()
        if any(each.email.lower() == typed for each in unconfirmed):
            messages.warning(request, _TOO_SOON)
    return response
