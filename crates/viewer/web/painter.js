// Drawing the latest frame as the camera sees it. The server chose every cell's colour.

import { CLOSE_ZOOM, camera, clamp } from "./camera.js";
import { state } from "./link.js";

/** @import { Frame, Rectangle } from "./protocol.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

const ABYSS = "#050912";
const LIFE_GROUND = "#0a101e";
const LIFE_GRID = "#141d2f";
/** Cells come apart between these zooms. */
const APART = [5, 9];
const FACINGS = [0, 1, 2, 3, 4, 5, 6, 7].map((way) => [
  Math.sin((way * Math.PI) / 4),
  -Math.cos((way * Math.PI) / 4),
]);

/**
 * @param {HTMLCanvasElement} canvas
 * @param {boolean} alpha
 */
export function penOf(canvas = document.createElement("canvas"), alpha = true) {
  return /** @type {Pen} */ (canvas.getContext("2d", { alpha }));
}

/** Palette indices, as an image. */
class Bitmap {
  pen = penOf();
  image = new ImageData(1, 1);
  /** @type {Uint8Array | undefined} */
  source;

  /**
   * @param {Uint8Array} indices
   * @param {number} width
   * @param {Uint8Array} palette
   */
  of(indices, width, palette) {
    const { canvas } = this.pen;
    if (this.source === indices) return canvas;
    const height = indices.length / width;
    if (this.image.width !== width || this.image.height !== height) {
      Object.assign(canvas, { width, height });
      this.image = new ImageData(width, height);
    }
    const colours = new Uint32Array(
      Uint8Array.from({ length: 1024 }, (_, i) => (i % 4 === 3 ? 255 : palette[i - (i >> 2)])).buffer,
    );
    const pixels = new Uint32Array(this.image.data.buffer);
    for (let i = 0; i < pixels.length; i++) pixels[i] = colours[indices[i]];
    this.pen.putImageData(this.image, 0, 0);
    this.source = indices;
    return canvas;
  }
}

const [cells, water] = [new Bitmap(), new Bitmap()];
/** The gaps between cells, and what they were last drawn for. */
const gaps = { pen: penOf(), subject: "" };

/**
 * @param {Pen} pen Scaled to CSS pixels.
 * @param {Frame | undefined} frame
 */
export function paint(pen, frame) {
  pen.fillStyle = state.world?.kind === "life" ? LIFE_GROUND : ABYSS;
  pen.fillRect(0, 0, camera.width, camera.height);
  if (frame?.pixels.length) {
    const { x, y, width, height, scale } = frame.view;
    const place = camera.toScreen(
      /** @type {Rectangle} */ ([x, y, width, height].map((dots) => dots * 2 ** scale)),
    );
    pen.imageSmoothingEnabled = false;
    pen.drawImage(cells.of(frame.pixels, width, frame.palette), ...place);
    if (camera.now.zoom > APART[0]) paintGaps(pen, frame, place);
    if (camera.now.zoom >= CLOSE_ZOOM) [paintLinks, paintEyes].forEach((detail) => detail(pen, frame, place));
  }
  paintSurroundings(pen);
}

/**
 * Rounds every cell at once, by laying the water back over their corners.
 * @param {Pen} pen
 * @param {Frame} frame
 * @param {Rectangle} place
 */
function paintGaps(pen, frame, place) {
  const { width, height } = pen.canvas;
  const { x, y, zoom } = camera.now;
  const subject = [
    x,
    y,
    zoom,
    width,
    height,
    place,
    frame.water?.map((index) => frame.palette[3 * index + 1]),
  ].join();
  if (gaps.subject !== subject) {
    gaps.subject = subject;
    const density = width / camera.width;
    const side = Math.ceil(zoom * density);
    const tile = penOf(Object.assign(document.createElement("canvas"), { width: side, height: side }));
    const gap = frame.water ? side * 0.05 : Math.max(0.5, side * 0.03);
    tile.rect(0, 0, side, side);
    tile.roundRect(gap, gap, side - 2 * gap, side - 2 * gap, side * (frame.water ? 0.32 : 0.14));
    tile.fillStyle = LIFE_GRID;
    tile.fill("evenodd");

    const pattern = /** @type {CanvasPattern} */ (gaps.pen.createPattern(tile.canvas, "repeat"));
    const [left, top] = camera.toScreen([Math.floor(x), Math.floor(y), 0, 0]);
    pattern.setTransform(new DOMMatrix().translate(left, top).scale(zoom / side));
    Object.assign(gaps.pen.canvas, { width, height });
    gaps.pen.scale(density, density);
    gaps.pen.fillStyle = pattern;
    gaps.pen.fillRect(...place);
    if (frame.water) {
      Object.assign(gaps.pen, { globalCompositeOperation: "source-in", imageSmoothingEnabled: false });
      gaps.pen.drawImage(water.of(frame.water, 1, frame.palette), ...place);
    }
  }
  pen.globalAlpha = clamp((zoom - APART[0]) / (APART[1] - APART[0]), 0, 1);
  pen.drawImage(gaps.pen.canvas, 0, 0, camera.width, camera.height);
  pen.globalAlpha = 1;
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 * @param {Rectangle} place
 */
function paintLinks(pen, { facings, view }, [left, top]) {
  const { zoom } = camera.now;
  pen.beginPath();
  facings?.forEach((facing, dot) => {
    for (let way = 0; facing >> (4 + way); way++) {
      if (((facing >> (4 + way)) & 1) === 0) continue;
      const [dx, dy] = FACINGS[way].map((step) => Math.round(step) * zoom);
      const [x, y] = [
        left + ((dot % view.width) + 0.5) * zoom,
        top + (Math.floor(dot / view.width) + 0.5) * zoom,
      ];
      pen.moveTo(x + 0.3 * dx, y + 0.3 * dy);
      pen.lineTo(x + 0.7 * dx, y + 0.7 * dy);
    }
  });
  Object.assign(pen, { strokeStyle: "#f4f0d8", lineWidth: zoom * 0.16 }).stroke();
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 * @param {Rectangle} place
 */
function paintEyes(pen, { facings, view }, [left, top]) {
  const { zoom } = camera.now;
  const radius = zoom * 0.12;
  pen.fillStyle = "#050912c0";
  facings?.forEach((facing, dot) => {
    if (facing === 0) return;
    const x = left + ((dot % view.width) + 0.5 + FACINGS[(facing & 15) - 1][0] * 0.23) * zoom;
    const y = top + (Math.floor(dot / view.width) + 0.5 + FACINGS[(facing & 15) - 1][1] * 0.23) * zoom;
    // Squares are much quicker, and at a few pixels look the same.
    if (radius < 2.2) return pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  });
}

/**
 * Dims what is off a board, and the repeats of a pond that is narrower than the screen.
 * @param {Pen} pen
 */
function paintSurroundings(pen) {
  const { world } = state;
  /** @type {Rectangle | null | undefined} */
  const stage =
    world?.kind === "pond"
      ? [
          camera.now.x - world.width / 2,
          world.wraps ? camera.now.y - world.height / 2 : 0,
          world.width,
          world.height,
        ]
      : world?.board;
  if (!stage) return;
  const [x, y, width, height] = camera.toScreen(stage);
  const [left, right] = [x, x + width].map((edge) => clamp(edge, -9, camera.width + 9));
  const [top, bottom] = [y, y + height].map((edge) => clamp(edge, -9, camera.height + 9));
  pen.fillStyle = world?.kind === "pond" ? "#05091299" : ABYSS;
  pen.fillRect(0, top, left, bottom - top);
  pen.fillRect(right, top, camera.width, bottom - top);
  const wraps = world?.kind === "pond" && world.wraps;
  if (!wraps) pen.fillStyle = ABYSS;
  pen.fillRect(0, 0, camera.width, top);
  pen.fillRect(0, bottom, camera.width, camera.height);
  if (world?.kind === "life") {
    Object.assign(pen, { strokeStyle: "#31445e", lineWidth: 1 }).strokeRect(
      left - 0.5,
      top - 0.5,
      right - left + 1,
      bottom - top + 1,
    );
  } else if (top > 0 && !wraps) {
    const sky = pen.createLinearGradient(0, top - 110, 0, top);
    sky.addColorStop(0, ABYSS);
    sky.addColorStop(1, "#13303f");
    pen.fillStyle = sky;
    pen.fillRect(0, top - 110, camera.width, 110);
    pen.fillStyle = "#8fdce890";
    pen.fillRect(0, top - 1, camera.width, 1);
  }
}
