// The one state of the page, and every change that a visitor can make to it. The address and all
// that is shown are derived from it.

/** @import { Complaint, Visit } from "./address.js" */
/** @import { Bet, Card } from "./data.js" */
/** @import { Start, Step, Story } from "./story.js" */
import { readAddress, stopWritingAddress, writeAddress } from "./address.js";
import { cardNamed, UNSEEN } from "./cards.js";
import { termsOf } from "./prices.js";
import { momentsOf, stepsOf } from "./story.js";
import { Refusal } from "./words.js";

/**
 * @typedef {object} Working What the address does not hold.
 * @property {Story[]} past Where undo leads, the nearest last.
 * @property {Story[]} future Likewise for redo.
 * @property {{ step: number, inserting: boolean } | null} correcting Where the next card goes.
 * @property {Complaint[]} complaints
 * @property {string | null} unread Cards of the address that could not be dealt.
 */

/** @typedef {Visit & Working} State */

function stateOfAddress() {
  return { ...readAddress(), past: [], future: [], correcting: null };
}

/** @type {State} */
export let state = stateOfAddress();

let showState = () => {};

/** @param {() => void} show Is called now, and after every change. */
export function watchState(show) {
  showState = show;
  window.addEventListener("hashchange", () => {
    stopWritingAddress();
    state = stateOfAddress();
    show();
  });
  show();
}

/** Whether the address left the shoe in doubt. It then stays as it is, to be mended. */
export function isInDoubt() {
  return state.complaints.some((complaint) => complaint.blocks);
}

/** @param {Partial<State>} changes */
export function update(changes) {
  state = { ...state, ...changes };
  if (!isInDoubt()) {
    writeAddress(state);
  }
  showState();
}

/**
 * Go on to another story, as one step that can be undone. Refused if the shoe lacks its cards.
 * @param {Story} story
 * @param {Partial<State>} changes
 */
function moveTo(story, changes = { past: [...state.past, state.story], future: [] }) {
  if (isInDoubt()) {
    throw new Refusal("The address cannot be read. See the message at the top of the page.");
  }
  momentsOf(story);
  update({ story, correcting: null, complaints: [], ...changes });
}

/**
 * Put steps in the place of some others. The cards after them are laid out afresh.
 * @param {number} index
 * @param {number} removed
 * @param {Step[]} added
 */
function splice(index, removed, added) {
  const { steps } = state.story;
  moveTo({
    ...state.story,
    steps: [...steps.slice(0, index), ...added, ...steps.slice(index + removed)],
  });
}

/** @param {Step[]} steps */
export function addSteps(steps) {
  if (state.story.replace) {
    throw new Refusal("With replacement, no card leaves the shoe. Turn it off to deal.");
  }
  if (steps.length > 0) {
    splice(state.story.steps.length, 0, steps);
  }
}

/**
 * Deal or burn a card, or put it where a correction is being made.
 * @param {Card} card
 * @param {boolean} burned
 */
export function enterCard(card, burned) {
  const { correcting, story } = state;
  const steps = stepsOf([{ card, count: 1n }], burned);
  if (correcting === null) {
    addSteps(steps);
  } else if (correcting.inserting) {
    splice(correcting.step, 0, steps);
  } else {
    const old = story.steps[correcting.step];
    if (card === UNSEEN && !old.burned) {
      throw new Refusal("A card in a hand must be known. If it was never dealt, remove it.");
    }
    splice(correcting.step, 1, [{ card, count: old.count, burned: burned || old.burned }]);
  }
}

export function removeCard() {
  if (state.correcting) {
    splice(state.correcting.step, 1, []);
  }
}

export function forgetSuits() {
  const steps = state.story.steps.map((step) => ({
    ...step,
    card: cardNamed(step.card.rank ?? step.card.text),
  }));
  splice(0, steps.length, steps);
}

/** @param {boolean} replace */
export function setReplacement(replace) {
  moveTo({ ...state.story, replace });
}

/**
 * @param {Start} start
 * @param {boolean} replace
 */
export function startShoe(start, replace) {
  const old = state.story;
  const isUntouched = old.steps.length === 0;
  state = { ...state, complaints: [] };
  if (isUntouched && String(start.fields) === String(old.start.fields) && replace === old.replace) {
    update({});
  } else {
    // Fresh decks are no loss, so they do not push out the shoe that can be brought back.
    const before = isUntouched && old.start.shoe.decks && old.before ? old.before : old;
    moveTo({ start, steps: [], replace, before });
  }
}

/** Where undo leads. After a reload there is no past, so it goes back through the story itself. */
export function earlierStory() {
  const { past, story } = state;
  const shorter = story.steps.length > 0 ? { ...story, steps: story.steps.slice(0, -1) } : null;
  return past.at(-1) ?? shorter ?? story.before;
}

export function undo() {
  const story = earlierStory();
  if (story) {
    moveTo(story, { past: state.past.slice(0, -1), future: [...state.future, state.story] });
  }
}

export function redo() {
  const story = state.future.at(-1);
  if (story) {
    moveTo(story, { past: [...state.past, state.story], future: state.future.slice(0, -1) });
  }
}

/**
 * Keep what was typed in one of a bet's fields, right or wrong, in place of what set its row.
 * With no field, go back to the bet's own pays.
 * @param {Bet} bet
 * @param {string} [field]
 */
export function typePay(bet, field, text = "") {
  const { fields } = termsOf(bet);
  const typed = new Map(state.typed);
  for (const [other, row] of fields) {
    if (field === undefined || row === fields.get(field)) {
      typed.delete(other);
    }
  }
  const complaints = isInDoubt() ? state.complaints : [];
  update({ typed: field === undefined ? typed : typed.set(field, text), complaints });
}

/**
 * @param {string[]} keys
 * @param {boolean} isShown
 */
export function showBets(keys, isShown) {
  const others = state.shown.filter((key) => !keys.includes(key));
  update({ shown: isShown ? [...new Set([...state.shown, ...keys])] : others });
}
