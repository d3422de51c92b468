"""The GM's form for an action's terms, and how terms and their changes are announced."""

from games.fields import Choice, Choices, Field, Flag, Group, Layout, Number, Option, Text, Values
from games.refusal import Refusal
from games.results import Role
from games.torg.action.attempt import Attempt, Terms
from games.torg.skills import ATTRIBUTES, DEFENCES, DEFENDED_BY, SKILLS
from games.torg.table import GM_ONLY, Torg, is_known, is_npc, meet, people
from games.words import signed

BLANK = Terms(skill="", attribute="")
NOBODY = Option("", "Nobody")
FORTUNES = {"up": "an extra die", "stymied": "loses one roll-again"}
_VOLUNTEER = Option("", "Whoever volunteers")
_DEFENCES = (Option("", "The usual skill"), *(Option(name, name) for name in DEFENCES))
_USUAL = (*SKILLS, *ATTRIBUTES)


def _value(who: int | None) -> str:
    return "" if who is None else str(who)


def difficulty_fields(terms: Terms, *, required: bool = False, hint: str = "") -> list[Field]:
    return [
        Number("difficulty", "Difficulty", initial=terms.difficulty, required=required, hint=hint),
        Flag("hidden", "Hide the difficulty", initial=terms.hidden),
    ]


def modifier_field(initial: int = 0) -> Number:
    return Number("modifier", "Modifier", low=-99, initial=initial or None, required=False)


def form(
    table: Torg,
    terms: Terms = BLANK,
    *,
    rolled: bool = False,
    skill: bool = True,
    inviting: bool = False,
) -> Layout:
    """Once the die is down, only what the roll did not depend on can change."""
    hint = "Usually 10 to 12. Left blank, it is the target’s defence, or yours to set later."
    basics = [
        *difficulty_fields(terms, hint=hint),
        Text("stakes", "Stakes", initial=terms.stakes, limit=500),
    ]
    modifier = modifier_field(terms.modifier)
    damage = Number(
        "damage", "Damage value, if not the weapon’s", initial=terms.damage, required=False
    )
    if rolled:
        hits = terms.target is not None and not terms.defending
        asked = basics[-1:] if terms.defending else basics
        return [*asked, modifier, *([damage] if hits else []), _counters(table, terms)]
    everyone = _everyone(table, terms)
    custom = (known.name for who in table.characters.values() for known in who.sheet.skills)
    usual = terms.defence == DEFENDED_BY.get(terms.skill, "")
    attack = [
        Choice("target", "Target", options=[NOBODY, *everyone], initial=_value(terms.target)),
        Choice(
            "defence", "Defends with", options=_DEFENCES, initial="" if usual else terms.defence
        ),
        damage,
        Flag("invite", "Wait for the target to choose an active defence", initial=inviting),
    ]
    adjustments = [
        modifier,
        Number(
            "value", "Skill value, in place of the sheet’s", initial=terms.value, required=False
        ),
        Flag("up", f"Up: {FORTUNES['up']}", initial=terms.up),
        Flag("stymied", f"Stymied: {FORTUNES['stymied']}", initial=terms.stymied),
        Flag("defending", "This is an active defence", initial=terms.defending),
    ]
    return [
        Choice("who", "Who", options=[_VOLUNTEER, *everyone], initial=_value(terms.who)),
        Text(
            "skill",
            "Skill or attribute",
            initial=terms.skill,
            required=skill,
            suggestions=tuple(dict.fromkeys((*_USUAL, *custom))),
        ),
        *basics,
        Group("Against someone", attack, folded=terms.target is None),
        Group("Modifiers", adjustments, folded=True),
        _counters(table, terms),
    ]


def _everyone(table: Torg, terms: Terms) -> list[Option]:
    named = (terms.who, terms.target)
    found = [who for who in table.characters.values() if who.present or who.id in named]
    return people(sorted(found, key=lambda who: who.npc))


def _counters(table: Torg, terms: Terms) -> Group:
    watchers = (*table.players, *table.npcs)
    unaware = [str(who.id) for who in watchers if who.id in terms.unaware]
    fields = [
        Choices("unaware", "Unaware, so cannot counter", options=people(watchers), initial=unaware),
        Flag(
            "forced",
            "Always ask me about a counter",
            initial=terms.forced,
            hint="So that an instant die does not betray that a foe is an ord.",
        ),
    ]
    return Group("Counters", fields, folded=True)


def read(table: Torg, values: Values, terms: Terms = BLANK) -> Terms:
    terms = terms.but(
        difficulty=values.maybe_number("difficulty"),
        hidden=values.flag("hidden"),
        stakes=values.text("stakes"),
        modifier=values.number("modifier"),
        damage=values.maybe_number("damage"),
        unaware=tuple(map(int, values.many("unaware"))),
        forced=values.flag("forced"),
    )
    if "skill" not in values:
        return terms
    who, target = values.maybe_number("who"), values.maybe_number("target")
    if who is not None and who == target:
        raise Refusal("A character cannot be their own target.", "target")
    skill = values.text("skill")
    terms = terms.but(
        who=who,
        skill=skill,
        attribute=_attribute(table, skill),
        target=target,
        defence="" if target is None else values.text("defence") or DEFENDED_BY.get(skill, ""),
        weapon=terms.weapon if (who, skill) == (terms.who, terms.skill) else "",
        value=values.maybe_number("value"),
        up=values.flag("up"),
        stymied=values.flag("stymied"),
        defending=values.flag("defending"),
    )
    _refuse_idle_answers(terms, values)
    return terms


def _refuse_idle_answers(terms: Terms, values: Values) -> None:
    """An answer that the others leave nothing to do is a slip, and must not pass in silence."""
    against = {
        "defence": (bool(values.text("defence")), "A defence"),
        "damage": (terms.damage is not None, "A damage value"),
        "invite": (values.flag("invite"), "Waiting for a defence"),
    }
    for name, (given, what) in against.items():
        if given and terms.defending:
            raise Refusal(f"{what} is for an attack, and this is an active defence.", name)
        if given and terms.target is None:
            raise Refusal(f"{what} needs a target. Choose one, or clear it.", name)
    if terms.defending and terms.difficulty is not None:
        raise Refusal("An active defence has no difficulty: its total becomes one.", "difficulty")
    if not values.flag("invite"):
        return
    if not terms.defence:
        raise Refusal(f"Nothing usually defends against {terms.skill}: choose a skill.", "defence")
    if terms.difficulty is not None:
        raise Refusal("A set difficulty leaves a defence nothing to change.", "difficulty")
    if terms.target in terms.unaware:
        raise Refusal("A target who is unaware cannot defend actively.", "invite")


def _attribute(table: Torg, skill: str) -> str:
    for who in table.characters.values():
        if attribute := who.sheet.attribute_for(skill):
            return attribute
    raise Refusal(
        f"“{skill}” is not a usual skill, and is on nobody’s sheet. "
        "Choose one from the list, or an attribute.",
        "skill",
    )


def _unaware(table: Torg, action: Attempt) -> list[int]:
    """Whom the details name."""
    return [who for who in action.terms.unaware if is_known(table, who)]


def details(table: Torg, action: Attempt, *, gm: bool) -> dict[str, str]:
    """The terms as labelled words, as the GM or the table may read them."""
    terms = action.terms
    numbers = gm or not is_npc(table, terms.who)

    def number(value: int | None, *, shown: bool) -> str:
        return "" if value is None else str(value) if shown else "hidden"

    difficulty = number(terms.difficulty, shown=gm or not terms.hidden)
    defence = terms.defence and terms.target is not None and not terms.defending
    if terms.difficulty is None and defence:
        difficulty = f"the target’s {terms.defence}"
    found = {
        "Difficulty": difficulty,
        "Skill value": number(terms.value, shown=numbers),
        "Modifier": (signed(terms.modifier) if numbers else "hidden") if terms.modifier else "",
        "Damage value": number(terms.damage, shown=numbers),
        "Up": FORTUNES["up"] if terms.up else "",
        "Stymied": FORTUNES["stymied"] if terms.stymied else "",
        "Unaware": ", ".join(map(table.name, _unaware(table, action))),
        "Stakes": terms.stakes,
    }
    return {label: words for label, words in found.items() if words}


def _sentences(found: dict[str, str]) -> str:
    return "".join(
        f" {label}: {words}{'' if words[-1] in '.!?…' else '.'}" for label, words in found.items()
    )


def announce(table: Torg, action: Attempt, opening: str) -> Torg:
    table = meet(table, action.terms.who, action.terms.target).with_procedure(action)
    about = [*action.named, *_unaware(table, action)]
    return table.say(
        opening + _sentences(details(table, action, gm=False)), about=about, role=Role.STEP
    )


def call(table: Torg, action: Attempt, values: Values) -> Torg:
    terms = action.terms
    who = "a volunteer" if terms.who is None else table.name(terms.who)
    opening = f"The GM calls on {who} for {action.described(table)}."
    return announce(table, invited(action, values), opening)


def invited(action: Attempt, values: Values) -> Attempt:
    return action.but(step="defend", invited=True) if values.flag("invite") else action


def announce_change(table: Torg, old: Attempt, new: Attempt) -> Torg:
    """The table sees every override, or at least that there was one."""

    def changes(*, gm: bool) -> str:
        was, now = details(table, old, gm=gm), details(table, new, gm=gm)
        return _sentences(
            {
                label: now.get(label, "none") + (f" (was {was[label]})" if label in was else "")
                for label in now | was
                if was.get(label) != now.get(label)
            }
        )

    before, after = old.title(table), new.title(table)
    text = f"The GM amends {before}." + (f" It is now {after}." if before != after else "")
    public, whole = changes(gm=False), changes(gm=True)
    were, are = _unaware(table, old), _unaware(table, new)
    unaware = [] if were == are else [*were, *are]  # an unchanged detail is not repeated
    about = [*old.named, *new.named, *unaware]
    table = meet(table, new.terms.who, new.terms.target).say(text + public, about=about)
    return (
        table.say(whole.strip(), GM_ONLY, about=unaware, role=Role.STEP)
        if whole and whole != public
        else table
    )
