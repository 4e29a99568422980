// Evaluating the polynomials: how many ordered deals of a shoe end in each event.
//
// A term stands for a multiset of cards. Its value is the ways to deal one ordering of those cards
// (its monomial) times the number of orderings that end in the event.

/** @import { Detail, Events, Part } from "./data.js" */
/** @import { Shoe } from "./shoe.js" */
import { DATA } from "./data.js";
import { commonMultiple, sum } from "./numbers.js";
import { KINDS, TEN_RANKS } from "./shoe.js";
import { Refusal } from "./words.js";

/** @typedef {any} Whole A number or a bigint, but of one type throughout a calculation. */

const DEGREES = [...Array(DATA.limits.coup + 1).keys()];
const DIGITS = new Map([...DATA.digits].map((digit, value) => [digit, value]));
const BASE = DATA.digits.length / 2;

/**
 * A function that works out each of its results once.
 * @template Key, Result
 * @param {(key: Key) => Result} work
 * @param {{ get(key: Key): Result | undefined, set(key: Key, result: Result): unknown }} results
 * @returns {(key: Key) => Result}
 */
export function remembered(work, results = new Map()) {
  return (key) => {
    let result = results.get(key);
    if (result === undefined) {
      result = work(key);
      results.set(key, result);
    }
    return result;
  };
}

/**
 * The ways to deal so many cards in order from a pile.
 * @param {bigint} pile
 * @param {number} cards
 * @param {boolean} replace
 */
export function waysToDeal(pile, cards, replace) {
  let ways = 1n;
  for (let dealt = 0n; dealt < cards; dealt++) {
    ways *= replace ? pile : pile - dealt;
  }
  return ways;
}

/** @param {string} text The gaps between numbers. A digit from BASE up has more to follow. */
function decoded(text) {
  const multisets = [];
  let [multiset, gap] = [0, 0];
  for (const character of text) {
    const digit = DIGITS.get(character) ?? 0;
    gap = gap * BASE + (digit % BASE);
    if (digit < BASE) {
      multiset += gap;
      multisets.push(multiset);
      gap = 0;
    }
  }
  return multisets;
}

const multisetsOf = remembered((/** @type {Part} */ part) => part.multisets.map(decoded));

/**
 * A figure for each multiset of a degree, made by joining one figure of each kind. Multisets are
 * in order of their number of the last kind, then of the kind before it, as in the library.
 * @param {Whole[][]} byKind For each kind, its figure for 0, 1, 2... cards.
 * @param {(first: Whole, second: Whole) => Whole} join
 * @returns {(degree: number) => Whole[]}
 */
function byMultiset(byKind, join) {
  const last = byKind[byKind.length - 1];
  if (byKind.length === 1) {
    return (degree) => [last[degree]];
  }
  const others = byMultiset(byKind.slice(0, -1), join);
  return remembered((degree) => {
    const figures = [];
    for (let cards = 0; cards <= degree; cards++) {
      for (const rest of others(degree - cards)) {
        figures.push(join(rest, last[cards]));
      }
    }
    return figures;
  });
}

/** The number of ten-valued cards in each multiset of ranks. */
const tensIn = byMultiset(
  KINDS.rank.map((rank) => DEGREES.map((cards) => (TEN_RANKS.includes(rank) ? cards : 0))),
  (first, second) => first + second,
);

/**
 * A polynomial in the number of decks, from its forward differences at one deck.
 * @param {number[]} differences
 * @param {bigint} decks
 */
function atDecks(differences, decks) {
  let [total, binomial] = [0n, 1n];
  for (const [order, difference] of differences.entries()) {
    total += BigInt(difference) * binomial;
    binomial = (binomial * (decks - 1n - BigInt(order))) / BigInt(order + 1);
  }
  return total;
}

/** Each part's coefficients for a number of decks, as whole numbers over one `denominator`. */
const coefficientsFor = remembered((/** @type {bigint | "inf" | null} */ decks) => {
  /** @type {(differences: number[], part: Part) => bigint} */
  const evaluate = (differences, { divisor }) =>
    // In the infinite shoe, only the highest power of the number of decks counts.
    decks === "inf"
      ? BigInt(differences[divisor.length - 1] ?? 0)
      : atDecks(differences, decks ?? 1n);
  // A divisor is 0 only for multisets that the decks cannot hold, such as five kings of one deck.
  const divisorOf = (/** @type {Part} */ part) => evaluate(part.divisor, part) || 1n;
  const denominator = decks ? commonMultiple(DATA.polynomials.flat().map(divisorOf)) : 1n;
  const of = remembered((/** @type {Part} */ part) => {
    const scale = denominator / divisorOf(part);
    return part.orderings.map((orderings) => evaluate(orderings, part) * scale);
  });
  return { denominator, of };
});

/**
 * The counts by rank. Refuses a shoe for which they have no exact average.
 * @param {Shoe} shoe
 * @param {boolean} replace
 */
function ranksOf(shoe, replace) {
  if (shoe.counts.rank === null) {
    throw new Refusal(
      "It reads ranks, and this shoe's tens are one count. Start from counts of 10, J, Q and K.",
    );
  }
  if (replace && shoe.tensOfUnknownRank() > 0n) {
    throw new Refusal("With replacement it needs the rank of each ten that has gone, not 0.");
  }
  return shoe.counts.rank;
}

/**
 * The number of decks over whose suits a bet is averaged. Refuses a shoe that has none.
 * @param {Shoe} shoe
 * @param {boolean} replace
 */
function decksOf(shoe, replace) {
  if (shoe.decks === null) {
    throw new Refusal("It reads suits, so the shoe must start from whole decks.");
  }
  if (shoe.hasLostSuits()) {
    throw new Refusal("It reads suits. The page averages over them, and cannot use those given.");
  }
  if (replace && shoe.size !== sum(shoe.counts.card ?? [])) {
    throw new Refusal("It reads suits, so with replacement the decks must be whole.");
  }
  return replace ? "inf" : shoe.decks;
}

/**
 * The shoe's monomials by value or by rank, which are `scale` times too large.
 * @param {Shoe} shoe
 * @param {boolean} replace
 * @param {boolean} byRank
 * @param {boolean} roughly
 */
function monomialsOf(shoe, replace, byRank, roughly) {
  const counts = byRank ? ranksOf(shoe, replace) : shoe.counts.value;
  const unknown = byRank ? shoe.tensOfUnknownRank() : 0n;

  // Every product and partial sum counts some of the deals, so it is a whole number that is no
  // larger than their total. Floats hold such numbers exactly while the total is below 2^53.
  const mostDeals = Math.max(
    ...DEGREES.map((cards) => Number(waysToDeal(sum(counts), cards, replace))),
  );
  const fitsFloats = mostDeals <= Number.MAX_SAFE_INTEGER && unknown === 0n;
  const whole = roughly || fitsFloats ? Number : BigInt;

  const ways = counts.map((count) => DEGREES.map((n) => whole(waysToDeal(count, n, replace))));
  const plain = byMultiset(ways, (first, second) => first * second);
  if (unknown === 0n) {
    return { ofDegree: plain, scale: 1n, zero: whole(0) };
  }

  // The unknown tens may as well go after the deal. So a deal that takes m of the n tens of known
  // rank stands with the chance falling(n - unknown, m) / falling(n, m).
  const left = shoe.counts.value[0];
  const scale = waysToDeal(left + unknown, Math.min(DATA.limits.coup, Number(left)), false);
  /** @type {Whole[]} */
  const factors = DEGREES.map((tens) => {
    const all = waysToDeal(left + unknown, tens, false);
    return whole(tens > left ? 0n : (scale / all) * waysToDeal(left, tens, false));
  });
  const ofDegree = remembered((/** @type {number} */ degree) => {
    const tens = tensIn(degree);
    return plain(degree).map((monomial, multiset) => monomial * factors[tens[multiset]]);
  });
  return { ofDegree, scale, zero: whole(0) };
}

/**
 * A function that counts a shoe's deals in each of some events. Every coup must be able to finish.
 * @param {Shoe} shoe
 * @param {boolean} replace
 * @param {boolean} roughly To about twelve digits, which is quick for any shoe. Only for drawing.
 * @returns {(events: Events) => { deals: bigint[], total: bigint }}
 */
export function dealCounter(shoe, replace, roughly = false) {
  const pile = sum(shoe.counts.value);
  const length = replace ? DATA.limits.coup : Math.min(DATA.limits.coup, Number(pile));
  const monomialsBy = remembered((/** @type {boolean} */ byRank) =>
    monomialsOf(shoe, replace, byRank, roughly),
  );

  const counterFor = remembered((/** @type {Detail} */ needs) => {
    const coefficients = coefficientsFor(needs === "card" ? decksOf(shoe, replace) : null);
    const { ofDegree, scale, zero } = monomialsBy(needs !== "value");

    /** @param {Part} part */
    const dealsIn = (part) => {
      const monomials = ofDegree(part.degree);
      const coefficient = coefficients.of(part);
      let deals = 0n;
      for (const [group, multisets] of multisetsOf(part).entries()) {
        /** @type {Whole} */
        let ways = zero;
        for (const multiset of multisets) {
          ways += monomials[multiset];
        }
        deals += coefficient[group] * BigInt(ways);
      }
      // A short coup is filled out with cards that nobody looks at.
      const rest = replace ? pile : pile - BigInt(part.degree);
      return deals * waysToDeal(rest, length - part.degree, replace);
    };

    return {
      total: waysToDeal(pile, length, replace) * scale * coefficients.denominator,
      count: remembered((/** @type {number} */ index) => sum(DATA.polynomials[index].map(dealsIn))),
    };
  });

  return ({ needs, polynomials }) => {
    const { total, count } = counterFor(needs);
    const deals = polynomials.map((index) => (index === null ? 0n : count(index)));
    deals[polynomials.indexOf(null)] = total - sum(deals);
    return { deals, total };
  };
}
