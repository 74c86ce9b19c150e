// Turns the caller's plan or picture into a copy that can be handed to the worker.
import { invalid, messageOf, OcrcError } from "./errors.js";

/**
 * The plan's bytes, or where they are: a URL, or in Node a path too.
 * @typedef {string | URL | Blob | Response | ArrayBuffer | ArrayBufferView} Plan
 */

/**
 * Rows of grey, RGB or RGBA bytes, with no gaps. An ImageData is one.
 * @typedef {{width: number, height: number, data: Uint8Array | Uint8ClampedArray}} Pixels
 */

/**
 * In a browser also a canvas, an image, a video, a VideoFrame, or a file that it can decode.
 * @typedef {Pixels | ImageBitmapSource} Picture
 */

/** @type {(bytes: ArrayBufferView) => Uint8Array<ArrayBuffer>} */
const copyOf = (bytes) => new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength).slice();

/** @type {(plan: string | URL | Blob | Response) => Promise<Uint8Array<ArrayBuffer>>} */
async function load(plan) {
  if (plan instanceof Response && !plan.ok) throw new Error(`HTTP status ${plan.status}`);
  if (plan instanceof Response || plan instanceof Blob) {
    return new Uint8Array(await plan.arrayBuffer());
  }
  const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  const place = String(plan);
  if (!files || /^(https?|data|blob):/.test(place)) return load(await fetch(place));
  return copyOf(await files.readFile(place.startsWith("file:") ? new URL(place) : place));
}

/** @type {(plan: Plan) => Promise<Uint8Array<ArrayBuffer>>} */
export async function bytesOf(plan) {
  if (ArrayBuffer.isView(plan)) return copyOf(plan);
  if (plan instanceof ArrayBuffer) return copyOf(new Uint8Array(plan));
  const isPlace = typeof plan === "string" || plan instanceof URL;
  if (!isPlace && !(plan instanceof Blob || plan instanceof Response)) {
    throw invalid("the plan must be bytes, a Blob, a Response, a URL or a path.");
  }
  try {
    return await load(plan);
  } catch (thrown) {
    const name = isPlace ? plan : "the plan";
    throw new OcrcError("FILE_ERROR", `cannot read ${name}: ${messageOf(thrown)}.`);
  }
}

/** @param {Pixels} pixels */
function checkedCopy({ width, height, data }) {
  if (![width, height].every((side) => Number.isInteger(side) && side > 0)) {
    throw invalid(`the picture is ${width}x${height}. Give its size in whole pixels, from 1.`);
  }
  // By name, since a frame or a test's sandbox has classes of its own.
  if (!/^Uint8(Clamped)?Array$/.test(data?.[Symbol.toStringTag])) {
    throw invalid("the picture's data must be a Uint8Array or a Uint8ClampedArray.");
  }
  if (![1, 3, 4].includes(data.length / (width * height))) {
    throw invalid(
      `the picture is ${width}x${height}, but has ${data.length} bytes. Give 1, 3 or 4 for a pixel.`,
    );
  }
  return { width, height, data: copyOf(data) };
}

/**
 * It has taken the pixels when it returns, so the caller may draw again at once.
 * @type {(picture: Picture) => Promise<ReturnType<typeof checkedCopy> | ImageBitmap>}
 */
export async function snapshotOf(picture) {
  if (typeof picture === "object" && picture !== null && "data" in picture) {
    return checkedCopy(picture);
  }
  if (typeof createImageBitmap === "undefined") {
    throw invalid("Node decodes no pictures. Give {width, height, data}, with grey, RGB or RGBA.");
  }
  try {
    return await createImageBitmap(picture);
  } catch (thrown) {
    throw invalid(
      "the picture has no pixels to take. Give an ImageData, a canvas, an image or a video that " +
        `has loaded, or a file that this browser can decode. It says: ${messageOf(thrown)}`,
    );
  }
}
