// What typing [[ offers: the pages and characters that this writer may see. mentions.js lists them.
import { ask } from "./ask.js";
import { campaign } from "./typing.js";

const FRESH = 15_000; // a page may have been started since, in the side or another tab
let names;
let askedAt = 0;

const fold = (text) => text.normalize("NFKD").toLowerCase().replace(/[\p{M}'’‘ʼ]/gu, "").replace(/[\s\p{P}]+/gu, " ").trim();

function load() {
  askedAt = Date.now();
  const before = names;
  const folded = (list) => list.map((each) => ({ ...each, key: fold(each.name) }));
  names = ask(`${campaign}notebook/names/`)
    .then((answer) => answer.json())
    .then(folded)
    .catch(() => {
      askedAt = 0; // the next key asks again
      return before;
    });
}

// `typed` stands between the brackets and the cursor, and `rest` follows the cursor.
export async function offers(typed, rest) {
  if (!askedAt || (typed.length < 2 && Date.now() - askedAt > FRESH)) load();
  const [known, key] = [await names, fold(typed)];
  if (!known) return [];
  // Whole, then from its start, then from the start of a word, then anywhere.
  const tests = [(name) => name === key, (name) => name.startsWith(key), (name) => name.includes(` ${key}`), (name) => name.includes(key)];
  const found = [...new Set(tests.flatMap((test) => known.filter((each) => test(each.key))))];
  // In a link that is already closed only the name changes, and its shown words stay.
  const [closing = "", shown = ""] = rest.match(/^[^[\]|\n]{0,200}(\|[^[\]|\n]*)?\]\]/) ?? [];
  const offer = ({ name, note, link }) => ({
    name,
    note,
    text: shown ? link.replace(/\|?\]\]$/, () => `${shown}]]`) : link,
    over: closing.length,
  });
  if (found.length || !/\p{L}{2}/u.test(typed) || typed.length > 40) return found.map(offer);
  return [offer({ name: typed.trim(), note: "No such page yet", link: `[[${typed.trim()}]]` })];
}
