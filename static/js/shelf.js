// What this browser keeps for one writer in one campaign. Storage may be full, or turned off.
import { writer } from "./typing.js";

export function shelf(kind) {
  const prefix = `${kind}:${writer.content}:`;
  const attempt = (work, otherwise) => {
    try {
      return work();
    } catch {
      return otherwise;
    }
  };
  return {
    get: (place) => attempt(() => JSON.parse(localStorage.getItem(prefix + place)), null),
    // Says whether it worked. With no value, it forgets the place.
    set: (place, value) =>
      attempt(() => {
        if (value) localStorage.setItem(prefix + place, JSON.stringify(value));
        else localStorage.removeItem(prefix + place);
        return true;
      }, false),
    places: () =>
      attempt(() => Object.keys(localStorage), [])
        .filter((key) => key.startsWith(prefix))
        .map((key) => key.slice(prefix.length)),
  };
}
