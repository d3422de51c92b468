"""Working out a game's tallies for sheets from before it kept them, on an upgrade and an import.

A migration runs this, so it takes its models from the registry that it is given.
"""

from __future__ import annotations

from collections import Counter
from typing import Any

from pydantic import ValidationError

from games.core import AnyGame
from games.registry import GAMES

Tallies = Counter[tuple[int, str]]  # by character and field
BATCH = 100


def fill(apps: Any, campaign: int | None = None) -> None:
    """In one campaign or in all. A stored sheet that has a tally keeps it, so this counts once."""
    campaigns = apps.get_model("campaigns.Campaign").objects.all()
    campaigns = campaigns.filter(pk=campaign) if campaign else campaigns
    for pk, key in list(campaigns.values_list("pk", "game")):
        if key in GAMES and GAMES[key].tallies:
            _Count(apps, pk, GAMES[key]).run()


class _Count:
    def __init__(self, apps: Any, campaign: int, game: AnyGame) -> None:
        self.game = game
        self.characters, self.procedures, self.changes = (
            apps.get_model(label).objects.filter(campaign=campaign)
            for label in ("characters.Character", "play.Procedure", "campaigns.Change")
        )
        self.kinds = {str(n): kind for n, kind in self.procedures.values_list("number", "kind")}
        self.lacking = {
            number: fields
            for number, sheet in self.characters.values_list("number", "sheet")
            if (fields := [field for field in game.tallies if field not in sheet])
        }

    def run(self) -> None:
        if not self.lacking:
            return
        totals = Tallies()
        for number, state in self.procedures.values_list("number", "state").iterator(BATCH):
            totals.update(self._in(str(number), state))
        for who in list(self.characters.filter(number__in=self.lacking)):
            sheet = self._with(totals, who.number, who.sheet)
            self.characters.filter(pk=who.pk).update(sheet=sheet)
        self._mend_history(totals)

    def _in(self, procedure: str, state: Any) -> Tallies:
        shapes = {shape.kind: shape for shape in self.game.procedure_types}
        shape = shapes.get(self.kinds.get(procedure, ""))
        try:
            return Tallies(self.game.tallied(shape.model_validate(state)) if shape else {})
        except ValidationError:  # it has no state, as before it was opened
            return Tallies()

    def _with(self, totals: Tallies, character: int, sheet: Any) -> Any:
        return sheet | {
            field: max(0, totals[character, field]) for field in self.lacking[character]
        }

    def _mend_history(self, totals: Tallies) -> None:
        """Undo puts back what an event recorded, so one that spent or refunded must show it."""
        sheets = self.changes.filter(
            kind="character", field="sheet", target__in=[str(n) for n in self.lacking]
        )
        steps = self.changes.filter(
            kind="procedure", field="state", event__in=sheets.values("event")
        )
        for event in list(steps.order_by("-event_id").values_list("event", flat=True).distinct()):
            after, totals = totals, totals.copy()
            for step in self.changes.filter(event=event, kind="procedure", field="state"):
                totals.subtract(self._in(step.target, step.after))
                totals.update(self._in(step.target, step.before))
            for who in {who for who, field in totals if totals[who, field] != after[who, field]}:
                earlier = totals
                for change in sheets.filter(event=event, target=str(who)).order_by("id"):
                    change.before = self._with(earlier, who, change.before)
                    change.after = self._with(after, who, change.after)
                    change.save(update_fields=["before", "after"])
                    earlier = after
