// The story of one shoe: what it held at first, and each card that has left it.

/** @import { Counted } from "./cards.js" */
/** @import { Coup } from "./coup.js" */
/** @import { Shoe } from "./shoe.js" */
import { cardsText, parseCards, UNSEEN } from "./cards.js";
import { afterCard, newCoup } from "./coup.js";
import { sum } from "./numbers.js";
import { grouped, Refusal } from "./words.js";

const MOST_STEPS = 5000;
const MOST_BURNS_IN_ORDER = 52;

/** @typedef {Counted & { burned: boolean }} Step One card dealt, or some alike burned. */

/** @typedef {{ shoe: Shoe, fields: string[] }} Start With the fields that give it in an address. */

/**
 * @typedef {object} Story
 * @property {Start} start
 * @property {Step[]} steps
 * @property {boolean} replace Whether the cards left are dealt with replacement.
 * @property {Story | null} before The shoe that this one took the place of.
 */

/** @typedef {{ shoe: Shoe, coup: Coup, step: Step | null }} Moment The table after a step. */

/** @type {Moment[]} */
let lastMoments = [];

/**
 * The start, then the moment after each step. Refuses cards that the shoe does not hold.
 * As far as a story agrees with the last one it gets the same objects, so views can keep their work.
 * @param {Story} story
 */
export function momentsOf({ start, steps }) {
  requireRoom(steps.length);
  const isSameStart = lastMoments[0]?.shoe === start.shoe;
  /** @type {Moment[]} */
  const moments = [
    isSameStart ? lastMoments[0] : { shoe: start.shoe, coup: newCoup(), step: null },
  ];
  for (const [index, step] of steps.entries()) {
    const { shoe, coup } = moments[index];
    if (moments[index] === lastMoments[index] && lastMoments[index + 1]?.step === step) {
      moments.push(lastMoments[index + 1]);
    } else {
      const held = { card: step.card, step: index };
      const after = shoe.without(step);
      moments.push({ shoe: after, coup: step.burned ? coup : afterCard(coup, held), step });
    }
  }
  lastMoments = moments;
  return moments;
}

/** @param {Story} story */
export function nowOf(story) {
  return momentsOf(story)[story.steps.length];
}

/** @param {Story} story */
export function hasReplacement(story) {
  return story.replace || story.start.shoe.decks === "inf";
}

/** @param {bigint | number} steps */
function requireRoom(steps) {
  if (steps > MOST_STEPS) {
    throw new Refusal(
      `The page follows up to ${grouped(MOST_STEPS)} cards of one shoe. ` +
        "Burn a long list at once, or start again from the counts.",
    );
  }
}

/**
 * The cards of a long list, gathered by kind.
 * @param {Counted[]} cards
 */
function gathered(cards) {
  const counts = new Map();
  for (const { card, count } of cards) {
    counts.set(card, (counts.get(card) ?? 0n) + count);
  }
  return [...counts].map(([card, count]) => ({ card, count }));
}

/**
 * A card that nobody saw is always a burn, since no hand can be settled with it.
 * @param {Counted[]} cards
 * @param {boolean} burned
 * @returns {Step[]}
 */
export function stepsOf(cards, burned) {
  const listed = burned && cards.length > MOST_BURNS_IN_ORDER ? gathered(cards) : cards;
  const steps = listed
    .filter(({ count }) => count > 0n)
    .map((each) => ({ ...each, burned: burned || each.card === UNSEEN }));
  requireRoom(sum(steps.map((step) => (step.burned ? 1n : step.count))));
  return steps.flatMap((step) =>
    step.burned ? step : Array.from({ length: Number(step.count) }, () => ({ ...step, count: 1n })),
  );
}

/**
 * @param {string} text A list of cards. Those in brackets were burned.
 * @param {boolean} burned Whether the others were too.
 */
export function parseSteps(text, burned) {
  // Splitting at a group puts the bracketed lists at the odd indices.
  const lists = text.split(/\(([^()]*)\)/);
  return lists.flatMap((list, index) => stepsOf(parseCards(list), burned || index % 2 === 1));
}

/**
 * A list that `parseSteps` reads back.
 * @param {Step[]} steps
 */
export function stepsText(steps) {
  return steps.map((step) => (step.burned ? `(${cardsText(step)})` : cardsText(step))).join();
}
