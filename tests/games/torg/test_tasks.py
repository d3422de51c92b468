"""Dramatic tasks and chases, from the GM's form to the last step."""

from collections import Counter
from dataclasses import replace

import pytest

from games.torg.drama import deck
from games.torg.drama.initiative import DILEMMAS, LETTERS, Initiative, printed_on
from games.torg.table import Party
from games.torg.task import standing
from tests.games.torg.chase import FAIL, PASS, Chase
from tests.games.torg.scene import DUKE, GM, PRIEST, SNIPER, THUG, refused


@pytest.fixture
def scene():
    return Chase()


def boxes(scene, row=0, **onlooker):
    return [(box.skill, box.difficulty) for box in scene.status(**onlooker).track.rows[row].boxes]


def face_of(scene, wanted):
    """The face that flips a card with these letters or this dilemma, and no extra die."""
    for face, card in enumerate(scene.table.shared.pile, 1):
        line = printed_on(card, dramatic=False)
        if wanted == (line.dilemma or line.steps) and "up" not in (line.heroes, line.villains):
            return face
    raise LookupError(wanted)


def test_a_task_starts_the_rounds_and_any_hero_takes_its_steps_in_order(scene):
    scene.start(title="The lock", length=2, b_skill=" Lock  Picking ", b_difficulty=12)
    assert scene.prompts() == {SNIPER: "try step A", PRIEST: "try step A"}
    scene.roll_step(FAIL)
    assert scene.notation() == "torg 10 dn10"
    with refused("has yet to be judged"):
        scene.roll_step(PASS, PRIEST)
    scene.move(SNIPER, "spend", faces=[13])
    assert scene.told() == ["Running for step A: 12 — average success"]
    assert scene.prompts() == {PRIEST: "try step B"}
    with refused("Sniper has already acted"):
        scene.roll_step(PASS)
    scene.roll_step(PASS, PRIEST)
    assert scene.told() == ["Lock picking for step B: 12 — minimal success"]
    assert scene.said().endswith("The task is over. The heroes succeed.")
    assert "task" in scene.offered(GM) and "step" not in scene.offered(SNIPER)


def test_a_blank_step_is_like_the_one_before_and_the_other_sides_like_the_heroes(scene):
    scene.race(c_skill="climbing", d_difficulty=14, their_b_difficulty=0, their_d_skill="dodge")
    assert boxes(scene) == [("running", 10), ("running", 10), ("climbing", 10), ("climbing", 14)]
    assert boxes(scene, 1) == [("running", 10), ("running", 0), ("climbing", 10), ("dodge", 14)]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"a_skill": "juggling"}, "“juggling” is not a usual skill"),
        ({"a_difficulty": None}, "Difficulty of A must be"),
        ({"length": 2, "c_difficulty": 12}, "With 2 steps there is no step C"),
        ({"their_a_skill": "dodge"}, "Choose who runs against the heroes"),
        ({"heroes": "nobody"}, "at least one side"),
        ({"limit": 0}, "Limit in rounds must be"),
    ],
)
def test_a_slip_on_the_form_is_refused_before_a_card_is_flipped(values, words):
    scene = Chase(drama_deck=True)
    with refused(words):
        scene.start(**values)


def test_the_deck_shows_every_letter_often_and_every_dilemma_sometimes():
    scene = Chase(drama_deck=True)
    lines = [printed_on(card, dramatic=False) for card in deck.shuffle(scene.table).shared.pile]
    assert all(bool(line.steps) != bool(line.dilemma) for line in lines)
    shown = Counter(each for line in lines for each in line.steps or [line.dilemma])
    assert all(0.4 < shown[letter] / len(lines) < 0.65 for letter in LETTERS)
    assert all(0.03 < shown[dilemma] / len(lines) < 0.15 for dilemma in DILEMMAS)


def test_a_round_stored_before_there_were_tasks_allows_any_step(scene):
    old = {"round": {"number": 3, "initiative": {"heroes_first": False}}, "beat": 7}
    scene.table = scene.table.with_party(Party.model_validate(old))
    scene.start()
    assert scene.table.party.round.initiative == Initiative(heroes_first=False)
    assert (scene.table.party.round.number, "step" in scene.offered(SNIPER)) == (3, True)


def test_a_step_needs_its_letter_and_the_gm_flips_again_only_when_nobody_can_act():
    scene = Chase(drama_deck=True)
    scene.keep(deck.shuffle(scene.table))
    scene.race(limit=1, faces=[face_of(scene, "BCD")])
    assert "Steps B, C and D can be tried." in scene.said()
    with refused("does not show step A"):
        scene.roll_step(PASS)
    scene.move(GM, "flip", faces=[face_of(scene, "setback")])
    with refused("nothing to take"):
        scene.roll_step(PASS)
    scene.move(GM, "flip", faces=[face_of(scene, "AC")])
    assert (scene.table.party.round.number, scene.ending) == (1, "")
    assert "flip" not in scene.offered(GM)
    scene.roll_step(PASS)
    scene.roll_step(PASS, DUKE)
    scene.stand(DUKE)
    scene.stand()
    assert "flip" not in scene.offered(GM)


def test_the_first_side_to_finish_wins_a_chase(scene):
    scene.race(length=2)
    assert "step" not in scene.offered(PRIEST)
    scene.step()
    scene.step(who=DUKE)
    scene.step(FAIL)
    assert (scene.at(), scene.at("villains")) == ("on step B", "on step B")
    scene.step(who=DUKE)
    assert scene.said().endswith("The chase is over. Duke wins.")


@pytest.mark.parametrize(("face", "ending"), [(PASS, "Sniper wins"), (FAIL, "Duke wins")])
def test_a_last_step_that_was_rolled_first_is_judged_first(scene, face, ending):
    scene.race(length=1, hidden=True)
    scene.roll_step(face)
    scene.roll_step(PASS, DUKE)
    scene.stand(DUKE)
    assert scene.ending == ""
    scene.stand()
    assert (scene.ending, scene.said().count("The chase is over")) == (ending, 1)


def test_the_rounds_prompt_leads_with_the_step_for_whoever_has_one(scene):
    scene.start(heroes=SNIPER, villains=THUG)
    scene.move(GM, "initiative", first="villains")
    assert scene.prompts() == {GM: "try step A for Thug"}
    scene.roll_step(PASS, THUG)
    assert scene.prompts() == {SNIPER: "try step A", PRIEST: "act this round"}
    assert scene.at("villains") == "on step B"


@pytest.mark.parametrize(
    ("dilemma", "where"),
    [
        ("setback", "on step B"),
        ("complication", "on step C, 1 complication"),
        ("critical problem", "on step C, a critical problem"),
    ],
)
@pytest.mark.parametrize("face", [PASS, FAIL, None])
def test_a_dilemma_bites_once_on_a_failure_or_if_it_is_not_faced(scene, dilemma, where, face):
    scene.start()
    scene.step()
    scene.step()
    scene.show(dilemma)
    assert "will bite" in scene.offer(GM, "round").hint
    if face:
        scene.roll_step(face)
        scene.stand()
        assert "will bite" not in scene.offer(GM, "round").hint
        assert not any(
            offer.key == "step" and offer.rolls and not offer.blocked for offer in scene.offers()
        )
    scene.show("ABCD")
    assert scene.at() == ("on step C" if face == PASS else where)
    assert ("was not faced" in scene.said()) == (face is None)


def test_complications_add_to_the_later_difficulties_of_their_own_side(scene):
    scene.race()
    scene.step(FAIL, line="complication")
    scene.roll_step(PASS, DUKE)
    scene.stand(DUKE)
    scene.step()
    assert scene.notation() == "torg 10 dn11"
    assert (boxes(scene)[1], boxes(scene, 1)[1]) == (("running", 11), ("running", 10))


@pytest.mark.parametrize(
    ("skill", "told"),
    [("fire combat", "Fire combat for step B: 16"), ("", "Running for step A: 12")],
)
def test_a_critical_problem_means_a_new_skill_or_starting_again(scene, skill, told):
    scene.start(heroes=SNIPER)
    scene.step()
    scene.step(FAIL, line="critical problem")
    with refused("choose one of the options"):
        scene.move(SNIPER, "step", skill="running")
    scene.move(SNIPER, "step", skill=skill)
    scene.step()
    assert scene.told()[0].startswith(told)
    assert boxes(scene)[2] == ("running", 10)


def test_time_runs_out_after_the_last_round_but_not_under_a_roll(scene):
    scene.start(limit=2, length=2, hidden=True)
    scene.show("ABCD")
    assert scene.status().track.clock == "round 2 of 2"
    scene.roll_step(PASS)
    scene.move(GM, "round")
    assert (scene.ending, "step" in scene.offered(PRIEST)) == ("", False)
    scene.stand()
    assert scene.said().endswith("The task is over. Time has run out.")
    scene.move(GM, "track", limit=3)
    assert scene.prompts()[PRIEST] == "try step B"


@pytest.mark.parametrize("key", ["end_task", "end_rounds", "minutes", "end_scene"])
def test_the_gm_ends_it_and_new_rounds_do_not_bring_it_back(scene, key):
    scene.race()
    scene.move(GM, key)
    scene.move(GM, "round")
    assert scene.said().count("The chase is over.") == 1
    assert standing.current(scene.table) is None and "step" not in scene.offered(SNIPER)
    assert (scene.status().track is None) == (key == "end_scene")


def test_a_possibility_or_a_card_turns_a_step_as_it_does_any_action():
    scene = Chase(drama_deck=True)
    scene.hold(SNIPER, "Second Chance", zone="pools")
    scene.hold(PRIEST, "Opponent Fails", zone="pools")
    scene.race(faces=[face_of(scene, "ABCD")])
    scene.roll_step(FAIL)
    scene.stand()
    assert scene.offer(GM, "twist").waiting  # since a card could still turn it
    scene.move(SNIPER, "card")
    scene.move(SNIPER, "roll", faces=[FAIL])
    scene.move(SNIPER, "spend", faces=[13])
    scene.stand()
    assert scene.at() == "on step B"
    scene.roll_step(PASS, DUKE)
    scene.move(PRIEST, "card")
    assert scene.at("villains") == "on step A"


@pytest.mark.parametrize(
    ("who", "face", "hidden", "bluff", "asked"),
    [
        (SNIPER, PASS, False, False, False),
        (SNIPER, FAIL, False, False, True),
        (SNIPER, PASS, True, False, True),  # or the lack of a pause would tell them
        (DUKE, PASS, True, False, False),
        (DUKE, FAIL, False, False, True),
        (DUKE, PASS, False, True, True),
    ],
)
def test_nobody_is_asked_to_add_to_a_roll_that_they_know_is_enough(who, face, hidden, bluff, asked):
    scene = Chase(bluff=bluff)
    scene.race(hidden=hidden)
    scene.roll_step(face, who)
    assert ("stand" in scene.offered(who)) == asked


def test_a_failed_step_that_no_card_could_turn_does_not_wait_for_the_gm(scene):
    scene.start()
    scene.roll_step(FAIL)
    scene.stand()
    assert scene.prompts() == {PRIEST: "try step A"}


def test_the_gm_changes_the_track_in_everyones_sight(scene):
    scene.race()
    with refused("Nothing was changed"):
        scene.move(GM, "track")
    with refused("Only one side"):
        scene.move(GM, "track", heroes_at=4, villains_at=4)
    scene.move(GM, "track", heroes=PRIEST, heroes_at=2, villains_complications=2, c_skill="dodge")
    assert scene.said().endswith(
        "Priest: on step C. Duke: on step A, 2 complications. The heroes’ step C: dodge 10."
    )
    scene.step(who=PRIEST)
    assert (scene.notation(), scene.at()) == ("torg 12 dn10", "on step D")
    scene.move(GM, "track", villains_at=4)
    assert scene.ending == "Duke wins"
    scene.move(GM, "track", villains_at=3)
    assert scene.said().endswith("The chase is not over after all.")


def test_a_runner_who_has_left_is_replaced(scene):
    scene.race()
    scene.arrange(SNIPER, present=False)
    with refused("not in this scene"):
        scene.roll_step(PASS)
    scene.move(GM, "track", heroes="")
    assert scene.prompts() == {PRIEST: "try step A"}


def test_hidden_difficulties_and_an_npcs_value_reach_no_player(scene):
    scene.edit(DUKE, attributes=dict.fromkeys(scene.sheet(DUKE).attributes, 83))
    scene.race(a_difficulty=71, hidden=True)
    scene.step(FAIL, line="complication")
    scene.roll_step(PASS, DUKE)
    scene.stand(DUKE)
    scene.move(GM, "track", b_difficulty=77)
    scene.show("ABCD")
    for number in ("71", "72", "77", "78", "85"):  # the last is the Duke's total
        assert number not in scene.seen_by(SNIPER) and number in scene.seen_by(gm=True)
    assert "83" not in scene.seen_by(SNIPER)


def test_a_task_in_a_private_thread_is_not_on_the_table_of_those_who_missed_it(scene):
    scene.arrange(PRIEST, present=False, aside=True)
    scene.start(title="The safe")
    assert scene.status(SNIPER).track.title == "The safe"
    scene.arrange(PRIEST, present=True, aside=False)
    scene.table, scene.lines = replace(scene.table, procedures={}), []
    scene.move(GM, "round")
    assert "safe" not in scene.seen_by(PRIEST) and "Step" not in scene.said()


def test_only_the_latest_tasks_are_kept(scene):
    for _ in range(standing.KEPT + 1):
        scene.start()
        scene.move(GM, "end_task")
    assert sorted(scene.table.party.tasks) == list(range(2, standing.KEPT + 2))


def test_a_limit_counts_from_the_first_round_in_which_the_heroes_can_act(scene):
    scene.move(GM, "round")
    scene.move(SNIPER, "act")
    scene.race(limit=2)
    assert "within 2 rounds after this one" in scene.said()
    assert scene.status().track.clock == "2 rounds after this one"
    scene.move(GM, "initiative", dilemma="complication")
    assert "track" in scene.offered(GM)
    scene.move(GM, "round")
    assert (scene.at(), scene.at("villains")) == ("on step A", "on step A, 1 complication")
    assert scene.status().track.clock == "round 1 of 2"
    assert "ends the chase" not in scene.offer(GM, "round").hint
    scene.move(GM, "round")
    assert "This ends the chase" in scene.offer(GM, "round").hint and not scene.ending
    scene.move(GM, "round")
    assert scene.ending == "Time has run out"


def test_the_round_counts_while_any_hero_can_still_run(scene):
    scene.move(GM, "round")
    scene.move(SNIPER, "act")
    scene.start(limit=2)
    assert scene.status().track.clock == "round 1 of 2"


def test_the_track_says_why_a_side_cannot_roll(scene):
    scene.start()
    assert scene.status().track.rows[0].held == ""
    scene.show("BC")
    assert scene.status().track.rows[0].held == "This round’s card does not show step A."
