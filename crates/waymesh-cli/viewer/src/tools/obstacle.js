// Obstacles that are dropped and dragged, while the engine rebuilds the tiles under them.

import { counted, inputById, isTyping, say, short } from "viewer/dom.js";
/** @import { Hit } from "viewer/renderer.js" */
/** @import { Bench } from "viewer/tools/toolbar.js" */
/** @import { Vec3 } from "viewer/vectors.js" */

/** @typedef {{ number: number, at: Vec3, is_round: boolean, width: number }} Obstacle */

export class ObstacleTool {
  /** The number of the one that was last dropped or grabbed. */
  #held = 0;

  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
    const { parts } = bench;
    const showWidth = () => say("obstacle-width-value", short(this.#width));
    inputById("obstacle-width").oninput = showWidth;
    parts.on("about", showWidth);
    parts.on("rebuilt", (part) => {
      say("rebuilt", part && `Rebuilt ${counted(part.facts.tiles, "tile")} in ${short(part.facts.ms)} ms`);
    });
    addEventListener("keydown", (event) => {
      if (["Delete", "Backspace"].includes(event.key) && !isTyping(event)) this.#remove(this.#held);
    });
  }

  /** @param {Hit} hit */
  click({ point }) {
    this.#held = 1 + Math.max(this.#held, ...this.#all.map(({ number }) => number));
    const is_round = inputById("obstacle-round").checked;
    this.#place({ number: this.#held, at: point, is_round, width: this.#width });
  }

  clear() {
    this.#remove(null);
  }

  /**
   * The obstacle follows the ground, and keeps its distance from the pointer on the screen.
   * @param {Hit} hit
   */
  grab({ point, triangle }) {
    const obstacle = this.#all.find(({ triangles }) => triangle !== undefined && triangle < triangles);
    if (!obstacle) return undefined;
    const [{ number, at, is_round, width }, { viewport }] = [obstacle, this.bench];
    const [foot, grip] = [at, point].map((it) => viewport.camera.project(it) ?? [0, 0]);
    this.#held = number;
    return (/** @type {PointerEvent} */ event) => {
      const pixel = viewport.pixelOf(event).map((value, axis) => value + foot[axis] - grip[axis]);
      const hit = viewport.renderer.pick(pixel, false);
      if (hit) this.#place({ number, at: hit.point, is_round, width });
    };
  }

  /** @returns {(Obstacle & { triangles: number })[]} */
  get #all() {
    return this.bench.parts.facts("obstacles") ?? [];
  }

  get #width() {
    return Number(
      (this.bench.viewport.look.height * 2 ** inputById("obstacle-width").valueAsNumber).toPrecision(2),
    );
  }

  /** @param {Obstacle} obstacle */
  #place(obstacle) {
    this.bench.server.ask({ do: "place", ...obstacle }, `obstacle ${obstacle.number}`);
  }

  /** @param {number | null} number */
  #remove(number) {
    this.bench.server.ask({ do: "remove", number }, `remove ${number}`);
  }
}
