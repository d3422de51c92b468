"""A session's recap: written at its close or later, listed, and never lost."""

import pytest

from pbp.actions.memory import recapping
from pbp.actions.play import undoing
from pbp.campaigns.verbs import Verb

pytestmark = pytest.mark.usefixtures("unchecked_queries")
one_database = pytest.mark.one_database


def closing(person):
    return person.form("close-session", "gm/close/")


def recap_for(person, session=1):
    return person.read(f"recaps/?session={session}")


def test_a_recap_is_written_once_with_the_close_and_listed_without_its_secrets(table):
    form = closing(table.gm)
    for _ in range(2):
        assert form.send(recap="[gm]The well is alive.[/gm] We found the well.").status_code == 302
    closing(table.gm).send(recap=" \r\n")
    assert table.campaign.session == 3
    assert table.campaign.pages.get().version == 1

    front = table.player1.read("")
    assert "We found the well." in front and "no recap" not in front
    assert "Session 2 has no recap" in table.gm.read("")
    assert "is alive" not in front + recap_for(table.player1)
    assert "is alive" in recap_for(table.gm)
    assert table.url("recaps/?session=1") in table.player1.read()
    assert "Session 2 has no recap yet" in recap_for(table.player1, 2)


@one_database
@pytest.mark.parametrize("faulty", ["recap", "body"])
def test_a_refusal_keeps_both_texts_and_neither_closes_nor_saves(table, faulty):
    form, texts = closing(table.gm), {"recap": "We fled.", "body": "Well played."}
    texts[faulty] += " [roll]1d6[/roll]"
    refused = form.send(texts)
    assert refused.status_code == 422 and 'role="alert"' in refused.text
    assert {name: form.again(refused)[name] for name in texts} == texts
    assert (table.campaign.session, table.campaign.pages.count()) == (1, 0)


@one_database
def test_a_stale_close_closes_nothing_and_offers_to_save_its_recap(table):
    stale = closing(table.cogm)
    closing(table.gm).send(recap="We fled.")
    refused = stale.send(recap="We lost the mule.")
    assert "already closed" in refused.text
    assert stale.again(refused).pressing("recap-alone").send().status_code == 302
    assert table.campaign.session == 2
    assert all(words in recap_for(table.player1) for words in ("We fled.", "We lost the mule."))


@one_database
def test_undoing_a_close_keeps_the_recap_and_closing_again_adds_to_it(table):
    closing(table.gm).send(recap="We fled.")
    undoing.undo(table.gm.by, table.campaign.events.get(verb=Verb.CLOSE_SESSION))
    assert "We fled." in table.gm.read("gm/close/")
    closing(table.gm).send(recap="Then we went back.")
    assert all(words in recap_for(table.player1) for words in ("We fled.", "Then we went back."))


@one_database
def test_the_story_holds_the_recaps_and_their_secrets_only_if_asked(table):
    recapping.add(table.gm.by, 1, "We fled. [private=Brisa]You kept the ring.[/private]")
    story = "story/?format=html&threads=1"
    assert "We fled." not in table.player1.read(story)
    plain = table.player1.read(f"{story}&recaps=on")
    assert "We fled." in plain and "the ring" not in plain
    assert "the ring" in table.player1.read(f"{story}&recaps=on&secrets=on")


@one_database
def test_a_recap_leads_to_the_next_that_one_may_read_and_back_to_the_catch_up(table):
    for words in ("First.", "Second.", "Third."):
        closing(table.gm).send(recap=words)
    first, second, third = table.campaign.pages.order_by("session")
    table.campaign.pages.filter(pk=second.pk).update(audience=",g,")
    page = table.player1.read(f"{first.url}?briefed=1")
    assert f'rel="next" href="{third.url}?briefed=1"' in page and second.key not in page
    assert "Back to what you missed" in page
    assert "Back to what you missed" not in table.player1.read(first.url)
