// Times the page in headless Chromium: frames, controls, flat out beside `run`, and a stalled tab.
// Usage: PONDLIFE=target/release/pondlife node bench/page.js [CATERPILLAR_FILE]

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { Lab, PONDLIFE, launchBrowser } from "../tests/page/lab.js";

const BENCH = join(dirname(PONDLIFE), "examples/pondlife-bench");
const SECONDS = 5;
const TICKS = 50_000;
const only = new RegExp(process.env.ONLY ?? "");
const browser = await launchBrowser();

async function inPage(name, view, body) {
  if (!only.test(name)) return;
  const lab = await new Lab().start(...view);
  try {
    await body(lab, await lab.visit(browser, { viewport: { width: 1440, height: 900 } }), name);
    assert.deepEqual(lab.errors, []);
  } finally {
    await lab.close();
  }
}

const ask = (page, request) =>
  page.evaluate(async (request) => (await import("./link.js")).ask(request), request);

/** Whole frames drawn and pictures received a second, while the camera circles at `speed` pixels a second. */
function frames(page, speed) {
  const measure = async ([seconds, speed]) => {
    const [{ camera, covers }, link] = await Promise.all([import("./camera.js"), import("./link.js")]);
    const [start, first] = [performance.now(), Number(link.state.time.now)];
    let [updates, pictures, shown, last] = [0, 0, link.frame, start];
    while (last < start + 1000 * seconds) {
      await new Promise(requestAnimationFrame);
      const time = performance.now();
      const distance = (speed * (time - last)) / 1000;
      if (speed > 0) {
        camera.panBy(distance * Math.cos(time / 300), distance * Math.sin(time / 300));
        camera.land();
      }
      [updates, pictures, shown, last] = [
        updates + covers(link.frame.view, camera.dots(0)),
        pictures + (shown !== link.frame),
        link.frame,
        time,
      ];
    }
    return [updates, pictures, Number(link.state.time.now) - first].map((count) =>
      (count / seconds).toFixed(0),
    );
  };
  return page.evaluate(measure, [SECONDS, speed]);
}

/** The median and the worst milliseconds from a click on pause or play until the server confirms it. */
function latency(page) {
  return page.evaluate(async () => {
    const [play, times, { state }] = [document.getElementById("play"), [], await import("./link.js")];
    for (let round = 0; round < 20; round++) {
      await new Promise((resolve) => setTimeout(resolve, 150 + 13 * round));
      const [start, before] = [performance.now(), state.controls.playing];
      play.click();
      while (state.controls.playing === before) await new Promise(requestAnimationFrame);
      times.push(performance.now() - start);
    }
    times.sort((a, b) => a - b);
    return `${times[10].toFixed(0)}, ${times[19].toFixed(0)}`;
  });
}

async function row(name, page, speed = 0) {
  await sleep(1000);
  console.log(`| ${name} | ${(await frames(page, speed)).join(" | ")} | ${await latency(page)} |`);
}

async function panningRows(page, name, zooms) {
  for (const [label, factor] of Object.entries(zooms)) {
    await page.evaluate(async (factor) => {
      const { camera } = await import("./camera.js");
      camera.fit();
      camera.zoomBy(factor);
      camera.land();
    }, factor);
    for (const action of ["pause", "play"]) {
      await ask(page, action);
      await row(`${name}, ${label}, panning, ${action === "play" ? "playing" : "paused"}`, page, 900);
    }
  }
}

console.log(
  "| page | whole frames a second | pictures received | steps a second | ms to answer: median, worst |",
);
console.log("| --- | --- | --- | --- | --- |");

await inPage("pond", ["pond", "--seed", "1"], async (lab, page, name) => {
  await row(`${name}, young`, page);
  await page.click("#skip");
  await page.waitForFunction((ticks) => document.getElementById("scrub").valueAsNumber >= ticks, TICKS, {
    polling: 500,
  });
  await row(`${name}, evolved`, page);
  await page.click("[data-tab=charts]");
  await row(`${name}, evolved, with charts`, page);
  await page.click("#close-up");
  await row(`${name}, close-up, panning`, page, 900);
});

await inPage("meadow", ["meadow", "--seed", "1"], async (_, page, name) => {
  await sleep(6000);
  await row(`${name}, panning`, page, 900);
});

const big = join(dirname(PONDLIFE), "../evolved/4096x2048.pond");
if (only.test("4096 × 2048") && !existsSync(big)) execFileSync(BENCH, ["tile", "4096x2048", big]);
await inPage("4096 × 2048", [big], (_, page, name) =>
  panningRows(page, name, { whole: 1, "1 pixel a cell": 2.9 }),
);
if (process.argv[2]) {
  await inPage("caterpillar", [resolve(process.argv[2])], (_, page, name) =>
    panningRows(page, name, { whole: 1, "4 cells a pixel": 150 }),
  );
}

console.log(
  "\n| flat out, to tick 50,000 | `run`, seconds | with the page | share of the speed |\n| --- | --- | --- | --- |",
);
for (const seed of ["1", "2", "3"]) {
  await inPage("flat out", ["pond", "--seed", seed], async (lab, page) => {
    await ask(page, { pond: { seek: 0 } });
    await ask(page, { speed: null });
    let start = performance.now();
    const { state_hash } = lab.json("run", "--seed", seed, "--ticks", String(TICKS));
    const alone = (performance.now() - start) / 1000;
    start = performance.now();
    await ask(page, "play");
    await page.waitForFunction((ticks) => document.getElementById("scrub").valueAsNumber >= ticks, TICKS, {
      polling: 100,
    });
    const watched = (performance.now() - start) / 1000;
    await ask(page, { pond: { seek: TICKS } });
    await lab.shows("#tick", TICKS);
    assert.equal(lab.json("run", await lab.download("pond"), "--ticks", "0").state_hash, state_hash);
    console.log(
      `| seed ${seed} | ${alone.toFixed(1)} | ${watched.toFixed(1)} | ${((100 * alone) / watched).toFixed(0)}% |`,
    );
  });
}

await inPage("stalled", ["soup"], async (lab, page) => {
  const resident = () =>
    execFileSync("ps", ["-o", "rss=", "-p", String(lab.server.pid)], { encoding: "utf8" }).trim();
  await ask(page, { speed: 3200 });
  await ask(page, "play");
  await sleep(3000);
  const stall = page.evaluate(() => {
    for (const end = performance.now() + 32_000; performance.now() < end;);
  });
  await sleep(1000);
  const before = resident();
  await sleep(30_000);
  console.log(`\nWith a tab stalled for 30 s, the server went from ${before} to ${resident()} KiB.`);
  await stall;
});

await browser.close();
