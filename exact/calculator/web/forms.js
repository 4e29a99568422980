// The shoe's forms: a list of cards, a number of decks, counts, and dealing with replacement.
// A field follows the shoe until the visitor types in it, and is then theirs until they send it.

/** @import { Moment } from "./story.js" */
import { startOf } from "./address.js";
import { cardNamed, faceOf } from "./cards.js";
import { isPlayable } from "./coup.js";
import { DATA } from "./data.js";
import { act, find, findInput, fromTemplate, onClick, setText, setValue } from "./elements.js";
import { parseCount, sum } from "./numbers.js";
import { KINDS, Shoe, TEN_RANKS } from "./shoe.js";
import { addSteps, setReplacement, startShoe, state, update } from "./state.js";
import { hasReplacement, nowOf, parseSteps } from "./story.js";
import { attempt, counted, Refusal } from "./words.js";

const ALL_TENS = KINDS.value[0];

const listField = findInput("#list");
const decksField = findInput("#decks");
const replaceBox = findInput("#replace");
const byValueBox = findInput("#by-value");

const countFields = new Map(
  [...KINDS.rank, ALL_TENS].map((card) => {
    const label = fromTemplate("count");
    find("span", label).textContent = card === ALL_TENS ? "Tens" : faceOf(cardNamed(card));
    find("#counts").append(label);
    return [card, findInput("input", label)];
  }),
);

const edited = { decks: false, counts: false, allTens: false, byValue: false };

/**
 * A refusal stays with its form until something in that form is changed.
 * @param {string} name
 * @param {(event: SubmitEvent) => void} handle
 */
function onSubmit(name, handle) {
  const [form, alert] = [find(`#${name}-form`), find(`#${name}-refusal`)];
  const fields = [...form.querySelectorAll('input[type="text"]')];
  /** @param {Element[]} refused */
  const mark = (refused) => {
    for (const field of fields) {
      field.setAttribute("aria-invalid", String(refused.includes(field)));
    }
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const isDone = act(alert, () => handle(event));
    mark(isDone ? [] : name === "counts" ? unreadableCounts() : fields);
  });
  for (const type of ["input", "reset"]) {
    form.addEventListener(type, () => {
      setText(alert, "");
      mark([]);
    });
  }
}

onSubmit("list", (event) => {
  addSteps(parseSteps(listField.value, event.submitter?.id === "burn-list"));
  listField.value = "";
});

onSubmit("decks", () => {
  const shoe = Shoe.ofDecks(decksField.value);
  edited.decks = false;
  startShoe(startOf(shoe), state.story.replace && shoe.decks !== "inf");
});

decksField.addEventListener("input", () => {
  edited.decks = true;
});

replaceBox.addEventListener("change", () => {
  act(find("#replace-refusal"), () => setReplacement(replaceBox.checked));
  replaceBox.checked = hasReplacement(state.story);
});

/** @param {string} card A blank count is 0. */
function typedCount(card) {
  const name = card === ALL_TENS ? "tens" : faceOf(cardNamed(card));
  return parseCount(countFields.get(card)?.value.trim() || "0", name);
}

function countedCards() {
  return byValueBox.checked ? KINDS.value : KINDS.rank;
}

function unreadableCounts() {
  const cards = countedCards().filter((card) => attempt(() => typedCount(card)) instanceof Refusal);
  return cards.flatMap((card) => countFields.get(card) ?? []);
}

function followShoe() {
  Object.assign(edited, { counts: false, allTens: false, byValue: false });
  showCounts();
}

onSubmit("counts", () => {
  const shoe = Shoe.parse(
    countedCards()
      .map((card) => `${card}=${typedCount(card)}`)
      .join(),
  );
  const replace = hasReplacement(state.story);
  const start = startOf(shoe);
  if (!isPlayable(shoe, replace)) {
    throw new Refusal(
      `With only ${counted(shoe.size, "card")}, a coup could run out. ` +
        `Give at least ${DATA.limits.coup}, or deal with replacement.`,
    );
  }
  // The counts that the shoe has already must not cost it its story, its suits or its infinity.
  if (String(shoe) !== String(nowOf(state.story).shoe) || state.complaints.length > 0) {
    startShoe(start, replace);
  }
  followShoe();
});

find("#counts-form").addEventListener("reset", (event) => {
  event.preventDefault();
  followShoe();
});

find("#counts-form").addEventListener("input", ({ target }) => {
  if (target === byValueBox) {
    edited.byValue = true;
  } else {
    edited.counts = true;
    const isOneTen = TEN_RANKS.some((card) => countFields.get(card) === target);
    edited.allTens = target === countFields.get(ALL_TENS) || (edited.allTens && !isOneTen);
  }
  showCounts();
});

function showCounts() {
  const left = nowOf(state.story).shoe.left();
  if (!edited.counts) {
    byValueBox.checked = edited.byValue ? byValueBox.checked : left.has(ALL_TENS);
    for (const [card, field] of countFields) {
      setValue(field, String(left.get(card) ?? ""));
    }
  }
  const tens = attempt(() => sum(TEN_RANKS.map(typedCount)));
  const hasRanks = TEN_RANKS.some((card) => countFields.get(card)?.value);
  for (const [card, field] of countFields) {
    if (card === ALL_TENS && !edited.allTens && hasRanks && !(tens instanceof Refusal)) {
      setValue(field, String(tens));
    }
    field.parentElement?.toggleAttribute("hidden", !countedCards().includes(card));
  }
  const size = attempt(() => sum(countedCards().map(typedCount)));
  setText(find("#counts-total"), size instanceof Refusal ? "" : `${counted(size, "card")} in all`);
  find("#counts-reset").hidden = !edited.counts;
}

onClick("#new-shoe", () => startShoe(state.story.start, state.story.replace));
onClick("#go-on", () => update({ complaints: [] }));

/** @type {string | null} */
let unreadShown = null;

/** @param {Moment[]} moments */
export function showForms([{ shoe }]) {
  if (state.unread !== unreadShown && state.unread && listField.value === "") {
    listField.value = state.unread; // so that they can be mended
  }
  unreadShown = state.unread;
  if (!edited.decks) {
    setValue(decksField, String(shoe.decks ?? ""));
  }
  replaceBox.checked = hasReplacement(state.story);
  replaceBox.disabled = shoe.decks === "inf";
  showCounts();
}
