import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.dice.stream import NONCE, Stream
from games.dice.verify import NotALog, Tally, Unsound, check
from tests.games.dice.logs import CASES, INDEX, ROLLER, Host

SOUND = (CASES / "sound.json").read_text("utf-8")
KEYS = ("n", "prev", "time", "kind", "roller", "next", "digest", "sig", "body")
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)


@pytest.mark.parametrize("case", INDEX["streams"], ids=lambda case: case["nonce"])
def test_a_seed_and_a_nonce_give_these_dice(case):
    stream = Stream(bytes.fromhex(case["seed"]), case["nonce"])
    assert [[sides, stream.draw(sides)] for sides, _ in case["dice"]] == case["dice"]
    assert stream.words_used == case["words_used"]


@pytest.mark.parametrize("nonce", ["a:1", "é", "a\n", "x" * 65])
def test_a_nonce_is_letters_and_digits(nonce):
    assert not NONCE.match(nonce)


@settings(max_examples=300)
@given(st.integers(0, 10), st.sampled_from(KEYS), st.integers(0), st.sampled_from('019af-Z"{ é'))
def test_any_changed_header_or_body_byte_is_caught(n, key, place, character):
    log = json.loads(SOUND)
    entry = log["entries"][n]
    if key == "n":
        entry["n"] += place + 1
    else:
        at = place % len(entry[key])
        other = "b" if entry[key][at] == character else character
        entry[key] = entry[key][:at] + other + entry[key][at + 1 :]
    with pytest.raises(Unsound) as caught:
        check(json.dumps(log))
    assert caught.value.entry == n


@given(st.sampled_from(["notation", "dice", "result", "continues"]), ANY_JSON)
def test_signed_nonsense_is_unsound_or_unproven(key, value):
    host = Host()
    host.roll("2d6", **{key: value})
    try:
        assert check(host.text()).rollers[ROLLER].unparsed == 1
    except Unsound as error:
        assert error.entry == 2
    except NotALog:
        pytest.fail("a bad body is the fault of its entry")


def follow_up_with_a_bonus(host):
    host.roll("torg 9 +5 poss", host.roll("torg 9"))


def follow_up_of_a_voided_chain(host):
    first = host.roll("torg 9")
    second = host.roll("torg 9 poss", first)
    host.void(first)
    host.roll("torg 9 poss up", second)


def second_follow_up_of_a_sealed_roll(host):
    first = host.roll("torg 9")
    host.entries[first]["body"] = None
    host.roll("torg 9 poss", first)
    host.roll("torg 9 poss", first)


@pytest.mark.parametrize(
    ("cheat", "reason"),
    [
        (follow_up_with_a_bonus, "changes its parent"),
        (follow_up_of_a_voided_chain, "voided"),
        (second_follow_up_of_a_sealed_roll, "second time"),
        (lambda host: host.roll("torg 9 poss", host.roll("torg 9"), times=2), "second time"),
        (lambda host: host.roll("1d6", continues=[2, 0]), "not earlier"),
        (lambda host: host.roll("1d6", continues=[host.roll("1d6"), -1]), "not earlier"),
        (lambda host: host.roll("1d1", result={"total": True}), "total"),
        (lambda host: host.roll("1d1", result={"total": 1.0}), "total"),
        (lambda host: host.roll("1d1", dice=[[1, True]]), "whole numbers"),
        (lambda host: host.roll("1d1", notation="new words", dice=[[1, 2]]), "a die shows 2"),
        (lambda host: host.roll("1d1", notation="1d1 # +5"), "should be written"),
        (lambda host: host.void(1), "not an earlier roll"),
        (lambda host: host.append("note", '{"a": 1, "a": 2}'), "repeats a key"),
        (lambda host: host.append("note", "[]"), "not a JSON object"),
        (lambda host: host.append("note", "[" * 100_000), "JSON"),
        (lambda host: host.append("note", {}, time="2026-02-30T00:00:00Z"), "real time"),
        (lambda host: host.append("note", {}, next="0" * 64), "next"),
        (lambda host: host.append("commit", {}, next=host.entries[1]["next"]), "committed before"),
    ],
)
def test_a_signature_does_not_excuse_a_broken_rule(cheat, reason):
    host = Host()
    cheat(host)
    with pytest.raises(Unsound, match=reason) as caught:
        check(host.text())
    assert caught.value.entry == len(host.entries) - 1


def test_a_sound_log_counts_what_it_does_not_prove():
    host = Host()
    sealed = host.roll("torg 9")
    host.entries[sealed]["body"] = None
    host.roll("torg 9 poss", sealed)
    host.void(sealed)
    host.roll("1d6", nonce="")
    host.roll("1d6", notation="1d6 with a later word", unknown_key=1)
    host.append("commit", {})
    host.open("restore")
    assert check(host.text()).rollers[ROLLER] == Tally(
        entries=4,
        sealed=1,
        voided=2,
        empty_nonces=1,
        replaced_commitments=2,
        unparsed=1,
        unseen_parents=1,
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_log_that_an_editor_saved_again_is_the_same_log(encoding):
    saved = json.dumps(json.loads(SOUND), indent=4, sort_keys=True, ensure_ascii=False)
    assert check(saved.replace("\n", "\r\n").encode(encoding)).hashes == check(SOUND).hashes


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("<html>", "not JSON"),
        (SOUND[:-40], "not JSON"),
        (b"\x89PNG\xff", "UTF-8"),
        ("[]", "not a JSON object"),
        (SOUND.replace("log/1", "log/2"), "format"),
        (SOUND.replace('"n": 3,', '"n": 3, "n": 3,'), "repeats a key"),
        (json.dumps(json.loads(SOUND) | {"entries": json.loads(SOUND)["entries"][3:]}), "tail"),
        (json.dumps(json.loads(SOUND) | {"entries": []}), "no entries"),
    ],
    ids=range(8),
)
def test_what_is_not_a_whole_log_is_not_judged(text, reason):
    with pytest.raises(NotALog, match=reason):
        check(text)


def test_the_older_copy_must_be_sound_too():
    with pytest.raises(Unsound, match="entry 6: in the older copy"):
        check(SOUND, against=(CASES / "edited-label.json").read_bytes())
