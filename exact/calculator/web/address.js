// The part of the address after "#", which holds all that a visitor has entered.
// Its fields are listed in docs/page.md.

/** @import { Typed } from "./prices.js" */
/** @import { Start, Story } from "./story.js" */
import { parseCards } from "./cards.js";
import { DATA } from "./data.js";
import { COMMISSION, paysOf, termsOf } from "./prices.js";
import { KINDS, Shoe } from "./shoe.js";
import { momentsOf, nowOf, parseSteps, stepsText } from "./story.js";
import { attempt, plainWords, quote, Refusal } from "./words.js";

/**
 * @typedef {object} Complaint Of a part of the address that could not be used.
 * @property {string} text
 * @property {boolean} blocks Whether it leaves the shoe in doubt, so that no figure can be shown.
 */

/**
 * @typedef {object} Visit
 * @property {Story} story
 * @property {string[]} shown The keys of the bets.
 * @property {Typed} typed
 */

/** @typedef {(text: string, blocks?: boolean) => void} Complain */

const STORY_FIELDS = ["shoe", "decks", "start", "less", "gone", "replace"];
// The page opens and closes its own links with these, so it can tell when one has been cut short.
const [OPENING, CLOSING] = ["v", "end"];
const FEWEST_COUNTS_OF_A_CUT_LINK = 3;
const RETRY_MILLISECONDS = 500;

/**
 * @param {string} name
 * @param {string} text
 */
function field(name, text) {
  const value = encodeURIComponent(text).replace(/%(2C|2F|3A|3D|3F)/g, decodeURIComponent);
  return `${encodeURIComponent(name)}=${value}`;
}

/** @param {Shoe} shoe */
export function startOf(shoe) {
  if (shoe.size === 0n) {
    throw new Refusal("The shoe is empty. Give it some cards.");
  }
  const { card } = shoe.counts;
  const cards = card ? KINDS.card.map((name, kind) => `${name}=${card[kind]}`).join() : shoe;
  return { shoe, fields: [shoe.decks ? `decks=${shoe.decks}` : `start=${cards}`] };
}

/** @param {Story} story */
function storyFields({ start, steps, replace }) {
  const gone = steps.length > 0 ? [field("gone", stepsText(steps))] : [];
  return [...start.fields, ...gone, ...(replace ? ["replace=1"] : [])];
}

/** @param {string} key */
function withoutCommas(key) {
  return key.replaceAll(",", " ");
}

/** @param {Visit} visit */
function addressOf({ story, shown, typed }) {
  const fields = [`${OPENING}=2`, ...storyFields(story), `shoe=${nowOf(story).shoe}`];
  if (String(shown) !== String(DATA.usual)) {
    fields.push(field("bets", shown.map(withoutCommas).join()));
  }
  fields.push(...[...typed].map(([name, text]) => field(name, text)));
  if (story.before) {
    fields.push(`was=${storyFields(story.before).join(";")}`);
  }
  return `#${[...fields, `${CLOSING}=1`].join("&")}`;
}

/**
 * @param {URLSearchParams} fields
 * @returns {Start}
 */
function readStart(fields) {
  const [decks, cards, less] = ["decks", "start", "less"].map((name) => fields.get(name));
  if (decks !== null && cards !== null) {
    throw new Refusal("decks= and start= each give the whole shoe. Use only one of them.");
  }
  if (decks === null && cards === null) {
    if (less !== null) {
      throw new Refusal("less= needs decks= or start= beside it.");
    }
    return FIRST_START;
  }
  const start = startOf(decks === null ? Shoe.parse(cards ?? "") : Shoe.ofDecks(decks));
  if (less === null) {
    return start;
  }
  const shoe = parseCards(less).reduce((left, taken) => left.without(taken), start.shoe);
  return { shoe, fields: [...start.fields, field("less", less)] };
}

const FIRST_FIELDS = new URLSearchParams(DATA.start);
const FIRST_START = readStart(FIRST_FIELDS);

/**
 * The start and the cards gone, as far as they can be read.
 * @param {URLSearchParams} fields
 * @param {Complain} complain
 */
function readStory(fields, complain) {
  /** @type {Story} */
  const story = { start: FIRST_START, steps: [], replace: false, before: null };
  const start = attempt(() => readStart(fields));
  if (start instanceof Refusal) {
    complain(start.message);
  } else {
    story.start = start;
  }
  const steps = attempt(() => {
    const read = parseSteps(fields.get("gone") ?? "", false);
    momentsOf({ ...story, steps: read });
    return read;
  });
  if (steps instanceof Refusal) {
    complain(`In gone=: ${steps.message}`);
  } else {
    story.steps = steps;
  }
  return story;
}

/**
 * Refuse counts that run in the page's own order and stop early, at the very end of an address.
 * @param {string} text
 */
function requireUncut(text) {
  const words = text.replace(/,$/, "").split(",");
  const names = words.map((word) => word.split("=")[0]);
  const isCounts = names.length >= FEWEST_COUNTS_OF_A_CUT_LINK && words[0].includes("=");
  const endsWithAllTens = names.length === KINDS.value.length && /T=\d+$/.test(text);
  for (const kinds of isCounts && !endsWithAllTens ? [KINDS.rank, KINDS.value] : []) {
    if (names.length < kinds.length && names.every((name, index) => name === kinds[index])) {
      throw new Refusal(
        `It stops at ${quote(words[words.length - 1])}, as if the link was cut short. ` +
          `If the shoe really holds no other cards, end it with ,${kinds[kinds.length - 1]}=0.`,
      );
    }
  }
}

/**
 * `shoe` has the last word: a start and cards that do not lead to it are dropped, with a complaint.
 * @param {URLSearchParams} fields
 * @param {Complain} complain
 * @returns {Story}
 */
function readShoe(fields, complain) {
  const text = fields.get("shoe");
  if (text === null) {
    return readStory(fields, complain);
  }
  /** @type {string[]} */
  const faults = [];
  const story = readStory(fields, (fault) => faults.push(fault));
  const hasStart = fields.has("decks") || fields.has("start");
  const hasStory = hasStart || fields.has("gone") || fields.has("less");

  const chosen = attempt(() => {
    if ([...fields.keys()].pop() === "shoe") {
      requireUncut(text);
    }
    const given = Shoe.parse(text);
    const { shoe } = nowOf(story);
    const [told, left] =
      given.counts.rank && given.counts.value[0] > 0n
        ? [given, shoe]
        : [given.counts.value, shoe.counts.value];
    if (hasStory && faults.length === 0 && String(told) === String(left)) {
      return story;
    }
    const start = startOf(given);
    if (hasStory) {
      const cause = faults.join(" ") || "The start and the cards gone do not lead to shoe=.";
      // With no start, shoe= may have been meant as one, so it is in doubt too.
      const outcome = hasStart
        ? "Only shoe=, the cards left, is used."
        : "shoe= is the cards left. For what the shoe held at first, write start=.";
      complain(`${cause} ${outcome}`, !hasStart);
    }
    return { ...story, start, steps: [] };
  });
  if (!(chosen instanceof Refusal)) {
    return chosen;
  }
  complain([`In shoe=: ${chosen.message}`, ...faults].join(" "));
  return story;
}

/**
 * @param {URLSearchParams} fields
 * @param {Complain} complain
 * @returns {Story}
 */
function readWholeStory(fields, complain) {
  const story = readShoe(fields, complain);
  const namesShoe = ["shoe", "decks", "start"].some((name) => fields.has(name));
  const replace = fields.get("replace") ?? (namesShoe ? null : FIRST_FIELDS.get("replace"));
  if (replace !== null && replace !== "1") {
    complain(`replace is ${quote(replace)}. Use replace=1, or leave it out.`);
  }
  return { ...story, replace: replace === "1" && story.start.shoe.decks !== "inf" };
}

/**
 * @param {string} text Keys or names, between commas.
 * @param {Complain} complain
 */
function readBets(text, complain) {
  const keys = text.split(",").flatMap((name) => {
    /** @param {import("./data.js").Entry} bet */
    const isCalled = (bet) =>
      [bet.key, bet.name, ...bet.alsoCalled].map(plainWords).includes(plainWords(name));
    const bet =
      DATA.bets.find(({ key }) => withoutCommas(key) === name) ?? DATA.bets.find(isCalled);
    if (!bet && name !== "") {
      const reason = DATA.leftOut.find(isCalled)?.reason ?? "Look for it under Choose bets.";
      complain(`This page has no bet ${quote(name)}. ${reason}`, false);
    }
    return bet?.key ?? [];
  });
  return [...new Set(keys)];
}

/** All that can be read of the address, and a complaint of each part that cannot. */
export function readAddress() {
  /** @type {Complaint[]} */
  const complaints = [];
  /** @type {Complain} */
  const complain = (text, blocks = true) => {
    complaints.push({ text, blocks });
  };
  const fields = new URLSearchParams(location.hash.slice(1));
  if (fields.has(OPENING) && fields.get(CLOSING) !== "1") {
    complain("The link was cut short, so cards or pays may be missing. Copy all of it again.");
    // Of a field that was cut, only the cards gone are right as far as they go.
    const last = [...fields.keys()].pop() ?? "";
    fields.delete(last === "gone" ? "" : last);
  }

  /** @type {Typed} */
  const typed = new Map();
  for (const name of new Set(fields.keys())) {
    const [text, ...others] = fields.getAll(name);
    const bet = DATA.bets.find((each) => termsOf(each).fields.has(name));
    if (others.length > 0) {
      complain(`${quote(name)} is given more than once. Give it one value.`);
    }
    if (bet) {
      const refusal = paysOf(bet, typed.set(name, text)).refusals.get(name);
      if (refusal) {
        complain(`${bet.name}: ${refusal.message}`, false);
      }
    } else if (![...STORY_FIELDS, "bets", "was", OPENING, CLOSING].includes(name)) {
      const isPay = name.startsWith("pays.") || name === COMMISSION;
      const example = isPay ? "a pay as pays.tie.1=9" : "the shoe as #shoe=TTT444";
      complain(`This page has no setting ${quote(name)}. Write ${example}.`);
    }
  }

  const [was, bets] = [fields.get("was"), fields.get("bets")];
  /** @type {Complain} */
  const ofLastShoe = (text) => complain(`In was=, the shoe before: ${text}`, false);
  const before = was
    ? readWholeStory(new URLSearchParams(was.replaceAll(";", "&")), ofLastShoe)
    : null;
  const story = { ...readWholeStory(fields, complain), before };
  const shown = bets === null ? DATA.usual : readBets(bets, complain);
  const unread = complaints.length > 0 && story.steps.length === 0 ? fields.get("gone") : null;
  return { story, shown, typed, complaints, unread };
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
    if (location.hash !== address.hash) {
      history.replaceState(null, "", address);
    }
  } catch {
    // The check below covers this too.
  }
  if (location.hash !== address.hash) {
    retryTimer = setTimeout(() => writeAddress(visit), RETRY_MILLISECONDS);
  }
}
