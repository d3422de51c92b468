from pbp import audience
from pbp.actions.pages import removing
from pbp.actions.pages.writing import edit_page, write_page
from pbp.notebook.models import Page, PageVersion
from tests.web.roles import GMS, OWNER, PLAYERS, READERS

WHO = [
    (READERS, "notebook page page-history"),
    (PLAYERS, "new-page"),
    (OWNER, "edit-page keep-page write-notes page-version"),
    (GMS, "write-recap write-face"),
]
MARKERS = [
    *((word, GMS) for word in ("zprepname", "zprepfolder", "zpreptext", "zcutprep", "zpagegm")),
    *((word, OWNER) for word in ("zfewname", "zpagewhisper", "zpagenote", "zpagedeleted")),
]
TABLE = audience.EVERYONE


def written(person, name, text, **details):
    return Page.objects.get(key=write_page(person.by, name, text, **details).result)


def furnish(furnished):
    table = furnished.table
    page = written(table.player1, "Loot", "Six candles. [gm]And a gem.[/gm]", players_edit=False)
    edit_page(table.player1.by, page, "Six candles. [gm]And two gems.[/gm]")
    furnished.usual |= {"page": page.key, "version": page.versions.get(number=2).key, "session": 1}
    furnished.special["write-face"] = {"number": table.campaign.characters.get(name="Rat").number}


def mark(marked):
    mark, gm = marked.mark, marked.gm
    text = f"{mark('page-text')}\n\n[gm]{mark('page-secret')}[/gm]"
    page = written(marked.player, mark("page-name"), text, folder=mark("page-folder"))
    edit_page(gm.by, page, f"{text}\n\n{mark('page-edit')}", name=mark("page-renamed"), folder="")
    played = marked.table.campaign.characters.filter(seat=marked.player.seat, npc=False).earliest(
        "number"
    )
    written(marked.player, "", text, kind=Page.Kind.NOTES, character=played)
    written(gm, "Filed", "", folder=mark("page-folder"))
    removing.delete_page(gm.by, written(marked.player, mark("page-deleted"), "Gone"))


def plant_unseen(table):
    gm, player = table.gm, table.player1
    written(gm, "zprepname", "zpreptext, by the door", folder="zprepfolder")
    few = written(gm, "zfewname", "A door", audience=audience.of([player.seat.number]))
    edit_page(gm.by, few, "A door, ajar")
    removing.delete_page(player.by, written(player, "Scrap", "zpagedeleted", audience=audience.GMS))


def plant(table):
    gm, player = table.gm, table.player1
    page = written(gm, "The crypt", "Dark. zcutprep")
    secrets = "[gm]zpagegm[/gm]\n\n[private=Brisa]zpagewhisper[/private]"
    edit_page(gm.by, page, f"Dark.\n\n{secrets}")
    edit_page(gm.by, page, f"Dark.\n\n{secrets}", audience=TABLE, players_edit=True)
    edit_page(player.by, page, "Dim.\n\n[private=Brisa]zpagewhisper[/private] [gm]zpagenote[/gm]")
    edit_page(table.player2.by, page, "Dim and damp.")


def addresses(table):
    yield from map(table.url, ["notebook/?removed", "notebook/new/"])
    for page in Page.objects.filter(campaign__slug=table.slug):
        yield from (page.url + each for each in ("", "edit/", "history/"))
    for version in PageVersion.objects.filter(page__campaign__slug=table.slug):
        yield f"{version.page.url}history/{version.key}/"
        yield f"{version.page.url}edit/?from={version.key}"
