// Arguments as callers have them, and as the WebAssembly takes them.

import { WaymeshError } from "./error.js";

/** x, y and z, with y up. */
export type Vec3 = [x: number, y: number, z: number];
/** An array, or any engine's vector. */
export type Point = ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number };
/** A list of points, or three numbers for each. */
export type Points = ArrayLike<number> | readonly Point[];
/** A quaternion of length 1, with w last. */
export type Rotation =
  ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number; readonly w: number };

/** @internal */
export function xyz(point: Point): Vec3 {
  const { x, y, z, length } = (point ?? {}) as Partial<{ x: number; y: number; z: number; length: number }>;
  if (length === 3) return [(point as Vec3)[0], (point as Vec3)[1], (point as Vec3)[2]];
  if (x === undefined || y === undefined || z === undefined) {
    throw new WaymeshError("a point must be three numbers, or have an x, a y and a z");
  }
  return [x, y, z];
}

/** @internal */
export function vec3(numbers: Float32Array, first = 0): Vec3 {
  return [numbers[first], numbers[first + 1], numbers[first + 2]];
}

/** @internal */
export function vec3OrNull(numbers: Float32Array | undefined): Vec3 | null {
  return numbers ? vec3(numbers) : null;
}

/** @internal */
export function floats(points: Points): Float32Array {
  if (points instanceof Float32Array) return points;
  if (typeof points?.length !== "number") throw new WaymeshError("points must be an array or a typed array");
  return new Float32Array(
    typeof points[0] === "object" ? (points as Point[]).flatMap(xyz) : (points as number[]),
  );
}

/** @internal */
export function bytesOf(bytes: BufferSource | Uint8Array): Uint8Array {
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (bytes instanceof ArrayBuffer) return new Uint8Array(bytes);
  throw new WaymeshError("a file's contents must be an ArrayBuffer or a typed array");
}

/**
 * WebAssembly would wrap round a number that is too large, and take any other value for 0.
 * @internal
 */
export function whole(number: number, what: string, most = 0xffffffff): number {
  if (Number.isInteger(number) && number >= 0 && number <= most) return number;
  throw new WaymeshError(`${what} is ${number}, but must be a whole number from 0 to ${most}`);
}

/**
 * Likewise, where more than enough is as good as infinity.
 * @internal
 */
export function count(number: number, what: string): number {
  return whole(Math.min(number, 0x7fffffff), what);
}

/**
 * Vectors and typed arrays become plain arrays.
 * @internal
 */
export function json(options: unknown): string {
  return JSON.stringify(options, (key, value) => {
    if (typeof value === "number" && !Number.isFinite(value)) {
      throw new WaymeshError(`${/^\d/.test(key) ? "a coordinate" : key} is ${value}, but must be finite`);
    }
    if (ArrayBuffer.isView(value)) return Array.from(value as Float32Array);
    const isVector = typeof value?.x === "number" && typeof value.y === "number";
    return isVector ? [value.x, value.y, value.z, value.w].filter((part) => part !== undefined) : value;
  });
}

/**
 * Frees a handle that is needed only once, without waiting for the garbage collector.
 * @internal
 */
export function consume<H extends { free(): void }, T>(handle: H, use: (handle: H) => T): T {
  try {
    return use(handle);
  } finally {
    handle.free();
  }
}
