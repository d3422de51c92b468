"""A hidden field is for its character's player and the GMs, and leaves no trace for anyone else."""

import re

import pytest
from django.test import Client

from games import fields
from games.custom.sheet import Sheet
from games.custom.sheet_form import name_of
from pbp import sweep
from pbp.actions.characters import sheets, standing
from pbp.actions.notices.webhooks import connect_discord
from pbp.actions.play import moves, undoing
from pbp.actions.seats import membership
from pbp.queries import own_data
from pbp.threads.models import Post
from tests.channels import servers
from tests.games.custom.designs import design, field
from tests.web.hunting import addresses, read

pytestmark = [pytest.mark.one_database, pytest.mark.usefixtures("unchecked_queries")]

COLUMNS = [field("text", "Item"), field("text", "Zcurse", hidden=True), field("roll", "Use")]
DESIGN = design(
    field("number", "Zrot", hidden=True),
    field("derived", "Zdoom", formula="{Zrot} + {Bold} + 1000"),
    field("roll", "Zsuccumb", roll="2d6+{Zdoom}"),
    field("track", "Zfaith", formula="5", hidden=True, refills=True),
    field("formatted", "Zdiary", hidden=True),
    field("rows", "Relics", columns=COLUMNS),
    start="2d6",
)
ITEM, CURSE, USE = (column.key for column in DESIGN.named("Relics").columns)
SECRETS = {"Zrot": 7331, "Zfaith": 2, "Secret": "zsecret", "Zdiary": "zdiary"}
# A bare number could be part of a random key.
WORDS = r"Zrot|Zdoom|Zsuccumb|Zfaith|Zdiary|Zcurse|zsecret|zdiary|zcursed|\b[78]33[0-9]\b"


@pytest.fixture
def table(new_table):
    return new_table("custom", design=DESIGN)


def edit(person, **values):
    who = person.table.campaign.characters.get(number=1)
    game, sheet = who.campaign.rulebook, Sheet.model_validate(who.sheet)
    layout = game.sheet_fields(sheet, npc=False)
    answers = fields.filled(layout, {name_of(game.design.named(n)): v for n, v in values.items()})
    edited = game.read_sheet(sheet, fields.read(layout, answers))
    return sheets.edit_sheet(person.by, who, who.name, who.sheet, edited)


def begin(table):
    type(table.campaign).objects.update(begun=True, public=True)


def plant(table):
    begin(table)
    relics = [{ITEM: "Idol", CURSE: "zcursed", USE: "1d6+{Zrot}"}]
    edit(table.player1, **SECRETS, Relics=relics, Bold=2)
    moves.close_session(table.gm.by, 1, {})


def sheet_pages(client, table):
    paths = ["characters/1/", "characters/1/history/", "t/1/?page=last"]
    return "".join(read(client, table.url(path)) for path in paths)


def found(text):
    return set(re.findall(WORDS, text))


def test_no_page_shows_another_player_a_hidden_field_or_what_is_worked_out_from_one(table):
    plant(table)
    pages = addresses(table, Post.objects.all())
    shown = "".join(read(table.player2.client, each) for each in dict.fromkeys(pages))
    assert "Bold 0 → 2" in shown and "Idol" in shown
    # Their own sheet has the same fields, so only Brisa's pages can lack the names.
    assert {word for word in found(shown) if not word.startswith("Z")} == set()
    assert found(read(table.player2.client, table.url("characters/1/"))) == set()
    assert "<mark>" not in table.player2.read("search/?q=zsecret")


def test_its_player_and_the_gms_see_it_marked_and_a_view_as_sees_what_that_player_does(table):
    plant(table)
    for person in (table.player1, table.cogm):
        shown = sheet_pages(person.client, table)
        assert {"7331", "8333", "zsecret", "zdiary", "zcursed"} <= found(shown)
        assert "hidden from the other players" in shown and "Zfaith refills from 2 to 5" in shown
    for client in (table.reader.client, Client()):
        shown = sheet_pages(client, table)
        assert "Idol" in shown and found(shown) == set()
    for player, sees in ((table.player1, True), (table.player2, False)):
        client = table.seat(f"as{player.name}", "cogm").client
        client.post(table.url(f"gm/members/{player.seat.number}/view/"))
        assert bool(found(sheet_pages(client, table))) == sees


def test_a_change_to_hidden_fields_changes_no_byte_of_anyone_elses_pages(table, monkeypatch):
    def pages():
        assert sweep.once() == []
        paths = ["/", "/notices/", "", "t/1/?page=last", "characters/1/", "characters/1/history/"]
        text = "".join(read(table.player2.client, table.url(path)) for path in paths)
        return re.sub(r'name="(csrfmiddlewaretoken|once)" value="\w+"', "", text)

    monkeypatch.setattr("pbp.web.characters.views.HISTORY_PAGE", 1)
    begin(table)
    edit(table.player1, Bold=1)
    pages()  # reading moves the bookmark
    before, own = pages(), table.player1.viewer.revision
    edit(table.gm, **SECRETS, Relics=[{CURSE: "zcursed"}])
    undoing.undo(table.gm.by, edit(table.gm, Zdiary="More"))
    assert pages() == before
    assert table.player1.viewer.revision > own


def test_mail_and_discord_carry_no_hidden_field(table, settings):
    servers.give_address(table.player2)
    with servers.smtp(settings) as postbox, servers.webhook(settings) as hook:
        connect_discord(table.gm.by, hook.address)
        plant(table)
        table.gm.write("Over to you, @player2")
        for _ in range(3):
            assert sweep.once() == []
    for sent in (postbox.text("player2"), str(hook.messages)):
        assert "Over to you" in sent
        assert not re.search("Zrot |Zdoom |Zfaith |zsecret|zcursed", sent)


def test_hidden_fields_go_with_the_character_to_whoever_plays_it_now(table):
    edit(table.player1, **SECRETS)
    standing.hand_character(table.gm.by, table.player1.character, table.player2.seat)
    assert found(sheet_pages(table.player1.client, table)) == set()
    assert "zsecret" in table.player2.read("characters/1/")
    assert "zsecret" in "".join(own_data.as_json(table.player2.user))
    membership.change_role(table.gm.by, table.player2.seat, "reader")
    assert "zsecret" not in table.player2.read("characters/1/")
    assert "zsecret" not in "".join(own_data.as_json(table.player2.user))


def test_the_close_lists_what_will_refill_and_refills_only_that(table):
    edit(table.player1, Zfaith=1, Resolve=0, Harm=2)
    preview = table.gm.read("gm/close/")
    assert "Brisa: Resolve refills from 0 to 3." in preview
    assert "Brisa: Zfaith refills from 1 to 5. Only its player and the GMs are told." in preview
    moves.close_session(table.gm.by, 1, {})
    assert table.player1.character.sheet["tracks"] == {DESIGN.named("Harm").key: -2}  # marked
