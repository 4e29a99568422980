// A shoe: what it held at first, less the cards that have gone, as far as each is known.

/** @import { Counted } from "./cards.js" */
/** @import { Detail } from "./data.js" */
import { faceOf, findCard, parseCards, UNSEEN, wordsOf } from "./cards.js";
import { DATA } from "./data.js";
import { parseCount, readWhole, sum } from "./numbers.js";
import { grouped, quote, Refusal } from "./words.js";

/** @type {Detail[]} */
const DETAILS = ["card", "rank", "value"]; // finest first
export const KINDS = DATA.notation.kinds;
export const TEN_RANKS = ["T", "J", "Q", "K"];

/** @typedef {{ card: bigint[] | null, rank: bigint[] | null, value: bigint[] }} Counts */

/**
 * The counts in one detail, or null if some card is not known that well.
 * @param {Counted[]} cards
 * @param {Detail} detail
 */
function tallied(cards, detail) {
  const counts = KINDS[detail].map(() => 0n);
  for (const { card, count } of cards.filter((each) => each.count > 0n)) {
    if (!(detail in card.index)) {
      return null;
    }
    counts[card.index[detail]] += count;
  }
  return counts;
}

export class Shoe {
  /**
   * A card that has gone is taken only from the counts in which its kind is known. So `0` leaves
   * the counts by rank as they were, and `?` leaves all of them.
   * @param {Counts} counts Null where the shoe was never known in that detail.
   * @param {bigint} size The cards that are really left.
   * @param {bigint | "inf" | null} decks What it started as, if that was whole decks.
   */
  constructor(counts, size, decks) {
    this.counts = counts;
    this.size = size;
    this.decks = decks;
  }

  /** @param {string} text A number of fresh decks, or "inf". */
  static ofDecks(text) {
    const isInfinite = DATA.notation.infinite.includes(text.trim().toLowerCase());
    const decks = isInfinite ? 1n : readWhole(text, 1, DATA.limits.decks);
    if (decks === null) {
      throw new Refusal(
        `The number of decks is ${quote(text)}. ` +
          `Use a whole number from 1 to ${grouped(DATA.limits.decks)}, or inf.`,
      );
    }
    const { counts, size } = Shoe.parse(KINDS.card.map((card) => `${card}=${decks}`).join());
    return new Shoe(counts, size, isInfinite ? "inf" : decks);
  }

  /** @param {string} text As in `--shoe`, except that it may be empty. */
  static parse(text) {
    const words = wordsOf(text);
    const oneForEachKind = [KINDS.value.length, KINDS.rank.length].includes(words.length);
    if (oneForEachKind && words.every((word) => /^\d+$/.test(word)) && !words.every(findCard)) {
      throw new Refusal(`${quote(text)} looks like counts, not cards. Label them, as in A=32.`);
    }
    const cards = parseCards(text);
    const value = tallied(cards, "value");
    if (value === null) {
      throw new Refusal(`${UNSEEN.text} is a card that has gone unseen, so no shoe can hold it.`);
    }
    // With no J, Q, K or suit among the cards, T stands for every ten.
    const namesRanks = cards.some(({ card }) => "card" in card.index || /[JQK]/.test(card.text));
    const rank = namesRanks || value[0] === 0n ? tallied(cards, "rank") : null;
    const card = tallied(cards, "card");
    const detail = card ? "card" : rank ? "rank" : "value";
    for (const [kind, count] of (card ?? rank ?? value).entries()) {
      parseCount(String(count), KINDS[detail][kind]);
    }
    const decks = card?.every((count) => count > 0n && count === card[0]) ? card[0] : null;
    return new Shoe({ card, rank, value }, sum(value), decks);
  }

  /** @param {Counted} taken */
  without({ card, count }) {
    if (this.decks === "inf") {
      return this;
    }
    const counts = { ...this.counts };
    let held = this.size;
    for (const detail of DETAILS) {
      const before = counts[detail];
      const kind = card.index[detail];
      if (before && kind !== undefined) {
        if (before[kind] < held) {
          held = before[kind];
        }
        counts[detail] = before.map((left, index) => (index === kind ? left - count : left));
      }
    }
    if (held < count) {
      const name = card === UNSEEN ? "card" : faceOf(card);
      const advice = card.text === "T" ? " Write 0 for a ten-valued card of any rank." : "";
      throw new Refusal(
        held === 0n
          ? `No ${name} is left in the shoe.${advice}`
          : `Cannot take ${grouped(count)} of the ${name}s: the shoe has ${grouped(held)} left.`,
      );
    }
    return new Shoe(counts, this.size - count, this.decks);
  }

  /** The ten-valued cards that have gone with no rank noted, from a shoe known by rank. */
  tensOfUnknownRank() {
    const { rank, value } = this.counts;
    return rank ? sum(rank.slice(-TEN_RANKS.length)) - value[0] : 0n;
  }

  /** The cards that have gone unseen. They are still in all the counts. */
  unseen() {
    return sum(this.counts.value) - this.size;
  }

  /** Whether any card has gone with its suit noted, from whole decks. */
  hasLostSuits() {
    return this.decks !== "inf" && (this.counts.card ?? []).some((count) => count !== this.decks);
  }

  /** The counts by rank if they are known, or else by value. */
  left() {
    const { rank, value } = this.counts;
    const byRank = rank !== null && this.tensOfUnknownRank() === 0n;
    const counts = byRank ? rank : value;
    return new Map(KINDS[byRank ? "rank" : "value"].map((card, kind) => [card, counts[kind]]));
  }

  /** In the notation of `--shoe`. Kinds with no cards are named too, which keeps the detail. */
  toString() {
    return [...this.left()].map(([card, count]) => `${card}=${count}`).join();
  }
}
