"""Each page on the way to a first roll shows the next step."""

import re

import pytest

from pbp.campaigns.models import Campaign


def main_buttons(html):
    found = re.findall(r'<(a|button)\b[^>]*class="[^"]*primary[^>]*>(.*?)</\1>', html, re.S)
    return [re.sub("<.*?>", "", words) for _, words in found]


def test_a_new_gm_is_led_from_no_games_to_the_first_post(table):
    gm = table.outsider
    assert main_buttons(gm.read("/")) == ["Start a campaign"]
    home = gm.send("/new/", {"name": "Mint", "game": "torchbearer", "pace": "24"}).url
    members = home + "gm/members/"
    assert main_buttons(gm.read(home)) == ["Invite players"]
    assert main_buttons(gm.read(members)) == ["Make a link"]
    gm.send(members, {"role": "player", "days": "7"})
    assert main_buttons(gm.read(members)) == ["Copy"]
    assert main_buttons(gm.read(home)) == ["Begin the story"]
    gm.form(path=home + "t/1/").send(body="Rain.")
    assert not Campaign.objects.get(slug="mint").begun
    assert main_buttons(gm.read(home)) == []


@pytest.mark.parametrize(
    ("host", "warned"), [("127.0.0.1:8000", True), ("[::1]", True), ("games.example.org", False)]
)
def test_a_link_that_no_other_device_can_open_says_so(table, settings, host, warned):
    settings.ALLOWED_HOSTS = ["*"]
    table.gm.send("gm/members/", {"role": "player", "days": "7"})
    page = table.gm.get("gm/members/", headers={"host": host}).text
    assert f"//{host}/invite/" in page
    assert ("opens only on this computer" in page) == warned


def test_a_ready_made_character_is_offered_until_somebody_plays_them(new_table):
    table = new_table("torchbearer")
    before = main_buttons(table.player2.read("characters/new/"))
    table.player1.send("characters/new/sheet/?from=1", {"take": 1})
    page = table.player2.read("characters/new/")
    assert main_buttons(page) == [before[0], *before[2:]]
    assert page.count("Already at the table") == 1
    assert re.findall(r'name="take" value="(\d)"', page)[:2] == ["0", "2"]


def test_a_sheet_leads_its_player_to_the_story_until_the_character_has_spoken(table):
    def led(person):
        return "Go to the story" in person.read("characters/1/")

    assert [led(each) for each in (table.player1, table.player2, table.gm)] == [True, False, False]
    table.player1.form().send(body="Hello.", speaker=1)
    assert not led(table.player1)


def test_saving_standing_orders_says_so(table):
    sheet = table.player1.send("characters/1/orders/").url
    assert "standing orders are saved" in table.player1.read(sheet)
