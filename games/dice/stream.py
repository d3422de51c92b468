"""The dice that a seed and a nonce give. Nothing else enters."""

import hmac
import re

from games.dice.roll import MAX_SIDES

NONCE = re.compile(r"\A[0-9A-Za-z]{0,64}\Z")
SEED_BYTES = 32


class Stream:
    def __init__(self, seed: bytes, nonce: str) -> None:
        if len(seed) != SEED_BYTES:
            raise ValueError(f"A seed is {SEED_BYTES} bytes.")
        if not NONCE.match(nonce):
            raise ValueError("A nonce is up to 64 letters and digits.")
        self._seed = seed
        self._nonce = nonce
        self.words_used = 0

    def word(self, count: int) -> int:
        message = f"{self._nonce}:{count}".encode("ascii")
        return int.from_bytes(hmac.digest(self._seed, message, "sha256")[:4], "big")

    def draw(self, sides: int) -> int:
        if not 1 <= sides <= MAX_SIDES:
            raise ValueError(f"A die has from 1 to {MAX_SIDES} sides.")
        while True:
            word = self.word(self.words_used)
            self.words_used += 1
            if word < 2**32 - 2**32 % sides:  # the words above would favour the low faces
                return word % sides + 1
