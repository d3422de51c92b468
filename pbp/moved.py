"""Keeps the import paths of earlier releases working. pbp's own code never uses them."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

# Each old module, and the module or modules that now hold its names.
MOVED = {
    "pbp.accounts.erasing": ["pbp.actions.accounts.erasing"],
    "pbp.accounts.first_admin": ["pbp.web.accounts.first_admin"],
    "pbp.campaigns.actions": ["pbp.actions.campaigns.configuring", "pbp.actions.seats.membership"],
    "pbp.campaigns.invitations": ["pbp.actions.seats.invitations"],
    "pbp.campaigns.parties": ["pbp.actions.campaigns.parties"],
    "pbp.characters.actions": ["pbp.actions.characters.sheets"],
    "pbp.host.sealing": ["pbp.actions.rolls.sealing"],
    "pbp.moderation.characters": ["pbp.actions.characters.standing"],
    "pbp.moderation.history": ["pbp.queries.gm_log"],
    "pbp.moderation.joining": ["pbp.actions.seats.joining"],
    "pbp.moderation.pausing": ["pbp.actions.campaigns.pausing"],
    "pbp.moderation.reports": ["pbp.actions.posts.reports"],
    "pbp.moderation.seats": ["pbp.actions.seats.membership"],
    "pbp.moderation.threads": ["pbp.actions.threads.arranging", "pbp.actions.posts.moving"],
    "pbp.moderation.undoing": ["pbp.actions.play.undoing"],
    "pbp.moderation.view_as": ["pbp.web.gm.view_as", "pbp.actions.seats.viewing"],
    "pbp.notices.actions": ["pbp.actions.notices.webhooks"],
    "pbp.notices.discord": ["pbp.channels.discord"],
    "pbp.notices.mail": ["pbp.channels.mail"],
    "pbp.notices.telling": ["pbp.actions.notices.giving"],
    "pbp.play.actions": ["pbp.actions.play.moves"],
    "pbp.play.cards": ["pbp.web.play.display"],
    "pbp.play.scene": ["pbp.queries.scene"],
    "pbp.rolls.actions": ["pbp.actions.rolls.revealing"],
    "pbp.rolls.charts": ["pbp.queries.face_counts"],
    "pbp.rolls.cup": ["pbp.actions.dice.cup"],
    "pbp.rolls.files": ["pbp.queries.roll_files"],
    "pbp.rolls.log": ["pbp.actions.dice.log"],
    "pbp.rolls.views": ["pbp.web.rolls.views"],
    "pbp.search.finding": ["pbp.queries.search"],
    "pbp.story.book": ["pbp.web.story.book"],
    "pbp.threads.actions": ["pbp.actions.threads.starting", "pbp.actions.posts.writing"],
    "pbp.threads.keeping": ["pbp.actions.threads.readers", "pbp.actions.threads.notes"],
    "pbp.threads.posting": ["pbp.actions.posts.posting"],
    "pbp.threads.reading": ["pbp.queries.posts"],
    "pbp.transfer.claims": ["pbp.actions.seats.claims"],
    "pbp.transfer.reseeding": ["pbp.actions.rolls.reseeding"],
    "pbp.turns.absences": ["pbp.actions.turns.absences"],
    "pbp.turns.actions": ["pbp.actions.turns.asking", "pbp.actions.turns.absences"],
    "pbp.turns.deadlines": ["pbp.actions.turns.deadlines"],
    "pbp.urls": ["pbp.web.urls"],
    "pbp.writing.editing": ["pbp.actions.posts.editing"],
    "pbp.writing.examples": ["pbp.web.posts.examples"],
    "pbp.writing.images": ["pbp.actions.posts.images"],
    "pbp.writing.pictures": ["pbp.actions.posts.pictures"],
    "pbp.writing.removing": ["pbp.actions.posts.removing"],
    "pbp.writing.secrets": ["pbp.actions.posts.secrets"],
}
# A renamed name keeps its old spelling only at its old path.
RENAMED = {"pbp.play.cards": {"Desk": "SceneDisplay"}}

_GONE_PACKAGES = {"pbp.host", "pbp.story", "pbp.turns"}


class _Importer(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in MOVED or name in _GONE_PACKAGES:
            return ModuleSpec(name, self, is_package=name in _GONE_PACKAGES)
        return None

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__
        homes = [import_module(each) for each in MOVED.get(old, ())]
        if len(homes) == 1 and old not in RENAMED:
            sys.modules[old] = homes[0]  # the very same module, so that patching it takes effect
            return
        for home in reversed(homes):
            vars(module).update({k: v for k, v in vars(home).items() if not k.startswith("__")})
        for was, now in RENAMED.get(old, {}).items():
            setattr(module, was, getattr(module, now))


def install() -> None:
    sys.meta_path.append(_Importer())
