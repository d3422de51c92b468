"""Compressing the answers that are text."""

from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

_TEXT = ("text/", "application/json")
_ANOTHER_SITE = ("cross-site", "same-site")


class Compression(GZipMiddleware):
    """Never for a request that another site caused.

    A page holds secrets beside text that an address can supply, so that site could try guesses
    and watch the size (BREACH). Django's random padding would only slow it down.
    """

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        is_text = response.get("Content-Type", "").startswith(_TEXT)
        if not is_text or request.headers.get("Sec-Fetch-Site") in _ANOTHER_SITE:
            return response
        return super().process_response(request, response)
