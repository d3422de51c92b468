"""Erasing an account changes its name where that means the account, and no other word."""

from datetime import date

import pytest
from django.utils import timezone

from pbp import sweep
from pbp.accounts.models import User
from pbp.actions.accounts import erasing
from pbp.actions.campaigns import configuring, transfers
from pbp.actions.characters import sheets, standing
from pbp.actions.posts import editing, moving, removing, secrets
from pbp.actions.seats import joining, membership, viewing
from pbp.actions.threads import readers, starting
from pbp.actions.turns import asking
from pbp.audience import of
from pbp.campaigns.models import Event
from pbp.ledger import Submission
from pbp.moderation.models import JoinRequest
from pbp.naming import Stranger, listing, naming, renamed
from pbp.notices.models import Notice
from pbp.queries.quotes import quoted
from pbp.threads.models import Part, Post
from tests.actions.test_erasing import holding
from tests.actions.turns import ask
from tests.table import Person

RELEASES = pytest.mark.parametrize("old", [False, True], ids=["today’s rows", "release 0.1’s"])


def erase(person, old):
    if old:
        for model in (Event, Part, Notice):
            model.objects.update(named=None)
    erasing.erase(person.user)


def edit(person, post, text):
    editing.edit_post(person.by, post, editing.read_edit(person.viewer, post, text), 0)


def ask_to_join(table, name, welcome):
    person = Person(table, name)
    configuring.configure(table.gm.by, {"recruiting": True})
    joining.ask_to_join(Submission(table.campaign), person.user, "Hello")
    joining.answer_request(table.gm.by, JoinRequest.objects.get().key, welcome=welcome)
    return person


def stored():
    return [
        list(Event.objects.order_by("id").values_list("summary", flat=True)),
        list(Part.objects.order_by("id").values_list("html", "text", "excerpt")),
        list(Post.objects.order_by("id").values_list("source", "names")),
    ]


def test_a_sentence_keeps_its_places_through_nesting_and_renaming(table):
    seats = [table.player1.seat, table.player2.seat]
    sentence = naming("{}: {}.", "A {} b", listing([Stranger("Wren"), *seats], " and "))
    assert sentence == "A {} b: Wren, player1 and player2."
    again = renamed(sentence, sentence.spans, sentence.spans[1:2], "Former member 3")
    names = [(again[start:end], seat) for start, end, seat in again.spans]
    assert names == [("Wren", 0), ("Former member 3", 3), ("player2", 4)]


@RELEASES
def test_the_name_goes_from_everything_that_the_site_ever_writes_it_in(table, old):
    gm, quill = table.gm, ask_to_join(table, "quillon", welcome=True)
    post = quill.write("Words to be quoted. [gm]Aside.[/gm]")
    table.player1.write('[quote="quillon"]\nWords to be\n[/quote] Yes, @Quillon.')
    secrets.reveal_secret(gm.by, post, 0, 0)
    edit(gm, post, "Other words.")
    removing.hide_post(gm.by, post, "Too soon.")
    removing.restore_post(gm.by, post)
    moving.move_post(gm.by, post, table.thread(2))
    asking.pass_on_ask(quill.by, ask(table, table.player1, quill))
    viewing.view_as(gm.by, quill.seat)
    brisa = table.player1.character
    standing.hand_character(gm.by, brisa, quill.seat)
    secrets.grant_secrets(gm.by, brisa, quill.seat.number)
    readers.set_readers(gm.by, table.thread(2), of([3, quill.seat.number]))
    User.objects.filter(pk=quill.user.pk).update(away_from=date.min, away_until=date(8000, 1, 1))
    sweep.once(timezone.now())
    for muted in (True, False):
        membership.mute(gm.by, quill.seat, muted)
    membership.remove(gm.by, quill.seat, ban=True)
    membership.lift_ban(gm.by, quill.seat)
    table.seat("quillon")
    membership.change_role(gm.by, quill.seat, "cogm")
    membership.hand_over(gm.by, quill.seat)
    transfers.take_export(quill.by)
    User.objects.filter(pk=quill.user.pk).update(is_active=False)
    membership.appoint_gm(Submission(table.campaign), gm.seat)
    named = Event.objects.filter(summary__contains="quillon")
    assert len({event.verb for event in named}) == 21

    erase(quill, old)
    assert holding("quillon") == []
    assert "<cite>Former member 6</cite>" in table.player2.read()


@RELEASES
def test_erasing_will_leaves_every_will_test_and_every_other_will(new_table, old):
    table = new_table("torchbearer")
    will, gm = table.seat("Will"), table.gm
    sheets.make_character(gm.by, "Will Turner", table.campaign.rulebook.pregens[0].sheet)
    gm.move("call", who=1, skill="Will", ob=2, stakes="Will she hold?")
    table.player1.move("roll", text="Will you help, @Will Turner?")
    starting.start_thread(gm.by, "Will", "talk", None)
    ghost = gm.write("I leave you nothing. [gm]Lie.[/gm]", name="Will")
    secrets.reveal_secret(gm.by, ghost, 0, 0)
    table.player2.write(
        "[quote=Will]I leave you nothing.[/quote] [private=Will Turner]Hm.[/private]"
    )
    removing.hide_post(gm.by, table.player1.write("Oops."), "Will not do.")
    events, parts, posts = stored()

    erase(will, old)
    joined = next(n for n, summary in enumerate(events) if summary.startswith("Will joined"))
    events[joined] = events[joined].replace("Will", "Former member 6")
    now = stored()
    assert [now[0][: len(events)], *now[1:]] == [events, parts, posts]


@pytest.mark.parametrize(
    ("written", "cut"),
    [
        ("With dice [roll=Luck]2d6[/roll]", "§"),
        ("[roll]2d6[/roll]", "§"),
        ("Hello [gm]and beware[/gm] all", "§"),
        ("It is **bold** and [spoiler=End]dead[/spoiler]", "§"),
        ("I go first. Then a long aside. Then home.", "Then a long aside."),
    ],
)
def test_a_quotes_heading_is_renamed_however_the_quote_differs_from_its_post(table, written, cut):
    will = table.seat("Will")
    quote = table.player1.write(quoted(will.write(written)).replace(cut, "[...]"))
    again = table.player2.write(quoted(quote))
    erase(will, old=False)
    assert "Former member" in Post.objects.get(pk=again.pk).source
    assert "Will" not in str(stored()[1:])


@RELEASES
def test_a_stranger_who_shares_a_characters_name_changes_only_their_own_request(table, old):
    table.gm.move("trophy", about=1)
    stranger = ask_to_join(table, "Brisa", welcome=False)
    erase(stranger, old)
    log = table.gm.read("gm/log/")
    assert "Brisa wins a trophy." in log and "Made Brisa" in log
    assert "Declined someone’s request to join" in log
    assert not Notice.objects.filter(text__contains="Brisa asks").exists()


def test_a_mention_of_the_account_goes_and_one_of_a_namesake_stays(table):
    will = table.seat("Will")
    sheets.make_character(will.by, "Will Turner", table.campaign.rulebook.pregens[0].sheet)
    post = table.gm.write("@will, is @Will Turner ready? [private=Will, Will Turner]Go.[/private]")
    erasing.erase(will.user)
    post.refresh_from_db()
    assert post.source == (
        "@Former member 6, is @Will Turner ready? "
        "[private=Former member 6, Will Turner]Go.[/private]"
    )
    page = table.gm.read()
    assert "@Former member 6<" in page and "@Will Turner<" in page
    assert "Secret for Former member 6, Will Turner and the GM" in page
