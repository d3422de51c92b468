"""The host's part in signing in: its settings, `pbp check`, backups and `pbp admin`."""

import re

import pytest
from django.core.exceptions import ImproperlyConfigured

from games.refusal import Refusal
from pbp import environment
from pbp.commands import discord_sign_in, trials
from tests.hosting.sites import Visitor
from tests.hosting.test_check import check
from tests.table import PASSWORD
from tests.web import discord_stand_in
from tests.web.authenticators import SECOND_STEP, SET_UP, code_for, key_in

ID, SECRET = "PBP_DISCORD_CLIENT_ID", "PBP_DISCORD_CLIENT_SECRET"


@pytest.mark.parametrize(
    ("client", "secret", "said"),
    [
        ("123", "", f"{ID} needs {SECRET}"),
        ("", "hunter2", f"{SECRET} needs {ID}"),
        ("hunter2", "123", f"{ID} must be"),
        ("123", "hunter2 hunter2", f"{SECRET} must be"),
    ],
)
def test_half_an_application_is_refused_by_name(monkeypatch, client, secret, said):
    monkeypatch.setenv(ID, client)
    monkeypatch.setenv(SECRET, secret)
    with pytest.raises(ImproperlyConfigured, match=said) as refusal:
        environment.discord_application()
    assert "hunter2" not in str(refusal.value)


@pytest.mark.one_database
def test_check_names_a_swapped_id_and_secret(new_site):
    said = check(new_site(), **{ID: "hunter2", SECRET: "123"})["Discord sign-in"]
    assert said.startswith(f"FAILED {ID} must be") and "needs" not in said


def test_check_tries_the_application_and_gives_the_address_to_register(settings, monkeypatch):
    assert discord_sign_in.trial() == ""
    settings.SITE_URL = "https://games.example.org"
    with discord_stand_in.set_up(settings, monkeypatch) as discord:
        assert (
            "https://games.example.org/accounts/discord/login/callback/" in discord_sign_in.trial()
        )
        settings.DISCORD_CLIENT_SECRET = "wrong"
        with pytest.raises(Refusal, match="does not accept"):
            discord_sign_in.trial()
        discord.faults = {"token": (502, b"")}
        with pytest.raises(trials.Doubt, match="answered 502"):
            discord_sign_in.trial()
    with pytest.raises(trials.Doubt, match="did not answer"):
        discord_sign_in.trial()


@pytest.mark.one_database
def test_codes_work_after_a_restore_and_pbp_admin_gets_someone_past_them(
    prepared, new_site, tmp_path
):
    old, new = new_site(like=prepared), new_site()
    wren = Visitor(old.serve(**{ID: "123", SECRET: "hunter2"}))
    page = wren.get("/accounts/login/")
    allowed = "form-action 'self' https://discord.com/api/oauth2/authorize"
    assert allowed in page.headers["Content-Security-Policy"].split("; ")
    assert "Sign in with Discord" in page.text and "hunter2" not in page.text
    leads = wren.form("/accounts/login/", "discord").send().headers["Location"]  # not followed
    assert leads.startswith("https://discord.com/api/oauth2/authorize?client_id=123&")
    assert wren.get("/accounts/discord/login/callback/").status_code == 400
    wren.form("/accounts/signup/", "sign-up").send(username="wren", password1=PASSWORD)
    key = key_in(wren.read(SET_UP))
    wren.form(SET_UP, "app").send(code=code_for(key))
    old.run("backup", tmp_path / "site.zip")
    new.run("restore", tmp_path / "site.zip")
    new.borrow_static_files(prepared)
    server = new.serve()

    def after_password(password):
        visitor = Visitor(server)
        answer = visitor.form("/accounts/login/", None).send(login="wren", password=password)
        return visitor, answer.headers["Location"]

    wren, step = after_password(PASSWORD)
    assert step == SECOND_STEP
    assert wren.form(step, "code").send(code=code_for(key)).headers["Location"] == "/"
    said, chosen = new.run("admin", "wren"), "a long pass phrase"
    assert "also removes wren’s passkeys, authenticator app" in said
    link = re.search(r"http://[^/]+(/\S+)", said)[1]
    Visitor(server).form(link, None).send(password1=chosen, password2=chosen)
    assert after_password(chosen)[1] == "/"
