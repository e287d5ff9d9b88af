// What queries give.

import type { Vec3 } from "./values.js";

export interface Path {
  /** A partial path ends as near its goal as it can get. If an end has no ground near it, the path is empty. */
  status: "complete" | "partial" | "off-mesh";
  /** x, y and z of the start, each turn, and the end. */
  points: Float32Array;
  /** In space, from turn to turn. */
  length: number;
  /** The length in plan view, times the cost of the ground, plus the crossings. */
  cost: number;
  crossings: Crossing[];
}

/** A link that is taken, or a step onto or off a moving surface. */
export interface Crossing {
  kind: "link" | "dock" | "board" | "leave";
  start: Vec3;
  end: Vec3;
  area: string;
  /** That of the link. */
  userId: number;
  /** False while a moving surface is away from its stop. */
  isReady: boolean;
}

export interface Ray {
  /** Whether a straight walk gets to the target. */
  isClear: boolean;
  stop: Vec3;
  /** How much of the way it went, from 0 to 1. */
  share: number;
  /** That of the wall which stopped it, if one did. */
  normal: Vec3 | null;
}

export interface Wall {
  ends: [Vec3, Vec3];
  /** Level, and pointing onto the ground. */
  normal: Vec3;
}

export interface NearestWall extends Wall {
  point: Vec3;
  distance: number;
}

export interface Polygon {
  corners: Vec3[];
  area: string;
  /** The same for all the ground that is joined on foot. */
  island: number;
}
