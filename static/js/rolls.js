// The browser's part in a roll: it makes the nonce, and checks what comes back.
import "./rolls/nonce.js";

if (document.querySelector("#live, #roll-log, [data-entry]")) {
  import("./rolls/checker.js").then(({ check }) => check(), console.warn);
}
