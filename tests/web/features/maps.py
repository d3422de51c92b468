from pbp.actions.maps import covers, markers
from pbp.maps.models import Map
from tests.web.map_pictures import PLANTED_WORD, pinned
from tests.web.roles import GMS, OWNER, PLAYERS, READERS

WHO = [
    (READERS, "scene-map map map-picture"),
    (PLAYERS, "add-marker"),
    (OWNER, "marker"),
    (GMS, "pin-map change-map map-covers"),
]
MARKERS = [
    ("zunshownmap", GMS),
    (PLANTED_WORD, GMS),
    ("zhiddenmarker", GMS),
    ("zcoveredplace", GMS),
    ("zunwrittenpage", GMS),
    ("zasidemap", OWNER),
    ("zasideplace", OWNER),
]
HUNTED = "The crypt"  # the one map whose copies are fetched, since each takes a process to make
OPEN, COVERED = (2000, 7000), (8000, 2000)


def furnish(furnished):
    table = furnished.table
    map = pinned(table)
    marker = markers.add_marker(table.player1.by, map, OPEN, character=1).result
    furnished.usual |= {"map": map.key, "marker": marker, "edition": map.edition(map.covers)}


def mark(marked):
    by = marked.gm.by
    map = pinned(marked.table, marked.mark("map"))
    markers.add_marker(by, map, OPEN, character=1)
    markers.add_marker(by, map, OPEN, label=marked.mark("place"), page=marked.mark("leads"))


def plant_unseen(table):
    """Thread 3 is private to player1."""
    by = table.gm.by
    unshown = pinned(table, "zunshownmap", shown=False)
    markers.add_marker(by, unshown, OPEN, character=2)
    covers.paint(by, unshown, (0, 0, 10, 10), cover=True)
    aside = pinned(table, "zasidemap", thread=3)
    markers.add_marker(by, aside, OPEN, label="zasideplace")


def plant(table):
    by, map = table.gm.by, pinned(table, HUNTED, thread=2)
    markers.add_marker(by, map, OPEN, label="zhiddenmarker", hidden=True)
    markers.add_marker(by, map, COVERED, label="zcoveredplace")
    markers.add_marker(by, map, OPEN, label="The gate", page="zunwrittenpage")


def addresses(table):
    for map in Map.objects.filter(campaign__slug=table.slug):
        rest = ["", "?poll=1", "?as=players", "change/", "covers/", "markers/"]
        rest += [f"markers/{marker.key}/" for marker in map.markers.all()]
        if map.name == HUNTED:
            rest += [f"pictures/{map.edition(each)}/" for each in ([], map.covers)]
        yield from (map.url + each for each in rest)
        yield from (table.url(f"i/{map.image.key}/"), f"/pictures/{table.slug}/{map.image.key}/")
