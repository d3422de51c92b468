// Private notes keep drafts as the reply box does, even for a reader, who has no reply box.
import "./drafts.js";
import { complain } from "./say.js";

const NO_UPLOADS = "Private notes cannot hold uploads, which are stored with the campaign.";

function refuseFiles(event) {
  const data = event.clipboardData ?? event.dataTransfer;
  if (event.target.id !== "private-body" || !data?.files.length) return;
  event.stopPropagation();
  if (event.type === "paste" && data.getData("text/plain")) return;
  event.preventDefault();
  complain(event.target, NO_UPLOADS, { focus: false });
}

for (const name of ["paste", "drop"]) document.addEventListener(name, refuseFiles, true);

// The answer replaces the form, and anything typed meanwhile would go with it.
for (const name of ["htmx:beforeSend", "htmx:afterRequest"]) {
  document.addEventListener(name, ({ target }) => {
    if (target.id === "private-notes-form") target.elements.body.readOnly = name === "htmx:beforeSend";
  });
}
