// The canvas: drawing when something has changed, and asking for one frame at a time.

import { camera } from "./camera.js";
import { button, find } from "./dom.js";
import { bind } from "./keys.js";
import { frame, link, onNewWorld, state, watch } from "./link.js";
import { paint, penOf } from "./painter.js";

const OPENING_ZOOM = 3;
const KEY_PAN_PIXELS = 90;

export const canvas = find("world", HTMLCanvasElement);
const pen = penOf(canvas, false);

/**
 * What tools draw over the world.
 * @type {((pen: CanvasRenderingContext2D) => void)[]}
 */
export const overlays = [];

let isDirty = true;
let isReady = true;
let watched = camera.dots(0);
let drawnPose = camera.now;
let drawnAt = 0;

export function redraw() {
  isDirty = true;
}

/** @param {boolean} hasOverlays */
export function draw(hasOverlays) {
  pen.setTransform(canvas.width / camera.width, 0, 0, canvas.height / camera.height, 0, 0);
  paint(pen, frame);
  if (hasOverlays) overlays.forEach((overlay) => overlay(pen));
  [isDirty, drawnPose] = [!hasOverlays, camera.now];
}

/**
 * A hidden tab gets no calls, so it asks for nothing.
 * @param {number} time
 */
function animate(time) {
  requestAnimationFrame(animate);
  camera.advance(time - drawnAt);
  drawnAt = time;
  // Asking first lets the server work while the page draws.
  const view = camera.view(watched);
  if (isReady || JSON.stringify(watched) !== JSON.stringify(view)) {
    [isReady, watched] = [false, view];
    watch(view);
  }
  if (isDirty || drawnPose !== camera.now) draw(true);
}

for (const event of ["open", "frame"]) link.addEventListener(event, () => (isReady = isDirty = true));

new ResizeObserver(([{ contentRect }]) => {
  const [width, height] = [contentRect.width, contentRect.height].map((side) => Math.max(1, side));
  Object.assign(canvas, {
    width: Math.round(width * devicePixelRatio),
    height: Math.round(height * devicePixelRatio),
  });
  camera.resize(width, height);
  draw(true);
}).observe(canvas);

onNewWorld(() => {
  camera.goal = { x: 0, y: 0, zoom: 1 };
  camera.fit();
  // A world with no edges is seen better from near enough to tell its bots apart.
  if (state.world?.kind === "pond" && state.world.wraps && camera.goal.zoom < OPENING_ZOOM)
    camera.glideTo({ zoom: OPENING_ZOOM });
  if (state.world?.kind === "pond" && state.world.sight) {
    const [left, top, width, height] = state.world.sight;
    camera.glideTo({
      x: left + width / 2,
      y: top + height / 2,
      zoom: Math.min(camera.width / width, camera.height / height),
    });
  }
  camera.land();
});

button("zoom-in").onclick = () => camera.zoomBy(2);
button("zoom-out").onclick = () => camera.zoomBy(0.5);
button("fit").onclick = () => camera.fit();
bind("ArrowLeft ArrowRight ArrowUp ArrowDown", "Pan", ({ key }) => {
  const step = (/** @type {string} */ back, /** @type {string} */ on) =>
    KEY_PAN_PIXELS * (Number(key === on) - Number(key === back));
  camera.panBy(step("ArrowLeft", "ArrowRight"), step("ArrowUp", "ArrowDown"));
});

export function start() {
  requestAnimationFrame(animate);
}
