import assert from "node:assert/strict";
import { test } from "node:test";
import { bake, bakeToBytes, init, NavMesh } from "waymesh";
import { EAST, ELBOW, near, NORTH, quad, refusal, SQUARE } from "./levels.js";

assert.throws(() => bake(SQUARE), refusal(/await init\(\)/));
await assert.rejects(init(new Uint8Array(8)), WebAssembly.CompileError);
await init();
const [square, elbow] = [bake(SQUARE), bake(ELBOW)];

test("a path has its status, points, length and cost", () => {
  const points = Float32Array.of(2, 0, 2, 20, 0, 26);
  assert.deepEqual(square.path([2, 0, 2], { x: 20, y: 0, z: 26 }), {
    status: "complete",
    points,
    length: 30,
    cost: 30,
    crossings: [],
  });
  near(elbow.path(EAST, NORTH).length, 2 * Math.hypot(24.5, 6.5), 0.3);
  assert.equal(elbow.path(EAST, [30, 0, 30]).status, "off-mesh");
  assert.equal(
    bake([...quad([0, 9], [0, 9]), ...quad([20, 29], [0, 9])]).path([2, 0, 2], [25, 0, 2]).status,
    "partial",
  );
});

test("triangles may come in any kind of array, and a file gives the same navmesh", () => {
  const [corners, indices] = [
    [
      [0, 0, 0],
      [0, 0, 40],
      [40, 0, 40],
      [40, 0, 0],
    ],
    [0, 1, 2, 0, 2, 3],
  ];
  const file = bakeToBytes(SQUARE, null, { rebuildable: false });
  const inALargerBuffer = Uint8Array.of(0, ...file).subarray(1);
  const all = [bake(corners, indices), bake(new Float64Array(corners.flat()), new Uint16Array(indices))];
  for (const other of [...all, NavMesh.fromBytes(file.buffer), NavMesh.fromBytes(inALargerBuffer)]) {
    assert.deepEqual(other.draw(), square.draw());
  }
});

test("local questions have the answers that the geometry gives", () => {
  const here = [30, 0, 6];
  assert.deepEqual(
    [elbow.nearest([30, 1, 6]), elbow.nearest([30, 0, 30]), elbow.heightAt([30, 1, 6])],
    [here, null, 0],
  );
  const ray = elbow.raycast(here, [30, 0, 20]);
  near([...ray.stop, ray.share, ...ray.normal], [30, 0, 9.5, 0.25, 0, 0, -1]);
  assert.deepEqual([ray.isClear, elbow.raycast(here, EAST).isClear], [false, true]);
  near(elbow.moveAlong(here, [32, 0, 11]), [32, 0, 9.5]);
  const wall = elbow.nearestWall(here);
  near([wall.distance, ...wall.point, ...wall.normal], [3.5, 30, 0, 9.5, 0, 0, -1]);
  assert.deepEqual(new Set(elbow.wallsNear(here, 6).map((it) => it.ends[0][2])), new Set([0.5, 9.5]));
  assert.deepEqual(elbow.distances(here, [[33, 0, 2], NORTH], 10), Float32Array.of(5, Infinity));
  assert.equal(elbow.pathToNearest(here, [NORTH, EAST]).goal, 1);
  assert.ok(elbow.canReach(here, NORTH) && !elbow.canReach(here, [30, 0, 30]));
  const [x, , z] = elbow.randomPointNear(here, 2, 7);
  assert.ok(Math.hypot(x - 30, z - 6) <= 2);
  assert.notDeepEqual(elbow.randomPoint(1), elbow.randomPoint(2));
});

test("polygons are found in a box, a circle, a shape and a cost", () => {
  const { polygonCount } = elbow.info();
  const shape = [
    [-1, 0, -1],
    [-1, 0, 41],
    [41, 0, 41],
    [41, 0, -1],
  ];
  const all = [
    elbow.polygonsInBox([0, -1, 0], [40, 1, 40]),
    elbow.polygonsInCircle(EAST, 99),
    elbow.polygonsInShape(EAST, shape),
  ];
  assert.deepEqual(
    all.map((it) => it.length),
    Array(3).fill(polygonCount),
  );
  const reached = elbow.reachableWithin(EAST, 10);
  assert.ok(reached.length < polygonCount && reached[0].cost === 0 && reached[0].area === "walk");
});

test("a query has its own size and filter", () => {
  const gates = [{ name: "door", size: [2, 4, 12], position: [20, 0, 5] }];
  const triangleAreas = ["walk", "walk", "deep_mud", "deep_mud"];
  const navmesh = bake(ELBOW, null, { areas: { deep_mud: 2 }, triangleAreas, gates });
  const pathWith = (options, start = EAST, goal = NORTH) => navmesh.query(options).path(start, goal);
  near(pathWith({}, [3, 0, 20]).cost, 28);
  near(pathWith({ filter: { costs: { deep_mud: 5 } } }, [3, 0, 20]).cost, 70);
  assert.equal(pathWith({ filter: { exclude: ["deep_mud"] } }).status, "off-mesh");
  assert.equal(pathWith({ filter: { locked: ["door"] } }).status, "partial");
  near(pathWith({ radius: 4 }).points.subarray(0, 3), [34, 0, 4]);
  assert.equal(pathWith({ snapAcross: 30 }, [30, 0, 30]).status, "complete");
  const kept = navmesh.query({ quality: "fast" });
  navmesh.setGateOpen("door", false);
  assert.ok(!kept.canReach(EAST, NORTH) && !navmesh.info().gates.door);
});

test("a sliced search and a corridor take a link", () => {
  const navmesh = bake(ELBOW);
  const link = navmesh.addLink({ start: [30, 0, 3], end: [3, 0, 30], cost: 2, userId: 7 });
  const [path, search, corridor] = [
    navmesh.path(EAST, NORTH),
    navmesh.search(EAST, NORTH),
    navmesh.corridor(EAST),
  ];
  assert.deepEqual([path.cost, path.crossings[0].userId, path.crossings[0].area], [10, 7, "jump"]);
  assert.deepEqual([search.advance(0), search.advance(Infinity)], [null, path]);
  corridor.plan(NORTH);
  near(corridor.moveTo(corridor.corners()), corridor.nextCrossing.start);
  corridor.cross();
  near(corridor.moveTo(corridor.corners()), NORTH);
  navmesh.removeLink(link);
  assert.deepEqual(navmesh.path(EAST, NORTH).crossings, []);
  assert.throws(() => navmesh.removeLink(link), refusal(/removed/));
});

test("a bake reports its progress and its warnings", () => {
  const [steps, warnings] = [[], []];
  const ceiling = quad([60, 50], [0, 10]);
  bake([...SQUARE, ...ceiling], null, {
    onProgress: (it) => steps.push(it),
    onWarning: (it) => warnings.push(it),
  });
  assert.deepEqual(
    steps.map((it) => it.done),
    Array.from({ length: steps[0].total }, (_, at) => at + 1),
  );
  const loose = { links: [{ start: [1, 0, 1], end: [99, 0, 99] }], onWarning: (it) => warnings.push(it) };
  bake(SQUARE, null, loose);
  assert.match(warnings.at(-1), /link/);
  assert.throws(() => bake(SQUARE, null, { onProgress: () => assert.fail("mine") }), /mine/);
});

test("bad input throws, with the names that JavaScript has", () => {
  const refusals = [
    [() => bake(SQUARE, null, { raduis: 1 }), /raduis.*maxClimb/],
    [() => bake(SQUARE, null, { maxSlope: 200 }), /maxSlope/],
    [() => bake(SQUARE, null, { radius: NaN }), /radius is NaN/],
    [() => bake(SQUARE, null, { triangleAreas: ["deep_mud", "walk"] }), /no area "deep_mud"/],
    [() => bake(SQUARE, null, { obstacles: [{ radius: 1 }] }), /needs just a size/],
    [() => bake(SQUARE, { radius: 1 }), /indices must be/],
    [() => bake(SQUARE, [0, 1, 9]), /vertex 9/],
    [() => bake(SQUARE, [0, 1, -1]), /an index is -1/],
    [() => bake(SQUARE, [0, 1]), /three each/],
    [() => bake([0, 1]), /3 each/],
    [() => bake(), /must be an array/],
    [() => bake([]), /triangle/],
    [() => NavMesh.fromBytes(new Uint8Array(99)), /waymesh/i],
    [() => NavMesh.fromBytes("level.waymesh"), /ArrayBuffer/],
    [() => square.path([0, 0], EAST), /3 numbers are needed/],
    [() => square.path([0, NaN, 0], EAST), /finite/],
    [() => square.raycast([99, 0, 99], EAST), /no ground/],
    [() => square.query({ radius: 0.1 }), /baked 0.5/],
    [() => square.query({ filter: { locked: ["door"] } }), /no gate "door"/],
    [() => square.randomPoint(0.5), /whole number/],
  ];
  for (const [call, message] of refusals) assert.throws(call, refusal(message));
  assert.equal(square.path(EAST, NORTH).status, "complete");
});
