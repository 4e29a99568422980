// Showing the cards: the coup on the table, the coups so far, the bead plate and the big road.

/** @import { Coup, Held } from "./coup.js" */
/** @import { Side, Winner } from "./data.js" */
/** @import { Moment } from "./story.js" */
import { faceOf } from "./cards.js";
import { isUnderWay, totalOf, winnerOf } from "./coup.js";
import { NAMES, SIDES, WINNERS } from "./data.js";
import { find, make, setChildren, setText } from "./elements.js";
import { remembered } from "./polynomials.js";
import { state } from "./state.js";
import { counted, grouped } from "./words.js";

const CARDS_IN_A_HAND = 3;
const ROAD_ROWS = 6;

/**
 * A card that was entered is a button, by which it can be corrected.
 * @param {Held} held
 * @param {string} description
 */
function cardElement({ card, step }, description, count = 1n) {
  const face = count === 1n ? faceOf(card) : `${faceOf(card)}\u00d7${grouped(count)}`;
  const element = make(step === null ? "span" : "button", "card", face);
  if (step !== null) {
    element.dataset.step = String(step);
    element.setAttribute("aria-label", `Correct ${description} ${face}`);
  }
  return element;
}

/**
 * @param {Coup} coup
 * @param {Side} side
 */
function cardsOfHand(coup, side) {
  return coup[side].map((held) => cardElement(held, `coup ${coup.number}, ${NAMES[side]}'s`));
}

/**
 * What happens next, or how the coup ended.
 * @param {Coup} coup
 */
function headline(coup) {
  if (coup.next !== null) {
    return `The next card goes to ${NAMES[coup.next]}.`;
  }
  const winner = winnerOf(coup);
  const totals = [totalOf(coup.player), totalOf(coup.banker)];
  if (winner === "tie") {
    return `A tie at ${totals[0]}.`;
  }
  return `${NAMES[winner]} wins, ${Math.max(...totals)}-${Math.min(...totals)}.`;
}

/** @param {Moment} moment */
function remarks({ coup, step }) {
  if (step?.burned) {
    const cards = step.count === 1n ? "" : `${grouped(step.count)} \u00d7 `;
    const what =
      step.card.text === "?" ? `${counted(step.count, "card")} unseen` : cards + faceOf(step.card);
    return [...coup.reasons.slice(-1), `Burned ${what}.`];
  }
  if (step === null && state.story.before) {
    return ["This is a new shoe. Undo brings back the last one."];
  }
  if (coup.reasons.length > 0) {
    return coup.reasons;
  }
  return [step ? "Tap a card on the table to correct it." : "Tap each card as it comes out."];
}

/** @type {Coup | null} */
let coupShown = null;

/**
 * @param {Moment} moment
 * @param {boolean} canDeal
 */
export function showTable(moment, canDeal) {
  const { coup } = moment;
  for (const side of coup === coupShown ? [] : SIDES) {
    const hand = find(`.hand.${side}`);
    const slots = cardsOfHand(coup, side);
    while (slots.length < CARDS_IN_A_HAND) {
      const isNext = coup.next === side && slots.length === coup[side].length;
      slots.push(make("span", isNext ? "slot next" : "slot"));
    }
    find(".cards", hand).replaceChildren(...slots);
    setText(find(".total", hand), String(totalOf(coup[side])));
    find(".score", hand).hidden = coup[side].length === 0;
    find(".won", hand).hidden = coup.next !== null || winnerOf(coup) !== side;
  }
  coupShown = coup;
  setText(find("#coup-number"), `Coup ${coup.number}`);
  setText(find("#headline"), canDeal || !coup.next ? headline(coup) : "Start a new shoe, or undo.");
  find("#reasons").replaceChildren(...remarks(moment).map((text) => make("li", "", text)));
}

/**
 * The table in words, for a screen reader.
 * @param {Moment} moment
 */
export function describeTable(moment) {
  const { coup, step } = moment;
  const hands = SIDES.filter((side) => coup[side].length > 0).map((side) => {
    const faces = coup[side].map(({ card }) => faceOf(card));
    return `${NAMES[side]} has ${faces.join(", ")}: ${totalOf(coup[side])}.`;
  });
  const hasNews = !step || step.burned || coup.reasons.length > 0;
  return [...hands, ...(hasNews ? remarks(moment).slice(-1) : []), headline(coup)].join(" ");
}

const coupRow = remembered((/** @type {Coup} */ coup) => {
  const hands = SIDES.map((side) =>
    make(
      "span",
      `held ${side}`,
      ...cardsOfHand(coup, side),
      make("b", "", coup[side].length ? `${totalOf(coup[side])}` : ""),
    ),
  );
  const winner = coup.next === null ? winnerOf(coup) : null;
  const result = winner ? make("span", `result ${winner}`, NAMES[winner]) : make("span", "result");
  return make("li", "coup", make("span", "number", String(coup.number)), ...hands, result);
}, new WeakMap());

/** @type {WeakMap<Moment, HTMLElement>} */
const BURN_ROWS = new WeakMap();

/**
 * The row for the run of burns that ends at a moment.
 * @param {Moment[]} moments
 * @param {number} end
 */
function burnRow(moments, end) {
  const build = () => {
    const cards = [];
    for (let index = end, step = moments[end].step; step?.burned; step = moments[--index].step) {
      cards.unshift(cardElement({ card: step.card, step: index - 1 }, "the burned", step.count));
    }
    return make("li", "burned", make("span", "", "Burned"), ...cards);
  };
  return remembered(build, BURN_ROWS)(moments[end]);
}

/**
 * @param {HTMLElement} mark
 * @param {number} column From 0.
 * @param {number} row
 */
function placed(mark, column, row) {
  mark.style.gridArea = `${row + 1} / ${column + 1}`;
  return mark;
}

/** @param {Held[]} hand */
function isPair([first, second]) {
  return first.card.rank !== null && first.card.rank === second.card.rank;
}

/** One bead for each coup, down the columns. A dot marks a pair. */
const beadOf = remembered((/** @type {Coup} */ coup) => {
  const winner = winnerOf(coup);
  const pairs = SIDES.filter((side) => isPair(coup[side])).map((side) => make("i", side));
  const bead = make("span", `bead ${winner}`, NAMES[winner][0], ...pairs);
  const index = coup.number - 1;
  return placed(bead, Math.floor(index / ROAD_ROWS), index % ROAD_ROWS);
}, new WeakMap());

/**
 * A column for each streak, which turns right where it can go no lower. A tie is a stroke through
 * the last ring, or through the first if there has been none.
 * @param {Winner[]} winners
 */
function bigRoad(winners) {
  /** @type {{ winner: Winner, column: number, row: number, ties: number, turned: boolean }[]} */
  const rings = [{ winner: "tie", column: 0, row: 0, ties: 0, turned: false }];
  const taken = new Set(["0,0"]);
  let streakColumn = 0;
  for (const winner of winners) {
    const last = rings[rings.length - 1];
    if (winner === "tie") {
      last.ties++;
    } else if (last.winner === "tie") {
      last.winner = winner;
    } else {
      const ring = { ...last, winner, ties: 0 };
      if (winner !== last.winner) {
        do {
          streakColumn++;
        } while (taken.has(`${streakColumn},0`));
        Object.assign(ring, { column: streakColumn, row: 0, turned: false });
      } else if (
        last.turned ||
        last.row + 1 === ROAD_ROWS ||
        taken.has(`${last.column},${last.row + 1}`)
      ) {
        Object.assign(ring, { column: last.column + 1, turned: true });
      } else {
        ring.row++;
      }
      taken.add(`${ring.column},${ring.row}`);
      rings.push(ring);
    }
  }
  return rings.slice(0, winners.length).map(({ winner, column, row, ties }) => {
    const ring = make("span", `ring ${winner}`, ties > 1 ? String(ties) : "");
    ring.classList.toggle("tied", ties > 0);
    return placed(ring, column, row);
  });
}

/** @type {Coup | null | undefined} */
let lastOnRoads = null;

/** @param {Coup[]} coups Those that are over. */
function showRoads(coups) {
  if (coups.at(-1) === lastOnRoads) {
    return;
  }
  lastOnRoads = coups.at(-1);
  const winners = coups.map(winnerOf);
  const tallies = WINNERS.map(
    (winner) => `${NAMES[winner]} ${winners.filter((each) => each === winner).length}`,
  );
  setText(find("#results"), coups.length > 0 ? tallies.join(", ") : "");
  setChildren(find("#bead-plate"), coups.map(beadOf));
  find("#big-road").replaceChildren(...bigRoad(winners));
}

/** @param {Moment[]} moments */
export function showShoeSoFar(moments) {
  const rows = [];
  const coups = [];
  for (const [index, { coup, step }] of moments.entries()) {
    if (step?.burned && !moments[index + 1]?.step?.burned) {
      rows.push(burnRow(moments, index));
    } else if (step && !step.burned && coup.next === null) {
      rows.push(coupRow(coup));
      coups.push(coup);
    }
  }
  const { coup } = moments[moments.length - 1];
  setChildren(find("#coups"), isUnderWay(coup) ? [...rows, coupRow(coup)] : rows);
  find("#so-far").classList.toggle("empty", moments.length === 1);
  showRoads(coups);
}
