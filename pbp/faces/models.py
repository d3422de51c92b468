from django.db import models

from pbp.characters.models import Character
from pbp.threads.models import Part, Post


class Appearance(models.Model):
    """An NPC spoke in a post, or a line of it named them. Whoever can see that has met them."""

    # For a squad, its first member.
    character = models.ForeignKey(Character, models.CASCADE, related_name="+", db_index=False)
    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    line = models.ForeignKey(Part, models.CASCADE, null=True, related_name="+")  # none: they spoke
    name = models.CharField(max_length=80)  # at the time: a new one may be a secret

    class Meta:
        indexes = [models.Index(fields=["character", "post"], name="appearances")]

    def __str__(self) -> str:
        return f"An appearance in post {self.post_id}"
