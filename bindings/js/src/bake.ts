import { engine, fullEngine } from "./engine.js";
import { WaymeshError } from "./error.js";
import type { BakeOptions, FileOptions, FloorPlan, Progress } from "./level.js";
import { NavMesh } from "./navmesh.js";
import { consume, floats, json, whole, type Points, type Vec2, type Vec3 } from "./values.js";
import type { SceneHandle } from "./wasm/full.js";

/** Three for each triangle, anticlockwise seen from above a floor. With none, each three points are a triangle. */
export type Indices = ArrayLike<number> | null | undefined;

/** @internal */
export type SceneArguments = ConstructorParameters<typeof SceneHandle>;
type Listeners = Pick<BakeOptions, "onProgress" | "onWarning">;

/** Bakes triangles into a navmesh. */
export function bake(positions: Points, indices?: Indices, options?: BakeOptions): NavMesh<Vec3>;
/** Bakes a 2D level. */
export function bake(plan: FloorPlan, indices?: null, options?: BakeOptions): NavMesh<Vec2>;
export function bake(
  ground: Points | FloorPlan,
  indices?: Indices,
  options: BakeOptions = {},
): NavMesh<Vec2 | Vec3> {
  const scene = sceneArguments(ground, indices, options);
  return new NavMesh(
    engine(),
    runBake(scene, options, (handle, onTile) => handle.bake(onTile)),
  );
}

/** Bakes a level into a `.waymesh` file, for `NavMesh.fromBytes`, `World.fromBytes` or the native library. */
export function bakeToBytes(
  ground: Points | FloorPlan,
  indices?: Indices,
  options: FileOptions = {},
): Uint8Array {
  const { rebuildable = true, ...rest } = options;
  return bakeScene(sceneArguments(ground, indices, rest), rebuildable, options);
}

/** @internal */
export function bakeScene(scene: SceneArguments, rebuildable: boolean, listeners: Listeners): Uint8Array {
  return runBake(scene, listeners, (handle, onTile) => handle.bake_to_bytes(rebuildable, onTile));
}

function runBake<T>(
  scene: SceneArguments,
  { onProgress, onWarning = console.warn }: Listeners,
  run: (handle: SceneHandle, onTile?: (done: number, total: number) => void) => T,
): T {
  // An exception must not pass through the WebAssembly, which would skip its cleaning up.
  const thrown: unknown[] = [];
  const report = (progress: Progress) => {
    try {
      if (thrown.length === 0) onProgress?.(progress);
    } catch (error) {
      thrown.push(error);
    }
  };
  return consume(new (fullEngine().SceneHandle)(...scene), (handle) => {
    try {
      const result = run(handle, onProgress && ((done, total) => report({ done, total })));
      if (thrown.length > 0) throw thrown[0];
      return result;
    } finally {
      handle.warnings().forEach((warning) => onWarning(warning));
    }
  });
}

/** @internal */
export function sceneArguments(
  ground: Points | FloorPlan,
  indices: Indices,
  options: BakeOptions,
): SceneArguments {
  const {
    areas = {},
    triangleAreas = [],
    obstacles,
    volumes,
    gates,
    links,
    generatedLinks,
    seeds,
    ...rest
  } = options;
  const agent = { ...rest, onProgress: undefined, onWarning: undefined };
  const areaNames = [...new Set(["walk", ...Array.from(triangleAreas)])];
  const numbers = Uint8Array.from(triangleAreas, (name) => areaNames.indexOf(name));
  const scene = {
    agent,
    areas: Object.entries(areas),
    obstacles,
    volumes,
    gates,
    links,
    generatedLinks,
    seeds,
  };
  if (ground instanceof Object && "outlines" in ground) {
    const [outlines, holes] = [ground.outlines, ground.holes ?? []].map((rings) => rings.map(pairsOf));
    return [undefined, undefined, numbers, areaNames, json({ ...scene, outlines, holes })];
  }
  return [floats(ground, 3), cornersOf(indices), numbers, areaNames, json(scene)];
}

function pairsOf(ring: Points): number[][] {
  const numbers = floats(ring, 2);
  if (numbers.length % 2 === 1)
    throw new WaymeshError(`${numbers.length} numbers are not points, which have 2 each`);
  return Array.from({ length: numbers.length / 2 }, (_, at) => [numbers[2 * at], numbers[2 * at + 1]]);
}

/** @internal */
export function cornersOf(indices: Indices): Uint32Array | undefined {
  if (indices === null || indices === undefined) return undefined;
  if (indices instanceof Uint32Array) return indices;
  if (typeof indices.length !== "number")
    throw new WaymeshError("the indices must be an array, a typed array or null");
  return Uint32Array.from(indices, (index) => whole(index, "an index"));
}
