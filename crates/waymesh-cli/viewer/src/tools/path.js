// Two points, and the path between them or the reason that there is none.

import { byId, counted, element, say, sentence, short } from "viewer/dom.js";
import { pin } from "viewer/markers.js";
/** @import { Hit } from "viewer/renderer.js" */
/** @import { Bench } from "viewer/tools/toolbar.js" */
/** @import { Vec3 } from "viewer/vectors.js" */

/** @typedef {{ status: string, ends: Vec3[], length: number, cost: number, corners: number, crossings: number, micros: number }} Path */
/** @typedef {{ reason: string, at: Vec3, message: string, advice: string, remedy: [string, string] | null }} Explanation */

/** An explanation takes a bake or more, so it waits until a drag has paused. */
const PAUSE_MS = 250;

export class PathTool {
  /** @type {Vec3[]} */
  #ends = [];
  #pins = [0, 1].map((end) => this.#draggablePin(end));
  #timer = 0;
  #isDragging = false;

  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
    bench.parts.on("path", (part) => this.#show(part?.facts));
    bench.parts.on("explanation", (part) => this.#explain(part?.facts));
  }

  /** @param {Hit} hit */
  click({ point }) {
    this.#setEnds(this.#ends.length === 1 ? [this.#ends[0], point] : [point]);
  }

  clear() {
    this.#setEnds([]);
  }

  /** @param {number} end */
  #draggablePin(end) {
    const node = pin(end);
    node.onpointerdown = (event) => node.setPointerCapture(event.pointerId);
    node.ongotpointercapture = () => (this.#isDragging = true);
    node.onlostpointercapture = () => (this.#isDragging = false);
    node.onpointermove = (event) => {
      const hit = this.#isDragging && this.bench.viewport.pick(event);
      if (hit) this.#setEnds(this.#ends.with(end, hit.point));
    };
    return node;
  }

  /** @param {Vec3[]} ends */
  #setEnds(ends) {
    this.#pin(ends);
    this.bench.server.ask({ do: "path", ends: ends.length === 2 ? ends : null });
  }

  /** @param {Vec3[]} ends */
  #pin(ends) {
    this.#ends = ends;
    this.bench.viewport.markers.set(
      "ends",
      ends.map((at, end) => ({ at, node: this.#pins[end] })),
    );
    const { is_z_up } = this.bench.parts.facts("about");
    /** @type {(point: Vec3) => string} */
    const typed = ([x, y, z]) =>
      (is_z_up ? [x, -z, y] : [x, y, z]).map((value) => Number(value.toFixed(2))).join(",");
    say("path-ends", ends.map((point, end) => `--${end ? "to" : "from"} ${typed(point)}`).join(" "));
    say(
      "path-hint",
      ["Click a start.", "Click a goal.", "Drag either pin, or click a new start."][ends.length],
    );
  }

  /** @param {Path | undefined} path */
  #show(path) {
    if (path && !this.#ends.length) this.#pin(path.ends);
    clearTimeout(this.#timer);
    byId("path-result").hidden = !path;
    if (!path) return;
    const { status, length, cost, corners, crossings, micros } = path;
    byId("path-result").dataset.status = status;
    if (status === "complete") {
      const links = crossings ? [counted(crossings, "link")] : [];
      say("path-title", `Length ${short(length)}`);
      say(
        "path-detail",
        [`cost ${short(cost)}`, counted(corners, "point"), ...links, `${short(micros)} µs`].join(" · "),
      );
    } else {
      say("path-title", "No path");
      say(
        "path-detail",
        status === "partial" ? "the line ends as near to B as it can" : "an end has no ground near it",
      );
      this.#timer = setTimeout(() => this.bench.server.ask({ do: "explain" }), PAUSE_MS);
    }
  }

  /** @param {Explanation | undefined} explanation */
  #explain(explanation) {
    const { viewport, settings } = this.bench;
    byId("explanation").hidden = !explanation;
    viewport.markers.set("explanation", []);
    if (!explanation) return;
    const { reason, at, message, advice, remedy } = explanation;
    const title = sentence(reason.replaceAll("-", " "));
    say("explanation-text", `${[message, advice].filter(Boolean).map(sentence).join(". ")}.`);
    say("remedy", remedy ? `Try ${remedy[0].replaceAll("_", " ")} ${remedy[1]}` : "");
    byId("remedy").onclick = () => remedy && settings.change(...remedy);
    byId("go-there").onclick = () => viewport.closeIn(at);
    viewport.markers.set("explanation", [
      { at, node: element("div", { className: "cause" }, element("b", {}, title)) },
    ]);
  }
}
