"""Run as a process against a site: seeds the demo, and adds what else a file must carry."""

import json
import os
import sys
from io import BytesIO

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "pbp.settings"
django.setup()

import PIL.Image  # noqa: E402
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes  # noqa: E402
from allauth.mfa.totp.internal.auth import TOTP  # noqa: E402
from allauth.socialaccount.models import SocialAccount  # noqa: E402
from django.db import transaction  # noqa: E402
from django.test import Client  # noqa: E402

from pbp.accounts.models import User  # noqa: E402
from pbp.actions.accounts import private_notes  # noqa: E402
from pbp.actions.campaigns import configuring as campaigns  # noqa: E402
from pbp.actions.characters import library, npcs  # noqa: E402
from pbp.actions.characters import sheets as characters  # noqa: E402
from pbp.actions.imports import ties  # noqa: E402
from pbp.actions.memory import saving  # noqa: E402
from pbp.actions.pages.writing import edit_page, write_page  # noqa: E402
from pbp.actions.play import moves as play  # noqa: E402
from pbp.actions.posts import (  # noqa: E402
    editing,
    images,
    removing,
)
from pbp.actions.seats import invitations  # noqa: E402
from pbp.demo import seed  # noqa: E402
from pbp.demo.player import Player  # noqa: E402
from pbp.imports.models import Import, ImportedName  # noqa: E402
from pbp.ledger import Submission  # noqa: E402
from pbp.notices.models import Ping, Webhook  # noqa: E402
from pbp.push import signing  # noqa: E402
from pbp.push.models import CampaignChoice, Device, QuietHours  # noqa: E402
from pbp.queries.imports import offer_of  # noqa: E402
from pbp.rolls.models import Entry  # noqa: E402
from pbp.threads.models import Bookmark  # noqa: E402
from tests.hosting.files import APP_KEY  # noqa: E402
from tests.web.pdfs import PDF  # noqa: E402

CROWD = 20


def demo():
    seed.seed()
    gm, player = (
        Player("torchbearer", User.objects.get(username=name)) for name in ("gm", "player1")
    )
    picture = BytesIO()
    PIL.Image.new("RGB", (40, 30), "teal").save(picture, "PNG")
    image = images.upload(gm.by, picture.getvalue())
    images.upload(player.by, picture.getvalue(), portrait_of=player.character)
    home = gm.campaign.url
    gm.write(f"![The map]({home}i/{image.key}/) is from [the scene]({home}t/1/).", thread=2)
    read = gm.write("**Zoë’s** door [private=player1]is a painted one[/private] opens.", thread=2)
    Bookmark.objects.update_or_create(
        seat=player.seat, thread=read.thread, defaults={"read": read.pk}
    )
    post = player.write("A first draught.", thread=2, character=player.character.number)
    editing.edit_post(player.by, post, editing.read_edit(player.viewer, post, "A fair copy."), 0)
    removing.hide_post(gm.by, player.write("Out of turn.", thread=2), "a spoiler")
    gm.write("[private][roll=Listening]1d6[/roll][/private]", thread=2)
    pdf = images.upload_pdf(gm.by, PDF, "Charter.pdf")
    key = write_page(gm.by, "The charter", "Still sealed.", audience="").result
    text = f"[On vellum]({home}pdf/{pdf.key}/). It names [[Sluice Eel]] and [[The takings]]."
    edit_page(gm.by, gm.campaign.pages.get(key=key), text)
    private_notes.save(player.seat, "I do not trust Isaude.")
    saving.save(player.viewer, read)
    invitations.invite(gm.by, "reader", 7)
    # Stopped, so that nothing is ever sent to it.
    Webhook.objects.create(campaign=gm.campaign, address="webhook-address", stopped=True)
    gm = Player("torg", gm.user)
    gm.write("[roll=A slip]1d20[/roll]", thread=2)
    play.void(gm.by, Entry.objects.filter(campaign=gm.campaign).latest("n"), "rolled by mistake")
    made = npcs.add_npcs(gm.by, "Diver", gm.campaign.rulebook.quick_npc(8), 3, squad=True)
    diver = gm.campaign.characters.get(number=made.result)
    npcs.resize_squad(gm.by, diver, 2)
    library.keep(gm.viewer, diver, "Frogman")


def personal():
    """What people set up for themselves, after a game has been imported into Torchbearer's."""
    gm, player = (
        Player("torchbearer", User.objects.get(username=name)) for name in ("gm", "player3")
    )
    name = ImportedName.objects.get(author="Ada_77")
    ties.tie(gm.by, Import.objects.get(), {name.key: str(player.seat.number)})
    ties.answer(player.by, [offer_of(name)], mine=True)
    ties.apply_soon(gm.campaign)
    TOTP.activate(player.user, APP_KEY)
    RecoveryCodes.activate(player.user)
    SocialAccount.objects.create(user=player.user, provider="discord", uid="1" * 18)
    Ping.objects.create(user=player.user, campaign=gm.campaign)
    QuietHours.objects.create(user=player.user, start="22:00", end="07:30")
    CampaignChoice.objects.create(seat=player.seat, level=CampaignChoice.Level.ALL)
    # With no endpoint, so that nothing is ever sent to it.
    Device.objects.create(user=player.user, session_key="ended", name="Firefox on Android")
    signing.public_key()


def _table(slug, game, names):
    """A new campaign, whose first player has the game's first ready-made character."""
    users = [User.objects.get_or_create(username=name)[0] for name in ("gm", *names)]
    campaign = campaigns.start(users[0], name=slug, game=game)
    gm, *players = (Player(slug, user) for user in users)
    invitations.invite(gm.by, "player", 1)
    for player in players:
        invitations.accept(Submission(campaign), campaign.invites.get(), player.user)
    characters.make_character(players[0].by, "Brisa", campaign.rulebook.pregens[0].sheet)
    return gm, players[0]


def crowd():
    _table("crowd", "torchbearer", [f"client{n}" for n in range(CROWD)])
    gm, player = _table("trait", "torchbearer", ["player1"])
    for _ in range(CROWD):
        gm.move("call", who=1, skill="Will", ob=2)
    gm, player = _table("possibility", "torg", ["player1"])
    gm.move("call", who=1, skill="Perception", difficulty=60)
    player.move("roll")


def sessions():
    found = {}
    for user in User.objects.all():
        client = Client()
        client.force_login(user)
        found[user.username] = client.cookies["sessionid"].value
    print(json.dumps(found))


if __name__ == "__main__":
    with transaction.atomic():
        for step in sys.argv[1:]:
            {"demo": demo, "personal": personal, "crowd": crowd, "sessions": sessions}[step]()
