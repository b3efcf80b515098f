// Times the page's features at their usual size and at ten times that. `features.py` makes the files.
// Usage: PONDLIFE=target/release/pondlife node bench/page_features.js

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { Lab, PONDLIFE, launchBrowser } from "../tests/page/lab.js";

const browser = await launchBrowser();
const rows = new Map();

/** Times a request until the page has a frame in which `part` is as wanted. */
async function time(page, name, request, [part, key, wanted] = []) {
  const work = async ([request, part, key, wanted]) => {
    const [{ ask, link, state }, start] = [await import("./link.js"), performance.now()];
    const answer = await ask(request);
    while (part && (key ? state[part]?.[key] !== wanted : !state[part]))
      await new Promise((resolve) => link.addEventListener("frame", resolve, { once: true }));
    return [performance.now() - start, answer];
  };
  const [ms, answer] = await page.evaluate(work, [request, part, key, wanted]);
  if (name) note(name, ms);
  return answer;
}

function note(name, ms) {
  rows.set(name, [...(rows.get(name) ?? []), Math.round(ms).toLocaleString("en")]);
}

async function post(lab, name, path, body) {
  const start = performance.now();
  const answer = Buffer.from(await (await fetch(lab.url + path, { method: "POST", body })).arrayBuffer());
  note(name, performance.now() - start);
  assert.match(answer.toString("utf8", 0, 10), /^{"ok"/);
  return answer.subarray(answer.indexOf("\n") + 1);
}

async function pond(lab, page, file) {
  const { tick, state_hash } = lab.json("run", file, "--ticks", "0");
  const at = (tick) => ["time", "now", String(tick)];
  await post(lab, "open a save", "open?name=a.pond&discard=true", readFileSync(file));
  await time(page, "", { speed: null });
  await time(page, "", "play");
  await page.waitForFunction((end) => Number(document.getElementById("scrub").max) > end, tick + 1000);
  await time(page, "", { pond: { seek: tick + 1000 } }, at(tick + 1000));
  await time(page, "go back 1 tick", { pond: { seek: tick + 999 } }, at(tick + 999));
  await time(page, "go back 500 ticks", { pond: { seek: tick + 499 } }, at(tick + 499));
  await time(page, "", { pond: { seek: tick } }, at(tick));
  const save = lab.write("b.pond", await post(lab, "download a save", "download?text=false"));
  assert.equal(lab.json("run", save, "--ticks", "0").state_hash, state_hash);
  await time(page, "inspect a bot", { pond: { follow: { at: [100, 20], radius: 50 } } }, ["bot"]);
  await time(page, "step a command", { pond: "stepCommand" });
  assert((await time(page, "ancestry", { pond: "lineage" })).length > 0);
  assert((await time(page, "Muller plot", { pond: "clades" })).clades.length > 0);
  await time(page, "colour by family", { pond: { colour: "family" } }, ["world", "colour", "family"]);
  await time(page, "flare", { pond: "flare" }, ["time", "canRetract", true]);
  await time(page, "undo it", { pond: "retract" }, ["time", "canRetract", false]);
  // The undoing counts only if the pond gets back to its tick.
  await time(page, "", { pond: { colour: "diet" } }, at(tick));
}

async function life(lab, page, side) {
  const soup = lab.run("life", "soup", "--size", `${side}x${side}`, "--seed", "1");
  await post(lab, "open a Life soup", "open?name=a.rle&discard=true", soup);
  await time(page, "", { life: { power: 12 } });
  await time(page, "step it by 4,096", "step", ["time", "now", "4096"]);
  assert((await time(page, "list its objects", { life: "objects" })).kinds.length > 0);
  await time(page, "", { life: "selectAll" });
  const text = await time(page, "copy it", { life: "copy" });
  await time(page, "rotate it", { life: "rotate" });
  await time(page, "paste it", { life: { paste: { text, at: [5000, 0] } } });
  await time(page, "undo that", { life: "undo" });
  await post(lab, "download it as RLE", "download?text=true");
}

for (const times of [1, 10]) {
  const lab = await new Lab().start("life");
  const page = await lab.visit(browser, { viewport: { width: 1440, height: 900 } });
  await pond(lab, page, join(dirname(PONDLIFE), `../features/${times}.pond`));
  await life(lab, page, Math.round(500 * Math.sqrt(times)));
  assert.deepEqual(lab.errors, []);
  await lab.close();
}
await browser.close();
console.log("| in the page | ms | at ten times |\n| --- | --- | --- |");
for (const [name, times] of rows) console.log(`| ${name} | ${times.join(" | ")} |`);
