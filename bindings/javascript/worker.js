// Answers a Reader's requests: first to open a plan, and then to read, one picture after another.
import { Engine, pixelsOf } from "./engine.js";
import { messageOf, OcrcError } from "./errors.js";

/** @import { Answer, Request } from "./link.js" */

const port = globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort ?? self;

/** @type {Engine} */
let engine;

/** @type {(request: Request) => Promise<string>} */
async function serve(request) {
  if ("plan" in request) {
    engine = await Engine.open(request.plan, request.settings);
    return engine.instructionSet;
  }
  const { picture, settings } = request;
  return engine.read("data" in picture ? picture : pixelsOf(picture), settings);
}

/** @param {MessageEvent<Request & {id: number}>} event */
port.onmessage = async ({ data: request }) => {
  /** @type {Answer} */
  let answer;
  try {
    answer = { id: request.id, text: await serve(request) };
  } catch (thrown) {
    const status = thrown instanceof OcrcError ? thrown.status : "CLOSED";
    answer = { id: request.id, text: messageOf(thrown), status };
  }
  port.postMessage(answer);
};

// Emscripten reports some failures only thus. Node makes an error of the worker out of it by itself.
globalThis.addEventListener?.("unhandledrejection", (event) => {
  event.preventDefault();
  port.postMessage({ id: 0, text: messageOf(event.reason), status: "CLOSED" });
});
