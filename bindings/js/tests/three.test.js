import assert from "node:assert/strict";
import { test } from "node:test";
import * as THREE from "three";
import { bake, init } from "waymesh";
import { NavMeshHelper, trianglesOf } from "waymesh/three";
import { near } from "./levels.js";

await init();

test("a scene's instances, mirrors and areas are baked, and what is hidden is not", () => {
  const [scene, tile] = [new THREE.Scene(), new THREE.PlaneGeometry(10, 10).rotateX(-Math.PI / 2)];
  const row = new THREE.InstancedMesh(tile, undefined, 2);
  [0, 10].forEach((x, number) => row.setMatrixAt(number, new THREE.Matrix4().setPosition(x, 0, 0)));
  const marsh = new THREE.Group().add(new THREE.Mesh(tile.toNonIndexed()));
  marsh.userData.area = "mud";
  marsh.position.x = 20;
  marsh.scale.x = -1;
  const wall = new THREE.Mesh(new THREE.BoxGeometry(1, 9, 20));
  wall.visible = false;
  scene.add(row, marsh, wall).position.y = 3;

  const { positions, indices, triangleAreas } = trianglesOf(scene);
  const navmesh = bake(positions, indices, { triangleAreas, areas: { mud: 2 } });
  const path = navmesh.path(new THREE.Vector3(-3, 3, 0), new THREE.Vector3(23, 3, 0));
  near([path.length, path.cost], [26, 34], 0.3);

  const helper = new NavMeshHelper(navmesh);
  const { min, max } = new THREE.Box3().setFromObject(helper.ground);
  near([min.x, min.z, max.x, max.z], [-4.5, -4.5, 24.5, 4.5], 0.01);
  assert.deepEqual(trianglesOf(scene.add(helper)).positions, positions);
});
