// A thread's story, as polls add to it and correct it, and as later pages follow it.
import { REPORTS } from "./reading.js";
import { watchScreen } from "./screen.js";

const region = document.getElementById("posts");
const all = (selector) => [...(region?.querySelectorAll(selector) ?? [])];
const blocks = () => all("[data-block]");
const named = (block) => `${block.id}.${block.dataset.block}`;
const isAtEnd = () => region?.hasAttribute("data-at-end");
const lastPage = () => Math.max(region.dataset.page, blocks().at(-1)?.dataset.page ?? 0);

let focused = null; // a selector for what had the focus in a block that is being redrawn
let unfolded = new Set(); // the ids of the folds that were open as an answer came
let appending = false;
let jumps = Number(location.hash === "#composer"); // to the reply box, past any later pages

// Tells a poll what the page shows. Once it is answered, the result gives what is newest, if any came.
export function askForPosts(url) {
  url.searchParams.set(REPORTS, "1");
  if (!region) return () => null;
  const [page, atEnd, known] = [lastPage(), isAtEnd(), all("article").map((post) => post.id)];
  const recent = blocks().filter((block) => block.dataset.page >= page - 1);
  url.searchParams.set("through", page);
  url.searchParams.set("blocks", recent.slice(-50).map(named).join(" "));
  if (atEnd) url.searchParams.set("end", "1");
  const rest = document.querySelector("#later [data-rest]");
  if (rest) url.searchParams.set("rest", rest.dataset.rest);
  return () => {
    if (atEnd !== isAtEnd()) askAgain();
    const newest = atEnd && all("article").at(-1);
    return newest && !known.includes(newest.id) ? newest.closest("[data-block]") : null;
  };
}

// The page's revision says nothing of posts that it did not ask for.
const askAgain = () => document.getElementById("live")?.setAttribute("data-revision", "");

// A block that has changed is redrawn, unless something is being written inside it.
document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  const { target, fragment } = detail;
  if (!region?.contains(target)) return;
  const fresh = fragment.querySelector("[data-block]");
  const replaced = !fresh || fresh.id === target.id;
  if (replaced && target.matches(":has(textarea, input:not([type=hidden]))")) detail.shouldSwap = false;
  else if (replaced && target.querySelector(".more[open]:not(:has(.htmx-request))")) {
    // Someone else's reaction must not shut the menu under a finger.
    detail.shouldSwap = false;
    setTimeout(askAgain);
  } else if (replaced && target.matches(":focus-within")) {
    const { id } = document.activeElement.closest("article, .fold");
    focused = `#${id}.fold > summary, #${id}:not(.fold) a.more`;
  }
  // A fold keeps its id when it moves out of its post to take in a step.
  const fold = fresh?.querySelector(".fold");
  if (fold && unfolded.has(fold.id)) fold.open = true;
});

document.addEventListener("htmx:beforeSwap", () => (unfolded = new Set(all(".fold[open]").map((fold) => fold.id))));

document.addEventListener("htmx:afterSettle", () => {
  // A button with an id has been given its focus back.
  if (focused && !region.contains(document.activeElement)) document.querySelector(focused)?.focus({ preventScroll: true });
  focused = null;
});

// Not while the reader is at the reply box, since the next page would push the box away.
async function appendNextPage() {
  const source = document.querySelector("#later [data-append]");
  if (!source || appending || document.activeElement.closest("form")) return;
  const { top, bottom } = source.getBoundingClientRect();
  if (top > 2 * innerHeight || bottom < 0 || (jumps && top < innerHeight)) return;
  const before = jumps;
  appending = true;
  await htmx.ajax("GET", source.dataset.append, { source: region, target: region, swap: "beforeend" }).catch(() => {});
  appending = false;
  if (jumps > before) document.getElementById("composer")?.scrollIntoView();
  if (document.getElementById("later")) return;
  region.dataset.atEnd = "";
  askAgain();
}

document.addEventListener("click", ({ target }) => target.closest("a[href$='#composer']") && jumps++);

function openLinkedFold() {
  const post = location.hash.startsWith("#p-") && document.getElementById(location.hash.slice(1));
  const fold = post && post.closest(".fold:not([open])");
  if (!fold) return;
  fold.open = true;
  post.scrollIntoView();
}

openLinkedFold();
addEventListener("hashchange", openLinkedFold);
if (!location.hash) document.getElementById("unread")?.scrollIntoView();
if (document.getElementById("later")) watchScreen(appendNextPage);
