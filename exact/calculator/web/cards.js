// Reading lists of cards, in the notation of the command line.

/** @import { Card } from "./data.js" */
import { DATA } from "./data.js";
import { parseCount } from "./numbers.js";
import { quote, refusal } from "./refusal.js";

/** @typedef {{ card: Card, count: bigint }} Entry One card of a list, or several alike. */

const SPELLINGS = new Map(Object.entries(DATA.notation.spellings));
const SHORT_SPELLINGS = new Set(DATA.notation.short);
const LONGEST_SHORT_SPELLING = 3;
const SUIT_WORDS = Object.keys(DATA.notation.suitWords).join("|");
const OF_SUIT = new RegExp(String.raw`(\w) of (${SUIT_WORDS})\b`, "g");

/**
 * The card with this text, such as "Kh".
 * @param {string} text
 */
export function cardNamed(text) {
  return DATA.notation.cards[text];
}

/**
 * The one card that a word spells, if it spells one.
 * @param {string} word In lower case.
 */
export function findCard(word) {
  const text = SPELLINGS.get(word);
  return text === undefined ? null : cardNamed(text);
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
    throw refusal("longList");
  }
  const joined = normalised(text).replace(/ ?= ?/g, "=");
  const thousands = /=\d{1,3},\d{3}\b/.exec(joined);
  if (thousands) {
    throw refusal("thousands", { text: quote(thousands[0]) });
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
    const name = readings[0] === 0 ? "notARun" : "twoReadings";
    throw refusal(name, { text: quote(word.toUpperCase()) });
  }
  const cards = [];
  for (let start = 0; start < word.length; start += lengths[start]) {
    const spelling = word.slice(start, start + lengths[start]);
    cards.push(cardNamed(DATA.notation.spellings[spelling]));
  }
  return cards;
}

/**
 * The cards in a word that has no count.
 * @param {string} word
 */
function cardsOfWord(word) {
  const card = findCard(word);
  if (card && DATA.notation.plurals.includes(word)) {
    throw refusal("plural", { word, card: card.text });
  }
  if (card) {
    return [card];
  }
  if (["11", "12", "13"].includes(word)) {
    throw refusal("pictureOrTwo", { text: quote(word) });
  }
  return splitRun(word);
}

/**
 * @param {string} word
 * @returns {Entry[]}
 */
function entriesOfWord(word) {
  const equals = word.indexOf("=");
  if (equals < 0) {
    return cardsOfWord(word).map((card) => ({ card, count: 1n }));
  }
  const name = word.slice(0, equals);
  const card = findCard(name);
  if (!card) {
    throw refusal("notACard", { text: quote(name.toUpperCase()) });
  }
  return [{ card, count: parseCount(word.slice(equals + 1), card.text) }];
}

/**
 * Each card of a list with its count, in order. `K=3` is one entry.
 * @param {string} text
 */
export function parseEntries(text) {
  return wordsOf(text).flatMap(entriesOfWord);
}

/**
 * A list that `parseEntries` reads back.
 * @param {Entry[]} entries
 */
export function entriesText(entries) {
  const words = entries.map(({ card, count }) =>
    count === 1n ? card.text : `${card.text}=${count}`,
  );
  return words.join(",");
}
