// The settings of a running pond, each with its explanation.

import { element, make, offer } from "../dom.js";
import { blur } from "../keys.js";
import { askPond, on, onNewWorld, state } from "../link.js";

/** @import { Setting } from "../protocol.js" */

/** A slider runs to this many times the first value. Any value can be typed. */
const SLIDER_SPAN = 4;
const OPEN_AT_FIRST = ["sun", "mutation"];

/** @type {Map<string, (setting: Setting) => void>} */
const updaters = new Map();

/** @param {Setting} setting */
function rowOf({ key, first, kind, choices }) {
  const id = `setting-${key}`;
  const field =
    kind === "choice"
      ? make("select", { id }, ...choices.map((name) => new Option(name)))
      : make("input", { id, inputMode: "decimal" });
  const [max, step] = kind === "share" ? [1, 0.01] : [Math.max(SLIDER_SPAN * Number(first), 10), 1];
  const slider = make("input", {
    type: "range",
    min: "0",
    max: String(max),
    step: String(step),
    ariaLabel: key,
  });
  const label = make(
    "label",
    { htmlFor: id, title: `${key}, at first ${first}` },
    key.replace(/^\w+\./, "").replaceAll("_", " "),
  );
  const help = make("small");
  const row = make(
    "div",
    { className: "setting" },
    label,
    ...(kind === "choice" ? [] : [slider]),
    field,
    help,
  );

  slider.oninput = () => (field.value = slider.value);
  slider.onchange = field.onchange = async ({ target }) => {
    try {
      await askPond({ set: { key, value: field.value } });
    } catch (error) {
      blur();
      slider.value = field.value = state.settings?.find((setting) => setting.key === key)?.value ?? first;
      throw error;
    }
    if (target === field) blur();
  };
  updaters.set(key, (now) => {
    offer(field, now.value);
    offer(slider, now.value);
    // Names in backticks are code.
    help.replaceChildren(
      ...now.help.split("`").map((words, index) => (index % 2 ? make("code", {}, words) : words)),
    );
    row.classList.toggle("is-changed", now.value !== now.first);
  });
  return row;
}

onNewWorld(() => {
  updaters.clear();
  const groups = Map.groupBy(state.settings ?? [], ({ key }) => key.split(".")[0]);
  const sections = [...groups].map(([name, settings]) => {
    return make(
      "details",
      { open: OPEN_AT_FIRST.includes(name) },
      make("summary", {}, name),
      ...settings.map(rowOf),
    );
  });
  element("settings").replaceChildren(...sections);
  show();
});

function show() {
  for (const setting of state.settings ?? []) updaters.get(setting.key)?.(setting);
}
on("settings", show);
