// Rich text as markup: paragraphs, bold and italics are kept, and the rest is dropped.

const PARAGRAPHS = /^(P|H[1-6]|BLOCKQUOTE|UL|OL|TABLE|PRE)$/;
const LINES = /^(DIV|LI|TR|DT|DD)$/;
const UNSEEN = /^(SCRIPT|TITLE|TEMPLATE|NOSCRIPT)$/;

function styleOf(element, outer) {
  const css = element.dataset?.style ?? "";
  const value = (name) => css.match(new RegExp(`(?:^|;)\\s*${name}\\s*:\\s*([\\w-]+)`, "i"))?.[1];
  const [weight, slant, spacing] = ["font-weight", "font-style", "white-space"].map(value);
  const tag = element.nodeName;
  return {
    b: weight ? /^bold/i.test(weight) || weight >= 600 : outer.b || /^(B|STRONG|H\d)$/.test(tag),
    i: slant ? /^(italic|oblique)/i.test(slant) : outer.i || /^(I|EM)$/.test(tag),
    pre: spacing ? spacing.startsWith("pre") : outer.pre || tag === "PRE",
    item: outer.item || tag === "LI",
  };
}

export function markupFrom(html) {
  // The page's security policy forbids styles even in a document that is never shown.
  const inert = html
    .replace(/<style[^]*?<\/style\s*>/gi, "")
    .replace(/<[a-z][^<>]*>/gi, (tag) => tag.replace(/\sstyle\s*=/gi, " data-style="));
  let text = "";
  let gap = ""; // the spacing owed before the next word
  let open = [];

  const widen = (to) => {
    if (to.length > gap.length || gap === " ") gap = to;
  };
  const restyle = (wanted) => {
    const same = String(wanted) === String(open) && gap.length < 2;
    if (!same) text += open.reverse().map((tag) => `[/${tag}]`).join("");
    if (text) text += gap;
    if (!same) text += wanted.map((tag) => `[${tag}]`).join("");
    [open, gap] = [wanted, ""];
  };
  const lineBreak = () => widen(gap.includes("\n") ? "\n\n" : "\n");

  function read(node, style) {
    if (node.nodeType === Node.TEXT_NODE) {
      for (const [piece] of node.data.matchAll(/\S+|\s/g)) {
        if (piece === "\n" && style.pre) lineBreak();
        else if (!piece.trim()) gap ||= " ";
        else {
          restyle(["b", "i"].filter((tag) => style[tag]));
          text += piece;
        }
      }
    } else if (node.nodeName === "BR") {
      lineBreak();
    } else if (node.nodeType === Node.ELEMENT_NODE && !UNSEEN.test(node.nodeName)) {
      const paragraph = PARAGRAPHS.test(node.nodeName) && !style.item;
      const edge = paragraph ? "\n\n" : LINES.test(node.nodeName) ? "\n" : "";
      const inner = styleOf(node, style);
      if (edge) widen(edge);
      for (const child of node.childNodes) read(child, inner);
      if (edge) widen(edge);
      else if (/^T[DH]$/.test(node.nodeName)) gap ||= " ";
    }
  }

  read(new DOMParser().parseFromString(inert, "text/html").body, {});
  gap = "";
  restyle([]);
  return text;
}
