// What one roll card has earned.
import { bodyOf, commitmentTo, stream } from "./format.js";

const CHECKED = "the site signed this roll, kept its promise of a seed, and shows the dice that follow";
const failed = (why) => ({ mark: "failed", label: "✗ Check failed", why: `Your browser found that ${why}` });
const facesIn = (roll) => [...roll.querySelectorAll(".die")].map(({ dataset }) => [dataset.sides, dataset.face]);

function isShown(roll, element) {
  const dice = facesIn(element);
  const split = roll.continues ? dice.length - roll.dice.length : 0;
  const [entry, index] = roll.continues ?? [];
  const parent = document.querySelectorAll(`[data-entry="${Number(entry)}"] .roll`)[index];
  const numerals = [...element.querySelectorAll(".die:not(.fudge)")];
  return (
    element.querySelector("code").textContent === roll.notation &&
    String(dice.slice(split)) === String(roll.dice) &&
    (!parent || String(dice.slice(0, split)) === String(facesIn(parent))) &&
    numerals.every((die) => die.textContent === die.dataset.face)
  );
}

// A result line draws the same dice again, apart from their card.
function isCopied(n, index, element) {
  const look = (dice) => [...dice.querySelectorAll(".die")].map((die) => die.outerHTML).join();
  return [...document.querySelectorAll(`[data-copies="${n}.${index}"]`)].every((copy) => look(copy) === look(element));
}

export function judge(card, entry, log, promises, sent) {
  const body = bodyOf(entry);
  if (!body || !log.signs(entry)) return failed("this roll does not match the site’s signature.");

  const commitment = commitmentTo(body.seed);
  const promise = promises.find(({ next, roller }) => next === commitment && roller === entry.roller);
  if (!(promise?.n < entry.n && log.signs(promise))) {
    return failed("this roll’s seed is not one that the site promised beforehand.");
  }
  const draw = stream(body.seed, body.nonce);
  if (!body.rolls.every(({ dice }) => dice.every(([sides, face]) => draw(sides) === face))) {
    return failed("these are not the dice that the seed and the nonce give.");
  }
  const shown = card.querySelectorAll(".roll");
  const agrees = (roll, at) => isShown(roll, shown[at]) && isCopied(Number(entry.n), at, shown[at]);
  if (shown.length !== body.rolls.length || !body.rolls.every(agrees)) {
    return failed("the roll on this page is not the roll in the log.");
  }

  if (body.nonce && sent.some((each) => each.commitment === commitment && each.nonce === body.nonce)) {
    const why = `Your browser checked that ${CHECKED}. It made the nonce itself, so nobody chose this result.`;
    return { mark: "yours", label: "✓ Proven fair", why };
  }
  if (sent.some((each) => each.form === entry.form && each.nonce)) {
    return failed("the site did not roll with the nonce and the promise that this browser sent.");
  }
  if (!body.nonce) {
    const why = `Your browser checked that ${CHECKED}. With no nonce, that does not prove it fair.`;
    return { mark: "bare", label: "No nonce", why };
  }
  const why = `Your browser checked that ${CHECKED}. Only the browser that made the nonce can prove it fair.`;
  return { mark: "checked", label: "✓ Checked", why };
}
