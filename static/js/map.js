// A map, in a scene's side or on its own page: moving its markers, and drawing its covers.
import { watchGestures } from "./map/gestures.js";
import { explainFailures, Pane } from "./map/pane.js";
import { SPAN, View, within } from "./map/view.js";
import { announce } from "./say.js";

const PAUSE = 700; // between arrow presses, after which they are saved as one move
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1.6, "=": 1.6, "-": 0.625, 0: 0 };

const byId = (id) => document.getElementById(id);
const view = new View();
let box, pane, isTouched, usualHint;
let gridded = false;
let byKeys = false; // the reader last used the keyboard
// What the next tap on the map is for: a `marker` (its id), a `form` (its id), or a `tool`.
let aim = null;
let beforePlacing = null; // the markers that there were, until one placed by key has come
let nudged = null; // the marker that the arrow keys are moving, and its timer

const movable = () => [...box.querySelectorAll(".map-marker[data-move-at]")];
const stored = ({ x, y }) => ({ x: Math.round(x * SPAN), y: Math.round(y * SPAN) });

function placeOf({ parentNode }) {
  const [x, y] = ["x", "y"].map((axis) => parseFloat(parentNode.getAttribute(axis)) / 100);
  return { x, y };
}

function put({ parentNode }, point) {
  for (const axis of ["x", "y"]) parentNode.setAttribute(axis, `${within(0, point[axis], 1) * 100}%`);
}

async function save(marker) {
  const accepted = await pane.send(marker.dataset.moveAt, stored(placeOf(marker)));
  if (accepted) announce(`Moved: ${byId(marker.id)?.getAttribute("aria-label") ?? marker.dataset.name}`);
}

function saveNudges() {
  if (!nudged) return;
  clearTimeout(nudged.timer);
  const { marker } = nudged;
  nudged = null;
  save(marker);
}

function nudge(marker, [right, down], fine) {
  if (nudged?.marker !== marker) saveNudges();
  const [{ x, y }, { columns, rows }, step] = [placeOf(marker), view.sheet.dataset, fine ? 0.1 : 0.5];
  put(marker, { x: x + (right * step) / columns, y: y + (down * step) / rows });
  view.keepInSight(placeOf(marker));
  clearTimeout(nudged?.timer);
  nudged = { marker, timer: setTimeout(saveNudges, PAUSE) };
}

function outline(from, to = from) {
  const [a, b] = [stored(from), stored(to)];
  const area = { left: Math.min(a.x, b.x), top: Math.min(a.y, b.y), right: Math.max(a.x, b.x), bottom: Math.max(a.y, b.y) };
  const shape = { x: area.left, y: area.top, width: area.right - area.left || 20, height: area.bottom - area.top || 20 };
  for (const name in shape) box.querySelector(".map-drawn").setAttribute(name, shape[name]);
  return area;
}

function hintFor({ marker, form, tool, corner }) {
  const { name, places, entrance } = byId(marker ?? form)?.dataset ?? {};
  if (marker && byKeys) return `The arrow keys move ${name}, in small steps with Shift. Enter lets go.`;
  if (marker) return `Tap where ${name} goes. Tap the marker to let go.`;
  if (form && byKeys) return `Enter puts ${places} ${entrance ? "in the open" : "in the middle of the view"}, and the arrow keys go on from there.`;
  if (form) return `Tap where ${places} goes.`;
  if (byKeys) return `The arrow keys pan, and + and − zoom. Enter marks ${corner ? "the opposite" : "a"} corner, in the middle of the view.`;
  return corner ? "Now tap the opposite corner." : `Drag over what to ${tool}, or tap two corners. Two fingers move the map.`;
}

function showAim() {
  if (aim && !byId(aim.marker ?? aim.form ?? `map-${aim.tool}`)) aim = null;
  view.frame.classList.toggle("aiming", Boolean(aim));
  view.frame.classList.toggle("gridded", gridded);
  byId("map-grid").setAttribute("aria-pressed", gridded);
  for (const each of box.querySelectorAll("[data-tool]")) each.setAttribute("aria-pressed", each.dataset.tool === aim?.tool);
  for (const each of box.querySelectorAll(".map-marker")) each.classList.toggle("lifted", each.id === aim?.marker);
  if (aim?.corner) outline(aim.corner);
  else box.querySelector(".map-drawn").removeAttribute("width");
  byId("map-hint").textContent = aim ? hintFor(aim) : byKeys ? byId("map-keys").textContent : usualHint;
}

function aimAt(next) {
  aim = next;
  showAim();
  if (aim) announce(hintFor(aim));
}

function paint(from, to) {
  const [{ tool }, area] = [aim, outline(from, to)];
  // What the players have seen cannot be unseen, so the next drag uncovers nothing by mistake.
  aimAt(tool === "uncover" && "watched" in view.frame.dataset ? null : { tool });
  if (area.left === area.right || area.top === area.bottom) return;
  outline(from, to);
  pane.send(view.frame.dataset.covers, { do: tool, ...area }).then((done) => done && announce(`The area is ${tool}ed.`));
}

function choose(point) {
  const { marker, form, tool, corner } = aim;
  if (tool) return corner ? paint(corner, point) : aimAt({ tool, corner: point });
  aimAt(null);
  if (form) return submit(byId(form), null, stored(point));
  put(byId(marker), point);
  save(byId(marker));
}

// A GM's goes where they are looking, since in the open it might give away a secret.
function placeByKey() {
  const form = byId(aim.form);
  const [x, y] = form.dataset.entrance?.split(" ") ?? [];
  beforePlacing = new Set(movable().map(({ id }) => id));
  aimAt(null);
  submit(form, null, x ? { x, y } : stored(view.centre));
}

function takeUpPlaced() {
  const added = beforePlacing && movable().find(({ id }) => !beforePlacing.has(id));
  if (!added) return;
  beforePlacing = null;
  if (byKeys && document.activeElement === view.frame) take(added);
}

// Going to another control puts the tool down, or the next tap on the map would begin to uncover it.
function dropTool({ type, target }) {
  const control = target.closest(type === "click" ? "a, button, summary, label, input, select" : "input, select, textarea");
  if (aim?.tool && control && !control.closest(".map-view, .map-bar")) aimAt(null);
}

function take(marker) {
  marker.focus({ preventScroll: true });
  aimAt(marker.dataset.moveAt && aim?.marker !== marker.id ? { marker: marker.id } : null);
  if (!aim) byId("map-hint").textContent = marker.getAttribute("aria-label");
}

function begin(press) {
  saveNudges();
  const [start, marker] = [view.pointAt(press), press.target.closest(".map-marker")];
  const tap = () => {
    // Another's marker is a place to go to. One of our own is taken up instead.
    if (marker && (!aim || (aim.marker && marker.dataset.moveAt))) take(marker);
    else if (aim) choose(start);
  };
  if (aim?.tool) {
    const to = (event) => view.pointAt(event);
    return { tap, move: (event) => outline(start, to(event)), drop: (event) => aim?.tool && paint(start, to(event)), cancel: showAim };
  }
  if (!marker?.dataset.moveAt) return { tap };
  const was = placeOf(marker);
  return {
    tap,
    move(event) {
      const { x, y } = view.pointAt(event);
      put(marker, { x: was.x + x - start.x, y: was.y + y - start.y });
    },
    drop() {
      aimAt(null);
      save(marker);
    },
    cancel: () => put(marker, was),
  };
}

function onKey(event) {
  const { key, target } = event;
  if (key === "Escape" && aim) {
    event.stopPropagation(); // it would close the side too
    return aimAt(null);
  }
  if (!target.closest(".map-view") || event.ctrlKey || event.metaKey || event.altKey) return;
  const marker = target.closest(".map-marker");
  if (key in ARROWS && marker?.dataset.moveAt) nudge(marker, ARROWS[key], event.shiftKey);
  else if (key in ARROWS) view.pan(...ARROWS[key].map((step) => step * -60));
  else if (key in ZOOMS) view.zoomBy(ZOOMS[key]);
  else if (key === "Enter" && marker) take(marker);
  else if (key === "Enter" && aim?.form) placeByKey();
  else if (key === "Enter" && aim) choose(view.centre);
  else return;
  event.preventDefault();
}

function onClick(event) {
  const control = event.target.closest(".map-bar button, [data-find], [data-redraw], .map-marker");
  if (!control || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const { zoom, tool, find, lifts, redraw } = control.dataset;
  if (zoom) view.zoomBy(Number(zoom));
  if (tool) aimAt(aim?.tool === tool ? null : { tool });
  if (control.id === "map-grid") {
    gridded = !gridded;
    showAim();
  }
  if (redraw !== undefined) {
    pane.address = control.href;
    if (box.id === "map-page") history.replaceState(null, "", control.href);
    pane.load();
  }
  if (find) {
    if (lifts === undefined && view.zoom < 2) view.zoomBy(2 / view.zoom);
    view.centreOn(placeOf(byId(find)));
    view.frame.scrollIntoView({ block: "nearest" });
    byId(find).focus({ preventScroll: true });
    aimAt(lifts === undefined ? null : { marker: find });
  }
}

async function submit(form, button, more = {}) {
  const fields = { ...Object.fromEntries(new FormData(form)), ...(button?.name && { [button.name]: button.value }), ...more };
  if (await pane.send(button?.getAttribute("formaction") ?? form.action, fields, form)) announce("The map is changed.");
}

function onSubmit(event) {
  event.preventDefault();
  const form = event.target;
  if (!form.dataset.places || form.elements.square.value.trim()) return submit(form, event.submitter);
  aimAt({ form: form.id });
  view.frame.scrollIntoView({ block: "nearest" });
  view.frame.focus({ preventScroll: true });
}

function drawn(sameMap) {
  if (!sameMap) [aim, view.fitted] = [null, true];
  if (!byId("map-view")) return void (aim = null);
  usualHint = byId("map-hint").textContent;
  view.attach(byId("map-view"));
  showAim();
  queueMicrotask(takeUpPlaced); // once the pane has put the focus back
}

function start(element, address) {
  box = element;
  const isBusy = () => isTouched() || nudged;
  pane = new Pane(box, address, { isBusy, drawn });
  isTouched = watchGestures(box, view, begin);
  explainFailures(box);
  for (const name of ["click", "focusin"]) document.addEventListener(name, dropTool, true);
  // A phone's keyboard is for typing, and says nothing of arrow keys.
  document.addEventListener("keydown", ({ key, target }) => (byKeys ||= key === "Tab" || !target.matches("input, textarea")), true);
  document.addEventListener("pointerdown", () => (byKeys = false), true);
  box.addEventListener("focusin", ({ target }) => byKeys && target.closest(".map-view") && showAim());
  box.addEventListener("keydown", onKey);
  box.addEventListener("click", onClick);
  box.addEventListener("submit", onSubmit);
  box.addEventListener("focusout", saveNudges);
  box.addEventListener("focusin", ({ target }) => target.matches(".map-marker") && !isTouched() && view.keepInSight(placeOf(target)));
}

// For side.js, each time the tab is chosen.
export function open(element, address) {
  if (!box) start(element, address);
  pane.load();
}

if (byId("map-page")) {
  start(byId("map-page"), location.href);
  drawn(false);
}
