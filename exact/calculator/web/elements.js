// Finding, making and filling elements. Text goes in only as text, never as markup.

/** @import { Fraction } from "./numbers.js" */
import { percent } from "./numbers.js";
import { attempt, Refusal } from "./words.js";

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
 * @param {string} selector
 * @param {ParentNode} within
 */
export function findInput(selector, within = document) {
  return findAs(selector, HTMLInputElement, within);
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
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Text that stays the same is left alone, and so is not read out again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

/**
 * A field that holds this text already is left alone, and so keeps its caret.
 * @param {HTMLInputElement} field
 * @param {string} text
 */
export function setValue(field, text) {
  if (field.value !== text) {
    field.value = text;
  }
}

/**
 * Children that stay are left alone, and so keep their layout and the focus.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function setChildren(parent, children) {
  const kept = new Set(children);
  for (const child of [...parent.children].filter((each) => !kept.has(each))) {
    child.remove();
  }
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) {
      next = child.nextElementSibling;
    } else {
      parent.insertBefore(child, next);
    }
  }
}

/**
 * Show a figure as a percentage, with its fraction in `data-exact`.
 * @param {HTMLElement} element
 * @param {Fraction | undefined} figure
 */
export function showFigure(element, figure, places = 4) {
  setText(element, figure ? percent(figure, places) : NO_FIGURE);
  if (figure) {
    element.dataset.exact = String(figure);
  } else {
    delete element.dataset.exact;
  }
}

/**
 * Do what the visitor asked, or say why not, where they can see it. No other message is touched.
 * @param {HTMLElement} alert
 * @param {() => void} action
 * @returns {boolean} Whether it was done.
 */
export function act(alert, action) {
  const result = attempt(action);
  const isRefused = result instanceof Refusal;
  setText(alert, isRefused ? result.message : "");
  if (isRefused) {
    alert.scrollIntoView({ block: "nearest" });
  }
  return !isRefused;
}

/**
 * @param {string} selector
 * @param {() => void} handle
 * @param {ParentNode} within
 */
export function onClick(selector, handle, within = document) {
  find(selector, within).addEventListener("click", () => handle());
}
