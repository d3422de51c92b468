// The service worker. It shows pushes, and stands the offline page in for one that cannot be
// fetched. It stores no other page. `site` comes from pbp/web/push/installing.py.

async function storeOfflinePage() {
  const cache = await caches.open(site.version);
  await cache.addAll([site.offline, ...site.files].map((url) => new Request(url, { credentials: "omit" })));
  await skipWaiting();
}

async function takeOver() {
  for (const name of await caches.keys()) if (name !== site.version) await caches.delete(name);
  // The browser then asks for each page itself, without waiting for this worker to start.
  await registration.navigationPreload?.enable();
  await clients.claim();
}

// `sent` is a form that did not get through, which the page hands back.
async function offlinePage(sent) {
  const page = await caches.match(site.offline, { ignoreVary: true });
  if (!page) return Response.error();
  const fields = encodeURIComponent((await sent?.text()) ?? "");
  const html = (await page.text()).replace('data-sent=""', () => `data-sent="${fields}"`);
  // Not its length or encoding, which were of the page as it was sent.
  const headers = [...page.headers].filter(([name]) => !["content-length", "content-encoding"].includes(name));
  return new Response(html, { status: 503, headers });
}

async function navigate({ request, preloadResponse }) {
  const sent = request.method === "POST" ? request.clone() : null;
  try {
    const response = (await preloadResponse) ?? (await fetch(request));
    // Firefox gives a failed preload as an answer, where the others reject.
    return response.type === "error" ? offlinePage(sent) : response;
  } catch {
    return offlinePage(sent);
  }
}

// Not a password's form, an upload, or one that another site made.
const isCampaignForm = ({ url, referrer, headers }) =>
  url.startsWith(`${origin}/c/`) && referrer.startsWith(`${origin}/`) && headers.get("Content-Type")?.includes("urlencoded");

addEventListener("install", (event) => event.waitUntil(storeOfflinePage()));
addEventListener("activate", (event) => event.waitUntil(takeOver()));
addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode === "navigate") {
    if (request.method === "GET" || isCampaignForm(request)) event.respondWith(navigate(event));
  } else if (site.files.includes(request.url.slice(origin.length))) {
    event.respondWith(fetch(request).catch(() => caches.match(request.url, { ignoreVary: true })));
  }
});

// Every push must show something, or the browser ends the subscription.
async function show(data) {
  let said = { title: "pbp", body: "There is news in your games.", navigate: origin, tag: "news" };
  try {
    said = { ...said, ...data.json().notification };
  } catch {
    // It is not one of ours.
  }
  const { title, body, tag, silent, navigate: address, app_badge: badge } = said;
  // Safari does not replace by tag.
  for (const old of await registration.getNotifications({ tag }).catch(() => [])) old.close();
  await registration.showNotification(title, { body, tag, silent: silent || null, icon: site.icon, data: address });
  if (badge !== undefined) await navigator.setAppBadge?.(badge).catch(() => {});
}

// One at a time: Chromium may forget a notification that is listed while it is being shown, and a
// phone that comes back online gets several at once.
let showing = Promise.resolve();
addEventListener("push", (event) => {
  showing = showing.catch(() => {}).then(() => show(event.data));
  event.waitUntil(showing);
});

// A tab that shows anything but this campaign is left alone.
async function follow(address) {
  const { pathname, search, hash } = new URL(address);
  const url = origin + pathname + search + hash;
  const game = origin + (pathname.match(/^\/c\/[^/]+\//)?.[0] ?? pathname);
  const open = (await clients.matchAll({ type: "window" })).find((each) => each.url.startsWith(game));
  await open?.focus().catch(() => {});
  const went = await open?.navigate(url).catch(() => null);
  if (!went) await clients.openWindow(url);
}

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(follow(event.notification.data));
});

// If this fails, device.js renews it when the site is next opened.
async function renew(given) {
  const { subscription, key, token } = await (await fetch(site.state)).json();
  if (subscription === null) return;
  const fresh = given ?? (await registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key }));
  const { endpoint, keys } = fresh.toJSON();
  const body = new URLSearchParams({ do: "renew", endpoint, ...keys });
  await fetch(site.subscription, { method: "POST", body, headers: { "X-CSRFToken": token } });
}

addEventListener("pushsubscriptionchange", (event) => event.waitUntil(renew(event.newSubscription)));
