"""The service worker, and the one page that it keeps. Both are the same for everyone."""

import hashlib
import json

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from pbp import links
from pbp.web import assets


def _offline_page() -> str:
    return render_to_string("push/offline.jinja")


@require_safe
@cache_control(no_cache=True)
def offline(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_offline_page())


@require_safe
@cache_control(no_cache=True)
def worker(request: HttpRequest) -> HttpResponse:
    """At the root, or it could not answer for every page. A browser updates it when it differs."""
    site = {
        "version": hashlib.sha256(_offline_page().encode()).hexdigest()[:16],
        "offline": links.to("offline"),
        "files": [*assets.stylesheets(), *map(assets.url, ("icon.svg", "js/push/offline.js"))],
        "icon": assets.url("icon-192.png"),
        "state": links.to("push-state"),
        "subscription": links.to("push-subscription"),
    }
    code = json.dumps(assets.url("js/push/worker.js"))
    script = f"const site = {json.dumps(site)};\nimportScripts({code});\n"
    return HttpResponse(script, content_type="text/javascript; charset=utf-8")
