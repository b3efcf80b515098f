// Time in a pond: dragging it back, skipping ahead, and slowing down for a close look.

import { camera, clamp } from "../camera.js";
import { button, count, drawing, element, input, isPressed, make, offer, press } from "../dom.js";
import { bind, blur } from "../keys.js";
import { Refusal, ask, askPond, on, state, throttled } from "../link.js";
import { toast } from "../notices.js";
import { inPond } from "./tools.js";

/** @import { Milestone } from "../protocol.js" */

/** Ticks a second, and pixels a cell. */
const CLOSE_UP = { speed: 8, zoom: 20 };
const USUAL_SPEED = 800;
const MILESTONE_ZOOM = 12;

const [scrub, tick, closeUp] = [input("scrub"), input("tick"), button("close-up")];
/** The speed to go back to after a close-up. */
let usualSpeed = /** @type {number | null} */ (USUAL_SPEED);

const seek = throttled((/** @type {number} */ goal) => askPond({ seek: goal }));

// The timeline must hold still under the pointer.
scrub.onpointerdown = () => ask("pause");
scrub.oninput = () => seek(scrub.valueAsNumber);
bind(",", "One tick back", () => seek(Math.max(0, Number(state.time?.now) - 1)), "pond");

tick.onfocus = () => tick.select();
tick.onblur = showTime;
element("tick-form").onsubmit = async (event) => {
  event.preventDefault();
  const goal = Number(tick.value.replace(/,(?=\d{3}\b)|[_\s]/g, "") || NaN);
  blur();
  if (!Number.isSafeInteger(goal) || goal < 0) throw new Refusal("A tick is a whole number, such as 12000.");
  await seek(goal);
};

function showTime() {
  const { now, end } = state.time ?? {};
  if (now === undefined || end === undefined) return;
  if (scrub.max !== String(end)) scrub.max = String(end);
  if (!scrub.matches(":active")) scrub.value = now;
  button("retract").disabled = !state.time?.canRetract;
  offer(tick, count(now));
  element("future").style.width = `${end > 0 ? 100 * (1 - Number(now) / end) : 0}%`;
}
on("time", showTime);

/** @param {Milestone} milestone */
async function visit({ name, tick, at }) {
  await seek(tick);
  if (at) camera.glideTo({ ...camera.nearestCopy([at[0] + 0.5, at[1] + 0.5]), zoom: MILESTONE_ZOOM });
  else camera.fit();
  toast(`Tick ${count(tick)}: ${name}.`);
}

/** The marks are made only when they change, so that one stays under a pointer that presses it. */
let marked = "";
/** @type {[HTMLElement, number][]} */
let pins = [];

on("history", ({ svg, marks, milestones }) => {
  const strip = drawing(svg);
  strip.setAttribute("preserveAspectRatio", "none");
  element("history").replaceChildren(strip);
  if (marked !== JSON.stringify([marks, milestones])) {
    marked = JSON.stringify([marks, milestones]);
    /** @type {(at: number, what: string, className: string, onclick: () => unknown) => [HTMLElement, number]} */
    const pin = (at, what, className, onclick) => [
      make("button", { title: `Tick ${count(at)}: ${what}`, className, onclick }),
      at,
    ];
    pins = [
      ...marks.map(([at, what]) => pin(at, what, "change", () => seek(at))),
      ...milestones.map((it) => pin(it.tick, it.name, "milestone", () => visit(it))),
    ];
    element("marks").replaceChildren(...pins.map(([mark]) => mark));
    const rows = milestones.map((it) =>
      make(
        "li",
        {},
        make(
          "button",
          { onclick: () => visit(it) },
          make("span", { className: "address" }, count(it.tick)),
          it.name,
        ),
      ),
    );
    element("milestones").replaceChildren(...rows);
  }
  for (const [mark, at] of pins) mark.style.left = `${(100 * at) / (state.time?.end || 1)}%`;
});

button("retract").onclick = () => askPond("retract");
button("skip").onclick = () => askPond("skip");

button("reseed").onclick = async () => {
  await askPond("reseed");
  await ask("play");
  toast("From this tick on, the pond has new luck.");
};

closeUp.onclick = async () => {
  const isOn = !isPressed(closeUp);
  if (isOn) usualSpeed = state.controls?.speed ?? null;
  await ask({ speed: isOn ? CLOSE_UP.speed : usualSpeed });
  if (!isOn) return camera.fit();
  const middle = inPond([camera.goal.x, camera.goal.y]).map((line) => clamp(Math.floor(line), 0, 2 ** 16));
  const [x, y] = state.bot?.at ?? (await askPond({ sight: middle })) ?? middle;
  camera.glideTo({
    ...camera.nearestCopy([x + 0.5, y + 0.5]),
    zoom: Math.max(CLOSE_UP.zoom, camera.goal.zoom),
  });
  await ask("play");
};
on("controls", ({ speed }) => press(closeUp, speed === CLOSE_UP.speed));
