// The followed bot: how it is doing, its program, and its mark in the world.

import { camera } from "../camera.js";
import { button, count, element, find, input, make, write } from "../dom.js";
import { copy } from "../files.js";
import { askPond, on, state } from "../link.js";
import { toast } from "../notices.js";
import { overlays } from "../stage.js";
import { editGenome } from "./editor.js";
import { Ring } from "./ring.js";

/** @import { Bot, Instruction } from "../protocol.js" */

const FIND_ZOOM = 22;
/** The camera follows once the bot is this part of the screen from its middle. */
const LEASH = 0.36;

/** @type {Record<string, string>} */
const DIETS = {
  sun: "A plant",
  minerals: "A mineral eater",
  meat: "A predator",
  organic: "A scavenger",
  shared: "A bot that others feed",
  grass: "A grazer",
};

/** @type {Ring | undefined} */
let ring;
/** @type {Map<number, HTMLElement>} */
let rows = new Map();
let lastPlace = "";

/**
 * @param {number} [from]
 * @param {number} [to]
 */
function mark(from, to) {
  ring?.mark(from, to);
  for (const [at, row] of rows) row.classList.toggle("is-marked", at === (to ?? from));
}

/** @param {Instruction} instruction */
function rowOf({ at, head, remark, help, kind, exits }) {
  // Branches that lead to one place are listed together.
  const branches = Map.groupBy(
    exits.filter(([name]) => name),
    ([, to]) => to,
  );
  const links = [...branches].map(([to, cases]) => {
    const names =
      exits.length > 1 && exits.every(([, other]) => other === to)
        ? "always"
        : cases.map(([name]) => name).join("/");
    const onclick = () => {
      if (!rows.get(to)?.offsetParent) input("show-idle").click();
      rows.get(to)?.scrollIntoView({ block: "nearest" });
    };
    return make(
      "button",
      { onclick, onpointerenter: () => mark(at, to), onpointerleave: () => mark(at) },
      `${names}→${to}`,
    );
  });
  return make(
    "li",
    { title: help, onpointerenter: () => mark(at), onpointerleave: () => mark() },
    make("span", { className: "address" }, String(at)),
    make("span", { className: kind }, head, " ", make("small", {}, remark ?? "")),
    make("span", {
      className: "share",
      title: "Its share of the commands run, in a short rehearsal and since",
    }),
    make("span", { className: "exits" }, ...links),
  );
}

on("program", (program) => {
  if (!program) return;
  ring = new Ring(find("ring", SVGSVGElement), program);
  rows = new Map(program.instructions.map((instruction) => [instruction.at, rowOf(instruction)]));
  element("listing").replaceChildren(...rows.values());
  ring.judge(state.scan?.cells ?? []);
  if (state.bot) showProgress(state.bot);
});

on("scan", (scan) => ring?.judge(scan?.cells ?? []));

on("bot", (bot) => {
  element("nobody").hidden = bot !== null;
  element("somebody").hidden = bot === null;
  if (!bot) return;
  write("bot-title", `${DIETS[bot.food]} at ${bot.at.join(", ")}`);
  for (const name of /** @type {const} */ (["energy", "minerals"])) {
    const [value, max] = bot[name];
    write(name, count(Math.max(0, value)));
    Object.assign(find(`${name}-bar`, HTMLProgressElement), { max: max || 1, value });
  }
  write("age", `${count(bot.age)} ${bot.age === 1 ? "tick" : "ticks"}`);
  write("children", count(bot.children));
  element("obituary").hidden = !bot.death;
  write("obituary", bot.death ? `It ${bot.death[1]}, at tick ${count(bot.death[0])}.` : "");
  button("step-command").disabled = bot.death !== null;
  showMind(bot);
  showProgress(bot);
  keepInView(bot);
});

/** @param {Bot} bot */
function showMind({ registers, stack, handlers, inbox }) {
  const heeded = handlers
    ?.filter(([, cell]) => cell !== null)
    .map(([name, cell, isDue]) => `${name}→${cell}${isDue ? " (due)" : ""}`);
  const lines = {
    Registers: registers?.map((value, index) => `${"abcd"[index]}=${value}`).join(" "),
    Stack: stack && (stack.join(" ") || "empty"),
    Interrupts: heeded && (heeded.join(" ") || "all masked"),
    Message: inbox && (inbox.join() || "none"),
  };
  const shown = Object.entries(lines).flatMap(([name, text]) =>
    text ? [make("dt", {}, name), make("dd", {}, text)] : [],
  );
  element("mind").replaceChildren(...shown);
}

/** @param {Bot} bot */
function showProgress({ runs, pointer, steps, isMidTurn, interrupt }) {
  ring?.show(runs, pointer);
  const total = runs.reduce((sum, times) => sum + times, 0);
  for (const [at, row] of rows) {
    row.classList.toggle("is-busy", runs[at] > 0);
    row.classList.toggle("is-next", at === pointer);
    row.children[2].textContent = runs[at] > 0 ? `${Math.max(1, Math.round((100 * runs[at]) / total))}%` : "";
  }
  if (!state.controls?.playing) rows.get(pointer)?.scrollIntoView({ block: "nearest" });
  const trace = element("trace");
  const told = steps.flatMap(([, what], index) => [index > 0 ? " → " : "", make("span", {}, what)]);
  if (interrupt) told.unshift(make("span", { className: "error" }, `${interrupt}!`), " → ");
  const hint =
    "Orange commands act, and end the turn. Blue ones sense or turn, and grey ones jump. The white mark is next.";
  trace.replaceChildren(
    ...(steps.length > 0 ? [isMidTurn ? "This turn so far: " : "Its last turn: ", ...told] : [hint]),
  );
  trace.scrollTop = isMidTurn ? trace.scrollHeight : 0;
}

/** @param {Bot} bot */
function keepInView({ at }) {
  if (lastPlace === String(at) || camera.isFitted) return;
  lastPlace = String(at);
  const [{ x, y }, { goal, width, height }] = [camera.nearestCopy(at), camera];
  const stray = Math.max(Math.abs(x - goal.x) / width, Math.abs(y - goal.y) / height) * goal.zoom;
  if (stray > LEASH) camera.glideTo({ x, y });
}

overlays.push((pen) => {
  const { bot, world } = state;
  if (!bot || world?.kind !== "pond") return;
  const place = camera.nearestCopy(bot.at);
  const [left, top, side] = camera.toScreen([place.x, place.y, 1, 1]);
  const [x, y, radius] = [left + side / 2, top + side / 2, Math.max(10, side * 0.9)];
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  for (const [dx, dy] of [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
  ]) {
    pen.moveTo(x + dx * radius, y + dy * radius);
    pen.lineTo(x + dx * (radius + 8), y + dy * (radius + 8));
  }
  Object.assign(pen, { strokeStyle: "#000c", lineWidth: 5 }).stroke();
  Object.assign(pen, { strokeStyle: bot.death ? "#ff8f85" : "#3cf0ff", lineWidth: 2.5 }).stroke();
});

on("world", (world) => world.kind === "pond" && (input("light-kin").checked = world.lightsKin));
input("light-kin").onchange = () => askPond({ lightKin: input("light-kin").checked });
input("show-idle").onchange = () =>
  element("listing").classList.toggle("shows-idle", input("show-idle").checked);
button("step-command").onclick = () => askPond("stepCommand");
button("unfollow").onclick = () => askPond("unfollow");
button("edit").onclick = () => editGenome(state.program?.text ?? "");

button("find").onclick = () => {
  const [x, y] = state.bot?.at ?? [0, 0];
  camera.glideTo({ ...camera.nearestCopy([x + 0.5, y + 0.5]), zoom: Math.max(FIND_ZOOM, camera.goal.zoom) });
};

button("copy-genome").onclick = async () => {
  if (!state.program) return;
  await copy(state.program.text);
  toast("The genome is copied. Paste it into any pond.");
};
