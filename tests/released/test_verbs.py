"""An event's verb is stored, so it must outlive any renaming of the action that records it."""

import json
import re
from pathlib import Path

from pbp import ledger
from pbp.campaigns.verbs import Verb

HERE = Path(__file__).parent
PACKAGE = HERE.parents[1] / "pbp"


def test_every_verb_that_a_release_stored_is_still_known():
    stored = {verb for file in HERE.glob("verbs-*.json") for verb in json.loads(file.read_text())}
    assert "make_move" in stored
    assert stored <= set(Verb)


def test_each_action_is_in_the_actions_folder_and_names_a_verb_of_its_own():
    source = "".join(file.read_text() for file in (PACKAGE / "actions").rglob("*.py"))
    everything = "".join(file.read_text() for file in PACKAGE.rglob("*.py"))
    named = re.findall(r"^@ledger\.records\(Verb\.(\w+)", source, re.M)
    assert sorted(named) == sorted(verb.name for verb in Verb)
    assert len(named) == everything.count("\n@ledger.")


def test_the_verb_is_stored_whatever_the_function_is_called(table):
    @ledger.records(Verb.UNDO)
    def renamed(act):
        pass

    @ledger.action
    def a_programs_own(act):
        pass

    events = [action(table.gm.by) for action in (renamed, a_programs_own)]
    for event in events:
        event.refresh_from_db()
    assert [event.verb for event in events] == ["undo", "a_programs_own"]
