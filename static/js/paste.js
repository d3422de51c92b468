// Rich text as markup. What carries meaning is kept, and fonts and colours are dropped.

const PARAGRAPHS = /^(P|H[1-6]|PRE|TABLE)$/;
const LINES = /^(DIV|LI|TR|DT|DD|CAPTION|SUMMARY|SECTION|ARTICLE|FIGCAPTION)$/;
const UNSEEN = /^(SCRIPT|TITLE|TEMPLATE|NOSCRIPT)$/;
const EMOJI = /\p{Extended_Pictographic}|\p{Regional_Indicator}|\u20e3|^:\w+:$/u;

const css = (element, name) =>
  [...(element.dataset?.style ?? "").matchAll(new RegExp(`(?:^|;)\\s*${name}\\s*:\\s*([^;]+)`, "gi"))]
    .at(-1)?.[1]
    .toLowerCase() ?? "";

function linkOf(element) {
  const href = (element.nodeName === "A" && element.getAttribute("href")?.trim()) || "";
  const speaksForItself = /^http/.test(href) && href.replace(/\/$/, "") === element.textContent.trim().replace(/\/$/, "");
  if (!/^(https?:\/\/|mailto:)/i.test(href) || speaksForItself) return "";
  return href.replace(/[\s"[\]]/g, encodeURIComponent);
}

function styleOf(element, outer) {
  const names = ["font-weight", "font-style", "white-space", "vertical-align"];
  const [weight, slant, spacing, height] = names.map((name) => css(element, name));
  const struck = css(element, "text-(?:decoration|decoration-line)").includes("line-through");
  const tag = element.nodeName;
  return {
    url: linkOf(element) || outer.url,
    b: weight ? /^bold/.test(weight) || parseInt(weight, 10) >= 600 : outer.b || /^(B|STRONG|H\d)$/.test(tag),
    i: slant ? /^(italic|oblique)/.test(slant) : outer.i || /^(I|EM)$/.test(tag),
    s: outer.s || struck || /^(S|STRIKE|DEL)$/.test(tag),
    sup: outer.sup || tag === "SUP" || height.startsWith("super"),
    sub: outer.sub || tag === "SUB" || height.startsWith("sub"),
    pre: spacing ? spacing.startsWith("pre") : outer.pre || tag === "PRE",
    tight: outer.tight || /^(LI|TD|TH)$/.test(tag),
  };
}

const tagsOf = (style) => [
  ...(style.url ? [`url=${style.url}`] : []),
  ...["b", "i", "s", "sup", "sub"].filter((tag) => style[tag]),
];

function numbered(element, items) {
  const rows = [...element.children].filter((child) => child.nodeName === "LI");
  const step = element.reversed ? -1 : 1;
  let number = (element.reversed && !element.hasAttribute("start") ? rows.length : element.start) - step;
  const line = (item, n) => {
    number = rows[n]?.hasAttribute("value") ? rows[n].value : number + step;
    const marker = `${number}. `;
    return marker + item.replaceAll("\n", `\n${" ".repeat(marker.length)}`);
  };
  return items.map(line).join("\n");
}

function list(element, style) {
  const items = [];
  for (const child of element.childNodes) {
    const text = write([child], { ...style, tight: true });
    // Some editors put a list beside the item that it belongs to.
    if (child.nodeName === "LI" || (text && !items.length)) items.push(text);
    else if (text) items.push(`${items.pop()}\n${text}`);
  }
  if (!items.some(Boolean)) return "";
  // An order of its own, such as initiative's, is written with the numbers that it shows.
  if (element.matches("ol[reversed], ol:has(> li[value])")) return numbered(element, items);
  const letters = element.type?.match(/^[ai]$/i)?.[0];
  const kind = element.nodeName === "OL" ? `=${letters ?? Math.max(element.start, 0)}` : "";
  return [`[list${kind}]`, ...items.map((item) => `[*]${item}`), "[/list]"].join("\n");
}

// A merged cell leaves empty ones, so that the rest stay under their headings.
function table(element, style) {
  const rows = [...element.rows];
  const grid = rows.map(() => []);
  rows.forEach((row, y) => {
    let x = 0;
    for (const cell of row.cells) {
      while (grid[y][x]) x += 1;
      for (const covered of grid.slice(y, y + (cell.rowSpan || 1))) {
        for (let n = 0; n < Math.min(cell.colSpan, 20); n += 1) covered[x + n] = "[td][/td]";
      }
      const tag = cell.nodeName.toLowerCase();
      grid[y][x] = `[${tag}]${write([cell], styleOf(row, style))}[/${tag}]`;
    }
  });
  const lines = grid.map((row) => `[tr]${Array.from(row, (cell) => cell ?? "[td][/td]").join("")}[/tr]`);
  const caption = element.caption ? write([element.caption], style) : "";
  return [caption, "[table]", ...lines, "[/table]"].join("\n").trim();
}

// The markup of an element that stands apart from the text around it, or null for any other.
function block(element, style) {
  const tag = element.nodeName;
  if (tag === "UL" || tag === "OL") return list(element, style);
  // One cell, or a table that holds another, is only a layout.
  if (tag === "TABLE" && element.querySelectorAll("td, th").length > 1 && !element.querySelector("table")) {
    return table(element, style);
  }
  if (tag !== "BLOCKQUOTE") return null;
  const quoted = write(element.childNodes, style);
  return quoted && `[quote]\n${quoted}\n[/quote]`;
}

function write(nodes, outermost) {
  let text = "";
  let gap = ""; // the spacing owed before the next word
  let open = [];

  const widen = (to) => {
    if (to.length > gap.length || gap === " ") gap = to;
  };
  const add = (piece, wanted) => {
    const inLink = open[0]?.startsWith("url") && open[0] === wanted[0];
    // How many tags stay open: all, or a link that goes on in another style.
    const same = gap.length > 1 ? 0 : String(open) === String(wanted) ? open.length : inLink ? 1 : 0;
    text += open.slice(same).reverse().map((tag) => `[/${tag.split("=")[0]}]`).join("");
    if (text) text += gap;
    text += wanted.slice(same).map((tag) => `[${tag}]`).join("") + piece;
    [open, gap] = [wanted, ""];
  };
  const lineBreak = () => widen(gap.includes("\n") ? "\n\n" : "\n");

  function words(data, style) {
    for (const [piece] of data.matchAll(/\S+|\s/g)) {
      if (piece === "\n" && style.pre) lineBreak();
      else if (!piece.trim()) gap ||= " ";
      else add(piece, tagsOf(style));
    }
  }

  function read(node, style) {
    const tag = node.nodeName;
    if (node.nodeType === Node.TEXT_NODE) return words(node.data, style);
    if (node.nodeType !== Node.ELEMENT_NODE || UNSEEN.test(tag) || css(node, "display").startsWith("none")) return;
    if (tag === "BR") return lineBreak();
    if (tag === "IMG") return words(EMOJI.test(node.alt) ? node.alt : ` ${node.alt} `, style);
    const inner = styleOf(node, style);
    const whole = block(node, inner);
    const apart = whole !== null || PARAGRAPHS.test(tag);
    const edge = apart && !style.tight ? "\n\n" : apart || LINES.test(tag) ? "\n" : "";
    if (edge) widen(edge);
    if (whole) add(whole, []);
    else if (whole === null) for (const child of node.childNodes) read(child, inner);
    if (edge) widen(edge);
    else if (/^T[DH]$/.test(tag)) gap ||= " ";
  }

  for (const node of nodes) read(node, outermost);
  gap = "";
  add("", []);
  return text;
}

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

// A clipboard's HTML, with each element's styles in `data-style` and Word's lists made real.
function parse(html) {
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

// Nothing for a lone picture, whose file comes with it and is uploaded.
export function markupFrom(html) {
  const body = parse(html);
  const hasWords = body.textContent.trim() || [...body.querySelectorAll("img")].some(({ alt }) => EMOJI.test(alt));
  return hasWords ? write([body], {}) : "";
}
