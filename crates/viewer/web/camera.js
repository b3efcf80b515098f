// Which part of the world is on the screen, and gliding from one part to another.

import { state } from "./link.js";

/** @import { Point, Rectangle, View } from "./protocol.js" */
/** @typedef {{x: number, y: number, zoom: number}} Pose The middle in cells, and pixels a cell. */

const MAX_ZOOM = 72;
const MIN_LIFE_ZOOM = 2 ** -1010;
/** A small pattern is fitted no larger than this. */
const MAX_FIT_ZOOM = 26;
/** Doubles place a cell to a small part of a pixel while it is this few pixels from the origin. */
const PRECISE_PIXELS = 2 ** 48;
/** A glide covers two thirds of what is left in this time. */
const GLIDE_MS = 70;
/** From this many pixels a cell, bots have eyes. */
export const CLOSE_ZOOM = 10;
/** More dots than this are not sent for the sake of a dense screen. */
const MAX_SHARP_DOTS = 2.5e6;
/** This part of the screen, on each side, so that panning seldom outruns the frames. */
const MARGIN = 0.2;
const SETTLE_MS = 400;

const prefersNoMotion = matchMedia("(prefers-reduced-motion: reduce)");

class Camera {
  /** @type {Pose} */
  now = { x: 0, y: 0, zoom: 1 };
  /** @type {Pose} */
  goal = this.now;
  /** The screen, in CSS pixels. */
  width = 1;
  height = 1;
  /** Whether it was last told to fit, and so should fit again when the screen changes. */
  isFitted = true;
  movedAt = 0;

  /**
   * Keeps the left edge where it is, so that a panel does not shift what is under the pointer.
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    const shift = (/** @type {Pose} */ pose) => ({
      ...pose,
      x: pose.x + (width - this.width) / 2 / pose.zoom,
    });
    Object.assign(this, { now: shift(this.now), goal: shift(this.goal), width, height });
    if (this.isFitted) this.fit();
  }

  /**
   * @param {Point} pixel
   * @returns {Point}
   */
  toWorld([px, py], { x, y, zoom } = this.now) {
    return [x + (px - this.width / 2) / zoom, y + (py - this.height / 2) / zoom];
  }

  /**
   * @param {Point} pixel
   * @returns {Point}
   */
  cellAt(pixel) {
    const [x, y] = this.toWorld(pixel);
    return [Math.floor(x), Math.floor(y)];
  }

  /**
   * @param {Rectangle} cells
   * @returns {Rectangle}
   */
  toScreen([left, top, width, height]) {
    const { x, y, zoom } = this.now;
    return [
      (left - x) * zoom + this.width / 2,
      (top - y) * zoom + this.height / 2,
      width * zoom,
      height * zoom,
    ];
  }

  /**
   * Of all the copies of a place in a pond, the one nearest the middle of the screen.
   * @param {Point} place
   */
  nearestCopy([x, y]) {
    const { world } = state;
    if (world?.kind !== "pond") return { x, y };
    const near = (/** @type {number} */ line, /** @type {number} */ middle, /** @type {number} */ period) =>
      line + Math.round((middle - line) / period) * period;
    return { x: near(x, this.goal.x, world.width), y: world.wraps ? near(y, this.goal.y, world.height) : y };
  }

  /** @param {Partial<Pose>} pose */
  glideTo(pose) {
    this.goal = this.#allowed({ ...this.goal, ...pose });
    this.isFitted = false;
  }

  /** Arrives at once. */
  land() {
    this.now = this.goal;
    this.movedAt = performance.now();
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  panBy(dx, dy) {
    const { x, y, zoom } = this.goal;
    this.glideTo({ x: x + dx / zoom, y: y + dy / zoom });
  }

  /**
   * Zooms so that what is at `pixel` stays there.
   * @param {number} factor
   * @param {Point} pixel
   */
  zoomBy(factor, pixel = [this.width / 2, this.height / 2]) {
    const [x, y] = this.toWorld(pixel, this.goal);
    const { zoom } = this.#allowed({ ...this.goal, zoom: this.goal.zoom * factor });
    const kept = this.goal.zoom / zoom;
    this.glideTo({ x: x + (this.goal.x - x) * kept, y: y + (this.goal.y - y) * kept, zoom });
  }

  fit() {
    const { world, bounds } = state;
    if (world?.kind === "pond") {
      this.glideTo({ ...this.nearestCopy([world.width / 2, world.height / 2]), zoom: this.#filling(world) });
    } else if (world) {
      const isBoardWhole = world.board && Math.max(world.board[2], world.board[3]) < 2 ** 32;
      const [left, top, width, height] = (isBoardWhole ? world.board : bounds) ?? [-40, -25, 80, 50];
      const zoom = Math.min(this.#filling({ width, height }) * (isBoardWhole ? 0.94 : 0.72), MAX_FIT_ZOOM);
      this.glideTo({ x: left + width / 2, y: top + height / 2, zoom });
    }
    this.isFitted = true;
  }

  /**
   * Glides on for some milliseconds.
   * @param {number} time
   */
  advance(time) {
    const { now, goal } = this;
    if (now === goal) return;
    const octaves = Math.log2(goal.zoom / now.zoom);
    const pixels = Math.hypot(goal.x - now.x, goal.y - now.y) * Math.max(now.zoom, goal.zoom);
    if (prefersNoMotion.matches || (Math.abs(octaves) < 0.002 && pixels < 0.5)) return this.land();
    const part = 1 - Math.exp(-time / GLIDE_MS);
    const zoom = now.zoom * 2 ** (octaves * part);
    // Moving in step with the size of a pixel keeps one point of the screen still.
    const left = Math.abs(octaves) < 0.002 ? 1 - part : (goal.zoom / zoom - 1) / (goal.zoom / now.zoom - 1);
    this.now = { x: goal.x + (now.x - goal.x) * left, y: goal.y + (now.y - goal.y) * left, zoom };
    this.movedAt = performance.now();
  }

  /**
   * The dots to ask for. While the camera moves they have a margin, and stay the same until it is
   * nearly used up.
   * @param {View} last
   */
  view(last) {
    if (performance.now() - this.movedAt > SETTLE_MS) return this.dots(0);
    return covers(last, this.dots(MARGIN / 2)) ? last : this.dots(MARGIN);
  }

  /**
   * Those on the screen and a margin, no finer than its pixels.
   * @param {number} margin
   * @returns {View}
   */
  dots(margin) {
    const { zoom } = this.now;
    const density = this.width * this.height * devicePixelRatio ** 2 <= MAX_SHARP_DOTS ? devicePixelRatio : 1;
    const scale = Math.max(0, Math.ceil(-Math.log2(zoom * density)));
    const corner = (/** @type {number} */ part) =>
      this.toWorld([this.width * part, this.height * part]).map((cells) => cells / 2 ** scale);
    let [x, y] = corner(-margin).map(Math.floor);
    let [right, bottom] = corner(1 + margin).map(Math.ceil);
    if (state.world?.kind === "pond" && !state.world.wraps) {
      y = Math.max(y, 0);
      bottom = Math.min(bottom, Math.ceil(state.world.height / 2 ** scale));
    }
    // In mid-glide, a far pattern can be too far out to count its dots.
    if (Math.max(Math.abs(x), Math.abs(y)) > 2 ** 52) [x, y, right, bottom] = [0, 0, 0, 0];
    return { x, y, width: right - x, height: Math.max(bottom - y, 0), scale, isClose: zoom >= CLOSE_ZOOM };
  }

  /** @param {{width: number, height: number}} cells */
  #filling({ width, height }) {
    return Math.min(this.width / width, this.height / height);
  }

  /** @param {Pose} pose */
  #allowed({ x, y, zoom }) {
    const { world } = state;
    if (world?.kind !== "pond") {
      const closest = Math.min(MAX_ZOOM, PRECISE_PIXELS / Math.max(Math.abs(x), Math.abs(y)));
      return { x, y, zoom: clamp(zoom, MIN_LIFE_ZOOM, closest) };
    }
    const allowed = clamp(zoom, this.#filling(world) * 0.7, Math.max(MAX_ZOOM, this.#filling(world)));
    if (world.wraps) return { x, y, zoom: allowed };
    // The surface and the bottom can be pulled a little way in, clear of the controls.
    const reach = Math.max(0, world.height / 2 - (this.height / 2 - 60) / allowed);
    return { x, y: clamp(y, world.height / 2 - reach, world.height / 2 + reach), zoom: allowed };
  }
}

/**
 * @param {View} outer
 * @param {View} inner
 */
export function covers(outer, inner) {
  const isAlike = outer.scale === inner.scale && outer.isClose === inner.isClose;
  const isAcross = outer.x <= inner.x && outer.x + outer.width >= inner.x + inner.width;
  return isAlike && isAcross && outer.y <= inner.y && outer.y + outer.height >= inner.y + inner.height;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export const camera = new Camera();
