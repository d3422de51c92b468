"""The Jinja2 environment, in which the site's own pages are drawn."""

from __future__ import annotations

from collections.abc import MutableMapping
from typing import Any

import jinja2
from django.template import defaultfilters
from django.utils import timezone

from games import packages
from pbp import links
from pbp.actions.posts import pictures
from pbp.campaigns.verbs import Verb
from pbp.keys import long_key
from pbp.queries import faces, gm_queue, imports, languages, post_polls, reactions, rolls
from pbp.queries.character_notes import character_notes
from pbp.queries.clocks import seen_by
from pbp.queries.mentioned import mentions_of
from pbp.queries.missing_games import stored_sheet
from pbp.queries.named import doubts_about
from pbp.queries.sheet_drafts import sheet_drafts
from pbp.web import assets, cutting, game_files
from pbp.web.accounts import passkey_support
from pbp.web.dials import dial
from pbp.web.gm import tabs
from pbp.web.handouts.random_tables import cut_at_tables
from pbp.web.handouts.showing import showing_of
from pbp.web.npcs.rows import squad_of
from pbp.web.posts.forms import UPLOADS
from pbp.web.rolls import dice
from pbp.web.templating import django_games, filters
from pbp.web.templating.drawn_blocks import DrawnBlocks
from pbp.web.threads.side import Side
from pbp.web.threads.tabs import asked_for
from pbp.writing import sizes

_FROM_DJANGO = """capfirst date floatformat linebreaks linebreaksbr pluralize slugify
    truncatechars truncatewords_html"""


class _Environment(jinja2.Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A dict, since every include and import reads it and the usual ChainMap is slow."""
        return {**self.globals, **(d or {})}


def environment(*, loader: jinja2.BaseLoader, **options: Any) -> jinja2.Environment:
    packaged = jinja2.FileSystemLoader(packages.folders("templates"))
    made = _Environment(
        **{**options, "undefined": jinja2.StrictUndefined},
        loader=jinja2.ChoiceLoader(
            [loader, packaged, jinja2.FunctionLoader(django_games.stand_in)]
        ),
        keep_trailing_newline=True,
    )
    made.globals |= {
        "url": links.to,
        "static": assets.url,
        "stylesheets": assets.stylesheets,
        "game_stylesheet": game_files.stylesheet,
        "querystring": filters.querystring,
        "long_key": long_key,
        "Verb": Verb,
        "picture_types": pictures.TYPES,
        "upload_types": UPLOADS,
        "cut_at_tables": cut_at_tables,
        "showing_of": showing_of,
        "sized": sizes.sized,
        "gm_pages": tabs.gm_pages,
        "spoken_by": languages.spoken_by,
        "clocks_seen_by": seen_by,
        "dial": dial,
        "queued": gm_queue.queued,
        "sheet_drafts": sheet_drafts,
        "stored_sheet": stored_sheet,
        "mentions_of": mentions_of,
        "doubts_about_links": doubts_about,
        "drawn_blocks": DrawnBlocks(keep=not made.auto_reload),
        "rolls_in": rolls.rolls_in,
        "scored": rolls.scored,
        "lay_out_dice": dice.lay_out,
        "split_working": dice.split_working,
        "roll_menu": dice.menu,
        "post_poll_menu": post_polls.for_menu,
        "reactions_menu": reactions.for_menu,
        "squad_of": squad_of,
        "cut_tests": cutting.cut_tests,
        "character_notes": character_notes,
        "face_address": faces.address,
        "face_standing": faces.standing,
        "people_met": faces.known_to_the_table,
        "import_of": imports.import_of,
        "side_of": Side,
        "tabs_asked_for": asked_for,
        "passkey_obstacle": passkey_support.obstacle,
        "django_template": django_games.render,
    }
    made.filters |= {name: getattr(defaultfilters, name) for name in _FROM_DJANGO.split()}
    made.filters |= {
        "localtime": timezone.localtime,
        "iso": filters.iso,
        "day_and_time": filters.day_and_time,
        "recent_time": filters.recent_time,
        "days_ago": filters.days_ago,
        "hue": filters.hue,
        "numbered_options": filters.numbered_options,
        "options": filters.options,
        "percent": filters.percent,
        "prose": filters.prose,
    }
    return made
