// Buttons for a list of rows in a form. The server reads the rows in the order that they stand in.
const rowsOf = (list) => [...list.querySelectorAll(".one-row")];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

function button(textContent, className, onclick, label) {
  const made = make("button", { type: "button", className, textContent, onclick });
  if (label) made.setAttribute("aria-label", label);
  return made;
}

// Typing tells the page to keep this form, and to save its draft.
function changed(list) {
  rowsOf(list).forEach((row, place) => row.setAttribute("aria-label", `Row ${place + 1}`));
  list.dispatchEvent(new Event("input", { bubbles: true }));
}

// Its neighbour moves instead, so that the button keeps the focus, and stays under the finger.
function move(list, row, step) {
  const rows = rowsOf(list);
  const other = rows[rows.indexOf(row) + step];
  if (!other) return;
  const { top } = row.getBoundingClientRect();
  if (step < 0) row.after(other);
  else row.before(other);
  changed(list);
  const scroller = list.closest(".side") ?? window;
  scroller.scrollBy(0, row.getBoundingClientRect().top - top);
}

function equip(list, row) {
  row.querySelector(".place")?.remove();
  let tools = row.querySelector(".row-tools");
  if (!tools) {
    const name = row.querySelector("input").name.replace(/[^.]+$/, "@remove");
    const remove = make("label", { className: "check" });
    remove.append(make("input", { type: "checkbox", name }), make("span", { textContent: "Remove" }));
    row.append((tools = make("div", { className: "row-tools" })));
    tools.append(remove);
  }
  tools.prepend(
    button("↑", "small plain", () => move(list, row, -1), "Move this row up"),
    button("↓", "small plain", () => move(list, row, 1), "Move this row down"),
  );
}

function copyOf(pattern, number) {
  const row = pattern.cloneNode(true);
  row.querySelector(".row-tools")?.remove();
  for (const input of row.querySelectorAll("input")) {
    input.name = input.name.replace(/\d+(?=\.[^.]+$)/, number);
    input.id = input.previousElementSibling.htmlFor = `${input.id}-${number}`;
    input.value = input.defaultValue = "";
  }
  return row;
}

export function start(list) {
  if ("started" in list.dataset) return;
  list.dataset.started = "";
  const fold = list.querySelector("details");
  let count = rowsOf(list).length;
  // On a slow connection, these may have been typed in already.
  if (fold?.open) fold.before(...rowsOf(fold));
  fold?.remove();
  const pattern = rowsOf(list)[0].cloneNode(true);
  const add = button("Add a row", "small", () => {
    const row = copyOf(pattern, ++count);
    equip(list, row);
    add.before(row);
    row.querySelector("input").focus();
    add.hidden = rowsOf(list).length >= list.dataset.most;
    changed(list);
  });
  for (const row of rowsOf(list)) equip(list, row);
  add.hidden = rowsOf(list).length >= list.dataset.most;
  list.append(add);
}
