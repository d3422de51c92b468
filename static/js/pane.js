// The notebook in a scene's side. Its pages open in place, so the story and the reply box stay put.
import { complain, make } from "./say.js";

const side = document.getElementById("side");
const trail = []; // where the reader has been: addresses, each with how far down it they were
let box;
let here;
let latest = 0;
let stale = false;

const isInUse = () => box.querySelector("textarea, form.htmx-request") || [...box.querySelectorAll("input[type=search]")].some((each) => each.value !== each.defaultValue);

// A page's own styles come with it, but for those that would restyle the scene.
function styled(html) {
  const links = [...html.querySelectorAll("link[rel=stylesheet]")];
  const wanted = [side.dataset.styles, ...links.map((each) => each.getAttribute("href"))];
  for (const link of links) link.remove();
  const lacking = [...new Set(wanted)].filter((href) => !/css\/lists\./.test(href) && !document.querySelector(`link[href="${href}"]`));
  const add = (href) => new Promise((done) => document.head.append(make("link", { rel: "stylesheet", href, onload: done, onerror: done })));
  return Promise.all(lacking.map(add));
}

// What has no form made for the side is a whole page, of which the middle will do.
function contents(html) {
  const main = html.querySelector("main");
  if (!main) return html.body.childNodes;
  const back = make("a", { href: document.getElementById("side-notebook").href, textContent: "‹ Back" });
  back.dataset.back = "";
  const bar = make("p", { className: "tools pane-bar" });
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
  address = new URL(address, location).href;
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
  else if (here && here !== address) trail.push({ address: here, top: side.scrollTop });
  [here, stale] = [address, false];
  box.replaceChildren(...contents(html));
  htmx.process(box);
  htmx.trigger(box, "htmx:afterSettle"); // which drafts and growing boxes wait for
  for (const { dataset } of box.querySelectorAll("[data-module]")) import(dataset.module);
  if (quietly || (box.hidden && !side.ariaBusy)) return;
  side.scrollTop = back?.top ?? 0;
  const heading = box.querySelector("h1, h2") ?? box;
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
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

// What was open when the reader left to edit it.
function returnedTo() {
  const url = new URL(location);
  const address = url.searchParams.get("pane");
  if (url.searchParams.get("side") !== "notebook") return null;
  for (const name of ["side", "pane"]) url.searchParams.delete(name);
  history.replaceState(history.state, "", url);
  return address?.match(/^\/c\/[\w-]+\/(notebook\/p|characters\/people)\/\w+\/$/)?.[0];
}

// `asked` is false for the tab itself, which goes back to what was open.
export function open(element, address, asked) {
  if (!box) {
    box = element;
    box.setAttribute("hx-headers", JSON.stringify({ "Pbp-Scene": box.dataset.scene }));
    box.addEventListener("click", follow);
    box.addEventListener("submit", search);
    box.addEventListener("htmx:afterSettle", () => {
      const moved = box.querySelector("[data-address]"); // by one of its own forms
      if (moved) here = new URL(moved.dataset.address, location).href;
    });
    document.addEventListener("news", () => (stale = true));
    if (!asked) address = returnedTo() ?? address;
  }
  if (asked || !here) load(address);
  else if (stale && !isInUse()) load(here, { quietly: true });
}
