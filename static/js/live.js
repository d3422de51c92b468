// Keeps a page's #live part, and a thread's posts, up to date without touching what is being typed.
import { announce } from "./say.js";

const live = () => document.getElementById("live");
const lastPost = () => document.querySelector("#posts > article:last-of-type");
const isTyping = () => document.activeElement?.matches("#live :is(textarea, input, select)");

let queue = Promise.resolve();
let forced = false;
let held = null;
let sentFrom = null; // the id of the card or form whose move has just been accepted

// One request at a time, so that no post is fetched twice.
export function refresh({ force = false } = {}) {
  queue = queue.then(() => ask(force)).catch(() => {});
  return queue;
}

async function ask(force) {
  if (!live()) return;
  forced = force;
  const url = new URL(live().dataset.poll, location.href);
  if (!force) url.searchParams.set("revision", live().dataset.revision);
  const last = lastPost();
  if (document.querySelector("#posts[data-at-end]")) {
    url.searchParams.set("after", last?.id.slice("p-".length) ?? "");
  }
  const shown = [...document.querySelectorAll("#posts > article")].slice(-50);
  const editions = shown.map((post) => `${post.id.slice("p-".length)}.${post.dataset.edition}`);
  if (shown.length) url.searchParams.set("shown", editions.join("-"));
  await htmx.ajax("GET", url.pathname + url.search, { source: live(), swap: "outerHTML" });
  const newest = lastPost();
  const arrived = newest && !shown.some((post) => post.id === newest.id);
  if (arrived) announce(newest.innerText.slice(0, 400));
  else if (force) announce("Updated.");
  // The dice are on the card while it still wants something of us, and otherwise on the new post.
  if (sentFrom && arrived) {
    const card = document.querySelector(`#${sentFrom}.mine`);
    (card ?? newest).scrollIntoView({ block: card ? "start" : "nearest" });
  }
  if (force) sentFrom = null;
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "live" || !detail.shouldSwap) return;
  if (isTyping() && !forced) {
    // New posts still land. The revision stays old, so the next poll asks again.
    detail.swapOverride = "none";
    return;
  }
  const focus = document.activeElement;
  held = {
    forms: [...live().querySelectorAll("form[data-kept], form.htmx-request")],
    unfolded: [...live().querySelectorAll("details[id][open]")].map((each) => each.id),
    focus: live().contains(focus) || (forced && focus === document.body) ? focus : null,
  };
  // Taken out first, or htmx would strip their handlers along with the old region's.
  for (const form of held.forms) form.remove();
});

// A form whose card has gone stays, for the sake of its text.
function strand(form, region) {
  region.append(form);
  if (form.querySelector(".notice")) return;
  const textContent = "The game has moved on, and this move is no longer open. Your text is kept.";
  form.prepend(Object.assign(document.createElement("p"), { className: "notice", textContent }));
}

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id !== "live" || !held) return;
  const { forms, unfolded, focus } = held;
  held = null;
  for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
  for (const form of forms) {
    const twin = document.getElementById(form.id);
    if (twin) twin.replaceWith(form);
    else if (form.querySelector("[role=alert]") || form.elements.body?.value) strand(form, target);
  }
  if (!focus) return;
  const again = target.contains(focus) ? focus : focus.id && document.getElementById(focus.id);
  (again || target).focus({ preventScroll: true });
});

// A post that has changed is redrawn, unless something is being written inside it.
document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  if (detail.target.matches("article:has(textarea, input:not([type=hidden]))")) detail.shouldSwap = false;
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
  refresh({ force: true });
});

document.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
  const changed = xhr.status === 200 && xhr.getResponseHeader("HX-Trigger-After-Settle");
  if (changed && elt.matches("#composer, #live form[id]")) sentFrom = (elt.closest(".card[id]") ?? elt).id;
});

// Back and Forward show a stored page. The browser refills its forms just after this event.
addEventListener("pageshow", ({ persisted }) => {
  const stored = persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (stored) setTimeout(() => document.dispatchEvent(new Event("returned")));
});

document.addEventListener("returned", () => refresh());
document.addEventListener("changed", () => refresh({ force: true }));
document.addEventListener("visibilitychange", () => document.hidden || refresh());
setInterval(() => document.hidden || refresh(), (document.body.dataset.pollSeconds || 20) * 1000);

if (!location.hash) document.getElementById("unread")?.scrollIntoView();
