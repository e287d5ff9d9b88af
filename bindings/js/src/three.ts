// From a three.js scene to triangles, and from a navmesh back to something to look at.

import * as THREE from "three";
import { WaymeshError } from "./error.js";
import type { NavMesh } from "./navmesh.js";

/** In the world's space. Pass all three to a bake. */
export interface Triangles {
  positions: Float32Array;
  indices: Uint32Array;
  /** Each is the `userData.area` of its mesh or of the nearest ancestor that has one, or else "walk". */
  triangleAreas: string[];
}

/**
 * The triangles of the meshes under `root`, as they are posed now, with each instance. An object that `isWanted`
 * refuses is left out with its children: by default, one that is not visible.
 */
export function trianglesOf(
  root: THREE.Object3D,
  isWanted = (object: THREE.Object3D) => object.visible,
): Triangles {
  const [positions, indices, triangleAreas] = [[] as number[], [] as number[], [] as string[]];
  const visit = (object: THREE.Object3D, inherited: string) => {
    if (object instanceof NavMeshHelper || !isWanted(object)) return;
    const area = object.userData.area ?? inherited;
    for (const matrix of posesOf(object)) {
      addMesh(object as THREE.Mesh, matrix, positions, indices);
      while (3 * triangleAreas.length < indices.length) triangleAreas.push(area);
    }
    object.children.forEach((child) => visit(child, area));
  };
  root.updateWorldMatrix(true, true);
  visit(root, "walk");
  return { positions: new Float32Array(positions), indices: new Uint32Array(indices), triangleAreas };
}

/** It goes by flags and not by classes, as a page may have two copies of three.js. */
function posesOf(object: THREE.Object3D): THREE.Matrix4[] {
  if ("isBatchedMesh" in object) {
    throw new WaymeshError(
      `the BatchedMesh ${JSON.stringify(object.name)} cannot be read: leave it out, and give its meshes`,
    );
  }
  if (!("isMesh" in object) || !(object as THREE.Mesh).geometry.hasAttribute("position")) return [];
  if (!("isInstancedMesh" in object)) return [object.matrixWorld];
  const instances = object as unknown as THREE.InstancedMesh;
  return Array.from({ length: instances.count }, (_, number) =>
    new THREE.Matrix4()
      .fromArray(instances.instanceMatrix.array, 16 * number)
      .premultiply(object.matrixWorld),
  );
}

function addMesh(mesh: THREE.Mesh, matrix: THREE.Matrix4, positions: number[], indices: number[]): void {
  const { index, drawRange, attributes } = mesh.geometry;
  const [first, vertex] = [positions.length / 3, new THREE.Vector3()];
  for (let number = 0; number < attributes.position.count; number++) {
    positions.push(...mesh.getVertexPosition(number, vertex).applyMatrix4(matrix));
  }
  // A mirror turns faces inside out.
  const order = matrix.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
  const end = Math.min((index ?? attributes.position).count, drawRange.start + drawRange.count);
  for (let corner = drawRange.start; corner + 3 <= end; corner += 3) {
    for (const step of order) indices.push(first + (index ? index.getX(corner + step) : corner + step));
  }
}

/** Shows a navmesh's ground, edges and links. */
export class NavMeshHelper extends THREE.Group {
  readonly ground = new THREE.Mesh(
    new THREE.BufferGeometry(),
    new THREE.MeshBasicMaterial({ vertexColors: true, transparent: true, opacity: 0.5, depthWrite: false }),
  );
  readonly lines = new THREE.LineSegments(
    new THREE.BufferGeometry(),
    new THREE.LineBasicMaterial({ vertexColors: true }),
  );

  constructor(
    public navmesh: NavMesh<unknown>,
    public colorBy: "area" | "island" | "tile" = "area",
  ) {
    super();
    // The level's own floor would hide parts of it.
    this.position.y = navmesh.info().height / 20;
    this.add(this.ground, this.lines);
    this.update();
  }

  /** Call it when the navmesh has changed. */
  update(): void {
    const { triangles, triangleColors, lines, lineColors } = this.navmesh.draw(this.colorBy);
    for (const object of [this.ground, this.lines]) object.geometry.dispose();
    this.ground.geometry = geometryOf(triangles, triangleColors);
    this.lines.geometry = geometryOf(lines, lineColors);
  }

  /** Frees what it has on the graphics card. */
  dispose(): void {
    for (const { geometry, material } of [this.ground, this.lines]) {
      geometry.dispose();
      material.dispose();
    }
  }
}

function geometryOf(positions: Float32Array, bytes: Uint8Array): THREE.BufferGeometry {
  const [colors, color] = [new Float32Array(positions.length), new THREE.Color()];
  for (let vertex = 0; 4 * vertex < bytes.length; vertex++) {
    const [red, green, blue] = bytes.subarray(4 * vertex);
    color.setRGB(red / 255, green / 255, blue / 255, THREE.SRGBColorSpace).toArray(colors, 3 * vertex);
  }
  return new THREE.BufferGeometry()
    .setAttribute("position", new THREE.BufferAttribute(positions, 3))
    .setAttribute("color", new THREE.BufferAttribute(colors, 3));
}
