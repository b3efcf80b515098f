// The side panel's tabs, and what every world shows: charts, a legend and its description.

import { all, count, drawing, element, make, press, swatch, write } from "./dom.js";
import { on, onNewWorld, state } from "./link.js";

let shown = "";
/** @type {(() => void)[]} */
const listeners = [];

/** @param {string} name */
export const isShown = (name) => shown === name;

/** @param {() => void} listener Called whenever a tab is opened or closed. */
export const onTab = (listener) => listeners.push(listener);

/** @param {string} name A tab, or nothing to close the panel. */
export function showTab(name) {
  shown = name;
  element("panel").hidden = !name;
  for (const tab of all("[data-tab]")) press(tab, tab.dataset.tab === name);
  for (const section of all("[data-panel]")) section.hidden = section.dataset.panel !== name;
  listeners.forEach((listener) => listener());
}

for (const tab of all("[data-tab]"))
  tab.onclick = () => showTab(tab.dataset.tab === shown ? "" : (tab.dataset.tab ?? ""));

onNewWorld(() => {
  const kind = all(`[data-tab="${shown}"]`)[0]?.dataset.for;
  showTab(kind && kind !== state.world?.kind ? "" : shown);
});

function showCharts() {
  if (shown !== "charts") return;
  const figures = (state.charts ?? []).map(({ title, svg, layers }) => {
    const keys = layers.map(({ name, colour, now }) =>
      make("span", {}, swatch(colour), make("b", {}, count(now)), name),
    );
    return make("figure", {}, make("figcaption", {}, make("h2", {}, title), ...keys), drawing(svg));
  });
  element("charts").replaceChildren(...figures);
}
on("charts", showCharts);
onTab(showCharts);

on("world", ({ about }) => write("about", about.join("\n").trim() || "It has no description."));

on("legend", ({ ramp, ends, swatches }) => {
  const keys = swatches.map(([colour, name]) => make("span", {}, swatch(colour), name));
  if (ramp.length > 0) {
    const scale = swatch(`linear-gradient(to right, ${ramp})`);
    scale.classList.add("ramp");
    keys.unshift(make("span", {}, ends[0], scale, ends[1]));
  }
  element("key").replaceChildren(...keys);
});
