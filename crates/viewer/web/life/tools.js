// Editing Life: drawing, selecting, moving, and the clipboard.

import { camera, clamp } from "../camera.js";
import { button, count, element, input, write } from "../dom.js";
import { copy, pasters } from "../files.js";
import { card } from "../gallery.js";
import { hover, pickTool, toolName, tools } from "../gestures.js";
import { bind } from "../keys.js";
import { askLife, catalogue, frame, on, onNewWorld, state, throttled } from "../link.js";
import { toast } from "../notices.js";
import { canvas, overlays } from "../stage.js";

/** @import { Point, Rectangle } from "../protocol.js" */

/** Below this many pixels a cell, a click cannot mean one cell. */
const DRAWING_ZOOM = 1;

/** @param {Point} cell */
function isAlive([x, y]) {
  if (frame?.view.scale !== 0) return false;
  // The first two colours are for dead cells, whether or not the laws are shown.
  return frame.pixels[(y - frame.view.y) * frame.view.width + x - frame.view.x] >= 2;
}

/** @param {Point} cell */
function isSelected([x, y]) {
  const [left, top, width, height] = state.selection ?? [0, 0, 0, 0];
  return x >= left && x < left + width && y >= top && y < top + height;
}

/**
 * @param {Point} a
 * @param {Point} b
 * @returns {Rectangle}
 */
const spanning = (a, b) => [
  Math.min(a[0], b[0]),
  Math.min(a[1], b[1]),
  Math.abs(a[0] - b[0]) + 1,
  Math.abs(a[1] - b[1]) + 1,
];

/**
 * Sends each leg of a drag that starts at `pixel`, as fast as the server takes them.
 * @param {Point} pixel
 * @param {(from: Point, to: Point, continues: boolean) => object} request
 */
function legs(pixel, request) {
  let [last, continues] = [camera.cellAt(pixel), false];
  const send = throttled(async (/** @type {Point} */ to) => {
    if (continues && String(to) === String(last)) return;
    await askLife(request(last, to, continues));
    [last, continues] = [to, true];
  });
  return (/** @type {Point} */ to) => send(camera.cellAt(to));
}

tools.pan = { cursor: "grab" };

for (const name of ["draw", "erase"]) {
  tools[name] = {
    cursor: "crosshair",
    drag(pixel) {
      if (camera.now.zoom < DRAWING_ZOOM) return void toast("Zoom in to draw.");
      // The pencil rubs out when it starts on a live cell.
      const alive = name === "draw" && !isAlive(camera.cellAt(pixel));
      const onward = legs(pixel, (from, to, continues) => ({ draw: { from, to, alive, continues } }));
      onward(pixel);
      return onward;
    },
  };
}

tools.select = {
  cursor: "crosshair",
  click: (pixel) => isSelected(camera.cellAt(pixel)) || askLife({ select: null }),
  drag(pixel) {
    const start = camera.cellAt(pixel);
    if (isSelected(start))
      return legs(pixel, (from, to, continues) => ({
        move: { by: [to[0] - from[0], to[1] - from[1]], continues },
      }));
    return legs(pixel, (_, to) => ({ select: spanning(start, to) }));
  },
};

canvas.addEventListener("pointermove", () => {
  if (toolName === "select" && hover)
    canvas.style.cursor = isSelected(camera.cellAt(hover)) ? "move" : "crosshair";
});

overlays.push((pen) => {
  if (state.world?.kind !== "life") return;
  if (state.selection) {
    const [x, y, width, height] = camera.toScreen(state.selection);
    const [left, right] = [x, x + width].map((edge) => clamp(edge, -9, camera.width + 9));
    const [top, bottom] = [y, y + height].map((edge) => clamp(edge, -9, camera.height + 9));
    pen.beginPath();
    pen.rect(left, top, right - left, bottom - top);
    Object.assign(pen, { fillStyle: "#ffc66118" }).fill();
    Object.assign(pen, { strokeStyle: "#ffc661", lineWidth: 1.5 }).stroke();
  }
  if (hover && ["draw", "erase"].includes(toolName) && camera.now.zoom > 5) {
    Object.assign(pen, { strokeStyle: "#6ee0c8", lineWidth: 1 }).strokeRect(
      ...camera.toScreen([...camera.cellAt(hover), 1, 1]),
    );
  }
});

on("selection", (selection) => {
  element("selection").hidden = !selection;
  if (selection) write("selection-size", `${count(selection[2])} × ${count(selection[3])}`);
});

/** @param {object} request A paste, or a stamp. */
async function lay(request) {
  const note = await askLife(request);
  pickTool("select");
  toast(note ?? "Drag it into place.");
}

/** @returns {Point} */
const middle = () => [camera.width / 2, camera.height / 2];

pasters.life = (text) => lay({ paste: { text, at: camera.cellAt(hover ?? middle()) } });

const stamp = (/** @type {string} */ name) => lay({ stamp: { name, at: camera.cellAt(middle()) } });
element("stamps").append(
  ...catalogue.patterns.map((pattern) =>
    card(pattern, `patterns/${pattern.name}`, () => stamp(pattern.name)),
  ),
);

async function copyCells() {
  await copy(askLife("copy"));
  toast(`The ${state.selection ? "selection" : "pattern"} is copied as RLE.`);
}

button("copy").onclick = copyCells;
button("rotate").onclick = () => askLife("rotate");
button("flip-x").onclick = () => askLife("flipLeftRight");
button("flip-y").onclick = () => askLife("flipUpDown");
button("delete").onclick = () => state.selection && askLife("erase");
button("deselect").onclick = () => askLife({ select: null });
bind("Ctrl+x", "Cut; Ctrl+V pastes RLE", () => copyCells().then(() => askLife("erase")), "life");
bind("Ctrl+a", "Select all", () => askLife("selectAll").then(() => pickTool("select")), "life");

input("density").oninput = () => write("density-shown", `${input("density").value}%`);
button("fill").onclick = button("fill-now").onclick = () => {
  const visible = spanning(camera.cellAt([0, 0]), camera.cellAt([camera.width, camera.height]));
  return askLife({ fill: { density: input("density").valueAsNumber / 100, visible } });
};

onNewWorld(() => state.world?.kind === "life" && pickTool(state.bounds ? "pan" : "draw"));
