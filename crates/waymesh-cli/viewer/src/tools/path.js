// Two points, and the path between them or the reason that there is none.

import { byId, counted, element, say, sentence, short } from "viewer/dom.js";
import { pin } from "viewer/markers.js";
/** @import { Hit } from "viewer/renderer.js" */
/** @import { Bench } from "viewer/tools/toolbar.js" */
/** @import { Vec3 } from "viewer/vectors.js" */

/** @typedef {{ status: string, ends: Vec3[], length: number, cost: number, corners: number, crossings: number, micros: number }} Path */
/** @typedef {{ reason: string, at: Vec3, message: string, advice: string }} Barrier */
/** @typedef {{ barriers: Barrier[], settings: [string, string][] }} Explanation */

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
    bench.parts.onAny((name) => ["path", "explanation"].includes(name) && this.#askWhy());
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
    }
  }

  #askWhy() {
    const { parts, server } = this.bench;
    clearTimeout(this.#timer);
    if (parts.facts("explanation") || (parts.facts("path")?.status ?? "complete") === "complete") return;
    this.#timer = setTimeout(() => server.ask({ do: "explain" }), PAUSE_MS);
  }

  /** @param {Explanation | undefined} explanation */
  #explain({ barriers, settings: remedy } = { barriers: [], settings: [] }) {
    const { viewport, settings } = this.bench;
    const entries = barriers.map(({ reason, at, message, advice }) => {
      const title = sentence(reason.replaceAll("-", " "));
      const link = element(
        "button",
        { className: "link", title: "Go there", onclick: () => viewport.closeIn(at) },
        title,
      );
      const item = element("li", {}, link, sentence(message), element("small", {}, sentence(advice)));
      return { at, item, node: element("div", { className: "cause" }, element("b", {}, title)) };
    });
    byId("explanation").hidden = !entries.length;
    byId("barriers").replaceChildren(...entries.map(({ item }) => item));
    viewport.markers.set("explanation", entries);
    const canTry = remedy.length > 0 && remedy.every(([name]) => settings.canChange(name));
    say("remedy", canTry ? `Try ${remedy.map((it) => it.join(" ").replaceAll("_", " ")).join(" and ")}` : "");
    byId("remedy").onclick = () => settings.change(remedy);
  }
}
