// The browser's part in a roll: it makes the nonce, and checks what comes back.
import { campaignUrl, forget, recall, remember } from "./rolls/memory.js";

const MOST_NONCES = 20;
const MOST_SENT = 300;

let answered = null; // the commitment of this tab's last send, until the page shows a newer one

// One for each commitment, so that sending a failed request again gives the same dice.
function nonceFor(commitment) {
  const nonces = recall("nonces", {});
  if (!nonces[commitment]) {
    const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
    nonces[commitment] = bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
    remember("nonces", Object.fromEntries(Object.entries(nonces).slice(-MOST_NONCES)));
  }
  return nonces[commitment];
}

// After this tab's own roll every form moves on. After another tab's, the server says what happened.
function fill() {
  const current = document.getElementById("live")?.dataset.commitment;
  const follow = answered && current && current !== answered;
  if (follow) answered = null;
  for (const field of document.querySelectorAll("form [name=commitment]")) {
    if (follow) field.defaultValue = current; // Firefox would keep a `value` over a reload
    fillNonce(field.form);
  }
}

function fillNonce({ elements: { commitment, nonce } }) {
  if (commitment.value) nonce.value = nonceFor(commitment.value);
}

// A host who learnt the nonce early would know the next dice, so it goes only where they may fall.
function mayRoll(form, submitter) {
  if (!form.elements?.commitment || ["attach", "preview"].includes(submitter?.name)) return false;
  if (form.id !== "composer") return true;
  const move = submitter?.name === "move" ? submitter : form.querySelector("#chosen > [name=move]") && form.querySelector("#send");
  return move ? move.matches("[data-rolls]") : form.elements.body.value.includes("[");
}

document.addEventListener(
  "submit",
  ({ target: form, submitter }) => {
    if (!mayRoll(form, submitter)) return;
    fillNonce(form); // going back, WebKit empties it after the page is shown
    const { once, commitment, nonce } = form.elements;
    const sent = { form: once.value, commitment: commitment.value, nonce: nonce.value };
    remember("sent", [...recall("sent", []), sent].slice(-MOST_SENT));
  },
  true,
);

document.addEventListener("htmx:configRequest", ({ detail }) => {
  const { elt, parameters, triggeringEvent } = detail;
  if (!mayRoll(elt, triggeringEvent?.submitter)) delete parameters.nonce;
});

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  const { nonce, commitment } = detail.requestConfig.parameters;
  if (nonce && (detail.xhr.status < 400 || detail.xhr.status === 422)) answered = commitment;
});

// The answer was lost, but the send is known to have arrived.
document.addEventListener("arrived", ({ target }) => {
  answered = target.form.elements.commitment?.value;
  fill();
});

document.addEventListener("htmx:afterSettle", fill);
addEventListener("pageshow", fill);
fill();

if (document.querySelector("#live, #roll-log, [data-entry]")) {
  import("./rolls/checker.js").then(({ start }) => start({ campaignUrl, forget, recall, remember }), console.warn);
}
