// Saves what is typed to the server, and to this browser until the server has it.
import { ask, onSending } from "./ask.js";
import { append, campaign, writer } from "./typing.js";

const PAUSE = 700;
const MAX_LENGTH = 100_000;
const URL = `${campaign}draft/`;
const PREFIX = `draft:${writer.content}:`;
const page = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
const drafts = new Map();
let saves = 0;

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

async function put(fields) {
  const body = new URLSearchParams({ writer: page, count: ++saves, ...fields });
  try {
    // A request can outlive its page only if it is small.
    const response = await ask(URL, body, { keepalive: body.toString().length < 30_000 });
    return response.ok || response.status === 409 ? { ok: response.ok, ...(await response.json()) } : null;
  } catch {
    return null;
  }
}

class Draft {
  constructor(box, place, earlier) {
    const { version, untouched } = box.dataset;
    Object.assign(this, { box, place, key: PREFIX + place });
    this.version = version ? Number(version) : (earlier?.version ?? this.sentVersion());
    this.blank = untouched === undefined ? "" : box.defaultValue;
    this.saved = version ? box.defaultValue : this.blank; // what needs no saving
    this.state = box.parentElement.querySelector(".draft-state");
    if (!this.state) box.after((this.state = make("p", { className: "hint draft-state" })));
    clearTimeout(earlier?.timer);
    if (this.dirty) this.typed();
    else if (this.local) this.recover(this.local);
    else if (!version) this.pull({ again: true });
  }

  sentVersion() {
    return parseInt(this.box.form.elements.draft?.value, 10) || 0;
  }

  get dirty() {
    return this.box.value !== this.saved;
  }

  get local() {
    try {
      return JSON.parse(localStorage.getItem(this.key));
    } catch {
      return null;
    }
  }

  set local(copy) {
    try {
      if (copy) localStorage.setItem(this.key, JSON.stringify(copy));
      else localStorage.removeItem(this.key);
      this.stored = true;
    } catch {
      this.stored = false;
    }
  }

  say(words) {
    const length = this.box.value.length;
    const near = length > 0.9 * MAX_LENGTH;
    const count = near ? ` · ${length.toLocaleString("en")} of 100,000 characters` : "";
    this.state.textContent = length ? words + count : "";
  }

  show(text) {
    if (text === this.box.value) return;
    this.box.value = text;
    this.box.form.dataset.kept = "";
    this.say("Draft restored");
  }

  typed() {
    this.local = { body: this.box.value, base: this.version, writer: page, count: ++saves };
    this.say("");
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), PAUSE);
  }

  async save() {
    clearTimeout(this.timer);
    if (this.choice) return;
    const body = this.box.value;
    const answer = await put({ place: this.place, body, base: this.version });
    if (drafts.get(this.place) === this) this.heard(answer, body);
  }

  // Text that never reached the server: perhaps it was sent, or another device has moved on.
  async recover(copy) {
    const before = this.box.value;
    const answer = await put({ place: this.place, ...copy });
    if (answer?.sent) {
      if (this.local?.body === copy.body) this.local = null;
      return this.pull();
    }
    if (this.box.value !== before) return this.offer(copy.body, answer?.version ?? this.version);
    this.version = copy.base;
    this.show(copy.body);
    this.heard(answer, copy.body);
  }

  heard(answer, body) {
    if (!answer) {
      this.say(this.stored === false ? "Not saved" : "Saved on this device only");
    } else if (answer.ok) {
      if (answer.version < this.version) return;
      this.version = answer.version;
      this.saved = body;
      if (this.dirty) return;
      this.local = null;
      this.say("Draft saved");
    } else if (body !== this.box.value) {
      // Overtaken by a later save, which gets its own answer.
    } else if (answer.sent) {
      this.version = answer.version;
      this.saved = body;
      this.local = null;
      this.say("This text has been posted");
    } else if (answer.body) {
      this.offer(answer.body, answer.version);
    } else {
      this.version = answer.version;
      this.saved = body; // saved again only if more is typed
      this.say("Saved on this device only");
    }
  }

  offer(other, version) {
    const settle = (text) => () => {
      this.choice.remove();
      Object.assign(this, { choice: null, version });
      this.box.value = text();
      this.box.focus();
      this.typed();
    };
    const button = (textContent, text) =>
      make("button", { type: "button", className: "small", textContent, onclick: settle(text) });
    const row = make("div", { className: "row" });
    row.append(
      button("Keep both", () => `${other}\n\n${this.box.value}`),
      button("Use that one", () => other),
      button("Keep this one", () => this.box.value),
    );
    this.choice?.remove();
    this.choice = make("div", { className: "notice stack", role: "status" });
    this.choice.append(
      make("p", { textContent: "You have a different draft, from another tab or device:" }),
      make("p", { className: "stray-text", textContent: other }),
      row,
    );
    this.box.after(this.choice);
  }

  // `again` fetches even the version that this page knows, for a box that may not show it.
  async pull({ again = false } = {}) {
    try {
      const response = await ask(`${URL}?${new URLSearchParams({ place: this.place })}`);
      const { version, body } = await response.json();
      if (this.dirty || this.local || version < this.version) return;
      if (version === this.version && !again) return;
      this.version = version;
      this.saved = body || this.blank;
      this.show(this.saved);
    } catch {
      // Offline or signed out: the box stays as it is.
    }
  }
}

function placeOf(form) {
  const path = form.getAttribute("action")?.split("?")[0].slice(campaign.length);
  return form.dataset.draft ?? (path?.includes("/move/") ? path : null);
}

function draftOf(form) {
  const draft = form && drafts.get(placeOf(form));
  return draft?.box.form === form ? draft : null;
}

function watch() {
  for (const box of document.querySelectorAll("form textarea.writing")) {
    const place = placeOf(box.form);
    const earlier = drafts.get(place);
    if (place && earlier?.box !== box) drafts.set(place, new Draft(box, place, earlier));
  }
  for (const stray of document.querySelectorAll(".stray")) {
    stray.hidden = Boolean(drafts.get(stray.dataset.place)?.box.isConnected);
  }
}

function catchUp() {
  for (const draft of drafts.values()) {
    if (draft.dirty) draft.save();
    else if (!document.hidden && draft.box.isConnected) draft.pull();
  }
}

// Going back shows the page as it was, perhaps with text that has since been posted.
async function resume(draft) {
  if (draft.dirty) await draft.save();
  await draft.pull({ again: true });
}

// Text typed offline, into a form that is not on this page and may never be again.
async function sendLeftovers() {
  for (const [key, copy] of Object.entries(localStorage)) {
    const place = key.slice(PREFIX.length);
    if (!key.startsWith(PREFIX) || drafts.has(place)) continue;
    const answer = await put({ place, ...JSON.parse(copy) });
    if ((answer?.ok || answer?.sent) && localStorage[key] === copy) localStorage.removeItem(key);
  }
}

document.addEventListener("input", ({ target }) => {
  if (target.matches("textarea.writing")) draftOf(target.form)?.typed();
});

document.addEventListener("click", ({ target }) => {
  const stray = target.closest("[data-stray]")?.closest(".stray");
  if (!stray) return;
  const text = stray.querySelector(".stray-text").textContent;
  if (target.dataset.stray === "take") append(document.getElementById("body"), text);
  put({ place: stray.dataset.place, body: "", base: stray.dataset.version });
  stray.remove();
});

onSending("draft", (form) => draftOf(form) && `${draftOf(form).version}:${page}`);
document.addEventListener("htmx:afterSettle", watch);
document.addEventListener("visibilitychange", catchUp);
document.addEventListener("returned", () => drafts.forEach(resume));
addEventListener("online", catchUp);
watch();
sendLeftovers().catch(() => {}); // storage may be turned off
