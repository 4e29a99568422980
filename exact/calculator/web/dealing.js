// The ways to enter cards: the keypad, the keyboard and a typed list.

/** @import { Entry } from "./cards.js" */
/** @import { Card } from "./data.js" */
/** @import { Moment } from "./history.js" */
import { cardNamed, findCard, parseEntries } from "./cards.js";
import { DATA } from "./data.js";
import { act, find, findAs, fromTemplate, onSubmit, setText } from "./elements.js";
import { faceOf } from "./hands.js";
import { grouped } from "./refusal.js";

/** @typedef {(change: (moment: Moment) => Moment) => void} Advance Moves the page on. */

// 1 is no shortcut for an ace, since it may be the start of 10.
const CARD_SHORTCUT = /^(10|[02-9atjqk])$/i;
const MOST_ON_A_KEY = 9999n;
const SHORT_NUMBER = new Intl.NumberFormat("en", { notation: "compact" });

export class DealingControls {
  /** @param {Advance} advance */
  constructor(advance) {
    this.advance = advance;
    this.lastKey = "";
    this.alert = find("#keypad-refusal");
    this.burn = findAs("#burn", HTMLInputElement);
    this.undoKey = find("#undo");
    this.keys = DATA.notation.kinds.rank.map((rank) => this.addKey(cardNamed(rank)));

    this.undoKey.addEventListener("click", () => this.undo());
    this.burn.addEventListener("change", () => this.showBurning());
    document.addEventListener("keydown", (event) => this.onShortcut(event));
    onSubmit(find("#list-form"), (event) => this.onList(event));
    this.showBurning();
  }

  /** @param {Card} card */
  addKey(card) {
    const element = fromTemplate("key");
    element.dataset.card = card.text;
    find(".face", element).textContent = faceOf(card);
    element.addEventListener("click", () => this.tap(card));
    this.undoKey.before(element);
    return { card, element };
  }

  /**
   * @param {Entry[]} entries
   * @param {boolean} burned
   */
  take(entries, burned) {
    this.advance((moment) => (burned ? moment.burning(entries) : moment.dealing(entries)));
  }

  /** @param {Card} card */
  tap(card) {
    act(() => this.take([{ card, count: 1n }], this.burn.checked), this.alert);
  }

  undo() {
    act(() => this.advance((moment) => moment.previous ?? moment), this.alert);
  }

  /** @param {KeyboardEvent} event */
  onShortcut(event) {
    const inField = event.target instanceof HTMLInputElement && event.target.type === "text";
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (inField || modified || !findAs("#shortcuts", HTMLInputElement).checked) {
      return;
    }
    const typed = this.lastKey === "1" && event.key === "0" ? "10" : event.key;
    const card = CARD_SHORTCUT.test(typed) ? findCard(typed.toLowerCase()) : null;
    this.lastKey = event.key;
    if (card && !event.repeat) {
      event.preventDefault();
      this.tap(card);
    } else if (event.key === "Backspace") {
      event.preventDefault();
      this.undo();
    }
  }

  /** @param {SubmitEvent} event */
  onList(event) {
    const field = findAs("#list", HTMLInputElement);
    const takeList = () => {
      this.take(parseEntries(field.value), event.submitter?.id === "burn-list");
      field.value = "";
    };
    act(takeList, find("#list-refusal"), field);
  }

  showBurning() {
    const keypad = find("#keypad");
    keypad.classList.toggle("burning", this.burn.checked);
    keypad.setAttribute("aria-label", this.burn.checked ? "Burn a card" : "Deal a card");
  }

  /**
   * Put on each key how many of its cards are left. In a shoe known by value, the tens share one.
   * @param {Moment} moment
   */
  show(moment) {
    const shoe = moment.shoe.blurred("rank");
    for (const { card, element } of this.keys) {
      const left = shoe.counts[card.places[shoe.detail]];
      const text = left > MOST_ON_A_KEY ? SHORT_NUMBER.format(left) : String(left);
      const shared = shoe.detail === "value" && card.value === 0;
      const what = shared ? "ten-valued cards left" : "left";
      setText(find(".left", element), shoe.replacement ? "" : text);
      element.setAttribute("aria-label", `${faceOf(card)}, ${grouped(left)} ${what}`);
      element.classList.toggle("spent", left === 0n);
    }
    this.undoKey.setAttribute("aria-disabled", String(moment.previous === null));
  }
}
