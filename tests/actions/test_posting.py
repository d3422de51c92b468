import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.refusal import Refusal
from pbp.actions.posts import posting
from pbp.actions.posts import writing as actions


def test_the_reply_form_as_rendered_posts_and_redirects_to_the_post(table):
    response = table.player1.form().send(body="She **lights** the lamp.")
    (post,) = table.posts()
    assert (response.status_code, response.url) == (302, f"/c/barrow/t/1/?page=1#p-{post.key}")
    assert post.speaker == "Brisa"
    page = table.reader.read()
    assert "<strong>lights</strong>" in page
    assert page.count("<article") == 1


def test_a_resent_form_posts_and_rolls_once(table):
    form = table.player1.form()
    first = form.send(body="[roll]2d6[/roll]", nonce="abc")
    second = form.send(body="[roll]2d6[/roll]", nonce="abc")
    assert second.url == first.url
    assert len(table.posts()) == 1
    assert [body["nonce"] for body in table.rolls()] == ["abc"]


def test_an_old_form_with_new_text_is_a_new_post(table):
    form = table.player1.form()
    form.send(body="First thoughts")
    form.send(body="Second thoughts")
    assert [post.source for post in table.posts()] == ["First thoughts", "Second thoughts"]


def test_a_second_tab_draws_nothing_and_names_the_entry_that_used_its_dice(table):
    first, second = table.player1.form(), table.player1.form()
    first.send(body="[roll]1d20[/roll]")
    response = second.send(body="Again: [roll]1d20[/roll]")
    used = table.posts()[0].entries.get().n
    assert response.status_code == 422
    assert f"entry {used} of the roll log" in response.text
    assert len(table.rolls()) == 1

    second.again(response).send()
    assert table.posts()[-1].source == "Again: [roll]1d20[/roll]"
    assert len(table.rolls()) == 2


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({"body": "I swing. [roll]2d20k1[/roll]"}, "write 2d20kh1"),
        ({"body": "[roll]1d6[/roll] [roll secret]1d6[/roll]"}, "roll"),
        ({"body": "[private=Nobody]psst[/private]"}, "Nobody"),
        ({"body": "[roll]1d6[/roll]", "nonce": "ñ!"}, "letters and digits"),
        ({"body": "Mine now.", "speaker": "2"}, "not yours"),
        ({"body": "Mine now.", "speaker": "x"}, "whole number"),
        ({"body": "Who, me?", "name": "The King"}, "Only a GM"),
        ({"body": " \r\n "}, "Write something"),
        ({"body": "x" * 100_001}, "100,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refused_post_names_the_cause_keeps_the_text_and_draws_nothing(table, sent, cause):
    form = table.player1.form()
    response = form.send(sent)
    assert response.status_code == 422
    assert cause in response.text.partition('role="alert"')[2][:400]
    assert form.again(response)["body"].split() == sent["body"].split()
    assert (table.posts(), table.rolls()) == ([], [])


def test_the_server_never_fills_in_a_nonce(table):
    table.player1.form().send(body="[roll]1d6[/roll]")
    assert table.rolls()[0]["nonce"] == ""


def test_pages_hold_25_posts_and_a_secret_leaves_no_hole(table):
    for n in range(1, 28):
        last = table.gm.write(f"Post {n}.")
        if n == 25:
            table.gm.write("[private=player1]Between pages[/private]")
    articles = {
        (who.name, page): who.read(f"t/1/?page={page}").count("<article")
        for who in (table.player1, table.player2)
        for page in (1, "last")
    }
    assert articles == {
        ("player1", 1): 26,
        ("player1", "last"): 2,
        ("player2", 1): 25,
        ("player2", "last"): 2,
    }
    assert table.player2.get(f"p/{last.key}/").url.endswith(f"?page=2#p-{last.key}")


def test_the_sixty_first_post_in_a_minute_is_refused(table):
    form = table.player1.form()
    prose = posting.read_prose(table.player1.viewer, "Again.")
    for _ in range(60):
        actions.write_post(table.player1.by, table.thread(2), prose)
    response = form.send(body="One too many")
    assert "60 posts a minute" in response.text
    assert form.again(response)["body"] == "One too many"
    table.player2.write("Others are not held up.")


def test_a_reader_cannot_post_by_any_door(table):
    with pytest.raises(Refusal, match="Readers"):
        table.reader.write("Let me in")


def test_times_are_in_the_readers_zone(table):
    post = table.gm.write("Dawn.")
    table.player1.send("/accounts/settings/", {"time_zone": "Asia/Kathmandu", "mail": "off"})
    assert "+05:45" in table.player1.read()
    assert "+05:45" in table.player1.read("t/1/poll/?after=")
    assert f"{post.created:%H:%M}" in table.player2.read()


@pytest.mark.parametrize("game", ["torchbearer", "torg", "custom"])
@pytest.mark.parametrize("role", ["gm", "player1"])
def test_a_thread_page_takes_at_most_twelve_queries_whatever_it_holds(new_table, game, role):
    table = new_table(game)
    for n in range(8):
        table.player2.write(f"[roll]1d6[/roll] [private=player1]Psst {n}[/private]", character=2)
        table.gm.write("@player1 [roll secret]2d6[/roll]")
    skill = {"torchbearer": {"skill": "Scout", "ob": 2}, "torg": {"skill": "find"}}.get(game, {})
    if game == "custom":
        table.gm.move("start_order")
    for who in (1, 2, 1):
        table.gm.move("call", who=who, **skill)
    client = getattr(table, role).client
    with CaptureQueriesContext(connection) as queries:
        page = client.get(table.url("t/1/?page=last")).text
    assert page.count("<article") == 19 + (game == "custom")
    assert len(queries) <= 12, [query["sql"][:90] for query in queries]


def test_the_rest_of_a_long_line_of_mechanics_is_folded_and_left_out_of_notices():
    line = posting.line("Shuffle 1.\n<Hero> ×10")
    assert line.html == "<li><details><summary>Shuffle 1.</summary>&lt;Hero&gt; ×10</details></li>"
    assert line.excerpt == "Shuffle 1."


def test_a_secrets_label_names_the_gm_once(table):
    table.player1.write("[private=gm]One[/private] [private=gm, player2, cogm]Two[/private]")
    page = table.player1.read()
    assert "Secret for the GM: " in page and "Secret for player2, cogm and the GM: " in page
