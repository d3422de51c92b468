// The sheet designer: a preview and errors that follow typing, and names that a tap inserts.
import { ask } from "./ask.js";

const PAUSE = 250; // milliseconds without a key, after which the form is read
const byId = (id) => document.getElementById(id);
const form = byId("design");

// Within the preview only: `scrollIntoView` would move the page under the typist.
function showEdited() {
  const preview = byId("design-preview");
  const edited = preview?.querySelector(`[data-key="${CSS.escape(preview.dataset.show)}"]`);
  if (!edited) return;
  edited.classList.add("edited");
  const [frame, box] = [preview, edited].map((each) => each.getBoundingClientRect());
  const bottom = Math.min(frame.bottom, innerHeight) - 80;
  if (box.top < frame.top || box.bottom > bottom) preview.scrollTop += box.top - frame.top - 60;
}

// The controls themselves are never replaced, so the caret and the keyboard stay.
function copyNotes(page) {
  for (const control of form.querySelectorAll(".field > :is(input, textarea, select)")) {
    const twin = page.getElementById(control.id);
    if (!twin) continue;
    for (const name of ["aria-invalid", "aria-describedby"]) {
      if (twin.hasAttribute(name)) control.setAttribute(name, twin.getAttribute(name));
      else control.removeAttribute(name);
    }
    const [old, note] = [document, page].map((each) => each.getElementById(`${control.id}-note`));
    if (old?.outerHTML === note?.outerHTML) continue;
    old?.remove();
    if (note) control.after(note);
    if (note?.matches(".error-text")) byId("announcer").textContent = note.textContent;
  }
}

let timer;
let latest = 0;

async function read() {
  const mine = ++latest;
  const body = new URLSearchParams(new FormData(form));
  body.set("preview", "1");
  const text = await ask(form.getAttribute("action"), body).then((answer) => answer.text(), () => "");
  const page = new DOMParser().parseFromString(text, "text/html");
  const [reading, preview] = ["design-reading", "design-preview"].map((id) => page.getElementById(id));
  if (mine !== latest || !reading) return; // saving says what is wrong with the connection
  const faulty = page.querySelector("#design .error-text");
  copyNotes(page);
  if (reading.innerHTML !== byId("design-reading").innerHTML) byId("design-reading").replaceChildren(...reading.childNodes);
  if (faulty) return; // halfway through a formula, the last good sheet stays
  const shown = byId("design-preview");
  const { scrollTop } = shown;
  shown.replaceChildren(...preview.childNodes);
  shown.dataset.show = preview.dataset.show;
  shown.scrollTop = scrollTop;
  showEdited();
}

function offerNames(names) {
  const boxes = form.dataset.takesNames.split(" ").flatMap((name) => form.elements[`f-${name}`] ?? []);
  // In document order, so that the names start under the first box that takes them.
  let box = [...form.elements].find((each) => boxes.includes(each));
  if (!box) return names.remove();
  const follow = () => box.closest(".fields.row, .field:not(.fields.row > *)").after(names);
  function turnTo({ target }) {
    if (target === box) return;
    const { top } = target.getBoundingClientRect();
    box = target;
    follow();
    scrollBy(0, target.getBoundingClientRect().top - top);
  }
  follow();
  for (const each of boxes) {
    each.autocapitalize = "off";
    each.spellcheck = false;
    // On a click or a key, since moving them on focus would shift the box from under the finger.
    for (const name of ["click", "keyup"]) each.addEventListener(name, turnTo);
  }
  names.addEventListener("mousedown", (event) => event.preventDefault()); // the keyboard stays up
  names.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    const [start, end] = box.dataset.entered ? [box.selectionStart, box.selectionEnd] : [box.value.length, box.value.length];
    box.setRangeText(target.textContent, start, end, "end");
    box.focus();
    box.dispatchEvent(new Event("input", { bubbles: true }));
  });
  form.addEventListener("focusin", ({ target }) => boxes.includes(target) && (target.dataset.entered = "1"));
}

form?.addEventListener("input", ({ target }) => {
  if (!target.name) return;
  clearTimeout(timer);
  timer = setTimeout(read, PAUSE);
});
if (byId("design-names")) offerNames(byId("design-names"));
byId("peek")?.addEventListener("change", showEdited);
showEdited();

// A line that is moved stays under the finger, and the preview stays where it was scrolled to.
let pressed = null;
let scrolled = 0;

document.addEventListener("submit", ({ submitter }) => {
  pressed = submitter?.id && { id: submitter.id, top: submitter.getBoundingClientRect().top };
}, true);

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id === "live") scrolled = byId("design-preview").scrollTop;
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id !== "live") return;
  byId("design-preview").scrollTop = scrolled;
  const button = pressed && byId(pressed.id);
  if (button) scrollBy(0, button.getBoundingClientRect().top - pressed.top);
  pressed = null;
});
