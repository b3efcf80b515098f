// Files in and out: opening, dropping, downloading, and the clipboard.

import { button, dialog, element, input } from "./dom.js";
import { isSpokenFor } from "./keys.js";
import { Refusal, catalogue, state, unwrap } from "./link.js";
import { toast } from "./notices.js";

/** The server closes a socket that sends much more than this in one message. */
const MAX_PASTED_CHARACTERS = 8e6;

/**
 * For each kind of world, what to do with pasted text.
 * @type {Record<string, (text: string) => void>}
 */
export const pasters = {};

/**
 * Hands the user a file.
 * @param {string} name
 * @param {Blob} contents
 */
export function give(name, contents) {
  const href = URL.createObjectURL(contents);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A name for a picture or clip of the present moment. */
export const momentName = () => `${state.world?.title}-at-${state.time?.now.slice(0, 20)}`;

/**
 * The text may still be on its way: some browsers let only a click itself start a copy.
 * @param {Promise<string> | string} text
 */
export async function copy(text) {
  const blob = Promise.resolve(text).then((ready) => new Blob([ready], { type: "text/plain" }));
  const written = navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]).then(
    () => true,
    () => false,
  );
  await blob;
  if (!(await written)) throw new Refusal("The browser did not let the page use the clipboard.");
}

/**
 * @param {string} path
 * @param {Blob} [body]
 */
async function post(path, body) {
  try {
    return await (await fetch(path, { method: "POST", body })).blob();
  } catch {
    throw new Refusal("The file could not be passed between the page and pondlife.");
  }
}

/** @param {boolean} asText */
async function download(asText) {
  const answer = await post(`download?text=${asText}`);
  const end = new Uint8Array(await answer.slice(0, 4096).arrayBuffer()).indexOf(10);
  give(unwrap(JSON.parse(await answer.slice(0, end).text())), answer.slice(end + 1));
}

/**
 * Opens another world. If this one is unsaved, the user is asked first. Says whether it was done.
 * @param {(discard: boolean) => Promise<unknown>} open
 */
export async function replaceWorld(open) {
  if ((await open(false)) !== "unsaved") return true;
  const question = Object.assign(dialog("confirm"), { returnValue: "" });
  question.showModal();
  await new Promise((resolve) => (question.onclose = resolve));
  if (question.returnValue === "download") await download(false);
  if (question.returnValue) await open(true);
  return question.returnValue !== "";
}

/** @param {string} text */
function paste(text) {
  if (text.length > MAX_PASTED_CHARACTERS) throw new Refusal("That is too long to paste; open it as a file.");
  pasters[state.world?.kind ?? ""]?.(text);
}

/** @param {File | undefined} file */
async function openFile(file) {
  if (!file) return;
  if (file.size > catalogue.maxUploadBytes)
    throw new Refusal(`A file is at most ${catalogue.maxUploadBytes / 2 ** 30} GiB.`);
  if (/\.genome(\.txt)?$/i.test(file.name)) {
    if (state.world?.kind !== "pond") throw new Refusal("A genome needs a pond to live in; start one first.");
    // A file reader heeds a byte-order mark.
    const reader = new FileReader();
    reader.readAsText(file.slice(0, 2 * MAX_PASTED_CHARACTERS + 4));
    await new Promise((resolve) => (reader.onloadend = resolve));
    return paste(String(reader.result ?? ""));
  }
  toast(`Opening ${file.name}…`);
  const isOpen = await replaceWorld(async (discard) => {
    const answer = await post(
      `open?${new URLSearchParams({ name: file.name, discard: String(discard) })}`,
      file,
    );
    return unwrap(JSON.parse(await answer.text()));
  });
  if (isOpen) dialog("gallery").close();
  else element("toast").hidden = true;
}

button("open").onclick = () => input("picker").click();
input("picker").onchange = () => {
  openFile(input("picker").files?.[0]);
  input("picker").value = "";
};

for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("is-dropping", type === "dragover");
    if (type === "drop") openFile(event.dataTransfer.files[0]);
  });
}

addEventListener("paste", async (event) => {
  const text = event.clipboardData?.getData("text/plain");
  if (!text || isSpokenFor(event)) return;
  // Or the editor that this opens would get the text twice.
  event.preventDefault();
  paste(text);
});

button("download-pond").onclick = button("download-macrocell").onclick = () => download(false);
button("download-rle").onclick = () => download(true);
element("download-menu").onclick = () => element("download-menu").hidePopover();
