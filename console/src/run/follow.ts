import { useEffect, useState } from "react";
import { api } from "../api/client.ts";
import { isRefusal, POLL_MS, queryClient } from "../api/queries.ts";
import { Cell } from "../cell.ts";
import { Timeline } from "./timeline.ts";

/** Events that come within this time are drawn together. */
const PAINT_MS = 50;
/** The run itself is read again at most so often. */
const REFRESH_MS = 600;

function throttled(ms: number, action: () => void): () => void {
  let timer: unknown;
  return () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      action();
    }, ms);
  };
}

/** Resolves after a pause, or sooner if the person does something that may wake the run. */
function untilPrompted(): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, POLL_MS);
  const unsubscribe = queryClient
    .getMutationCache()
    .subscribe(({ mutation }) => mutation?.state.status === "success" && resolve());
  return promise.finally(() => {
    clearTimeout(timer);
    unsubscribe();
  });
}

async function follow(runId: string, timeline: Timeline, version: Cell<number>, signal: AbortSignal): Promise<void> {
  const paint = throttled(PAINT_MS, () => version.set(version.get() + 1));
  const refresh = throttled(
    REFRESH_MS,
    () => void queryClient.invalidateQueries({ queryKey: ["run", runId] }, { cancelRefetch: false }),
  );
  while (!signal.aborted) {
    try {
      for await (const event of api.stream(runId, { after: timeline.cursor, signal })) {
        if (event.type === "end") {
          queryClient.setQueryData(["run", runId], event.run);
          continue;
        }
        timeline.add(event);
        paint();
        if ("at" in event) refresh();
      }
    } catch (error) {
      // The page shows a refusal when it reads the run. Anything else may pass.
      if (isRefusal(error)) return refresh();
    }
    await untilPrompted();
  }
}

const isInView = new Cell(!document.hidden);
document.addEventListener("visibilitychange", () => isInView.set(!document.hidden));

/**
 * A run's timeline, kept up to date from its cursor through rests and restarts. `version` changes with it.
 * A tab that is out of view lets go of its stream, since a browser has only six connections to a server.
 */
export function useTimeline(runId: string): { timeline: Timeline; version: number } {
  const [{ timeline, version }] = useState(() => ({ timeline: new Timeline(), version: new Cell(0) }));
  const isWatched = isInView.use();
  useEffect(() => {
    const left = new AbortController();
    if (isWatched) void follow(runId, timeline, version, left.signal);
    return () => left.abort();
  }, [runId, timeline, version, isWatched]);
  return { timeline, version: version.use() };
}
