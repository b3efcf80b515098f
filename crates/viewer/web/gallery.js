// The gallery of starts, and the form for a new world.

import { button, dialog, element, input, make, select, write } from "./dom.js";
import { replaceWorld } from "./files.js";
import { Refusal, ask, catalogue } from "./link.js";

/** @import { Start } from "./protocol.js" */

/**
 * @param {Start} start
 * @param {string} src Its picture.
 * @param {() => void} onclick
 */
export function card({ name, about }, src, onclick) {
  const words = make("span", {}, make("b", {}, name), make("small", {}, about));
  return make(
    "button",
    { className: "card", name, onclick },
    make("img", { src, alt: "", loading: "lazy" }),
    words,
  );
}

/**
 * @param {string} name
 * @param {string} size
 * @param {string} seed
 */
async function start(name, size = input("new-size").value, seed = input("new-seed").value) {
  try {
    if (await replaceWorld((discard) => ask({ start: { name, size, seed, discard } })))
      dialog("gallery").close();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    write("gallery-error", error.message);
  }
}

/** @param {string} folder */
const cardIn = (folder) => (/** @type {Start} */ choice) =>
  card(choice, folder.replace("*", choice.name), () => start(choice.name));

element("world-cards").append(...catalogue.worlds.map(cardIn("gallery/*.png")));
element("sight-cards").append(...catalogue.sights.map(cardIn("gallery/*.png")));
element("life-cards").append(
  ...catalogue.boards.map(cardIn("gallery/*.png")),
  ...catalogue.patterns.map(cardIn("patterns/*")),
);
select("new-name").append(...catalogue.worlds.map(({ name }) => new Option(name)));
select("new-name").onchange = () =>
  (input("new-size").placeholder = catalogue.worlds[select("new-name").selectedIndex].size.join("x"));

element("new-world").onsubmit = (event) => {
  event.preventDefault();
  start(select("new-name").value);
};

button("worlds").onclick = () => {
  write("gallery-error", "");
  dialog("gallery").showModal();
};
