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
