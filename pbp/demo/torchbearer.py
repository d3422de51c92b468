"""The Torchbearer demo: a flooded mint, a hungry camp, and a fight at the sluice."""

import json
from collections.abc import Callable, Mapping

from games import fields
from games.core import Stored
from pbp.accounts.models import User
from pbp.actions.characters import languages, sheets
from pbp.actions.clocks.changing import add_clock
from pbp.actions.play import moves
from pbp.actions.post_polls import adding, voting
from pbp.actions.posts import posting, reacting
from pbp.campaigns.colours import Colour
from pbp.demo import covers, mint_notebook
from pbp.demo.player import Player
from pbp.demo.stage import Stage
from pbp.rolls.models import Entry

WREN, BRANNOCH, ISAUDE, EEL, ASSAYER = 1, 2, 3, 4, 5
PITCH = (
    "The river took the old king’s mint in one night, with the year’s silver still in it. "
    "After sixty years, a dry summer has left the door above water."
)


def play(users: Mapping[str, User]) -> None:
    stage = Stage(users, "torchbearer", "The Drowned Mint", PITCH, scene="Below the waterline")
    stage.dress(Colour.PINE, covers.drowned_door())
    gm, players = stage.gm, stage.players
    for player, pregen in zip(players, stage.game.pregens, strict=False):
        pick = {"weapon_0": "Pick", "weapon_0_attack": "+1D", "weapon_0_feint": "−1D"}
        sheet = _typed(stage, pregen.sheet, pick if "Pick" in pregen.sheet.carried else {})
        sheets.make_character(player.by, pregen.name, sheet)
    eel = {"weapon_0": "Coils", "weapon_0_maneuver": "+1s", "disposition_flee": 9}
    assayer = {"disposition_convince": 8, "disposition_trick": 5}
    for name, nature, typed in (("Sluice Eel", 4, eel), ("The Assayer", 6, assayer)):
        sheets.make_npc(gm.by, name, _typed(stage, stage.game.quick_npc(nature), typed, npc=True))
    sheets.give_orders(players[1].by, players[1].character, ["help"])
    languages.teach(gm.by, players[2].character, ["Old Court"])
    mint_notebook.prepare(gm)

    _the_door(gm, *players)
    _the_stair(gm, *players)
    _camp(gm, *players)
    mint_notebook.remember(gm, players[2])
    _table_talk(gm, *players)
    stage.skip_to(hours_ago=10)
    _the_vote(gm, *players)
    stage.skip_to(hours_ago=7)
    _the_sluice(gm, *players)
    _the_fight(gm, *players)
    mint_notebook.describe_the_eel(gm, EEL)
    where = {WREN: (19.5, 15), BRANNOCH: (14, 13.5), ISAUDE: (18, 11.8), EEL: (14.6, 16.2)}
    mint_notebook.pin_the_map(gm, {**where, ASSAYER: (20, 20)}, lurking=ASSAYER)


def _typed(
    stage: Stage, sheet: Stored, answers: Mapping[str, object], *, npc: bool = False
) -> Stored:
    """With these answers typed into its form."""
    layout = stage.game.sheet_fields(sheet, npc=npc)
    typed: Stored = stage.game.read_sheet(
        sheet, fields.read(layout, fields.filled(layout, answers))
    )
    return typed


def _scores(player: Player, low: int, high: int = 99) -> Callable[[], bool]:
    """Whether the newest roll shows that many successes."""

    def fits() -> bool:
        entry = Entry.objects.filter(campaign__slug=player.slug, kind="roll").latest("n")
        return bool(low <= json.loads(entry.body)["rolls"][0]["result"]["successes"] <= high)

    return fits


def _keep(player: Player) -> None:
    """Nobody is asked to keep a roll that no spend could change."""
    if any(move.offer.key == "stand" and not move.proxy for move in player.moves()):
        player.move("stand")


def _the_door(gm: Player, wren: Player, brannoch: Player, isaude: Player) -> None:
    gm.write(
        "The river has shrunk to a brown thread, and the mint stands up out of the mud like a "
        "bad tooth. Weed hangs from the king’s stone face above the door. Someone has been here "
        "before you, long ago: a crowbar is rusted into the jamb, bent nearly double.\n\n"
        "It has not rained for eleven weeks. To the west, there are clouds."
    )
    brannoch.move("light", kind="torch")
    gm.move(
        "call",
        who=WREN,
        skill="Criminal",
        ob=3,
        stakes="The door opens quietly, or it opens loudly.",
        text="The lock is as big as a loaf, and the only thing here that has not rusted.",
    )
    wren.move(
        "roll",
        trait="for:Quick-Witted",
        gear="Lockpicks",
        text="Wren looks at the crowbar, then at the lock, then lies down in the mud and looks "
        "up. “It’s in upside down,” she says. “Oh, that’s *spiteful*. I’d have liked to meet "
        "him.” She turns her picks over and starts again.",
        until=_scores(wren, 4, 5),
    )
    gm.move(
        "accept",
        text="It turns like a spoon in cream. Cold air leans out past you, smelling of pennies."
        "\n\n[private=Wren Tallow]Your picks come out slick. This lock was oiled within the "
        "month, and from the inside.[/private]",
    )
    isaude.move(
        "test",
        skill="Cartographer",
        instinct=True,
        text="Isaude has the book open on her forearm before the others are over the sill. "
        "Eleven paces, a turn, a stair. She draws the tide mark too. It is on the ceiling.",
        until=_scores(isaude, 2),
    )
    gm.move("amend", ob=2, text="It is a good map. It shows one way out.")


def _the_stair(gm: Player, wren: Player, brannoch: Player, isaude: Player) -> None:
    gm.move(
        "call",
        who=BRANNOCH,
        skill="Dungeoneer",
        ob=3,
        stakes="Everyone reaches the counting room, with the rope.",
        text="The stair goes down nine steps and stops. The rest of it is lying in the counting "
        "room, twenty feet below.",
    )
    brannoch.move(
        "roll",
        trait="against:Stubborn",
        text="There is an iron ring in the wall, put there for exactly this. Brannoch does not "
        "trust another man’s ironwork. He ties off to the banister, and will not discuss it.",
        until=_scores(brannoch, 1, 2),
    )
    _keep(brannoch)
    gm.move(
        "twist",
        twist="The banister goes, and the noise runs all through the mint.",
        who=WREN,
        skill="Scout",
        ob=2,
        hidden=True,
        stakes="You see it before it sees you.",
        text="It holds for two of you. Brannoch arrives with eight feet of carved oak on top of "
        "him, and the torch rolls hissing into a puddle. In the dark, something puts down a "
        "pen.",
    )
    wren.move(
        "roll",
        text="Wren gets under the nearest desk, shuts her eyes to hurry them along, and listens.",
        until=_scores(wren, 2),
    )
    _keep(wren)
    gm.write(
        "A tall shape in a clerk’s gown passes between the desks, dripping. It stops by the "
        "wreck of the banister, makes a note, and goes out by a low door at the far end.\n\n"
        "[language=Old Court]“Eleven short. Still eleven short.”[/language]\n\n"
        "[roll secret]2d6[/roll]"
    )
    isaude.move("light", kind="lantern")
    isaude.move(
        "test",
        skill="Scholar",
        text="“It was *writing*,” says Isaude, who has quite forgotten to be frightened. She "
        "carries the lantern to its desk and begins peeling the ledger’s pages apart.",
        until=_scores(isaude, 1, 2),
    )
    gm.move("amend", ob=3)
    _keep(isaude)
    gm.move(
        "condition",
        condition="Angry",
        text="It takes hours, and the hand is vile. But you have it: the silver is in the sluice "
        "vault, and it has been counted every night for sixty years. Tonight’s entry reads *one "
        "banister, one dwarf, one halfling, one servant girl.*",
    )


def _camp(gm: Player, wren: Player, brannoch: Player, isaude: Player) -> None:
    gm.move(
        "camp",
        text="The die-cutter’s loft is nearly dry, and has a trapdoor that you can sit on.",
    )
    for player in (brannoch, isaude):
        player.move("eat")
    wren.write(
        "Wren says that she isn’t hungry, which is how the others learn that she sold half her "
        "rations in town. She goes through the die-cutter’s apron for coppers instead. "
        "[roll=Coppers]2d6[/roll]",
        character=WREN,
    )
    gm.move(
        "loot",
        thing_0="Unstruck silver blanks",
        thing_0_count=6,
        thing_0_value=1,
        thing_1="The king’s last die",
        thing_1_value=3,
        thing_2="Assayer’s scales",
        thing_2_size=2,
        thing_2_value=2,
        text="Under the apron is the die-cutter’s own box, and he was not an honest man.",
    )
    wren.move("pick-up", thing=gm.state().party.pile[0].key, count=2)
    brannoch.move("give-checks", to=ISAUDE)
    isaude.move(
        "recover",
        text="“*Servant girl*,” says Isaude, for the ninth time. Brannoch hands her his chisel "
        "and a blank die. She cuts her full name and both her unfinished degrees into it, and "
        "feels better.",
        until=_scores(isaude, 2),
    )
    awards = {
        f"fate_{WREN}": ["belief"],
        f"fate_{ISAUDE}": ["instinct", "belief"],
        f"persona_{BRANNOCH}": ["teamworker"],
    }
    summary = "You are in, you know where the silver is, and it knows where you are."
    moves.close_session(gm.by, 1, awards, posting.read_prose(gm.viewer, summary))


def _table_talk(gm: Player, wren: Player, brannoch: Player, isaude: Player) -> None:
    gm.write("A post a day is plenty. If you will be away, set your dates and we’ll carry on.", 2)
    brannoch.write("I’ve given Brannoch the standing order to help, so don’t wait for me.", 2)
    isaude.write("Thank you for the check. Was the banister worth it?", 2)
    boast = brannoch.write("The banister was *how I got* the check. I regret nothing.", 2)
    for friend in (wren, gm):
        reacting.react(friend.by, boast, "laugh")
    wren.write("Unrelated question: how much does a year’s silver weigh, in pack slots?", 2)


def _the_vote(gm: Player, wren: Player, brannoch: Player, isaude: Player) -> None:
    post = gm.write("Looking ahead, so that I can prepare. The loot is in [[The takings]].", 2)
    options = ["Back to town", "Deeper into the mint", "Upriver, to see what dammed it"]
    key = adding.add_poll(gm.by, post, "Where next, if you live?", options, hours=84).result
    voting.vote(brannoch.by, key, 0)
    voting.vote(isaude.by, key, 1)


def _the_sluice(gm: Player, wren: Player, brannoch: Player, isaude: Player) -> None:
    gm.move(
        "adventure",
        text="You wake to a sound that you have not heard since spring. Far overhead, it is "
        "raining.\n\nBeyond the low door a catwalk crosses the mill race. On the far side stand "
        "the vault, a great iron wheel, and a brass plate covered in small writing. The water is "
        "already over the planks.",
    )
    add_clock(gm.by, "The vault floods", 6, filled=2, thread=gm.thread())
    brannoch.move("light", kind="torch")
    gm.move(
        "conflict",
        type="drive-off",
        foes=[EEL],
        captain=BRANNOCH,
        party=[BRANNOCH],
        disposition=7,
        stakes="The eel gives up the catwalk, or you do.",
        text="Wren and Isaude are across when what you took for a drainpipe lifts its head.",
    )


def _the_fight(gm: Player, wren: Player, brannoch: Player, isaude: Player) -> None:
    brannoch.move(
        "roll",
        text="Brannoch wedges the torch in the rail and spits on his hands. “Get that wheel "
        "turned,” he says. “I’ve had worse than this in a pie.”",
        until=_scores(brannoch, 2, 3),
    )
    _keep(brannoch)
    brannoch.move("script", action_1="Attack", action_2="Defend", action_3="Maneuver")
    gm.move("script", action_1="Attack", action_2="Attack", action_3="Feint")
    gm.move("roll", actor=EEL, until=_scores(gm, 2, 2))
    brannoch.move(
        "roll",
        text="It takes him by the boot. He lets it, since that keeps its head still.",
        until=_scores(brannoch, 3, 3),
    )
    _keep(brannoch)
    gm.move(
        "roll",
        actor=EEL,
        text="The eel lets go and slides under the catwalk. The planks begin to lift.",
    )
    isaude.move(
        "test",
        skill="Lore Master",
        text="“Don’t touch it yet! There are instructions.” Isaude scrubs at the plate with her "
        "sleeve. “Left to drain and right to flood. Or that may be *from* the left.”",
        until=_scores(isaude, 0, 1),
    )
    gm.move("amend", ob=3, stakes="You learn which way the wheel turns.")
    _keep(isaude)
    gm.move(
        "call",
        who=WREN,
        skill="Health",
        ob=3,
        stakes="You keep hold of the wheel, and your head above water.",
        text="Upstream, something gives way. Wren, a wall of brown water is coming down the "
        "race, and there is nothing to hold but the wheel.",
    )
