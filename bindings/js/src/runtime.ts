// Queries and crowds alone, for a game that loads baked files.

import { compile, loaded, once } from "./engine.js";
import * as runtime from "./wasm/runtime.js";

export * from "./shared.js";

/** Loads the WebAssembly, from beside the package unless it is told where. Await it before any other call. */
export const init = once(async (source = new URL("./wasm/runtime_bg.wasm", import.meta.url)) => {
  await runtime.default({ module_or_path: await compile(source) });
  loaded.runtime = runtime;
});
