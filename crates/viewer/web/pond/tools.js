// What can be done to a pond by hand: picking a bot, the brushes, a flare, and its colours.

import { camera, clamp } from "../camera.js";
import { all, button, element, input, offer, select, write } from "../dom.js";
import { hover, pickTool, toolName, toolbox, tools } from "../gestures.js";
import { bind } from "../keys.js";
import { askPond, catalogue, on, onNewWorld, state, throttled } from "../link.js";
import { hideToast, toast } from "../notices.js";
import { showTab } from "../panel.js";
import { canvas, overlays } from "../stage.js";

/** @import { Point } from "../protocol.js" */

/** A click picks the nearest bot within this many pixels. */
const REACH_PIXELS = 16;

/** @type {Record<string, string>} */
const BRUSHES = {
  kill: "Kill bots",
  clear: "Clear cells",
  wall: "Build walls",
  sow: "Sow grass",
  place: "Place bots",
};

/** The text of the genome that the user has released since last picking a bot, if any. */
let released = "";

/** What the brush places: what was released, or else the followed bot, or else the founder. */
export const brushGenome = () => released || (state.program?.text ?? state.founder ?? "");

/** @param {string} text */
export function loadBrush(text) {
  released = text;
  pickTool("place");
  toast("Click or drag in the pond to release it.");
}

tools.inspect = {
  cursor: "pointer",
  async click(pixel) {
    const radius = clamp(Math.round(REACH_PIXELS / camera.now.zoom), 0, 255);
    if (!(await askPond({ follow: { at: inPond(camera.cellAt(pixel)), radius } }))) return;
    released = "";
    hideToast();
    showTab("bot");
  },
};

for (const name of Object.keys(BRUSHES)) {
  tools[name] = {
    cursor: "crosshair",
    drag(pixel) {
      let last = camera.cellAt(pixel);
      const stroke = throttled((/** @type {Point} */ to) => {
        const [from, paint] = [inPond(last), name === "place" ? { place: brushGenome() } : name];
        const end = [from[0] + to[0] - last[0], from[1] + to[1] - last[1]];
        last = to;
        return askPond({ brush: { paint, from, to: end, radius: input("radius").valueAsNumber } });
      });
      stroke(last);
      return (to) => String(camera.cellAt(to)) !== String(last) && stroke(camera.cellAt(to));
    },
  };
}

/**
 * The view goes round and round the pond.
 * @param {Point} cell
 * @returns {Point}
 */
export function inPond([x, y]) {
  const { world } = state;
  if (world?.kind !== "pond") return [x, y];
  const round = (/** @type {number} */ line, /** @type {number} */ period) =>
    line - Math.floor(line / period) * period;
  return [round(x, world.width), world.wraps ? round(y, world.height) : y];
}

toolbox.addEventListener("change", () => {
  element("brush").hidden = !(toolName in BRUSHES);
  button("brush-genome").hidden = toolName !== "place";
  write("brush-name", BRUSHES[toolName] ?? "");
});

overlays.push((pen) => {
  if (!hover || !(toolName in BRUSHES)) return;
  const [x, y, side] = camera.toScreen([...camera.cellAt(hover), 1, 1]);
  pen.beginPath();
  pen.arc(x + side / 2, y + side / 2, (input("radius").valueAsNumber + 0.5) * side, 0, 2 * Math.PI);
  Object.assign(pen, { strokeStyle: "#000a", lineWidth: 3 }).stroke();
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: 1.25 }).stroke();
});

button("flare").onclick = async () => {
  await askPond("flare");
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches)
    canvas.animate({ filter: ["brightness(1.8)", "none"] }, 500);
  toast("A solar flare has scrambled many genomes. Ctrl+Z takes it back.");
};

const colour = select("colour");
colour.append(...catalogue.colours.map((name) => new Option(`Colour by ${name}`, name)));
colour.onchange = () => askPond({ colour: colour.value });
bind(
  "c",
  "Next colour mode",
  () => askPond({ colour: catalogue.colours[(colour.selectedIndex + 1) % colour.length] }),
  "pond",
);
on("world", (world) => {
  if (world.kind !== "pond") return;
  offer(colour, world.colour);
  all("[data-tool=sow]")[0].hidden = !world.grazes;
});

let isGreeted = false;
onNewWorld(() => {
  if (state.world?.kind !== "pond") return;
  released = "";
  pickTool("inspect");
  if (!isGreeted)
    toast(
      "Each dot is a living bot, and its children are not quite like it. Click one to see what it is thinking.",
    );
  isGreeted = true;
});
