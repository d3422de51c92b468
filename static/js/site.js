// What every page needs: forms that act once and say what went wrong, and focus that is kept.
import { csrfToken, onSending } from "./ask.js";
import { announce, complain } from "./say.js";
// Before live.js, so that it hears of a save before the page is left.
import "./sheet_editor.js";
import "./live.js";
import "./pictures.js";

// By the second click of a double click, a new button may stand where the first one did.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail > 1 && event.target.closest("button[type=submit], a[hx-get]")) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  true,
);

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // There is no clipboard object over plain HTTP.
  await (navigator.clipboard?.writeText(field.value) ?? document.execCommand("copy"));
  button.textContent = "Copied";
  announce("Copied.");
});

for (const select of document.querySelectorAll("[data-guess-zone]")) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (select.value === "UTC" && [...select.options].some((each) => each.value === zone)) {
    select.value = zone;
  }
}

onSending("csrfmiddlewaretoken", csrfToken);

function closeMenus({ target, key }) {
  for (const menu of document.querySelectorAll("details:is(.more, .pop)[open]")) {
    if (key === "Escape" && menu.contains(target)) menu.querySelector("summary").focus();
    if (key === "Escape" || !menu.contains(target)) menu.open = false;
  }
}

document.addEventListener("click", closeMenus);
document.addEventListener("keyup", closeMenus);

const isAsked = (event) => event.detail.elt.matches("form, a, button");

document.addEventListener("htmx:configRequest", (event) => {
  // A request made while the same form's is in flight would be a double submission.
  if (event.detail.elt.matches("form.htmx-request")) event.preventDefault();
});

document.addEventListener("htmx:responseError", (event) => {
  const { xhr, elt } = event.detail;
  const plain = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  const message = plain ? xhr.responseText : "The site is not answering. Try again in a moment.";
  if (isAsked(event)) complain(elt, message, { signIn: xhr.status === 401 });
});

for (const name of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(name, (event) => {
    const message = "The connection dropped. Nothing is lost: send it again, and it acts only once.";
    if (isAsked(event)) complain(event.detail.elt, message);
  });
}

const isShown = (control) => control.getClientRects().length && !control.closest("details:not([open])");

// A form that was just opened or refused takes the focus.
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (!target.matches("form:not([hx-swap=none])")) return;
  const first = "input:not([type=hidden], [disabled]), select, textarea, button:not([hidden])";
  const alert = target.querySelector("[role=alert]");
  if (alert) alert.focus();
  else if (target.id !== "composer") [...target.querySelectorAll(first)].find(isShown)?.focus();
});

// A post that one of its own forms has redrawn gives the focus back to its menu.
document.addEventListener("htmx:afterSwap", ({ target, detail }) => {
  if (detail.target.matches("article") && target !== detail.target) target.querySelector("a.more")?.focus();
});

// Where no style makes a box grow with its text.
if (!CSS.supports("field-sizing", "content")) {
  const grow = (box) => {
    const hidden = box.scrollHeight - box.clientHeight;
    if (hidden > 0) box.style.height = `${box.offsetHeight + hidden}px`;
  };
  const growAll = () => document.querySelectorAll("textarea.writing").forEach(grow);
  for (const name of ["input", "focusin", "htmx:afterSettle"]) document.addEventListener(name, growAll);
  growAll();
}

// A list of rows brings its own script.
htmx.onLoad(() => document.querySelectorAll("[data-rows-script]").forEach(async (list) => (await import(list.dataset.rowsScript)).start(list)));

// So do the controls for push. A site that is installed, or has push, keeps in step with its device.
htmx.onLoad(() => document.querySelectorAll("[data-script-for]").forEach(async (part) => (await import(part.dataset.scriptFor)).start(part)));
if (navigator.serviceWorker?.controller || matchMedia("(display-mode: standalone)").matches) {
  import(document.querySelector("[rel=manifest]").dataset.script).catch(() => {});
}
