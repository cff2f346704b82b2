import { watchPaused } from "../gate/abandon.ts";
import { forecast } from "../gate/forecast.ts";
import { passGate } from "../gate/gate.ts";
import type { Host, LoadedAgent } from "../host.ts";
import type { NewEvent, Rest } from "../journal/events.ts";
import { cancelRun } from "../journal/finish.ts";
import type { Journal } from "../journal/journal.ts";
import { hasUnreadMessage, rootOf } from "../journal/state.ts";
import { DEFAULT_LIMITS } from "../limits.ts";
import { plural } from "../text.ts";
import { limitsOf } from "./budget.ts";
import { advanceRun } from "./run.ts";
import { type Halt, Pass, Scope } from "./scope.ts";
import { advanceUndo, closeUndo, startRollback } from "./undo.ts";

const INTERRUPTED: Halt = {
  status: "stopped",
  cause: "interrupted",
  reason: "The run was interrupted.",
  aborts: "everything",
};
const CANCELLED: Halt = {
  status: "stopped",
  cause: "cancelled",
  reason: "The run was cancelled.",
  aborts: "everything",
};
const STALLED: Halt = {
  status: "stopped",
  cause: "mismatch",
  reason:
    "A composite tool no longer matches its journal: it awaits its results in another order. Resume with the code that started it, or cancel the run.",
  aborts: "nothing",
};

export interface Signals {
  /** Aborts the work in flight, and leaves the tree resumable. */
  interrupt: AbortSignal;
  /** Starts nothing more, and leaves the tree as a dead process would, for the next one to pick up. */
  shutdown: AbortSignal;
}

interface PassResult {
  rest: Rest;
  /** How many inputs the pass had taken into account. -1 matches no count, and so calls for another pass. */
  inputs: number;
}

/**
 * Drives a claimed tree until it rests, then gives it up.
 * A tree that is being cancelled needs no agent. Rejects only if the journal fails.
 */
export async function drive(
  journal: Journal,
  host: Host,
  agent: LoadedAgent | undefined,
  signals: Signals,
): Promise<void> {
  const { state, tree } = journal;
  const abandonDropped = watchPaused(host, state);
  const unwatch = host.store.watch(tree, () => void journal.catchUp().catch(() => {}));
  try {
    journal.record({ type: "run.claimed", run: tree });
    for (;;) {
      journal.isWorking = true;
      host.resources.resume(journal);
      const { rest, inputs } =
        agent && !state.cancel
          ? await makePass(journal, host, agent, signals)
          : { rest: INTERRUPTED, inputs: state.inputs };
      await abandonDropped(state.cancel !== undefined || rest.status === "failed");
      await host.resources.release(journal, rest.status === "waiting" && !state.cancel);
      journal.isWorking = false;
      const { cancel } = state;
      if (rest.cause === "interrupted" && signals.shutdown.aborted && !cancel) return await journal.flush();
      const { status, cause, reason } = cancel ? cancelTree(journal, cancel.reason) : rest;
      if (status === "failed") {
        cancelRun(journal, rootOf(state), "the run failed first");
        if (agent?.rollback && (await startRollback(journal, host, { status, cause, reason }))) continue;
      }

      // An input that arrived after the pass made up its mind calls for another pass.
      const isCurrent = () =>
        state.cancel === cancel && (cancel !== undefined || signals.interrupt.aborted || state.inputs === inputs);
      const rested: NewEvent = { type: "run.rested", run: tree, status, cause, reason };
      if (await journal.submit(() => (isCurrent() && !cancel?.isOvertaken ? [rested] : []), "release")) return;
      if (cancel?.isOvertaken)
        await journal.submit(() => (isCurrent() ? [rested, { type: "run.claimed", run: tree }] : []), "owner");
    }
  } finally {
    journal.isWorking = false;
    unwatch();
    await journal.abandon();
  }
}

async function makePass(journal: Journal, host: Host, agent: LoadedAgent, signals: Signals): Promise<PassResult> {
  const { interrupt, shutdown } = signals;
  const { state } = journal;
  const onIdle = () => root.stop(state.openWaits.size > 0 ? { status: "waiting", aborts: "nothing" } : STALLED);
  const root: Scope = new Scope(
    new Pass(journal, host, { gate: passGate, run: advanceRun, forecast }, onIdle),
    rootOf(state),
    agent,
  );
  const undo = state.undo?.active ? state.undo : undefined;
  let inputs: number | undefined;
  root.onHalt(() => (inputs ??= state.inputs));

  const { denials: maxDenials = DEFAULT_LIMITS.denials } = limitsOf(root);
  const heed = () => {
    if (state.cancel) root.stop(CANCELLED);
    else if (journal.broken || interrupt.aborted) root.stop(INTERRUPTED);
    else if (shutdown.aborted) root.stop({ ...INTERRUPTED, aborts: "nothing" });
    else if (state.denials >= maxDenials && state.denials > 0 && !undo) root.stop(tooManyDenials(state.denials));
    else if (state.fatal && !undo) root.stop({ status: "failed", cause: "tool", reason: state.fatal, aborts: "reads" });
  };
  const unwatch = journal.watch(heed);
  for (const signal of [interrupt, shutdown]) signal.addEventListener("abort", heed);
  heed();
  const rest = await (undo ? advanceUndo(root, undo) : advanceRun(root));
  unwatch();
  for (const signal of [interrupt, shutdown]) signal.removeEventListener("abort", heed);

  const hasNewMessage = rest.status === "done" && !undo && hasUnreadMessage(root.run);
  return { rest, inputs: hasNewMessage ? -1 : (inputs ?? state.inputs) };
}

function tooManyDenials(count: number): Halt {
  const reason = `The run was stopped after ${plural(count, "denial")} by policy or by the allowlist.`;
  return { status: "stopped", cause: "denials", reason, aborts: "local" };
}

function cancelTree(journal: Journal, reason: string | undefined): Rest {
  const { state } = journal;
  cancelRun(journal, rootOf(state), "the run was cancelled");
  if (state.undo) closeUndo(journal, state.undo);
  return reason ? { ...CANCELLED, reason: `The run was cancelled: ${reason}` } : CANCELLED;
}
