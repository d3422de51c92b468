// The reply box's tabs, and the other parts of a scene that follow the game outside its side.
// The text box itself is never redrawn, and no news changes what its button does under a writer.
import { textFrom } from "./ask.js";
import { GONE, make } from "./say.js";

const CHANGED = "This has changed while you were writing. Look at it again, above.";
const IN_BOX = ["enter", "tabs", "facts", "chosen", "prompt", "send", "instead"];

const byId = (id) => document.getElementById(id);
const hasText = () => Boolean(byId("body")?.value.trim());
export const chosen = () => byId("chosen")?.dataset.choice;

const linked = new URLSearchParams(location.search);
export const linkedTo = ["move", "card"].find((name) => linked.has(name));
let turn = 0; // counts their choices, so that a late answer is dropped
let asked = null; // what the poll in flight was told

function inUse() {
  const box = byId("composer");
  const typing = document.activeElement?.matches("#body, #chosen :is(input, select, textarea)");
  return hasText() || typing || Boolean(box.querySelector("#chosen[data-kept], #chosen > [name=move], [role=alert]"));
}

function wanted() {
  if (!byId("composer") || !(byId("composer").matches("[data-picked]") || inUse())) return {};
  if (!hasText()) return { move: chosen() };
  return { move: chosen().includes(".") ? chosen() : "", keep: 1 };
}

// Beside the button, since a long text pushes the top of the box off the screen.
function warn(textContent) {
  hush();
  byId("send").before(make("p", { className: "notice", role: "alert", textContent }));
  // Another tab may have made the move, and sent this very text with it.
  if (textContent === GONE) document.dispatchEvent(new Event("returned"));
}

function hush() {
  for (const each of document.querySelectorAll("#composer > .notice:not(.went-through)")) each.remove();
}

function replace(old, fresh) {
  for (const { id } of old.querySelectorAll("details[id][open]")) fresh.querySelector(`#${id}`)?.setAttribute("open", "");
  if (old.outerHTML === fresh.outerHTML) return;
  const focus = old.contains(document.activeElement) && document.activeElement;
  old.replaceWith(fresh);
  htmx.process(fresh);
  if (!focus) return;
  const twin = [fresh, ...fresh.querySelectorAll("button, summary, a")].find((each) =>
    focus.name ? each.name === focus.name && each.value === focus.value : each.textContent === focus.textContent && each.tagName === focus.tagName,
  );
  (twin ?? document.querySelector("#tabs [aria-pressed=true]"))?.focus({ preventScroll: true });
}

const partsOf = (html) => new DOMParser().parseFromString(html, "text/html").getElementById("parts")?.content;

function redraw(html, kept = []) {
  const before = byId("chosen");
  for (const fresh of [...(partsOf(html)?.children ?? [])]) {
    if (byId(fresh.id) && !kept.includes(fresh.id)) replace(byId(fresh.id), document.importNode(fresh, true));
  }
  if (byId("chosen") === before) return;
  byId("body").placeholder = byId("prompt").textContent;
  byId("composer").dispatchEvent(new Event("redrawn", { bubbles: true }));
}

// A link's answers count as typed, so that they are kept. The skill is first: it may clear the rest.
export function noteGiven(box, query = linked) {
  for (const name of query.has("f-skill") ? ["f-skill", ...query.keys()] : query.keys()) {
    if (name.startsWith("f-")) box.elements[name]?.dispatchEvent?.(new Event("prefilled", { bubbles: true }));
  }
}

// `query` holds the choice as `move`, and any answers to begin with.
export async function choose(query, { byReader = true } = {}) {
  const box = byId("composer");
  const mine = ++turn;
  query.set("keep", 1);
  const html = await textFrom(`${box.dataset.tabs}?${query}`, () => box);
  if (!html || mine !== turn || box !== byId("composer") || box.matches(".htmx-request")) return;
  turn += 1;
  for (const each of box.querySelectorAll("details.pop")) each.open = false;
  hush();
  redraw(html);
  const gone = query.get("move") && !chosen();
  box.toggleAttribute("data-picked", !gone);
  if (gone && (byReader || hasText())) warn(GONE);
  noteGiven(box, query);
  box.dispatchEvent(new Event("chosen", { bubbles: true }));
  if (byReader && !gone) byId("tabs").querySelector("[aria-pressed=true]").focus({ preventScroll: true });
}

document.addEventListener("click", async (event) => {
  const control = event.target.closest("#composer [name=attach], a[data-move]");
  if (!control || !byId("composer") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (control.ariaPressed === "true") return;
  await choose(new URLSearchParams(control.search ?? { move: control.value }));
  const { top } = byId("composer").getBoundingClientRect();
  if (control.href || top < 0) byId("composer").scrollIntoView();
});

for (const name of ["input", "change", "prefilled"]) {
  document.addEventListener(name, ({ target }) => {
    if (target.matches("#composer, #chosen *")) byId("chosen").dataset.kept = "";
  });
}

// The button that has just been pressed now makes the next move, which a second Enter must not.
document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id !== "composer" || document.activeElement.matches("#body, [role=alert]")) return;
  byId("tabs").querySelector("[aria-pressed=true]").focus({ preventScroll: true });
});

document.addEventListener("polling", ({ detail: url }) => {
  asked = { query: wanted(), turn, box: byId("composer") };
  for (const pair of Object.entries(asked.query)) url.searchParams.set(...pair);
});

document.addEventListener("news", ({ detail: html }) => {
  const box = byId("composer");
  if (!box) return redraw(html);
  if (asked.turn !== turn || asked.box !== box) return redraw(html, IN_BOX);
  if (JSON.stringify(asked.query) !== JSON.stringify(wanted())) {
    redraw(html, IN_BOX);
    return document.dispatchEvent(new Event("outdated"));
  }
  const [was, facts] = [chosen(), byId("facts").textContent];
  const parts = partsOf(html);
  const stands = parts?.getElementById("chosen")?.dataset.choice === was && !parts.getElementById("send").disabled;
  redraw(html, stands && inUse() ? ["chosen"] : []);
  if (chosen() !== was) box.removeAttribute("data-picked");
  if (!was.includes(".") || !hasText()) return;
  if (chosen() !== was) warn(GONE);
  else if (byId("facts").textContent !== facts) warn(CHANGED);
});

// A reload must not choose again, long after.
if (linkedTo) {
  if (linkedTo === "move" || chosen()?.startsWith(`${linked.get("card")}.`)) byId("composer")?.toggleAttribute("data-picked", true);
  const url = new URL(location);
  for (const name of linked.keys()) {
    if (name.startsWith("f-") && byId("chosen")) byId("chosen").dataset.kept = "";
    if (/^(move$|card$|f-)/.test(name)) url.searchParams.delete(name);
  }
  history.replaceState(null, "", url);
}
