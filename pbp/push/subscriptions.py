"""What a browser hands over when it subscribes: an endpoint at a push service, and two keys."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings
from django.views.decorators.debug import sensitive_variables
from py_vapid.utils import b64urldecode

from games.refusal import Refusal

LONGEST_ENDPOINT = 2000
LONGEST_MESSAGE = 3993  # bytes, which encrypt to the 4,096 that every service takes
# No user, backslash or space, on which two readers of an address could disagree.
_PLAIN_ADDRESS = re.compile(r"https?://([a-z0-9-]+\.)*[a-z0-9-]+(:[0-9]{1,5})?/[!-~]*", re.I | re.A)


def service_of(endpoint: str) -> str:
    """Its origin, which is empty unless it is a plain address."""
    if len(endpoint) > LONGEST_ENDPOINT or not _PLAIN_ADDRESS.fullmatch(endpoint):
        return ""
    url = urlsplit(endpoint)
    usual_port = ":443" if url.scheme == "https" else ":80"
    return f"{url.scheme}://{url.netloc.lower().removesuffix(usual_port)}"


def allowed(endpoint: str) -> bool:
    """Whether the host lists its service, where `*.` stands for any subdomains."""
    service = service_of(endpoint)
    patterns = (re.escape(each).replace(r"\*\.", r"([\w-]+\.)+") for each in settings.PUSH_SERVICES)
    return any(re.fullmatch(pattern, service) for pattern in patterns)


@dataclass(frozen=True, repr=False)
class Subscription:
    endpoint: str
    p256dh: str
    auth: str

    def check(self) -> None:
        if not (service := service_of(self.endpoint)):
            raise Refusal("The browser gave no usable address for its pushes.")
        if not allowed(self.endpoint):
            raise Refusal(
                f"This browser’s push service, {service}, is not one that this site sends to. "
                "Its host can add it to PBP_PUSH_SERVICES."
            )
        if not self._has_sound_keys():
            raise Refusal("The browser gave keys that cannot be used. Try again.")

    def _has_sound_keys(self) -> bool:
        try:
            point = b64urldecode(self.p256dh.encode())
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        except ValueError:
            return False
        shapes = ((r"[\w-]{87}=?", self.p256dh), (r"[\w-]{22}(==)?", self.auth))
        return all(re.fullmatch(shape, key, re.ASCII) for shape, key in shapes)

    @sensitive_variables()
    def encrypt(
        self,
        message: bytes,
        sender: ec.EllipticCurvePrivateKey | None = None,
        salt: bytes | None = None,
    ) -> bytes:
        """By RFC 8291. The sender's key and the salt are new each time, unless they are given."""
        if len(message) > LONGEST_MESSAGE:
            raise ValueError(f"A push can be {LONGEST_MESSAGE} bytes; this is {len(message)}.")
        sealed = http_ece.encrypt(
            message,
            salt=salt,
            private_key=sender or ec.generate_private_key(ec.SECP256R1()),
            dh=b64urldecode(self.p256dh.encode()),
            auth_secret=b64urldecode(self.auth.encode()),
            version="aes128gcm",
        )
        return bytes(sealed)
