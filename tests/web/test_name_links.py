"""`[[Name]]` links, "mentioned in" and the notebook's search tell each reader only their own."""

import re
from html import unescape
from urllib.parse import urlencode

import pytest

from pbp import audience
from pbp.actions.campaigns import configuring as campaigns
from pbp.actions.characters import sheets
from pbp.actions.pages.writing import edit_page, write_page
from pbp.actions.posts import editing, removing
from pbp.campaigns.models import Campaign
from pbp.notebook.models import Page
from pbp.queries import faces
from pbp.queries.mentioned import NEWEST
from pbp.transfer import archive, exporting, importing


def page(table, name, text="Words.", who=audience.EVERYONE, **details):
    return Page.objects.get(key=write_page(table.gm.by, name, text, audience=who, **details).result)


def attached(table, kind, character, text):
    write_page(table.gm.by, "", text, kind=kind, character=character)


def npc(table, name):
    sheets.make_npc(table.gm.by, name, table.campaign.rulebook.quick_npc(5))
    return table.campaign.characters.get(name=name)


def follow(person, name):
    return person.get(f"notebook/named/?{urlencode({'name': name})}")


def leads(person, name):
    return follow(person, name).headers.get("Location")


def main(html):
    return html[html.index("<main") : html.index("</main>")]


def titles(html):
    return [unescape(each) for each in re.findall(r'<a class="title"[^>]*>([^<]*)', main(html))]


def mentions(person, address):
    section = person.read(address).partition('aria-label="Mentioned in"')[2].partition("</section")
    return [re.sub("<.*?>", "", each) for each in re.findall('"under"[^>]*>(.*)</p>', section[0])]


def found(person, words, route="notebook/search/"):
    return titles(person.read(f"{route}?{urlencode({'q': words})}"))


def test_a_link_in_a_post_or_pinned_notes_leads_to_its_page_however_the_name_is_typed(table):
    inn = page(table, "Zoë’s Inn")
    table.player1.write("To [[ZOE\u0308'S \xa0inn]], with [[zoë o'hara|her]].")
    table.gm.send("gm/threads/1/notes/", {"body": "At [[Zoë’s Inn]]", "nonce": "pinning"})
    hrefs = re.findall('class="name-link" href="([^"]*)"', table.player2.read())
    led = [table.player2.get(unescape(href)).headers["Location"] for href in hrefs]
    assert sorted(led) == sorted([inn.url, inn.url, table.url("characters/2/")])


def test_a_hidden_page_and_an_unmet_npc_answer_as_missing_ones_do(table):
    def answers():
        paths = ["notebook/named/?name=Lair", "notebook/names/", "notebook/search/?q=lair"]
        return [table.player1.read(path) for path in paths]

    before = answers()
    page(table, "Lair", "The lair.", audience.GMS)
    attached(table, "face", npc(table, "Lair"), "Of the lair.")
    after = answers()
    assert [main(after[0]), after[1], main(after[2])] == [
        main(before[0]),
        before[1],
        main(before[2]),
    ]
    assert titles(follow(table.gm, "lair").text) == ["Lair", "Lair"]
    notes = {each["note"] for each in table.gm.get("notebook/names/").json()}
    assert notes == {
        "Character",
        "Page · by gm · Hidden from the table",
        "NPC · Not known to the table",
    }


@pytest.mark.one_database
def test_a_missing_page_can_be_started_by_those_who_write(table):
    start = re.search('href="([^"]*)">Start this page', follow(table.player1, "Rats & Co").text)
    assert 'value="Rats &amp; Co"' in table.player1.read(unescape(start[1]))
    assert "Start this page" not in follow(table.reader, "Rats & Co").text


def test_a_players_page_cannot_take_a_link_from_a_gms_page_that_the_reader_can_see(table):
    letter = page(table, "Warden letter", who=audience.GMS)
    own = Page.objects.get(key=write_page(table.player1.by, "warden letter", "Mine.").result)
    assert leads(table.player2, "Warden letter") == own.url
    assert "Also with this name" not in table.player2.read(own.url)
    assert "Show it to" in table.gm.form().send(body="[[Warden letter]]", htmx=True).text
    edit_page(table.gm.by, letter, "Words.", audience=audience.EVERYONE)
    assert leads(table.player2, "Warden letter") == letter.url
    assert f'{own.url}" data-here>player1’s page' in table.player2.read(letter.url)
    page(table, "Warden letter")
    choice = follow(table.player2, "Warden letter").text
    assert re.findall(r"Page · by (\w+)", choice) == ["gm", "gm", "player1"]


def test_an_old_name_leads_on_only_for_those_who_saw_it_until_it_is_taken(table):
    bob = page(table, "Bob the traitor", who=audience.GMS)
    edit_page(table.gm.by, bob, "Words.", name="Bob", audience=audience.EVERYONE)
    table.player1.write("Ask [[Bob]].")
    table.player1.write("Is he [[Bob the traitor]]?")
    edit_page(table.gm.by, bob, "Words.", name="Robert")
    assert leads(table.player1, "Bob") == leads(table.gm, "Bob the traitor") == bob.url
    assert leads(table.player1, "Bob the traitor") is None
    assert mentions(table.player1, bob.url) == ["Ask Bob."]
    other = page(table, "Bob", who=audience.GMS)
    assert (leads(table.player1, "Bob"), leads(table.gm, "Bob")) == (bob.url, other.url)
    assert mentions(table.gm, bob.url) == ["Is he Bob the traitor?"]


def test_a_renamed_character_keeps_its_links_and_an_npc_keeps_its_new_name_secret(table):
    stranger = npc(table, "Stranger")
    table.gm.write("Hello, [[Brisa]].", character=stranger.number)
    for number, name in ((1, "Brisa the Bold"), (stranger.number, "The Duke")):
        form = table.gm.form("sheet", f"characters/{number}/edit/")
        assert form.send({"f-name": name}).status_code == 302
    face = faces.address(table.slug, stranger)
    assert leads(table.player2, "Brisa") == table.url("characters/1/")
    assert mentions(table.player2, "characters/1/") == ["Hello, Brisa."]
    assert (leads(table.player2, "Stranger"), leads(table.player2, "The Duke")) == (face, None)
    table.gm.write("It was I.", character=stranger.number)
    assert leads(table.player2, "Stranger") == leads(table.player2, "The Duke") == face


def test_mentioned_in_follows_the_text_that_this_reader_now_sees(table):
    mill, gm, player = page(table, "Mill", "This is [[Mill]]."), table.gm, table.player1
    edited, deleted = player.write("Edited [[Mill]]"), player.write("Deleted [[Mill]]")
    gm.write("Open. [private=Brisa]Secret [[mill]][/private]")
    player.write("A mill, with no link.")
    page(table, "Prep", "Prep [[Mill]]", audience.GMS)
    river = page(table, "River", "Past [[Mill|it]]")
    assert mentions(table.player2, mill.url) == ["Past it", "Deleted Mill", "Edited Mill"]
    editing.edit_post(player.by, edited, editing.read_edit(player.viewer, edited, "Gone"), 0)
    removing.delete_post(player.by, deleted)
    edit_page(gm.by, river, "Past [gm][[Mill]][/gm]")
    assert "Mentioned in" not in table.player2.read(mill.url)
    assert [len(mentions(each, mill.url)) for each in (player, gm)] == [1, 3]


@pytest.mark.one_database
def test_many_mentions_are_cut_with_a_link_to_the_rest_which_a_hidden_page_has_not(table):
    mill = page(table, "Mill", who=audience.of([table.player1.seat.number]))
    for n in range(NEWEST + 1):
        table.gm.write(f"[[Mill]] {n}")
    assert mentions(table.player1, mill.url) == [f"Mill {n}" for n in range(NEWEST, 0, -1)]
    more = re.search(r'href="([^"]*)"[^>]*>All 6 mentions', table.player1.read(mill.url))[1]
    assert len(titles(table.player1.read(more))) == NEWEST + 1
    assert table.player2.get(more).status_code == 404


@pytest.mark.one_database
def test_the_preview_tells_of_links_that_lead_nowhere_or_that_the_table_cannot_open(table):
    page(table, "Lair", who=audience.GMS)
    asked = {"body": "[[Lair]], [[Brisa]], [[Mil]]", "show_preview": "1"}
    told = [
        re.sub("<.*?>", "", each.form().send(asked, htmx=True).text)
        for each in (table.player1, table.gm)
    ]
    assert "is called “Lair” or “Mil”." in told[0] and "Not everyone" not in told[0]
    assert "is called “Mil”." in told[1] and "can open “Lair”." in told[1]


def test_search_finds_pages_of_every_kind_by_name_and_text_with_names_first(table):
    ulf, brisa = npc(table, "Ulf"), table.campaign.characters.get(name="Brisa")
    page(table, "Abbey", "Two Café goblins.")
    page(table, "Goblin warren", "By the cafe.")
    attached(table, "face", ulf, "A goblin in a cafe.")
    attached(table, "notes", brisa, "Owes a goblin at the cafe.")
    assert found(table.player2, "CAFE goblin", "search/") == ["Goblin warren", "Abbey"]
    table.gm.write("Hello.", character=ulf.number)
    every = ["Goblin warren", "Abbey", "Notes on Brisa", "Ulf"]
    assert found(table.player1, "café goblin") == every


def test_a_page_is_searched_as_if_its_hidden_secrets_had_never_been_typed(table):
    door = page(table, "Door", "An old [gm]poisoned[/gm] oak door. It ||creaks||.")
    asked = ('"old oak"', "poisoned", '"old poisoned oak"')
    assert [found(table.player1, words) for words in asked] == [["Door"], [], []]
    assert [found(table.gm, words) for words in asked] == [[], ["Door"], ["Door"]]
    shown = table.player1.read("notebook/search/?q=oak")
    assert "poisoned" not in shown and "creaks" not in shown
    edit_page(table.gm.by, door, "An arch.")
    assert found(table.gm, "oak") == []


@pytest.mark.one_database
def test_the_story_reads_a_link_as_its_words(table):
    table.player1.write("To [[Old Mill|the mill]].")
    assert "<p>To the mill.</p>" in table.player1.read("story/?format=html&threads=1")


def test_links_mentions_and_search_work_after_an_import_under_another_slug(table, tmp_path):
    mill = page(table, "Mill", "Its wheel.")
    page(table, "River", "Past [[Mill]]")
    table.player1.write("To [[mill]]")
    with archive.creating(tmp_path / "game.zip", archive.EXPORT) as out:
        exporting.write(table.campaign, out)
    table.campaign.delete()
    campaigns.start(table.outsider.user, name="Barrow", game="dare")
    with archive.opening(tmp_path / "game.zip", archive.EXPORT) as source:
        moved = importing.read(source)
    Campaign.objects.filter(pk=moved.pk).update(public=True)
    reader, address = table.outsider, f"{moved.url}notebook/p/{mill.key}/"
    assert moved.slug != table.slug
    for path in ("t/1/", f"notebook/p/{Page.objects.get(name='River').key}/"):
        href = re.search('class="name-link" href="([^"]*)"', reader.read(moved.url + path))[1]
        assert reader.get(href).headers["Location"] == address
    assert mentions(reader, address) == ["To mill", "Past Mill"]
    assert found(reader, "wheel", f"{moved.url}search/") == ["Mill"]


@pytest.mark.one_database
def test_beside_a_scene_a_link_to_a_character_brings_no_second_live_part(table):
    table.gm.write("Hello, [[Brisa]].")
    headers = {"HX-Request": "true", "Pbp-Scene": "1"}
    shown = table.player2.get(leads(table.player2, "Brisa"), headers=headers).text
    assert "Played by player1" in shown and "Mentioned in" in shown and 'id="live"' not in shown
