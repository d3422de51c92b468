"""The designer's edits, made as its forms make them."""

import json
import re

import pytest

from games import designing, fields
from games.custom import design_file
from games.custom.designer import SheetDesigner
from games.custom.sheet import Sheet, numbers
from games.custom.starting_points import STARTS
from games.refusal import Refusal
from tests.games.custom.designs import design, field


class Designing:
    def __init__(self, made):
        self.design = made

    def token(self, verb, name):
        """Of the last part with that name, removed or not."""
        design = self.design
        parts = {
            "field": design.every_field(),
            "section": design.sections,
            "outcomes": design.outcomes,
            "condition": design.conditions,
        }
        found = [f"{of}-{e.key}" for of, every in parts.items() for e in every if e.name == name]
        return f"{verb}-{found[-1]}"

    def form(self, verb, part=""):
        return SheetDesigner(self.design).edit(self.token(verb, part) if part else verb)

    def do(self, verb, part="", **typed):
        edit = self.form(verb, part)
        made = designing.attempt(edit, fields.filled(edit.fields, typed))
        self.design = made.settings
        return made

    def refused(self, verb, part="", **typed):
        with pytest.raises(Refusal) as caught:
            self.do(verb, part, **typed)
        return caught.value

    def names(self, section=0):
        return [each.name for each in self.design.live_sections[section].live_fields]


@pytest.fixture
def d20():
    return Designing(STARTS["d20"].design)


def tokens(items):
    for item in items:
        yield from filter(None, [item.edit, item.up, item.down, *(a.token for a in item.adds)])
        yield from tokens(item.items)


@pytest.mark.parametrize("start", STARTS)
def test_every_link_has_a_form_and_an_untouched_one_changes_nothing(start):
    designer = SheetDesigner(STARTS[start].design)
    for token in tokens(designer.outline()):
        edit = designer.edit(token)
        assert edit.title
        if token.startswith("edit-"):
            assert (
                designing.attempt(edit, fields.prefilled(edit.fields)).settings == designer.design
            )


def test_a_new_name_is_followed_everywhere_and_the_old_one_still_works(d20):
    key = d20.design.named("Agility").key
    d20.do("derived", "About", name="Dodge", formula="{ agility }*2")
    d20.do("remove", "Dodge")
    made = d20.do("edit", "Agility", name="Grace")
    assert "name Agility → Grace" in made.summary
    assert d20.design.named("Agility").key == d20.design.named("Grace").key == key
    d20.do("restore", "Dodge")
    assert "Agility" not in design_file.write(d20.design)
    assert d20.design.mechanics.initiative == "1d20+{Grace}"
    assert d20.design.named("Dodge").formula == "{Grace}*2"


def test_a_formula_typed_with_an_old_name_does_not_pass_to_its_next_owner(d20):
    d20.do("edit", "Might", name="Brawn")
    d20.do("derived", "About", name="Load", formula="{Might} * 3")
    d20.do("number", "Attributes", name="Might")
    assert d20.design.named("Load").formula == "{Brawn} * 3"
    assert d20.design.named("Might").roll == "1d20+{Might}"


def test_a_column_and_a_field_of_one_name_are_renamed_apart(d20):
    d20.do("edit", "To hit", name="Might")
    d20.do("edit", "Damage", roll="1d6+{Wits}")
    column = d20.design.named("Attacks").columns[1]
    assert column.roll == "1d20+{Might}"
    sheets = SheetDesigner(d20.design).edit(f"edit-field-{d20.design.named('Might').key}")
    d20.design = designing.attempt(sheets, fields.filled(sheets.fields, {"name": "Brawn"})).settings
    assert d20.design.named("Attacks").columns[1] == column
    assert "would take the column" in d20.refused("edit", "Wits", name="Might").message


def test_what_a_formula_or_roll_names_cannot_be_removed(d20):
    assert "used by Defence and the roll for turn order" in d20.refused("remove", "Agility").message
    assert "Defence, Hit points" in d20.refused("remove", "Attributes").message
    d20.do("edit", "Damage", roll="1d6+{To hit}")
    assert "Damage (in Attacks)" in d20.refused("remove", "To hit").message
    d20.do("remove", "In a fight")  # whose numbers are used only within it


def test_adding_a_removed_name_brings_it_back_as_hidden_as_it_was(d20):
    secret, attacks = d20.design.named("Secret"), d20.design.named("Attacks")
    d20.do("remove", "About")
    d20.do("remove", "Attacks")
    assert "brings back secret" in d20.do("formatted", "Attributes", name="secret").notes[0]
    assert (d20.design.named("Secret").key, d20.design.named("Secret").hidden) == (secret.key, True)
    d20.do("rows", "Attributes", name="Attacks", column1="Weapon", column2="Damage")
    columns = d20.design.named("Attacks").columns
    assert {each.key for each in attacks.columns} < {each.key for each in columns}
    assert [(c.name, c.removed) for c in columns[:2]] == [("Weapon", False), ("Damage", False)]
    assert columns[1].key != attacks.columns[2].key  # text now, where that was a roll


def test_a_field_whose_name_is_taken_comes_back_under_another(d20):
    key = d20.design.named("Wits").key
    d20.do("remove", "Wits")
    d20.do("text", "About", name="Wits")
    back = f"restore-field-{key}"
    assert d20.refused(back).field == "name"
    d20.do(back, name="Cunning")
    assert (d20.design.fields[key].name, d20.design.fields[key].roll) == (
        "Cunning",
        "1d20+{Cunning}",
    )


def test_one_field_or_all_come_back_from_a_removed_section(d20):
    before = d20.design
    d20.do("remove", "About")
    d20.do("restore", "About")
    assert d20.design == before
    d20.do("remove", "About")
    d20.do("restore", "Concept")
    assert d20.names(-1) == ["Concept"]


def test_a_field_moves_past_removed_ones_and_between_sections(d20):
    d20.do("remove", "Insight")
    d20.do("up", "Presence")
    assert d20.names()[-2:] == ["Presence", "Wits"]
    d20.do("down", "Wits")
    assert d20.names(1)[:2] == ["Wits", "Level"]
    first, might = d20.design.sections[0].key, d20.design.named("Might").key
    assert (
        "section In a fight → Attributes"
        in d20.do("edit", "Luck", place=f"{first}-{might}").summary
    )
    assert d20.names()[:2] == ["Might", "Luck"]


def test_only_text_changes_its_kind(d20):
    d20.do("edit", "Concept", kind="formatted")
    assert d20.design.named("Concept").kind == "formatted"
    d20.refused("edit", "Concept", kind="number")
    assert "kind" not in fields.prefilled(d20.form("edit", "Might").fields)


def test_hiding_and_showing_say_what_follows(d20):
    assert d20.do("edit", "Agility", hidden=True).notes[0].endswith("hidden too: Defence.")
    assert d20.do("edit", "Agility", hidden=False).notes[0].endswith("in Agility and Defence.")


def test_a_fault_is_placed_by_its_own_box(d20):
    refusal = d20.refused("track", "About", name="Mana", formula="1000")
    assert (refusal.field, refusal.message) == ("formula", "A track has from 1 to 999 boxes.")
    assert d20.refused("number", "About", name="Grit\nMIGHT").field == "name"


def test_bands_are_put_in_order_and_shown_with_exact_odds():
    made = Designing(STARTS["2d6"].design)
    odds = made.do("edit", "Three outcomes", **{"new0-name": "Close", "new0-from": 9}).odds
    assert dict(odds) == pytest.approx(
        {
            "Trouble (6 or less)": 15 / 36,
            "Success at a cost (7 to 8)": 11 / 36,
            "Close (9)": 4 / 36,
            "Success (10 or more)": 6 / 36,
        }
    )
    again = {"new0-name": "Twice", "new0-from": 9}
    assert made.refused("edit", "Three outcomes", **again).field == "new0-from"
    made.do("edit", "Three outcomes", sample="nonsense", **{"lowest-name": ""})
    assert [band.least for band in made.design.outcomes[0].bands] == [None, 9, 10]


def test_an_older_form_cannot_change_a_band_that_has_moved():
    made = Designing(STARTS["2d6"].design)
    layout = made.form("edit", "Three outcomes").fields
    stale = fields.returned(layout, fields.filled(layout, {"at7-name": "Costly"}))
    made.do("edit", "Three outcomes", **{"at7-from": 8})
    with pytest.raises(Refusal, match="changed elsewhere"):
        designing.attempt(made.form("edit", "Three outcomes"), stale)


def test_outcomes_that_a_roll_has_chosen_are_not_deleted():
    made = Designing(
        design(field("roll", "Pray", roll="2d6", outcomes="Three outcomes"), start="2d6")
    )
    assert "Pray" in made.refused("remove", "Three outcomes").message
    made.do("edit", "Pray", outcomes="none")
    assert made.do("remove", "Three outcomes").settings.outcomes == ()


def test_mechanics_and_conditions_are_set_and_checked(d20):
    assert d20.refused("edit-mechanics", initiative="1d6+{Speed}").field == "initiative"
    made = d20.do("edit-mechanics", bonus="dice", empty_pool="2d6kl1")
    assert made.summary.endswith("a bonus adds to the total → dice; a pool of 0 none → 2d6kl1")
    key = d20.design.conditions[0].key
    d20.do("remove", "Shaken")
    d20.do("add-condition", name="shaken", modifier="−3")
    assert (d20.design.live_conditions[0].key, d20.design.live_conditions[0].modifier) == (key, -3)


@pytest.mark.parametrize(("stored", "marked"), [(None, 0), (2, 1), (0, 3)])
def test_a_track_that_is_turned_round_keeps_what_was_used(d20, stored, marked):
    key = d20.design.named("Luck").key
    sheet = Sheet(tracks={} if stored is None else {key: stored})
    made = d20.do("edit", "Luck", counts="up")
    assert "What is used stays used" in made.notes[0]
    turned = made.steadied(sheet)
    assert numbers(d20.design, turned).values[key] == marked
    assert d20.do("edit", "Luck", counts="down").steadied(turned) == sheet


def test_scores_and_their_modifiers_are_added_in_one_form(d20):
    typed = {"name": "Brawn\nGrace", "initial": 14, "derived_formula": "({this} - 10) / 2"}
    assert d20.refused("number", "About", **typed, derived_name="Mod").field == "derived_name"
    assert d20.refused("number", "About", **typed, derived_roll="d").field == "derived_roll"
    d20.do("number", "About", **typed, roll="1d20+{Derived}")
    assert d20.names(-1)[-4:] == ["Brawn", "Brawn mod", "Grace", "Grace mod"]
    score, modifier = d20.design.named("Grace"), d20.design.named("Grace mod")
    assert score.roll == modifier.roll == "1d20+{Grace mod}"
    assert numbers(d20.design, Sheet()).values[modifier.key] == 2


@pytest.mark.parametrize(
    ("roll", "cause"),
    [
        ("1d0", "at least one side"),
        ("2d20kh3", "Cannot keep 3 of 2"),
        ("1d20+floor({Might} / 2)", "already rounds down"),
        ("banana", "1d20+{Agility}"),
        ("2d6 dn7", "dc"),
        ("5d kh1", "1d20+{Agility}"),
        ("6d6>=4", "cs>=4"),
    ],
)
def test_a_bad_roll_is_explained_with_no_other_games_notation(d20, roll, cause):
    message = d20.refused("edit", "Wits", roll=roll).message
    assert cause in message and not re.search("Ob|[Tt]org|Torchbearer", message)


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"initial": "ten"}, "“initial” should be a whole number."),
        ({"hidden": "perhaps"}, "“hidden” should be true or false."),
        ({"counts": "left"}, "“counts” should be one of down, up."),
        ({"hint": 3}, "“hint” should be text, in quotes."),
    ],
)
def test_a_wrong_value_in_a_file_is_told_in_plain_words(wrong, cause):
    sections = [{"name": "Body", "fields": [field("number", "Grit", **wrong)]}]
    content = json.dumps({"format": "pbp-design", "version": 1, "sections": sections})
    with pytest.raises(Refusal, match=f"under Grit: {cause}"):
        design_file.read(content.encode())


@pytest.mark.parametrize("start", ["2d6", "highest"])
def test_an_outcome_that_no_roll_reaches_is_pointed_out(start):
    made = Designing(STARTS[start].design)
    token = f"edit-outcomes-{made.design.outcomes[0].key}"
    assert "No roll" not in str(made.do(token).notes)
    notes = made.do(token, **{"new0-name": "Critical", "new0-from": 66}).notes
    assert notes[0].startswith("No roll of this design reaches Critical (66 or more),")
