// Bakes and rebuilds that leave the main thread free.

import { sceneArguments, type Indices } from "./bake.js";
import { Channel } from "./channel.js";
import { WorldEditor, type Call } from "./editor.js";
import { engine, fullEngine } from "./engine.js";
import { WaymeshError } from "./error.js";
import type { FileOptions, FloorPlan, Progress } from "./level.js";
import type { Update } from "./messages.js";
import { NavMesh } from "./navmesh.js";
import { bytesOf, type Points, type Vec3 } from "./values.js";
import type { NavMeshHandle, WorldHandle } from "./wasm/full.js";

/** The upkeep of the search tables takes about this long before it lets a frame in. */
const SLICE_MILLISECONDS = 2;
const UPKEEP_STEPS = 1000;

/** As `bakeToBytes`. The signal ends the bake at once. */
export async function bakeInWorker(
  ground: Points | FloorPlan,
  indices?: Indices,
  options: FileOptions & { signal?: AbortSignal } = {},
): Promise<Uint8Array> {
  const { rebuildable = true, signal, ...rest } = options;
  signal?.throwIfAborted();
  const [scene, channel] = [sceneArguments(ground, indices, rest), new Channel()];
  const abort = () => channel.close(signal?.reason);
  signal?.addEventListener("abort", abort);
  try {
    return await channel.run({ kind: "bake", scene, rebuildable }, rest);
  } finally {
    signal?.removeEventListener("abort", abort);
    channel.close();
  }
}

/** A world whose tiles are rebuilt in a worker. Its calls are done in order, and queries stay on this thread. */
export class WorkerWorld<V = Vec3> extends WorldEditor<true> {
  /** As it is at the latest update. It is always the same object, so its queries and crowds stay good. */
  readonly navmesh: NavMesh<V>;
  readonly #mirror: NavMeshHandle;
  readonly #channel: Channel;

  private constructor(mirror: NavMeshHandle, channel: Channel) {
    super();
    this.navmesh = new NavMesh<V>(engine(), mirror, true);
    this.#mirror = mirror;
    this.#channel = channel;
  }

  /** As `World.fromBytes`. */
  static async fromBytes<V = Vec3>(
    bytes: BufferSource | Uint8Array,
    agentType?: string,
  ): Promise<WorkerWorld<V>> {
    const [mirror, channel] = [
      fullEngine().NavMeshHandle.from_bytes(bytesOf(bytes), agentType),
      new Channel(),
    ];
    await channel.run({ kind: "open", bytes: bytesOf(bytes), agentType }).catch((error) => {
      channel.close();
      throw error;
    });
    return new WorkerWorld<V>(mirror, channel);
  }

  /** Rebuilds what has changed, lets it all take effect together, and gives how many tiles came out different. */
  async update({ onProgress }: { onProgress?: (progress: Progress) => void } = {}): Promise<number> {
    // The changes must be taken whatever the listener does, or the navmesh would miss them for good.
    const report = (progress: Progress) => queueMicrotask(() => onProgress?.(progress));
    const { changes, tileCount, error } = await this.#channel.run<Update>(
      { kind: "update" },
      { onProgress: report },
    );
    this.#mirror.take_changes(changes);
    for (let since = performance.now(); !this.#mirror.catch_up(UPKEEP_STEPS);) {
      if (performance.now() < since + SLICE_MILLISECONDS) continue;
      await new Promise((resolve) => setTimeout(resolve));
      since = performance.now();
    }
    if (error !== undefined) throw new WaymeshError(error);
    return tileCount;
  }

  /** Ends the worker. The navmesh stays as it is. */
  close(): void {
    this.#channel.close();
  }

  /** @internal */
  protected call<Name extends Call>(name: Name, ...values: Parameters<WorldHandle[Name]>) {
    return this.#channel.run<ReturnType<WorldHandle[Name]>>({ kind: "call", name, values });
  }
}
