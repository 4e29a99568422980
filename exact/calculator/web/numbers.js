// Reading counts, pays and commissions exactly.

import { DATA } from "./data.js";
import { Fraction, HUNDRED, ONE, ZERO } from "./fraction.js";
import { quote, refusal } from "./refusal.js";

const DECIMAL = String.raw`(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})`;
const RATIONAL = new RegExp(String.raw`^([+-]?${DECIMAL})\s*(?:/\s*(${DECIMAL})|(%))?$`);
const ODDS = /^([\d.]+)\s*(:|-?to-?|-?for-?)\s*([\d.]+)$/;
const PAY_WORDS = new Map(Object.entries(DATA.notation.payWords));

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
    throw refusal("count", { card, text: quote(text) });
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
  const [, number, below = "1", percent] = match;
  const divisor = percent ? HUNDRED : readDecimal(below);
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
  const odds = ODDS.exec(text);
  if (!odds) {
    return text.includes("%") ? null : readRational(text);
  }
  const ratio = readRational(`${odds[1]}/${odds[3]}`);
  if (ratio && odds[2].includes("for")) {
    return ratio.minus(ONE);
  }
  return ratio;
}

/** @param {string} text */
export function parsePay(text) {
  const pay = readPay(text.trim().toLowerCase());
  if (pay === null) {
    throw refusal("notAPay", { text: quote(text) });
  }
  const most = new Fraction(BigInt(DATA.limits.pay));
  if (pay.isBelow(ONE.negated()) || most.isBelow(pay)) {
    throw refusal("payOutOfRange", { text: quote(text) });
  }
  return pay;
}

/** @param {string} text */
export function parseCommission(text) {
  const share = readRational(text);
  if (share === null) {
    throw refusal("notACommission", { text: quote(text) });
  }
  if (!share.isBelow(ONE) && !text.includes("%")) {
    const meantAsPercent = !HUNDRED.isBelow(share) && !text.includes("/");
    const example = meantAsPercent ? text.trim() : "5";
    throw refusal("wholeWin", { text: quote(text), example });
  }
  if (share.isBelow(ZERO) || ONE.isBelow(share)) {
    throw refusal("commissionOutOfRange", { text: quote(text) });
  }
  return share;
}

/**
 * A pay in a form that `parsePay` reads back.
 * @param {Fraction} pay
 */
export function payText(pay) {
  for (const [word, amount] of PAY_WORDS) {
    if (amount === String(pay) && !ZERO.isBelow(pay)) {
      return word;
    }
  }
  return pay.shortest();
}

/**
 * A commission in a form that `parseCommission` reads back.
 * @param {Fraction} share
 */
export function commissionText(share) {
  const percent = share.times(HUNDRED).shortest();
  return percent.includes("/") ? String(share) : `${percent}%`;
}
