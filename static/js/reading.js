// Tells the site which posts have been on the screen: both their start and their end.
import { ask } from "./ask.js";
import { edges, watchScreen } from "./screen.js";

export const REPORTS = "reports_reading";
const SLACK = 24; // pixels of a post's padding that may be cut off
const PAUSE = 1000;
const MOST = 500;

// A thread's page then leaves the marking to us, and uses the cookie up.
const promise = () => (document.cookie = `${REPORTS}=1; path=/; max-age=${7 * 86400}; samesite=lax`);
promise();
addEventListener("pageshow", promise);

function watch(region) {
  const posts = () => [...region.querySelectorAll("article")];
  const keys = (some) => some.slice(-MOST).map((post) => post.id.slice("p-".length)).join("-");
  const readBefore = "article:not(#unread ~ *, #unread ~ * *, #behind ~ * *, :has(.edited))";
  // By name, since a poll redraws a whole fold when a step joins it.
  const name = (post) => post.id + post.dataset.edition;
  const known = new Set([...region.querySelectorAll(readBefore)].map(name));
  const [starts, ends] = [new Set(), new Set()];
  const isSeen = (post) => starts.has(name(post)) && ends.has(name(post));
  // A page that came without the cookie has marked all its posts. A stored copy of it has not.
  const stored = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  let marked = (!stored && region.dataset.marked) || "";
  let timer = null;

  async function report() {
    clearTimeout(timer);
    timer = null;
    const seen = posts().filter(isSeen);
    const fresh = seen.filter((post) => !known.has(name(post)));
    if (!fresh.length && !marked) return;
    const body = new URLSearchParams({ marked, seen: keys(seen), new: keys(fresh) });
    timer = setTimeout(report, PAUSE);
    for (const post of fresh) known.add(name(post));
    const answer = await ask(region.dataset.report, body, { keepalive: true }).catch(() => null);
    if (answer?.ok) {
      marked = "";
    } else {
      // The next look tries again.
      for (const post of fresh) known.delete(name(post));
      clearTimeout(timer);
      timer = null;
    }
  }

  const look = watchScreen(() => {
    if (document.querySelector("dialog#since")) return; // it covers the posts
    const { top, bottom } = edges();
    const within = (y) => y >= top - SLACK && y <= bottom + SLACK;
    for (const post of posts().filter((each) => !isSeen(each))) {
      const box = (post.closest(".fold:not([open])") ?? post).getBoundingClientRect();
      const skipped = !box.height; // by choice, in the story view
      if (skipped || within(box.top)) starts.add(name(post));
      if (skipped || within(box.bottom)) ends.add(name(post));
    }
    // At the end of a page the next click leaves it, and the next page must know.
    if (!timer || posts().slice(-1).every(isSeen)) report();
  });
  look();
  if (marked) report();
  addEventListener("online", look);
  addEventListener("pagehide", report);
  document.addEventListener("visibilitychange", report);
}

const region = document.querySelector("#posts[data-report]");
if (region) watch(region);
