// What Python wrote into the page: the cards, the rules and the bets.

/** @typedef {"value" | "rank" | "card"} Detail How well a card or a shoe is known. */
/** @typedef {"player" | "banker"} Side */
/** @typedef {Side | "tie"} Winner */

/**
 * @typedef {object} Card
 * @property {string} text As in `--remove`: "Kh", "K", "0" or "?".
 * @property {string | null} rank
 * @property {Record<Detail, number>} index Where each kind of count holds it, if that is known.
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
 * @property {boolean} isPuntoBanco Whether the drawing rules are.
 * @property {string[]} playerStartsWith Cards that Player holds from outside the shoe.
 * @property {Side[]} opening Who gets each of the first cards from the shoe.
 * @property {Move[][]} afterOpening By Player's total, then Banker's.
 * @property {Move[][]} afterPlayerDraws By Banker's total, then the value that Player drew.
 */

/**
 * Terms of one degree. Those of `multisets[i]` have the coefficient `orderings[i] / divisor`.
 * Both are polynomials in the number of decks, and constants unless suits are read.
 * `polynomials.py` describes the encoding.
 * @typedef {object} Part
 * @property {number} degree
 * @property {number[]} divisor
 * @property {number[][]} orderings
 * @property {string[]} multisets
 */

/**
 * @typedef {object} Events Every coup ends in just one of them.
 * @property {Detail} needs
 * @property {(number | null)[]} polynomials The index of each one's. Null is all other coups.
 */

/**
 * @typedef {object} Row A row of a return table.
 * @property {string} name
 * @property {string} pays The units won for a stake of one, before any fee.
 * @property {boolean} editable
 */

/**
 * @typedef {object} Entry A bet as the catalogue lists it.
 * @property {string} key
 * @property {string} name
 * @property {string[]} alsoCalled
 * @property {string} family
 * @property {string} rule
 */

/**
 * @typedef {object} Pricing
 * @property {string} fee
 * @property {boolean} takesCommission Whether its first row pays 1 less a commission.
 * @property {Row[]} rows
 * @property {Events} events
 * @property {string} cases How many equally likely cases its random draws have.
 * @property {[number, string][][]} payouts For each event, each row that it can pay and in how
 *   many cases. In any cases left over, the bet is not offered.
 */

/** @typedef {Entry & Pricing} Bet */

/**
 * @typedef {object} PageData
 * @property {string} start The first shoe, as fields of an address.
 * @property {Notation} notation
 * @property {Record<"count" | "decks" | "pay" | "text" | "coup", number>} limits
 * @property {Rules} rules
 * @property {string} digits Those in which multisets are written.
 * @property {Part[][]} polynomials
 * @property {Events} winners In the order of WINNERS.
 * @property {Bet[]} bets
 * @property {string[]} usual The keys of the bets that are shown at first.
 * @property {(Entry & { reason: string })[]} leftOut
 */

/** @type {PageData} */
export const DATA = JSON.parse(document.getElementById("data")?.textContent ?? "");

export const BETS = new Map(DATA.bets.map((bet) => [bet.key, bet]));

/** @type {Winner[]} */
export const WINNERS = ["banker", "player", "tie"];

/** @type {Side[]} */
export const SIDES = ["player", "banker"];

export const NAMES = { banker: "Banker", player: "Player", tie: "Tie" };
