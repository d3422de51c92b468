"""What may be saved, what a file holds, and what another design keeps."""

import json

import pytest

from games.custom import checking, design_file, limits
from games.custom.designer import changes
from games.custom.designer.starting_again import replacement
from games.custom.replacing import replaced
from games.custom.sheet import Sheet, numbers
from games.custom.starting_points import STARTS
from games.refusal import Refusal
from tests.games.custom.designs import design, field

EVERY_START = pytest.mark.parametrize("start", STARTS)
WITS = field("number", "Wits", initial=2)


def refusal_of(attempt):
    with pytest.raises(Refusal) as refused:
        attempt()
    return refused.value.message


def file_of(**parts):
    return json.dumps({"format": "pbp-design", "version": 1, **parts}).encode()


def fields_in_file(*fields):
    return file_of(sections=[{"name": "Skills", "fields": fields}])


def derived(name, formula):
    return field("derived", name, formula=formula)


@EVERY_START
def test_a_starting_point_is_sound_and_comes_back_whole_from_its_file(start):
    made = STARTS[start].design
    checking.check(made)
    assert design_file.read(design_file.write(made).encode()).but(start=start) == made
    assert made.blank == (start == "none")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ([derived("A", "{A} + 1")], "circular: A needs A."),
        ([derived("A", "{B}"), field("track", "B", formula="{a}")], "circular"),
        ([derived("A", "{Wit}")], "A: There is no number called “Wit”"),
        ([field("roll", "Jab", roll="1d20+{Wit}")], "Jab: There is no number called “Wit”"),
        ([field("text", "Motto"), derived("A", "{Motto}")], "“Motto” is not a number"),
        ([WITS, field("text", " wits ")], "already a field called “wits”"),
        ([field("number", "{A}")], "no { or }"),
        ([field("number", "\u200b")], "needs a name"),
        ([field("track", "Harm", formula="0")], "from 1 to 999 boxes"),
        ([field("track", "Harm")], "how many boxes"),
        ([field("roll", "Jab")], "Say what it rolls"),
        ([field("roll", "Jab", roll="2d20k1")], "kh1"),
        ([field("rows", "Gear")], "from 1 to 8 columns"),
        ([field("rows", "Gear", columns=[field("track", "Uses")])], "text, a number or a roll"),
        ([field("rows", "Gear", columns=[WITS]), derived("A", "{Wits}")], "no number called"),
    ],
)
def test_a_faulty_field_is_refused_with_the_cause(fields, cause):
    assert cause in refusal_of(lambda: design(*fields))


def test_a_circle_is_told_in_the_order_of_its_needs():
    fields = derived("A", "{B}"), derived("B", "{C}"), derived("C", "{A}")
    told = refusal_of(lambda: design(*fields))
    assert any(f"{a} needs {b}, which needs {c}" in told for a, b, c in ("ABC", "BCA", "CAB"))


@pytest.mark.parametrize("starts", [(7, 7), (10, 7), (None, 7)])
def test_bands_must_rise(starts):
    bands = [{"name": name, "least": n} for name, n in zip("ABC", (None, *starts), strict=True)]
    assert "Each band" in refusal_of(lambda: design(outcomes=[{"name": "Moves", "bands": bands}]))


def test_the_longest_chain_of_formulas_is_worked_out_whatever_its_order():
    chain = [derived(f"N{n}", f"{{N{n + 1}}} + 1") for n in range(limits.FIELDS - 1)]
    made = design(*chain, field("number", f"N{limits.FIELDS - 1}", initial=1))
    assert numbers(made, Sheet()).values[made.named("N0").key] == limits.FIELDS
    assert "400 fields" in refusal_of(lambda: design(*chain, WITS, field("text", "Motto")))


def test_what_is_worked_out_from_a_hidden_number_is_hidden_too():
    made = design(
        field("track", "Reach", formula="{Half}"),
        derived("Half", "{Taint} / 2"),
        field("number", "Taint", hidden=True),
        WITS,
    )
    assert {made.fields[key].name for key in made.secret_keys} == {"Reach", "Half", "Taint"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_opens_as_an_editor_saves_it(encoding):
    text = design_file.write(design(field("number", "Élan"), start="2d6"))
    messy = text.replace("\n", "\r\n").replace('"number"', '" Number"').replace("É", "E\u0301")
    assert design_file.read(messy.encode(encoding)) == design_file.read(text.encode())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a design"),
        (b"PK\x03\x04\xff\xfe", "not a design"),
        (b"[" * 100_000, "not a design"),
        (b'{"format": "pbp-campaign"}', "not a design"),
        (b'{"format": "pbp-design",\n"version": 1,,}', "broken at line 2"),
        (b'{"format": "pbp-des', "column 12: Unterminated string."),
        (b'{"format": "pbp-design", "version": 2}', "needs a later release"),
        (b" " * (limits.FILE_BYTES + 1), "1 MB"),
        (file_of(sections="Skills"), "“sections” should be a list"),
        (file_of(sections=[7]), "under number 1: a part should be an object"),
        (file_of(mechanics={"bonus": "cards"}), "“bonus” should be one of total, dice"),
        (fields_in_file({"name": "Wits"}), "under Skills, under Wits: “kind” is missing"),
        (fields_in_file(WITS | {"colour": "red"}), "“colour” is no part of a design"),
        (fields_in_file(WITS | {"initial": "many"}), "“initial” should be a whole number"),
        (fields_in_file(WITS | {"outcomes": "Moves"}), "no set of outcomes called “Moves”"),
        (fields_in_file(derived("A", "{A}")), "circular"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_cause(content, cause):
    assert cause in refusal_of(lambda: design_file.read(content))


@EVERY_START
def test_after_every_other_design_each_field_is_back_under_its_key(start):
    first = now = STARTS[start].design
    for other in STARTS.values():
        before, now = now, replaced(now, other.design)
        checking.check(now)
        assert {each.key for each in before.every_field()} <= {e.key for e in now.every_field()}
        assert design_file.write(now) == design_file.write(other.design)
    back = replaced(now, first)
    assert list(back.fields) == list(first.fields)
    assert back.live_conditions == first.live_conditions


def test_a_loaded_field_takes_values_only_from_one_of_its_name_and_kind():
    old = design(field("number", "Luck", hidden=True), field("number", "Harm"))
    new = replaced(old, design(field("number", "LUCK"), field("track", "Harm", formula="4")))
    assert new.named("Luck").key == old.named("Luck").key
    assert new.named("Luck").hidden
    assert new.named("Harm").key != old.named("Harm").key


def test_a_file_from_before_a_rename_finds_the_renamed_fields_values():
    saved = design(field("number", "Weird"), field("derived", "Doom", formula="{Weird} + 1"))
    weird = saved.named("Weird")
    now = changes.renamed(saved, changes.find(saved, weird.key), "Odd")
    made = replacement(now, saved, "Loaded")
    back = replaced(now, saved)
    assert back.named("Weird").key == back.named("Odd").key == weird.key
    assert made.notes == [
        "Renamed, with their values: Odd to Weird.",
        "Kept, with every character’s values: 2 fields.",
    ]
    both = replaced(now, design(field("number", "Weird"), field("number", "Odd")))
    assert both.named("Odd").key == weird.key != both.named("Weird").key
