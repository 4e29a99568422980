// Finding and filling elements. Text goes in only as text, never as markup.

/** @import { Fraction } from "./fraction.js" */
import { HUNDRED } from "./fraction.js";
import { attempt, grouped, Refusal } from "./refusal.js";

const MINUS_SIGN = "\u2212";
export const NO_FIGURE = "\u2013";

/**
 * The element that a selector finds, checked to be of the expected type.
 * @template {Element} Type
 * @param {string} selector
 * @param {new () => Type} type
 * @param {ParentNode} within
 */
export function findAs(selector, type, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof type)) {
    throw new Error(`The page has no ${type.name} at ${selector}.`);
  }
  return element;
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export function find(selector, within = document) {
  return findAs(selector, HTMLElement, within);
}

/**
 * A copy of the element in one of the page's templates.
 * @param {string} name
 */
export function fromTemplate(name) {
  const template = findAs(`#${name}-template`, HTMLTemplateElement);
  return find("*", document.importNode(template.content, true));
}

/**
 * Set an element's text. Text that stays the same is left alone, and so is not read out again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

/**
 * A share as a percentage. One that would round to zero gets its first two digits.
 * @param {Fraction} share
 * @param {number} places
 */
export function percent(share, places = 4) {
  const percentage = share.times(HUNDRED);
  let digits = percentage.decimal(places);
  if (share.numerator !== 0n && !/[1-9]/.test(digits)) {
    for (let more = places; !/[1-9]\d/.test(digits); more++) {
      digits = percentage.decimal(more);
    }
  }
  return `${digits.replace("-", MINUS_SIGN)}%`;
}

/**
 * @param {bigint | number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return Number(count) === 1 ? `1 ${noun}` : `${grouped(count)} ${noun}s`;
}

/**
 * Show a figure as a percentage, with its fraction in `data-exact`.
 * @param {HTMLElement} element
 * @param {Fraction | undefined} figure
 */
export function showFigure(element, figure) {
  if (figure === undefined) {
    setText(element, NO_FIGURE);
    delete element.dataset.exact;
  } else {
    setText(element, percent(figure));
    element.dataset.exact = String(figure);
  }
}

/** Take away the messages about input that was refused. */
export function clearRefusals() {
  for (const alert of document.querySelectorAll(".refusal")) {
    setText(alert, "");
  }
  for (const field of document.querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
  }
}

/**
 * Do what the visitor asked, or say why not.
 * @param {() => void} action
 * @param {HTMLElement} alert Where a refusal goes.
 * @param {HTMLElement} [field] The field that would be at fault.
 */
export function act(action, alert, field) {
  clearRefusals();
  const result = attempt(action);
  if (result instanceof Refusal) {
    alert.textContent = result.message;
    field?.setAttribute("aria-invalid", "true");
  }
}

/**
 * @param {HTMLElement} form
 * @param {(event: SubmitEvent) => void} handle
 */
export function onSubmit(form, handle) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handle(event);
  });
}
