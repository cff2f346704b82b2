import type { RunEvent } from "../../core/journal/events.ts";
import type { Run } from "../../core/journal/view.ts";
import type { Runtime } from "../../runtime/runtime.ts";

const PAGE = 200;
/** A reader that falls so far behind is dropped from the live events, and reads on from the store. */
const MAX_BACKLOG = 1000;

/**
 * A run's events after a cursor, in batches and no faster than they are taken. It returns the run once that rests, or
 * nothing if `signal` aborts first.
 */
export async function* followRun(
  { internals }: Runtime,
  tree: string,
  after: number,
  signal: AbortSignal,
): AsyncGenerator<RunEvent[], Run | undefined> {
  let cursor = after;
  while (!signal.aborted) {
    const page = await internals.host.store.read(tree, cursor, PAGE);
    cursor = page.at(-1)?.cursor ?? cursor;
    if (page.length > 0) yield page;
    if (page.length === PAGE) continue;

    const backlog: RunEvent[] = [];
    const behind = new AbortController();
    const left = AbortSignal.any([signal, behind.signal]);
    let wakeUp = () => {};
    let isOver = false;
    const onEvent = (event: RunEvent) => {
      if (!left.aborted && backlog.push(event) >= MAX_BACKLOG) behind.abort();
      wakeUp();
    };
    const end = () => {
      isOver = true;
      wakeUp();
    };
    const watching = internals.watch(tree, { after: cursor, onEvent, signal: left });
    watching.then(end, end);
    for (;;) {
      const batch = backlog.splice(0);
      cursor = batch.at(-1)?.cursor ?? cursor;
      if (batch.length > 0) yield batch;
      else if (isOver) break;
      else await new Promise<void>((resolve) => (wakeUp = resolve));
    }
    const run = await watching;
    if (!left.aborted) return run;
  }
  return undefined;
}
