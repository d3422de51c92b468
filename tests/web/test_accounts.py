import re
from datetime import timedelta
from itertools import product

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from pbp import sweep
from pbp.accounts.models import Policy, User
from pbp.actions.seats import invitations
from pbp.channels.mail import address_of
from tests.channels import servers
from tests.table import PASSWORD

NEW = "another long password"


def sign_up(client, name="wren", **more):
    return client.post("/accounts/signup/", {"username": name, "password1": PASSWORD, **more})


def sign_in(client, name, password=PASSWORD):
    return client.post("/accounts/login/", {"login": name, "password": password})


def link_in(mail):
    return re.search(r"http://\S+", mail.get_content())[0]


def test_signing_up_needs_no_address_and_signing_in_forgives_case_and_spaces(db):
    assert sign_up(Client(), time_zone="Asia/Tokyo").status_code == 302
    assert User.objects.get().time_zone == "Asia/Tokyo"
    assert sign_in(Client(), " WREN ").status_code == 302


def test_case_and_composition_do_not_matter_beyond_ascii_either(db):
    assert sign_up(Client(), "Zoe\u0308").status_code == 302
    assert User.objects.get().username == "Zoë"
    assert "already has that name" in sign_up(Client(), "ZOË").text
    assert sign_in(Client(), "ZOË").status_code == 302


@pytest.mark.parametrize("name", ["GM", "\uff47m", "two words", "a@b.org", "a\x00b", "x" * 41])
def test_a_taken_or_unfit_name_is_refused_beside_its_field(table, name):
    assert 'id="id_username_error"' in sign_up(Client(), name).text


def test_an_invitation_lets_someone_into_a_closed_site_until_it_is_revoked(table):
    Policy(pk=1, signup="invitation").save()
    invitations.invite(table.gm.by, "player", 7)
    invite, invited, late = table.campaign.invites.latest("number"), Client(), Client()
    assert "By invitation only" in sign_up(invited).text
    invited.get(invite.url)
    late.get(invite.url)
    assert sign_up(invited).status_code == 302
    invitations.revoke(table.gm.by, invite)
    assert "By invitation only" in sign_up(late, "finch").text


def test_failed_sign_ins_are_limited_even_for_the_right_password(table):
    for _ in range(5):
        assert "do not match" in sign_in(Client(), "gm", "wrong").text
    assert "Too many failed tries" in sign_in(Client(), "gm").text
    assert sign_in(Client(), "player1").status_code == 302


def test_guessing_the_present_password_is_limited(table):
    guess = {"oldpassword": "wrong", "password1": NEW, "password2": NEW}
    answers = [table.gm.send("/accounts/password/change/", guess) for _ in range(6)]
    assert [answer.status_code for answer in answers] == [200] * 5 + [429]
    assert "Too many tries" in answers[-1].text


def test_changing_a_password_signs_out_other_devices(table):
    phone = Client()
    sign_in(phone, "gm")
    change = {"oldpassword": PASSWORD, "password1": NEW, "password2": NEW}
    page = table.gm.send("/accounts/password/change/", change, follow=True)
    assert "Your password is changed" in page.text
    assert phone.get("/accounts/settings/").status_code == 302


def test_with_no_mail_server_a_reset_says_to_ask_the_admin(table, mailoutbox):
    servers.give_address(table.gm)
    assert "Ask the site’s admin" in Client().get("/accounts/password/reset/").text
    page = Client().post("/accounts/password/reset/", {"email": "gm@example.org"}, follow=True)
    assert "ask the site’s admin" in page.text and "on its way" not in page.text
    assert not mailoutbox


def test_a_mailed_reset_link_works_once(table, settings):
    servers.give_address(table.gm)
    client = Client()
    with servers.smtp(settings) as postbox:
        client.post("/accounts/password/reset/", {"email": "GM@example.org"})
        sweep.once()
    link = link_in(postbox.to("gm")[0])
    client.post(client.get(link).url, {"password1": NEW, "password2": NEW})
    assert sign_in(Client(), "gm", NEW).status_code == 302
    assert "expired or been used" in Client().get(link, follow=True).text


def test_an_address_gets_notices_once_it_is_confirmed(db, settings):
    settings.ACCOUNT_EMAIL_VERIFICATION = "optional"
    client = Client()
    with servers.smtp(settings) as postbox:
        sign_up(client, email="wren@example.org")
        sweep.once()
    wren = User.objects.get().pk
    assert address_of(wren) == ""
    client.post(link_in(postbox.to("wren")[0]))
    assert address_of(wren) == "wren@example.org"
    client.post("/accounts/email/", {"email": "wren@example.org", "action_remove": ""})
    assert address_of(wren) == ""


def test_a_failing_mail_server_stops_no_sign_up_and_the_mail_comes_later(db, settings):
    settings.ACCOUNT_EMAIL_VERIFICATION = "optional"
    with servers.smtp(settings) as postbox:
        postbox.answer = "451 Try later"
        assert sign_up(Client(), email="wren@example.org").status_code == 302
        reset = {"email": "wren@example.org"}
        assert "on its way" in Client().post("/accounts/password/reset/", reset, follow=True).text
        sweep.once()
        postbox.answer = "250 OK"
        sweep.once(timezone.now() + timedelta(minutes=2))
    assert "To confirm it" in postbox.text("wren") and "new password" in postbox.text("wren")


def test_every_account_page_opens_within_the_site(table):
    paths = [
        *("login/", "logout/", "inactive/", "signup/", "reauthenticate/", "email/"),
        *("reauthenticate/code/", "reauthenticate/code/confirm/", "login/code/confirm/"),
        *("confirm-email/", "confirm-email/x/", "password/change/", "password/set/"),
        *("password/reset/done/", "password/reset/key/done/", "password/reset/key/1-x/"),
    ]
    for path, client in product(paths, (Client(), table.gm.client)):
        page = client.get(f"/accounts/{path}", follow=True)
        assert page.status_code in (200, 404)
        assert 'class="brand"' in page.text and "style=" not in page.text


def test_a_session_ends_when_it_expires_or_its_user_is_suspended(table):
    people = table.player1, table.player2
    assert [each.get("t/1/").status_code for each in people] == [200, 200]
    Session.objects.filter(pk=table.player1.client.session.session_key).update(
        expire_date=timezone.now()
    )
    User.objects.filter(pk=table.player2.user.pk).update(is_active=False)
    assert [each.get("t/1/").status_code for each in people] == [302, 302]
