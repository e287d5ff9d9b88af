// Each engine behind one face, with the settings that the native comparison gives Recast.

import * as navcat from "navcat";
import { crowd as navcatCrowd, generateTiledNavMesh as navcatBake } from "navcat/blocks";
import * as recast from "recast-navigation";
import { generateTiledNavMesh as recastBake } from "recast-navigation/generators";
import * as waymesh from "waymesh";

/**
 * @typedef {[number, number, number]} Point
 * @typedef {[start: Point, goal: Point]} Trip
 * @typedef {{ positions: Float32Array, indices: Uint32Array }} Level
 * @typedef {object} Baked
 * @property {(trip: Trip) => ArrayLike<number>} endOfPath
 * @property {(trips: Trip[], steps: number) => ArrayLike<number>[]} walk Gives where the agents end. It reads them each step.
 * @property {unknown} [navmesh]
 * @property {number} [tileTime]
 */

export const AGENT = { radius: 0.5, height: 2 };
const MOTION = { maxSpeed: 3.5, maxAcceleration: 8 };
const [CELL, CELL_HEIGHT, TILE, CLIMB, STEP] = [0.25, 0.1, 64, 0.4, 1 / 30];
/** Turns anticipated, paths optimised, and others avoided. */
const STEERING = {
  ...AGENT,
  ...MOTION,
  collisionQueryRange: 6,
  pathOptimizationRange: 15,
  separationWeight: 0,
  updateFlags: 27,
};
const LONGEST_PATH = 8192;

await Promise.all([waymesh.init(), recast.init()]);

/** @type {(level: Level) => Baked} */
function withWaymesh({ positions, indices }) {
  const start = performance.now();
  let tileTime = 0;
  const navmesh = waymesh.bake(positions, indices, {
    ...AGENT,
    onProgress: () => (tileTime = performance.now() - start),
  });
  return {
    navmesh,
    tileTime,
    endOfPath: ([from, goal]) => navmesh.path(from, goal).points.subarray(-3),
    walk(trips, steps) {
      const crowd = new waymesh.Crowd(navmesh);
      for (const [from, goal] of trips) crowd.add(from, MOTION).setDestination(goal);
      let all = crowd.positions;
      for (let step = 0; step < steps; step++) {
        crowd.step(STEP);
        all = crowd.positions;
      }
      return trips.map((_, at) => all.subarray(3 * at, 3 * at + 3));
    },
  };
}

/** @type {(level: Level) => Baked} */
function withRecast({ positions, indices }) {
  const { navMesh } = recastBake(positions, indices, {
    cs: CELL,
    ch: CELL_HEIGHT,
    tileSize: TILE,
    walkableSlopeAngle: 45,
    walkableHeight: Math.round(AGENT.height / CELL_HEIGHT),
    walkableClimb: Math.round(CLIMB / CELL_HEIGHT),
    walkableRadius: AGENT.radius / CELL,
    maxEdgeLen: 0,
    maxSimplificationError: 1.3,
    minRegionArea: 6,
    mergeRegionArea: 20,
    maxVertsPerPoly: 6,
    detailSampleDist: 6,
    detailSampleMaxError: 1,
  });
  if (!navMesh) throw new Error("recast-navigation could not bake the level");
  const query = new recast.NavMeshQuery(navMesh, { maxNodes: 65535 });
  const limits = {
    maxPathPolys: LONGEST_PATH,
    maxStraightPathPoints: 1024,
    halfExtents: { x: 2, y: 2, z: 2 },
  };
  const vector = (/** @type {Point} */ [x, y, z]) => ({ x, y, z });
  const point = ({ x, y, z } = { x: NaN, y: NaN, z: NaN }) => [x, y, z];
  return {
    endOfPath: ([from, goal]) => point(query.computePath(vector(from), vector(goal), limits).path.at(-1)),
    walk(trips, steps) {
      const crowd = new recast.Crowd(navMesh, { maxAgents: trips.length, maxAgentRadius: AGENT.radius });
      const agents = trips.map(([from]) => crowd.addAgent(vector(from), STEERING));
      agents.forEach((agent, at) => agent.requestMoveTarget(vector(trips[at][1])));
      let all = agents.map((agent) => agent.position());
      for (let step = 0; step < steps; step++) {
        crowd.update(STEP);
        all = agents.map((agent) => agent.position());
      }
      crowd.destroy();
      return all.map(point);
    },
  };
}

/** @type {(level: Level) => Baked} */
function withNavcat(level) {
  const { navMesh } = navcatBake(level, {
    cellSize: CELL,
    cellHeight: CELL_HEIGHT,
    tileSizeVoxels: TILE,
    tileSizeWorld: TILE * CELL,
    walkableRadiusVoxels: AGENT.radius / CELL,
    walkableRadiusWorld: AGENT.radius,
    walkableClimbVoxels: Math.round(CLIMB / CELL_HEIGHT),
    walkableClimbWorld: CLIMB,
    walkableHeightVoxels: Math.round(AGENT.height / CELL_HEIGHT),
    walkableHeightWorld: AGENT.height,
    walkableSlopeAngleDegrees: 45,
    borderSize: AGENT.radius / CELL + 3,
    minRegionArea: 36,
    mergeRegionArea: 400,
    maxSimplificationError: 1.3,
    maxEdgeLength: 0,
    maxVerticesPerPoly: 6,
    detailSampleDistance: 6 * CELL,
    detailSampleMaxError: CELL_HEIGHT,
  });
  const [extents, queryFilter] = [/** @type {Point} */ ([2, 2, 2]), navcat.DEFAULT_QUERY_FILTER];
  return {
    endOfPath: ([from, goal]) =>
      navcat.findPath(navMesh, from, goal, extents, queryFilter).path.at(-1)?.position ?? [],
    walk(trips, steps) {
      const crowd = navcatCrowd.create(AGENT.radius);
      const ids = trips.map(([from, goal]) => {
        const id = navcatCrowd.addAgent(crowd, navMesh, [...from], { ...STEERING, queryFilter });
        const found = navcat.findNearestPoly(
          navcat.createFindNearestPolyResult(),
          navMesh,
          goal,
          extents,
          queryFilter,
        );
        navcatCrowd.requestMoveTarget(crowd, id, found.nodeRef, found.position);
        return id;
      });
      for (let step = 0; step < steps; step++) navcatCrowd.update(crowd, navMesh, STEP);
      return ids.map((id) => crowd.agents[id].position);
    },
  };
}

export const engines = [withWaymesh, withRecast, withNavcat];
