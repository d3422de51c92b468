"""Walks every URL as each kind of seat, as an outsider and signed out."""

import re

import pytest
from django.db import connection, transaction
from django.test import Client

from pbp.actions.campaigns import configuring as campaigns
from pbp.campaigns.models import Event
from tests.marks import on_one_database
from tests.web import routes

HTMX = {"HX-Request": "true"}
FIELDS = """body once nonce commitment stamp move attach speaker name base session role days reason
    title kind number orders revision secret seat seats hours thread party status notes place
    action character page from after since n q before roller quote format threads notation back"""


@pytest.fixture
def site(table, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return routes.Furnished(table)


def _events():
    """In SQL, since building the query would be a tenth of a walk."""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT COUNT(*) FROM {Event._meta.db_table}")
        return cursor.fetchone()


def tried(send, *args, **options):
    """The answer, with whatever the request changed taken back."""
    with transaction.atomic():
        events = _events()
        response = send(*args, **options)
        response.getvalue()
        response.acted = _events() != events
        transaction.set_rollback(True)
    return response


def each_way(client, address):
    for headers in ({}, HTMX):
        yield tried(client.get, address, headers=headers)
        yield tried(client.post, address, headers=headers)


def test_the_walk_knows_every_url():
    assert sorted(name or route for name, route in routes.patterns()) == sorted(routes.WHO)


@pytest.mark.parametrize(
    ("role", "public"),
    [
        ("gm", False),
        *on_one_database(*((role, False) for role in sorted(routes.ANYONE - {"gm"}))),
        *on_one_database(("outsider", True), ("signed out", True), ("reader", True)),
    ],
)
def test_every_url_lets_in_those_with_the_right_and_is_absent_for_the_rest(
    site, role, public, settings
):
    settings.CHECK_PREPARED = role in ("gm", "player1", "signed out")  # one of each kind of viewer
    campaigns.configure(site.table.gm.by, {"public": public})
    client = Client() if role == "signed out" else getattr(site.table, role).client
    wrong = {}
    for name, route in routes.patterns():
        who = routes.WHO[name]
        answers = list(each_way(client, site.address(name, route)))
        codes = {
            "sign in"
            if each.status_code == 401 or "/login/" in each.get("Location", "")
            else each.status_code
            for each in answers
        }
        if role in who or (public and who is routes.READERS):
            right = bool(codes - {404, 405, "sign in"}) and 404 not in codes
        else:
            absent = {404, "sign in"} if role == "signed out" else {404}
            right = codes - {405} <= absent and not any(each.acted for each in answers)
        if not right or any(each.acted for each in answers[::2]):
            wrong[name] = codes
    assert wrong == {}


@pytest.mark.one_database
def test_an_outsider_cannot_tell_a_private_campaign_from_none(site, unchecked_queries):
    client = site.table.outsider.client
    for name, route in routes.patterns():
        if route.startswith("c/"):
            real, missing = (site.address(name, route, slug=slug) for slug in ("barrow", "nowhere"))
            for one, other in zip(each_way(client, real), each_way(client, missing), strict=True):
                assert (one.status_code, one.content) == (404, other.content), name


def test_a_gm_viewing_as_a_player_changes_nothing(site):
    gm = site.table.gm
    gm.send(f"gm/members/{site.table.player1.seat.number}/view/")
    for name, route in routes.patterns():
        if route.startswith("c/") and name != "stop-viewing-as":
            response = tried(gm.client.post, site.address(name, route), {"body": "Hello"})
            assert (response.status_code in (404, 409), response.acted) == (True, False), name


@pytest.mark.parametrize("junk", ["a\x00b", "9" * 30, *on_one_database("-1", "²")])
def test_no_url_breaks_on_junk(site, junk, unchecked_queries):
    data = dict.fromkeys(FIELDS.split(), junk)
    broken = []
    for person in (site.table.gm, site.table.player1):
        person.client.raise_request_exception = False
        for name, route in routes.patterns():
            address = site.address(name, route)
            some = {key: value for key, value in data.items() if key not in ("move", "attach")}
            for send, url, sent in (
                (person.client.get, address, data),
                (person.client.post, address, data),
                (person.client.post, address, some),
            ):
                if tried(send, url, sent).status_code >= 500:
                    broken.append((name, send.__name__))
    assert broken == []


def test_no_url_breaks_on_a_huge_number(site):
    for name, route in routes.patterns():
        if numbers := re.findall(r"<int:(\w+)>", route):
            huge = site.address(name, route, **dict.fromkeys(numbers, 10**30))
            for person in (site.table.gm, site.table.player1):
                for send in (person.client.get, person.client.post):
                    assert tried(send, huge).status_code < 500, name


def test_the_admin_site_is_closed_to_everyone_but_staff(table):
    for path in ("/admin/", "/admin/accounts/user/", "/admin/rolls/entry/"):
        assert table.gm.get(path).status_code in (302, 404)
