// A genome as a ring of cells, with a curve from each command to each place that it can lead.

/** @import { Finding, Program } from "../protocol.js" */

const RADIUS = 80;
const INSIDE = 73;
const LABELS = 8;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string} text
 */
function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(text);
  return made;
}

export class Ring {
  /**
   * @param {SVGSVGElement} svg
   * @param {Program} program
   */
  constructor(svg, { genes, instructions }) {
    const length = (this.length = genes.length);
    const xy = (/** @type {number} */ cell, /** @type {number} */ radius) => {
      const angle = (2 * Math.PI * cell) / length;
      return [radius * Math.sin(angle), -radius * Math.cos(angle)];
    };
    this.cells = genes.map((gene, at) => {
      const cell = shape("path", {
        class: "cell",
        d: `M${xy(at - 0.42, RADIUS)}A${RADIUS} ${RADIUS} 0 0 1 ${xy(at + 0.42, RADIUS)}`,
      });
      const head = instructions.find((instruction) => instruction.at === at)?.head;
      cell.append(shape("title", {}, `Cell ${at} holds ${gene}${head ? `: ${head}` : ""}`));
      return cell;
    });
    this.branches = instructions.flatMap(({ at, kind, length: cells, exits }) => {
      this.cells[at].classList.add("is-command", kind);
      for (let read = at + 1; read < at + cells; read++) this.cells[read % length].classList.add("is-read");
      return [...new Set(exits.map(([, to]) => to))].map((to) => {
        // A short hop hugs the ring, and a long one passes near the middle.
        const hop = Math.min((to - at + length) % length, (at - to + length) % length) / length;
        const [bend, splay] = [INSIDE * Math.max(0.15, 0.8 - 2 * hop), at === to ? length / 40 : 0];
        const d = `M${xy(at, INSIDE)}C${xy(at - splay, bend)} ${xy(to + splay, bend)} ${xy(to, INSIDE)}`;
        return { at, to, curve: shape("path", { class: `branch ${kind}`, d }) };
      });
    });
    const labels = Array.from({ length: LABELS }, (_, label) => {
      const [x, y] = xy((label * length) / LABELS, 96);
      return shape("text", { x, y }, String((label * length) / LABELS));
    });
    this.pointer = shape("path", { class: "pointer", d: "M0 -86l-5.5 -10h11z" });
    svg.replaceChildren(...this.branches.map(({ curve }) => curve), ...this.cells, ...labels, this.pointer);
  }

  /**
   * @param {number[]} runs
   * @param {number} pointer
   */
  show(runs, pointer) {
    this.cells.forEach((cell, at) => cell.classList.toggle("is-busy", runs[at] > 0));
    for (const { at, to, curve } of this.branches)
      curve.classList.toggle("is-busy", runs[at] > 0 && runs[to] > 0);
    this.pointer.setAttribute("transform", `rotate(${(360 * pointer) / this.length})`);
  }

  /** @param {Finding[]} findings */
  judge(findings) {
    for (const cell of this.cells) cell.removeAttribute("data-verdict");
    for (const { cell, verdict } of findings) this.cells[cell]?.setAttribute("data-verdict", verdict);
  }

  /**
   * Picks out a command, and one or all of its branches.
   * @param {number} [from]
   * @param {number} [target]
   */
  mark(from, target) {
    this.cells.forEach((cell, at) => cell.classList.toggle("is-marked", at === from || at === target));
    for (const { at, to, curve } of this.branches)
      curve.classList.toggle("is-marked", at === from && to === (target ?? to));
  }
}
