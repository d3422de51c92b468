"""A person's devices: adding, testing and ending them, and where their keys may go."""

import json
import re
import zipfile
from datetime import timedelta

import pytest
from django.contrib.auth import login
from django.contrib.sessions.models import Session
from django.test import Client, RequestFactory
from django.urls import reverse
from django.utils import timezone

from pbp.accounts.models import User
from pbp.actions.accounts import erasing
from pbp.push import devices
from pbp.push.models import CampaignChoice, Device, QuietHours, SigningKey
from pbp.threads.models import Post
from pbp.transfer import archive, backup, exporting
from pbp.web.accounts import resets
from tests.channels import push_service
from tests.channels.push_service import encode, send
from tests.table import PASSWORD, Person

HTMX = {"HX-Request": "true"}
ANDROID = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/140.0.0.0 Mobile Safari/537"
NEW_PASSWORD = {"password1": "another long phrase", "password2": "another long phrase"}


@pytest.fixture
def service(settings):
    with push_service.running(settings) as running:
        yield running


def elsewhere(person):
    """The same person, signed in on another device."""
    return Person(person.table, person.name)


def is_reached(table, phone):
    before = len(phone.shown)
    Device.objects.update(not_before=timezone.now())
    table.gm.write("Hello, @player1.")
    send()
    return len(phone.shown) > before


def press(person, button, device=1):
    person.form(f"device-{device}", "/push/").pressing(button).send()
    return person.read("/push/")


def test_a_device_is_listed_once_however_often_it_is_added_and_can_be_removed(table, service):
    phone, laptop = service.new_phone(), elsewhere(table.player1)
    for _ in range(2):
        phone.subscribe(table.player1.client, headers={"User-Agent": ANDROID})
    assert table.player1.read("/push/").count("<b>Chrome on Android</b> <span") == 1
    assert "This one" not in laptop.read("/push/")
    stale = laptop.form("device-1", "/push/").pressing("remove")
    table.player2.send("/push/devices/", stale.data)
    assert is_reached(table, phone)
    assert "gets no more notifications" in press(laptop, "remove")
    stale.send()
    assert "no longer on your list" in laptop.read("/push/")
    phone.subscribe(table.player1.client, "renew")
    assert not is_reached(table, phone)
    assert table.player1.get("/push/state/").json()["subscription"] is None


def test_a_changed_subscription_takes_the_old_ones_place(table, service):
    old, new = service.phone_of(table.player1), service.new_phone()
    new.subscribe(table.player1.client, "renew")
    assert is_reached(table, new) and old.tries == [] and Device.objects.count() == 1


def test_a_subscription_that_cannot_work_is_refused_with_its_cause(table, service, monkeypatch):
    fields = service.new_phone().fields
    for change, cause in [
        (
            {"endpoint": "http://localhost/a"},
            "http://localhost, is not one that this site sends to",
        ),
        ({"endpoint": "nowhere\x00"}, "no usable address"),
        ({"p256dh": encode(b"\x04" + b"1" * 64)}, "keys that cannot be used"),
        ({"p256dh": "é"}, "keys that cannot be used"),
        ({"auth": "short"}, "keys that cannot be used"),
    ]:
        refusal = table.player1.send("/push/subscription/", fields | change, headers=HTMX)
        assert refusal.status_code == 422 and cause in refusal.text
    assert not Device.objects.exists()
    monkeypatch.setattr(devices, "MOST_DEVICES", 1)
    service.phone_of(table.player1)
    assert "Remove one first" in service.new_phone().subscribe(elsewhere(table.player1).client).text


def test_the_test_button_says_what_happened_and_has_a_limit(table, service):
    phone = service.phone_of(table.player1)
    assert "The push service took a test" in press(table.player1, "test")
    assert phone.bodies == ["This is a test. Notifications reach this device."]
    phone.answers += [(503, {}), (403, {}), (410, {})]
    for said in ("error 503", "turned this site away", "subscription has ended", "has ended"):
        assert re.search(f"No test was sent to A browser.*{said}", press(table.player1, "test"))
    phone.subscribe(table.player1.client, "renew")
    assert "The limit is 4 tests a minute" in press(table.player1, "test")


def reset_password(table):
    client = Client()
    user = User.objects.get(username="player1")
    assert client.post(client.get(resets.link(user)).url, NEW_PASSWORD).status_code == 302


def suspend_and_reinstate(table):
    User.objects.filter(username="outsider").update(is_staff=True, is_superuser=True)
    for task in ("suspend", "reinstate"):
        path = reverse("admin:accounts_user_task", args=[table.player1.user.pk, task])
        assert table.outsider.send(path).status_code == 302


def another_signs_in(table):
    request = RequestFactory().get("/")
    request.session = table.player1.client.session
    login(request, table.player2.user)


ENDINGS = {
    "signing out": lambda table: table.player1.send("/accounts/logout/"),
    "a reset": reset_password,
    "a suspension": suspend_and_reinstate,
    "an inactive account": lambda _: User.objects.filter(username="player1").update(
        is_active=False
    ),
    "erasure": lambda table: erasing.erase(table.player1.user),
    "expiry": lambda _: Session.objects.update(expire_date=timezone.now()),
    "another person": another_signs_in,
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_whatever_ends_a_session_ends_its_device(table, service, ending):
    phone = service.phone_of(table.player1, "all")
    assert is_reached(table, phone)
    ENDINGS[ending](table)
    assert not is_reached(table, phone) and not Device.objects.exists()
    assert CampaignChoice.objects.exists() == (ending != "erasure")


def test_signing_out_ends_that_device_at_once_and_no_other(table, service):
    laptop = elsewhere(table.player1)
    phone, _ = service.phone_of(table.player1), service.phone_of(laptop)
    laptop.send("/accounts/logout/")
    assert Device.objects.count() == 1 and is_reached(table, phone)


def test_a_change_of_password_keeps_only_the_device_that_made_it(table, service):
    laptop = elsewhere(table.player1)
    lost, kept = service.phone_of(table.player1), service.phone_of(laptop)
    changed = laptop.send("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW_PASSWORD})
    assert changed.status_code == 302
    assert is_reached(table, kept) and lost.tries == []


def test_a_browser_whose_cookies_were_cleared_passes_to_whoever_subscribes_next(table, service):
    phone = service.phone_of(table.player1)
    phone.subscribe(table.player2.client)
    assert not is_reached(table, phone)


@pytest.mark.parametrize(
    ("start", "end", "cause"),
    [("22:00", "", "Give both"), ("7:00", "07:00", "another time"), ("late", "7:00", "valid time")],
)
def test_wrong_quiet_hours_are_refused_and_the_other_choices_stay_on_the_form(
    table, service, start, end, cause
):
    form = table.player1.form("push-choices", "/push/")
    refusal = form.send({"campaign-barrow": "all"}, start=start, end=end)
    assert refusal.status_code == 422 and cause in refusal.text
    assert form.again(refusal)["campaign-barrow"] == "all"
    assert not QuietHours.objects.exists() and not CampaignChoice.objects.exists()


def test_push_is_offered_just_after_a_move_until_that_device_answers(table, service, settings):
    def is_offered(person):
        return "push-offer" in person.get("t/1/onward/", headers=HTMX).text

    assert not is_offered(table.player1)
    table.player1.write("I open it.")
    laptop, tablet = elsewhere(table.player1), elsewhere(table.player1)
    assert is_offered(table.player1) and not is_offered(table.player2)
    table.player1.send("/push/not-now/")
    service.phone_of(laptop)
    assert [is_offered(each) for each in (table.player1, laptop, tablet)] == [False, False, True]
    settings.PUSH_SERVICES = []
    assert not is_offered(tablet) and "turned notifications off" in tablet.read("/push/")
    settings.PUSH_SERVICES = [service.origin]
    Post.objects.update(created=timezone.now() - timedelta(hours=1))
    assert not is_offered(tablet)


def test_the_worker_and_its_page_are_the_same_for_everyone(table):
    for path in ("/service-worker.js", "/offline/"):
        mine, strangers = table.player1.get(path), Client().get(path)
        assert mine.content == strangers.content and not mine.cookies


def test_ones_own_data_lists_devices_and_choices_but_no_keys(table, service):
    phone = service.phone_of(table.player1, "all")
    table.player1.form("push-choices", "/push/").send(start="22:00", end="07:00")
    text = table.player1.read("/accounts/data.json")
    data = json.loads(text)
    assert [each["name"] for each in data["devices"]] == ["A browser"]
    assert data["quiet_hours"] == [{"start": "22:00:00", "end": "07:00:00"}]
    assert data["push"] == [{"level": "all", "campaign_slug": "barrow"}]
    assert not [each for each in phone.fields.values() if each in text]


@pytest.mark.django_db(transaction=True)
def test_the_keys_are_in_a_backup_and_in_no_export(table, service, tmp_path, settings):
    def contents(path):
        with zipfile.ZipFile(path) as packed:
            return b"".join(map(packed.read, packed.namelist())).decode()

    settings.MEDIA_ROOT = tmp_path / "uploads"
    phone = service.phone_of(table.player1)
    assert is_reached(table, phone)
    keys = [SigningKey.objects.get().private_pem.splitlines()[1], *phone.fields.values()]
    backup.write(tmp_path / "backup.zip", print)
    with archive.creating(tmp_path / "export.zip", archive.EXPORT) as out:
        exporting.write(table.campaign, out)
    assert [key in contents(tmp_path / "backup.zip") for key in keys] == [True] * 4
    assert [key in contents(tmp_path / "export.zip") for key in keys] == [False] * 4
