"""A designed sheet through the site: making it, editing it, its lists, NPCs and the close."""

import re

import pytest
from django.conf import settings

from games.custom import limits
from games.custom.sheet import Sheet
from games.custom.starting_points import STARTS
from pbp import state
from pbp.campaigns.models import Campaign
from pbp.characters.models import KeptNpc
from pbp.queries import character_news
from pbp.writing.models import Draft
from tests.games.custom.designs import design, field
from tests.table import Form

pytestmark = [pytest.mark.one_database, pytest.mark.usefixtures("unchecked_queries")]

D20 = STARTS["d20"].design
KEYS = {each.name: each.key for each in D20.every_field()}
ATTACKS, GEAR = D20.named("Attacks"), D20.named("Gear")


def part(name):
    return f"v-{KEYS[name]}"


def named(name):
    return f"f-{part(name)}"


def cells(rows, number, *texts):
    return {
        f"f-v-{rows.key}.{number}.{c.key}": text
        for c, text in zip(rows.columns, texts, strict=False)
    }


@pytest.fixture
def table(new_table):
    return new_table("custom", design=D20)


def sheet_of(table, number=1):
    return Sheet.model_validate(table.campaign.characters.get(number=number).sheet)


def listed(table, rows):
    return [
        tuple(row.get(c.key, "") for c in rows.columns) for row in sheet_of(table).rows[rows.key]
    ]


def editor(person, key, number=1):
    return person.form("sheet", f"characters/{number}/edit/{key}/")


def saved(response):
    assert response.status_code == 302, re.findall('role="alert".*', response.content.decode())


def redesign(table, made):
    Campaign.objects.filter(slug=table.slug).update(rules=state.stored(made))


def changed(made, key, **changes):
    def change(each):
        each = each.but(columns=tuple(map(change, each.columns)))
        return each.but(**changes) if each.key == key else each

    return made.but(sections=[s.but(fields=tuple(map(change, s.fields))) for s in made.sections])


def making(person):
    page = person.get("characters/new/", follow=True)
    return Form(person, page.content.decode(), "step", page.redirect_chain[-1][0])


def test_a_character_is_made_in_one_step_and_keeps_the_numbers_that_it_began_with(table):
    answers = {"f-name": "Ode", named("Wits"): "2", **cells(GEAR, 1, "Rope", "Frayed")}
    response = making(table.player1).pressing("finish").send(answers)
    assert response.url == table.url("characters/3/")
    redesign(table, changed(D20, KEYS["Level"], initial=9))
    facts = table.campaign.rulebook.facts(sheet_of(table, 3))
    assert (facts["Wits"], facts["Level"], facts["Gear: Rope"]) == ("2", "1", "Notes Frayed")


def test_a_draft_keeps_its_rows_and_what_was_typed_in_a_field_that_has_since_gone(table):
    form = making(table.player1)
    typed = {"f-name": "Ode", named("Concept"): "A tinker", **cells(GEAR, 2, "Rope")}
    redesign(table, changed(D20, KEYS["Concept"], removed=True))
    form.send(typed, keep="1")
    again = table.player1.form("step", form.action)
    assert again[next(iter(cells(GEAR, 1, "")))] == "Rope"
    again.pressing("finish").send()
    assert sheet_of(table, 3).texts == {KEYS["Concept"]: "A tinker"}


def test_with_no_design_a_character_is_a_name_a_portrait_and_notes(new_table):
    table = new_table("custom", design=STARTS["none"].design)
    form = making(table.player1)
    assert [name for name in form.data if name.startswith("f-")] == ["f-name"]
    page = table.player1.read("characters/1/")
    assert "Portrait" in page and "Write notes" in page
    assert not re.search("cs-sheet|Also edit|>History<", page)
    saved(table.gm.form("add-new", "characters/new/npc/").send(name="A ferryman"))


def test_a_row_is_told_as_added_changed_or_removed(table):
    def told(answers):
        mark = table.campaign.events.latest("id").pk + 1
        saved(editor(table.player1, part("Gear")).send(answers))
        brisa = table.campaign.characters.get(number=1)
        [news] = character_news.since(table.player1.viewer, brisa, mark)
        return news.facts

    both = {**cells(GEAR, 1, "Rope"), **cells(GEAR, 2, "Lamp", "Dented")}
    assert told(both) == ["Gear: Rope added", "Gear: Lamp added (Notes Dented)"]
    changes = {f"{named('Gear')}.1.@remove": "on", **cells(GEAR, 2, "Lamp", "Lit")}
    assert told(changes) == ["Gear: Rope removed", "Gear: Lamp Notes Dented → Notes Lit"]
    assert "Gear: Rope removed" in table.player2.read("characters/1/history/")


def test_rows_are_added_moved_and_removed_without_a_script(table):
    three = cells(GEAR, 1, "Rope") | cells(GEAR, 2, "Lamp") | cells(GEAR, 4, "Map")
    saved(editor(table.player1, part("Gear")).send(three))
    tools = {f"{named('Gear')}.3.@place": "1", f"{named('Gear')}.1.@remove": "on"}
    saved(editor(table.player1, part("Gear")).send(tools))
    assert listed(table, GEAR) == [("Map", ""), ("Lamp", "")]


def test_a_typed_roll_that_cannot_work_is_refused_and_every_row_is_shown_again(table):
    form = editor(table.player1, part("Attacks"))
    response = form.send(
        cells(ATTACKS, 1, "Axe", "3", "1d8") | cells(ATTACKS, 2, "Bow", "", "1d6+{Aim}")
    )
    assert "Attacks, row 2: There is no number called “Aim”" in response.content.decode()
    saved(form.again(response).send(cells(ATTACKS, 2, "Bow", "", "1d6+{ agility }")))
    assert listed(table, ATTACKS) == [("Axe", 3, "1d8"), ("Bow", 0, "1d6+{ agility }")]
    assert "f-skill=Axe%3A+To+hit" in table.player1.read("characters/1/")


def test_two_edits_of_one_list_are_merged_row_by_row(table):
    saved(editor(table.player1, part("Gear")).send(cells(GEAR, 1, "Rope") | cells(GEAR, 2, "Lamp")))
    stale = editor(table.player1, part("Gear"))
    gone = {f"{named('Gear')}.1.@remove": "on"}
    saved(editor(table.gm, part("Gear")).send(gone | cells(GEAR, 3, "Idol")))
    response = stale.send(cells(GEAR, 2, "Lamp", "Lit"))
    assert response.status_code == 422
    saved(stale.again(response).send())
    assert listed(table, GEAR) == [("Lamp", "Lit"), ("Idol", "")]


def test_a_removed_column_keeps_its_values_through_a_reordering(table):
    saved(
        editor(table.player1, part("Gear")).send(
            cells(GEAR, 1, "Rope", "Frayed") | cells(GEAR, 2, "Lamp", "Lit")
        )
    )
    redesign(table, changed(D20, GEAR.columns[1].key, removed=True))
    form = editor(table.player1, part("Gear"))
    redesign(table, D20)  # so the form lacks a column that is asked again
    saved(form.send({f"{named('Gear')}.2.@place": "1"}))
    assert listed(table, GEAR) == [("Lamp", "Lit"), ("Rope", "Frayed")]


def test_a_form_drawn_before_a_change_of_design_blanks_nothing_and_drops_nothing(table):
    about = D20.sections[-1]
    saved(editor(table.player1, part("Secret")).send({named("Secret"): "A debt"}))
    redesign(table, changed(D20, KEYS["Secret"], removed=True))
    first = editor(table.player1, f"s-{about.key}")
    redesign(table, D20)
    saved(first.send({named("Concept"): "A tinker"}))
    second = editor(table.player1, f"s-{about.key}")
    redesign(table, D20.but(sections=[*D20.sections[:-1], about.but(removed=True)]))
    saved(second.send({named("Concept"): "A tinker, once"}))
    assert sheet_of(table).texts == {KEYS["Secret"]: "A debt", KEYS["Concept"]: "A tinker, once"}


def test_one_tap_sets_a_track_and_a_long_one_moves_by_an_amount(table):
    def track(name):
        return table.player1.form(f"track-1-{KEYS[name]}", "characters/1/")

    saved(track("Luck").pressing(f"track-1-{KEYS['Luck']}-1").send())
    saved(editor(table.player1, part("Level")).send({named("Level"): "7"}))
    blow = track("Hit points").pressing(f"track-1-{KEYS['Hit points']}-spend")
    for _ in range(2):
        saved(blow.send({named("Hit points") + "-by": "9"}))
    facts = table.campaign.rulebook.facts(sheet_of(table))
    assert (facts["Luck"], facts["Hit points"]) == ("1 of 3", "37 of 46")
    refused = track("Luck").send({named("Luck"): "4"}, htmx=True)
    assert (refused.status_code, refused.content) == (409, b"Luck goes up to 3.")


@pytest.mark.parametrize("text", ["[secret]A spy[/secret]", "[roll]1d20[/roll]"])
def test_formatted_text_refuses_what_works_only_in_a_post(table, text):
    form = editor(table.player1, part("Background"))
    assert form.again(form.send({named("Background"): text}))[named("Background")] == text
    response = (
        making(table.player1).pressing("finish").send({"f-name": "Ode", named("Background"): text})
    )
    assert "only in posts" in table.player1.read(response.url)
    assert not sheet_of(table).texts and table.campaign.characters.count() == 2


def test_formatted_text_is_drawn_and_saving_it_clears_its_draft(table):
    path = f"characters/1/edit/{part('Background')}/"
    assert f'data-draft="p/{path}"' in table.player1.get(path, headers={"HX-Request": "1"}).text
    draft = Draft.objects.create(
        seat=table.player1.by.seat, place=f"p/{path}", body="*Born* at sea"
    )
    saved(editor(table.player1, part("Background")).send({named("Background"): draft.body}))
    assert "<em>Born</em> at sea" in table.player2.read("characters/1/")
    assert Draft.objects.get().body == ""


def test_a_quick_npc_sets_its_scores_only_and_the_library_names_its_values(table):
    saved(
        table.gm.form("add-new", "characters/new/npc/").send(
            {named("Level"): "2"}, name="Ogre", number=3
        )
    )
    facts = table.campaign.rulebook.facts(sheet_of(table, 3))
    assert (facts["Might"], facts["Level"], facts["Hit points"]) == ("3", "2", "22 of 22")
    saved(table.gm.send("characters/3/keep/", {"name": "Ogre"}))
    assert "<td>22 of 22</td>" in table.gm.read(f"/library/{KeptNpc.objects.get().key}/")


def test_a_squad_shares_its_numbers_and_not_its_wounds(table):
    saved(table.gm.form("add-new", "characters/new/npc/").send(name="Rat", number=0, count=2))
    saved(editor(table.gm, part("Hit points"), 3).send({named("Hit points"): "0"}))
    saved(editor(table.gm, part("Wits"), 3).send({named("Wits"): "4"}))
    game, sheets = table.campaign.rulebook, [sheet_of(table, n) for n in (3, 4)]
    assert [game.hurt(D20, each) for each in sheets] == ["Hit points 0 of 10", ""]
    assert [game.has_fallen(D20, each) for each in sheets] == [True, False]
    assert sheets[1].numbers[KEYS["Wits"]] == 4


def test_the_gm_gives_and_clears_a_condition(table):
    shaken = D20.conditions[0]
    assert "Give a condition" not in table.player1.read("characters/1/")
    assert "Give a condition" in table.gm.read("gm/")
    saved(table.gm.send("t/1/move/0.give_condition.0.1/", {"f-condition": shaken.key}))
    assert "Shaken −1</span>" in table.player2.read("characters/1/")
    saved(table.gm.form(f"m1-0-clear_{shaken.key}-0-1", "characters/1/").send())
    assert sheet_of(table).conditions == ()


def test_a_sheet_at_its_limits_fits_in_a_page_and_a_form(new_table):
    columns = [field("text", f"Column {n}") for n in range(limits.COLUMNS)]
    lists = [field("rows", f"List {n}", columns=columns) for n in range(20)]
    rest = limits.FIELDS - len(lists) * (limits.COLUMNS + 1)
    made = design(*lists, *(field("track", f"Track {n}", formula="12") for n in range(rest)))
    table, every = new_table("custom", design=made), [f for f in made.fields.values() if f.columns]
    text = "<" * (limits.SHEET_TEXT // limits.SHEET_ROWS // limits.COLUMNS)
    rows = {f.key: [{c.key: text for c in f.columns}] * (limits.SHEET_ROWS // 20) for f in every}
    table.campaign.characters.filter(number=1).update(sheet=state.stored(Sheet(rows=rows)))
    pages = [table.player1.read(path) for path in ("characters/1/", "characters/1/edit/")]
    assert max(map(len, pages)) < 2_000_000
    form = Form(table.player1, pages[1], "sheet", table.url("characters/1/edit/"))
    assert len(form.data) + limits.SHEET_ROWS < settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
    refused = table.player1.send(
        form.action,
        {f"f-v-{every[0].key}.@rows": ""}
        | {name: text for n in range(11) for name, text in cells(every[0], n, "Rope").items()},
    )
    assert "A sheet can have 200 rows in all its lists" in refused.text
