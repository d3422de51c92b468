// The offline page: shows what was being written, and saves changes where drafts.js finds them.
// It imports nothing, so that the service worker has one script to store.

const byId = (id) => document.getElementById(id);
const random = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
const page = random();
const sent = new URLSearchParams(decodeURIComponent(document.body.dataset.sent));
const isForm = Boolean(document.body.dataset.sent);
let saves = 0;

function attempt(work, otherwise) {
  try {
    return work() ?? otherwise;
  } catch {
    return otherwise;
  }
}

function showDraft(name, campaign, copy) {
  const card = byId("draft").content.firstElementChild.cloneNode(true);
  const [label, box, state] = card.children;
  label.append(campaign);
  label.htmlFor = box.id = name;
  box.value = copy.body;
  // Its key stays, so that a text that was posted with no answer is not posted and rolled again.
  const same = { base: copy.base, key: copy.key || random(), follows: copy.follows ?? copy.writer };
  box.oninput = () => {
    const changed = JSON.stringify({ ...same, body: box.value, writer: page, count: ++saves });
    const kept = attempt(() => localStorage.setItem(name, changed) ?? true, false);
    state.textContent = kept ? "Saved on this device. It will be in its box when you are back." : "Not saved: copy it.";
  };
  byId("draft").before(card);
}

function showDrafts() {
  const campaigns = attempt(() => JSON.parse(localStorage.getItem("campaigns")), {});
  const copies = new Map();
  const box = attempt(() => JSON.parse(sessionStorage.getItem("box")), null);
  if (box) copies.set(`draft:${box.writer}:${box.place}`, box);
  for (const name of attempt(() => Object.keys(localStorage), []).filter((each) => each.startsWith("draft:"))) {
    const copy = attempt(() => JSON.parse(localStorage.getItem(name)), null);
    if (copy?.body || (copy && copies.has(name))) copies.set(name, copy);
  }
  for (const [name, copy] of copies) {
    const campaign = campaigns[name.split(":")[1]];
    if (campaign) showDraft(name, campaign, copy);
  }
}

// With its tokens as they were, so that it acts only once even if it did arrive.
function showForm() {
  const form = byId("unsent");
  for (const [name, value] of sent) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  byId("unsent-text").value = sent.get("body") ?? "";
  byId("unsent-text").parentElement.hidden = !sent.get("body");
  form.hidden = false;
  byId("again").hidden = true;
}

if (isForm) showForm();
else showDrafts();

// Following a link to this very address would only scroll, if it ends in a #place.
byId("again").onclick = (event) => {
  if (location.pathname === "/offline/") return;
  event.preventDefault();
  location.reload();
};
addEventListener("online", () => {
  byId("connection").textContent = "Your connection is back.";
  if (!isForm && !document.activeElement.matches("textarea")) byId("again").click();
});
