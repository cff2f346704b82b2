import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { agent, createRuntime, type Runtime } from "../../src/index.ts";
import type { PostgresStore } from "../../src/stores/postgres/store.ts";

/** How many runs a worker has at once. */
export const SLOTS = 25;
const DIST = join(import.meta.dirname, "../../dist");
const PATIENCE_MS = 120_000;

export interface Measure {
  /** Runs a second. */
  rate: number;
  /** Of the worker that used most. */
  peakMib: number;
}

/** An empty store, a runtime that starts runs and executes none, and `fairlead worker` processes from the build. */
export class Cluster {
  readonly runtime: Runtime;
  readonly store: PostgresStore;
  readonly #folder: string;

  static async open(url: string): Promise<Cluster> {
    const folder = mkdtempSync(join(tmpdir(), "fairlead-bench-"));
    const config = readFileSync(join(import.meta.dirname, "fairlead.config.ts"), "utf8");
    writeFileSync(join(folder, "fairlead.config.mts"), config.replace(/\.\.\/\.\.\/src(.*)\.ts"/g, `${DIST}$1.js"`));
    const stateDir = join(folder, "caller");
    const runtime = await createRuntime({ store: url, agents: [agent({ name: "default" })], stateDir });
    await runtime.work({ pools: [] });
    return new Cluster(runtime, folder);
  }

  private constructor(runtime: Runtime, folder: string) {
    this.runtime = runtime;
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the URL is one of Postgres
    this.store = runtime.internals.host.store as PostgresStore;
    this.#folder = folder;
  }

  async withWorkers<T>(count: number, modelMs: number, work: (pids: number[]) => Promise<T>): Promise<T> {
    const { connectionString } = this.store.node.database.address;
    const env = { PATH: process.env.PATH, BENCH_STORE: connectionString, BENCH_MODEL_MS: String(modelMs) };
    const args = [join(DIST, "cli/main.js"), "worker", "--concurrency", String(SLOTS)];
    const workers = Array.from({ length: count }, () => spawn(process.execPath, args, { cwd: this.#folder, env }));
    let log = "";
    for (const { stderr } of workers) stderr.on("data", (text) => (log += text));
    const ends = workers.map((worker) => once(worker, "close"));
    const failure = Promise.race(ends).then(() => assert.fail(`A worker ended early. Is there a build?\n${log}`));
    try {
      const ready = Promise.all(workers.map(({ stdout }) => once(stdout, "data")));
      return await Promise.race([failure, ready.then(() => work(workers.map(({ pid = 0 }) => pid)))]);
    } finally {
      for (const worker of workers) worker.kill();
      await Promise.all(ends);
    }
  }

  /** The runs are started while the queues are paused, so the time is that of executing them. */
  measure({ workers, modelMs, runs }: { workers: number; modelMs: number; runs: number }): Promise<Measure> {
    const { runtime, store } = this;
    const { database, bulletins } = store.node;
    const pauseSince = (time: Date | null) =>
      database.query(`UPDATE ${database.address.schema}_jobs.queue SET paused_on = $1`, [time]);
    return this.withWorkers(workers, modelMs, async (pids) => {
      await pauseSince(new Date());
      await Promise.all(Array.from({ length: runs }, () => runtime.run("default", "go", { waitMs: 0 })));
      assert.equal((await store.list({ status: "running" })).filter(({ cursor }) => cursor === 2).length, runs);
      const startedAt = Date.now();
      await pauseSince(null);
      bulletins.post({ queue: "pool/default" });
      while ((await store.list({ status: "running", limit: 1 })).length > 0) {
        assert.ok(Date.now() - startedAt < PATIENCE_MS, "The runs did not end.");
        await sleep(250);
      }
      const ended = await store.list({ limit: runs });
      assert.deepEqual(new Set(ended.map(({ status }) => status)), new Set(["done"]));
      const ms = Math.max(...ended.map(({ updatedAt }) => updatedAt)) - startedAt;
      return { rate: (runs * 1000) / ms, peakMib: Math.max(...pids.map(peakMibOf)) };
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.runtime.close();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

function peakMibOf(pid: number): number {
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}
