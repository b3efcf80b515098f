// Mouse, pen and fingers on the world: panning, zooming, and handing the rest to a tool.

import { camera } from "./camera.js";
import { all, press } from "./dom.js";
import { canvas, redraw } from "./stage.js";

/** @import { Point } from "./protocol.js" */

/**
 * @typedef {object} Tool All points are pixels of the canvas.
 * @property {string} cursor
 * @property {(at: Point) => ((to: Point) => void) | undefined} [drag] Begins a drag, and returns
 *   what to call as it goes on. With nothing to call, the drag pans.
 * @property {(at: Point) => void} [click]
 */

/** A press that moves less than this is a click. */
const SLACK_PIXELS = 5;
const WHEEL_PIXELS_PER_OCTAVE = 280;
const PINCH_PIXELS_PER_OCTAVE = 70;

/** @type {Record<string, Tool>} */
export const tools = {};
/** Fires `change` when another tool is picked up. */
export const toolbox = new EventTarget();
export let toolName = "";
/**
 * Where the pointer is, if it is over the world.
 * @type {Point | undefined}
 */
export let hover;

/** @type {Map<number, Point>} */
const pointers = new Map();
/** @type {{from: Point, mode: "undecided" | "pan" | "tool", onward?: (to: Point) => void} | undefined} */
let gesture;

/** @param {string} name */
export function pickTool(name) {
  toolName = name;
  canvas.style.cursor = tools[name].cursor;
  for (const choice of all("[data-tool]")) press(choice, choice.dataset.tool === name);
  toolbox.dispatchEvent(new Event("change"));
  redraw();
}

for (const choice of all("[data-tool]")) choice.onclick = () => pickTool(choice.dataset.tool ?? "");

/**
 * @param {MouseEvent} event
 * @returns {Point}
 */
const pointOf = (event) => [event.offsetX, event.offsetY];

/** The middle of the fingers, and how far they are spread. */
function grip() {
  const [a, b = a] = pointers.values();
  return { x: (a[0] + b[0]) / 2, y: (a[1] + b[1]) / 2, spread: Math.hypot(a[0] - b[0], a[1] - b[1]) || 1 };
}

function beginDrag() {
  if (!gesture) return;
  gesture.onward = tools[toolName]?.drag?.(gesture.from);
  gesture.mode = gesture.onward ? "tool" : "pan";
}

canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, pointOf(event));
  const pans = event.button !== 0 || pointers.size > 1;
  gesture = { from: pointOf(event), mode: pans ? "pan" : "undecided" };
  // A finger may yet be joined by another, so it leaves no mark until it moves or lifts.
  if (!pans && event.pointerType !== "touch" && !tools[toolName]?.click) beginDrag();
};

canvas.onpointermove = (event) => {
  const at = (hover = pointOf(event));
  if (tools[toolName]?.drag) redraw();
  if (!gesture || !pointers.has(event.pointerId)) return;
  if (gesture.mode === "undecided") {
    if (Math.hypot(at[0] - gesture.from[0], at[1] - gesture.from[1]) < SLACK_PIXELS) return;
    beginDrag();
  }
  const before = grip();
  pointers.set(event.pointerId, at);
  if (gesture.onward) return gesture.onward(at);
  const after = grip();
  camera.panBy(before.x - after.x, before.y - after.y);
  camera.zoomBy(after.spread / before.spread, [after.x, after.y]);
  camera.land();
};

canvas.onpointerup = canvas.onpointercancel = (event) => {
  if (gesture?.mode === "undecided" && event.type === "pointerup") {
    const tool = tools[toolName];
    (tool?.click ?? tool?.drag)?.(gesture.from);
  }
  pointers.delete(event.pointerId);
  if (pointers.size === 0) gesture = undefined;
};

canvas.onpointerleave = () => {
  hover = undefined;
  redraw();
};
canvas.oncontextmenu = (event) => event.preventDefault();

canvas.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    // Browsers report a pinch on a trackpad as the wheel with Ctrl.
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    camera.zoomBy(
      2 ** (-pixels / (event.ctrlKey ? PINCH_PIXELS_PER_OCTAVE : WHEEL_PIXELS_PER_OCTAVE)),
      pointOf(event),
    );
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) camera.panBy(event.deltaX, 0);
  },
  { passive: false },
);
