// The keyboard, and its help. A button with a `data-key` is pressed by that key.

import { all, button, dialog, element, make } from "./dom.js";

/** @typedef {{keys: string[], help: string, kind?: string, run: (event: KeyboardEvent) => void, owner?: HTMLElement}} Binding */

/** @type {Record<string, string>} */
const SHOWN = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
  "Ctrl+Z": "Ctrl+Shift+Z",
};

/** @type {Binding[]} */
const bindings = [];

/**
 * @param {string} keys Separated by spaces.
 * @param {string} help
 * @param {(event: KeyboardEvent) => void} run
 * @param {string} [kind] The only kind of world that it is for.
 */
export function bind(keys, help, run, kind) {
  bindings.push({ keys: keys.split(" "), help, run, kind });
}

/** @param {string} key */
const nameOf = (key) => SHOWN[key] ?? key.replace(/\b[a-z]$/, (letter) => letter.toUpperCase());

for (const owner of ["footer", "main", "aside", "header"].flatMap((area) => all(`${area} [data-key]`))) {
  const keys = owner.dataset.key?.split(" ") ?? [];
  const kind = owner.closest("aside") ? "pond" : owner.closest("[data-for]")?.getAttribute("data-for");
  bindings.push({ keys, help: owner.title, kind: kind ?? undefined, run: () => owner.click(), owner });
  if (!owner.textContent) owner.ariaLabel = owner.title;
  owner.title += ` (${nameOf(keys[0])})`;
}

const current = () => bindings.filter(({ kind }) => !kind || kind === document.body.dataset.kind);

/**
 * Whether an event belongs to a field or a dialog, and not to the world.
 * @param {Event} event
 */
export function isSpokenFor({ target }) {
  const isField =
    target instanceof Element && target.matches("textarea, select, input:not([type=range], [type=checkbox])");
  return isField || document.querySelector("dialog[open]") !== null;
}

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && isSpokenFor(event)) return blur();
  const hasControl = (event.ctrlKey || event.metaKey) && !event.altKey;
  const letter = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  const key =
    (hasControl ? "Ctrl+" : "") + (event.key === " " ? "Space" : event.key.length === 1 ? letter : event.key);
  // A control that was reached with Tab keeps its own keys, as selected text does.
  const isControls = /^(Space|Arrow|Home)/.test(key) && event.target !== document.body;
  const isBrowsers =
    (key === "Ctrl+c" && getSelection()?.isCollapsed === false) || (event.altKey && event.key.length > 1);
  const binding = current().find(({ keys }) => keys.includes(key));
  if (!binding || isControls || isBrowsers || isSpokenFor(event) || document.querySelector(":popover-open"))
    return;
  event.preventDefault();
  binding.run(event);
});

// After a click, Space must play and pause, and not press the same button again.
addEventListener("click", ({ detail }) => {
  const isByPointer = detail > 0;
  if (isByPointer && document.activeElement?.matches("button, summary, [type=range], [type=checkbox]"))
    blur();
});
addEventListener(
  "change",
  ({ target }) => target instanceof HTMLSelectElement && target.closest("#legend") && blur(),
);

// A dialog hands the focus back to the button that opened it.
for (const each of all("dialog")) each.addEventListener("close", blur);

export function blur() {
  if (document.activeElement instanceof HTMLElement && !document.querySelector("dialog[open]"))
    document.activeElement.blur();
}

button("help").onclick = () => {
  const row = (/** @type {Binding} */ { keys, help }) => {
    const shown =
      keys[0].startsWith("Arrow") || keys[0] === "[" ? keys.map(nameOf).join(" ") : nameOf(keys[0]);
    return make("div", {}, make("dt", {}, make("kbd", {}, shown)), make("dd", {}, help));
  };
  element("keys").replaceChildren(...current().map(row));
  dialog("manual").showModal();
};
