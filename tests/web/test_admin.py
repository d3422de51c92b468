import json
import re

import pytest
from django.contrib import admin
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from pbp import cli, ledger
from pbp.accounts.models import Policy, SignupLink, User
from pbp.actions.campaigns import pausing
from pbp.actions.dice.cup import Cup
from pbp.actions.posts import posting, reports
from pbp.actions.rolls import revealing as rolls
from pbp.actions.threads import starting as threads
from pbp.campaigns.models import Event
from pbp.moderation.models import Report
from pbp.rolls.models import Entry, Log, Seed
from tests.table import PASSWORD, Person

GAME_DATA = [model for model in admin.site._registry if model not in (Policy, SignupLink)]


@pytest.fixture
def host(table):
    User.objects.create_superuser("host", password=PASSWORD)
    return Person(table, "host")


def page(model, view="changelist", *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{view}", args=args)


def do(host, row, task, **answer):
    return host.send(page(type(row), "task", row.pk, task), answer, follow=True).text


def copied(text):
    return re.search(r'<code class="copy">(.*?)</code>', text)[1]


def sign_up(client, name):
    return client.post("/accounts/signup/", {"username": name, "password1": PASSWORD}).status_code


def test_it_is_absent_for_others_and_has_no_sign_in_of_its_own(table, host):
    for path in ("/admin/", "/admin/login/", page(User), page(User, "task", 1, "suspend")):
        assert table.gm.get(path).status_code == 404
        assert Client().get(path).url.startswith("/accounts/login/?next=/admin/")
    client = Client()
    client.post("/admin/login/", {"username": "host", "password": PASSWORD})
    assert client.get("/admin/").status_code == 302


def test_a_suspension_ends_access_at_once_and_can_be_lifted(table, host):
    table.player1.read()
    do(host, table.player1.user, "suspend")
    assert table.player1.get("t/1/").status_code == 302
    sign_in = {"login": "player1", "password": PASSWORD}
    assert "suspended" in Client().post("/accounts/login/", sign_in, follow=True).text
    do(host, table.player1.user, "reinstate")
    assert "My games" in Client().post("/accounts/login/", sign_in, follow=True).text
    assert "your own account" in do(host, host.user, "suspend")


def test_only_a_suspended_gm_is_replaced_and_the_table_is_told(table, host):
    assert "no longer applies" in do(host, table.player1.seat, "appoint")
    do(host, table.gm.user, "suspend")
    assert page(User, "change", table.gm.user.pk) in host.read(page(User) + "?standing=suspended")
    assert "player1" not in host.read(page(User) + "?standing=suspended")
    do(host, table.player1.seat, "appoint")
    assert (table.player1.seat.role, table.gm.seat.role) == ("gm", "reader")
    assert "host has made player1 the GM" in table.player2.read()


def test_a_reset_link_works_once_with_no_mail_server(table, host):
    link, client = copied(do(host, table.gm.user, "reset")), Client()
    client.post(client.get(link).url, {"password1": "a new one!", "password2": "a new one!"})
    assert User.objects.get(username="gm").check_password("a new one!")
    assert "expired or been used" in Client().get(link, follow=True).text


def test_erasing_needs_the_name_typed(table, host):
    assert "not this account’s username" in do(host, table.gm.user, "erase", answer="cogm")
    assert "is erased" in do(host, table.gm.user, "erase", answer="gm")
    assert table.cogm.seat.role == "gm"


def test_a_closed_site_lets_in_one_person_for_each_link(host):
    host.send(host.get(page(Policy)).url, {"signup": "invitation"})
    first, second = Client(), Client()
    assert sign_up(first, "wren") == 200
    link = copied(host.send(page(SignupLink, "add"), {"note": "Wren"}, follow=True).text)
    first.get(link)
    second.get(link)
    assert (sign_up(first, "wren"), sign_up(second, "finch")) == (302, 200)
    assert Client().get(link).status_code == 404


def test_a_report_about_a_gm_is_handled_without_the_gm(table, host):
    reports.send(table.player1.by, table.gm.write("Cruel words."), "This hurt.")
    reports.send(table.player1.by, table.player2.write("Dull words."), "For the GM.")
    listed = host.read(page(Report))
    assert "This hurt." in listed and "For the GM." not in listed
    report = Report.objects.get(for_host=True)
    assert "Cruel words." in host.read(page(Report, "change", report.pk))
    do(host, report, "hide", answer="Abuse")
    table.gm.send(f"p/{report.post.key}/restore/")
    assert "Cruel words." not in table.player2.read()
    events = Event.objects.count()
    do(host, report, "close", answer="The GM is warned.")
    assert "The GM is warned." in table.player1.read("/notices/")
    assert Event.objects.count() == events
    do(host, report.post, "restore")
    assert "Cruel words." in table.player2.read()


def test_nothing_can_be_added_changed_or_deleted(table, host):
    reports.send(table.player1.by, table.gm.write("Words."), "Why")
    for model in GAME_DATA:
        rows = list(model.objects.order_by("pk").values())
        pk = rows[0]["id"]
        for path in (page(model, "add"), page(model, "change", pk), page(model, "delete", pk)):
            assert host.send(path, {"post": "yes"}).status_code == 403
        host.send(page(model), {"action": "delete_selected", "_selected_action": pk, "post": "yes"})
        assert [row["id"] for row in rows] == [
            *model.objects.order_by("pk").values_list("id", flat=True)
        ]


def test_no_page_shows_a_secret_or_lets_one_be_guessed(table, host):
    threads.start_thread(table.gm.by, "MARKER", "scene", who=",g,")
    table.gm.write("MARKER", thread=3)
    table.gm.write("Fog [gm]MARKER[/gm] [roll secret=MARKER]1d6[/roll]")
    table.gm.write("[roll=Open]1d6[/roll]")
    shown = ""
    for model in GAME_DATA:
        shown += host.read(page(model))
        for pk in model.objects.values_list("pk", flat=True):
            shown += host.get(page(model, "change", pk)).text
    assert "Fog" in shown and "Open (1d6)" in shown
    hidden = [
        *("MARKER", host.user.password, Log.objects.get().private_key),
        *Seed.objects.values_list("secret", flat=True),
        *(roll["seed"] for roll in table.rolls()),
        *table.campaign.invites.values_list("token", flat=True),
    ]
    assert [secret for secret in hidden if secret in shown] == []
    assert host.get(page(Entry) + "?body__contains=MARKER").status_code == 400


def test_a_list_reads_a_bounded_number_of_rows_and_takes_any_search(table, host):
    host.read("/admin/")
    for model in GAME_DATA:
        with CaptureQueriesContext(connection) as queries:
            host.read(page(model))
        counts = [query["sql"] for query in queries if re.search("COUNT|DISTINCT", query["sql"])]
        assert len(queries) <= 5 and all("LIMIT" in sql for sql in counts)
        for term in ("barrow", "don't \"x", "\x00", "barrow " + "9" * 30):
            assert host.get(page(model), data={"q": term}, follow=True).status_code == 200


def test_an_entry_is_found_by_its_link(table, host):
    entry = table.gm.write("[roll=Open]1d6[/roll]").entries.get()
    for term in (f"http://testserver/c/barrow/rolls/{entry.n}/", f"Barrow {entry.n}"):
        assert list(host.get(page(Entry), data={"q": term}).context["cl"].result_list) == [entry]


@pytest.mark.parametrize("tag", ["[roll=SLUR & co]1d6[/roll]", "[dice secret=SLUR]1d6[/dice]"])
def test_a_sealed_label_is_gone_for_good_and_the_log_still_verifies(table, host, tag, tmp_path):
    post = table.player1.write(f"I try. {tag}")
    entry = post.entries.get()
    if entry.audience:
        rolls.reveal_roll(table.player1.by, entry)
    paths = ["t/1/", "rolls/", "rolls.json", "rolls.csv", f"rolls/{entry.n}/", "search/?q=try"]
    assert all("SLUR" in table.gm.read(path) for path in paths)
    do(host, entry, "seal")
    for person in (table.gm, table.player1):
        person.send(f"rolls/{entry.n}/reveal/")
    paths += [f"p/{post.key}/{each}/" for each in ("edit", "quote", "history")]
    assert [path for path in paths if "SLUR" in table.gm.read(path)] == []
    pausing.set_status(table.gm.by, "ended")
    assert "SLUR" not in table.player1.read("rolls.json") + host.read(page(Entry))
    assert "I try." in table.player2.read() and "host has sealed" in table.player2.read()
    (tmp_path / "log.json").write_text(table.gm.read("rolls.json"))
    assert cli.main(["verify", str(tmp_path / "log.json")]) == 0


def test_follow_ups_are_sealed_too_whether_made_before_or_after(table, host):
    made = []

    @ledger.action
    def roll(act, notation):
        cup = Cup(act, lambda secret: "")
        made.append(cup.roll(notation, label="SLUR", continues=made[-1] if made else None))
        cup.pour(posting.announce(act, table.thread(), "Dice."))

    roll(table.player1.by, "torg 9")
    roll(table.player1.by, "torg 9 poss")
    do(host, Entry.objects.get(n=made[0].entry), "seal")
    roll(table.player1.by, "torg 9 poss up")
    pausing.set_status(table.gm.by, "ended")
    entries = json.loads(table.gm.read("rolls.json"))["entries"]
    assert [entry["body"] for entry in entries if entry["kind"] == "roll"] == [None] * 3
