"""Passkeys with Chromium's virtual authenticator, the authenticator app, and Discord."""

import pytest
from playwright.sync_api import expect

from pbp.accounts.models import Policy, User
from pbp.actions.seats import invitations
from tests.browser.test_accessibility import NARROW, check
from tests.table import PASSWORD
from tests.web import discord_stand_in
from tests.web.authenticators import code_for

DEVICE = {
    "protocol": "ctap2",
    "transport": "internal",
    "hasResidentKey": True,
    "hasUserVerification": True,
    "isUserVerified": True,
}


@pytest.fixture
def phone(window, live_server):
    assert live_server.url.startswith("http://localhost:")  # no passkey works at 127.0.0.1
    User.objects.create_user("wren", password=PASSWORD)
    return window(path="/accounts/login/", viewport=NARROW)


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def give_password(page):
    page.get_by_label("Username or e-mail address").fill("wren")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")


def open_settings(page):
    press(page, "wren", "link")
    press(page, "Passkeys and authenticator codes", "link")


def sign_out(page):
    press(page, "wren", "link")
    press(page, "Sign out")
    page.get_by_role("navigation").get_by_role("link", name="Sign in").click()


def test_a_passkey_is_added_named_used_in_one_tap_and_removed(phone):
    devtools = phone.context.new_cdp_session(phone)
    devtools.send("WebAuthn.enable")
    device = devtools.send("WebAuthn.addVirtualAuthenticator", {"options": DEVICE})
    give_password(phone)
    open_settings(phone)
    press(phone, "Add a passkey", "link")
    phone.get_by_label("Name").fill("My phone")
    press(phone, "Add the passkey")
    press(phone, "Done", "link")
    press(phone, "Add a passkey", "link")
    press(phone, "Add the passkey")
    expect(phone.get_by_role("alert")).to_contain_text("already has a passkey")

    sign_out(phone)
    devtools.send("WebAuthn.setUserVerified", {**device, "isUserVerified": False})
    press(phone, "Sign in with a passkey")
    expect(phone.get_by_role("alert")).to_contain_text("No passkey was given")
    devtools.send("WebAuthn.setUserVerified", {**device, "isUserVerified": True})
    press(phone, "Sign in with a passkey")
    sign_out(phone)
    give_password(phone)
    expect(phone.get_by_role("heading")).to_have_text("One more step")
    check(phone, [phone.url])
    press(phone, "Use a passkey")

    open_settings(phone)
    press(phone, "Change My phone", "link")
    check(phone, ["/accounts/reauthenticate/", "/accounts/passkeys/add/", phone.url])
    phone.goto("/accounts/reauthenticate/")
    press(phone, "Confirm with a passkey")
    press(phone, "Change My phone", "link")
    press(phone, "Remove it")
    sign_out(phone)
    press(phone, "Sign in with a passkey")
    expect(phone.get_by_role("alert")).to_contain_text("It may have been removed")


def test_the_app_is_set_up_and_used_with_no_scripts(phone, window):
    plain = window(path="/accounts/login/", viewport=NARROW, java_script_enabled=False)
    expect(plain.get_by_text("Passkeys need JavaScript")).to_be_visible()
    give_password(plain)
    open_settings(plain)
    press(plain, "Set up an app", "link")
    assert plain.get_by_role("img", name="QR code").locator("path").bounding_box()["width"] > 150
    key = plain.get_by_label("Key", exact=True).input_value().replace(" ", "")
    plain.get_by_label("The code that the app shows").fill(code_for(key))
    press(plain, "Turn it on")
    codes = plain.get_by_label("Your recovery codes").input_value().splitlines()

    give_password(phone)
    phone.get_by_label("Code").fill(codes[0])
    press(phone, "Sign in")
    open_settings(phone)
    check(phone, [phone.url, "/accounts/recovery-codes/", "/accounts/authenticator/remove/"])


def test_an_invited_player_joins_a_closed_site_with_discord(table, window, settings, monkeypatch):
    Policy(pk=1, signup="invitation").save()
    invitations.invite(table.gm.by, "player", 7)
    with discord_stand_in.set_up(settings, monkeypatch) as discord:
        invite = table.campaign.invites.latest("number")
        page = window(path=invite.url, viewport=NARROW, timezone_id="Asia/Tokyo")
        press(page, "Sign up to join", "link")
        discord.person = None
        press(page, "Sign up with Discord")
        press(page, "Go back", "link")
        discord.person = discord_stand_in.WREN
        press(page, "Sign in with Discord")
        expect(page.get_by_label("Username")).to_have_value("wren.of.the.fens")
        check(page, ["/accounts/login/", "/accounts/signup/", page.url])
        press(page, "Sign up")
        press(page, "Take a seat")
        expect(page).to_have_url(table.url(""))
        check(page, ["/accounts/discord/", "/accounts/password/set/", "/accounts/erase/"])
    assert table.campaign.seats.get(user__time_zone="Asia/Tokyo").name == "wren.of.the.fens"
