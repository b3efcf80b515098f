// Whatever a page sends, the server answers and keeps its world. `FUZZ_MESSAGES` asks for more.

import assert from "node:assert/strict";

import { inPage } from "./suite.js";

const MESSAGES = Number(process.env.FUZZ_MESSAGES ?? 600);
const NUMBERS = [
  0,
  1,
  -1,
  7,
  255,
  256,
  1000,
  65535,
  2 ** 31 - 1,
  -(2 ** 31),
  2 ** 32 - 1,
  2 ** 53,
  -(2 ** 53),
  9e18,
  0.5,
  1e300,
];
const TEXTS = [
  "",
  " ",
  "é🦠",
  "0",
  "-1",
  "1e99",
  "16000",
  "chain",
  "order",
  "energy.max",
  "commands.23",
  "graze",
  "B0/S8",
  "B3/S23:K9*,9",
  "Life:T0,3",
  "99999999999o!",
  "<b>",
];
const OTHERS = [null, true, [], {}];

const COMMON = ["play", "pause", "step", { speed: 50 }, { colourBlind: true }];
const POND = [
  ...["unfollow", "clades", "lineage", "scan", "stepCommand", "flare", "reseed", "retract"],
  { colour: "family" },
  { follow: { at: [10, 5], radius: 9 } },
  { sight: [3, 4] },
  { lightKin: true },
  { lightClade: 2 },
  { seek: 20 },
  { set: { key: "sun.strength", value: "9" } },
  ...["kill", "wall", "sow", { place: "fill 23" }].map((paint) => ({
    brush: { paint, from: [1, 2], to: [9, 5], radius: 1 },
  })),
  { assemble: "eat ahead\nfill 0" },
];
const LIFE = [
  ...["selectAll", "copy", "objects", "rotate", "flipLeftRight", "erase", "undo", "redo", "reset"],
  { select: [-5, -5, 20, 20] },
  { power: 2 },
  { laws: true },
  { sight: [1, 1] },
  { draw: { from: [0, 0], to: [9, 4], alive: true, continues: false } },
  { move: { by: [3, -2], continues: true } },
  { paste: { text: "bo$2bo$3o!", at: [4, 4] } },
  { stamp: { name: "glider", at: [-9, 0] } },
  { fill: { density: 0.4, visible: [0, 0, 30, 30] } },
  { rule: "B36/S23" },
];
const VIEW = { x: 0, y: 0, width: 40, height: 30, scale: 0, isClose: true };

let seed = 1;
const below = (end) => (seed = (seed * 48271) % (2 ** 31 - 1)) % end;
const oneOf = (list) => list[below(list.length)];

function damaged(value) {
  if (below(60) === 0) return oneOf(OTHERS);
  if (Array.isArray(value)) return value.map(damaged);
  if (typeof value === "object")
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, damaged(inner)]));
  if (below(3) > 0) return value;
  return { number: oneOf(NUMBERS), string: oneOf(TEXTS), boolean: !value }[typeof value];
}

/** Sends each pair of a view and a request on a socket of its own, and counts the requests that succeed. */
async function converse(pairs) {
  const socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
  await new Promise((resolve) => (socket.onopen = resolve));
  let granted = 0;
  for (const [id, [view, request]] of pairs.entries()) {
    const reply = new Promise((resolve, reject) => {
      socket.onmessage = ({ data }) =>
        typeof data === "string" && JSON.parse(data).id === id && resolve(JSON.parse(data));
      socket.onclose = () =>
        reject(new Error(`no answer to ${JSON.stringify(pairs.slice(0, id + 1).slice(-3))}`));
    });
    socket.send(view);
    socket.send(JSON.stringify({ ask: [id, request] }));
    granted += "ok" in (await reply);
  }
  return granted;
}

for (const [view, kind, requests] of [
  ["primordial --size 96x48 --seed 1", "pond", POND],
  ["kelp --size 48x32 --seed 1", "pond", POND],
  ["acorn", "life", LIFE],
]) {
  inPage(`damaged messages do not stop ${view}`, { view }, async (lab, page) => {
    const pair = () => [
      JSON.stringify({ watch: damaged(VIEW) }).slice(0, below(10) === 0 ? below(60) : undefined),
      damaged(below(5) === 0 ? oneOf(COMMON) : { [kind]: oneOf(requests) }),
    ];
    const granted = await page.evaluate(converse, Array.from({ length: MESSAGES }, pair)).catch((error) => {
      assert.fail(`${error.message}\n${lab.messages}`);
    });
    assert(granted > MESSAGES / 4 && granted < MESSAGES);
    assert.doesNotMatch(lab.messages, /panicked/);
    lab.server.kill("SIGTERM");
    assert.deepEqual(await lab.exit, [0, null]);
    lab.errors.length = 0;
  });
}
