import { randomUUID } from "node:crypto";
import type { Clock } from "../core/clock.ts";

/** Long timers are checked against the wall clock this often, since a suspended machine stops them. */
const LONGEST_TIMER_MS = 60_000;

export const systemClock: Clock = {
  now: () => Date.now(),
  after(ms, callback, { keepAlive = true } = {}) {
    const dueAt = Date.now() + ms;
    let timer: NodeJS.Timeout;
    const arm = () => {
      timer = setTimeout(
        () => (Date.now() < dueAt ? arm() : callback()),
        Math.min(LONGEST_TIMER_MS, Math.max(0, dueAt - Date.now())),
      );
      if (!keepAlive) timer.unref();
    };
    arm();
    return () => clearTimeout(timer);
  },
  defer: (callback) => void setImmediate(callback),
  random: Math.random,
  id(kind) {
    // 80 of the UUID's random bits, in base 32.
    const uuid = randomUUID();
    const halves = [uuid.slice(0, 8) + uuid.slice(9, 11), uuid.slice(-10)];
    return `${kind}_${halves.map((hex) => Number.parseInt(hex, 16).toString(32).padStart(8, "0")).join("")}`;
  },
};
