"""Plain error pages. Whatever went wrong, they hand back the text that was sent."""

from contextlib import suppress

from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.template.loader import render_to_string


def kept(request: HttpRequest, message: str, status: int, *, sign_in: bool = False) -> HttpResponse:
    """Needs neither the database nor the session, since either may be what failed."""
    if request.headers.get("HX-Request"):
        # The form is still on the page, so it only needs telling.
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
    text = ""
    with suppress(SuspiciousOperation, MultiPartParserError, OSError):
        text = request.POST.get("body", "")
    context = {"message": message, "text": text, "sign_in": sign_in}
    return HttpResponse(render_to_string("pages/error.html", context), status=status)


def signed_out(request: HttpRequest) -> HttpResponse:
    message = "You are signed out, so nothing was sent. Sign in, then send it again."
    return kept(request, message, 401, sign_in=True)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = "That form had gone stale, so nothing was sent. Reload the page, then send it again."
    return kept(request, message, 403)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return kept(request, "The site could not read that request, or it was too large.", 400)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return kept(request, "There is nothing here, or nothing that you may see.", 404)


def server_error(request: HttpRequest) -> HttpResponse:
    message = "Something failed on the server. Sending it again is safe: it will act only once."
    return kept(request, message, 500)
