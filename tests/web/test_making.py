"""Making a character in steps."""

import json

from pbp.actions.accounts.erasing import erase
from pbp.actions.campaigns import configuring as campaigns
from pbp.actions.characters import drafts
from pbp.actions.seats import membership
from pbp.campaigns.models import Event
from pbp.queries import own_data
from pbp.writing.models import SheetDraft
from tests.table import Form

DRAFT = "characters/new/steps/mine/"


def step(person, path=DRAFT):
    return person.form("step", path)


def press(form, button, **answers):
    return form.send({f"f-{name}": each for name, each in answers.items()}, go=button)


def keep(form, **answers):
    """As the page does by itself during the typing."""
    sent = form.send({f"f-{name}": each for name, each in answers.items()}, keep="1", htmx=True)
    assert sent.status_code == 204


def test_a_draft_is_private_until_it_is_finished_once_and_awaits_approval(new_table):
    table = new_table("torg")
    campaigns.configure(table.gm.by, {"approves_characters": True})
    player, events = table.player1, Event.objects.count()
    first = step(player, player.get("characters/new/steps/").url)
    second = step(player, press(first, "next", name="Odovacar").url)
    # Back keeps even what cannot stand, and Finish leads to it.
    first = step(player, press(second, "back", mind="lots").url)
    assert first["f-name"] == "Odovacar"
    faulty = press(first, "finish").url
    assert "Mind must be a whole number" in player.read(faulty)
    assert step(player, faulty)["f-mind"] == "lots"
    press(step(player, faulty), "next", mind="11")

    address = faulty.partition("?")[0]
    assert address in player.read("characters/") and "step 3 of 4" in player.read(address)
    assert address in player.read("drafts/")
    for other in (table.gm, table.player2):
        assert "Odovacar" not in other.read("characters/") + other.read(address)
    assert Event.objects.count() == events

    last, stale = step(player, address), step(player, address)
    made = [press(last, "finish", skill_0="Dodge", skill_0_adds="2").url for _ in range(2)]
    assert made == [table.url("characters/3/")] * 2 == [player.get(address).url] * 2
    keep(stale, skill_0="late")
    too_late = press(stale, "finish", skill_0="juggling")
    assert "already finished" in too_late.text and stale.again(too_late)["f-skill_0"] == "juggling"
    odo = table.campaign.characters.get(number__gte=3)
    assert (odo.name, odo.status, odo.sheet["attributes"]["Mind"]) == ("Odovacar", "pending", 11)
    assert odo.sheet["skills"] == [{"name": "dodge", "attribute": "Dexterity", "adds": 2}]
    assert not SheetDraft.objects.exists()


def test_a_name_that_is_missing_or_taken_is_refused_on_its_own_step(table):
    for name, cause in (("", "Name is needed"), (" brisa", "already a character")):
        assert cause in table.player1.read(press(step(table.player1), "finish", name=name).url)
    assert table.campaign.characters.count() == 2


def test_two_devices_lose_none_of_each_others_answers(table):
    phone, laptop, tablet = (step(table.player1) for _ in range(3))
    keep(phone, name="Od")
    keep(phone, name="Odovacar\0")
    told = laptop.send({"f-name": "Idabelle"}, keep="1", htmx=True).text
    assert "Not saved" in told and "changed in another tab" in told
    assert step(table.player1)["f-name"] == "Odovacar"
    press(tablet, "next", nerve="7")
    clash = press(laptop, "finish", name="Idabelle")
    assert clash.status_code == 422 and "Meanwhile it became: Odovacar" in clash.text
    press(laptop.again(clash), "finish")
    assert table.campaign.characters.get(name="Idabelle").sheet["nerve"] == 7


def test_a_late_save_does_not_undo_its_own_pages_button(table):
    form = step(table.player1)
    press(form, "next", name="Odovacar")
    keep(form, name="Od")
    assert step(table.player1)["f-name"] == "Odovacar"


def test_the_answers_to_a_step_that_has_gone_are_handed_back(new_table):
    player = new_table("torchbearer").player1
    skills = step(player, DRAFT + "?step=skills")
    press(skills, "next", skill_0="Arcanist", skill_0_value="3")
    spells = step(player, DRAFT + "?step=spells")
    press(skills, "next", skill_0="Cook", skill_0_value="3")
    keep(spells, spell_0="Wisp")
    assert "Wisp" in press(spells, "next", spell_0="Wisp").text
    assert step(player, DRAFT + "?step=skills")["f-skill_0"] == "Cook"


def test_only_a_gm_makes_an_npc_and_a_gm_viewing_as_a_player_sees_no_draft(table):
    for person, name in ((table.gm, "Ogre"), (table.player1, "Odovacar")):
        press(step(person, DRAFT + "?npc"), "finish", name=name)
    made = table.campaign.characters.filter(number__gte=3).order_by("number")
    assert [(who.name, who.npc) for who in made] == [("Ogre", True), ("Odovacar", False)]
    keep(step(table.player1, "characters/new/steps/next/"), name="Idabelle")
    table.gm.send(f"gm/members/{table.player1.seat.number}/view/")
    assert "Idabelle" not in table.gm.read("characters/")
    assert table.gm.get("characters/new/steps/next/").status_code == 404


def test_drafts_are_limited_and_only_their_maker_discards_one(table, monkeypatch):
    monkeypatch.setattr(drafts, "MAX_DRAFTS", 1)
    player = table.player1
    keep(step(player), name="Odovacar")
    another = step(player, "characters/new/steps/another/")
    refused = press(another, "finish", name="Idabelle")
    assert "Finish or discard one" in refused.text
    table.player2.send(DRAFT + "discard/")
    assert "Odovacar" in player.read("characters/")
    player.send(DRAFT + "discard/")
    assert "Odovacar" not in player.read("characters/")
    assert press(Form(player, refused.text, "step", ""), "finish").url == table.url("characters/3/")


def test_a_draft_outlasts_leaving_is_in_ones_own_data_and_goes_with_the_account(table):
    player = table.player1
    keep(step(player), name="Odovacar")
    membership.leave(player.by)
    [kept] = json.loads("".join(own_data.as_json(player.user)))["unfinished_characters"]
    assert kept["answers"] == {"details": {"name": ["Odovacar"]}}
    erase(player.user)
    assert not SheetDraft.objects.exists()
