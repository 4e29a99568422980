// The page as a whole: it holds the visit, and shows it again after each change.

/** @import { Visit } from "./address.js" */
/** @import { Bet, Winner } from "./data.js" */
/** @import { Fraction } from "./fraction.js" */
/** @import { Deals } from "./polynomials.js" */
/** @import { Pays } from "./prices.js" */
/** @import { Shoe } from "./shoe.js" */
import { readAddress, stopWritingAddress, writeAddress } from "./address.js";
import { BetPanel } from "./bet_panel.js";
import { DATA, NAMES, WINNERS } from "./data.js";
import { DealingControls } from "./dealing.js";
import { clearRefusals, find, NO_FIGURE, percent, setText, showFigure } from "./elements.js";
import { describeTable, showTable } from "./hands.js";
import { Moment } from "./history.js";
import { countDeals } from "./polynomials.js";
import { edgeEstimator, priceOf, winnerChances } from "./prices.js";
import { attempt, Refusal } from "./refusal.js";
import { FIRST_SHOE } from "./shoe.js";
import { describeShoe, ShoeForms } from "./shoe_forms.js";

/** @type {Visit} */
let visit = { moment: new Moment(FIRST_SHOE), pays: new Map() };

/**
 * Why the address cannot be read. Until a shoe is started there are then no figures, since those
 * of another shoe could be taken for the ones that were asked for.
 * @type {Refusal | null}
 */
let badAddress = null;

const dealingControls = new DealingControls(advance);
const shoeForms = new ShoeForms(startShoe);
const betPanels = DATA.bets.map((bet) => new BetPanel(bet, (pays) => changePays(bet, pays)));

/** @param {(moment: Moment) => Moment} change */
function advance(change) {
  if (badAddress) {
    throw badAddress;
  }
  update({ ...visit, moment: change(visit.moment) });
  announce(describeTable(visit.moment), describeFigures());
}

/** @param {Shoe} shoe */
function startShoe(shoe) {
  badAddress = null;
  update({ ...visit, moment: new Moment(shoe, visit.moment) });
  announce(`New shoe: ${describeShoe(visit.moment)}.`, describeFigures());
}

/**
 * @param {Bet} bet
 * @param {Pays} pays
 */
function changePays(bet, pays) {
  if (badAddress) {
    throw badAddress;
  }
  update({ ...visit, pays: new Map(visit.pays).set(bet.key, pays) });
  const price = betPanels[DATA.bets.indexOf(bet)].price();
  announce(price ? `${bet.name}: house edge ${percent(price.edge)}.` : "Pay changed.");
}

/** @param {Visit} changed */
function update(changed) {
  visit = changed;
  writeAddress(visit);
  showVisit();
}

/** @param {string[]} sentences For a screen reader. */
function announce(...sentences) {
  find("#announcement").textContent = sentences.join(" ").trim();
}

/** The figures in words. They are left out in mid-coup, when cards come too fast to hear them. */
function describeFigures() {
  if (visit.moment.isMidCoup() || find("#no-figures").textContent) {
    return "";
  }
  const chances = WINNERS.map((winner) => `${NAMES[winner]} ${chanceElement(winner).textContent}`);
  return `Next coup: ${chances.join(", ")}. ${find("#verdict").textContent}`;
}

/** @param {Winner} winner */
function chanceElement(winner) {
  return find(`[data-figure="${winner}"]`);
}

/** @param {Map<Winner, Fraction> | null} chances */
function showChances(chances) {
  for (const winner of WINNERS) {
    const chance = chances?.get(winner);
    showFigure(chanceElement(winner), chance);
    setText(find(`#exact-${winner}`), String(chance ?? NO_FIGURE));
    find(`.bar .${winner}`).style.flexGrow = String(chance?.approximately() ?? 0);
  }
}

/** The moments that the charts show: those between coups, and now. */
function chartedMoments() {
  if (badAddress) {
    return [];
  }
  return visit.moment.story().filter((moment) => !moment.isMidCoup() || moment === visit.moment);
}

/** @param {Deals | null} deals Null if the shoe has no figures. */
function showBets(deals) {
  const moments = chartedMoments();
  for (const panel of betPanels) {
    const pays = visit.pays.get(panel.bet.key) ?? new Map();
    const price = deals && attempt(() => priceOf(panel.bet, pays, deals));
    const estimateEdge = edgeEstimator(panel.bet, pays);
    const points = moments.map((moment) => ({
      cardsGone: Number(moment.cardsGone()),
      edge: estimateEdge(moment.estimate() ?? []),
    }));
    panel.show({ price, pays, points: points.filter((point) => Number.isFinite(point.edge)) });
  }
}

/** Say which bets favour the bettor. */
function showVerdict() {
  const priced = betPanels.filter((panel) => panel.price());
  const names = priced.filter((panel) => panel.favoursBettor()).map((panel) => panel.bet.name);
  const verdict = find("#verdict");
  verdict.classList.toggle("good", names.length > 0);
  if (names.length > 0) {
    setText(verdict, `In the bettor's favour: ${names.join(", ")}.`);
  } else if (priced.length === betPanels.length) {
    setText(verdict, "No bet favours the bettor.");
  } else {
    setText(verdict, priced.length > 0 ? "No bet with a figure favours the bettor." : "");
  }
}

function showVisit() {
  const { moment } = visit;
  const deals = countDeals(moment.shoe);
  const chances = badAddress ?? attempt(() => winnerChances(moment.shoe, deals));
  if (chances instanceof Refusal) {
    setText(find("#no-figures"), chances.message);
    showChances(null);
    showBets(null);
  } else {
    setText(find("#no-figures"), "");
    showChances(chances);
    showBets(deals);
  }
  setText(find("#shoe-summary"), badAddress ? "No shoe" : describeShoe(moment));
  setText(find("#chances-note"), moment.isMidCoup() ? "after the one being dealt" : "");
  showVerdict();
  showTable(moment);
  dealingControls.show(moment);
  shoeForms.show(moment);
}

function openAddress() {
  stopWritingAddress();
  clearRefusals();
  const read = attempt(readAddress);
  if (read instanceof Refusal) {
    badAddress = new Refusal(`The address cannot be read. ${read.message}`);
    visit = { moment: new Moment(FIRST_SHOE), pays: new Map() };
  } else {
    badAddress = null;
    visit = read;
  }
  showVisit();
}

find("#bets").append(...betPanels.map((panel) => panel.element));
find("#rules-name").textContent = DATA.rules.name;
window.addEventListener("hashchange", openAddress);
openAddress();
