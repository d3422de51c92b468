// A picture in prose opens over the page, where it can be zoomed and moved about.
const MOST = 8;
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const isModified = (event) => event.ctrlKey || event.metaKey || event.altKey;
const within = (low, value, high) => Math.max(low, Math.min(value, high));

const dialog = make("dialog", { className: "zoom" });
const picture = make("img", { draggable: false });
const close = make("button", { textContent: "Close", onclick: () => dialog.close() });
dialog.setAttribute("aria-label", "Picture. Zoom with + and −, and move with the arrow keys");
dialog.append(picture, close);

const fingers = new Map();
let scale, x, y, pressed, lastTap;

// Zoom by a factor round a point, then move. No edge is drawn in past the screen's own.
function change(factor, dx = 0, dy = 0, { clientX = innerWidth / 2, clientY = innerHeight / 2 } = {}) {
  const next = within(1, scale * factor, MOST);
  const along = (now, point, size, screen, step) => {
    const room = Math.max(0, size * next - screen) / 2;
    return within(-room, now + (point - screen / 2 - now) * (1 - next / scale) + step, room);
  };
  x = along(x, clientX, picture.width, innerWidth, dx);
  y = along(y, clientY, picture.height, innerHeight, dy);
  scale = next;
  picture.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
}

function open({ src, alt }) {
  Object.assign(picture, { src, alt });
  document.body.append(dialog);
  dialog.showModal();
  fingers.clear();
  [scale, x, y] = [1, 0, 0];
  change(1);
  history.pushState("picture", ""); // so that Back closes it, and stays on the page
}

dialog.onclose = () => history.state === "picture" && history.back();
addEventListener("popstate", () => dialog.close());

dialog.onwheel = (event) => {
  event.preventDefault();
  // A trackpad's pinch comes as small turns of the wheel with Ctrl held.
  change(2 ** (-event.deltaY / (event.ctrlKey ? 100 : 400)), 0, 0, event);
};

dialog.onpointerdown = (event) => {
  if (!fingers.size && event.timeStamp - lastTap < 300) change(scale > 1 ? 0 : 3, 0, 0, event);
  lastTap = fingers.size ? 0 : event.timeStamp;
  fingers.set(event.pointerId, event);
};

dialog.onpointermove = (event) => {
  const was = fingers.get(event.pointerId);
  if (!was) return;
  fingers.set(event.pointerId, event);
  const other = [...fingers.values()].find((each) => each !== event);
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;
  if (other) change(apart(event, other) / apart(was, other), 0, 0, other);
  else change(1, event.clientX - was.clientX, event.clientY - was.clientY);
  if (apart(event, was) > 5) lastTap = 0;
};

dialog.onpointerup = dialog.onpointerleave = (event) => fingers.delete(event.pointerId);

const KEYS = { "+": [1.5], "=": [1.5], "-": [1 / 1.5], ArrowLeft: [1, 80], ArrowRight: [1, -80], ArrowUp: [1, 0, 80], ArrowDown: [1, 0, -80] };

dialog.onkeydown = (event) => {
  event.stopPropagation(); // Escape closes only this
  if (!KEYS[event.key] || isModified(event)) return;
  event.preventDefault();
  change(...KEYS[event.key]);
};

// The press that opens a spoiler began on its cover, though it may end on the picture.
document.addEventListener("pointerdown", ({ target }) => (pressed = target));
document.addEventListener("click", (event) => {
  const { target, detail } = event;
  // pbp.markup links a picture to itself, unless its writer has linked it elsewhere.
  const link = target.closest(".prose a");
  const shown = link?.querySelector("img");
  const meant = !detail || target === pressed;
  if (shown && shown.src === link.href && !isModified(event)) {
    event.preventDefault();
    if (meant) open(shown);
  } else if (meant && target === dialog && scale === 1 && detail < 2) {
    dialog.close();
  }
});

// A slow bucket turns away some of a page's pictures, so each is asked for again, a few times.
const failures = new WeakMap();
const notes = new WeakMap();

function explain(image, words) {
  if (!notes.has(image)) {
    const note = make("span", { className: "hint unloaded" });
    notes.set(image, note);
    image.addEventListener("load", () => note.remove());
  }
  notes.get(image).textContent = `This picture could not be loaded. ${words}`;
  (image.closest("a") ?? image).before(notes.get(image));
}

function askAgain(image) {
  if (!/\/(i|pictures)\//.test(image.src)) return;
  const count = failures.get(image) ?? 0;
  if (image.closest(".prose")) explain(image, count > 3 ? "Reload the page later." : "Trying again…");
  if (count > 3) return;
  failures.set(image, count + 1);
  setTimeout(() => image.setAttribute("src", image.getAttribute("src")), 1000 * 2 ** count * (1 + Math.random()));
}
document.addEventListener("error", ({ target }) => target.localName === "img" && askAgain(target), true);
for (const image of document.images) if (image.complete && !image.naturalWidth) askAgain(image);
