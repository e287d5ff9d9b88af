import { engine, type Engine } from "./engine.js";
import { WaymeshError } from "./error.js";
import { Query, type QueryOptions } from "./query.js";
import { parse, bytesOf, consume, json, whole, type Point, type Vec3 } from "./values.js";
import type { NavMeshHandle } from "./wasm/runtime.js";

/** A jump, ladder or teleporter. Each end snaps to the nearest ground. */
export interface Link {
  start: Point;
  end: Point;
  /** A path crosses where it suits. */
  width?: number;
  /** True by default. */
  bidirectional?: boolean;
  /** "jump" by default. */
  area?: string;
  flags?: number;
  /** What stands in for its length. It may be 0. */
  cost?: number;
  /** Your own number, which crossings and events report. */
  userId?: number;
  startLayer?: string;
  endLayer?: string;
}

export interface NavMeshInfo {
  /** As baked. */
  radius: number;
  height: number;
  /** The most that a query or an agent can name. */
  maxRadius: number;
  maxHeight: number;
  dimensions: 2 | 3;
  polygonCount: number;
  tileCount: number;
  /** The cost of each. */
  areas: Record<string, number>;
  /** Whether each is open. */
  gates: Record<string, boolean>;
}

/** Each vertex has x, y and z, and a colour as four bytes in sRGB. */
export interface Drawing {
  triangles: Float32Array;
  triangleColors: Uint8Array;
  /** Walls, edges and links, with two vertices each. */
  lines: Float32Array;
  lineColors: Uint8Array;
}

/** The walkable ground. It answers queries itself with the default options. */
export class NavMesh<V = Vec3> extends Query<V> {
  /** @internal */
  readonly handle: NavMeshHandle;
  /** @internal */
  readonly engine: Engine;
  readonly #isOfAWorld: boolean;

  /** @internal */
  constructor(engine: Engine, handle: NavMeshHandle, isOfAWorld = false) {
    super(engine, handle.query("{}"), handle.dimensions());
    this.handle = handle;
    this.engine = engine;
    this.#isOfAWorld = isOfAWorld;
  }

  /** Loads a `.waymesh` file: its first agent type, or the one that is named. `V` is `Vec2` for a 2D level. */
  static fromBytes<V = Vec3>(bytes: BufferSource | Uint8Array, agentType?: string): NavMesh<V> {
    return new NavMesh<V>(engine(), engine().NavMeshHandle.from_bytes(bytesOf(bytes), agentType));
  }

  /** The same questions, for another size or filter. Keep it: it sees each change to the navmesh. */
  query(options: QueryOptions = {}): Query<V> {
    return new Query<V>(this.engine, this.handle.query(json(options)), this.dimensions);
  }

  info(): NavMeshInfo {
    const { areas, gates, ...rest } = parse<
      Omit<NavMeshInfo, "areas" | "gates"> & Record<"areas" | "gates", []>
    >(this.handle.about());
    return { ...rest, areas: Object.fromEntries(areas), gates: Object.fromEntries(gates) };
  }

  /** Geometry that any engine can draw. It is Y-up, with the y of a 2D level as z. */
  draw(colorBy: "area" | "island" | "tile" = "area"): Drawing {
    return consume(this.handle.draw(json(colorBy)), (drawing) => ({
      triangles: drawing.triangles(),
      triangleColors: drawing.triangle_colours(),
      lines: drawing.lines(),
      lineColors: drawing.line_colours(),
    }));
  }

  isGateOpen(name: string): boolean {
    return this.handle.is_gate_open(name);
  }

  setGateOpen(name: string, isOpen: boolean): void {
    this.#editable().set_gate_open(name, isOpen);
  }

  /** Gives a number for `removeLink`. */
  addLink(link: Link): number {
    return this.#editable().add_link(json(link));
  }

  removeLink(number: number): void {
    this.#editable().remove_link(whole(number, "the link's number"));
  }

  override free(): void {
    super.free();
    this.handle.free();
  }

  #editable(): NavMeshHandle {
    if (this.#isOfAWorld) throw new WaymeshError("this navmesh is a world's: make the change on the world");
    return this.handle;
  }
}
