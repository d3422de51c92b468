"""Moderation and accounts: every state that someone can reach has a way on from it."""

import pytest
from allauth.account.models import EmailAddress
from django.test import Client

from pbp.accounts.models import Policy, User
from pbp.actions.campaigns import configuring
from pbp.actions.posts import moving, removing, reports
from pbp.moderation.models import Report
from pbp.threads.models import Post
from pbp.web.accounts import first_admin
from tests.actions.test_moderation import press, private_thread, seat_page
from tests.table import PASSWORD, Form, Person
from tests.web.test_accounts import sign_in, sign_up
from tests.web.test_admin import do, page


@pytest.fixture
def host(table):
    User.objects.create_superuser("host", "Host@Example.org", PASSWORD)
    return Person(table, "host")


def suspend(person):
    User.objects.filter(pk=person.user.pk).update(is_active=False)


@pytest.mark.parametrize("where", ["thread", "whisper"])
def test_the_host_restores_from_its_report_a_private_post_that_they_hid(table, host, where):
    thread = private_thread(table, table.player1).number if where == "thread" else 1
    post = table.gm.write("[private=Brisa]Cruel words.[/private]", thread=thread)
    reports.send(table.player1.by, post, "This hurt.")
    report = Report.objects.get()
    do(host, report, "hide", answer="Abuse")
    do(host, report, "close", answer="Hidden.")
    assert "Cruel words." not in table.player1.read(f"t/{thread}/")
    assert "Restore the post" in host.read(page(Report, "change", report.pk))
    do(host, report, "restore")
    assert "Cruel words." in table.player1.read(f"t/{thread}/")


def test_a_post_that_the_host_hid_stays_in_their_reach_when_it_is_moved(table, host):
    post, aside = table.player1.write("Cruel words."), private_thread(table, table.player1)
    reports.send(table.player2.by, post, "Rude.")
    do(host, post, "hide", answer="Abuse")
    moving.move_post(table.gm.by, post, aside)
    assert "Restore the post" not in table.gm.read("gm/queue/")
    seen = host.read(page(Post) + "?state__exact=hidden") + host.read(page(Post, "change", post.pk))
    assert post.key in seen and aside.title not in seen and "Cruel" not in seen
    said = do(host, post, "restore")
    assert "is restored" in said and "exist" not in said
    assert "Cruel words." in table.player1.read(f"t/{aside.number}/")
    removing.hide_post(table.gm.by, post, "Ours to judge")
    assert post.key not in host.read(page(Post) + "?state__exact=hidden").partition("<tbody")[2]


@pytest.mark.parametrize("order", [(True, False), (False, True)])
def test_a_report_to_the_host_and_one_to_the_gms_each_arrive_alone(table, host, order):
    post = table.player1.write("Rude.")
    for for_host in (*order, *order):
        answers = {"body": "FOR-HOST", "for_host": "on"} if for_host else {"body": "FOR-GMS"}
        table.player2.form("report", f"p/{post.key}/report/").send(**answers)
    queue, hosts = table.gm.read("gm/queue/"), host.read(page(Report))
    assert (queue.count("FOR-GMS"), queue.count("FOR-HOST")) == (1, 0)
    assert (hosts.count("FOR-GMS"), hosts.count("FOR-HOST")) == (0, 1)


def test_no_route_hands_a_campaign_to_a_suspended_member(table, host):
    suspend(table.cogm)
    assert "Make them the GM" not in table.gm.read(seat_page(table.cogm))
    assert "is suspended" in press(table.gm, seat_page(table.cogm), "hand-over")
    suspend(table.gm)
    assert "no longer applies" in do(host, table.cogm.seat, "appoint")
    do(host, table.gm.user, "erase", answer="gm")
    assert (table.cogm.seat.role, table.player1.seat.role) == ("cogm", "gm")


def test_recruiting_on_a_closed_site_says_who_can_ask_and_how(table):
    configuring.configure(table.gm.by, {"recruiting": True})
    assert "Sign up to ask" in Client().get("/recruiting/barrow/").text
    Policy(pk=1, signup="invitation").save()
    for path in ("/recruiting/", "/recruiting/barrow/"):
        text = Client().get(path).text
        assert "by invitation only" in text and f"/accounts/login/?next={path}" in text
        assert "/accounts/signup/" not in text
    assert "/accounts/signup/" not in Client().get("/").text
    assert "only those with an account" in table.gm.read("gm/settings/")
    table.outsider.form("join", "/recruiting/barrow/").send(body="I post daily.")
    assert "I post daily." in table.gm.read("gm/queue/")


def test_the_first_admin_link_promotes_an_account_that_signs_in(table):
    link = first_admin.link()
    assert f"?next={link}" in Client().get(link).text
    assert Client().post(link, {"do": "promote"}).url.startswith("/accounts/login/")
    late = Form(table.player1, table.player1.read(link), "promote", link)
    table.gm.form("promote", link).send()
    assert "Looking after the site" in table.gm.read("/admin/")
    assert late.send().status_code == table.player1.get("/admin/").status_code == 404


def change_address(person, address):
    return person.send("/accounts/email/", {"email": address, "action_add": ""})


@pytest.mark.parametrize("address", ["wren@example.org", " WREN@Example.ORG", "host@example.org"])
def test_with_no_mail_an_address_belongs_to_one_account(table, host, address):
    change_address(table.player1, "Wren@example.org")
    assert "Another account has this address" in change_address(table.player2, address).text
    assert "Another account has this address" in sign_up(Client(), "finch", email=address).text
    assert [each.user for each in EmailAddress.objects.all()] == [table.player1.user]


def test_a_pair_that_already_shares_an_address_signs_in_and_can_part(table, host):
    table.player2.user.set_password("a different password")
    table.player2.user.save()
    for person in (table.player1, table.player2):
        EmailAddress.objects.create(user=person.user, email="wren@example.org")
    for person, password in ((table.player1, PASSWORD), (table.player2, "a different password")):
        sign_in(client := Client(), "Wren@example.org", password)
        assert client.session["_auth_user_id"] == str(person.user.pk)
    assert host.read(page(User)).count("wren@example.org") == 2
    assert change_address(table.player2, "finch@example.org").status_code == 302
    assert EmailAddress.objects.filter(email="wren@example.org").count() == 1


def test_the_admin_sees_an_address_that_is_not_confirmed(table, host, settings):
    change_address(table.player1, "wren@example.org")
    settings.MAIL = True
    for path in (page(User), page(User, "change", table.player1.user.pk)):
        assert "wren@example.org (not confirmed)" in host.read(path)
