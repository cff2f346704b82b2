import type { Host } from "../../core/host.ts";
import type { NewEvent, RunEvent } from "../../core/journal/events.ts";
import type { Journal } from "../../core/journal/journal.ts";
import { rootOf, type TreeState, type WaitState } from "../../core/journal/state.ts";
import type { Run } from "../../core/journal/view.ts";
import type { Trees } from "../trees/trees.ts";
import { callOf, hasAsked } from "./repeats.ts";

/** How long a client stays. */
export interface Stay {
  /** How long it is held once the run waits for an approval or a timer. A question ends the stay at once. */
  holdMs: number;
  /** The longest that it stays in all, for a client that can take a run which is still working. */
  maxMs?: number;
  /** Aborts when the client has gone. A read is then cancelled; any other call goes on, and its result is kept. */
  signal?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
}

/** A held client learns within so long that the runtime is closing. */
const RECHECK_MS = 250;
const GONE = "its client has gone.";

/** Keeps a client with its call until that is over or its time is up. While it is there, an approved call goes ahead. */
export async function stayWith(host: Host, trees: Trees, journal: Journal, stay: Stay): Promise<Run> {
  const { clock } = host;
  const { state, tree } = journal;
  const { holdMs, maxMs = Infinity, signal, onEvent } = stay;
  const leaveAt = clock.now() + maxMs;
  let heldUntil: number | undefined;
  const unsubscribe = onEvent && journal.subscribe(onEvent);
  try {
    for (;;) {
      const isThere = !signal?.aborted && !trees.closed;
      if (isThere && waitsOf(state, "caller").length > 0) await journal.submit(arrival);
      const run = await trees.untilRested(journal, { waitMs: Math.max(0, leaveAt - clock.now()) }, signal);
      if (signal?.aborted && isPlainRead(state)) {
        await journal.submit(() => (isPlainRead(state) ? [{ type: "cancel.requested", run: tree, reason: GONE }] : []));
        return await trees.untilRested(journal, {});
      }
      if (run.status !== "waiting" || signal?.aborted || trees.closed) return run;
      if (waitsOf(state, "caller").length > 0) continue;
      heldUntil ??= Math.min(leaveAt, clock.now() + holdMs);
      if (waitsOf(state, "question").length > 0 || clock.now() >= heldUntil) return run;
      await nextChange(host, journal, Math.min(RECHECK_MS, heldUntil - clock.now()));
    }
  } finally {
    unsubscribe?.();
  }
}

function waitsOf({ openWaits }: TreeState, kind: WaitState["request"]["kind"]): WaitState[] {
  return [...openWaits].filter(({ request }) => request.kind === kind);
}

function arrival(state: TreeState): NewEvent[] {
  const answer = { decision: "answered", value: null } as const;
  return waitsOf(state, "caller").map(({ id, run }) => ({ type: "wait.answered", run: run.id, wait: id, answer }));
}

/** A read in flight that nobody has approved, and that no client will ask after. */
function isPlainRead(state: TreeState): boolean {
  const { attempt, outcome } = callOf(state);
  return attempt?.effect === "read" && !outcome && !hasAsked(state) && rootOf(state).relay?.needsCaller === true;
}

async function nextChange({ store, clock }: Host, journal: Journal, ms: number): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const stops = [journal.watch(resolve), store.watch(journal.tree, resolve), clock.after(ms, resolve)];
  if (rootOf(journal.state).rest) await promise;
  for (const stop of stops) stop();
  await journal.catchUp();
}
