// What both universes have: time, the camera, files, and the link.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

import { eventually } from "./lab.js";
import { assertNear, goTo, inPage, pause } from "./suite.js";

const SMALL = { view: "pond --seed 1 --size 96x48" };

function drop(page, name, text) {
  return page.evaluate(
    ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, text],
  );
}

inPage("it plays, pauses, steps and changes speed, by button and by key", SMALL, async (lab, page) => {
  await eventually(async () => assert((await lab.number("#tick")) > 100));
  await pause(lab);
  const tick = await lab.number("#tick");
  await page.click("#step");
  await page.keyboard.press(".");
  await lab.shows("#tick", tick + 2);
  await page.keyboard.press("[");
  await lab.shows("#speed-shown", /^400 ticks/);
  await page.fill("#speed", "0");
  await lab.shows("#speed-shown", /^1 tick\/s/);
  await page.fill("#speed", await page.getAttribute("#speed", "max"));
  await page.click("#step");
  await page.keyboard.press("Space");
  await lab.shows("#speed-shown", /flat out\n[\d,]+\/s now/);
});

inPage("the wheel, a drag and keys zoom and pan", { ...SMALL, hasTouch: true }, async (lab, page) => {
  const fitted = await lab.pose();
  const before = await lab.pixelOf(30, 20);
  await page.mouse.move(...before);
  await page.mouse.wheel(0, -280);
  await eventually(async () => assertNear((await lab.pose()).zoom, 2 * fitted.zoom, 0.01));
  (await lab.pixelOf(30, 20)).forEach((pixel, axis) => assertNear(pixel, before[axis], 1.5));

  const zoomed = await lab.pose();
  await lab.drag([30, 20], [35, 22], 4);
  assertNear((await lab.pose()).x, zoomed.x - 5, 0.1);
  await page.keyboard.press("ArrowRight");
  assert((await lab.pose()).x > zoomed.x - 4);
  await page.keyboard.press("+");
  assertNear((await lab.pose()).zoom, 4 * fitted.zoom, 0.01);
  await page.keyboard.press("f");
  assert.deepEqual(await lab.pose(), fitted);
});

inPage("two fingers pinch and pan, and draw nothing", { view: "life", hasTouch: true }, async (lab, page) => {
  const [before, session] = [await lab.pose(), await lab.context.newCDPSession(page)];
  const touch = (type, ...xs) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x, id) => ({ x, y: 300, id })) });
  await touch("touchStart", 500);
  await touch("touchStart", 500, 600);
  for (const spread of [120, 160, 200]) await touch("touchMove", 500, 500 + spread);
  await touch("touchEnd");
  await eventually(async () => assertNear((await lab.pose()).zoom, 2 * before.zoom, 0.1));
  await page.touchscreen.tap(400, 300);
  await lab.shows("#population", 1);
});

inPage("a picture and a clip show the world", SMALL, async (lab, page) => {
  const picture = readFileSync(await lab.download("picture"));
  const box = await page.locator("#world").boundingBox();
  assert.deepEqual([picture.readUInt32BE(16), picture.readUInt32BE(20)], [box.width, box.height]);
  await page.click("#record");
  await lab.shows("#recorded", /^[2-9] s/);
  const clip = await lab.downloaded(() => page.click("#record"));
  const probe = [
    "-v",
    "error",
    "-count_packets",
    "-show_entries",
    "stream=width,nb_read_packets",
    "-of",
    "json",
    clip,
  ];
  const [stream] = JSON.parse(execFileSync("ffprobe", probe)).streams;
  assert(stream.width === box.width && stream.nb_read_packets > 1, JSON.stringify(stream));
});

inPage("files open by picker and by drop, after a question if one is unsaved", SMALL, async (lab, page) => {
  await goTo(lab, 100);
  const pick = async (path) => {
    const [picker] = await Promise.all([page.waitForEvent("filechooser"), page.click("#open")]);
    await picker.setFiles(path);
  };
  const glider = lab.write("mine.rle", "bo$2bo$3o!");
  await pick(glider);
  await page.getByText("Stay", { exact: true }).click();
  await lab.shows("#title", /pond/);
  await pick(glider);
  const saved = await lab.downloaded(() => page.getByText("Download it first").click());
  assert.equal(lab.json("run", saved, "--ticks", "0").tick, 100);
  await lab.shows("#title", /mine/);
  await lab.shows("#population", 5);

  await drop(page, "tiny.toml", "\ufeffwidth = 20\r\nheight = 10\r\n");
  await lab.shows("#detail", /^20 × 10/);
  await goTo(lab, 1);
  await pick(saved);
  await page.getByText("Discard it").click();
  await lab.shows("#detail", /^96 × 48 · seed 1$/);
});

inPage("a bad file or message is an error, and leaves the world alone", SMALL, async (lab, page) => {
  await goTo(lab, 50);
  const before = readFileSync(await lab.download("pond"));
  const secret = lab.write("secret.genome", "fill 7");
  for (const [name, text, error] of [
    ["a.rle", "x = 3, y = 3\n3o$?!", /line 2.*is not RLE/],
    ["a.toml", "widht = 9", /did you mean `width`/],
    ["a.pond", "too short", /cut short/],
    ["a.toml", `[[founders]]\nfile = '${secret}'`, /only a world opened by its path/],
  ]) {
    await drop(page, name, text);
    await lab.shows("#toast.error", error);
  }
  for (const [request, error] of [
    [{ start: { name: secret, size: "", seed: "", discard: true } }, /no file, built-in world or pattern/],
    [{ start: { name: "pond", size: "1e9x1e9", seed: "", discard: true } }, /cannot be 1,000,000,000/],
    [{ pond: { set: { key: "founders", value: `[{file='${secret}'}]` } } }, /cannot change/],
    [{ pond: { seek: 1e15 } }, /not reached/],
    [{ pond: { brush: { paint: "kill", from: [0, 0], to: [2e9, 0], radius: 1 } } }, /far outside/],
    [{ life: "undo" }, /for Life/],
    [{ speed: -1 }, /no speed/],
    ["nonsense", /cannot understand/],
  ]) {
    await page.evaluate(async (request) => void (await import("./link.js")).ask(request), request);
    await lab.shows("#toast.error", error);
  }
  await page.evaluate(async () =>
    (await import("./link.js")).watch({ x: 0, y: 0, width: 4e9, height: 4e9, scale: 0, isClose: false }),
  );
  await lab.shows("#toast.error", /view is too large/);
  assert.deepEqual(readFileSync(await lab.download("pond")), before);
});

const MARKUP = "<img src=x onerror=alert(1)>";
inPage("names and comments from files stay text", { view: "life" }, async (lab, page) => {
  await page.click("[data-tab=charts]");
  await drop(page, `${MARKUP}.rle`, `#C ${MARKUP}\n3o!`);
  await lab.shows("#about", new RegExp(MARKUP.replace(/[()]/g, "\\$&")));
  assert.equal(await page.innerText("#title"), MARKUP);
  assert.equal(await page.locator("img[src=x]").count(), 0);
});

inPage("the world runs on with no tab, and a page reconnects by itself", SMALL, async (lab, first) => {
  const tick = await lab.number("#tick");
  await first.close();
  await lab.context.addInitScript(() => {
    window.WebSocket = new Proxy(WebSocket, {
      construct: (type, [url]) => (window.lastSocket = new type(url)),
    });
  });
  // The page is what would make a paused world move, so ask for a save without one.
  await eventually(async () => {
    const answer = await fetch(`${lab.url}download?text=false`, { method: "POST" });
    assert(Number((await answer.text()).match(/-at-(\d+)/)[1]) > tick + 500);
  });
  const page = await lab.openTab();
  await page.evaluate(() => window.lastSocket.close());
  await lab.shows("#offline", /Reconnecting/);
  await page.locator("#offline").waitFor({ state: "hidden" });
  await pause(lab);
});

inPage("stopping saves the world, and says how to resume it", SMALL, async (lab) => {
  await goTo(lab, 300);
  lab.server.kill("SIGINT");
  assert.deepEqual(await lab.exit, [0, null]);
  await lab.shows("#offline", /has stopped[^]*pondlife view /);
  const path = lab.messages.match(/pondlife view '?([^'\n]*\.pond)/)[1];
  assert(path.startsWith(lab.folder));
  const fresh = lab.json("run", ...SMALL.view.split(" "), "--ticks", "300");
  assert.equal(lab.json("run", path, "--ticks", "0").state_hash, fresh.state_hash);
});

inPage("the help lists the keys of the world that is open", SMALL, async (lab, page) => {
  await page.keyboard.press("?");
  await lab.shows("#keys", /Space\s+Play or pause[^]*Solar flare/);
  assert.doesNotMatch(await page.innerText("#keys"), /Rotate/);
});

for (const [width, height] of [
  [1024, 560],
  [760, 560],
]) {
  inPage(
    `every control is within a ${width} × ${height} window`,
    { ...SMALL, viewport: { width, height } },
    async (lab, page) => {
      const strays = () =>
        page.$$eval(":is(header, footer, #tools) :is(button, input)", (controls) => {
          const isCovered = (control) => {
            const { x, y, width, height } = control.getBoundingClientRect();
            return (
              width > 0 &&
              !control.disabled &&
              !control.contains(document.elementFromPoint(x + width - 3, y + height / 2))
            );
          };
          return controls.filter(isCovered).map((control) => control.outerHTML);
        });
      await page.click("[data-tab=charts]");
      assert.deepEqual(await strays(), []);
      await page.click("#worlds");
      await page.click("#gallery [name=acorn]");
      await page.getByText("Discard it").click();
      await page.locator("#gallery").waitFor({ state: "hidden" });
      await lab.shows("#title", /acorn/);
      assert.deepEqual(await strays(), []);
    },
  );
}
