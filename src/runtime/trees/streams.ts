import type { Host } from "../../core/host.ts";
import type { RunEvent } from "../../core/journal/events.ts";
import { rootOf } from "../../core/journal/state.ts";
import type { Run } from "../../core/journal/view.ts";
import { OWNER_CHECK_MS, type Trees } from "./trees.ts";

/** A run's events, up to its next rest. Leaving the loop early stops the watching, not the run. */
export interface RunStream extends AsyncIterable<RunEvent> {
  /** The run as it stands when the events end. */
  readonly result: Promise<Run>;
}

/** Turns a callback into a stream. `left` aborts when the reader has gone. */
export function toStream(produce: (onEvent: (event: RunEvent) => void, left: AbortSignal) => Promise<Run>): RunStream {
  const reader = new AbortController();
  let buffer: RunEvent[] = [];
  let ended = false;
  let wakeUp = () => {};
  const result = produce((event) => {
    if (!reader.signal.aborted) buffer.push(event);
    wakeUp();
  }, reader.signal);
  const end = () => {
    ended = true;
    wakeUp();
  };
  result.then(end, end);

  async function* events(): AsyncGenerator<RunEvent> {
    try {
      for (;;) {
        const batch = buffer;
        buffer = [];
        yield* batch;
        if (buffer.length > 0) continue;
        if (ended) break;
        await new Promise<void>((resolve) => (wakeUp = resolve));
      }
      await result;
    } finally {
      reader.abort();
    }
  }
  const iterator = events();
  return { result, [Symbol.asyncIterator]: () => iterator };
}

export interface Watcher {
  after: number;
  onEvent: (event: RunEvent) => void;
  signal: AbortSignal;
}

/** Replays a tree's events after a cursor, then follows it for as long as some process is working on it. It adopts nothing. */
export function watchTree(
  { store, clock }: Host,
  trees: Trees,
  tree: string,
  { after, onEvent, signal }: Watcher,
): Promise<Run> {
  return trees.use(tree, async (journal) => {
    let backlog: RunEvent[] | undefined = [];
    let wakeUp = () => {};
    const deliver = (event: RunEvent) => {
      const isNew = event.cursor > after || (event.cursor === after && event.type.endsWith(".delta"));
      if (isNew) onEvent(structuredClone(event));
    };
    const storedUpTo = journal.cursor;
    const leave = () => wakeUp();
    signal.addEventListener("abort", leave);
    const stops = [
      () => signal.removeEventListener("abort", leave),
      journal.subscribe((event) => (backlog ? backlog.push(event) : deliver(event))),
      journal.watch(() => rootOf(journal.state).rest && wakeUp()),
      store.watch(tree, () => void journal.catchUp().catch(() => {})),
    ];
    try {
      for (const event of await store.read(tree, after)) if (event.cursor <= storedUpTo) onEvent(event);
      for (const event of backlog) deliver(event);
      backlog = undefined;
      while (!signal.aborted && !trees.closed && (await trees.isLive(journal))) {
        const { promise, resolve } = Promise.withResolvers<void>();
        wakeUp = resolve;
        const cancelCheck = clock.after(OWNER_CHECK_MS, resolve);
        await promise;
        cancelCheck();
      }
      return await trees.view(journal);
    } finally {
      for (const stop of stops) stop();
    }
  });
}
