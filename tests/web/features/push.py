"""Push: a person's devices and choices, the service worker and the offline page."""

from pbp.push.models import Device
from tests.web.roles import ANYONE, NOBODY, PLAYER1, SIGNED_IN

WHO = [
    (ANYONE, "service-worker offline push-state"),
    (SIGNED_IN, "push push-devices push-subscription push-not-now"),
]
MARKERS = [("zdevice", PLAYER1), ("zendpoint", NOBODY), ("zp256dh", NOBODY), ("zpushauth", NOBODY)]


def _add(person, name):
    """No test lists its service, so nothing is sent to it."""
    keys = {"endpoint": "http://localhost/zendpoint", "p256dh": "zp256dh", "auth": "zpushauth"}
    session = person.client.session.session_key
    Device.objects.create(user=person.user, session_key=session, name=name, **keys)


def furnish(furnished):
    _add(furnished.table.gm, "Firefox on Android")


def plant_unseen(table):
    _add(table.player1, "zdevice")
