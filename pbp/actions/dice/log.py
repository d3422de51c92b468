"""Appending to a campaign's roll log. Everything here runs inside an action."""

from __future__ import annotations

import json
import secrets
from collections.abc import Iterable, Mapping
from datetime import UTC

from django.views.decorators.debug import sensitive_variables

from games.dice import log as fmt
from pbp import audience
from pbp.campaigns.models import Seat
from pbp.ledger import Act
from pbp.rolls.models import Entry, Log, Seed


@sensitive_variables()
def append(act: Act, log: Log, kind: str, body: Mapping[str, object], **columns: object) -> Entry:
    text = json.dumps(body, ensure_ascii=False)
    entry = Entry(
        campaign=act.campaign,
        n=log.length,
        prev=log.head,
        time=act.now.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        kind=kind,
        digest=fmt.digest(text),
        body=text,
        **{"roller": "-", "next": "-", **columns},
    )
    signed = header(act.campaign.log_id, entry)
    entry.sig = fmt.sign(bytes.fromhex(log.private_key), signed)
    entry.save()
    log.length, log.head = log.length + 1, signed.hash()
    log.save(update_fields=["length", "head"])
    act.event.rolled = True
    return entry


def header(log_id: str, entry: Entry) -> fmt.Header:
    return fmt.Header(
        log_id, entry.n, entry.prev, entry.time, entry.kind, entry.roller, entry.next, entry.digest
    )


@sensitive_variables()
def start(act: Act, *, length: int = 0, head: str = fmt.ZERO_HASH, reason: str = "new") -> None:
    """Give the campaign a new key: at its founding, or after the entries of an import."""
    key = secrets.token_hex(32)
    Log.objects.create(campaign=act.campaign, private_key=key, length=length, head=head)
    reopen(act, reason)


@sensitive_variables()
def reopen(act: Act, reason: str) -> None:
    """Announce the key, which drops every pending commitment, and recommit everyone."""
    log = Log.objects.get(campaign=act.campaign)
    key = fmt.public_key(bytes.fromhex(log.private_key))
    append(act, log, "open", {"key": key, "reason": reason})
    for seat in act.campaign.seats.order_by("number"):
        commit(act, seat)


def commit(act: Act, seat: Seat) -> None:
    log = Log.objects.get(campaign=act.campaign)
    append(act, log, "commit", {}, roller=seat.roller, next=new_seed(seat))


@sensitive_variables()
def new_seed(seat: Seat) -> str:
    """Replace the seat's seed, and give the commitment to it."""
    secret = secrets.token_bytes(32)
    Seed(seat=seat, secret=secret.hex()).save()
    seat.commitment = fmt.commitment(secret)
    seat.save(update_fields=["commitment"])
    return seat.commitment


def chain_from(entry: Entry) -> list[Entry]:
    """An entry and all that follow it up, oldest first."""
    chain, latest = [entry], [entry]
    while latest:
        parents = [each.n for each in latest]
        latest = list(Entry.objects.filter(campaign_id=entry.campaign_id, parent__in=parents))
        chain += latest
    return sorted(chain, key=lambda each: each.n)


def void(act: Act, numbers: Iterable[int]) -> None:
    """Void these entries and their follow-ups, newest first."""
    targets = Entry.objects.filter(campaign=act.campaign, kind="roll", n__in=list(numbers))
    standing = {each.n: each for entry in targets for each in chain_from(entry) if not each.voided}
    for n in sorted(standing, reverse=True):
        log = Log.objects.get(campaign=act.campaign)
        append(act, log, "void", {"target": n}, roller=act.seat.roller)
        Entry.objects.filter(pk=standing[n].pk).update(voided=True)


def unseal(act: Act, numbers: Iterable[int]) -> None:
    entries = Entry.objects.filter(campaign=act.campaign, n__in=list(numbers))
    sealed = entries.filter(withheld=False).exclude(audience=audience.EVERYONE)
    if sealed.update(audience=audience.EVERYONE, revealed=True):
        act.event.rolled = True
