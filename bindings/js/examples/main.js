import * as THREE from "three";
import { bakeInWorker, Crowd, init, WorkerWorld } from "waymesh";
import { NavMeshHelper, trianglesOf } from "waymesh/three";
import { block, makeLevel } from "./level.js";

const AGENT_COUNT = 80;
const RADIUS = 0.4;
/** @type {[number, number, number]} */
const CRATE_SIZE = [2, 2, 5];

const output = /** @type {HTMLOutputElement} */ (document.querySelector("output"));
const [level, crate] = [makeLevel(), block(CRATE_SIZE, [-6, 1, 7], "#f0883e")];

// Bake the level, and make a world of it in which the crate can move.
await init();
const { positions, indices } = trianglesOf(level);
const baked = await bakeInWorker(positions, indices, {
  radius: RADIUS,
  height: 1.8,
  onProgress: ({ done, total }) => (output.value = `Baking tile ${done} of ${total}`),
});
const world = await WorkerWorld.fromBytes(baked);
const obstacle = await world.addObstacle({ size: CRATE_SIZE, position: crate.position });
await world.update();

const crowd = new Crowd(world.navmesh);
for (let number = 0; number < AGENT_COUNT; number++) {
  crowd.add([-20 + 1.2 * (number % 8), 0, -6 + 1.2 * Math.floor(number / 8)]);
}

// Show them.
const helper = new NavMeshHelper(world.navmesh);
const body = new THREE.CapsuleGeometry(RADIUS, 1).translate(0, 0.9, 0);
const bodies = new THREE.InstancedMesh(
  body,
  new THREE.MeshLambertMaterial({ color: "#ffd866" }),
  AGENT_COUNT,
);
bodies.frustumCulled = false;
const sun = new THREE.DirectionalLight("white", 2);
sun.position.set(-1, 3, 2);
const scene = new THREE.Scene().add(level, crate, helper, bodies, sun, new THREE.AmbientLight("white", 0.8));
const camera = new THREE.PerspectiveCamera(40);
camera.position.set(0, 42, 32);
camera.lookAt(0, 0, 1);
const renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true });
document.body.append(renderer.domElement);

function resize() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
resize();
addEventListener("resize", resize);

let before = performance.now();
renderer.setAnimationLoop(() => {
  const [now, matrix] = [performance.now(), new THREE.Matrix4()];
  crowd.step(Math.min((now - before) / 1000, 0.25));
  before = now;
  const at = crowd.positions;
  for (let index = 0; index < AGENT_COUNT; index++) {
    bodies.setMatrixAt(index, matrix.setPosition(at[3 * index], at[3 * index + 1], at[3 * index + 2]));
  }
  bodies.instanceMatrix.needsUpdate = true;
  output.value = `${crowd.agents.filter((agent) => agent.state === "arrived").length} of ${AGENT_COUNT} have arrived`;
  renderer.render(scene, camera);
});

// Clicks and drags.
let [isDragging, isRebuilding] = [false, false];

/**
 * @param {PointerEvent} event
 * @param {THREE.Object3D[]} objects
 */
function pick({ clientX, clientY }, objects) {
  const caster = new THREE.Raycaster();
  caster.setFromCamera(
    new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight),
    camera,
  );
  return caster.intersectObjects(objects).at(0);
}

/** One rebuild at a time: where the crate moves faster than that, poses are skipped. */
async function followTheCrate() {
  isRebuilding = true;
  for (const built = new THREE.Vector3(NaN); !built.equals(crate.position); helper.update()) {
    await world.setPose(obstacle, built.copy(crate.position));
    await world.update();
  }
  isRebuilding = false;
}

addEventListener("pointerdown", (event) => {
  const hit = pick(event, [level, crate]);
  const goal = hit && world.navmesh.nearest(hit.point);
  isDragging = hit?.object === crate;
  if (goal && !isDragging) crowd.send(crowd.agents, goal);
});
addEventListener("pointermove", (event) => {
  const point = isDragging && pick(event, [level.children[0]])?.point;
  if (!point) return;
  crate.position.set(point.x, 1, point.z);
  if (!isRebuilding) followTheCrate();
});
addEventListener("pointerup", () => (isDragging = false));
