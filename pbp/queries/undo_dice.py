"""Whether dice that were rolled after an event, and still stand, may have relied on it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import cached_property

from django.db.models import Exists, OuterRef, Q, QuerySet

from games import core
from pbp.campaigns.models import Campaign, Event, Party
from pbp.characters.models import Character
from pbp.play.models import Procedure
from pbp.rolls.models import Entry
from pbp.threads.models import Part, Post


class LaterDice:
    """Free rolls are left out, since they read nothing from the game."""

    def __init__(self, campaign: Campaign, event: Event, verbs: Collection[str]) -> None:
        self.campaign, self.game = campaign, campaign.rulebook
        entries = Entry.objects.filter(post__event=OuterRef("pk"))
        self.events = (
            Event.objects.filter(campaign=campaign, id__gt=event.pk, rolled=True)
            .filter(verb__in=verbs)
            .filter(Exists(entries.filter(voided=False)) | ~Exists(entries))
        )

    def in_test(self, row: Procedure) -> bool:
        return self.events.filter(posts__procedure=row.number).exists()

    @cached_property
    def _rollers(self) -> list[tuple[int, frozenset[int] | None]]:
        """For each roll, its party and who was involved, which is None where nobody can say."""
        posts = Post.objects.filter(event__in=self.events)
        rolls = set(posts.values_list("thread__party", "procedure", "character__number"))
        kinds = {each.kind: each for each in self.game.procedure_types}
        rows = Procedure.objects.filter(
            campaign=self.campaign, number__in=posts.values("procedure")
        )
        involved = {
            row.number: kinds[row.kind].model_validate(row.state).involved() for row in rows
        }
        return [
            (party, involved[test] if test else frozenset([actor]) if actor else None)
            for party, test, actor in rolls
        ]

    def read_table(self, now: core.AnyTable, undone: core.AnyTable, party: Party) -> bool:
        """Whether a roll in this party could have gone otherwise at the other table."""
        bearing = self.game.bearing_on_rolls
        return any(bearing(now, who) != bearing(undone, who) for who in self._involved(now, party))

    def _involved(self, table: core.AnyTable, party: Party) -> Iterator[int]:
        groups = [who for rolled_in, who in self._rollers if rolled_in == party.pk]
        for character in table.characters:
            if any(who is None or character in who for who in groups):
                yield character

    def read_sheet(self, character: Character) -> bool:
        if not self.events.exists():
            return False
        # An NPC can shape a roll without being named in it.
        if any(
            character.npc if who is None else character.number in who for _, who in self._rollers
        ):
            return True
        in_those_tests = Q(post__procedure__in=self.events.values("posts__procedure"))
        told = Part.objects.filter(post__thread__campaign=self.campaign).filter(
            Q(post__event__in=self.events) | in_those_tests
        )
        changed = self.events.filter(
            changes__kind="character", changes__target=str(character.number)
        )
        return changed.exists() or _took_part(character, told)


def _took_part(character: Character, parts: QuerySet[Part]) -> bool:
    """Whether they spoke in these parts' posts, or a line among them is about them."""
    if parts.filter(post__character=character).exists():
        return True
    lines = parts.filter(kind=Part.Kind.LINE).values_list("characters", "text")
    # A line has no ids if an older release stored it, or if its game gives none.
    name = re.compile(rf"(?<!\w){re.escape(character.name)}(?!\w)")
    return any(
        character.number in about if about else name.search(text)
        for about, text in lines.iterator()
    )
