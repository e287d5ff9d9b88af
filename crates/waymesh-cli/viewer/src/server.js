// Asks the engine, one question at a time.

import { byId, say, sentence } from "viewer/dom.js";
/** @import { Parts } from "viewer/packet.js" */

/** @typedef {{ do: string } & Record<string, unknown>} Action */

const POLL_MS = 300;

export class Server {
  /** @type {{ action: Action, topic: string, done: ((isDone: boolean) => void)[] }[]} */
  #waiting = [];
  #isAsking = false;

  /** @param {Parts} parts */
  constructor(parts) {
    this.parts = parts;
    this.#poll();
  }

  /**
   * Resolves to whether it was done. It replaces one on the same topic that still waits, so a slow
   * answer never leaves a backlog.
   * @param {Action} action
   * @returns {Promise<boolean>}
   */
  ask(action, topic = action.do) {
    const outdated = this.#waiting.find((entry) => entry.topic === topic);
    this.#waiting = this.#waiting.filter((entry) => entry !== outdated);
    return new Promise((done) => {
      this.#waiting.push({ action, topic, done: [...(outdated?.done ?? []), done] });
      if (!this.#isAsking) this.#work();
    });
  }

  async #poll() {
    await this.ask({ do: "poll" });
    setTimeout(() => this.#poll(), POLL_MS);
  }

  async #work() {
    this.#isAsking = true;
    for (let next; (next = this.#waiting.shift());) {
      byId("busy").hidden = false;
      const isDone = await this.#send(next.action).catch((error) => void reportError(error));
      byId("busy").hidden = true;
      next.done.forEach((done) => done(isDone ?? false));
    }
    this.#isAsking = false;
  }

  /** @param {Action} action */
  async #send(action) {
    const body = JSON.stringify({ seen: this.parts.revision, action });
    const response = await fetch("ask", { method: "POST", body }).catch(() => undefined);
    byId("offline").hidden = Boolean(response);
    if (!response) return false;
    const refusal = response.ok ? this.parts.receive(await response.arrayBuffer()) : await response.text();
    if (refusal || !["poll", "step", "explain"].includes(action.do)) say("refusal", sentence(refusal ?? ""));
    return !refusal;
  }
}
