"""Making a demo scene as long as a benchmark needs."""

from __future__ import annotations

import random
from datetime import timedelta

from django.utils import timezone

from pbp.access import Viewer
from pbp.actions.posts import posting
from pbp.actions.posts.bulk import add_many
from pbp.campaigns.models import Campaign
from pbp.keys import short_key
from pbp.ledger import Submission
from pbp.threads.models import PAGE

WORDS = (
    "the a of and to in she he they rope lantern stair water cold stone door listens waits climbs "
    "slowly under toward shadow iron smoke bell salt narrow echo gathers beneath"
)
BATCH = 500


def _text(rng: random.Random) -> str:
    paragraphs = []
    for _ in range(3):
        words = rng.choices(WORDS.split(), k=50)
        words[7], words[30] = f"**{words[7]}**", f"*{words[30]}*"
        paragraphs.append(" ".join(words).capitalize() + ".")
    return "\n\n".join(paragraphs)


def pad(slug: str, posts: int, roll_every: int = 5) -> None:
    """Bring thread 1 up to this many posts, and on to the end of a page."""
    campaign = Campaign.objects.get(slug=slug)
    thread = campaign.threads.get(number=1)
    target = -(-max(posts, thread.length) // PAGE) * PAGE
    cast = list(campaign.characters.filter(npc=False, seat__isnull=False).select_related("seat"))
    rng = random.Random(1)
    roll = f"\n\n[roll=Pressing on]{campaign.rulebook.sample_roll}[/roll]"
    texts = [_text(rng) + roll * (n % roll_every == 0) for n in range(200)]
    prose = [posting.read_prose(Viewer(campaign), text) for text in texts]
    for start in range(thread.length, target, BATCH):
        end = min(start + BATCH, target)
        roller = cast[start // BATCH % len(cast)]
        # Any later, and they would use up their authors' posts for this minute.
        at = timezone.now() - timedelta(minutes=1)
        by = Submission(campaign, roller.seat, nonce=short_key(), at=at)
        add_many(by, thread, [prose[n % len(prose)] for n in range(start, end)], cast, roller)
        if end == target or start // BATCH % 20 == 19:
            print(f"Padded to {end:,} of {target:,} posts", flush=True)
