// One bet: its edge and chart and, when it is opened, its rule and return table.

/** @import { Point } from "./chart.js" */
/** @import { Bet } from "./data.js" */
/** @import { Pays, Price } from "./prices.js" */
import { drawChart, edgeRange } from "./chart.js";
import {
  act,
  counted,
  find,
  findAs,
  fromTemplate,
  NO_FIGURE,
  percent,
  setText,
  showFigure,
} from "./elements.js";
import { Fraction, ONE, ZERO } from "./fraction.js";
import { commissionText, parseCommission, parsePay, payText } from "./numbers.js";
import { Refusal } from "./refusal.js";

/**
 * @typedef {object} BetState
 * @property {Price | Refusal | null} price Null if the shoe has no figures at all.
 * @property {Pays} pays
 * @property {Point[]} points
 */

/** @param {number} edge */
function axisLabel(edge) {
  return percent(new Fraction(BigInt(Math.round(edge * 1e4)), 10n ** 4n), 2);
}

export class BetPanel {
  /**
   * @param {Bet} bet
   * @param {(pays: Pays) => void} onPays Called when the visitor changes a pay.
   */
  constructor(bet, onPays) {
    this.bet = bet;
    this.onPays = onPays;
    /** @type {BetState} */
    this.state = { price: null, pays: new Map(), points: [] };
    this.element = fromTemplate("bet");
    this.rows = bet.rows.map((_, row) => this.addRow(row));
    this.commission = findAs(".commission input", HTMLInputElement, this.element);

    this.part(".name").textContent = bet.name;
    this.part(".rule").textContent = bet.rule;
    this.part(".edge").dataset.figure = `edge:${bet.key}`;
    this.part("caption").textContent = `Return table of ${bet.name}`;
    this.part(".commission").hidden = !bet.takesCommission;
    this.part(".reset").addEventListener("click", () => {
      this.part("summary").focus(); // the button is about to be hidden
      act(() => onPays(new Map()), this.part(".refusal"));
    });
    this.onChange(this.commission, (text) => this.setPay(0, ONE.minus(parseCommission(text))));
    this.element.addEventListener("toggle", () => this.showDetails());
  }

  /** @param {string} selector */
  part(selector) {
    return find(selector, this.element);
  }

  /** @param {number} row */
  addRow(row) {
    const { name, pays, editable } = this.bet.rows[row];
    const element = fromTemplate("row");
    const field = findAs("input", HTMLInputElement, element);
    find("th", element).textContent = name;
    if (editable) {
      field.setAttribute("aria-label", `${this.bet.name}: pay for ${name}`);
      this.onChange(field, (text) => this.setPay(row, parsePay(text)));
    } else {
      field.replaceWith(payText(Fraction.parse(pays)));
    }
    this.part("tfoot").before(element);
    return { element, field };
  }

  /**
   * @param {HTMLInputElement} field
   * @param {(text: string) => void} apply
   */
  onChange(field, apply) {
    field.addEventListener("change", () => {
      act(() => apply(field.value), this.part(".refusal"), field);
    });
  }

  /** @param {number} row */
  writtenPay(row) {
    return Fraction.parse(this.bet.rows[row].pays);
  }

  /** @param {number} row */
  currentPay(row) {
    return this.state.pays.get(row) ?? this.writtenPay(row);
  }

  /**
   * @param {number} row
   * @param {Fraction} pay
   */
  setPay(row, pay) {
    const pays = new Map(this.state.pays).set(row, pay);
    if (pay.equals(this.writtenPay(row))) {
      pays.delete(row);
    }
    this.onPays(pays);
  }

  /** The price, if the bet has one in this shoe. */
  price() {
    const { price } = this.state;
    return price instanceof Refusal ? null : price;
  }

  favoursBettor() {
    return this.price()?.edge.isBelow(ZERO) ?? false;
  }

  /** @param {BetState} state */
  show(state) {
    this.state = state;
    showFigure(this.part(".edge"), this.price()?.edge);
    this.element.classList.toggle("favours", this.favoursBettor());
    this.part(".tag.good").hidden = !this.favoursBettor();
    this.part(".tag.changed").hidden = state.pays.size === 0;
    this.part(".tag.unpriced").hidden = !(state.price instanceof Refusal);
    drawChart(findAs("summary svg", SVGElement, this.element), state.points);
    this.showDetails();
  }

  showDetails() {
    if (!this.element.hasAttribute("open")) {
      return;
    }
    const { price, pays } = this.state;
    setText(this.part(".notice"), price instanceof Refusal ? price.message : "");
    setText(this.part(".terms"), this.termsText());
    setText(this.part(".exact-edge"), String(this.price()?.edge ?? NO_FIGURE));
    this.part(".reset").hidden = pays.size === 0;
    if (this.bet.takesCommission) {
      const share = ONE.minus(this.currentPay(0));
      const isCommission = !share.isBelow(ZERO) && !ONE.isBelow(share);
      this.commission.value = isCommission ? commissionText(share) : "";
    }
    this.showReturnTable();
    this.showLargeChart();
  }

  /** What the figures are measured against, where that is not simply a stake on every coup. */
  termsText() {
    const sentences = [];
    const fee = Fraction.parse(this.bet.fee);
    if (!fee.equals(ZERO)) {
      sentences.push(
        `A fee of ${commissionText(fee)} comes on top of the stake.`,
        "The returns and the edge are for each unit laid out, stake and fee together.",
      );
    }
    const offered = this.price()?.offered ?? ONE;
    if (!offered.equals(ONE)) {
      sentences.push(`Offered in ${percent(offered)} of coups. The figures are for each bet made.`);
    }
    return sentences.join(" ");
  }

  showReturnTable() {
    const price = this.price();
    for (const [row, { element, field }] of this.rows.entries()) {
      const figures = price?.rows[row];
      field.value = payText(this.currentPay(row));
      showFigure(find(".chance", element), figures?.chance);
      showFigure(find(".return", element), figures?.expectedReturn);
      setText(find(".fraction span", element), String(figures?.chance ?? NO_FIGURE));
    }
    showFigure(this.part("tfoot .return"), price?.edge.negated());
  }

  showLargeChart() {
    const { points } = this.state;
    const figure = this.part("figure");
    figure.hidden = points.length < 2;
    if (figure.hidden) {
      return;
    }
    const { low, high } = edgeRange(points);
    const edges = points.map((point) => point.edge);
    const cardsGone = counted(BigInt(points[points.length - 1].cardsGone), "card");
    drawChart(findAs("svg", SVGElement, figure), points);
    setText(this.part(".high"), axisLabel(high));
    setText(this.part(".low"), axisLabel(low));
    setText(
      this.part("figcaption"),
      `House edge between coups, over ${cardsGone}: lowest ${axisLabel(Math.min(...edges))}, ` +
        `highest ${axisLabel(Math.max(...edges))}. The dashed line is zero.`,
    );
  }
}
