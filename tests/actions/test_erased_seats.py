"""Whoever follows an erased member gets their characters, and nothing that was the person's."""

import json
from importlib import import_module
from unittest.mock import patch

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from pbp.actions.characters.standing import hand_character
from pbp.actions.posts import editing, reports, secrets
from pbp.actions.seats import invitations
from pbp.actions.threads.readers import set_readers
from pbp.campaigns.models import Seat
from pbp.transfer import archive, exporting, importing
from tests.actions.test_moderation import press, private_thread
from tests.hosting.files import Unpacked
from tests.table import PASSWORD

THEIRS = ("CONFIDENTIAL", "WHISPER", "TO-BRISA", "ASIDE", "SEALED")


@pytest.fixture
def erased(table):
    """player1 wrote, rolled, reported and was told secrets, and then erased their account."""
    table.old = table.player1.write("Old words. [gm]WHISPER[/gm]")
    table.player1.write("[roll secret=SEALED]1d6[/roll]")
    table.told = table.gm.write("Fog. [private=Brisa]TO-BRISA[/private]")
    reports.send(table.player1.by, table.told, "CONFIDENTIAL")
    table.aside = private_thread(table, table.player1)
    table.gm.write("ASIDE [roll=ASIDE]1d6[/roll]", thread=table.aside.number)
    table.number = table.player1.seat.number
    table.player1.send("/accounts/erase/", {"password": PASSWORD})
    return table


def succeed(table, person):
    press(table.gm, f"gm/members/{table.number}/", "invite")
    assert person.send(invitations.live().get(seat__number=table.number).url).status_code == 302


def hand_on_as_released(table):
    """With no mark on the seat, its link gave the seat itself, and no character."""
    Seat.objects.update(erased=False)
    with patch.object(invitations, "left_by", return_value=[]):
        succeed(table, table.outsider)
    assert table.outsider.seat.number == table.number
    hand_character(table.gm.by, table.campaign.characters.get(number=1), table.outsider.seat)
    table.outsider.write("New words. [gm]MINE[/gm]")


def upgrade():
    name = "0003_erased_seats"
    apps = MigrationLoader(connection).project_state(("moderation", name)).apps
    import_module(f"pbp.moderation.migrations.{name}").mend(apps, connection.schema_editor())


def move(table, tmp_path, *, released=False):
    """Export the campaign and import it, and give the GM and any newcomer their seats again."""
    path, people = tmp_path / "export.zip", (table.gm, table.outsider)
    with archive.creating(path, archive.EXPORT) as out:
        exporting.write(table.campaign, out)
    if released:
        file = Unpacked(path)
        for row in file.tables["campaigns.seat"]:
            del row["erased"]
        file.pack(path)
    table.campaign.delete()
    with archive.opening(path, archive.EXPORT) as source:
        table._campaign = importing.read(source)
    for person in people:
        table.campaign.seats.filter(name=person.name).update(user=person.user)


def inherited(table, person):
    data = person.read("/accounts/data.json")
    seen = data + person.read() + person.read("rolls.json")
    seen += person.get(f"t/{table.aside.number}/").content.decode()
    found = [word for word in THEIRS if word in seen]
    if any("Old words" in post["source"] for post in json.loads(data)["posts"]):
        found.append("download")
    if person.get(f"p/{table.old.key}/edit/").status_code != 404:
        found.append("edit")
    if table.posts()[0].seat.name != f"Former member {table.number}":
        found.append("authorship")
    return found


def test_a_successor_gets_the_character_and_nothing_that_was_the_persons(erased):
    assert "and plays Brisa" in erased.gm.read(f"gm/members/{erased.number}/")
    succeed(erased, erased.outsider)
    assert erased.outsider.character.name == "Brisa"
    assert inherited(erased, erased.outsider) == []
    secrets.grant_secrets(erased.gm.by, erased.outsider.character, erased.outsider.seat.number)
    assert inherited(erased, erased.outsider) == ["TO-BRISA"]


def test_a_character_that_has_a_new_player_stays_with_them(erased):
    hand_character(erased.gm.by, erased.campaign.characters.get(number=1), erased.player2.seat)
    succeed(erased, erased.outsider)
    assert not erased.outsider.seat.characters.exists()


@pytest.mark.parametrize("way", ["upgrade", "export", "released export"])
def test_a_seat_that_was_erased_earlier_or_elsewhere_is_not_given_either(erased, way, tmp_path):
    if way == "upgrade":
        Seat.objects.update(erased=False)
        upgrade()
    else:
        move(erased, tmp_path, released=way != "export")
    succeed(erased, erased.outsider)
    assert inherited(erased, erased.outsider) == []


@pytest.mark.parametrize("way", ["upgrade", "released export", "upgrade and export"])
def test_a_seat_that_the_release_handed_on_is_split(erased, way, tmp_path):
    hand_on_as_released(erased)
    assert inherited(erased, erased.outsider) == [*THEIRS, "download", "edit", "authorship"]
    if "upgrade" in way:
        upgrade()
    if "export" in way:
        move(erased, tmp_path, released="released" in way)
    told = erased.posts()[2]
    text = "Mist. [private=Brisa]TO-BRISA, again[/private]"
    editing.edit_post(erased.gm.by, told, editing.read_edit(erased.gm.viewer, told, text), 0)
    assert inherited(erased, erased.outsider) == []
    assert "MINE" in erased.outsider.read() and "MINE" in erased.outsider.read(
        "/accounts/data.json"
    )
    assert erased.campaign.seats.filter(erased=True).count() == 1
    erased.outsider.write("[roll]1d6[/roll]")


def test_the_split_leaves_what_the_gm_has_granted_since(erased):
    erased.gm.write("[private=Zoë O’Hara]GRANTED[/private]")
    hand_on_as_released(erased)
    seat, zoe = erased.outsider.seat, erased.campaign.characters.get(number=2)
    hand_character(erased.gm.by, zoe, seat)
    secrets.grant_secrets(erased.gm.by, zoe, seat.number)
    set_readers(erased.gm.by, erased.aside, f",{seat.number},{erased.player2.seat.number},g,")
    upgrade()
    assert "GRANTED" in erased.outsider.read()
    assert inherited(erased, erased.outsider) == ["ASIDE"]
