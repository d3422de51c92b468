from django.db import models

from pbp.campaigns.models import Seat
from pbp.threads.models import Post


class Reaction(models.Model):
    class Kind(models.TextChoices):
        AGREE = "agree", "Agreed"
        LOVE = "love", "Love it"
        LAUGH = "laugh", "Made me laugh"
        GASP = "gasp", "Gasp"
        TEARS = "tears", "Moved me"
        APPLAUSE = "applause", "Well played"

    post = models.ForeignKey(Post, models.CASCADE, related_name="+", db_index=False)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["post", "seat", "kind"], name="one_reaction_of_a_kind")
        ]

    def __str__(self) -> str:
        return self.get_kind_display()


EMOJI: dict[str, str] = {
    Reaction.Kind.AGREE: "👍",
    Reaction.Kind.LOVE: "❤️",
    Reaction.Kind.LAUGH: "😂",
    Reaction.Kind.GASP: "😮",
    Reaction.Kind.TEARS: "😢",
    Reaction.Kind.APPLAUSE: "👏",
}
