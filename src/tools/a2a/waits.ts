import { toJson } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";
import { ToolPause } from "../../core/tool-result.ts";
import { type Settings, titleOf } from "./options.ts";
import { signalOf } from "./push.ts";
import type { Status } from "./reply.ts";
import type { Following } from "./state.ts";

const GROWTH = 1.5;
const LONGEST_POLL_MS = 300_000;
/** With push, a poll only makes up for a notification that was lost. */
const PUSH_SLOWDOWN = 20;
const LONGEST_PUSH_POLL_MS = 900_000;

/** Whatever follows these pauses looks before it acts, so it may be repeated. */
const UNDERWAY = { underway: true, repeatable: true };

/** Journals the state, and goes straight on. */
export function checkpoint(name: string, state: Following): ToolPause {
  return new ToolPause({ ...UNDERWAY, state, ms: 0, reason: `${titleOf(name)} is working.` });
}

interface Poll {
  callId: string;
  reason: string;
  atLeastMs?: number;
}

/** Waits for the next poll, or a push. The intervals grow, since each poll is in the journal. */
export function untilPoll(
  state: Following,
  { pollMs, maxWaitMs }: Settings,
  { callId, reason, atLeastMs = 0 }: Poll,
): ToolPause {
  const isPushed = state.push?.isOn === true;
  const grown = pollMs * GROWTH ** Math.min(state.polls, 100);
  const slow = isPushed && state.misses === 0;
  const usual = slow ? Math.min(grown * PUSH_SLOWDOWN, LONGEST_PUSH_POLL_MS) : Math.min(grown, LONGEST_POLL_MS);
  const left = Math.max(0, state.since + maxWaitMs - Date.now());
  return new ToolPause({
    ...UNDERWAY,
    state: { ...state, polls: state.polls + 1 },
    ms: Math.ceil(Math.min(Math.max(usual, pollMs, atLeastMs), left)),
    reason: shorten(reason, 500),
    ...(isPushed && { signal: signalOf(callId) }),
  });
}

/** `note` says why it is put again. */
export function question(name: string, state: Following, status: Status, note?: string): ToolPause {
  const common = {
    ...UNDERWAY,
    state: toJson({ ...state, asked: status.stamp, said: status.said, turn: state.turn + 1, answer: undefined }),
  };
  const again = note === undefined ? "" : `\n${note}`;
  if (status.state === "input-required")
    return new ToolPause({
      ...common,
      question: `${titleOf(name)} asks: ${status.said || "(it gave no words)"}${again}`,
    });
  // The schema keeps a password, which the agent may well ask for, out of the journal and away from the agent.
  return new ToolPause({
    ...common,
    question: `${titleOf(name)} needs to be authorised. Do that outside this run, then answer "done". It says: ${status.said || "(nothing)"}${again}`,
    schema: { type: "string", enum: ["done"] },
  });
}
