// Typing @ offers the names that a mention can hold, and typing [[ those that a link can.
import { ask } from "./ask.js";
import { announce, make } from "./say.js";
import { campaign, insert, writer } from "./typing.js";

// As in pbp.markup, an @ after a letter is part of an address.
const TYPED = /(?<![\p{L}\p{N}_@])@([^@\n]{0,40})$/u;
const LINK = /(?<![a-z\d\\])\[\[([^[\]|\n]{0,120})$/i;
const MOST = 6;
const fold = (text) => ` ${text.normalize("NFD").replace(/[\p{M}'’]/gu, "").toLowerCase()}`;

const list = make("ul", { id: "names", className: "menu" });
list.setAttribute("role", "listbox");
list.setAttribute("aria-label", "Names");
let names, box, start, chosen;

function close() {
  list.remove();
  for (const name of ["aria-controls", "aria-activedescendant"]) box?.removeAttribute(name);
}

function choose(index) {
  const options = [...list.children];
  chosen = (index + options.length) % options.length;
  options.forEach((option, n) => option.setAttribute("aria-selected", n === chosen));
  box.setAttribute("aria-activedescendant", options[chosen].id);
}

// An offer's `text` replaces what was typed, and `over` characters more.
function complete({ offer }) {
  box.setSelectionRange(start, box.selectionEnd + offer.over);
  insert(box, offer.text);
  close();
}

async function offers(typed, rest) {
  // After a failure, the next key asks again.
  names ??= ask(`${campaign}names/`).then((answer) => answer.json()).catch(() => (names = null));
  const found = (await names)?.filter((name) => fold(name).includes(fold(typed))) ?? [];
  if (found.length === 1 && found[0] === typed) return []; // it is whole, so Enter is a new line
  return found.map((name) => ({ name, text: `@${name} `, over: rest[0] === " " }));
}

// A textarea does not say where its cursor is, but a copy that ends there is just as tall.
function footOfLine(before) {
  const copy = Object.assign(box.cloneNode(), { value: before });
  copy.style.cssText = `position: absolute; width: ${box.offsetWidth}px; min-height: 0; max-height: 0`;
  box.after(copy);
  const foot = box.offsetTop + copy.scrollHeight - box.scrollTop;
  copy.remove();
  return foot;
}

document.addEventListener("input", async ({ target }) => {
  close();
  if (!target.matches("textarea.writing:focus")) return;
  const upToCursor = () => target.value.slice(0, target.selectionEnd);
  const before = upToCursor();
  const link = before.match(LINK);
  const typed = link ?? before.match(TYPED);
  if (!typed) return;
  const source = link ? await import(writer.dataset.links) : { offers };
  const found = (await source.offers(typed[1], target.value.slice(before.length))).slice(0, MOST);
  if (!found.length || before !== upToCursor() || !target.matches(":focus")) return;
  [box, start] = [target, typed.index];
  list.replaceChildren();
  for (const [n, offer] of found.entries()) {
    const option = make("li", { id: `name-${n}`, textContent: offer.name, offer });
    if (offer.note) option.append(" ", make("small", { textContent: offer.note }));
    list.appendChild(option).setAttribute("role", "option");
  }
  list.style.cssText = `top: ${footOfLine(before)}px; left: ${box.offsetLeft}px`;
  box.after(list);
  box.setAttribute("aria-controls", list.id);
  choose(0);
  list.scrollIntoView({ block: "nearest" });
  announce(`${list.firstChild.textContent}, 1 of ${found.length}. Enter completes it.`);
});

// On the way down, so that a key that the list takes reaches nothing else.
document.addEventListener(
  "keydown",
  (event) => {
    if (!list.isConnected || event.isComposing) return;
    const key = !(event.ctrlKey || event.metaKey || event.shiftKey) && event.key;
    if (key === "ArrowDown") choose(chosen + 1);
    else if (key === "ArrowUp") choose(chosen - 1);
    else if (key === "Enter" || key === "Tab") complete(list.children[chosen]);
    else if (key === "Escape") close();
    else return close();
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

list.onmousedown = (event) => event.preventDefault(); // the box keeps the focus, and a phone its keyboard
list.onclick = ({ target }) => target !== list && complete(target.closest("li"));
for (const name of ["click", "focusout"]) document.addEventListener(name, close);
