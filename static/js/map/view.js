// Which part of a map is in its frame. Points are fractions of the picture's width and height.
import { arrange } from "./crowding.js";

export const SPAN = 10_000; // as in pbp/maps/geometry.py
const MARGIN = 28; // pixels round what is fitted, for the markers at its edge
const CLOSEST = 3; // screen pixels to one of the picture's, or else
const LEAST_ZOOM = 4; // for a small picture

export const within = (low, value, high) => Math.max(low, Math.min(value, high));

export class View {
  zoom = 1;
  centre = { x: 0.5, y: 0.5 };
  fitted = true; // to what there is to see, until the reader moves it
  #resizing = new ResizeObserver(() => this.draw());

  // The map has been drawn afresh, in this frame.
  attach(frame) {
    this.frame = frame;
    this.sheet = frame.querySelector(".map-sheet");
    const picture = frame.querySelector("img");
    this.natural = ["width", "height"].map((side) => Number(picture?.getAttribute(side) ?? 1));
    frame.classList.add("zooms");
    frame.style.aspectRatio = this.natural.join(" / ");
    // A browser scrolls even a clipped box to show what has the focus.
    frame.onscroll = () => frame.scrollTo(0, 0);
    this.#resizing.disconnect();
    this.#resizing.observe(frame);
    this.draw();
  }

  draw() {
    const { clientWidth, clientHeight } = this.frame;
    if (!clientWidth) return;
    const fit = Math.min(clientWidth / this.natural[0], clientHeight / this.natural[1]);
    if (this.fitted) this.#fit(fit);
    this.zoom = within(1, this.zoom, Math.max(LEAST_ZOOM, CLOSEST / fit));
    [this.width, this.height] = this.natural.map((side) => side * fit * this.zoom);
    const held = (at, shown) => (shown >= 1 ? 0.5 : within(shown / 2, at, 1 - shown / 2));
    this.centre = { x: held(this.centre.x, clientWidth / this.width), y: held(this.centre.y, clientHeight / this.height) };
    const [left, top] = [clientWidth / 2 - this.centre.x * this.width, clientHeight / 2 - this.centre.y * this.height];
    // Sized and not scaled, so that markers keep their size and the picture stays sharp.
    Object.assign(this.sheet.style, { width: `${this.width}px`, height: `${this.height}px`, translate: `${left}px ${top}px` });
    this.sheet.querySelector(".map-letters").setAttribute("transform", `translate(0 ${Math.max(0, -top)})`);
    this.sheet.querySelector(".map-numbers").setAttribute("transform", `translate(${Math.max(0, -left)} 0)`);
    arrange(this.sheet, this, { left: -left, top: -top, right: clientWidth - left, bottom: clientHeight - top });
  }

  #fit(scale) {
    const [left, top, right, bottom] = this.sheet.dataset.extent.split(" ").map((each) => each / SPAN);
    const zoomFor = (room, share, side) => (room - 2 * MARGIN) / (share * side * scale);
    this.zoom = Math.min(zoomFor(this.frame.clientWidth, right - left, this.natural[0]), zoomFor(this.frame.clientHeight, bottom - top, this.natural[1]));
    this.centre = { x: (left + right) / 2, y: (top + bottom) / 2 };
  }

  pointAt({ clientX, clientY }) {
    const { left, top, width, height } = this.sheet.getBoundingClientRect();
    return { x: within(0, (clientX - left) / width, 1), y: within(0, (clientY - top) / height, 1) };
  }

  pan(right, down) {
    this.centreOn({ x: this.centre.x - right / this.width, y: this.centre.y - down / this.height });
  }

  centreOn(point) {
    [this.centre, this.fitted] = [point, false];
    this.draw();
  }

  // What is under the pointer stays there. A factor of 0 fits the map again.
  zoomBy(factor, pointer) {
    this.fitted = !factor;
    if (this.fitted) return this.draw();
    const [{ x, y }, from, was] = [pointer ? this.pointAt(pointer) : this.centre, this.centre, this.zoom];
    this.zoom *= factor;
    this.draw();
    this.centreOn({ x: x + ((from.x - x) * was) / this.zoom, y: y + ((from.y - y) * was) / this.zoom });
  }

  keepInSight(point) {
    const isOut = (axis, size, frame) => Math.abs(point[axis] - this.centre[axis]) * size > frame / 2 - 20;
    if (isOut("x", this.width, this.frame.clientWidth) || isOut("y", this.height, this.frame.clientHeight)) this.centreOn(point);
  }
}
