// Uploading pictures and PDFs into a box, while its writer carries on. Each one's markup goes in at once,
// with a stand-in for its address, so that it moves with the words and stays in any secret round it.
import { textFrom } from "./ask.js";
import { announce, complain, make } from "./say.js";
import { campaign, insert, stepOut } from "./typing.js";

const MB = 1024 * 1024;
const ANY_STAND_IN = "uploading-\\d{6}";
const pending = new Set(); // each upload's box and stand-in
let queue = Promise.resolve();
let waiting = null; // the button of a form that is to be sent once its pictures are in
let leaving = false;
let batch; // how many pictures are going up together, and the names of the refused by the reason

export const isPdf = ({ type, name }) => type === "application/pdf" || /\.pdf$/i.test(name);

// Its form may have been drawn again meanwhile.
const boxOf = ({ box }) => document.getElementById(box.id) ?? box;
const isBusy = (form) => [...pending].some((job) => boxOf(job).form === form);
const markupOf = (address) => new RegExp(`!?\\[[^[\\]\\n]*\\]\\(${address}\\)`, "g");

// What was said of one upload is taken down when the next is chosen.
const markComplaint = (box) => box.form.querySelector(":scope > [role=alert]")?.classList.add("of-upload");

// Each complaint replaces the last, so it tells of all the batch's refusals so far.
function refusal({ name }, why) {
  const { size, refused, pdfs } = batch;
  refused.set(why, [...(refused.get(why) ?? []), name]);
  const count = [...refused.values()].flat().length;
  const each = [...refused].map(([reason, names]) => `${names.join(", ")}: ${reason}`);
  return size > 1 ? `${count} of ${size} ${pdfs ? "files" : "pictures"} ${count > 1 ? "were" : "was"} not added. ${each.join(" ")}` : why;
}

function tell(box) {
  box.form.querySelector(".uploading")?.remove();
  if (!isBusy(box.form)) return;
  const textContent = waiting?.form === box.form ? `Waiting for the ${batch.pdfs ? "file" : "image"}…` : "Uploading…";
  // In the place of the draft's state: a line of its own would move Post as it came and went.
  const state = box.parentElement.querySelector(".draft-state");
  const words = make(state?.tagName ?? "p", { className: "hint uploading", textContent });
  if (state) state.before(words);
  else box.after(words);
  announce(textContent);
}

// The cursor stays with the words that it was in. Gives whether there was anything to replace.
function replace(box, pattern, text) {
  const found = [...box.value.matchAll(pattern)];
  for (const { index, 0: old } of found.reverse()) {
    const moved = (at) => (at <= index ? at : Math.max(at - old.length, index) + text.length);
    const [start, end] = [box.selectionStart, box.selectionEnd].map(moved);
    if (text && document.activeElement === box) {
      box.setSelectionRange(index, index + old.length);
      insert(box, text);
    } else {
      box.setRangeText(text, index, index + old.length);
      box.dispatchEvent(new Event("input", { bubbles: true }));
    }
    box.setSelectionRange(start, end);
  }
  return found.length > 0;
}

async function send(job, file) {
  const body = new FormData();
  body.set("image", file);
  const address = await textFrom(`${campaign}i/new/`, () => boxOf(job), body, (why) => refusal(file, why));
  pending.delete(job);
  const box = boxOf(job);
  tell(box);
  if (!address) markComplaint(box);
  // Leaving cuts an upload off. Its stand-in then stays in the draft, so that it is missed.
  if (!address && leaving) return void (waiting = null);
  // For a PDF the answer is its whole link, with the file's name made safe as markup.
  if (!address || address[0] === "[") replace(box, markupOf(job.standIn), address ?? "");
  else if (replace(box, new RegExp(job.standIn, "g"), address)) {
    announce("The image is added. To describe it, replace the word Image.");
  }
  if (waiting?.form !== box.form || (address && isBusy(box.form))) return;
  const button = waiting;
  waiting = null;
  if (address) button.click();
}

export function upload(box, files) {
  if (!pending.size) {
    batch = { size: 0, refused: new Map() };
    box.form.querySelector(".of-upload")?.remove();
  }
  batch.size += files.length;
  leaving = false;
  stepOut(box);
  box.selectionStart = box.selectionEnd;
  box.form.dataset.kept = "";
  for (const file of files) {
    const pdf = isPdf(file);
    batch.pdfs ||= pdf;
    if (file.size > (pdf ? 25 : 10) * MB) {
      complain(box, refusal(file, `${pdf ? "A PDF can be at most 25" : "An image can be 10"} MB. Make this one smaller.`));
      markComplaint(box);
      continue;
    }
    const job = { box, standIn: `uploading-${Math.floor(100_000 + Math.random() * 900_000)}` };
    insert(box, `${pdf ? "[PDF]" : "![Image]"}(${job.standIn})`);
    pending.add(job);
    queue = queue.then(() => send(job, file)).catch(console.warn);
  }
  tell(box);
}

for (const name of ["beforeunload", "pagehide"]) addEventListener(name, () => (leaving = true));

// On the window, to come before every other script.
addEventListener(
  "submit",
  (event) => {
    const form = event.target;
    const box = form.querySelector("textarea.writing");
    const lost = box?.value.search(markupOf(ANY_STAND_IN)) ?? -1;
    if (isBusy(form)) {
      waiting = event.submitter ?? form.querySelector("[type=submit]");
      tell(box);
    } else if (lost >= 0) {
      const what = box.value[lost] === "!" ? "picture" : "PDF";
      replace(box, markupOf(ANY_STAND_IN), "");
      box.setSelectionRange(lost, lost); // added again, it goes back inside any secret
      complain(box, `A ${what} never finished uploading, so nothing was sent. Add it again, or go on without it.`);
      markComplaint(box);
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
