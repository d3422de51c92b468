"""The Torg demo: a harbour that has turned up in a desert, and a fight on its lighthouse."""

from collections.abc import Mapping
from typing import Any

from games import fields
from pbp import audience
from pbp.accounts.models import User
from pbp.actions.characters import sheets
from pbp.actions.characters.npcs import add_npcs
from pbp.actions.memory import recapping
from pbp.actions.pages.writing import write_page
from pbp.actions.play import moves
from pbp.actions.posts import posting
from pbp.campaigns.colours import Colour
from pbp.demo import covers, torg_chase
from pbp.demo.player import Player
from pbp.demo.stage import Stage

MARIT, ANSELME, DINAH, COMPTROLLER, PORTER = 1, 2, 3, 4, 5
CLERKS = "squad:Tin Clerk"
PITCH = (
    "A North Sea fishing port has been stolen, tide and all, and set down in the Nile Empire. "
    "Three stormers have come to take it home."
)


def play(users: Mapping[str, User]) -> None:
    stage = Stage(users, "torg", "The Stolen Tide", PITCH, scene="The lighthouse in the dunes")
    stage.dress(Colour.INDIGO, covers.lighthouse())
    for player, pregen in zip(stage.players, stage.game.pregens, strict=False):
        sheets.make_character(player.by, pregen.name, pregen.sheet)
    _make_foes(stage)

    _approach(stage.gm, *stage.players)
    _landing(stage.gm, *stage.players)
    _notebook(stage.gm)
    _table_talk(stage.gm, *stage.players)
    runner = torg_chase.send_to_the_quay(stage)
    stage.skip_to(hours_ago=40)
    _first_round(stage.gm, *stage.players)
    stage.skip_to(hours_ago=11)
    torg_chase.play(stage, runner)  # first, so that the lighthouse is the latest scene
    stage.skip_to(hours_ago=5)
    _second_round(stage.gm, *stage.players)


def _make_foes(stage: Stage) -> None:
    def sheet_of(number: int, **values: object) -> Any:
        sheet = stage.game.quick_npc(number)
        layout = stage.game.sheet_fields(sheet, npc=True)
        answers = fields.read(layout, fields.filled(layout, values))
        return stage.game.read_sheet(sheet, answers)

    def make(name: str, number: int, **values: object) -> None:
        sheets.make_npc(stage.gm.by, name, sheet_of(number, **values))

    make(
        "The Comptroller",
        11,
        cosm="Nile Empire",
        kind="stormer",
        possibilities=6,
        skill_0="energy weapons",
        skill_0_adds=3,
        weapon_0="Desiccator ray",
        weapon_0_skill="energy weapons",
        weapon_0_damage=17,
        notes="Sells the tide by the bottle. Cannot swim, and has told nobody.",
    )
    make("Brass Porter", 10, cosm="Nile Empire", strength=15, armour=2)
    make("Old Sunniva", 8, cosm="Core Earth", friendly=True, notes="Locked in the oil store.")
    stamp = {"weapon_0": "Date stamp", "weapon_0_skill": "melee weapons", "weapon_0_damage": 9}
    clerk = sheet_of(9, cosm="Nile Empire", **stamp)
    add_npcs(stage.gm.by, "Tin Clerk", clerk, 4, squad=True)


def _latest(player: Player) -> Any:
    """The newest open action or blow."""
    procedures = player.state().procedures
    return procedures[max(procedures)]


def _holds(player: Player, who: int, name: str) -> bool:
    return any(card.name == name for card in player.state().shared.hand(who))


def _approach(gm: Player, marit: Player, anselme: Player, dinah: Player) -> None:
    gm.move(
        "deal",
        text="Four hours west of the river, with nothing under the wings but sand, you smell "
        "seaweed.\n\nThen the dunes open, and there is **Skerrow**: the quay, the ice house, the "
        "chapel with its tin roof, eleven trawlers lying on their sides. The whole port has been "
        "set down here like a tray. In the harbour basin stands a last acre of cold grey sea, and "
        "a brass pipe as thick as a bus is drinking it. The pipe runs to the lighthouse. The lamp "
        "is lit.",
        until=lambda: _holds(gm, MARIT, "Adrenalin") and _holds(gm, ANSELME, "Subplot"),
    )
    marit.write(
        "Marit has carried the tide tables for a year and has not opened them once. She opens "
        "them now, and checks her watch.\n\n“High water at ten past six,” she says. “It's trying. "
        "Look at it. It's still *trying* to come in.”",
        character=MARIT,
    )
    dinah.write(
        "“I don't want to hurry anybody's feelings,” says Dinah, and raps the fuel gauge until it "
        "tells the truth.\n\n[roll=Minutes of fuel left]2d6[/roll]",
        character=DINAH,
    )
    gm.move(
        "call",
        who=MARIT,
        skill="find",
        difficulty=14,
        stakes="A way in that the lamp does not sweep",
        text="The beam is not warning ships. It moves in jerks, like something reading.\n\n"
        "[private=Brother Anselme]You know the seal on that pipe. It is at the foot of the page "
        "that you stole, next to a list of ports. Skerrow is third of nine.[/private]",
    )
    marit.move(
        "roll",
        text="She learned to walk on that quay. She puts the binoculars on it and looks for what "
        "a thief would not know was there.",
        until=lambda: 5 <= _latest(gm).die <= 8,
    )
    marit.move("spend", until=lambda: _latest(gm).margin >= 3)
    marit.move("stand")


def _landing(gm: Player, marit: Player, anselme: Player, dinah: Player) -> None:
    gm.write(
        "The lifeboat slip. It runs up behind the ice house to the foot of the tower, in shadow "
        "all the way. It is sixty yards long, and was never meant for an aeroplane.\n\n"
        "[roll secret]1d6 # Porters on watch[/roll]"
    )
    dinah.move(
        "test",
        skill="air vehicles",
        stakes="Put down on the slip, quietly",
        text="“Sixty yards! What shall I do with the other ten?” She cuts the engine and glides.",
        until=lambda: 3 <= _latest(gm).die <= 6,
    )
    dinah.move("stand")
    gm.move("rule", difficulty=12)
    gm.move(
        "twist",
        twist="You are down, and everyone for a mile knows it",
        text="It is a beautiful landing for fifty-nine yards. The sixtieth has the lifeboat bell "
        "in it.\n\nThe note goes out across the desert, and goes on going. Overhead, the beam "
        "stops.",
    )
    gm.move("damage", about=ANSELME, source="The bell, at forty miles an hour", k=True, o=True)
    anselme.move("take", text="Anselme has always wondered for whom it tolls.")
    gm.move(
        "minutes",
        minutes=10,
        text="You drag him into the ice house, and listen to something heavy going round and "
        "round the tower stairs.",
    )
    anselme.move(
        "play_subplot",
        wish="Whoever runs this place knows me, from before",
        text="Anselme sits up, counts his teeth, and pulls his hood well forward. "
        "“It may be best,” he says, “if nobody uses my name.”",
    )
    gm.move(
        "grant",
        ruling="You catalogued his library, and he remembers what went missing",
        story="Page ninety",
    )
    words = "Twelve landings, and a good place to stop. Next: the stairs."
    moves.close_session(gm.by, 1, {}, posting.read_prose(gm.viewer, words))


def _notebook(gm: Player) -> None:
    skerrow = (
        "A North Sea port of four hundred souls, eleven trawlers and one lighthouse. It went "
        "missing on a Tuesday, at high water.\n\n[gm][[Old Sunniva]] kept the light, and knows "
        "how to run the pump backwards.[/gm]"
    )
    write_page(gm.by, "Skerrow", skerrow, folder="Places", audience=audience.EVERYONE)
    recap = "You found [[Skerrow]] in the dunes, with a pipe drinking its harbour, and got down."
    recapping.add(gm.by, 1, recap)


def _table_talk(gm: Player, marit: Player, anselme: Player, dinah: Player) -> None:
    dinah.write("In my defence, I had a possibility and chose the bell.", thread=2)
    anselme.write("Can I counter a shot that is aimed at somebody else?", thread=2)
    gm.write(
        "Yes, if you can see it coming. Only the first counter is paid for, so there is no need "
        "to confer. If you would rather not be asked, there is a standing order on your sheet.",
        thread=2,
    )
    marit.write("Noted. I'd like the harbour back with the chip shop intact, please.", thread=2)


def _villains_lead(gm: Player, *approved: str) -> bool:
    line = gm.state().party.round.initiative
    plain = not (line.heroes or line.villains or line.heroes_first)
    return plain and (not approved or line.approved in approved)


def _only_stamped(gm: Player, who: int) -> bool:
    """One blow is pending, and it is theirs, and it leaves them on their feet."""
    blows: list[Any] = [each for each in gm.state().procedures.values() if each.kind != "turn"]
    if [(each.kind, getattr(each, "victim", None)) for each in blows] != [("blow", who)]:
        return False
    return not (blows[0].effects.wounds or blows[0].effects.knockdown)


def _first_round(gm: Player, marit: Player, anselme: Player, dinah: Player) -> None:
    gm.move(
        "round",
        dramatic=True,
        joining=[COMPTROLLER, PORTER, CLERKS],
        text="A hundred and twelve steps up, the lamp room has become a bottling plant. Ten "
        "thousand flasks stand in racks, and in each a very small wave is breaking.\n\nA neat man "
        "in a linen suit blots his ledger. Behind him, eight feet of brass puts down a crate.",
        until=lambda: _villains_lead(gm, "attack", "any"),
    )
    gm.move(
        "call",
        who=COMPTROLLER,
        skill="energy weapons",
        target=MARIT,
        text="“The previous owner,” he says. “There is a form for this.” What he takes from the "
        "drawer is not a form.",
        until=lambda: _latest(gm).margin < 0,
    )
    gm.move("spend", actor=COMPTROLLER)
    anselme.move(
        "counter",
        text="The world leans the Comptroller's way; Anselme feels it go. He puts back his hood. "
        "“Good evening, Excellency. You are still missing page ninety.”\n\nThe ray goes wide, and "
        "turns a yard of railing to salt.",
    )
    gm.move(
        "call",
        who=CLERKS,
        target="heroes",
        text="Four tin clerks climb down from four tall stools, ink their stamps, and advance in "
        "order of seniority.",
        until=lambda: _only_stamped(gm, DINAH),
    )
    dinah.move("take", text="Dinah is marked RECEIVED, across the forehead.")
    marit.move(
        "test",
        skill="fire combat",
        target=PORTER,
        stakes="Stop it before it reaches Dinah",
        text="Marit does not look at the flasks. If she looks at the flasks she will miss. She "
        "kneels, breathes out, and fires at the place where the thing's boiler meets its neck.",
        until=lambda: _latest(gm).bonus in (5, 6),
    )
    marit.move("stand")
    marit.move("pool", card="Adrenalin")
    gm.write("It rings like a dropped saucepan, and sits down among the crates.")
    marit.move("draw")


def _second_round(gm: Player, marit: Player, anselme: Player, dinah: Player) -> None:
    gm.move(
        "round",
        text="The Comptroller sighs, and pulls a lever marked SPRING TIDE. Every cork in the room "
        "begins to creep. Below, the pipe bucks, and the gallery tips fifteen degrees.",
        until=lambda: _villains_lead(gm),
    )
    gm.move(
        "damage",
        about=MARIT,
        source="A rack of bottled sea",
        wounds=1,
        knockdown=True,
        k=True,
        shock=5,
    )
    marit.move(
        "resist",
        text="Four hundred flasks break over her, and it is *home*: bitter, freezing, full of "
        "diesel. She has stood up in worse on the way to school.",
    )
    gm.move("damage", about=DINAH, source="The lamp, off its bearings", total=20)
    gm.move(
        "call",
        who=COMPTROLLER,
        target=ANSELME,
        text="“Page ninety,” says the Comptroller, taking aim along the slope of the floor, "
        "“is overdue.”",
        until=lambda: _latest(gm).margin < 0,
    )
    gm.move("spend", actor=COMPTROLLER)
    dinah.move(
        "test",
        skill="trick",
        target=COMPTROLLER,
        when="later",
        stakes="Make him look at his ledger, not at us",
        text="Dinah, with half a ton of lens rolling towards her, points past his shoulder. “Is "
        "that column meant to add up?”",
    )
    gm.move(
        "call",
        who=MARIT,
        skill="fire combat",
        difficulty=17,
        stakes="Shoot out the valve, and the tide runs back to the harbour",
        text="Marit: through the broken rack you can see the main valve, the size of a shilling "
        "and swinging with the tower. It is nine minutes past six.",
    )
