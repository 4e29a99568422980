// Refusing bad input, and the small parts of which messages are made.

const LONGEST_QUOTE = 60;

/** Input that has no right answer. Its message is for the visitor. */
export class Refusal extends Error {}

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
 * A visitor's text as it goes into a message.
 * @param {string} text
 */
export function quote(text) {
  const characters = [...text];
  const rest = characters.length > LONGEST_QUOTE ? "..." : "";
  return `'${characters.slice(0, LONGEST_QUOTE).join("")}${rest}'`;
}

/** @param {bigint | number} number */
export function grouped(number) {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * @param {bigint | number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return Number(count) === 1 ? `1 ${noun}` : `${grouped(count)} ${noun}s`;
}

/**
 * The words of a text, each after a space, with no capitals, accents or punctuation.
 * @param {string} text
 */
export function plainWords(text) {
  const letters = text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
  return (letters.match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => ` ${word}`).join("");
}
