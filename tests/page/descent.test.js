// The family tree, milestones, scans and the field guide.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { eventually } from "./lab.js";
import { assertNear, goTo, inPage } from "./suite.js";

const SMALL = "pond --size 96x48 --seed 3";
const LIT = [255, 250, 205];

/** Two immortal plants, and nothing else. */
const PAIR = `width = 32\nheight = 16\nenergy.upkeep = 0\nsun.strength = 0
[[founders]]\ngenome = "23 63"\nfill = 0\nx = 8\ny = 4\n[[founders]]\ngenome = "47 63 1 1"\nfill = 0\nx = 20\ny = 4`;

inPage(
  "a click on a band lights that clade up",
  { view: "w.toml", files: { "w.toml": PAIR } },
  async (lab, page) => {
    await goTo(lab, 200);
    await page.keyboard.press("4");
    await lab.shows("#tree-summary", /2 genotypes have arisen\. 2 are alive/);
    for (const [band, lit, dim] of [
      [0, 8, 20],
      [1, 20, 8],
    ]) {
      await page.locator("#muller polygon").nth(band).click();
      await eventually(async () => assert.deepEqual(await lab.colourOf(lit, 4), LIT));
      assert.notDeepEqual(await lab.colourOf(dim, 4), LIT);
    }
    await lab.shows("#clade", /arose at tick 0, and has 1 bots? now/);
    await page.click("#unlight");
    await eventually(async () => assert.notDeepEqual(await lab.colourOf(20, 4), LIT));
  },
);

inPage(
  "a milestone rewinds to its moment and place, and the tree rewinds too",
  { view: SMALL },
  async (lab, page) => {
    const [first] = lab.json("run", ...SMALL.split(" "), "--ticks", "4000").milestones;
    await goTo(lab, 4000);
    await page.locator("#marks .milestone").first().dispatchEvent("click");
    await lab.shows("#tick", first.tick);
    await lab.shows("#toast", /first/);
    const { x, zoom } = await lab.pose();
    assertNear(((x % 96) + 96) % 96, first.at[0] + 0.5, 0.01);
    assert(zoom >= 12);

    lab.run("run", await lab.download("pond"), "--ticks", "0", "--phylogeny", "page.csv");
    lab.run("run", ...SMALL.split(" "), "--ticks", String(first.tick), "--phylogeny", "command.csv");
    const [fromPage, fromCommand] = ["page", "command"].map((name) =>
      readFileSync(`${lab.folder}/${name}.csv`, "utf8"),
    );
    assert.equal(fromPage, fromCommand);
  },
);

inPage("the inspector lists a bot's mutations", { view: SMALL }, async (lab, page) => {
  await goTo(lab, 2500);
  const save = await lab.download("pond");
  await lab.click(...lab.json("run", ...SMALL.split(" "), "--ticks", "2500").milestones[0].at);
  await page.click("[data-page=ancestry]");
  const place = (await page.innerText("#bot-title")).match(/(\d+), (\d+)/).slice(1);
  const lines = lab.run("genome", "lineage", save, "--at", place.join()).trim().split("\n").slice(2);
  await lab.shows("#ancestry-note", new RegExp(`^${lines.length} mutations? `));
  const shown = await page.locator("#ancestors span:last-child").allTextContents();
  assert.deepEqual(
    shown.slice(1),
    lines.map((line) => line.slice(line.indexOf("cell"))),
  );
  assert(lines.length > 0);
});

const PLANT = `[[founders]]\ngenome = "23 63"\nfill = 0\nx = 100\ny = 10\nenergy = 10`;

inPage("the inspector scans a genome", { view: "w.toml", files: { "w.toml": PLANT } }, async (lab, page) => {
  await goTo(lab, 5);
  await lab.click(100, 10);
  await page.click("[data-page=scan]");
  await page.click("#scan");
  await page.locator("#scan").waitFor({ state: "hidden" });
  await lab.shows("#findings li:first-child", /photosynthesise\s+lethal/);
  assert.equal(await page.locator("#ring [data-verdict]").count(), 2);
  await lab.shows("#tick", 5);
});

inPage("the field guide opens a sight as its picture shows it", { view: "life" }, async (lab, page) => {
  await page.click("#worlds");
  const pictures = page.locator("#sight-cards img");
  await pictures.last().scrollIntoViewIfNeeded();
  await eventually(async () =>
    assert.deepEqual(
      await pictures.evaluateAll((all) => all.map((it) => it.naturalWidth)),
      Array(7).fill(384),
    ),
  );
  await page.click("#sight-cards [name=labyrinth]");
  await lab.shows("#tick", 2500);
  await page.getByLabel("Play", { exact: true }).waitFor();
  assertNear((await lab.pose()).x, 150 + 48, 0.01);
  lab.run(
    "run",
    await lab.download("pond"),
    "--ticks",
    "0",
    "--crop",
    "150,0,96x48",
    "--scale",
    "4",
    "--image",
    "a.png",
  );
  assert.deepEqual(
    readFileSync(`${lab.folder}/a.png`),
    readFileSync("crates/viewer/web/gallery/labyrinth.png"),
  );
});
