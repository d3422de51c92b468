"""The scene in which a character's buttons act, on a page that is of no scene."""

from __future__ import annotations

from functools import cached_property

from django.db.models import Max

from games.core import Stored
from pbp.campaigns.models import Campaign
from pbp.characters.models import Character
from pbp.queries.cast import Cast
from pbp.queries.scene import main_threads
from pbp.threads.models import Post, Thread


class Whereabouts:
    def __init__(self, campaign: Campaign, cast: Cast) -> None:
        self._campaign, self._cast = campaign, cast
        self.scenes = main_threads(campaign)
        self._spoke_in: dict[int, int | None] = {}

    def of(self, who: Character) -> Thread:
        """An NPC is where it or its squad is in the scene, or else where it last spoke."""
        if who.npc and len(self.scenes) > 1:
            squad = self._cast.characters.of_squad(who.squad)
            if having := self._having([who]) or self._having([m for m in squad if not m.cut]):
                return max(having, key=lambda thread: thread.active_at)
            party = self._last_posted(who) or who.party_id
        else:
            party = who.party_id
        return next((each for each in self.scenes if each.party_id == party), self.scenes[0])

    def _having(self, npcs: list[Character]) -> list[Thread]:
        has = self._campaign.rulebook.has_in_scene
        return [each for each, party in self.parties if any(has(party, w.number) for w in npcs)]

    @cached_property
    def parties(self) -> list[tuple[Thread, Stored]]:
        read = self._campaign.rulebook.party_type.model_validate
        return [(each, read(each.party.state)) for each in self.scenes]

    def _last_posted(self, npc: Character) -> int | None:
        """The party of its latest post. One query serves all the NPCs that the page has made."""
        if npc.pk not in self._spoke_in:
            ids = [npc.pk, *(who.pk for who in self._cast.characters.made.values() if who.npc)]
            posts = Post.objects.filter(character__in=ids).values("character", "thread__party")
            latest = posts.annotate(last=Max("id")).order_by("last")
            self._spoke_in = dict.fromkeys(ids)
            self._spoke_in |= {row["character"]: row["thread__party"] for row in latest}
        return self._spoke_in[npc.pk]
