// A shoe: how many cards of each kind it holds.

/** @import { Entry } from "./cards.js" */
/** @import { Detail } from "./data.js" */
import { cardNamed, findCard, parseEntries, wordsOf } from "./cards.js";
import { DATA } from "./data.js";
import { sum } from "./fraction.js";
import { readWhole } from "./numbers.js";
import { grouped, quote, refusal } from "./refusal.js";

/** @type {Detail[]} */
const DETAILS = ["value", "rank", "card"]; // coarsest first
const KINDS = DATA.notation.kinds;

/** @param {Detail[]} details */
function coarsest(details) {
  return DETAILS.find((detail) => details.includes(detail)) ?? "card";
}

/**
 * @param {Entry[]} entries
 * @param {Detail} detail
 */
function tallied(entries, detail) {
  const counts = KINDS[detail].map(() => 0n);
  for (const { card, count } of entries) {
    counts[card.places[detail]] += count;
  }
  return counts;
}

/**
 * The detail of counts under these labels. With no J, Q, K or suit, T means every ten.
 * @param {Entry[]} entries
 * @returns {Detail}
 */
function labelledDetail(entries) {
  const cards = entries.map((entry) => entry.card);
  if (cards.some((card) => card.detail === "card" || ["J", "Q", "K"].includes(card.text))) {
    return coarsest(cards.map((card) => card.detail));
  }
  return "value";
}

export class Shoe {
  /**
   * @param {bigint[]} counts By value, by rank or by card. They may all be zero.
   * @param {boolean} replacement
   */
  constructor(counts, replacement = false) {
    this.counts = counts;
    this.replacement = replacement;
    this.size = sum(counts);
    this.detail = DETAILS.find((detail) => KINDS[detail].length === counts.length) ?? "card";
  }

  /** @param {string} text A number of fresh decks, or "inf". */
  static ofDecks(text) {
    if (DATA.notation.infinite.includes(text.toLowerCase())) {
      return new Shoe(Array(KINDS.card.length).fill(1n), true);
    }
    const decks = readWhole(text, 1, DATA.limits.decks);
    if (decks === null) {
      throw refusal("decks", { text: quote(text) });
    }
    return new Shoe(Array(KINDS.card.length).fill(decks));
  }

  /** @param {Entry[]} entries */
  static ofEntries(entries) {
    const shoe = new Shoe(tallied(entries, labelledDetail(entries)));
    for (const { card, count } of shoe.entries()) {
      if (count > DATA.limits.count) {
        throw refusal("count", { card: card.text, text: String(count) });
      }
    }
    shoe.requireCards();
    return shoe;
  }

  /** @param {string} text As in `--shoe`. */
  static parse(text) {
    const words = wordsOf(text);
    const oneForEachKind = [KINDS.value.length, KINDS.rank.length].includes(words.length);
    const numbers = words.every((word) => /^\d+$/.test(word));
    if (oneForEachKind && numbers && !words.every(findCard)) {
      throw refusal("bareCounts", { text: quote(text) });
    }
    return Shoe.ofEntries(parseEntries(text));
  }

  requireCards() {
    if (this.size === 0n) {
      throw refusal("emptyShoe");
    }
  }

  /** The number of decks as `ofDecks` reads it, or null if these are not fresh decks. */
  freshDecks() {
    if (this.detail !== "card" || this.counts.some((count) => count !== this.counts[0])) {
      return null;
    }
    return this.replacement ? "inf" : String(this.counts[0]);
  }

  /** @returns {Entry[]} */
  entries() {
    return this.counts.map((count, kind) => ({ card: cardNamed(KINDS[this.detail][kind]), count }));
  }

  /**
   * The counts by value or by rank, or null if that is more than is known.
   * @param {"value" | "rank"} detail
   */
  countsBy(detail) {
    const tensUndivided = this.detail === "value" && this.counts[0] > 0n;
    if (detail === "rank" && tensUndivided) {
      return null;
    }
    const held = this.entries().filter((entry) => entry.count > 0n);
    return tallied(held, detail);
  }

  /**
   * This shoe, known in no more than the given detail.
   * @param {Detail} detail
   */
  blurred(detail) {
    return new Shoe(tallied(this.entries(), coarsest([this.detail, detail])), this.replacement);
  }

  /**
   * This shoe after the cards are dealt. It is known only as well as they are.
   * @param {Entry[]} entries
   */
  without(entries) {
    if (this.replacement && entries.length > 0) {
      throw refusal("cannotLeave");
    }
    /** @type {Shoe} */
    let shoe = this;
    // The best known cards go first, so that each is checked in as much detail as it has.
    for (const detail of [...DETAILS].reverse()) {
      const taken = entries.filter(({ card, count }) => card.detail === detail && count > 0n);
      if (taken.length > 0) {
        shoe = subtracted(shoe.blurred(detail), taken);
      }
    }
    return shoe;
  }

  /** In the notation of `--shoe`. Kinds with no cards are named too, which keeps the detail. */
  toString() {
    const words = this.entries().map(({ card, count }) => `${card.text}=${count}`);
    return words.join(",");
  }
}

/**
 * @param {Shoe} shoe
 * @param {Entry[]} entries Known at least as well as the shoe is.
 */
function subtracted(shoe, entries) {
  const taken = tallied(entries, shoe.detail);
  const counts = shoe.entries().map(({ card, count }, kind) => {
    if (taken[kind] > count) {
      const name = card.text === "T" ? "tooFewTens" : "tooFew";
      throw refusal(name, { card: card.text, taken: grouped(taken[kind]), held: grouped(count) });
    }
    return count - taken[kind];
  });
  return new Shoe(counts);
}

/** The shoe that the page was written with. */
export const FIRST_SHOE = new Shoe(DATA.shoe.counts.map(BigInt), DATA.shoe.replacement);
