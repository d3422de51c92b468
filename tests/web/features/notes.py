from pbp.actions.accounts import private_notes
from pbp.actions.characters import npcs
from pbp.actions.characters.faces import set_face
from pbp.actions.pages.writing import write_page
from pbp.queries import faces
from tests.web.roles import GM, GMS, OWNER, PLAYER1, READERS, SEATS

WHO = [(READERS, "side-notebook people face"), (SEATS, "private-notes"), (GMS, "set-face")]
MARKERS = [
    ("zownthoughts", PLAYER1),
    ("zgmthoughts", GM),
    ("zunmetname", GMS),
    ("zunmetlooks", GMS),
    ("zcharacternotes", OWNER),
]


def furnish(furnished):
    table = furnished.table
    rat = table.campaign.characters.get(name="Rat")
    set_face(table.gm.by, rat, "shown")
    furnished.usual["face"] = faces.key_of(rat)
    furnished.special["set-face"] = {"number": rat.number}


def mark(marked):
    foe = marked.table.campaign.characters.filter(npc=True).earliest("number")
    set_face(marked.gm.by, foe, "shown")
    marked.gm.write("Boo.", character=foe.number)
    private_notes.save(marked.player.seat, marked.mark("private-notes"))


def plant_unseen(table):
    gm, player = table.gm, table.player1
    private_notes.save(player.seat, "zownthoughts")
    private_notes.save(gm.seat, "zgmthoughts")
    write_page(player.by, "", "zcharacternotes", kind="notes", character=player.character)
    number = npcs.add_npcs(gm.by, "zunmetname", table.campaign.rulebook.quick_npc(2)).result
    npc = table.campaign.characters.get(number=number)
    write_page(gm.by, "", "zunmetlooks", kind="face", character=npc)


def addresses(table):
    campaign = table.campaign
    chosen = campaign.characters.filter(npc=True)
    chosen = chosen.filter(name="zunmetname") | chosen.filter(face="shown")
    yield from (faces.address(campaign.slug, npc) for npc in chosen)
    yield from map(table.url, ["notebook/private/?edit", "t/1/notebook/?folder="])
