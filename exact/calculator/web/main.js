// The page as a whole: it works out every figure from the state, and shows it after each change.
// It needs BigInt, Array.at, SubmitEvent.submitter and a script allowed by its hash. The browsers
// that have them are named in docs/page.md.

/** @import { Coup } from "./coup.js" */
/** @import { Bet } from "./data.js" */
/** @import { Shoe } from "./shoe.js" */
/** @import { Moment, Story } from "./story.js" */
import { BetRow } from "./bets.js";
import { showCatalogue } from "./catalogue.js";
import { chancesOfCoup, isPlayable, isUnderWay } from "./coup.js";
import { BETS, DATA, NAMES, WINNERS } from "./data.js";
import { find, make, NO_FIGURE, setChildren, setText, showFigure } from "./elements.js";
import { showForms } from "./forms.js";
import { showKeys } from "./keys.js";
import { Fraction, percent, sum, ZERO } from "./numbers.js";
import { dealCounter, remembered } from "./polynomials.js";
import { edgeHistory, paysOf, priceOf } from "./prices.js";
import { isInDoubt, state, watchState } from "./state.js";
import { hasReplacement, momentsOf } from "./story.js";
import { describeTable, showShoeSoFar, showTable } from "./table.js";
import { attempt, counted, grouped, Refusal } from "./words.js";

const rowOfBet = remembered((/** @type {Bet} */ bet) => new BetRow(bet));

/**
 * @param {Shoe} start
 * @param {Shoe} shoe
 */
function describeShoe(start, shoe) {
  if (start.decks === "inf") {
    return "The infinite shoe";
  }
  const whole = start.decks ? start.decks * BigInt(DATA.notation.kinds.card.length) : start.size;
  const cards = counted(whole, "card");
  const parts = [
    start.decks && counted(start.decks, "deck"),
    shoe.size < whole ? `${grouped(shoe.size)} of ${cards} left` : cards,
    state.story.replace && "dealt with replacement",
  ];
  return parts.filter(Boolean).join(", ");
}

/** @param {Shoe} shoe */
function endOfShoe({ size }) {
  const left = `${counted(size, "card")} left, too few to be sure of finishing another coup`;
  return `The shoe is finished, with ${size > 0n ? left : "no cards left"}. Start a new shoe, or undo.`;
}

/**
 * Why the table shows no chances of its own.
 * @param {Coup} coup
 * @param {boolean} hasNextCoup
 */
function whyNoChances(coup, hasNextCoup) {
  if (isUnderWay(coup)) {
    return "The cards may run out before this coup ends.";
  }
  if (!hasNextCoup) {
    return "The shoe is finished.";
  }
  return coup.next === null
    ? `The next card starts coup ${coup.number + 1}.`
    : "Deal a card to see this coup's chances.";
}

/**
 * What the figures are averaged over.
 * @param {Shoe} shoe
 * @param {Bet[]} bets Those that have a figure.
 */
function averagesText(shoe, bets) {
  const needs = bets.map((bet) => bet.events.needs);
  const [unseen, tens] = [shoe.unseen(), shoe.tensOfUnknownRank()];
  const suitsGone = needs.includes("card") && sum(shoe.counts.value) < sum(shoe.counts.card ?? []);
  const sentences = [
    unseen > 0n && `Burning ${counted(unseen, "card")} unseen changes no odds.`,
    suitsGone && "Bets on suits are averaged over the suits of the cards that have gone.",
    tens > 0n &&
      needs.some((each) => each !== "value") &&
      `Bets on ranks are averaged over the rank of ${counted(tens, "ten")} entered as 0.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/**
 * @param {HTMLElement} within
 * @param {Fraction[] | null} chances Of the WINNERS.
 * @returns {string} The same in words.
 */
function showChances(within, chances, places = 4) {
  for (const [index, winner] of WINNERS.entries()) {
    showFigure(find(`.${winner} [data-figure]`, within), chances?.[index], places);
    find(`.bar .${winner}`, within).style.flexGrow = String(chances?.[index].approximately() ?? 0);
  }
  return (
    chances
      ?.map((chance, index) => `${NAMES[WINNERS[index]]} ${percent(chance, places)}`)
      .join(", ") ?? ""
  );
}

/**
 * @param {Moment[]} moments
 * @param {ReturnType<typeof dealCounter> | null} countDeals Null if the shoe has no figures.
 */
function showEdges(moments, countDeals) {
  // The charts show the start, the moments between coups, and now.
  const charted = moments.filter(({ coup, step }, index) => {
    const next = moments[index + 1];
    return !step || !next || (!isUnderWay(coup) && !next.step?.burned);
  });
  const pointsOf = edgeHistory(charted, hasReplacement(state.story));

  const bets = state.shown.flatMap((key) => BETS.get(key) ?? []);
  const priced = [];
  const favourable = [];
  for (const bet of bets) {
    const terms = paysOf(bet, state.typed);
    const isRead = terms.refusals.size === 0 && !isInDoubt();
    const found = isRead && countDeals ? attempt(() => priceOf(bet, terms.pays, countDeals)) : null;
    const [price, obstacle] = found instanceof Refusal ? [null, found.message] : [found, ""];
    const points = isRead && !obstacle ? pointsOf(bet, terms.pays) : [];
    rowOfBet(bet).show({ price, obstacle, terms, points });
    if (price) {
      priced.push(bet);
    }
    if (price?.edge.isBelow(ZERO)) {
      favourable.push(terms.changed ? `${bet.name} (at your pays)` : bet.name);
    }
  }
  setChildren(
    find("#bets"),
    bets.map((bet) => rowOfBet(bet).element),
  );

  let verdict = `In the bettor's favour: ${favourable.join(", ")}.`;
  if (favourable.length === 0) {
    const which = priced.length === bets.length ? "shown" : "with a figure";
    verdict = priced.length > 0 ? `No bet ${which} favours the bettor.` : "";
  }
  setText(find("#verdict"), verdict);
  find("#verdict").classList.toggle("good", favourable.length > 0);
  setText(find("#averages"), averagesText(moments[moments.length - 1].shoe, priced));
  return verdict;
}

function showComplaints() {
  const inDoubt = isInDoubt();
  find("#complaints").hidden = state.complaints.length === 0;
  setText(
    find("#complaints b"),
    inDoubt ? "The address cannot be read." : "Part of the address cannot be used.",
  );
  find("#complaints ul").replaceChildren(
    ...state.complaints.map(({ text }) => make("li", "", text)),
  );
  setText(find("#go-on"), inDoubt ? "Go on with the rest" : "Close");
}

/** @type {Story | null} */
let storyShown = null;

function showPage() {
  const moments = momentsOf(state.story);
  const now = moments[moments.length - 1];
  const { shoe, coup } = now;
  const replace = hasReplacement(state.story);
  const inDoubt = isInDoubt();

  const underWay = isUnderWay(coup) && !inDoubt;
  const ofThisCoup = underWay ? chancesOfCoup(coup, shoe, replace) : null;
  const thisCoup = showChances(find("#this-coup"), ofThisCoup, 2);
  document.body.classList.toggle("under-way", underWay);
  const countDeals = !inDoubt && isPlayable(shoe, replace) ? dealCounter(shoe, replace) : null;
  find("#this-coup").classList.toggle("idle", !ofThisCoup);
  setText(find(".stand-in"), ofThisCoup || inDoubt ? "" : whyNoChances(coup, countDeals !== null));
  const winners = countDeals?.(DATA.winners);
  const ofNextCoup = winners?.deals.map((deals) => new Fraction(deals, winners.total)) ?? null;
  const nextCoup = showChances(find("#chances"), ofNextCoup);
  const obstacle = inDoubt
    ? "There are no figures, since the address cannot be read."
    : endOfShoe(shoe);
  setText(find("#no-figures"), countDeals ? "" : obstacle);
  setText(find("#chances-note"), underWay ? "not the one on the table" : "");
  for (const [index, winner] of WINNERS.entries()) {
    setText(find(`#exact-${winner}`), String(ofNextCoup?.[index] ?? NO_FIGURE));
  }

  const verdict = showEdges(moments, countDeals);
  setText(find("#shoe-summary"), describeShoe(moments[0].shoe, shoe));
  showComplaints();
  showTable(now, isUnderWay(coup) ? shoe.size > 0n : isPlayable(shoe, replace));
  showShoeSoFar(moments);
  showKeys(moments);
  showForms(moments);
  showCatalogue();

  // For a screen reader. The next coup is left out while cards come too fast to hear of it.
  const figures = thisCoup
    ? `This coup: ${thisCoup}.`
    : nextCoup && `Next coup: ${nextCoup}. ${verdict}`;
  if (storyShown) {
    setText(
      find("#announcement"),
      storyShown === state.story ? verdict : `${describeTable(now)} ${figures}`.trim(),
    );
  }
  storyShown = state.story;
}

find("#rules-name").textContent = [
  DATA.rules.isPuntoBanco ? "punto banco" : "not those of punto banco",
  ...DATA.rules.playerStartsWith.map((card) => `Player starts with ${card}, not from the shoe`),
].join("; ");
find("#left-out").textContent = DATA.leftOut.map(({ name }) => name).join(", ");
find("#left-out-note").hidden = DATA.leftOut.length === 0;
watchState(showPage);
