// Saves what is typed to the server, and to this browser until the server has it.
import { ask, isSending, onAccepted, onSending } from "./ask.js";
import { complain, make } from "./say.js";
import { shelf } from "./shelf.js";
import { append, campaign } from "./typing.js";

const PAUSE = 700;
const MAX_LENGTH = 100_000;
const URL = `${campaign}draft/`;
const random = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
const page = random();
const copies = shelf("draft");
const lastSave = shelf("saved");
const drafts = new Map();
const onDevice = document.getElementById("on-device");
let saves = 0;

async function put(fields) {
  const body = new URLSearchParams({ writer: page, count: ++saves, key: random(), ...fields });
  try {
    // A request can outlive its page only if it is small.
    const response = await ask(URL, body, { keepalive: body.toString().length < 30_000 });
    return response.ok || [400, 409].includes(response.status) ? { ok: response.ok, ...(await response.json()) } : null;
  } catch {
    return null;
  }
}

// The server's draft, and whether the text with this key has been sent. Null if it cannot say.
export async function fetchDraft(place, key) {
  try {
    return await (await ask(`${URL}?${new URLSearchParams({ place, key })}`)).json();
  } catch {
    return null;
  }
}

// Whether one change left so little at either end of a text that it is now another text.
function isReplaced(old, text) {
  const most = Math.min(old.length, text.length, 20);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === text[head]) head += 1;
  while (tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail += 1;
  return head + tail < Math.min(old.length / 4, 20);
}

// `key` names the text on every device, so that the server takes it only once, however reworded.
class Draft {
  constructor(box, place, earlier) {
    const { version, untouched } = box.dataset;
    Object.assign(this, { box, place, last: box.value });
    this.version = version ? Number(version) : (earlier?.version ?? this.sentVersion());
    this.key = box.form.elements.draft_key?.value || (box.value && earlier?.key) || random();
    this.blank = untouched === undefined ? "" : box.defaultValue;
    this.saved = version ? box.defaultValue : this.blank; // what needs no saving
    box.draft = this; // for push/device.js
    box.autocomplete = "off"; // or going back would refill it
    this.say("");
    clearTimeout(earlier?.timer);
    if (this.dirty) this.typed();
    else if (this.local) this.recover(this.local);
    else if (!version || this.behind) this.pull({ again: true });
  }

  // A reload can draw the page while the page before it is still saving.
  get behind() {
    const last = lastSave.get("");
    return last?.place === this.place && last.version > this.version;
  }

  sentVersion() {
    return parseInt(this.box.form.elements.draft?.value, 10) || 0;
  }

  get dirty() {
    return this.box.value !== this.saved;
  }

  // An edit that changes nothing is no draft.
  get fields() {
    const { value } = this.box;
    return { body: value === this.blank ? "" : value, base: this.version, key: this.key };
  }

  get local() {
    return copies.get(this.place);
  }

  set local(copy) {
    this.stored = copies.set(this.place, copy);
  }

  say(words) {
    const length = this.box.value.length;
    const near = length > 0.9 * MAX_LENGTH;
    const count = near ? ` · ${length.toLocaleString("en")} of 100,000 characters` : "";
    let state = this.box.parentElement?.querySelector(".draft-state");
    if (!state) this.box.after((state = make("p", { className: "hint draft-state" })));
    state.textContent = length ? words + count : "";
  }

  show(text) {
    if (text === this.box.value) return;
    this.last = this.box.value = text;
    this.box.form.dataset.kept = "";
    this.say("Draft restored");
  }

  typed() {
    // After a send with no answer, only the server can say whether this is a new post.
    if ((!this.unanswered || this.arrived) && isReplaced(this.last, this.box.value)) this.renew();
    this.last = this.box.value;
    this.local = { ...this.fields, writer: page, count: ++saves };
    this.say("");
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), PAUSE);
  }

  async save() {
    clearTimeout(this.timer);
    if (this.choice) return;
    const { key, box } = this;
    const body = box.value;
    const answer = await put({ place: this.place, ...this.fields });
    if (drafts.get(this.place) === this && key === this.key) this.heard(answer, body);
  }

  // After a send with no answer, news may be of that very post.
  async confirm() {
    const { box } = this;
    if (!this.unanswered || this.arrived || !(await fetchDraft(this.place, this.key))?.sent) return;
    // A second sending gets its own answer.
    if (!this.unanswered || !box.isConnected || box.form.matches(".htmx-request, :has(.went-through)")) return;
    this.arrived = true;
    this.moveOn();
    complain(box, "The connection dropped, but it went through.", { focus: false }).className = "notice success";
    box.dispatchEvent(new Event("arrived", { bubbles: true }));
  }

  // A move with no words has none to replace, so any change to its form makes the next one new.
  moveOn() {
    if (this.arrived && this.wordless && this.altered) this.renew();
  }

  renew() {
    this.key = random();
    this.unanswered = this.arrived = false;
  }

  // The text needs no more saving.
  settle() {
    clearTimeout(this.timer);
    Object.assign(this, { saved: this.box.value, local: null, unanswered: false });
  }

  discard() {
    this.choice?.remove();
    this.choice = null;
    this.show(this.blank);
    this.typed(); // leaves a copy, for the next page to send if this save fails
    this.save();
  }

  // Text that never reached the server: perhaps it was sent, or another device has moved on.
  async recover(copy) {
    const before = this.box.value;
    copy.key ??= random();
    const answer = await put({ place: this.place, ...copy });
    if (answer?.sent || answer?.late || (answer && !copy.body)) {
      if (this.local?.count === copy.count) this.local = null;
      return this.pull({ again: true });
    }
    if (this.box.value !== before) return this.offer({ ...copy, version: answer?.version ?? this.version });
    Object.assign(this, { version: copy.base, key: copy.key });
    this.show(copy.body || this.blank);
    this.heard(answer, this.box.value);
  }

  heard(answer, body) {
    if (!answer || answer.errors) {
      const state = this.stored === false ? "Not saved" : "Saved on this device only";
      const why = answer?.errors.body;
      this.say(state);
      if (why && this.box.form?.querySelector(":scope > [role=alert]") === null) {
        this.warning = complain(this.box, `${state}. ${why}`, { focus: false });
      }
    } else if (answer.late) {
      // Overtaken by a later save or by the post, which gets its own answer.
    } else if (answer.ok && !answer.sent) {
      this.warning?.remove();
      if (answer.version < this.version) return;
      Object.assign(this, { version: answer.version, saved: body });
      lastSave.set("", { place: this.place, version: answer.version });
      if (!this.unanswered) this.key = answer.key || this.key;
      if (this.dirty) return;
      this.local = null;
      this.say("Draft saved");
    } else if (body !== this.box.value) {
      // A later save is coming.
    } else if (answer.sent) {
      Object.assign(this, { saved: body, local: null });
      this.say("This text has been posted");
    } else {
      this.offer(answer);
    }
  }

  offer({ body: other, version, key }) {
    const choose = (text) => () => {
      this.choice.remove();
      Object.assign(this, { choice: null, version });
      this.last = this.box.value = text();
      if (this.last.startsWith(other)) this.key = key;
      this.box.focus();
      this.typed();
    };
    const button = (textContent, text) =>
      make("button", { type: "button", className: "small", textContent, onclick: choose(text) });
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
    const answer = await fetchDraft(this.place, this.key);
    if (!answer || this.dirty || this.local || answer.version < this.version) return;
    if (answer.version === this.version && !again) return;
    // The text stays, since its writer may be correcting it. A save learns if it is what was posted.
    if (this.unanswered && answer.sent) return this.save();
    if (answer.body || this.box.value !== this.blank) this.key = answer.key || random();
    this.version = answer.version;
    this.saved = answer.body || this.blank;
    this.show(this.saved);
  }
}

export function placeOf(form) {
  const path = form.getAttribute("action")?.split("?")[0].slice(campaign.length);
  return form.dataset.draft ?? (path?.includes("/move/") ? path : null);
}

function draftOf(form) {
  const draft = form && drafts.get(placeOf(form));
  return draft?.box.form === form ? draft : null;
}

// A move with no box is sent only once too.
export const keyOf = (form) => draftOf(form)?.key ?? (form.dataset.key ??= random());

export function watch() {
  for (const box of document.querySelectorAll("form textarea.writing")) {
    // A form has one draft, which is of its first box.
    const place = box.form.querySelector("textarea.writing") === box && placeOf(box.form);
    const earlier = drafts.get(place);
    if (place && earlier?.box !== box) drafts.set(place, new Draft(box, place, earlier));
    else if (earlier?.choice?.isConnected === false) box.after(earlier.choice);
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
  let arrived;
  for (const place of copies.places()) {
    const copy = copies.get(place);
    if (!copy || drafts.has(place)) continue;
    const answer = await put({ place, ...copy });
    const done = answer && (answer.ok || !copy.body);
    if (done && copies.get(place)?.count === copy.count) arrived = copies.set(place, null);
  }
  if (arrived && onDevice) location.reload(); // the page was drawn without it
}

// For Your drafts, which the server draws from what it has.
function listCopies() {
  for (const place of copies.places()) {
    const body = copies.get(place)?.body;
    if (!body) continue;
    const card = onDevice.content.firstElementChild.cloneNode(true);
    Object.assign(card.querySelector("textarea"), { id: place, value: body });
    card.querySelector("[data-copy]").dataset.copy = place;
    card.querySelector(".danger").onclick = () => copies.set(place, null) && location.reload();
    onDevice.after(card);
    document.getElementById("no-drafts")?.remove();
  }
}

// A browser refills forms on a reload or Back, Firefox even with text that has since been posted.
// What was really left unsent comes from the drafts, and from answers.js.
function undoRefilling() {
  if (!/reload|back/.test(performance.getEntriesByType("navigation")[0]?.type)) return;
  for (const form of document.forms) {
    if (placeOf(form) && document.activeElement?.form !== form) form.reset();
  }
}

for (const name of ["input", "redrawn"]) {
  document.addEventListener(name, ({ target }) => {
    const draft = draftOf(target.closest("form"));
    if (!draft) return;
    draft.altered = true;
    draft.moveOn();
    if (target === draft.box) draft.typed();
  });
}

document.addEventListener("click", ({ target }) => {
  const stray = target.closest("[data-stray]")?.closest(".stray");
  if (!stray) return;
  const text = stray.querySelector(".stray-text").textContent;
  if (target.dataset.stray === "take") append(document.getElementById("body"), text);
  put({ place: stray.dataset.place, body: "", base: stray.dataset.version });
  stray.remove();
});

document.addEventListener("click", ({ target }) => {
  // All of the page's drafts: a refused edit may have moved on to a newer revision.
  if (target.closest("[data-discard]")) drafts.forEach((draft) => draft.discard());
});

// "Send it as a new post", when it had gone through before.
document.addEventListener(
  "submit",
  ({ target, submitter }) => {
    if (submitter?.matches("[name=resent][value=new]")) draftOf(target).key = random();
  },
  true,
);

// Sending takes the place of the next save, unless it fails.
document.addEventListener("htmx:beforeSend", ({ detail }) => {
  const draft = isSending(detail) && draftOf(detail.elt);
  if (!draft) return;
  Object.assign(draft, { unanswered: true, arrived: false, altered: false, wordless: !draft.box.value });
  clearTimeout(draft.timer);
  detail.xhr.addEventListener("loadend", () => drafts.get(draft.place) === draft && draft.dirty && draft.save());
});

// The news that it had gone through replaces whatever the form said before.
document.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
  if (xhr.getResponseHeader("HX-Reswap") !== "afterbegin") return;
  for (const old of elt.querySelectorAll(":scope > .notice")) old.remove();
  elt.dataset.kept = "";
});

onAccepted((form) => draftOf(form)?.settle());
onSending("draft", (form) => form && placeOf(form) && `${draftOf(form)?.version ?? 0}:${page}:${++saves}`);
onSending("draft_key", (form) => form && placeOf(form) && keyOf(form));
document.addEventListener("htmx:afterSettle", watch);
document.addEventListener("visibilitychange", catchUp);
document.addEventListener("returned", () => drafts.forEach(resume));
document.addEventListener("news", () => drafts.forEach((draft) => draft.confirm()));
addEventListener("online", catchUp);
undoRefilling();
watch();
if (onDevice) listCopies();
sendLeftovers();
