// One coup: laying its cards out by the tableau, and the chances of how it will end.

/** @import { Card, Move, Side, Winner } from "./data.js" */
/** @import { Shoe } from "./shoe.js" */
import { cardNamed } from "./cards.js";
import { DATA, WINNERS } from "./data.js";
import { Fraction, sum } from "./numbers.js";
import { waysToDeal } from "./polynomials.js";

/** @typedef {{ card: Card, step: number | null }} Held A card, and the step that dealt it. */

/**
 * @typedef {object} Coup A coup as far as it has been dealt.
 * @property {number} number In the shoe, from 1.
 * @property {Held[]} player
 * @property {Held[]} banker
 * @property {number} dealt The number of cards that came from the shoe.
 * @property {string[]} reasons Why each side has drawn or stood so far.
 * @property {Side | null} next Who takes the next card. Null when the coup is over.
 */

const RULES = DATA.rules;
/** @type {Move[]} */
const OPENING_MOVES = RULES.opening.map((side) => ({ draws: side, reasons: [] }));
/** @type {Move} */
const COUP_OVER = { draws: null, reasons: [] };

/** @param {Held[]} hand */
export function totalOf(hand) {
  return hand.reduce((total, { card }) => total + card.index.value, 0) % 10;
}

/** @returns {Coup} */
export function newCoup(number = 1) {
  const player = RULES.playerStartsWith.map((text) => ({ card: cardNamed(text), step: null }));
  return { number, player, banker: [], dealt: 0, reasons: [], next: RULES.opening[0] };
}

/** @param {Coup} coup */
export function isUnderWay(coup) {
  return coup.dealt > 0 && coup.next !== null;
}

/**
 * What follows when a side has been given a card. The count and the totals include that card.
 * @param {Side} side
 * @param {number} value
 * @param {number} dealt
 * @param {number} player
 * @param {number} banker
 */
function nextMove(side, value, dealt, player, banker) {
  if (dealt < OPENING_MOVES.length) {
    return OPENING_MOVES[dealt];
  }
  if (dealt === OPENING_MOVES.length) {
    return RULES.afterOpening[player][banker];
  }
  return side === "player" ? RULES.afterPlayerDraws[banker][value] : COUP_OVER;
}

/**
 * The coup after one more card. A card that follows a finished coup starts the next.
 * @param {Coup} coup
 * @param {Held} held
 * @returns {Coup}
 */
export function afterCard(coup, held) {
  const side = coup.next;
  if (side === null) {
    return afterCard(newCoup(coup.number + 1), held);
  }
  const longer = { ...coup, [side]: [...coup[side], held], dealt: coup.dealt + 1 };
  const [player, banker] = [totalOf(longer.player), totalOf(longer.banker)];
  const move = nextMove(side, held.card.index.value, longer.dealt, player, banker);
  return { ...longer, next: move.draws, reasons: [...coup.reasons, ...move.reasons] };
}

/**
 * The index among the WINNERS.
 * @param {number} player
 * @param {number} banker
 */
function winnerIndex(player, banker) {
  return banker > player ? 0 : player > banker ? 1 : 2;
}

/** @param {Coup} coup One that is over. */
export function winnerOf(coup) {
  return WINNERS[winnerIndex(totalOf(coup.player), totalOf(coup.banker))];
}

/**
 * The chance of each of the WINNERS, from dealing the rest of a coup in every way. Null if the
 * cards can run out first.
 * @param {Coup} coup
 * @param {Shoe} shoe The cards left.
 * @param {boolean} replace
 */
export function chancesOfCoup(coup, shoe, replace) {
  const counts = [...shoe.counts.value];
  const pile = sum(counts);
  const length = Math.min(DATA.limits.coup - coup.dealt, replace ? Infinity : Number(shoe.size));
  const taken = replace ? 0n : 1n;
  /** The ways in which each side wins, by the number of further cards. */
  const endings = WINNERS.map(() => Array(length + 1).fill(0n));

  /** @type {(side: Side | null, cards: number, player: number, banker: number, ways: bigint) => void} */
  const deal = (side, cards, player, banker, ways) => {
    if (side === null) {
      endings[winnerIndex(player, banker)][cards] += ways;
      return;
    }
    for (let value = 0; cards < length && value < counts.length; value++) {
      const count = counts[value];
      if (count > 0n) {
        const ofPlayer = side === "player" ? (player + value) % 10 : player;
        const ofBanker = side === "banker" ? (banker + value) % 10 : banker;
        const { draws } = nextMove(side, value, coup.dealt + cards + 1, ofPlayer, ofBanker);
        counts[value] = draws ? count - taken : count;
        deal(draws, cards + 1, ofPlayer, ofBanker, ways * count);
        counts[value] = count;
      }
    }
  };
  deal(coup.next, 0, totalOf(coup.player), totalOf(coup.banker), 1n);

  /** @type {(ways: bigint, cards: number) => bigint} */
  const filledOut = (ways, cards) =>
    ways * waysToDeal(pile - taken * BigInt(cards), length - cards, replace);
  const deals = endings.map((byCards) => sum(byCards.map(filledOut)));
  const total = waysToDeal(pile, length, replace);
  return total > 0n && sum(deals) === total ? deals.map((ways) => new Fraction(ways, total)) : null;
}

/**
 * Whether a new coup is sure to finish.
 * @param {Shoe} shoe
 * @param {boolean} replace
 */
export function isPlayable(shoe, replace) {
  if (replace) {
    return shoe.size > 0n;
  }
  return shoe.size >= DATA.limits.coup || chancesOfCoup(newCoup(), shoe, false) !== null;
}
