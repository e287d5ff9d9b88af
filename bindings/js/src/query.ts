import type { NearestWall, Path, Polygon, Ray, Wall } from "./answers.js";
import { Corridor } from "./corridor.js";
import type { Engine } from "./engine.js";
import { count, floats, vec3, vec3OrNull, whole, xyz, type Point, type Points, type Vec3 } from "./values.js";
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
export interface PathSearch {
  /** Takes about this many steps, and gives the path once there is one. */
  advance(budget: number): Path | null;
}

/** Questions about a navmesh as it is when they are asked. Each point snaps to the nearest ground. */
export class Query {
  readonly #handle: QueryHandle;
  readonly #engine: Engine;

  /** @internal */
  constructor(engine: Engine, handle: QueryHandle) {
    this.#engine = engine;
    this.#handle = handle;
  }

  /** The shortest way. */
  path(start: Point, goal: Point): Path {
    const [from, to] = [xyz(start), xyz(goal)];
    return this.#pathIf(this.#handle.path(from[0], from[1], from[2], to[0], to[1], to[2]));
  }

  /** The way to whichever goal is cheapest to reach, in one search. `goal` is its number, or -1 if the path is off-mesh. */
  pathToNearest(start: Point, goals: Points): Path & { goal: number } {
    const goal = this.#handle.path_to_nearest(...xyz(start), floats(goals)) ?? -1;
    return { ...this.#pathIf(goal >= 0), goal };
  }

  /** Begins a search for `path`'s answer, on the navmesh as it is now. */
  search(start: Point, goal: Point): PathSearch {
    const search = this.#handle.search(...xyz(start), ...xyz(goal));
    const isDone = (budget: number) => search?.advance(count(budget, "the budget")) ?? true;
    return { advance: (budget) => (isDone(budget) ? this.#pathIf(search !== undefined) : null) };
  }

  /** A walker at `start`, whose way is kept up to date as it and the ground change. */
  corridor(start: Point): Corridor {
    return new Corridor(this.#handle.corridor(...xyz(start)));
  }

  canReach(start: Point, goal: Point): boolean {
    return this.#handle.can_reach(...xyz(start), ...xyz(goal));
  }

  /** The cost of the way to each goal, in one search. It is `Infinity` if there is none within the limit. */
  distances(start: Point, goals: Points, limit = Infinity): Float32Array {
    return this.#handle.distances(...xyz(start), floats(goals), limit);
  }

  /** The nearest ground, if any is near. */
  nearest(point: Point): Vec3 | null {
    return vec3OrNull(this.#handle.nearest(...xyz(point)));
  }

  /** The height of the ground straight above or below, if any is near. */
  heightAt(point: Point): number | null {
    return this.#handle.height_at(...xyz(point)) ?? null;
  }

  /** How far a straight walk gets. */
  raycast(start: Point, target: Point): Ray {
    const ray = this.#handle.raycast(...xyz(start), ...xyz(target));
    return {
      isClear: ray[4] === 1,
      stop: vec3(ray),
      share: ray[3],
      normal: ray.length > 5 ? vec3(ray, 5) : null,
    };
  }

  /** Where a short move ends that slides along walls. */
  moveAlong(start: Point, target: Point): Vec3 {
    return vec3(this.#handle.move_along(...xyz(start), ...xyz(target)));
  }

  /** A point anywhere on the ground, if there is any. A seed gives the same one on every machine. */
  randomPoint(seed = anySeed()): Vec3 | null {
    return vec3OrNull(this.#handle.random_point(whole(seed, "the seed")));
  }

  /** Likewise, on ground that can be reached without leaving a circle. */
  randomPointNear(center: Point, radius: number, seed = anySeed()): Vec3 {
    return vec3(this.#handle.random_point_near(...xyz(center), radius, whole(seed, "the seed")));
  }

  nearestWall(center: Point, radius = Infinity): NearestWall | null {
    const found = this.#handle.nearest_wall(...xyz(center), radius);
    return found ? { ...wall(found, 0), point: vec3(found, 9), distance: found[12] } : null;
  }

  wallsNear(center: Point, radius: number): Wall[] {
    const found = this.#handle.walls_near(...xyz(center), radius);
    return Array.from({ length: found.length / 9 }, (_, number) => wall(found, 9 * number));
  }

  /** Connected or not. */
  polygonsInBox(corner: Point, opposite: Point): Polygon[] {
    return JSON.parse(this.#handle.polygons_in_box(...xyz(corner), ...xyz(opposite)));
  }

  /** Those that can be reached without leaving the circle. */
  polygonsInCircle(center: Point, radius: number): Polygon[] {
    return JSON.parse(this.#handle.polygons_in_circle(...xyz(center), radius));
  }

  /** Those that can be reached without leaving a convex shape. */
  polygonsInShape(start: Point, shape: Points): Polygon[] {
    return JSON.parse(this.#handle.polygons_in_shape(...xyz(start), floats(shape)));
  }

  /** Those that can be reached within a cost, cheapest first. */
  reachableWithin(start: Point, cost: number): (Polygon & { cost: number })[] {
    return JSON.parse(this.#handle.reachable_within(...xyz(start), cost));
  }

  /** Lets go of its memory now. There is no need to call it, as the garbage collector does the same in time. */
  free(): void {
    this.#handle.free();
  }

  #pathIf(isFound: boolean): Path {
    if (!isFound)
      return { status: "off-mesh", points: new Float32Array(), length: 0, cost: 0, crossings: [] };
    const engine = this.#engine;
    return {
      status: engine.path_is_complete() ? "complete" : "partial",
      points: this.#handle.path_points(),
      length: engine.path_length(),
      cost: engine.path_cost(),
      crossings: engine.path_has_crossings() ? JSON.parse(this.#handle.path_crossings()) : [],
    };
  }
}

function anySeed(): number {
  return Math.floor(Math.random() * 2 ** 32);
}

function wall(numbers: Float32Array, first: number): Wall {
  return { ends: [vec3(numbers, first), vec3(numbers, first + 3)], normal: vec3(numbers, first + 6) };
}
