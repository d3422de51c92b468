"""The answer of the pages that can do nothing without the campaign's game."""

from django.http import HttpRequest, HttpResponse

from pbp.campaigns.models import Campaign
from pbp.web import errors, responses

ROUTES = frozenset(
    """move move-preview close-session preview-close campaign-rules undo void-roll
    choose-character make-character start-character character-draft edit-character change-sheet
    character-history give-orders quick-npc copy-npc head-count keep-npc retire-npcs""".split()  # noqa: SIM905
)


def answer(request: HttpRequest, campaign: Campaign) -> HttpResponse | None:
    """None if the view can answer. A form gets its text back, to send when the game returns."""
    match = request.resolver_match
    if not (campaign.game_missing and match and match.url_name in ROUTES):
        return None
    if request.method == "POST" or responses.is_htmx(request):
        return errors.error_page(request, campaign.needs_game, 409)
    return responses.show(request, "missing_game/page.jinja", {})
