// Pictures and clips of what is on the screen.

import { button, press, write } from "./dom.js";
import { give, momentName } from "./files.js";
import { canvas, draw, redraw } from "./stage.js";

const FRAMES_PER_SECOND = 30;
const BITS_PER_SECOND = 16e6;
/** A clip is held in memory, so one that is forgotten must end. */
const MAX_SECONDS = 180;

/** @type {MediaRecorder | undefined} */
let recorder;

button("download-picture").onclick = () => {
  draw(false);
  canvas.toBlob((picture) => picture && give(`${momentName()}.png`, picture));
};

button("record").onclick = () => {
  if (recorder) return recorder.stop();
  const [name, start] = [momentName(), performance.now()];
  const stream = canvas.captureStream(FRAMES_PER_SECOND);
  // A canvas that is not drawn on gives no frames.
  const timer = setInterval(() => {
    const seconds = Math.floor((performance.now() - start) / 1000);
    write("recorded", `${seconds} s`);
    redraw();
    if (seconds >= MAX_SECONDS) recorder?.stop();
  }, 1000 / FRAMES_PER_SECOND);
  recorder = new MediaRecorder(stream, { videoBitsPerSecond: BITS_PER_SECOND });
  recorder.ondataavailable = ({ data }) =>
    data.size > 0 && give(`${name}.${data.type.includes("mp4") ? "mp4" : "webm"}`, data);
  recorder.onstop = () => {
    clearInterval(timer);
    stream.getTracks().forEach((track) => track.stop());
    recorder = undefined;
    write("recorded", "");
    press(button("record"), false);
  };
  recorder.start();
  press(button("record"), true);
};
