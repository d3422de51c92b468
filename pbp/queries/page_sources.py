"""A version's source, as one viewer may have it to edit."""

from __future__ import annotations

from functools import cached_property

from pbp import markup
from pbp.access import Viewer
from pbp.markup.secret_spans import Span, spans
from pbp.markup.veiling import Veiled
from pbp.notebook import ownership
from pbp.notebook.models import PageVersion
from pbp.notebook.ownership import Secret


class Source:
    """With no version, that of a page which has yet to be written."""

    def __init__(self, viewer: Viewer, version: PageVersion | None) -> None:
        version = version or PageVersion()
        self.names = {name: markup.Person(**person) for name, person in version.names.items()}
        self.secrets = [Secret(**secret) for secret in version.secrets]
        self.audiences = ownership.audiences(spans(version.source), self.secrets)
        unseen = {index for index, who in enumerate(self.audiences) if not viewer.sees(who)}
        self.veiled = Veiled(version.source, unseen)
        self.text = self.veiled.text

    @cached_property
    def seen(self) -> list[tuple[Span, Secret]]:
        """The secrets in `text`."""
        hidden = set(self.veiled.hidden)
        secrets = (each for index, each in enumerate(self.secrets) if index not in hidden)
        return list(zip(spans(self.text), secrets, strict=False))
