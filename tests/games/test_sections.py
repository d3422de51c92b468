"""A sheet's form in sections and steps, and carrying answers over to a form that has moved on."""

import pytest

from games import fields, sections
from games.carrying_over import carry_over
from games.making import made
from games.torchbearer import GAME as TORCHBEARER
from games.torg import GAME as TORG

IN_PLAY = {"wounds", "shock", "dead", "spent", "conditions", "taxed", "checks", "will_passes"}
GAMES = pytest.mark.parametrize("game", [TORCHBEARER, TORG], ids=lambda game: game.key)


def names(layout):
    return [field.name for field in fields.flatten(layout)]


def in_sight(layout):
    """The fields that no fold hides."""
    for item in layout:
        if not isinstance(item, fields.Group):
            yield item.name
        elif not item.folded:
            yield from in_sight(item.fields)


def whole(game, sheet, npc=False):
    return sections.named("Odo", game.sheet_fields(sheet, npc=npc))


def make(game, npc=False, **steps):
    changes = {key: {n: [str(a)] for n, a in given.items()} for key, given in steps.items()}
    return made(game, game.settings_type(), "", game.sheet_type(), changes, npc=npc)


@GAMES
@pytest.mark.parametrize("npc", [False, True])
def test_no_field_is_in_two_sections_and_a_new_character_is_asked_nothing_of_play(game, npc):
    layout = whole(game, game.pregens[0].sheet, npc)
    every, steps = sections.sections(layout), sections.steps(layout)
    assert len(names(every)) == len(set(names(every)))
    assert len({each.key for each in every}) == len(every)
    assert all(sections.part(layout, each.key) == each for each in every)
    assert 3 <= len(steps) <= 7 and names(steps)[0] == "name"
    assert set(names(steps)) <= set(names(every)) - IN_PLAY


def test_torchbearers_skills_are_those_on_the_sheet_and_two_blank_rows():
    sheet = TORCHBEARER.pregens[0].sheet
    layout = whole(TORCHBEARER, sheet)
    shown = list(in_sight([sections.part(layout, "skills")]))
    blank = ["skill_0", "skill_0_value", "skill_1", "skill_1_value"]
    assert shown == [name.lower() for name in sheet.skills] + blank
    # The whole form keeps a field for every skill.
    assert "sailor" in names(layout) and "sailor" not in names(sections.sections(layout))


@pytest.mark.parametrize(
    ("skills", "cause"),
    [
        ({"skill_0": "Scout"}, "Give Scout a rating"),
        ({"skill_0_value": 2}, "Give the new skill a name"),
        ({"skill_0": "Cook", "skill_0_value": 2, "skill_3": "Cook"}, "on the sheet already"),
        ({"skill_0": "Cook", "skill_0_value": 7}, "from 1 to 6"),
    ],
)
def test_a_faulty_step_is_named_and_the_others_still_count(skills, cause):
    so_far = make(TORCHBEARER, details={"name": "Odo"}, skills=skills, aims={"goal": "Gold"})
    [faulty] = [step for step in so_far.steps if step.refusal]
    assert faulty.key == "skills" and cause in faulty.refusal.message
    assert (so_far.name, so_far.sheet.skills, so_far.sheet.goal) == ("Odo", [], "Gold")


def test_only_a_caster_is_asked_for_spells():
    def asked(skill):
        so_far = make(TORCHBEARER, skills={"skill_0": skill, "skill_0_value": 3})
        assert so_far.sheet.dice(skill) == 3
        return "spells" in [step.key for step in so_far.steps]

    assert (asked("Arcanist"), asked("Cook")) == (True, False)


@GAMES
def test_a_ready_made_character_goes_through_the_steps_unchanged(game):
    for pregen in game.pregens:
        so_far = made(game, game.settings_type(), pregen.name, pregen.sheet, {}, npc=False)
        assert (so_far.name, so_far.sheet) == (pregen.name, pregen.sheet)
        assert not any(step.refusal for step in so_far.steps)


def listed(*rows):
    """Four rows of items, each a name and a count."""
    answers = {}
    for n, (name, count) in enumerate([*rows, *[("", "1")] * 4][:4]):
        answers |= {f"item_{n}": [name], f"item_{n}_count": [count]}
    return answers


ROPE, TORCH, GEM = ("Rope", "1"), ("Torch", "4"), ("Gem", "1")


@pytest.mark.parametrize(
    ("typed", "now", "result", "clashes"),
    [
        ([ROPE, ("Torch", "3")], [TORCH], [("Torch", "3")], []),
        ([ROPE, TORCH, ("Map", "1")], [ROPE, TORCH, GEM], [ROPE, TORCH, GEM, ("Map", "1")], []),
        ([("", "1"), TORCH], [TORCH, GEM], [TORCH, GEM], []),
        ([("Rope", "2"), TORCH], [TORCH], [TORCH, ("Rope", "2")], []),
        ([ROPE, ("Torch", "9")], [("Torch", "3")], [("Torch", "9")], ["item_0_count"]),
    ],
)
def test_a_row_is_followed_by_its_name_when_others_come_and_go(typed, now, result, clashes):
    carried = carry_over(listed(ROPE, TORCH), listed(*typed), listed(*now))
    assert (carried.answers, carried.clashes, carried.stranded) == (listed(*result), clashes, [])


def test_a_row_with_no_room_left_is_reported():
    full = listed(ROPE, TORCH, GEM, ("Key", "1"))
    carried = carry_over(listed(ROPE), listed(ROPE, ("Map", "1")), full)
    assert (carried.answers, carried.stranded) == (full, ["item_1"])
