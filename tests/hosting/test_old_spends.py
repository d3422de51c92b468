"""Spent fate and persona, counted from the history of sheets that kept no tally."""

from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection

from pbp.actions.characters import sheets as characters
from pbp.actions.play import moves as play
from pbp.actions.play.undoing import undo
from pbp.campaigns.models import Campaign, Change
from pbp.rolls.models import Entry
from pbp.transfer import archive, exporting, importing

BRISA, ZOE = 1, 2


def edit(table, **changes):
    who = table.player1.character
    sheet = table.gm.state().sheet(BRISA).but(**changes)
    characters.edit_sheet(table.gm.by, who, who.name, who.sheet, sheet)


def spent(campaign):
    sheets = campaign.characters.order_by("number").values_list("sheet", flat=True)
    return [(sheet["spent_fate"], sheet["spent_persona"]) for sheet in sheets]


def untallied(sheet):
    return {name: value for name, value in sheet.items() if not name.startswith("spent_")}


def upgrade():
    migration = import_module("pbp.play.migrations.0002_tallies")
    migration.fill(apps, connection.schema_editor())


@pytest.fixture
def old(new_table):
    """Brisa spends 1 fate and 2 persona, has 3 voided and 1 undone, and locks 1 against Zoë."""
    table = new_table("torchbearer")
    gm, brisa = table.gm, table.player1
    edit(table, fate=5, persona=9)
    gm.move("call", who=BRISA, skill="Scout", ob=20)
    brisa.move("roll", persona=2, until=lambda: not brisa.find("deeper").offer.blocked)
    brisa.move("deeper")
    if any(move.offer.key == "stand" for move in brisa.moves()):  # the dice may leave no choice
        brisa.move("stand")
    gm.move("twist")
    brisa.move("test", persona=3)
    play.void(gm.by, Entry.objects.filter(kind="roll").latest("n"), "A slip.")
    brisa.move("withdraw")
    gm.move("call", who=BRISA, skill="Scout", against=ZOE)
    undo(gm.by, brisa.move("lock", persona=1))
    table.locked = brisa.move("lock", persona=1)
    edit(table, fate=0)
    assert spent(table.campaign) == [(1, 3), (0, 0)]

    for who in table.campaign.characters.all():
        who.sheet = untallied(who.sheet)
        who.save()
    for change in Change.objects.filter(field="sheet"):
        change.before, change.after = untallied(change.before), untallied(change.after)
        change.save()
    return table


def test_an_upgrade_counts_once_and_older_moves_can_still_be_undone_and_voided(old):
    upgrade()
    assert spent(old.campaign) == [(1, 3), (0, 0)]
    undo(old.gm.by, old.locked)
    assert spent(old.campaign)[0] == (1, 2)
    play.void(old.gm.by, Entry.objects.filter(kind="roll").earliest("n"), "Another slip.")
    assert spent(old.campaign)[0] == (0, 0)
    edit(old, spent_fate=7)
    upgrade()
    assert spent(old.campaign)[0] == (7, 0)


def test_an_import_counts_them_unless_the_export_has_its_own_tally(old, tmp_path):
    def moved(campaign):
        path = tmp_path / f"{campaign.pk}.zip"
        with archive.creating(path, archive.EXPORT) as out:
            exporting.write(campaign, out)
        # As if it were on another site.
        Campaign.objects.filter(pk=campaign.pk).update(log_id=str(campaign.pk))
        with archive.opening(path, archive.EXPORT) as source:
            return importing.read(source)

    arrived = moved(old.campaign)
    assert spent(arrived) == [(1, 3), (0, 0)]
    brisa = arrived.characters.get(number=BRISA)
    brisa.sheet["spent_fate"] = 7
    brisa.save()
    assert spent(moved(arrived)) == [(7, 3), (0, 0)]
