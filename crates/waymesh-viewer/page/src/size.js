// The sliders for the size of the agent. The ground, paths and crowds follow them, with no rebake.

import { byId, inputById, short } from "viewer/dom.js";
/** @import { About, Parts } from "viewer/packet.js" */
/** @import { Server } from "viewer/server.js" */

const NAMES = /** @type {const} */ (["radius", "height"]);
/** The radius slider ends at this share of the most that can be asked for: about eight times the baked radius. */
const RADIUS_SHARE = 0.25;

/**
 * @param {Parts} parts
 * @param {Server} [server] An exported page has none, and only shows the size.
 */
export function connectSize(parts, server) {
  let unanswered = 0;
  const showValues = () =>
    NAMES.forEach(
      (name) => (byId(`size-${name}-value`).textContent = short(inputById(`size-${name}`).valueAsNumber)),
    );
  const show = () => {
    /** @type {About} */
    const about = parts.facts("about");
    for (const name of NAMES) {
      const [baked, now, most] = about[name];
      const max = Math.max(now, name === "radius" ? RADIUS_SHARE * most : most);
      Object.assign(inputById(`size-${name}`), { min: baked, max, value: now, disabled: !server });
      byId(`size-${name}-slider`).hidden = (server ? max : now) <= baked;
    }
    showValues();
  };
  // An answer to an earlier position must not pull a slider back.
  parts.on("about", () => unanswered || show());
  for (const name of NAMES) {
    inputById(`size-${name}`).oninput = async () => {
      const [radius, height] = NAMES.map((it) => inputById(`size-${it}`).valueAsNumber);
      showValues();
      unanswered++;
      await server?.ask({ do: "resize", radius, height });
      unanswered--;
    };
  }
}
