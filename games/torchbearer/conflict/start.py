"""The form that starts a conflict, and the sides that it makes."""

from games.core import Secret
from games.fields import Choice, Choices, Flag, Group, Layout, Number, Option, Text, Values
from games.refusal import Refusal
from games.results import Role
from games.torchbearer.conflict.actions import KINDS, disposition_key
from games.torchbearer.conflict.struggle import Struggle
from games.torchbearer.conflict.team import FOES, Team
from games.torchbearer.state import Table, living, named

_KINDS = [Option(key, kind.label) for key, kind in KINDS.items()]
_FIXED = Number(
    "disposition",
    "The opponents’ disposition",
    low=1,
    required=False,
    hint="If empty, it is their leader’s own, or else rolled now.",
)


def fields(table: Table) -> Layout:
    party, foes = named(living(table)), named(table.npcs)
    only = [each.value for each in foes] if len(foes) == 1 else []
    captain = Choice("captain", "The party’s captain", party)
    members = Choices("party", "Who takes part", party, initial=[each.value for each in party])
    shown, folded = ([captain, members], []) if len(party) > 1 else ([], [captain, members])
    return [
        Choice("type", "Kind", _KINDS),
        Choices("foes", "Opponents", foes, only, hint="The first that is ticked leads them."),
        *shown,
        Text("stakes", "Stakes", limit=300),
        Group("More", [_FIXED, Flag("free", "It costs no turn or check"), *folded], folded=True),
    ]


def teams(table: Table, values: Values) -> tuple[Team, Team]:
    captain = values.number("captain")
    if str(captain) not in values.many("party"):
        reason = f"{table.name(captain)} is not taking part. Tick them, or choose another captain."
        raise Refusal(reason, "captain")
    party = Team(members=tuple(dict.fromkeys([captain, *map(int, values.many("party"))])))
    foes = Team(members=tuple(map(int, values.many("foes"))))
    if not foes.members:
        raise Refusal("Choose at least one opponent.", "foes")
    if disposition := values.number("disposition"):
        return party, foes.starting_at(disposition)
    return party, _with_own_disposition(table, foes, values.text("type"))


def _with_own_disposition(table: Table, foes: Team, kind: str) -> Team:
    """The leader's, and a point for each who stands with it."""
    able = tuple(foes.able(table))
    own = table.sheet(able[0]).dispositions.get(disposition_key(kind)) if able else None
    return Team(members=able, hidden=True).starting_at(own + len(able) - 1) if own else foes


def tell_disposition(table: Table, conflict: Struggle) -> Table:
    """Of opponents who have no roll to make."""
    foes, name = conflict.teams[FOES], conflict.side_name(table, FOES)
    about = [foes.captain]
    if not foes.start:
        return table
    if not foes.hidden:
        return table.say(f"The GM sets {name} to {foes.start}.", about=about, role=Role.STEP)
    table = table.say(f"{name} starts at a hidden disposition.", about=about, role=Role.STEP)
    line = f"{name} starts at its own disposition, {foes.start}."
    return table.say(line, Secret(), about=about, role=Role.STEP)
