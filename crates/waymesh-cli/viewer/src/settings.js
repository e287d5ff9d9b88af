// The bake's settings: a change rebakes at once.

import { byId, element, inputById, say, sentence } from "viewer/dom.js";
/** @import { About, Parts, Setting } from "viewer/packet.js" */
/** @import { Server } from "viewer/server.js" */

/** @type {Record<string, string[]>} */
const CHOICES = { partition: ["watershed", "monotone", "layers"], fill_solids: ["true", "false"] };

/** @type {Record<string, string>} */
const MEANINGS = {
  radius: "How far the navmesh keeps from walls and drops",
  height: "The headroom that the agent needs",
  max_climb: "The tallest step",
  max_slope: "The steepest ground, in degrees",
  cell_size: "The side of a cell; smaller is finer and slower",
  cell_height: "How closely the navmesh follows the ground's height",
  tile_size: "The side of a tile, in cells",
  partition: "How the ground is divided before it becomes polygons",
  max_gap: "Gaps in a floor up to this wide count as floor",
  min_island_area: "Smaller islands are dropped",
  fill_solids: "Whether closed meshes are solid, with no floor inside",
};

export class Settings {
  /** @type {Map<string, HTMLInputElement | HTMLSelectElement>} */
  #fields = new Map();
  /** @type {Map<string, string>} Those that win over the level's own, even if they failed to bake. */
  #given = new Map();
  /** @type {HTMLElement | undefined} A rebake that ends meanwhile must not overwrite it. */
  #beingTyped;

  /**
   * @param {Parts} parts
   * @param {Server} [server]
   */
  constructor(parts, server) {
    this.parts = parts;
    this.server = server;
    parts.onAny((name) => ["about", "session"].includes(name) && this.#show());
    inputById("agent").onchange = () => server?.ask({ do: "choose-agent", name: inputById("agent").value });
    byId("reset").onclick = () => this.#rebake(new Map());
    byId("retry").onclick = () => server?.ask({ do: "reload" });
    byId("save").onclick = async () => {
      const file = parts.facts("session").scene_file;
      if (await server?.ask({ do: "save" })) say("saved", `Saved to ${file}, which is now the file on view.`);
    };
  }

  /** @param {string} name */
  canChange(name) {
    return this.#fields.get(name)?.disabled === false;
  }

  /**
   * Rebakes with these settings changed. An empty value gives one back to the level.
   * @param {[string, string][]} changes
   */
  change(changes) {
    return this.#rebake(new Map([...this.#given, ...changes]));
  }

  /** @param {Map<string, string>} given */
  async #rebake(given) {
    this.#given = new Map([...given].filter(([, value]) => value !== ""));
    say("saved");
    /** @type {(name: string, value: string) => unknown} */
    const typed = (name, value) =>
      name === "partition" ? value : name in CHOICES ? value === "true" : Number(value);
    const settings = Object.fromEntries([...this.#given].map(([name, value]) => [name, typed(name, value)]));
    if ((await this.server?.ask({ do: "configure", settings })) && !this.parts.facts("failure")) this.#show();
  }

  #show() {
    /** @type {About} */
    const { settings, agent } = this.parts.facts("about");
    /** @type {{ agents: string[], scene_file: string | null }} */
    const { agents, scene_file } = this.parts.facts("session") ?? { agents: [agent], scene_file: null };
    this.#given = new Map(settings.filter((it) => it.is_given).map((it) => [it.name, it.value]));
    for (const setting of settings) {
      const field = this.#fields.get(setting.name) ?? this.#addField(setting);
      const isExact = setting.is_given || setting.name in CHOICES;
      const value = isExact ? setting.value : Number(Number(setting.value).toPrecision(6));
      if (field !== this.#beingTyped) field.value = String(value);
      field.disabled = !scene_file;
      field.classList.toggle("given", setting.is_given);
    }
    byId("agent-choice").hidden = agents.length < 2;
    byId("agent").replaceChildren(...agents.map((name) => new Option(name, name, false, name === agent)));
    byId("settings-actions").hidden = !scene_file;
    say("save", `Save to ${scene_file}`);
  }

  /** @param {Setting} setting */
  #addField({ name }) {
    const field = name in CHOICES ? document.createElement("select") : document.createElement("input");
    if (field instanceof HTMLSelectElement)
      field.append(...CHOICES[name].map((choice) => new Option(choice)));
    else Object.assign(field, { type: "number", min: "0", step: name === "tile_size" ? "1" : "any" });
    field.name = name;
    field.oninput = () => (this.#beingTyped = field);
    field.onchange = () => {
      this.#beingTyped = undefined;
      if (field.reportValidity()) this.change([[name, field.value]]);
    };
    byId("settings-fields").append(
      element("label", { title: MEANINGS[name] }, sentence(name.split("_").slice(0, 2).join(" ")), field),
    );
    this.#fields.set(name, field);
    return field;
  }
}
