// Reads a picture that is dropped, pasted or chosen, or what the camera sees.
import { Reader } from "./ocrc/index.js";

/** @import { Page } from "./ocrc/index.js" */

/** @type {<T>(id: string, kind: new () => T) => T} */
function element(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`index.html has no #${id}`);
}

const boxes = element("boxes", SVGSVGElement);
const cameraButton = element("camera", HTMLButtonElement);
const chooser = element("chooser", HTMLInputElement);
const picture = element("picture", HTMLCanvasElement);
const status = element("status", HTMLElement);
const text = element("text", HTMLTextAreaElement);
const video = element("video", HTMLVideoElement);

const opening = Reader.open("app.ocrplan");
// Each new source aborts the one before, whose results may still be on their way.
let source = new AbortController();

/** @param {string} message */
function say(message, failed = false) {
  status.textContent = message;
  status.classList.toggle("failed", failed);
}

/** @param {Page["lines"]} lines */
function showLines(lines) {
  boxes.replaceChildren(...lines.map((line) => {
    const polygon = document.createElementNS("http://www.w3.org/2000/svg", "polygon");
    polygon.setAttribute("points", (line.outline ?? line.box).join(" "));
    return polygon;
  }));
  text.value = lines.map((line) => line.text).join("\n");
}

/** @param {HTMLElement} shown */
function showOnly(shown) {
  element("hint", HTMLElement).hidden = true;
  element("sheet", HTMLElement).hidden = false;
  for (const one of [picture, video]) one.hidden = one !== shown;
}

/** @type {(frame: ImageBitmap, signal: AbortSignal) => Promise<void>} */
async function readAndShow(frame, signal) {
  const reader = await opening;
  const start = performance.now();
  const { width, height, lines } = await reader.read(frame);
  signal.throwIfAborted();
  // With the camera on this is hidden, and is what stays when it stops.
  draw(frame);
  boxes.setAttribute("viewBox", `0 0 ${width} ${height}`);
  showLines(lines);
  const count = lines.length === 1 ? "1 line" : `${lines.length} lines`;
  say(`${count} in ${Math.round(performance.now() - start)} ms`);
}

/** @param {ImageBitmap} frame */
function draw(frame) {
  picture.width = frame.width;
  picture.height = frame.height;
  picture.getContext("2d")?.drawImage(frame, 0, 0);
}

/** @param {(signal: AbortSignal) => Promise<void>} use */
async function switchTo(use) {
  source.abort();
  const own = new AbortController();
  source = own;
  try {
    await use(own.signal);
  } catch (error) {
    if (!own.signal.aborted) say(error instanceof Error ? error.message : String(error), true);
  }
  own.abort();
}

/** @param {File | undefined} file */
function readFile(file) {
  if (!file) return;
  switchTo(async (signal) => {
    const frame = await createImageBitmap(file).catch(() => {
      throw new Error(`This browser cannot open ${file.name}. Try a PNG or JPEG picture.`);
    });
    signal.throwIfAborted();
    draw(frame);
    showOnly(picture);
    showLines([]);
    say("Reading…");
    await readAndShow(frame, signal).finally(() => frame.close());
  });
}

/** @param {AbortSignal} signal */
async function readCamera(signal) {
  if (!navigator.mediaDevices) throw new Error("The camera needs HTTPS, or localhost.");
  const stream = await navigator.mediaDevices
    .getUserMedia({ video: { facingMode: "environment", width: { ideal: 1280 } } })
    .catch((error) => {
      throw new Error(`The camera did not start: ${error.message}.`);
    });
  const stopTracks = () => {
    for (const track of stream.getTracks()) track.stop();
  };
  if (signal.aborted) return stopTracks();
  signal.addEventListener("abort", () => {
    stopTracks();
    video.srcObject = null;
    cameraButton.textContent = "Start the camera";
    showOnly(picture);
  });
  video.srcObject = stream;
  cameraButton.textContent = "Stop the camera";
  showOnly(video);
  showLines([]);
  await video.play();
  while (stream.active) {
    const frame = await createImageBitmap(video);
    await readAndShow(frame, signal).finally(() => frame.close());
    await new Promise(requestAnimationFrame); // which waits while the page is out of sight
  }
}

cameraButton.onclick = () => (video.srcObject ? source.abort() : switchTo(readCamera));
element("choose", HTMLElement).onclick = () => chooser.click();
chooser.onchange = () => {
  readFile(chooser.files?.[0]);
  chooser.value = "";
};
document.onpaste = (event) => readFile(event.clipboardData?.files[0]);
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  readFile(event.dataTransfer?.files[0]);
};

const loading = status.textContent;
opening.then(
  ({ threads }) => {
    if (status.textContent !== loading) return;
    say(`Ready, on ${threads === 1 ? "one thread" : `${threads} threads`}`);
  },
  (error) => say(error.message, true),
);
