// A worker, in a browser or in Node, as a queue of jobs.

import { fullEngine, loaded, nodeModule } from "./engine.js";
import { WaymeshError } from "./error.js";
import type { BakeOptions } from "./level.js";
import type { Job, Reply } from "./messages.js";

type Listeners = Pick<BakeOptions, "onProgress" | "onWarning">;

interface Thread {
  postMessage(job: Job): void;
  terminate(): unknown;
  /** Node's, by which an idle worker does not keep the process alive. */
  ref?(): void;
  unref?(): void;
}

interface Waiter extends Listeners {
  resolve(value: unknown): void;
  reject(reason: unknown): void;
}

function startThread(onReply: (reply: Reply) => void, onError: (error: unknown) => void): Thread {
  const threads = nodeModule<typeof import("node:worker_threads")>("node:worker_threads");
  if (threads) {
    // A bundler would copy the file again if it saw its name here.
    const file = new URL(["worker", "js"].join("."), import.meta.url);
    return new threads.Worker(file, { execArgv: [] }).on("message", onReply).on("error", onError);
  }
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => onReply(data);
  worker.onerror = ({ message }) =>
    onError(new WaymeshError(`the worker failed: ${message ?? "it could not be loaded"}`));
  return worker;
}

/** @internal */
export class Channel {
  readonly #thread: Thread;
  readonly #waiting: Waiter[] = [];
  #closed?: { reason: unknown };

  constructor() {
    fullEngine();
    this.#thread = startThread(
      (reply) => this.#receive(reply),
      (error) => this.close(error),
    );
    this.run({ kind: "load", module: loaded.fullModule! }).catch((error) => this.close(error));
  }

  run<T>(job: Job, { onProgress, onWarning }: Listeners = {}): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw this.#closed.reason;
      this.#thread.postMessage(job);
      this.#thread.ref?.();
      this.#waiting.push({ resolve: resolve as Waiter["resolve"], reject, onProgress, onWarning });
    });
  }

  /** Ends the worker. Jobs that wait, and any later ones, fail for this reason. */
  close(reason: unknown = new WaymeshError("the worker has been closed")): void {
    this.#closed ??= { reason };
    this.#thread.terminate();
    this.#waiting.splice(0).forEach((waiter) => waiter.reject(reason));
  }

  #receive(reply: Reply): void {
    const waiter = this.#waiting[0];
    if (!waiter) return;
    try {
      if ("progress" in reply) return waiter.onProgress?.(reply.progress);
      if ("warning" in reply) return (waiter.onWarning ?? console.warn)(reply.warning);
    } catch (error) {
      return waiter.reject(error);
    }
    this.#waiting.shift();
    if (this.#waiting.length === 0) this.#thread.unref?.();
    if ("error" in reply) waiter.reject(new WaymeshError(reply.error));
    else waiter.resolve(reply.value);
  }
}
