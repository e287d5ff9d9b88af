import type { Crossing } from "./answers.js";
import type { Engine } from "./engine.js";
import { WaymeshError } from "./error.js";
import { parse, json, vectorOrNull, xyz, type Point, type Vec3 } from "./values.js";
import type { CrowdHandle } from "./wasm/runtime.js";

/** The defaults are for an agent 2 tall, and go with the baked height. */
export interface AgentSettings {
  /** As baked. A larger agent keeps its own radius from walls. */
  radius?: number;
  height?: number;
  /** How far above the ground its position is. */
  baseOffset?: number;
  /** 3.5 a second. */
  maxSpeed?: number;
  /** 8. */
  maxAcceleration?: number;
  /** 720 degrees a second. */
  turnRate?: number;
  /** If false, it moves only the way that it faces, as a vehicle does. */
  movesSideways?: boolean;
  stoppingDistance?: number;
  /** "medium". With "none" it walks through others. */
  avoidance?: "none" | "low" | "medium" | "high" | "highest";
  /** 50. The smaller has the right of way. */
  priority?: number;
  /** If false, nobody moves it. */
  makesWay?: boolean;
  /** If false, the game moves it by `desiredVelocity`, and reports back with `setPosition`. */
  autoMove?: boolean;
  /** If false, the game takes it over links, and then calls `finishCrossing`. */
  autoCross?: boolean;
  /** Seconds without progress before it is stuck. */
  patience?: number;
  /** The number of one of the crowd's filters. */
  filter?: number | null;
  /** By the area's name. */
  areaCosts?: Record<string, number>;
  /** What its speed is multiplied by on each. */
  areaSpeeds?: Record<string, number>;
  pathQuality?: "shortest" | "fast";
}

export type AgentState =
  | "idle"
  | "planning"
  | "moving"
  | "blocked"
  | "stuck"
  | "stopped"
  | "arrived"
  | "no-path"
  | "waiting-for-surface"
  | "riding"
  | "crossing"
  | "handed-over"
  | "off-mesh";

/** One of a crowd. Once it has been removed, every call throws. */
export class Agent<V = Vec3> {
  /** The same after a save and a restore, on any machine. */
  readonly id: bigint;
  /** Its place in the crowd's arrays, which is its own until it is removed. */
  readonly index: number;
  readonly #crowd: CrowdHandle;
  readonly #engine: Engine;
  readonly #onChange: () => void;

  /** @internal */
  constructor(engine: Engine, crowd: CrowdHandle, id: bigint, onChange: () => void) {
    this.id = id;
    this.index = crowd.index(id);
    this.#crowd = crowd;
    this.#engine = engine;
    this.#onChange = onChange;
  }

  get state(): AgentState {
    return this.#crowd.state(this.id) as AgentState;
  }

  get position(): V {
    return this.#read("Position")!;
  }

  get velocity(): V {
    return this.#read("Velocity")!;
  }

  get desiredVelocity(): V {
    return this.#read("DesiredVelocity")!;
  }

  /** Level, and of length 1. */
  get facing(): V {
    return this.#read("Facing")!;
  }

  get destination(): V | null {
    return this.#read("Destination");
  }

  /** Where it will stand, among those that share its destination. */
  get place(): V | null {
    return this.#read("Place");
  }

  get nextCorner(): V | null {
    return this.#read("NextCorner");
  }

  /** The name of the area underfoot. */
  get area(): string {
    return this.#crowd.area(this.id);
  }

  /** The link or the step that it is on. */
  get crossing(): Crossing<V> | null {
    return parse(this.#crowd.crossing(this.id));
  }

  get settings(): Readonly<
    Required<Omit<AgentSettings, "avoidance" | "areaCosts" | "areaSpeeds" | "pathQuality">>
  > {
    return Object.freeze(parse<Agent["settings"]>(this.#crowd.settings(this.id)));
  }

  /** Changes the settings that are given. */
  edit(settings: AgentSettings): void {
    this.#crowd.edit(this.id, json(settings));
    this.#onChange();
  }

  /** Call it at every step if the goal moves: small moves need no search. */
  setDestination(goal: Point): void {
    this.#order("SetDestination", goal);
  }

  /** Keeps up with another, with this much room between their bodies. */
  follow(target: Agent<V>, distance = 0): void {
    this.#crowd.follow(this.id, target.idIn(this.#crowd), distance);
  }

  /** Takes a free place round another, or waits behind those that have one. */
  surround(target: Agent<V>, distance = 0): void {
    this.#crowd.surround(this.id, target.idIn(this.#crowd), distance);
  }

  flee(threat: Point, distance: number): void {
    this.#crowd.flee(this.id, ...xyz(threat), distance);
  }

  /** Walks with a velocity, keeping to the ground and avoiding others. */
  drive(velocity: Point): void {
    this.#order("Drive", velocity);
  }

  /** Turns to face this way whenever it is at rest, until its next order. */
  face(direction: Point): void {
    this.#order("Face", direction);
  }

  /** Brakes and waits, keeping its orders. */
  stop(): void {
    this.#crowd.order(this.id, this.#engine.PlainOrder.Stop);
  }

  resume(): void {
    this.#crowd.order(this.id, this.#engine.PlainOrder.Resume);
  }

  /** Brakes, and is idle. */
  cancel(): void {
    this.#crowd.order(this.id, this.#engine.PlainOrder.Cancel);
  }

  /** Appears elsewhere, keeping its orders. */
  teleport(position: Point): void {
    this.#order("Teleport", position);
  }

  /** Says where the game has moved it. */
  setPosition(position: Point): void {
    this.#order("SetPosition", position);
  }

  setFacing(direction: Point): void {
    this.#order("SetFacing", direction);
  }

  finishCrossing(): void {
    this.#crowd.order(this.id, this.#engine.PlainOrder.FinishCrossing);
    this.#onChange();
  }

  /**
   * Its id would name another agent in another crowd.
   * @internal
   */
  idIn(crowd: CrowdHandle): bigint {
    if (crowd !== this.#crowd) throw new WaymeshError("the agent is of another crowd");
    return this.id;
  }

  #read(vector: keyof Engine["Vector"]): V | null {
    return vectorOrNull(this.#crowd.read(this.id, this.#engine.Vector[vector]));
  }

  #order(order: keyof Engine["PointOrder"], point: Point): void {
    this.#crowd.order_with(this.id, this.#engine.PointOrder[order], ...xyz(point));
    this.#onChange();
  }
}
