from pbp.actions.clocks import changing
from pbp.actions.play import undoing
from tests.web.roles import GMS

WHO = [(GMS, "add-clock edit-clock press-clock")]
MARKERS = [("zhiddenclock", GMS), ("zformerclock", GMS)]


def furnish(furnished):
    key = changing.add_clock(furnished.table.gm.by, "Alarm", 6).result
    furnished.special |= {name: {"key": key} for name in ("edit-clock", "press-clock")}


def mark(marked):
    by = marked.gm.by
    key = changing.add_clock(by, marked.mark("clock"), 6).result
    changing.tick_clock(by, key)


def plant_unseen(table):
    by = table.gm.by
    key = changing.add_clock(by, "zhiddenclock", 4, hidden=True, thread=table.thread()).result
    undoing.undo(by, changing.tick_clock(by, key, 4, thread=table.thread()))
    changing.put_clock_away(by, key)
    changing.put_clock_away(by, key, away=False)


def plant(table):
    by = table.gm.by
    key = changing.add_clock(by, "zformerclock", 4, hidden=True).result
    tick = changing.tick_clock(by, key)
    changing.edit_clock(by, key, name="The tide")
    changing.show_clock(by, key)
    undoing.undo(by, tick)


def addresses(table):
    yield table.url("gm/clocks/add/")
    for key in table.campaign.clocks:
        yield from (table.url(f"gm/clocks/{key}/{rest}") for rest in ("", "edit/"))
