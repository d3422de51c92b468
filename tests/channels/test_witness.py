"""A closing summary takes the roll log's newest hash off the site."""

import json
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from pbp import sweep
from pbp.actions.notices.webhooks import connect_discord
from pbp.actions.play import moves
from pbp.actions.play.undoing import undo
from pbp.actions.posts import posting
from pbp.cli import main
from pbp.notices.models import Mailbox
from pbp.rolls.models import Log
from tests.channels import servers

HASH = re.compile("[0-9a-f]{64}")


@pytest.mark.parametrize("game", ["torchbearer", "torg"])
def test_mail_and_discord_keep_a_hash_that_checks_the_log(
    game, new_table, settings, tmp_path, capsys
):
    table = new_table(game)
    servers.give_address(table.player1)
    Mailbox.objects.create(user=table.player1.user, every_post=False)
    table.gm.write("[roll secret]2d6[/roll]")
    with servers.smtp(settings) as postbox, servers.webhook(settings) as channel:
        connect_discord(table.gm.by, channel.address)
        moves.close_session(table.gm.by, 1, {}, posting.read_prose(table.gm.viewer, "End. " * 200))
        head = Log.objects.get().head
        table.player1.write("[roll]2d6[/roll]")
        assert sweep.once(timezone.now() + timedelta(seconds=1)) == []
    kept = [postbox.text("player1"), channel.messages[0]["content"]]
    assert [HASH.findall(each) for each in kept] == [[head], [head]]
    assert postbox.to("player1")[0]["Subject"].startswith("[Barrow] A session has closed")
    assert all("/c/barrow/rolls/#check" in each for each in kept)
    assert head in table.reader.read()

    log, file = json.loads(table.player1.get("rolls.json").getvalue()), tmp_path / "rolls.json"
    [line] = [line for line in kept[0].splitlines() if head in line]
    n = int(re.search(r"entry (\d+)", line)[1])

    def verify(entries):
        file.write_text(json.dumps(log | {"entries": entries}))
        return main(["verify", str(file), "--witness", line]), capsys.readouterr().out

    code, said = verify(log["entries"])
    assert code == 0 and f"Entry {n} has the witnessed hash" in said
    code, said = verify(log["entries"][:n])
    assert code == 1 and said.startswith(f"Unsound at entry {n}: the log ends")


def test_no_other_post_passes_for_a_witness_and_an_undo_does_not_deny_one(table, settings):
    with servers.webhook(settings) as channel:
        connect_discord(table.gm.by, channel.address)
        undo(table.gm.by, moves.close_session(table.gm.by, 1, {}))
        table.player1.write(f"The roll log stands at entry 3, with the hash {'a' * 64}")
        assert sweep.once() == []
    lines = channel.messages[0]["content"].splitlines()
    assert [line[-64:] for line in lines if line.startswith("The roll")] == [Log.objects.get().head]
    assert "Undone: The roll log" not in table.player1.read()
