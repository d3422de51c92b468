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

    def of(self, who: Character) -> Thread:
        """An NPC is where it or its squad is in the scene, or else where it last spoke."""
        if who.npc and len(self.scenes) > 1:
            squad = self._cast.characters.of_squad(who.squad)
            if having := self._having([who]) or self._having([m for m in squad if not m.cut]):
                return max(having, key=lambda thread: thread.active_at)
            party = self._last_posted.get(who.pk, who.party_id)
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

    @cached_property
    def _last_posted(self) -> dict[int, int]:
        """The party of each NPC's latest post."""
        posts = Post.objects.filter(character__campaign=self._campaign, character__npc=True)
        latest = posts.values("character", "thread__party").annotate(last=Max("id"))
        return {row["character"]: row["thread__party"] for row in latest.order_by("last")}
