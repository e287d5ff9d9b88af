// What a level is made of, besides its triangles.

import type { Link } from "./navmesh.js";
import type { Point, Points, Rotation } from "./values.js";

/** Lengths are in the level's units. What is left out follows from the radius and the height. */
export interface AgentType {
  /** How far the navmesh keeps from walls and drops: 0.5. Bake for the smallest agent. */
  radius?: number;
  /** The headroom that it needs: 2. */
  height?: number;
  /** Headroom is recorded up to this, for taller agents. */
  maxHeight?: number;
  /** The tallest step: a fifth of the height. */
  maxClimb?: number;
  /** 45 degrees. */
  maxSlope?: number;
  /** Half the radius. Smaller is finer and slower. */
  cellSize?: number;
  cellHeight?: number;
  /** 64 cells. */
  tileSize?: number;
  partition?: "watershed" | "monotone" | "layers";
  /** Cracks in a floor up to this wide count as floor. */
  maxGap?: number;
  minIslandArea?: number;
  /** Whether closed meshes have no floor inside, as by default. */
  fillSolids?: boolean;
}

/** In 2D a cylinder is a circle and a prism is a polygon, and neither needs a height. */
export type Shape =
  | { shape?: "box"; size: Point }
  | { shape: "cylinder" | "capsule"; radius: number; height?: number }
  | { shape: "hull"; points: readonly Point[] }
  | { shape: "prism"; outline: readonly (readonly [x: number, z: number])[]; height?: number };

/** A solid that agents keep their radius from. Its position is its center. An angle is degrees about the up axis. */
export type Obstacle = Shape & {
  position?: Point;
  rotation?: Rotation;
  angle?: number;
  name?: string;
  layer?: string;
};
/** A space that gives an area to the ground in it. "unwalk" removes the ground. */
export type Volume = Obstacle & { area: string };
/** A door, which opens and shuts with no rebuild. */
export type Gate = Obstacle & { name: string; open?: boolean };

export interface Progress {
  /** In tiles. */
  done: number;
  total: number;
}

export interface BakeOptions extends AgentType {
  /** Kinds of ground, each with its cost. There are always "walk", "jump" and "unwalk". */
  areas?: Record<string, number>;
  /** The area of each triangle, in place of "walk". */
  triangleAreas?: ArrayLike<string>;
  obstacles?: readonly Obstacle[];
  volumes?: readonly Volume[];
  gates?: readonly Gate[];
  links?: readonly Link[];
  /** The drops and jumps that the bake finds by itself. */
  generatedLinks?: { maxDrop?: number; maxJumpUp?: number; maxJumpDistance?: number };
  /** If there are any, only the ground that they lead to is kept. */
  seeds?: readonly Point[];
  onProgress?: (progress: Progress) => void;
  /** Gets what is amiss in a level that can be baked, such as floors that face down. By default `console.warn` does. */
  onWarning?: (message: string) => void;
}

export interface FileOptions extends BakeOptions {
  /** If false, the file is smaller and has none of the level's triangles, so a world cannot rebuild its tiles. */
  rebuildable?: boolean;
}

/** The ground of a 2D level. Each ring may be concave, and may be wound either way. */
export interface FloorPlan {
  /** They may touch or overlap. One that is wholly within a hole is an island. */
  outlines: readonly Points[];
  holes?: readonly Points[];
}
