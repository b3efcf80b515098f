// The socket to the server: what it has told us, and asking it for things.

/** @import { Catalogue, Frame, Parts, View } from "./protocol.js" */

const RETRY_MS = 700;

/** @type {Partial<Parts>} */
export const state = {};

/** What happens to the link: each event is `open`, `close` or `frame`. */
export const link = new EventTarget();

/** @type {Frame | undefined} */
export let frame;

/** @type {WebSocket} */
let socket;
let lastId = 0;
/** @type {Map<number, (reply: object) => void>} */
const waiting = new Map();
/** @type {[keyof Parts, (value: any) => void][]} */
const listeners = [];

/**
 * Calls `listener` whenever a part arrives. The other parts of that frame are already in `state`.
 * @template {keyof Parts} Name
 * @param {Name} name
 * @param {(value: Parts[Name]) => void} listener
 */
export function on(name, listener) {
  listeners.push([name, listener]);
}

export function connect() {
  socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
  socket.binaryType = "arraybuffer";
  socket.onopen = () => link.dispatchEvent(new Event("open"));
  socket.onmessage = ({ data }) => (typeof data === "string" ? hearReply(JSON.parse(data)) : hearFrame(data));
  socket.onclose = () => {
    for (const id of waiting.keys()) hearReply({ id, error: "The connection to pondlife was lost." });
    link.dispatchEvent(new Event("close"));
    if (!state.farewell) setTimeout(connect, RETRY_MS);
  };
}

/**
 * Says that the page is ready for one more frame.
 * @param {View} view
 */
export function watch(view) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ watch: view }));
}

/**
 * Has the server do something. If it refuses, the promise is rejected with its reason.
 * @param {string | object} request
 * @returns {Promise<any>}
 */
export async function ask(request) {
  if (socket.readyState !== WebSocket.OPEN) throw new Refusal("The page is not connected to pondlife.");
  const id = ++lastId;
  socket.send(JSON.stringify({ ask: [id, request] }));
  return unwrap(await new Promise((resolve) => waiting.set(id, resolve)));
}

/** @param {string | object} request */
export const askPond = (request) => ask({ pond: request });
/** @param {string | object} request */
export const askLife = (request) => ask({ life: request });

/**
 * Makes `send` safe to call as fast as a pointer moves: while one call is on its way, only the
 * latest of the others waits.
 * @template T
 * @param {(value: T) => Promise<unknown>} send
 */
export function throttled(send) {
  /** @type {T[]} */
  let next = [];
  let isBusy = false;
  return async (/** @type {T} */ value) => {
    next = [value];
    if (isBusy) return;
    isBusy = true;
    try {
      while (next.length > 0) await send(next.splice(0)[0]);
    } finally {
      isBusy = false;
    }
  };
}

/** An error that is the user's business, and is shown in the page. */
export class Refusal extends Error {}

/** @param {{ok?: any, error?: string}} reply */
export function unwrap(reply) {
  if (reply.error !== undefined) throw new Refusal(reply.error[0].toUpperCase() + reply.error.slice(1));
  return reply.ok;
}

/** @type {Catalogue} */
export const catalogue = unwrap(await (await fetch("catalogue")).json());

/** @param {{id?: number, error?: string}} reply */
function hearReply(reply) {
  const resolve = waiting.get(reply.id ?? 0) ?? (async (unasked) => unwrap(unasked));
  waiting.delete(reply.id ?? 0);
  resolve(reply);
}

/** @param {ArrayBuffer} bytes */
function hearFrame(bytes) {
  let offset = 4 + new DataView(bytes).getUint32(0, true);
  /** @type {{parts: Partial<Parts>, view: View, planes: [string, number][]}} */
  const { parts, view, planes } = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, offset - 4)));
  if (planes.length > 0) {
    const cut = planes.map(([name, length]) => [
      name,
      new Uint8Array(bytes, (offset += length) - length, length),
    ]);
    frame = { view, ...Object.fromEntries(cut) };
  }
  Object.assign(state, parts);
  link.dispatchEvent(new Event("frame"));
  for (const [name, listener] of listeners) if (name in parts) listener(parts[name]);
}

/**
 * Calls `listener` when another world is opened, but not when the page only reconnects.
 * @param {() => void} listener
 */
export function onNewWorld(listener) {
  let known = -1;
  on("epoch", (epoch) => {
    if (known !== epoch) listener();
    known = epoch;
  });
}
