import type { Runtime } from "../runtime/runtime.ts";

/** A store need not tell of every append. */
const LOOK_AGAIN_MS = 1000;

/** Resolves when a tree may have events after the cursor, or when the signal aborts. */
export async function untilAppended(
  { internals }: Runtime,
  tree: string,
  cursor: number,
  signal: AbortSignal,
): Promise<void> {
  if (signal.aborted) return;
  const { store, clock } = internals.host;
  const { promise, resolve } = Promise.withResolvers<void>();
  const wake = () => resolve();
  signal.addEventListener("abort", wake);
  const stops = [
    () => signal.removeEventListener("abort", wake),
    store.watch(tree, wake),
    internals.observe(({ run }) => run === tree && wake()),
    clock.after(LOOK_AGAIN_MS, wake),
  ];
  try {
    if ((await store.read(tree, cursor, 1)).length === 0) await promise;
  } finally {
    for (const stop of stops) stop();
  }
}
