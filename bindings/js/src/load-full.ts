// Apart from index.ts, which starts the worker, since the worker needs it too.

import { compile, loaded, type WasmSource } from "./engine.js";
import * as full from "./wasm/full.js";

/** @internal */
export async function loadFull(source: WasmSource): Promise<void> {
  loaded.fullModule = await compile(source);
  await full.default({ module_or_path: loaded.fullModule });
  loaded.full = full;
}
