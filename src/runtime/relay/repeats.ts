import type { Host } from "../../core/host.ts";
import type { Doubt, Outcome, Principal } from "../../core/journal/events.ts";
import { uncheckedSuccess } from "../../core/journal/finish.ts";
import { type CallState, isFallback, known, rootOf, type TreeState, wasEdited } from "../../core/journal/state.ts";
import { shorten } from "../../core/text.ts";
import type { Trees } from "../trees/trees.ts";

const MAX_INPUT_LENGTH = 2000;

/** The one call of a relayed run. */
export function callOf(state: TreeState): CallState {
  const [call] = rootOf(state).turn;
  if (!call) throw new Error("The run has no call.");
  return call;
}

/** What the client is told. An unknown write that was found to have happened is a success. */
export function outcomeOf(state: TreeState): Outcome | undefined {
  const call = callOf(state);
  return (call.outcome?.status === "unknown" && uncheckedSuccess(call)) || call.outcome;
}

/** The client's calls, and those of its script, whose arguments an approver changed. */
export function editsOf(state: TreeState): Pick<CallState, "tool" | "input">[] {
  if (!hasAsked(state)) return [];
  return [...state.calls.values()]
    .filter(({ run, waits, undoes }) => run === rootOf(state) && !undoes && waits.some(wasEdited))
    .map(({ tool, input }) => ({ tool, input }));
}

export function hasAsked({ waits }: TreeState): boolean {
  return waits.size > 0;
}

/** Whether the same request again is taken for a retry of this finished call, and not for a wish to do it twice. */
export function answersRepeat(state: TreeState, since: number): boolean {
  const { relay } = rootOf(state);
  const outcome = outcomeOf(state);
  if (!outcome || outcome.status === "unknown" || state.undo || (relay?.endedAt ?? 0) < since) return false;
  // A client that was told "unknown" has not had this outcome.
  if (callOf(state).outcome?.status === "unknown") return true;
  if (!relay?.isDelivered) return outcome.status !== "cancelled" && (state.effects.length > 0 || hasAsked(state));
  // The same action on a screen is often meant again. It asks again, and its approver sees the screen as it is now.
  if (callOf(state).sighting) return false;
  // A reply can be lost after it has left us, and an approver must not be asked to allow the same write twice.
  const wasApproved = [...state.waits.values()].some(({ answer }) => answer?.decision === "approved");
  return outcome.status === "ok" && wasApproved && state.effects.some(({ attempt }) => attempt?.effect === "write");
}

/** The principal's unsettled writes, in whichever run: the newest for each tool and target. */
export async function doubtsOf({ store }: Host, trees: Trees, { id: principal }: Principal): Promise<Doubt[]> {
  const doubts = new Map<string, Doubt>();
  for (const { id } of (await store.list({ principal, hasUnsettled: true })).toReversed()) {
    const calls = await trees.use(id, async (journal) => {
      const { unsettled } = await trees.view(journal);
      return unsettled.map((call) => known(journal.state.calls, call.id));
    });
    for (const doubt of calls.flatMap((call) => toDoubts(call, call.id)))
      doubts.set(JSON.stringify([doubt.tool, doubt.target]), doubt);
  }
  return [...doubts.values()];
}

/** A fallback acted in the place of the call above it. */
function toDoubts(call: CallState, id: string): Doubt[] {
  const { tool, startedWith = null, attempt, parent } = call;
  const text = JSON.stringify(startedWith);
  const input = text.length > MAX_INPUT_LENGTH ? shorten(text, MAX_INPUT_LENGTH) : startedWith;
  return [{ id, tool, input, target: attempt?.target }, ...(isFallback(call) && parent ? toDoubts(parent, id) : [])];
}

/** Whether the run asks about an earlier write that has since been found not to have happened. */
export async function asksInVain({ store }: Host, trees: Trees, state: TreeState): Promise<boolean> {
  const doubts = new Set(rootOf(state).relay?.doubts?.map(({ id }) => id));
  if (doubts.size === 0 || state.effects.length > 0 || state.inDoubt.size > 0) return false;
  const guards = [...state.openWaits].flatMap(({ request }) => (request.kind === "approval" && request.guards) || []);
  for (const id of guards.filter((guard) => doubts.has(guard))) {
    const [found] = await store.find(id);
    const settlement = found && (await trees.use(found.tree, async (other) => other.state.calls.get(id)?.settlement));
    if (settlement?.happened === false) return true;
  }
  return false;
}
