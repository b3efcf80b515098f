// A test that gets a page on a fresh server, and fails if the page logs an error.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { Lab, launchBrowser } from "./lab.js";

const browser = await launchBrowser();
after(() => browser.close());

/** `view` is the command's arguments, and `files` are put in its folder first. */
export function inPage(name, { view, files = {}, skip = false, ...options }, body) {
  test(name, { skip }, async () => {
    const lab = new Lab();
    try {
      for (const [file, contents] of Object.entries(files)) lab.write(file, contents);
      await lab.start(...view.split(" "));
      await body(lab, await lab.visit(browser, options));
      assert.deepEqual(lab.errors, []);
    } finally {
      await lab.close();
    }
  });
}

export async function pause(lab) {
  await lab.page.getByLabel("Pause", { exact: true }).click();
  const answer = await fetch(`${lab.url}download?text=false`, { method: "POST" });
  await lab.shows("#tick", Number((await answer.text()).match(/-at-(\d+)/)[1]));
}

/** Pauses a pond at a tick that it has passed, or soon will. */
export async function goTo(lab, tick) {
  await lab.page.waitForFunction((tick) => Number(document.getElementById("scrub").max) >= tick, tick);
  await lab.page.fill("#tick", String(tick));
  await lab.page.keyboard.press("Enter");
  await lab.page.getByLabel("Play", { exact: true }).waitFor();
  await lab.shows("#tick", tick);
}

export function assertNear(actual, expected, tolerance) {
  assert(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}
