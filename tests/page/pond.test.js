// Watching and poking a pond.

import assert from "node:assert/strict";

import { eventually } from "./lab.js";
import { assertNear, goTo, inPage, pause } from "./suite.js";

const SMALL = { view: "pond --seed 1 --size 96x48" };

const PLANT = "start: sunny? yes->3 no->0\\n3: turn right\\nphotosynthesise\\njump start\\nfill 0";
const founder = (genome, x, y, energy) =>
  `[[founders]]\ngenome = "${genome}"\nx = ${x}\ny = ${y}\nenergy = ${energy}\n`;

/** Two plants of one kind, and an idler that starves at tick 34. */
const STAGED = {
  view: "staged.toml --seed 1",
  files: {
    "staged.toml": `width = 40\nheight = 20\n${founder(PLANT, 10, 2, 100)}${founder(PLANT, 30, 2, 100)}${founder("fill 0", 20, 12, 100)}`,
  },
};

const GREEN = [48, 186, 76];
const isColour = (lab, cell, expected) =>
  eventually(async () => assert.deepEqual(await lab.colourOf(...cell), expected));

/** The middle of a cell is under its bot's eye when the zoom is high, so look a little aside. */
const aside = (x, y) => [x - 0.25, y + 0.2];

inPage("the gallery starts any world, and the form sets its size and seed", SMALL, async (lab, page) => {
  await goTo(lab, 10);
  await page.click("#worlds");
  await page.$$eval("#gallery img", (images) =>
    Promise.all(images.map((image) => ((image.loading = "eager"), image.decode()))),
  );
  await page.fill("#new-size", "7x7");
  await page.getByRole("button", { name: "Start", exact: true }).click();
  await lab.shows("#gallery-error", /each side must be from 8/);
  await page.fill("#new-size", "120 x 60");
  await page.fill("#new-seed", "2^64");
  await page.keyboard.press("Enter");
  await lab.shows("#gallery-error", /too large/);
  await page.fill("#new-seed", "18446744073709551615");
  await page.click("#gallery [name=sunlit]");
  await page.getByText("Discard it").click();
  await lab.shows("#detail", /^120 × 60 · seed 18446744073709551615$/);
  await lab.shows("#title", /sunlit/);
});

inPage(
  "one click slows down for a close look, and one skips ahead",
  { view: "pond --seed 1 --size 96x32" },
  async (lab, page) => {
    const fitted = await lab.pose();
    await page.click("#close-up");
    await lab.shows("#speed-shown", /^8 ticks/);
    await eventually(async () => assert((await lab.pose()).zoom >= 20));
    await page.click("#close-up");
    await lab.shows("#speed-shown", /^800 ticks/);
    await eventually(async () => assertNear((await lab.pose()).zoom, fitted.zoom, 0.01));
    await pause(lab);
    await page.click("#skip");
    await lab.shows("#tick", 50_000);
    await lab.shows(
      "#population",
      lab.json("run", "--seed", "1", "--size", "96x32", "--ticks", "50000").population,
    );
  },
);

inPage(
  "each colour mode has its colours and its legend, over sun and minerals",
  STAGED,
  async (lab, page) => {
    await goTo(lab, 0);
    await isColour(lab, aside(10, 2), GREEN);
    await lab.shows("#key", /lives on sun[^]*organic matter[^]*sunlit water/);
    const [top, middle, bottom] = await Promise.all([0, 9, 19].map((y) => lab.colourOf(2, y)));
    assert(top[1] > middle[1] + 30 && bottom[2] > middle[2] + 20, String([top, middle, bottom]));

    const seen = [GREEN];
    const isNew = () =>
      eventually(async () => {
        const colour = await lab.colourOf(...aside(10, 2));
        assert(!seen.some((old) => String(old) === String(colour)));
        seen.push(colour);
      });
    for (const [mode, words] of Object.entries({
      energy: /energy 0/,
      minerals: /minerals 0/,
      age: /newborn/,
      family: /kin look alike/,
      mind: /has a message/,
    })) {
      await page.selectOption("#colour", mode);
      await lab.shows("#key", words);
      await isNew();
    }
    await page.keyboard.press("c");
    await page.click("#colour-blind");
    await isColour(lab, aside(10, 2), [240, 228, 80]);
  },
);

inPage("the charts count what the command counts", SMALL, async (lab, page) => {
  await page.click("[data-tab=charts]");
  await goTo(lab, 1500);
  const { diet, organic, genomes } = lab.json("run", ...SMALL.view.split(" "), "--ticks", "1500");
  const counts = [
    `${diet.sun}\\s+sun`,
    `${diet.meat}\\s+meat`,
    `${organic}\\s+pieces`,
    `${genomes}\\s+distinct`,
  ];
  await eventually(async () =>
    assert.match((await page.innerText("#charts")).replaceAll(",", ""), new RegExp(counts.join("[^]*"))),
  );
  assert((await page.locator("#charts polygon").count()) >= 4);
});

inPage(
  "a bot is picked, its kin light up, and it is stepped command by command",
  STAGED,
  async (lab, page) => {
    await goTo(lab, 0);
    await lab.click(10, 2);
    await lab.shows("#bot-title", /A plant at 10, 2/);
    await lab.shows("#energy", 100);
    await isColour(lab, aside(30, 2), [255, 250, 205]);
    assert((await lab.colourOf(...aside(20, 12)))[1] < 120);
    await lab.shows(
      "#listing",
      /^0\s+sunny\?\s+\d+%\s+yes→3\s+no→0\s+3\s+turn right[^]*photosynthesise[^]*jump 0\s+\d+%$/,
    );
    await page.getByText("yes→3").hover();
    assert.equal(await page.locator("#ring .branch.is-marked").count(), 1);

    for (const [next, tick] of [
      [/^3/, 0],
      [/^5/, 0],
      [/^6/, 1],
    ]) {
      await page.click("#step-command");
      await lab.shows("#listing .is-next", next);
      await lab.shows("#tick", tick);
    }
    await lab.shows("#trace", /last turn: sunny\?: yes → turn right → photosynthesise/);
    await lab.shows("#energy", 100 - 3 + 12);
    await lab.shows("#age", /1 tick/);
    await page.uncheck("#light-kin");
    await isColour(lab, [30 - 0.25, 2], GREEN);
  },
);

inPage("following a bot ends with how it died", STAGED, async (lab, page) => {
  await goTo(lab, 5);
  await lab.click(20, 12);
  await lab.shows("#bot-title", /at 20, 12/);
  await page.click("#play");
  await lab.shows("#obituary", /ran out of energy and starved, at tick 34/);
  await lab.shows("#tick", 34);
  await page.keyboard.press("Escape");
  await lab.shows("#nobody", /Click any bot/);
});

inPage("a genome is copied, pasted, edited and released", STAGED, async (lab, page) => {
  await goTo(lab, 0);
  await lab.click(10, 2);
  await page.click("#copy-genome");
  await lab.shows("#toast", /copied/);
  const text = await lab.clipboard();
  assert.equal(text, lab.run("genome", "show", "staged.toml"));

  await lab.paste(text.replace("right", "sideways"));
  await lab.shows("#source-error", /Line 2: this direction is one of ahead/);
  assert(await page.isDisabled("#release"));
  await page.fill("#source", text.replace("right", "left"));
  await lab.shows("#genes input:nth-child(5)", 6);
  await page.fill("#genes input:nth-child(6)", "47");
  await eventually(async () => assert.match(await page.inputValue("#source"), /turn left\n 5: digest/));
  const file = await lab.downloaded(() => page.click("#download-source"));
  await page.click("#release");
  await page.fill("#radius", "0");
  await lab.click(5, 15);
  await lab.shows("#population", 4);
  assert.equal(
    lab.run("genome", "show", await lab.download("pond"), "--at", "5,15"),
    lab.run("genome", "show", file),
  );
});

inPage("brushes, a flare and settings act, and `run --replay` repeats them", STAGED, async (lab, page) => {
  await goTo(lab, 3);
  await page.click("[data-tool=kill]");
  await lab.click(20, 12);
  await lab.shows("#population", 2);
  await page.click("[data-tool=place]");
  await page.fill("#radius", "0");
  await lab.drag([3, 4], [12, 4]);
  await lab.shows("#population", 12);
  await page.click("[data-tool=clear]");
  await lab.drag([3, 4], [4, 4]);
  await lab.shows("#population", 10);

  await page.click("[data-tab=settings]");
  await lab.shows("#settings", /More makes plants breed faster/);
  const strength = page.locator('[id="setting-sun.strength"]');
  await strength.fill("-4");
  await strength.press("Enter");
  await lab.shows("#toast.error", /must be a whole number from 0/);
  await lab.shows('[id="setting-sun.strength"]', 14);
  await page.getByLabel("sun.strength").fill("30");
  await lab.shows(".setting.is-changed", /Strength/);
  await page.click("#play");
  await goTo(lab, 200);
  await page.click("#flare");
  await lab.shows("#toast", /solar flare/);
  await page.click("#play");
  await goTo(lab, 400);

  const save = await lab.download("pond");
  const [saved, replayed] = [lab.json("run", save, "--ticks", "0"), lab.json("run", save, "--replay")];
  assert.deepEqual([replayed.tick, replayed.state_hash], [400, saved.state_hash]);
  assert.match(
    lab.run("world", "show", save),
    /kill = [^]*place = [^]*clear = [^]*sun.strength = 30[^]*tick = 200\nflare/,
  );
  await page.getByTitle("Tick 200: solar flare").click();
  await lab.shows("#tick", 200);
});

inPage("the timeline drags back exactly, and goes on the same or differently", SMALL, async (lab, page) => {
  const hashAt = (tick) => lab.json("run", ...SMALL.view.split(" "), "--ticks", String(tick)).state_hash;
  const shownHash = async () => lab.json("run", await lab.download("pond"), "--ticks", "0").state_hash;
  await goTo(lab, 1200);
  const [end, box] = [
    Number(await page.getAttribute("#scrub", "max")),
    await page.locator("#timeline").boundingBox(),
  ];
  await page.mouse.move(box.x + box.width - 2, box.y + 25);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2, box.y + 25, { steps: 5 });
  const tick = await lab.number("#scrub");
  await page.mouse.up();
  assertNear(tick, end / 2, end / 50);
  await lab.shows("#tick", tick);
  assert.equal(await shownHash(), hashAt(tick));
  await page.keyboard.press(",");
  await lab.shows("#tick", tick - 1);

  await goTo(lab, 1200);
  assert.equal(await shownHash(), hashAt(1200));
  await goTo(lab, 300);
  await page.click("#reseed");
  await lab.shows("#toast", /new luck/);
  await goTo(lab, 1200);
  assert.notEqual(await shownHash(), hashAt(1200));
  await goTo(lab, 299);
  assert.equal(await shownHash(), hashAt(299));
});

inPage(
  "an intervention is taken back, and a stroke that touches nothing costs no future",
  STAGED,
  async (lab, page) => {
    await goTo(lab, 100);
    await goTo(lab, 10);
    await page.click("[data-tool=kill]");
    await lab.click(2, 17);
    await goTo(lab, 100);
    await lab.click(10, 2);
    await lab.shows("#population", 1);
    await page.keyboard.press("ControlOrMeta+z");
    await lab.shows("#population", 2);
    await lab.shows("#tick", 100);
  },
);

inPage(
  "going back finds the followed bot again, and stopping there keeps the latest tick too",
  STAGED,
  async (lab, page) => {
    await goTo(lab, 5);
    await lab.click(20, 12);
    await lab.shows("#bot-title", /at 20, 12/);
    await page.click("#play");
    await lab.shows("#obituary", /starved/);
    await page.keyboard.press(",");
    await lab.shows("#age", /33 ticks/);
    await page.locator("#obituary").waitFor({ state: "hidden" });
    await page.click("#play");
    await lab.shows("#obituary", /starved/);
    await goTo(lab, 1);
    const end = await page.getAttribute("#scrub", "max");
    lab.server.kill("SIGINT");
    await lab.shows("#offline", new RegExp(`at-1\\.pond[^]*at-${end}\\.pond`));
  },
);

const TALKER =
  "on message hear\\nmark\\nload b 7\\nbroadcast b\\nrest: graze\\njump rest\\nhear: call 40\\n40: graze\\nfill 0";
const MEADOW = {
  view: "talk.toml --seed 1",
  files: {
    "talk.toml": `base = "meadow"\nwidth = 40\nheight = 20\nenergy.upkeep = 0\nmarks.fade = 100\norganic.lifetime = 16\n${founder(TALKER, 10, 5, 300)}${founder(TALKER, 11, 5, 300)}`,
  },
};

inPage(
  "a meadow shows grass, marks, registers, the stack, interrupts and messages",
  MEADOW,
  async (lab, page) => {
    await goTo(lab, 3);
    await lab.shows("#key", /lives on grass[^]*grass\s+mark/);
    await isColour(lab, [3, 3], [36, 92, 52]);
    // Only the one that went first was listening when the other spoke.
    const seen = [];
    for (const x of [10, 11]) {
      await lab.click(x, 5);
      await lab.shows("#bot-title", new RegExp(`at ${x}, 5`));
      seen.push(await page.innerText("#mind"));
    }
    assert(
      seen.every((mind) => /a=0 b=7[^]*message→\d+[^]*Message\s+7/.test(mind)),
      String(seen),
    );
    assert.deepEqual(seen.map((mind) => /Stack\s+\d+ \d+/.test(mind)).sort(), [false, true]);
    await page.keyboard.press("Escape");

    await page.click("[data-tool=wall]");
    await page.fill("#radius", "0");
    await lab.drag([3, 3], [5, 3]);
    await isColour(lab, [4, 3], [58, 74, 104]);
    await page.click("[data-tool=clear]");
    await lab.click(4, 3);
    await isColour(lab, [4, 3], [34, 27, 22]);
    await page.click("[data-tool=sow]");
    await lab.click(4, 3);
    await isColour(lab, [4, 3], [36, 92, 52]);
    await page.click("[data-tool=kill]");
    await lab.click(10, 5);
    await page.click("#play");
    await goTo(lab, 40);
    const [red, green, blue] = await lab.colourOf(10, 5);
    assert(blue > green && red > 60, `no mark in ${[red, green, blue]}`);
  },
);
