// Each stage of one tile's bake.

import { counted, onChoice, say } from "viewer/dom.js";
/** @import { Hit } from "viewer/renderer.js" */
/** @import { Bench } from "viewer/tools/toolbar.js" */

export class TileTool {
  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
    bench.parts.on("stage/polygons", () => this.#describe());
    onChoice("stage", (stage) => {
      bench.viewport.look.stage = stage;
      bench.viewport.redraw();
      this.#describe();
    });
  }

  /** @param {Hit} hit */
  click({ point }) {
    this.bench.server.ask({ do: "inspect", at: point });
  }

  clear() {
    this.bench.server.ask({ do: "inspect", at: null });
  }

  #describe() {
    const facts = this.bench.parts.facts("stage/polygons");
    if (!facts) return say("stage-facts");
    /** @type {Record<string, string>} */
    const descriptions = {
      voxels: `${counted(facts.spans, "solid span")}, and ${counted(facts.cells, "cell")} to stand on`,
      regions: `${counted(facts.regions, "region")}; grey cells are too near a wall or a drop`,
      outlines: `straightened to ${counted(facts.corners, "corner")}`,
      polygons: counted(facts.polygons, "convex polygon"),
    };
    say("stage-facts", `Tile ${facts.tile.join(", ")}: ${descriptions[this.bench.viewport.look.stage]}`);
  }
}
