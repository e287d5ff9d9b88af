// The parts that the server sends, and who is told when they change.

/** @import { Box, Vec3 } from "viewer/vectors.js" */

/** @typedef {{ facts: any, arrays: Record<string, Uint8Array> }} Part */
/** @typedef {{ name: string, value: string, is_given: boolean }} Setting */
/** @typedef {[number[], string][]} Key Colours, each with its meaning. */

/**
 * @typedef {object} About The facts of the part "about".
 * @property {string} name
 * @property {boolean} is_z_up
 * @property {boolean} is_2d
 * @property {number | null} triangles
 * @property {number} polygons
 * @property {number} tiles
 * @property {number} islands
 * @property {number} links
 * @property {number | null} bake_ms
 * @property {Box} bounds
 * @property {Vec3[]} outline
 * @property {string} agent
 * @property {Setting[]} settings
 * @property {Vec3} radius The baked one, the one on view, and the most that can be.
 * @property {Vec3} height Likewise.
 * @property {Key} area_key
 * @property {Key} island_key
 */

/**
 * @typedef {object} Header
 * @property {number} revision
 * @property {string | null} refusal
 * @property {Record<string, { facts: unknown, arrays: Record<string, [number, number]> } | null>} parts
 */

export class Parts {
  /** @type {Map<string, Part>} */
  all = new Map();
  revision = 0;
  /** @type {((name: string, part: Part | undefined) => void)[]} */
  #listeners = [];

  /** @param {(name: string, part: Part | undefined) => void} listener Gets no part for one that is gone. */
  onAny(listener) {
    this.#listeners.push(listener);
  }

  /**
   * @param {string} name
   * @param {(part: Part | undefined) => void} listener
   */
  on(name, listener) {
    this.onAny((changed, part) => changed === name && listener(part));
  }

  /** @param {string} name */
  facts(name) {
    return this.all.get(name)?.facts;
  }

  /**
   * Takes in a packet. Returns why the server refused what was asked, if it did.
   * @param {ArrayBuffer} packet
   */
  receive(packet) {
    const start = 4 + new DataView(packet).getUint32(0, true);
    /** @type {Header} */
    const { revision, refusal, parts } = JSON.parse(new TextDecoder().decode(packet.slice(4, start)));
    const changed = [...this.all.keys()].filter((name) => !(name in parts));
    changed.forEach((name) => this.all.delete(name));
    for (const [name, news] of Object.entries(parts)) {
      if (!news) continue;
      const spans = Object.entries(news.arrays);
      const arrays = spans.map(([array, [from, to]]) => [
        array,
        new Uint8Array(packet, start + from, to - from),
      ]);
      this.all.set(name, { facts: news.facts, arrays: Object.fromEntries(arrays) });
      changed.push(name);
    }
    this.revision = revision;
    changed.forEach((name) => this.#listeners.forEach((listener) => listener(name, this.all.get(name))));
    return refusal ?? undefined;
  }
}

/**
 * The packet of an exported page.
 * @param {string} base64
 */
export function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
  ).arrayBuffer();
}
