"""Whole fights through the real pages, with the GM's presses counted."""

from playwright.sync_api import expect

from games.torg.drama.initiative import printed_on
from pbp.actions.characters import sheets
from pbp.actions.characters.npcs import add_npcs
from pbp.play.models import Wait
from tests.browser import scene
from tests.browser.conftest import PHONE
from tests.browser.trip import Trip

THREAD = "t/1/?page=last"
VILLAINS_FIRST, HEROES_FIRST = 3, 1  # faces that flip such cards, in this order

# The page itself counts each click or tap, and each field that is chosen from or typed in.
COUNTING = """
const count = () => sessionStorage.presses = +(sessionStorage.presses ?? 0) + 1;
addEventListener("click", (event) => event.isTrusted && count(), true);
addEventListener("input", ({target}) => /checkbox|radio/.test(target.type) || count(), true);
"""
# Loaded dice fail the browser's check, which opens their folds. Fair dice leave them shut.
HEIGHT = """() => {
    for (const fold of document.querySelectorAll("#posts .fold")) fold.open = false;
    const top = document.querySelector("#posts > *").getBoundingClientRect().top;
    return document.querySelector("#posts").getBoundingClientRect().bottom - top;
}"""


def counted(window, person):
    page = window(person, phone=True)
    page.add_init_script(COUNTING)
    page.goto(person.table.url(THREAD))
    return page


def presses(page):
    """Since this was last asked."""
    return page.evaluate("[+sessionStorage.presses, sessionStorage.presses = 0][0]")


def four_heroes_and_six_troopers(table):
    """Gives each hero's player. All are sharpshooters: fire combat 14, dodge 13, Toughness 10."""
    game, players = table.campaign.rulebook, [table.player1]
    hero = game.pregens[0].sheet
    for name in ("Ike", "Noor"):
        players.append(table.seat(name.lower()))
        sheets.make_character(players[-1].by, name, hero)
    trooper = game.quick_npc(10).but(weapons=(hero.weapons[0].but(name="Carbine", damage=10),))
    add_npcs(table.gm.by, "Trooper", trooper, 6, squad=True)
    return [*players, table.player2]


def heroes_turn(players, loaded_dice, shots):
    """Each takes what the troopers dealt, and fires back."""
    for player, (target, face) in zip(players, shots, strict=True):
        if any(move.offer.key == "take" for move in player.moves()):
            player.move("take")
        loaded_dice(face)
        player.move("test", skill="fire combat", target=target)
        player.move("stand")


def awaits_only(table, what):
    assert [wait.what for wait in Wait.objects.all()] == [what]


def test_a_round_of_six_troopers_costs_the_gm_ten_presses_and_the_next_five(
    window, new_table, loaded_dice
):
    table = new_table("torg")
    players = four_heroes_and_six_troopers(table)
    troopers = [who.id for who in table.gm.state().npcs]
    gm = counted(window, table.gm)

    # The villains go first. The troopers are ticked once, and fire their own weapons.
    loaded_dice(VILLAINS_FIRST)
    scene.move(gm, "Start rounds", {"Trooper ×6": True})
    assert not table.gm.state().party.round.initiative.heroes_first
    loaded_dice(18, 3, 17, 5, 19, 2)
    scene.move(gm, "Call for an action", {"Who": "Trooper ×6", "Target": "The heroes"})
    assert [roll["dice"] for roll in table.rolls()[-1]["rolls"]] == [
        [[20, face]] for face in (18, 3, 17, 5, 19, 2)
    ]
    heroes_turn(players, loaded_dice, zip(troopers, (19, 2, 13, 3), strict=False))
    awaits_only(table, "move the round on")
    assert presses(gm) <= 10

    gm.reload()
    for page in (gm, window(table.player1, THREAD, phone=True)):
        assert page.evaluate(HEIGHT) <= 1.5 * PHONE["height"]
        volley = page.locator("#posts details.fold", has_text="Trooper ×6: fire combat").first
        expect(volley.locator("summary")).to_contain_text("3 of 6 hit: Brisa ×2 and Ike")
        expect(volley.locator(".rolls").first.locator(".dice")).to_have_count(6)

    # The heroes go first. Those troopers who are left then do the same again.
    loaded_dice(HEROES_FIRST)
    scene.move(gm, "Start round 2")
    assert table.gm.state().party.round.initiative.heroes_first
    left = [troopers[1], *troopers[3:]]
    heroes_turn(players, loaded_dice, zip(left, (2, 19, 3, 4), strict=True))
    gm.reload()
    loaded_dice(2, 3, 4)
    scene.move(gm, "Do the same again")
    expect(gm.locator("#posts")).to_contain_text("None of 3 hits")
    awaits_only(table, "move the round on")
    assert presses(gm) <= 5


def card_showing(table, line):
    """The face that flips a card with these letters or this dilemma, and gives no extra die."""
    for face, card in enumerate(table.gm.state().shared.pile, 1):
        printed = printed_on(card, dramatic=False)
        plain = printed.heroes_first and "up" not in (printed.heroes, printed.villains)
        if plain and "flurry" not in printed.heroes and line(printed.dilemma or printed.steps):
            return face
    raise LookupError("no such card is left")


def test_a_chase_is_started_on_one_form_and_each_step_is_one_press(window, new_table, loaded_dice):
    table = new_table("torg")
    add_npcs(table.gm.by, "Courier", table.campaign.rulebook.quick_npc(10), 1)
    loaded_dice(*[1] * 8)
    table.gm.move("deal")
    gm = counted(window, table.gm)

    # Nobody can use the first card, so the GM flips again.
    loaded_dice(card_showing(table, lambda line: line.isupper() and "A" not in line))
    chase = {"Skill for A": "Running", "Difficulty of A": 9, "Steps": "A to B"}
    runners = {"For the heroes": "Brisa", "Against them": "Courier"}
    scene.move(gm, "Start a task or chase", chase | runners)
    assert presses(gm) <= 8
    loaded_dice(card_showing(table, lambda line: line.startswith("A")))
    scene.move(gm, "Flip again")
    presses(gm)

    brisa = counted(window, table.player1)
    expect(scene.box(brisa).locator("#tabs > *", has_text="Try step A")).to_have_count(1)
    expect(scene.box(brisa).locator(".track")).to_contain_text("Brisa: on step A")
    loaded_dice(15)
    scene.move(brisa, "Try step A")
    assert presses(brisa) == 1
    table.player2.move("hold")
    gm.reload()
    loaded_dice(15)
    scene.move(gm, "Try step A for Courier")
    assert presses(gm) == 1

    # A setback: the courier loses a step, and a possibility saves Brisa's.
    loaded_dice(card_showing(table, lambda line: line == "setback"))
    scene.move(gm, "Start round 2")
    loaded_dice(2)
    scene.move(gm, "Face the dilemma for Courier")
    brisa.reload()
    loaded_dice(3)
    scene.move(brisa, "Face the dilemma")
    loaded_dice(12)
    scene.move(brisa, "Spend a possibility")
    expect(brisa.locator("#posts")).to_contain_text("Courier suffers a setback")
    track = scene.side(brisa).locator(".track")
    expect(track.get_by_role("list", name="Brisa").locator("li")).to_have_text(
        ["A ✓ running", "› B running 9"]
    )
    expect(track.get_by_role("list", name="Courier").locator("[aria-current]")).to_contain_text("A")
    scene.shut(brisa)

    loaded_dice(card_showing(table, lambda line: "B" in line), 15)
    table.gm.move("round")
    brisa.reload()
    scene.move(brisa, "Try step B")
    expect(brisa.locator("#posts")).to_contain_text("The chase is over. Brisa wins.")


def test_a_torchbearer_trip_from_loot_through_a_spell_and_an_armed_conflict_to_a_level(
    window, new_table, loaded_dice
):
    table = new_table("torchbearer")
    trip = Trip(window, table, loaded_dice)
    trip.loot_is_taken_and_given_in_three_taps()
    trip.a_spell_is_cast_from_the_sheet()
    trip.the_spear_wins_a_conflict()
    trip.town_brings_a_level_and_a_bill()
    brisa, zoe = map(table.gm.state().sheet, (1, 2))
    assert (brisa.level, brisa.spent_fate, brisa.spent_persona) == (2, 3, 3)
    assert "Spear" in zoe.carried and "Silver censer" not in (*brisa.carried, *zoe.carried)
