// The part of the address after "#", which holds all that a visitor has entered.
//
//   shoe=A=31,2=32,...    the cards left, as in --shoe
//   decks=8 or start=...  what the shoe held at first
//   gone=A,K,(5,5),9      the cards that have left it, in order; those in brackets were burned
//   replace=1             the shoe is dealt with replacement
//   pays.tie.1=9          a changed pay: the bet, then its row

/** @import { Pays } from "./prices.js" */
import { entriesText, parseEntries } from "./cards.js";
import { DATA } from "./data.js";
import { Moment } from "./history.js";
import { parsePay } from "./numbers.js";
import { attempt, quote, Refusal } from "./refusal.js";
import { FIRST_SHOE, Shoe } from "./shoe.js";

/**
 * @typedef {object} Visit
 * @property {Moment} moment
 * @property {Map<string, Pays>} pays By the key of the bet.
 */

const SHOE_FIELDS = ["shoe", "decks", "start", "gone", "replace"];
const RETRY_MILLISECONDS = 500;

/**
 * The cards left. No bet on the page reads suits, so they are left out.
 * @param {Moment} moment
 */
function shoeField(moment) {
  return String(moment.shoe.blurred("rank"));
}

/** @param {Moment} moment */
function goneField(moment) {
  const words = moment.steps().map(({ entries, burned }) => {
    const cards = entriesText(entries);
    return burned ? `(${cards})` : cards;
  });
  return words.join(",");
}

/**
 * @param {string} key
 * @param {number} row
 */
function payFieldName(key, row) {
  return `pays.${key}.${row + 1}`;
}

/** @param {Visit} visit */
function addressOf({ moment, pays }) {
  const fields = [`shoe=${shoeField(moment)}`];
  const decks = moment.start.freshDecks();
  if (decks !== null) {
    fields.push(`decks=${decks}`);
  } else if (moment.step) {
    fields.push(`start=${moment.start}`);
  }
  if (moment.step) {
    fields.push(`gone=${goneField(moment)}`);
  }
  if (moment.shoe.replacement) {
    fields.push("replace=1");
  }
  for (const [key, changed] of pays) {
    for (const [row, pay] of changed) {
      fields.push(`${encodeURIComponent(payFieldName(key, row))}=${pay}`);
    }
  }
  return `#${fields.join("&")}`;
}

/**
 * @param {Shoe} shoe
 * @param {URLSearchParams} fields
 */
function withReplacement(shoe, fields) {
  const replace = fields.get("replace");
  if (replace === null) {
    return shoe;
  }
  if (replace !== "1") {
    throw new Refusal(`replace is ${quote(replace)}. Use replace=1, or leave it out.`);
  }
  return new Shoe(shoe.counts, true);
}

/** @param {URLSearchParams} fields */
function readStart(fields) {
  const decks = fields.get("decks");
  const start = fields.get("start");
  if (decks !== null && start !== null) {
    throw new Refusal("decks= and start= each give the whole shoe. Use only one of them.");
  }
  if (decks !== null) {
    return Shoe.ofDecks(decks);
  }
  return start === null ? FIRST_SHOE : Shoe.parse(start);
}

/**
 * The start, followed by the cards that have gone.
 * @param {URLSearchParams} fields
 */
function readStory(fields) {
  let moment = new Moment(withReplacement(readStart(fields), fields));
  // Splitting at a group puts the burned cards at the odd places.
  const lists = (fields.get("gone") ?? "").split(/\(([^()]*)\)/);
  for (const [place, list] of lists.entries()) {
    const entries = parseEntries(list);
    moment = place % 2 === 1 ? moment.burning(entries) : moment.dealing(entries);
  }
  return moment;
}

/**
 * `shoe` has the last word: a story that does not lead to it is dropped.
 * @param {URLSearchParams} fields
 */
function readMoment(fields) {
  const shoe = fields.get("shoe");
  if (shoe === null) {
    return readStory(fields);
  }
  if (fields.has("decks") || fields.has("start")) {
    const story = attempt(() => readStory(fields));
    if (story instanceof Moment && shoeField(story) === shoe) {
      return story;
    }
  } else if (fields.has("gone")) {
    throw new Refusal("shoe= is what is left. Use start= for the shoe that the cards went from.");
  }
  return new Moment(withReplacement(Shoe.parse(shoe), fields));
}

/**
 * The bet and the row whose pay a field changes.
 * @param {string} name
 */
function findPayField(name) {
  for (const { key, rows } of DATA.bets) {
    const row = rows.findIndex((each, place) => each.editable && payFieldName(key, place) === name);
    if (row >= 0) {
      return { key, row };
    }
  }
  throw new Refusal(`This page has no setting ${quote(name)}. Write the shoe as #shoe=TTT444.`);
}

/** @returns {Visit} */
export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  /** @type {Map<string, Pays>} */
  const pays = new Map();
  for (const [name, text] of fields) {
    if (fields.getAll(name).length > 1) {
      throw new Refusal(`${quote(name)} is given more than once. Give it one value.`);
    }
    if (!SHOE_FIELDS.includes(name)) {
      const { key, row } = findPayField(name);
      pays.set(key, new Map(pays.get(key)).set(row, parsePay(text)));
    }
  }
  return { moment: readMoment(fields), pays };
}

let retryTimer = 0;

export function stopWritingAddress() {
  clearTimeout(retryTimer);
}

/**
 * Browsers ignore or reject a burst of changes to the address, so this keeps on until one holds.
 * @param {Visit} visit
 */
export function writeAddress(visit) {
  const address = new URL(location.href);
  address.hash = addressOf(visit);
  stopWritingAddress();
  try {
    history.replaceState(null, "", address);
  } catch {
    // The check below covers this too.
  }
  if (location.hash !== address.hash) {
    retryTimer = setTimeout(() => writeAddress(visit), RETRY_MILLISECONDS);
  }
}
