// Evaluating the polynomials: how many ordered deals of a shoe end in each event.
//
// A term stands for a multiset of cards. Its value is the ways to deal one ordering of those cards
// (its monomial) times the number of orderings that end in the event.

/** @import { Part } from "./data.js" */
/** @import { Shoe } from "./shoe.js" */
import { DATA } from "./data.js";
import { sum } from "./fraction.js";

/**
 * @template Whole
 * @typedef {object} Arithmetic
 * @property {(whole: bigint) => Whole} convert
 * @property {(first: Whole, second: Whole) => Whole} multiply
 * @property {(part: Part, monomials: Whole[]) => bigint} sumTerms
 */

/** @type {Arithmetic<number>} */
const FLOATS = {
  convert: Number,
  multiply: (first, second) => first * second,
  sumTerms({ gaps, orderings }, monomials) {
    let total = 0;
    let multiset = 0;
    for (let term = 0; term < gaps.length; term++) {
      multiset += gaps[term];
      total += orderings[term] * monomials[multiset];
    }
    return BigInt(total);
  },
};

/** @type {Arithmetic<bigint>} */
const BIG_INTEGERS = {
  convert: (whole) => whole,
  multiply: (first, second) => first * second,
  sumTerms({ gaps, orderings }, monomials) {
    let total = 0n;
    let multiset = 0;
    for (let term = 0; term < gaps.length; term++) {
      multiset += gaps[term];
      total += BigInt(orderings[term]) * monomials[multiset];
    }
    return total;
  },
};

/**
 * The ways to deal so many cards in order from a pile.
 * @param {bigint} pile
 * @param {number} cards
 * @param {boolean} replacement
 */
function waysToDeal(pile, cards, replacement) {
  let ways = 1n;
  for (let dealt = 0n; dealt < cards; dealt++) {
    ways *= replacement ? pile : pile - dealt;
  }
  return ways;
}

/**
 * The number of cards in a deal: the longest coup, or the whole of a shorter shoe.
 * @param {Shoe} shoe
 */
function dealLength(shoe) {
  if (shoe.replacement) {
    return DATA.rules.mostCards;
  }
  return Math.min(DATA.rules.mostCards, Number(shoe.size));
}

/** @param {Shoe} shoe */
export function allDeals(shoe) {
  return waysToDeal(shoe.size, dealLength(shoe), shoe.replacement);
}

/**
 * The ways to fill out a coup of `degree` cards to a whole deal.
 * @param {Shoe} shoe
 * @param {number} degree
 */
function completions(shoe, degree) {
  const spare = dealLength(shoe) - degree;
  if (spare < 0) {
    return 0n;
  }
  const pile = shoe.replacement ? shoe.size : shoe.size - BigInt(degree);
  return waysToDeal(pile, spare, shoe.replacement);
}

/**
 * The monomials of each degree. Multisets are in order of their number of the last kind of card,
 * then of the kind before it, and so on, as the library numbers them.
 * @template Whole
 * @param {Whole[][]} ways For each kind, the ways to deal 0, 1, 2... of its cards.
 * @param {Arithmetic<Whole>} arithmetic
 */
function monomialsByDegree(ways, { multiply }) {
  let byDegree = ways[0].map((monomial) => [monomial]);
  for (const waysOfKind of ways.slice(1)) {
    const withoutKind = byDegree;
    byDegree = withoutKind.map((_, degree) => {
      const monomials = [];
      for (let cards = 0; cards <= degree; cards++) {
        for (const rest of withoutKind[degree - cards]) {
          monomials.push(multiply(rest, waysOfKind[cards]));
        }
      }
      return monomials;
    });
  }
  return byDegree;
}

/** @param {"value" | "rank"} faces */
function highestDegree(faces) {
  const polynomials = DATA.polynomials.filter((polynomial) => polynomial.faces === faces);
  const degrees = polynomials.flatMap(({ parts }) => parts.map((part) => part.degree));
  return Math.max(0, ...degrees);
}

const HIGHEST_DEGREE = { value: highestDegree("value"), rank: highestDegree("rank") };

/**
 * The shoe's monomials by value or by rank, or null if it is not known that well.
 * @template Whole
 * @param {Shoe} shoe
 * @param {"value" | "rank"} faces
 * @param {Arithmetic<Whole>} arithmetic
 */
function monomialsOf(shoe, faces, arithmetic) {
  const counts = shoe.countsBy(faces);
  if (counts === null) {
    return null;
  }
  const degrees = [...Array(HIGHEST_DEGREE[faces] + 1).keys()];
  const ways = counts.map((count) =>
    degrees.map((cards) => arithmetic.convert(waysToDeal(count, cards, shoe.replacement))),
  );
  return monomialsByDegree(ways, arithmetic);
}

/** @typedef {(bigint | null)[]} Deals For each polynomial. Null if it needs unknown ranks. */

/**
 * @template Whole
 * @param {Shoe} shoe
 * @param {Arithmetic<Whole>} arithmetic
 * @returns {Deals}
 */
function evaluate(shoe, arithmetic) {
  const monomials = {
    value: monomialsOf(shoe, "value", arithmetic),
    rank: monomialsOf(shoe, "rank", arithmetic),
  };
  return DATA.polynomials.map(({ faces, parts }) => {
    const byDegree = monomials[faces];
    if (byDegree === null) {
      return null;
    }
    const byLength = parts.map(
      (part) => arithmetic.sumTerms(part, byDegree[part.degree]) * completions(shoe, part.degree),
    );
    return sum(byLength);
  });
}

/**
 * The exact number of deals in each event.
 * @param {Shoe} shoe
 */
export function countDeals(shoe) {
  // Every product and partial sum counts some of the deals, so it is a whole number that is no
  // larger than their total. Floats hold such numbers exactly while the total is below 2^53.
  if (allDeals(shoe) <= Number.MAX_SAFE_INTEGER) {
    return evaluate(shoe, FLOATS);
  }
  return evaluate(shoe, BIG_INTEGERS);
}

/**
 * The same to about twelve digits, which is quick for any shoe. Only for drawing.
 * @param {Shoe} shoe
 */
export function estimateDeals(shoe) {
  return evaluate(shoe, FLOATS);
}
