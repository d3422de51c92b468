"""The Torg demo's second scene: a chase along the quay, left with its third step to try."""

from collections.abc import Callable

from pbp.actions.campaigns import parties
from pbp.actions.characters import sheets
from pbp.demo.player import Player
from pbp.demo.stage import Stage


def send_to_the_quay(stage: Stage) -> int:
    """Rounds belong to a party, so the runner needs one of her own. Gives her number."""
    pregen = stage.game.pregens[4]
    runner = int(sheets.make_character(stage.players[2].by, pregen.name, pregen.sheet).result)
    parties.regroup(stage.gm.by, [runner], [], None, "The quay")
    return runner


def play(stage: Stage, runner: int) -> None:
    gm, sayo = stage.gm, stage.players[2]
    bailiff = int(sheets.make_npc(gm.by, "The Bailiff", stage.game.quick_npc(11)).result)
    quay = gm.campaign.threads.latest("number").number

    def card(shows: str) -> Callable[[], bool]:
        def fits() -> bool:
            line = gm.state(quay).party.round.initiative
            fresh = line.heroes != "fatigued"
            return fresh and line.heroes_first and shows in (line.dilemma or line.steps)

        return fits

    def step(player: Player, text: str, *, passes: bool) -> None:
        """A roll that is enough is judged at once, as is any of an ord's."""

        def fits() -> bool:
            last = gm.state(quay).party.tasks[1].marks[-1]
            return bool(last.state == "judged" and (last.margin >= 0) == passes)

        player.move("step", thread=quay, text=text, until=fits)

    gm.move("deal", thread=quay)
    gm.move(
        "task",
        thread=quay,
        title="The race for the pump house",
        heroes=runner,
        villains=bailiff,
        limit=6,
        a_skill="stealth",
        a_difficulty=11,
        b_skill="find",
        c_skill="lock picking",
        c_difficulty=13,
        d_skill="running",
        d_difficulty=10,
        text="Sayo came in on the coal cart yesterday, and has read everything in the harbour "
        "office. There is one stopcock, and it is in the pump house at the far end of the quay.\n\n"
        "At the sound of shots from the tower, a long man in a bowler hat puts down his tea and "
        "takes a padlock from his desk. He has read it too.",
        until=card("A"),
    )
    step(
        sayo, "She picks up a clipboard. Nobody has ever looked twice at a clipboard.", passes=True
    )
    step(gm, "The Bailiff goes under the trawlers' keels, bent double.", passes=True)
    gm.move(
        "round",
        thread=quay,
        text="The pipe coughs, and a ton of herring comes down on the quay.",
        until=card("complication"),
    )
    step(sayo, "She reads the heap as she would a balance sheet, for the thin place.", passes=True)
    step(gm, "He is wearing leather soles.", passes=False)
    gm.move(
        "round",
        thread=quay,
        text="Nine sheds, all tarred, all alike. One of them is humming.",
        until=card("B"),
    )
    step(sayo, "“Only one,” says Sayo, “has been claiming for electricity.”", passes=True)
    step(gm, "The Bailiff serves notice on a shed full of lobster pots.", passes=False)
    gm.move(
        "round",
        thread=quay,
        text="The door has a Skerrow lock on it, forty years salted. Behind you, something that "
        "smells of herring has found its hat.",
        until=card("C"),
    )
