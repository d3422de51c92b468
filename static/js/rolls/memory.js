// What this browser remembers of a campaign's dice. With storage off, it lasts as long as the page.

export const campaignUrl = location.pathname.match(/^\/c\/[^/]+\//)[0];
const unsaved = new Map();

export function recall(name, otherwise) {
  try {
    return unsaved.get(name) ?? JSON.parse(localStorage.getItem(campaignUrl + name)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(campaignUrl + name, JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

// A nonce is public once its roll is, so it must not meet that commitment again.
export function forget(commitments) {
  const kept = Object.entries(recall("nonces", {})).filter(([each]) => !commitments.includes(each));
  remember("nonces", Object.fromEntries(kept));
}
