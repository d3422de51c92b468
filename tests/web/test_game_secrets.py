"""A number or a card can carry no marker, so each is kept secret twice, with different values.

Whoever may not know it must get the same pages both times, down to the odds and the buttons.
"""

import re

import pytest
from django.db import transaction

from pbp import sweep
from pbp.actions.characters import sheets as characters
from pbp.push import signing
from pbp.threads.models import Post
from tests.web.hunting import addresses, read

pytestmark = [pytest.mark.one_database, pytest.mark.usefixtures("unchecked_queries")]

# Keys, hashes, signatures, tokens and times.
BY_CHANCE = re.compile(
    r':\w{6}:[\w-]{43}|[0-9a-f]{12,}|csrfmiddlewaretoken" value="\w+"|"token": "\w{64}"'
    r"|\d{10}\.\d{6}|([A-Z][a-z]{2} )?\d\d:\d\d(:[\d.]+)?"  # a day's name, after midnight
)


def shown_after(table, keep, value, people):
    """What each person can then read. The move is taken back."""
    with transaction.atomic():
        before = Post.objects.count()
        keep(value)
        assert sweep.once() == []
        found = list(addresses(table, Post.objects.order_by("id")[before:]))
        shown = [[BY_CHANCE.sub("", read(client, each)) for each in found] for client in people]
        transaction.set_rollback(True)
    return shown


def check(table, keep, values, *, knows, others):
    signing.public_key()  # or each try would make one, and take it back
    clients = [person.client for person in others]
    first, second = (shown_after(table, keep, value, clients) for value in values)
    for one, other in zip(first, second, strict=True):
        for page, twin in zip(one, other, strict=True):
            assert page.splitlines() == twin.splitlines()
    # Or the comparison would be one that cannot fail.
    client, pages = knows.client, set()
    for value in values:
        with transaction.atomic():
            keep(value)
            pages.add(BY_CHANCE.sub("", read(client, table.url("t/1/"))))
            transaction.set_rollback(True)
    assert len(pages) == 2


@pytest.mark.parametrize(
    ("game", "skill", "number"), [("torchbearer", "Health", "ob"), ("torg", "find", "difficulty")]
)
def test_a_hidden_number_changes_nothing_for_the_player(new_table, game, skill, number):
    table = new_table(game)

    def call(value):
        table.gm.move("call", who=1, skill=skill, hidden=True, **{number: value})

    check(table, call, (2, 9), knows=table.gm, others=[table.player1])


@pytest.mark.parametrize(("scripter", "opponent"), [("player1", "gm"), ("gm", "player1")])
def test_a_script_changes_nothing_for_the_other_side(new_table, scripter, opponent):
    table = new_table("torchbearer")
    characters.make_npc(table.gm.by, "Eel", table.campaign.rulebook.quick_npc(3))
    table.gm.move("conflict", foes=[3], captain=1, disposition=4)
    table.player1.move("roll")
    if any(move.offer.key == "stand" for move in table.player1.moves()):
        table.player1.move("stand")
    scripter, opponent = getattr(table, scripter), getattr(table, opponent)

    def script(action):
        scripter.move("script", action_1=action, action_2=action, action_3=action)

    check(table, script, ("Feint", "Defend"), knows=scripter, others=[opponent])


def test_a_hand_of_cards_changes_nothing_for_the_gm_even_viewing_as_its_player(
    new_table, loaded_dice
):
    table = new_table("torg")
    table.cogm.send(f"gm/members/{table.player1.seat.number}/view/")

    def deal(card):
        loaded_dice(card, *[1] * 7)
        table.gm.move("deal")

    check(table, deal, (143, 60), knows=table.player1, others=[table.gm, table.cogm])
