"""Starting a thread."""

from games.refusal import Refusal
from pbp import audience, ledger
from pbp.campaigns.models import Party
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.threads.models import Thread

MOST_THREADS = 1000  # in a campaign


def add(act: Act, title: str, party: Party, **columns: str) -> Thread:
    threads = act.campaign.threads.all()
    if threads.count() >= MOST_THREADS:
        raise Refusal(
            f"A campaign can have {MOST_THREADS:,} threads, the archived and private included, "
            "and this one has no room for more. Go on in one that it has."
        )
    number = ledger.next_number(threads)
    return threads.create(
        campaign=act.campaign, number=number, title=title, party=party, active_at=act.now, **columns
    )


@ledger.records(Verb.START_THREAD)
def start_thread(
    act: Act, title: str, kind: str, party: Party | None = None, who: str = audience.EVERYONE
) -> None:
    if kind == Thread.Kind.SCENE and not act.viewer.gm:
        raise Refusal("Only a GM can start a scene.", "kind")
    party = party or act.campaign.parties.earliest("number")
    thread = add(act, title, party, kind=kind, audience=who)
    act.noticed_by(who)
    act.done(f"Started the thread “{title}”", thread.number)
