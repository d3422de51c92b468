// Fetching a map and sending changes to it. It is never redrawn under a finger or a caret.
import { ask, textFrom } from "../ask.js";
import { announce, complain, make } from "../say.js";

const TOKENS = /name="(csrfmiddlewaretoken|once)" value="\w+"/g;
const CLICK = 150; // after a finger lifts, by when its click has come
const byId = (id) => document.getElementById(id);

function styled(href) {
  if (!href || document.querySelector(`link[href="${href}"]`)) return null;
  const link = document.head.appendChild(make("link", { rel: "stylesheet", href }));
  return new Promise((resolve) => (link.onload = link.onerror = resolve));
}

export class Pane {
  #queue = Promise.resolve();
  #sending = 0;
  #turn = 0;
  #owed = false;
  #pressed = false;
  #last = "";
  #hadMap = false;
  #refused = false; // the last change was, and the map has not been drawn since

  // `isBusy` says that the reader is in mid-move, and `drawn` is called with each new drawing.
  constructor(box, address, { isBusy, drawn }) {
    Object.assign(this, { box, address, isBusy, drawn });
    document.addEventListener("news", () => box.hidden || this.load());
    box.addEventListener("input", ({ target }) => (target.form.dataset.kept = ""));
    box.addEventListener("pointerdown", () => (this.#pressed = true));
    for (const name of ["pointerup", "pointercancel", "focusout"]) {
      document.addEventListener(name, () => {
        this.#pressed &&= name === "focusout";
        setTimeout(() => this.#owed && this.load(), CLICK);
      });
    }
  }

  #mustWait() {
    const typing = this.box.querySelector("input:focus:not([type=checkbox]), select:focus");
    this.#owed = Boolean(this.#sending || this.#pressed || typing || this.isBusy());
    return this.#owed;
  }

  async load() {
    const turn = ++this.#turn;
    if (this.#mustWait()) return;
    const url = new URL(this.address, location.href);
    if (this.box.id === "map-page") url.searchParams.set("whole", "1");
    const response = await ask(url).catch(() => null);
    const html = response?.ok ? await response.text().catch(() => "") : "";
    const fresh = new DOMParser().parseFromString(html, "text/html").querySelector(".map");
    await styled(fresh?.dataset.styles);
    if (turn !== this.#turn || this.#mustWait()) return;
    if (fresh) return this.#draw(fresh, html.replace(TOKENS, ""));
    const gone = [401, 404].includes(response?.status);
    this.#owed = !gone;
    if (!gone && this.box.querySelector(".map")) return;
    this.#last = "";
    const words = gone ? "This map is no longer here for you to see." : "The map could not be fetched. Try again in a moment.";
    this.box.replaceChildren(make("p", { className: "empty", textContent: words }));
    this.#sayIfRefused();
  }

  // The complaint went with the map that it stood under.
  #sayIfRefused() {
    if (this.#refused && !this.box.querySelector("[role=alert]")) {
      complain(byId("map-hint") ?? this.box.querySelector(".empty"), "Your last change to the map was not made.");
    }
    this.#refused = false;
  }

  #draw(fresh, text) {
    if (text === this.#last) return;
    this.#last = text;
    const all = (selector) => [...this.box.querySelectorAll(selector)];
    const same = all(".map")[0]?.dataset.map === fresh.dataset.map;
    const [unfolded, kept, [picture], [focus]] = ["details[open]", "form[data-kept]", ".map-sheet > img", ":focus"].map(all);
    const alerts = all(".map-main > [role=alert]");
    // Only this page knows that there was one: the server tells nobody of a hidden map.
    this.#hadMap ||= all(".map[data-map]").length > 0;
    const none = this.#hadMap && fresh.querySelector("[data-put-away]");
    if (none) announce((none.textContent = none.dataset.putAway));
    this.box.replaceChildren(fresh);
    if (same) {
      for (const { id } of unfolded) byId(id)?.setAttribute("open", "");
      for (const form of kept) if (form.querySelector(".square")) byId(form.id)?.replaceWith(form);
      byId("map-hint")?.after(...alerts);
      keepPicture(picture, fresh.querySelector(".map-sheet > img"));
    }
    this.drawn(same);
    const again = focus?.isConnected ? focus : byId(focus?.id);
    if (focus) (again && !again.disabled ? again : byId("map-view"))?.focus({ preventScroll: true });
    this.#sayIfRefused();
  }

  // In the order in which they were made. Says whether it was accepted.
  send(url, fields, form = null) {
    this.#sending += 1;
    this.#queue = this.#queue.then(async () => {
      for (const alert of this.box.querySelectorAll("[role=alert]")) alert.remove();
      const near = () => (form?.querySelector(".square") ? form : (byId("map-hint") ?? this.box.firstElementChild));
      const reword = (words) => words.replace("Your text is safe: try", "Try");
      const accepted = (await textFrom(url, near, new URLSearchParams(fields), reword)) !== null;
      if (accepted && form) {
        delete form.dataset.kept;
        form.querySelector("input:focus, select:focus")?.form.querySelector("button").focus();
      }
      this.#refused = !accepted;
      this.#sending -= 1;
      this.#last = "";
      await this.load();
      return accepted;
    });
    return this.#queue;
  }
}

// The old one stays until the new one has come, so that the map does not blink.
function keepPicture(old, now) {
  if (!old || !now) return;
  if (old.src === now.src && old.naturalWidth) return now.replaceWith(old);
  now.before(old);
  now.onload = now.onerror = () => old.remove();
}

// site.js asks for it again by itself, a few times.
export function explainFailures(box) {
  const isPicture = ({ target }) => target.matches(".map-sheet > img");
  let alert;
  const failed = () => (alert = complain(byId("map-hint"), "The map’s picture could not be loaded just now.", { focus: false }));
  box.addEventListener("error", (event) => isPicture(event) && failed(), true);
  box.addEventListener("load", (event) => isPicture(event) && alert?.remove(), true);
}
