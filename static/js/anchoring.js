// Keeps what the reader is using where it is while news lands above it, which Safari does not.
import { isOnScreen } from "./screen.js";

function anchors() {
  const focus = document.activeElement;
  const all = (selector) => [...document.querySelectorAll(selector)];
  return [
    ...(focus?.matches("input, textarea, select, button") ? [focus] : []),
    ...all("#live form[data-kept], #chosen[data-kept]"), // a tap gives a tick box no focus in Safari
    ...all("#posts > [id]:not(#unread), #live > [id], #composer"),
  ].filter((each) => isOnScreen(each) && !each.closest(".side"));
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.shouldSwap || !detail.target.matches("#live, .preview")) return;
  const places = anchors().map((each) => [each, each.getBoundingClientRect().top]);
  // The swap is over by then. A browser that anchors by itself leaves nothing to make up.
  queueMicrotask(() => {
    for (const [old, top] of places) {
      const now = old.isConnected ? old : document.getElementById(old.id);
      const shift = now && now.getBoundingClientRect().top - top;
      if (Math.abs(shift) >= 1) scrollBy(0, shift);
      if (now) return;
    }
  });
});
