"""What a roller may bring to a roll: the form, and paying for what was chosen."""

from games.fields import Choice, Field, Flag, Group, Layout, Number, Option, Text, Values
from games.refusal import Refusal
from games.torchbearer import recovery, traits
from games.torchbearer.attempt import Picks, Use
from games.torchbearer.bout import Side
from games.torchbearer.conditions import Condition
from games.torchbearer.skills import TOWN_ABILITIES
from games.torchbearer.state import Phase, Table
from games.words import signed

MOST_PERSONA = 3
_NONE = Option("", "None")
_OTHER = Group(
    "Other modifiers",
    [
        Group(
            "",
            [
                Number("own_dice", "±D", low=-10, high=10, required=False),
                Number("own_successes", "±s", low=-10, high=10, required=False),
            ],
            layout="row",
        ),
        Text("reason", "From what", limit=40),
    ],
    folded=True,
    hint="For a weapon, a spell or the like. The table sees it.",
)
_PRESS = Flag("press", "Even if I pass, let me spend for a bigger margin")


def fields(side: Side) -> Layout:
    """With no skill named yet, it asks all that any skill might need."""
    if side.npc:
        return ()
    sheet, terms = side.who.sheet, side.attempt.terms
    uses = [Use.FOR, Use.AGAINST, *([Use.OPPONENT] if side.bout.versus else [])]
    options = [traits.option(side, trait, use) for use in uses for trait in sheet.traits]
    shown: list[Field] = [Choice("trait", "Trait", [_NONE, *options])] if options else []
    nature = _nature(side)
    if not sheet.knows(terms.skill):
        needed = bool(terms.skill) and sheet.has(Condition.AFRAID)
        label = f"Roll Nature {sheet.nature} in place of {terms.skill or 'a skill that I lack'}"
        in_place = Flag("nature", label, initial=needed)
        (shown if terms.skill else nature).append(in_place)
    more = _carried(side)
    if not (terms.in_conflict or terms.recovers):
        lacking = "" if sheet.instinct else f"{side.name} has no instinct written down."
        instinct = Flag("instinct", "This is my instinct", hint=sheet.instinct, blocked=lacking)
        more += [instinct, _PRESS]
    return [
        *shown,
        Group("Persona and Nature", nature, folded=True),
        Group("Gear, supplies and more", [*more, _OTHER], folded=True),
    ]


def _nature(side: Side) -> list[Field]:
    sheet = side.who.sheet
    short = f"{side.name} has {sheet.persona} persona."
    amounts = [
        Option(str(n), f"{n} persona: +{n}D", short if n > sheet.persona else "")
        for n in range(1, MOST_PERSONA + 1)
    ]
    blocked = "" if sheet.persona else short
    if side.attempt.terms.skill in TOWN_ABILITIES:
        blocked = "Nature cannot be channelled into Resources or Circles."
    return [
        Choice("persona", "Persona", [Option("0", "None"), *amounts]),
        Flag(
            "channel",
            f"Channel Nature: +{sheet.nature}D for 1 persona",
            hint="Nature is taxed by the margin of a failure, and by 1 on a pass outside it.",
            blocked=blocked,
        ),
        Flag("within", "This is within my Nature", hint=sheet.descriptors),
    ]


def _carried(side: Side) -> list[Field]:
    names = side.who.sheet.carried
    if not names:
        return []
    blocked = f"{side.name} has been disarmed." if side.attempt.terms.disarmed else ""
    return [
        Choice("gear", "Gear: +1D", [_NONE, *(Option(name, name, blocked) for name in names)]),
        Choice("supplies", "Supplies: +1D, used up", [_NONE, *(Option(n, n) for n in names)]),
    ]


def read(values: Values) -> Picks:
    trait, use = traits.chosen(values)
    picks = Picks(
        trait=trait,
        use=use,
        nature=values.flag("nature"),
        channel=values.flag("channel"),
        within=values.flag("within"),
        persona=values.number("persona"),
        gear=values.text("gear"),
        supplies=values.text("supplies"),
        dice=values.number("own_dice"),
        successes=values.number("own_successes"),
        reason=values.text("reason"),
        instinct=values.flag("instinct"),
        press=values.flag("press"),
    )
    if (picks.dice or picks.successes) and not picks.reason:
        raise Refusal("Say where the modifier comes from.", "reason")
    if picks.gear and picks.gear == picks.supplies:
        raise Refusal("One item cannot be both gear and supplies.", "supplies")
    return picks


def pay(side: Side) -> Table:
    table, who, picks = side.table, side.who, side.attempt.picks
    if picks.instinct:
        table = table.say(f"{who.name} acts on instinct.", about=[who.id])
    if table.party.phase is Phase.CAMP and not side.attempt.free:
        table = spend_check(table, who.id)
    if condition := side.attempt.terms.recovers:
        table = recovery.attempt(table, who.id, condition)
    if picks.use:
        table = traits.spend(table, who.id, picks.trait, picks.use)
    if persona := picks.persona + picks.channel:
        sheet = table.sheet(who.id)
        if persona > sheet.persona:
            raise Refusal(f"That takes {persona} persona; {who.name} has {sheet.persona}.")
        table = table.with_sheet(who.id, sheet.but(persona=sheet.persona - persona))
        table = table.say(f"{who.name} spends {persona} persona.", about=[who.id])
    if picks.nature or picks.channel:
        table = table.say(
            f"{who.name} acts {'within' if picks.within else 'outside'} Nature.", about=[who.id]
        )
    if picks.supplies:
        table = table.with_sheet(who.id, table.sheet(who.id).stocked(picks.supplies, -1))
        table = table.say(f"{who.name} uses up supplies: {picks.supplies}.", about=[who.id])
    if picks.successes:
        table = table.say(
            f"{who.name} takes {signed(picks.successes)}s for {picks.reason}.", about=[who.id]
        )
    return table


def spend_check(table: Table, character: int) -> Table:
    sheet, name = table.sheet(character), table.name(character)
    if not sheet.checks:
        raise Refusal(
            f"In camp this costs a check. With none, {name} can only help or use an instinct."
        )
    table = table.with_sheet(character, sheet.but(checks=sheet.checks - 1))
    return table.say(f"{name} spends a check.", about=[character])
