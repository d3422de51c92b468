// Sending an import's files end to end, in pieces. Each answer says which piece the site wants next,
// so an upload that was cut off goes on from there.
import { ask } from "./ask.js";
import { announce, complain } from "./say.js";

const DROPPED = "The upload was cut off. Press the button again, and it goes on from where it was.";
const PAUSES = [1, 2, 4, 8, 15]; // seconds before each new try
const form = document.getElementById("upload");
const pathOf = (file) => file.webkitRelativePath || file.name;

async function send(fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  for (const pause of [...PAUSES, 0]) {
    const response = await ask(form.dataset.send, body).catch(() => null);
    if (response && response.status < 500) {
      if (response.ok) return response.json();
      const plain = response.headers.get("Content-Type")?.startsWith("text/plain");
      const words = plain ? await response.text() : `The site refused the upload (${response.status}).`;
      throw Object.assign(new Error(words), { status: response.status });
    }
    await new Promise((resolve) => setTimeout(resolve, pause * 1000));
  }
  throw new Error(DROPPED);
}

async function upload(bar) {
  const files = [...form.querySelectorAll("[type=file]")].flatMap((input) => [...input.files]);
  files.sort((one, other) => (pathOf(one) > pathOf(other)) - (pathOf(one) < pathOf(other)));
  const whole = new Blob(files);
  const listing = JSON.stringify(files.map((file) => [pathOf(file), file.size, file.lastModified]));
  let wanted = await send({ listing, zone: form.elements.zone.value });
  while (wanted.to > wanted.from) {
    bar.value = wanted.from / whole.size;
    wanted = await send({ job: wanted.job, from: wanted.from, piece: whole.slice(wanted.from, wanted.to) });
  }
}

form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [button, sending] = [form.querySelector("[type=submit]"), document.getElementById("sending")];
  if (!sending.hidden) return;
  const show = (busy) => ([button.disabled, sending.hidden] = [busy, !busy]);
  for (const old of [form.querySelector(":scope > [role=alert]"), document.getElementById("cut-off")]) old?.remove();
  show(true);
  announce("Sending the files.");
  try {
    await upload(sending.querySelector("progress"));
    location.replace(location.pathname);
  } catch ({ message, status }) {
    show(false);
    complain(button, status ? message : DROPPED, { signIn: status === 401 });
  }
});
