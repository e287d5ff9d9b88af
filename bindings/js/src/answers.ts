// What queries give.

import type { Vec3 } from "./values.js";

export interface Path<V = Vec3> {
  /** A partial path ends as near its goal as it can get. If an end has no ground near it, the path is empty. */
  status: "complete" | "partial" | "off-mesh";
  /** The coordinates of the start, each turn, and the end. */
  points: Float32Array;
  /** In space, from turn to turn. */
  length: number;
  /** The length in plan view, times the cost of the ground, plus the crossings. */
  cost: number;
  crossings: Crossing<V>[];
}

/** A link that is taken, or a step onto or off a moving surface. */
export interface Crossing<V = Vec3> {
  kind: "link" | "dock" | "board" | "leave";
  start: V;
  end: V;
  area: string;
  /** That of the link. */
  userId: number;
  /** False while a moving surface is away from its stop. */
  isReady: boolean;
}

export interface Ray<V = Vec3> {
  /** Whether a straight walk gets to the target. */
  isClear: boolean;
  stop: V;
  /** How much of the way it went, from 0 to 1. */
  share: number;
  /** That of the wall which stopped it, if one did. */
  normal: V | null;
}

export interface Wall<V = Vec3> {
  ends: [V, V];
  /** Level, and pointing onto the ground. */
  normal: V;
}

export interface NearestWall<V = Vec3> extends Wall<V> {
  point: V;
  distance: number;
}

export interface Polygon<V = Vec3> {
  corners: V[];
  area: string;
  /** The same for all the ground that is joined on foot. */
  island: number;
}
