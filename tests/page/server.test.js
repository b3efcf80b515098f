// Who the server lets in, and how it starts and stops. These need no browser.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, readdirSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";

import { Lab, PONDLIFE, eventually } from "./lab.js";

const UPGRADE = {
  connection: "upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
};

async function status(url, headers = {}, method = "GET") {
  const sent = request(url, { headers, method, agent: false }).end();
  const [response] = await Promise.race([once(sent, "response"), once(sent, "upgrade")]);
  response.socket.destroy();
  return response.statusCode;
}

function withLab(name, body) {
  test(name, async () => {
    const lab = new Lab();
    try {
      await body(lab);
    } finally {
      await lab.close();
    }
  });
}

withLab("only the token, a loopback host and the page's own origin get in", async (lab) => {
  const { url } = await lab.start("glider");
  const { origin, port } = new URL(url);
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  for (const [path, headers, method, success] of [
    ["", {}, "GET", 200],
    ["main.js", {}, "GET", 200],
    ["socket", UPGRADE, "GET", 101],
    ["download?text=true", {}, "POST", 200],
    ["open?name=a&discard=true", {}, "POST", 200],
  ]) {
    assert.equal(await status(url + path, { ...headers, origin }, method), success);
    assert.equal(await status(url + path, { ...headers, host: `localhost:${port}` }, method), success);
    assert.equal(await status(`${origin}/${path}`, headers, method), 403);
    assert.equal(await status(`${origin}/${"0".repeat(32)}/${path}`, headers, method), 403);
    for (const stranger of [
      { host: `example.test:${port}` },
      { origin: "http://example.test" },
      { origin: "http://127.0.0.1:1" },
      { origin: "null" },
    ]) {
      assert.equal(
        await status(url + path, { ...headers, ...stranger }, method),
        403,
        JSON.stringify(stranger),
      );
    }
  }
  assert.equal(await status(`${url}..%2FCargo.toml`), 404);
});

withLab(
  "with no arguments it prints its address and opens a browser, through a link that works once",
  async (lab) => {
    for (const opener of ["xdg-open", "open"])
      chmodSync(lab.write(opener, '#!/bin/sh\necho "$1" > opened'), 0o755);
    lab.server = spawn(PONDLIFE, { cwd: lab.folder, env: { PATH: lab.folder } });
    const url = String((await once(lab.server.stdout, "data"))[0]).trim();
    const opened = await eventually(() => new URL(readFileSync(join(lab.folder, "opened"), "utf8")));
    assert(!url.includes(opened.pathname));
    assert.equal((await fetch(opened)).url, url);
    assert.equal(await status(opened), 403);
  },
);

withLab("with no browser to open it serves all the same, and a taken port is explained", async (lab) => {
  lab.server = spawn(PONDLIFE, { cwd: lab.folder, env: { PATH: lab.folder } });
  const url = new URL(String((await once(lab.server.stdout, "data"))[0]));
  assert.equal(await status(url), 200);
  assert.throws(() => lab.run("view", "--no-open", "--port", url.port), /cannot listen on port/);
});

withLab("every way of stopping saves, and never over an earlier save", async (lab) => {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    await lab.start("acorn");
    lab.server.kill(signal);
    assert.deepEqual(await lab.exit, [0, null]);
  }
  const saves = readdirSync(lab.folder, { recursive: true }).filter((name) => name.endsWith(".mc.gz"));
  assert.deepEqual(
    saves.map((save) => lab.json("life", "run", save, "--gens", "0").population),
    ["7", "7", "7"],
  );
});

withLab("if the world cannot be saved it keeps running, until it is stopped again", async (lab) => {
  for (const name of ["data", "Library"]) lab.write(name, "a file, where the data folder should be");
  await lab.start("acorn");
  lab.server.kill("SIGINT");
  await eventually(() => assert.match(lab.messages, /still running/));
  assert.match(await (await fetch(`${lab.url}download?text=true`, { method: "POST" })).text(), /2o2b3o!/);
  lab.server.kill("SIGINT");
  assert.deepEqual(await lab.exit, [1, null]);
});
