"""An imported post on the site's pages, and whose it is."""

import json
import re
import zipfile

import pytest

from games.refusal import Refusal
from pbp import audience, sweep
from pbp.actions.accounts import erasing
from pbp.actions.imports import ties
from pbp.actions.post_polls.adding import add_poll
from pbp.actions.threads.readers import set_readers
from pbp.actions.turns import asking
from pbp.notices.models import Notice
from pbp.queries import own_data, storage
from pbp.queries.search import other_names
from pbp.rolls.models import Entry
from tests.imports.bringing import PAGE, answer, bring, forum, offer, thread_of, words, work
from tests.other_sites import samples
from tests.web.test_custom_transfers import exported

pytestmark = pytest.mark.usefixtures("unchecked_queries")


def read(person, made):
    return words(person.read(f"t/{thread_of(made).number}/?page=1"))


def claim(table, made, author="Ada_77", character=""):
    offer(table, made, author, f"{table.player1.seat.number}{character}")
    answer(table.player1, "mine")


def edit(person, post, text):
    return person.form("editor", f"p/{post.key}/edit/").send(body=text)


@pytest.fixture
def with_secret(table):
    html = f"Old words. {samples.phpbb_hidden('A trapdoor')}"
    made = bring(table, samples.phpbb_page(samples.Post(1, "Ada_77", html)))
    return made, thread_of(made).posts.get()


def test_a_members_name_on_an_imported_post_never_passes_as_theirs(table):
    made = bring(table, forum(1, author="player1"))
    thread, reader = thread_of(made), table.player2
    key = thread.posts.get().key
    assert "player1 Imported, unclaimed · 14 Mar 2021" in read(reader, made)
    assert "Imported, unclaimed" in reader.read(f"story/?format=html&threads={thread.number}")
    assert "player1 (imported), in" in reader.read("search/?character=name:player1")
    assert [table.player1.get(f"p/{key}/{do}/").status_code for do in ("edit", "delete")] == [
        404
    ] * 2
    assert f"p/{key}/report/" in reader.read(f"p/{key}/menu/")
    reader.send(f"p/{key}/report/", {"body": "That is not them"})
    assert "A post by player1 (imported)" in table.gm.read("gm/queue/")


def test_search_offers_a_name_only_if_one_of_its_posts_can_be_read(table):
    secret = samples.phpbb_hidden("Psst")
    said = [("Ada", secret), ("Ada", "Aloud"), ("Bo", secret)]
    bring(table, samples.phpbb_page(*(samples.Post(n, *each) for n, each in enumerate(said, 1))))
    assert other_names(table.player1.viewer) == [["Ada"]]
    assert other_names(table.gm.viewer) == [["Ada"], ["Bo"]]


def test_posts_are_a_members_only_while_they_agree(table):
    made = bring(table, forum(1))
    offer(table, made, "Ada_77", f"{table.player1.seat.number}.1")
    assert "asks whether some posts from another site are yours" in table.player1.read("/notices/")
    assert "Ada_77 Imported, unclaimed" in read(table.player2, made)
    table.player2.send("imported/", {"do": "mine", "offer": f"{made.names.get().key}.1"})
    assert "Ada_77 Imported, unclaimed" in read(table.player2, made)
    answer(table.player1, "mine")
    assert "Brisa player1 · Imported · 14 Mar 2021" in read(table.player2, made)
    assert "Old words 1" in table.player2.read("search/?character=1")
    answer(table.player1, "not")
    assert "Ada_77 Imported, unclaimed" in read(table.player2, made)
    assert "player1 said no" in table.gm.read(f"{PAGE}{made.key}/")
    claim(table, made)
    assert "player1 Imported · 14 Mar 2021" in read(table.player2, made)
    offer(table, made, "Ada_77", "")
    assert "Ada_77 Imported, unclaimed" in read(table.player2, made)


def test_an_agreement_covers_only_what_was_shown(table):
    made = bring(table, forum(1))
    offer(table, made, "Ada_77", table.player1.seat.number)
    stale = table.player1.form("offer-1", "imported/").pressing("mine")
    offer(table, made, "Ada_77", f"{table.player1.seat.number}.1")
    stale.send()
    assert made.names.get().state == "asked"
    answer(table.player1, "mine")
    later = bring(table, forum(2))
    assert "Ada_77 Imported, unclaimed · 14 Mar 2021 Old words 2" in read(table.player2, later)
    table.gm.form("names", f"{PAGE}{later.key}/").send()  # which suggests the same person
    assert (later.names.get().state, later.names.get().character.name) == ("asked", "Brisa")


def test_each_speaker_of_a_webhook_is_tied_apart_and_keeps_its_name(table):
    said = [("Wren", "One."), ("Odo", "Two."), ("The Ferryman", "Three.")]
    messages = (samples.discord_message(n, *each, webhook=True) for n, each in enumerate(said))
    made = bring(table, samples.discord_export(*messages), ending="json")
    set_readers(table.gm.by, thread_of(made), "")
    claim(table, made, "Wren")
    offer(table, made, "The Ferryman", table.gm.seat.number)
    shown = read(table.player2, made)
    for heading in ("Wren player1 · Imported", "Odo Imported, unclaimed", "Ferryman gm · Imported"):
        assert heading in shown
    post = thread_of(made).posts.get(seat=table.gm.seat, imported__isnull=False)
    with pytest.raises(Refusal, match="Nobody was asked"):
        asking.ask(table.gm.by, post, [table.player1.seat.number], 24)
    with pytest.raises(Refusal, match="A poll can be added only"):
        add_poll(table.gm.by, post, "Which?", ["This", "That"])


def test_the_sweep_finishes_a_tie_that_is_too_large_for_a_request(table, monkeypatch):
    monkeypatch.setattr(ties, "APPLIED_AT_ONCE", 2)
    monkeypatch.setattr(ties, "_AT_ONCE_IN_A_REQUEST", 1)
    made = bring(table, forum(1, 2, 3))
    claim(table, made)
    assert read(table.gm, made).count("unclaimed") == 1
    work()
    assert read(table.gm, made).count("player1 Imported") == 3


def test_claiming_a_post_grants_none_of_its_secrets_even_after_a_gms_edit(table, with_secret):
    made, post = with_secret
    claim(table, made)
    assert edit(table.gm, post, post.source.replace("Old", "Mended")).status_code == 302
    assert "Mended words" in read(table.player1, made)
    assert table.player1.get(f"p/{post.key}/edit/").status_code == 404
    data = "".join(own_data.as_json(table.player1.user))
    assert json.loads(data)["imported_posts"][0]["source"] == "Mended words."
    history = table.player1.read(f"p/{post.key}/history/")
    assert "trapdoor" not in read(table.player1, made) + data + history


def test_a_gm_grants_an_imported_secret_by_an_edit_or_reveals_it(table, with_secret):
    made, post = with_secret
    granted = post.source.replace("[gm]", "[private=Brisa]").replace("[/gm]", "[/private]")
    edit(table.cogm, post, granted)
    assert ["trapdoor" in read(who, made) for who in (table.player1, table.player2)] == [
        True,
        False,
    ]
    table.gm.send(f"p/{post.key}/secrets/", {"index": 0, "revision": 1})
    assert "trapdoor" in read(table.player2, made)


def test_a_gm_shows_an_imported_secret_to_one_player_in_one_press(table, with_secret):
    made, post = with_secret
    page, seat = f"p/{post.key}/secrets/", table.player1.seat.number
    asked = {"index": 0, "revision": 0, "seat": seat}
    assert "Show only player1" in table.gm.read(page)
    assert table.gm.send(page, asked).status_code == 302
    assert "can read that already" in table.gm.send(page, asked).text
    assert "Choose a player" in table.gm.send(page, asked | {"seat": table.reader.seat.number}).text
    assert edit(table.gm, post, post.source.replace("Old", "Mended")).status_code == 302
    assert "trapdoor" in read(table.player1, made) and "trapdoor" not in read(table.player2, made)
    assert table.player1.read("/notices/").count("showed you a secret") == 1
    assert "showed you" not in table.player2.read("/notices/")
    post.refresh_from_db()
    edit(table.gm, post, post.source.replace("trapdoor", "trapdoors"))
    assert "the GM, who has shared it: Hidden content A trapdoors" in read(table.player1, made)
    table.gm.send(page, {"index": 0, "revision": 2})
    assert "Revealed; it was secret for the GM: Hidden content" in read(table.player2, made)


def test_an_imported_secret_is_given_to_one_player_before_its_thread_is_opened(table, with_secret):
    made, post = with_secret
    page = f"p/{post.key}/secrets/"
    set_readers(table.gm.by, thread_of(made), audience.of([table.gm.seat.number]))
    assert "That thread is private" in table.gm.read(page)
    assert "open the private threads first" in table.gm.read(f"{PAGE}{made.key}/")
    asked = {"index": 0, "revision": 0, "seat": table.player1.seat.number}
    assert table.gm.send(page, asked).headers["Location"] == table.url(page)
    assert "Let player1 read a secret in an imported post." in table.gm.read(page)
    assert table.player1.get(f"p/{post.key}/").status_code == 404
    for address in ("/notices/", "search/?q=trapdoor", "since/"):
        assert not re.search("A trapdoor|secret in", words(table.player1.read(address)))
    set_readers(table.gm.by, thread_of(made), "")
    assert "trapdoor" in read(table.player1, made) and "trapdoor" not in read(table.player2, made)
    told = [who.read("/notices/").count("showed you a") for who in (table.player1, table.player2)]
    assert told == [1, 0]


def test_a_mistaken_no_is_taken_back_until_the_gm_withdraws_the_offer(table):
    made = bring(table, forum(1))
    offer(table, made, "Ada_77", table.player1.seat.number)
    answer(table.player1, "not")
    answer(table.player1, "mine")
    assert "player1 Imported" in read(table.player2, made)
    answer(table.player1, "not")
    stale = table.player1.form("offer-1", "imported/").pressing("mine")
    offer(table, made, "Ada_77", "")
    stale.send()
    assert "Ada_77 Imported, unclaimed" in read(table.player2, made)


def test_a_gm_restores_a_post_that_was_deleted_and_then_disowned(table, with_secret):
    made, post = with_secret
    claim(table, made)
    table.player1.send(f"p/{post.key}/delete/")
    answer(table.player1, "not")
    assert "not theirs. Edited or deleted here: 1 post." in words(table.gm.read("/notices/"))
    assert f'p/{post.key}/">deleted post 1<' in table.gm.read(f"{PAGE}{made.key}/")
    assert "Deleted by a member who claimed it" in read(table.player2, made)
    assert table.player2.send(f"p/{post.key}/restore/").status_code == 404
    table.gm.send(f"p/{post.key}/restore/")
    assert "Old words" in read(table.player2, made) and "trapdoor" not in read(table.player2, made)


def test_an_edit_rolls_nothing_and_the_quota_stays_right_when_the_tie_is_undone(table):
    made = bring(table, forum(1))
    post = thread_of(made).posts.get()
    claim(table, made)
    assert "cannot roll dice" in edit(table.player1, post, "[roll]1d6[/roll]").text
    assert edit(table.player1, post, "Better words.").status_code == 302
    assert "player1 Imported · 14 Mar 2021 · Edited by player1 Better" in read(table.player2, made)
    assert sweep.once() == []
    assert not (Entry.objects.filter(kind="roll").exists() or Notice.objects.filter(post=post))
    answer(table.player1, "not")
    assert "unclaimed · 14 Mar 2021 · Edited by player1 Better" in read(table.player2, made)
    assert "Edited by player1" in table.player2.read(f"p/{post.key}/history/")
    post.delete()
    assert storage.by_kind(table.player1.user.pk)["Posts"] == 0


def test_erasing_an_account_takes_its_old_name_too(table, tmp_path):
    made = bring(table, forum(1), forum(2, author="Bo"))
    claim(table, made)
    offer(table, made, "Bo", table.player1.seat.number)
    former = f"Former member {table.player1.seat.number}"
    erasing.erase(table.player1.user)
    work()
    assert f"{former} Imported" in read(table.gm, made)
    assert "Bo Imported, unclaimed" in read(table.gm, made)
    with zipfile.ZipFile(exported(table.campaign, tmp_path / "export.zip")) as file:
        everything = b"".join(map(file.read, file.namelist()))
    assert b"Bo" in everything and b"Ada_77" not in everything
