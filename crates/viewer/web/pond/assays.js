// The inspector's other pages: which cells of the bot's genome matter, and how it came by them.

import { all, button, count, element, make, press, write } from "../dom.js";
import { askPond, on, state } from "../link.js";

/** @import { Ancestor, Finding } from "../protocol.js" */

let page = "program";
/** The bot and the genome whose ancestry is shown. */
let traced = "";

/** @param {string} name */
function turnTo(name) {
  page = name;
  for (const tab of all("[data-page]")) press(tab, tab.dataset.page === name);
  for (const leaf of all("[data-leaf]")) leaf.hidden = leaf.dataset.leaf !== name;
  element("somebody").classList.toggle("shows-scan", name === "scan");
  return showAncestry();
}

for (const tab of all("[data-page]")) tab.onclick = () => turnTo(tab.dataset.page ?? "");
turnTo(page);

/** @param {number} share */
const points = (share) => `${share > 0.005 ? "+" : ""}${Math.round(100 * share)}`;

/**
 * @param {Finding} finding
 * @param {string} role
 */
function rowOf({ cell, verdict, effect, interval, replacements }, role) {
  const tried = replacements.map(({ value, verdict }) => `${value}: ${verdict}`).join(", ");
  return make(
    "li",
    { title: `Replacements tried: ${tried}` },
    make("span", { className: "address" }, String(cell)),
    make("span", {}, role),
    make("span", { className: verdict }, verdict),
    make("small", {}, `${points(effect)} (${interval.map(points).join(" to ")})`),
  );
}

on("scan", (scan) => {
  element("findings").replaceChildren(
    ...(scan?.cells ?? []).map((cell, index) => rowOf(cell, scan?.roles[index] ?? "")),
  );
  button("scan").hidden = scan?.isFinished ?? false;
  const warning = scan?.isViable ? "" : " The original itself barely lasts there, so this shows little.";
  write(
    "scan-note",
    scan
      ? `Each cell was changed, and the mutant grown against the original in ${scan.arena}. Effects are in points of the population, with 95% intervals.${warning}`
      : "A scan changes each cell in turn, and grows the mutant against the original. It takes some seconds.",
  );
});
button("scan").onclick = () => askPond("scan");

/** @param {Ancestor} ancestor */
function stepOf({ serial, tick, origin, change }) {
  const onclick = () => askPond({ lightClade: serial });
  const what = { founder: "The founder", birth: change }[origin] ?? `${origin}: ${change}`;
  const words = [make("span", { className: "address" }, count(tick)), make("span", {}, what)];
  return make("li", {}, make("button", { title: "Light up all its descendants", onclick }, ...words));
}

async function showAncestry() {
  const { bot, program, time } = state;
  const subject = page === "ancestry" && bot ? `${Number(time?.now) - bot.age} ${program?.genes}` : "";
  if (subject === traced || bot?.death) return;
  traced = subject;
  if (!subject) return;
  if (state.world?.adapter) {
    element("ancestors").replaceChildren();
    return write("ancestry-note", "The GPU cannot keep a family tree yet.");
  }
  const ancestors = /** @type {Ancestor[]} */ (await askPond("lineage"));
  element("ancestors").replaceChildren(...ancestors.map(stepOf));
  write(
    "ancestry-note",
    `${count(ancestors.length - 1)} ${ancestors.length === 2 ? "mutation leads" : "mutations lead"} from the founder to this bot. Each is listed by its tick.`,
  );
}
on("bot", showAncestry);
