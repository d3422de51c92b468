"""The ways that an action begins: the GM calls for it, or a player attaches it to a post."""

from collections.abc import Iterator
from functools import partial

from games.core import Dice, Offer, Preview
from games.fields import Choice, Choices, Field, Group, Option, Text, Values
from games.torg import squads
from games.torg.action import again, calling, rolling, terms, turn
from games.torg.action.attempt import Terms
from games.torg.action.procedure import Action
from games.torg.sheet import Sheet
from games.torg.skills import ATTRIBUTE_OF, ATTRIBUTES, DEFENCES, DEFENDED_BY, SKILLS
from games.torg.table import Someone, Torg, in_scene, out_of_actions

_AIM = Text("stakes", "What for", limit=500)
_WHEN = Choice(
    "when",
    "When",
    options=(
        Option("now", "Roll now"),
        Option("later", "Ask the GM for the difficulty first"),
    ),
    radio=True,
    hint="The GM rules on a roll made now, unless it is a plain one against a target’s defence.",
)
_SEVERAL = "One roll is judged against each, less a penalty that the GM sets."
_MODIFIER = Group("Modifier", [terms.modifier_field()], folded=True)
_ASK_FIRST = Group("Ask the GM first", [_WHEN], folded=True)
_DEFENCE = (Choice("skill", "Defend with", options=[Option(name, name) for name in DEFENCES]),)


def offers(table: Torg) -> Iterator[Offer]:
    yield calling.offer(table)
    yield from again.offers(table)
    foes = squads.targets(table, (who for who in in_scene(table) if who.npc))
    for who in table.players:
        attack: list[Field | Group] = [
            terms.someone("target", "Target", [terms.NOBODY, *foes], None)
        ]
        more = [Choices("others", "More targets", options=foes, hint=_SEVERAL)]
        weapons = turn.weapon_fields(who) if foes else []
        yield Offer(
            "test",
            "Take an action",
            partial(_test, table, who),
            by=who.id,
            fields=[
                Choice("skill", "Skill", options=_skills(who.sheet)),
                *(attack if foes else ()),
                _AIM,
                *([Group("Several targets", more, folded=True)] if len(foes) > 1 else ()),
                *([Group("Weapon", weapons, folded=True)] if weapons else ()),
                _MODIFIER,
                _ASK_FIRST,
            ],
            prose=f"What does {who.name} do?",
            preview=partial(_preview, table, who),
            blocked=rolling.cannot_roll(table, who.id) or out_of_actions(table, who.id),
            rolls=True,
        )
        if table.party.round:
            yield Offer(
                "defend",
                "Defend actively",
                partial(_defend, table, who.id),
                by=who.id,
                fields=_DEFENCE,
                hint="The bonus is at least +1, and the total is your defence for this round.",
                blocked=turn.cannot_defend(table, who.id),
                rolls=True,
            )


def _skills(sheet: Sheet) -> list[Option]:
    scores = sheet.attributes
    labels = {s.name: f"{s.name} {scores[s.attribute] + s.adds}" for s in sheet.skills}
    labels |= {name: f"{name} {scores[name]}" for name in ATTRIBUTES}
    for name in SKILLS:
        labels.setdefault(name, f"{name} {scores[ATTRIBUTE_OF[name]]} (unskilled)")
    return [Option(name, label) for name, label in labels.items()]


def _proposed(table: Torg, who: Someone, values: Values) -> Action:
    skill = values.text("skill")
    proposal = Terms(
        who=who.id,
        skill=skill,
        attribute=who.sheet.attribute_for(skill) or "",
        stakes=values.text("stakes"),
        modifier=values.number("modifier"),
        weapon=values.text("weapon"),
        stepwise=values.stepwise,
    )
    proposal = terms.aimed(proposal, values)
    proposal = proposal.but(defence=DEFENDED_BY.get(skill, "") if proposal.targets else "")
    unruled = bool(proposal.modifier or proposal.others) or _unusual_weapon(who, proposal)
    return Action(id=table.next_id, terms=proposal, step="difficulty", unruled=unruled)


def _unusual_weapon(who: Someone, proposal: Terms) -> bool:
    """A knife that is thrown, or a rifle's damage claimed for a punch."""
    chosen = (arm for arm in who.sheet.weapons if arm.name == proposal.weapon)
    return any(
        arm.serves(proposal.skill) and arm.skill not in ("", proposal.skill) for arm in chosen
    )


def _idle_weapon(who: Someone, proposal: Terms) -> str:
    for weapon in who.sheet.weapons:
        if weapon.name == proposal.weapon and proposal.target is None:
            return "With no target, the weapon deals no damage."
        if weapon.name == proposal.weapon and not weapon.serves(proposal.skill):
            return f"The weapon plays no part: it deals no damage with {proposal.skill}."
    return ""


def _preview(table: Torg, who: Someone, values: Values) -> Preview:
    action = _proposed(table, who, values)
    preview = rolling.preview_roll(table, action, can_spend=False)
    notes = (
        _idle_weapon(who, action.terms),
        "The GM rules on these terms before it is judged." if action.unruled else "",
    )
    return Preview([*preview.lines, *filter(None, notes)], preview.odds)


def _test(table: Torg, who: Someone, values: Values, dice: Dice) -> Torg:
    action, now = _proposed(table, who, values), values.text("when") == "now"
    opening = f"{who.name} {'tries' if now else 'means to try'} {action.described(table)}."
    table = terms.announce(table, action, opening)
    if idle := _idle_weapon(who, action.terms):
        table = table.say(idle)
    return rolling.roll(table, action, dice) if now else table


def _defend(table: Torg, who: int, values: Values, dice: Dice) -> Torg:
    defence = turn.defence_terms(table, who, values.text("skill"))
    return rolling.roll(table, Action(id=table.next_id, terms=defence), dice)
