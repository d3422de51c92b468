// Text typed into a sheet's editor is never thrown away without a question.
import { onAccepted } from "./ask.js";

const EDITOR = "form.sheet-form:not(#step)"; // a new character's step saves itself
const done = new WeakSet();

function holdsText(form, boxes) {
  const refused = form.querySelector("[role=alert]");
  return [...form.querySelectorAll(`.text > :is(${boxes})`)].some((each) => refused || each.value !== each.defaultValue);
}

// Escape closes the editor, and not the side around it.
function escapeEditor(event) {
  const form = event.key === "Escape" && event.target.closest("#live .sheet-form");
  if (!form) return;
  event.stopPropagation();
  if (!holdsText(form, "input, textarea")) form.querySelector("[data-close]").click();
}

const wouldLoseText = (form) => holdsText(form, "input, textarea:not([data-draft] .writing)");

function askBeforeLeaving(event) {
  const open = [...document.querySelectorAll(EDITOR)].filter((form) => !done.has(form));
  if (open.some(wouldLoseText)) event.preventDefault();
}

// Close and Cancel are a thumb's width from Save.
function askBeforeClosing(event) {
  const form = event.target.closest(`${EDITOR} a.button`)?.closest("form");
  if (!form) return;
  if (!wouldLoseText(form) || confirm("Throw away what you typed?")) return done.add(form);
  event.preventDefault();
  event.stopPropagation();
}

document.addEventListener("keydown", escapeEditor, true);
document.addEventListener("input", ({ target }) => {
  const form = target.closest(EDITOR);
  if (!form) return;
  done.delete(form);
  addEventListener("beforeunload", askBeforeLeaving);
});
document.addEventListener("click", askBeforeClosing, true);
document.addEventListener("submit", ({ target }) => target.matches("[hx-post]") || done.add(target));
onAccepted((form) => done.add(form));
