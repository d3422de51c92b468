"""Finding the size of uploads that came with none: from an earlier release, or in an import."""

from datetime import datetime

from django.core.files.storage import default_storage

from pbp import files
from pbp.writing.models import Image

_BATCH = 500


def measure_uploads(now: datetime) -> None:
    """A job of the sweep. If the storage fails, the next sweep goes on from there."""
    while batch := list(Image.objects.filter(size=None).order_by("pk")[:_BATCH]):
        for image in batch:
            try:
                size = default_storage.size(image.path)
            except (FileNotFoundError, files.Forbidden):
                size = 0
            Image.objects.filter(pk=image.pk).update(size=size)
