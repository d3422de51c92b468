"""PDFs, rolls on random tables, and pages that are shown."""

from pbp import audience
from pbp.actions.pages.showing import show_page
from pbp.actions.pages.writing import write_page
from pbp.actions.posts import images
from pbp.actions.rolls.random_tables import roll_table
from pbp.notebook.models import Page
from pbp.queries.random_tables import tables_on
from pbp.writing import pdfs
from tests.web.pdfs import PDF
from tests.web.roles import GMS, PLAYER1, PLAYERS, READERS

WHO = [(READERS, "pdf"), (PLAYERS, "roll-table"), (GMS, "show-page show-linked-pages")]
MARKERS = [
    *((word, GMS) for word in ("ztablename", "ztableentry", "ztablesecret", "zshownsecret")),
    *((word, GMS | PLAYER1) for word in ("zpdfname", "zpdfcontent")),
]


def _page(table, name, text, who):
    return Page.objects.get(key=write_page(table.gm.by, name, text, audience=who).result)


def _roll(table, page):
    roll_table(table.gm.by, page, tables_on(table.gm.viewer, page)[0].key, table.thread())


def _pdf_link(table, name, content=PDF):
    pdf = images.upload_pdf(table.gm.by, content, name)
    return pdfs.link_markup(pdf.pdf_name, table.url(f"pdf/{pdf.key}/"))


def furnish(furnished):
    table = furnished.table
    page = _page(table, "Weather", f"1. Rain\n2. {_pdf_link(table, 'Sun')}", audience.EVERYONE)
    furnished.special["pdf"] = {"pdf": table.campaign.images.get(pdf_name="Sun.pdf").key}
    furnished.special |= {name: {"page": page.key} for name in ("roll-table", "show-page")}


def mark(marked):
    table, entry = marked.table, marked.mark("table-entry")
    text = f"# {marked.mark('table-heading')}\n1. {entry}\n2. {entry} {_pdf_link(table, 'Map')}"
    page = _page(table, f"Random {marked.mark('table-page')}", text, audience.GMS)
    # An upload's name loses such marks, but an import's is as the file has it.
    table.campaign.images.exclude(pdf_name="").update(pdf_name=marked.mark("pdf-name"))
    _roll(table, page)
    show_page(table.gm.by, page, table.thread(), marked.mark("shown-words"))
    unshown = _page(table, f"Unshown {marked.mark('unshown-page')}", "Soon", audience.GMS)
    table.gm.write(f"[[{unshown.name}]]")


def plant_unseen(table):
    table.gm.write(
        f"[private=player1]{_pdf_link(table, 'zpdfname', PDF + b'zpdfcontent')}[/private]"
    )


def plant(table):
    _roll(table, _page(table, "Random ztablename", "1. ztableentry\n2. ztableentry", audience.GMS))
    text = "1. Rain [gm]ztablesecret[/gm]\n2. Sun [gm]ztablesecret[/gm]\n\n[gm]zshownsecret[/gm]"
    show_page(table.gm.by, page := _page(table, "Random sky", text, audience.GMS), table.thread())
    _roll(table, page)


def addresses(table):
    for pdf in table.campaign.images.exclude(pdf_name=""):
        yield table.url(f"pdf/{pdf.key}/")
    for page in table.campaign.pages.filter(name__startswith="Random "):
        yield from (page.url + more for more in ("", "roll/", "show/"))
