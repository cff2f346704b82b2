import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { TOLERANCE } from "../core/limits.ts";
import { loadRecord, saveRecord } from "./records.ts";
import type { Trial } from "./report.ts";
import type { Plan } from "./trial.ts";

/**
 * Holds an eval to its total in dollars, over all its sittings. A trial starts only once the most that it can cost is
 * reserved on disk, so the total never cuts one short. One that is killed or interrupted keeps its reservation.
 */
export class Purse {
  readonly #totalUsd: number;
  readonly #trialUsd: number | undefined;
  /** What each trial has cost, or may have. */
  readonly #held = new Map<Plan, number>();
  /** What each trial in flight held before it started. */
  readonly #running = new Map<Plan, number>();
  #heldUsd = 0;
  #settled = Promise.withResolvers<void>();

  /** With no limit for each trial, nothing is counted. */
  constructor(totalUsd: number | undefined, trialUsd: number | undefined) {
    this.#totalUsd = totalUsd ?? Infinity;
    this.#trialUsd = trialUsd;
  }

  /** Counts what an earlier sitting spent on the trial. */
  async recall(plan: Plan): Promise<void> {
    if (this.#trialUsd !== undefined) this.#count(plan, (await loadRecord<number>(fileOf(plan))) ?? 0);
  }

  /** Waits for the trials in flight to give back what they do not use. False if there is still too little. */
  async reserve(plan: Plan): Promise<boolean> {
    if (this.#trialUsd === undefined) return true;
    // A judge has a limit of the same size to itself.
    const most = this.#trialUsd * (plan.task.judge === undefined ? 1 : 2);
    const earlier = this.#held.get(plan) ?? 0;
    while (this.#heldUsd - earlier + most > this.#totalUsd + TOLERANCE) {
      if (this.#running.size === 0) return false;
      await this.#settled.promise;
    }
    this.#running.set(plan, earlier);
    await this.#hold(plan, most);
    return true;
  }

  /** Puts what a trial cost in place of its reservation, where that is known. */
  async settle(plan: Plan, trial: Trial | undefined): Promise<void> {
    const earlier = this.#running.get(plan);
    if (earlier === undefined) return;
    try {
      if (!trial || trial.usd === null || trial.judgeUsd === null) return;
      // An error may come before the journal of an earlier sitting is read.
      await this.#hold(plan, Math.max(trial.usd + trial.judgeUsd, trial.status === "error" ? earlier : 0));
    } finally {
      this.#running.delete(plan);
      this.#settled.resolve();
      this.#settled = Promise.withResolvers();
    }
  }

  #count(plan: Plan, usd: number): void {
    this.#heldUsd += usd - (this.#held.get(plan) ?? 0);
    this.#held.set(plan, usd);
  }

  async #hold(plan: Plan, usd: number): Promise<void> {
    this.#count(plan, usd);
    await mkdir(plan.folder, { recursive: true });
    await saveRecord(fileOf(plan), usd);
  }
}

function fileOf({ folder }: Plan): string {
  return join(folder, "usd.json");
}
