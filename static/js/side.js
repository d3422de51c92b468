// The side of a scene: a rail on a wide screen, and otherwise a sheet drawn up over the story.
import { onSending } from "./ask.js";
import { refresh } from "./live.js";
import { complain } from "./say.js";
import { choose } from "./tabs.js";

const byId = (id) => document.getElementById(id);
const side = byId("side");
const wide = matchMedia("(min-width: 60rem)");
const shown = () => byId("live").dataset.pane;
const toBox = () => (byId("composer") ?? byId("awaited")).scrollIntoView();
let pane = shown();
let opener = null;

function draw(up) {
  side.classList.toggle("up", up);
  for (const each of [byId("story"), document.querySelector(".scene-top")]) each.inert = up;
}

// It has an entry in the history while it is up, so that Back puts it away.
function shut(then) {
  if (!side.matches(".up")) return then?.();
  draw(false);
  opener?.focus({ preventScroll: true });
  if (history.state !== "side") return then?.();
  if (then) addEventListener("popstate", () => setTimeout(then, 50), { once: true });
  history.back();
}

// A still pane stands outside #live, so no poll redraws it. Its own script fills it.
async function fill(link) {
  const [box, tab] = [byId(`pane-${pane}`), byId(`side-${pane}`)];
  if (!box) return;
  const address = (link ?? tab).href;
  try {
    (await import(box.dataset.script)).open(box, address, address !== tab.href);
  } catch {
    location = address;
  }
}

async function show(wanted, link) {
  pane = wanted;
  fill(link);
  draw(!wide.matches);
  if (!wide.matches && history.state !== "side") history.pushState("side", "");
  if (shown() !== pane) {
    side.ariaBusy = "true";
    await refresh({ force: true });
    if (pane !== wanted) return;
    side.ariaBusy = null;
    side.scrollTop = 0;
  }
  if (shown() === pane) return byId(`side-${pane}`).focus({ preventScroll: true });
  pane = shown();
  complain(side.querySelector(".side-tabs"), "That could not be opened. Try again in a moment.");
}

document.addEventListener("htmx:afterSwap", () => {
  for (const box of side.querySelectorAll(".still")) box.hidden = box.id !== `pane-${shown()}`;
  // A map may be shown or put away while the page is open.
  const [tab, twin] = [byId("side-map"), document.querySelector(".foot [data-side=map]")];
  if (!tab) twin?.remove();
  else if (!twin) byId("to-box").before(Object.assign(tab.cloneNode(true), { id: "" }));
});

document.addEventListener("polling", ({ detail: url }) => url.searchParams.set("side", pane));

document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a[data-side], a[data-character], a.name-link");
  if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    const wanted = link.dataset.side ?? ("character" in link.dataset ? link.pathname.match(/(\d+)\/$/)[1] : "notebook");
    if (side.matches(".up") && link.closest(".foot") && wanted === pane) return shut();
    if (!side.contains(link)) opener = link;
    show(wanted, link);
  } else if (side.matches(".up") && target.closest("a[data-move], #to-box")) {
    event.preventDefault();
    shut(toBox);
  } else if (target.closest("[data-shut]") || target.matches("main")) {
    shut();
  }
});

document.addEventListener("keydown", ({ key }) => key === "Escape" && shut());
wide.addEventListener("change", () => shut());
addEventListener("popstate", () => history.state === "side" || shut());

if (byId(`pane-${pane}`)) {
  byId(`pane-${pane}`).hidden = false;
  show(pane);
}

// Later pages may have followed since the box was drawn.
onSending("at_end", (form) => form?.id === "composer" && byId("posts").matches("[data-at-end]") && "1");

// Older links name the place where a test's card stood.
const [, card] = location.hash.match(/^#(?:live|card-(\d+))$/) ?? [];
if (card && document.querySelector(`#tabs > [value="${card}"][aria-pressed=false]`)) choose(new URLSearchParams({ move: card }));
if (card) byId(`card-${card}`)?.setAttribute("open", "");
if (card || location.hash === "#live") toBox();
