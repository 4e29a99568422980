// From numbers of deals to chances, return tables and edges.

/** @import { Bet, Payout, Winner } from "./data.js" */
/** @import { Deals } from "./polynomials.js" */
/** @import { Shoe } from "./shoe.js" */
import { DATA, WINNERS } from "./data.js";
import { Fraction, ONE, sum, ZERO } from "./fraction.js";
import { allDeals } from "./polynomials.js";
import { refusal } from "./refusal.js";

/** @typedef {Map<number, Fraction>} Pays The pays that a visitor changed in one bet, by row. */

/**
 * @typedef {object} Price
 * @property {Fraction} edge The expected loss for each unit laid out.
 * @property {Fraction} offered The chance that the bet exists.
 * @property {{ chance: Fraction, expectedReturn: Fraction }[]} rows
 */

/**
 * The chance of each winner. Refuses a shoe that cannot finish every coup.
 * @param {Shoe} shoe
 * @param {Deals} deals
 * @returns {Map<Winner, Fraction>}
 */
export function winnerChances(shoe, deals) {
  shoe.requireCards();
  const total = allDeals(shoe);
  const counts = WINNERS.map((winner) => deals[DATA.winners[winner]] ?? 0n);
  const unfinished = total - sum(counts);
  if (shoe.size < DATA.rules.mostCards && unfinished > 0n) {
    const chance = String(new Fraction(unfinished, total));
    throw refusal("runsOut", { cards: String(shoe.size), chance });
  }
  return new Map(WINNERS.map((winner, place) => [winner, new Fraction(counts[place], total)]));
}

/**
 * What a payout adds to the return of each unit laid out, should its outcome happen.
 * @param {Bet} bet
 * @param {Payout} payout
 * @param {Pays} pays
 */
function payoutReturn(bet, payout, pays) {
  const won = pays.get(payout.row) ?? Fraction.parse(payout.pays);
  const fee = Fraction.parse(bet.fee);
  const net = won.minus(fee).over(ONE.plus(fee));
  return net.times(Fraction.parse(payout.chance));
}

/**
 * The number of deals in each of a bet's outcomes. Refuses a bet that has no price in this shoe.
 * @param {Bet} bet
 * @param {Deals} deals
 */
function outcomeDeals(bet, deals) {
  const counts = bet.outcomes.map((outcome) => deals[outcome.polynomial]);
  const known = counts.filter((count) => count !== null);
  if (known.length < counts.length) {
    throw refusal("needsRanks", { bet: bet.name });
  }
  if (sum(known) === 0n) {
    throw refusal("neverOffered", { bet: bet.name });
  }
  return known;
}

/**
 * @param {Bet} bet
 * @param {Pays} pays
 * @param {Shoe} shoe
 * @param {Deals} deals
 * @returns {Price}
 */
export function priceOf(bet, pays, shoe, deals) {
  const counts = outcomeDeals(bet, deals);
  const offered = sum(counts);
  const rows = bet.rows.map(() => ({ chance: ZERO, expectedReturn: ZERO }));
  for (const [place, outcome] of bet.outcomes.entries()) {
    const chance = new Fraction(counts[place], offered);
    for (const payout of outcome.payouts) {
      const row = rows[payout.row];
      row.chance = row.chance.plus(chance.times(Fraction.parse(payout.chance)));
      row.expectedReturn = row.expectedReturn.plus(chance.times(payoutReturn(bet, payout, pays)));
    }
  }
  const edge = rows.reduce((loss, row) => loss.minus(row.expectedReturn), ZERO);
  return { edge, rows, offered: new Fraction(offered, allDeals(shoe)) };
}

/**
 * A function that gives the bet's edge as a float, or NaN where it has none. Only for drawing.
 * @param {Bet} bet
 * @param {Pays} pays
 * @returns {(deals: Deals) => number}
 */
export function edgeEstimator(bet, pays) {
  const meanReturns = bet.outcomes.map(({ payouts }) => {
    const mean = payouts.reduce((total, each) => total.plus(payoutReturn(bet, each, pays)), ZERO);
    return mean.approximately();
  });
  return (deals) => {
    let offered = 0;
    let returned = 0;
    for (const [place, outcome] of bet.outcomes.entries()) {
      const count = Number(deals[outcome.polynomial] ?? Number.NaN);
      offered += count;
      returned += count * meanReturns[place];
    }
    return -returned / offered;
  };
}
