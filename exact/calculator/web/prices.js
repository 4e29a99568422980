// From numbers of deals to edges and return tables, at the pays that the visitor typed.

/** @import { Bet, Events } from "./data.js" */
/** @import { Moment } from "./story.js" */
import { isPlayable } from "./coup.js";
import { commonMultiple, Fraction, ONE, parseCommission, parsePay, sum } from "./numbers.js";
import { dealCounter, remembered } from "./polynomials.js";
import { attempt, Refusal } from "./words.js";

export const COMMISSION = "commission";

/** @typedef {Map<string, string>} Typed The text of each pay that was typed, by its field. */

/**
 * @typedef {object} Price
 * @property {Fraction} edge The expected loss for each unit laid out.
 * @property {Fraction} offered The chance that the bet exists.
 * @property {(row: number) => { chance: Fraction, expectedReturn: Fraction }} row
 */

/** @typedef {{ cardsGone: number, edge: number }} Point */

/**
 * The name under which the address holds a row's pay.
 * @param {Bet} bet
 * @param {number} row
 */
export function payField(bet, row) {
  return `pays.${bet.key}.${row + 1}`;
}

/** What is the same in every shoe, read once. */
export const termsOf = remembered((/** @type {Bet} */ bet) => {
  const editable = [...bet.rows.keys()].filter((row) => bet.rows[row].editable);
  const rowOf = new Map(editable.map((row) => [payField(bet, row), row]));
  return {
    fee: Fraction.parse(bet.fee),
    pays: bet.rows.map((row) => Fraction.parse(row.pays)),
    payouts: bet.payouts.map((all) => all.map(([row, cases]) => ({ row, cases: BigInt(cases) }))),
    /** The row that each of the bet's fields sets. */
    fields: bet.takesCommission ? rowOf.set(COMMISSION, 0) : rowOf,
  };
});

/**
 * Each row's pay, and the refusal of each field that cannot be read.
 * @param {Bet} bet
 * @param {Typed} typed
 */
export function paysOf(bet, typed) {
  const terms = termsOf(bet);
  const pays = [...terms.pays];
  /** @type {Map<string, Refusal>} */
  const refusals = new Map();
  for (const [field, row] of terms.fields) {
    const text = typed.get(field);
    if (text === undefined) {
      continue;
    }
    const pay = attempt(() => {
      if (field !== COMMISSION) {
        return parsePay(text, terms.pays[row].isBelow(ONE.negated()));
      }
      if (typed.has(payField(bet, row))) {
        throw new Refusal("The pay and the commission are both given. Type one of them again.");
      }
      return ONE.minus(parseCommission(text));
    });
    if (pay instanceof Refusal) {
      refusals.set(field, pay);
    } else {
      pays[row] = pay;
    }
  }
  return { pays, refusals, changed: pays.some((pay, row) => !pay.equals(terms.pays[row])) };
}

/**
 * For each event, the cases in which the bet is made, and the units won in them all. The units
 * are `scale` times too large, which makes them whole.
 * @param {Bet} bet
 * @param {Fraction[]} pays
 */
function byEvent(bet, pays) {
  const { payouts } = termsOf(bet);
  const scale = commonMultiple(pays.map((pay) => pay.denominator));
  const wholePays = pays.map((pay) => (pay.numerator * scale) / pay.denominator);
  const made = payouts.map((all) => sum(all.map(({ cases }) => cases)));
  const won = payouts.map((all) => sum(all.map(({ row, cases }) => cases * wholePays[row])));
  return { made, won, scale };
}

/**
 * A bet's figures, for each bet made. Refuses a bet that has none in this shoe.
 * @param {Bet} bet
 * @param {Fraction[]} pays
 * @param {ReturnType<typeof dealCounter>} countDeals
 * @returns {Price}
 */
export function priceOf(bet, pays, countDeals) {
  const { fee, payouts } = termsOf(bet);
  const { deals, total } = countDeals(bet.events);
  const { made, won, scale } = byEvent(bet, pays);
  const overDeals = (/** @type {bigint[]} */ each) => sum(each.map((n, event) => n * deals[event]));
  const offered = overDeals(made);
  if (offered === 0n) {
    throw new Refusal("It is never offered in this shoe.");
  }
  const net = (/** @type {Fraction} */ pay) => pay.minus(fee).over(ONE.plus(fee));
  return {
    edge: net(new Fraction(overDeals(won), offered * scale)).negated(),
    offered: new Fraction(offered, total * BigInt(bet.cases)),
    row(row) {
      const cases = payouts.map((all) => all.find((payout) => payout.row === row)?.cases ?? 0n);
      const chance = new Fraction(overDeals(cases), offered);
      return { chance, expectedReturn: chance.times(net(pays[row])) };
    },
  };
}

/** @type {WeakMap<Moment, Map<Events, number[]>>[]} Without replacement, and with it. */
const ROUGH_DEALS = [new WeakMap(), new WeakMap()];

/**
 * A function that gives a bet's edge at each of some moments, in floats. Only for drawing.
 * @param {Moment[]} moments From the start of the shoe.
 * @param {boolean} replace
 * @returns {(bet: Bet, pays: Fraction[]) => Point[]}
 */
export function edgeHistory(moments, replace) {
  const keptFor = remembered(() => new Map(), ROUGH_DEALS[Number(replace)]);
  const counters = moments.map((moment) => {
    const counter = remembered(() => dealCounter(moment.shoe, replace, true));
    /** @type {(events: Events) => number[]} */
    const roughDeals = (events) => {
      const found = isPlayable(moment.shoe, replace) && attempt(() => counter(null)(events));
      return found && !(found instanceof Refusal) ? found.deals.map(Number) : [];
    };
    const cardsGone = Number(moments[0].shoe.size - moment.shoe.size);
    return { cardsGone, dealsIn: remembered(roughDeals, keptFor(moment)) };
  });

  return (bet, pays) => {
    const { made, won, scale } = byEvent(bet, pays);
    const [roughlyMade, roughlyWon] = [made.map(Number), won.map(Number)];
    const fee = termsOf(bet).fee.approximately();
    const points = counters.map(({ cardsGone, dealsIn }) => {
      /** @type {number[]} */
      const deals = dealsIn(bet.events);
      const overDeals = (/** @type {number[]} */ each) =>
        deals.reduce((total, count, event) => total + count * each[event], 0);
      const pay = overDeals(roughlyWon) / overDeals(roughlyMade) / Number(scale);
      return { cardsGone, edge: (fee - pay) / (1 + fee) };
    });
    return points.filter((point) => Number.isFinite(point.edge));
  };
}
