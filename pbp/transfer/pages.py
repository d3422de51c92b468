"""Checking that an imported notebook's pages, versions and parts agree with each other."""

from django.db.models import F, Max, Q

from games.refusal import Refusal
from pbp.campaigns.models import Campaign
from pbp.markup import MAX_LENGTH, normalise
from pbp.markup.secret_spans import spans
from pbp.notebook.models import Page, PagePart, PageVersion
from pbp.transfer import archive

Kind = Page.Kind


def check(campaign: Campaign) -> None:
    pages = Page.objects.filter(campaign=campaign)
    parts = PagePart.objects.filter(page__campaign=campaign)
    fitting = (
        Q(kind=Kind.PAGE, character=None, session=None)
        | Q(kind=Kind.RECAP, character=None, session__isnull=False)
        | Q(kind__in=[Kind.FACE, Kind.NOTES], character__isnull=False, session=None)
    )
    counted = pages.annotate(last=Max("versions__number")).values_list("version", "last")
    newest = Q(version__number=F("page__version"))
    for holds, flaw in (
        (not pages.exclude(fitting).exists(), "a page lacks what its kind is about"),
        (all(said == last for said, last in counted), "a page's versions are miscounted"),
        (not parts.exclude(version__page=F("page")).exists(), "a page has another's text"),
        (
            not parts.filter(Q(current=True) & ~newest | Q(current=False) & newest).exists(),
            "a page's text is not that of its newest version",
        ),
    ):
        if not holds:
            raise archive.damaged(flaw)
    versions = PageVersion.objects.filter(page__campaign=campaign)
    for pk in list(versions.values_list("pk", flat=True)):  # no cursor may outlive a refusal
        version = versions.get(pk=pk)
        if not _accounts_for_its_secrets(version):
            raise archive.damaged(f"the secrets of the page “{version.name}” do not fit its text")


def _accounts_for_its_secrets(version: PageVersion) -> bool:
    source = version.source
    if len(source) > 2 * MAX_LENGTH or source != normalise(source):  # a new slug can lengthen it
        return False
    try:
        count = len(spans(source))
    except Refusal:
        return False
    return count == len(version.secrets) and not version.parts.filter(secret__gte=count).exists()
