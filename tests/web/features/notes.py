from pbp.actions.characters.faces import set_face
from pbp.queries.faces import key_of
from tests.web.roles import GMS, READERS, SEATS

WHO = [(READERS, "side-notebook people face"), (SEATS, "private-notes"), (GMS, "set-face")]


def furnish(furnished):
    table = furnished.table
    rat = table.campaign.characters.get(name="Rat")
    set_face(table.gm.by, rat, "shown")
    furnished.usual["face"] = key_of(rat)
    furnished.special["set-face"] = {"number": rat.number}
