"""The close of a session: traits are ready again, and the GM awards fate and persona."""

from games.core import Offer, Preview
from games.fields import Choices, Group, Option, Values
from games.results import Role
from games.torchbearer.state import Character, Table, living
from games.words import listed

FATE = {
    "belief": "acting on a belief",
    "goal": "working toward a goal",
    "instinct": "a useful instinct",
}
PERSONA = {
    "achieved": "a goal achieved",
    "against": "playing against a belief",
    "mvp": "most valuable player",
    "teamworker": "teamworker",
}
_AWARDS = {"fate": FATE, "persona": PERSONA}


def _awards(who: Character) -> Group:
    fields = [
        Choices(
            f"{point}_{who.id}",
            point.capitalize(),
            [Option(key, reason.capitalize()) for key, reason in reasons.items()],
        )
        for point, reasons in _AWARDS.items()
    ]
    aims = {"Belief": who.sheet.belief, "Goal": who.sheet.goal, "Instinct": who.sheet.instinct}
    hint = " ".join(f"{label}: {text}" for label, text in aims.items() if text)
    return Group(f"Awards for {who.name}", fields, folded=True, hint=hint)


def _close_for(table: Table, who: Character, values: Values) -> Table:
    sheet = who.sheet
    if used := [trait.name for trait in sheet.traits if trait.used_for or trait.used_against]:
        sheet = sheet.with_traits_ready()
        table = table.say(
            f"{who.name} can use {listed(used)} again.", about=[who.id], role=Role.STEP
        )
    for point, reasons in _AWARDS.items():
        if earned := [reasons[key] for key in values.many(f"{point}_{who.id}")]:
            sheet = sheet.but(**{point: getattr(sheet, point) + len(earned)})
            table = table.say(
                f"{who.name} earns {len(earned)} {point}: {listed(earned)}.", about=[who.id]
            )
    return table.with_sheet(who.id, sheet)


def closing(table: Table) -> Offer:
    players = table.heroes

    def close(values: Values) -> Table:
        after = table
        for who in players:
            after = _close_for(after, who, values)
        return after.say(
            "Every trait’s uses are reset. Conditions and checks stay.", role=Role.STEP
        )

    return Offer(
        "close",
        "Close the session",
        lambda values, _: close(values),
        fields=[_awards(who) for who in living(table)],
        preview=lambda values: Preview([x.text for x in close(values).lines[len(table.lines) :]]),
    )
