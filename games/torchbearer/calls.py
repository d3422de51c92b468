"""The GM's call for a test, and amendments to it."""

from games.core import Dice, Offer, Secret
from games.fields import Choice, Choices, Field, Flag, Group, Later, Layout, Option, Text, Values
from games.refusal import Refusal
from games.results import Role
from games.torchbearer import lifestyle
from games.torchbearer import terms as forms
from games.torchbearer.attempt import Attempt, Terms
from games.torchbearer.bout import Bout, Side
from games.torchbearer.state import Table, cannot_act, living, named
from games.torchbearer.trial import Trial

_BLANK = Terms(skill="")
_ANYONE = Option("", "Whoever volunteers")
_LATER = Flag(
    "later",
    "Leave the NPC’s dice for me to roll later",
    hint="Otherwise they are rolled for you, and no player sees them before rolling.",
)


def _who(table: Table, initial: int | None, *, npcs: bool = False) -> Choice:
    options = [_ANYONE, *named(living(table))]
    if npcs:
        options += [Option(str(who), f"{name} (NPC)") for who, name, _ in table.npc_list]
    chosen = str(initial) if any(each.value == str(initial) for each in options) else ""
    return Choice("who", "Who", options, initial=chosen)


def _stakes(initial: str = "") -> Text:
    return Text("stakes", "Stakes", initial=initial, limit=300)


def _guessing(table: Table, terms: Terms) -> Flag:
    return Flag(
        "guessing",
        "Keep them guessing",
        initial=terms.guessing if terms.hidden else table.settings.keep_guessing,
        hint="At a hidden Ob, nobody learns whether it passed until you rule.",
    )


def _read_guessing(table: Table, terms: Terms, values: Values) -> bool:
    guessing, hidden = values.flag("guessing"), values.flag("hidden")
    if guessing and not (hidden or _guessing(table, terms).initial):
        raise Refusal("To keep them guessing, keep the Ob hidden too.", "hidden")
    return guessing and hidden


def _more(terms: Terms) -> Group:
    free = Flag("free", "It costs no turn or check", initial=terms.free)
    held = Flag(
        "held",
        "Wait for me even on a pass",
        initial=terms.held,
        hint="You can then change the Ob or the result before the test closes.",
    )
    fields = [*forms.modifier_fields(terms), free, held, forms.custom_field(terms)]
    return Group("Modifiers and more", fields, folded=True)


def _their_fields(table: Table, terms: Terms) -> list[Field | Group]:
    skill = forms.skill_field(table, terms.skill, name="their_skill", hint="The same, if empty.")
    return [skill, *forms.modifier_fields(terms, "their_")]


def fields(table: Table, *, who: int | None = None, optional: bool = False) -> Layout:
    """An `optional` call goes with a twist, which rolls no dice."""
    npcs = (Option(str(who), name) for who, name, _ in table.npc_list)
    opponents = [Option("", "Nobody"), *npcs, *named(living(table))]
    skill = forms.skill_field(table, hint="Leave it empty for no test." if optional else "")
    ob, hidden = forms.ob_fields(_BLANK, required=False)
    their_skill, *their_modifiers = _their_fields(table, _BLANK)
    theirs = Group("The opponent’s modifiers", [*their_modifiers, _LATER], folded=True)
    also = Choices(
        "also",
        "Who else rolls",
        named(living(table)),
        hint="Each rolls a test of their own, and together they take one turn.",
    )
    return [
        _who(table, who, npcs=not optional),
        Group("", [skill, ob], layout="row"),
        _stakes(),
        *lifestyle.call_fields(table, _BLANK),
        Group(
            "Versus",
            [Choice("against", "Against", opponents), their_skill, theirs],
            folded=True,
            hint="A versus test has no Ob.",
        ),
        Group(
            "Hidden Ob, several at once, modifiers",
            [hidden, _guessing(table, _BLANK), also, _more(_BLANK)],
            folded=True,
        ),
    ]


def _read_terms(table: Table, terms: Terms, values: Values) -> Terms:
    custom = {values.text("skill"), values.text("their_skill")} - {"", *forms.STANDARD}
    if values.text("base") and not custom and forms.answered([forms.custom_field(terms)], values):
        reason = f"{values.text('skill')} is not a new skill, so what it falls back on is fixed."
        raise Refusal(reason, "base")
    return forms.read_modifiers(table, terms, values).but(
        skill=forms.read_skill(table, values),
        base=values.text("base") or terms.base,
        ob=values.maybe_number("ob"),
        hidden=values.flag("hidden"),
        guessing=_read_guessing(table, terms, values),
        free=values.flag("free"),
        lifestyle=values.number("lifestyle"),
        held=values.flag("held"),
    )


def _read_theirs(table: Table, who: int, ours: Terms, values: Values, *, unattended: bool) -> Terms:
    skill = forms.read_skill(table, values, "their_skill") or ours.skill
    theirs = Terms(skill=skill, base=ours.base, free=True, unattended=unattended)
    forms.check_can_be_helped(table, who, values, "their_")
    return forms.read_modifiers(table, theirs, values, "their_")


def _check_rivals(who: int | None, against: int | None) -> None:
    if who is not None and who == against:
        raise Refusal("A character cannot be on both sides of a test.", "who")


def _check_all_apply(table: Table, values: Values, against: int | None) -> None:
    """Refuse an answer that this kind of test has no use for."""
    if values.flag("later") and not (against and table.characters[against].npc):
        raise Refusal(f"Name an NPC under “Versus”, or clear “{_LATER.label}”.", "against")
    if against is None:
        if stray := forms.answered(_their_fields(table, _BLANK), values):
            raise Refusal(f"Name an opponent under “Versus”, or clear “{stray.label}”.", "against")
    elif values.flag("hidden"):
        raise Refusal("A versus test has no Ob to hide.", "hidden")


def _npcs_own(table: Table, who: int, terms: Terms, values: Values) -> Bout:
    if values.text("against"):
        reason = (
            "For a versus test, put a player’s character under “Who”, and the NPC against them."
        )
        raise Refusal(reason, "who")
    if values.many("also"):
        raise Refusal("An NPC’s test is called by itself. Clear “Who else rolls”.", "also")
    if terms.lifestyle:
        raise Refusal("An NPC has no bill to add to.", "lifestyle")
    if reason := cannot_act(table.characters[who]):
        raise Refusal(reason, "who")
    forms.check_can_be_helped(table, who, values)
    return Bout(attempts=(Attempt(who=who, terms=terms.but(free=True)),))


def _volunteer(table: Table, against: int | None) -> int | None:
    """Nobody is asked to volunteer where only one could."""
    able = [who.id for who in living(table) if who.id != against]
    return able[0] if len(able) == 1 else None


def read(table: Table, values: Values) -> list[Bout]:
    """A bout for each character called."""
    terms, against = _read_terms(table, _BLANK, values), values.maybe_number("against")
    chosen = dict.fromkeys([values.text("who"), *values.many("also")])
    rollers: list[int | None] = [int(each) for each in chosen if each]
    if against is None and terms.ob is None:
        raise Refusal("Give an Ob, or name an opponent for a versus test.", "ob")
    if against is not None and terms.ob is not None:
        raise Refusal("A versus test has no Ob. Clear the Ob or the opponent.", "ob")
    _check_all_apply(table, values, against)
    if (first := values.maybe_number("who")) and table.characters[first].npc:
        return [_npcs_own(table, first, terms, values)]
    if len(rollers) > 1:
        terms = terms.but(allies=tuple(who.id for who in living(table) if who.id not in rollers))
    bouts = []
    for who in rollers or [_volunteer(table, against)]:
        _check_rivals(who, against)
        if against is None:
            bouts.append(Bout(attempts=(Attempt(who=who, terms=terms),)))
            continue
        ours = Attempt(who=who, terms=terms.but(hidden=False))
        later = values.flag(_LATER.name) or values.stepwise
        unattended = table.characters[against].npc and not later
        theirs = _read_theirs(table, against, terms, values, unattended=unattended)
        bouts.append(Bout(attempts=(ours, Attempt(who=against, terms=theirs)), versus=True))
    return bouts


def _told(table: Table, attempt: Attempt) -> str:
    name = "whoever volunteers" if attempt.who is None else table.name(attempt.who)
    modifiers = ", ".join(forms.modifiers(attempt.terms))
    return f"{attempt.terms.skill} by {name}" + (f" ({modifiers})" if modifiers else "")


def announce(table: Table, test: Trial, opening: str, role: Role = Role.STEP) -> Table:
    terms = test.lead.terms
    line = f"{opening} {' versus '.join(_told(table, each) for each in test.bout.attempts)}"
    if terms.ob is not None:
        line += ", at a hidden Ob" if terms.hidden else f", at Ob {terms.ob}"
    line += ", costing no turn or check." if terms.free else "."
    about = [each.who for each in test.bout.attempts if each.who is not None]
    table = table.say(
        f"{line} At stake: {test.stakes}" if test.stakes else line, about=about, role=role
    )
    return (
        table.say(f"The hidden Ob is {terms.ob}.", Secret(), role=Role.STEP)
        if terms.hidden
        else table
    )


def amend(table: Table, test: Trial) -> Offer:
    """Until the roller locks a pool anything can change; afterwards, only the Ob and the stakes."""
    lead, bout = test.lead, test.bout
    unset = lead.terms.ob is None and not bout.versus
    settled = lead.pool is not None or lead.terms.recovers is not None

    def layout() -> Layout:
        ob = [*forms.ob_fields(lead.terms), _guessing(table, lead.terms)]
        asked = [*([] if bout.versus else ob), _stakes(test.stakes)]
        if settled:
            return asked
        whole: list[Field | Group] = [
            _who(table, lead.who, npcs=Side(table, test).npc),
            forms.skill_field(table, lead.terms.skill),
            *asked,
            *lifestyle.call_fields(table, lead.terms),
            _more(lead.terms),
        ]
        if bout.versus and not bout.begun:
            theirs = _their_fields(table, bout.attempts[1].terms)
            whole.append(Group("The opponent", theirs, folded=True))
        return whole

    def run(values: Values, _: Dice) -> Table:
        after, amended = table, test.but(stakes=values.text("stakes"))
        if not settled:
            amended = amended.but(bout=_reassigned(table, bout, values))
        elif not bout.versus:
            after, amended = _with_ob(table, amended, values)
        after = after.with_procedure(amended)
        if unset:
            return announce(after, amended, "The GM sets the Ob:")
        return announce(after, amended, "The GM amends the test:", Role.NEWS)

    return Offer(
        "amend",
        "Set the Ob" if unset else "Amend the test" if settled else "Amend or reassign",
        run,
        fields=Later(layout),
        waiting="set the Ob" if unset else "",
        primary=unset,
        prose="Anything to add?",
        rare=True,
    )


def _reassigned(table: Table, bout: Bout, values: Values) -> Bout:
    lead = bout.attempts[0]
    who, terms = values.maybe_number("who"), _read_terms(table, lead.terms, values)
    # Help was offered to one character for one skill, so a new call asks again.
    same = (who, terms.skill) == (lead.who, lead.terms.skill)
    bout = bout.with_attempt(0, lead.but(terms=terms) if same else Attempt(who=who, terms=terms))
    if not bout.versus:
        return bout
    theirs = bout.attempts[1]
    _check_rivals(who, theirs.who)
    if theirs.pool:
        return bout
    changed = _read_theirs(table, theirs.roller, terms, values, unattended=theirs.terms.unattended)
    return bout.with_attempt(1, theirs.but(terms=changed))


def _with_ob(table: Table, test: Trial, values: Values) -> tuple[Table, Trial]:
    lead, ob, hidden = test.lead, values.number("ob"), values.flag("hidden")
    guessing = _read_guessing(table, lead.terms, values)
    if (ob, hidden) != (lead.terms.ob, lead.terms.hidden):
        table, test = test.reopen(table)
    if ob != lead.terms.ob:
        # Whoever kept a roll against one Ob may think again against another.
        lead = lead.but(stood=lead.stood and lead.terms.ob is None)
    lead = lead.but(terms=lead.terms.but(ob=ob, hidden=hidden, guessing=guessing))
    return table, test.but(bout=test.bout.with_attempt(0, lead), reviewed=lead.rolled is not None)
