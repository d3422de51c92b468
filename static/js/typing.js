// Changing the text of a box as typing would.

export const writer = document.querySelector("meta[name=writer]");
export const campaign = writer.dataset.campaign;

export function insert(box, text) {
  box.focus();
  // execCommand keeps the undo history, but is very slow with long texts.
  if (text.length < 5000 && document.execCommand("insertText", false, text)) return;
  box.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

// Markup that anything put inside would break: a picture, a roll, or a tag itself.
const WHOLE = /!\[[^[\]\n]*\]\([^()\s]*\)|\[roll\b[^[\]\n]*\][^[\]\n]*\[\/roll\]|\[\/?(?:b|i|spoiler|ooc|gm|private|quote)(?:=[^[\]\n]*)?\]/gi;

// Move the cursor past any such markup that it is in, or widen the selection to hold all of it.
export function stepOut(box) {
  let { selectionStart: start, selectionEnd: end } = box;
  const collapsed = start === end;
  for (const { index, 0: found } of box.value.matchAll(WHOLE)) {
    const after = index + found.length;
    if (index < start && start < after) start = collapsed ? after : index;
    if (index < end && end < after) end = after;
  }
  box.setSelectionRange(start, end);
}

export function wrap(box, opening, closing) {
  stepOut(box);
  const { selectionStart: start, selectionEnd: end } = box;
  insert(box, opening + box.value.slice(start, end) + closing);
  box.setSelectionRange(start + opening.length, end + opening.length);
}

export function append(box, text) {
  box.setSelectionRange(box.value.length, box.value.length);
  insert(box, box.value && !box.value.endsWith("\n") ? `\n\n${text}` : text);
}
