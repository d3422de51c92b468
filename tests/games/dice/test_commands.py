import json
import re
import subprocess
import sys

import pytest

from pbp.cli import main
from tests.games.dice.logs import CASES, INDEX


@pytest.fixture
def pbp(capsys):
    def run(*words):
        code = main([str(word) for word in words])
        return code, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("case", INDEX["logs"], ids=lambda case: case["file"])
def test_verify_names_the_first_bad_entry(pbp, case):
    options = ["--against", CASES / case["against"]] if "against" in case else []
    options += ["--accept-key", case["accept_key"].upper()] if "accept_key" in case else []
    code, said = pbp("verify", CASES / case["file"], *options)
    if case["first_bad_entry"] is None:
        assert (code, said[:6]) == (0, "Sound:")
    else:
        assert code == 1
        assert said.startswith(f"Unsound at entry {case['first_bad_entry']}: ")


def _newest_hash(pbp, name):
    return re.search(r"Newest hash: (\w+)", pbp("verify", CASES / name)[1])[1]


@pytest.mark.parametrize(
    "pasted", ["{0}{1}", " `{0}{1}`.\r\n", "entry 5, with the hash {0}\n> {1}"]
)
def test_a_witnessed_hash_holds_as_the_log_grows_and_not_once_it_is_rewritten(pbp, pasted):
    known = _newest_hash(pbp, "grown.json").upper()
    witness = ("--witness", pasted.format(known[:40], known[40:]))
    earlier = ("--witness", _newest_hash(pbp, "sound.json"))
    code, said = pbp("verify", CASES / "grown.json", *witness, *earlier)
    assert code == 0 and re.findall(r"Entry (\d+) has the witnessed", said) == ["10", "11"]
    for name in ("forked.json", "truncated.json"):
        code, said = pbp("verify", CASES / name, *witness)
        assert code == 1 and f"no entry has the witnessed hash {known.lower()}" in said


@pytest.mark.parametrize("typed", ["a" * 63, "a" * 65, f"{'a' * 64} {'b' * 64}"])
def test_a_witness_that_is_not_one_whole_hash_is_refused(pbp, capsys, typed):
    with pytest.raises(SystemExit):
        pbp("verify", CASES / "sound.json", "--witness", typed)
    assert "one hash of 64 hex digits" in capsys.readouterr().err


def test_verify_prints_the_key_and_what_is_not_proven(pbp):
    _, said = pbp("verify", CASES / "sound-sealed.json")
    assert "Key: e6ff1d74297046becbe929c1ec1cde73b1e8f78cba06b00ad3cfd003593f6334" in said
    assert "Roller 1bcccea696762e61: 1 roll entry; not proven: 1 sealed." in said


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["verify", CASES / "index.json"], "Not a whole roll log"),
        (["verify", CASES / "absent.json"], "Cannot read"),
        (["roll", "2d20k1"], "kh1"),
        (["roll", "2d6", "--faces", "1,x"], "not a face"),
        (["roll", "2d6", "--faces", ""], "Too few"),
        (["odds", "5D"], "Ob or a difficulty"),
    ],
)
def test_a_refusal_exits_2_and_says_why(pbp, words, cause):
    code, said = pbp(*words)
    assert code == 2
    assert cause in said


def test_roll_scores_faces_from_a_real_table(pbp):
    code, said = pbp("roll", "-1s", "2d", "ob", "1", "--faces", "6, 4", "--json")
    assert code == 0
    assert json.loads(said) == {
        "notation": "-1s 2D Ob1",
        "dice": [[6, 6], [6, 4]],
        "result": {"successes": 1, "outcome": "pass", "margin": 0},
    }
    assert "Dice: none" in pbp("roll", "1D -2D Ob1", "--faces", "")[1]


def test_roll_draws_its_own_dice(pbp):
    roll = json.loads(pbp("roll", "100d2", "--json")[1])
    assert {face for _, face in roll["dice"]} == {1, 2}
    assert roll["result"] == {"total": sum(face for _, face in roll["dice"])}


def test_odds_are_given_to_people_and_to_programs(pbp):
    assert "34.375%" in pbp("odds", "6D", "-1s", "Ob3")[1]
    assert json.loads(pbp("odds", "5D Ob3", "--json")[1]) == {"pass": 0.5}


def test_the_dice_commands_do_without_django():
    script = "import sys, pbp.commands.dice; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=CASES.parents[2]).returncode == 0
