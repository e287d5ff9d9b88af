// Levels whose answers are known, and ways to check those.

import assert from "node:assert/strict";

export const quad = ([x0, x1], [z0, z1], y = 0) => [
  x0,
  y,
  z0,
  x0,
  y,
  z1,
  x1,
  y,
  z1,
  x0,
  y,
  z0,
  x1,
  y,
  z1,
  x1,
  y,
  z0,
];
export const SQUARE = new Float32Array(quad([0, 40], [0, 40]));
/** Two arms, 10 wide. With a radius of 0.5, the inner corner is at about 9.5, 9.5. */
export const ELBOW = new Float32Array([...quad([0, 40], [0, 10]), ...quad([0, 10], [10, 40])]);
export const [EAST, NORTH] = [
  [34, 0, 3],
  [3, 0, 34],
];

export function near(found, expected, within = 1e-3) {
  const [ours, theirs] = [found, expected].map((it) => (typeof it === "number" ? [it] : Array.from(it)));
  const isNear = ours.length === theirs.length && ours.every((it, at) => Math.abs(it - theirs[at]) <= within);
  assert.ok(isNear, `${ours} is not within ${within} of ${theirs}`);
}

export const refusal = (message) => ({ name: "WaymeshError", message });
