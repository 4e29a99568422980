// What Python wrote into the page: the cards, the rules, the bets and the words of each refusal.

/** @typedef {"value" | "rank" | "card"} Detail How well a card or a shoe is known. */
/** @typedef {"player" | "banker"} Side */
/** @typedef {Side | "tie"} Winner */

/**
 * @typedef {object} Card
 * @property {string} text As in `--shoe`: "Kh", "K" or "0".
 * @property {number} value
 * @property {string | null} rank
 * @property {Detail} detail
 * @property {Record<Detail, number>} places Where a shoe of each detail counts this card.
 */

/**
 * @typedef {object} Notation
 * @property {Record<string, Card>} cards
 * @property {Record<Detail, string[]>} kinds The cards that a shoe counts, in order.
 * @property {Record<string, string>} spellings Every way to write one card.
 * @property {string[]} short The spellings that may be run together.
 * @property {string[]} plurals
 * @property {Record<string, string>} suitWords
 * @property {string[]} infinite The ways to ask for the infinite shoe.
 * @property {Record<string, string>} payWords
 */

/**
 * @typedef {object} Move What the tableau says at one point of a coup.
 * @property {Side | null} draws Who takes the next card. Null ends the coup.
 * @property {string[]} reasons
 */

/**
 * @typedef {object} Rules
 * @property {string} name
 * @property {string[]} playerStartsWith Cards that Player holds from outside the shoe.
 * @property {Side[]} opening Who gets each of the first cards from the shoe.
 * @property {number} mostCards The number of cards in the deals that are counted.
 * @property {Move[][]} afterOpening By Player's total, then Banker's.
 * @property {Move[][]} afterPlayerDraws By Banker's total, then the value that Player drew.
 * @property {Winner[][]} winners By Player's total, then Banker's.
 */

/**
 * @typedef {object} Part The terms of a polynomial for the coups of one length.
 * @property {number} degree
 * @property {number[]} gaps From the number of each term's multiset to that of the next.
 * @property {number[]} orderings
 */

/** @typedef {{ faces: "value" | "rank", parts: Part[] }} Polynomial */

/**
 * @typedef {object} Payout One way in which an outcome may be paid.
 * @property {number} row
 * @property {string} cases In how many of the bet's cases. In any left over, it is not offered.
 */

/** @typedef {{ polynomial: number, payouts: Payout[] }} Outcome */

/**
 * @typedef {object} Row A row of the return table.
 * @property {string} name
 * @property {string} pays The units won for a stake of one, before any fee.
 * @property {boolean} editable
 */

/**
 * @typedef {object} Bet
 * @property {string} key
 * @property {string} name
 * @property {string} rule
 * @property {string} fee
 * @property {boolean} takesCommission Whether its first row pays 1 less a commission.
 * @property {string} neverOffered Its refusal of a shoe in which it cannot be made.
 * @property {Row[]} rows
 * @property {string} cases How many equally likely cases its random draws have.
 * @property {Outcome[]} outcomes Every coup ends in just one.
 */

/**
 * @typedef {object} PageData
 * @property {{ counts: string[], replacement: boolean }} shoe
 * @property {Notation} notation
 * @property {Record<"count" | "decks" | "pay" | "text", number>} limits
 * @property {Record<string, string>} refusals
 * @property {Rules} rules
 * @property {Polynomial[]} polynomials
 * @property {Record<Winner, number>} winners The place of each one's polynomial.
 * @property {Bet[]} bets
 */

/** @type {PageData} */
export const DATA = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @type {Winner[]} */
export const WINNERS = ["banker", "player", "tie"];

export const NAMES = { banker: "Banker", player: "Player", tie: "Tie" };
