// Shows the one part of templates/push/_controls.jinja that fits this browser, and works its button.
import { ask } from "../ask.js";
import { complain } from "../say.js";
import { check, isInstalled, turnOn } from "./device.js";

// An iPad says that it is a Mac.
const isIPhone = /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 0;

function standing({ dataset }) {
  if (!isSecureContext) return "insecure";
  if (!(navigator.serviceWorker && window.PushManager && window.Notification)) {
    return isIPhone && !isInstalled ? "iphone" : "unable";
  }
  if (Notification.permission === "denied") return "blocked";
  return "on" in dataset && Notification.permission === "granted" ? "on" : "off";
}

function draw(region) {
  const now = standing(region);
  for (const part of region.querySelectorAll("[data-when]")) part.hidden = !part.dataset.when.split(" ").includes(now);
  return now;
}

// The page's other buttons draw it afresh, which would drop choices that were not yet saved.
const choices = document.getElementById("push-choices");
let changed = false;
choices?.addEventListener("change", () => (changed = true));

async function saveChoices() {
  if (!changed) return;
  changed = false;
  await ask(location.pathname, new URLSearchParams(new FormData(choices))).catch(() => {});
}

document.getElementById("devices")?.addEventListener("submit", (event) => {
  if (!changed) return;
  event.preventDefault();
  saveChoices().then(() => event.target.requestSubmit(event.submitter));
});

async function press(region, button) {
  // Safari asks only in direct answer to a tap, so nothing may be awaited before this.
  const permission = await Notification.requestPermission();
  if (permission === "denied") return draw(region);
  if (permission !== "granted") return complain(button.parentElement, "The browser did not get your permission. Try again, and choose Allow.");
  button.disabled = true;
  const failed = ({ message }) => `This browser could not turn notifications on (${message}). Check your connection. A private window cannot get them.`;
  const refusal = await turnOn().catch(failed);
  button.disabled = false;
  if (refusal) return complain(button.parentElement, refusal);
  await check();
  if (region.id !== "push-offer") return saveChoices().then(() => location.assign(location.pathname));
  region.querySelector("[role=alert]")?.remove();
  region.dataset.on = "";
  draw(region);
  region.querySelector("[data-when=on]").focus();
}

const started = new WeakSet();

export function start(region) {
  if (started.has(region)) return;
  started.add(region);
  // Nobody is offered what they cannot have. The page of settings says why not.
  const possible = ["off", "iphone"].includes(draw(region));
  region.hidden = region.id === "push-offer" && !possible;
  const button = region.querySelector("[data-turn-on]");
  button.onclick = () => press(region, button);
  document.addEventListener("visibilitychange", () => draw(region)); // back from the settings
}
