// The ways to start a shoe: the same again, fresh decks, or typed counts.

/** @import { Moment } from "./history.js" */
import { cardNamed } from "./cards.js";
import { DATA } from "./data.js";
import { act, counted, find, findAs, fromTemplate, onSubmit } from "./elements.js";
import { faceOf } from "./hands.js";
import { parseCount } from "./numbers.js";
import { grouped } from "./refusal.js";
import { FIRST_SHOE, Shoe } from "./shoe.js";

/**
 * The shoe in a few words.
 * @param {Moment} moment
 */
export function describeShoe({ start, shoe }) {
  const decks = start.freshDecks();
  if (decks === "inf") {
    return "The infinite shoe";
  }
  let cards = counted(start.size, "card");
  if (shoe.size < start.size) {
    cards = `${grouped(shoe.size)} of ${cards} left`;
  }
  if (shoe.replacement) {
    return `${cards}, dealt with replacement`;
  }
  return decks === null ? cards : `${counted(BigInt(decks), "deck")}, ${cards}`;
}

export class ShoeForms {
  /** @param {(shoe: Shoe) => void} startShoe */
  constructor(startShoe) {
    this.start = FIRST_SHOE;
    this.shoe = FIRST_SHOE;
    this.decks = findAs("#decks", HTMLInputElement);
    this.byValue = findAs("#by-value", HTMLInputElement);
    this.byValue.checked = FIRST_SHOE.detail === "value";
    this.fields = new Map(["0", ...DATA.notation.kinds.rank].map((kind) => [kind, addCount(kind)]));

    find("#new-shoe").addEventListener("click", () => {
      act(() => startShoe(this.start), find("#keypad-refusal"));
    });
    onSubmit(find("#decks-form"), () => {
      const shoeOfDecks = () => startShoe(Shoe.ofDecks(this.decks.value.trim()));
      act(shoeOfDecks, find("#decks-refusal"), this.decks);
    });
    onSubmit(find("#counts-form"), () => {
      act(() => startShoe(this.typedShoe()), find("#counts-refusal"));
    });
    this.byValue.addEventListener("change", () => this.showCounts());
  }

  /** @returns {"value" | "rank"} */
  detail() {
    return this.byValue.checked ? "value" : "rank";
  }

  /** @param {string} kind */
  field(kind) {
    return findAs("input", HTMLInputElement, this.fields.get(kind));
  }

  typedShoe() {
    const entries = DATA.notation.kinds[this.detail()].map((kind) => {
      const field = this.field(kind);
      field.setAttribute("aria-invalid", "true"); // this stays only if the count is refused
      const count = parseCount(field.value, kind);
      field.removeAttribute("aria-invalid");
      return { card: cardNamed(kind), count };
    });
    return Shoe.ofEntries(entries);
  }

  showCounts() {
    const kinds = DATA.notation.kinds[this.detail()];
    const shoe = this.shoe.blurred(this.detail());
    for (const [kind, label] of this.fields) {
      const count = shoe.counts[cardNamed(kind).places[shoe.detail]];
      const unknown = shoe.detail !== this.detail() && cardNamed(kind).value === 0;
      label.hidden = !kinds.includes(kind);
      this.field(kind).value = label.hidden || unknown ? "" : String(count);
    }
  }

  /** @param {Moment} moment */
  show(moment) {
    if (moment.shoe.detail !== this.shoe.detail) {
      this.byValue.checked = moment.shoe.detail === "value";
    }
    this.start = moment.start;
    this.shoe = moment.shoe;
    this.decks.value = moment.start.freshDecks() ?? "";
    this.showCounts();
  }
}

/**
 * Add the field for the count of one kind of card.
 * @param {string} kind
 */
function addCount(kind) {
  const label = fromTemplate("count");
  find("span", label).textContent = kind === "0" ? "Tens" : faceOf(cardNamed(kind));
  find("#counts").append(label);
  return label;
}
