// Requests that scripts make on their own, and the token that every request needs.
import { complain } from "./say.js";

const DROPPED = "The connection dropped. Your text is safe: try again.";

// Signing in again changes the token, so the cookie is right when an open page is not.
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];

export function ask(url, body, options = {}) {
  const headers = { "HX-Request": "true", "X-CSRFToken": csrfToken() ?? "" };
  const signal = AbortSignal.timeout(body instanceof FormData ? 600_000 : 20_000);
  return fetch(url, { method: body ? "POST" : "GET", body, headers, signal, ...options });
}

// A site that is busy with other pictures says how soon to ask again.
async function askInTurn(url, body) {
  for (let tries = 20; ; tries--) {
    const response = await ask(url, body);
    const seconds = response.status === 503 && Number(response.headers.get("Retry-After"));
    if (!tries || !seconds || seconds > 5) return response;
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000 * (0.5 + Math.random())));
  }
}

// The answer's text, or null after a complaint beside the element that `near` then gives.
export async function textFrom(url, near, body, reword = String) {
  try {
    const response = await askInTurn(url, body);
    if (response.ok) return await response.text();
    const plain = response.headers.get("Content-Type")?.startsWith("text/plain");
    const message = plain ? await response.text() : DROPPED;
    complain(near(), reword(message), { signIn: response.status === 401 });
  } catch {
    complain(near(), reword(DROPPED));
  }
  return null;
}

// Give a form's hidden field its value at the moment of sending, with htmx or without.
export function onSending(name, value) {
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    const now = detail.verb === "post" && value(detail.elt.closest("form"));
    if (now) detail.parameters[name] = now;
  });
  document.addEventListener("submit", ({ target }) => {
    const now = target.elements[name] && value(target);
    if (now) target.elements[name].defaultValue = now; // Firefox would keep a `value` over a reload
  });
}

// Whether a request sends its form for good, and does not just ask to have it drawn again.
export const isSending = ({ elt, requestConfig: { verb, formData } }) =>
  verb === "post" && elt.matches("form") && !["attach", "preview", "show_preview"].some((name) => formData.has(name));

export function onAccepted(listener) {
  document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
    if (detail.xhr.status === 200 && isSending(detail)) listener(detail.elt);
  });
}
