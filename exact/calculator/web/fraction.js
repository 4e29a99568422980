// Exact rational numbers.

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

/** @param {bigint[]} numbers */
export function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0n);
}
