// The reply box's toolbar, keys, pasting and quoting.
import "./answers.js";
import { onAccepted, textFrom } from "./ask.js";
import "./mentions.js";
import { markupFrom } from "./paste.js";
import { append, campaign, insert, stepOut, wrap } from "./typing.js";
import { isPdf, upload } from "./uploads.js";

const byId = (id) => document.getElementById(id);
const boxOf = (element) => element.closest("form").elements.body;

// Gives the notation as the site spells it, if it can be rolled.
export async function describeRoll() {
  await byId("roll-panel").building; // the builder may be about to rewrite it
  const [field, words] = [byId("roll-notation"), byId("roll-words")];
  const notation = field.value;
  const html = await textFrom(`${campaign}roll-words/?${new URLSearchParams({ notation })}`, () => field);
  if (!html || notation !== field.value) return null;
  words.innerHTML = html;
  document.dispatchEvent(new Event("roll-described"));
  return words.querySelector("[data-notation]")?.dataset.notation;
}

export function addRoll(box, notation, label, secret) {
  stepOut(box);
  const space = /\S/.test(box.value[box.selectionEnd - 1] ?? "") ? " " : "";
  showPanel(null);
  box.selectionStart = box.selectionEnd;
  label &&= `="${label}"`;
  insert(box, `${space}[roll${secret ? " secret" : ""}${label}]${notation}[/roll]`);
}

// Gives whether the roll in the builder could be added.
export async function addBuilt(box) {
  if (!(await describeRoll())) return byId("roll-notation").focus();
  const plain = (id) => byId(id).value.replace(/[[\]]/g, "").trim();
  addRoll(box, plain("roll-notation"), plain("roll-label"), byId("roll-secret").checked);
  byId("roll-panel").touched = false;
  return true;
}

function showPanel(wanted) {
  for (const button of document.querySelectorAll("[data-panel]")) {
    const panel = byId(button.dataset.panel);
    panel.hidden = button !== wanted || !panel.hidden;
    button.ariaExpanded = String(!panel.hidden);
  }
}

// A post that has a time never goes at once, so the fields are empty while they are put away.
function showLater(on) {
  byId("send-later").open = on;
  for (const field of byId("send-later").querySelectorAll("input")) {
    field.value = on && (field.value || field.dataset.usual);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  byId(on ? "later-day" : "body").focus();
}

const adders = {
  link(box) {
    wrap(box, /\w/.test(box.value[box.selectionStart - 1] ?? "") ? " [[" : "[[", "]]");
    box.dispatchEvent(new Event("input", { bubbles: true })); // offers the names
  },
  secret(box) {
    const names = [...byId("secret-panel").querySelectorAll(":checked")].map((each) => each.value);
    showPanel(null);
    if (names.length) wrap(box, `[private=${names.join(", ")}]`, "[/private]");
    else wrap(box, "[gm]", "[/gm]");
  },
  roll: addBuilt,
};

document.addEventListener("click", async (event) => {
  const control = event.target.closest("button, a");
  const { wrap: tag, panel, add, image, quote, language, later } = control?.dataset ?? {};
  if (control?.closest("#extras")) byId("extras").open = false;
  if (later !== undefined) {
    event.preventDefault();
    showLater(later);
  }
  if (tag) wrap(boxOf(control), `[${tag}]`, `[/${tag}]`);
  if (language) {
    showPanel(null);
    wrap(boxOf(control), `[language=${language}]`, "[/language]");
  }
  if (add) adders[add](boxOf(control));
  if (panel) showPanel(control);
  if (panel === "language-panel") byId(panel).querySelector("button, a").focus();
  if (panel === "roll-panel" && !byId(panel).hidden) {
    describeRoll();
    import(byId(panel).dataset.builder).then(({ open }) => open(), console.warn);
  }
  if (image !== undefined) control.parentElement.querySelector("[type=file]").click();
  if (quote !== undefined && byId("composer")) {
    event.preventDefault();
    control.closest("details").open = false;
    const text = await textFrom(control.href, () => byId("body"));
    if (text) append(byId("body"), text);
  }
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches(".toolbar [type=file]") || !target.files[0]) return;
  upload(boxOf(target), [...target.files]);
  target.value = "";
});

let pause;
document.addEventListener("input", ({ target }) => {
  if (target.closest("#roll-panel")) byId("roll-panel").touched = true;
  if (target.id !== "roll-notation") return;
  clearTimeout(pause);
  pause = setTimeout(describeRoll, 250);
});

let answered = 0;
onAccepted(() => (answered = Date.now()));

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const command = (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey;
  if (event.isComposing) return;
  if (key === "Enter" && target.matches(".tool input")) {
    const next = target.closest(".tool").querySelector("[data-add], [name=schedule], textarea");
    next.focus();
    next.click();
  } else if (!command || !target.matches("textarea.writing")) {
    return;
  } else if (key === "Enter") {
    // A key that is held or pressed twice must not make the next move, which is now in the box.
    const twice = event.repeat || (!target.value && Date.now() - answered < 1000);
    if (!twice) target.form.querySelector("button.primary:not([name=resent])")?.click();
  } else if (key === "b" || key === "i") {
    wrap(target, `[${key}]`, `[/${key}]`);
  } else {
    return;
  }
  event.preventDefault();
});

function receive(event, data) {
  const box = event.target;
  if (!box.matches?.("textarea.writing") || box.readOnly) return;
  // Some browsers copy an address as a link whose text is the page's title.
  const address = /^https?:\/\/\S+$/.test(data.getData("text/plain").trim());
  const text = event.type === "paste" && !address && markupFrom(data.getData("text/html"));
  // Windows gives a HEIC file no type.
  const files = [...data.files].filter((file) => file.type.startsWith("image/") || /\.hei[cf]$/i.test(file.name) || isPdf(file));
  if (!text && !files.length) return;
  event.preventDefault();
  if (text) insert(box, text);
  else upload(box, files);
}

document.addEventListener("paste", (event) => receive(event, event.clipboardData));
document.addEventListener("drop", (event) => receive(event, event.dataTransfer));

// The answer replaces the form, and anything typed meanwhile would go with it.
for (const name of ["htmx:beforeSend", "htmx:afterRequest"]) {
  document.addEventListener(name, ({ target }) => {
    const box = target.matches("form") && target.querySelector("textarea.writing");
    if (box) box.readOnly = name === "htmx:beforeSend";
  });
}
