import { FairleadError } from "../../core/errors.ts";
import { planUndo, refuseOutages } from "../../core/gate/reversals.ts";
import type { Host } from "../../core/host.ts";
import type { Reversal } from "../../core/journal/events.ts";
import type { Journal } from "../../core/journal/journal.ts";
import { rootOf } from "../../core/journal/state.ts";
import { canonical } from "../../core/json.ts";
import { pick } from "../lookup.ts";
import type { Trees } from "../trees/trees.ts";

/** What an undo would do now, newest first, back to and including the call `to`. */
export async function reversalsFor(
  host: Host,
  trees: Trees,
  journal: Journal,
  to: string | undefined,
): Promise<Reversal[]> {
  const { tree, state } = journal;
  if (await trees.isLive(journal))
    throw new FairleadError("conflict", `The run ${tree} is still working. Cancel it first, or let it rest.`);
  // An undo that was interrupted is finished as it was planned.
  if (state.undo?.active) return structuredClone(state.undo.reversals);
  // Without its agent, every effect would be planned as one that cannot be reversed.
  await host.loadAgent(rootOf(state).agent);
  await journal.recall();
  const oldest = to === undefined ? undefined : pick("call", to, [...state.calls.values()]);
  const reversals = await planUndo(host, state, oldest);
  await refuseOutages(host, state, reversals);
  return reversals;
}

/** Refuses if the journal moves while the undo is planned, or if `plan` is no longer what it would do. */
export async function submitUndo(
  host: Host,
  trees: Trees,
  journal: Journal,
  { to, plan, by }: { to?: string; plan?: Reversal[]; by?: string },
): Promise<void> {
  const { tree: run } = journal;
  const reversals = await reversalsFor(host, trees, journal, to);
  const { cursor } = journal;
  await journal.submit(({ undo }) => {
    if (journal.cursor !== cursor || (plan && canonical(plan) !== canonical(reversals)))
      throw new FairleadError(
        "conflict",
        `The run ${run} has changed since its undo was planned. Look at the plan again.`,
      );
    return [undo?.active ? { type: "resume.requested", run } : { type: "undo.requested", run, reversals, by }];
  });
}
