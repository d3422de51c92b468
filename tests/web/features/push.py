"""Push: a person's devices and choices, the service worker and the offline page."""

from tests.web.roles import ANYONE, SIGNED_IN

WHO = [
    (ANYONE, "service-worker offline push-state"),
    (SIGNED_IN, "push push-devices push-subscription push-not-now"),
]
