import pytest

from pbp import access, sweep
from pbp.access import Viewer
from pbp.actions.campaigns import configuring as campaigns
from pbp.actions.posts import editing, posting, removing
from pbp.actions.seats.membership import change_role, mute
from pbp.actions.turns import asking
from pbp.play.models import Wait
from pbp.queries.posts import with_first_unread
from tests.actions.turns import ask, awaited, later, ways_in

BOTH = ["Brisa", "Zoë O’Hara"]
CARD = "The GM asks"


def test_a_gm_asks_for_answers_to_a_post_by_a_deadline_from_the_pace(new_table):
    table = new_table(pace=48)
    post = table.gm.write("Left or right?")
    form = table.gm.form("ask", f"p/{post.key}/ask/")
    assert [form.send().status_code for _ in range(2)] == [302, 302]
    assert awaited(table.reader) == BOTH
    assert all(later(47) < wait.deadline < later(48) for wait in Wait.objects.all())
    assert CARD in table.player1.read()
    assert ways_in(table.player1) == [table.url("t/1/?page=last#composer")]


def test_an_ask_goes_with_a_post_from_the_reply_box_and_acts_once(table):
    form = table.gm.form()
    asking = {"ask-seats": [table.player2.seat.number], "ask-hours": 12}
    form = form.again(form.send(asking, body="[private=Nobody]Well?[/private]"))
    assert awaited(table.gm) == []
    form.send(body="Well?")
    assert (Wait.objects.get().who, Wait.objects.get().deadline < later(12)) == (BOTH[1], True)
    table.player2.write("Yes.")
    form.send(body="Well?")
    table.player1.form().send(asking, body="I am not the GM.")
    assert (awaited(table.gm), len(table.posts())) == ([], 3)


def test_only_a_gm_asks_and_only_of_a_gms_post(table):
    theirs, mine = table.gm.write("Well?"), table.player1.write("Hm.")
    assert table.player1.get(f"p/{theirs.key}/ask/").status_code == 404
    assert table.gm.get(f"p/{mine.key}/ask/").status_code == 404
    refused = table.gm.form("ask", f"p/{theirs.key}/ask/").send({"ask-seats": []})
    assert "Choose at least one player" in refused.text


def test_answering_clears_only_that_player_and_only_in_that_thread(table):
    ask(table, table.player1, table.player2)
    table.player1.write("Back in a moment.", thread=2)
    assert awaited(table.gm) == BOTH
    table.player1.form().send(body="Left.")
    assert awaited(table.gm) == awaited(table.player2) == ["Zoë O’Hara"]


def test_a_move_with_no_words_is_not_an_answer(table):
    table.gm.move("call")
    ask(table, table.player1)
    table.player1.move("roll")
    assert Wait.objects.filter(post__isnull=False).exists()


def test_the_gm_can_answer_for_an_absent_player(table):
    ask(table, table.player1, table.player2)
    table.gm.write("Brisa goes left.", character=table.player1.character.number)
    assert awaited(table.gm) == ["Zoë O’Hara"]


def test_a_secret_answer_betrays_itself_to_nobody_else(new_table):
    table = new_table(public=True)
    ask(table, table.player1, table.player2)
    revision, home = table.player2.viewer.revision, table.player2.read("/")
    table.player1.write("[gm]I pocket the key.[/gm]")
    assert awaited(table.gm) == awaited(table.player1) == ["Zoë O’Hara"]
    assert ways_in(table.player1) == []
    assert awaited(table.player2) == BOTH
    assert access.waits(Viewer(table.campaign)).count() == 2
    assert (table.player2.viewer.revision, table.player2.read("/")) == (revision, home)
    table.player1.write("Nothing here.")
    assert awaited(table.player2) == ["Zoë O’Hara"]


def test_a_whispered_ask_is_as_secret_as_its_post(table):
    revision = table.player2.viewer.revision
    post = ask(table, table.player1, table.player2, text="[private=Brisa]Will you?[/private]")
    assert awaited(table.gm) == ["Brisa"]
    assert awaited(table.player2) == []
    table.player1.form(f"pass-{post.key}").send()
    assert "Brisa passes." in table.gm.read()
    assert "passes" not in table.player2.read()
    assert table.player2.viewer.revision == revision


def test_a_player_passes_once_and_only_for_themself(table):
    post = ask(table, table.player1, table.player2)
    form = table.player1.form(f"pass-{post.key}")
    form.send()
    assert form.send(once="another tab", htmx=True).status_code == 409
    assert awaited(table.gm) == ["Zoë O’Hara"]
    assert table.gm.read().count("Brisa passes.") == 1


def test_the_gm_withdraws_one_ask_and_leaves_another(table):
    first, _ = ask(table, table.player1), ask(table, table.player2)
    assert table.player1.send(f"p/{first.key}/ask/withdraw/").status_code == 404
    table.cogm.form(f"withdraw-{first.key}").send()
    assert awaited(table.gm) == ["Zoë O’Hara"]


def test_the_deadline_ends_an_ask_once_and_names_nobody(table):
    ask(table, table.player1, table.player2, hours=12)
    sweep.once(later(11))
    assert awaited(table.gm) == BOTH
    campaigns.configure(table.gm.by, {"status": "paused"})
    sweep.once(later(13))
    assert awaited(table.gm) == BOTH
    campaigns.configure(table.gm.by, {"status": "active"})
    assert sweep.once(later(13)) == sweep.once(later(14)) == []
    assert awaited(table.gm) == []
    assert table.reader.read().count("The time to answer the GM has passed.") == 1


@pytest.mark.parametrize(
    "upset",
    [
        lambda table, post: removing.delete_post(table.gm.by, post),
        lambda table, post: removing.hide_post(table.cogm.by, post, "Too soon."),
        lambda table, post: change_role(table.gm.by, table.player1.seat, "reader"),
        lambda table, post: table.player1.send("leave/"),
        lambda table, post: table.gm.form(None, "gm/threads/1/").send(locked="on"),
    ],
    ids=["deleted", "hidden", "now a reader", "left", "locked"],
)
def test_an_ask_that_cannot_be_answered_is_not_left_waiting(table, upset):
    upset(table, ask(table, table.player1))
    assert awaited(table.gm) == []


def test_an_ask_follows_its_post_when_an_edit_changes_who_reads_it(table):
    post = ask(table, table.player1, text="[private=Brisa]Will you?[/private]")
    prose = posting.read_prose(table.gm.viewer, "[gm]Not yet.[/gm]")
    editing.edit_post(table.gm.by, post, prose, 0)
    assert awaited(table.gm) == []


LATE = "The time to answer the GM has passed."


def test_those_who_read_every_secret_answer_are_not_told_that_the_time_has_passed(new_table):
    table = new_table(public=True)
    ask(table, table.player1)
    table.player1.write("[gm]I pocket the key.[/gm]")
    knowing = (table.gm, table.cogm, table.player1)
    for person in knowing:
        person.read()
    sweep.once(later(25))
    for person in knowing:
        assert not access.unread_everywhere(person.user.pk).exists()
        assert not any(thread.first_unread for thread in with_first_unread(person.viewer))
        assert LATE not in person.read() + person.read("search/?q=passed")
        assert LATE not in person.read("/notices/")
    assert LATE not in table.gm.read("gm/log/")
    for person in (table.player2, table.reader, table.outsider):
        assert LATE in person.read()
    assert table.posts()[-1].audience == ""


def test_one_secret_answer_of_two_spares_only_those_who_read_both(table):
    ask(table, table.player1, table.player2)
    table.player1.write("[gm]Left.[/gm]")
    table.player2.write("[gm]Right.[/gm]")
    ask(table, table.player1, table.player2, thread=2)
    table.player1.write("[gm]Friday.[/gm]", thread=2)
    sweep.once(later(25))
    assert LATE not in table.gm.read() and LATE in table.player1.read()
    assert LATE in table.gm.read("t/2/")


@pytest.mark.parametrize(
    "aside", ["((Back on Friday.))", "[ooc]Busy.[/ooc]", "[quote=gm]Well?[/quote] ((Soon!))"]
)
def test_an_aside_is_not_an_answer_until_an_edit_makes_it_one(table, aside):
    ask(table, table.player1)
    post = table.player1.write(aside)
    assert awaited(table.gm) == ["Brisa"]
    prose = editing.read_edit(table.player1.viewer, post, f"{aside} Brisa goes left.")
    editing.edit_post(table.player1.by, post, prose, 0)
    assert awaited(table.gm) == []


def test_an_aside_beside_a_secret_answer_answers_only_for_those_who_read_the_secret(table):
    ask(table, table.player1)
    table.player1.write("((Sent you a note.)) [gm]I pocket the key.[/gm]")
    assert (awaited(table.gm), awaited(table.player2)) == ([], ["Brisa"])


def test_an_aside_answers_an_ask_that_was_out_of_character_too(table):
    ask(table, table.player1, text="((Is Friday good?))")
    ask(table, table.player1, thread=2)
    in_the_story = ask(table, table.player1)
    for thread in (1, 2):
        table.player1.write("((It is.))", thread)
    assert Wait.objects.get().post == in_the_story


def test_correcting_an_older_post_answers_nothing(table):
    question = table.gm.write("Well?")
    post = table.player1.write("Brisa waist.")
    asking.ask(table.gm.by, question, [table.player1.seat.number], 24)
    prose = editing.read_edit(table.player1.viewer, post, "Brisa waits.")
    editing.edit_post(table.player1.by, post, prose, 0)
    assert awaited(table.gm) == ["Brisa"]


def test_editing_a_post_into_a_secret_ends_the_ask_of_whoever_cannot_read_it(table):
    post = table.gm.write("Well?")
    asking.ask(table.gm.by, post, [table.player1.seat.number, table.player2.seat.number], 24)
    prose = editing.read_edit(table.gm.viewer, post, "[private=Brisa]Well?[/private]")
    editing.edit_post(table.gm.by, post, prose, 0)
    assert awaited(table.gm) == ["Brisa"]


def test_the_reply_box_refuses_an_ask_that_would_not_reach_someone(table):
    form = table.gm.form()
    ticks = {"ask-seats": [table.player1.seat.number, table.player2.seat.number]}
    text = "[private=Brisa]Will you? [roll]1d6[/roll][/private]"
    refused = form.send(ticks, body=text)
    assert "Zoë O’Hara cannot read this post." in refused.text
    mute(table.gm.by, table.player1.seat, True)
    assert "Brisa cannot answer here now." in form.send(ticks, body="Well?").text
    assert (form.again(refused)["body"], table.rolls(), awaited(table.gm)) == (text, [], [])
