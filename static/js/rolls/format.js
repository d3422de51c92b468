// The roll log's hashes, signatures and dice. See docs/roll-log.md.
import { bytesToHex, hexToBytes, hmac, sha256, verify } from "../../vendor/noble/noble.min.js";

const bytes = (text) => new TextEncoder().encode(text);

function header(campaign, { n, prev, time, kind, roller, next, digest }) {
  return bytes(["pbp-roll-log/1", campaign, n, prev, time, kind, roller, next, digest].join("\n"));
}

export const hashOf = (campaign, entry) => bytesToHex(sha256(header(campaign, entry)));
export const commitmentTo = (seed) => bytesToHex(sha256(hexToBytes(seed)));

export function isSigned(campaign, entry, key) {
  try {
    return verify(hexToBytes(entry.sig), header(campaign, entry), hexToBytes(key), { zip215: false });
  } catch {
    return false;
  }
}

// Null unless it is the body that the header vouches for.
export function bodyOf(entry) {
  return bytesToHex(sha256(bytes(entry.body))) === entry.digest ? JSON.parse(entry.body) : null;
}

export function stream(seed, nonce) {
  let count = 0;
  return function draw(sides) {
    if (!(sides >= 1 && sides <= 1000)) return NaN;
    const mac = hmac(sha256, hexToBytes(seed), bytes(`${nonce}:${count++}`));
    const word = new DataView(mac.buffer, mac.byteOffset).getUint32(0);
    return word < 2 ** 32 - (2 ** 32 % sides) ? (word % sides) + 1 : draw(sides);
  };
}
