import type { Crossing } from "./answers.js";
import { parse, count, vector, xyz, type Point, type Vec3 } from "./values.js";
import type { CorridorHandle } from "./wasm/runtime.js";

/** The way from a walker to its goal, for a game that does its own steering. It repairs itself as the ground changes. */
export class Corridor<V = Vec3> {
  readonly #handle: CorridorHandle;

  /** @internal */
  constructor(handle: CorridorHandle) {
    this.#handle = handle;
  }

  get position(): V {
    return vector(this.#handle.position());
  }

  get status(): "complete" | "partial" {
    return this.#handle.is_complete() ? "complete" : "partial";
  }

  /** The corners end at its start. Once there, and when it is ready, call `cross`. */
  get nextCrossing(): Crossing<V> | null {
    return parse(this.#handle.next_crossing());
  }

  plan(goal: Point): void {
    this.#handle.plan(...xyz(goal));
  }

  /** The coordinates of up to this many of the corners ahead. */
  corners(most = 1): Float32Array {
    return this.#handle.corners(count(most, "the number of corners"));
  }

  /** Moves the walker a little way, sliding along walls, and gives where it then is. */
  moveTo(target: Point): V {
    return vector(this.#handle.move_to(...xyz(target)));
  }

  /** Likewise for the goal. */
  moveGoal(target: Point): V {
    return vector(this.#handle.move_goal(...xyz(target)));
  }

  /** Cuts out a detour that the walker has been pushed into, and says whether there was one. */
  shorten(): boolean {
    return this.#handle.shorten();
  }

  /** Puts the walker at the end of the next crossing. */
  cross(): V {
    return vector(this.#handle.cross());
  }
}
