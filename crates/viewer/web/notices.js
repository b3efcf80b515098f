// Short messages over the world: news, errors, long jobs and the state of the link.

import { button, element, find, write } from "./dom.js";
import { Refusal, ask, link, on, onNewWorld, state } from "./link.js";

let timer = 0;

/**
 * @param {string} text
 * @param {boolean} isError
 */
export function toast(text, isError = false) {
  const shown = element("toast");
  Object.assign(shown, { textContent: text, hidden: false }).classList.toggle("error", isError);
  clearTimeout(timer);
  timer = setTimeout(hideToast, (isError ? 6000 : 2500) + 50 * text.length);
}

export function hideToast() {
  element("toast").hidden = true;
}

element("toast").onclick = hideToast;
onNewWorld(hideToast);

// So a control can simply ask, and a refusal is shown.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) {
    event.preventDefault();
    toast(event.reason.message, true);
  }
});

// A notice that comes with the first frame is old news.
let frames = 0;
link.addEventListener("open", () => (frames = 0));
link.addEventListener("frame", () => frames++);
on("notice", ({ text }) => frames > 1 && toast(text));

// A job that is over in a blink is not worth showing.
const ERRAND_DELAY_MS = 200;
let errandTimer = 0;
on("errand", (errand) => {
  if (errand) {
    write("errand-label", errand.label);
    find("errand-progress", HTMLProgressElement).value = errand.progress;
    errandTimer ||= setTimeout(() => (element("errand").hidden = false), ERRAND_DELAY_MS);
  } else {
    clearTimeout(errandTimer);
    errandTimer = 0;
    element("errand").hidden = true;
  }
});
button("cancel").onclick = () => ask("pause");

function showOffline() {
  write("offline", state.farewell ? `pondlife has stopped. ${state.farewell}` : "Reconnecting to pondlife…");
  element("offline").hidden = false;
}
link.addEventListener("close", showOffline);
link.addEventListener("open", () => (element("offline").hidden = true));
on("farewell", showOffline);
