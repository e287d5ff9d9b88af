import { engine, fullEngine } from "./engine.js";
import { WaymeshError } from "./error.js";
import type { BakeOptions, FileOptions, Progress } from "./level.js";
import { NavMesh } from "./navmesh.js";
import { consume, floats, json, whole, type Points } from "./values.js";
import type { SceneHandle } from "./wasm/full.js";

/** Three for each triangle, anticlockwise seen from above a floor. With none, each three points are a triangle. */
export type Indices = ArrayLike<number> | null | undefined;

/** @internal */
export type SceneArguments = ConstructorParameters<typeof SceneHandle>;
type Listeners = Pick<BakeOptions, "onProgress" | "onWarning">;

/** Bakes triangles into a navmesh. */
export function bake(positions: Points, indices?: Indices, options: BakeOptions = {}): NavMesh {
  const scene = sceneArguments(positions, indices, options);
  return new NavMesh(
    engine(),
    runBake(scene, options, (handle, onTile) => handle.bake(onTile)),
  );
}

/** Bakes triangles into a `.waymesh` file, for `NavMesh.fromBytes`, `World.fromBytes` or the native library. */
export function bakeToBytes(positions: Points, indices?: Indices, options: FileOptions = {}): Uint8Array {
  const { rebuildable = true, ...rest } = options;
  return bakeScene(sceneArguments(positions, indices, rest), rebuildable, options);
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
export function sceneArguments(positions: Points, indices: Indices, options: BakeOptions): SceneArguments {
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
  const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const settings = Object.entries(rest).filter(([name]) => name !== "onProgress" && name !== "onWarning");
  const agent = Object.fromEntries(settings.map(([name, value]) => [snakeCase(name), value]));
  const areaNames = [...new Set(["walk", ...Array.from(triangleAreas)])];
  const numbers = Uint8Array.from(triangleAreas, (name) => areaNames.indexOf(name));
  const scene = {
    agent,
    areas: Object.entries(areas),
    areaNames,
    obstacles,
    volumes,
    gates,
    links,
    generatedLinks,
    seeds,
  };
  return [floats(positions), cornersOf(indices), numbers, json(scene)];
}

/** @internal */
export function cornersOf(indices: Indices): Uint32Array | undefined {
  if (indices === null || indices === undefined) return undefined;
  if (indices instanceof Uint32Array) return indices;
  if (typeof indices.length !== "number")
    throw new WaymeshError("the indices must be an array, a typed array or null");
  return Uint32Array.from(indices, (index) => whole(index, "an index"));
}
