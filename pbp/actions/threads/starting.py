"""Starting a thread."""

from games.refusal import Refusal
from pbp import audience, ledger
from pbp.campaigns.models import Party
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.threads.models import Thread


@ledger.records(Verb.START_THREAD)
def start_thread(
    act: Act, title: str, kind: str, party: Party | None = None, who: str = audience.EVERYONE
) -> None:
    if kind == Thread.Kind.SCENE and not act.viewer.gm:
        raise Refusal("Only a GM can start a scene.", "kind")
    thread = Thread.objects.create(
        campaign=act.campaign,
        number=ledger.next_number(act.campaign.threads.all()),
        title=title,
        kind=kind,
        party=party or act.campaign.parties.earliest("number"),
        audience=who,
        active_at=act.now,
    )
    act.noticed_by(who)
    act.done(f"Started the thread “{title}”", thread.number)
