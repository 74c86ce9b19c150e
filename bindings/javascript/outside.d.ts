// The types of what tsc cannot see: the modules that Emscripten writes, and the little of Node in use.

/** module.cpp says what these do. A pointer is a number. */
interface WasmModule {
  _malloc(size: number): number;
  _free(pointer: number): void;
  _ocrc_error_message(): number;
  _open_plan(plan: number, size: number, threads: number, instructionSet: number): number;
  _instruction_set(): number;
  _reads_text(): number;
  _read_pixels(
    pixels: number, width: number, height: number, channels: number, isOneLine: boolean,
    flags: number, order: number, thresholds: number, allow: number, deny: number,
    regions: number, regionCount: number, jsonFlags: number,
  ): number;
  _last_json(): number;
  UTF8ToString(pointer: number): string;
}

type MakeModule = (given: { wasmMemory: WebAssembly.Memory; helpers: number }) => Promise<WasmModule>;

declare module "*/simd.js" {
  const make: MakeModule;
  export default make;
}

declare module "*/relaxed.js" {
  const make: MakeModule;
  export default make;
}

interface NodeWorker extends Pick<Worker, "postMessage" | "terminate"> {
  on(event: "message", listener: (message: never) => void): void;
  on(event: "error", listener: (error: Error) => void): void;
  ref(): void;
  unref(): void;
}

interface NodeModules {
  "node:fs/promises": { readFile(path: string | URL): Promise<Uint8Array> };
  "node:worker_threads": {
    Worker: new (script: URL, options: { execArgv: string[] }) => NodeWorker;
    parentPort: MessagePort;
  };
}

declare var process:
  | { getBuiltinModule?<Name extends keyof NodeModules>(name: Name): NodeModules[Name] }
  | undefined;
