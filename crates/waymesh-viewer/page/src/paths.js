// What the page says of a path, and the paths of an exported page.

import { byId, counted, element, say, short } from "viewer/dom.js";
import { pin } from "viewer/markers.js";
/** @import { Parts } from "viewer/packet.js" */
/** @import { Vec3 } from "viewer/vectors.js" */
/** @import { Viewport } from "viewer/viewport.js" */

/**
 * @typedef {object} Path One that is "off-mesh" has only its status and its ends.
 * @property {"complete" | "partial" | "off-mesh"} status
 * @property {Vec3[]} ends Those that were asked for.
 * @property {number} length
 * @property {number} cost
 * @property {number} corners
 * @property {number} crossings
 * @property {number} [micros]
 */

/** @param {Path} path */
export function describePath({ status, length, cost, corners, crossings, micros }) {
  if (status === "off-mesh") return { title: "No path", detail: "an end has no ground near it" };
  if (status === "partial")
    return {
      title: "No path",
      detail: `a partial one, of length ${short(length)}, ends as near to B as it can`,
    };
  const links = crossings ? [counted(crossings, "link")] : [];
  const time = micros === undefined ? [] : [`${short(micros)} µs`];
  const detail = [`cost ${short(cost)}`, counted(corners, "point"), ...links, ...time].join(" · ");
  return { title: `Length ${short(length)}`, detail };
}

/**
 * A path's ends, or its start alone, as flags of `waymesh path`.
 * @param {Vec3[]} ends
 * @param {Parts} parts
 */
export function asFlags(ends, parts) {
  const { is_z_up, is_2d } = parts.facts("about");
  /** @type {(point: Vec3) => string} */
  const typed = ([x, y, z]) => {
    const own = is_z_up ? [x, -z, y] : [x, y, z];
    if (is_2d) own.splice(is_z_up ? 2 : 1, 1);
    return own.map((value) => Number(value.toFixed(2))).join(",");
  };
  return ends.map((point, end) => `--${end ? "to" : "from"} ${typed(point)}`).join(" ");
}

/**
 * @param {Parts} parts
 * @param {Viewport} viewport
 */
export function connectExportedPaths(parts, viewport) {
  parts.on("paths", (part) => {
    /** @type {Path[]} */
    const paths = part?.facts ?? [];
    const complete = paths.filter(({ status }) => status === "complete").length;
    byId("paths").hidden = !paths.length;
    say("paths-count", `${short(complete)} of ${short(paths.length)} complete`);
    byId("paths-count").classList.toggle("quiet", complete === paths.length);
    for (const path of paths) {
      const { title, detail } = describePath(path);
      const onclick = () => viewport.closeIn(path.ends[1]);
      const link = element("button", { className: "link", title: "Go to its goal", onclick }, title);
      const item = element(
        "li",
        {},
        link,
        element("small", {}, detail),
        element("code", {}, asFlags(path.ends, parts)),
      );
      item.dataset.status = path.status;
      byId("paths-list").append(item);
    }
    viewport.markers.set("paths", paths.flatMap(pinsOf));
  });
}

/** @param {Path} path */
function pinsOf({ ends, status }) {
  const markers = ends.map((at, end) => ({ at, node: pin(end) }));
  markers[1].node.classList.toggle("unreached", status !== "complete");
  return markers;
}
