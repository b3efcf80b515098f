// The page on a world that the graphics card plays.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

import { PONDLIFE } from "./lab.js";
import { goTo, inPage } from "./suite.js";

const SMALL = "primordial --size 96x48 --seed 3";
const skip = process.env.CI !== "true" && spawnSync(PONDLIFE, ["run", "--gpu", "--ticks", "0"]).status !== 0;

inPage(
  "a pond on the card rewinds, and says what it cannot do",
  { view: `${SMALL} --gpu`, skip },
  async (lab, page) => {
    await goTo(lab, 150);
    await goTo(lab, 120);
    const saved = lab.json("run", await lab.download("pond"), "--ticks", "0");
    assert.equal(saved.state_hash, lab.json("run", ...SMALL.split(" "), "--ticks", "120").state_hash);
    assert.match(await page.textContent("#detail"), / · on \w/);
    await page.keyboard.press("4");
    await lab.shows("#tree-summary", /cannot keep a family tree/);
  },
);
