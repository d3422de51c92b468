"""The GM's form for an action's terms, and how terms and their changes are announced."""

from collections.abc import Mapping, Sequence
from functools import partial

from games.fields import (
    Choice,
    Choices,
    Field,
    Flag,
    Group,
    Later,
    Layout,
    Number,
    Option,
    Text,
    Values,
)
from games.refusal import Refusal
from games.results import Role
from games.torg import squads
from games.torg.action.attempt import Attempt, Terms
from games.torg.skills import ATTRIBUTES, DEFENCES, DEFENDED_BY, SKILLS
from games.torg.table import GM_ONLY, Torg, is_known, is_npc, meet, people
from games.words import signed

BLANK = Terms(skill="", attribute="")
NOBODY = Option("", "Nobody")
FORTUNES = {"up": "an extra die", "stymied": "loses one roll-again"}
PENALTY_EACH = 2
MOST_TARGETS = 20
VOLUNTEER = Option("", "Whoever volunteers")
_DEFENCES = (Option("", "The usual skill"), *(Option(name, name) for name in DEFENCES))
_NEWEST = 30
_USUAL = (*SKILLS, *ATTRIBUTES)


def _value(who: int | None) -> str:
    return "" if who is None else str(who)


def someone(name: str, label: str, options: Sequence[Option], initial: str | None = "") -> Choice:
    gone = f"{label}: your choice has since been retired, or has left. Choose another."
    return Choice(name, label, options=options, initial=initial, gone=gone)


def difficulty_fields(terms: Terms, *, required: bool = False, hint: str = "") -> list[Field]:
    return [
        Number("difficulty", "Difficulty", initial=terms.difficulty, required=required, hint=hint),
        Flag("hidden", "Hide the difficulty", initial=terms.hidden),
    ]


def modifier_field(initial: int = 0) -> Number:
    return Number("modifier", "Modifier", low=-99, initial=initial or None, required=False)


def penalty_field(initial: int | None = None) -> Number:
    hint = f"Left blank, it is {PENALTY_EACH} for each target after the first."
    return Number(
        "penalty", "Penalty for several targets", initial=initial, required=False, hint=hint
    )


def penalty(values: Values, terms: Terms) -> int:
    given = values.maybe_number("penalty")
    return PENALTY_EACH * len(terms.others) if given is None else given


def form(
    table: Torg,
    terms: Terms = BLANK,
    *,
    rolled: bool = False,
    skill: bool = True,
    inviting: bool = False,
) -> Layout:
    """Once the die is down, only what the roll did not depend on can change."""
    layout = partial(_after_the_roll, terms) if rolled else laid_out
    return Later(lambda: layout(questions(table, terms, skill=skill, inviting=inviting)))


def _after_the_roll(terms: Terms, asked: Mapping[str, Field]) -> Layout:
    names = ["stakes", "modifier"]
    if not terms.defending:
        names[:0] = ["difficulty", "hidden"]
        names += ["damage"] * bool(terms.targets) + ["penalty"] * bool(terms.others)
    counters = Group("Counters", [asked["unaware"], asked["forced"]], folded=True)
    return [*(asked[name] for name in names), counters]


def laid_out(asked: Mapping[str, Field | Group]) -> Layout:
    """Four questions in sight, and the rest behind one line."""

    def pick(*names: str) -> list[Field | Group]:
        return [asked[name] for name in names if name in asked]

    several = pick("also", "here", "others", "penalty", "assigned")
    more = [
        Group("Attack and defence", pick("weapon", "damage", "defence", "invite"), folded=True),
        Group("Modifiers", pick("modifier", "value", "up", "stymied", "defending"), folded=True),
        Group("Counters", pick("unaware"), folded=True),
    ]
    return [
        Group("", pick("who", "target"), layout="row"),
        Group("", pick("skill", "difficulty"), layout="row"),
        Group("Several at once", several, folded=True),
        Group(
            "Stakes and more",
            [*pick("stakes", "hidden", "forced", "later"), *more],
            folded=True,
        ),
    ]


def questions(
    table: Torg, terms: Terms = BLANK, *, skill: bool = True, inviting: bool = False
) -> dict[str, Field]:
    everyone = _everyone(table, terms)
    usual = terms.defence == DEFENDED_BY.get(terms.skill, "")
    watchers = (*table.players, *table.npcs)
    unaware = [str(who.id) for who in watchers if who.id in terms.unaware]
    found = [
        someone("who", "Who", [VOLUNTEER, *everyone], _value(terms.who)),
        someone("target", "Target", [NOBODY, *everyone], _value(terms.target)),
        Text(
            "skill",
            "Skill or attribute",
            initial=terms.skill,
            required=skill,
            suggestions=tuple(dict.fromkeys((*_USUAL, *_custom_skills(table)))),
        ),
        *difficulty_fields(terms),
        Text("stakes", "Stakes", initial=terms.stakes, limit=500),
        Choices("others", "More targets", options=everyone, initial=[*map(str, terms.others)]),
        penalty_field(None if terms.penalty == PENALTY_EACH * len(terms.others) else terms.penalty),
        Choice(
            "defence", "Defends with", options=_DEFENCES, initial="" if usual else terms.defence
        ),
        Number("damage", "Damage value, if not the weapon’s", initial=terms.damage, required=False),
        Flag("invite", "Wait for the target to choose an active defence", initial=inviting),
        modifier_field(terms.modifier),
        Number(
            "value", "Skill value, in place of the sheet’s", initial=terms.value, required=False
        ),
        Flag("up", f"Up: {FORTUNES['up']}", initial=terms.up),
        Flag("stymied", f"Stymied: {FORTUNES['stymied']}", initial=terms.stymied),
        Flag("defending", "This is an active defence", initial=terms.defending),
        Choices(
            "unaware",
            "Unaware, so cannot counter",
            options=squads.options(watchers),
            initial=unaware,
        ),
        Flag(
            "forced",
            "Keep the players guessing",
            initial=terms.forced,
            hint="You are asked at every step, so that no quick answer betrays an ord.",
        ),
    ]
    return {field.name: field for field in found}


def _custom_skills(table: Torg) -> list[str]:
    """To suggest. One that only an older NPC has can still be typed."""
    newest = list(table.characters)[-_NEWEST:]
    ids = sorted({*(who.id for who in table.heroes), *table.party.cast, *newest})
    return [each.name for who in ids if who in table.characters for each in table.sheet(who).skills]


def _everyone(table: Torg, terms: Terms) -> list[Option]:
    named = (terms.who, *terms.targets)
    found = [who for who in table.characters.values() if who.present or who.id in named]
    return people(sorted(found, key=lambda who: who.npc))


def skill_meant(table: Torg, values: Values, who: int | None, *, aimed: bool) -> str:
    """The one named, or else for an NPC with a target, its weapon's."""
    skill = values.text("skill")
    if skill or who is None or not (aimed and is_npc(table, who)):
        return skill
    arms = sorted(table.sheet(who).weapons, key=lambda arm: arm.name != values.text("weapon"))
    return next((arm.skill for arm in arms if arm.skill), "unarmed combat")


def aimed(terms: Terms, values: Values) -> Terms:
    """With the targets that a form names, each once."""
    chosen = (values.maybe_number("target"), *map(int, values.many("others")))
    targets = [who for who in dict.fromkeys(chosen) if who is not None]
    if terms.who in targets:
        raise Refusal("A character cannot be their own target.", "target")
    if len(targets) > MOST_TARGETS:
        raise Refusal(f"One roll can have up to {MOST_TARGETS} targets.", "others")
    terms = terms.but(target=next(iter(targets), None), others=tuple(targets[1:]))
    return terms.but(penalty=penalty(values, terms))


def read(table: Torg, values: Values, terms: Terms = BLANK) -> Terms:
    terms = terms.but(
        difficulty=values.maybe_number("difficulty"),
        hidden=values.flag("hidden"),
        stakes=values.text("stakes"),
        modifier=values.number("modifier"),
        damage=values.maybe_number("damage"),
        unaware=tuple(squads.chosen(table, values.many("unaware"))),
        forced=values.flag("forced"),
    )
    if "skill" not in values:
        return terms.but(penalty=penalty(values, terms))
    who, skill = values.maybe_number("who"), values.text("skill")
    same = (who, skill) == (terms.who, terms.skill)
    terms = aimed(terms.but(who=who), values)
    target = terms.target
    terms = terms.but(
        skill=skill,
        attribute=_attribute(table, skill),
        defence="" if target is None else values.text("defence") or DEFENDED_BY.get(skill, ""),
        weapon=terms.weapon if same else values.text("weapon"),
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
    if terms.penalty and not terms.others:
        raise Refusal("That penalty is for one roll at several targets. Clear it.", "penalty")
    if terms.defending and terms.others:
        raise Refusal("An active defence already meets every attack with its skill.", "others")
    if terms.defending and terms.difficulty is not None:
        raise Refusal("An active defence has no difficulty: its total becomes one.", "difficulty")
    if not values.flag("invite"):
        return
    if not terms.defence:
        raise Refusal(f"Nothing usually defends against {terms.skill}: choose a skill.", "defence")
    if terms.difficulty is not None:
        raise Refusal("A set difficulty leaves a defence nothing to change.", "difficulty")
    if set(terms.targets) <= set(terms.unaware):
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
        difficulty = f"{'each' if terms.others else 'the'} target’s {terms.defence}"
    cost = signed(-terms.penalty) if numbers else "hidden"
    found = {
        "Difficulty": difficulty,
        "Skill value": number(terms.value, shown=numbers),
        "Modifier": (signed(terms.modifier) if numbers else "hidden") if terms.modifier else "",
        "For several targets": cost if terms.others else "",
        "Damage value": number(terms.damage, shown=numbers),
        "Up": FORTUNES["up"] if terms.up else "",
        "Stymied": FORTUNES["stymied"] if terms.stymied else "",
        "Unaware": ", ".join(map(table.name, _unaware(table, action))),
        "Stakes": terms.stakes,
    }
    return {label: words for label, words in found.items() if words}


def sentences(found: dict[str, str]) -> str:
    return "".join(
        f" {label}: {words}{'' if words[-1] in '.!?…' else '.'}" for label, words in found.items()
    )


def announce(table: Torg, action: Attempt, opening: str) -> Torg:
    table = meet(table, action.terms.who, *action.terms.targets).with_procedure(action)
    return say_terms(table, action, opening, action.named)


def say_terms(table: Torg, action: Attempt, opening: str, named: list[int]) -> Torg:
    about = [*named, *_unaware(table, action)]
    return table.say(
        opening + sentences(details(table, action, gm=False)), about=about, role=Role.STEP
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
        return sentences(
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
    table = meet(table, new.terms.who, *new.terms.targets).say(text + public, about=about)
    return (
        table.say(whole.strip(), GM_ONLY, about=unaware, role=Role.STEP)
        if whole and whole != public
        else table
    )
