// Telling the reader something, on the page or through their screen reader.

export const GONE = "The game has moved on, and that move is no longer open. Your text is kept.";

export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

export function complain(near, message, { signIn = false, focus = true } = {}) {
  const form = near.closest("form");
  (form ?? near.parentElement).querySelector(":scope > [role=alert]")?.remove();
  const alert = make("p", { className: "notice error", role: "alert", tabIndex: -1 });
  const link = (page, textContent) => make("a", { href: `/accounts/${page}/`, target: "_blank", textContent });
  const pieces = `${message} `.split(/(Settings, Storage)/);
  alert.append(...pieces.map((words, index) => (index % 2 ? link("storage", words) : words)));
  if (signIn) alert.append(link("login", "Sign in, in a new tab"));
  if (form) {
    form.dataset.kept = "";
    form.prepend(alert);
  } else {
    near.after(alert);
  }
  if (focus) alert.focus();
  return alert;
}
