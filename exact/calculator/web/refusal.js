// Refusing bad input, in the words of the command line.

import { DATA } from "./data.js";

const LONGEST_QUOTE = 60;

/** Input that has no right answer. Its message is for the visitor. */
export class Refusal extends Error {}

/**
 * One of the library's refusals, with its blanks filled.
 * @param {string} name
 * @param {Record<string, string>} blanks
 */
export function refusal(name, blanks = {}) {
  return new Refusal(DATA.refusals[name].replace(/\{(\w+)\}/g, (_, blank) => blanks[blank]));
}

/**
 * What the work gives, or else its refusal. Any other error is a fault, and is thrown on.
 * @template Result
 * @param {() => Result} work
 * @returns {Result | Refusal}
 */
export function attempt(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) {
      return error;
    }
    throw error;
  }
}

/**
 * A visitor's text as it goes into a message: short, and quoted as Python would.
 * @param {string} text
 */
export function quote(text) {
  const characters = [...text];
  let short = characters.slice(0, LONGEST_QUOTE).join("");
  if (characters.length > LONGEST_QUOTE) {
    short += "...";
  }
  const escaped = short.replaceAll("\\", "\\\\");
  if (escaped.includes("'") && !escaped.includes('"')) {
    return `"${escaped}"`;
  }
  return `'${escaped.replaceAll("'", "\\'")}'`;
}

/**
 * A whole number with commas between its thousands.
 * @param {bigint | number} number
 */
export function grouped(number) {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}
