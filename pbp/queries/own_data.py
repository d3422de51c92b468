"""What the site holds of one person, as JSON that is written a row at a time."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import F, Q, QuerySet
from django.db.models.fields.json import KT

from pbp import markup
from pbp.accounts.models import User
from pbp.campaigns.models import Seat
from pbp.characters.models import Character
from pbp.imports.models import ImportedName
from pbp.maps.models import Map, Marker
from pbp.memory.models import SavedPost
from pbp.moderation.models import JoinRequest, Report
from pbp.notices.models import Mailbox, Ping
from pbp.polls.models import PostPoll, SecretChoice, Vote
from pbp.private_notes.models import PrivateNote
from pbp.push.models import CampaignChoice, Device, QuietHours
from pbp.queries.page_sources import written_by
from pbp.queries.sizes import in_order_of_id
from pbp.reactions.models import Reaction
from pbp.rolls.models import SavedRoll
from pbp.scheduling.models import ScheduledPost
from pbp.state import stored
from pbp.threads.models import Post
from pbp.writing.models import Draft, Image, SheetDraft


def _sections(user: User) -> dict[str, QuerySet[Any, Any]]:
    def of(rows: QuerySet[Any], *columns: str, slug: str = "campaign__slug") -> QuerySet[Any, Any]:
        return in_order_of_id(rows).values(*columns, campaign_slug=F(slug))

    markers = Marker.objects.filter(seat__user=user)
    running = Q(seat__role__in=Seat.GM_ROLES, seat__status=Seat.Status.ACTIVE)
    posts = Post.objects.filter(seat__user=user).exclude(source="")
    uploads = Image.objects.filter(seat__user=user)
    return {
        "account": User.objects.filter(pk=user.pk).values(
            "username",
            "date_joined",
            "last_login",
            "time_zone",
            "away_from",
            "away_until",
            "quota_mb",
        ),
        "addresses": EmailAddress.objects.filter(user=user).values(
            "email", "verified", refused=F("bounce__at")
        ),
        "discord": SocialAccount.objects.filter(user=user).values(
            "uid", "date_joined", "last_login", username=KT("extra_data__username")
        ),
        "authenticators": in_order_of_id(Authenticator.objects.filter(user=user)).values(
            "type", "created_at", "last_used_at", name=KT("data__name")
        ),
        "mail": Mailbox.objects.filter(user=user).values("mode", "every_post"),
        "discord_pings": of(Ping.objects.filter(user=user), "typed_id"),
        "devices": Device.objects.filter(user=user).order_by("pk").values("name", "added"),
        "quiet_hours": QuietHours.objects.filter(user=user).values("start", "end"),
        "push": CampaignChoice.objects.filter(seat__user=user)
        .order_by("pk")
        .values("level", campaign_slug=F("seat__campaign__slug")),
        "seats": of(
            user.seats.all(), "campaign__name", "role", "status", "muted", "roller", "looked_in"
        ),
        "characters": of(
            Character.objects.filter(seat__user=user, npc=False),
            "pk",
            "name",
            "sheet",
            "orders",
            "languages",
        ),
        "library": user.library.order_by("pk").values(
            "game", "name", "head_count", "sheet", "orders", "portrait"
        ),
        "posts": of(
            posts.filter(imported=None),
            *("thread__number", "key", "created", "speaker", "state", "source"),
            slug="thread__campaign__slug",
        ),
        "imported_posts": of(
            posts.exclude(imported=None),
            *("thread__number", "key", "created", "imported", "speaker", "state", "source"),
            slug="thread__campaign__slug",
        ),
        "imported_names": of(
            ImportedName.objects.filter(seat__user=user),
            *("author", "speaker", "state"),
            slug="seat__campaign__slug",
        ),
        "polls": of(
            PostPoll.objects.filter(seat__user=user), "post__key", "question", "options", "secret"
        ),
        **{
            name: of(
                model.objects.filter(seat__user=user),
                *("post_poll__post__key", "option"),
                slug="seat__campaign__slug",
            )
            for name, model in (("votes", Vote), ("secret_choices", SecretChoice))
        },
        "reactions": of(
            Reaction.objects.filter(seat__user=user),
            "post__key",
            "kind",
            slug="seat__campaign__slug",
        ),
        "private_notes": of(
            PrivateNote.objects.filter(user=user).exclude(source=""), "saved", "source"
        ),
        "drafts": of(
            Draft.objects.filter(seat__user=user).exclude(body=""),
            *("place", "saved", "body"),
            slug="seat__campaign__slug",
        ),
        "bookmarks": of(
            SavedPost.objects.filter(seat__user=user),
            *("post__key", "created"),
            slug="seat__campaign__slug",
        ),
        "saved_rolls": of(
            SavedRoll.objects.filter(seat__user=user),
            *("name", "notation", "secret"),
            slug="seat__campaign__slug",
        ),
        "scheduled_posts": of(
            ScheduledPost.objects.filter(seat__user=user), "thread__number", "due", "source"
        ),
        "unfinished_characters": of(
            SheetDraft.objects.filter(seat__user=user),
            *("npc", "saved", "name", "sheet", "answers"),
            slug="seat__campaign__slug",
        ),
        "images": of(uploads.filter(pdf_name=""), "key", "created", "size"),
        "pdfs": of(uploads.exclude(pdf_name=""), "key", "created", "size", "pdf_name"),
        "maps": of(Map.objects.filter(seat__user=user), "key", "name", "created", "image__key"),
        "markers": of(
            markers.filter(running),
            *("map__key", "character__name", "label", "page", "x", "y", "hidden"),
            slug="seat__campaign__slug",
        ),
        # A GM may have moved or renamed them out of sight, so the others' say only whose they are.
        "character_markers": of(
            markers.exclude(running).filter(character__seat__user=user, character__npc=False),
            *("map__key", "character__name"),
            slug="seat__campaign__slug",
        ),
        "reports": of(Report.objects.filter(reporter__user=user), "created", "reason", "open"),
        "requests_to_join": of(JoinRequest.objects.filter(user=user), "created", "message"),
    }


def _as_they_may_see(user: User, characters: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """A player who was made a reader keeps their character, but not its hidden fields."""
    watched = Character.objects.filter(seat__user=user, seat__role=Seat.Role.READER)
    games = {who.pk: who.campaign.rulebook for who in watched.select_related("campaign")}
    for row in characters:
        if (game := games.get(row.pop("pk"))) and game.has_hidden_fields:
            row["sheet"] = stored(game.open_sheet(game.sheet_type.model_validate(row["sheet"])))
        yield row


def as_json(user: User) -> Iterator[str]:
    yield '{"format": "pbp-account/1"'
    sections: dict[str, Iterable[dict[str, Any]]] = {
        name: rows.iterator(chunk_size=10)  # a draft can be 800 kB
        for name, rows in _sections(user).items()
    }
    sections["characters"] = _as_they_may_see(user, sections["characters"])
    # Claiming a post does not grant its secrets.
    sections["imported_posts"] = (
        row | {"source": markup.quotable(row["source"])} for row in sections["imported_posts"]
    )
    for name, rows in (sections | {"pages": written_by(user.pk)}).items():
        yield f',\n"{name}": ['
        for index, row in enumerate(rows):
            plain = {key.replace("__", "_"): value for key, value in row.items()}
            text = json.dumps(plain, cls=DjangoJSONEncoder, ensure_ascii=False)
            yield f"{',' if index else ''}\n  {text}"
        yield "\n]"
    yield "}\n"
