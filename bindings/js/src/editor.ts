import { cornersOf, type Indices } from "./bake.js";
import type { Gate, Obstacle, Volume } from "./level.js";
import type { Link } from "./navmesh.js";
import { bytesOf, floats, json, type Point, type Points, type Rotation } from "./values.js";
import type { WorldHandle } from "./wasm/full.js";

/** Names one of a world's things. It is never given twice, and means the same after a restore on any machine. */
export type Id = string;
/** A world in a worker answers later. */
export type Answer<InWorker, T> = InWorker extends true ? Promise<T> : T;

/** @internal */
export type Call = Exclude<keyof WorldHandle, symbol>;

/** The calls that a world has, in a worker or not. Changes take effect at the next update. */
export abstract class WorldEditor<InWorker extends boolean> {
  abstract readonly navmesh: { readonly dimensions: number };

  /** @internal */
  protected abstract call<Name extends Call>(
    name: Name,
    ...values: Parameters<WorldHandle[Name]>
  ): Answer<InWorker, ReturnType<WorldHandle[Name]>>;

  addObstacle(obstacle: Obstacle): Answer<InWorker, Id> {
    return this.call("add_obstacle", json(obstacle));
  }

  addVolume(volume: Volume): Answer<InWorker, Id> {
    return this.call("add_volume", json(volume));
  }

  addGate(gate: Gate): Answer<InWorker, Id> {
    return this.call("add_gate", json(gate));
  }

  addLink(link: Link): Answer<InWorker, Id> {
    return this.call("add_link", json(link));
  }

  /** Triangles to walk on or round, such as a bridge. */
  addMesh(positions: Points, indices?: Indices, area = "walk"): Answer<InWorker, Id> {
    return this.call("add_mesh", floats(positions, this.navmesh.dimensions), cornersOf(indices), area);
  }

  /** A thing of the level's own or the game's, by its name. A placement is a moving surface. */
  find(kind: "obstacle" | "volume" | "gate" | "mesh" | "placement", name: string): Answer<InWorker, Id> {
    return this.call("find", kind, name);
  }

  /** A rotation may be degrees about the up axis. With none, it is not turned. Setting what is already set costs almost nothing. */
  setPose(id: Id, position: Point, rotation?: Rotation | number): Answer<InWorker, void> {
    const turn = typeof rotation === "number" ? { angle: rotation } : { rotation };
    return this.call("set_pose", id, json({ position, ...turn }));
  }

  remove(id: Id): Answer<InWorker, void> {
    return this.call("remove", id);
  }

  setGateOpen(name: string, isOpen: boolean): Answer<InWorker, void> {
    return this.call("set_gate_open", name, isOpen);
  }

  /** Keeps only the tiles near these points loaded. */
  streamAround(centers: Points, radius: number): Answer<InWorker, void> {
    return this.call("stream_around", floats(centers, this.navmesh.dimensions), radius);
  }

  /** Whether every change has taken effect. */
  isSettled(): Answer<InWorker, boolean> {
    return this.call("is_settled");
  }

  /** The links with an end that finds no ground. */
  looseLinks(): Answer<InWorker, Id[]> {
    return this.call("loose_links");
  }

  /** What is amiss in the meshes that the last update took up. */
  warnings(): Answer<InWorker, string[]> {
    return this.call("warnings");
  }

  /** How it differs from its level. */
  save(): Answer<InWorker, Uint8Array> {
    return this.call("save");
  }

  /** Names the saved changes that no longer apply, since the level has been patched. */
  restore(saved: BufferSource | Uint8Array): Answer<InWorker, string[]> {
    return this.call("restore", bytesOf(saved));
  }

  /** Two worlds with one hash settle to the same tiles. */
  hash(): Answer<InWorker, bigint> {
    return this.call("hash");
  }
}
