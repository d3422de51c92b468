"""Turning an export's rows into this site's, under new ids and perhaps a new slug."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django.db import models

from games.refusal import Refusal
from pbp import links
from pbp.campaigns.models import Campaign, Change
from pbp.notebook.models import PagePart
from pbp.threads.models import Part
from pbp.transfer import archive, contents, database, fragments, values
from pbp.transfer.contents import ExportedTable

_TYPED = {"source", "notes", "pitch"}  # the columns of markup, which may link to the campaign

_Text = tuple[int, str, int, bool]  # parts that are shown together


class Ids:
    """One model's ids in the file and here. Both rise, so posts keep their order."""

    def __init__(self) -> None:
        self.old, self.new = array("q"), array("q")

    def of(self, old: int) -> int:
        place = bisect_right(self.old, old)
        values.need(place and self.old[place - 1] == old, "names a row that is not in the file")
        return self.new[place - 1]

    def up_to(self, old: int) -> int:
        place = bisect_right(self.old, old)
        return self.new[place - 1] if place else 0


class Loader:
    def __init__(self, source: archive.Reader) -> None:
        self._source = source
        self._ids: dict[str, Ids] = defaultdict(Ids)
        self._changeable = contents.changeable()
        self._opened: dict[_Text, list[str]] = {}  # the tags left open so far
        self._opened_in_pages: dict[int, list[str]] = {}  # the same, by version
        self._old_home: re.Pattern[str] | None = None
        self._home = self._images = ""

    def campaign(self) -> Campaign:
        """Not yet saved."""
        found = list(self.instances(contents.TRAVELS[0]))
        if len(found) != 1 or not isinstance(found[0], Campaign):
            raise archive.damaged("it does not hold exactly one campaign")
        return found[0]

    def moved(self, campaign: Campaign, old_url: str) -> None:
        """The campaign has been saved, and links within it must follow."""
        self._ids[contents.TRAVELS[0].label].new.append(campaign.pk)
        self._home, self._images = campaign.url, links.image_prefix(campaign.slug)
        if old_url != campaign.url:
            self._old_home = re.compile(rf"(?<![\w./-]){re.escape(old_url)}")
            campaign.pitch = self._relinked(campaign.pitch)
            campaign.save(update_fields=["pitch"])

    def instances(self, exported: ExportedTable) -> Iterator[models.Model]:
        fields, model, ids = exported.columns, exported.model, self._ids[exported.label]
        marks = dict(exported.marks)
        for count, row in enumerate(self._source.rows(exported.label), 1):
            found, name = {}, "id"
            try:
                old = values.whole(row.get("id"))
                values.need(not ids.old or old > ids.old[-1], "is out of order")
                ids.old.append(old)
                for name, value in row.items():
                    found[name] = self._value(fields[name], value)
                for name, label in marks.items():
                    found[name] = self._ids[label].up_to(found.get(name, 0))
                name = "before or after"
                yield self._finished(model(**{**found, "id": None}))
            except ValueError as error:
                raise _flaw(f"{name} in row {count} of {exported.label}", error) from None

    def insert(self, exported: ExportedTable, instances: Iterable[models.Model]) -> None:
        for batch in database.batches(instances):
            exported.model._base_manager.bulk_create(batch)
            self._ids[exported.label].new.extend(each.pk for each in batch)

    def close_posts(self) -> None:
        """An element that a post leaves open would swallow the rest of the page."""
        for (post, kind, revision, current), opened in self._opened.items():
            parts = Part.objects.filter(post=post, kind=kind, revision=revision, current=current)
            last = parts.latest("pk")
            last.html += fragments.closing(opened)
            last.save(update_fields=["html"])

    def close_pages(self) -> None:
        for version, opened in self._opened_in_pages.items():
            last = PagePart.objects.filter(version=version).latest("pk")
            last.html += fragments.closing(opened)
            last.save(update_fields=["html"])

    def _value(self, field: models.Field[Any, Any], value: Any) -> Any:
        value = values.checked(field, value)
        if value is None:
            return None
        if isinstance(field, models.ForeignKey):
            return self._ids[field.target_field.model._meta.label_lower].of(value)
        if field.name.endswith("_html"):
            return fragments.clean_whole(self._relinked(value), self._images)
        return self._relinked(value) if field.name in _TYPED else value

    def _relinked(self, text: str) -> str:
        return self._old_home.sub(self._home, text) if self._old_home else text

    def _finished(self, row: models.Model) -> models.Model:
        if isinstance(row, Part):
            text = (row.post_id, row.kind, row.revision, row.current)
            opened = self._opened.pop(text, [])
            row.html = fragments.clean(self._relinked(row.html), self._images, opened)
            if opened:
                self._opened[text] = opened
        if isinstance(row, PagePart):
            opened = self._opened_in_pages.pop(row.version_id, [])
            row.html = fragments.clean(self._relinked(row.html), self._images, opened)
            if opened:
                self._opened_in_pages[row.version_id] = opened
        if isinstance(row, Change):
            # An undo may write these back, so they are held to the standard of their column.
            field = self._changeable.get((row.kind, row.field))
            if field is None:
                raise ValueError("is of something that no export carries")
            for value in ("before", "after") if not field.is_relation else ():
                clean = self._value(field, getattr(row, value))
                if isinstance(clean, str):
                    setattr(row, value, clean)
        return row


def _flaw(place: str, error: ValueError) -> Refusal:
    return archive.damaged(f"{place} {error if type(error) is ValueError else 'is malformed'}")


def check_columns(tables: Mapping[str, archive.Table]) -> None:
    """A file from an older release lacks some tables and columns, which take their defaults."""
    known = {exported.label: exported.columns for exported in contents.TRAVELS}
    for name, table in tables.items():
        if name not in known:
            raise archive.newer(f"it has the table {name!r}")
        if strangers := set(table.columns) - set(known[name]):
            raise archive.newer(f"{name} has the column {min(strangers)!r}")
