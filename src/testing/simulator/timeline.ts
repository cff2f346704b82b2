import { setImmediate as drainReactions } from "node:timers/promises";
import type { Clock } from "../../core/clock.ts";
import type { Random } from "./random.ts";

/** Whatever can die. Nothing that it has scheduled fires afterwards. */
export interface Mortal {
  isAlive: boolean;
}

interface Timer {
  at: number;
  owner: Mortal;
  callback: () => void;
}

const IMMORTAL: Mortal = { isAlive: true };
const MAX_TIMERS = 200_000;

/** Simulated time. Timers fire one at a time, and everything that one sets off runs before the next. */
export class Timeline {
  now = Date.parse("2030-01-01T00:00:00Z");
  readonly #random: Random;
  /** Latest first. */
  readonly #timers: Timer[] = [];
  readonly #realWork: Promise<unknown>[] = [];
  #ids = 0;

  constructor(random: Random) {
    this.#random = random;
  }

  after(ms: number, callback: () => void, owner = IMMORTAL): () => void {
    const timer = { at: this.now + Math.max(0, ms), owner, callback };
    this.#timers.splice(this.#timers.findLastIndex(({ at }) => at > timer.at) + 1, 0, timer);
    return () => {
      const index = this.#timers.lastIndexOf(timer);
      if (index >= 0) this.#timers.splice(index, 1);
    };
  }

  sleep(ms: number, owner = IMMORTAL): Promise<void> {
    return new Promise((resolve) => void this.after(ms, resolve, owner));
  }

  /** For work that takes real time, such as loading a module. Simulated time stands still until it is done. */
  async instantly<T>(work: Promise<T>, owner = IMMORTAL): Promise<T> {
    this.#realWork.push(work.catch(() => {}));
    await this.sleep(0, owner);
    return work;
  }

  clockFor(owner: Mortal): Clock {
    return {
      now: () => this.now,
      after: (ms, callback) => this.after(ms, callback, owner),
      defer: (callback) => void this.after(0, callback, owner),
      random: () => this.#random.next(),
      id: (kind) => `${kind}_${String(++this.#ids).padStart(4, "0")}`,
    };
  }

  /** Lets time pass until the promise settles. Throws if it never would. */
  async run<T>(promise: Promise<T>): Promise<T> {
    const progress = { isSettled: false };
    const settle = () => (progress.isSettled = true);
    promise.then(settle, settle);
    for (let fired = 0; ; fired++) {
      await drainReactions();
      for (const work of this.#realWork.splice(0)) await work;
      if (progress.isSettled) return promise;
      const timer = this.#timers.pop();
      if (!timer) throw new Error("Everything is blocked, and nothing is scheduled.");
      if (fired > MAX_TIMERS) throw new Error("The work does not end.");
      this.now = timer.at;
      if (timer.owner.isAlive) timer.callback();
    }
  }
}
