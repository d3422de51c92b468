"""Reporting and hiding pages and maps."""

import pytest
from django.urls import reverse

from pbp import access
from pbp.accounts.models import User
from pbp.actions.pages import removing, writing
from pbp.actions.seats.membership import change_role
from pbp.moderation.models import Report
from pbp.notebook.models import Page
from tests.web.map_pictures import pinned


def page_by(person, text, **details):
    return Page.objects.get(key=writing.write_page(person.by, "Rumours", text, **details).result)


def report(person, thing):
    assert person.form("report", f"{thing.url}report/").send(body="Unkind").status_code == 302
    return Report.objects.latest("id")


def as_host(table, filed, task):
    User.objects.filter(pk=table.outsider.user.pk).update(is_staff=True, is_superuser=True)
    address = reverse("admin:moderation_report_task", args=[filed.pk, task])
    return table.outsider.send(address, {"answer": "Not on this site"}, follow=True).text


def test_a_gm_hides_a_reported_page_and_only_a_gm_brings_it_back(table):
    page = page_by(table.player1, "Zoë snores. [gm]Unheard by the reporter[/gm]")
    filed = report(table.player2, page)
    assert (filed.quoted.strip(), filed.author) == ("Rumours: Zoë snores.", table.player1.seat)
    assert access.queues_everywhere(table.gm.user.pk).exists()

    table.gm.form(f"hide-{filed.key}", "gm/queue/").send(reason="Be kind")
    assert table.player2.get(page.url).status_code == 404
    assert table.player2.get(f"{page.url}history/").status_code == 404
    assert "Be kind" in table.player1.read("/notices/")
    table.player1.send(f"{page.url}keep/", {"do": "restore"})
    assert table.player2.get(page.url).status_code == 404

    assert "Restore the page" in table.gm.read("gm/queue/")
    table.gm.send(f"{page.url}keep/", {"do": "restore"})
    assert "Zoë snores" in table.player2.read(page.url)


@pytest.mark.one_database
def test_a_report_outlasts_its_page_and_is_kept_from_a_writer_who_becomes_a_gm(table):
    page = page_by(table.player1, "Zoë snores.")
    filed = report(table.player2, page)
    removing.delete_page(table.player1.by, page)
    removing.purge_page(table.player1.by, page)
    assert "Zoë snores" in table.gm.read("gm/queue/")
    change_role(table.gm.by, table.player1.seat, "cogm")
    assert "Zoë snores" not in table.player1.read("gm/queue/")
    assert not access.queues_everywhere(table.player1.user.pk).exists()
    table.gm.send(reverse("settle-report", args=[table.slug, filed.key]), {"do": "close"})
    assert not Report.objects.get().open


@pytest.mark.one_database
def test_a_gms_page_is_reported_to_the_host_and_no_gm_undoes_the_hosts_hiding(table):
    page = page_by(table.gm, "A slur.", audience="")
    events = table.campaign.events.count()
    filed = report(table.player2, page)
    assert (filed.for_host, table.campaign.events.count()) == (True, events)
    assert "A slur" not in table.cogm.read("gm/queue/")

    as_host(table, filed, "hide-page")
    table.gm.send(f"{page.url}keep/", {"do": "restore"})
    assert table.player2.get(page.url).status_code == 404
    as_host(table, filed, "restore-page")
    assert "A slur" in table.player2.read(page.url)


@pytest.mark.one_database
def test_what_a_player_wrote_in_a_gms_page_is_reported_to_the_gms(table):
    page = page_by(table.gm, "The inn.", audience="", players_edit=True)
    writing.edit_page(table.player1.by, page, "The inn, where Zoë snores.")
    filed = report(table.player2, page)
    assert (filed.for_host, filed.author) == (False, table.player1.seat)
    assert "Zoë snores" in table.gm.read("gm/queue/")


@pytest.mark.one_database
def test_the_host_takes_down_a_reported_map(table, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    map = pinned(table)
    filed = report(table.player2, map)
    assert (filed.for_host, filed.author) == (True, table.gm.seat)
    as_host(table, filed, "hide-map")
    assert table.player2.get(map.url).status_code == 404
    as_host(table, filed, "restore-map")
    assert table.player2.get(map.url).status_code == 200
