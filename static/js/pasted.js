// A clipboard's HTML as a document, with each element's styles in `data-style` and Word's lists made real.

function applySheets(body, sheets) {
  const rules = sheets.replace(/\/\*[^]*?\*\/|<!--|-->/g, "").split("}");
  // The last rule is put in first, so that it and the element's own style come after the others.
  for (const rule of rules.reverse()) {
    const [selectors, declarations] = rule.split("{");
    const simple = selectors.split(",").filter((each) => /^\s*[a-z\d]*\.[a-z][\w-]*\s*$/i.test(each));
    if (!declarations || !simple.length) continue;
    for (const { dataset } of body.querySelectorAll(String(simple))) {
      dataset.style = `${declarations};${dataset.style ?? ""}`;
    }
  }
}

// Word writes an item as a paragraph, with its bullet or number as text.
function mendLists(body) {
  let lists = []; // those that are open, by level
  for (const paragraph of body.querySelectorAll("p[data-style*='mso-list']")) {
    const level = Number(paragraph.dataset.style.match(/mso-list:\s*l\d+ level([1-9])/)?.[1]);
    const marker = paragraph.querySelector("[data-style*='mso-list:Ignore']");
    if (!level || !marker) continue;
    const [, number, letter] = marker.textContent.trim().match(/^(?:(\d+)|([a-z])[a-z]*)[.)]$/i) ?? [];
    const kind = number || letter ? "OL" : "UL";
    lists = paragraph.previousElementSibling === lists[0] ? lists.slice(0, level) : [];
    if (lists.length === level && lists.at(-1).nodeName !== kind) lists.pop();
    if (lists.length < level) {
      const list = body.ownerDocument.createElement(kind);
      if (number) list.start = number;
      if (letter) list.type = /i/i.test(letter) ? letter : letter < "a" ? "A" : "a";
      if (lists.length) lists.at(-1).append(list);
      else paragraph.before(list);
      lists.push(list);
    }
    marker.remove();
    lists.at(-1).appendChild(body.ownerDocument.createElement("li")).append(paragraph);
  }
}

export function parse(html) {
  // The page's security policy forbids styles even in a document that is never shown.
  let sheets = "";
  const inert = html
    .replace(/<style[^>]*>([^]*?)<\/style\s*>/gi, (_, sheet) => ((sheets += sheet), ""))
    .replace(/<[a-z][^<>]*>/gi, (tag) => tag.replace(/\sstyle\s*=/gi, " data-style="));
  const { body } = new DOMParser().parseFromString(inert, "text/html");
  applySheets(body, sheets);
  mendLists(body);
  return body;
}
