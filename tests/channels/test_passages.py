"""A notice shows the words that concern its reader."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from pbp.actions.turns import asking
from pbp.queries import notices, passages
from tests.channels.test_notices import swept

RAIN = "The rain goes on falling over the barrow. " * 12


def items(person):
    swept()
    mine = list(notices.given_to(person.user.pk).order_by("id"))
    return notices.items(person.user.pk, mine, timezone.now())


def words(person):
    excerpt = items(person)[-1].excerpt
    assert len(excerpt) <= passages.LENGTH + len("Zoë O’Hara to answer the GM. ")
    return excerpt


def test_each_reader_is_shown_the_passage_round_their_own_mention(table):
    table.gm.write(
        f"{RAIN}[quote]Ask @Brisa.[/quote]\n\n{RAIN}A rope drops by @Zoë O’Hara. {RAIN}"
        f"The lid **shifts** under @Brisa, and sighs. {RAIN}"
    )
    assert words(table.player1).startswith("The lid shifts under @Brisa, and sighs.")
    assert words(table.player2).startswith("A rope drops by @Zoë O’Hara.")
    assert words(table.reader).startswith("The rain goes on")


def test_a_secret_is_shown_without_the_post_round_it_or_anyone_elses(table):
    table.gm.write(f"{RAIN}[private=Zoë]It is a fake.[/private] [private=Brisa]Run.[/private]")
    assert (words(table.player1), words(table.player2)) == ("Run.", "It is a fake.")


def test_the_passage_round_a_mention_holds_no_secret_of_anothers(table):
    table.gm.write(f"{RAIN}Well [private=Zoë]MARKER[/private] then, @Brisa?")
    assert words(table.player1) == "Well then, @Brisa?"


@pytest.mark.parametrize(
    "typed",
    [
        "Look, @Brisa: ||MARKER||",
        "Look: ||MARKER, @Brisa||",
        "[spoiler]MARKER [private=Brisa]MARKER[/private] MARKER[/spoiler]",
        "[private=Brisa]Look: ||MARKER||[/private]",
    ],
)
def test_spoilers_stay_out(table, typed):
    table.gm.write(RAIN + "\n\n" + typed)
    assert "(spoiler)" in words(table.player1) and "MARKER" not in words(table.player1)


def test_an_ask_shows_where_it_names_me_or_else_its_question(table):
    post = table.gm.write(f"{RAIN}Brisa, the rope is fraying. {RAIN}Who goes down first? Hurry.")
    asking.ask(table.gm.by, post, [table.player1.seat.number, table.player2.seat.number], 24)
    assert words(table.player1).startswith("Brisa to answer the GM. Brisa, the rope is fraying.")
    assert words(table.player2) == "Zoë O’Hara to answer the GM. Who goes down first? Hurry."


def test_a_post_too_long_to_search_still_shows_its_secret(table):
    table.gm.write(RAIN * 150 + "[private=Brisa]Run.[/private]")
    assert words(table.player1) == "Run."


def test_more_mentions_cost_no_more_queries(table):
    def queries():
        table.gm.write("Well, @Brisa?")
        swept()
        with CaptureQueriesContext(connection) as captured:
            table.player1.read("/notices/")
        return len(captured)

    queries()
    assert queries() == queries()


def test_the_link_to_my_move_lands_by_what_is_unread_when_it_is_followed(table):
    table.gm.move("call")
    link = items(table.player1)[-1].url
    assert table.player1.get(link).url == table.url("t/1/?card=1#unread")
    table.player1.read()
    assert table.player1.get(link).url == table.url("t/1/?page=last&card=1#composer")
    assert table.player1.get("t/1/my-move/").url == table.url("t/1/?page=last#composer")
    assert table.player1.get("t/1/my-move/?card=x").status_code == 404
