"""The demo of a designed game: three thieves, a night train, and a bell that must not ring."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from games import fields
from pbp.accounts.models import User
from pbp.actions.campaigns.designing import load_design
from pbp.actions.characters import sheets
from pbp.actions.clocks.changing import add_clock, tick_clock
from pbp.campaigns.colours import Colour
from pbp.demo import covers
from pbp.demo.heist_design import DESIGN
from pbp.demo.player import Player
from pbp.demo.stage import Stage
from pbp.rolls.models import Entry

ODILE, FENN, TUPPENCE, CONDUCTOR = 1, 2, 3, 4
PITCH = (
    "The Duke has confiscated a village’s church bell, and is sending it to the foundry by night "
    "train. Three thieves have until dawn to steal two tons of bronze without a sound."
)
_CREW: dict[str, dict[str, Any]] = {
    "Odile Marchpane": {
        "Prowl": 1, "Charm": 3, "Tinker": 0, "Brawl": 1,
        "Cover story": "A widow, taking her husband’s ashes to the seaside",
        "Why you really came": "I was married under that bell. Twice.",
        "Kit": ["An urn full of sleeping powder", "Forged first-class tickets"],
    },
    "Fenn Quillon": {
        "Prowl": 3, "Charm": 0, "Tinker": 2, "Brawl": 1,
        "Cover story": "Not on the train, officially",
        "Why you really came": "The foundry has offered me double to fail.",
        "Kit": ["Felt overshoes", "Forty feet of silk rope"],
    },
    "Tuppence Ironmonger": {
        "Prowl": 0, "Charm": 1, "Tinker": 3, "Brawl": 2,
        "Cover story": "Inspector of couplings",
        "Why you really came": "My grandmother cast it, and hid something in the clapper.",
        "Kit": ["A wheel-tapper’s hammer", "Six goose-down quilts"],
    },
}  # fmt: skip


def play(users: Mapping[str, User]) -> None:
    stage = Stage(users, "custom", "The Quiet Bell", PITCH, scene="The 11.40 to the foundry")
    stage.dress(Colour.PLUM, covers.bell())
    gm = stage.gm
    load_design(gm.by, json.dumps(DESIGN).encode())
    game = gm.campaign.rulebook
    for player, (name, typed) in zip(stage.players, _CREW.items(), strict=True):
        sheets.make_character(player.by, name, _filled_in(game, typed))
    sheets.make_npc(gm.by, "Conductor Vane", game.quick_npc(2))
    _boarding(gm, *stage.players)
    stage.skip_to(hours_ago=9)
    _goods_van(gm, *stage.players)


def _filled_in(game: Any, typed: Mapping[str, Any]) -> Any:
    """The sheet's form, answered by its labels."""
    sheet = game.sheet_type()
    layout = game.sheet_fields(sheet, npc=False)
    answers: dict[str, object] = {}
    for field in fields.flatten(layout):
        if isinstance(field, fields.Rows):
            answers[field.name] = [{field.columns[0].name: each} for each in typed[field.label]]
        elif field.label in typed:
            answers[field.name] = typed[field.label]
    return game.read_sheet(sheet, fields.read(layout, fields.filled(layout, answers)))


def _rolled(player: Player, *totals: int) -> Callable[[], bool]:
    def fits() -> bool:
        entry = Entry.objects.filter(campaign__slug=player.slug, kind="roll").latest("n")
        return json.loads(entry.body)["rolls"][0]["result"]["total"] in totals

    return fits


def _key(player: Player, name: str) -> str:
    design = player.state().settings
    key: str = next(e.key for e in (*design.fields.values(), *design.conditions) if e.name == name)
    return key


def _boarding(gm: Player, odile: Player, fenn: Player, tuppence: Player) -> None:
    gm.write(
        "The 11.40 pulls out of Sallow Halt with nine carriages, and the ninth sits very low on "
        "its springs. In it are the bell, two of the Duke’s guards and a flask of cocoa. Between "
        "you and them is Conductor Vane, who has never lost a parcel or let a fare go unpaid."
    )
    alarm = add_clock(gm.by, "Vane grows suspicious", 6, thread=gm.thread()).result
    add_clock(gm.by, "The Duke boards at the junction", 4, filled=1, hidden=True)
    odile.move(
        "test",
        skill="Charm",
        text="I meet him in the corridor with the urn held out before me, and I am already "
        "weeping. “He did so love a dining car. Would you sit with us, just for the soup?”",
        until=_rolled(odile, 6),
    )
    gm.move(
        "call",
        who=[FENN],
        skill="Prowl",
        stakes="Reach the goods van by the roof, unheard",
        text="Vane takes off his cap and goes in to the soup. That leaves the roof, Fenn: five "
        "carriages of wet tin, with a tunnel coming.",
    )
    tuppence.move("help", text="I tap the wheels at the water stop, loudly, in time with his feet.")
    fenn.move(
        "roll",
        text="Overshoes on. I go along the ridge on all fours and try to think like a cat.",
        until=_rolled(fenn, 4, 5),
        **{f"spend_{_key(gm, 'Nerve')}": 1},
    )
    gm.move(
        "rule",
        twist="One overshoe goes past the dining car’s window",
        condition=_key(gm, "Winded"),
        text="You are flat on the van’s roof when the tunnel takes the air out of you. Four "
        "carriages up, Vane lowers his spoon and looks at the dark for some time.",
    )
    tick_clock(gm.by, alarm, 2, thread=gm.thread())


def _goods_van(gm: Player, odile: Player, fenn: Player, tuppence: Player) -> None:
    gm.move(
        "start_order",
        names="The Duke’s guards",
        first="party",
        text="The viaduct is four minutes off, and your barge is waiting under it. The guards are "
        "arguing over the cocoa. The bell hangs from a beam between them, and with every sway of "
        "the van its clapper comes a little nearer the rim.",
    )
    fenn.move(
        "end_turn",
        text="I ease the skylight up and pay out the rope until its loop lies under the clapper. "
        "Then I hold very still, and breathe in instalments.",
    )
    gm.move(
        "call",
        who=[TUPPENCE],
        skill="Tinker",
        stakes="Uncouple the van without a jolt",
        text="Tuppence, the coupling is under your boots, and it is carrying two tons. Odile, Vane "
        "has just asked what your husband’s name was.",
    )
