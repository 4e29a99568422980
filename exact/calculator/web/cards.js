// Reading lists of cards, in the notation of the command line.

/** @import { Card } from "./data.js" */
import { DATA } from "./data.js";
import { parseCount } from "./numbers.js";
import { grouped, quote, Refusal } from "./words.js";

/** @typedef {{ card: Card, count: bigint }} Counted One card of a list, or several alike. */

const SPELLINGS = new Map(Object.entries(DATA.notation.spellings));
const SHORT_SPELLINGS = new Set(DATA.notation.short);
const LONGEST_SHORT_SPELLING = 3;
const SUIT_WORDS = Object.keys(DATA.notation.suitWords).join("|");
const OF_SUIT = new RegExp(String.raw`(\w) of (${SUIT_WORDS})\b`, "g");
const HOW_TO_WRITE =
  "Write ranks as A 2-9 T J Q K (0 for any ten-valued card), with suits s h d c if known.";

/** @param {string} text Such as "Kh". */
export function cardNamed(text) {
  return DATA.notation.cards[text];
}

export const UNSEEN = cardNamed("?");

/**
 * The one card that a word spells, if it spells one.
 * @param {string} word In lower case.
 */
export function findCard(word) {
  const text = SPELLINGS.get(word);
  return text === undefined ? null : cardNamed(text);
}

/**
 * A card as it is printed. A ten-valued card of unknown rank is a 0.
 * @param {Card} card
 */
export function faceOf(card) {
  return card.text.replace("T", "10");
}

/** @param {string} text */
function normalised(text) {
  // U+FE0E and U+FE0F follow a suit sign that was typed as an emoji.
  const plain = text.normalize("NFKC").replace(/\ufe0e|\ufe0f/g, "");
  const spaced = plain.toLowerCase().trim().replace(/\s+/g, " ");
  return spaced.replace(OF_SUIT, (_, end, suit) => end + DATA.notation.suitWords[suit]);
}

/**
 * Split at spaces and commas, keeping `K = 3` together.
 * @param {string} text
 */
export function wordsOf(text) {
  if (text.length > DATA.limits.text) {
    throw new Refusal(
      `The list of cards is over ${grouped(DATA.limits.text)} characters long. ` +
        "Use counts, such as K=32.",
    );
  }
  const joined = normalised(text).replace(/ ?= ?/g, "=");
  const thousands = /=\d{1,3},\d{3}\b/.exec(joined);
  if (thousands) {
    throw new Refusal(
      `In ${quote(thousands[0])}, the comma could mark thousands or part two cards. ` +
        "Leave it out, or use a space.",
    );
  }
  return joined.split(/[ ,]/).filter((word) => word !== "");
}

/**
 * Cards that are run together, such as "askh". There must be just one way to read them.
 * @param {string} word
 */
function splitRun(word) {
  // readings[i] is the number of ways to read the word from i on, counted as far as two.
  const readings = [...Array(word.length).fill(0), 1];
  const lengths = Array(word.length).fill(0);
  for (let start = word.length - 1; start >= 0; start--) {
    for (let length = 1; length <= LONGEST_SHORT_SPELLING; length++) {
      if (readings[start + length] && SHORT_SPELLINGS.has(word.slice(start, start + length))) {
        readings[start] = Math.min(2, readings[start] + readings[start + length]);
        lengths[start] = length;
      }
    }
  }
  if (readings[0] !== 1) {
    const fault =
      readings[0] === 0
        ? `is not a card or a run of cards. ${HOW_TO_WRITE}`
        : "can be read as cards in more than one way. Put spaces between the cards.";
    throw new Refusal(`${quote(word.toUpperCase())} ${fault}`);
  }
  const cards = [];
  for (let start = 0; start < word.length; start += lengths[start]) {
    cards.push(cardNamed(DATA.notation.spellings[word.slice(start, start + lengths[start])]));
  }
  return cards;
}

/**
 * @param {string} word
 * @returns {Counted[]}
 */
function cardsOfWord(word) {
  const [name, ...count] = word.split("=");
  const card = findCard(name);
  if (count.length > 0) {
    if (!card) {
      throw new Refusal(`${quote(name.toUpperCase())} is not a card. ${HOW_TO_WRITE}`);
    }
    return [{ card, count: parseCount(count.join("="), card.text) }];
  }
  if (card && DATA.notation.plurals.includes(word)) {
    throw new Refusal(`Say how many ${word} with an equals sign, as in ${card.text}=2.`);
  }
  if (["11", "12", "13"].includes(word)) {
    throw new Refusal(
      `${quote(word)} could be a picture card or two cards. Write J, Q or K, or use a space.`,
    );
  }
  return (card ? [card] : splitRun(word)).map((each) => ({ card: each, count: 1n }));
}

/**
 * Among single cards, two digits such as 14 are more likely a slip than a run.
 * @param {string[]} words
 */
function requireNoSlip(words) {
  const slips = words.filter((word) => /^\d\d$/.test(word) && !findCard(word));
  const singles = words.filter((word) => findCard(word) || word.includes("="));
  if (slips.length > 0 && singles.length > 0 && slips.length + singles.length === words.length) {
    throw new Refusal(
      `${quote(slips[0])} is not a card, and the others are written one by one. ` +
        `If it is two cards, write ${quote([...slips[0]].join(" "))}.`,
    );
  }
}

/**
 * Each card of a list with its count, in order. `K=3` is one item.
 * @param {string} text
 */
export function parseCards(text) {
  const words = wordsOf(text);
  const cards = words.flatMap(cardsOfWord);
  requireNoSlip(words);
  return cards;
}

/** @param {Counted} counted */
export function cardsText({ card, count }) {
  return count === 1n ? card.text : `${card.text}=${count}`;
}
