"""`pbp import-posts`."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo, available_timezones

from games.refusal import Refusal
from pbp.commands.data import campaign_with_slug
from pbp.commands.site import existing_site, say

if TYPE_CHECKING:
    from pbp.transfer.old_games.preview import Preview


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    command = commands.add_parser("import-posts", help="bring a game's posts from another site")
    command.add_argument("slug", metavar="SLUG")
    command.add_argument("files", metavar="FILE", nargs="+", type=Path, help="or a ZIP or folder")
    command.add_argument("--zone", help="for times that give none; otherwise the GM's")
    command.add_argument("--dry-run", action="store_true", help="only say what would be added")
    command.set_defaults(run=import_posts)


def import_posts(args: argparse.Namespace) -> int:
    if args.zone and args.zone not in available_timezones():
        raise Refusal(f"There is no time zone {args.zone!r}. Name one such as Europe/Dublin.")
    if missing := [path for path in args.files if not path.exists()]:
        raise Refusal(f"There is no file {missing[0]}.")
    with existing_site():
        from pbp import links
        from pbp.campaigns.models import Seat
        from pbp.queries.imports import posts_in_words
        from pbp.transfer.old_games import preview, working

        campaign = campaign_with_slug(args.slug)
        gm = campaign.seats.filter(role=Seat.Role.GM, status=Seat.Status.ACTIVE).first()
        if gm is None:
            raise Refusal("That campaign has no GM, whose posts these would count as.")
        zone = args.zone or (gm.user.time_zone if gm.user else "UTC")

        def show(found: Preview) -> None:
            for line in preview.in_lines(found, ZoneInfo(zone)):
                print("".join(letter for letter in line if letter.isprintable()), flush=True)

        given = [(str(path), path) for path in args.files]
        made = working.from_disk(gm, given, zone, show, say, dry_run=args.dry_run)
        if made is None:
            print("Nothing was stored.")
            return 0
        page = links.to("import", campaign.slug, made.key)
        print(f"Imported {posts_in_words(made.length)}. To tie names or remove it: {page}")
    return 0
