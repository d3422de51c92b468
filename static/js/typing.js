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

export function wrap(box, opening, closing) {
  const { selectionStart: start, selectionEnd: end } = box;
  insert(box, opening + box.value.slice(start, end) + closing);
  box.setSelectionRange(start + opening.length, end + opening.length);
}

export function append(box, text) {
  box.setSelectionRange(box.value.length, box.value.length);
  insert(box, box.value && !box.value.endsWith("\n") ? `\n\n${text}` : text);
}
