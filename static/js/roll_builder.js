// The roll builder's controls and saved rolls, loaded when Dice is first pressed.
// Only the server knows the notation: it fills the controls in from the text, and the text from them.
import { textFrom } from "./ask.js";
import { announce, make } from "./say.js";
import { campaign } from "./typing.js";
import { addBuilt, addRoll, describeRoll } from "./writing.js";

const PAUSE = 200;
const KINDS = {
  pool: { name: "Pool", asks: { count: "How many", target: "Ob" } },
  torg: { name: "Torg action", asks: { count: "Skill", plus: "Modifier", target: "Difficulty" } },
};
const byId = (id) => document.getElementById(id);
const controls = () => [...byId("roll-panel").querySelectorAll("[data-answer]")];
const fragment = (innerHTML) => make("template", { innerHTML }).content;

let rollable = ""; // the last text that could be rolled, whose other terms the controls keep
let was = ""; // its kind of die
let changes = 0;

function fillIn(answers) {
  const kind = KINDS[answers.die];
  for (const control of controls()) {
    const key = control.dataset.answer;
    const [value, label] = [answers[key], control.labels[0]];
    if (control.options && ![...control.options].some((option) => option.value === value)) {
      control.add(new Option(key === "die" ? (kind?.name ?? `d${value}`) : "As typed", value));
    }
    if (control.options || control !== document.activeElement) control.value = value;
    label.dataset.usual ??= label.textContent;
    label.textContent = kind?.asks[key] ?? label.dataset.usual;
    control.parentElement.hidden = Boolean(kind) && key !== "die" && !kind.asks[key];
  }
  byId("roll-number").disabled = ["", "adv", "dis"].includes(answers.use);
  was = answers.die;
}

function follow() {
  const { state, notation } = byId("roll-words").firstElementChild?.dataset ?? {};
  const { answers = {}, text } = JSON.parse(state ?? "{}");
  if (typeof text === "string") byId("roll-notation").value = text;
  rollable = notation ?? rollable;
  if (answers.die && controls().length) fillIn(answers);
}

async function rebuild(control) {
  const mine = ++changes;
  if (!control.options) await new Promise((resolve) => setTimeout(resolve, PAUSE));
  if (mine !== changes) return;
  const answers = Object.fromEntries(controls().map((each) => [each.dataset.answer, each.value]));
  const asked = new URLSearchParams({ ...answers, notation: rollable, was, changed: control.dataset.answer });
  if (!byId("roll-panel").ruleChosen) asked.set("unchosen", "1");
  const html = await textFrom(`${campaign}roll-words/?${asked}`, () => control);
  if (!html || mine !== changes || !control.isConnected) return;
  byId("roll-words").innerHTML = html;
  follow();
}

async function save(button) {
  if (!(await describeRoll())) return byId("roll-notation").focus();
  const body = new URLSearchParams({ name: byId("roll-label").value, notation: byId("roll-notation").value });
  if (byId("roll-secret").checked) body.set("secret", "on");
  const html = await textFrom(`${campaign}rolls/saved/`, () => button, body);
  if (!html || !button.isConnected) return;
  const [list, said] = fragment(html).children;
  const top = button.getBoundingClientRect().top;
  byId("saved-rolls")?.replaceWith(list);
  byId("roll-saved").replaceChildren(said);
  scrollBy(0, button.getBoundingClientRect().top - top); // a longer list must not move the buttons
  if (!said.role) announce(said.textContent);
}

// The list is fetched each time, since another tab or device may have changed it.
export async function open() {
  const place = byId("roll-controls");
  byId("roll-saved").replaceChildren();
  const html = await textFrom(`${campaign}rolls/builder/`, () => place);
  if (!html || !place.isConnected) return;
  const fetched = fragment(html);
  const list = fetched.firstElementChild;
  if (!place.children.length) place.append(fetched);
  else if (!list.isEqualNode(byId("saved-rolls"))) byId("saved-rolls").replaceWith(list);
  follow();
  byId("save-roll").scrollIntoView({ block: "nearest" }); // on a phone, the odds are far below Dice
}

// A roll that was set up but never added is neither dropped nor rolled without a word.
function askAboutRoll(form, submitter) {
  const panel = byId("roll-panel");
  const answer = (textContent, decide) => {
    const button = make("button", { type: "button", className: "small", textContent });
    button.addEventListener("click", async () => {
      question.remove();
      if ((await decide()) && submitter?.isConnected) submitter.click();
    });
    return button;
  };
  const withDice = () => {
    if (panel.hidden) form.querySelector("[data-panel=roll-panel]").click();
    const box = form.elements.body;
    box.setSelectionRange(box.value.length, box.value.length);
    return addBuilt(box);
  };
  const without = () => {
    panel.touched = false;
    return true;
  };
  const question = make("div", { id: "roll-unadded", className: "notice stack", role: "alert", tabIndex: -1 });
  const answers = make("div", { className: "row" });
  const cannot = submitter?.name === "move" ? "a move" : byId("later-day")?.value && "a post that goes later";
  const why = cannot ? `cannot go with ${cannot}. It needs a post of its own.` : "is not in the post yet.";
  if (!cannot) answers.append(answer("Add it and send", withDice));
  answers.append(answer("Send without it", without));
  question.append(make("p", { textContent: `Your roll, ${byId("roll-notation").value}, ${why}` }), answers);
  form.append(question); // below Post, so that a second tap does not answer it
  question.focus();
}

// On the window, to come before the form is sent or its dice are noted.
addEventListener(
  "submit",
  (event) => {
    const { target: form, submitter } = event;
    if (form.id !== "composer" || event.defaultPrevented) return;
    byId("roll-unadded")?.remove();
    const sends = !["attach", "preview", "show_preview"].includes(submitter?.name);
    if (!sends || !byId("roll-panel").touched || !byId("roll-notation").value.trim()) return;
    event.preventDefault();
    event.stopPropagation();
    askAboutRoll(form, submitter);
  },
  true,
);

document.addEventListener("roll-described", follow);

document.addEventListener("input", ({ target }) => {
  if (target.id === "roll-notation") changes += 1;
  if (target.matches("#roll-notation, #roll-use, #roll-number")) byId("roll-panel").ruleChosen = true;
  if (target.matches("#roll-panel [data-answer]")) byId("roll-panel").building = rebuild(target);
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("#roll-panel button");
  if (button?.id === "save-roll") save(button);
  if (button?.matches("[data-add], [data-saved]")) byId("roll-unadded")?.remove();
  if (!button?.dataset.saved) return;
  const { saved, label, secret } = button.dataset;
  if (saved === rollable) byId("roll-panel").touched = false;
  addRoll(button.form.elements.body, saved, label, secret !== undefined || byId("roll-secret").checked);
});
