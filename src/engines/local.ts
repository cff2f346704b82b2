import type { Clock } from "../core/clock.ts";
import type { Advance, Engine } from "../core/engine.ts";

/** Advances every tree in this process, as soon as it is woken. Its timers do not keep the process alive. */
export function localEngine(clock: Clock): Engine {
  const active = new Map<string, { again: boolean; ended?: Promise<void> }>();
  const timers = new Map<string, () => void>();
  let advance: Advance | undefined;

  function wakeNow(tree: string): void {
    const current = active.get(tree);
    if (current) {
      current.again = true;
      return;
    }
    const next: { again: boolean; ended?: Promise<void> } = { again: true };
    active.set(tree, next);
    next.ended = (async () => {
      while (next.again) {
        next.again = false;
        // Whoever follows the run learns from its journal that it has failed.
        await advance?.(tree).catch(() => {});
      }
      active.delete(tree);
    })();
  }

  return {
    start(handler) {
      advance = handler;
    },
    async wake(tree, at = 0) {
      const key = `${tree} ${at}`;
      if (!advance || timers.has(key)) return;
      if (at <= clock.now()) return wakeNow(tree);
      const fire = () => {
        timers.delete(key);
        wakeNow(tree);
      };
      timers.set(key, clock.after(at - clock.now(), fire, { keepAlive: false }));
    },
    async close() {
      advance = undefined;
      for (const cancel of timers.values()) cancel();
      await Promise.all([...active.values()].map(async ({ ended }) => ended));
    },
  };
}
