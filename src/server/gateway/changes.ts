import { setTimeout as sleep } from "node:timers/promises";
import { menuOf } from "./menu.ts";
import type { Session } from "./session.ts";

const LOOK_MS = 1000;

/** Calls back whenever a session's tools are no longer as they were, until the signal aborts. Toolsets cache, so a look is cheap. */
export function watchTools(session: Session, signal: AbortSignal, onChange: () => void): void {
  const look = async () => (await menuOf(session)).version();
  const watch = async () => {
    for (let last = await look(); ;) {
      await sleep(LOOK_MS, undefined, { signal, ref: false });
      const current = await look();
      if (current !== last && !signal.aborted) onChange();
      last = current;
    }
  };
  // It ends by the signal, or because the runtime has closed.
  watch().catch(() => {});
}
