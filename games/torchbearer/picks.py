"""What a roller may bring to a roll: the form, and paying for what was chosen."""

from games.fields import (
    Choice,
    Field,
    Flag,
    Group,
    Later,
    Layout,
    Number,
    Option,
    Text,
    Values,
    fold,
)
from games.refusal import Refusal
from games.results import Role
from games.torchbearer import casting, checks, lifestyle, recovery, traits, treasure
from games.torchbearer.attempt import Picks, Use
from games.torchbearer.bout import Side
from games.torchbearer.conditions import Condition
from games.torchbearer.skills import TOWN_ABILITIES
from games.torchbearer.state import Phase, Table
from games.words import signed

MOST_PERSONA = 3


def fields(side: Side) -> Layout:
    """With no skill named yet, it asks all that any skill might need."""
    return () if side.npc else Later(lambda: _fields(side))


def _fields(side: Side) -> Layout:
    sheet, terms, meant = side.who.sheet, side.attempt.terms, side.attempt.meant
    uses = [Use.FOR, Use.AGAINST, *([Use.OPPONENT] if side.bout.versus else [])]
    options = [traits.option(side, trait, use) for use in uses for trait in sheet.traits]
    shown: list[Field] = (
        [_choice("trait", "Trait", options, f"{meant.use}:{meant.trait}")] if options else []
    )
    if spells := casting.options(side):
        shown.insert(0, _choice("spell", "Spell, used up", spells, meant.spell))
    nature = _nature(side)
    if not sheet.knows(terms.skill):
        needed = bool(terms.skill) and sheet.has(Condition.AFRAID)
        label = f"Roll Nature {sheet.nature} in place of {terms.skill or 'a skill that I lack'}"
        in_place = Flag("nature", label, initial=needed or meant.nature)
        (shown if terms.skill else nature).append(in_place)
    more = _carried(side)
    if not (terms.in_conflict or terms.recovers):
        lacking = "" if sheet.instinct else f"{side.name} has no instinct written down."
        ticked = meant.instinct and not lacking
        more += [
            Flag("instinct", "This is my instinct", ticked, lacking, hint=sheet.instinct),
            Flag("press", "Even if I pass, let me spend for a bigger margin", meant.press),
        ]
    # What was chosen earlier is shown, since sending the form spends it.
    folded = meant == Picks(
        treasure=meant.treasure, trait=meant.trait, use=meant.use, spell=meant.spell
    )
    return [
        *shown,
        *treasure.fields(side),
        Group("Persona and Nature", nature, folded=folded),
        Group("Gear, supplies and more", [*more, _other(meant)], folded=folded),
    ]


def _choice(name: str, label: str, options: list[Option], meant: str, none: str = "") -> Choice:
    """Optional, and set to what was meant if that can still be chosen."""
    still = any(option.value == meant and not option.blocked for option in options)
    return Choice(name, label, [Option(none, "None"), *options], meant if still else None)


def _other(meant: Picks) -> Group:
    numbers = [
        Number("own_dice", "±D", -10, 10, meant.dice or None, required=False),
        Number("own_successes", "±s", -10, 10, meant.successes or None, required=False),
    ]
    return Group(
        "Other modifiers",
        [Group("", numbers, layout="row"), Text("reason", "From what", meant.reason, limit=40)],
        folded=not meant.reason,
        hint="For armour, a spell’s effect or the like. The table sees it.",
    )


def _nature(side: Side) -> list[Field]:
    sheet, meant = side.who.sheet, side.attempt.meant
    short = f"{side.name} has {sheet.persona} persona."
    amounts = [
        Option(str(n), f"{n} persona: +{n}D", short if n > sheet.persona else "")
        for n in range(1, MOST_PERSONA + 1)
    ]
    blocked = "" if sheet.persona else short
    if side.attempt.terms.skill in TOWN_ABILITIES:
        blocked = "Nature cannot be channelled into Resources or Circles."
    return [
        _choice("persona", "Persona", amounts, str(meant.persona), none="0"),
        Flag(
            "channel",
            f"Channel Nature: +{sheet.nature}D for 1 persona",
            initial=meant.channel and not blocked,
            hint="Nature is taxed by the margin of a failure, and by 1 on a pass outside it.",
            blocked=blocked,
        ),
        Flag("within", "This is within my Nature", meant.within, hint=sheet.descriptors),
    ]


def _carried(side: Side) -> list[Field]:
    names, meant = side.who.sheet.carried, side.attempt.meant
    if not names:
        return []
    blocked = f"{side.name} has been disarmed." if side.attempt.terms.disarmed else ""
    weapon = fold(side.attempt.terms.weapon)
    gear = [
        Option(n, n, "It counts as the weapon." if fold(n) == weapon else blocked) for n in names
    ]
    return [
        _choice("gear", "Gear: +1D", gear, meant.gear),
        _choice(
            "supplies", "Supplies: +1D, used up", [Option(n, n) for n in names], meant.supplies
        ),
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
        treasure=treasure.read(values),
        dice=values.number("own_dice"),
        successes=values.number("own_successes"),
        reason=values.text("reason"),
        instinct=values.flag("instinct"),
        press=values.flag("press"),
        spell=values.text("spell"),
    )
    if (picks.dice or picks.successes) and not picks.reason:
        raise Refusal("Say where the modifier comes from.", "reason")
    if picks.reason and not (picks.dice or picks.successes):
        raise Refusal(f"Give the ±D or ±s for {picks.reason}, or clear it.", "own_dice")
    if picks.within and not (picks.nature or picks.channel):
        reason = "“Within my Nature” counts only if you roll Nature for a skill, or channel it."
        raise Refusal(reason, "within")
    if picks.gear and picks.gear == picks.supplies:
        raise Refusal("One item cannot be both gear and supplies.", "supplies")
    return picks


def pay(side: Side) -> Table:
    table, who, picks = side.table, side.who, side.attempt.picks
    if picks.instinct:
        table = table.say(f"{who.name} acts on instinct.", about=[who.id], role=Role.STEP)
    if table.party.phase is Phase.CAMP and not side.attempt.free:
        table = checks.spend(table, who.id)
    if condition := side.attempt.terms.recovers:
        table = recovery.attempt(table, who.id, condition)
    if picks.spell:
        table = casting.cast(table, who.id, picks.spell)
    if picks.use:
        table = traits.spend(table, who.id, picks.trait, picks.use)
    if persona := picks.persona + picks.channel:
        sheet = table.sheet(who.id)
        if persona > sheet.persona:
            raise Refusal(f"That takes {persona} persona; {who.name} has {sheet.persona}.")
        table = table.with_sheet(who.id, sheet.spending(persona=persona))
        table = table.say(f"{who.name} spends {persona} persona.", about=[who.id], role=Role.STEP)
    if picks.nature or picks.channel:
        table = table.say(
            f"{who.name} acts {'within' if picks.within else 'outside'} Nature.",
            about=[who.id],
            role=Role.STEP,
        )
    if picks.supplies:
        table = table.with_sheet(who.id, table.sheet(who.id).stocked(picks.supplies, -1))
        table = table.say(
            f"{who.name} uses up supplies: {picks.supplies}.", about=[who.id], role=Role.STEP
        )
    table = treasure.pay(table, who.id, picks.treasure)
    table = lifestyle.charge_for_test(table, who.id, side.attempt.terms)
    if picks.successes:
        table = table.say(
            f"{who.name} takes {signed(picks.successes)}s for {picks.reason}.",
            about=[who.id],
            role=Role.STEP,
        )
    return table
