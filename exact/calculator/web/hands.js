// Showing the coup on the table: both hands, who draws next and why, and the results so far.

/** @import { Coup } from "./coup.js" */
/** @import { Card, Side } from "./data.js" */
/** @import { Moment } from "./history.js" */
import { entriesText } from "./cards.js";
import { totalOf, winnerOf } from "./coup.js";
import { NAMES, WINNERS } from "./data.js";
import { counted, find, fromTemplate, setText } from "./elements.js";
import { sum } from "./fraction.js";

/** @type {Side[]} */
const SIDES = ["player", "banker"];
const MOST_BURNED_TO_NAME = 12;
const OPENING_HINT =
  "Tap each card as it comes out. The hands get two cards each, in turn, and then the tableau says who draws.";

/**
 * A card as it is printed. A ten-valued card of unknown rank is a 0.
 * @param {Card} card
 */
export function faceOf(card) {
  return card.rank === "T" ? "10" : (card.rank ?? card.text);
}

/**
 * What happens next, or how the coup ended.
 * @param {Coup} coup
 */
function headline(coup) {
  if (coup.next !== null) {
    return `The next card goes to ${NAMES[coup.next]}.`;
  }
  const winner = winnerOf(coup);
  const totals = [totalOf(coup.player), totalOf(coup.banker)];
  if (winner === "tie") {
    return `A tie at ${totals[0]}.`;
  }
  return `${NAMES[winner]} wins, ${Math.max(...totals)}-${Math.min(...totals)}.`;
}

/**
 * @param {Coup} coup
 * @param {Side} side
 */
function showHand(coup, side) {
  const element = find(`.hand.${side}`);
  const hand = coup[side];
  for (const [place, slot] of element.querySelectorAll(".slot").entries()) {
    const filled = place < hand.length;
    setText(slot, filled ? faceOf(hand[place]) : "");
    slot.classList.toggle("filled", filled);
    slot.classList.toggle("next", coup.next === side && place === hand.length);
    slot.setAttribute("aria-hidden", String(!filled));
  }
  setText(find(".total", element), String(totalOf(hand)));
  find(".score", element).hidden = hand.length === 0;
  find(".won", element).hidden = coup.next !== null || winnerOf(coup) !== side;
}

/** @param {Moment} moment */
function showResults({ results }) {
  const tallies = WINNERS.map((winner) => {
    const wins = results.filter((result) => result === winner);
    return `${NAMES[winner]} ${wins.length}`;
  });
  setText(find("#results"), results.length > 0 ? tallies.join(", ") : "");
}

/** @param {Moment} moment */
function burnedText({ step }) {
  if (!step?.burned) {
    return "";
  }
  if (step.entries.length > MOST_BURNED_TO_NAME) {
    return `Burned ${counted(sum(step.entries.map((entry) => entry.count)), "card")}.`;
  }
  return `Burned ${entriesText(step.entries).replaceAll(",", " ")}.`;
}

/** @param {Moment} moment */
export function showTable(moment) {
  const { coup } = moment;
  for (const side of SIDES) {
    showHand(coup, side);
  }
  setText(find("#headline"), headline(coup));
  const reasons = coup.reasons.length > 0 ? coup.reasons : [OPENING_HINT];
  const sentences = [...reasons, burnedText(moment)].filter((sentence) => sentence !== "");
  const items = sentences.map((sentence) => {
    const item = fromTemplate("reason");
    item.textContent = sentence;
    return item;
  });
  find("#reasons").replaceChildren(...items);
  showResults(moment);
}

/**
 * The table in words, for a screen reader.
 * @param {Moment} moment
 */
export function describeTable(moment) {
  const { coup } = moment;
  const holding = SIDES.filter((side) => coup[side].length > 0);
  const hands = holding.map(
    (side) => `${NAMES[side]} has ${coup[side].map(faceOf).join(", ")}: ${totalOf(coup[side])}.`,
  );
  return [burnedText(moment), ...hands, ...coup.reasons.slice(-1), headline(coup)].join(" ");
}
