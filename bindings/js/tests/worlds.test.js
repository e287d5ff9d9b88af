import assert from "node:assert/strict";
import { test } from "node:test";
import { bakeInWorker, bakeToBytes, init, WorkerWorld, World } from "waymesh";
import { EAST, ELBOW, near, NORTH, quad, refusal, SQUARE } from "./levels.js";

await init();
const level = bakeToBytes(ELBOW, null, { areas: { mud: 3 } });
const ACROSS = { size: [2, 4, 12], position: [20, 0, 5] };

for (const Kind of [World, WorkerWorld]) {
  test(`a ${Kind.name} keeps its navmesh up to date`, async () => {
    const world = await Kind.fromBytes(level);
    const [query, open] = [world.navmesh.query(), world.navmesh.path(EAST, NORTH)];
    const pathAfter = async (change) => (await change, await world.update(), query.path(EAST, NORTH));
    const wall = await world.addObstacle({ ...ACROSS, name: "wall" });
    assert.deepEqual([query.path(EAST, NORTH), await world.find("obstacle", "wall")], [open, wall]);
    assert.equal((await pathAfter()).status, "partial");
    const link = await world.addLink({ start: [24, 0, 5], end: [16, 0, 5] });
    assert.equal((await pathAfter()).crossings.length, 1);
    assert.equal((await pathAfter(world.remove(link))).status, "partial");
    assert.equal((await pathAfter(world.setPose(wall, [20, 0, 9.5]))).status, "complete");
    assert.deepEqual(await pathAfter(world.remove(wall)), open);
    assert.equal(
      (await pathAfter(world.addGate({ ...ACROSS, name: "door", open: false }))).status,
      "partial",
    );
    near((await pathAfter(world.setGateOpen("door", true))).length, open.length);
    near((await pathAfter(world.addMesh(quad([0, 40], [0, 40])))).length, Math.hypot(31, 31));
    const mud = world.addVolume({ size: [99, 4, 99], position: [20, 0, 20], area: "mud" });
    near((await pathAfter(mud)).cost, 3 * Math.hypot(31, 31), 0.01);
    await assert.rejects(async () => world.remove(wall), refusal(/removed/));
    await assert.rejects(async () => world.remove("wall"), refusal(/not an id/));
    assert.throws(() => world.navmesh.setGateOpen("door", false), refusal(/on the world/));
  });
}

test("an update with a time leaves the rest for later", () => {
  const world = World.fromBytes(bakeToBytes(SQUARE));
  world.addObstacle({ size: [2, 4, 60], position: [16, 0, 20] });
  let updates = 0;
  for (; !world.isSettled(); updates++) world.update(0);
  assert.ok(updates > 1 && !world.navmesh.canReach(EAST, NORTH));
});

test("a worker bakes the same bytes, reports its progress, and can be stopped", async () => {
  const steps = [];
  const isAtTheEnd = () => steps.length > 0 && steps.at(-1).done === steps.splice(0).at(-1).total;
  assert.deepEqual(
    await bakeInWorker(ELBOW, null, { areas: { mud: 3 }, onProgress: (it) => steps.push(it) }),
    level,
  );
  assert.ok(isAtTheEnd());
  const world = await WorkerWorld.fromBytes(level);
  await world.addObstacle(ACROSS);
  assert.ok((await world.update({ onProgress: (it) => steps.push(it) })) > 0 && isAtTheEnd());
  world.close();
  await assert.rejects(world.update(), refusal(/closed/));

  const stop = new AbortController();
  const stopped = bakeInWorker(quad([0, 2000], [0, 2000]), null, {
    signal: stop.signal,
    onProgress: () => stop.abort(),
  });
  await assert.rejects(stopped, { name: "AbortError" });
  await assert.rejects(bakeInWorker(ELBOW, null, { maxSlope: 200 }), refusal(/maxSlope/));
});
