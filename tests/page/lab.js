// Starts pondlife and a browser on it, for tests and benchmarks.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

export const PONDLIFE = resolve(process.env.PONDLIFE ?? "target/debug/pondlife");
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);

export function launchBrowser() {
  const places = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? places.find(existsSync);
  assert(executablePath, "put chromium on PATH, or its path in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Tries `check` until it stops throwing, and returns what it returns. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}

/** `pondlife view`, with a folder of its own to work and save in. */
export class Lab {
  folder = mkdtempSync(join(tmpdir(), "pondlife-"));
  /** What pages have logged as errors, or thrown. */
  errors = [];
  messages = "";

  async start(...view) {
    const env = { ...process.env, HOME: this.folder, XDG_DATA_HOME: join(this.folder, "data") };
    this.server = spawn(PONDLIFE, ["view", "--no-open", ...view], { cwd: this.folder, env });
    // A script that fails must not leave a pond playing.
    const stop = () => this.server.kill("SIGKILL");
    process.once("exit", stop);
    this.server.once("close", () => process.off("exit", stop));
    this.server.stderr.on("data", (text) => (this.messages += text));
    this.exit = once(this.server, "close");
    const failure = this.exit.then(() => [assert.fail(this.messages)]);
    [this.url] = await Promise.race([once(createInterface(this.server.stdout), "line"), failure]);
    return this;
  }

  /** Opens the page, and waits for its first frame. */
  async visit(browser, options = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    this.context = await browser.newContext({
      viewport: { width: 1280, height: 720 },
      permissions,
      ...options,
    });
    this.context.setDefaultTimeout(PATIENCE_MS);
    return this.openTab();
  }

  async openTab() {
    this.page = await this.context.newPage();
    this.page.on("pageerror", (error) => this.errors.push(error.stack));
    this.page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
    await this.page.goto(this.url);
    await this.page.waitForSelector("body[data-kind]");
    return this.page;
  }

  async close() {
    await this.context?.close();
    this.server?.kill("SIGKILL");
    await this.exit;
    rmSync(this.folder, { recursive: true });
  }

  /** What another command prints, in the same folder. */
  run(...command) {
    return execFileSync(PONDLIFE, command, {
      cwd: this.folder,
      encoding: "utf8",
      maxBuffer: Infinity,
      stdio: "pipe",
    });
  }

  json(...command) {
    return JSON.parse(this.run(...command, "--json"));
  }

  write(name, contents) {
    writeFileSync(join(this.folder, name), contents);
    return join(this.folder, name);
  }

  /** The number in a field or an element. */
  async number(selector) {
    const text = await this.page.$eval(selector, (found) => found.value ?? found.textContent);
    return Number(text.replaceAll(",", ""));
  }

  shows(selector, expected) {
    return eventually(async () => {
      if (typeof expected === "number") return assert.equal(await this.number(selector), expected);
      assert.match(await this.page.innerText(selector), expected);
      assert(await this.page.isVisible(selector), `${selector} is hidden`);
    });
  }

  /** The path of the file that `action` has the browser download. */
  async downloaded(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    const path = join(this.folder, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  async download(what) {
    await this.page.click("#downloads");
    return this.downloaded(() => this.page.click(`#download-${what}`));
  }

  /** The camera's pose, once it has stopped gliding. */
  pose() {
    return this.page.evaluate(async () => {
      const { camera } = await import("./camera.js");
      do await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      while (camera.now !== camera.goal);
      return camera.now;
    });
  }

  /** Where the middle of a cell is in the window. */
  async pixelOf(x, y) {
    const [pose, box] = [await this.pose(), await this.page.locator("#world").boundingBox()];
    const along = (cell, middle, start, length) => start + length / 2 + (cell + 0.5 - middle) * pose.zoom;
    return [along(x, pose.x, box.x, box.width), along(y, pose.y, box.y, box.height)];
  }

  async click(x, y) {
    await this.page.mouse.click(...(await this.pixelOf(x, y)));
  }

  async drag(from, to, steps = 1) {
    const [start, end] = [await this.pixelOf(...from), await this.pixelOf(...to)];
    await this.page.mouse.move(...start);
    await this.page.mouse.down();
    await this.page.mouse.move(...end, { steps });
    await this.page.mouse.up();
  }

  /** The red, green and blue that the canvas has in the middle of a cell. */
  async colourOf(x, y) {
    const read = (canvas, [px, py]) => {
      const box = canvas.getBoundingClientRect();
      return [
        ...canvas
          .getContext("2d")
          .getImageData(px - box.x, py - box.y, 1, 1)
          .data.slice(0, 3),
      ];
    };
    return this.page.$eval("#world", read, await this.pixelOf(x, y));
  }

  async paste(text) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}
