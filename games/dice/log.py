"""The roll log's format: what is hashed and what is signed. See docs/roll-log.md."""

from dataclasses import dataclass
from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

FORMAT = "pbp-roll-log/1"
ZERO_HASH = "0" * 64


@dataclass(frozen=True, slots=True)
class Header:
    campaign: str
    n: int
    prev: str
    time: str
    kind: str
    roller: str
    next: str
    digest: str

    def to_bytes(self) -> bytes:
        place = (FORMAT, self.campaign, str(self.n), self.prev)
        content = (self.time, self.kind, self.roller, self.next, self.digest)
        return "\n".join(place + content).encode("ascii")

    def hash(self) -> str:
        return sha256(self.to_bytes()).hexdigest()


def digest(body: str) -> str:
    return sha256(body.encode()).hexdigest()


def commitment(seed: bytes) -> str:
    return sha256(seed).hexdigest()


def public_key(private: bytes) -> str:
    return Ed25519PrivateKey.from_private_bytes(private).public_key().public_bytes_raw().hex()


def sign(private: bytes, header: Header) -> str:
    return Ed25519PrivateKey.from_private_bytes(private).sign(header.to_bytes()).hex()
