"""Things through the site: sent twice, from a stale tab, undone, and by the wrong person."""

import pytest

from games.refusal import Refusal
from games.torchbearer import things
from pbp.actions.play import moves, undoing
from pbp.rolls.models import Entry

BRISA, ZOE = 1, 2


@pytest.fixture
def delve(new_table):
    return new_table("torchbearer")


def key(table, who, name):
    return things.key_of(next(i for i in table.gm.state().sheet(who).items if i.name == name))


def stock(table, name):
    state = table.gm.state()
    places = (state.sheet(BRISA).items, state.sheet(ZOE).items, state.party.pile)
    return [sum(item.count for item in items if item.name == name) for items in places]


def test_a_gift_is_made_once_from_two_tabs_and_only_by_its_owner(delve):
    token = delve.player1.token(key(delve, BRISA, "Candles"))
    path = f"t/1/move/{token}/"
    first, second = (delve.player1.form("m1-" + token.replace(".", "-"), path) for _ in range(2))
    assert delve.player2.send(path, {"f-do": f"give:{ZOE}"}).status_code == 404
    assert token not in delve.player2.read("characters/1/")
    first.pressing(f"give:{ZOE}")
    assert [first.send({"f-count": "1"}).status_code for _ in range(2)] == [302, 302]
    stale = second.pressing(f"give:{ZOE}").send({"f-count": "1"})
    assert "no longer open" in stale.content.decode()
    assert stock(delve, "Candles") == [3, 1, 0]


def test_two_players_cannot_take_one_thing_and_undo_never_doubles_it(delve):
    loot = delve.gm.move("loot", thing_0="Opal", thing_0_value=2, thing_1="Bones")
    opal = delve.gm.state().party.pile[0].key
    brisa, zoe = (
        person.form(f"m1-0-pick-up-{n}-{n}").pressing(opal)
        for n, person in ((BRISA, delve.player1), (ZOE, delve.player2))
    )
    brisa.send()
    taken = delve.campaign.events.latest("id")
    assert "no longer in the pile" in zoe.send().content.decode()
    gift = delve.player1.move(key(delve, BRISA, "Opal"), do=f"give:{ZOE}")
    for event in (loot, taken):
        with pytest.raises(Refusal, match="Undo the later change first"):
            undoing.undo(delve.gm.by, event)
    delve.player2.move("test", skill="Resources", treasure=["1:2:Opal"])
    assert stock(delve, "Opal") == [0, 0, 0]
    with pytest.raises(Refusal):
        undoing.undo(delve.gm.by, gift)
    moves.void(delve.gm.by, Entry.objects.get(kind="roll"), "Wrong shop")
    undoing.undo(delve.gm.by, gift)
    undoing.undo(delve.gm.by, taken)
    assert stock(delve, "Opal") == [0, 0, 1]


def test_leaving_town_is_undone_with_its_tests(delve):
    delve.gm.move("town")
    delve.player1.move("lifestyle", what="Inn", cost=2)
    left = delve.gm.move("adventure")
    assert len(delve.open_tests()) == 2
    undoing.undo(delve.gm.by, left)
    assert not delve.open_tests()
    assert "Brisa <b>Ob 2</b>" in delve.player2.read()
