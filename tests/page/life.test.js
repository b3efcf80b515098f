// Editing and playing Life.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { eventually } from "./lab.js";
import { assertNear, inPage } from "./suite.js";

/** Waits for the pattern to be this RLE, with its corner at a place. */
function holds(lab, corner, cells) {
  return eventually(async () => {
    const answer = await fetch(`${lab.url}download?text=true`, { method: "POST" });
    const text = (await answer.text()).trim();
    assert.deepEqual([text.match(/Pos=(\S+)/)[1], text.split("\n").at(-1)], [corner, cells]);
  });
}

inPage(
  "cells are drawn and erased, and each stroke is undone as one",
  { view: "life" },
  async (lab, page) => {
    await lab.drag([0, 0], [4, 0], 4);
    await holds(lab, "0,0", "5o!");
    await lab.shows("#population", 5);
    await lab.click(1, 0);
    await holds(lab, "0,0", "ob3o!");
    await page.keyboard.press("e");
    await lab.drag([0, -1], [0, 1]);
    await holds(lab, "2,0", "3o!");
    await page.click("#step");
    await holds(lab, "3,-1", "o$o$o!");
    await page.click("#reset");
    await holds(lab, "2,0", "3o!");
    await lab.shows("#generation", 0);
    for (const cells of ["o$o$o!", "3o!", "ob3o!", "5o!", "!"]) {
      await page.keyboard.press("ControlOrMeta+z");
      await holds(lab, { "o$o$o!": "3,-1", "3o!": "2,0" }[cells] ?? "0,0", cells);
    }
    await page.click("#redo");
    await holds(lab, "0,0", "5o!");
  },
);

inPage(
  "a selection is moved across a pattern, turned, flipped and erased",
  { view: "a.rle", files: { "a.rle": "3o3b2o$o5b2o!" } },
  async (lab, page) => {
    await page.click("[data-tool=select]");
    await lab.drag([0, 0], [2, 1]);
    await lab.shows("#selection-size", /3 × 2/);
    await lab.drag([0, 0], [5, 0]);
    await holds(lab, "5,0", "3o$3o!");
    await lab.drag([5, 0], [10, 0]);
    await holds(lab, "6,0", "2o2b3o$2o2bo!");
    await page.click("#flip-x");
    await holds(lab, "6,0", "2o2b3o$2o4bo!");
    await page.click("#flip-y");
    await holds(lab, "6,0", "2o4bo$2o2b3o!");
    await page.keyboard.press("r");
    await holds(lab, "6,0", "2o2bo$2o2bo$4b2o!");
    await page.keyboard.press("Delete");
    await holds(lab, "6,0", "2o$2o!");
  },
);

inPage("RLE goes to and from the clipboard", { view: "life" }, async (lab, page) => {
  await lab.paste("hello there");
  await lab.shows("#toast.error", /Cannot paste that/);
  await page.mouse.move(...(await lab.pixelOf(10, 10)));
  await lab.paste("#N Glider\r\nx = 3, y = 3, rule = B36/S23\r\nbo$2bo$3o!\r\n");
  await holds(lab, "9,9", "bo$2bo$3o!");
  await lab.shows("#detail", /B36\/S23/);
  await page.keyboard.press("ControlOrMeta+x");
  await lab.shows("#population", 0);
  const text = await lab.clipboard();
  assert.match(text, /^x = 3, y = 3, rule = B36\/S23\nbo\$2bo\$3o!$/m);
  assert.equal(lab.json("life", "run", lab.write("copied.rle", text), "--gens", "4").population, "5");
});

inPage(
  "the rule and board change, and a board is filled at random",
  { view: "glider" },
  async (lab, page) => {
    await page.click("[data-tab=rule]");
    await page.selectOption("#rule-names", { label: "HighLife" });
    await lab.shows("#detail", /^B36\/S23$/);
    await page.selectOption("#board", "T");
    await page.fill("#board-size", "2x2");
    await page.getByText("Apply").click();
    await lab.shows("#toast.error", /does not fit on the board/);
    await page.fill("#board-size", "100 × 50");
    await page.getByText("Apply").click();
    await lab.shows("#detail", /^B36\/S23:T100,50$/);
    await page.fill("#density", "60");
    await page.click("#fill");
    await eventually(async () => assertNear(await lab.number("#population"), 3000, 250));
    assert.match(
      readFileSync(await lab.download("rle"), "utf8"),
      /Pos=-50,-25[^]*x = 100, y = 50, rule = B36\/S23:T100,50/,
    );
  },
);

inPage(
  "built-in patterns have a line each, and are opened or added",
  { view: "glider" },
  async (lab, page) => {
    await page.click("#worlds");
    await lab.shows("#gallery [name=diehard]", /vanish at generation 130/);
    await page.click("#gallery [name=pulsar]");
    await lab.shows("#population", 48);
    await page.click("[data-tab=patterns]");
    await lab.pose();
    await page.click("#stamps [name=block]");
    await lab.shows("#selection-size", /2 × 2/);
    await lab.drag([6, 6], [6, 14]);
    await lab.shows("#population", 52);
    await page.click("#worlds");
    await page.click("#gallery [name=soup]");
    await page.getByText("Discard it").click();
    await lab.shows("#detail", /T320,176/);
  },
);

inPage(
  "steps are powers of two, and the view spans billions of cells and comes back",
  { view: "gosper-gun" },
  async (lab, page) => {
    await page.click("[data-tab=charts]");
    await page.click("#longer");
    await page.keyboard.press("}");
    await page.click("#step");
    await lab.shows("#generation", 4);
    await page.click("#reset");
    await page.fill("#power", "36");
    await page.keyboard.press("Enter");
    await page.click("#step");
    await lab.shows("#generation", 2 ** 36);
    const { population, bounds } = lab.json("life", "run", "gosper-gun", "--gens", "2^36");
    await lab.shows("#population", Number(population));
    await lab.shows("#charts", new RegExp(Number(population).toLocaleString("en")));
    assert.equal(
      lab.json("life", "run", await lab.download("macrocell"), "--gens", "0").population,
      population,
    );

    await page.click("#fit");
    const { zoom } = await lab.pose();
    assertNear(zoom * bounds.height, 420, 60);
    await eventually(async () => {
      const across = await Promise.all(
        [-2, -1, 0, 1, 2].map((pixels) => lab.colourOf(2 ** 33 + pixels / zoom, 2 ** 33)),
      );
      assert(
        across.some(([, green]) => green > 100),
        String(across),
      );
    });
    await page.click("#reset");
    await lab.shows("#generation", 0);
    await page.click("#fit");
    await eventually(async () => assert.deepEqual(await lab.colourOf(0, 4), [190, 255, 200]));

    await page.click("#track");
    await page.click("#step");
    await eventually(async () => assert((await lab.pose()).zoom < 1e-7));
  },
);

inPage("the laws are marked", { view: "a.rle", files: { "a.rle": "3o2bo$3o!" } }, async (lab, page) => {
  await page.click("#laws");
  await lab.shows("#key", /will be born\s+survives\s+dies of isolation\s+dies of overpopulation/);
  const legend = await page.$$eval("#key .swatch", (swatches) =>
    swatches.map((swatch) => swatch.style.backgroundColor),
  );
  await eventually(async () => {
    const marks = await Promise.all(
      [
        [1, 2],
        [0, 0],
        [5, 0],
        [1, 0],
      ].map((cell) => lab.colourOf(...cell)),
    );
    assert.deepEqual(
      marks.map((colour) => `rgb(${colour.join(", ")})`),
      legend,
    );
  });
});

inPage(
  "a step that would never end is cancelled, and undone",
  { view: "a.rle", files: { "a.rle": "x = 5, y = 3, rule = B2/S\n2o2bo$b2o$o2bo!" } },
  async (lab, page) => {
    await page.fill("#power", "60");
    await page.keyboard.press("Enter");
    await page.click("#step");
    await lab.shows("#errand", /Playing 2\^60 generations/);
    await page.click("#cancel");
    await page.locator("#errand").waitFor({ state: "hidden" });
    await page.click("#undo");
    await lab.shows("#generation", 0);
    await lab.shows("#population", 7);
  },
);

inPage(
  "Space plays after the gallery, and a copy takes only what floats",
  { view: "block" },
  async (lab, page) => {
    await page.click("#worlds");
    await page.click("#gallery [name=pulsar]");
    await lab.shows("#population", 48);
    await page.click("[data-tab=patterns]");
    await page.click("#stamps [name=glider]");
    await page.click("#copy");
    await lab.shows("#toast", /copied/);
    assert.match(await lab.clipboard(), /^bo\$2bo\$3o!$/m);
    await page.click("#help");
    await page.keyboard.press("Escape");
    await page.waitForFunction(() => document.activeElement === document.body);
    await page.keyboard.press("Space");
    await eventually(async () => assert((await lab.number("#generation")) > 0));
  },
);

inPage("objects are named under the pointer, and listed", { view: "gosper-gun" }, async (lab, page) => {
  await page.mouse.move(...(await lab.pixelOf(12, 4)));
  await lab.shows("#label", /Gosper glider gun\s+gun, period 30/);
  await page.mouse.move(...(await lab.pixelOf(10, -4)));
  await page.locator("#label").waitFor({ state: "hidden" });
  await lab.paste("xp2_7");
  await lab.shows("#population", 39);
  await lab.shows("#label", /blinker\s+oscillator, period 2/);

  await page.keyboard.press("4");
  await lab.shows("#objects-note", /generation 0: 2 objects/);
  await lab.shows("#objects", /blinker.*Gosper glider gun/s);
});
