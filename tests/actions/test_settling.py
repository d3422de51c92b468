"""An action's work follows what it changes, and every scene still knows whose move it is."""

import random
from contextlib import suppress
from datetime import date
from types import SimpleNamespace

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from games import fields, moves
from games.refusal import Refusal
from pbp import audience, jobs
from pbp.accounts.models import User
from pbp.actions.campaigns import pausing
from pbp.actions.characters import npcs, sheets
from pbp.actions.play import moves as play
from pbp.actions.play import undoing
from pbp.actions.posts import editing
from pbp.actions.seats import membership
from pbp.actions.threads import arranging, starting
from pbp.actions.turns import absences
from pbp.campaigns.models import Party
from pbp.ledger import Submission
from pbp.play.models import Wait
from pbp.queries.awaited import awaited
from pbp.queries.scene import Scene
from pbp.rolls.models import Entry
from pbp.threads.models import Thread
from tests.actions.busy import CALLS, more_npcs, more_threads, open_scenes
from tests.actions.turns import ask
from tests.games.harness import random_answers

pytestmark = pytest.mark.usefixtures("unchecked_queries")


@pytest.fixture(autouse=True)
def _no_rates(settings):
    settings.RATE_LIMITS = False


def set_away(person, away):
    until = date(2999, 1, 1) if away else None
    User.objects.filter(pk=person.user.pk).update(
        away_from=until and date(2000, 1, 1), away_until=until
    )
    absences.note_absence(Submission(person.campaign), person.seat)


def lapse(table, row):
    play.lapse(Submission(table.campaign, at=row.deadline), row)


def close_session(table):
    offer = play.closing(Scene(table.campaign, table.thread()))
    play.close_session(table.gm.by, table.campaign.session, fields.prefilled(offer.fields))


def queries_of_each_action(table):
    gm, npc = table.gm, table.campaign.rulebook.quick_npc(4)
    zoe = table.player2.character
    hurt = table.gm.state().sheet(2).but(luck=9)
    actions = {
        "post": lambda: gm.write("Hello"),
        "add an NPC": lambda: npcs.add_npcs(gm.by, "Rat", npc),
        "undo": lambda: undoing.undo(gm.by, table.campaign.events.latest("pk")),
        "add 30 NPCs": lambda: npcs.add_npcs(gm.by, "Bat", npc, 30),
        "retire one": lambda: npcs.set_npcs_standing(gm.by, [4], retired=True),
        "call": lambda: gm.move("call", who=2),
        "roll": lambda: table.player2.move("roll"),
        "void": lambda: play.void(gm.by, Entry.objects.latest("n"), "a slip"),
        "lapse": lambda: lapse(table, table.open_tests()[-1]),
        "award": lambda: gm.move("trophy", about=2),
        "edit a sheet": lambda: sheets.edit_sheet(gm.by, zoe, zoe.name, zoe.sheet, hurt),
        "close": lambda: close_session(table),
        "pause": lambda: pausing.set_status(gm.by, "paused"),
        "resume": lambda: pausing.set_status(gm.by, "active"),
        "go away": lambda: set_away(table.player1, True),
        "join": lambda: table.seat("player3"),
        "leave": lambda: membership.leave(table.player1.by),
    }
    counts = {}
    for name, action in actions.items():
        with CaptureQueriesContext(connection) as queries:
            action()
        counts[name] = len(queries)
    return counts


@pytest.mark.parametrize("private", [False, True])
def test_no_action_makes_more_queries_for_scenes_parties_asks_or_npcs_that_it_leaves_alone(
    table, private
):
    counts = []
    for many in (2, 30):
        with transaction.atomic():
            open_scenes(table.gm, many, private=private)
            more_npcs(table.campaign, many)
            for number, thread in enumerate(more_threads(table.campaign, many), 2):
                party = Party.objects.create(campaign=table.campaign, number=number, state={})
                Thread.objects.filter(pk=thread.pk).update(party=party)
            for _ in range(many // 2):
                post = ask(table, table.player2, thread=2)
                edit = editing.read_edit(table.gm.viewer, post, "Well?")
                editing.edit_post(table.gm.by, post, edit, 0)
            counts.append(queries_of_each_action(table))
            transaction.set_rollback(True)
    assert counts[0] == counts[1]
    assert counts[1]["add an NPC"] <= 150


def assert_fully_settled(table):
    """As if each busy thread had been loaded and settled by itself."""
    wanted = []
    for row in table.open_tests():
        scene = Scene(table.campaign, row.thread)
        assert moves.settle(scene.table) == scene.table
        offers = list(scene.table.procedures[row.number].offers(scene.table))
        for wait in awaited(scene.cast, offers, row.thread, overdue=row.overdue):
            wanted.append((row.pk, row.thread_id, wait.seat_id, wait.who, wait.what, row.deadline))
    columns = ("procedure", "thread", "seat", "who", "what", "deadline")
    assert sorted(Wait.objects.values_list(*columns), key=repr) == sorted(wanted, key=repr)


def act_at_random(table, rng, threads):
    gm, game = table.gm, table.campaign.rulebook
    player, thread = rng.choice([table.player1, table.player2]), rng.choice(threads)

    def move():
        offered = [m for m in gm.moves(thread) if not m.offer.blocked]
        here = [m for m in offered if not m.row or m.row.thread.number == thread]
        [chosen] = rng.choices(here, [30 if m.offer.waiting else 1 for m in here])
        answers = random_answers(chosen.offer.fields, rng)
        play.make_move(gm.by, table.thread(thread), chosen.token, answers, narrated=True)

    def call():
        gm.move("call", thread=thread, **{**CALLS[game.key], "who": rng.choice([1, 1, 2])})

    def order():
        orders = [each.value for each in game.orders if rng.random() < 0.5]
        sheets.give_orders(player.by, player.character, orders)

    def lock():
        row = table.thread(thread)
        arranging.arrange_thread(gm.by, row, row.title, row.kind, locked=not row.locked)

    def void():
        for entry in Entry.objects.filter(kind="roll", voided=False).order_by("-n")[:1]:
            play.void(gm.by, entry, "a slip")

    others = [
        *(order, lock, void),
        lambda: [lapse(table, row) for row in table.open_tests()[:1]],
        lambda: set_away(player, not player.seat.away),
        lambda: undoing.undo(gm.by, table.campaign.events.latest("pk")),
        lambda: close_session(table),
    ]
    with suppress(Refusal):
        rng.choice([move] * 8 + [call] * 3 + others)()


@pytest.mark.parametrize("game", ["torchbearer", "torg"])
def test_random_play_in_several_scenes_leaves_the_waits_of_a_full_settling(
    new_table, loaded_dice, game
):
    table, rng = new_table(game), random.Random(1)
    loaded_dice(*(rng.randint(1, 6) for _ in range(2000)))
    both = audience.of([table.player1.seat.number, table.player2.seat.number])
    for who in (audience.EVERYONE, both, audience.of([table.player1.seat.number])):
        starting.start_thread(table.gm.by, "Aside", "scene", who=who)
    busiest = 0
    for _ in range(50):
        act_at_random(table, rng, [1, 3, 4, 5])
        assert_fully_settled(table)
        busiest = max(busiest, len({row.thread_id for row in table.open_tests()}))
    assert busiest >= 3


@pytest.mark.parametrize("by_order", [False, True])
def test_a_last_possibility_spent_in_one_scene_ends_the_wait_for_it_in_another(
    torg_table, loaded_dice, by_order
):
    """An order spends it while scenes settle, and after the other scene's turn to."""
    table, gm, brisa = torg_table, torg_table.gm, torg_table.player1.character
    poor = gm.state().sheet(1).but(possibilities=1)
    sheets.edit_sheet(gm.by, brisa, brisa.name, brisa.sheet, poor)
    starting.start_thread(gm.by, "Aside", "scene", who=audience.of([brisa.seat.number]))
    loaded_dice(5, 5, 5)
    gm.move("call", who=1, skill="Perception", difficulty=60)
    table.player1.move("roll")
    gm.move("call", thread=3, who=3, target=1, skill="unarmed combat")
    gm.move("spend", thread=3)
    assert Wait.objects.filter(who="Brisa", thread__number=1).exists()
    if by_order:
        sheets.give_orders(table.player1.by, brisa, ["counter_when_target"])
    else:
        table.player1.move("counter", thread=3)
    assert gm.state().sheet(1).possibilities == 0
    assert_fully_settled(table)


def test_a_test_that_goes_on_by_itself_is_told_in_its_own_scene(new_table, loaded_dice):
    table = new_table("torg")
    starting.start_thread(table.gm.by, "Elsewhere", "scene")
    table.gm.move("call", **{**CALLS["torg"], "who": 2})
    table.gm.move("call", thread=3, **CALLS["torg"])
    loaded_dice(5)
    table.player1.move("roll", thread=3)
    here, there = len(table.posts(1)), len(table.posts(3))
    set_away(table.player1, True)
    assert (len(table.posts(1)), len(table.posts(3))) == (here, there + 1)


def test_the_sweep_leaves_the_lock_free_between_long_runs_of_rows(monkeypatch):
    done, clock = [], SimpleNamespace(now=0.0)
    time = SimpleNamespace(monotonic=lambda: clock.now, sleep=lambda seconds: done.append("rest"))
    monkeypatch.setattr(jobs, "time", time)

    def work(row):
        clock.now += 0.3
        done.append(row)

    jobs.for_each(range(5), work)
    assert done == [0, 1, "rest", 2, 3, "rest", 4]


def test_a_party_of_hundreds_is_not_all_asked_to_help(new_table):
    table = new_table("torchbearer")
    more_npcs(table.campaign, 100)
    zoe = table.player2.character
    table.campaign.characters.filter(npc=True).update(npc=False, seat=zoe.seat, sheet=zoe.sheet)
    table.gm.move("call", **CALLS["torchbearer"])
    helpers = [move.offer.by for move in table.player2.moves() if move.offer.key == "help"]
    assert helpers == list(range(2, 52))
