// Telling the reader something, on the page or through their screen reader.

export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

export function complain(near, message, { signIn = false, focus = true } = {}) {
  const form = near.closest("form");
  (form ?? near.parentElement).querySelector(":scope > [role=alert]")?.remove();
  const alert = Object.assign(document.createElement("p"), {
    className: "notice error",
    role: "alert",
    tabIndex: -1,
    textContent: `${message} `,
  });
  if (signIn) {
    const link = { href: "/accounts/login/", target: "_blank", textContent: "Sign in, in a new tab" };
    alert.append(Object.assign(document.createElement("a"), link));
  }
  if (form) {
    form.dataset.kept = "";
    form.prepend(alert);
  } else {
    near.after(alert);
  }
  if (focus) alert.focus();
}
