// Sets the npm package beside recast-navigation and navcat on the same work, in one run, and prints tables in Markdown.
// It takes OBJ files of triangles, or else makes the four generated levels.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { AGENT, engines } from "./engines.js";

const ROUNDS = 2;
/** A round of paths is over before an optimising compiler has finished with any engine. */
const PATH_ROUNDS = 6;
const TRIPS = 200;
const MOST_AGENTS = 1000;
const STEPS = 100;

/** @typedef {import("./engines.js").Trip} Trip */

function generatedLevels() {
  const [checkout, folder] = ["../../..", "../target/levels"].map((path) => join(import.meta.dirname, path));
  const words = ["run", "--quiet", "--package", "waymesh-benches", "--example", "write_levels", "--", folder];
  return execFileSync("cargo", words, { cwd: checkout, encoding: "utf8" }).trim().split("\n");
}

/** @param {string} file */
function readLevel(file) {
  const lines = readFileSync(file, "utf8")
    .split("\n")
    .map((line) => line.trim().split(/\s+/));
  const numbers = (/** @type {string} */ kind) =>
    lines.flatMap((words) => (words[0] === kind ? words.slice(1, 4).map(parseFloat) : []));
  return {
    positions: new Float32Array(numbers("v")),
    indices: Uint32Array.from(numbers("f"), (it) => it - 1),
  };
}

/**
 * Runs each in turns, and gives each one's best time in milliseconds with its last result.
 * @template T
 * @param {(() => () => T)[]} jobs Each readies the work that is timed.
 */
function race(jobs, rounds = ROUNDS) {
  const best = jobs.map(() => ({ time: Infinity, result: /** @type {T} */ (undefined) }));
  for (let round = 0; round < rounds; round++) {
    jobs.forEach((job, number) => {
      const work = job();
      globalThis.gc?.();
      const start = performance.now();
      const result = work();
      best[number] = { time: Math.min(best[number].time, performance.now() - start), result };
    });
  }
  return best;
}

/**
 * Trips that are apart, well clear of walls, and that have a way.
 * @param {import("waymesh").NavMesh} navmesh
 */
function tripsOn(navmesh) {
  const roomy = navmesh.query({ radius: 1.6 * AGENT.radius });
  const points = Array.from({ length: 4 * MOST_AGENTS }, (_, seed) => roomy.randomPoint(seed)).filter(
    (it) => it !== null,
  );
  const reached = (/** @type {number[]} */ hub) => points.filter((point) => navmesh.canReach(hub, point));
  const [island] = points
    .slice(0, 5)
    .map(reached)
    .sort((a, b) => b.length - a.length);
  /** @type {Trip[]} */
  const trips = [];
  for (let at = 0; at + 1 < island.length && trips.length < MOST_AGENTS; at += 2) {
    if (trips.every(([start]) => apart(start, island[at]) > 2.5 * AGENT.radius))
      trips.push([island[at], island[at + 1]]);
  }
  return trips;
}

/** @type {(a: ArrayLike<number>, b: ArrayLike<number>) => number} */
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
const cell = (/** @type {number[]} */ values) =>
  values.map((value) => Number(value.toPrecision(3))).join(" / ");
const lead = (/** @type {number[]} */ [ours, ...theirs]) => (Math.min(...theirs) / ours).toFixed(1);

const tables = {
  Bakes: ["Times as fast | Bake, ms | Our tiles alone, ms"],
  Paths: ["Times as fast | Mean, µs | Complete, %"],
  Crowds: ["Times as fast | Agents | Mean step, ms | Median progress, m"],
};

/** @param {string} file */
function measure(file) {
  const [name, level] = [basename(file, ".obj"), readLevel(file)];
  console.error(`Measuring ${name}`);
  const bakes = race(engines.map((bake) => () => () => bake(level)));
  const [meshes, bakeTimes] = [bakes.map((it) => it.result), bakes.map((it) => it.time)];
  tables.Bakes.push(
    `${name} | ${lead(bakeTimes)} | ${cell(bakeTimes)} | ${cell([meshes[0].tileTime ?? NaN])}`,
  );

  const navmesh = /** @type {import("waymesh").NavMesh} */ (meshes[0].navmesh);
  const trips = tripsOn(navmesh);
  const few = trips.slice(0, TRIPS);
  const paths = race(
    meshes.map((mesh) => () => () => few.map(mesh.endOfPath)),
    PATH_ROUNDS,
  );
  const means = paths.map((it) => (1000 * it.time) / few.length);
  const arrivals = paths.map(({ result }) => result.filter((end, at) => apart(end, few[at][1]) < 1).length);
  tables.Paths.push(
    `${name} | ${lead(means)} | ${cell(means)} | ${cell(arrivals.map((it) => (100 * it) / few.length))}`,
  );

  const crowds = race(meshes.map((mesh) => () => () => mesh.walk(trips, STEPS)));
  const progress = crowds.map(({ result }) => {
    const gains = trips.map(
      ([start, goal], at) => navmesh.path(start, goal).length - navmesh.path(result[at], goal).length,
    );
    return gains.sort((a, b) => a - b)[gains.length >> 1];
  });
  const steps = crowds.map((it) => it.time / STEPS);
  tables.Crowds.push(`${name} | ${lead(steps)} | ${trips.length} | ${cell(steps)} | ${cell(progress)}`);
}

(process.argv.length > 2 ? process.argv.slice(2) : generatedLevels()).forEach(measure);
for (const [title, [heading, ...rows]] of Object.entries(tables)) {
  const rule = `|---${"|---:".repeat(heading.split("|").length)}|`;
  console.log(
    [
      `### ${title} in Node: Waymesh / recast-navigation / navcat\n`,
      `| Level | ${heading} |`,
      rule,
      ...rows.map((row) => `| ${row} |`),
      "",
    ].join("\n"),
  );
}
