from pbp.actions.pages import reporting, writing
from pbp.maps.models import Map
from pbp.notebook.models import Page
from tests.web.roles import GMS, SEATS

WHO = [(SEATS, "report-page report-map"), (GMS, "hide-page")]


def mark(marked):
    name = marked.mark("reported-page")
    page = Page.objects.get(key=writing.write_page(marked.player.by, name, name).result)
    reporting.send(marked.table.player2.by, page, marked.mark("page-report"))


def addresses(table):
    pages = Page.objects.filter(campaign__slug=table.slug)
    yield from (f"{page.url}report/" for page in pages)
    yield from (f"{page.url}hide/" for page in pages.filter(name__contains="reported-page"))
    yield from (f"{map.url}report/" for map in Map.objects.filter(campaign__slug=table.slug))
