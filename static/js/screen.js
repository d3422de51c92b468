// What is on the screen, which on a phone is the part of the window that the keyboard leaves.

export function edges() {
  const { offsetTop, height } = visualViewport;
  return { top: offsetTop, bottom: offsetTop + height };
}

export function isOnScreen(element) {
  const [box, { top, bottom }] = [element.getBoundingClientRect(), edges()];
  return box.height > 0 && box.bottom > top && box.top < bottom;
}

// Calls `look` before the next frame, whenever something else may have come into view.
export function watchScreen(look) {
  let due = false;
  const soon = () => {
    if (due) return;
    due = true;
    requestAnimationFrame(() => {
      due = false;
      if (!document.hidden) look();
    });
  };
  for (const name of ["scroll", "visibilitychange", "htmx:afterSettle"]) document.addEventListener(name, soon);
  for (const name of ["scroll", "resize"]) visualViewport.addEventListener(name, soon);
  new ResizeObserver(soon).observe(document.body);
  return soon;
}

function anchors() {
  const focus = document.activeElement;
  const all = (selector) => [...document.querySelectorAll(selector)];
  return [
    ...(focus?.matches("input, textarea, select, button") ? [focus] : []),
    ...all("#live form[data-kept], #chosen[data-kept]"), // a tap gives a tick box no focus in Safari
    ...all("#posts > [id]:not(#unread), #live > [id], #composer"),
  ].filter((each) => isOnScreen(each) && !each.closest(".side"));
}

// What the reader is using stays where it is while news lands above it, which Safari does not see to.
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
