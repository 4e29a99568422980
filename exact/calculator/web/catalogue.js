// Choosing the bets to show: by family, and with a search.

/** @import { Entry } from "./data.js" */
import { DATA } from "./data.js";
import { find, findInput, fromTemplate, make, onClick, setText } from "./elements.js";
import { showBets, state, update } from "./state.js";
import { plainWords, quote } from "./words.js";

const searchField = findInput("#search");

/** @type {Map<string, HTMLElement>} */
const families = new Map();

/**
 * @param {Entry} entry
 * @param {string} family
 * @param {HTMLElement} element
 */
function listed(entry, family, element) {
  if (!families.has(family)) {
    families.set(family, make("fieldset", "family", make("legend", "", family)));
  }
  families.get(family)?.append(element);
  const names = plainWords([entry.key, entry.name, ...entry.alsoCalled].join(" "));
  return { element, names, family: plainWords(entry.family), rule: plainWords(entry.rule) };
}

const choices = DATA.bets.map((bet) => {
  const element = fromTemplate("choice");
  const box = findInput("input", element);
  box.value = bet.key;
  box.addEventListener("change", () => showBets([bet.key], box.checked));
  find("span", element).replaceChildren(bet.name, make("small", "", bet.alsoCalled.join(", ")));
  element.title = bet.rule;
  return { box, ...listed(bet, bet.family, element) };
});

const absent = DATA.leftOut.map((entry) => {
  const element = make("p", "absent", make("b", "", `${entry.name}. `), entry.reason);
  return listed(entry, "Not on this page", element);
});

/**
 * The words may come in any order. "Baccarat" says nothing, so "EZ Baccarat" finds EZ Banker.
 * Names and families come first. Only if none fits are the rules searched.
 */
function search() {
  const words = plainWords(searchField.value)
    .split(" ")
    .filter((word) => word !== "baccarat");
  const entries = [...choices, ...absent];
  const fits = (/** @type {string} */ text) => words.every((word) => text.includes(` ${word}`));
  const named = entries.filter(({ names, family }) => fits(names) || fits(family));
  const found = named.length > 0 ? named : entries.filter(({ names, rule }) => fits(names + rule));
  for (const entry of entries) {
    entry.element.hidden = !found.includes(entry);
  }
  for (const family of families.values()) {
    family.hidden = !found.some(({ element }) => family.contains(element));
  }
  setText(find("#no-match"), found.length > 0 ? "" : `No bet matches ${quote(searchField.value)}.`);
}

find("#families").append(...families.values());
searchField.addEventListener("input", search);
onClick("#usual-bets", () => update({ shown: DATA.usual }));
onClick("#no-bets", () => update({ shown: [] }));

export function showCatalogue() {
  for (const { box } of choices) {
    box.checked = state.shown.includes(box.value);
  }
  setText(find("#chosen-count"), `${state.shown.length} of ${DATA.bets.length} shown`);
}
