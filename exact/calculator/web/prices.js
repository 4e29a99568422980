// From numbers of deals to chances, return tables and edges.

/** @import { Bet, Winner } from "./data.js" */
/** @import { Deals } from "./polynomials.js" */
/** @import { Shoe } from "./shoe.js" */
import { DATA, WINNERS } from "./data.js";
import { Fraction, ONE, sum, ZERO } from "./fraction.js";
import { allDeals } from "./polynomials.js";
import { Refusal, refusal } from "./refusal.js";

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
 * The net result of each row, for each unit laid out: stake and fee together.
 * @param {Bet} bet
 * @param {Pays} pays
 */
function netsOf(bet, pays) {
  const fee = Fraction.parse(bet.fee);
  return bet.rows.map((row, place) => {
    const won = pays.get(place) ?? Fraction.parse(row.pays);
    return won.minus(fee).over(ONE.plus(fee));
  });
}

/**
 * How often each row is paid, and out of how many. A deal counts once for each of the bet's cases.
 * @param {Bet} bet
 * @param {Deals} deals
 */
function countRows(bet, deals) {
  const byRow = bet.rows.map(() => 0n);
  let dealt = 0n;
  for (const outcome of bet.outcomes) {
    const count = deals[outcome.polynomial];
    if (count === null) {
      throw refusal("needsRanks", { bet: bet.name });
    }
    dealt += count * BigInt(bet.cases);
    for (const payout of outcome.payouts) {
      byRow[payout.row] += count * BigInt(payout.cases);
    }
  }
  return { byRow, dealt };
}

/**
 * A bet's figures, for each bet made. Refuses a bet that has none in this shoe.
 * @param {Bet} bet
 * @param {Pays} pays
 * @param {Deals} deals
 * @returns {Price}
 */
export function priceOf(bet, pays, deals) {
  const { byRow, dealt } = countRows(bet, deals);
  const offered = sum(byRow);
  if (offered === 0n) {
    throw new Refusal(bet.neverOffered);
  }
  const rows = netsOf(bet, pays).map((net, row) => {
    const chance = new Fraction(byRow[row], offered);
    return { chance, expectedReturn: chance.times(net) };
  });
  const edge = rows.reduce((loss, row) => loss.minus(row.expectedReturn), ZERO);
  return { edge, rows, offered: new Fraction(offered, dealt) };
}

/**
 * A function that gives the bet's edge as a float, or NaN where it has none. Only for drawing.
 * @param {Bet} bet
 * @param {Pays} pays
 * @returns {(deals: Deals) => number}
 */
export function edgeEstimator(bet, pays) {
  const nets = netsOf(bet, pays).map((net) => net.approximately());
  const outcomes = bet.outcomes.map(({ polynomial, payouts }) => {
    const outcome = { polynomial, offered: 0, returned: 0 };
    for (const { row, cases } of payouts) {
      outcome.offered += Number(cases);
      outcome.returned += Number(cases) * nets[row];
    }
    return outcome;
  });
  return (deals) => {
    let offered = 0;
    let returned = 0;
    for (const outcome of outcomes) {
      const count = Number(deals[outcome.polynomial] ?? Number.NaN);
      offered += count * outcome.offered;
      returned += count * outcome.returned;
    }
    return -returned / offered;
  };
}
