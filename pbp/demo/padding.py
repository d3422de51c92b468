"""Making a demo scene as long as a benchmark needs."""

from __future__ import annotations

import random

from django.db import transaction
from django.utils import timezone

from pbp.access import Viewer
from pbp.campaigns.models import Campaign
from pbp.keys import short_key
from pbp.ledger import Submission
from pbp.threads import actions, posting
from pbp.threads.models import PAGE

WORDS = (
    "the a of and to in she he they rope lantern stair water cold stone door listens waits climbs "
    "slowly under toward shadow iron smoke bell salt narrow echo gathers beneath"
)
BATCH = 500
ROLL_EVERY = 5


def _text(rng: random.Random) -> str:
    paragraphs = []
    for _ in range(3):
        words = rng.choices(WORDS.split(), k=50)
        words[7], words[30] = f"**{words[7]}**", f"*{words[30]}*"
        paragraphs.append(" ".join(words).capitalize() + ".")
    return "\n\n".join(paragraphs)


def pad(slug: str, posts: int) -> None:
    """Bring thread 1 up to this many posts, and on to the end of a page."""
    campaign = Campaign.objects.get(slug=slug)
    thread = campaign.threads.get(number=1)
    target = -(-max(posts, thread.length) // PAGE) * PAGE
    cast = list(campaign.characters.filter(npc=False, seat__isnull=False).select_related("seat"))
    rng = random.Random(1)
    roll = f"\n\n[roll=Pressing on]{campaign.rulebook.sample_roll}[/roll]"
    texts = [_text(rng) + roll * (n % ROLL_EVERY == 0) for n in range(200)]
    prose = [posting.read_prose(Viewer(campaign), text) for text in texts]
    for start in range(thread.length, target, BATCH):
        end = min(start + BATCH, target)
        with transaction.atomic():
            for n in range(start, end):
                who = cast[n % len(cast)]
                by = Submission(campaign, who.seat, nonce=short_key(), at=timezone.now())
                actions.write_post(by, thread, prose[n % len(prose)], who.number)
        print(f"Padded to {end:,} of {target:,} posts", flush=True)
