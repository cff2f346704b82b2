import type { RunEvent } from "../../core/journal/events.ts";
import type { Run, Wait } from "../../core/journal/view.ts";
import type { Cluster } from "./cluster.ts";
import { SIGNAL } from "./teams.ts";
import { TOOL_TIMEOUT_MS, type World } from "./world.ts";

/** Answers waits, settles truthfully, and keeps a record of what they did. */
export class Person {
  readonly approved: Wait[] = [];
  readonly acknowledged: string[] = [];
  wasCancelled = false;
  readonly #cluster: Cluster;
  readonly #world: World;
  #signatures = 0;

  constructor(cluster: Cluster, world: World) {
    this.#cluster = cluster;
    this.#world = world;
  }

  /** Does one thing to the run, in either process, and does not wait to see how it goes. */
  async meddle(id: string): Promise<void> {
    const { random } = this.#world;
    const slot = random.between(0, 1);
    const run = await this.#cluster.on(slot, (runtime) => runtime.get(id));
    const wait = run?.waits.filter(({ kind }) => kind !== "timer").at(random.pick([0, -1]));
    if (wait && random.chance(0.8)) {
      void this.answer(slot, wait);
      if (random.chance(0.4)) void this.answer(random.between(0, 1), wait);
    } else if (run?.unsettled.length && random.chance(0.3)) {
      void this.settle(slot, run);
    } else if (run?.waits.some(({ kind }) => kind === "timer") && random.chance(0.3)) {
      const key = `payment ${random.between(1, 3)}`;
      void this.#cluster.on(slot, (runtime) => runtime.signal(id, SIGNAL, key, { key }));
    } else if (random.chance(0.02)) {
      void this.cancel(slot, id);
    } else if (random.chance(0.06)) {
      this.#cluster.kill(slot);
    } else if (random.chance(0.08)) {
      void this.#cluster.on(slot, (runtime) => runtime.send(id, "By the way"));
    } else if (random.chance(0.1)) {
      const interrupt = new AbortController();
      this.#world.timeline.after(random.between(0, 80), () => interrupt.abort());
      void this.#cluster.on(slot, (runtime) => runtime.resume(id, { signal: interrupt.signal }));
    } else if (run?.status === "stopped") {
      void this.#cluster.on(slot, async (runtime) => (random.chance(0.5) ? runtime.recover() : runtime.resume(id)));
    }
  }

  answer(slot: number, wait: Wait): Promise<Run | undefined> {
    const by = `signature ${++this.#signatures}`;
    const onEvent = (event: RunEvent) => {
      if (event.type === "wait.answered" && event.by === by) this.acknowledged.push(wait.id);
    };
    return this.#cluster.on(slot, (runtime) => {
      if (this.#world.random.chance(0.2)) return runtime.deny(wait.id, { by, onEvent });
      if (wait.kind === "question") return runtime.answer(wait.id, "yes", { by, onEvent });
      this.approved.push(wait);
      return runtime.approve(wait.id, { by, onEvent });
    });
  }

  /** Looks only when nothing can still land, and when no new attempt has begun meanwhile. */
  async settle(slot: number, { unsettled }: Run): Promise<void> {
    const sent = (key: string) => this.#world.requests.filter((request) => request.key === key).length;
    const before = new Map(unsettled.map(({ id }) => [id, sent(id)]));
    await this.#world.timeline.sleep(TOOL_TIMEOUT_MS);
    for (const [key, count] of before) {
      await this.#cluster.on(
        slot,
        async (runtime) => sent(key) === count && runtime.settle(key, { happened: this.#world.hasLanded(key) }),
      );
    }
  }

  cancel(slot: number, id: string): Promise<Run | undefined> {
    this.wasCancelled = true;
    return this.#cluster.on(slot, (runtime) => runtime.cancel(id));
  }

  /** With no more faults, does what the run asks for until it is over, a bounded number of times. */
  async seeThrough(id: string): Promise<void> {
    const { timeline } = this.#world;
    for (let round = 0; round < 100; round++) {
      const run = await this.#cluster.on(0, (runtime) => runtime.get(id));
      if (!run || run.status === "done" || run.cause === "cancelled") return;
      const wait = run.waits.find(({ kind }) => kind !== "timer");
      if (wait) await this.answer(0, wait);
      else if (run.cause === "undo")
        await this.settle(0, run).then(() => this.#cluster.on(0, (runtime) => runtime.undo(id)));
      else if (["usd", "tokens", "steps", "calls", "per-day"].includes(run.cause ?? "")) await this.cancel(0, id);
      else
        await timeline
          .sleep(run.status === "waiting" ? 100_000 : 0)
          .then(() => this.#cluster.on(0, (runtime) => runtime.resume(id)));
    }
  }
}
