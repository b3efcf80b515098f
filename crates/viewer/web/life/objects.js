// Naming Life's objects: the one under the pointer, and all of them in a list.

import { camera } from "../camera.js";
import { button, count, element, make, write } from "../dom.js";
import { hover } from "../gestures.js";
import { askLife, on, onNewWorld, state, throttled } from "../link.js";
import { isShown, onTab } from "../panel.js";
import { canvas, overlays, redraw } from "../stage.js";

/** @import { Identity, Objects, Rectangle, Sighting } from "../protocol.js" */

/** The pointer must rest this long, and the server is asked no more often. */
const REST_MS = 120;
const OBJECT_ZOOM = 14;

/** @type {Sighting | null} */
let pointedAt = null;
/** @type {Rectangle[]} */
let marked = [];
/** The generation that the list is of. */
let listed = "";
let timer = 0;

/** @param {Identity} identity */
const nameOf = ({ name, apgcode }) => name ?? apgcode ?? "";

/** @param {Identity} identity */
const habitsOf = ({ kind, period, speed }) =>
  [kind, kind === "still life" ? null : `period ${period}`, speed].filter(Boolean).join(", ");

/** @param {Sighting | null} sighting */
function point(sighting) {
  if (!sighting && !pointedAt) return;
  pointedAt = sighting;
  const label = element("label");
  label.hidden = !sighting;
  redraw();
  if (!sighting || !hover) return;
  label.replaceChildren(
    make("b", {}, nameOf(sighting.identity)),
    make("small", {}, habitsOf(sighting.identity)),
  );
  const left = Math.min(hover[0] + 14, camera.width - label.offsetWidth - 4);
  const top =
    hover[1] + 18 + label.offsetHeight < camera.height ? hover[1] + 18 : hover[1] - label.offsetHeight - 8;
  label.style.translate = `${left}px ${top}px`;
}

const look = throttled(async () => {
  const pixel = hover;
  if (!pixel || state.world?.kind !== "life" || camera.now.zoom < 1 || state.errand) return point(null);
  const sighting = await askLife({ sight: camera.cellAt(pixel) }).catch(() => null);
  point(hover === pixel ? sighting : null);
  await new Promise((resolve) => setTimeout(resolve, REST_MS));
});

canvas.addEventListener("pointermove", ({ buttons }) => {
  clearTimeout(timer);
  point(null);
  timer = buttons ? 0 : setTimeout(() => ((timer = 0), look(null)), REST_MS);
});
for (const event of ["pointerleave", "wheel"]) canvas.addEventListener(event, () => point(null));

/** @param {Objects["kinds"][number]} kind */
function rowOf({ identity, frames, count: number }) {
  let visits = 0;
  const mark = (/** @type {Rectangle[]} */ shown) => {
    marked = listed === state.time?.now ? shown : [];
    redraw();
  };
  const onclick = () => {
    const [left, top, width, height] = frames[visits++ % frames.length];
    camera.glideTo({
      x: left + width / 2,
      y: top + height / 2,
      zoom: Math.min(OBJECT_ZOOM, camera.height / 2 / Math.max(width, height)),
    });
  };
  const pattern = identity.apgcode?.startsWith("x") ? identity.apgcode : identity.name;
  return make(
    "button",
    {
      className: "card",
      title: `${identity.apgcode}\nClick to go to the next one`,
      onclick,
      onpointerenter: () => mark(frames),
      onpointerleave: () => mark([]),
    },
    ...(pattern ? [make("img", { src: `patterns/${pattern}`, alt: "", loading: "lazy" })] : []),
    make("span", {}, make("b", {}, nameOf(identity)), make("small", {}, habitsOf(identity))),
    make("b", { className: "tally" }, count(number)),
  );
}

async function list() {
  if (!isShown("objects") || state.world?.kind !== "life") return;
  const { generation, kinds, unlisted, unsettled } = /** @type {Objects} */ (await askLife("objects"));
  const total = kinds.reduce((sum, kind) => sum + kind.count, 0);
  const sentences = [
    `At generation ${count(generation)}: ${count(total)} ${total === 1 ? "object" : "objects"}.`,
    unlisted > 0 ? `${count(unlisted)} rarer kinds are left out.` : "",
    unsettled > 0 ? `${count(unsettled)} more cells are still changing.` : "",
  ];
  write("objects-note", sentences.join(" "));
  element("objects").replaceChildren(...kinds.map(rowOf));
  listed = generation;
}
button("list").onclick = list;
onTab(list);

on("time", () => {
  if (hover && !timer) look(null);
  if (listed !== state.time?.now) marked = [];
});
onNewWorld(() => point(null));

overlays.push((pen) => {
  if (state.world?.kind !== "life") return;
  Object.assign(pen, { strokeStyle: "#3cf0ff", lineWidth: 1.5 }).beginPath();
  for (const frame of [...marked, ...(pointedAt?.frames ?? [])]) {
    const [x, y, width, height] = camera.toScreen(frame);
    pen.roundRect(x - 4, y - 4, width + 8, height + 8, 4);
  }
  pen.stroke();
});
