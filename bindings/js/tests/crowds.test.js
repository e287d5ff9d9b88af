import assert from "node:assert/strict";
import { test } from "node:test";
import { bake, Crowd, init } from "waymesh";
import { EAST, ELBOW, near, NORTH, refusal, SQUARE } from "./levels.js";

await init();

function run(crowd, seconds) {
  return Array.from({ length: 30 * seconds }, () => (crowd.step(1 / 30), crowd.events)).flat();
}

test("an agent walks to its goal, and its position is in the crowd's array", () => {
  const crowd = new Crowd(bake(ELBOW));
  const [gone, agent] = [crowd.add(NORTH), crowd.add(EAST, { maxSpeed: 5 })];
  crowd.remove(gone);
  agent.setDestination(NORTH);
  assert.deepEqual(crowd.positions, Float32Array.of(NaN, NaN, NaN, ...EAST));
  run(crowd, 2);
  near(Math.hypot(...crowd.velocities.subarray(3)), 5, 0.01);
  const [{ agent: arrived, kind }] = run(crowd, 12);
  assert.ok(arrived === agent && kind === "arrived" && agent.state === "arrived");
  near(crowd.positions.subarray(3), NORTH, 0.1);
  agent.teleport(EAST);
  near(crowd.positions.subarray(3), EAST);
  assert.throws(() => gone.position, refusal(/removed/));
});

test("a group forms a line", () => {
  const crowd = new Crowd(bake(SQUARE));
  const agents = [4, 6, 8, 10].map((x) => crowd.add([x, 0, 4]));
  crowd.send(agents, [20, 0, 30], { shape: "line", gap: 1, facing: [0, 0, 1] });
  run(crowd, 25);
  near(
    agents.flatMap((agent) => agent.position),
    [17, 19, 21, 23].flatMap((x) => [x, 0, 30]),
    0.3,
  );
});

test("a gate is locked for one team", () => {
  const crowd = new Crowd(
    bake(ELBOW, null, { gates: [{ name: "door", size: [2, 4, 12], position: [20, 0, 5] }] }),
  );
  crowd.setFilter(1, { locked: ["door"] });
  const agents = [crowd.add(EAST), crowd.add([34, 0, 6], { filter: 1 })];
  crowd.send(agents, NORTH);
  run(crowd, 25);
  assert.deepEqual(
    agents.map((agent) => agent.state),
    ["arrived", "no-path"],
  );
  agents[1].edit({ filter: null });
  run(crowd, 25);
  assert.deepEqual([agents[1].state, agents[1].settings.filter], ["arrived", null]);
});

test("a restore keeps the agents' objects", () => {
  const crowd = new Crowd(bake(SQUARE));
  const [kept, removed] = [crowd.add(EAST), crowd.add(NORTH)];
  kept.follow(removed, 2);
  const [saved, hash] = [crowd.save(), crowd.hash()];
  run(crowd, 1);
  crowd.remove(removed);
  assert.notEqual(crowd.hash(), hash);
  crowd.restore(saved);
  assert.ok(crowd.hash() === hash && crowd.agents[0] === kept);
  assert.deepEqual(crowd.get(removed.id).position, NORTH);
});

test("bad orders throw", () => {
  const navmesh = bake(SQUARE);
  const [crowd, other] = [new Crowd(navmesh), new Crowd(navmesh)];
  const agent = crowd.add(EAST);
  const refusals = [
    [() => crowd.add(EAST, { speed: 1 }), /speed.*maxSpeed/],
    [() => crowd.add(EAST, { maxSpeed: -1 }), /-1/],
    [() => crowd.add([99, 0, 99]), /no ground/],
    [() => crowd.step(), /NaN/],
    [() => crowd.remove(other.add(EAST)), /another crowd/],
    [() => crowd.send([agent], NORTH, {}), /shape or slots/],
    [() => crowd.sendTogether([agent], []), /one for each/],
    [() => crowd.restore(new Uint8Array(9)), /not a saved crowd/],
  ];
  for (const [call, message] of refusals) assert.throws(call, refusal(message));
  assert.deepEqual(crowd.agents, [agent]);
});
