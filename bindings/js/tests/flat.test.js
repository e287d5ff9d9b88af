import assert from "node:assert/strict";
import { test } from "node:test";
import { bake, bakeToBytes, Crowd, init, World } from "waymesh";
import { refusal } from "./levels.js";

await init();

const rectangle = (left, top, right, bottom) => [left, top, right, top, right, bottom, left, bottom];
const plan = { outlines: [rectangle(0, 0, 40, 20)], holes: [rectangle(18, -1, 22, 12)] };
const rounded = (numbers) => Array.from(numbers, (it) => Math.round(10 * it) / 10 + 0);

test("a 2D level takes and gives two coordinates", () => {
  const navmesh = bake(plan, null, { links: [{ start: [16, 2], end: [24, 2], userId: 7 }] });
  const path = navmesh.path([4, 2], { x: 36, y: 2 });
  assert.deepEqual(rounded(path.points), [4, 2, 16, 2, 24, 2, 36, 2]);
  assert.deepEqual([path.crossings[0].end, path.crossings[0].userId], [[24, 2], 7]);
  const ray = navmesh.raycast([4, 6], [36, 6]);
  assert.deepEqual([ray.stop, ray.normal].map(rounded), [
    [17.5, 6],
    [-1, 0],
  ]);
  assert.deepEqual(rounded(navmesh.nearestWall([9, 18]).point), [9, 19.5]);
  assert.deepEqual(
    rounded(
      navmesh.distances(
        [4, 16],
        [
          [7, 12],
          [9, 16],
        ],
      ),
    ),
    [5, 5],
  );
  assert.throws(() => navmesh.path([4, 0, 2], [5, 5]), refusal(/2D, so 2 numbers/));
  assert.throws(
    () =>
      navmesh.distances(
        [4, 2],
        [
          [1, 2, 3],
          [4, 5, 6],
        ],
      ),
    refusal(/2D/),
  );
  assert.throws(() => navmesh.raycast([90, 7], [5, 5]), refusal(/near 90,7;/));
});

test("so do its worlds and crowds", () => {
  const world = World.fromBytes(bakeToBytes(plan));
  const bar = world.addObstacle({ size: [12, 1], position: [20, 16], angle: 90 });
  world.update();
  assert.equal(world.navmesh.canReach([4, 4], [36, 4]), false);
  world.setPose(bar, [20, 12]);
  world.update();

  const crowd = new Crowd(world.navmesh);
  crowd.add([4, 18]);
  crowd.add([4, 4]).setDestination([36, 4]);
  crowd.step(30);
  assert.deepEqual(rounded(crowd.positions), [4, 18, 36, 4]);
});
