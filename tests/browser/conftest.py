import os
import shutil

import pytest
from django.conf import settings
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.files.storage import FileSystemStorage
from django.http import HttpResponse
from playwright.sync_api import Locator, expect

from pbp.web import assets

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1280, "height": 800}

expect.set_options(timeout=15_000)


def find_chromium(*quicker):
    usual = (*quicker, "chromium", "chromium-browser", "google-chrome")
    names = (os.environ["CHROMIUM"],) if os.environ.get("CHROMIUM") else usual
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Chromium is not on PATH. Install it, or set CHROMIUM to its path.")
    return found


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    found = find_chromium("chromium-headless-shell")
    return {**browser_type_launch_args, "executable_path": found, "args": QUIET}


@pytest.fixture(scope="session")
def joined_files():
    source = FileSystemStorage(settings.ASSETS / "static")
    names = (path.relative_to(source.location) for path in source.base_location.rglob("*.*"))
    return assets.joined({name.as_posix(): (source, str(name)) for name in names})


@pytest.fixture
def joined_and_cached(joined_files, monkeypatch):
    """Styles and scripts come as from a real site, in a few files that a window fetches once."""
    as_written = StaticFilesHandler.serve

    def serve(handler, request):
        if text := joined_files.get(request.path.removeprefix(settings.STATIC_URL)):
            kind = "text/css" if request.path.endswith(".css") else "text/javascript"
            response = HttpResponse(text, content_type=f"{kind}; charset=utf-8")
            response["Content-Length"] = len(response.content)  # or the connection is closed
        else:
            response = as_written(handler, request)
        response["Cache-Control"] = "max-age=3600, immutable"
        return response

    monkeypatch.setattr(StaticFilesHandler, "serve", serve)
    monkeypatch.setattr(assets, "ON_EVERY_PAGE", assets.ON_EVERY_PAGE[:1])


@pytest.fixture
def after_scripts(monkeypatch):
    """A click returns once the next page begins, so the next action could beat its scripts."""

    def waiting(action):
        def act(locator, *args, **options):
            locator.page.wait_for_load_state("domcontentloaded")
            return action(locator, *args, **options)

        return act

    for name in ("check", "click", "fill", "press", "press_sequentially", "select_option", "tap"):
        monkeypatch.setattr(Locator, name, waiting(getattr(Locator, name)))


@pytest.fixture
def window(browser, live_server, unchecked_queries, joined_and_cached, after_scripts):
    """Opens a window with cookies of its own, signed in as a Person if one is given.

    A script error or a blocked resource in any window fails the test.
    """
    contexts, errors = [], []

    def note(message):
        # Refusals and dropped connections are logged by the browser, and tests cause them.
        expected = ("Failed to load resource", "Response Status Error", "htmx:")
        if message.type == "error" and not message.text.startswith(expected):
            errors.append(message.text)

    def open_window(person=None, path=None, *, phone=False, **options):
        options = {"viewport": PHONE if phone else LAPTOP, **options}
        contexts.append(browser.new_context(base_url=live_server.url, **options))
        if person:
            session = person.client.cookies["sessionid"].value
            contexts[-1].add_cookies(
                [{"name": "sessionid", "value": session, "url": live_server.url}]
            )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", note)
        if path is not None:
            page.goto(person.table.url(path) if person else path)
        return page

    yield open_window
    for context in contexts:
        context.close()
    assert not errors
