// The whole package.

import { once } from "./engine.js";
import { loadFull } from "./load-full.js";

export { bake, bakeToBytes, type Indices } from "./bake.js";
export type { Id } from "./editor.js";
export type * from "./level.js";
export { bakeInWorker, WorkerWorld } from "./in-worker.js";
export * from "./shared.js";
export { World } from "./world.js";

/** Loads the WebAssembly, from beside the package unless it is told where. Await it before any other call. */
export const init = once((source = new URL("./wasm/full_bg.wasm", import.meta.url)) => loadFull(source));
