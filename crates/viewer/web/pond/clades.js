// The family tree's panel: a Muller plot, in which a click lights a clade up in the world.

import { button, count, drawing, element, write } from "../dom.js";
import { askPond, on, state, throttled } from "../link.js";
import { isShown, onTab } from "../panel.js";

/** @import { Clade, Clades } from "../protocol.js" */

/** The plot takes about one part in this many of the server's time. */
const RATIO = 20;
const HINT = "Click a band to light that clade up in the world.";

/** @type {Map<Element, Clade>} */
let bands = new Map();

/** @param {Clade | undefined} clade */
function tell(clade = [...bands.values()].find(isLit)) {
  const fate = clade?.bots
    ? `has ${count(clade.bots)} ${clade.bots === 1 ? "bot" : "bots"} now`
    : "has died out";
  write("clade", clade ? `This clade arose at tick ${count(clade.born)}, and ${fate}.` : HINT);
}

/** @param {Clade} clade */
const isLit = ({ serial }) => state.world?.kind === "pond" && state.world.clade === serial;

function showLight() {
  for (const [band, clade] of bands) band.classList.toggle("is-lit", isLit(clade));
  button("unlight").hidden = state.world?.kind !== "pond" || state.world.clade === null;
  tell();
}

const refresh = throttled(async () => {
  if (!isShown("tree") || state.world?.kind !== "pond") return;
  if (state.world.adapter) {
    element("muller").replaceChildren();
    return write("tree-summary", "The GPU cannot keep a family tree yet.");
  }
  const start = performance.now();
  const { svg, clades, summary } = /** @type {Clades} */ (await askPond("clades"));
  const plot = drawing(svg);
  bands = new Map([...plot.querySelectorAll("polygon")].map((band, index) => [band, clades[index]]));
  element("muller").replaceChildren(plot);
  write("tree-summary", summary);
  showLight();
  const rest = state.controls?.playing ? RATIO * (performance.now() - start) : 0;
  await new Promise((resolve) => setTimeout(resolve, Math.min(rest, 5000)));
});

/** @param {Event} event */
const cladeAt = ({ target }) => bands.get(/** @type {Element} */ (target));

element("muller").onpointermove = (event) => tell(cladeAt(event));
element("muller").onpointerleave = () => tell();
// The plot may be drawn again between a press and its release.
element("muller").onpointerdown = (event) => {
  const clade = cladeAt(event);
  return askPond({ lightClade: clade && !isLit(clade) ? clade.serial : null });
};
button("unlight").onclick = () => askPond({ lightClade: null });

onTab(() => refresh(null));
on("history", () => refresh(null));
on("world", showLight);
