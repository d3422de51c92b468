from urllib.parse import urlencode

from pbp import audience
from pbp.actions.pages.writing import edit_page, write_page
from pbp.notebook.models import Page
from tests.web import roles

WHO = [(roles.READERS, "named mentioned-in search-notebook"), (roles.SEATS, "link-names")]
MARKERS = [
    *((marker, roles.GMS) for marker in ("zlinkpage", "zlinktext", "zlinkaside")),
    ("zlinkwhisper", roles.OWNER),
]


def mark(marked):
    by, name = marked.gm.by, f"Tavern {marked.mark('linked')}"
    write_page(by, name, f"Tavern {marked.mark('linktext')}", audience=audience.EVERYONE)
    write_page(by, "Cellar", f"Under [[{name}]].", audience=audience.EVERYONE)
    marked.gm.write(f"To [[{name}|{marked.mark('shownwords')}]].")


def plant_unseen(table):
    write_page(table.gm.by, "Tavern zlinkpage", "[[Brisa]] zlinktext", audience=audience.GMS)
    table.gm.write("[private=Brisa]zlinkwhisper: watch [[Zoë O’Hara]].[/private]")


def plant(table):
    text = "A tavern. [gm][[Brisa]] zlinkaside[/gm]"
    key = write_page(table.gm.by, "Tavern", text, audience=audience.EVERYONE).result
    edit_page(table.gm.by, Page.objects.get(key=key), f"{text} [[Brisa]] drinks here.")


def addresses(table):
    linked = Page.objects.filter(campaign__slug=table.slug, name__startswith="Tavern").first()
    subjects = [table.url("characters/1/"), *([linked.url] if linked else [])]
    return [
        table.url("notebook/names/"),
        table.url("notebook/named/?name=nowhere"),
        table.url("notebook/search/?q=tavern"),
        table.url("search/?q=tavern"),
        *(table.url(f"notebook/mentions/?{urlencode({'of': each})}") for each in subjects),
    ]
