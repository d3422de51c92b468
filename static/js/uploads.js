// Uploading pictures into a box, while its writer carries on.
import { textFrom } from "./ask.js";
import { announce, complain } from "./say.js";
import { campaign, insert, stepOut } from "./typing.js";

const MAX_IMAGE = 10 * 1024 * 1024;
const pending = new Set(); // each upload's box, and the text on either side of its place
let queue = Promise.resolve();
let waiting = null; // the button of a form that is to be sent once its pictures are in

// Its form may have been drawn again meanwhile.
const boxOf = ({ box }) => document.getElementById(box.id) ?? box;
const isBusy = (form) => [...pending].some((job) => boxOf(job).form === form);

function tell(box) {
  box.form.querySelector(".uploading")?.remove();
  if (!isBusy(box.form)) return;
  const textContent = waiting?.form === box.form ? "Waiting for the image to upload…" : "Uploading…";
  box.after(Object.assign(document.createElement("p"), { className: "hint uploading", textContent }));
  announce(textContent);
}

function place(job, markup) {
  const box = boxOf(job);
  const { value, selectionStart: start, selectionEnd: end } = box;
  let at = end;
  if (value.startsWith(job.before)) at = job.before.length;
  else if (value.endsWith(job.after)) at = value.length - job.after.length;
  for (const later of pending) if (later !== job && later.before === job.before) later.before += markup;
  // The cursor stays with the words that it was in, and is never left inside the markup.
  const moved = (position) => (position < at ? position : position + markup.length);
  const elsewhere = document.activeElement !== box && document.activeElement.matches("input, select, textarea");
  if (elsewhere) {
    box.setRangeText(markup, at, at);
    box.dispatchEvent(new Event("input", { bubbles: true }));
  } else {
    box.setSelectionRange(at, at);
    insert(box, markup);
  }
  box.setSelectionRange(moved(start), start < end && end === at ? end : moved(end));
}

async function send(job, file) {
  const body = new FormData();
  body.set("image", file);
  const address = await textFrom(`${campaign}i/new/`, () => boxOf(job), body);
  if (address) place(job, `![Image](${address})`);
  pending.delete(job);
  const box = boxOf(job);
  tell(box);
  if (address) announce("The image is added. To describe it, replace the word Image.");
  if (waiting?.form !== box.form || (address && isBusy(box.form))) return;
  const button = waiting;
  waiting = null;
  if (address) button.click();
}

export function upload(box, files) {
  if (files.some((file) => file.size > MAX_IMAGE)) {
    return complain(box, "An image can be 10 MB. Make this one smaller.");
  }
  stepOut(box);
  box.form.dataset.kept = "";
  for (const file of files) {
    const job = { box, before: box.value.slice(0, box.selectionEnd), after: box.value.slice(box.selectionEnd) };
    pending.add(job);
    queue = queue.then(() => send(job, file)).catch(console.warn);
  }
  tell(box);
}

// On the window, to come before every other script.
addEventListener(
  "submit",
  (event) => {
    const form = event.target;
    if (!isBusy(form)) return;
    event.preventDefault();
    event.stopPropagation();
    waiting = event.submitter ?? form.querySelector("[type=submit]");
    tell(form.elements.body);
  },
  true,
);
