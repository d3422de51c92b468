// Requests that scripts make on their own, and the token that every request needs.

// Signing in again changes the token, so the cookie is right when an open page is not.
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];

export function ask(url, body, options = {}) {
  const headers = { "HX-Request": "true", "X-CSRFToken": csrfToken() ?? "" };
  const signal = AbortSignal.timeout(body instanceof FormData ? 300_000 : 20_000);
  return fetch(url, { method: body ? "POST" : "GET", body, headers, signal, ...options });
}

// Give a form's hidden field its value at the moment of sending, with htmx or without.
export function onSending(name, value) {
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    const now = detail.verb === "post" && value(detail.elt.closest("form"));
    if (now) detail.parameters[name] = now;
  });
  document.addEventListener("submit", ({ target }) => {
    const now = target.elements[name] && value(target);
    if (now) target.elements[name].value = now;
  });
}
