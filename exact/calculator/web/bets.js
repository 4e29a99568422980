// One bet's row: its edge and chart and, when it is opened, its rule, pays and return table.

/** @import { Bet } from "./data.js" */
/** @import { paysOf, Point, Price } from "./prices.js" */
import { BETS } from "./data.js";
import {
  act,
  find,
  findAs,
  findInput,
  fromTemplate,
  NO_FIGURE,
  onClick,
  setText,
  setValue,
  showFigure,
} from "./elements.js";
import { Fraction, ONE, payText, percent, shareText, ZERO } from "./numbers.js";
import { COMMISSION, payField, termsOf } from "./prices.js";
import { forgetSuits, showBets, state, typePay } from "./state.js";
import { counted } from "./words.js";

/**
 * @typedef {object} Figures All that a row shows.
 * @property {Price | null} price
 * @property {string} obstacle Why the shoe gives this bet no price, if it gives others one.
 * @property {ReturnType<typeof paysOf>} terms
 * @property {Point[]} points
 */

const CHART_SIZE = 100; // the height and width of a chart's viewBox
const COPIED_PLACES = 15;
const NO_COMMISSION_GAMES = ["ez-banker", "no-commission-banker"].filter((key) => BETS.has(key));

/**
 * Draw the edge through the shoe, against zero. One point alone is not drawn.
 * @param {SVGElement} chart
 * @param {Point[]} points
 */
function drawChart(chart, points) {
  const edges = points.map((point) => point.edge);
  const [low, high] = [Math.min(0, ...edges), Math.max(0, ...edges)];
  const last = points.length > 1 ? points.at(-1) : undefined;
  chart.classList.toggle("blank", !last);
  if (last) {
    const rounded = (/** @type {number} */ share) => Math.round(share * CHART_SIZE * 100) / 100;
    const yOf = (/** @type {number} */ edge) => rounded((high - edge) / (high - low || 1));
    const xOf = (/** @type {Point} */ point) => rounded(point.cardsGone / (last.cardsGone || 1));
    const corners = points.map((point) => `${xOf(point)},${yOf(point.edge)}`);
    const line = `M${corners.join("L")}H${CHART_SIZE}`;
    const paths = {
      line,
      now: `M${CHART_SIZE},${yOf(last.edge)}h0`,
      zero: `M0,${yOf(0)}H${CHART_SIZE}`,
      area: `${line}V${yOf(0)}H${xOf(points[0])}Z`,
    };
    for (const [name, path] of Object.entries(paths)) {
      findAs(`.${name}`, SVGElement, chart).setAttribute("d", path);
    }
  }
  return { low, high, edges };
}

/** @param {number} edge */
function axisLabel(edge) {
  return percent(new Fraction(BigInt(Math.round(edge * 1e4)), 10n ** 4n), 2);
}

/**
 * Text as one cell, which no spreadsheet will run as a formula or split.
 * @param {string} text
 */
function textCell(text) {
  return text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/^(?=[=+\-@"])/, "'");
}

/**
 * A plain decimal, since a spreadsheet takes 1/2 for a date.
 * @param {Fraction | undefined} number
 */
function numberCell(number) {
  return number?.decimal(COPIED_PLACES).replace(/\.?0+$/, "") ?? "";
}

export class BetRow {
  /** @param {Bet} bet */
  constructor(bet) {
    this.bet = bet;
    /** @type {Figures | null} */
    this.figures = null;
    this.element = fromTemplate("bet");
    /** @type {Map<string, { input: HTMLInputElement, alert: HTMLElement }>} */
    this.fields = new Map();
    this.rows = bet.rows.map((_, row) => this.addRow(row));

    this.part(".name").textContent = bet.name;
    this.part(".rule").textContent = bet.rule;
    this.part(".edge").dataset.figure = `edge:${bet.key}`;
    this.part("caption").textContent = `Return table of ${bet.name}`;
    this.part(".commission").hidden = !bet.takesCommission;
    if (bet.takesCommission) {
      this.addField(COMMISSION, this.part(".commission"));
    }

    /** @type {Record<string, () => void>} */
    const buttons = {
      ".restore": () => {
        this.part("summary").focus(); // the button is about to be hidden
        typePay(bet);
      },
      ".copy": () => this.copyTable(),
      ".hide": () => showBets([bet.key], false),
      ".other-games button": () => showBets(NO_COMMISSION_GAMES, true),
      ".forget-suits": () => act(find("#keypad-refusal"), forgetSuits),
    };
    for (const [selector, handle] of Object.entries(buttons)) {
      onClick(selector, handle, this.element);
    }
    this.element.addEventListener("toggle", () => this.showDetails());
    document.addEventListener("copy", (event) => this.onCopy(event));
  }

  /** @param {string} selector */
  part(selector) {
    return find(selector, this.element);
  }

  /** @param {number} row */
  addRow(row) {
    const { name, editable } = this.bet.rows[row];
    const element = fromTemplate("row");
    const input = findInput("input", element);
    find("th", element).textContent = name;
    if (editable) {
      input.setAttribute("aria-label", `${this.bet.name}: pay for ${name}`);
      this.addField(payField(this.bet, row), element);
    } else {
      input.replaceWith(payText(termsOf(this.bet).pays[row]));
    }
    this.part("tfoot").before(element);
    return element;
  }

  /**
   * @param {string} field
   * @param {HTMLElement} within Holds its input, and the place for its refusal.
   */
  addField(field, within) {
    const [input, alert] = [findInput("input", within), find(".refusal", within)];
    this.fields.set(field, { input, alert });
    for (const type of ["input", "change"]) {
      input.addEventListener(type, () => {
        if (input.value !== state.typed.get(field)) {
          typePay(this.bet, field, input.value);
          (alert.textContent ? alert : input).scrollIntoView({ block: "nearest" });
        }
      });
    }
  }

  /** @param {Figures} figures */
  show(figures) {
    this.figures = figures;
    const { price, obstacle, terms, points } = figures;
    const favours = price?.edge.isBelow(ZERO) ?? false;
    const refusals = [...terms.refusals.values()].map((refusal) => refusal.message);
    showFigure(this.part(".edge"), price?.edge);
    this.element.classList.toggle("favours", favours);
    this.part(".tag.good").hidden = !favours;
    this.part(".tag.changed").hidden = !terms.changed;
    this.part(".tag.unpriced").hidden = !obstacle && refusals.length === 0;
    setText(this.part("summary .refusal"), refusals.join(" "));
    setText(this.part(".obstacle"), obstacle);
    drawChart(findAs("summary svg", SVGElement, this.element), points);
    this.showDetails();
  }

  showDetails() {
    if (!this.figures || !this.element.hasAttribute("open")) {
      return;
    }
    const { price, obstacle, terms, points } = this.figures;
    const { bet } = this;
    const rowOf = termsOf(bet).fields;
    const refusedRows = [...terms.refusals.keys()].map((field) => rowOf.get(field));
    for (const [field, { input, alert }] of this.fields) {
      const row = rowOf.get(field) ?? 0;
      const text =
        field === COMMISSION ? commissionText(terms.pays[row]) : payText(terms.pays[row]);
      setValue(input, state.typed.get(field) ?? (refusedRows.includes(row) ? "" : text));
      setText(alert, terms.refusals.get(field)?.message ?? "");
      input.setAttribute("aria-invalid", String(terms.refusals.has(field)));
    }
    for (const [row, element] of this.rows.entries()) {
      const figures = price?.row(row);
      showFigure(find(".chance", element), figures?.chance);
      showFigure(find(".return", element), figures?.expectedReturn);
      setText(find(".fraction span", element), String(figures?.chance ?? NO_FIGURE));
    }
    showFigure(this.part("tfoot .return"), price?.edge.negated());
    setText(this.part(".exact-edge"), String(price?.edge ?? NO_FIGURE));
    setText(this.part(".terms"), this.termsText(price));
    setText(this.part(".copied"), "");

    const hasSuits = state.story.steps.some(({ card }) => "card" in card.index);
    const paysInFull = bet.takesCommission && !terms.pays[0].isBelow(ONE);
    this.part(".forget-suits").hidden = !(obstacle && hasSuits && bet.events.needs === "card");
    this.part(".other-games").hidden = !paysInFull;
    this.part(".other-games button").hidden = NO_COMMISSION_GAMES.every((key) =>
      state.shown.includes(key),
    );
    this.part(".restore").hidden = !terms.changed && terms.refusals.size === 0;
    this.part(".copy").hidden = !price;
    this.showLargeChart(points);
  }

  /**
   * What the figures are measured against, where that is not simply a stake on every coup.
   * @param {Price | null} price
   */
  termsText(price) {
    const { fee } = termsOf(this.bet);
    const sentences = [];
    if (!fee.equals(ZERO)) {
      sentences.push(
        `A fee of ${shareText(fee)} comes on top of the stake.`,
        "The returns and the edge are for each unit laid out, stake and fee together.",
      );
    }
    if (price && !price.offered.equals(ONE)) {
      sentences.push(
        `Offered in ${percent(price.offered)} of coups. Figures are for each bet made.`,
      );
    }
    return sentences.join(" ");
  }

  /** @param {Point[]} points */
  showLargeChart(points) {
    const figure = this.part("figure");
    const cardsGone = points.at(-1)?.cardsGone ?? 0;
    figure.hidden = points.length < 2 || cardsGone === 0;
    if (!figure.hidden) {
      const { low, high, edges } = drawChart(findAs("svg", SVGElement, figure), points);
      setText(this.part(".high"), axisLabel(high));
      setText(this.part(".low"), axisLabel(low));
      setText(
        this.part("figcaption"),
        `House edge between coups, over ${counted(cardsGone, "card")}: ` +
          `lowest ${axisLabel(Math.min(...edges))}, highest ${axisLabel(Math.max(...edges))}. ` +
          "The dashed line is zero.",
      );
    }
  }

  /** Copying a selection needs no permission, and works on any host. */
  copyTable() {
    getSelection()?.selectAllChildren(this.part("table"));
    const isCopied = document.execCommand("copy");
    if (isCopied) {
      getSelection()?.removeAllRanges();
    }
    const message = isCopied ? "Copied. Paste it into a spreadsheet." : "Selected. Now copy it.";
    setText(this.part(".copied"), message);
  }

  /**
   * A browser would leave out the pays, which are in fields. So a selection of this bet that
   * crosses the table's cells is copied as the whole table, with tabs between its columns.
   * @param {ClipboardEvent} event
   */
  onCopy(event) {
    const selection = getSelection();
    const { price, terms } = this.figures ?? {};
    if (!price || !terms || !selection?.rangeCount) {
      return;
    }
    const ranges = Array.from({ length: selection.rangeCount }, (_, n) => selection.getRangeAt(n));
    const cells = [...this.element.querySelectorAll("th, td")];
    const chosen = cells.filter((cell) => ranges.some((range) => range.intersectsNode(cell)));
    if (chosen.length < 3 || !this.element.contains(ranges[0].commonAncestorContainer)) {
      return;
    }
    const rows = this.bet.rows.map(({ name }, row) => {
      const { chance, expectedReturn } = price.row(row);
      return [textCell(name), ...[terms.pays[row], chance, expectedReturn].map(numberCell)];
    });
    const total = ["Total", "", "1", numberCell(price.edge.negated())];
    const table = [["Result", "Pays", "Probability", "Return"], ...rows, total];
    event.clipboardData?.setData("text/plain", table.map((row) => `${row.join("\t")}\n`).join(""));
    event.preventDefault();
  }
}

/**
 * The commission that leaves a pay, if any does.
 * @param {Fraction} pay
 */
function commissionText(pay) {
  return pay.isBelow(ZERO) || ONE.isBelow(pay) ? "" : shareText(ONE.minus(pay));
}
