"""The questions that are asked about several blows at once."""

from collections.abc import Sequence

from games.fields import Choice, Choices, Group, Layout, Option, Values
from games.refusal import Refusal
from games.torg import harm
from games.torg.blows import resisting
from games.torg.blows.resisting import Plan
from games.torg.blows.state import BlowState
from games.torg.damage import Effects
from games.torg.possibilities import in_hand, spendable
from games.torg.table import Torg, is_npc

Blows = Sequence[BlowState]


def prefix(blow: BlowState) -> str:
    return f"blow_{blow.id}_"


def _label(table: Torg, blow: BlowState) -> str:
    return f"{blow.source or 'A blow'}: {blow.due(table)}"


def _options(table: Torg, blows: Blows) -> list[Option]:
    return [Option(str(blow.id), _label(table, blow)) for blow in blows]


def one(label: str, table: Torg, blows: Blows, *, for_players: bool = False) -> Choice:
    options = _options(table, blows)
    if for_players and is_npc(table, blows[0].victim):
        options = [Option(str(blow.id), blow.source) for blow in blows]
    return Choice("blow", label, options=options, radio=True)


def some(label: str, table: Torg, blows: Blows) -> Choices:
    return Choices("blows", label, options=_options(table, blows))


def own_choice(table: Torg, blows: Blows) -> Group:
    each = [
        Group(blow.source, harm.effects_fields(Effects(), blow.due(table), prefix(blow)))
        for blow in blows
    ]
    hint = "Each 3 shock counts as one. Where you choose none, the best choice is made."
    return Group("Choose the effects myself", each, folded=True, hint=hint)


def resist_fields(table: Torg, blows: Blows) -> Layout:
    live = [blow for blow in blows if blow.effects]
    needed = [str(number) for number in resisting.suggested(table, blows)]
    if hopeless := resisting.hopeless(table, blows):
        best = (
            "The fewest that leave the least wounds are"
            if needed
            else "It is best to keep them: none is"
        )
        hint = f"{hopeless} {best} ticked."
    elif needed:
        hint = "The fewest that prevent a knockout, or at least a death, are ticked."
    else:
        hint = "None is ticked, since taking them all is no knockout."
        hint = "" if resisting.certain_fall(table, blows) else hint
    ticks = Choices("blows", "Resist", options=_options(table, live), initial=needed, hint=hint)
    return [ticks, own_choice(table, live)]


def amend_fields(table: Torg, blows: Blows) -> Layout:
    return [
        Group(blow.source, harm.effects_fields(blow.due(table), prefix=prefix(blow)))
        for blow in blows
    ]


def read_resisted(table: Torg, blows: Blows, values: Values) -> Plan:
    ticked, victim = [int(each) for each in values.many("blows")], blows[0].victim
    if len(ticked) > spendable(table, victim):
        many = f"Resisting {len(ticked)} blows takes a possibility for each."
        raise Refusal(f"{many} {in_hand(table, victim)}", "blows")
    return read_plan(table, blows, ticked, values)


def read_plan(table: Torg, blows: Blows, resisted: Sequence[int], values: Values) -> Plan:
    asked = {}
    for blow in blows:
        chosen = harm.read_effects(values, prefix(blow))
        if blow.id in resisted:
            asked[blow.id] = resisting.checked(table, chosen) if chosen else chosen
        elif chosen:
            raise Refusal(f"You chose effects of {blow.source}, but not that blow to resist.")
    return resisting.best(table, blows, asked)
