// Keeps the odds in an open form up to date. The form takes the game's new stamp only when its
// reader has had the new odds before them, so until then the site refuses the move.
import { isOnScreen, watchScreen } from "./screen.js";

const GLANCE = 600; // milliseconds: a finger that is already on its way has not read them
const PAUSE = 300; // in typing
const TYPED = ':is(textarea, input:not([type]), [type=number])[name^="f-"]';
const unseen = new WeakSet();
const waiting = new Map(); // for each preview, the stamp that goes with it
let typing;

export function refreshOdds(preview) {
  // A lost answer leaves the old stamp, which is safe.
  htmx.ajax("POST", preview.getAttribute("hx-post"), { source: preview }).catch(() => {});
}

// A field reports a change only when it is left, which on a phone may be for the button.
document.addEventListener("input", ({ target }) => {
  const preview = target.matches(TYPED) && target.form?.querySelector(".preview[hx-post]");
  if (!preview) return;
  clearTimeout(typing);
  typing = setTimeout(() => preview.isConnected && refreshOdds(preview), PAUSE);
});

// What can be chosen, and what each choice is called.
function choices(root) {
  const controls = [...root.querySelectorAll('[name^="f-"]:not([type=hidden]), select[name^="f-"] option')];
  const words = (each) => (each.closest("option, label.check")?.textContent ?? "").trim();
  return JSON.stringify(controls.map((each) => [each.name, each.disabled, words(each)]));
}

// An untouched number or text follows the game when it is sent, so it must show the game's value.
function followGame(form, now) {
  const { shown } = form.elements;
  if (!shown) return;
  const [before, after] = [shown.value, now.dataset.shown].map((each) => JSON.parse(each));
  for (const field of form.querySelectorAll(TYPED)) {
    const name = field.name.slice("f-".length);
    const [was, is] = [before, after].map((answers) => answers[name]?.[0] ?? "");
    if (field.value !== was || was === is) continue;
    field.defaultValue = is;
    if (field.value !== is) field.value = is;
    before[name] = after[name];
  }
  shown.defaultValue = JSON.stringify(before);
  for (const { id, textContent } of now.content.querySelectorAll(".hint[id]")) {
    const hint = document.getElementById(id);
    if (hint?.matches(".hint") && hint.textContent !== textContent) hint.textContent = textContent;
  }
}

const look = watchScreen(() => {
  for (const [preview, wait] of waiting) {
    if (!preview.isConnected) waiting.delete(preview);
    else if (!wait.timer && isOnScreen(preview)) wait.timer = setTimeout(() => glanced(preview, wait), GLANCE);
  }
});

function glanced(preview, wait) {
  wait.timer = null;
  if (waiting.get(preview) !== wait || document.hidden || !isOnScreen(preview)) return;
  // Firefox would carry a `value` over a reload, into a newer form.
  preview.closest("form").elements.stamp.defaultValue = wait.stamp;
  waiting.delete(preview);
  unseen.delete(preview);
  preview.classList.remove("changed");
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const preview = detail.target;
  if (!preview.matches(".preview[hx-post]") || !detail.shouldSwap) return;
  const answer = new DOMParser().parseFromString(`<body>${detail.serverResponse}`, "text/html").body;
  const now = answer.querySelector("template[data-shown]");
  const form = preview.closest("form");
  const changed = answer.textContent.trim() !== preview.textContent.trim();
  detail.shouldSwap = changed; // or a screen reader would speak them at every poll
  waiting.delete(preview);
  if (!now) return;
  followGame(form, now);
  if (!form.elements.stamp || form.elements.stamp.value === now.dataset.stamp) return;
  if (changed) unseen.add(preview);
  // A change that the odds don't show, or other things to choose from, is left to the refusal.
  if (!unseen.has(preview) || choices(now.content) !== choices(form)) return;
  waiting.set(preview, { stamp: now.dataset.stamp });
  preview.classList.add("changed");
  look();
});
