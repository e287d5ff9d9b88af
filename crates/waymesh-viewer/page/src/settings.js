// The bake's settings: a change rebakes at once.

import { byId, element, inputById, say, sentence } from "viewer/dom.js";
import { readNumber } from "viewer/numbers.js";
/** @import { Parts, Setting } from "viewer/packet.js" */
/** @import { Action, Server } from "viewer/server.js" */

/** @type {Record<string, string[]>} */
const CHOICES = { partition: ["watershed", "monotone", "layers"], fill_solids: ["true", "false"] };

/** @type {Record<string, string>} */
const MEANINGS = {
  radius: "How far the navmesh keeps from walls and drops",
  height: "The headroom that the agent needs",
  max_height: "Headroom is recorded up to this height, or not at all if it is 0",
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

/** @type {(name: string) => string} */
const labelOf = (name) => sentence(name.split("_").slice(0, 2).join(" "));

export class Settings {
  /** @type {Map<string, HTMLInputElement | HTMLSelectElement>} */
  #fields = new Map();
  /** The agent type whose settings the fields show. */
  #agent = "";
  /** @type {Map<string, string>} Those of its settings that win over the level's own. */
  #given = new Map();
  /** How many changes have not been answered yet. Until they are, the server's settings are out of date. */
  #unanswered = 0;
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
    inputById("agent").onchange = () => this.#ask({ do: "choose-agent", name: inputById("agent").value });
    byId("reset").onclick = () => this.#rebake(new Map());
    byId("retry").onclick = () => server?.ask({ do: "reload" });
    byId("save").onclick = async () => {
      say("saved");
      if (await server?.ask({ do: "save" }))
        say("saved", `Saved to ${parts.facts("session").scene_file}, which is now the file on view.`);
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
  #rebake(given) {
    this.#given = new Map([...given].filter(([, value]) => value !== ""));
    /** @type {(name: string, value: string) => unknown} */
    const typed = (name, value) =>
      name === "partition" ? value : name in CHOICES ? value === "true" : Number(value);
    const settings = Object.fromEntries([...this.#given].map(([name, value]) => [name, typed(name, value)]));
    return this.#ask({ do: "configure", agent: this.#agent, settings });
  }

  /** @param {Action} action */
  async #ask(action) {
    ["saved", "settings-fault"].forEach((id) => say(id));
    this.#unanswered++;
    await this.server?.ask(action, `${action.do} ${this.#agent}`);
    this.#unanswered--;
    this.#show();
  }

  /**
   * What is no number changes nothing.
   * @param {string} name
   * @param {string} text
   */
  #enter(name, text) {
    if (name in CHOICES || !text.trim()) return this.change([[name, text.trim()]]);
    const { value, fault } = readNumber(text, name === "tile_size");
    if (!fault) return this.change([[name, String(value)]]);
    say("settings-fault", `${labelOf(name)} ${fault}. It has not been changed.`);
    this.#show();
  }

  #show() {
    if (this.#unanswered) return;
    /** @type {{ settings: Setting[], agent: string, agents?: string[], scene_file?: string | null }} */
    const {
      settings,
      agent,
      agents = [agent],
      scene_file,
    } = this.parts.facts("session") ?? this.parts.facts("about");
    this.#agent = agent;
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
    else Object.assign(field, { type: "text", inputMode: "decimal", autocomplete: "off" });
    field.name = name;
    field.oninput = () => (this.#beingTyped = field);
    field.onblur = () => (this.#beingTyped = undefined);
    field.onchange = () => {
      this.#beingTyped = undefined;
      this.#enter(name, field.value);
    };
    byId("settings-fields").append(element("label", { title: MEANINGS[name] }, labelOf(name), field));
    this.#fields.set(name, field);
    return field;
  }
}
