"""Passkeys, the authenticator app, recovery codes, and getting back in without them."""

import json
import re

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.contrib.sessions.models import Session
from django.test import Client

from pbp import sweep
from pbp.accounts.models import Policy, User
from pbp.web.accounts import first_admin, resets, second_step_forms
from tests.channels import servers
from tests.table import PASSWORD, Person
from tests.web.authenticators import (
    JSON,
    SECOND_STEP,
    SET_UP,
    Passkey,
    code_for,
    key_in,
    on_localhost,
    proved,
    set_up_app,
    signed_in_as,
)
from tests.web.test_accounts import NEW, link_in, sign_in, sign_up
from tests.web.test_admin import copied, do

OVERVIEW, CODES = "/accounts/signing-in/", "/accounts/recovery-codes/"
BY_PASSKEY, PROVE = "/accounts/login/passkey/", "/accounts/reauthenticate/"


@pytest.fixture
def wren(db):
    """Her browser, just after she signed up, with an address that nobody has confirmed."""
    sign_up(client := on_localhost(), email="wren@example.org")
    return client


@pytest.fixture
def host(table):
    User.objects.create_superuser("host", password=PASSWORD)
    return Person(table, "host")


def halfway(name="wren", password=PASSWORD):
    client = on_localhost()
    assert sign_in(client, name, password).url == SECOND_STEP
    return client


def gets_in(code, name="wren"):
    (client := halfway(name)).post(SECOND_STEP, {"code": code})
    return signed_in_as(client) == name


def choose_password(link):
    client = Client()
    page = client.get(link, follow=True)
    client.post(page.request["PATH_INFO"], {"password1": NEW, "password2": NEW})
    assert not signed_in_as(client)
    return page.text


def passkey_page():
    return f"/accounts/passkeys/{Authenticator.objects.filter(type='webauthn').earliest('pk').pk}/"


def test_the_app_is_set_up_with_a_key_that_outlasts_a_reload_and_a_wrong_code(wren):
    page = wren.get(SET_UP).text
    key = key_in(page)
    assert f'href="otpauth://totp/wren?secret={key}&amp;issuer=localhost"' in page
    assert "<svg" in page.partition('class="qr-code"')[2] and "data:" not in page
    refused = wren.post(SET_UP, {"code": "abc"}).text
    assert "That code is wrong" in refused
    assert key == key_in(refused) == key_in(wren.get(SET_UP).text)
    assert [wren.post(SET_UP, {"code": code_for(key)}).url for _ in range(2)] == [CODES, CODES]
    assert not EmailAddress.objects.get().verified and Authenticator.objects.count() == 2
    wren.post("/accounts/email/", {"email": "new@example.org", "action_add": ""})
    assert EmailAddress.objects.filter(email="new@example.org").exists()


@pytest.mark.parametrize("typed", ["{} {}", " {}-{}\n", "{}\u00a0{}", "\u200e{}{}"])
def test_a_code_works_however_it_is_spaced_and_only_once(wren, typed):
    code = code_for(set_up_app(wren)[0])
    assert gets_in(typed.format(code[:3], code[3:])) and not gets_in(code)


def test_an_old_code_or_someone_elses_is_refused_and_guessing_is_limited(table, wren):
    (key, _), (other, others_codes) = set_up_app(wren), set_up_app(table.gm.client)
    for code in (code_for(key, ago=120), code_for(other), others_codes[0], "٣", "0"):
        assert "That code is wrong" in halfway().post(SECOND_STEP, {"code": code}).text
    assert "Too many failed tries" in halfway().post(SECOND_STEP, {"code": code_for(key)}).text


def test_each_recovery_code_works_once_until_they_are_replaced(wren):
    _, codes = set_up_app(wren)
    assert len(codes) == 10 and gets_in(codes[0]) and not gets_in(codes[0])
    assert "You have 9 left" in wren.get(OVERVIEW).text
    saved = wren.get("/accounts/recovery-codes.txt")
    assert saved.text.splitlines()[2:] == codes[1:] and "no-store" in saved["Cache-Control"]
    form = {"replace": re.search(r'name="replace" value="(\d+)"', wren.get(CODES).text)[1]}
    new, sent_again = (
        re.findall(r"\d{4} \d{4}", wren.post(CODES, form, follow=True).text) for _ in range(2)
    )
    assert new == sent_again and gets_in(new[0]) and not gets_in(codes[1])


def test_removing_the_last_one_ends_the_second_step(wren):
    set_up_app(wren)
    Passkey().add(wren)
    for _ in range(2):
        assert wren.post(f"{SET_UP}remove/").url == OVERVIEW
    halfway()
    page = passkey_page()
    for _ in range(2):
        assert "removed" in wren.post(page, {"remove": "yes"}, follow=True).text
    assert not Authenticator.objects.exists() and sign_in(Client(), "wren").url == "/"


def test_an_old_session_must_prove_itself_before_it_sees_or_changes_any_of_them(wren):
    set_up_app(wren)
    (passkey := Passkey()).add(wren)
    guarded = [SET_UP, f"{SET_UP}remove/", CODES, "/accounts/recovery-codes.txt", passkey_page()]
    proved(wren, ago=601)
    for path in (*guarded, "/accounts/passkeys/add/"):
        for answer in (wren.get(path), wren.post(path, {"remove": "yes"})):
            assert answer.url == f"{PROVE}?next={path}"
    assert "not your password" in wren.post(PROVE, {"password": "wrong"}).text
    assert wren.get(CODES).status_code == 302 and Authenticator.objects.count() == 3
    page = wren.post(PROVE, {"password": PASSWORD, "next": CODES}, follow=True)
    assert "Your recovery codes" in page.text
    assert (
        "Your recovery codes" in passkey.use(proved(wren, 601), f"{PROVE}passkey/", next=CODES).text
    )


def test_someone_elses_passkey_is_no_step_and_no_proof_and_cannot_be_changed(wren):
    sign_up(finch := on_localhost(), "finch")
    (theirs := Passkey()).add(finch, "Finch’s")
    page = passkey_page()
    Passkey().add(wren)
    for form in ({"name": "Mine"}, {"remove": "yes"}):
        assert "Finch" not in wren.post(page, form, follow=True).text
    assert "Finch’s" in finch.get(OVERVIEW).text
    assert "not accepted" in theirs.use(client := halfway(), SECOND_STEP).text
    assert "not accepted" in theirs.use(proved(wren, 601), f"{PROVE}passkey/").text
    assert not signed_in_as(client) and wren.get(CODES).status_code == 302


def test_a_passkey_signs_in_by_itself_or_after_the_password(wren):
    passkey = Passkey()
    assert "Your recovery codes" in passkey.add(wren).text
    page = passkey.use(client := on_localhost(), next="/notices/")
    assert page.request["PATH_INFO"] == "/notices/" and signed_in_as(client) == "wren"
    passkey.use(client := halfway(), SECOND_STEP)
    assert signed_in_as(client) == "wren"


def test_a_passkey_that_is_locked_replayed_removed_or_suspended_lets_nobody_in(wren):
    passkey, client = Passkey(), on_localhost()
    passkey.unlocked = False
    assert "could not be added" in passkey.add(wren).text
    passkey.unlocked = True
    passkey.add(wren)
    old = passkey.answer(client, BY_PASSKEY)
    passkey.unlocked = False
    pages = [passkey.use(client, next="/notices/")]
    passkey.unlocked = True
    pages.append(client.post(BY_PASSKEY, {"credential": old, "next": "/notices/"}, follow=True))
    User.objects.update(is_active=False)
    assert "This account is suspended" in passkey.use(client).text
    User.objects.update(is_active=True)
    wren.post(passkey_page(), {"remove": "yes"})
    for page in (*pages, passkey.use(client, next="/notices/")):
        assert "not accepted" in page.text and 'name="next" value="/notices/"' in page.text
    assert not signed_in_as(client)


def test_passkeys_are_named_and_their_number_is_limited(wren, monkeypatch):
    monkeypatch.setattr(second_step_forms, "MOST_PASSKEYS", 2)
    for name in ("", "  My\x00  phone "):
        Passkey().add(wren, name)
    assert "You can have 2 passkeys" in Passkey().add(wren).text
    assert re.findall("<bdi>(.*)</bdi>", wren.get(OVERVIEW).text) == ["Passkey 1", "My phone"]
    assert wren.post(passkey_page(), {"name": "x" * 61}).status_code == 422
    assert "<bdi>Laptop" in wren.post(passkey_page(), {"name": "Laptop"}, follow=True).text


def test_a_passkey_that_is_the_only_way_in_stays(wren):
    (passkey := Passkey()).add(wren)
    User.objects.update(password="!")  # she had only Discord, and the host has turned it off
    passkey.use(client := on_localhost())
    assert "only way in" in client.post(passkey_page(), {"remove": "yes"}).text
    assert Authenticator.objects.filter(type="webauthn").exists()


def test_an_answer_that_no_device_made_is_refused_in_words(wren, settings):
    settings.ACCOUNT_RATE_LIMITS = settings.MFA_RATE_LIMITS = False
    (passkey := Passkey()).add(wren)
    real = json.loads(passkey.answer(on_localhost(), BY_PASSKEY))
    changed = [{**real, "response": it} for it in (None, 7, {}, {"clientDataJSON": "e30"})]
    for name in real["response"]:
        changed += [
            {**real, "response": {**real["response"], name: it}} for it in ("", "e30", None)
        ]
    junk = ["", "{", "[]", "7", "{}", "[" * 9999, *map(json.dumps, changed)]
    places = [(on_localhost(), BY_PASSKEY), (halfway(), SECOND_STEP)]
    for client, path in (*places, (wren, f"{PROVE}passkey/"), (wren, "/accounts/passkeys/add/")):
        client.get(path, headers=JSON)
        for credential in junk:
            page = client.post(path, {"credential": credential}, follow=True)
            assert 'role="alert"' in page.text, (path, credential)


@pytest.mark.parametrize(
    ("name", "secure", "said"),
    [
        ("127.0.0.1:8000", False, "Open the site at localhost"),
        ("[::1]", False, "Open the site at localhost"),
        ("192.168.1.9", True, "do not work at an IP address"),
        ("games.example.org", False, "Passkeys need HTTPS"),
        ("games.example.org", True, "a passkey</"),
        ("localhost:8000", False, "a passkey</"),
    ],
)
def test_pages_say_where_passkeys_cannot_work(wren, settings, name, secure, said):
    settings.ALLOWED_HOSTS, where = ["*"], {"HTTP_HOST": name, "secure": secure}
    for page in (Client().get("/accounts/login/", **where), wren.get(OVERVIEW, **where)):
        assert said in page.text and ("a passkey</" in page.text) == (said == "a passkey</")


def test_halfway_opens_nothing_and_can_be_cancelled(wren):
    set_up_app(wren)
    client = halfway()
    for path in ("/admin/", "/admin/login/", CODES, PROVE, "/accounts/password/set/"):
        assert "One more step" in client.get(path, follow=True).text
    client.post(first_admin.link(), {"do": "promote"})
    assert not User.objects.get().is_superuser
    User.objects.update(is_staff=True, is_superuser=True)
    client.post("/admin/login/", {"username": "wren", "password": PASSWORD})
    assert not signed_in_as(client)
    client.post("/accounts/logout/")
    assert client.get(SECOND_STEP).url == "/accounts/login/"


def test_the_first_admin_is_made_on_a_closed_site_and_can_add_a_second_step_at_once(db):
    Policy(pk=1, signup="invitation").save()
    (client := Client()).post(first_admin.link(), {"username": "host", "password1": PASSWORD})
    assert client.get(SET_UP).status_code == 200


def test_a_mailed_reset_leaves_the_second_step(table, settings):
    set_up_app(table.gm.client)
    servers.give_address(table.gm)
    with servers.smtp(settings) as postbox:
        Client().post("/accounts/password/reset/", {"email": "gm@example.org"})
        sweep.once()
    assert "also removes" not in choose_password(link_in(postbox.to("gm")[0]))
    halfway("gm", NEW)


def test_an_admins_reset_gets_back_in_someone_who_lost_their_phone(host, wren):
    set_up_app(wren)
    (passkey := Passkey()).add(wren)
    issued = do(host, User.objects.get(username="wren"), "reset")
    assert "also removes wren’s passkeys" in issued
    halfway()  # until it is used, nothing changes
    assert "also removes your passkeys" in choose_password(copied(issued))
    assert sign_in(Client(), "wren", NEW).url == "/"
    assert not signed_in_as(wren) and "not accepted" in passkey.use(on_localhost()).text
    assert "expired or been used" in Client().get(copied(issued), follow=True).text


def test_an_admins_reset_shuts_out_a_lost_phone_that_is_signed_in_to_discord(host, wren):
    user = User.objects.get(username="wren")
    SocialAccount.objects.create(user=user, provider="discord", uid="1" * 18)
    issued = do(host, user, "reset")
    assert "also removes wren’s Discord connection" in issued and SocialAccount.objects.exists()
    assert "also removes your Discord connection" in choose_password(copied(issued))
    assert not SocialAccount.objects.exists()


def test_under_another_key_codes_are_refused_in_words_and_an_admins_reset_still_works(
    wren, settings
):
    key, _ = set_up_app(wren)
    (passkey := Passkey()).add(wren)
    settings.SECRET_KEY = "another"
    assert "key has changed" in halfway().post(SECOND_STEP, {"code": code_for(key)}).text
    passkey.use(client := on_localhost())
    assert client.get(OVERVIEW).text.count("key has changed") == 2
    assert "no codes that work" in client.get(CODES).text
    choose_password(resets.link(User.objects.get()))
    assert sign_in(Client(), "wren", NEW).url == "/"


def test_no_secret_is_stored_in_clear_downloaded_or_shown_to_an_admin_and_erasing_ends_them(
    host, wren
):
    key, codes = set_up_app(wren)
    Passkey().add(wren, "My phone")
    rows, user = Authenticator.objects.all(), User.objects.get(username="wren")
    stored = str([row.data for row in rows] + [it.get_decoded() for it in Session.objects.all()])
    assert key not in stored and not re.search("[0-9a-f]{80}", stored)  # the codes' seed
    download = wren.get("/accounts/data.json").getvalue().decode()
    listed = [(it["type"], it["name"]) for it in json.loads(download)["authenticators"]]
    assert listed == [("totp", None), ("recovery_codes", None), ("webauthn", "My phone")]
    shown = host.get(f"/admin/accounts/user/{user.pk}/change/").text
    assert "A password, 1 passkey, an authenticator app" in shown
    sealed = [row.data[name] for row in rows for name in ("secret", "seed") if name in row.data]
    assert not [it for it in (key, *codes, *sealed) if it in download + shown]
    for path in ("mfa/authenticator", "socialaccount/socialaccount", "socialaccount/socialapp"):
        assert host.get(f"/admin/{path}/").status_code == 404
    wren.post("/accounts/erase/", {"password": PASSWORD})
    assert not Authenticator.objects.exists()


def test_someone_with_a_confirmed_address_is_led_from_the_mailed_code_to_the_password(table):
    servers.give_address(table.gm)
    for path in (f"{PROVE}code/", f"{PROVE}code/confirm/"):
        assert "Your password" in table.gm.read(path)
