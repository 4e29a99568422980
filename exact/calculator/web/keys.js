// Entering one card at a time, by the keypad or the keyboard, and correcting an earlier one.

/** @import { Card } from "./data.js" */
/** @import { State } from "./state.js" */
/** @import { Moment } from "./story.js" */
import { cardNamed, faceOf, findCard, UNSEEN } from "./cards.js";
import { NAMES } from "./data.js";
import { act, find, findInput, fromTemplate, onClick, setText } from "./elements.js";
import { KINDS } from "./shoe.js";
import { earlierStory, enterCard, redo, removeCard, state, undo, update } from "./state.js";
import { attempt, grouped, quote, Refusal } from "./words.js";

const KEYS_IN_A_ROW = 7;
const MOST_ON_A_KEY = 9999n;
const SHORT_NUMBER = new Intl.NumberFormat("en", { notation: "compact" });
const TEN_MILLISECONDS = 1500; // how soon a 0 must follow a 1 to make a 10
const SEPARATORS = [" ", ",", ";"];

const keyAlert = find("#keypad-refusal");
const burnBox = findInput("#burn");

/** @param {Card} card */
function tap(card) {
  act(keyAlert, () => enterCard(card, burnBox.checked));
}

const cardKeys = KINDS.rank.map(cardNamed).map((card, index) => {
  const element = fromTemplate("key");
  element.dataset.card = card.text;
  find(".face", element).textContent = faceOf(card);
  element.addEventListener("click", () => tap(card));
  find(index < KEYS_IN_A_ROW ? "#undo" : "#unseen").before(element);
  return { card, element, left: find(".left", element) };
});

/** @type {{ before: State, after: State, time: number, missed: string } | null} The last key, if 1. */
let typedOne = null;
let isTypingCards = false;

/**
 * 1 is an ace at once, so that no card is ever dropped. A 0 straight after turns it into a 10.
 * A key that dealt nothing moves every later card, so its message outlasts the cards that follow.
 * @param {KeyboardEvent} event
 */
function typeCard({ key, timeStamp }) {
  const isSoon = typedOne?.after === state && timeStamp - typedOne.time < TEN_MILLISECONDS;
  const one = key === "0" && isSoon ? typedOne : null;
  const card = findCard(one ? "10" : key.toLowerCase());
  const [before, missed] = [state, one?.missed ?? keyAlert.textContent ?? ""];
  const result = attempt(() => {
    if (!card) {
      throw new Refusal("The cards are A, 2-9, T, J, Q and K.");
    }
    if (one) {
      update(one.before);
    }
    enterCard(card, burnBox.checked);
  });
  typedOne = key === "1" ? { before, after: state, time: timeStamp, missed } : null;
  if (result instanceof Refusal) {
    const typed = quote(one ? "10" : key);
    setText(keyAlert, `${typed} dealt nothing. ${result.message} Escape closes this.`);
    keyAlert.scrollIntoView({ block: "nearest" });
  } else {
    setText(keyAlert, missed);
  }
}

/**
 * What a key asks for, if anything.
 * @param {KeyboardEvent} event
 */
function actionOf(event) {
  const { key, shiftKey } = event;
  const isCommand = event.ctrlKey || event.metaKey || event.altKey;
  if (!isCommand && key.length === 1 && !SEPARATORS.includes(key)) {
    return event.repeat ? () => {} : () => typeCard(event);
  }
  const cancel = () => update({ correcting: null });
  const command = isCommand
    ? { z: shiftKey ? redo : undo, y: redo }[event.altKey ? "" : key.toLowerCase()]
    : { Backspace: shiftKey ? redo : undo, Delete: removeCard, Escape: cancel }[key];
  return command && (() => act(keyAlert, command));
}

/** @param {EventTarget | null} target */
function takesText(target) {
  return target instanceof HTMLInputElement && target.type !== "checkbox";
}

/** Take the focus off a button, so that a space or Enter between cards cannot press it again. */
function releaseFocus() {
  if (document.activeElement instanceof HTMLElement && !takesText(document.activeElement)) {
    document.activeElement.blur();
  }
}

let isPointing = false;

document.addEventListener("pointerdown", () => {
  isPointing = true;
  isTypingCards = false;
});

document.addEventListener("click", () => {
  if (isPointing) {
    releaseFocus();
  }
});

document.addEventListener("keydown", (event) => {
  isPointing = false;
  if (takesText(event.target) || !findInput("#shortcuts").checked) {
    return;
  }
  const action = actionOf(event);
  if (action) {
    event.preventDefault();
    isTypingCards = true;
    releaseFocus();
    action();
  } else if (event.key !== "Shift") {
    typedOne = null;
    if (event.key === " " && isTypingCards && event.target === document.body) {
      event.preventDefault(); // a space between cards must not scroll the page
    }
  }
});

/** A click on any card that was entered chooses it for correction. */
document.addEventListener("click", ({ target }) => {
  const card = target instanceof HTMLElement ? target.closest("[data-step]") : null;
  if (card) {
    const step = Number(card.getAttribute("data-step"));
    update({ correcting: state.correcting?.step === step ? null : { step, inserting: false } });
  }
});

onClick("#unseen", () => tap(UNSEEN));
onClick("#undo", () => act(keyAlert, undo));
onClick("#redo", () => act(keyAlert, redo));
onClick("#remove", () => act(keyAlert, removeCard));
onClick("#cancel", () => update({ correcting: null }));
onClick("#insert", () => {
  const { correcting } = state;
  update({ correcting: correcting && { ...correcting, inserting: !correcting.inserting } });
});
burnBox.addEventListener("change", () => update({}));

/** @param {Moment[]} moments */
function showCorrection(moments) {
  const { correcting } = state;
  find("#correction").hidden = correcting === null;
  for (const card of document.querySelectorAll(".chosen")) {
    card.classList.remove("chosen");
  }
  if (correcting === null) {
    return;
  }
  for (const card of document.querySelectorAll(`[data-step="${correcting.step}"]`)) {
    card.classList.add("chosen");
  }
  const { card, burned } = state.story.steps[correcting.step];
  const { coup } = moments[correcting.step + 1];
  const side = coup.player.some((held) => held.step === correcting.step) ? "player" : "banker";
  const name = burned
    ? `the burned ${faceOf(card)}`
    : `${NAMES[side]}'s ${faceOf(card)} in coup ${coup.number}`;
  const task = correcting.inserting ? "that came before" : "to put in place of";
  setText(find("#correction p"), `Tap the card ${task} ${name}.`);
  find("#insert").setAttribute("aria-pressed", String(correcting.inserting));
}

/**
 * Put on each key how many of its cards are left. Tens of unknown rank share one count.
 * @param {Moment[]} moments
 */
export function showKeys(moments) {
  const { shoe } = moments[moments.length - 1];
  const counts = shoe.left();
  for (const { card, element, left } of cardKeys) {
    const count = counts.get(card.text) ?? shoe.counts.value[0];
    const text = count > MOST_ON_A_KEY ? SHORT_NUMBER.format(count) : String(count);
    const what = counts.has(card.text) ? "left" : "ten-valued cards left";
    const isInfinite = shoe.decks === "inf";
    setText(left, isInfinite ? "\u221e" : text);
    const label = isInfinite ? faceOf(card) : `${faceOf(card)}, ${grouped(count)} ${what}`;
    element.setAttribute("aria-label", label);
    element.classList.toggle("spent", count === 0n || shoe.size === 0n);
  }
  find("#keypad").classList.toggle("burning", burnBox.checked);
  find("#keypad").setAttribute("aria-label", burnBox.checked ? "Burn a card" : "Deal a card");
  find("#undo").setAttribute("aria-disabled", String(earlierStory() === null));
  find("#redo").setAttribute("aria-disabled", String(state.future.length === 0));
  setText(keyAlert, "");
  showCorrection(moments);
}
