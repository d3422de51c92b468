import json
import re
from datetime import timedelta
from html import unescape

import pytest
from django.utils import timezone

from games.refusal import Refusal
from pbp import sweep
from pbp.actions.campaigns import pausing
from pbp.actions.post_polls import adding, closing, voting
from pbp.actions.posts import editing, moving, reacting, removing, reports, secrets
from pbp.actions.seats import membership
from pbp.actions.threads.arranging import arrange_thread
from pbp.actions.turns import asking, shifting
from pbp.ledger import Submission
from pbp.moderation.models import Report
from pbp.play.models import Wait
from pbp.polls import wording
from pbp.polls.models import MOST_OPEN, PostPoll, SecretChoice
from pbp.threads.models import Bookmark
from pbp.transfer import archive, exporting, importing
from tests.actions.turns import awaited, later, ways_in
from tests.hosting.files import Unpacked

BOTH = ["Brisa", "Zoë O’Hara"]
WAYS = ["Left", "Right", "Back"]
TYPED = {"poll-question": "Which way?", "poll-options": "- Left\r\n\r\n- Right\r\n- left"}
one_database = pytest.mark.one_database


def start(person, text="A fork.", **more):
    post = person.write(text)
    return PostPoll.objects.get(
        key=adding.add_poll(person.by, post, "Which way?", WAYS, **more).result
    )


def vote(person, post_poll, option):
    address = f"polls/{post_poll.key}/vote/{option}/"
    return person.send(address, headers={"HX-Request": "true"})


def card(person):
    found = re.search(r'<div class="card post-poll".*?</p>', person.read(), re.S)
    return found[0] if found else ""


def words(html):
    return " ".join(unescape(re.sub(r"<.*?>", " ", html)).split())


def results(table, thread=1):
    lines = (part for post in table.posts(thread) for part in post.parts.filter(kind="line"))
    return [line.text.partition("has closed. ")[2] for line in lines if "poll" in line.text]


def edit(person, post, text):
    post.refresh_from_db()
    editing.edit_post(
        person.by, post, editing.read_edit(person.viewer, post, text), len(post.edits)
    )


@pytest.mark.parametrize(
    ("typed", "options"),
    [
        ("1. Left\r\n\r\n2) Right\r\n", ["Left", "Right"]),
        ("•\tLeft\n  * Right \n-\n– left\n-Back", ["Left", "Right", "Back"]),
        ("\ufeffa) Zoe\u0308’s  way\n(b) ZOË'S way\n- [ ] Mine", ["Zoë’s way", "Mine"]),
        ("-1 to Ob\n1.5 miles\nA. Crow\n3", ["-1 to Ob", "1.5 miles", "A. Crow", "3"]),
    ],
)
def test_a_messy_list_of_options_reads_like_a_clean_one(typed, options):
    assert wording.read_options(typed) == options


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Left\nleft", "at least two"),
        ("\n".join("abcdefghijk"), "this one has 11"),
        (f"Left\n{'far ' * 30}", "100 characters"),
        ("Left\nRight [gm]a trap[/gm]", "plain text"),
    ],
)
def test_options_that_make_no_poll_are_refused_with_the_cause(typed, cause):
    with pytest.raises(Refusal, match=cause):
        wording.read_options(typed)


def test_a_post_and_its_poll_are_sent_together_once_or_kept_on_a_refusal(table):
    form = table.player1.form()
    form = form.again(form.send(body="A fork.", preview="poll"))
    split = "[private=Zoë]Psst.[/private] [private=reader]Hush.[/private]"
    for wrong in ({"poll-options": "Left"}, {"body": split}, {"body": " ", "poll-options": "Left"}):
        sent = {"body": "A fork.", **TYPED, **wrong}
        refused = form.send(sent)
        assert (refused.status_code, table.posts()) == (422, [])
        assert {name: form.again(refused)[name] for name in sent} == sent
    assert [form.send(TYPED).status_code for _ in range(2)] == [302, 302]
    post_poll = PostPoll.objects.get()
    assert (table.posts(), post_poll.options) == ([post_poll.post], ["Left", "Right"])
    assert later(23) < post_poll.deadline < later(24)


@one_database
def test_a_poll_is_added_afterwards_by_the_author_alone_and_can_be_withdrawn(table):
    post = table.player1.write("A fork.")
    assert table.gm.get(f"p/{post.key}/add-poll/").status_code == 404
    table.player1.form("add-poll", f"p/{post.key}/add-poll/").send(TYPED)
    closer = f"polls/{PostPoll.objects.get().key}/close/"
    assert table.player2.get(closer).status_code == 404
    table.gm.form("close-poll", closer).pressing("withdraw").send()
    assert (card(table.player1), awaited(table.gm), results(table)) == ("", [], [])
    assert "Add a poll" in table.player1.read(f"p/{post.key}/menu/")


def test_a_poll_awaits_each_player_and_closes_soon_after_the_last_has_voted(table):
    post_poll = start(table.gm)
    sweep.once()
    table.player1.read()
    assert ways_in(table.player1) == [table.url(f"p/{post_poll.post.key}/")]
    assert "Brisa to vote on “Which way?”" in table.player1.read("/notices/")
    table.player1.write("Words are no vote.")
    assert awaited(table.gm) == BOTH
    for option in (0, 1, 1):
        vote(table.player1, post_poll, option)
    vote(table.gm, post_poll, 1)
    assert "Left Right gm, Brisa · 2 votes Back" in words(card(table.reader))
    assert (awaited(table.gm), vote(table.reader, post_poll, 0).status_code) == (BOTH[1:], 404)
    vote(table.player2, post_poll, 2)
    assert (sweep.once(), results(table)) == ([], [])
    vote(table.player2, post_poll, 0)
    assert (sweep.once(later(0.1)), results(table)) == ([], ["“Right” wins, with 2 of 3 votes."])
    assert "Left Zoë O’Hara · 1 vote" in words(card(table.gm))
    assert "has closed" in vote(table.player1, post_poll, 0).text
    assert "Right: gm, Brisa" in table.reader.read("story/?format=html&threads=1")


@one_database
def test_an_ask_and_a_poll_on_one_post_keep_apart(table):
    post_poll = start(table.gm, hours=48)
    asking.ask(table.gm.by, post_poll.post, [table.player1.seat.number], 12)
    vote(table.player1, post_poll, 0)
    assert awaited(table.gm) == BOTH
    assert sweep.once(later(13)) == []
    assert (awaited(table.gm), results(table)) == (BOTH[1:], [])


def test_the_deadline_moves_with_downtime_and_pauses_and_closes_it_once(table):
    post_poll = start(table.gm)
    vote(table.gm, post_poll, 0)
    vote(table.player1, post_poll, 2)
    gap = shifting.Gap(timezone.now(), timedelta(hours=10), table.campaign.events.latest("pk").pk)
    shifting.shift_deadlines(Submission(table.campaign, at=later(10)), gap)
    assert (sweep.once(later(30)), results(table)) == ([], [])
    pausing.set_status(table.gm.by, "paused")
    assert (sweep.once(later(40)), results(table)) == ([], [])
    pausing.set_status(Submission(table.campaign, table.gm.seat, at=later(40)), "active")
    assert (sweep.once(later(60)), results(table)) == ([], [])
    assert Wait.objects.get().deadline == PostPoll.objects.get().deadline
    assert sweep.once(later(65)) == sweep.once(later(65)) == []
    assert results(table) == ["“Left” and “Back” are tied, with 1 vote each."]
    assert awaited(table.gm) == []


@one_database
def test_who_is_awaited_follows_joining_muting_leaving_and_locking(table):
    post_poll, gm = start(table.gm), table.gm
    vote(table.player1, post_poll, 0)
    arrange_thread(gm.by, table.thread(), "Shut", "scene", locked=True)
    assert (sweep.once(later(30)), awaited(gm), results(table)) == ([], [], [])
    arrange_thread(gm.by, table.thread(), "Open", "scene", locked=False)
    newcomer = table.seat("newcomer")
    membership.mute(gm.by, table.player2.seat, True)
    assert (awaited(gm), vote(table.player2, post_poll, 0).status_code) == (["newcomer"], 409)
    membership.leave(newcomer.by)
    assert (sweep.once(later(0.1)), results(table)) == ([], ["“Left” wins, with 1 of 1 vote."])


def test_a_secret_vote_looks_the_same_to_everyone_else_whatever_it_is(table):
    post_poll, gm = start(table.gm, secret=True), table.gm
    table.seat("slow")
    vote(table.player2, post_poll, 0)
    table.cogm.send(f"gm/members/{table.player1.seat.number}/view/")

    def seen():
        story = gm.read("story/?format=html&threads=1&secrets=on")
        edition = re.findall(r'data-block="\w+"', gm.read())
        return card(gm), card(table.cogm), story, edition, gm.viewer.revision

    vote(table.player1, post_poll, 1)
    before = seen()
    vote(table.player1, post_poll, 2)
    assert seen() == before
    assert "Left Right Back Closes" in words(card(gm))
    assert '/2/" hx-swap="none" aria-pressed="true"' in card(table.player1)
    events = table.campaign.events.filter(verb="vote")
    assert set(events.values_list("summary", "result", "changes")) == {("", "", None)}
    own = json.loads(table.player1.read("/accounts/data.json"))
    assert [each["option"] for each in own["secret_choices"]] == [2]
    pausing.set_status(gm.by, "ended")
    assert "Left Right Back Closed. There is no count" in words(card(gm))
    assert PostPoll.objects.get().tallies == []
    assert not SecretChoice.objects.exists()


@one_database
def test_a_secret_poll_cannot_be_closed_early(table):
    post_poll = start(table.gm, secret=True)
    table.seat("slow")
    for person, option in ((table.gm, 0), (table.player1, 1), (table.player2, 1)):
        vote(person, post_poll, option)
    assert "close" not in table.gm.form("close-poll", f"polls/{post_poll.key}/close/").buttons
    with pytest.raises(Refusal, match="only withdrawn"):
        closing.close_poll(table.gm.by, post_poll.key)
    assert (sweep.once(later(25)), results(table)) == ([], ["“Right” wins, with 2 of 3 votes."])


@one_database
@pytest.mark.parametrize("other", ["gm", "player2"])
def test_two_secret_votes_get_no_count_at_the_deadline(table, other):
    post_poll = start(table.gm, secret=True)
    table.seat("slow")
    vote(getattr(table, other), post_poll, 0)
    vote(table.player1, post_poll, 1)
    sweep.once(later(25))
    assert "Left Right Back Closed. There is no count" in words(card(table.gm))
    assert PostPoll.objects.get().tallies == []


@one_database
def test_the_last_vote_in_a_paused_campaign_closes_the_poll(table):
    post_poll = start(table.gm)
    pausing.set_status(table.gm.by, "paused")
    for person in (table.player1, table.player2):
        vote(person, post_poll, 0)
    assert results(table) == ["“Left” wins, with 2 of 2 votes."]


@one_database
def test_the_notice_of_a_result_gives_the_question_and_comes_from_nobody(table):
    post_poll = start(table.gm)
    vote(table.player1, post_poll, 0)
    closing.close_poll(table.gm.by, post_poll.key)
    sweep.once()
    notices = words(table.player2.read("/notices/"))
    assert "A poll has closed in" in notices
    assert "“Which way?” “Left” wins, with 1 of 1 vote." in notices
    assert table.posts()[-1].seat is None


@one_database
def test_a_vote_leads_to_its_poll_unless_that_is_among_the_unread(table):
    post = start(table.gm).post
    assert ways_in(table.player1) == [table.url("t/1/#unread")]
    assert "Poll: “Which way?”" in table.player1.read()
    Bookmark.objects.update_or_create(
        seat=table.player1.seat, thread=post.thread, defaults={"read": post.pk}
    )
    start(table.gm)
    assert ways_in(table.player1) == [table.url(f"p/{post.key}/")]


@one_database
def test_with_no_text_the_question_is_the_post_and_is_said_once(table):
    form = table.player1.form()
    assert [form.send(TYPED).status_code for _ in range(2)] == [302, 302]
    assert [post.source for post in table.posts()] == ["Which way?"]
    assert words(card(table.gm)).startswith("Left Right Closes")


@one_database
def test_a_poll_sent_with_a_roll_stays_under_its_dice_as_the_test_goes_on(table):
    table.gm.move("call")
    table.player1.form().pressing("send").send(TYPED, body="I leap.")
    table.player1.move("boast")
    above = table.gm.read().partition("I leap.")[2].partition("card post-poll")[0]
    assert 'class="fold"' in above


@one_database
def test_a_whispered_poll_spreads_only_when_all_of_its_post_is_revealed(table):
    gm, whisper = table.gm, "[private=Brisa]Choose.[/private]"
    post = start(gm, whisper).post
    edit(gm, post, f"Night falls. {whisper}")
    assert (card(table.player2), awaited(gm)) == ("", ["Brisa"])
    assert "Which way" not in gm.read("story/?format=html&threads=1")
    secrets.reveal_secret(gm.by, post, post.parts.exclude(secret=None).latest("pk").secret, 1)
    assert card(table.player2) and awaited(gm) == BOTH
    edit(gm, post, "[private=Zoë]Quite other words.[/private]")
    assert (card(table.reader), awaited(table.reader)) == ("", [])


@one_database
def test_a_poll_goes_down_comes_back_and_moves_with_its_post(table):
    post_poll, gm = start(table.player1), table.gm
    post = post_poll.post
    reports.send(table.player2.by, post, "Leading")
    assert Report.objects.get().quoted.endswith("Poll: Which way? Left / Right / Back")
    removing.delete_post(table.player1.by, post)
    assert (card(gm), awaited(gm), vote(gm, post_poll, 0).status_code) == ("", [], 404)
    removing.restore_post(table.player1.by, post)
    moving.move_post(gm.by, post, table.thread(2))
    assert set(Wait.objects.values_list("thread__number", "who")) == {
        (2, "player1"),
        (2, "player2"),
    }
    closing.close_poll(table.player1.by, post_poll.key)
    removing.hide_post(gm.by, post, "Not here")
    assert "Which way?”" not in table.reader.read("t/2/")
    removing.restore_post(gm.by, post)
    assert results(table, 2) == ["Nobody voted."]


@one_database
def test_the_limit_on_open_polls_is_each_seats_own(table):
    for _ in range(MOST_OPEN):
        start(table.gm)
    with pytest.raises(Refusal, match=f"limit is {MOST_OPEN} open polls"):
        start(table.gm)
    assert start(table.player1).open


@one_database
def test_no_poll_is_made_with_a_length_that_an_import_would_refuse(table):
    with pytest.raises(Refusal, match="how long"):
        start(table.gm, hours=72)


def test_a_secret_poll_travels_without_its_choices_and_still_finishes(table, tmp_path):
    post_poll, slow, path = start(table.gm, secret=True), table.seat("slow"), tmp_path / "out.zip"
    vote(table.player1, post_poll, 1)
    vote(table.player2, post_poll, 0)
    reacting.react(table.reader.by, post_poll.post, "agree")
    with archive.creating(path, archive.EXPORT) as out:
        exporting.write(table.campaign, out)
    table.campaign.delete()
    file = Unpacked(path)
    assert [row["option"] for row in file.tables["polls.vote"]] == [None, None]
    assert "polls.secretchoice" not in file.tables
    file.tables["polls.postpoll"][0]["tallies"] = [10**9, 0, 0]
    file.pack(tmp_path / "forged.zip")
    with (
        archive.opening(tmp_path / "forged.zip", archive.EXPORT) as source,
        pytest.raises(Refusal, match="a poll does not agree"),
    ):
        importing.read(source)
    with archive.opening(path, archive.EXPORT) as source:
        table._campaign = importing.read(source)
    assert (sweep.once(later(100)), results(table)) == ([], [])
    for person in (table.player1, slow):
        table.campaign.seats.filter(name=person.name).update(user=person.user)
    with pytest.raises(Refusal, match="it stands"):
        voting.vote(table.player1.by, post_poll.key, 0)
    vote(slow, post_poll, 1)
    sweep.once(later(101))
    assert results(table) == ["“Right” wins, with 2 of 3 votes."]
    assert "👍</span> reader" in slow.read()


def test_a_card_says_why_its_deadline_came_forward(table):
    post_poll = start(table.gm)
    vote(table.player1, post_poll, 0)
    assert "Everyone has voted" not in card(table.player1)
    vote(table.player2, post_poll, 1)
    assert "Everyone has voted. Closes" in card(table.player1)


@one_database
def test_links_to_a_poll_and_the_warning_on_deleting_it_show_its_question(table):
    key = start(table.gm, "Which way?").post.key
    page = table.player1.read()
    assert page.count(f'id="poll-{key}"') == 1 and f'id="poll-{key}"><p>Which way?' in page
    assert "Which way? ”, goes out of view" in words(table.gm.read(f"p/{key}/delete/"))
