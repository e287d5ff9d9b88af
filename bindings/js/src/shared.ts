// What both entry points have.

export { Agent, type AgentSettings, type AgentState } from "./agent.js";
export type * from "./answers.js";
export { Corridor } from "./corridor.js";
export { Crowd, type CrowdEvent, type Formation } from "./crowd.js";
export type { WasmSource } from "./engine.js";
export { WaymeshError } from "./error.js";
export { NavMesh, type Drawing, type Link, type NavMeshInfo } from "./navmesh.js";
export { Query, type Filter, type PathSearch, type QueryOptions } from "./query.js";
export type { Point, Points, Rotation, Vec2, Vec3 } from "./values.js";
