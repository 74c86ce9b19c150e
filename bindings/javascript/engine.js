// The runtime in its WebAssembly module. Its calls block, so it lives in a worker.
import { invalid, messageOf, OcrcError } from "./errors.js";

/** @import { Status } from "./errors.js" */
/** @import { Pixels } from "./inputs.js" */
/** @import { InstructionSet, openSettings, readSettings } from "./options.js" */

const PAGES_IN_MIB = 16;
const FIRST_MIB = 16;

/** @type {Record<number, Status>} */
const STATUSES = { 1: "INVALID_ARGUMENT", 2: "OUT_OF_MEMORY", 4: "BAD_PLAN", 8: "TOO_LARGE" };

// A module with one function, which takes a vector and gives f32x4.relaxed_madd of it.
const RELAXED_PROBE = Uint8Array.of(
  0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 6, 1, 0x60, 1, 0x7b, 1, 0x7b, 3, 2, 1, 0,
  10, 13, 1, 11, 0, 0x20, 0, 0x20, 0, 0x20, 0, 0xfd, 0x85, 2, 0x0b,
);

/** @type {(text: string) => Uint8Array} */
const cString = (text) => new TextEncoder().encode(`${text}\0`);

export class Engine {
  #module;
  #memory;
  #memoryMiB;

  /**
   * @param {WasmModule} module
   * @param {WebAssembly.Memory} memory
   * @param {number} memoryMiB
   */
  constructor(module, memory, memoryMiB) {
    this.#module = module;
    this.#memory = memory;
    this.#memoryMiB = memoryMiB;
  }

  /**
   * @param {Uint8Array} plan
   * @param {ReturnType<typeof openSettings>} settings
   */
  static async open(plan, { threads, instructionSet, memoryMiB }) {
    const isRelaxed = instructionSet !== "wasm-simd" && WebAssembly.validate(RELAXED_PROBE);
    const { default: make } = isRelaxed
      ? await import("./wasm/relaxed.js")
      : await import("./wasm/simd.js");
    // Any page may make shared memory. Only passing it to another thread needs isolation.
    const wasmMemory = new WebAssembly.Memory({
      initial: FIRST_MIB * PAGES_IN_MIB,
      maximum: memoryMiB * PAGES_IN_MIB,
      shared: true,
    });
    const module = await make({ wasmMemory, helpers: threads - 1 });
    const engine = new Engine(module, wasmMemory, memoryMiB);
    const named = engine.#copyIn(cString(instructionSet ?? ""));
    engine.#check(module._open_plan(engine.#copyIn(plan), plan.length, threads, named));
    if (!module._reads_text()) {
      throw invalid("this plan is a plain network and cannot read text. Compile an OCR plan.");
    }
    return engine;
  }

  get instructionSet() {
    return /** @type {InstructionSet} */ (this.#module.UTF8ToString(this.#module._instruction_set()));
  }

  /**
   * Gives the page as JSON.
   * @param {Pixels} pixels
   * @param {ReturnType<typeof readSettings>} settings
   */
  read({ width, height, data }, settings) {
    const module = this.#module;
    /** @type {number[]} */
    const copies = [];
    try {
      const { thresholds, allow, deny, regions } = settings;
      for (const bytes of [data, thresholds, cString(allow), cString(deny), regions]) {
        copies.push(this.#copyIn(bytes));
      }
      const [dataAt, thresholdsAt, allowAt, denyAt, regionsAt] = copies;
      this.#check(module._read_pixels(
        dataAt, width, height, data.length / (width * height), settings.isOneLine, settings.flags,
        settings.order, thresholdsAt, allowAt, denyAt, regionsAt, regions.length / 4,
        settings.jsonFlags,
      ));
      return module.UTF8ToString(module._last_json());
    } finally {
      for (const copy of copies) module._free(copy);
    }
  }

  /** @param {ArrayBufferView} bytes */
  #copyIn({ buffer, byteOffset, byteLength }) {
    const pointer = byteLength < 2 ** 31 ? this.#module._malloc(byteLength) : 0;
    if (pointer === 0) throw this.#outOfMemory();
    new Uint8Array(this.#memory.buffer).set(new Uint8Array(buffer, byteOffset, byteLength), pointer);
    return pointer;
  }

  #outOfMemory() {
    return new OcrcError(
      "OUT_OF_MEMORY",
      `out of memory, of which ${this.#memoryMiB} MiB are allowed. Raise memoryMiB, or use a ` +
        "smaller picture or model.",
    );
  }

  /** @param {number} number An ocrc_status. */
  #check(number) {
    if (number === 0) return;
    const status = STATUSES[number] ?? "UNSUPPORTED";
    if (status === "OUT_OF_MEMORY") throw this.#outOfMemory();
    const message = this.#module.UTF8ToString(this.#module._ocrc_error_message());
    throw new OcrcError(status, message.replace("OCRC_CPU_ISA", "instructionSet"));
  }
}

/** @type {(bitmap: ImageBitmap) => Pixels} */
export function pixelsOf(bitmap) {
  const { width, height } = bitmap;
  try {
    const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    if (!context) throw new Error("there is no such canvas");
    context.drawImage(bitmap, 0, 0);
    const pixels = context.getImageData(0, 0, width, height);
    // A canvas that is too large gives clear pixels, and no other sign.
    if (context.isContextLost?.()) throw new Error("the canvas was lost");
    return pixels;
  } catch (thrown) {
    throw new OcrcError(
      "TOO_LARGE",
      `this browser cannot draw a ${width}x${height} picture (${messageOf(thrown)}). Shrink it.`,
    );
  } finally {
    bitmap.close();
  }
}
