// Which WebAssembly module is in use.

import { WaymeshError } from "./error.js";
import type * as Full from "./wasm/full.js";
import type * as Runtime from "./wasm/runtime.js";

/** Where the WebAssembly is, or the WebAssembly itself. */
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

/** @internal */
export type Engine = typeof Runtime;

/** @internal */
export const loaded: { runtime?: Engine; full?: typeof Full; fullModule?: WebAssembly.Module } = {};

/** @internal */
export function engine(): Engine {
  return loaded.full ? (loaded.full as unknown as Engine) : (loaded.runtime ?? notReady());
}

/** @internal */
export function fullEngine(): typeof Full {
  return loaded.full ?? notReady();
}

function notReady(): never {
  throw new WaymeshError("Waymesh is not loaded yet: call `await init()` first");
}

/**
 * One of Node's own modules, by a call that bundlers leave alone. It is `undefined` in a browser.
 * @internal
 */
export function nodeModule<T>(name: string): T | undefined {
  return globalThis.process?.getBuiltinModule?.(name) as T | undefined;
}

/** @internal */
export async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) return WebAssembly.compile(source);
  const files = nodeModule<typeof import("node:fs/promises")>("node:fs/promises");
  if (files && source instanceof URL && source.protocol === "file:") {
    return WebAssembly.compile(await files.readFile(source));
  }
  const response = typeof source === "string" || source instanceof URL ? await fetch(source) : source;
  // Many servers answer for a missing file with their front page.
  if (!response.ok || response.headers.get("content-type")?.startsWith("text/html")) {
    throw new WaymeshError(`there is no WebAssembly at "${response.url}"; give init() its address`);
  }
  return WebAssembly.compile(await response.arrayBuffer());
}

/**
 * Makes calls share one load, unless that fails.
 * @internal
 */
export function once(load: (source?: WasmSource) => Promise<void>): (source?: WasmSource) => Promise<void> {
  let loading: Promise<void> | undefined;
  return (source) =>
    (loading ??= load(source).catch((error) => {
      loading = undefined;
      throw error;
    }));
}
