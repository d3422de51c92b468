// Turns fingers and a mouse into taps, drags and pinches.
const SLOP = 6; // pixels that a tap may wander

const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
const between = (a, b) => ({ clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 });

// `begin(event)` gives the gesture's `move`, `drop`, `tap` and `cancel`. A second finger cancels it.
// What this gives says whether a finger is down.
export function watchGestures(box, view, begin) {
  const fingers = new Map();
  let gesture, first, dragging;

  function cancel() {
    gesture?.cancel?.();
    gesture = null;
  }

  box.addEventListener("pointerdown", (event) => {
    if (event.button || !event.target.closest(".map-view")) return;
    if (event.isPrimary) fingers.clear();
    fingers.set(event.pointerId, event);
    if (fingers.size > 1) cancel();
    else [gesture, first, dragging] = [begin(event), event, false];
    view.frame.setPointerCapture(event.pointerId);
  });

  box.addEventListener("pointermove", (event) => {
    const was = fingers.get(event.pointerId);
    if (!was) return;
    if (gesture && !dragging && apart(event, first) < SLOP) return;
    dragging = true;
    fingers.set(event.pointerId, event);
    const other = [...fingers.values()].find((each) => each !== event);
    const share = other ? 2 : 1;
    if (gesture?.move) return gesture.move(event);
    view.pan((event.clientX - was.clientX) / share, (event.clientY - was.clientY) / share);
    if (other) view.zoomBy((apart(event, other) || 1) / (apart(was, other) || 1), between(event, other));
  });

  function lift(event) {
    if (!fingers.delete(event.pointerId)) return;
    if (event.type === "pointercancel") cancel();
    (dragging ? gesture?.drop : gesture?.tap)?.(event);
    gesture = null;
  }
  box.addEventListener("pointerup", lift);
  box.addEventListener("pointercancel", lift);
  box.addEventListener("dragstart", (event) => event.target.closest?.(".map-view") && event.preventDefault());

  function wheel(event) {
    // With the whole map in sight, the wheel goes on down the page.
    if (!event.target.closest(".map-view") || (view.zoom === 1 && event.deltaY >= 0 && !event.ctrlKey)) return;
    event.preventDefault();
    // A trackpad's pinch comes as small turns of the wheel with Ctrl held.
    view.zoomBy(2 ** ((-event.deltaY * (event.deltaMode ? 30 : 1)) / (event.ctrlKey ? 100 : 400)), event);
  }
  box.addEventListener("wheel", wheel, { passive: false });

  return () => fingers.size > 0;
}
