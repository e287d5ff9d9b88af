import * as THREE from "three";

/**
 * @param {[number, number, number]} size
 * @param {[number, number, number]} position
 * @param {THREE.ColorRepresentation} [color]
 */
export function block(size, position, color = "#8b949e") {
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(...size), new THREE.MeshLambertMaterial({ color }));
  mesh.position.set(...position);
  return mesh;
}

/** A yard, parted by a wall with two doors. Beyond it a ramp leads up to a terrace. */
export function makeLevel() {
  const ramp = block([9, 0.4, 5], [8.8, 0.8, -10.5]);
  ramp.rotation.z = 0.225;
  return new THREE.Group().add(
    block([44, 1, 30], [0, -0.5, 0], "#57606a"),
    block([1, 2.5, 6], [0, 1.25, -12]),
    block([1, 2.5, 10], [0, 1.25, 0]),
    block([1, 2.5, 6], [0, 1.25, 12]),
    block([9, 2, 14], [17.5, 1, -8]),
    ramp,
  );
}
