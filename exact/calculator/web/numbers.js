// Exact numbers: fractions, and reading and writing counts, pays and percentages.

import { DATA } from "./data.js";
import { grouped, quote, Refusal } from "./words.js";

const DECIMAL = String.raw`(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})`;
const RATIONAL = new RegExp(String.raw`^([+-]?${DECIMAL})\s*(?:/\s*(${DECIMAL})|(%))?$`);
const ODDS = /^([\d.]+)\s*(:|-?to-?|-?for-?)\s*([\d.]+)$/;
const LOSS = /^lose\s+([\d./]+)$/;
const PAY_WORDS = new Map(Object.entries(DATA.notation.payWords));
const MINUS_SIGN = "\u2212";

/** @param {bigint[]} numbers */
export function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0n);
}

/** @param {bigint[]} numbers Above zero. */
export function commonMultiple(numbers) {
  return numbers.reduce((all, number) => (all / greatestCommonDivisor(all, number)) * number, 1n);
}

/** @param {bigint} number */
function magnitude(number) {
  return number < 0n ? -number : number;
}

/**
 * @param {bigint} first
 * @param {bigint} second
 */
function greatestCommonDivisor(first, second) {
  let [larger, smaller] = [magnitude(first), magnitude(second)];
  while (smaller > 0n) {
    [larger, smaller] = [smaller, larger % smaller];
  }
  return larger;
}

/** A fraction in lowest terms. */
export class Fraction {
  /**
   * @param {bigint} numerator
   * @param {bigint} denominator Above zero.
   */
  constructor(numerator, denominator = 1n) {
    const divisor = greatestCommonDivisor(numerator, denominator);
    this.numerator = numerator / divisor;
    this.denominator = denominator / divisor;
  }

  /** @param {string} text As Python prints a fraction: "8" or "-19/20". */
  static parse(text) {
    const [numerator, denominator = "1"] = text.split("/");
    return new Fraction(BigInt(numerator), BigInt(denominator));
  }

  /** @param {Fraction} other */
  plus(other) {
    const numerator = this.numerator * other.denominator + other.numerator * this.denominator;
    return new Fraction(numerator, this.denominator * other.denominator);
  }

  /** @param {Fraction} other */
  minus(other) {
    return this.plus(other.negated());
  }

  /** @param {Fraction} other */
  times(other) {
    return new Fraction(this.numerator * other.numerator, this.denominator * other.denominator);
  }

  /** @param {Fraction} other Above zero. */
  over(other) {
    return new Fraction(this.numerator * other.denominator, this.denominator * other.numerator);
  }

  negated() {
    return new Fraction(-this.numerator, this.denominator);
  }

  /** @param {Fraction} other */
  equals(other) {
    return this.numerator === other.numerator && this.denominator === other.denominator;
  }

  /** @param {Fraction} other */
  isBelow(other) {
    return this.numerator * other.denominator < other.numerator * this.denominator;
  }

  /**
   * As a decimal, rounded once. Halves round away from zero.
   * @param {number} places
   */
  decimal(places) {
    const twice = 2n * magnitude(this.numerator) * 10n ** BigInt(places);
    const scaled = (twice + this.denominator) / (2n * this.denominator);
    const digits = String(scaled).padStart(places + 1, "0");
    const sign = this.numerator < 0n ? "-" : "";
    if (places === 0) {
      return sign + digits;
    }
    return `${sign}${digits.slice(0, -places)}.${digits.slice(-places)}`;
  }

  /** As a short decimal if one is exact, and otherwise as a fraction. */
  shortest() {
    for (let places = 0; places <= 6; places++) {
      if (10n ** BigInt(places) % this.denominator === 0n) {
        return this.decimal(places);
      }
    }
    return String(this);
  }

  /** The nearest float, or nearly. Only for drawing. */
  approximately() {
    return Number(this.numerator) / Number(this.denominator);
  }

  toString() {
    if (this.denominator === 1n) {
      return String(this.numerator);
    }
    return `${this.numerator}/${this.denominator}`;
  }
}

export const ZERO = new Fraction(0n);
export const ONE = new Fraction(1n);
export const HUNDRED = new Fraction(100n);

/**
 * A whole number within limits, or null. "32.0" counts as 32.
 * @param {string} text
 * @param {number} low
 * @param {number} high
 */
export function readWhole(text, low, high) {
  const match = /^([+-]?\d{1,30})(\.0*)?$/.exec(text.trim());
  if (!match) {
    return null;
  }
  const number = BigInt(match[1]);
  return low <= number && number <= high ? number : null;
}

/**
 * @param {string} text
 * @param {string} card The card that is counted.
 */
export function parseCount(text, card) {
  const count = readWhole(text, 0, DATA.limits.count);
  if (count === null) {
    throw new Refusal(
      `The count of ${card} is ${quote(text)}. ` +
        `Use a whole number from 0 to ${grouped(DATA.limits.count)}.`,
    );
  }
  return count;
}

/** @param {string} text Digits, perhaps with a sign and a point. */
function readDecimal(text) {
  const [whole, places = ""] = text.split(".");
  return new Fraction(BigInt(whole + places), 10n ** BigInt(places.length));
}

/**
 * A number such as 4, 0.95, 19/20 or 5%, or null.
 * @param {string} text
 */
function readRational(text) {
  const match = RATIONAL.exec(text.trim());
  if (!match) {
    return null;
  }
  const [, number, denominator = "1", isPercent] = match;
  const divisor = isPercent ? HUNDRED : readDecimal(denominator);
  return divisor.equals(ZERO) ? null : readDecimal(number).over(divisor);
}

/**
 * The units won for each unit bet, or null.
 * @param {string} text
 */
function readPay(text) {
  const word = PAY_WORDS.get(text);
  if (word !== undefined) {
    return Fraction.parse(word);
  }
  const loss = LOSS.exec(text);
  if (loss) {
    return readRational(loss[1])?.negated() ?? null;
  }
  const odds = ODDS.exec(text);
  if (!odds) {
    return text.includes("%") ? null : readRational(text);
  }
  const ratio = readRational(`${odds[1]}/${odds[3]}`);
  return ratio && odds[2].includes("for") ? ratio.minus(ONE) : ratio;
}

/**
 * @param {string} text
 * @param {boolean} mayLoseMore Than the stake.
 */
export function parsePay(text, mayLoseMore) {
  const pay = readPay(text.trim().toLowerCase());
  if (pay === null) {
    const cause = text.trim() ? `${quote(text)} is not a pay.` : "The pay is blank.";
    throw new Refusal(`${cause} Write it as 8, 8:1, 8 to 1, 9 for 1, 0.95, push or lose.`);
  }
  const most = BigInt(DATA.limits.pay);
  const least = mayLoseMore ? -most : -1n;
  if (pay.isBelow(new Fraction(least)) || new Fraction(most).isBelow(pay)) {
    throw new Refusal(
      `The pay ${quote(text)} is out of range. Use ${grouped(least)} up to ${grouped(most)}.`,
    );
  }
  return pay;
}

/**
 * A share of the win. A bare 4 is refused, since it may mean 4%.
 * @param {string} text
 */
export function parseCommission(text) {
  const share = readRational(text);
  if (share === null) {
    const cause = text.trim() ? `${quote(text)} is not a commission.` : "The commission is blank.";
    throw new Refusal(`${cause} Write it as a percentage, such as 5%.`);
  }
  if (!share.isBelow(ONE) && !text.includes("%")) {
    const meantAsPercent = !HUNDRED.isBelow(share) && !text.includes("/");
    throw new Refusal(
      `A commission of ${quote(text)} would take the whole win. ` +
        `For a percentage, write ${meantAsPercent ? text.trim() : "5"}%.`,
    );
  }
  if (share.isBelow(ZERO) || ONE.isBelow(share)) {
    throw new Refusal(`The commission ${quote(text)} is out of range. Use 0% to 100%.`);
  }
  return share;
}

/**
 * A pay in a form that `parsePay` reads back.
 * @param {Fraction} pay
 */
export function payText(pay) {
  const word = [...PAY_WORDS].find(([, amount]) => amount === String(pay));
  return word && !ZERO.isBelow(pay) ? word[0] : pay.shortest();
}

/**
 * A share in a form that `parseCommission` reads back.
 * @param {Fraction} share
 */
export function shareText(share) {
  const percentage = share.times(HUNDRED).shortest();
  return percentage.includes("/") ? String(share) : `${percentage}%`;
}

/**
 * A share as a percentage. One that would round to zero gets its first two digits.
 * @param {Fraction} share
 */
export function percent(share, places = 4) {
  const percentage = share.times(HUNDRED);
  let digits = percentage.decimal(places);
  if (share.numerator !== 0n && !/[1-9]/.test(digits)) {
    for (let more = places; !/[1-9]\d/.test(digits); more++) {
      digits = percentage.decimal(more);
    }
  }
  return `${digits.replace("-", MINUS_SIGN)}%`;
}
