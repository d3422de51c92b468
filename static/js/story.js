// A thread's posts, as polls add to them and correct them.
import { REPORTS } from "./reading.js";

const lastPost = () => document.querySelector("#posts > article:last-of-type");

let focusedPost = null; // the id of the post being redrawn, if the focus is in it

// Tells a poll what the page shows. Once it is answered, the result gives what is newest, if any came.
export function askForPosts(url) {
  url.searchParams.set(REPORTS, "1");
  const last = lastPost();
  if (document.querySelector("#posts[data-at-end]")) {
    url.searchParams.set("after", last?.id.slice("p-".length) ?? "");
    const { page } = document.getElementById("posts").dataset;
    if (!last && page > 1) url.searchParams.set("page", page);
  }
  const shown = [...document.querySelectorAll("#posts > article")].slice(-50);
  const editions = shown.map((post) => `${post.id.slice("p-".length)}.${post.dataset.edition}`);
  if (shown.length) url.searchParams.set("shown", editions.join("-"));
  return () => {
    const newest = lastPost();
    return newest && !shown.some((post) => post.id === newest.id) ? newest : null;
  };
}

// A post that has changed is redrawn, unless something is being written inside it.
document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  if (detail.target.matches("article:has(textarea, input:not([type=hidden]))")) detail.shouldSwap = false;
  else if (detail.target.matches("article:focus-within")) focusedPost = detail.target.id;
});

document.addEventListener("htmx:afterSettle", () => {
  if (focusedPost) document.querySelector(`#${focusedPost} a.more`)?.focus({ preventScroll: true });
  focusedPost = null;
});

if (!location.hash) document.getElementById("unread")?.scrollIntoView();
