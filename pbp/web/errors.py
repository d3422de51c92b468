"""Error pages, which hand back any text that was sent so that it is not lost."""

import sqlite3
import sys
from contextlib import suppress
from urllib.parse import urlsplit

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.middleware.csrf import get_token
from django.template.loader import render_to_string

from pbp import markup
from pbp.web.responses import is_htmx

# In place of what the context processors would give, since they use the database.
_BARE_PAGE = {"viewer": None, "campaign": None, "messages": (), "poll_seconds": ""}


def _resendable(request: HttpRequest) -> bool:
    """Only a form from one of our own pages is offered again: another site's may be a forgery."""
    origin = request.headers.get("Origin", "")
    ours = not origin or urlsplit(origin).netloc == request.headers.get("Host")
    site = request.headers.get("Sec-Fetch-Site", "same-origin" if ours else "cross-site")
    return site == "same-origin" and request.path.startswith("/c/")


def error_page(
    request: HttpRequest, message: str, status: int, *, sign_in: bool = False
) -> HttpResponse:
    """It uses neither the database nor the session, since either may be what failed."""
    token = get_token(request) if request.method == "POST" else ""  # renews a lost cookie
    if is_htmx(request):
        # The form is still on the page, so the message alone will do.
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
    context: dict[str, object] = {**_BARE_PAGE, "message": message, "sign_in": sign_in}
    context |= {"text": "", "action": ""}
    if (viewer := getattr(request, "viewer", None)) and viewer.borrowed:
        context |= {"viewer": viewer, "csrf_token": get_token(request)}
    with suppress(SuspiciousOperation, MultiPartParserError, OSError):
        context["text"] = request.POST.get("body", "")
        if request.POST and not request.FILES and status not in (400, 404) and _resendable(request):
            sent = {**dict(request.POST.lists()), "csrfmiddlewaretoken": [token]}
            if context["text"]:
                del sent["body"]  # it is shown, to be read or copied
            context["fields"] = [(name, value) for name in sent for value in sent[name]]
            context["action"] = request.get_full_path()
    return HttpResponse(render_to_string("error.jinja", context), status=status)


def signed_out(request: HttpRequest) -> HttpResponse:
    message = "You are signed out, so nothing was sent. Sign in, then send it again."
    return error_page(request, message, 401, sign_in=True)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    if request.path.startswith("/c/") and not request.user.is_authenticated:
        return signed_out(request)
    message = "That form had gone stale, so nothing was sent. Send it again."
    return error_page(request, message, 403)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        limit = f"A post can be {markup.MAX_LENGTH:,} characters."
        return error_page(request, f"That was too large to read. {limit} Go back, and cut it.", 400)
    return error_page(request, "The site could not read that request, or it was too large.", 400)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, "There is nothing here, or nothing that you may see.", 404)


def _waited_out_the_lock(error: BaseException | None) -> bool:
    code = getattr(error and error.__cause__, "sqlite_errorcode", 0)
    return code & 0xFF == sqlite3.SQLITE_BUSY  # the higher bits only say why


def _database_is_lost() -> bool:
    failed = isinstance(sys.exception(), (OperationalError, InterfaceError))
    link = connection.connection
    return failed and connection.vendor == "postgresql" and (link is None or link.closed)


def server_error(request: HttpRequest) -> HttpResponse:
    if _waited_out_the_lock(sys.exception()):
        message = "The site was too busy to save that. Send it again: it will act only once."
        response = error_page(request, message, 503)
        response["Retry-After"] = "5"
        return response
    cause, status = "Something failed on the server.", 500
    if _database_is_lost():
        cause, status = "The site cannot reach its database just now. Wait a minute.", 503
    elif isinstance(sys.exception(), (OperationalError, OSError)):
        cause = "The site could not save or read its data, and its disk may be full. Tell its host."
    return error_page(request, f"{cause} Sending it again is safe: it will act only once.", status)
