"""The sheet designer's pages, with no JavaScript."""

import json
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from games.custom import design_file, limits
from games.custom.sheet import Sheet, numbers
from games.custom.starting_points import STARTS
from games.refusal import Refusal
from pbp.actions.characters import sheets
from pbp.campaigns.models import Campaign
from pbp.transfer import fit
from tests.games.custom.designs import design, field
from tests.table import Form, Person

pytestmark = [pytest.mark.one_database, pytest.mark.usefixtures("unchecked_queries")]
DESIGNER = "gm/design/"


@pytest.fixture
def table(new_table):
    return new_table("custom")


def now(table):
    return table.campaign.rulebook.design


def path(token):
    return f"{DESIGNER}edit/{token}/"


def form_of(table, name, person=None):
    return (person or table.gm).form("design", path(f"edit-field-{now(table).named(name).key}"))


def adding(table, kind):
    return table.gm.form("design", path(f"{kind}-section-{now(table).sections[0].key}"))


def text(response):
    return unescape(response.content.decode())


def brisa_has(table, name):
    sheet = Sheet.model_validate(table.player1.character.sheet)
    return numbers(now(table), sheet).values[now(table).named(name).key]


def give_brisa(table, name, value):
    who, sheet = table.player1.character, Sheet(numbers={now(table).named(name).key: value})
    sheets.edit_sheet(table.gm.by, who, who.name, who.sheet, sheet)


def load(table, content):
    return table.gm.send(f"{DESIGNER}starts/", {"file": SimpleUploadedFile("a.json", content)})


def test_a_new_campaign_leads_to_the_starting_points_and_one_tap_chooses(table):
    gm = Person(table, "newcomer")
    details = {"name": "Heist", "game": "custom", "pace": 24}
    starts = gm.send(reverse("start-campaign"), details).url
    assert starts == "/c/heist/gm/design/starts/"
    assert "Choose a starting point" in gm.read("/c/heist/")
    assert gm.get("/c/heist/gm/rules/", follow=True).redirect_chain[-1][0] == starts
    form = gm.form("starts", starts).pressing("highest")
    assert [form.send().url for _ in range(2)] == ["/c/heist/gm/design/"] * 2
    page = gm.read("/c/heist/gm/design/")
    assert "rolls {Prowl}d6kh1" in page and "Invite players" in page
    assert "Choose a starting point" not in gm.read("/c/heist/")
    assert gm.read("/c/heist/gm/log/").count("Chose the starting point") == 1


def test_only_gms_reach_the_designer(table):
    before = now(table)
    for person in (table.player1, table.reader, table.outsider):
        for page in ("", "starts/", "file/", "edit/add-section/"):
            assert person.get(DESIGNER + page).status_code == 404
        assert person.send(path("add-section"), {"f-name": "Mine"}).status_code == 404
    assert now(table) == before
    assert "Design the sheet" in table.cogm.read("characters/1/")
    assert "Design the sheet" not in table.player1.read("characters/1/")


def test_a_form_sent_twice_adds_once_and_tells_only_the_log(table):
    form, revision = adding(table, "number"), table.campaign.revision
    sent = [form.send({"f-name": "Grit\r\n\r\n  Low   cunning "}) for _ in range(2)]
    assert sent[0].url == sent[1].url
    assert now(table).named("low cunning").roll == "2d6+{Low cunning}"
    log = table.gm.read("gm/log/")
    assert log.count("Added “Grit” and “Low cunning” to the sheet") == 1
    assert "/undo/" not in log
    assert (table.posts(), table.campaign.revision) == ([], revision + 1)


def test_a_preview_draws_the_sheet_and_the_errors_and_saves_nothing(table):
    before, form = now(table), adding(table, "derived").pressing("1")
    page = text(form.send({"f-name": "Guard", "f-formula": "4312 + {bold}"}))
    assert "<dd>4312</dd>" in page.partition('id="design-preview"')[2]
    assert "no number called “Bald”" in text(form.send({"f-name": "Guard", "f-formula": "{Bald}"}))
    assert "is needed" not in text(form.send({"f-name": "Guard"}))
    assert now(table) == before


def test_a_refusal_keeps_what_was_typed(table):
    form = adding(table, "derived")
    refused = form.send({"f-name": "Loop", "f-formula": "{Loop} + 1", "f-hint": "Round it goes"})
    assert refused.status_code == 422
    assert 'role="alert"' in text(refused) and "circular: Loop needs Loop" in text(refused)
    assert form.again(refused).send({"f-formula": "{Bold} + 1"}).status_code == 302
    assert now(table).named("Loop").hint == "Round it goes"


def test_two_tabs_do_not_overwrite_each_other(table):
    one, other = form_of(table, "Bold"), form_of(table, "Bold", table.cogm)
    stale = form_of(table, "Clever")
    one.send({"f-name": "Daring"})
    other.send({"f-hint": "Leap first"})
    daring = now(table).named("Daring")
    assert (daring.name, daring.roll, daring.hint) == ("Daring", "2d6+{Daring}", "Leap first")
    form_of(table, "Clever").pressing(f"remove-field-{now(table).named('Clever').key}").send()
    refused = text(stale.send({"f-hint": "Think it through"}))
    assert "Clever has been removed" in refused and "Think it through" in refused


def test_a_removed_field_comes_back_with_its_value(table):
    give_brisa(table, "Bold", 3)
    key = now(table).named("Bold").key
    form_of(table, "Bold").pressing(f"remove-field-{key}").send()
    assert now(table).named("Bold") is None
    assert path(f"restore-field-{key}") in table.gm.read(DESIGNER)
    form = table.gm.form("removed-form", DESIGNER)
    assert table.gm.send(path(f"restore-field-{key}"), form.data).status_code == 302
    assert brisa_has(table, "Bold") == 3


def test_a_new_starting_value_is_only_for_new_characters(table):
    form_of(table, "Careful").send({"f-initial": "2"})
    assert (now(table).named("Careful").initial, brisa_has(table, "Careful")) == (2, 0)


def test_the_outlines_arrows_move_a_field(table):
    key = now(table).named("Careful").key
    table.gm.form("sheet-form", DESIGNER).pressing(f"up-field-{key}").send()
    assert next(iter(now(table).fields)) == key


def test_starting_again_asks_first_and_keeps_values(table):
    give_brisa(table, "Bold", 3)
    for start in ("d20", "2d6"):
        before = now(table)
        asked = table.gm.form("starts", f"{DESIGNER}starts/").pressing(start).send()
        assert now(table) == before
        Form(table.gm, asked.content.decode(), "replace", "").send()
        assert now(table).start == start
    assert "Brought back, with their values: Bold, Careful" in text(asked)
    assert brisa_has(table, "Bold") == 3


def test_a_saved_file_loads_after_a_look_at_what_changes(table):
    saved = table.gm.get(f"{DESIGNER}file/")
    assert saved["Content-Disposition"] == 'attachment; filename="barrow-design.json"'
    give_brisa(table, "Bold", 3)
    asked = load(table, saved.content.replace(b"Clever", "Rusé".encode()))
    said = ["bring them back: Clever.", "Added: Rusé.", "Kept, with every character’s values: "]
    assert sorted(said, key=text(asked).index) == said
    assert now(table).named("Rusé") is None
    Form(table.gm, asked.content.decode(), "replace", "").send()
    assert now(table).named("Rusé") and brisa_has(table, "Bold") == 3


def test_a_bad_file_is_refused_with_the_cause(table):
    before = now(table)
    whole = design_file.write(STARTS["d20"].design)
    for content, cause in [
        (b"\x89PNG", "This is not a design"),
        (whole.replace("10 + {Agility}", "{Speed}").encode(), "no number called “Speed”"),
        (b" " * (limits.FILE_BYTES + 1), "can be 1 MB"),
    ]:
        refused = load(table, content)
        assert refused.status_code == 422 and cause in text(refused)
    assert "Choose the file" in text(table.gm.send(f"{DESIGNER}starts/", {"carried": "junk"}))
    assert now(table) == before


def test_an_imported_campaigns_design_is_checked(table):
    fit.check(table.campaign)
    rules = json.loads(json.dumps(table.campaign.rules).replace("2d6+{Bold}", "2d6+{Gone}"))
    Campaign.objects.update(rules=rules)
    with pytest.raises(Refusal, match="no number called “Gone”"):
        fit.check(table.campaign)


def test_the_largest_design_fits_its_pages(new_table):
    names = [f"{n:03} ".ljust(limits.NAME, "x") for n in range(limits.KEPT - 1)]
    hint = "h" * limits.HINT
    full = [field("number", name, hint=hint, roll=f"1d20+{{{name}}}") for name in names]
    made = design(*full[: limits.FIELDS])
    [section], first = made.sections, made.named(names[0])
    gone = [first.but(key=name[:4].strip(), name=name, removed=True) for name in names[400:]]
    made = made.but(sections=[section.but(fields=(*section.fields, *gone))])
    table = new_table("custom", design=made)
    for page in (DESIGNER, path(f"edit-field-{first.key}")):
        assert len(table.gm.get(page).content) < 2_000_000
    assert "A design can have 400 fields" in text(adding(table, "text").send({"f-name": "More"}))
