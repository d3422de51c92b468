"""Letting a character's new player read the secrets that pages hold for it."""

from dataclasses import asdict, replace

from pbp.actions.page_text import versions
from pbp.characters.models import Character
from pbp.ledger import Act
from pbp.markup.secret_spans import spans
from pbp.notebook import ownership
from pbp.notebook.models import PageVersion
from pbp.queries.page_sources import withheld


def grant(act: Act, character: Character, seat: int) -> None:
    for pk, indexes in withheld(character).items():
        version = PageVersion.objects.select_related("page").get(pk=pk)
        secrets = [ownership.Secret.stored(each) for each in version.secrets]
        for index in indexes:
            secrets[index] = replace(secrets[index], seats=sorted({*secrets[index].seats, seat}))
        whom = ownership.audiences(spans(version.source), secrets)
        versions.widen_secrets(act, version.page, [asdict(each) for each in secrets], whom)
