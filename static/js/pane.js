// The notebook in a scene's side. Its pages open in place, so the story and the reply box stay put.
import { announce, complain, make } from "./say.js";

const side = document.getElementById("side");
const trail = []; // where the reader has been: addresses, each with how far down it they were
let box;
let here;
let latest = 0;
let stale = false;

const isInUse = () => box.querySelector("textarea") || box.contains(document.activeElement);

function styled(html) {
  const sheets = [...html.querySelectorAll("link[data-sheet]")].filter((each) => {
    each.remove();
    return !document.querySelector(`link[href="${each.getAttribute("href")}"]`);
  });
  const loading = sheets.map((each) => new Promise((resolve) => (each.onload = each.onerror = resolve)));
  document.head.append(...sheets);
  return Promise.all(loading);
}

// What has no form made for the side is a whole page, of which the middle will do.
function contents(html) {
  const main = html.querySelector("main");
  if (!main) return html.body.childNodes;
  const back = make("a", { href: document.getElementById("side-notebook").href, textContent: "‹ Back" });
  back.dataset.back = "";
  const bar = make("p", { className: "tools side-tools" });
  bar.append(back);
  return [bar, ...main.childNodes];
}

async function fetched(address) {
  const headers = { "HX-Request": "true", "Pbp-Scene": box.dataset.scene };
  try {
    const response = await fetch(address, { headers, signal: AbortSignal.timeout(20_000) });
    if (response.ok) return new DOMParser().parseFromString(`<body>${await response.text()}`, "text/html");
    return response.status === 404 ? "There is nothing there now." : "That could not be opened. Reload the page.";
  } catch {
    return "The connection dropped. Try again in a moment.";
  }
}

// `quietly` redraws what is shown, and moves neither the focus nor the scroll.
async function load(address, { back = null, quietly = false } = {}) {
  const turn = ++latest;
  if (!quietly) box.ariaBusy = "true";
  const html = await fetched(address);
  if (typeof html !== "string") await styled(html);
  if (turn !== latest) return;
  box.ariaBusy = null;
  if (quietly && (typeof html === "string" || isInUse())) return;
  if (typeof html === "string") {
    if (!box.firstElementChild) box.append(make("span"));
    return complain(box.firstElementChild, html);
  }
  if (back) trail.pop();
  else if (here && here !== address && !box.querySelector("textarea")) trail.push({ address: here, top: side.scrollTop });
  [here, stale] = [address, false];
  box.replaceChildren(...contents(html));
  htmx.process(box);
  htmx.trigger(box, "htmx:afterSettle"); // which drafts and growing boxes wait for
  for (const { dataset } of box.querySelectorAll("[data-module]")) import(dataset.module);
  if (quietly || box.hidden) return;
  side.scrollTop = back?.top ?? 0;
  const heading = box.querySelector("textarea") ?? box.querySelector("h1, h2");
  if (heading?.matches("h1, h2")) heading.tabIndex = -1;
  heading?.focus({ preventScroll: true });
  announce(box.querySelector("[data-found]")?.textContent ?? "");
}

function follow(event) {
  const link = event.target.closest("a[data-back], a[data-here]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  while (trail.at(-1)?.address === here) trail.pop();
  const back = link.matches("[data-back]") ? (trail.at(-1) ?? { address: link.href }) : null;
  load(back?.address ?? link.href, { back });
}

function search(event) {
  const form = event.target;
  if (!form.matches("[data-here]")) return;
  event.preventDefault();
  load(`${form.action}?${new URLSearchParams(new FormData(form))}`);
}

// `asked` is false for the tab itself, which goes back to what was open.
export function open(element, address, asked) {
  if (!box) {
    box = element;
    box.setAttribute("hx-headers", JSON.stringify({ "Pbp-Scene": box.dataset.scene }));
    box.addEventListener("click", follow);
    box.addEventListener("submit", search);
    document.addEventListener("news", () => (stale = true));
  }
  if (asked || !here) load(address);
  else if (stale && !isInUse()) load(here, { quietly: true });
}
