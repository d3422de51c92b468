// The side of a scene: a rail on a wide screen, and otherwise a sheet drawn up over the story.
import { onSending } from "./ask.js";
import { refresh } from "./live.js";
import { complain } from "./say.js";
import { choose } from "./tabs.js";

const byId = (id) => document.getElementById(id);
const side = byId("side");
const wide = matchMedia("(min-width: 60rem)");
const shown = () => byId("live").dataset.pane;
let pane = shown();
let opener = null;

function draw(up) {
  side.classList.toggle("up", up);
  for (const each of [byId("story"), document.querySelector(".scene-top")]) each.inert = up;
}

function shut() {
  if (!side.matches(".up")) return;
  draw(false);
  opener?.focus({ preventScroll: true });
}

async function show(wanted) {
  pane = wanted;
  draw(!wide.matches);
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

document.addEventListener("polling", ({ detail: url }) => url.searchParams.set("side", pane));

document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a[data-side], a[data-character]");
  if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    const wanted = link.dataset.side ?? link.pathname.match(/(\d+)\/$/)[1];
    if (side.matches(".up") && link.closest(".foot") && wanted === pane) return shut();
    if (!side.contains(link)) opener = link;
    show(wanted);
  } else if (target.closest("[data-shut], a[data-move], #to-box") || target.matches("main")) {
    shut();
  }
});

document.addEventListener("keydown", ({ key }) => key === "Escape" && shut());
wide.addEventListener("change", shut);

// Later pages may have followed since the box was drawn.
onSending("at_end", (form) => form?.id === "composer" && byId("posts").matches("[data-at-end]") && "1");

// Older links name the place where a test's card stood.
const [, card] = location.hash.match(/^#(?:live|card-(\d+))$/) ?? [];
if (card && document.querySelector(`#tabs > [value="${card}"][aria-pressed=false]`)) choose(new URLSearchParams({ move: card }));
if (card) byId(`card-${card}`)?.setAttribute("open", "");
if (card || location.hash === "#live") (byId("composer") ?? byId("awaited")).scrollIntoView();
