// Laying cards out as hands, by looking up each move in the tableau.

/** @import { Card, Side, Winner } from "./data.js" */
import { cardNamed } from "./cards.js";
import { DATA } from "./data.js";

/**
 * @typedef {object} Coup A coup as far as it has been dealt.
 * @property {Card[]} player
 * @property {Card[]} banker
 * @property {number} dealt The number of cards that came from the shoe.
 * @property {string[]} reasons Why each side has drawn or stood so far.
 * @property {Side | null} next Who takes the next card. Null when the coup is over.
 */

const RULES = DATA.rules;

/** @param {Card[]} hand */
export function totalOf(hand) {
  return hand.reduce((total, card) => total + card.value, 0) % 10;
}

/** @returns {Coup} */
export function newCoup() {
  const player = RULES.playerStartsWith.map(cardNamed);
  return { player, banker: [], dealt: 0, reasons: [], next: RULES.opening[0] };
}

/**
 * What follows the card that was just given to a side.
 * @param {Coup} coup With that card in it.
 * @param {Side} side
 */
function nextMove({ player, banker, dealt }, side) {
  if (dealt < RULES.opening.length) {
    return { draws: RULES.opening[dealt], reasons: [] };
  }
  if (dealt === RULES.opening.length) {
    return RULES.afterOpening[totalOf(player)][totalOf(banker)];
  }
  if (side === "player") {
    return RULES.afterPlayerDraws[totalOf(banker)][player[2].value];
  }
  return { draws: null, reasons: [] };
}

/**
 * The coup after one more card. A card that follows a finished coup starts the next.
 * @param {Coup} coup
 * @param {Card} card
 * @returns {Coup}
 */
export function afterCard(coup, card) {
  const side = coup.next;
  if (side === null) {
    return afterCard(newCoup(), card);
  }
  const longer = { ...coup, [side]: [...coup[side], card], dealt: coup.dealt + 1 };
  const move = nextMove(longer, side);
  return { ...longer, next: move.draws, reasons: [...coup.reasons, ...move.reasons] };
}

/**
 * @param {Coup} coup One that is over.
 * @returns {Winner}
 */
export function winnerOf(coup) {
  return RULES.winners[totalOf(coup.player)][totalOf(coup.banker)];
}
