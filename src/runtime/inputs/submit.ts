import { FairleadError } from "../../core/errors.ts";
import { settledEvent, type Settlement } from "../../core/gate/reconcile.ts";
import type { NewEvent, Rest } from "../../core/journal/events.ts";
import type { Journal } from "../../core/journal/journal.ts";
import { known, rootOf, type TreeState } from "../../core/journal/state.ts";
import type { Json } from "../../core/json.ts";
import type { Limits } from "../../core/limits.ts";
import type { Attachments } from "../../core/model.ts";
import { plural } from "../../core/text.ts";
import { onlyOne } from "../lookup.ts";

const MAX_SIGNAL_NAME_LENGTH = 200;
const MAX_UNTAKEN_SIGNALS = 1000;

export async function submitMessage(
  journal: Journal,
  said: { text: string } & Attachments,
  limits?: Limits,
): Promise<void> {
  await journal.submit((state) => {
    const root = rootOf(state);
    refuseMessage(state);
    const message: NewEvent = { type: "message.received", run: root.id, ...said };
    return limits ? [{ type: "resume.requested", run: root.id, limits }, message] : [message];
  });
}

/** Throws if the tree can take no message now. */
export function refuseMessage(state: TreeState): void {
  const root = rootOf(state);
  if (root.turn.length > 0 && !root.model && root.said.length === 0)
    throw new FairleadError("conflict", `The run ${root.id} has no model to send a message to.`);
  if (state.undo?.active)
    throw new FairleadError("conflict", `The run ${root.id} is being undone. Let that finish, or cancel it.`);
}

/** A run that is done stays as it is. So does one whose undo failed, which must not come to read as done. */
export async function submitResume(journal: Journal, limits: Limits | undefined): Promise<void> {
  await journal.submit((state) => {
    const { id: run, rest } = rootOf(state);
    return rest?.status === "done" || rest?.cause === "undo" ? [] : [{ type: "resume.requested", run, limits }];
  });
}

/** A run that has ended stays as it is. */
export async function submitCancel(journal: Journal, cancel: { reason?: string; by?: string }): Promise<void> {
  await journal.submit((state) => {
    const { id: run, rest } = rootOf(state);
    return hasEnded(rest) ? [] : [{ type: "cancel.requested", run, ...cancel }];
  });
}

/** A run that has ended takes none. One that is stopped keeps it until it is resumed. A repeat of a `key` changes nothing. */
export async function submitSignal(
  journal: Journal,
  signal: { name: string; value: Json; key?: string; by?: string },
): Promise<void> {
  const { name, key } = signal;
  if (typeof name !== "string" || name === "" || name.length > MAX_SIGNAL_NAME_LENGTH)
    throw new FairleadError("usage", `A signal needs a name of 1 to ${MAX_SIGNAL_NAME_LENGTH} characters.`);
  await journal.submit((state): NewEvent[] => {
    const { id: run, rest } = rootOf(state);
    if (key !== undefined && state.signals.some((each) => each.key === key && each.name === name)) return [];
    if (hasEnded(rest))
      throw new FairleadError("conflict", `The run ${run} has ended, so nothing in it waits for a signal.`);
    if (state.signals.filter(({ isTaken }) => !isTaken).length >= MAX_UNTAKEN_SIGNALS)
      throw new FairleadError(
        "conflict",
        `The run ${run} already holds ${plural(MAX_UNTAKEN_SIGNALS, "signal")} that nothing has waited for.`,
      );
    const received: NewEvent = { type: "signal.received", run, ...signal };
    return rest?.status === "waiting" ? [received, { type: "resume.requested", run }] : [received];
  });
}

/** `isLive` says that a process is working on the tree, so that a write with no outcome may still report. */
export async function submitSettlement(
  journal: Journal,
  id: string | undefined,
  settlement: Settlement,
  isLive: boolean,
): Promise<void> {
  const { state, tree } = journal;
  const call = id === undefined ? onlyOne(tree, "unsettled call", [...state.inDoubt]) : known(state.calls, id);
  const { attempts } = call;
  await journal.submit((): NewEvent[] => {
    if (!state.inDoubt.has(call)) {
      throw new FairleadError(
        "conflict",
        `The call ${call.id} ${call.settlement ? "is already settled" : "needs no settling: its outcome is known"}.`,
      );
    }
    if (!call.outcome && (isLive || call.attempts !== attempts)) {
      throw new FairleadError("conflict", `The call ${call.id} is still in progress. Let it end, or cancel its run.`);
    }
    const settled = settledEvent(call, settlement);
    // What waits may have been waiting for just this.
    return rootOf(state).rest?.status === "waiting" ? [settled, { type: "resume.requested", run: tree }] : [settled];
  });
}

function hasEnded(rest: Rest | undefined): boolean {
  return rest?.status === "done" || rest?.status === "failed" || rest?.cause === "cancelled";
}
