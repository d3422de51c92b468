"""A party's state, and the questions that every rule asks of the table."""

from collections.abc import Iterable
from typing import Annotated

from games.core import Character, Frozen, Secret, Stored, Table
from games.fields import Option
from games.references import Known, Who, is_character, need, on_import
from games.results import Role
from games.torg.drama.cards import Deck
from games.torg.drama.initiative import Initiative
from games.torg.settings import Settings
from games.torg.sheet import Sheet
from games.torg.task.record import Task

GM_ONLY = Secret()
# In a call's form, which is stored: the start of a squad's option, the option for all the heroes,
# and with an NPC's id the name of the field that gives it a target.
SQUAD, ALL_HEROES, ASSIGNED = "squad:", "heroes", "at_"


class Pooling(Frozen):
    """A card pooled in an earlier round, which rests on that round's actions."""

    who: Who
    beat: int
    tag: str
    actions: int


class Round(Frozen):
    number: int = 1
    dramatic: bool = False
    initiative: Initiative = Initiative()
    kept: bool = False  # its card serves the next round too
    actions: dict[Who, int] = {}  # taken by each character
    hastes: dict[Who, int] = {}
    pooled: tuple[Who, ...] = ()
    pooled_cards: dict[Who, str] = {}  # the tag of the card that each of them moved
    earlier: tuple[Pooling, ...] = ()


class Defence(Frozen):
    skill: str
    total: int
    action: int
    replaced: "Defence | None" = None  # an earlier one of this round, which a void brings back


def _check_answers(answers: dict[str, tuple[str, ...]], known: Known) -> None:
    for name, given in answers.items():
        names_people = name in ("who", "also", "target", "others") or name.startswith(ASSIGNED)
        for each in filter(None, given):
            if name in ("difficulty", "modifier", "value", "damage", "penalty"):
                int(each)
            elif names_people and each != ALL_HEROES and not each.startswith(SQUAD):
                is_character(each, known)


class Call(Frozen):
    """One of the GM's calls, to be made again. It may hold numbers that are hidden."""

    answers: Annotated[dict[str, tuple[str, ...]], on_import(_check_answers)]
    procedure: int
    scene: int
    beat: int
    aside: tuple[Who, ...] = ()  # those of the party who could not read it
    voided: bool = False  # since the latest call, so it is the one to offer

    @property
    def who(self) -> frozenset[str]:
        return frozenset((*self.answers.get("who", ()), *self.answers.get("also", ())))


def _check_numbers(tasks: dict[int, Task], _: Known) -> None:
    need(all(task.number == n for n, task in tasks.items()), "a task is under another’s number")


class Party(Stored):
    scene: int = 1
    seconds: int = 0  # of game time, in this scene
    beat: int = 0  # goes up whenever the GM moves time on
    round: Round | None = None
    cast: dict[Who, tuple[Who, ...]] = {}  # each NPC in the scene, and who was not there to see
    defences: dict[Who, Defence] = {}
    owed: dict[Who, int] = {}  # cards earned and not yet drawn
    earning: dict[int, Who] = {}  # the approved actions among those, and who draws for each
    late: dict[str, tuple[int, ...]] = {}  # by a pooled card's tag: the rolls made before it
    rallied: tuple[Who, ...] = ()
    glory: int | None = None  # the action whose die total allows a Glory card
    earlier_glory: tuple[int, ...] = ()  # others that allow it, should that one be voided
    calls: dict[int, Call] = {}  # in the order in which they were made
    # The latest dramatic tasks and chases, by their numbers.
    tasks: Annotated[dict[int, Task], on_import(_check_numbers)] = {}


Torg = Table[Sheet, Party, Deck, Settings]
Someone = Character[Sheet]


def change_sheet(table: Torg, who: int, **changes: object) -> Torg:
    return table.with_sheet(who, table.sheet(who).but(**changes))


def change_party(table: Torg, **changes: object) -> Torg:
    return table.with_party(table.party.but(**changes))


def change_round(table: Torg, **changes: object) -> Torg:
    current = table.party.round
    return change_party(table, round=current.but(**changes)) if current else table


def tallied(tally: dict[int, int], who: int, change: int) -> dict[int, int]:
    changed = {**tally, who: tally.get(who, 0) + change}
    return {each: number for each, number in changed.items() if number > 0}


def is_npc(table: Torg, who: int | None) -> bool:
    return who is not None and table.characters[who].npc


def is_hero(table: Torg, who: int) -> bool:
    return not is_npc(table, who) or table.sheet(who).friendly


def is_known(table: Torg, who: int) -> bool:
    """Whether everyone here has met them: an NPC from a private thread is news to the rest."""
    if not is_npc(table, who):
        return True
    missed = table.party.cast.get(who)
    return missed is not None and not any(table.characters[each].present for each in missed)


def in_scene(table: Torg) -> list[Someone]:
    met = (table.characters.get(who) for who in sorted(table.party.cast))
    npcs = (who for who in met if who and who.npc and who.present and is_known(table, who.id))
    return [*table.players, *npcs]


def meet(table: Torg, *characters: int | None) -> Torg:
    absent = [who.id for who in table.heroes if not who.present]
    cast = dict(table.party.cast)
    for who in characters:
        if who is not None and is_npc(table, who):
            cast[who] = tuple(each for each in cast.get(who, absent) if each in absent)
            table = change_sheet(table, who, in_a_scene=True)
    return change_party(table, cast=cast)


def dismiss(table: Torg, *npcs: int) -> Torg:
    for who in npcs:
        table = change_sheet(table, who, in_a_scene=False)
    cast = {npc: missed for npc, missed in table.party.cast.items() if npc not in npcs}
    return change_party(table, cast=cast)


def introduce(table: Torg, who: int) -> Torg:
    return meet(table, who).say(f"{table.name(who)} enters the scene.", about=[who])


def tell(table: Torg, about: int, text: str, *, role: Role = Role.NEWS) -> Torg:
    """Say something with a character's numbers in it, which for an NPC only the GM may read.

    The text must name that character and no other.
    """
    return table.say(text, GM_ONLY if is_npc(table, about) else None, about=[about], role=role)


def cannot_act(table: Torg, who: int) -> str:
    state = table.sheet(who).helpless(table.settings)
    return state and f"{table.name(who)} is {state}, and cannot act."


def condition_on(table: Torg, who: int) -> str:
    if not table.party.round:
        return ""
    line = table.party.round.initiative
    return line.heroes if is_hero(table, who) else line.villains


def actions_left(table: Torg, who: int) -> int:
    current = table.party.round
    if not current:
        return 1
    allowed = 1 + (condition_on(table, who) == "flurry") + current.hastes.get(who, 0)
    return max(0, allowed - current.actions.get(who, 0))


def out_of_actions(table: Torg, who: int) -> str:
    return "" if actions_left(table, who) else f"{table.name(who)} has already acted this round."


def use_action(table: Torg, who: int, number: int = 1) -> Torg:
    current = table.party.round
    return change_round(table, actions=tallied(current.actions, who, number)) if current else table


def owe_card(table: Torg, who: int, number: int = 1) -> Torg:
    return change_party(table, owed=tallied(table.party.owed, who, number))


def people(characters: Iterable[Someone]) -> list[Option]:
    return [Option(str(who.id), who.name) for who in characters]
