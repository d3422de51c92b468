// A form marked data-passkey fetches a challenge, has the device answer it, and sends the answer.
// Safari 16.4 cannot turn these to and from JSON by itself.

const toBytes = (text) => Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
const toText = (bytes) => btoa(String.fromCharCode(...new Uint8Array(bytes))).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
const withIds = (list = []) => list.map((each) => ({ ...each, id: toBytes(each.id) }));

const FAULTS = {
  NotAllowedError: "No passkey was given: it was cancelled, took too long, or this device has none that will do.",
  InvalidStateError: "This device already has a passkey for your account.",
  NotSupportedError: "This browser cannot use passkeys. If you are inside another app, open the page in your usual browser.",
  SecurityError: "Passkeys do not work at this address. They need the site’s name, over HTTPS.",
  NetworkError: "The site is not answering. Try again in a moment.",
};

function create({ publicKey }) {
  return navigator.credentials.create({
    publicKey: {
      ...publicKey,
      challenge: toBytes(publicKey.challenge),
      user: { ...publicKey.user, id: toBytes(publicKey.user.id) },
      excludeCredentials: withIds(publicKey.excludeCredentials),
      // So that it can sign in by itself, with no name or password typed.
      authenticatorSelection: { residentKey: "required", requireResidentKey: true, userVerification: "required" },
    },
  });
}

function get({ publicKey }) {
  return navigator.credentials.get({
    publicKey: { ...publicKey, challenge: toBytes(publicKey.challenge), allowCredentials: withIds(publicKey.allowCredentials) },
  });
}

function written(credential) {
  const response = {};
  for (const name of ["clientDataJSON", "attestationObject", "authenticatorData", "signature", "userHandle"]) {
    if (credential.response[name]) response[name] = toText(credential.response[name]);
  }
  const { id, type, rawId } = credential;
  return JSON.stringify({ id, type, rawId: toText(rawId), response, clientExtensionResults: credential.getClientExtensionResults() });
}

async function challenge(form) {
  const answer = await fetch(form.action, { headers: { Accept: "application/json" }, cache: "no-store", redirect: "manual" }).catch(() => null);
  if (answer?.type === "opaqueredirect") return {};
  if (!answer?.ok) throw new DOMException("", "NetworkError");
  return answer.json();
}

async function send(form) {
  if (!window.PublicKeyCredential) throw new DOMException("", "NotSupportedError");
  const { creation_options: adding, request_options: using } = await challenge(form);
  // The page is out of date: its reader has signed in or out since, or must confirm who they are.
  if (!adding && !using) return location.assign(location.href.split("#")[0]);
  form.elements.credential.value = written(await (adding ? create(adding) : get(using)));
  form.submit();
}

function complain(form, error) {
  const alert = Object.assign(document.createElement("p"), { className: "notice error", tabIndex: -1 });
  alert.setAttribute("role", "alert");
  alert.textContent = FAULTS[error.name] ?? "The passkey did not work. Try again, or use another way.";
  form.prepend(alert);
  alert.focus();
}

for (const form of document.querySelectorAll("form[data-passkey]")) {
  let busy = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    form.querySelector("[role=alert]")?.remove();
    await send(form).catch((error) => complain(form, error));
    busy = false;
  });
}
