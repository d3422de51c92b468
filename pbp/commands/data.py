"""`pbp backup`, `restore`, `reseed`, `export`, `import` and `invite`."""

from __future__ import annotations

import argparse
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from games.dice.roll import plural
from games.refusal import Refusal
from pbp import folder
from pbp.commands.site import django_site, existing_site, migrate, prepare_database, say
from pbp.transfer.progress import counted

if TYPE_CHECKING:
    from pbp.campaigns.models import Campaign
    from pbp.transfer import archive


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    for name, arguments, run, summary in (
        ("backup", ["file"], back_up, "save the whole site in one file, even while it serves"),
        ("restore", ["file"], restore, "bring a backup back, into an empty data folder"),
        ("reseed", [], reseed, "give everyone new dice, after a disk was rolled back"),
        ("export", ["slug", "file"], export, "save one campaign, secrets included"),
        ("import", ["file"], import_, "add an exported campaign to this site"),
        ("invite", ["slug"], invite, "print a link for each seat that has no account"),
    ):
        command = commands.add_parser(name, help=summary)
        for argument in arguments:
            kind = Path if argument == "file" else str
            command.add_argument(argument, metavar=argument.upper(), type=kind)
        command.set_defaults(run=run)


def _campaigns(count: int) -> str:
    return plural(count, "campaign", "campaigns")


def back_up(args: argparse.Namespace) -> int:
    with existing_site(current=False):
        from pbp.transfer import backup

        backup.write(args.file, say)
    print(f"Backed up to {args.file}. It holds every secret and key, so keep it private.")
    return 0


def restore(args: argparse.Namespace) -> int:
    from pbp.transfer import archive  # not above, since it would cost `pbp verify` 13 MB

    home = folder.path()
    with archive.opening(args.file, archive.BACKUP) as source, folder.restoring(home, args.file):
        if source.unpacked > shutil.disk_usage(home).free:
            raise Refusal(f"The backup unpacks to {source.unpacked:,} bytes: {home} has no room.")
        folder.secret_key(home, source.manifest.secret_key)
        with django_site(restoring=True):
            count = _restore(source)
    print(
        f"Restored {_campaigns(count)} into {home}, as of {source.manifest.made:%Y-%m-%d %H:%M} "
        "UTC. Everyone has new dice."
    )
    return 0


def _restore(source: archive.Reader) -> int:
    from pbp.actions.rolls import reseeding
    from pbp.transfer import backup, uploads
    from pbp.upkeep.models import NightlyBackup

    with uploads.storing() as store, _empty_database():
        backup.load(source, say)
        migrate()
        NightlyBackup.objects.all().delete()  # it tells of another folder, and was saved mid-backup
        for name in counted(source.uploads, say, "Restoring uploads", every=200):
            with source.upload(name) as content:
                store(name, content.read())
        return reseeding.everywhere()


@contextmanager
def _empty_database() -> Iterator[None]:
    """Hold an empty database, and leave it empty if the work fails."""
    from django.db import connection, transaction

    if connection.introspection.table_names():
        raise Refusal(
            "A backup is restored into an empty database, and DATABASE_URL names one with tables."
        )
    if connection.vendor == "postgresql":
        with transaction.atomic():
            yield
        return
    try:
        yield  # SQLite cannot migrate inside a transaction
    except BaseException:
        connection.close()
        Path(connection.settings_dict["NAME"]).unlink(missing_ok=True)
        raise


def reseed(args: argparse.Namespace) -> int:
    with existing_site():
        from pbp.actions.rolls import reseeding

        print(f"Everyone has new dice, in {_campaigns(reseeding.everywhere())}.")
    return 0


def campaign_with_slug(slug: str) -> Campaign:
    from pbp.campaigns.models import Campaign

    wanted = slug.strip().strip("/").rpartition("/")[2].lower()
    if wanted.isascii() and (found := Campaign.objects.filter(slug=wanted).first()):
        return found
    raise Refusal(f"No campaign has the slug {slug!r}. A slug is what follows /c/ in its address.")


def export(args: argparse.Namespace) -> int:
    with existing_site():
        from pbp import files
        from pbp.transfer import archive, exporting

        campaign = campaign_with_slug(args.slug)
        with archive.creating(args.file, archive.EXPORT) as out, files.patiently():
            exporting.write(campaign, out, say)
    print(f"Exported {campaign.slug} to {args.file}. It holds the campaign's secrets.")
    if out.unpacked > (archive.EXPORT.limit or 0):
        say("It unpacks to over 1 GB, which `pbp import` refuses. Move it with `pbp backup`.")
    return 0


def import_(args: argparse.Namespace) -> int:
    from pbp.commands import allocator
    from pbp.transfer import archive

    allocator.give_back_large_blocks()
    with archive.opening(args.file, archive.EXPORT) as source, django_site():
        prepare_database()
        from pbp.transfer import importing

        campaign = importing.read(source, say)
        print(f"Imported the campaign as {campaign.url}")
        print(f"Its roll log verifies, and goes on under the key {importing.key_of(campaign)}")
        _print_invitations(campaign)
    return 0


def invite(args: argparse.Namespace) -> int:
    with existing_site():
        _print_invitations(campaign_with_slug(args.slug))
    return 0


def _print_invitations(campaign: Campaign) -> None:
    from pbp import links
    from pbp.actions.seats import claims

    invites = claims.invitations_for(campaign)
    if not invites:
        print("Every seat has an account.")
        return
    print(f"Send each person their own link. It works once, within {claims.DAYS} days:")
    for seat, link in invites:
        name = "".join(letter for letter in seat.name if letter.isprintable())
        print(f"  {name} ({seat.get_role_display()}): {links.site()}{link.url}")
