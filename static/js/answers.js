// Keeps, in this browser, the answers that a player has changed in a move's form or the reply box.
// An answer left as it was drawn is not kept, so it never covers a newer one.
import { onAccepted } from "./ask.js";
import { fetchDraft, keyOf, placeOf } from "./drafts.js";
import { shelf } from "./shelf.js";
import { choose, chosen, linkedTo, noteGiven } from "./tabs.js";

const WEEK = 7 * 24 * 3600 * 1000;
const kept = shelf("answers");
const seen = new WeakSet();

// A button answers only by being pressed, and its value is the page's.
const isAnswer = ({ name, type }) => type !== "hidden" && type !== "submit" && /^(f-|ask-|later-|poll-|speaker$|name$)/.test(name);
const tabOf = (control) => control.closest("#chosen")?.dataset.choice ?? "";
const idOf = (control) => tabOf(control) + control.name + (control.type === "checkbox" ? `=${control.value}` : "");
const valueOf = (control) => (control.type === "checkbox" ? control.checked : control.value);
const placeIn = (form) => (placeOf(form)?.startsWith("t/") ? placeOf(form) : null);

function asDrawn(control) {
  const { type, name, form, options } = control;
  if (type === "checkbox") return control.defaultChecked;
  if (type === "radio") return [...form.elements].find((each) => each.name === name && each.defaultChecked)?.value;
  if (!options) return control.defaultValue;
  return ([...options].find((each) => each.defaultSelected) ?? [...options].find((each) => !each.disabled))?.value;
}

// A post leaves its speaker chosen, which a reload would not.
const voices = document.querySelector("#composer select[name=speaker]");
const usualSpeaker = voices && asDrawn(voices);

function update(form, change = () => {}) {
  const record = kept.get(placeIn(form)) ?? { answers: {} };
  change(record);
  if (form.id === "composer") Object.assign(record, { move: chosen(), written: Boolean(form.elements.body.value) });
  const any = record.written || Object.keys(record.answers).length;
  kept.set(placeIn(form), any && { ...record, key: keyOf(form), at: Date.now() });
}

function note({ target, type }) {
  const { form } = target;
  if (!form || !placeIn(form)) return;
  update(form, ({ answers }) => {
    const speaker = voices && form.elements.speaker;
    if (speaker && speaker.value !== usualSpeaker) answers.speaker ??= { was: usualSpeaker, now: speaker.value };
    if (!isAnswer(target)) return;
    const [id, now] = [idOf(target), valueOf(target)];
    // Another roll was tapped on a sheet, and what was chosen for the last one is not meant for it.
    if (type === "prefilled" && target.name === "f-skill" && answers[id]?.now !== now) {
      for (const old of Object.keys(answers)) if (old.startsWith(`${tabOf(target)}f-`)) delete answers[old];
    }
    // A refused form is drawn again with its answers, so the first value is remembered.
    const { was } = answers[id] ?? { was: type === "prefilled" ? null : asDrawn(target) };
    if (now === was) delete answers[id];
    else answers[id] = { was, now };
  });
}

function fill(form) {
  const record = kept.get(placeIn(form));
  let changed = false;
  for (const control of [...form.elements].filter(isAnswer)) {
    const answer = record?.answers[idOf(control)];
    if (!answer || control.disabled) continue;
    const { now } = answer;
    if (control.options && ![...control.options].some((each) => each.value === now && !each.disabled)) continue;
    if (control.type === "radio" && control.value !== now) continue;
    if (asDrawn(control) === now) continue;
    answer.was = asDrawn(control);
    if (control.type === "checkbox") control.checked = now;
    else if (control.type === "radio") control.checked = true;
    else control.value = now;
    for (let fold = control; (fold = fold.parentElement.closest("form details")); ) fold.open = true;
    changed = true;
  }
  if (!changed) return;
  kept.set(placeIn(form), record);
  form.dataset.kept = "";
  htmx.process(form);
  form.dispatchEvent(new Event("change")); // for its odds
}

async function restore(form) {
  const place = placeIn(form);
  const record = kept.get(place);
  // They may have been sent from another device, or with an answer that never came.
  const sent = record && (await fetchDraft(place, record.key))?.sent;
  if (sent) kept.set(place, null);
  if (form.id === "composer") noteGiven(form);
  if (!record || sent) return;
  const pollFields = form.querySelector("div#add-poll");
  if (pollFields && Object.keys(record.answers).some((id) => id.startsWith("poll-"))) {
    // Without its query, which asks for the focus.
    await htmx.ajax("GET", form.querySelector("#open-poll").getAttribute("hx-get").split("?")[0], { target: pollFields, swap: "outerHTML" });
  }
  if (!form.isConnected) return;
  fill(form);
  if (form.id !== "composer" || linkedTo === "move" || kept.get(place)?.move !== record.move) return;
  // A tab is kept only with something in it, or it would stand before every move to come.
  // The text itself may not be back yet.
  const { move = chosen(), answers, written } = record;
  const answered = move && !linkedTo && Object.keys(answers).some((id) => id.startsWith(move));
  if ((answered || written) && move !== chosen()) await choose(new URLSearchParams({ move }), { byReader: false });
}

// On a slow connection a form can be answered before the scripts arrive.
function noteEarly(form) {
  for (const control of [...form.elements].filter(isAnswer)) {
    if ((control.type === "radio" && !control.checked) || valueOf(control) === (asDrawn(control) ?? "")) continue;
    htmx.process(form);
    control.dispatchEvent(new Event("input", { bubbles: true }));
    control.dispatchEvent(new Event("change", { bubbles: true }));
  }
}

function look(swapped) {
  for (const form of document.forms) {
    if (seen.has(form) || !placeIn(form)) continue;
    seen.add(form);
    if (swapped && form.id === "composer") (form.querySelector("[role=alert].error") ? update : fill)(form);
    else restore(form).catch(console.warn);
  }
}

// The reply box's other tabs keep theirs, unless they are moves in the same test.
function forget(form) {
  const place = form && placeIn(form);
  if (!place) return;
  const sent = form.elements.tab?.value.replace(/^([1-9]\d*).*/, "$1.");
  const others = Object.entries(kept.get(place)?.answers ?? {}).filter(([id]) => /^\d/.test(id) && !(sent && id.startsWith(sent)));
  kept.set(place, others.length && { answers: Object.fromEntries(others), key: "", at: Date.now() });
}

for (const place of kept.places()) if (!(kept.get(place)?.at > Date.now() - WEEK)) kept.set(place, null);
for (const name of ["input", "change", "prefilled"]) document.addEventListener(name, note);
document.addEventListener("chosen", ({ target }) => update(target));
document.addEventListener("redrawn", ({ target }) => setTimeout(() => fill(target)));
document.addEventListener("submit", ({ target }) => placeIn(target) && update(target));
document.addEventListener("click", ({ target }) => forget(target.closest("[data-close]")?.closest("form")));
document.addEventListener("htmx:afterSettle", () => look(true));
// Going back, WebKit empties the fields that have no autocomplete.
addEventListener("pageshow", ({ persisted }) => persisted && setTimeout(() => [...document.forms].filter(placeIn).forEach(fill)));
onAccepted(forget);
document.addEventListener("DOMContentLoaded", () => [...document.forms].filter(placeIn).forEach(noteEarly));
look(false);
