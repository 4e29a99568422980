// A bet's edge through the shoe, as a line. Charts are drawn from floats; figures never are.

import { findAs } from "./elements.js";

/** @typedef {{ cardsGone: number, edge: number }} Point */

// The height and width of a chart's viewBox.
const CHART_SIZE = 100;

/**
 * The range of edges that a chart spans. Zero is always in it.
 * @param {Point[]} points
 */
export function edgeRange(points) {
  const edges = points.map((point) => point.edge);
  return { low: Math.min(0, ...edges), high: Math.max(0, ...edges) };
}

/**
 * @param {SVGElement} chart
 * @param {Point[]} points In order. One point alone is drawn as a level line.
 */
export function drawChart(chart, points) {
  chart.classList.toggle("blank", points.length === 0);
  if (points.length === 0) {
    return;
  }
  const { low, high } = edgeRange(points);
  const last = points[points.length - 1];

  /** @param {number} edge */
  const yOf = (edge) => (CHART_SIZE * (high - edge)) / (high - low || 1);
  /** @param {number} cardsGone */
  const xOf = (cardsGone) => (CHART_SIZE * cardsGone) / (last.cardsGone || 1);
  /**
   * @param {string} selector
   * @param {string} path
   */
  const draw = (selector, path) => findAs(selector, SVGElement, chart).setAttribute("d", path);

  const corners = points.map((point) => `${xOf(point.cardsGone)},${yOf(point.edge)}`);
  const line = `M${corners.join("L")}H${CHART_SIZE}`;
  draw(".line", line);
  draw(".now", `M${CHART_SIZE},${yOf(last.edge)}h0`);
  draw(".zero", `M0,${yOf(0)}H${CHART_SIZE}`);
  draw(".area", `${line}V${yOf(0)}H${xOf(points[0].cardsGone)}Z`);
}
