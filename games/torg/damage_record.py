"""How a character's damage came about, so that it can be worked out again without one blow.

Subtracting a blow would be wrong: its shock may have faded, and a later blow may hold its K too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Annotated, Literal

from pydantic import Field

from games.core import Frozen
from games.references import check, on_import
from games.torg.damage import MINUTE, Damage, Effects
from games.torg.settings import Settings

FATIGUE = Effects(shock=2)


class Hit(Frozen):
    kind: Literal["hit"] = "hit"
    effects: Effects  # with a K/O still open, since an earlier K decides it
    lethal: int | None = None  # the wounds that kill at once, for an ord
    blow: int | None = None  # its procedure
    source: str = ""
    beat: int | None = None  # when it landed, for as long as the GM can change it

    def applied(self, damage: Damage) -> Damage:
        damage = damage.taking(self.effects)
        kills = self.effects.wounds and self.lethal is not None and damage.wounds >= self.lethal
        return damage.but(dead=True) if kills else damage


class _IfAwake(Frozen):
    toughness: int
    death: int

    def awake(self, damage: Damage) -> bool:
        out = damage.dead or damage.wounds >= self.death or damage.knocked_out(self.toughness)
        return not out


class Fatigue(_IfAwake):
    kind: Literal["fatigue"] = "fatigue"
    beat: int

    def applied(self, damage: Damage) -> Damage:
        return damage.taking(FATIGUE) if self.awake(damage) else damage


class Rise(_IfAwake):
    kind: Literal["rise"] = "rise"
    beat: int | None = None  # when it took an action; None at the end of a scene

    def applied(self, damage: Damage) -> Damage:
        return damage.but(down=False) if self.awake(damage) else damage


class Time(Frozen):
    kind: Literal["time"] = "time"
    seconds: int
    k_minutes: int
    o_minutes: int

    def applied(self, damage: Damage) -> Damage:
        clocks = Settings(k_minutes=self.k_minutes, o_minutes=self.o_minutes)
        return damage.after(self.seconds, clocks)


class Heal(Frozen):
    kind: Literal["heal"] = "heal"
    effects: Effects
    revived_at: int | None = None  # the most wounds that they come back with

    def applied(self, damage: Damage) -> Damage:
        damage = damage.healing(self.effects)
        if self.revived_at is None:
            return damage
        return damage.but(dead=False, wounds=min(damage.wounds, self.revived_at))


class Death(Frozen):
    kind: Literal["death"] = "death"
    wounds: int  # that the GM's word rested on

    def applied(self, damage: Damage) -> Damage:
        return damage.but(dead=True) if damage.wounds >= self.wounds else damage


class Edit(Frozen):
    """What was changed from outside the rules, as on the sheet's form."""

    kind: Literal["edit"] = "edit"
    values: Annotated[
        dict[str, bool | int | None], on_import(lambda values, known: check(Damage, values, known))
    ]

    def applied(self, damage: Damage) -> Damage:
        return damage.but(**self.values)


Step = Hit | Fatigue | Rise | Time | Heal | Death | Edit


class DamageRecord(Frozen):
    """Empty unless it holds something that could be taken back."""

    start: Damage = Damage()
    steps: dict[int, Annotated[Step, Field(discriminator="kind")]] = {}

    def in_order(self) -> list[tuple[int, Step]]:
        return sorted(self.steps.items())

    def replayed(self) -> Damage:
        damage = self.start
        for _, step in self.in_order():
            damage = step.applied(damage)
        return damage

    def hits(self) -> Iterator[tuple[Hit, Effects]]:
        """Each with its K/O settled as it was."""
        damage = self.start
        for _, step in self.in_order():
            if isinstance(step, Hit):
                yield step, step.effects.against(damage)
            damage = step.applied(damage)

    def brought_to(self, damage: Damage) -> DamageRecord:
        """With whatever has changed behind its back."""
        if not self.steps:
            return DamageRecord(start=damage)
        expected = dict(self.replayed())
        edits = {name: value for name, value in damage if value != expected[name]}
        return self._with(Edit(values=edits)) if edits else self

    def adding(self, step: Step) -> DamageRecord:
        if isinstance(step, Time):
            return self._waiting(step)._forgetting()
        last = self.in_order()[-2:]
        if _ends_scene(step) and last[1:] and _ends_scene(last[0][1]):
            (first, _), (second, time) = last
            if isinstance(time, Time):  # or the dead would gather steps for ever
                return self.without(first).without(second)._waiting(time)._with(step)
        return self._with(step)

    def last(self, wanted: Callable[[Step], bool]) -> int | None:
        return max((key for key, step in self.steps.items() if wanted(step)), default=None)

    def without(self, key: int) -> DamageRecord:
        return self.but(steps={n: step for n, step in self.steps.items() if n != key})

    def needless_rises(self, beat: int) -> list[int]:
        """The times in this round that they stood up without having been knocked down."""
        damage, found = self.start, []
        for key, step in self.in_order():
            if isinstance(step, Rise) and step.beat == beat and not damage.down:
                found.append(key)
            damage = step.applied(damage)
        return found

    def deaths_by_blows(self) -> set[int]:
        """The deaths that the GM confirmed after a blow had left them dying."""
        damage, struck_to, found = self.start, 0, set()
        for key, step in self.in_order():
            damage = step.applied(damage)
            wounded = isinstance(step, Hit) and step.effects.wounds
            struck_to = damage.wounds if wounded else min(struck_to, damage.wounds)
            if isinstance(step, Death) and struck_to >= step.wounds:
                found.add(key)
        return found

    def to_keep(self) -> DamageRecord:
        return self if any(map(_can_go, self.steps.values())) else DamageRecord()

    def _with(self, step: Step) -> DamageRecord:
        return self.but(steps={**self.steps, max(self.steps, default=0) + 1: step})

    def _waiting(self, time: Time) -> DamageRecord:
        for key, last in self.in_order()[-1:]:
            if isinstance(last, Time) and last.but(seconds=time.seconds) == time:
                longer = time.but(seconds=last.seconds + time.seconds)
                return self.but(steps={**self.steps, key: longer})
        return self._with(time)

    def _forgetting(self) -> DamageRecord:
        """Once all else has faded, with any blow or without it, only wounds are worth keeping."""
        now, steps = self.replayed(), self.in_order()
        if now != Damage(wounds=now.wounds):
            return self
        rest = steps[-1][1]
        might_be_k = any(isinstance(step, Hit) and step.effects.k_or_o for _, step in steps)
        if might_be_k and isinstance(rest, Time) and rest.seconds < rest.k_minutes * MINUTE:
            return self
        if not now.wounds:
            return DamageRecord()
        lasting = {key: kept for key, step in steps if (kept := _lasting(step))}
        return DamageRecord(
            start=Damage(wounds=self.start.wounds, dead=self.start.dead), steps=lasting
        )


def _ends_scene(step: Step) -> bool:
    return isinstance(step, Rise) and step.beat is None


def _can_go(step: Step) -> bool:
    if isinstance(step, Rise):  # it may have been part of a squad's move
        return step.beat is not None
    return isinstance(step, Fatigue) or (isinstance(step, Hit) and step.blow is not None)


def _lasting(step: Step) -> Step | None:
    """What it did to wounds and life."""
    match step:
        case Hit() if step.effects.wounds:
            return step.but(effects=Effects(wounds=step.effects.wounds), source="", beat=None)
        case Heal() if step.effects.wounds:
            return step.but(effects=Effects(wounds=step.effects.wounds))
        case Heal() if step.revived_at is not None:
            return step.but(effects=Effects())
        case Death():
            return step
        case Edit():
            values = {name: step.values[name] for name in ("wounds", "dead") if name in step.values}
            return Edit(values=values) if values else None
    return None
