// Since you were here, over a thread: it holds the focus, and leaves the reader where they landed.
const sheet = document.getElementById("since");
const form = document.getElementById("dismiss-since");
sheet.removeAttribute("open");
sheet.showModal();

form.addEventListener("submit", (event) => {
  event.preventDefault();
  sheet.close();
});

// By its button or by Escape.
sheet.addEventListener("close", () => {
  const [body, headers] = [new URLSearchParams(new FormData(form)), { "HX-Request": "true" }];
  fetch(form.action, { method: "POST", body, headers, keepalive: true }).catch(() => {});
  sheet.remove();
  document.dispatchEvent(new Event("scroll")); // what it covered is now on the screen
});
