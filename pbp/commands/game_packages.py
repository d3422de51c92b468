"""What `pbp check` says of games: the packages that add them, and campaigns that lack theirs."""

from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import connection

from games import packages
from games.refusal import Refusal
from games.registry import GAMES
from games.words import listed
from pbp.campaigns.models import Campaign
from pbp.commands.site import schema
from pbp.commands.trials import Doubt
from pbp.queries import missing_games


def trial(*, database_works: bool) -> str:
    """After the database's trial, which makes SQLite's connections read-only."""
    found = packages.installed()
    faults = [f"The package {each} added no game. {each.fault}" for each in found if each.fault]
    doubts = [said for each in found if each.key and (said := _lacking_templates(each))]
    lacking = _campaigns_lacking() if database_works else []
    in_play = any(each.status != Campaign.Status.ENDED for each in lacking)
    if said := " ".join([*faults, *missing_games.for_the_host(lacking), *doubts]):
        raise Refusal(said) if faults or in_play else Doubt(said)
    if not database_works:
        return ""  # it cannot say that all is well
    sources = {each.key: f" (from {each})" for each in found}
    return listed(game.name + sources.get(key, "") for key, game in GAMES.items()) + "."


def _campaigns_lacking() -> list[Campaign]:
    name = str(connection.settings_dict["NAME"])
    if connection.vendor == "sqlite" and not (name.startswith("file:") or Path(name).exists()):
        return []  # to connect would make it
    with closing(connection):
        started, behind = schema()
        return missing_games.campaigns() if started and not behind else []


def _lacking_templates(package: packages.Package) -> str:
    """A wheel that was built without them imports well, and fails at its first page."""
    roots = [*map(Path, settings.TEMPLATES[0]["DIRS"]), *packages.folders("templates")]
    cards = (f"cards/{each.kind}" for each in GAMES[package.key].procedure_types)
    lacks = [
        name
        for name in ("sheet", "glance", "status", *cards)
        if not any(
            (root / "games" / package.key / f"{name}.{ending}").is_file()
            for root in roots
            for ending in ("jinja", "html")
        )
    ]
    where = f"templates/games/{package.key}/"
    return f"The package {package} lacks {listed(lacks)} in {where}." if lacks else ""
