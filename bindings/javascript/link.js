// A worker, in a browser or in Node, and the requests that it has yet to answer.
import { invalid, messageOf, OcrcError } from "./errors.js";

/** @import { Status } from "./errors.js" */
/** @import { Pixels } from "./inputs.js" */
/** @import { openSettings, readSettings } from "./options.js" */

/**
 * @typedef {{plan: Uint8Array, settings: ReturnType<typeof openSettings>}
 *   | {picture: Pixels | ImageBitmap, settings: ReturnType<typeof readSettings>}} Request
 */

/**
 * With a status, the text is an error's message. CLOSED means that the worker is of no more use.
 * @typedef {{id: number, text: string, status?: Status}} Answer
 */

const nodeThreads = globalThis.process?.getBuiltinModule?.("node:worker_threads");

// A page has this only if it is cross-origin isolated, and in WebKitGTK not even then.
export const mayShareMemory = typeof SharedArrayBuffer !== "undefined";

export class Link {
  /** @type {Pick<Worker, "postMessage" | "terminate"> & {ref?(): void, unref?(): void}} */
  #worker;
  /** @type {Map<number, {resolve(text: string): void, reject(error: OcrcError): void}>} */
  #waiting = new Map();
  #lastId = 0;
  /** @type {OcrcError | undefined} */
  #end;

  constructor() {
    if (nodeThreads) {
      // The program's own options, such as --input-type, would stop the worker.
      const worker = new nodeThreads.Worker(new URL("./worker.js", import.meta.url), { execArgv: [] });
      worker.on("message", (answer) => this.#take(answer));
      worker.on("error", (error) => this.#stop(error.message));
      this.#worker = worker;
    } else {
      // Bundlers look for this very form.
      const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      worker.onmessage = (event) => this.#take(event.data);
      worker.onerror = (event) => this.#stop(event.message ?? "worker.js could not be loaded");
      this.#worker = worker;
    }
  }

  /**
   * @param {Request} request
   * @param {Transferable} given The part of it that moves to the worker.
   * @returns {Promise<string>}
   */
  ask(request, given) {
    if (this.#end) return Promise.reject(this.#end);
    const id = ++this.#lastId;
    try {
      this.#worker.postMessage({ ...request, id }, [given]);
    } catch (thrown) {
      return Promise.reject(
        invalid(`the picture is from another origin, and needs CORS: ${messageOf(thrown)}`),
      );
    }
    this.#worker.ref?.();
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  close(reason = "the reader is closed. Open another.") {
    this.#end ??= new OcrcError("CLOSED", reason);
    this.#worker.terminate();
    for (const { reject } of this.#waiting.values()) reject(this.#end);
    this.#waiting.clear();
  }

  /** @param {string} cause */
  #stop(cause) {
    this.close(
      `the reader's worker stopped: ${cause}. It needs WebAssembly with SIMD and shared memory, ` +
        "and all the package's files.",
    );
  }

  /** @param {Answer} answer */
  #take({ id, text, status }) {
    if (status === "CLOSED") return this.#stop(text);
    const waiter = this.#waiting.get(id);
    this.#waiting.delete(id);
    // An idle reader does not keep Node from ending.
    if (this.#waiting.size === 0) this.#worker.unref?.();
    if (status) waiter?.reject(new OcrcError(status, text));
    else waiter?.resolve(text);
  }
}
