// Play, pause, step and speed, and the numbers that say where the world has got to.

import { clamp } from "./camera.js";
import { button, count, element, input, offer, press, write } from "./dom.js";
import { bind } from "./keys.js";
import { ask, on, state, throttled } from "./link.js";

/** Steps a second. After the last comes flat out. */
const SPEEDS = [1, 2, 4, 8, 12, 25, 50, 100, 200, 400, 800, 1600, 3200];
/** The actual speed is shown too when it is below this part of the one asked for. */
const LAGGING = 0.85;

const speed = Object.assign(input("speed"), { max: String(SPEEDS.length) });

const setNotch = throttled((/** @type {number} */ notch) => ask({ speed: SPEEDS[notch] ?? null }));
speed.oninput = () => setNotch(speed.valueAsNumber);
bind("[ ]", "Slower, faster", ({ key }) => {
  speed.valueAsNumber = clamp(speed.valueAsNumber + (key === "]" ? 1 : -1), 0, SPEEDS.length);
  setNotch(speed.valueAsNumber);
});

// A huge world hears a request only between ticks, so the button does not wait for it.
button("play").onclick = () => {
  const plays = button("play").ariaLabel === "Play";
  showPlaying(plays);
  return ask(plays ? "play" : "pause").catch((error) => {
    showPlaying(state.controls?.playing ?? false);
    throw error;
  });
};
button("step").onclick = () => ask("step");
button("colour-blind").onclick = () => ask({ colourBlind: !state.controls?.colourBlind });

function showSpeed() {
  const { controls, world } = state;
  if (!controls) return;
  const { speed: wanted, actual } = controls;
  offer(speed, String(wanted === null ? SPEEDS.length : SPEEDS.findLastIndex((notch) => notch <= wanted)));
  const asked =
    wanted === null
      ? "flat out"
      : `${count(Math.ceil(wanted))} ${world?.kind === "pond" ? "tick" : "step"}${wanted > 1 ? "s" : ""}/s`;
  const isLagging = actual !== null && actual < LAGGING * (wanted ?? Infinity) - 1;
  write(
    "speed-shown",
    isLagging ? `${asked}\n${count(Math.ceil(Number(actual.toPrecision(2))))}/s now` : asked,
  );
}

/** @param {boolean} playing */
function showPlaying(playing) {
  const [play, icon] = [button("play"), `icons.svg#${playing ? "pause" : "play"}`];
  if (play.querySelector("use")?.getAttribute("href") !== icon)
    play.querySelector("use")?.setAttribute("href", icon);
  play.ariaLabel = playing ? "Pause" : "Play";
}

on("controls", ({ playing, colourBlind }) => {
  showPlaying(playing);
  press(button("colour-blind"), colourBlind);
  showSpeed();
});

on("world", (world) => {
  document.body.dataset.kind = world.kind;
  document.title = `${world.title} · pondlife`;
  write("title", world.title);
  const detail = world.kind === "pond" ? `${world.width} × ${world.height} · seed ${world.seed}` : world.rule;
  write("detail", world.adapter ? `${detail} · on ${world.adapter}` : detail);
  element("detail").title = world.adapter ?? "";
  showSpeed();
});

on("time", ({ population, light }) => {
  write("light", typeof light === "number" ? `light ${Math.round(100 * light)}%` : "");
  write("population", count(population));
  write("creatures", (state.world?.kind === "pond" ? "bot" : "live cell") + (population === "1" ? "" : "s"));
});
