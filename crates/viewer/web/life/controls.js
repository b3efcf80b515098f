// Life's step, history, rule and board, and keeping a growing pattern in view.

import { camera, clamp } from "../camera.js";
import { button, count, element, input, isPressed, offer, press, select, write } from "../dom.js";
import { blur } from "../keys.js";
import { askLife, catalogue, on, onNewWorld, state } from "../link.js";
import { hideToast, toast } from "../notices.js";

/** @import { Life, Pond } from "../protocol.js" */

/** The laws can be read from this many pixels a cell. */
const TEACHING_ZOOM = 8;

const [power, rule, board, boardSize] = [input("power"), input("rule"), select("board"), input("board-size")];
let shownRule = "";

/** @param {number} exponent */
function setPower(exponent) {
  power.valueAsNumber = clamp(Math.round(exponent) || 0, 0, Number(power.max));
  return askLife({ power: power.valueAsNumber });
}

power.onchange = () => setPower(power.valueAsNumber).then(blur);
button("shorter").onclick = () => setPower(power.valueAsNumber - 1);
button("longer").onclick = () => setPower(power.valueAsNumber + 1);
for (const name of ["undo", "redo", "reset"]) button(name).onclick = () => askLife(name);

button("laws").onclick = () => {
  const isOn = !isPressed(button("laws"));
  if (isOn && camera.goal.zoom < TEACHING_ZOOM) toast("Zoom in to single cells to see the laws at work.");
  return askLife({ laws: isOn });
};

button("track").onclick = () => {
  press(button("track"), !isPressed(button("track")));
  if (isPressed(button("track"))) camera.fit();
};

// Fitting again only when it must keeps an oscillator from shaking the view.
on("bounds", (bounds) => {
  if (!bounds || !isPressed(button("track"))) return;
  const [left, top] = camera.toWorld([0, 0], camera.goal);
  const [right, bottom] = camera.toWorld([camera.width, camera.height], camera.goal);
  const [x, y, width, height] = bounds;
  const isLost = x < left || y < top || x + width > right || y + height > bottom;
  if (isLost || Math.max(width / (right - left), height / (bottom - top)) < 0.05) camera.fit();
});
onNewWorld(() => {
  press(button("track"), false);
  shownRule = "";
  if (state.world) showWorld(state.world);
});

on("time", ({ now }) => {
  if (state.world?.kind !== "life") return;
  write("generation", count(now));
  element("generation").title = now;
});

on("world", showWorld);

/** @param {Life | Pond} world */
function showWorld(world) {
  if (world.kind !== "life") return;
  offer(power, String(world.power));
  press(button("laws"), world.laws);
  button("undo").disabled = !world.canUndo;
  button("redo").disabled = !world.canRedo;
  if (shownRule === world.rule) return;
  shownRule = world.rule;
  const [transitions, shape = ""] = world.rule.split(":");
  rule.value = transitions;
  board.value = shape.slice(0, 1);
  boardSize.value = shape.slice(1).replace(",", "x") || boardSize.value;
  boardSize.disabled = !board.value;
}

function applyRule() {
  const sides = boardSize.value.split(/[x×,]/i).slice(0, board.value === "S" ? 1 : undefined);
  const shape = board.value && !rule.value.includes(":") ? `:${board.value}${sides}` : "";
  return askLife({ rule: rule.value + shape })
    .then(blur)
    .then(hideToast);
}

select("rule-names").append(
  ...[...Map.groupBy(catalogue.rules, ([, text]) => text)].map(([text, [[name]]]) => new Option(name, text)),
);
select("rule-names").onchange = () => {
  rule.value = select("rule-names").value;
  select("rule-names").value = "";
  return applyRule();
};
board.onchange = () => (boardSize.disabled = !board.value);
element("rule-form").onsubmit = (event) => {
  event.preventDefault();
  applyRule();
};
