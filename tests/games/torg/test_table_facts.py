"""What undo is told of the table."""

from games.torg import GAME
from tests.games.torg.scene import DUKE, GM, PRIEST, SNIPER


def changed(before, after):
    was, now = GAME.table_facts(before), GAME.table_facts(after)
    return {label: (was.get(label), now[label]) for label in now if was.get(label) != now[label]}


def test_the_facts_name_what_a_move_changed_and_no_card_in_a_hand(scene):
    scene.round()
    before = scene.table
    scene.move(GM, "initiative", heroes="up")
    scene.move(GM, "settings", resisted=3)
    assert changed(before, scene.table) == {
        "Heroes’ condition": ("none", "up"),
        "Effects that a possibility resists": ("4", "3"),
    }
    scene.hold(SNIPER, "Action")
    before = scene.table
    scene.hold(SNIPER, "Monologue")
    assert changed(before, scene.table) == {
        "Cards in the pile": ("155", "154"),
        "Cards in Sniper’s hand": ("1", "2"),
    }


def test_one_players_cards_and_actions_do_not_bear_on_anothers_rolls(scene):
    def bearing():
        return [GAME.bearing_on_rolls(scene.table, who) for who in (SNIPER, PRIEST)]

    scene.hold(SNIPER, "Action")
    scene.round()
    for key in ("act", "pool"):
        sniper, priest = bearing()
        scene.move(SNIPER, key)
        assert (bearing()[0] == sniper, bearing()[1] == priest) == (False, True)
    before = bearing()
    scene.move(GM, "initiative", villains="up")
    assert bearing() == before
    scene.move(GM, "initiative", heroes="stymied")
    assert bearing()[1] != before[1]


def test_an_action_involves_its_actor_its_target_and_whoever_spent_on_it(scene):
    scene.roll(11, who=DUKE, target=PRIEST)
    action = scene.procedure.id
    assert scene.procedure.involved() == {DUKE, PRIEST}
    scene.move(DUKE, "spend")
    scene.move(SNIPER, "counter")
    assert scene.finished[action].involved() == {SNIPER, PRIEST, DUKE}
