// Arguments as callers have them, and as the WebAssembly takes them.

import { camelCase, WaymeshError } from "./error.js";

/** x, y and z, with y up. */
export type Vec3 = [x: number, y: number, z: number];
/** A point of a 2D level. */
export type Vec2 = [x: number, y: number];
/** An array, or any engine's vector. It has no z on a 2D level. */
export type Point = ArrayLike<number> | { readonly x: number; readonly y: number; readonly z?: number };
/** A list of points, or the numbers of each in turn. */
export type Points = ArrayLike<number> | readonly Point[];
/** A quaternion of length 1, with w last. */
export type Rotation =
  ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number; readonly w: number };

/** @internal */
export function xyz(point: Point): [x: number, y: number, z: number | undefined] {
  const { x, y, z, length } = (point ?? {}) as Partial<{ x: number; y: number; z: number; length: number }>;
  if (length === 3 || length === 2) return [(point as Vec3)[0], (point as Vec3)[1], (point as Vec3)[2]];
  if (x === undefined || y === undefined) {
    throw new WaymeshError("a point must be three numbers, or have an x, a y and a z; in 2D it has two");
  }
  return [x, y, z];
}

/** @internal */
export function vector<V>(numbers: Float32Array, first = 0, dimensions = numbers.length): V {
  const [x, y] = [numbers[first], numbers[first + 1]];
  return (dimensions === 2 ? [x, y] : [x, y, numbers[first + 2]]) as V;
}

/** @internal */
export function vectorOrNull<V>(numbers: Float32Array | undefined): V | null {
  return numbers ? vector(numbers) : null;
}

/** @internal */
export function floats(points: Points, dimensions: number): Float32Array {
  if (points instanceof Float32Array) return points;
  if (typeof points?.length !== "number") throw new WaymeshError("points must be an array or a typed array");
  const numbersOf = (point: Point) => {
    const numbers = xyz(point).filter((number) => number !== undefined);
    if (numbers.length === dimensions) return numbers;
    throw new WaymeshError(`the level is ${dimensions}D, but a point has ${numbers.length} numbers`);
  };
  return new Float32Array(
    typeof points[0] === "object" ? (points as Point[]).flatMap(numbersOf) : (points as number[]),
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

/** The keys of these are the names of the user's own areas. */
const BY_AREA = ["costs", "areaCosts", "areaSpeeds"];

function withKeys(object: object, rename: (key: string) => string): object {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [rename(key), value]));
}

const isRecord = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * A report, with its keys as JavaScript spells them.
 * @internal
 */
export function parse<T>(report: string): T {
  return JSON.parse(report, (_, value) => (isRecord(value) ? withKeys(value, camelCase) : value));
}

/**
 * Vectors and typed arrays become plain arrays, and keys are spelt as Rust has them.
 * @internal
 */
export function json(options: unknown): string {
  return JSON.stringify(options, (key, value) => {
    if (typeof value === "number" && !Number.isFinite(value)) {
      throw new WaymeshError(`${/^\d/.test(key) ? "a coordinate" : key} is ${value}, but must be finite`);
    }
    if (ArrayBuffer.isView(value)) return Array.from(value as Float32Array);
    const isVector = typeof value?.x === "number" && typeof value.y === "number";
    if (isVector) return [value.x, value.y, value.z, value.w].filter((part) => part !== undefined);
    const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    return isRecord(value) && !BY_AREA.includes(camelCase(key)) ? withKeys(value, snakeCase) : value;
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
