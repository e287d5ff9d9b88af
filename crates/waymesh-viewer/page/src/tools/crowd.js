// A crowd, which the engine steps as often as the page can draw it.

import { counted, element, inputById, say, short } from "viewer/dom.js";
import { readNumber } from "viewer/numbers.js";
/** @import { Hit } from "viewer/renderer.js" */
/** @import { ToolContext } from "viewer/tools/toolbar.js" */
/** @import { Vec3 } from "viewer/vectors.js" */

/** @typedef {{ agents: number, arrived: number, stranded: number, goal: Vec3 | null, step_ms: number }} Crowd */

export class CrowdTool {
  #isRunning = false;
  #flag = element("div", { className: "flag" });

  /** @param {ToolContext} context */
  constructor(context) {
    this.context = context;
    context.parts.on("crowd", (part) => {
      this.#describe(part?.facts);
      if (!this.#isRunning) this.#run();
    });
  }

  /** @param {Crowd | undefined} crowd */
  #describe(crowd) {
    const goals = crowd?.goal ? [{ at: crowd.goal, node: this.#flag }] : [];
    this.context.viewport.markers.set("crowd", goals);
    say("crowd-hint", crowd ? "Click to give the order." : "Click where the crowd starts.");
    if (!crowd) return say("crowd-facts");
    const { agents, arrived, stranded, step_ms } = crowd;
    const counts = [counted(agents, "agent"), `${short(arrived)} arrived`];
    if (stranded) counts.push(`${short(stranded)} cannot`);
    say("crowd-facts", `${counts.join(", ")} · ${short(step_ms)} ms a step`);
  }

  /** @param {Hit} hit */
  click({ point }) {
    const { server, parts } = this.context;
    const { value: count, fault } = readNumber(inputById("crowd-size").value, true);
    if (parts.facts("crowd")) server.ask({ do: "send", to: point, order: inputById("crowd-order").value });
    else if (fault) say("refusal", `The number of agents ${fault}.`);
    else server.ask({ do: "gather", at: point, count, is_mounted: inputById("crowd-mounted").checked });
  }

  clear() {
    this.context.server.ask({ do: "disband" });
  }

  async #run() {
    const { server, parts } = this.context;
    this.#isRunning = true;
    for (let last = performance.now(); parts.facts("crowd")?.is_moving;) {
      await new Promise(requestAnimationFrame);
      const now = performance.now();
      if (!(await server.ask({ do: "step", seconds: (now - last) / 1000 }))) break;
      last = now;
    }
    this.#isRunning = false;
  }
}
