"""Markup that a person types stays text, in every page and partial."""

import re
import zipfile
from copy import deepcopy
from io import BytesIO
from pathlib import Path
from unittest.mock import patch

import jinja2
import pytest
from allauth.account.models import EmailConfirmationHMAC
from django.contrib import admin
from django.db import transaction
from django.template import engines
from django.test import Client
from django.urls import reverse

from games.registry import GAMES
from pbp.campaigns.models import Event
from pbp.moderation.models import JoinRequest, Report
from pbp.rolls.models import Entry
from tests.web import features, routes
from tests.web.marking import Marked

pytestmark = pytest.mark.usefixtures("unchecked_queries")
TEMPLATES = Path(__file__).parents[2] / "templates"
NOT_HUNTED = {
    "notices/mail.txt.jinja",  # plain text
    # Fixed words, or a form that other pages share.
    "429.jinja",
    "gm/export_lacks.jinja",
    "accounts/first_admin.jinja",
    "notices/unsubscribe.jinja",
    "account/account_inactive.jinja",
    "account/logout.jinja",
    "account/password_reset_done.jinja",
    "account/password_reset_from_key.jinja",
    "account/password_reset_from_key_done.jinja",
    "account/password_set.jinja",
    "account/signup_closed.jinja",
    "account/verification_sent.jinja",
    "mfa/second_step.jinja",
    "socialaccount/stopped.jinja",
    # They need Discord, so test_discord_sign_in.py tries them.
    "socialaccount/connection.jinja",
    "socialaccount/signup.jinja",
}
SHEET_MACROS = "macros/sheets.jinja"  # which Django templates have no use for
# What a game has a hand in. The site's other forms are the same in every game.
GAMES_FORMS = r"/(t/1|characters|library|rolls)/|/gm/(close|rules|characters|log|$)"
HTMX = {"HX-Request": "true"}
RAW, ESCAPED = re.compile(r"<x-([\w-]+)"), re.compile(r"&lt;x-([\w-]+)")
SENT = """body name title reason pitch address nonce speaker q login username email notation note
    answer session revision page back f-name f-stakes f-skill f-notes"""


def addresses(marked):
    table = marked.table
    keys = {
        "undo": Event.objects.exclude(summary="").order_by("-id")[:6],
        "library-entry": marked.gm.user.library.all(),
        "settle-report": Report.objects.all(),
        "answer-request": JoinRequest.objects.all(),
    }
    posts = table.thread().posts.exclude(source="").exclude(source__contains="x-narration")
    tokens = {move.token for person in (marked.gm, marked.player) for move in person.moves()}
    for name, route in routes.patterns():
        path = "/" + route.replace("<slug:slug>", table.slug)
        if "/move/<" in path:
            path = path.replace("<int:number>", "1")
        path = path.replace("<slug:field>", "name")
        choices = {
            "<slug:key>": [row.key for row in keys.get(name, posts)],
            "<int:number>": range(1, 6),
            "<int:n>": Entry.objects.exclude(kind="commit").values_list("n", flat=True),
            "move/<str:token>": [f"move/{each}" for each in (*sorted(tokens), "99.gone.1.0")],
            "<slug:token>": table.campaign.invites.values_list("token", flat=True),
        }
        hole = next((hole for hole in choices if hole in path), None)
        yield from [path.replace(hole, str(each)) for each in choices[hole]] if hole else [path]
    story = "story/?threads=1&threads=2&threads=3&mechanics=on&ooc=on&secrets=on&format="
    more = ["t/1/poll/?after=", "t/1/poll/?append=1", "t/1/poll/?through=1&end=1"]
    more += ["characters/new/steps/unfinished/"]
    more += [f"characters/{number}/" for number in marked.members]
    more += ["search/?q=needle", story + "html", story + "epub"]
    more += [f"t/1/side/?side={pane}" for pane in ("gm", 1, 3)]
    yield from map(table.url, more)
    yield from features.addresses(table)
    for name in ("login", "signup", "email", "change_password", "reset_password", "reauthenticate"):
        yield reverse(f"account_{name}")


def admin_addresses():
    yield "/admin/"
    for model, page in admin.site._registry.items():
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield reverse(f"{name}_changelist")
        for pk in model.objects.order_by("pk").values_list("pk", flat=True)[:5]:
            yield reverse(f"{name}_change", args=[pk])
            for task in getattr(page, "tasks", ()):
                yield reverse(f"{name}_task", args=[pk, task.key])


def markup_of(response):
    """Empty unless a browser or an e-reader would read it as markup."""
    body, kind = response.getvalue(), response.get("Content-Type", "")
    if "epub" in kind:
        book = zipfile.ZipFile(BytesIO(body))
        return b"".join(map(book.read, book.namelist())).decode(errors="replace")
    return body.decode() if "html" in kind else ""


def answers(client, address, sent):
    """The page and its partial: read, then sent marks in every field, and the sending undone.

    With nothing to send, the page is only read.
    """
    for headers in ({}, HTMX) if sent else ({},):
        page = client.get(address, headers=headers)
        if page.status_code == 404 and headers:
            return
        yield markup_of(page)
        if sent and page.status_code in (200, 405) and "?" not in address:
            with transaction.atomic():
                yield markup_of(client.post(address, sent, headers=headers, follow=True))
                transaction.set_rollback(True)


def hunt(marked, sent_to):
    """The marks that were shown as text, and for each that was shown as markup, where.

    Every page is read. Those whose address matches `sent_to` are also sent marks.
    """
    table, sent = marked.table, dict.fromkeys(SENT.split(), marked.mark("sent"))
    found = list(addresses(marked))
    outside = [each for each in found if not each.startswith("/c/")]
    visits = [(marked.gm, found), (marked.player, found), (marked.hopeful, outside)]
    pages = [
        (address, page)
        for person, places in [*visits, (marked.host, list(admin_addresses()))]
        for address in places
        for page in answers(person.client, address, re.search(sent_to, address) and sent)
    ]
    confirming = reverse("account_confirm_email", args=[EmailConfirmationHMAC(marked.address).key])
    for address in (*outside, confirming, table.url("t/1/reply/")):
        pages += [(address, page) for page in answers(Client(), address, sent)]
    for person in (marked.gm, marked.player):
        for address in ("search/", "roll-words/"):
            pages.append((address, markup_of(person.get(address, data=sent))))
        beside = person.get("characters/1/", headers={**HTMX, "Pbp-Scene": "1"})
        pages.append(("a character beside a scene", markup_of(beside)))
        proof = sent | {"body": f"[gm]{sent['body']}[/gm]", "show_preview": 1}
        pages.append(("a page's preview", markup_of(person.send("notebook/new/", proof))))
        late = sent | {"kept_at": "p/gone", "base": sent["body"]}
        pages.append(
            ("a page that has gone", markup_of(person.send("notebook/p/gone/edit/", late)))
        )
        attached = ({"attach": move.token} for move in person.moves())
        for more in [{}, {"show_preview": 1}, *attached]:
            pages.append(("the reply box", markup_of(person.send("t/1/reply/", sent | more))))
    for body in ("Sent", sent["body"]):
        again = {"body": body, "once": "a", "draft": "0:page:1", "draft_key": "a"}
        pages.append(("a resend", markup_of(marked.gm.send("t/1/reply/", again, headers=HTMX))))
    for key in table.campaign.clocks:
        pressed = marked.gm.send(f"gm/clocks/{key}/", sent | {"do": sent["name"]}, headers=HTMX)
        pages.append(("a clock's refusal", markup_of(pressed)))
    if table.campaign.game == "torg":  # last, since a round ends the open trade
        marked.move(marked.gm, "round")
        pages.append(("a round", marked.gm.read()))
    with patch.dict(GAMES, clear=True):
        for path in ("t/1/", "characters/3/", "gm/", "gm/close/"):
            pages.append((f"{path} with no game", marked.gm.read(path)))
    marked.gm.send(f"gm/members/{marked.player.seat.number}/view/")
    pages.append(("viewing as a player", marked.gm.read()))
    escaped = {name for _, page in pages for name in ESCAPED.findall(page)}
    return escaped, {name: address for address, page in pages for name in RAW.findall(page)}


@pytest.fixture
def marked(request, new_table, loaded_dice, settings, tmp_path):
    settings.MEDIA_ROOT, settings.RATE_LIMITS, settings.ACCOUNT_RATE_LIMITS = tmp_path, False, False
    settings.PUSH_SERVICES = ["http://127.0.0.1"]  # so that push is offered; nobody has a device
    return Marked(new_table(request.param), loaded_dice)


@pytest.fixture
def drawn(monkeypatch):
    """The names of the Jinja templates that are used."""
    names, get_template = set(), jinja2.Environment.get_template
    for engine in engines.all():  # or a macro would not ask again for those that it imports
        if hasattr(engine, "env"):
            engine.env.cache.clear()

    def noting(environment, name, *args, **options):
        names.add(name)
        return get_template(environment, name, *args, **options)

    monkeypatch.setattr(jinja2.Environment, "get_template", noting)
    return names


def templates_for(game):
    """The small game proves the site's own templates, and each of the others proves its own."""
    names = {str(path.relative_to(TEMPLATES)) for path in TEMPLATES.rglob("*.jinja")}
    if game != "dare":
        return {name for name in names if name.startswith(f"games/{game}/")} | {SHEET_MACROS}
    return {name for name in names if "games/" not in name} - NOT_HUNTED - {SHEET_MACROS}


@pytest.mark.parametrize("marked", ["dare", "torchbearer", "torg", "custom"], indirect=True)
def test_typed_markup_is_shown_as_text_in_every_page_and_partial(marked, drawn):
    escaped, raw = hunt(marked, "/" if marked.table.campaign.game == "dare" else GAMES_FORMS)
    assert raw == {}
    # A mark that no page showed, or a page that was not drawn, would prove nothing.
    assert escaped == marked.names
    assert templates_for(marked.table.campaign.game) - drawn == set()
    assert not NOT_HUNTED & drawn


@pytest.mark.parametrize("marked", ["dare"], indirect=True)
def test_the_hunt_finds_the_markup_when_escaping_is_off(marked, settings):
    django, jinja = deepcopy(settings.TEMPLATES)
    django["OPTIONS"]["autoescape"] = jinja["OPTIONS"]["autoescape"] = False
    settings.TEMPLATES = [django, jinja]
    _, raw = hunt(marked, "/reply/")
    # These are escaped as a post is saved, or by the filter that keeps their line breaks.
    safe = {"hidden", "narration", "host-report", "page-report", "report", "request"}
    assert marked.names - set(raw) == safe
