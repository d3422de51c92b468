"""One campaign in one file, secrets and all."""

from __future__ import annotations

from django.core.files.storage import default_storage

from pbp.campaigns.models import Campaign, Change
from pbp.queries.sizes import in_order_of_id
from pbp.transfer import archive, contents, database
from pbp.transfer.progress import Say, counted, silence
from pbp.writing.models import Image


def write(campaign: Campaign, out: archive.Writer, say: Say = silence) -> int:
    """Says how many uploads it lacks."""
    with database.snapshot():
        for exported in contents.TRAVELS:
            names = list(exported.columns)
            rows = database.read(in_order_of_id(exported.rows(campaign)), names, say)
            if exported.model is Change:
                travels, kind, field = contents.changeable(), *map(names.index, ("kind", "field"))
                rows = (row for row in rows if (row[kind], row[field]) in travels)
            out.table(exported.label, names, rows)
        images = list(Image.objects.filter(campaign=campaign).order_by("pk"))
    missing = 0
    for image in counted(images, say, "Saving images", every=200):
        try:
            content = default_storage.open(image.path)
        except FileNotFoundError:
            say(f"The upload {image.path} is missing from the site, so the file lacks it.")
            missing += 1
            continue
        with content:
            out.upload(image.key, content)
    return missing
