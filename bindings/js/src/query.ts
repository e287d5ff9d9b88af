import type { NearestWall, Path, Polygon, Ray, Wall } from "./answers.js";
import { Corridor } from "./corridor.js";
import type { Engine } from "./engine.js";
import {
  parse,
  count,
  floats,
  vector,
  vectorOrNull,
  whole,
  xyz,
  type Point,
  type Points,
  type Vec3,
} from "./values.js";
import type { QueryHandle } from "./wasm/runtime.js";

/** Changes to the level's own costs and rules. Areas and gates go by their names. */
export interface Filter {
  costs?: Record<string, number>;
  /** Areas to keep off. */
  exclude?: string[];
  /** Gates to take as shut. */
  locked?: string[];
  /** Masks for the flags of an imported Detour navmesh, and of links. */
  includeFlags?: number;
  excludeFlags?: number;
}

export interface QueryOptions {
  /** From the baked one up. */
  radius?: number;
  /** Up to the bake's `maxHeight`. */
  height?: number;
  filter?: Filter;
  /** A fast path may cost up to 10% more than the shortest, which is the default. */
  quality?: "shortest" | "fast";
  /** How far a point may be from the ground in plan view: by default four radii. */
  snapAcross?: number;
  /** Likewise up or down: by default the agent's height. */
  snapUp?: number;
  /** The one layer that points snap to. */
  layer?: string;
  /** Whether paths have a point at each fold of the ground too, for drawing. */
  onGround?: boolean;
}

/** A path that is found over several frames. */
export interface PathSearch<V = Vec3> {
  /** Takes about this many steps, and gives the path once there is one. */
  advance(budget: number): Path<V> | null;
}

/** Questions about a navmesh as it is when they are asked. Each point snaps to the nearest ground. */
export class Query<V = Vec3> {
  /** How many coordinates a point has. */
  readonly dimensions: number;
  readonly #handle: QueryHandle;
  readonly #engine: Engine;

  /** @internal */
  constructor(engine: Engine, handle: QueryHandle, dimensions: number) {
    this.dimensions = dimensions;
    this.#engine = engine;
    this.#handle = handle;
  }

  /** The shortest way. */
  path(start: Point, goal: Point): Path<V> {
    const [from, to] = [xyz(start), xyz(goal)];
    return this.#pathIf(this.#handle.path(from[0], from[1], from[2], to[0], to[1], to[2]));
  }

  /** The way to whichever goal is cheapest to reach, in one search. `goal` is its number, or -1 if the path is off-mesh. */
  pathToNearest(start: Point, goals: Points): Path<V> & { goal: number } {
    const goal = this.#handle.path_to_nearest(...xyz(start), floats(goals, this.dimensions)) ?? -1;
    return { ...this.#pathIf(goal >= 0), goal };
  }

  /** Begins a search for `path`'s answer, on the navmesh as it is now. */
  search(start: Point, goal: Point): PathSearch<V> {
    const search = this.#handle.search(...xyz(start), ...xyz(goal));
    const isDone = (budget: number) => search?.advance(count(budget, "the budget")) ?? true;
    return { advance: (budget) => (isDone(budget) ? this.#pathIf(search !== undefined) : null) };
  }

  /** A walker at `start`, whose way is kept up to date as it and the ground change. */
  corridor(start: Point): Corridor<V> {
    return new Corridor<V>(this.#handle.corridor(...xyz(start)));
  }

  canReach(start: Point, goal: Point): boolean {
    return this.#handle.can_reach(...xyz(start), ...xyz(goal));
  }

  /** The cost of the way to each goal, in one search. It is `Infinity` if there is none within the limit. */
  distances(start: Point, goals: Points, limit = Infinity): Float32Array {
    return this.#handle.distances(...xyz(start), floats(goals, this.dimensions), limit);
  }

  /** The nearest ground, if any is near. */
  nearest(point: Point): V | null {
    return vectorOrNull(this.#handle.nearest(...xyz(point)));
  }

  /** The height of the ground straight above or below, if any is near. */
  heightAt(point: Point): number | null {
    return this.#handle.height_at(...xyz(point)) ?? null;
  }

  /** How far a straight walk gets. */
  raycast(start: Point, target: Point): Ray<V> {
    const ray = this.#handle.raycast(...xyz(start), ...xyz(target));
    const normal =
      ray.length > 2 + this.dimensions ? vector<V>(ray, 2 + this.dimensions, this.dimensions) : null;
    return { isClear: ray[1] === 1, stop: vector(ray, 2, this.dimensions), share: ray[0], normal };
  }

  /** Where a short move ends that slides along walls. */
  moveAlong(start: Point, target: Point): V {
    return vector(this.#handle.move_along(...xyz(start), ...xyz(target)));
  }

  /** A point anywhere on the ground, if there is any. A seed gives the same one on every machine. */
  randomPoint(seed = anySeed()): V | null {
    return vectorOrNull(this.#handle.random_point(whole(seed, "the seed")));
  }

  /** Likewise, on ground that can be reached without leaving a circle. */
  randomPointNear(center: Point, radius: number, seed = anySeed()): V {
    return vector(this.#handle.random_point_near(...xyz(center), radius, whole(seed, "the seed")));
  }

  nearestWall(center: Point, radius = Infinity): NearestWall<V> | null {
    const found = this.#handle.nearest_wall(...xyz(center), radius);
    if (!found) return null;
    const point = vector<V>(found, 3 * this.dimensions, this.dimensions);
    return { ...this.#wall(found, 0), point, distance: found[4 * this.dimensions] };
  }

  wallsNear(center: Point, radius: number): Wall<V>[] {
    const found = this.#handle.walls_near(...xyz(center), radius);
    return Array.from({ length: found.length / (3 * this.dimensions) }, (_, number) =>
      this.#wall(found, number),
    );
  }

  /** Connected or not. */
  polygonsInBox(corner: Point, opposite: Point): Polygon<V>[] {
    return parse(this.#handle.polygons_in_box(...xyz(corner), ...xyz(opposite)));
  }

  /** Those that can be reached without leaving the circle. */
  polygonsInCircle(center: Point, radius: number): Polygon<V>[] {
    return parse(this.#handle.polygons_in_circle(...xyz(center), radius));
  }

  /** Those that can be reached without leaving a convex shape. */
  polygonsInShape(start: Point, shape: Points): Polygon<V>[] {
    return parse(this.#handle.polygons_in_shape(...xyz(start), floats(shape, this.dimensions)));
  }

  /** Those that can be reached within a cost, cheapest first. */
  reachableWithin(start: Point, cost: number): (Polygon<V> & { cost: number })[] {
    return parse(this.#handle.reachable_within(...xyz(start), cost));
  }

  /** Lets go of its memory now. There is no need to call it, as the garbage collector does the same in time. */
  free(): void {
    this.#handle.free();
  }

  #wall(numbers: Float32Array, number: number): Wall<V> {
    const [from, to, normal] = [0, 1, 2].map((part) =>
      vector<V>(numbers, (3 * number + part) * this.dimensions, this.dimensions),
    );
    return { ends: [from, to], normal };
  }

  #pathIf(isFound: boolean): Path<V> {
    if (!isFound)
      return { status: "off-mesh", points: new Float32Array(), length: 0, cost: 0, crossings: [] };
    const engine = this.#engine;
    return {
      status: engine.path_is_complete() ? "complete" : "partial",
      points: this.#handle.path_points(),
      length: engine.path_length(),
      cost: engine.path_cost(),
      crossings: engine.path_has_crossings() ? parse(this.#handle.path_crossings()) : [],
    };
  }
}

function anySeed(): number {
  return Math.floor(Math.random() * 2 ** 32);
}
