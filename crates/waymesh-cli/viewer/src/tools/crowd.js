// A crowd, which the engine steps as often as the page can draw it.

import { counted, inputById, say, short } from "viewer/dom.js";
/** @import { Hit } from "viewer/renderer.js" */
/** @import { Bench } from "viewer/tools/toolbar.js" */

export class CrowdTool {
  #isRunning = false;

  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
    bench.parts.on("crowd", (part) => {
      const { agents, arrived, step_ms } = part?.facts ?? {};
      say(
        "crowd-facts",
        part && `${counted(agents, "agent")}, ${short(arrived)} arrived · ${short(step_ms)} ms a step`,
      );
      say("crowd-hint", part ? "Click to send them there." : "Click where the crowd starts.");
      if (!this.#isRunning) this.#run();
    });
  }

  /** @param {Hit} hit */
  click({ point }) {
    const { server, parts } = this.bench;
    const size = inputById("crowd-size");
    if (parts.facts("crowd")) server.ask({ do: "send", to: point });
    else if (size.reportValidity()) server.ask({ do: "gather", at: point, count: size.valueAsNumber });
  }

  clear() {
    this.bench.server.ask({ do: "disband" });
  }

  async #run() {
    const { server, parts } = this.bench;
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
