"""Game time, which only the GM moves: rounds, minutes and the end of a scene."""

from collections.abc import Iterator
from functools import partial

from games.core import Dice, Offer, Place
from games.fields import Choice, Choices, Flag, Group, Later, Layout, Number, Option, Values
from games.results import Role
from games.torg import harm, squads
from games.torg.damage import MINUTE
from games.torg.damage_record import Time
from games.torg.drama import deck, earning, glory, surplus
from games.torg.drama.initiative import (
    APPROVED,
    CONDITIONS,
    DILEMMAS,
    LETTERS,
    Initiative,
    printed_on,
)
from games.torg.table import (
    Round,
    Someone,
    Torg,
    cannot_act,
    change_party,
    change_round,
    condition_on,
    dismiss,
    in_scene,
    is_known,
    out_of_actions,
    use_action,
)
from games.torg.task import following, standing
from games.words import count

ROUND_SECONDS = 10
_YEAR = 525_600
_DRAMATIC = Flag("dramatic", "A dramatic scene, which favours the villains")
_MINUTES = (Number("minutes", "Minutes", low=1, high=_YEAR, initial=1),)
_INTERVAL = (Number("minutes", "Minutes until the next scene", high=_YEAR, initial=30),)
_ENDING = "Time passes, and every NPC leaves the scene."
_SIDES = (Option("heroes", "The heroes"), Option("villains", "The villains"))
_CONDITIONS = (Option("", "None"), *(Option(name, name) for name in CONDITIONS))
_APPROVED = (Option("", "None"), *(Option(name, name) for name in APPROVED))
_DILEMMAS = (Option("", "None"), *(Option(name, name) for name in DILEMMAS))
_LETTERS = tuple(Option(letter, letter) for letter in LETTERS)

status_offer = partial(Offer, place=Place.STATUS)


def offers(table: Torg) -> Iterator[Offer]:
    current, cards = table.party.round, table.settings.drama_deck
    if current:
        yield _initiative_offer(table, current)
        yield status_offer(
            "end_rounds",
            "End rounds",
            lambda values, dice: _end_rounds(_pass_time(table, 0), table),
            hint="Pools return to hands, and the scene goes on."
            + (" This ends the task or chase." if standing.current(table) else ""),
            prose="How do things stand?",
        )
        for who in table.players:
            if not (who.sheet.plight(table.settings) or out_of_actions(table, who.id)):
                yield status_offer(
                    "act",
                    "Act without a roll",
                    partial(_act, table, who),
                    by=who.id,
                    prose=f"What does {who.name} do?",
                )
    yield status_offer(
        "minutes",
        "Let time pass",
        partial(_minutes, table),
        fields=_MINUTES,
        hint="This ends the rounds." if current else "Shock, O and K fade as game time passes.",
    )
    yield status_offer(
        "end_scene",
        "End the scene",
        partial(_end_scene, table),
        fields=_INTERVAL,
        hint=f"{_ENDING} Hands are refilled. {deck.NO_UNDO}" if cards else _ENDING,
        rolls=cards,
        prose="How does it end?",
        rare=True,
    )
    for who in in_scene(table):
        if who.sheet.damage.down and not cannot_act(table, who.id):
            yield stand_up_offer(table, who)


def round_fields(table: Torg) -> Layout:
    def joining() -> Choices:
        return Choices("joining", "NPCs who join in", options=squads.wholes(_strangers(table)))

    if not any(_strangers(table)):
        return [] if table.party.round else [_DRAMATIC]
    if table.party.round:
        return Later(lambda: [Group("Reinforcements", [joining()], folded=True)])
    return Later(lambda: [_DRAMATIC, joining()])


def _strangers(table: Torg) -> Iterator[Someone]:
    everyone = table.characters.values()
    return (who for who in everyone if who.present and not is_known(table, who.id))


def stand_up_offer(table: Torg, who: Someone) -> Offer:
    return status_offer(
        "stand_up",
        f"Stand {who.name} up" if who.npc else "Stand up",
        lambda values, dice: harm.rise(use_action(table, who.id), who.id, table.party.beat),
        by=who.id,
        hint="This takes an action.",
        blocked=cannot_act(table, who.id) or out_of_actions(table, who.id),
        prose=f"What does {who.name} do?",
    )


def _act(table: Torg, who: Someone, values: Values, dice: Dice) -> Torg:
    return use_action(table, who.id).say(f"{who.name} acts, with no roll.", about=[who.id])


def _pass_time(table: Torg, seconds: int) -> Torg:
    party = table.party
    table = change_party(
        table, seconds=party.seconds + seconds, beat=party.beat + 1, defences={}, rallied=()
    )
    # An NPC in another party's scene keeps that party's time.
    npcs = (npc for npc in table.npcs if npc.id in party.cast or not npc.sheet.in_a_scene)
    settings = table.settings
    time = Time(seconds=seconds, k_minutes=settings.k_minutes, o_minutes=settings.o_minutes)
    for who in (*table.company, *npcs):
        table = harm.apply(table, who.id, time)
    return table


def next_round(table: Torg, values: Values, dice: Dice) -> Torg:
    joining = squads.chosen(table, values.many("joining"))
    table = squads.introduce(table, [who for who in joining if not is_known(table, who)])
    last = table.party.round
    if last:
        table = following.close_round(table)
        fresh = Round(number=last.number + 1, dramatic=last.dramatic, initiative=last.initiative)
        fresh = fresh.but(earlier=deck.poolings(table, last))
    else:
        fresh = Round(dramatic=values.flag("dramatic"))
    later = change_party(_pass_time(table, ROUND_SECONDS if last else 0), round=fresh)
    table = following.time_moved(table, later)
    if last and last.kept:
        return _begin(table, fresh.initiative, f"Round {fresh.number} keeps the last card.")
    if table.settings.drama_deck and deck.can_draw(table.shared):
        return flip(table, fresh, dice)
    plain = Initiative(heroes_first=fresh.initiative.heroes_first)
    return _begin(table, plain, f"Round {fresh.number}.")


def flip(table: Torg, current: Round, dice: Dice, *, again: bool = True) -> Torg:
    table, card = deck.flip(table, dice)
    line = printed_on(card, dramatic=current.dramatic)
    return _begin(table, line, f"Round {current.number} flips {card.name}.", again=again)


def _begin(table: Torg, line: Initiative, opening: str, *, again: bool = True) -> Torg:
    """Put a line into force. Unless `again` it replaces this round's, and that line's fatigue."""
    everyone = (*table.company, *table.npcs)
    tired = [who.id for who in everyone if not again and condition_on(table, who.id) == "fatigued"]
    role = Role.OPENING if again else Role.NEWS
    table, text = change_round(table, initiative=line), f"{opening} {line}"
    if (task := standing.current(table)) and not standing.out_of_time(table, task):
        text += f" {standing.card_words(table, task)}"
    table = table.say(text, role=role)
    for number in tired:
        if condition_on(table, number) != "fatigued":
            table = harm.untire(table, number)
    for who in in_scene(table):
        if condition_on(table, who.id) == "fatigued" and who.id not in tired:
            table = harm.tire(table, who.id)
    return table


def _initiative_offer(table: Torg, current: Round) -> Offer:
    line = current.initiative

    def override(values: Values, dice: Dice) -> Torg:
        chosen = line.but(
            heroes_first=values.text("first") == "heroes",
            heroes=values.text("heroes"),
            villains=values.text("villains"),
            approved=values.text("approved"),
        )
        if "dilemma" in values:
            dilemma = values.text("dilemma")
            steps = "" if dilemma else "".join(sorted(values.many("steps")))
            chosen = chosen.but(steps=steps, dilemma=dilemma)
        return _begin(table, chosen, f"The GM changes round {current.number}.", again=False)

    first = "heroes" if line.heroes_first else "villains"
    instead = "A dilemma takes the place of any steps."
    for_task = [
        Choices("steps", "Steps that can be tried", options=_LETTERS, initial=list(line.steps)),
        Choice("dilemma", "Dilemma", options=_DILEMMAS, initial=line.dilemma, hint=instead),
    ]
    return status_offer(
        "initiative",
        "Change this round",
        override,
        fields=[
            Choice("first", "First to act", options=_SIDES, initial=first),
            Choice("heroes", "Heroes’ condition", options=_CONDITIONS, initial=line.heroes),
            Choice("villains", "Villains’ condition", options=_CONDITIONS, initial=line.villains),
            Choice("approved", "Approved action", options=_APPROVED, initial=line.approved),
            *(for_task if standing.current(table) else ()),
        ],
        rare=True,
    )


def _end_rounds(table: Torg, before: Torg | None = None) -> Torg:
    """`before` is the table in the last round, if time has moved on since."""
    if not table.party.round:
        return table
    table = following.time_moved(before or table, change_party(table, round=None, late={}))
    table = table.say("The rounds are over, and pools return to hands.")
    return _gather_pools(table)


def _gather_pools(table: Torg) -> Torg:
    for who in table.company:
        table = deck.give(table, table.shared.pool(who.id), "hands", who.id)
    return surplus.ask(table)


def _minutes(table: Torg, values: Values, dice: Dice) -> Torg:
    minutes = values.number("minutes")
    table = _end_rounds(table).say(f"Time passes: {count(minutes, 'minute')}.")
    return _pass_time(table, minutes * MINUTE)


def _end_scene(table: Torg, values: Values, dice: Dice) -> Torg:
    minutes, scene = values.number("minutes"), table.party.scene
    table = _end_rounds(table).say(
        f"The scene ends. Time passes: {count(minutes, 'minute')}.", role=Role.CLOSING
    )
    # Leadership can fill a pool outside rounds.
    table = _pass_time(_gather_pools(table), minutes * MINUTE)
    for who in (*table.company, *table.npcs):
        if is_known(table, who.id):
            table = harm.rise(table, who.id)
    table = change_party(dismiss(glory.lapse(table), *table.party.cast), scene=scene + 1, seconds=0)
    return deal(earning.forget(table), dice) if table.settings.drama_deck else table


def deal(table: Torg, dice: Dice) -> Torg:
    for who in table.company:
        if not who.sheet.damage.dead:
            table = deck.refill(table, who.id, dice)
    return table
