"""A log is read a piece at a time, and judged as if it had been read whole."""

import gzip
import json
import sys
import tracemalloc
from io import BytesIO

import pytest

from games.dice import entries, json_stream
from games.dice.log_file import LogFile
from games.dice.verify import NotALog, Unsound, check, check_file
from tests.games.dice.logs import CASES, Host
from tests.hosting import memory

pytestmark = pytest.mark.one_database
SOUND = (CASES / "sound.json").read_bytes()
ODD = (
    '{"entries" : [ {"n": 0, "é😀": [1.5e+3, -12, null, true]},\r\n 123456789012345678901234, [],\n'
    ' "\\ud83d\\ude00 \\ud800 \\"" ], "other": [], "z": {"a": 1, "b": 1e5},\n'
    f' "campaign": "{"c" * 32}", "format": "pbp-roll-log/1", "y": 10.25 }}\n'
)


def outcome(read, data):
    try:
        return read(data)
    except NotALog as error:
        return str(error)


def streamed(data):
    log = LogFile(BytesIO(data))
    return log.campaign, list(log.entries())


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="json places a trailing comma otherwise")
@pytest.mark.parametrize("chunk", [1, 40])
def test_any_damage_is_told_as_by_a_reader_of_the_whole_file(chunk, monkeypatch):
    monkeypatch.setattr(json_stream, "_CHUNK", chunk)
    texts = [ODD, ODD.replace('"b"', '"a"'), ODD.replace('"y"', '"z"'), ODD.replace("null", "NaN")]
    for at in range(len(ODD)):
        texts += [ODD[:at], ODD[at:], *(ODD[:at] + new + ODD[at + 1 :] for new in ("", ",", "]"))]
    for data in [*map(str.encode, texts), *map(ODD.encode, ("utf-8-sig", "utf-16", "utf-32-be"))]:
        assert outcome(streamed, data) == outcome(entries.read_file, data), data
    assert streamed(ODD.encode())[1] == json.loads(ODD)["entries"]


def test_a_file_that_is_cut_short_is_not_judged_by_its_first_entries():
    with pytest.raises(NotALog):
        check((CASES / "edited-label.json").read_bytes()[:-9])


def test_a_follow_up_is_checked_against_its_parent_however_its_key_is_spelt():
    host = Host()
    parent = host.roll("torg 9")
    host.roll("torg 9 poss", parent, result={})
    last = host.entries.pop()
    host.prev = last["prev"]
    host.append("roll", last["body"].replace("continues", "\\u0063ontinues"))
    with pytest.raises(Unsound, match="not what the dice give"):
        check(host.text())


def test_an_entry_costs_under_500_bytes_even_against_an_older_copy(monkeypatch):
    """With Python's own 30 MB, that is 100,000 entries in 100 MB."""
    monkeypatch.setattr(json_stream, "_CHUNK", 4096)
    host = Host()
    for _ in range(1000):
        host.roll("8D Ob3")
    data = host.text().encode()
    tracemalloc.start()
    check_file(BytesIO(data), against=BytesIO(data))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500 * len(host.entries)


def test_the_command_reads_a_file_larger_than_its_memory_or_a_gzipped_pipe(tmp_path):
    log = json.loads(SOUND)
    padded = json.dumps({"padding": ["x" * 1000] * 10, **log}).replace("x" * 1000, "x" * 10**6)
    (tmp_path / "log.json").write_text(padded + " " * 100 * 10**6)
    command = [sys.executable, "-m", "pbp", "verify", tmp_path / "log.json"]
    piped = {"input": gzip.compress(SOUND).decode("latin-1"), "encoding": "latin-1"}
    done, peak = memory.measured([*command, "--against", "/dev/stdin"], memory=100, **piped)
    assert "It carries on from the older copy." in done.stdout, done.stderr
    assert peak < 60
