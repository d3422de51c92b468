"""Signing in with Discord, against a stand-in on loopback."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount, SocialToken
from django.contrib.sessions.models import Session
from django.db import connections
from django.test import Client
from django.utils import timezone

from pbp import sweep
from pbp.accounts import names
from pbp.accounts.models import Policy, SignupLink, User
from pbp.actions.seats import invitations
from pbp.web.accounts import discord_calls
from tests.channels import servers
from tests.hosting.sites import until
from tests.table import PASSWORD
from tests.web.authenticators import SECOND_STEP, code_for, proved, set_up_app, signed_in_as
from tests.web.discord_stand_in import FINCH, SECRET, WREN, set_up
from tests.web.test_accounts import NEW, sign_in

pytestmark = pytest.mark.django_db
START, SIGN_UP = "/accounts/discord/login/", "/accounts/discord/signup/"
CONNECTION, PROVE = "/accounts/discord/", "/accounts/reauthenticate/discord/"


@pytest.fixture
def discord(settings, monkeypatch):
    with set_up(settings, monkeypatch) as stand_in:
        yield stand_in


def joined(discord, name="wren", **more):
    client = Client()
    discord.trip(client)
    client.post(SIGN_UP, {"username": name, **more})
    return client


def connect(discord, person):
    return discord.trip(proved(person.client), CONNECTION, do="connect")


def closed_site_link():
    Policy(pk=1, signup="invitation").save()
    return f"/accounts/join/{SignupLink.objects.create(note='Wren').token}/"


def test_with_no_set_up_there_is_no_button_and_no_route(table):
    pages = [Client().get("/accounts/login/"), Client().get("/accounts/signup/")]
    for page in (*pages, table.gm.get("/accounts/settings/")):
        assert CONNECTION not in page.text and "discord" not in page["Content-Security-Policy"]
    for path in (START, f"{START}callback/", SIGN_UP, CONNECTION, PROVE):
        assert {Client().post(path).status_code, table.gm.get(path).status_code} == {404}


def test_someone_signs_up_once_and_then_signs_in(discord):
    client = Client()
    assert 'value="wren.of.the.fens"' in discord.trip(client).text
    assert not User.objects.exists()
    for _ in range(2):
        client.post(SIGN_UP, {"username": "wren", "time_zone": "Asia/Tokyo"})
    assert User.objects.get().time_zone == "Asia/Tokyo" and signed_in_as(client) == "wren"
    page = discord.trip(phone := Client(), next="/notices/")
    assert page.request["PATH_INFO"] == "/notices/" and signed_in_as(phone) == "wren"


def test_only_the_id_and_name_are_asked_for_and_no_token_is_kept(discord):
    discord.person, client = {**WREN, "email": "wren@example.org", "verified": True}, Client()
    discord.trip(client, f"{START}?scope=email&auth_params=scope%3Dguilds")
    waiting = str([session.get_decoded() for session in Session.objects.all()])
    assert WREN["id"] in waiting and discord.asked[0]["scope"] == "identify"
    assert not [
        it for it in (*discord.tokens, "example.org", WREN["avatar"], SECRET) if it in waiting
    ]
    client.post(SIGN_UP, {"username": "wren", "email": "unasked@example.org"})  # with no mail
    user = User.objects.get()
    assert SocialAccount.objects.get().extra_data == {
        "id": WREN["id"],
        "username": WREN["username"],
    }
    assert (user.email, user.first_name, SocialToken.objects.count()) == ("", "", 0)


def test_an_address_never_joins_or_opens_an_account(table, discord, settings):
    settings.MAIL = True
    servers.give_address(table.gm)
    discord.person, client = {**WREN, "email": "gm@example.org", "verified": True}, Client()
    assert "This makes a new account" in discord.trip(client).text
    page = client.post(SIGN_UP, {"username": "wren", "email": "GM@example.org"})
    assert "Another account has this address" in page.text
    assert not signed_in_as(client) and not SocialAccount.objects.exists()


def test_a_typed_address_is_confirmed_through_the_queue(discord, settings):
    settings.ACCOUNT_EMAIL_VERIFICATION = "optional"
    with servers.smtp(settings) as postbox:
        joined(discord, email="wren@example.org")
        assert not postbox.to("wren") and not EmailAddress.objects.get().verified
        sweep.once()
    assert "To confirm it" in postbox.text("wren")


def test_the_name_follows_the_sites_rules(table, discord):
    discord.trip(client := Client())
    for name in ("GM", "\uff47m", "two words", "a\x00b", "x" * 41, ""):
        assert 'id="id_username_error"' in client.post(SIGN_UP, {"username": name}).text
    client.post(SIGN_UP, {"username": " Zoe\u0308 "})
    assert signed_in_as(client) == "Zoë"


def test_a_closed_site_lets_in_its_members_and_no_stranger(discord):
    joined(discord)
    Policy(pk=1, signup="invitation").save()
    discord.trip(member := Client())
    discord.person, stranger = FINCH, Client()
    assert "No account here is connected" in discord.trip(stranger).text
    stranger.post(SIGN_UP, {"username": "finch"})
    assert signed_in_as(member) == User.objects.get().username


def test_an_invitation_opens_a_closed_site_and_is_followed_afterwards(table, discord):
    Policy(pk=1, signup="invitation").save()
    invitations.invite(table.gm.by, "player", 7)
    invite, client = table.campaign.invites.latest("number"), Client()
    client.get(invite.url)
    discord.trip(client, next=invite.url)
    assert client.post(SIGN_UP, {"username": "wren"}).url == invite.url
    client.post(invite.url)
    assert table.campaign.seats.filter(user__username="wren").exists()


@pytest.mark.parametrize("ends", ["used", "expired"])
def test_a_link_that_runs_out_midway_admits_nobody_and_says_so(discord, ends):
    link, late, first = closed_site_link(), Client(), Client()
    for client in (late, first):
        client.get(link)
    discord.trip(late)
    if ends == "used":
        first.post("/accounts/signup/", {"username": "finch", "password1": PASSWORD})
    else:
        SignupLink.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert "No account was made" in late.post(SIGN_UP, {"username": "wren"}).text
    assert not User.objects.filter(username="wren").exists()


@pytest.mark.django_db(transaction=True)
def test_one_link_admits_one_of_three_who_send_their_forms_at_once(discord, monkeypatch):
    link, clients, everyone = closed_site_link(), [Client() for _ in range(3)], threading.Barrier(3)
    for client, discord.person in zip(clients, (WREN, FINCH, None), strict=True):
        client.get(link)
        discord.trip(client)
    checked = names.new  # by then each has been told that the site is open to them
    monkeypatch.setattr(names, "new", lambda name: (everyone.wait(10), checked(name))[1])

    def send(client, path, name):
        try:
            return client.post(path, {"username": name, "password1": PASSWORD}).status_code
        finally:
            connections.close_all()

    with ThreadPoolExecutor(3) as pool:
        answers = pool.map(send, clients, (SIGN_UP, SIGN_UP, "/accounts/signup/"), "abc")
    assert sorted(answers) == [200, 200, 302] and User.objects.count() == 1


def test_one_discord_account_in_two_browsers_makes_one_account(discord):
    discord.trip(slow := Client())
    joined(discord)
    assert "just been made" in slow.post(SIGN_UP, {"username": "other"}).text
    assert User.objects.get().username == "wren"


def test_a_suspended_account_stays_out(discord):
    joined(discord)
    User.objects.update(is_active=False)
    assert "This account is suspended" in discord.trip(client := Client()).text
    assert "_auth_user_id" not in client.session


def test_discord_does_not_skip_the_second_step(discord):
    key, _ = set_up_app(joined(discord))
    assert "One more step" in discord.trip(client := Client(), next="/notices/").text
    assert not signed_in_as(client)
    assert client.post(SECOND_STEP, {"code": code_for(key)}).url == "/notices/"


def test_cancelling_leads_back_to_where_they_were_going(discord):
    discord.person = None
    page = discord.trip(Client(), next="/invite/abc/")
    assert "Cancelled at Discord" in page.text
    assert 'href="/accounts/login/?next=%2Finvite%2Fabc%2F"' in page.text


def test_a_return_that_is_late_repeated_or_in_another_browser_is_stale(discord, monkeypatch):
    joined(discord)
    client, late = Client(), Client()
    back, back_late = discord.visit(client.post(START)), discord.visit(late.post(START))
    pages = [Client().get(back), Client().get(f"{START}callback/")]
    assert client.get(back).status_code == 302
    pages.append(client.get(back))
    later = time.time() + 601
    monkeypatch.setattr(time, "time", lambda: later)
    for page in (*pages, late.get(back_late)):
        assert page.status_code == 400 and "has run out" in page.text
    assert signed_in_as(client) and not signed_in_as(late)


def test_an_answer_that_names_nobody_gives_a_clear_page_and_a_line_in_the_log(discord, caplog):
    faults = [
        ("token", (503, b"<html>Down</html>")),
        ("token", (401, {"error": "invalid_client"})),
        ("token", (200, b"not JSON")),
        ("token", (200, 7)),
        ("profile", (429, {"message": "Slow down"})),
        ("profile", (200, {"username": "no ID"})),
        ("profile", (200, {"id": None, "username": "wren"})),
        ("profile", (200, [])),
    ]
    for fault in faults:
        discord.faults = dict([fault])
        page = discord.trip(Client())
        assert page.status_code == 503 and "Discord did not say who you are" in page.text, fault
    assert "invalid_client" in caplog.text and SECRET not in caplog.text


def test_discord_down_or_slow_gives_the_same_page(discord, settings):
    settings.SOCIALACCOUNT_REQUESTS_TIMEOUT, client = 0.1, Client()
    slow, down = (discord.visit(client.post(START)) for _ in range(2))
    discord.awake.clear()
    assert "down or slow" in client.get(slow).text
    discord.awake.set()
    discord.shutdown()
    discord.socket.close()
    assert "down or slow" in client.get(down).text


@pytest.mark.django_db(transaction=True)
def test_a_hung_discord_holds_only_so_many_of_the_servers_threads(discord):
    clients = [Client() for _ in range(discord_calls.MOST_WAITING + 1)]
    last, *others = [(client, discord.visit(client.post(START))) for client in clients]
    discord.awake.clear()

    def come_back(client, address):
        try:
            return client.get(address).status_code
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(others)) as pool:
        waiting = [pool.submit(come_back, *each) for each in others]
        until(lambda: discord.calls == len(others))
        assert come_back(*last) == 503 and not any(each.done() for each in waiting)
        discord.awake.set()
    assert "This makes a new account" in discord.trip(Client()).text


def test_connecting_needs_fresh_proof_and_disconnecting_ends_that_way_in(table, discord):
    gm = table.gm
    assert "/reauthenticate/" in gm.send(CONNECTION, {"do": "connect"}).url
    assert "Connected as" in connect(discord, gm).text
    discord.trip(phone := Client())
    assert signed_in_as(phone) == "gm"
    proved(gm.client, ago=601).post(CONNECTION, {"do": "disconnect"})
    assert SocialAccount.objects.get().uid == WREN["id"]
    for _ in range(2):
        page = proved(gm.client).post(CONNECTION, {"do": "disconnect"}, follow=True)
        assert "Connect Discord" in page.text
    assert "This makes a new account" in discord.trip(Client()).text


def test_a_discord_account_has_one_owner_and_an_owner_one_discord_account(table, discord):
    gm = proved(table.gm.client)
    discord.person = FINCH
    other_tab = discord.visit(gm.post(CONNECTION, {"do": "connect"}))
    discord.person = WREN
    connect(discord, table.gm)
    assert "You have connected another" in gm.get(other_tab).text
    assert "That Discord account is taken" in connect(discord, table.player1).text
    assert signed_in_as(table.player1.client) == "player1"
    assert SocialAccount.objects.get().user == table.gm.user


def test_with_no_password_discord_stays_until_they_prove_who_they_are_and_set_one(discord):
    client, both = joined(discord), {"password1": NEW, "password2": NEW}
    page = client.post(CONNECTION, {"do": "disconnect"})
    assert page.status_code == 422 and "set a password" in page.text
    page = proved(client, ago=601).post("/accounts/password/set/", both, follow=True)
    assert "Confirm with Discord" in page.text and 'type="password"' not in page.text
    discord.person = FINCH
    assert "That is another Discord account" in discord.trip(client, PROVE).text
    assert client.get("/accounts/password/set/").status_code == 302
    discord.person = WREN
    assert "Set a password" in discord.trip(client, PROVE, next="/accounts/password/set/").text
    assert "Your password is set" in client.post("/accounts/password/set/", both, follow=True).text
    client.post(CONNECTION, {"do": "disconnect"})
    assert not SocialAccount.objects.exists() and sign_in(Client(), "wren", NEW).status_code == 302


def test_with_no_password_they_download_their_data_and_erase_their_account(discord):
    client = joined(discord)
    (held,) = json.loads(client.get("/accounts/data.json").getvalue())["discord"]
    assert (held["uid"], held["username"]) == (WREN["id"], WREN["username"])
    assert "/reauthenticate/" in proved(client, 601).post("/accounts/erase/", {"name": "wren"}).url
    discord.trip(client, PROVE)
    assert "not your username" in client.post("/accounts/erase/", {"name": "finch"}).text
    client.post("/accounts/erase/", {"name": " Wren "})
    assert not User.objects.exists() and not SocialAccount.objects.exists()


def test_a_name_from_discord_stays_text(table, discord):
    discord.person = {**WREN, "username": "\"'><x-name>\x00"}
    for page in (discord.trip(Client()), connect(discord, table.gm)):
        assert "&lt;x-name" in page.text and "<x-name" not in page.text


def test_nobody_is_sent_on_to_another_site(discord):
    joined(discord)
    client = Client()
    assert client.get(discord.visit(client.post(START, {"next": "//example.org/"}))).url == "/"
