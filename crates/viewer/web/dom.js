// Finding and making elements. Text always goes in as text, never as markup.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} called ${id}`);
  return found;
}

/** @param {string} id */
export const element = (id) => find(id, HTMLElement);
/** @param {string} id */
export const button = (id) => find(id, HTMLButtonElement);
/** @param {string} id */
export const input = (id) => find(id, HTMLInputElement);
/** @param {string} id */
export const select = (id) => find(id, HTMLSelectElement);
/** @param {string} id */
export const dialog = (id) => find(id, HTMLDialogElement);
/** @param {string} selector */
export const all = (selector) =>
  [...document.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 */
export function make(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (made);
}

/** @param {string} background */
export function swatch(background) {
  const made = make("i", { className: "swatch" });
  made.style.background = background;
  return made;
}

/**
 * A chart that the server drew. It holds only numbers.
 * @param {string} svg
 */
export const drawing = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;

/**
 * Leaves text that is already right alone, which spares the browser a layout.
 * @param {string} id
 * @param {string} text
 */
export function write(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/**
 * @param {HTMLElement} toggle
 * @param {boolean} isOn
 */
export function press(toggle, isOn) {
  toggle.ariaPressed = String(isOn);
}

/** @param {HTMLElement} toggle */
export const isPressed = (toggle) => toggle.ariaPressed === "true";

/**
 * Shows a value in a field, unless the user is at work there.
 * @param {HTMLInputElement | HTMLSelectElement} field
 * @param {string} value
 */
export function offer(field, value) {
  if (document.activeElement !== field && field.value !== value) field.value = value;
}

const GROUPED = new Intl.NumberFormat("en");

/**
 * A whole number, with commas, or rounded if it is very long.
 * @param {string | number} number
 */
export function count(number) {
  const digits = String(BigInt(number));
  // A double has only about 15 digits that mean anything.
  return digits.length > (typeof number === "number" ? 15 : 18)
    ? `${digits[0]}.${digits.slice(1, 4)} × 10^${digits.length - 1}`
    : GROUPED.format(BigInt(number));
}
