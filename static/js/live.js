// Keeps a page's #live part, and a thread's posts, up to date without touching what is being typed.
import { refreshOdds } from "./odds.js";
import { announce, GONE, make } from "./say.js";
import { askForPosts } from "./story.js";

const LIVELY = 5 * 60_000; // how long a scene stays quick after it was last stirred
const QUICKER = 6;

const live = () => document.getElementById("live");
const isTyping = () => document.activeElement?.matches("#live :is(textarea, input, select)");
const isPressing = () => document.querySelector(":is(a, button, label, summary):active");
const isActing = () => isPressing() || document.querySelector("form.htmx-request");

// Forms that were left open in another pane of the side wait here, until it is shown again.
const parked = make("div", { hidden: true });
const paneOf = new WeakMap();

let queue = Promise.resolve();
let forced = false;
let patient = false; // this forced refresh gives way to a finger on a button
let gaveWay = false;
let owed = 0; // forced refreshes that have not begun
let moved = false; // the last answer showed that the game has changed
let lastStirred = Date.now(); // by the reader, or by news
let held = null;
let sentFrom = null; // the id of the card or form whose move has just been accepted

// One request at a time, so that no post is fetched twice.
export function refresh({ force = false } = {}) {
  const from = sentFrom;
  sentFrom = null;
  if (force) owed += 1;
  const begin = () => {
    if (force) owed -= 1;
    return ask(force, from, force);
  };
  queue = queue.then(begin).catch(() => {});
  return queue;
}

// Whether the finger came up within a second. A phone can leave a button looking pressed.
async function lifted() {
  for (let waits = 20; waits && isPressing(); waits--) await new Promise((resolve) => setTimeout(resolve, 50));
  return !isPressing();
}

async function ask(force, from, mayGiveWay) {
  if (!live()) return;
  [forced, patient, gaveWay] = [force, mayGiveWay, false];
  const url = new URL(live().dataset.poll, location.href);
  if (!force) url.searchParams.set("revision", live().dataset.revision);
  const arrival = askForPosts(url);
  document.dispatchEvent(new CustomEvent("polling", { detail: url }));
  const previews = [...document.querySelectorAll(".preview[hx-post]")];
  moved = false;
  await htmx.ajax("GET", url.pathname + url.search, { source: live(), swap: "outerHTML" });
  if (gaveWay) return ask(force, from, await lifted());
  if (moved) previews.filter((each) => each.isConnected).forEach(refreshOdds);
  // A sheet's editor has closed, so its link is where the reader was.
  if (from?.startsWith("change-")) document.getElementById(from)?.focus();
  const newest = arrival();
  // While a test is open, how its roll stands is in the reply box.
  const standing = (from === "composer" && document.getElementById("facts")?.innerText) || "";
  if (newest) announce(`${newest.innerText.slice(0, 400)} ${standing}`);
  else if (force) announce("Updated.");
  // The dice are on the card while it still wants something of us, and otherwise on the new post.
  if (from && newest) {
    const card = document.querySelector(`#${from}.mine`);
    (card ?? newest).scrollIntoView({ block: card ? "start" : "nearest" });
    document.querySelector(`#${from}[data-picked]`)?.scrollIntoView({ block: "nearest" });
  }
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "live" || !detail.shouldSwap) return;
  const isRefresh = detail.requestConfig.elt === detail.target;
  const isPoll = isRefresh && !forced;
  if (isRefresh) gaveWay = patient && Boolean(isPressing());
  if (isPoll ? owed || isActing() : isRefresh && gaveWay) {
    // It would shift a button under the finger, or show our own move before the refresh that
    // speaks it and gives it the focus.
    detail.shouldSwap = false;
    return;
  }
  moved = true;
  lastStirred = Date.now();
  document.dispatchEvent(new CustomEvent("news", { detail: detail.serverResponse }));
  if (isPoll && isTyping()) {
    // New posts still land. The revision stays old, so the next poll asks again.
    detail.swapOverride = "none";
    redrawCardInUse(detail.serverResponse);
    return;
  }
  const focus = document.activeElement;
  for (const form of live().querySelectorAll("form[data-kept]")) paneOf.set(form, live().dataset.pane);
  held = {
    inUse: [parked, live()].flatMap((each) => [...each.querySelectorAll("form[data-kept], :is(form, a).htmx-request")]),
    unfolded: [...live().querySelectorAll("details[id][open]")].map((each) => each.id),
    focus: live().contains(focus) || (forced && focus === document.body) ? focus : null,
  };
  // Taken out first, or htmx would strip their handlers along with the old region's.
  for (const each of held.inUse) each.remove();
  parked.replaceChildren();
});

// All of it but its buttons and forms: moving a field, even back to its place, closes the keyboard.
function redrawCardInUse(html) {
  const card = document.activeElement.closest("section.card[id]");
  const fresh = card && new DOMParser().parseFromString(html, "text/html").getElementById(card.id);
  if (!fresh) return;
  const facts = (each) => [...each.children].filter((part) => !part.matches("form, .offers, :has(form, .offers)"));
  for (const part of facts(card)) part.remove();
  card.prepend(...facts(fresh));
}

// A form whose card has gone stays, for the sake of its text.
function strand(form, region) {
  region.append(form);
  if (form.querySelector(".notice")) return;
  form.prepend(make("p", { className: "notice", textContent: GONE }));
}

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id !== "live" || !held) return;
  const { inUse, unfolded, focus } = held;
  held = null;
  for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
  for (const each of inUse) {
    const twin = document.getElementById(each.id);
    if (twin) twin.replaceWith(each);
    else if (paneOf.has(each) && paneOf.get(each) !== target.dataset.pane) document.body.appendChild(parked).append(each);
    else if (each.querySelector("[role=alert]") || each.elements?.body?.value) strand(each, target);
  }
  if (!focus) return;
  const again = target.contains(focus) ? focus : focus.id && document.getElementById(focus.id);
  (again || target).focus({ preventScroll: true });
});

document.addEventListener("input", ({ target }) => {
  const form = target.closest("#live form");
  if (form) form.dataset.kept = "";
});

// A form that was accepted has nothing left to keep.
document.addEventListener("htmx:afterRequest", ({ detail: { elt, successful } }) => {
  if (successful && elt.matches("#live form[hx-swap=none]")) delete elt.dataset.kept;
});

document.addEventListener("click", (event) => {
  const form = event.target.closest("#live [data-close]")?.closest("form");
  if (!form) return;
  event.preventDefault();
  delete form.dataset.kept;
  if (form.matches(".sheet-form")) sentFrom = form.id;
  refresh({ force: true });
});

document.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
  const changed = xhr.status === 200 && xhr.getResponseHeader("HX-Trigger-After-Settle");
  if (changed && elt.matches("#composer, #live form[id]")) sentFrom = (elt.closest(".card[id]") ?? elt).id;
  // A form opened as a page of its own has nothing around it to refresh.
  const back = changed && !live() && elt.querySelector("a[data-close]");
  if (back) location.replace(back.href);
});

// Back and Forward show a stored page. The browser refills its forms just after this event.
addEventListener("pageshow", ({ persisted }) => {
  const stored = persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (stored) setTimeout(() => document.dispatchEvent(new Event("returned")));
});

document.addEventListener("outdated", () => refresh({ force: true }));
document.addEventListener("returned", () => refresh());
document.addEventListener("changed", () => refresh({ force: true }));
document.addEventListener("visibilitychange", () => document.hidden || refresh());

for (const name of ["pointerdown", "keydown", "wheel", "visibilitychange"]) {
  document.addEventListener(name, () => (lastStirred = Date.now()), { passive: true });
}

// Each wait starts at the last answer, or on a slow connection polls would pile up.
function pollLater(skipped = 0) {
  setTimeout(async () => {
    const lively = document.getElementById("posts") && Date.now() - lastStirred < LIVELY;
    if (!lively && skipped < QUICKER - 1) return pollLater(skipped + 1);
    if (!document.hidden) await refresh();
    pollLater();
  }, ((document.body.dataset.pollSeconds || 20) * 1000) / QUICKER);
}
pollLater();
