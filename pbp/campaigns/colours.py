"""The colours that tell campaigns apart. `static/css/campaign.css` has their shades."""

from collections import Counter
from collections.abc import Iterable

from django.db import models


class Colour(models.TextChoices):
    """Neighbours are far apart in hue, since campaigns take them in turn."""

    EMBER = "ember"
    SEA = "sea"
    MOSS = "moss"
    PLUM = "plum"
    GOLD = "gold"
    INDIGO = "indigo"
    ROSE = "rose"
    PINE = "pine"
    SLATE = "slate"


def shown(chosen: str, campaign_id: int) -> str:
    """A campaign from before there were colours takes one by its place on the site."""
    return chosen or Colour.values[campaign_id % len(Colour)]


def least_used(taken: Iterable[str], start: int) -> str:
    """Ties go round from `start`, so that people's first campaigns are not all alike."""
    counts, first = Counter(taken), start % len(Colour)
    return min(Colour.values[first:] + Colour.values[:first], key=counts.__getitem__)
