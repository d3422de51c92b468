"""The custom game's hooks for sheets and NPCs."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from functools import cached_property

from games.core import AnyTable, Game, Offer
from games.custom import closing, conditions, limits, sheet_form, sheet_secrets
from games.custom.design import Design, Field, Kind
from games.custom.sheet import (
    Sheet,
    begun,
    conditions_of,
    feeding,
    is_out,
    numbers,
    scores,
    start_of,
)
from games.custom.sheet_facts import facts
from games.custom.sheet_view import SheetView, view_of
from games.custom.state import Custom, Party, Shared
from games.fields import Group, Layout, Number, Values
from games.words import listed

_KIT = 6  # the most numbers that a quick NPC's form asks beside its one


class SheetRules(Game[Sheet, Party, Shared, Design]):
    form_changes = True

    @property
    @abstractmethod
    def design(self) -> Design: ...

    @cached_property
    def has_sheets(self) -> bool:  # type: ignore[override]
        return bool(self.design.fields or self.design.live_conditions)

    @cached_property
    def has_tests(self) -> bool:  # type: ignore[override]
        return not self.design.blank

    @cached_property
    def has_hidden_fields(self) -> bool:  # type: ignore[override]
        return bool(self.design.secret_keys)

    def sheet_fields(self, sheet: Sheet, *, npc: bool) -> Layout:
        return sheet_form.layout(self.design, sheet, npc=npc)

    def unasked_fields(self, sheet: Sheet) -> Layout:
        return sheet_form.unasked(self.design, sheet)

    def read_sheet(self, sheet: Sheet, values: Values) -> Sheet:
        return sheet_form.read(self.design, sheet, values)

    def kept_unseen(self, before: Sheet, after: Sheet) -> list[str]:
        return sheet_form.kept_unseen(self.design, before, after)

    def new_sheet(self, sheet: Sheet) -> Sheet:
        return begun(self.design, sheet)

    def sheet_view(self, table: Custom, character: int) -> SheetView:
        who = table.characters[character]
        return view_of(self.design, who.sheet, npc=who.npc)

    def open_sheet_view(self, table: AnyTable, character: int) -> SheetView:
        return view_of(self.design, table.sheet(character), secrets=False)

    def open_sheet(self, sheet: Sheet) -> Sheet:
        return sheet_secrets.open_sheet(self.design, sheet)

    def facts(self, sheet: Sheet) -> Mapping[str, str]:
        return (not self.design.sections and sheet.kept_as) or facts(self.design, sheet)

    def open_facts(self, sheet: Sheet) -> Mapping[str, str]:
        return facts(self.design, sheet, secrets=False)

    def closing(self, table: Custom) -> Offer:
        return closing.offer(table)

    def offstage_offers(self, table: Custom, character: int) -> Iterable[Offer]:
        who = table.characters[character]
        return conditions.offers(table, who) if who.present else ()

    @cached_property
    def npc_number(self) -> str:  # type: ignore[override]
        names = [field.name for field in scores(self.design)]
        named = names if len(names) <= 3 else [*names[:2], "the other scores"]
        return f"Value of {listed(named)}" if names else ""

    @cached_property
    def npc_kit(self) -> Layout:  # type: ignore[override]
        asked = [
            Number(sheet_form.name_of(f), f.name, -limits.NUMBER, limits.NUMBER, f.initial)
            for f in self._kit
        ]
        return [Group("", asked, layout="grid")] if asked else ()

    @cached_property
    def _kit(self) -> list[Field]:
        """The numbers beside the scores that say how long its tracks are, such as a level."""
        design, rated = self.design, scores(self.design)
        lengths = [field.formula for field in design.fields.values() if field.kind is Kind.TRACK]
        return [field for field in feeding(design, lengths) if field not in rated][:_KIT]

    def quick_npc(self, number: int) -> Sheet:
        return begun(self.design, Sheet(usual=number if self.npc_number else None))

    def equipped(self, sheet: Sheet, values: Values) -> Sheet:
        return self.read_sheet(sheet, values)

    def copied(self, sheet: Sheet) -> Sheet:
        return begun(self.design, sheet).but(tracks={}, conditions=())

    def for_library(self, sheet: Sheet) -> Sheet:
        return sheet.but(
            kept_as={name: str(v) for name, v in facts(self.design, sheet).items() if v}
        )

    @cached_property
    def has_squads(self) -> bool:  # type: ignore[override]
        return self.has_sheets

    def following(self, member: Sheet, before: Sheet, after: Sheet) -> Sheet:
        return after.but(tracks=member.tracks, conditions=member.conditions)

    def hurt(self, settings: Design, sheet: Sheet) -> str:
        worked = numbers(settings, sheet) if sheet.tracks else None
        moved = [
            f"{settings.fields[key].name} {worked.values[key]} of {most}"
            for key, most in (worked.most.items() if worked else ())
            if worked and worked.values[key] != start_of(settings.fields[key], most)
        ]
        return ", ".join([*moved, *(each.name for each in conditions_of(settings, sheet))])

    def has_fallen(self, settings: Design, sheet: Sheet) -> bool:
        return is_out(settings, sheet)
