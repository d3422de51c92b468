// Keeps markers, and their names, from hiding one another. It moves only how they are drawn.
const RINGS = [14, 28, 42]; // pixels from its true spot at which a marker may stand
const TURNS = [0, 4, 2, 6, 1, 5, 3, 7].map((eighths) => (eighths * Math.PI) / 4);
const STEPS = [[0, 0], ...RINGS.flatMap((far) => TURNS.map((turn) => [far * Math.cos(turn), far * Math.sin(turn)]))];
const HALF_LINE = 7;
const widths = new WeakMap();

const overlap = (a, b) => Math.abs(a.x - b.x) < a.across + b.across && Math.abs(a.y - b.y) < a.down + b.down;

function widthOf(name) {
  if (!widths.get(name)) widths.set(name, name.getComputedTextLength());
  return widths.get(name);
}

function set(element, values) {
  for (const name in values) element.setAttribute(name, values[name]);
}

// One that would lie on another steps aside, on a line from where it really is.
function stand(marker, { width, height }, taken) {
  const [x, y] = Object.entries({ x: width, y: height }).map(([axis, size]) => (parseFloat(marker.parentNode.getAttribute(axis)) * size) / 100);
  const radius = marker.matches(".place") ? 9 : 14;
  const isFree = ([right, down]) => taken.every((each) => Math.hypot(each.x - x - right, each.y - y - down) >= radius + each.across - 1);
  const isOnMap = ([right, down]) => x + right >= 0 && x + right <= width && y + down >= 0 && y + down <= height;
  const [right, down] = STEPS.find((step) => isOnMap(step) && isFree(step)) ?? STEPS[0];
  set(marker, { transform: `translate(${right} ${down})` });
  set(marker.previousElementSibling, { x2: right, y2: down });
  return { x: x + right, y: y + down, across: radius, down: radius };
}

// Below, above or beside it, and inside the frame. With no room, it shows when the marker is chosen.
function label(marker, disc, frame, taken) {
  const name = marker.querySelector(".name");
  const across = widthOf(name) / 2 + 2;
  const inSight = disc.x >= frame.left && disc.x <= frame.right && disc.y >= frame.top && disc.y <= frame.bottom;
  const [rise, reach] = [disc.down + HALF_LINE + 2, disc.across + across + 2];
  const spots = [[0, rise], [0, -rise], [reach, 0], [-reach, 0], [across, rise], [-across, rise], [across, -rise], [-across, -rise]].map(([right, down]) => {
    const x = inSight ? Math.max(frame.left + across, Math.min(disc.x + right, frame.right - across)) : disc.x + right;
    return { x, y: disc.y + down, across, down: HALF_LINE };
  });
  const fits = ({ y }) => !inSight || (y - HALF_LINE >= frame.top && y + HALF_LINE <= frame.bottom);
  const free = spots.find((spot) => fits(spot) && !taken.some((each) => overlap(each, spot)));
  const { x, y } = free ?? spots.find(fits) ?? spots[0];
  set(name, { x: x - disc.x, y: y - disc.y });
  marker.classList.toggle("crowded", !free);
  if (free) taken.push(free);
}

// `size` is the sheet's, and `frame` the part of it in sight. The reader's own marker has first choice.
export function arrange(sheet, size, frame) {
  const markers = [...sheet.querySelectorAll(".map-marker")].reverse();
  for (const marker of markers) widthOf(marker.querySelector(".name")); // all measured before any moves
  const taken = [];
  for (const marker of markers) taken.push(stand(marker, size, taken));
  markers.forEach((marker, index) => label(marker, taken[index], frame, taken));
}
