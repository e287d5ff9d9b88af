// What runs in the worker.

import { bakeScene } from "./bake.js";
import { fullEngine, nodeModule } from "./engine.js";
import type { Progress } from "./level.js";
import { loadFull } from "./load-full.js";
import type { Job, Reply, Update } from "./messages.js";
import type { WorldHandle } from "./wasm/full.js";

const MILLISECONDS_BETWEEN_REPORTS = 15;

const parent = nodeModule<typeof import("node:worker_threads")>("node:worker_threads")?.parentPort;
const port = (parent ?? globalThis) as unknown as MessagePort;
const reply = (message: Reply) => port.postMessage(message);
const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

let world: WorldHandle;
let reportedAt = -Infinity;
let queue = Promise.resolve();

function report(progress: Progress): void {
  if (progress.done === progress.total || performance.now() >= reportedAt + MILLISECONDS_BETWEEN_REPORTS) {
    reportedAt = performance.now();
    reply({ progress });
  }
}

function update(): Update {
  let [total, tileCount, error] = [1, 0, undefined as string | undefined];
  // The page sees none of these commits until the last.
  do {
    world.work(MILLISECONDS_BETWEEN_REPORTS);
    try {
      tileCount += world.commit();
    } catch (failure) {
      error ??= messageOf(failure);
    }
    const left = world.pending_tiles();
    total = Math.max(total, tileCount + left);
    report({ done: total - left, total });
  } while (!world.is_settled());
  return { tileCount, changes: world.changes(), error };
}

async function run(job: Job): Promise<unknown> {
  switch (job.kind) {
    case "load":
      return loadFull(job.module);
    case "bake":
      return bakeScene(job.scene, job.rebuildable, {
        onProgress: report,
        onWarning: (warning) => reply({ warning }),
      });
    case "open":
      world = fullEngine().WorldHandle.from_bytes(job.bytes, job.agentType);
      return void world.changes();
    case "call":
      return Reflect.apply(world[job.name], world, job.values);
    case "update":
      return update();
  }
}

port.addEventListener("message", ({ data }: MessageEvent<Job>) => {
  queue = queue
    .then(() => run(data))
    .then(
      (value) => reply({ value }),
      (error) => reply({ error: messageOf(error) }),
    );
});
