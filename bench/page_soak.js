// Leaves the page on a pond, and checks that memory stays flat in the server and in the tab.
// Usage: PONDLIFE=target/release/pondlife node bench/page_soak.js [MINUTES]

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

import { Lab, launchBrowser } from "../tests/page/lab.js";

const MINUTES = Number(process.argv[2] ?? 30);
const LOOKS = 10;
const browser = await launchBrowser();
const lab = await new Lab().start("pond", "--seed", "1");
const page = await lab.visit(browser);
const tab = await lab.context.newCDPSession(page);
const looks = [];

await page.click("[data-tab=charts]");
console.log(
  "| minute | tick | server, MB | the tab's heap, MB | its nodes |\n| --- | --- | --- | --- | --- |",
);
for (let look = 1; look <= LOOKS; look++) {
  await sleep((60_000 * MINUTES) / LOOKS);
  await tab.send("HeapProfiler.collectGarbage");
  const server = Number(execFileSync("ps", ["-o", "rss=", "-p", String(lab.server.pid)])) / 1000;
  const heap = (await tab.send("Runtime.getHeapUsage")).usedSize / 1e6;
  const [{ nodes }, tick] = [await tab.send("Memory.getDOMCounters"), await lab.number("#tick")];
  looks.push({ tick, server, heap, nodes });
  console.log(
    `| ${(look * MINUTES) / LOOKS} | ${tick} | ${server.toFixed(0)} | ${heap.toFixed(1)} | ${nodes} |`,
  );
}
await lab.close();
await browser.close();

const [middle, last] = [looks[LOOKS / 2 - 1], looks.at(-1)];
assert(last.tick > looks.at(-2).tick, "the pond has stopped, so this proves nothing");
for (const measure of ["server", "heap", "nodes"])
  assert(last[measure] < 1.2 * middle[measure], `${measure} grows`);
assert.deepEqual(lab.errors, []);
