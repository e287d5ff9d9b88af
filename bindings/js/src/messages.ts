// What a page and its worker say to each other.

import type { SceneArguments } from "./bake.js";
import type { Call } from "./editor.js";
import type { Progress } from "./level.js";

/** @internal */
export type Job =
  | { kind: "load"; module: WebAssembly.Module }
  | { kind: "bake"; scene: SceneArguments; rebuildable: boolean }
  | { kind: "open"; bytes: Uint8Array; agentType?: string }
  | { kind: "call"; name: Call; values: unknown[] }
  | { kind: "update" };

/**
 * Jobs are done in order, so each reply is for the earliest that has not ended.
 * @internal
 */
export type Reply = { progress: Progress } | { warning: string } | { value: unknown } | { error: string };

/**
 * A world whose update fails has still changed.
 * @internal
 */
export interface Update {
  changes: Uint8Array;
  tileCount: number;
  error?: string;
}
