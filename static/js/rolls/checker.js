// Checks the rolls on this page, and that the log carries on from what this browser last saw.
import { Log } from "./history.js";
import { judge } from "./judge.js";

const AT_ONCE = 100;

const tried = new WeakSet();
const untried = () => [...document.querySelectorAll("[data-entry]")].filter((card) => !tried.has(card));
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const breathe = () => new Promise((resume) => setTimeout(resume));

let queue = Promise.resolve();
let queued = false;

// From memory.js. Imported, it would make a circle with the joined scripts, which has no hash.
let campaignUrl, forget, recall, remember;

export function start(memory) {
  ({ campaignUrl, forget, recall, remember } = memory);
  check();
}

function check() {
  if (queued) return;
  queued = true;
  // A dropped connection earns no mark and no warning, and the next change tries again.
  queue = queue.then(checkSome).catch(console.warn);
}

async function ask(cards, seen) {
  const query = new URLSearchParams(cards.map((card) => ["n", card.dataset.entry]));
  if (seen) query.set("since", seen.head.n);
  const response = await fetch(`${campaignUrl}rolls/proofs.json?${query}`, { cache: "no-store" });
  return response.json();
}

async function checkSome() {
  queued = false;
  const cards = untried().slice(0, AT_ONCE);
  const seen = recall("log");
  const answer = await ask(cards, seen);
  const log = new Log(answer);
  const objection = log.objection(seen);
  warn(objection, log);
  if (objection) return;
  if (!(recall("log")?.head.n > log.memory.head.n)) remember("log", log.memory);

  forget(answer.promises.map(({ next }) => next));
  const sent = recall("sent", []);
  for (const card of cards) {
    tried.add(card);
    const entry = answer.rolls.find(({ n }) => String(n) === card.dataset.entry);
    if (entry) mark(card, judge(card, entry, log, answer.promises, sent));
    await breathe();
  }
  if (answer.more || untried().length) check();
}

function mark(card, { mark, label, why }) {
  const link = Object.assign(card.querySelector(".roll-proof"), { textContent: label, title: why });
  link.dataset.mark = mark;
  for (const tick of document.querySelectorAll(`[data-tick="${Number(card.dataset.entry)}"]`)) {
    Object.assign(tick, { textContent: { failed: "✗", bare: "" }[mark] ?? "✓", title: label }).dataset.mark = mark;
  }
  if (mark === "failed") card.closest("details")?.setAttribute("open", "");
  const verdict = document.getElementById("verdict");
  if (verdict) {
    const tone = { failed: "error", bare: "" }[mark] ?? "success";
    Object.assign(verdict, { textContent: why, className: `notice ${tone}`, hidden: false });
  } else if (mark === "failed") {
    card.append(element("p", { className: "error-text", role: "alert", textContent: why }));
  }
}

function warn(objection, log) {
  const old = document.getElementById("log-warning");
  if (old?.firstChild.textContent === objection?.text) return;
  old?.remove();
  if (!objection) return;
  const className = `notice stack ${objection.grave ? "error" : ""}`;
  const notice = element("div", { id: "log-warning", className, role: "alert" });
  notice.append(element("p", { textContent: objection.text }));
  if (objection.answer) {
    const button = element("button", { type: "button", textContent: objection.answer });
    button.addEventListener("click", () => {
      remember("log", log.memory);
      check();
    });
    notice.append(button);
  }
  document.getElementById("main").prepend(notice);
}

let revision = document.getElementById("live")?.dataset.revision;

document.addEventListener("htmx:afterSettle", () => {
  const before = revision;
  revision = document.getElementById("live")?.dataset.revision;
  if (revision !== before || untried().length) check();
});
