import { WorkerPool } from "../host/worker_pool.ts";
import { checkCase } from "./check_case.ts";
import { settling } from "./settle.ts";
import { updateCase } from "./update_case.ts";

/** All that a worker can be asked to do. */
export const JOBS = {
  check: settling(checkCase),
  update: settling(updateCase),
} as const;

export type Pool = WorkerPool<typeof JOBS>;

export function newPool(size: number): Pool {
  // The package's build keeps the worker beside the bundle, under the same ending.
  const ending = import.meta.url.endsWith(".ts") ? "ts" : "js";
  return new WorkerPool(new URL(`./worker.${ending}`, import.meta.url), size);
}
