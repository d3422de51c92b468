// Keeps this browser's subscription, badge and notifications in step with the site.
// It is loaded only where the site is installed, or notifications are on or on offer.
import { ask } from "../ask.js";

const { serviceWorker } = navigator;
// One at a time in all tabs, or a check could undo a subscription that is half made.
const inTurn = (work) => navigator.locks.request("push", work);
const fetchState = async () => (await ask("/push/state/")).json();

export const isInstalled = matchMedia("(display-mode: standalone)").matches;

async function register() {
  await serviceWorker.register("/service-worker.js");
  const late = new Promise((_, fail) => setTimeout(fail, 20_000, new Error("its service worker did not start")));
  return Promise.race([serviceWorker.ready, late]);
}

async function fingerprint(subscription) {
  const { endpoint, keys } = subscription.toJSON();
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(endpoint + keys.auth));
  return [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

const subscribe = ({ pushManager }, key) => pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });

function tell(what, subscription) {
  const { endpoint = "", keys } = subscription?.toJSON() ?? {};
  return ask("/push/subscription/", new URLSearchParams({ do: what, endpoint, ...keys }));
}

// Gives the site's refusal, if there is one.
export const turnOn = () =>
  inTurn(async () => {
    const [registration, { key }] = await Promise.all([register(), fetchState()]);
    if (!key) return "You are signed out. Sign in, then try again.";
    // An old one may be another person's, or made for another key.
    await (await registration.pushManager.getSubscription())?.unsubscribe();
    const subscription = await subscribe(registration, key);
    const answer = await tell("add", subscription);
    if (answer.ok) return "";
    await subscription.unsubscribe();
    return answer.status < 500 ? answer.text() : "The site is not answering. Try again in a moment.";
  });

// `known` is null if the site has no device for this sign-in, and empty if its subscription ended.
async function mendSubscription(registration, { subscription: known, key }) {
  const held = await registration.pushManager.getSubscription();
  if (known !== null && Notification.permission === "denied") return tell("end");
  if (known !== null && Notification.permission !== "granted") return; // only a tap may ask again
  if (held && known === (await fingerprint(held))) return;
  if (!known) await held?.unsubscribe();
  if (known !== null) await tell("renew", (known && held) || (await subscribe(registration, key)));
}

// Those of the campaign that is open have done their work, and a move's has once none waits.
function closeNotifications(shown, { subscription, badge }) {
  for (const each of shown) {
    const [slug, kind] = each.tag.split("/");
    const here = !document.hidden && location.pathname.startsWith(`/c/${slug}/`);
    if (subscription === null || here || (kind === "move" && !badge)) each.close();
  }
}

// What offline.js may show: the signed-in person's drafts, and nobody else's.
function noteCampaigns(campaigns) {
  try {
    localStorage.setItem("campaigns", JSON.stringify(campaigns));
    if (!campaigns[JSON.parse(sessionStorage.getItem("box"))?.writer]) sessionStorage.removeItem("box");
  } catch {
    // Storage is full, or turned off.
  }
}

// drafts.js drops its copy once the site has the text, which an offline page could not fetch.
function noteReplyBox() {
  const draft = document.getElementById("composer")?.elements.body?.draft;
  const writer = document.querySelector("meta[name=writer]")?.content;
  if (!draft || !writer) return;
  try {
    if (isSent) sessionStorage.removeItem("box");
    else sessionStorage.setItem("box", JSON.stringify({ writer, place: draft.place, ...draft.fields }));
  } catch {
    // As above.
  }
}

async function keepInStep() {
  const registration = isInstalled ? await register() : await serviceWorker.getRegistration();
  if (!registration?.active) return;
  // Listed first, since one that comes while the site answers may be of a newer move.
  const shown = registration.pushManager ? await registration.getNotifications() : [];
  const state = await fetchState();
  noteCampaigns(state.campaigns);
  navigator.setAppBadge?.(state.badge).catch(() => {});
  if (!registration.pushManager) return;
  closeNotifications(shown, state);
  await mendSubscription(registration, state);
}

// Offline, it waits for the next time.
export const check = () => inTurn(keepInStep).catch(() => {});

// A post that leads to another page leaves its text in the box.
let isSent = false;
document.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
  if (elt.id === "composer") isSent = Boolean(xhr.getResponseHeader("HX-Redirect"));
});

if (serviceWorker) {
  addEventListener("pagehide", noteReplyBox);
  for (const name of ["changed", "returned", "visibilitychange"]) document.addEventListener(name, check);
  check();
}
