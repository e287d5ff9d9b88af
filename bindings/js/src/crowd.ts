import { Agent, type AgentSettings } from "./agent.js";
import type { Engine } from "./engine.js";
import type { NavMesh } from "./navmesh.js";
import type { Filter } from "./query.js";
import {
  parse,
  bytesOf,
  count,
  floats,
  json,
  whole,
  xyz,
  type Point,
  type Points,
  type Vec3,
} from "./values.js";
import type { CrowdHandle } from "./wasm/runtime.js";

export interface Formation {
  shape?: "line" | "column" | "block";
  /** In place of a shape: how far right and how far forward of the goal each slot is. */
  slots?: readonly (readonly [right: number, forward: number])[];
  /** The room between bodies: by default a radius. */
  gap?: number;
  /** The way to face at the goal: by default the way that they came. */
  facing?: Point;
}

export type CrowdEvent<V = Vec3> = { agent: Agent<V> } & (
  | { kind: "arrived" | "no-path" | "stuck" | "target-lost" }
  | { kind: "link-entered" | "link-left"; userId: number }
  | { kind: "area-entered" | "area-left"; area: string }
);

type Vector = "Position" | "Velocity" | "Facing";

/** Agents that walk their paths and keep out of each other. They notice each change to the navmesh by themselves. */
export class Crowd<V = Vec3> {
  readonly #handle: CrowdHandle;
  readonly #engine: Engine;
  readonly #dimensions: number;
  #agents = new Map<bigint, Agent<V>>();
  /** One more than the greatest index that an agent has had. */
  #length = 0;
  readonly #arrays = new Map<Vector, Float32Array>();
  /** Those of the arrays that are up to date. */
  readonly #fresh = new Set<Vector>();
  readonly #outdate = () => this.#fresh.clear();

  constructor(navmesh: NavMesh<V>) {
    this.#handle = navmesh.handle.crowd();
    this.#engine = navmesh.engine;
    this.#dimensions = navmesh.dimensions;
  }

  /** x, y and z at three times each agent's `index`, or x and y at twice it in 2D, and NaN where there is none. Read it again after each step. */
  get positions(): Float32Array {
    return this.#array("Position");
  }

  /** As for `positions`. */
  get velocities(): Float32Array {
    return this.#array("Velocity");
  }

  /** As for `positions`. */
  get facings(): Float32Array {
    return this.#array("Facing");
  }

  get agents(): Agent<V>[] {
    return [...this.#agents.values()].sort((a, b) => a.index - b.index);
  }

  /** What happened in the last step. */
  get events(): CrowdEvent<V>[] {
    const events: { agent: string }[] = parse(this.#handle.events());
    return events.map((event) => ({ ...event, agent: this.#agentOf(BigInt(event.agent)) }) as CrowdEvent<V>);
  }

  /** How much planning a step may do. A path is charged about a unit for each of its polygons. */
  get planningBudget(): number {
    return this.#handle.planning_budget();
  }

  set planningBudget(budget: number) {
    this.#handle.set_planning_budget(count(budget, "the planning budget"));
  }

  add(position: Point, settings: AgentSettings = {}): Agent<V> {
    return this.#enlist(this.#agentOf(this.#handle.add(...xyz(position), json(settings))));
  }

  remove(agent: Agent<V>): void {
    this.#handle.remove(agent.idIn(this.#handle));
    this.#agents.delete(agent.id);
    this.#outdate();
  }

  /** The agent with this id, if it is in the crowd. */
  get(id: bigint): Agent<V> | undefined {
    return this.#agents.get(id);
  }

  step(seconds: number): void {
    this.#handle.step(seconds);
    this.#outdate();
  }

  /** Sends a group, for little more than the cost of one. They gather round the goal, or go in formation. */
  send(agents: Iterable<Agent<V>>, goal: Point, formation?: Formation): void {
    this.#handle.send(this.#idsOf(agents), ...xyz(goal), formation && json(formation));
  }

  /** Gives each its own goal. They march as one, at the pace of the slowest. */
  sendTogether(agents: Iterable<Agent<V>>, goals: Points): void {
    this.#handle.send_together(this.#idsOf(agents), floats(goals, this.#dimensions));
  }

  /** Sets the filter of the agents whose settings have this number, from 0 to 255. */
  setFilter(number: number, filter: Filter): void {
    this.#handle.set_filter(whole(number, "the filter's number", 255), json(filter));
  }

  save(): Uint8Array {
    return this.#handle.save();
  }

  /** Goes on just as the saved crowd would have, on any machine. Agents that are in both stay the same objects. */
  restore(saved: BufferSource | Uint8Array): void {
    this.#handle.restore(bytesOf(saved));
    const agents = Array.from(this.#handle.ids(), (id) => this.#agentOf(id));
    this.#agents = new Map();
    agents.forEach((agent) => this.#enlist(agent));
    this.#outdate();
  }

  /** Equal on the machines of a lockstep game for as long as they agree. */
  hash(): bigint {
    return this.#handle.hash();
  }

  /** Lets go of its memory now. There is no need to call it, as the garbage collector does the same in time. */
  free(): void {
    this.#handle.free();
  }

  #agentOf(id: bigint): Agent<V> {
    return this.#agents.get(id) ?? new Agent<V>(this.#engine, this.#handle, id, this.#outdate);
  }

  #enlist(agent: Agent<V>): Agent<V> {
    this.#agents.set(agent.id, agent);
    this.#length = Math.max(this.#length, agent.index + 1);
    this.#outdate();
    return agent;
  }

  #idsOf(agents: Iterable<Agent<V>>): BigUint64Array {
    return BigUint64Array.from(agents, (agent) => agent.idIn(this.#handle));
  }

  #array(vector: Vector): Float32Array {
    let array = this.#arrays.get(vector);
    if (array?.length !== this.#dimensions * this.#length)
      this.#arrays.set(vector, (array = new Float32Array(this.#dimensions * this.#length)));
    if (!this.#fresh.has(vector)) this.#handle.read_all(this.#engine.Vector[vector], array);
    this.#fresh.add(vector);
    return array;
  }
}
