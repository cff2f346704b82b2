import { FairleadError, messageOf } from "../../core/errors.ts";
import { createRuntime } from "../../runtime/create.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { makeAgents } from "./agents.ts";
import type { Channel, Disk } from "./disk.ts";
import type { Scenario } from "./scenario.ts";
import type { Mortal } from "./timeline.ts";
import { never, type World } from "./world.ts";

/** What happens to a write to the store. */
export type WriteFault = "crash before" | "crash after" | "disk full" | "reply lost";

interface Process extends Mortal {
  runtime: Promise<Runtime>;
  /** Resolves when the process dies. */
  death: Promise<undefined>;
  kill(): void;
}

/** Two simulated processes on one disk. One that has died is started again when it is next needed. */
export class Cluster {
  /** Decides the fate of each write, by its number from 1. */
  faultFor: (write: number) => WriteFault | undefined = () => undefined;
  writes = 0;
  readonly faults: WriteFault[] = [];
  /** Errors that no fault explains. */
  readonly surprises: string[] = [];
  readonly #world: World;
  readonly #disk: Disk;
  readonly #scenario: Scenario;
  readonly #processes: (Process | undefined)[] = [];
  #fullUntil = 0;

  constructor(world: World, disk: Disk, scenario: Scenario) {
    this.#world = world;
    this.#disk = disk;
    this.#scenario = scenario;
  }

  /** Gives `undefined` if the process dies first, or the runtime refuses or cannot store the request. */
  async on<T>(slot: number, action: (runtime: Runtime) => Promise<T>): Promise<T | undefined> {
    let process = this.#processes[slot];
    if (!process?.isAlive) process = this.#processes[slot] = this.#start();
    try {
      return await Promise.race([process.runtime.then(action), process.death]);
    } catch (error) {
      if (!(error instanceof FairleadError) || error.code === "usage") this.surprises.push(messageOf(error));
      return undefined;
    }
  }

  kill(slot: number): void {
    this.#processes[slot]?.kill();
  }

  #start(): Process {
    const { promise: death, resolve } = Promise.withResolvers<undefined>();
    const life = {
      isAlive: true,
      death,
      kill() {
        life.isAlive = false;
        resolve(undefined);
      },
    };
    const store = this.#disk.storeFor(life, this.#channel(life));
    const agents = makeAgents(this.#world, life, this.#scenario);
    return Object.assign(life, {
      runtime: createRuntime({ agents, store, clock: this.#world.timeline.clockFor(life), env: {} }),
    });
  }

  #channel(process: Mortal & { kill(): void }): Channel {
    const { timeline, random } = this.#world;
    return {
      later: (callback) => void timeline.after(random.between(0, 30), callback, process),
      write: async (change) => {
        await timeline.sleep(random.between(0, 3), process);
        const fault = this.faultFor(++this.writes);
        if (fault) this.faults.push(fault);
        if (fault === "disk full") this.#fullUntil = timeline.now + random.between(1, 200);
        if (timeline.now < this.#fullUntil) throw new FairleadError("store", "The disk is full.");
        if (fault === undefined) return change();
        if (fault !== "crash before") change();
        if (fault === "reply lost") throw new FairleadError("store", "The write was not acknowledged.");
        process.kill();
        return never();
      },
    };
  }
}
