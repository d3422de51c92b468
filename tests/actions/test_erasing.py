import json
from itertools import pairwise

from django.apps import apps

from pbp import sweep
from pbp.accounts.models import User
from pbp.actions.characters import sheets as characters
from pbp.actions.posts import editing, removing
from pbp.actions.seats import membership as seats
from pbp.campaigns.models import Seat
from pbp.threads.models import Post
from pbp.writing.models import Draft
from tests.channels import servers
from tests.table import PASSWORD


def erase(person, password=PASSWORD):
    return person.send("/accounts/erase/", {"password": password})


def holding(word):
    """The models in which some row holds the word."""
    rows = {model.__name__: list(model._base_manager.values()) for model in apps.get_models()}
    return [name for name, values in rows.items() if word in str(values).lower()]


def test_a_download_holds_ones_own_writing_and_nobody_elses(table):
    servers.give_address(table.player1)
    table.player1.write("Zoë’s “map” [gm]is forged[/gm]")
    table.player2.write("MARKER")
    table.gm.write("[private=Brisa]MARKER[/private]")
    Draft.objects.create(seat=table.player1.seat, place="t/2/reply/", body="Half a thought")
    text = table.player1.read("/accounts/data.json")
    data = json.loads(text)
    assert [post["source"] for post in data["posts"]] == ["Zoë’s “map” [gm]is forged[/gm]"]
    assert data["drafts"][0]["body"] == "Half a thought"
    assert data["characters"][0]["name"] == "Brisa"
    assert data["addresses"][0]["email"] == "player1@example.org"
    assert "MARKER" not in text and table.player1.user.password not in text


def test_erasing_leaves_the_name_nowhere_and_the_story_and_the_log_sound(table):
    quill = table.seat("quillon", "cogm")
    servers.give_address(quill)
    quill.write("I was here. [roll=Luck]2d6[/roll]")
    removing.delete_post(quill.by, quill.write("My name is Quillon."))
    Draft.objects.create(seat=quill.seat, place="t/2/reply/", body="quillon’s draft")
    secret = table.player1.write("Hello, @Quillon. [private=QUILLON]Run.[/private]")
    text = "Hello there, @Quillon. [private=QUILLON]Run.[/private]"
    editing.edit_post(quill.by, secret, editing.read_edit(quill.viewer, secret, text), 0)
    seats.hand_over(table.gm.by, quill.seat)
    sweep.once()
    log = table.player2.read("rolls.json")
    assert {"Event", "Part", "Post", "Seat", "Draft", "User"} <= set(holding("quillon"))

    assert erase(quill).status_code == 302
    assert holding("quillon") == []
    page = table.player1.read()
    assert "I was here." in page and "Secret for Former member 6 and the GM" in page
    assert table.player2.read("rolls.json") == log
    assert "Run." not in table.player2.read()
    secret = Post.objects.get(pk=secret.pk)
    again = editing.read_edit(table.player1.viewer, secret, secret.source)
    assert {part.seats for part in again.parts} == {None, frozenset({6})}


def test_a_character_who_shared_the_accounts_name_keeps_it(table):
    wren = table.seat("Wren")
    characters.make_character(wren.by, "Wren", table.campaign.rulebook.pregens[0].sheet)
    table.gm.write("[private=Wren]Run.[/private]")
    erase(wren)
    assert "Secret for Wren and the GM" in table.gm.read()
    assert not Seat.objects.filter(name="Wren").exists()


def test_a_test_that_awaited_them_passes_to_the_gm(table):
    table.gm.move("call")
    erase(table.player1)
    table.gm.move("roll")
    assert len(table.rolls()) == 1


def test_a_gms_campaign_passes_to_a_co_gm_then_a_player_and_then_ends(table):
    assert "cogm becomes its GM" in table.gm.read("/accounts/erase/")
    line = [table.gm, table.cogm, table.player1, table.player2]
    for leaver, heir in pairwise(line):
        erase(leaver)
        assert heir.seat.role == "gm" and heir.get("gm/").status_code == 200
    assert "so it ends" in table.player2.read("/accounts/erase/")
    erase(table.player2)
    assert table.campaign.status == "ended" and table.reader.seat.role == "reader"
    assert "The campaign has ended" in table.reader.read()


def test_a_wrong_password_or_being_the_only_admin_erases_nothing(table):
    assert "not your password" in erase(table.gm, "wrong").text
    User.objects.filter(username="gm").update(is_superuser=True)
    assert "only admin" in erase(table.gm).text
    assert table.gm.seat.role == "gm"
