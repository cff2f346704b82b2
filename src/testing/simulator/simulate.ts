import { messageOf } from "../../core/errors.ts";
import type { JournalEvent } from "../../core/journal/events.ts";
import { CHECKERS, type Evidence } from "./checkers.ts";
import { Cluster, type WriteFault } from "./cluster.ts";
import { Disk } from "./disk.ts";
import { Person } from "./person.ts";
import { Random } from "./random.ts";
import { makeScenario, type Scenario } from "./scenario.ts";
import { Timeline } from "./timeline.ts";
import { TOOL_TIMEOUT_MS, World } from "./world.ts";

export interface SimulationOptions {
  /** Gives the store this one fault, at its nth write, in place of random ones. */
  only?: { write: number; fault: WriteFault };
}

export interface Simulation {
  seed: number;
  /** Each names the seed, the promise that was broken, and how. Empty if all held. */
  violations: string[];
  /** How many writes the store was asked for while faults were on, and the faults that it had. */
  writes: number;
  faults: WriteFault[];
  events: JournalEvent[];
}

/**
 * Runs the real runtime on a simulated clock, store and world, through faults drawn from the seed, and checks the
 * promises against the world's own ledgers. The same seed always gives the same result.
 */
export async function simulate(seed: number, { only }: SimulationOptions = {}): Promise<Simulation> {
  const random = new Random(seed);
  const disk = new Disk();
  const world = new World(new Timeline(random), random, disk);
  const scenario = makeScenario(random);
  const cluster = new Cluster(world, disk, scenario);
  const person = new Person(cluster, world);
  const storeFaultRate = random.pick([0, 0.02, 0.08, 0.2]);
  const worldFaultRate = random.pick([0, 0.15, 0.4]);
  let writes = 0;

  /** Faults and meddling for a while, then calm in which every run must come to its end. */
  async function storm(begin: () => void, rounds: number): Promise<void> {
    const writesBefore = cluster.writes;
    world.faultRate = worldFaultRate;
    cluster.faultFor = (write) => {
      if (only) return writes + write - writesBefore === only.write ? only.fault : undefined;
      return random.chance(storeFaultRate)
        ? random.pick(["crash before", "crash after", "disk full", "reply lost"])
        : undefined;
    };
    begin();
    for (let round = 0; round < rounds; round++) {
      await world.timeline.sleep(random.pick([5, 30, 100, 100, 400, 1500]));
      for (const id of disk.treeIds()) await person.meddle(id);
    }
    writes += cluster.writes - writesBefore;
    [world.faultRate, cluster.faultFor] = [0, () => undefined];
    await world.timeline.sleep(2 * TOOL_TIMEOUT_MS);
    // A process that could not even store its release owns its trees for as long as it lives.
    if (cluster.faults.length > 0) cluster.kill(1);
    for (const id of disk.treeIds()) await person.seeThrough(id);
  }

  async function story(): Promise<Evidence["runs"]> {
    await storm(() => start(cluster, scenario), random.between(5, 25));
    if (random.chance(0.4))
      await storm(() => disk.treeIds().forEach((id) => void cluster.on(1, (runtime) => runtime.undo(id))), 4);
    await world.timeline.sleep(TOOL_TIMEOUT_MS);
    const runs: Evidence["runs"] = [];
    for (const id of disk.treeIds()) {
      const [seen, reread] = [
        await cluster.on(0, (runtime) => runtime.get(id)),
        await cluster.on(2, (runtime) => runtime.get(id)),
      ];
      if (!seen || !reread) throw new Error(`${id} cannot be read.`);
      runs.push({ seen, reread });
    }
    return runs;
  }

  const violations: string[] = [];
  const runs = await world.timeline
    .run(story())
    .catch((error: unknown) => void violations.push(`the run rests once faults stop: ${messageOf(error)}`));
  const events = disk.treeIds().flatMap((id) => disk.events(id));
  const { approved, acknowledged, wasCancelled } = person;
  const evidence: Evidence = { scenario, world, approved, acknowledged, wasCancelled, events, runs: runs ?? [] };
  for (const [promise, check] of Object.entries(CHECKERS)) {
    for (const problem of check(evidence)) violations.push(`${promise}: ${problem}`);
  }
  violations.push(...cluster.surprises.map((surprise) => `no unexplained error: ${surprise}`));
  return {
    seed,
    violations: violations.map((text) => `Seed ${seed}: ${text}`),
    writes,
    faults: cluster.faults,
    events,
  };
}

function start(cluster: Cluster, { roots }: Scenario): void {
  for (const [slot, task] of roots.entries()) void cluster.on(slot, (runtime) => runtime.run("root", task));
}
