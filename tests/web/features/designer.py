"""The walks play Dare, which has no designer. The marks go in a second campaign, which has."""

from games import fields
from pbp.actions.campaigns import configuring, designing
from pbp.campaigns.models import Campaign
from pbp.ledger import Submission
from tests.web.roles import GMS

WHO = [(GMS, "design design-edit design-starts design-file")]
SLUG = "designed"


def furnish(furnished):
    furnished.special["design-edit"] = {"edit": "add-section"}


def mark(marked):
    campaign = configuring.start(marked.gm.user, name=SLUG, game="custom")
    by = Submission(campaign, campaign.seats.get())
    designing.choose_start(by, "none")

    def edit(token, **typed):
        campaign.refresh_from_db()
        marks = {name: marked.mark(f"design-{each}") for name, each in typed.items()}
        answers = fields.filled(campaign.rulebook.designer.edit(token).fields, marks)
        return designing.edit_design(by, token, answers).result

    section = edit("add-section", name="section")
    edit(f"edit-{edit(f'number-{section}', name='number')}", hint="hint")
    edit(f"rows-{section}", name="rows", column1="column")
    edit(f"remove-{edit(f'text-{section}', name='removed')}")
    edit("add-outcomes", name="outcomes", **{"lowest-name": "band"})
    edit("add-condition", name="condition", hint="meaning")


def _tokens(items):
    for item in items:
        yield from filter(None, [item.edit, item.restore, *(add.token for add in item.adds[:1])])
        yield from _tokens(item.items)


def addresses(table):
    campaign = Campaign.objects.filter(slug=SLUG).first()
    if campaign is None:
        return []
    edits = [f"edit/{token}/" for token in _tokens(campaign.rulebook.designer.outline())]
    pages = ["", "starts/", "starts/?start=d20", *edits]
    return [f"/c/{SLUG}/gm/log/", *(f"/c/{SLUG}/gm/design/{page}" for page in pages)]
