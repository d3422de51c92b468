"""The notebook's pages: who reads and edits them, their history, and two editors at once."""

import json
import re

import pytest

from games.refusal import Refusal
from pbp import audience
from pbp.access import Viewer
from pbp.access.faces import faces as known_faces
from pbp.actions.accounts import erasing
from pbp.actions.characters import sheets, standing
from pbp.actions.pages import writing
from pbp.actions.posts import images
from pbp.limits import quota
from pbp.notebook.models import Page, PageVersion
from pbp.queries import faces
from pbp.transfer import archive, exporting, importing
from tests.hosting.files import Unpacked
from tests.web.pictures import png

TOKENS = re.compile(r'name="(csrfmiddlewaretoken|once)" value="\w+"')
CRYPT = "The door is oak.\n\n[gm]The lock is trapped.[/gm]\n\nThe hall is dark."


def start(who, text, name="The crypt", **details):
    return f"notebook/p/{writing.write_page(who.by, name, text, **details).result}/"


def shared(table, text=CRYPT):
    return start(table.gm, text, audience=audience.EVERYONE, players_edit=True)


def editor(who, page):
    return who.form("editor", f"{page}edit/")


def change(who, page, old, new, /, **more):
    form = editor(who, page)
    assert old in form["body"]
    assert form.send(body=form["body"].replace(old, new), **more).status_code == 302


def everything(who, page):
    paths = ("notebook/", page, f"{page}edit/", f"{page}history/")
    return [TOKENS.sub("", who.read(path)) for path in paths]


def test_a_gms_new_page_is_the_gms_alone_and_a_players_is_the_tables(table):
    prep = table.gm.form("editor", "notebook/new/?folder=Villains").send(name="Lich", body="Bones")
    loot = table.player1.form("editor", "notebook/new/?name=Loot").send(body="Six candles")
    assert "Bones" in table.cogm.read(prep.url)
    for path in ("", "edit/", "history/"):
        assert table.player1.get(prep.url + path).status_code == 404
    listed = table.player2.read("notebook/")
    assert "Loot" in listed
    assert "Lich" not in listed
    assert "Villains" not in listed
    change(table.player2, loot.url, "Six", "Five")
    assert "Five candles" in table.reader.read(loot.url)
    assert table.reader.get(loot.url + "edit/").status_code == 404


def test_a_player_edits_round_a_secret_without_meeting_it(table):
    page = shared(table)
    assert editor(table.player1, page)["body"] == "The door is oak.\n\nThe hall is dark."
    change(table.player1, page, "oak.", "iron.")
    assert editor(table.gm, page)["body"] == CRYPT.replace("oak", "iron")
    assert not any("trapped" in each for each in everything(table.player1, page))


def test_a_secret_only_edit_changes_no_byte_for_others_and_never_meets_their_edit(table):
    page = shared(table)
    before, begun = everything(table.player2, page), editor(table.player2, page)
    change(table.gm, page, "trapped.[/gm]", "cursed.[/gm]\n\n[gm]A ghoul waits.[/gm]")
    change(table.player1, page, "dark.", "dark. [gm]I pocket the key.[/gm]")
    assert everything(table.player2, page) == before
    assert begun.send(body="The door is ash.\n\nThe hall is dim.").status_code == 302
    assert editor(table.gm, page)["body"] == (
        "The door is ash.\n\n[gm]The lock is cursed.[/gm]\n\n[gm]A ghoul waits.[/gm]\n\n"
        "The hall is dim. [gm]I pocket the key.[/gm]"
    )


@pytest.mark.one_database
def test_no_edit_exposes_or_destroys_a_secret_that_its_editor_cannot_see(table):
    page = shared(table, "One [private=Zoë]the lock is trapped[/private] two.")
    for text in (
        "`One two.`",
        "```\nOne two.\n```",
        "[gm]One two.[/gm]",
        "[quote]" * 20 + "One two." + "[/quote]" * 20,
        "One ``` two.",
        "",
    ):
        assert editor(table.player1, page).send(body=text).status_code == 302
        assert editor(table.player1, page)["body"] == text
        assert "trapped" not in table.player1.read(page)
        assert "trapped" in table.player2.read(page)


@pytest.mark.one_database
def test_a_secret_stays_its_writers_and_a_new_one_in_its_place_does_not(table):
    page = start(table.player1, "Loot. [gm]I keep the red gem for myself.[/gm]")
    assert "player1 wrote the secret" in table.gm.read(f"{page}edit/")
    change(table.gm, page, "red gem", "glass gem")
    assert "glass gem" in table.player1.read(page)
    assert "glass gem" not in table.player2.read(page)
    change(table.gm, page, "I keep the glass gem for myself.", "She is cursed.")
    assert not any("is cursed" in each for each in everything(table.player1, page))


@pytest.mark.one_database
def test_reordered_secrets_keep_their_own_lines_and_readers(table):
    cup, ring = "- Gold cup [private=Brisa]fake[/private]", "- Silver ring [gm]cursed[/gm]"
    page = shared(table, f"{cup}\n- Copper pot\n{ring}")
    editor(table.player2, page).send(body="- Silver ring\n- Gold cup\n- Copper pot")
    assert editor(table.gm, page)["body"] == f"{ring}\n{cup}\n- Copper pot"
    assert editor(table.player1, page)["body"] == f"- Silver ring\n{cup}\n- Copper pot"


@pytest.mark.one_database
def test_a_stray_closing_tag_is_no_sign_of_a_hidden_secret(table):
    shown = set()
    for text in ("Oak.", "[gm]Trapped.[/gm]\n\nOak."):
        change(table.player1, page := shared(table, text), "Oak.", "Oak[/b] door.[/quote]")
        shown.add(re.search('page-text">(.*?)</div>', table.player1.read(page), re.S)[1])
    assert shown == {"<p>Oak door.</p>"}


@pytest.mark.one_database
def test_text_sent_to_a_page_that_has_gone_comes_back_the_same_however_it_went(table):
    page = shared(table)
    form, answers = editor(table.player1, page), set()
    draft = {"place": form["kept_at"], "body": "Late", "base": 0, "writer": "a", "count": 1}
    table.player1.send("draft/", draft)
    assert "The page “The crypt”" in table.player1.read("drafts/")
    steps = [
        ("hide/", {"reason": "No"}),
        *(("keep/", {"do": do}) for do in ("restore", "delete", "purge")),
    ]
    for path, data in steps:
        table.gm.send(page + path, data)
        if data != {"do": "restore"}:
            refused = form.send(body="Late <words>", htmx=True)
            assert form.again(refused)["body"] == "Late <words>"
            assert "deleted or closed to you" in table.player1.read("drafts/")
            answers.add((refused.status_code, TOKENS.sub("", refused.text)))
    ((status, text),) = answers
    assert (status, text.count('role="alert"')) == (422, 1)


@pytest.mark.parametrize("kind", ["face", "notes"])
def test_a_description_and_notes_are_reported_hidden_and_restored_from_where_they_are_read(
    table, kind
):
    who, place = table.campaign.characters.get(name="Brisa"), None
    if kind == "face":
        sheets.make_npc(table.gm.by, "Eel", table.campaign.rulebook.quick_npc(5))
        who = table.campaign.characters.get(name="Eel")
        table.gm.write("Hello.", character=who.number)
        place = faces.address(table.campaign.slug, known_faces(Viewer(table.campaign)).get())
    place = place or f"characters/{who.number}/"
    page = start(table.gm, "Rude remarks", name="", kind=kind, character=who)
    assert f"{page}report/" in table.player1.read(place)
    assert f"{page}hide/" in table.gm.read(place)
    table.gm.form("hide", f"{page}hide/").send(reason="Rude")
    assert "Rude remarks" not in table.player1.read(place)
    assert f'{page}">Read or restore' in table.gm.read(place)
    assert "For the table" not in table.gm.read(page)
    table.gm.send(f"{page}keep/", {"do": "restore"})
    assert "Rude remarks" in table.player1.read(place)


def test_opening_a_page_does_not_open_its_earlier_versions(table):
    page = start(table.gm, "The abbot is the killer.")
    change(table.gm, page, "the killer", "kind", who="some", seats=[table.player1.seat.number])
    first = PageVersion.objects.get(number=1).key
    assert not any("killer" in table.player1.read(page + each) for each in ("", "history/"))
    assert table.player1.get(f"{page}history/{first}/").status_code == 404
    assert table.player2.get(page).status_code == 404
    assert "killer" in table.gm.read(f"{page}history/")
    assert "edit/?from=" in table.gm.send(f"{page}history/{first}/").url
    assert "killer" not in table.player1.read(page)


@pytest.mark.one_database
def test_prep_typed_while_another_gm_opens_the_page_is_not_published_unasked(table):
    page = start(table.gm, "A crypt.")
    begun = editor(table.gm, page)
    editor(table.cogm, page).send(who="table")
    refused = begun.send(body="A crypt. The abbot did it.")
    assert "opened to more readers" in refused.text
    assert (begun.again(refused)["who"], "abbot" in table.player1.read(page)) == ("table", False)


def test_two_editors_lose_nothing_and_an_overlap_shows_both_texts(table):
    page = start(table.player1, "Six candles.\n\nOne rope.")
    first, second, third = (editor(who, page) for who in (table.player1, table.player2, table.gm))
    first.send(body="Five candles.\n\nOne rope.\n\nA map.", name="Loot")
    for _ in range(2):
        assert second.send(body="Six candles.\r\n\r\nTwo ropes.\r\n\r\nA key.").status_code == 302
    merged = "Five candles.\n\nTwo ropes.\n\nA key.\n\nA map."
    refused = third.send(body="Ten candles.\n\nOne rope.")
    assert (refused.status_code, "Five candles." in refused.text) == (422, True)
    assert editor(table.gm, page)["body"] == merged
    assert third.again(refused).send().status_code == 302
    saved = editor(table.gm, page)
    assert (saved["name"], saved["body"]) == ("Loot", merged.replace("Five", "Ten"))


@pytest.mark.one_database
def test_a_draft_taken_up_later_undoes_nobodys_work(table):
    page = shared(table)
    place = f"p/{page}edit/{editor(table.player1, page)['base']}"
    draft = "The door is ash.\n\nThe hall is dark."
    table.player1.send(
        "draft/", {"place": place, "body": draft, "base": 0, "writer": "a", "count": 1}
    )
    change(table.player2, page, "dark", "lit")
    assert table.url(f"{page}edit/") in table.player1.read("drafts/")
    editor(table.player1, page).send(body=draft)
    assert editor(table.player1, page)["body"] == "The door is ash.\n\nThe hall is lit."


@pytest.mark.one_database
def test_restoring_a_version_keeps_the_secrets_that_its_restorer_cannot_see(table):
    page = shared(table, "The door is oak.")
    change(table.gm, page, "oak.", "iron. [gm]It is trapped.[/gm]")
    assert re.search(r"<del>.*oak</del><ins>.*iron</ins>", table.player1.read(f"{page}history/"))
    table.player1.form("restore", f"{page}history/{PageVersion.objects.get(number=1).key}/").send()
    assert editor(table.gm, page)["body"] == "The door is oak. [gm]It is trapped.[/gm]"


def test_restoring_from_a_garbled_base_does_not_break(table):
    address = f"{shared(table, 'The door is oak.')}history/{PageVersion.objects.get().key}/"
    assert table.gm.send(address, {"base": "a\0b"}).status_code == 302


@pytest.mark.one_database
def test_a_refusal_names_its_cause_and_keeps_the_text(table):
    page = shared(table)
    form = editor(table.player1, page)
    for text, cause in {
        "[roll]2d6[/roll]": "Pages don’t roll",
        "> [roll secret]2d6[/roll]": "Pages don’t roll",
        "[gm]Open": "is never closed",
        "[private=Nemo]Hi[/private]": "Nobody at this table",
        "[gm]```[/gm]": "must end in it",
        "word " * 10_001: "can be 50,000 characters",
    }.items():
        refused = form.send(body=text)
        assert (cause in refused.text, form.again(refused)["body"]) == (True, text)
    editor(table.gm, page).send(players_edit="")
    refused = form.send(body="Too late")
    assert ("no longer edit" in refused.text, form.again(refused)["body"]) == (True, "Too late")


@pytest.mark.one_database
def test_the_preview_says_who_sees_each_secret_and_saves_nothing(table):
    form = table.gm.form("editor", "notebook/new/")
    text = form.send(body="[private=Brisa]Psst[/private]", show_preview="1", htmx=True).text
    assert "“Psst” is seen by the GMs. player1 cannot open this page." in text
    whole = table.gm.send("notebook/new/", {"body": "[gm]<sighs>[/gm]", "show_preview": 1}).text
    assert ("“&lt;sighs&gt;” is seen by" in whole, "<sighs>" in whole) == (True, False)
    assert not Page.objects.exists()


def test_the_limit_on_pages_counts_none_that_are_hidden(table, monkeypatch):
    monkeypatch.setattr(writing, "MOST_PAGES", 2)
    for who in (table.gm, table.gm, table.player1, table.player1):
        start(who, "Text")
    for who in (table.gm, table.player1):
        with pytest.raises(Refusal, match="can have 2 pages"):
            start(who, "Text")


def test_a_deleted_page_is_its_keepers_to_restore_and_erasing_it_frees_its_room(table):
    page, author = start(table.player1, "Debts. " * 1000), table.player1
    assert table.player2.send(f"{page}keep/", {"do": "delete"}).status_code == 404
    for do, status in (("delete", 404), ("restore", 200), ("delete", 404)):
        author.send(f"{page}keep/", {"do": do})
        assert table.player2.get(page).status_code == status
    assert "The crypt" in author.read("notebook/?removed")
    before = quota.use_of(author.user.pk).stored
    assert re.search("<details>.*cannot be undone.*purge.*</details>", author.read(page), re.S)
    author.send(f"{page}keep/", {"do": "purge"})
    assert "and its history are erased" in author.read("notebook/")
    assert quota.use_of(author.user.pk).stored < before - 20_000


def test_a_picture_is_fetched_only_by_those_who_can_see_a_part_that_shows_it(
    table, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path
    shown, cut = (table.url(f"i/{images.upload(table.gm.by, png()).key}/") for _ in range(2))
    page = start(table.gm, f"![]({cut})")
    editor(table.gm, page).send(body=f"[private=Brisa]![]({shown})[/private]", who="table")
    tries = ((table.player1, shown), (table.player2, shown), (table.player1, cut))
    answers = [who.get(address) for who, address in tries]
    assert [(each.status_code, bool(each.getvalue())) for each in answers] == [
        (status, True) for status in (200, 404, 404)
    ]
    assert "On a page" in table.gm.read("/accounts/storage/")


def test_a_characters_new_player_gets_its_notes_at_once_and_its_secrets_when_granted(table):
    page = shared(table, "Open. [private=Brisa]An old debt.[/private]")
    notes = table.player1.form("editor", "notebook/character/1/").send(body="Fears bats").url
    heir = table.seat("heir")
    standing.hand_character(table.gm.by, table.campaign.characters.get(number=1), heir.seat)
    assert ("Fears bats" in heir.read(notes), table.player1.get(notes).status_code) == (True, 404)
    change(table.gm, page, "Open.", "Open. [private=Brisa]A new oath.[/private]")
    assert [words in heir.read(page) for words in ("old debt", "new oath")] == [False, True]
    assert "new oath" not in table.player1.read(page)
    assert "The crypt" in table.gm.read("characters/1/secrets/")
    table.gm.send("characters/1/secrets/", {"seat": heir.seat.number})
    assert "old debt" in heir.read(page)


def test_own_data_has_no_hidden_secret_and_erasure_takes_the_name_off_pages(table):
    page = shared(table, f"{CRYPT}\n\nAsk @player1. [private=player1]Psst[/private]")
    change(table.player1, page, "oak", "iron")
    [own] = json.loads(table.player1.read("/accounts/data.json"))["pages"]
    assert ("iron" in own["source"], "trapped" in own["source"]) == (True, False)
    erasing.erase(table.player1.user)
    change(table.gm, page, "iron", "ash")
    assert not any("player1" in each for each in everything(table.gm, page))


def test_pages_travel_in_an_export_and_a_forged_one_is_vetted(table, tmp_path):
    page = shared(table)
    with archive.creating(tmp_path / "out.zip", archive.EXPORT) as out:
        exporting.write(table.campaign, out)
    table.campaign.delete()

    def imported(label, column, value):
        file = Unpacked(tmp_path / "out.zip")
        file.tables[label][0][column] = value
        file.pack(tmp_path / "forged.zip")
        with archive.opening(tmp_path / "forged.zip", archive.EXPORT) as source:
            return importing.read(source)

    for forgery in (
        ("notebook.pageversion", "secrets", []),
        ("notebook.pageversion", "secrets", [{"writer": "me"}]),
        ("notebook.page", "version", 7),
        ("notebook.page", "kind", "recap"),
    ):
        with pytest.raises(Refusal):
            imported(*forgery)
    table._campaign = imported("notebook.pagepart", "html", "<script>steal()</script><blockquote>")
    table.campaign.seats.filter(name="player1").update(user=table.player1.user)
    shown = table.player1.read(page)
    assert ("<script>steal" in shown, "</blockquote>" in shown) == (False, True)
    assert editor(table.player1, page)["body"] == "The door is oak.\n\nThe hall is dark."
