// Compares the log as the site gives it now with the newest entry that this browser saw before.
import { bodyOf, hashOf, isSigned } from "./format.js";

const KEEP = "Any copy of the log that you downloaded is evidence, so keep it.";

export class Log {
  constructor({ campaign, opens, chain }) {
    Object.assign(this, { campaign, chain });
    this.opens = opens.map((entry) => ({ ...bodyOf(entry), n: entry.n, entry }));
  }

  hash(entry) {
    return hashOf(this.campaign, entry);
  }

  keyOf(entry) {
    return this.opens.findLast((open) => open.n <= entry.n)?.key;
  }

  signs(entry) {
    return isSigned(this.campaign, entry, this.keyOf(entry));
  }

  // The last signature vouches for every hash before it.
  get sound() {
    const { chain, opens } = this;
    const linked = chain.slice(1).every((entry, at) => {
      return entry.n === chain[at].n + 1 && entry.prev === this.hash(chain[at]);
    });
    return linked && [...opens.map((open) => open.entry), ...chain.slice(-1)].every((e) => this.signs(e));
  }

  // What to remember of it.
  get memory() {
    const head = this.chain.at(-1) ?? this.opens.at(-1).entry;
    const opens = this.opens.filter((open) => open.n <= head.n).map((open) => this.hash(open.entry));
    return { campaign: this.campaign, head, opens, keys: this.opens.map((open) => open.key) };
  }

  // What the reader must be told before `seen` is replaced, if anything.
  objection(seen) {
    if (!this.sound) {
      return { grave: true, text: `The roll log’s signatures or chain do not check out. ${KEEP}` };
    }
    if (!seen) return null;
    if (seen.campaign !== this.campaign) {
      const text = `This is a different roll log from the one that this browser saw at this address. ${KEEP}`;
      return { grave: true, text, answer: "Trust the new log" };
    }
    const newKey = this.opens.findLast((open) => !seen.keys.includes(open.key))?.key;
    const keyText = newKey
      ? `The roll log has a new signing key, as it does when a campaign moves to another site: ${newKey}. Ask the host if you did not expect this.`
      : "";
    const answer = newKey && "Accept the new key";
    const { n } = seen.head;
    if (this.chain[0] && this.hash(this.chain[0]) === this.hash(seen.head)) {
      return newKey ? { text: keyText, answer } : null;
    }
    const restore = this.opens.find((open) => {
      return open.n > 0 && open.n <= n && !seen.opens.includes(this.hash(open.entry));
    });
    if (restore) {
      const lost = restore.n === n ? `Entry ${n}` : `Entries ${restore.n} to ${n}`;
      const text = `The host has restored an earlier copy of this campaign. ${lost} of the roll log, which this browser saw, went missing with it. ${keyText}`;
      return { text, answer: answer || "I understand" };
    }
    const text = `The roll log contradicts what this browser saw: entry ${n}, with the hash ${this.hash(seen.head)}, has been changed or removed, and no restore was announced. ${KEEP} ${keyText}`;
    return { grave: true, text, answer: "Trust the log as it is now" };
  }
}
