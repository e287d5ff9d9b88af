import { WorldEditor, type Call } from "./editor.js";
import { engine, fullEngine } from "./engine.js";
import { NavMesh } from "./navmesh.js";
import { bytesOf, type Vec3 } from "./values.js";
import type { WorldHandle } from "./wasm/full.js";

/** A level that changes while the game runs. */
export class World<V = Vec3> extends WorldEditor<false> {
  /** As it is at the latest update. It is always the same object, so its queries and crowds stay good. */
  readonly navmesh: NavMesh<V>;
  readonly #handle: WorldHandle;

  private constructor(handle: WorldHandle) {
    super();
    this.#handle = handle;
    this.navmesh = new NavMesh<V>(engine(), handle.navmesh(), true);
  }

  /** Loads a `.waymesh` file. Its navmesh is that of the first agent type, or of the one that is named. */
  static fromBytes<V = Vec3>(bytes: BufferSource | Uint8Array, agentType?: string): World<V> {
    return new World<V>(fullEngine().WorldHandle.from_bytes(bytesOf(bytes), agentType));
  }

  /**
   * Rebuilds the tiles that changes have touched, and gives how many came out different. With a time, it leaves the
   * rest for later updates, so that machines in lockstep would not agree.
   */
  update(milliseconds = Infinity): number {
    this.#handle.work(milliseconds);
    return this.#handle.commit();
  }

  /** Lets go of its memory now. There is no need to call it, as the garbage collector does the same in time. */
  free(): void {
    this.navmesh.free();
    this.#handle.free();
  }

  /** @internal */
  protected call<Name extends Call>(name: Name, ...values: Parameters<WorldHandle[Name]>) {
    return Reflect.apply(this.#handle[name], this.#handle, values) as ReturnType<WorldHandle[Name]>;
  }
}
