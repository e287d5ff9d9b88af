// The game of crates/waymesh/tests/same_bits.rs, which must give the same hashes here.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { bakeToBytes, Crowd, init, NavMesh, WorkerWorld, World } from "waymesh";

const PINNED = readFileSync(new URL("../../../crates/waymesh/tests/same_bits.txt", import.meta.url), "utf8");
const SIDE = 40;
const TURNS = [
  [0, 0.6, 0, 0.8],
  [0, 0.28, 0, 0.96],
  [0.1, 0.7, 0.1, 0.7],
];

class Hash {
  value = 0x811c9dc5;

  add({ buffer, byteOffset, byteLength }) {
    for (const byte of new Uint8Array(buffer, byteOffset, byteLength))
      this.value = Math.imul(this.value ^ byte, 0x01000193);
    return this;
  }

  check(name) {
    const line = `${name} ${(this.value >>> 0).toString(16).padStart(8, "0")}`;
    assert.ok(PINNED.split(/\r?\n/).includes(line), `"${line}" is not in same_bits.txt`);
  }
}

const range = (length) => [...Array(length).keys()];

function ground() {
  const wave = (step, period) => Math.abs((step % period) - Math.floor(period / 2));
  const height = (x, z) =>
    (wave(x, 14) * wave(z, 10) + wave(7 * x + 3 * z, 5)) / 16 + (x > 30 && z > 20 ? 2.5 : 0);
  const grid = (side) => range(side * side).map((at) => [at % side, Math.floor(at / side)]);
  const corners = grid(SIDE).map(([x, z]) => z * (SIDE + 1) + x);
  return [
    grid(SIDE + 1).flatMap(([x, z]) => [1.5 * x - 20, height(x, z), 1.5 * z - 20]),
    corners.flatMap((at) => [at, at + SIDE + 1, at + 1, at + 1, at + SIDE + 1, at + SIDE + 2]),
  ];
}

function obstacle(number) {
  const shape = [
    { size: [5, 5, 1] },
    { shape: "cylinder", radius: 1.25, height: 5 },
    { shape: "capsule", radius: 1, height: 5 },
    {
      shape: "hull",
      points: [
        [-2, -1, -1],
        [2, -1, -1.5],
        [0.5, -1, 2],
        [0, 3, 0],
        [1, 2, 1],
      ],
    },
  ][number % 4];
  return {
    ...shape,
    position: [((number * 17) % 53) - 16, 1, ((number * 29) % 47) - 14],
    rotation: TURNS[number % 3],
  };
}

await init();
const level = bakeToBytes(...ground(), {
  radius: 0.4,
  height: 1.8,
  areas: { mud: 3 },
  obstacles: range(40).map(obstacle),
  volumes: [{ shape: "cylinder", radius: 6, height: 9, position: [5, 0, 5], area: "mud" }],
  gates: [{ name: "door", size: [2, 9, 20], position: [-5, 0, 20] }],
  links: [{ start: [22, 1, 30], end: [30, 3, 30] }],
  generatedLinks: { maxDrop: 4 },
});

test("tiles", () => new Hash().add(level).check("tiles"));

test("paths", () => {
  const [navmesh, hash] = [NavMesh.fromBytes(level), new Hash()];
  const wide = navmesh.query({ radius: 0.9 });
  for (const number of range(1000)) {
    const query = number % 4 === 3 ? wide : navmesh;
    const path = query.path(query.randomPoint(2 * number), query.randomPoint(2 * number + 1));
    hash.add(path.points).add(Float32Array.of(path.cost));
  }
  hash.check("paths");
});

async function play({ world, crowd }, step, wagon) {
  if (step % 10 === 0) {
    await world.setPose(wagon, [step / 16 - 15, 1, 3], TURNS[step % 3]);
    await world.setGateOpen("door", step % 200 < 100);
  }
  await world.update();
  if (step % 250 === 0) {
    const [agents, goal] = [crowd.agents, (number) => world.navmesh.randomPoint(1000 + step + number)];
    crowd.send(agents.slice(0, 30), goal(0));
    crowd.send(agents.slice(30, 50), goal(1), { shape: "block" });
    agents.slice(50, 80).forEach((agent, number) => agent.setDestination(goal(2 + number)));
    agents.slice(80).forEach((agent) => agent.surround(agents[50], 0.25));
  }
  crowd.step(1 / 32);
}

async function join({ world: host, crowd: theirs }, Kind) {
  const world = await Kind.fromBytes(level);
  await world.restore(await host.save());
  await world.update();
  const crowd = new Crowd(world.navmesh);
  crowd.restore(theirs.save());
  return { world, crowd };
}

for (const [name, Late] of [
  ["crowd"],
  ["crowd, with a late player", World],
  ["crowd, with one in a worker", WorkerWorld],
]) {
  test(name, async () => {
    const [world, hash] = [World.fromBytes(level), new Hash()];
    let game = { world, crowd: new Crowd(world.navmesh) };
    for (const number of range(90)) {
      const [radius, maxSpeed] = [[0.4, 0.4, 0.7][number % 3], 2 + (number % 5) / 2];
      game.crowd.add(world.navmesh.randomPoint(number), {
        radius,
        maxSpeed,
        movesSideways: number % 7 !== 0,
      });
    }
    const wagon = world.addObstacle(obstacle(0));
    for (const step of range(600)) {
      if (Late && step === 300) game = await join(game, Late);
      await play(game, step, wagon);
      hash.add(game.crowd.positions);
    }
    hash.add(BigUint64Array.of(game.crowd.hash())).check("crowd");
  });
}
