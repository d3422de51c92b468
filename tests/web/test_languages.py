"""Languages at the table: who sets them, who reads them, and that the readers never change."""

import pytest

from games.refusal import Refusal
from pbp import sweep
from pbp.actions.characters import languages, standing
from pbp.actions.characters import sheets as characters
from pbp.actions.pages.writing import write_page
from pbp.actions.play.undoing import undo
from pbp.actions.posts import editing, secrets
from pbp.markup.languages import MARK
from pbp.queries.quotes import quoted

SPEECH = "She says [language=elvish]mellonim[/language]."


def hero(table, number=1):
    return table.campaign.characters.get(number=number)


def edit(person, post, text):
    post.refresh_from_db()
    editing.edit_post(
        person.by, post, editing.read_edit(person.viewer, post, text), len(post.edits)
    )


def understands(person, path="t/1/"):
    page = person.read(path)
    assert ("mellonim" in page) != (MARK in page)
    return "mellonim" in page


@pytest.fixture
def elves(table):
    languages.teach(table.gm.by, hero(table), ["Elvish"])
    return table


def test_a_gm_sets_languages_on_the_sheet_and_a_stale_form_keeps_what_came_since(table):
    stale = table.gm.form("languages", "gm/languages/1/")
    table.gm.form("languages", "gm/languages/1/").send(new=" “Elvish” ,Khuzdûl; ELVISH")
    stale.send(new="khuzdul, Orcish")
    assert "Knows Elvish, Khuzdûl, Orcish" in table.player2.read("characters/1/")
    table.gm.form("languages", "gm/languages/1/").send(knows=["Elvish"])
    assert table.player1.send("gm/languages/1/", {"new": "Draconic"}).status_code == 404
    assert hero(table).languages == ["Elvish"]
    refused = table.gm.form("languages", "gm/languages/1/").send(new="Old [High] Orc")
    assert "cannot stand in a tag" in refused.text and "Old [High] Orc" in refused.text


@pytest.mark.one_database
def test_undo_takes_back_one_change_and_leaves_later_ones(elves):
    gm = elves.gm
    removal = languages.remove_language(gm.by, "Elvish")
    taught = languages.teach(gm.by, hero(elves), ["Orcish"])
    languages.teach(gm.by, hero(elves), ["Draconic"])
    assert "Brisa, languages: Draconic." in gm.read(f"gm/log/{taught.key}/undo/")
    undo(gm.by, taught)
    undo(gm.by, removal)
    assert hero(elves).languages == elves.campaign.languages == ["Draconic", "Elvish"]


def test_its_readers_are_fixed_when_it_is_sent_until_the_gm_grants_or_reveals_it(elves):
    gm, first, second = elves.gm, elves.player1, elves.player2
    post = gm.write(SPEECH)
    languages.teach(gm.by, hero(elves, 2), ["Elvish"])
    languages.teach(gm.by, hero(elves), [], ["Elvish"])
    standing.hand_character(gm.by, hero(elves), second.seat)
    edit(gm, post, SPEECH.replace("says", "sings"))
    for path in ("t/1/", f"p/{post.key}/history/"):
        assert [understands(each, path) for each in (gm, first, second)] == [True, True, False]
    secrets.grant_secrets(gm.by, hero(elves), second.seat.number)
    assert understands(second) and not understands(elves.reader)
    assert "mellonim" not in quoted(post)
    secrets.reveal_secret(gm.by, post, 0, 1)
    assert understands(elves.reader) and "mellonim" in quoted(post)


@pytest.mark.one_database
def test_an_edit_into_another_language_does_not_keep_the_old_readers(elves):
    languages.add_languages(elves.gm.by, ["Orcish"])
    post = elves.gm.write(SPEECH)
    edit(elves.gm, post, SPEECH.replace("elvish", "Orcish"))
    assert not understands(elves.player1)


@pytest.mark.one_database
def test_a_post_wholly_in_a_language_is_public_but_its_roll_is_sealed(elves):
    post = elves.player1.write("[language=Elvish]mellonim [roll=Counting]1d6[/roll][/language]")
    assert post.audience == "" and not understands(elves.player2)
    assert "Counting" not in elves.player2.read("rolls/")
    edit(elves.player1, post, f"Hush. {post.source}")
    found = elves.player1.read("search/?q=mellonim")
    assert "<mark>mellonim" in found and "you do not know" not in found


@pytest.mark.one_database
def test_a_player_learns_nothing_of_secret_languages_or_knowers(elves):
    gm = elves.gm
    characters.make_npc(gm.by, "Quillon", elves.campaign.rulebook.quick_npc(2))
    languages.teach(gm.by, elves.campaign.characters.get(name="Quillon"), ["Elvish", "Abyssal"])

    def refusal(person, name):
        with pytest.raises(Refusal) as refused:
            person.write(f"[language={name}]x[/language]")
        return refused.value.message.replace(name, "")

    assert len({refusal(elves.player2, name) for name in ("Elvish", "Abyssal", "Abysal")}) == 1
    assert "Did you mean Abyssal?" in refusal(gm, "Abysal")
    shown = elves.player1.form().send(body=SPEECH, show_preview="1").text
    assert "Elvish is understood by Brisa and the GM." in shown
    assert 'data-language="Elvish"' in shown
    assert "Quillon" not in shown and "Abyssal" not in shown


@pytest.mark.one_database
def test_a_tag_that_the_first_release_stored_as_text_does_not_renumber_its_secrets(elves):
    post = elves.player1.write("Old words [gm]first[/gm] [gm]second[/gm]")
    post.source = post.source.replace("Old words", "[language=Elvish]Old words[/language]")
    post.save()
    secrets.reveal_secret(elves.gm.by, post, 1, 0)
    assert [word in quoted(post) for word in ("Old", "first", "second")] == [True, False, True]


@pytest.mark.one_database
def test_on_a_page_it_keeps_its_place_and_readers_through_the_edits_of_others(elves):
    text = f"A door.\n\n{SPEECH} [gm]Trapped.[/gm]\n\n[language=Elvish]Speak.[/language]\n\nA hall."
    key = write_page(elves.gm.by, "Gate", text, audience="", players_edit=True).result
    page = f"notebook/p/{key}/"
    languages.teach(elves.gm.by, hero(elves, 2), ["Elvish"])
    languages.teach(elves.gm.by, hero(elves), [], ["Elvish"])
    for person, old, new in ((elves.player2, "A door", "A gate"), (elves.player1, "hall", "cave")):
        form = person.form("editor", f"{page}edit/")
        assert ("mellonim" in form["body"]) == (person is elves.player1)
        assert form.send(body=form["body"].replace(old, new)).status_code == 302
    source = elves.gm.form("editor", f"{page}edit/")["body"]
    assert source == text.replace("A door", "A gate").replace("hall", "cave")
    assert understands(elves.player1, page) and not understands(elves.player2, page)
    form = elves.player1.form("editor", f"{page}edit/")
    refused = form.send(body=f"{form['body']} [language=Elvish]More.[/language]")
    assert "No character of yours knows" in refused.text


@pytest.mark.one_database
def test_speech_is_news_of_a_post_and_no_secret_sent_to_its_knowers(elves):
    elves.gm.write(SPEECH)
    assert sweep.once() == []
    assert "secret" not in elves.player1.read("/notices/")
    elves.gm.write(f"[whisper=Brisa]{SPEECH}[/whisper]")
    assert sweep.once() == []
    assert "secret" in elves.player1.read("/notices/")
