"""Plants a marker in every kind of secret, and hunts for it everywhere as everyone."""

import re

import pytest
from django.test import Client
from django.utils import timezone

from pbp import audience, sweep
from pbp.actions.campaigns import configuring as campaigns
from pbp.actions.characters import sheets as characters
from pbp.actions.notices.webhooks import connect_discord
from pbp.actions.posts import editing, removing, reports
from pbp.actions.threads import notes as keeping
from pbp.actions.threads import starting as threads
from pbp.actions.turns import asking as turns
from pbp.channels import on_site
from pbp.notices.models import Notice
from pbp.push.models import Device, SigningKey
from pbp.rolls.models import Log, Seed
from pbp.threads.models import Post
from tests.channels import push_service, servers
from tests.marks import on_one_database
from tests.table import Person
from tests.web import features
from tests.web.hunting import addresses, read

pytestmark = pytest.mark.usefixtures("unchecked_queries")
GMS = {"gm", "cogm"}
KNOW = GMS | {"player1"}
# These show only a post, and no post is kept from the GM.
POST_FORMS = ("/hide/", "/ask/", "/delete/", "/report/", "/secrets/", "/add-poll/", "/pages/")
# Each marker, and all who may ever see it.
MARKERS = {
    **dict.fromkeys(["zwhisper", "znote", "zinner", "zwhole", "zlabel", "zmove"], KNOW),
    **dict.fromkeys(["zbefore", "zafter", "zdeleted", "zhidden", "zquoted", "zfolded"], KNOW),
    **dict.fromkeys(["ztitle", "zaside", "zpinned", "zasideroll"], KNOW),
    **dict.fromkeys(["znpc", "zgmroll", "Height 7331"], GMS),
    "zouter": KNOW | {"player2"},
    "zreport": GMS,
    "zdraft": {"player1"},
}
for marker, roles in features.gathered("MARKERS"):
    assert marker not in MARKERS, f"{marker} marks two secrets, so one's readers would be lost"
    MARKERS[marker] = roles


def edit(person, post, text):
    post.refresh_from_db()
    prose = editing.read_edit(person.viewer, post, text)
    editing.edit_post(person.by, post, prose, len(post.edits))


def plant_wholly_secret_things(table, public_post):
    """Nothing here may leave any trace for player2."""
    gm, player = table.gm, table.player1
    whole = gm.write("[whisper=Brisa]zwhole, for @player2 not to hear[/whisper]")
    turns.ask(gm.by, whole, [player.seat.number], 24)
    edit(player, public_post, public_post.source + " [gm]zbefore[/gm]")
    edit(player, public_post, public_post.source.replace("zbefore", "zafter"))
    who = audience.of([player.seat.number])
    aside = int(threads.start_thread(gm.by, "ztitle", "scene", who=who).result)
    gm.write("zaside, says @player2", aside)
    keeping.pin_notes(gm.by, table.thread(aside), "zpinned", "<p>zpinned</p>")
    characters.make_npc(gm.by, "znpc", table.campaign.rulebook.quick_npc(5))
    draft = {"place": "t/1/reply/", "body": "zdraft", "base": 0, "writer": "a", "count": 1}
    assert player.send("draft/", draft).status_code == 200
    features.run("plant_unseen", table)
    return aside


def plant(table):
    gm, player = table.gm, table.player1
    aside = plant_wholly_secret_things(table, player.write("A door."))
    gm.write(
        "Open. [private=Brisa]zwhisper[/private] [quote]Said [secret=Brisa]zquoted[/secret][/quote]"
        "\n- An item [spoiler]Folded [note=Brisa]zfolded[/note][/spoiler]"
    )
    player.write("Open. [gm]znote[/gm] [roll secret]1d6 # zlabel[/roll]")
    gm.write("[private=Brisa;Zoë]zouter [private=player1]zinner[/private][/private]")
    gm.write("[gm][roll=zgmroll]1d6[/roll][/gm]")
    player.write("[roll=zasideroll]1d6[/roll]", aside)
    gm.move("call", height=7331, hidden=True, text="Climb. [private=Brisa]zmove[/private]")
    removing.delete_post(player.by, player.write("zdeleted"))
    rude = player.write("zhidden")
    removing.hide_post(gm.by, rude, "Not here")
    reports.send(table.cogm.by, player.write("Fine."), "zreport")
    features.run("plant", table)


def every_address(table):
    return list(dict.fromkeys(addresses(table, Post.objects.all())))


def all_that_is_shown(client, table, but=()):
    posts, found = table.url("p/"), every_address(table)
    found = [each for each in found if not (each.startswith(posts) and each.endswith(but))]
    pages = [read(client, address) for address in found]
    # A search page repeats its query, so only a hit counts.
    hits = [m for m in MARKERS if "<mark>" in client.get(table.url(f"search/?q={m}")).text]
    return "\n".join([*pages, *hits])


def found_in(text):
    return {marker for marker in MARKERS if marker in text}


def allowed(role):
    return {marker for marker, who in MARKERS.items() if role in who}


@pytest.mark.parametrize(
    "role", ["player2", *on_one_database("player1", "gm", "reader", "outsider", "signed out")]
)
def test_each_role_finds_exactly_its_own_secrets_and_never_a_seed_or_key(table, role):
    campaigns.configure(table.gm.by, {"public": True})
    plant(table)
    assert sweep.once() == []
    client = Client() if role == "signed out" else getattr(table, role).client
    shown = all_that_is_shown(client, table, but=POST_FORMS if role == "gm" else ())
    assert found_in(shown) == allowed(role)
    unused = [Log.objects.get().private_key, *Seed.objects.values_list("secret", flat=True)]
    unused += [line for key in SigningKey.objects.all() for line in key.private_pem.split()[3:-3]]
    assert not [secret for secret in unused if secret in shown]


@pytest.mark.one_database
def test_viewing_as_a_player_shows_no_more_than_the_player_sees_and_not_their_draft(table):
    plant(table)
    table.gm.send(f"gm/members/{table.player1.seat.number}/view/")
    in_campaign = [address for address in every_address(table) if address.startswith("/c/")]
    shown = "".join(read(table.gm.client, address) for address in in_campaign)
    assert "zwhisper" in shown
    assert found_in(shown) <= allowed("player1") - {"zdraft"}


def test_mail_and_the_webhook_carry_only_what_their_readers_may_see(table, settings):
    people = (table.cogm, table.player1, table.player2, table.reader)
    for person in people:
        servers.give_address(person)
    with servers.smtp(settings) as postbox, servers.webhook(settings) as hook:
        connect_discord(table.gm.by, hook.address)
        plant(table)
        for _ in range(3):
            assert sweep.once() == []
    assert "zwhisper" in postbox.text("player1") and "znote" in postbox.text("cogm")
    for person in people:
        assert found_in(postbox.text(person.name)) <= allowed(person.name)
    assert "Climb" in str(hook.messages)
    assert found_in(str(hook.messages)) == set()


@pytest.mark.one_database
def test_no_push_carries_a_secret_even_to_those_who_may_read_it(table, settings):
    """Each notice is pushed alone, since a push of several words only the first in full."""
    with push_service.running(settings) as service:
        people = [Person(table, name) for name in ("cogm", "player1")]
        phones = [service.phone_of(person, "all") for person in people]
        plant(table)
        on_site.update_notices(timezone.now())
        waiting = list(Notice.objects.filter(to_push=True).values_list("pk", "seat__user"))
        Notice.objects.update(to_push=False)
        for pk, user_id in waiting:
            if user_id in [person.user.pk for person in people]:
                Notice.objects.filter(pk=pk).update(to_push=True)
                Device.objects.update(not_before=timezone.now())
                push_service.send()
    shown = str([phone.shown for phone in phones])
    for words in ("Climb", "A secret for you", "a private thread", "It is your move"):
        assert words in shown
    assert found_in(shown) == set()


def test_a_secret_changes_no_byte_of_anyone_elses_pages(table):
    """No gap, count, badge, mark or notice, then, whatever form one might take."""

    def pages():
        assert sweep.once() == []
        paths = [
            "/",
            "/notices/",
            "",
            "t/1/?page=last",
            "t/1/poll/?after=",
            "characters/",
            "rolls/",
        ]
        paths += [f"p/{post.key}/{page}/" for page in ("menu", "history", "quote")]
        paths += ["search/?q=door", "search/?q=zwhole", "story/"]
        paths += ["notebook/", "t/1/side/?side=notebook", "t/1/side/?side=map"]
        texts = [read(table.player2.client, table.url(path)) for path in paths]
        return [
            re.sub(r'name="(csrfmiddlewaretoken|once)" value="\w+"', "", text) for text in texts
        ]

    post = table.player1.write("A door.")
    pages()  # reading moves the bookmark
    before = pages()
    plant_wholly_secret_things(table, post)
    for was, now in zip(before, pages(), strict=True):
        assert now == was
