// The story of one shoe: what it held at first, and each card that has left it.

/** @import { Entry } from "./cards.js" */
/** @import { Coup } from "./coup.js" */
/** @import { Winner } from "./data.js" */
/** @import { Deals } from "./polynomials.js" */
/** @import { Shoe } from "./shoe.js" */
import { afterCard, newCoup, winnerOf } from "./coup.js";
import { sum } from "./fraction.js";
import { estimateDeals } from "./polynomials.js";
import { winnerChances } from "./prices.js";
import { attempt, grouped, Refusal } from "./refusal.js";

const MOST_STEPS = 5000;

/**
 * @typedef {object} Step One card dealt, or some cards burned: what one undo takes back.
 * @property {Entry[]} entries
 * @property {boolean} burned
 */

/** A shoe after some steps. It never changes: each step makes another, which points back to it. */
export class Moment {
  /**
   * A shoe that nothing has left yet.
   * @param {Shoe} start
   * @param {Moment | null} previous Where undo leads.
   */
  constructor(start, previous = null) {
    this.start = start;
    this.shoe = start;
    this.previous = previous;
    /** @type {Step | null} */
    this.step = null;
    this.stepCount = 0;
    /** @type {Coup} */
    this.coup = newCoup();
    /** @type {Winner[]} */
    this.results = [];
    /** @type {Deals | null | undefined} */
    this.savedEstimate = undefined;
  }

  /**
   * After these cards are dealt in order, one a step.
   * @param {Entry[]} entries
   */
  dealing(entries) {
    this.requireRoom(entries, sum(entries.map((entry) => entry.count)));
    /** @type {Moment} */
    let moment = this;
    for (const { card, count } of entries) {
      for (let dealt = 0n; dealt < count; dealt++) {
        moment = moment.after({ entries: [{ card, count: 1n }], burned: false });
      }
    }
    return moment;
  }

  /**
   * After these cards leave the shoe without going to a hand, in one step.
   * @param {Entry[]} entries
   */
  burning(entries) {
    if (entries.length === 0) {
      return this;
    }
    this.requireRoom(entries, 1n);
    return this.after({ entries, burned: true });
  }

  /**
   * Refuse cards that the shoe does not hold, as `--remove` would, and too long a story.
   * @param {Entry[]} entries
   * @param {bigint} steps
   */
  requireRoom(entries, steps) {
    this.shoe.without(entries);
    if (this.stepCount + Number(steps) > MOST_STEPS) {
      throw new Refusal(
        `The page follows up to ${grouped(MOST_STEPS)} cards of one shoe. ` +
          "Burn a long list at once, or start again from the counts.",
      );
    }
  }

  /** @param {Step} step */
  after(step) {
    const next = new Moment(this.start, this);
    next.shoe = this.shoe.without(step.entries);
    next.step = step;
    next.stepCount = this.stepCount + 1;
    next.coup = step.burned ? this.coup : afterCard(this.coup, step.entries[0].card);
    next.results = this.results;
    if (!step.burned && next.coup.next === null) {
      next.results = [...this.results, winnerOf(next.coup)];
    }
    return next;
  }

  /** Every moment of this shoe, from its start to now. */
  story() {
    /** @type {Moment[]} */
    const moments = [];
    /** @type {Moment | null} */
    let moment = this;
    while (moment) {
      moments.push(moment);
      moment = moment.step ? moment.previous : null;
    }
    return moments.reverse();
  }

  steps() {
    return this.story().flatMap((moment) => moment.step ?? []);
  }

  cardsGone() {
    return this.start.size - this.shoe.size;
  }

  isMidCoup() {
    return this.coup.dealt > 0 && this.coup.next !== null;
  }

  /** The deals in each event, well enough to draw. Null if the shoe cannot be played. */
  estimate() {
    if (this.savedEstimate === undefined) {
      const deals = estimateDeals(this.shoe);
      const playable = !(attempt(() => winnerChances(this.shoe, deals)) instanceof Refusal);
      this.savedEstimate = playable ? deals : null;
    }
    return this.savedEstimate;
  }
}
