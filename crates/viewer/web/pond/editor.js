// Editing a genome, as text or as numbers. The server turns each into the other.

import { button, dialog, element, find, make, offer, write } from "../dom.js";
import { copy, give, pasters } from "../files.js";
import { bind } from "../keys.js";
import { Refusal, askPond, onNewWorld, throttled } from "../link.js";
import { brushGenome, loadBrush } from "./tools.js";

/** @import { Program } from "../protocol.js" */

const source = find("source", HTMLTextAreaElement);
/** @type {HTMLInputElement[]} */
let fields = [];
/** The text as it was last typed, which closing the editor or changing a number must not lose. */
let draft = "";

/** @param {string} text */
export function editGenome(text) {
  source.value = text;
  dialog("editor").showModal();
  source.focus();
  source.setSelectionRange(0, 0);
  source.scrollTo(0, 0);
  // Plain numbers are more use as a program.
  check({ text, rewrites: !/[a-z]/i.test(text) });
}

const check = throttled(async (/** @type {{text: string, rewrites: boolean}} */ { text, rewrites }) => {
  let problem = "";
  try {
    /** @type {Program} */
    const program = await askPond({ assemble: text });
    if (rewrites) source.value = program.text;
    showNumbers(program);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    problem = error.message;
  }
  button("restore").hidden = !draft || draft === source.value;
  write("source-error", problem);
  button("release").disabled = problem !== "";
});

/** @param {Program} program */
function showNumbers({ genes, instructions }) {
  if (fields.length !== genes.length) {
    const oninput = () =>
      check({ text: fields.map((field) => field.value || "0").join(" "), rewrites: true });
    fields = genes.map((_, at) => make("input", { inputMode: "numeric", title: `Cell ${at}`, oninput }));
    element("genes").replaceChildren(...fields);
  }
  fields.forEach((field, cell) => {
    const isRead = instructions.some(({ at, length }) => (cell - at + genes.length) % genes.length < length);
    field.className = instructions.find(({ at }) => at === cell)?.kind ?? (isRead ? "" : "unread");
    offer(field, String(genes[cell]));
  });
}

source.oninput = () => check({ text: (draft = source.value), rewrites: false });
button("restore").onclick = () => check({ text: (source.value = draft), rewrites: false });
onNewWorld(() => dialog("editor").close());
pasters.pond = editGenome;
button("write").onclick = button("brush-genome").onclick = () => editGenome(brushGenome());
bind("g", "Write a genome; Ctrl+V pastes one", () => editGenome(brushGenome()), "pond");
button("copy-source").onclick = () => copy(source.value);
button("download-source").onclick = () => give("bot.genome", new Blob([source.value]));

button("release").onclick = () => {
  dialog("editor").close();
  loadBrush(source.value);
};
